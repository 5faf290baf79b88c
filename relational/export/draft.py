"""A paste as a file to edit, with what was not read marked: `relational solve --draft`."""

from collections.abc import Iterator

from relational.export.stored import escaped, one_line, paragraphs, to_text, wording
from relational.puzzle import Puzzle
from relational.puzzle.notation import names
from relational.reading.account import Account, Unread
from relational.reading.layout import ANY_ORDER
from relational.reading.lines import MARK, Line
from relational.reading.lists import Listing


def draft(account: Account) -> str:
    """The story stays as it is, since it tells how to read any line that is left in English."""
    puzzle = account.puzzle
    if not puzzle:
        return paragraphs(_lists(account), map(_plain, account.pending), _asides(account))
    return paragraphs(
        [f"# {one_line(puzzle.title)}"] if puzzle.title else [],
        [one_line(line.text) for line in account.story if line.text != puzzle.title],
        [to_text(Puzzle(puzzle.categories)).strip(), *_order(puzzle, bool(account.unread))],
        _clues(account, puzzle),
        [one_line(question.text) for question in puzzle.questions],
        [_marked(item) for item in account.unread if item.line.number is None],
        [*(f"# Note: {one_line(note)}" for note in puzzle.notes), *_asides(account)],
    )


def _order(puzzle: Puzzle, is_open: bool) -> list[str]:
    """A line that is yet to be mended may turn out to speak of a street."""
    if puzzle.order_by is None:
        return []
    return [f"order by: {ANY_ORDER if is_open else escaped(names.quote(puzzle.order_by))}"]


def _clues(account: Account, puzzle: Puzzle) -> list[str]:
    lines = {
        clue.number: f"{clue.number}. {escaped(puzzle.notation.show(clue.formula))}"
        + (f'  # "{words}"' if (words := wording(clue)) else "")
        for clue in puzzle.clues
    }
    lines |= {line.number: _plain(line) for line in account.pending if line.number}
    lines |= {item.line.number: _marked(item) for item in account.unread if item.line.number}
    return [lines[number] for number in sorted(lines)]


def _lists(account: Account) -> Iterator[str]:
    """The lists as far as they were found. A fault with no words of its own is some list's."""
    faults = {item.line.line: item for item in account.unread if not item.line.text}
    for listing in account.listings:
        text = _listing(listing)
        fault = faults.pop(listing.line, None) if listing.line else None
        yield _marked(fault._replace(line=Line(text, None))) if fault else text
    yield from map(_marked, faults.values())
    yield from (_marked(item) for item in account.unread if item.line.text)


def _listing(listing: Listing) -> str:
    values = ", ".join(escaped(names.quote(value)) for value in listing.values)
    return f"{escaped(names.quote(listing.name))}: {values}"


def _plain(line: Line) -> str:
    marker = f"{line.number}." if line.number else line.letter or ("-" if line.listed else "")
    words = f'  # "{line.wording}"' if line.wording else ""
    return one_line(f"{marker} {line.text}{words}")


def _marked(item: Unread) -> str:
    return f"{MARK} {_plain(item.line._replace(wording=None))}  # {one_line(item.cause)}"


def _asides(account: Account) -> list[str]:
    story = set(account.story)
    return [f"# Set aside: {one_line(line.text)}" for line in account.asides if line not in story]
