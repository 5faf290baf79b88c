"""`relational compare`: several engines on one puzzle, a row for each as it finishes."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator

from relational.cli import batch
from relational.cli import options as shared
from relational.cli.alarm import limited
from relational.cli.batch import Outcome, Write
from relational.cli.terminal import Exit, formatted
from relational.compare.comparison import ENGINES, LIMIT, TIMEOUT, Run, compare
from relational.puzzle import Puzzle, PuzzleError, display
from relational.puzzle.errors import did_you_mean, harmless
from relational.puzzle.result import table
from relational.reading import Record

_UNFINISHED = {"timeout": "timed out", "missing": "not installed", "error": "failed"}


def configure(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser)
    parser.add_argument(
        "--engines",
        metavar="NAMES",
        type=_engines,
        default=list(ENGINES),
        help=f"some of {','.join(ENGINES)}; the first always runs (default: all)",
    )
    parser.add_argument(
        "--prolog",
        metavar="FILE",
        type=_file,
        help="also run this program, which defines solution/1, and check its answers",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=shared.seconds,
        default=TIMEOUT,
        help=f"the time limit of each engine (default: {TIMEOUT:g})",
    )
    shared.add_json(parser)


def run(options: Namespace) -> Exit:
    if options.json:
        return batch.for_each_puzzle(_as_json, options)
    return batch.for_each_puzzle(_as_text, options, separator="\n")


def _engines(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for name in names or [""]:
        if name not in ENGINES:
            hint = did_you_mean(name, ENGINES, f"Choose from {', '.join(ENGINES)}.")
            raise ArgumentTypeError(f"there is no engine {name!r}. {hint}")
    return names


def _file(path: str) -> str:
    if not os.path.isfile(path):
        raise ArgumentTypeError(f"there is no file {path!r}")
    return path


def _runs(puzzle: Puzzle, options: Namespace) -> Iterator[Run]:
    return compare(
        puzzle,
        options.engines,
        prolog=options.prolog,
        timeout=options.timeout,
        limited=limited,
    )


def _as_json(options: Namespace, record: Record, write: Write) -> Outcome:
    runs, error = [], None
    try:
        runs = list(_runs(shared.read(record, options), options))
    except PuzzleError as problem:
        error = batch.failure(problem, record).complaint
    engines = [run._asdict() for run in runs]
    line = {"id": record.id, "agree": _agree(runs), "engines": engines, "error": error}
    write(json.dumps(line) + "\n")
    return Outcome(Exit.BAD_INPUT if error else _status(runs, options))


def _as_text(options: Namespace, record: Record, write: Write) -> Outcome:
    width = max(map(len, [*ENGINES, options.prolog or ""]))

    def row(name: str, solutions: str, agrees: str, time: str, work: str) -> None:
        write(harmless(f"{name:{width}}  {solutions:13}  {agrees:6}  {time:>9}  {work}".rstrip()))
        write("\n")
        sys.stdout.flush()

    for line in batch.heading(record):
        write(f"{line}\n\n")
    runs = []
    try:
        puzzle = shared.read(record, options)
        row("engine", "solutions", "agrees", "time", "work")
        row(*("-" * n for n in (width, 13, 6, 9, 21)))
        for run in _runs(puzzle, options):
            runs.append(run)
            count = f"{len(run.solutions)}{' or more' * (len(run.solutions) == LIMIT)}"
            unit = run.unit.removesuffix("s") if run.work == 1 else run.unit
            row(
                run.name,
                "gave up" if run.is_estimate else _UNFINISHED.get(run.status, count),
                {True: "yes", False: "NO", None: "-"}[run.agrees],
                _time(run.seconds),
                "" if run.work is None else f"{run.work:10,} {unit}",
            )
    except PuzzleError as error:
        return batch.failure(error, record)
    write(f"\n{formatted(_summary(puzzle, runs))}\n")
    return Outcome(_status(runs, options))


def _summary(puzzle: Puzzle, runs: list[Run]) -> Iterator[display.Block]:
    yield display.notes(puzzle.notes)
    if solutions := runs[0].solutions:
        yield ["One of the solutions:"] if solutions[1:] else []
        yield table(puzzle.grid, solutions[0])
    yield [f"{run.name}: {run.note}" for run in runs if run.note]
    agreeing = sum(run.agrees is True for run in runs)
    if differing := [run.name for run in runs if run.agrees is False]:
        yield [f"The engines disagree: {', '.join(differing)} did not give our solutions."]
    elif not _agree(runs):
        yield ["Nothing was compared: that takes our engine and one other to finish."]
    else:
        yield [f"The {agreeing} engines{' that finished' * (agreeing < len(runs))} agree."]


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s "


def _agree(runs: list[Run]) -> bool:
    """True if another engine gave our solutions, and none that finished gave others."""
    return any(run.agrees for run in runs[1:]) and not any(run.agrees is False for run in runs)


def _status(runs: list[Run], options: Namespace) -> Exit:
    if any(run.agrees is False for run in runs):
        return Exit.NOT_UNIQUE
    if any(run.name == options.prolog and run.status in ("error", "missing") for run in runs):
        return Exit.BAD_INPUT
    late = [run for run in runs if run.status == "timeout"]
    is_excused = _agree(runs) and all(run.is_estimate for run in late)
    return Exit.TIMEOUT if late and not is_excused else Exit.DONE
