"""Find the command, run it, and turn whatever stops it into an exit status."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import relational
from relational.cli.terminal import Exit, complain, prepare_streams
from relational.installation import is_compiled
from relational.prolog import PROLOG_SUFFIXES

# Each command is the module of its name, which is imported only if it is the one to run.
COMMANDS = {
    "solve": "solve a puzzle, and say whether the solution is the only one",
    "explain": "solve a puzzle step by step, or give a hint",
    "generate": "make puzzles with one solution",
    "repl": "query a puzzle and try changes to it, at a prompt",
    "query": "consult a Prolog file, and print the answers of a goal",
    "export": "write a puzzle as Prolog, a constraint problem, LaTeX, text or JSON",
    "compare": "run a puzzle or a Prolog program on other engines too, and check that they agree",
}


def main(arguments: Sequence[str] | None = None) -> int:
    prepare_streams()
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except OSError as error:
        # Python flushes once more on its way out, and that must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return Exit.DONE
        complain(f"{error.filename or 'relational'}: {error.strerror or error}")
        return Exit.BAD_INPUT
    return status


def _run(arguments: Sequence[str]) -> int:
    if arguments and arguments[0].lower().endswith(PROLOG_SUFFIXES):
        arguments = ["query", arguments[0], "--args", *arguments[1:]]
    parser = argparse.ArgumentParser(
        prog="relational",
        description="State, solve and understand logic puzzles.",
        epilog="`relational FILE.pl` runs a Prolog script. Try: relational solve einstein",
    )
    parser.add_argument("--version", action="store_true", help="show the version and the build")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=sentence)
        if name in arguments[:1]:
            package = "relational.cli" if name == "repl" else "relational.cli.commands"
            module = import_module(f"{package}.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    if options.version:
        build = "compiled" if is_compiled() else "pure Python"
        print(f"relational {relational.__version__} ({build})")
        return Exit.DONE
    if "run" not in options:
        parser.print_help(sys.stderr)
        return Exit.BAD_INPUT
    try:
        return int(options.run(options))
    except (relational.PuzzleError, TimeoutError) as error:  # Only an error imports the name.
        complain(str(error))
        return Exit.of(error)


if __name__ == "__main__":
    sys.exit(main())
