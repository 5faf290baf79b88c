"""A text to a puzzle. Lines in the notation go straight through; prose goes to `english`."""

import re
from collections.abc import Mapping
from contextlib import suppress

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.model.grid import Grid, fold
from relational.puzzle.notation import Notation, Relations
from relational.puzzle.puzzle import Puzzle
from relational.reading.account import REWORD, Account, Unread, set_aside
from relational.reading.layout import ANY_ORDER, Layout, categories, lay_out
from relational.reading.lines import MARK, Line, checked, numbering

_OPERATOR = re.compile(r"[=<>≠≤≥＝＜＞]|[\w\"][(（]")
_SPACED_CALL = re.compile(r"\w+ \(.*\)")
_PROSE = re.compile(r"\b(?:the|is|are|of|in|to|you|your|has|who|each|lives)\b|</\w+>|\(s\)", re.I)
# English with signs for its verbs: "Pet:cat == Ann or Pet:dog == Ann, but not both".
_SIGNED_PROSE = re.compile(r"[^\W\d]:\w|\b(?:not|or) both\b")


def parse(
    text: str,
    *,
    relations: Relations = (),
    left_of: str | None = None,
    source: str | None = None,
) -> Puzzle:
    """The puzzle that `text` states, in English, in the notation or in both.

    `left_of` settles a bare "left of" as "adjacent" or "anywhere". `source` names the text in
    errors.

    >>> puzzle = parse('''
    ...     name: Ann, Ben
    ...     pet: cat, dog
    ...     Ann lives directly left of the cat's owner.
    ... ''')
    >>> puzzle.clues[0].notation
    'Ann = cat - 1'
    """
    try:
        account = assemble(layout_of(text), relations, left_of)
    except PuzzleError as error:
        raise PuzzleError(error.message, error.line, source) from None
    return account.checked(lambda message, line: PuzzleError(message, line, source))


def layout_of(text: str) -> Layout:
    return _with_pins_as_field(lay_out(checked(text)))


def assemble(layout: Layout, relations: Relations, left_of: str | None) -> Account:
    if left_of not in (None, "adjacent", "anywhere"):
        raise PuzzleError(f'left_of is "adjacent" or "anywhere", not {cite(str(left_of))}.')
    if not (layout.listings or layout.lines or layout.asides):
        raise PuzzleError("there is no puzzle here. Give its categories and clues.")
    relations = relations if isinstance(relations, Mapping) else list(relations)
    cause = f"the line is still marked with {MARK}. Mend it and take the mark away, or remove it."
    marked = {
        line: Unread(line._replace(text=line.text.lstrip("? ")), cause)
        for line in layout.lines
        if line.text.startswith(MARK)
    }
    layout = layout._replace(lines=[line for line in layout.lines if line not in marked])
    try:
        account = _account(layout, relations, left_of)
    except PuzzleError as error:
        unread = Unread(Line("", error.line), error.message)
        account = Account(None, layout.listings, [unread], layout.lines, layout.asides)
    unread_lines = [*marked.values(), *account.unread]
    stated = [line for line in account.asides if line.line and line.text.endswith((".", "!"))]
    if account.puzzle and stated and not (account.puzzle.clues or unread_lines):
        cause = f"no clue was read: {cite(stated[0].text)} does not say anything of the values."
        unread_lines = [Unread(stated[0], cause, REWORD.format(""))]
    # Doubts were settled without the marked lines, and one of those may change the rules.
    has_clues = account.partial and account.partial.clues and not marked
    return account._replace(unread=unread_lines, partial=account.partial if has_clues else None)


def _account(layout: Layout, relations: Relations, left_of: str | None) -> Account:
    grid = Grid(categories(layout.listings)) if layout.listings else None
    notation = Notation(grid, relations) if grid else None
    formal = {line for line in layout.lines if _is_notation(line, layout, notation)}
    asides = [line for line in layout.lines if line not in formal]
    is_formal = grid and all(_is_aside(line, layout, grid) for line in asides)
    if not (grid and notation and is_formal) or layout.order_by == ANY_ORDER:
        from relational.reading.english import read

        return read(layout, formal, relations, left_of)
    lines = [line for line in layout.lines if line in formal]
    clues = list(map(Line.clue, lines, numbering(lines)))
    notes = set_aside(layout.asides)

    def puzzle() -> Puzzle:
        order, title = layout.order_by, layout.title
        return Puzzle(
            grid.names, clues, relations=relations, order_by=order, notes=notes, title=title
        )

    unread = []
    with suppress(PuzzleError):
        return Account(puzzle(), asides=[*asides, *layout.asides])
    for line, clue in zip(lines, clues, strict=True):
        try:
            notation.parse(line.notation)
        except PuzzleError as error:
            cause = f"clue {clue.number} {error.message}"
            unread.append(Unread(line._replace(number=clue.number), cause))
    numbers = {item.line.number for item in unread}
    clues = [clue for clue in clues if clue.number not in numbers]
    rest = puzzle()
    return Account(rest, unread=unread, asides=[*asides, *layout.asides], partial=rest)


def _is_notation(line: Line, layout: Layout, notation: Notation | None) -> bool:
    if not _OPERATOR.search(line.text) and not (notation and _SPACED_CALL.fullmatch(line.text)):
        return False
    is_signed = _SIGNED_PROSE.search(line.text)
    if not (is_signed or _PROSE.search(line.text) or _is_preamble(line, layout)):
        return True
    try:
        return bool(notation and notation.parse(line.text))
    except PuzzleError:
        is_terse = len(_PROSE.findall(line.text)) < 2 and "=" in line.text
        return line.listed and is_terse and not is_signed


def _is_preamble(line: Line, layout: Layout) -> bool:
    start = layout.listings[0].line if layout.listings else None
    return bool(start and line.line and line.line < start and not line.listed)


def _is_aside(line: Line, layout: Layout, grid: Grid) -> bool:
    """True for a title or a heading that names no value, and so cannot be a clue."""
    if not _is_preamble(line, layout) and not line.text.endswith(":"):
        return False
    words = f" {' '.join(re.findall(r'[^ ,.:;!?()]+', fold(line.text)))} "
    is_short = len(line.text) <= 80 and not line.text.endswith(("?", "."))
    return is_short and not any(f" {fold(value.name)} " in words for value in grid.values)


def _with_pins_as_field(layout: Layout) -> Layout:
    """A CSP, or a file of version 0.1, holds what orders a table as one more clue."""
    for line in layout.lines:
        if line.wording and (name := line.wording.partition(" rows are in order of ")[2][:-1]):
            with suppress(PuzzleError):
                table = Puzzle(categories(layout.listings), order_by=name)
                if table.stated_clues[-1].formula == table.notation.parse(line.text):
                    rest = [other for other in layout.lines if other is not line]
                    return layout._replace(lines=rest, order_by=name)
    return layout
