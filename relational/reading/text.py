"""A text to a puzzle. Lines in the notation go straight through; prose goes to `english`."""

import re
from collections.abc import Mapping

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.grid import Grid, fold
from relational.puzzle.notation import Notation, Relations
from relational.puzzle.pins import unpinned
from relational.puzzle.puzzle import Puzzle
from relational.reading.decoding import checked
from relational.reading.layout import Layout, Line, categories, lay_out, numbering

_OPERATOR = re.compile(r"[=<>≠≤≥＝＜＞]|[\w\"][(（]")
_SPACED_CALL = re.compile(r"\w+ \(.*\)")
_PROSE = re.compile(r"\b(?:the|is|are|of|in|to|you|your|has|who|each|lives)\b|</\w+>", re.I)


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
        return unpinned(assemble(lay_out(checked(text)), relations, left_of))
    except PuzzleError as error:
        raise PuzzleError(error.message, error.line, source) from None


def assemble(layout: Layout, relations: Relations, left_of: str | None) -> Puzzle:
    if left_of not in (None, "adjacent", "anywhere"):
        raise PuzzleError(f'left_of is "adjacent" or "anywhere", not {cite(str(left_of))}.')
    if not layout.listings and not layout.lines:
        raise PuzzleError("there is no puzzle here. Give its categories and clues.")
    relations = relations if isinstance(relations, Mapping) else list(relations)
    grid = Grid(categories(layout.listings)) if layout.listings else None
    formal = {line for line in layout.lines if _is_notation(line, layout, grid, relations)}
    if grid and all(line in formal or _is_aside(line, layout, grid) for line in layout.lines):
        lines = [line for line in layout.lines if line in formal]
        clues = map(Line.clue, lines, numbering(lines))
        return Puzzle(grid.names, clues, relations=relations, title=layout.title)
    from relational.reading.english import read

    return read(layout, formal, relations, left_of)


def _is_notation(line: Line, layout: Layout, grid: Grid | None, relations: Relations) -> bool:
    if not _OPERATOR.search(line.text) and not (grid and _SPACED_CALL.fullmatch(line.text)):
        return False
    if not _PROSE.search(line.text) and not _is_preamble(line, layout):
        return True
    try:
        return bool(grid and Notation(grid, relations).parse(line.text))
    except PuzzleError:
        return line.listed and len(_PROSE.findall(line.text)) < 2 and "=" in line.text


def _is_preamble(line: Line, layout: Layout) -> bool:
    start = layout.listings[0].line if layout.listings else None
    return bool(start and line.line and line.line < start and not line.listed)


def _is_aside(line: Line, layout: Layout, grid: Grid) -> bool:
    """True for a title or a heading that names no value, and so cannot be a clue."""
    if not _is_preamble(line, layout) and not line.text.endswith(":"):
        return False
    words = f" {' '.join(re.findall(r'[^ ,.:;!?()]+', fold(line.text)))} "
    is_short = len(line.text) <= 80 and not line.text.endswith("?")
    return is_short and not any(f" {fold(value.name)} " in words for value in grid.values)
