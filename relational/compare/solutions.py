"""Prolog programs as engines: those that we export, and a user's own."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from relational.compare import matching, ours, swipl
from relational.compare.meter import EngineError, HaltedError, Meter, NotInstalledError, ThrownError
from relational.compare.spelling import Speller
from relational.prolog.answers import Answer
from relational.puzzle import Puzzle
from relational.puzzle.solve.solver import Houses

GOAL = "solution(Houses)"


def exported(write: Callable[[Puzzle], str], puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    """The solutions that SWI-Prolog finds with the program that `write` makes."""
    swipl.executable()
    with TemporaryDirectory() as folder:
        program = Path(folder, "puzzle.pl")
        program.write_text(write(puzzle), encoding="utf-8")
        yield from _solutions(swipl.answers(program, GOAL, meter), puzzle, meter)


def users(program: Path, goal: str, puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    """The solutions of a user's program: in SWI-Prolog, or if there is none, in our own."""
    try:
        swipl.executable()
        machine = swipl.answers
    except NotInstalledError:
        meter.notes.append("SWI-Prolog is not installed, so it ran on our own Prolog")
        machine = ours.answers
    try:
        yield from _solutions(machine(program, goal, meter), puzzle, meter)
    except HaltedError as error:
        raise EngineError(f"{error}. Name a goal that only finds the solution.") from None
    except ThrownError as error:
        if goal == GOAL and error.formal.endswith(("procedure,solution/1)", ":solution/1)")):
            advice = "Name its own goal, as in --goal 'solve(Houses)'"
            raise EngineError(f"the program does not define solution/1. {advice}") from None
        raise


def _solutions(answers: Generator[Answer], puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    speller, seen = Speller(puzzle), set()
    with closing(answers):
        for answer in answers:
            if (text := str(answer)) not in seen:
                seen.add(text)
                houses, liberties = matching.solution(answer, speller)
                meter.liberties |= liberties
                yield houses
