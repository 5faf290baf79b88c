"""Commands that show, change and solve the puzzle."""

from relational.cli import statements
from relational.cli.alarm import limited
from relational.cli.repl.commands import goal_clues
from relational.cli.repl.commands.table import command, report, statement
from relational.cli.repl.session import Session
from relational.cli.repl.syntax.entries import unquoted
from relational.cli.terminal import formatted
from relational.puzzle import Clue, ParsedClue, PuzzleError
from relational.puzzle.notation import names


@command("clues", "list the categories, clues and questions")
def _clues(session: Session, _: str) -> None:
    print(repr(session.workspace.puzzle))


@command("add CLUE", "add a clue, in the notation or in English")
def _add(session: Session, text: str) -> None:
    puzzle, text = session.workspace.puzzle, unquoted(text)
    try:
        stated = statement(session, text) if goal_clues.IS_GOAL(text) else None
        puzzle = puzzle.with_clues(stated or Clue(text, text.removesuffix(".")))
    except PuzzleError:
        if names.HAS_OPERATOR(text):
            raise
        left_of = session.workspace.left_of
        notation = statements.pairing(text, puzzle) or statements.clue(text, puzzle, left_of)
        puzzle = puzzle.with_clues(Clue(text, notation))
    session.workspace.change(puzzle, f"add {text}")
    report(session, [f"Added {_with_reading(puzzle.clues[-1])}"])


def _with_reading(clue: ParsedClue) -> str:
    return str(clue) if clue.notation in clue.text else f"{clue}  # {clue.notation}"


@command("drop NUMBER...", "drop the clues of these numbers")
def _drop(session: Session, text: str) -> None:
    words = text.removesuffix(".").replace(",", " ").split()
    if not words or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise PuzzleError("drop takes the numbers of clues, as in `drop 3 7`. `clues` lists them.")
    puzzle, numbers = session.workspace.puzzle, set(map(int, words))
    session.workspace.change(puzzle.without(*numbers), f"drop {' '.join(words)}")
    report(session, [f"Dropped {clue}" for clue in puzzle.clues if clue.number in numbers])


@command("undo", "take back the last add, drop or load")
def _undo(session: Session, _: str) -> None:
    report(session, [f"Undone: {session.workspace.undo()}"])


@command("forced", "show the cells that are the same in every solution")
@command("solve", "show the solution, what is forced, or the clues that clash")
def _solve(session: Session, _: str) -> None:
    with limited(session.timeout):
        print(formatted(session.workspace.puzzle.solve().blocks()))
