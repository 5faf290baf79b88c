"""The commands by name, and the decorator that declares one."""

import re
from collections.abc import Callable

from relational.cli.repl.session import Command, Session

Action = Callable[[Session, str], None]

COMMANDS: dict[str, Command] = {}


def command(usage: str, summary: str) -> Callable[[Action], Action]:
    """Register a command under the words that begin its `usage`."""

    def register(action: Action) -> Action:
        COMMANDS[re.split(r" [A-Z[]", usage)[0]] = Command(usage, summary, action)
        return action

    return register
