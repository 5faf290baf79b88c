"""This package's solver, as `Puzzle.solve` runs it, and its Prolog."""

import re
import sys
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager, redirect_stderr, suppress
from io import StringIO
from pathlib import Path
from time import perf_counter

from relational.compare.meter import REPEATS, EngineError, HaltedError, Meter, ThrownError
from relational.prolog.answers import Answer
from relational.prolog.errors import HaltError, PrologError
from relational.prolog.program import Output, Program, read_file
from relational.prolog.syntax.writer import in_quotes
from relational.prolog.terms import match
from relational.puzzle import Puzzle
from relational.puzzle.solve.solver import Houses

_EFFECTS = re.compile(r"\b(open|tell|shell|process_create|\w+_file|\w+_directory\w*)\(")


def propagate(puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    return puzzle.solver().solutions(visited=meter.step)


def answers(program: Path, goal: str, meter: Meter) -> Generator[Answer]:
    """As `swipl.answers`: only the search is timed."""
    output = Output(meter.write)
    loaded = Program(output, lambda text: None if "called halt" in text else meter.warn(text))
    try:
        with _unattended():
            loaded.consult(program)
        goal = _in_module(loaded, program, goal.strip())
        query = loaded.answers(goal, timeout=meter.timeout)
    except PrologError as error:
        raise EngineError(str(error)) from None
    meter.reported = 0.0
    while True:
        start = perf_counter()
        try:
            with _unattended():
                answer = next(query, None)
        except HaltError as halt:
            raise HaltedError(halt.status) from None
        except PrologError as error:
            formal = (match(error.ball, "error", 2) or [error.ball])[0]
            raise ThrownError(str(error), formal) from None
        finally:
            meter.reported += perf_counter() - start
            meter.work = query.machine.steps
        if answer is None:
            output.sink = lambda text: None
            return _warm(loaded, goal, meter)
        yield answer


def _warm(loaded: Program, goal: str, meter: Meter) -> None:
    """As `driver.pl` does: keep the best of a few more runs, of those that do as much work."""
    for _ in range(REPEATS):
        if meter.seconds >= meter.warming:
            return
        query, start = loaded.answers(goal, timeout=meter.warming), perf_counter()
        with suppress(PrologError, HaltError, TimeoutError), _unattended():
            deque(query, maxlen=0)
            if 2 * query.machine.steps > (meter.work or 0):
                meter.reported = min(meter.seconds, perf_counter() - start)


def is_repeatable(program: Path, goal: str) -> bool:
    """False if a program may write to a file or start a command, and so must be run only once."""
    try:
        return not _EFFECTS.search(f"{read_file(program)} {goal}")
    except PrologError:
        return False


def _in_module(loaded: Program, program: Path, goal: str) -> str:
    """A goal that sees all that a module's file does, and not only what it exports."""
    for module in loaded.database.modules.values():
        if module.file and module.file.samefile(program):
            loaded.database.user.syntax = module.syntax
            name = in_quotes(module.name, "'")
            return f"{name}:({goal.removeprefix('?-').removesuffix('.')}\n)"
    return goal


@contextmanager
def _unattended() -> Iterator[None]:
    """No input for a program, and nobody to read its standard error."""
    keyboard, sys.stdin = sys.stdin, StringIO()
    try:
        with redirect_stderr(StringIO()):
            yield
    finally:
        sys.stdin = keyboard
