"""Prolog programs as engines: those that we export, and a user's own."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from relational.compare import matching, ours, printed, questions, swipl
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
from relational.prolog.program import read_file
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


def users(program: Path, goal: str, puzzle: Puzzle, meter: Meter) -> Iterator[Houses | Partial]:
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
    speller = Speller(puzzle)
    meter.warming = meter.warming if ours.is_repeatable(program, goal) else 0
    try:
        yield from _read(machine(program, goal, meter), goal, speller, meter)
    except (UnmatchedError, HaltedError, ThrownError) as error:
        is_undefined = isinstance(error, ThrownError) and _lacks_solution(error, goal)
        if isinstance(error, ThrownError) and not is_undefined:
            raise
        if found := _from_output(meter, speller):
            meter.notes.append("we read what it prints")
            yield from found
            return
        if isinstance(error, UnmatchedError) and (body := _body_of(goal, program)):
            with suppress(UnmatchedError, ThrownError):
                yield from list(_read(machine(program, body, meter), goal, speller, meter))
                meter.notes.append("we read the variables of its clause, by their names")
                return
        if isinstance(error, HaltedError):
            raise EngineError(f"{error}. Name a goal that only finds the solution.") from None
        if is_undefined:
            advice = "Name its own goal, as in --goal 'solve(Houses)'"
            raise EngineError(f"the program does not define solution/1. {advice}") from None
        raise


def _lacks_solution(error: ThrownError, goal: str) -> bool:
    return goal == GOAL and error.formal.endswith(("procedure,solution/1)", ":solution/1)"))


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
    if not count and (found := _from_output(meter, speller)):  # It prints each, and then fails.
        meter.notes.append("we read what it prints")
        yield from found


def _solution(answer: Answer, goal: str, speller: Speller, meter: Meter) -> Houses | Partial:
    try:
        houses, liberties = matching.solution(answer, speller)
    except UnmatchedError:
        if partial := questions.from_values(answer.values(), goal, speller):
            return partial
        raise
    meter.liberties |= liberties
    return houses


def _from_output(meter: Meter, speller: Speller) -> list[Houses] | list[Partial]:
    lines = printed.words(meter.printed, speller)
    for tables in printed.tables(lines, speller):
        with suppress(UnmatchedError, WrongAnswerError):
            found = [matching.solution_in({"Printed": table}, speller) for table in tables]
            for _, liberties in found:
                meter.liberties |= liberties
            return [houses for houses, _ in found]
    partial = questions.from_lines(lines, speller)
    return [partial] if partial else []


def _body_of(goal: str, program: Path) -> str | None:
    """The body of the one clause of the predicate that a goal calls with nothing but variables."""
    if not (call := re.fullmatch(r"\s*([a-z]\w*)(\((\s*[A-Z_]\w*\s*,?)+\))?\s*\.?\s*", goal)):
        return None
    text = re.sub(r"(?s)%[^\n]*|/\*.*?\*/", " ", read_file(program))
    clauses = re.findall(rf"(?s)(?:\A|(?<=\.)\s)\s*{call[1]}\b(.*?)\.(?=\s|\Z)", text)
    return clauses[0].partition(":-")[2].strip() if len(clauses) == 1 else None
