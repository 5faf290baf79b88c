"""`relational export`: a puzzle as a Prolog program, a constraint problem, text or JSON."""

import io
import sys
from argparse import ArgumentParser, Namespace

from relational import export
from relational.cli import batch
from relational.cli import options as shared
from relational.cli.batch import Outcome, Write
from relational.cli.terminal import Exit
from relational.puzzle import PuzzleError
from relational.reading import Record

FORMATS = ("prolog", "clpfd", "csp", "latex", "text", "json")


def configure(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser)
    parser.add_argument(
        "--to",
        choices=FORMATS,
        required=True,
        help="prolog uses member/2; csp, text and json read back; only json takes several puzzles",
    )


def run(options: Namespace) -> Exit:
    if options.to == "json":
        return batch.for_each_puzzle(_as_json, options)
    try:
        text = getattr(export, f"to_{options.to}")(shared.read_one(options))
    except export.ExportError as error:
        raise PuzzleError(str(error), source=options.puzzle) from None
    # This is a file for other programs, so it is UTF-8 whatever the locale.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    sys.stdout.write(text)
    return Exit.DONE


def _as_json(options: Namespace, record: Record, write: Write) -> Outcome:
    try:
        write(export.to_json(shared.read(record, options), record.id))
    except PuzzleError as error:
        return Outcome(Exit.BAD_INPUT, str(error))
    return Outcome(Exit.DONE)
