"""Run engines on a puzzle, one after another, and hold their answers against ours."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from relational.compare import backtracking, ours, solutions, stock
from relational.compare.meter import EngineError, Meter, WrongAnswerError
from relational.compare.runs import LIMIT, TIMEOUT, Limited, Run, finished, stopped
from relational.export import ExportError, to_clpfd, to_prolog
from relational.puzzle import Puzzle
from relational.puzzle.errors import cite
from relational.puzzle.pins import stated_clues
from relational.puzzle.result import solution
from relational.puzzle.solve.checking import Checker
from relational.puzzle.solve.solver import Houses, time_limit


class Engine(NamedTuple):
    solve: Callable[[Puzzle, Meter], Iterable[Houses]]
    unit: str


# Ours is first, since the others are held against it, and the slow ones are last.
ENGINES = {
    "relational": Engine(ours.propagate, "nodes"),
    "prolog": Engine(partial(solutions.exported, to_prolog), "inferences"),
    "clpfd": Engine(partial(solutions.exported, to_clpfd), "inferences"),
    "backtracking": Engine(backtracking.backtrack, "nodes"),
    "kanren": Engine(stock.solve, "nodes"),
    "permutations": Engine(backtracking.generate_and_test, "grids"),
}


def compare(
    puzzle: Puzzle,
    engines: Iterable[str] = ENGINES,
    *,
    prolog: str | os.PathLike[str] | None = None,
    goal: str = solutions.GOAL,
    timeout: float = TIMEOUT,
    limited: Limited = time_limit,
) -> Iterator[Run]:
    """A `Run` for our engine, for the user's `prolog` file, and for each of the other `engines`.

    The last variable of `goal` holds that file's solution.
    Each engine has `timeout` seconds, and runs inside `limited(timeout)`.

    >>> puzzle = Puzzle({"color": ["red", "blue"], "pet": ["cat", "dog"]}, ["red = dog", "cat = 1"])
    >>> [(run.name, run.status, run.agrees) for run in compare(puzzle, ["kanren"])]
    [('relational', 'unique', True), ('kanren', 'unique', True)]
    """
    engines = list(engines)
    if unknown := [name for name in engines if name not in ENGINES]:
        raise ValueError(f"there is no engine {unknown[0]!r}. Choose from {', '.join(ENGINES)}.")
    chosen = [("relational", ENGINES["relational"])]
    if prolog is not None:
        users = partial(solutions.users, Path(prolog), goal)
        chosen.append((os.fspath(prolog), Engine(users, "inferences")))
    chosen += [(name, ENGINES[name]) for name in dict.fromkeys(engines) if name != "relational"]
    expected = None
    for place, (name, engine) in enumerate(chosen):
        meter = Meter(timeout, LIMIT)
        found: dict[Houses, None] = {}
        try:
            with limited(timeout):
                for houses in engine.solve(puzzle, meter):
                    found[houses] = None
                    if len(found) == LIMIT:
                        break
        except WrongAnswerError as error:
            yield stopped(name, engine.unit, meter, error, str(error))
        except (TimeoutError, EngineError, ExportError) as error:
            fault = None if expected is None else _stray(puzzle, list(found), expected)
            if found and fault == "":
                meter.notes.append(f"it had found {len(found)} of the solutions, and no wrong one")
            yield stopped(name, engine.unit, meter, error, fault)
        except RecursionError:
            too_deep = EngineError("the puzzle is too large for Python's stack")
            yield stopped(name, engine.unit, meter, too_deep)
        else:
            meter.reported = meter.seconds
            expected = expected if place else list(found)
            grids = [solution(puzzle.grid, houses) for houses in found]
            yield finished(name, engine.unit, meter, grids, _fault(puzzle, list(found), expected))


def _fault(puzzle: Puzzle, found: list[Houses], expected: list[Houses] | None) -> str | None:
    """How an engine's solutions differ from ours: nothing if they agree, None if we have none."""
    if expected is None:
        return None
    if stray := _stray(puzzle, found, expected):
        return stray
    if len(found) < len(expected):
        total = f"{LIMIT} or more" if len(expected) == LIMIT else len(expected)
        return f"it finds {len(found)} of the solutions, and there should be {total}"
    return ""


def _stray(puzzle: Puzzle, found: list[Houses], expected: list[Houses]) -> str:
    """What is wrong with the first solution that should not have been found, if there is one."""
    checker, known = Checker(puzzle.grid), set(expected)
    for houses in (houses for houses in found if houses not in known):
        for clue in stated_clues(puzzle):
            if not checker.meaning(clue.formula)(houses):
                return f"one of its solutions breaks clue {clue.number}, {cite(clue.text)}"
        if len(expected) < LIMIT:
            return "it has a solution that meets every clue, and that we did not find"
    return ""
