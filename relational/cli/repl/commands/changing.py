"""Commands that show, change and solve the puzzle."""

import re

from relational.cli import statements
from relational.cli.alarm import limited
from relational.cli.repl.commands import goal_clues
from relational.cli.repl.commands.common import report, statement
from relational.cli.repl.commands.registry import command
from relational.cli.repl.session import Session
from relational.cli.repl.syntax.language import unquoted
from relational.cli.terminal import formatted
from relational.puzzle import Clue, ParsedClue, Puzzle, PuzzleError
from relational.puzzle.notation import names


@command("clues", "list the categories, clues and questions")
def _clues(session: Session, _: str) -> None:
    print(repr(session.workspace.puzzle))


@command("add CLUE", "add a clue, in the notation or in English")
def _add(session: Session, text: str) -> None:
    puzzle = _with_clue(session, text)
    session.workspace.change(puzzle, f"add {unquoted(text)}")
    report(session, [f"Added {_with_reading(puzzle.clues[-1])}"])


@command("what if CLUE", "solve with one more clue, or with `drop 3`, and change nothing")
def _what_if(session: Session, text: str) -> None:
    if dropped := re.fullmatch(r"(?i)(?:I |we )?drop (?:clues? )?(.*)", text):
        puzzle, change = _without(session, dropped[1], "Without")
    else:
        puzzle = _with_clue(session, text)
        change = [f"With {_with_reading(puzzle.clues[-1])}"]
    with limited(session.timeout):
        print(formatted([change, *puzzle.solve().blocks()]))


def _with_clue(session: Session, text: str) -> Puzzle:
    """The puzzle with one more clue, which keeps the words that were typed."""
    puzzle, text = session.workspace.puzzle, unquoted(text)
    if goal_clues.IS_GOAL(text):
        return puzzle.with_clues(statement(session, text))
    if names.HAS_OPERATOR(text):
        return puzzle.with_clues(Clue(text, text.removesuffix(".")))
    left_of = session.workspace.left_of
    notation = statements.pairing(text, puzzle) or statements.clue(text, puzzle, left_of)
    return puzzle.with_clues(Clue(text, notation))


def _with_reading(clue: ParsedClue) -> str:
    return str(clue) if clue.notation in clue.text else f"{clue}  # {clue.notation}"


@command("drop NUMBER...", "drop the clues of these numbers")
def _drop(session: Session, text: str) -> None:
    puzzle, change = _without(session, text, "Dropped")
    session.workspace.change(puzzle, f"drop {text.removesuffix('.')}")
    report(session, change)


def _without(session: Session, text: str, label: str) -> tuple[Puzzle, list[str]]:
    """The puzzle without the clues of some numbers, and a line for each of those."""
    words = text.removesuffix(".").replace(",", " ").split()
    if not words or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise PuzzleError("drop takes the numbers of clues, as in `drop 3 7`. `clues` lists them.")
    puzzle, numbers = session.workspace.puzzle, set(map(int, words))
    gone = [f"{label} {clue}" for clue in puzzle.clues if clue.number in numbers]
    return puzzle.without(*numbers), gone


@command("undo", "take back the last add, drop or load")
def _undo(session: Session, _: str) -> None:
    report(session, [f"Undone: {session.workspace.undo()}"])


@command("forced", "show the cells that are the same in every solution")
@command("solve", "show the solution, what is forced, or the clues that clash")
def _solve(session: Session, _: str) -> None:
    with limited(session.timeout):
        print(formatted(session.workspace.puzzle.solve().blocks()))
