"""Run one job for each item of a stream: in order, in parallel if asked, with progress."""

import os
import signal
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from relational.cli import relations
from relational.cli.progress import Progress
from relational.cli.terminal import Exit, complain
from relational.escaping import harmless
from relational.prolog import PROLOG_SUFFIXES
from relational.puzzle import PuzzleError
from relational.reading import Record, records
from relational.reading.account import Refusal

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")
Write = Callable[[str], object]
PuzzleJob = Callable[[Namespace, Record, Write], Exit]

_MAX_JOBS = 61  # The most that Windows allows.
_QUEUED_PER_JOB = 16  # Keeps the workers busy past one slow puzzle, in bounded memory.


class Outcome(NamedTuple):
    """How a job ended, and any message for standard error."""

    status: Exit
    complaint: str = ""


def for_each_puzzle(job: PuzzleJob, options: Namespace, heading: str = "Puzzle {}\n\n") -> Exit:
    """Run `job` on each record of `options.puzzle`. An error that stops one does not stop the rest.

    The output of a record that has an id comes under a `heading`. Lines of JSON take none.
    """
    relations.load_once(*options.relations)
    return for_each(
        partial(_attempt, job, options, heading),
        _records(options.puzzle),
        jobs=getattr(options, "jobs", 1),
        total=partial(_count_records, options.puzzle),
        separator="\n" if heading else "",
    )


def _attempt(
    job: PuzzleJob, options: Namespace, heading: str, record: Record, write: Write
) -> Outcome:
    if record.id is not None:
        write(heading.format(harmless(str(record.id))))
    try:
        return Outcome(job(options, record, write))
    except (PuzzleError, TimeoutError) as error:
        return Outcome(Exit.of(error), complaint(error, record))


def complaint(error: PuzzleError | TimeoutError, record: Record) -> str:
    """The message for an error that stopped a job, with its place."""
    if not (isinstance(error, PuzzleError) and error.source):
        return str(PuzzleError(str(error), record.line, record.source))
    lines = error.report if isinstance(error, Refusal) else [str(error)]
    if record.source.lower().endswith(PROLOG_SUFFIXES):
        return "\n".join([*lines, "To run a Prolog program, use: relational query FILE GOAL"])
    return "\n".join(lines)


def failure_fields(error: PuzzleError | TimeoutError, record: Record) -> dict[str, str]:
    """The same, as the `status` and `error` of a line of JSON."""
    status = "timeout" if isinstance(error, TimeoutError) else "unreadable"
    return {"status": status, "error": complaint(error, record)}


def for_each(
    job: Callable[[Item, Write], Outcome],
    items: Iterable[Item],
    *,
    jobs: int,
    total: Callable[[], int | None],
    separator: str = "",
) -> Exit:
    """Run `job(item, write)` on each item, with `separator` written between their outputs.

    With more than one of `jobs`, the job and the items must pickle.
    """
    status = Exit.DONE
    with Progress(total) as progress, _tasks(job, items, jobs) as tasks:
        for index, task in enumerate(tasks):
            if index:
                progress.write(separator)
            outcome = task(progress.write)
            if outcome.complaint:
                progress.clear()
                for line in outcome.complaint.split("\n"):
                    complain(line)
            status = max(status, outcome.status)
            progress.advance()
    return status


def _records(name: str) -> Iterator[Record]:
    """A file that breaks off ends in a bad record."""
    try:
        yield from records(name)
    except PuzzleError as error:
        yield Record({}, error.source or name, error.line, error.message)


def _count_records(name: str) -> int | None:
    if not name.lower().endswith(".jsonl") or not os.path.isfile(name):
        return None
    with open(name, "rb") as file:
        return sum(1 for line in file if line.strip(b"\0 \t\r\n"))


@contextmanager
def _tasks(
    job: Callable[[Item, Write], Outcome], items: Iterable[Item], jobs: int
) -> Iterator[Iterator[Callable[[Write], Outcome]]]:
    """For each item, a function that writes its output: by doing the job, or by replaying it."""
    if jobs == 1:
        yield (partial(job, item) for item in items)
        return
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    jobs = min(jobs, _MAX_JOBS)
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker)
    try:
        futures = (pool.submit(_recorded, job, item) for item in items)
        results = _in_order(futures, jobs * _QUEUED_PER_JOB)
        yield (partial(_replay, text, outcome) for text, outcome in results)
    except BrokenExecutor:
        raise PuzzleError("a worker process died. Run without --jobs to see why.") from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown()


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end with it, however it is killed."""
    from multiprocessing import parent_process

    def watch_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch_parent, daemon=True).start()


def _in_order(futures: Iterable["Future[Item]"], window: int) -> Iterator[Item]:
    """The futures' results, drawing no more than `window` of them ahead."""
    waiting: deque[Future[Item]] = deque()
    for future in futures:
        waiting.append(future)
        while waiting and (waiting[0].done() or len(waiting) >= window):
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def _recorded(job: Callable[[Item, Write], Outcome], item: Item) -> tuple[str, Outcome]:
    pieces: list[str] = []
    outcome = job(item, pieces.append)
    return "".join(pieces), outcome


def _replay(text: str, outcome: Outcome, write: Write) -> Outcome:
    write(text)
    return outcome
