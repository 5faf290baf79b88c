"""`relational repl`: Python, with the comforts of a Prolog top level.

An entry goes down this list, and imports point down it too.

interactive/   the terminal: editing, completion, and the pause after an answer
commands/      clues, add, drop, why and the rest
session        runs an entry; `errors` words what goes wrong
queries/       a search in either language
state/         the names, the puzzle and its past, the Prolog program, the files
houses/        `house` and `solution`, the goals that ask about the puzzle
syntax/        where an entry ends, and what kind it is
printing       terms and answers as text
"""

import os
import sys
from argparse import ArgumentParser, Namespace

from relational.cli import options as shared
from relational.cli.alarm import limited
from relational.cli.numbers import positive, seconds
from relational.cli.relations import is_program
from relational.cli.repl.commands import COMMANDS
from relational.cli.repl.session import Session
from relational.cli.repl.state.workspace import Workspace
from relational.engine.memory import checked_limit, current_limit
from relational.puzzle import PuzzleError

# In a script, nobody is there to press Ctrl-C.
_SCRIPT_TIMEOUT = 10
_RIDDLE = "einstein"


def configure(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser, default=_RIDDLE, other="a .pl or .py file to load")
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=seconds,
        help=f"give up looking for an answer after this long ({_SCRIPT_TIMEOUT} in a script)",
    )
    parser.add_argument(
        "--memory-limit",
        metavar="MB",
        type=positive,
        help="give up on a query that needs more memory than this (1024)",
    )


def run(options: Namespace) -> int:
    source, files = options.puzzle, []
    if is_program(source):
        if not os.path.isfile(source):
            raise PuzzleError("there is no such file.", source=source)
        source, files = _RIDDLE, [source]
    if options.memory_limit:
        current_limit.set(checked_limit(options.memory_limit * 2**20))
    with limited(options.timeout):
        workspace = Workspace(source, options.relations, options.left_of)
    # As at Python's own prompt, modules in the current folder can be imported.
    sys.path.append("")
    if sys.stdin.isatty() and sys.stdout.isatty():
        from relational.cli.repl.interactive.prompt import interact

        return interact(workspace, source, files, options.timeout)
    for path in files:
        workspace.start_with(path)
    session = Session(workspace, COMMANDS, options.timeout or _SCRIPT_TIMEOUT)
    return session.run_script(sys.stdin)
