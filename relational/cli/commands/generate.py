"""`relational generate`: fresh puzzles, as text or as JSON."""

import json
import os
from argparse import ArgumentParser, Namespace
from functools import partial

from relational.cli import batch
from relational.cli import options as shared
from relational.cli.alarm import limited
from relational.cli.batch import Outcome, Write
from relational.cli.numbers import positive
from relational.cli.terminal import Exit, complain, use_utf8
from relational.export.generated import readable
from relational.puzzle import PuzzleError
from relational.puzzle.explain import GRADES
from relational.puzzle.generate import themes
from relational.puzzle.generate.generator import Categories, Series
from relational.puzzle.generate.kinds import KINDS
from relational.reading import load


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--houses", metavar="N", type=positive, help="5 by default")
    add("--categories", metavar="M", type=positive, help="5 by default")
    add("--count", metavar="K", type=positive, default=1, help="how many puzzles; 1 by default")
    add("--seed", metavar="S", type=int, help="the same seed gives the same puzzles")
    add("--start", metavar="I", type=int, default=0, help="begin at puzzle number I, from 0")
    add("--difficulty", choices=GRADES, help="the grade that `relational explain` would give")
    add("--kinds", metavar="KIND,...", help=f"the kinds of clue, from: {', '.join(KINDS)}")
    add("--theme", help=f"{', '.join(themes.built_in())}, or a file that lists your own categories")
    shared.add_batch(parser)


def run(options: Namespace) -> Exit:
    if options.start < 0:
        raise PuzzleError("--start must be a whole number from 0 up.")
    kinds = None if options.kinds is None else options.kinds.replace(",", " ").split()
    with limited(options.timeout):
        theme = _theme(options.theme)
    series = Series(
        options.houses, options.categories, options.seed, options.difficulty, kinds, theme
    )
    use_utf8()
    return batch.for_each(
        partial(_make, series, options.json, options.timeout),
        range(options.start, options.start + options.count),
        jobs=options.jobs,
        total=lambda: int(options.count),
        separator="" if options.json else "\n",
    )


def _theme(name: str | None) -> str | Categories | None:
    if name is None or name in themes.built_in() or not (os.path.exists(name) or "." in name):
        return name
    if not os.path.exists(name):
        known = ", ".join(themes.built_in())
        raise PuzzleError(f"there is no such file. The themes are {known}.", source=name)
    puzzle = load(name)
    for note in puzzle.notes:  # Such as a list that was taken for prose.
        complain(f"{name}: {note}")
    return puzzle.categories


def _make(
    series: Series, as_json: bool, timeout: float | None, number: int, write: Write
) -> Outcome:
    """A PuzzleError says that the options cannot be met, so it ends the whole run."""
    try:
        with limited(timeout):
            made = series.puzzle(number)
            made = readable(made) if series.is_themed_by_user else made
    except TimeoutError as error:
        return Outcome(Exit.TIMEOUT, f"puzzle {number}: {error}")
    if as_json:
        write(f"{json.dumps(made._asdict())}\n")
    else:
        write(f"# Puzzle {made.id}, {made.difficulty}\n\n{made.text}")
    return Outcome(Exit.DONE)
