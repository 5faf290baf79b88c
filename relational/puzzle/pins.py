"""A puzzle with no street, for formats and engines that know only clues."""

from relational.puzzle.model.clues import ParsedClue
from relational.puzzle.model.formula import Compare, Connective, Formula, Number
from relational.puzzle.puzzle import Puzzle

_WORDING = "There is no street: the rows are in order of {}."


def stated_clues(puzzle: Puzzle) -> tuple[ParsedClue, ...]:
    """The clues, and if the puzzle has no street, one more that puts its rows in order."""
    pins = [Compare("=", value, Number(row)) for row, value in enumerate(puzzle.grid.pinned, 1)]
    if not pins:
        return puzzle.clues
    formula: Formula = Connective("and", tuple(pins)) if pins[1:] else pins[0]
    number = max((clue.number for clue in puzzle.clues), default=0) + 1
    text = _WORDING.format(puzzle.order_by)
    return (*puzzle.clues, ParsedClue(text, puzzle.notation.show(formula), number, None, formula))
