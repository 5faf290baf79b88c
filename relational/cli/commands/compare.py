"""`relational compare`: engines on a puzzle or a Prolog program, a row for each as it finishes."""

import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator

from relational.cli import batch, numbers
from relational.cli import options as shared
from relational.cli.alarm import limited
from relational.cli.batch import Write
from relational.cli.terminal import Exit, formatted
from relational.compare import ENGINES, Run, compare, compare_program
from relational.compare.comparison import DEFAULT
from relational.compare.runs import LIMIT, TIMEOUT
from relational.compare.solutions import GOAL
from relational.escaping import harmless
from relational.prolog import PROLOG_SUFFIXES
from relational.puzzle import Puzzle, PuzzleError, display
from relational.puzzle.errors import did_you_mean
from relational.puzzle.result import table
from relational.reading import Record

_UNFINISHED = {"timeout": "timed out", "missing": "not installed", "error": "failed"}
_UNFINISHED |= {"unmatched": "not matched"}
_PUZZLES = (".txt", ".json", ".jsonl")
_ANSWERS_SHOWN = 10


def configure(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser, other=f"{shared.STANDARD_INPUT}, a Prolog file with --goal")
    add_options(parser)
    parser.add_argument(
        "--limit",
        metavar="N",
        type=numbers.positive,
        help=f"with a Prolog file in place of PUZZLE, stop after N answers (default: {LIMIT})",
    )
    shared.add_json(parser)


def add_options(parser: ArgumentParser) -> None:
    """The options that `report` reads."""
    parser.add_argument(
        "--engines",
        metavar="NAMES",
        type=_engines,
        help=f"some of {','.join(ENGINES)}; the first always runs (default: {','.join(DEFAULT)})",
    )
    parser.add_argument(
        "--prolog",
        metavar="FILE",
        type=_file,
        help="also run this program, and check its solutions",
    )
    parser.add_argument(
        "--goal",
        help=f"the goal of --prolog, whose last variable holds a solution (default: {GOAL}, or "
        "the program's own); or, with a Prolog file in place of PUZZLE, the goal to run both here "
        "and in swipl",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=numbers.seconds,
        default=TIMEOUT,
        help=f"the time limit of each engine (default: {TIMEOUT:g})",
    )


def run(options: Namespace) -> Exit:
    suffix = os.path.splitext(options.puzzle)[1].lower()
    has_own_goal = options.goal and not options.prolog
    if suffix in PROLOG_SUFFIXES or (
        has_own_goal and suffix not in _PUZZLES and os.path.isfile(options.puzzle)
    ):
        return _program(options)
    if options.limit:
        raise PuzzleError(f"--limit is for a FILE.pl. On a puzzle, each engine stops at {LIMIT}.")
    if options.json:
        return batch.for_each_puzzle(_as_json, options, heading="")
    return batch.for_each_puzzle(_as_text, options)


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
    if options.goal and not options.prolog:
        raise PuzzleError("--goal needs a program. Add --prolog FILE, or compare a FILE.pl.")
    return compare(
        puzzle,
        options.engines,
        prolog=options.prolog,
        goal=options.goal,
        timeout=options.timeout,
        limited=limited,
    )


def _program(options: Namespace) -> Exit:
    path, limit = options.puzzle, options.limit or LIMIT
    if not os.path.isfile(path):
        raise PuzzleError("there is no such file.", source=path)
    if options.prolog or options.engines or options.relations or options.left_of:
        advice = f"To check it against a puzzle: relational compare PUZZLE --prolog {path}"
        raise PuzzleError(f"this is a program, and an option is for puzzles. {advice}", source=path)
    if not options.goal:
        raise PuzzleError("say what to run, as in --goal 'solve(X)'.", source=path)
    found = compare_program(
        path, options.goal, limit=limit, timeout=options.timeout, limited=limited
    )
    if options.json:
        sys.stdout.write(_line(None, runs := list(found), None))
    else:
        runs = _table(found, "answers", len("relational"), limit, sys.stdout.write)
        answers = max((run.solutions for run in runs), key=bool)
        shown = [answer.replace("\n", " ") for answer in answers[:_ANSWERS_SHOWN]]
        if len(answers) > len(shown):
            shown.append(f"... and {len(answers) - len(shown)} more")
        print(f"\n{formatted([[*map(harmless, shown)], *_verdict(runs, 'answers')])}")
    if any(run.agrees is False for run in runs):
        return Exit.NOT_UNIQUE
    if any(run.status in ("error", "missing") for run in runs):
        return Exit.BAD_INPUT
    return Exit.DONE if _agree(runs) else Exit.TIMEOUT


