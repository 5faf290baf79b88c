"""The commands. Each is a function of the session and of the rest of its line."""

from relational.cli.repl.commands import changing, explaining, files, guide, inspecting  # noqa: F401
from relational.cli.repl.commands.table import COMMANDS, command
from relational.cli.repl.printing import lines
from relational.cli.repl.session import Quit, Session
from relational.cli.repl.syntax.entries import unquoted

__all__ = ["COMMANDS"]


@command("help [NAME]", "show this, or describe a command or a relation")
def _help(session: Session, topic: str) -> None:
    if topic:
        print(lines(guide.about(unquoted(topic), session.workspace, COMMANDS)))
    else:
        print(lines(guide.overview(session.workspace, COMMANDS)))


@command("halt", "")
@command("quit", "")
@command("exit", "leave; so do quit and Ctrl-D")
def _exit(session: Session, _: str) -> None:
    raise Quit
