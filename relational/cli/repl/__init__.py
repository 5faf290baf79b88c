"""`relational repl`: Python, with the comforts of a Prolog top level.

syntax      where one entry ends, and whether it is a command; `dialect` tells Prolog from Python
queries     which names are logic variables, and which values are goals
street      `house` and `solution`, the goals that ask about the puzzle; `clues` makes clues of them
prolog      the session's Prolog, and its calls into Python
workspace   the names, the puzzle and its past, and the files; `definitions` and `saving` write them
searches    a query under way; `answers` words its answers, and `remarks` what could mislead
session     running an entry; `errors` words what goes wrong
commands/   clues, add, drop, undo and the rest, with `guide` for help
prompt      the terminal, with `completion`; loaded only if there is one
"""

import sys
from argparse import ArgumentParser, Namespace

from relational.cli import options as shared
from relational.cli.repl.commands import COMMANDS
from relational.cli.repl.session import Session
from relational.cli.repl.workspace import Workspace
from relational.cli.terminal import Exit

# In a script, nobody is there to press Ctrl-C.
_SCRIPT_TIMEOUT = 10


def configure(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser, default="einstein")
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=shared.seconds,
        help=f"give up looking for an answer after this long ({_SCRIPT_TIMEOUT} in a script)",
    )


def run(options: Namespace) -> Exit:
    workspace = Workspace(options.puzzle, options.relations, options.left_of)
    # As at Python's own prompt, modules in the current folder can be imported.
    sys.path.append("")
    if sys.stdin.isatty() and sys.stdout.isatty():
        from relational.cli.repl.prompt import interact

        interact(workspace, options.puzzle, options.timeout)
        return Exit.DONE
    session = Session(workspace, COMMANDS, options.timeout or _SCRIPT_TIMEOUT)
    return session.run_script(sys.stdin)