def _as_json(options: Namespace, record: Record, write: Write) -> Exit:
    try:
        runs = list(_runs(_read(record, options), options))
    except (PuzzleError, TimeoutError) as error:
        write(_line(record.id, [], batch.complaint(error, record)))
        return Exit.of(error)
    write(_line(record.id, runs, None))
    return _status(runs, options)


def _read(record: Record, options: Namespace) -> Puzzle:
    with limited(options.timeout):
        return shared.read(record, options)


def _line(name: object, runs: list[Run], error: str | None) -> str:
    engines = [run._asdict() for run in runs]
    return (
        json.dumps({"id": name, "agree": _agree(runs), "engines": engines, "error": error}) + "\n"
    )


def _as_text(options: Namespace, record: Record, write: Write) -> Exit:
    return report(_read(record, options), options, write)


def report(puzzle: Puzzle, options: Namespace, write: Write) -> Exit:
    """Write the table of engines, our solution and the verdict."""
    width = max(map(len, [*ENGINES, options.prolog or ""]))
    runs = _table(_runs(puzzle, options), "solutions", width, LIMIT, write)
    write(f"\n{formatted(_summary(puzzle, runs))}\n")
    return _status(runs, options)


def _table(found: Iterable[Run], counted: str, width: int, limit: int, write: Write) -> list[Run]:
    def row(name: str, solutions: str, agrees: str, time: str, work: str) -> None:
        write(harmless(f"{name:{width}}  {solutions:13}  {agrees:6}  {time:>9}  {work}".rstrip()))
        write("\n")
        sys.stdout.flush()

    row("engine", counted, "agrees", "time", "work")
    row(*("-" * n for n in (width, 13, 6, 9, 21)))
    runs = []
    for run in found:
        runs.append(run)
        unit = run.unit.removesuffix("s") if run.work == 1 else run.unit
        row(
            run.name,
            _outcome(run, limit),
            {True: "yes", False: "NO", None: "-"}[run.agrees],
            _time(run.seconds),
            "" if run.work is None else f"{run.work:10,} {unit}",
        )
    return runs


def _outcome(run: Run, limit: int) -> str:
    if run.is_estimate:
        return "gave up"
    if run.status == "error" and run.agrees is False and not run.solutions:
        return "wrong"
    count = len(run.solutions)
    return _UNFINISHED.get(run.status, f"{limit} or more" if count == limit else str(count))


def _summary(puzzle: Puzzle, runs: list[Run]) -> Iterator[display.Block]:
    yield display.notes(puzzle.notes)
    if solutions := runs[0].solutions:
        yield ["One of the solutions:"] if solutions[1:] else []
        yield table(puzzle.grid, solutions[0])
    yield from _verdict(runs, "solutions")


def _verdict(runs: list[Run], counted: str) -> Iterator[display.Block]:
    yield [harmless(f"{run.name}: {line}") for run in runs for line in run.note.splitlines()]
    wanted = "answers and output" if counted == "answers" else counted
    count = sum(run.agrees is True for run in runs[1:]) + 1
    if differing := [run.name for run in runs if run.agrees is False]:
        yield [f"The engines disagree: {', '.join(differing)} did not give our {wanted}."]
    elif unmatched := [run.name for run in runs if run.status == "unmatched"]:
        yield [f"{unmatched[0]} could not be matched with the puzzle, so it may be right or wrong."]
    elif not _agree(runs):
        yield ["Nothing was compared: that takes our engine and one other to finish."]
    else:
        yield [f"The {count} engines{' that finished' if count < len(runs) else ''} agree."]


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s "


def _agree(runs: list[Run]) -> bool:
    """True if another engine gave our solutions, and none that finished may have given others."""
    is_doubted = any(run.agrees is False or run.status == "unmatched" for run in runs)
    return any(run.agrees for run in runs[1:]) and not is_doubted


def _status(runs: list[Run], options: Namespace) -> Exit:
    if any(run.agrees is False for run in runs):
        return Exit.NOT_UNIQUE
    if any(
        run.name == options.prolog and run.status in ("error", "missing", "unmatched")
        for run in runs
    ):
        return Exit.BAD_INPUT
    late = [run for run in runs if run.status == "timeout"]
    is_excused = _agree(runs) and all(run.is_estimate for run in late)
    return Exit.TIMEOUT if late and not is_excused else Exit.DONE
