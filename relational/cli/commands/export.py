"""`relational export`: a puzzle as a Prolog program, a constraint problem, text or JSON."""

import sys
from argparse import ArgumentParser, Namespace

from relational import export
from relational.cli import batch
from relational.cli import options as shared
from relational.cli.batch import Write
from relational.cli.terminal import Exit, use_utf8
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
        return batch.for_each_puzzle(_as_json, options, heading="")
    try:
        text = getattr(export, f"to_{options.to}")(shared.read_one(options))
    except export.ExportError as error:
        raise PuzzleError(str(error), source=options.puzzle) from None
    use_utf8()
    sys.stdout.write(text)
    return Exit.DONE


def _as_json(options: Namespace, record: Record, write: Write) -> Exit:
    write(export.to_json(shared.read(record, options), record.id))
    return Exit.DONE
