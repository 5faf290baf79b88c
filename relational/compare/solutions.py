"""Prolog programs as engines: those that we export, and a user's own."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from relational.compare import matching, ours, outline, printed, questions, swipl
from relational.compare.meter import (
    EngineError,
    HaltedError,
    Meter,
    NotInstalledError,
    ThrownError,
    UnmatchedError,
    WrongAnswerError,
)
from relational.compare.questions import Partial
from relational.compare.spelling import Speller
from relational.prolog.answers import Answer
from relational.puzzle import Puzzle
from relational.puzzle.solve.solver import Houses

GOAL = "solution(Houses)"

Machine = Callable[[Path, str, Meter], Generator[Answer]]


def exported(write: Callable[[Puzzle], str], puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    """The solutions that SWI-Prolog finds with the program that `write` makes."""
    swipl.executable()
    speller = Speller(puzzle)
    with TemporaryDirectory() as folder:
        program = Path(folder, "puzzle.pl")
        program.write_text(write(puzzle), encoding="utf-8")
        for answer in _distinct(swipl.answers(program, GOAL, meter)):
            yield matching.solution(answer, speller)[0]


def users(
    program: Path, goal: str | None, puzzle: Puzzle, meter: Meter
) -> Iterator[Houses | Partial]:
    """The solutions of a user's program: in SWI-Prolog, or if there is none, in our own.

    They are read from its answers; or else from what it prints; or else from the variables of the
    clause that the goal calls, which may be named after the values.
    """
    machine: Machine = swipl.answers
    try:
        swipl.executable()
    except NotInstalledError:
        meter.notes.append("SWI-Prolog is not installed, so it ran on our own Prolog")
        machine = ours.answers
    speller, text = Speller(puzzle), swipl.text_of(program)
    goal = goal or _own_goal(text, meter)
    meter.warming = meter.warming if ours.is_repeatable(program, goal) else 0
    try:
        yield from _read(machine(program, goal, meter), goal, speller, meter)
    except ThrownError as error:
        if goal != GOAL or not error.formal.endswith(("procedure,solution/1)", ":solution/1)")):
            raise
        meter.reported = meter.work = None
        if not (found := _from_output(meter, speller)):
            examples = " or ".join(f"'{each}'" for each in outline.entry_points(text)[:3])
            advice = f"Name its own goal, as in --goal {examples or repr('solve(Houses)')}"
            raise EngineError(f"the program does not define solution/1. {advice}") from None
        meter.notes.append("it solves the puzzle as it loads, so its time includes starting up")
        yield from found
    except HaltedError as error:
        if not (found := _from_output(meter, speller)):
            raise EngineError(f"{error}. Name a goal that only finds the solution.") from None
        yield from found
    except UnmatchedError:
        found = _from_output(meter, speller)
        if not found and (body := outline.body_of(goal, text)):
            with suppress(UnmatchedError, ThrownError):
                found = list(_read(machine(program, body, meter), goal, speller, meter))
                meter.notes.append("we read the variables of its clause, by their names")
        if not found:
            raise
        yield from found


def _own_goal(text: str, meter: Meter) -> str:
    goals = outline.entry_points(text)
    if len(goals) != 1 or outline.defines(text, "solution", 1):
        return GOAL
    meter.notes.append(f"we ran {goals[0]}, which nothing else in it calls")
    return goals[0]


def _distinct(answers: Generator[Answer]) -> Iterator[Answer]:
    seen = set()
    with closing(answers):
        for answer in answers:
            if (text := str(answer)) not in seen:
                seen.add(text)
                yield answer


def _read(
    answers: Generator[Answer], goal: str, speller: Speller, meter: Meter
) -> Iterator[Houses | Partial]:
    """An answer that cannot be read is raised last, so that the others are counted and printed."""
    fault: EngineError | None = None
    count = 0
    try:
        for count, answer in enumerate(_distinct(answers), 1):
            try:
                yield from () if fault else [_solution(answer, goal, speller, meter)]
            except (UnmatchedError, WrongAnswerError) as error:
                fault = error
            if fault and count >= meter.limit:
                break
    except (TimeoutError, ThrownError):
        if not fault:
            raise
    if isinstance(fault, WrongAnswerError) and count > 1:
        meter.notes.append(f"it has {meter.counted(count)} different answers")
    if fault:
        raise fault
    if not count:  # It may print each solution, and then fail.
        yield from _from_output(meter, speller)


def _solution(answer: Answer, goal: str, speller: Speller, meter: Meter) -> Houses | Partial:
    try:
        houses, liberties = matching.solution(answer, speller)
    except UnmatchedError:
        if partial := questions.from_values(answer.values(), goal, speller):
            return partial
        raise
    meter.liberties |= liberties
    return houses


def _from_output(meter: Meter, speller: Speller) -> list[Houses | Partial]:
    found = printed.solutions(meter.printed, speller, meter.liberties)
    if found:
        meter.notes.append("we read what it prints")
    return found
