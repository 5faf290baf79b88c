"""What several commands do: read a statement or a path, and report a change."""

import os
from collections.abc import Iterable

from relational.cli import statements
from relational.cli.alarm import limited
from relational.cli.repl.commands import goal_clues
from relational.cli.repl.session import Session
from relational.cli.repl.syntax.language import unquoted
from relational.puzzle import Clue, Puzzle, PuzzleError, display
from relational.reading.additions import quoting

_STATUS = {"unique": "one solution", "multiple": "several solutions", "none": "no solution"}


def statement(session: Session, text: str) -> str | Clue:
    """A value's name, or a statement in the notation, in English or as a goal."""
    workspace = session.workspace
    if goal_clues.IS_GOAL(text):
        query = session.one_query(text.removesuffix("."), "a clue")
        return Clue(text, goal_clues.notation(query, workspace))
    return statements.read(text, workspace.puzzle, workspace.left_of)


def supposing(session: Session, text: str) -> Puzzle:
    """The puzzle, with a statement for its last clue."""
    try:
        return session.workspace.puzzle.with_clues(statement(session, text))
    except PuzzleError as error:
        raise quoting(text, error) from None


def path_in(text: str) -> str:
    return os.path.expanduser(unquoted(text))


def report(session: Session, done: Iterable[str]) -> None:
    """Print what has changed, and then how many solutions there are, which may be slow to find."""
    print(display.text([list(done)]), flush=True)
    with limited(session.timeout):
        print(f"The puzzle has {_STATUS[session.workspace.puzzle.solve().status]}.")
