"""Run engines on a puzzle, one after another, and hold their answers against ours."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from relational.compare import backtracking, ours, stock, swipl
from relational.compare.meter import (
    EngineError,
    HopelessError,
    Meter,
    NotInstalledError,
    WrongAnswerError,
)
from relational.export import ExportError, to_clpfd, to_prolog
from relational.puzzle import Puzzle
from relational.puzzle.checking import Checker
from relational.puzzle.errors import cite
from relational.puzzle.model import Houses, time_limit
from relational.puzzle.pins import stated_clues
from relational.puzzle.result import Solution, solution

Status = Literal["none", "unique", "multiple", "timeout", "missing", "error"]

TIMEOUT = 30.0
# An engine stops at this many solutions. Which it has found by then depends on its search.
LIMIT = 100


class Engine(NamedTuple):
    solve: Callable[[Puzzle, Meter], Iterable[Houses]]
    unit: str


# Ours is first, since the others are held against it, and the slow ones are last.
ENGINES = {
    "relational": Engine(ours.propagate, "nodes"),
    "prolog": Engine(partial(swipl.exported, to_prolog), "inferences"),
    "clpfd": Engine(partial(swipl.exported, to_clpfd), "inferences"),
    "backtracking": Engine(backtracking.backtrack, "nodes"),
    "kanren": Engine(stock.solve, "nodes"),
    "permutations": Engine(backtracking.generate_and_test, "grids"),
}


class Run(NamedTuple):
    """What one engine did. `agrees` is None unless both it and our engine finished."""

    name: str
    status: Status
    seconds: float | None
    work: int | None
    unit: str
    solutions: list[Solution]
    agrees: bool | None = None
    note: str = ""

    @property
    def is_estimate(self) -> bool:
        """Whether the engine foresaw its timeout, and stopped. The note has its estimate."""
        return self.status == "timeout" and bool(self.note)


def compare(
    puzzle: Puzzle,
    engines: Iterable[str] = ENGINES,
    *,
    prolog: str | os.PathLike[str] | None = None,
    timeout: float = TIMEOUT,
    limited: Callable[[float], AbstractContextManager[None]] = time_limit,
) -> Iterator[Run]:
    """A `Run` for our engine, for the user's `prolog` file, and for each of the other `engines`.

    Each has `timeout` seconds, and runs inside `limited(timeout)`.

    >>> puzzle = Puzzle({"color": ["red", "blue"], "pet": ["cat", "dog"]}, ["red = dog", "cat = 1"])
    >>> [(run.name, run.status, run.agrees) for run in compare(puzzle, ["kanren"])]
    [('relational', 'unique', True), ('kanren', 'unique', True)]
    """
    engines = list(engines)
    if unknown := [name for name in engines if name not in ENGINES]:
        raise ValueError(f"there is no engine {unknown[0]!r}. Choose from {', '.join(ENGINES)}.")
    chosen = [("relational", ENGINES["relational"])]
    if prolog is not None:
        chosen.append((os.fspath(prolog), Engine(partial(swipl.users, Path(prolog)), "inferences")))
    chosen += [(name, ENGINES[name]) for name in dict.fromkeys(engines) if name != "relational"]
    expected = None
    for place, (name, engine) in enumerate(chosen):
        meter = Meter(timeout, LIMIT)
        found: dict[Houses, None] = {}
        stopped = partial(Run, name, unit=engine.unit, solutions=[])
        try:
            with limited(timeout):
                for houses in engine.solve(puzzle, meter):
                    found[houses] = None
                    if len(found) == LIMIT:
                        break
        except HopelessError as error:
            yield stopped("timeout", meter.seconds, meter.work, note=str(error))
        except TimeoutError:
            yield stopped("timeout", meter.seconds, meter.work)
        except NotInstalledError as error:
            yield stopped("missing", None, None, note=str(error))
        except WrongAnswerError as error:
            yield stopped("error", meter.seconds, meter.work, agrees=False, note=str(error))
        except (EngineError, ExportError) as error:
            yield stopped("error", None, None, note=str(error))
        except RecursionError:
            yield stopped("error", None, None, note="the puzzle is too large for Python's stack")
        else:
            seconds = meter.seconds
            expected = expected if place else list(found)
            fault = None if expected is None else _fault(puzzle, list(found), expected)
            yield Run(
                name,
                "multiple" if len(found) > 1 else "unique" if found else "none",
                seconds,
                meter.work,
                engine.unit,
                [solution(puzzle.grid, houses) for houses in found],
                None if fault is None else not fault,
                fault or "",
            )


def _fault(puzzle: Puzzle, found: list[Houses], expected: list[Houses]) -> str:
    """How an engine's solutions differ from ours, or nothing if they agree."""
    checker, known = Checker(puzzle.grid), set(expected)
    for houses in (houses for houses in found if houses not in known):
        for clue in stated_clues(puzzle):
            if not checker.meaning(clue.formula)(houses):
                return f"one of its solutions breaks clue {clue.number}, {cite(clue.text)}"
        if len(expected) < LIMIT:
            return "it has a solution that meets every clue, and that we did not find"
    if len(found) < len(expected):
        total = f"{LIMIT} or more" if len(expected) == LIMIT else len(expected)
        return f"it finds {len(found)} of the solutions, and there should be {total}"
    return ""
