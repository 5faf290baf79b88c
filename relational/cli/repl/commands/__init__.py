"""The commands. Each is a function of the session and of the rest of its line.

changing, explaining   those that change or solve the puzzle; those that answer and give reasons
files, inspecting      those that load and save; those that look into relations and queries
guide                  the banner and the help
goal_clues, proofs     a goal as a clue; `why` of a query
registry, common       `@command`; what several commands share
"""

import re

from relational.cli.repl.commands import changing, explaining, files, guide, inspecting  # noqa: F401
from relational.cli.repl.commands.registry import COMMANDS, command
from relational.cli.repl.printing import lines
from relational.cli.repl.session import Quit, Session
from relational.cli.repl.syntax.language import unquoted
from relational.puzzle import PuzzleError

__all__ = ["COMMANDS"]


@command("help [NAME]", "show this, or describe a command or a relation")
def _help(session: Session, topic: str) -> None:
    if topic:
        print(lines(guide.about(unquoted(topic), session.workspace, COMMANDS)))
    else:
        print(lines(guide.overview(session.workspace, COMMANDS)))


@command("apropos WORD", "list the commands, relations and predicates that have to do with it")
def _apropos(session: Session, word: str) -> None:
    print(lines(guide.apropos(unquoted(word.removesuffix(".")), session.workspace, COMMANDS)))


@command("halt [STATUS]", "")
@command("quit", "")
@command("exit", "leave; so do quit and Ctrl-D")
def _exit(session: Session, status: str) -> None:
    if status and not re.fullmatch(r"\d{1,3}", status):
        raise PuzzleError("halt takes an exit status, as in `halt(1).`")
    raise Quit(int(status or 0))
