"""Run engines on a puzzle, one after another, and hold their answers against ours."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from relational.compare import backtracking, ours, solutions, stock
from relational.compare.meter import (
    REPEATS,
    WARMING,
    EngineError,
    HopelessError,
    Meter,
    UnmatchedError,
    WrongAnswerError,
)
from relational.compare.questions import Pairing, Partial, in_words
from relational.compare.runs import LIMIT, TIMEOUT, Limited, Run, finished, stopped
from relational.export import ExportError, to_clpfd, to_prolog
from relational.puzzle import Puzzle
from relational.puzzle.errors import cite
from relational.puzzle.result import solution
from relational.puzzle.solve.checking import Checker
from relational.puzzle.solve.solver import Houses, time_limit


class Engine(NamedTuple):
    solve: Callable[[Puzzle, Meter], Iterable[Houses | Partial]]
    unit: str
    # True if it times and repeats its own search, as SWI-Prolog does.
    is_outside: bool = False


# Ours is first, since the others are held against it, and the slow ones are last.
ENGINES = {
    "relational": Engine(ours.propagate, "nodes"),
    "prolog": Engine(partial(solutions.exported, to_prolog), "inferences", True),
    "clpfd": Engine(partial(solutions.exported, to_clpfd), "inferences", True),
    "backtracking": Engine(backtracking.backtrack, "nodes"),
    "kanren": Engine(stock.solve, "nodes"),
    "permutations": Engine(backtracking.generate_and_test, "grids"),
}
# Those that run unless some are named. Two of them are naive, and may take hours on a large puzzle.
DEFAULT, _NAIVE = ("relational", "prolog", "clpfd", "backtracking"), ("prolog", "backtracking")
# The seconds that those two then get, which is 50 times what they need for the riddle.
_PATIENCE = 2.0


def compare(
    puzzle: Puzzle,
    engines: Iterable[str] | None = None,
    *,
    prolog: str | os.PathLike[str] | None = None,
    goal: str | None = None,
    timeout: float = TIMEOUT,
    limited: Limited = time_limit,
) -> Iterator[Run]:
    """A `Run` for our engine, for the user's `prolog` file, and for each of the other `engines`.

    `goal` runs that file, and its last variable holds the solution. Without it, the file's own is
    looked for. Each engine has `timeout` seconds, and runs inside `limited(timeout)`. With no
    `engines`, the quick ones run.

    >>> puzzle = Puzzle({"color": ["red", "blue"], "pet": ["cat", "dog"]}, ["red = dog", "cat = 1"])
    >>> [(run.name, run.status, run.agrees) for run in compare(puzzle, ["kanren"])]
    [('relational', 'unique', True), ('kanren', 'unique', True)]
    """
    is_named, engines = engines is not None, list(DEFAULT if engines is None else engines)
    if unknown := [name for name in engines if name not in ENGINES]:
        raise ValueError(f"there is no engine {unknown[0]!r}. Choose from {', '.join(ENGINES)}.")
    chosen = [("relational", ENGINES["relational"])]
    if prolog is not None:
        users = partial(solutions.users, Path(prolog), goal)
        chosen.append((os.fspath(prolog), Engine(users, "inferences", True)))
    chosen += [(name, ENGINES[name]) for name in dict.fromkeys(engines) if name != "relational"]
    expected: list[Houses] | None = None
    for place, (name, engine) in enumerate(chosen):
        is_hurried = not is_named and name in _NAIVE and timeout == TIMEOUT
        meter = Meter(_PATIENCE if is_hurried else timeout, LIMIT, WARMING)
        found: list[Any] = []
        try:
            with limited(meter.timeout):
                _solve(engine, puzzle, meter, found)
                if not engine.is_outside:
                    _warm(engine, puzzle, meter)
        except WrongAnswerError as error:
            yield stopped(name, engine.unit, meter, error, str(error))
        except UnmatchedError as error:
            fault = _misplaced(error, expected, meter)
            if fault:
                meter.notes.insert(0, str(error))
            yield stopped(
                name, engine.unit, meter, WrongAnswerError(fault) if fault else error, fault
            )
        except (TimeoutError, EngineError, ExportError) as error:
            fault = None if expected is None else _stray(puzzle, found, expected)
            if found and fault == "":
                meter.notes.append(f"it had found {len(found)} of the solutions, and no wrong one")
            if is_hurried and isinstance(error, TimeoutError):
                advice = f"so it had {_PATIENCE:g} s. To give it longer: --engines {name}"
                error = HopelessError(f"{HopelessError.IMPATIENT}, {advice}")
            yield stopped(name, engine.unit, meter, error, fault)
        except RecursionError:
            too_deep = EngineError("the puzzle is too large for Python's stack")
            yield stopped(name, engine.unit, meter, too_deep)
        else:
            expected = expected if place else found
            fault = None if expected is None else _fault(puzzle, found, expected, meter)
            yield finished(
                name, engine.unit, meter, [_shown(puzzle, each) for each in found], fault
            )


def _solve(engine: Engine, puzzle: Puzzle, meter: Meter, found: list[Any]) -> None:
    for each in engine.solve(puzzle, meter):
        if each not in found:
            found.append(each)
        if len(found) == LIMIT:
            break
    meter.reported = meter.seconds


def _warm(engine: Engine, puzzle: Puzzle, meter: Meter) -> None:
    """Keep the best time of a few more runs. The first may have been slow only to start."""
    for repeat in range(REPEATS):
        if (
            meter.seconds > meter.warming * (1 if repeat else 5)
            or 3 * meter.elapsed > meter.timeout
        ):
            return
        _solve(engine, puzzle, again := Meter(meter.timeout, meter.limit), [])
        meter.reported = min(meter.seconds, again.seconds)


def _misplaced(error: UnmatchedError, expected: list[Houses] | None, meter: Meter) -> str | None:
    """What is wrong with the part of an answer that could be matched, if anything is."""
    if not (error.placed and expected) or len(expected) == LIMIT:
        return None
    claims = [Pairing(*pair) for pair in error.placed.items()]
    broken = ([claim for claim in claims if not claim.holds(houses)] for houses in expected)
    if wrong := min(broken, key=len):
        return f"it says that {in_words(wrong[:1])}, and with the rest that fits no solution"
    meter.notes.append(
        f"the {len(claims)} values that could be matched are all in the right houses"
    )
    return None


def _shown(puzzle: Puzzle, found: Houses | Partial) -> Any:
    if isinstance(found, Partial):
        return [in_words([claim]) for claim in found.claims]
    return solution(puzzle.grid, found)


def _fault(puzzle: Puzzle, found: list[Any], expected: list[Houses], meter: Meter) -> str:
    """How an engine's solutions differ from ours, if they do."""
    stray = _stray(puzzle, found, expected)
    if partials := [each for each in found if type(each) is Partial]:
        said = in_words(claim for each in partials for claim in each.claims)
        meter.notes.append(f"it gives no whole solution, so we checked only what it says: {said}")
        missed = (not any(each.holds(houses) for each in partials) for houses in expected)
        stray = stray or ("it misses an answer that the puzzle has" if any(missed) else "")
        if stray and found[1:]:
            return f"it has {meter.counted(len(found))} answers, and {stray}"
        return stray
    count, total = meter.counted(len(found)), meter.counted(len(expected))
    if len(found) > len(expected):
        noun = "solutions" if found[1:] else "solution"
        return f"it has {count} {noun}, and there should be {total}\n{stray}"
    if len(found) < len(expected):
        return stray or f"it finds {count} of the solutions, and there should be {total}"
    return stray


def _stray(puzzle: Puzzle, found: list[Any], expected: list[Houses]) -> str:
    """What is wrong with the first solution that should not have been found, if there is one."""
    checker = Checker(puzzle.grid)
    for each in found:
        if isinstance(each, Partial):
            model = puzzle.solver()
            claims = model.lower(claim.formula() for claim in each.claims)
            if not model.is_satisfiable(model.clues + claims):
                return f"in no solution is it so that {in_words(each.claims)}"
        elif each not in expected:
            for clue in puzzle.stated_clues:
                if not checker.meaning(clue.formula)(each):
                    return f"one of its solutions breaks clue {clue.number}, {cite(clue.text)}"
            if len(expected) < LIMIT:
                return "it has a solution that meets every clue, and that we did not find"
    return ""
