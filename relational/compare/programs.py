"""Any Prolog program, on our machine and in SWI-Prolog."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import closing
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from relational.compare import ours, swipl
from relational.compare.meter import WARMING, EngineError, HaltedError, Meter, ThrownError
from relational.compare.runs import LIMIT, TIMEOUT, Limited, Run, finished, stopped
from relational.kernel import variant
from relational.prolog.answers import Answer
from relational.puzzle.errors import cite
from relational.puzzle.solve.solver import time_limit

MACHINES = {"relational": ours.answers, "swipl": swipl.answers}


class _Transcript(NamedTuple):
    answers: list[Answer]
    error: Exception | None
    meter: Meter


def compare_program(
    path: str | os.PathLike[str],
    goal: str,
    *,
    limit: int = LIMIT,
    timeout: float = TIMEOUT,
    limited: Limited = time_limit,
) -> Iterator[Run]:
    """A `Run` for our machine, and one for SWI-Prolog. Its `solutions` are its answers, as text.

    Each gives at most `limit` answers. It has `timeout` seconds, and runs in `limited(timeout)`.
    """
    first, warming = None, WARMING if ours.is_repeatable(Path(path), goal) else 0
    for name, machine in MACHINES.items():
        meter, answers, error = Meter(timeout, limit, warming), list[Answer](), None
        try:
            with limited(timeout), closing(machine(Path(path), goal, meter)) as found:
                for answer in islice(found, limit):
                    answers.append(answer)
        except (EngineError, TimeoutError) as problem:
            if isinstance(problem, HaltedError) and problem.status == 0:
                meter.notes.append("the program called halt")
            else:
                error = problem
        transcript = _Transcript(answers, error, meter)
        fault = "" if first is None else _fault(first, transcript)
        first, texts = first or transcript, [str(answer) for answer in answers]
        if error:
            run = stopped(name, "inferences", meter, error, fault)._replace(solutions=texts)
            is_alike = fault == "" and transcript is not first
            yield run._replace(agrees=True) if is_alike else run
        else:
            yield finished(name, "inferences", meter, texts, fault)


def _fault(ours: _Transcript, theirs: _Transcript) -> str | None:
    """How SWI-Prolog's answers differ from ours: nothing if they agree, None if we cannot tell."""
    if any(side.error and not isinstance(side.error, ThrownError) for side in (ours, theirs)):
        return None
    mine, others = ([*map(_key, side.answers)] for side in (ours, theirs))
    if Counter(mine) != Counter(others):
        pairs = enumerate(zip_longest(mine, others))
        place = next(place for place, (a, b) in pairs if a != b)
        if place < min(len(mine), len(others)):
            a, b = (cite(str(side.answers[place]).replace("\n", " ")) for side in (theirs, ours))
            return f"its answer {place + 1} is {a}, and ours is {b}"
        noun = "answer" if len(others) == 1 else "answers"
        return f"it has {len(others)} {noun}, and we have {len(mine)}"
    a, b = (getattr(each.error, "formal", "no error") for each in (theirs, ours))
    if a != b:
        return f"it ends with {a}, and we end with {b}"
    if mine != others:
        theirs.meter.notes.append("it gives the answers in another order")
    if any(answer.goals for each in (ours, theirs) for answer in each.answers):
        theirs.meter.notes.append("the constraints that are left in an answer were not compared")
    return _misprint(ours, theirs)


def _misprint(ours: _Transcript, theirs: _Transcript) -> str:
    """How the two printed texts differ, but for the numbers of variables."""
    mine, other = (re.sub(r"\b_[A-Z]?\d+", "_", each.meter.printed) for each in (ours, theirs))
    if len(ours.answers) == ours.meter.limit:
        other = other[: len(mine)]  # SWI-Prolog runs ahead of a limit on answers.
    lines = list(zip_longest(other.splitlines(True), mine.splitlines(True), fillvalue=""))
    for number, pair in enumerate(lines, 1):
        if pair[0] != pair[1]:
            a, b = (line.removesuffix("\n") for line in pair)
            if a == b:
                return f"only one of us ends line {number} of the output"
            return f"it prints {cite(a)} on line {number}, and we print {cite(b)}"
    if lines:
        theirs.meter.notes.append(
            f"it prints what we do, {len(lines)} line{'s' if lines[1:] else ''}"
        )
    return ""


def _key(answer: Answer) -> Hashable:
    return variant(list(answer.bindings.values()), True)
