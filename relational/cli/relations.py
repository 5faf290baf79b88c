"""Load the relations that a user wrote in Python or Prolog. Only `--relations` ever runs Python."""

import sys
from functools import cache
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from relational.cli.terminal import complain
from relational.logic.goals.relations import Rule
from relational.prolog import PROLOG_SUFFIXES
from relational.puzzle import PuzzleError


def is_program(path: str) -> bool:
    """True of a file of Python or Prolog, as opposed to a puzzle."""
    return path.lower().endswith((".py", *PROLOG_SUFFIXES))


def run_file(path: str) -> ModuleType:
    """Run a file afresh, as a module that can import its neighbours."""
    file = Path(path)
    if file.suffix.lower() in PROLOG_SUFFIXES:
        return _consulted(path)
    try:
        source = file.read_bytes()
    except OSError as error:
        raise PuzzleError(f"cannot be read: {error.strerror}.", source=path) from None
    module = ModuleType(f"_relations_{file.stem}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except SyntaxError as error:
        raise PuzzleError(
            f"SyntaxError: {error.msg}", error.lineno, error.filename or path
        ) from None
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == path
        ]
        cause = f"{type(error).__name__}: {error}"
        raise PuzzleError(cause, lines[-1] if lines else None, path) from None
    return module


def _consulted(path: str) -> ModuleType:
    """A module with a relation for each name that a Prolog file defines."""
    from relational.prolog.errors import PrologError
    from relational.prolog.program import Program, standard

    program = Program(standard("stderr"), complain)
    try:
        program.consult(path)
    except PrologError as error:
        *faults, last = str(error).split("\n")
        for fault in faults:
            complain(fault)
        raise PuzzleError(last) from None
    module = ModuleType(path)
    vars(module).update(program.relations())
    return module


@cache
def load_once(*paths: str) -> dict[str, Rule]:
    """The relations in these files, by name. A process runs them once for all its puzzles."""
    found: dict[str, Rule] = {}
    for path in paths:
        rules = {
            name: thing for name, thing in vars(run_file(path)).items() if isinstance(thing, Rule)
        }
        if not rules:
            raise PuzzleError("has no relations. Put @relation above each function.", source=path)
        found |= rules
    return found
