"""Arguments that several commands take, and reading the puzzle that they name."""

from argparse import ArgumentParser, Namespace

from relational.cli import relations
from relational.cli.numbers import positive, seconds
from relational.puzzle import Puzzle
from relational.reading import Record, load
from relational.reading.account import Account

STANDARD_INPUT = "- for standard input"


def add_puzzle(
    parser: ArgumentParser, default: str | None = None, other: str = STANDARD_INPUT
) -> None:
    """PUZZLE, which is optional if it has a `default`, and the options for reading it."""
    parser.add_argument(
        "puzzle",
        metavar="PUZZLE",
        nargs="?" if default else None,
        default=default,
        help=f"a text, .json or .jsonl file, {other}, or einstein or zebra",
    )
    parser.add_argument(
        "--relations",
        metavar="FILE",
        action="append",
        default=[],
        help="let clues call the @relation functions of a Python file, or the predicates of a .pl",
    )
    parser.add_argument(
        "--left-of",
        choices=("adjacent", "anywhere"),
        help='what a bare "left of" or "right of" means in English clues',
    )


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one line of JSON a puzzle")


def add_batch(parser: ArgumentParser) -> None:
    add_json(parser)
    parser.add_argument(
        "--jobs", metavar="N", type=positive, default=1, help="work on N puzzles at once"
    )
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=seconds, help="give up on a puzzle after this long"
    )


def account(record: Record, options: Namespace) -> Account:
    """A record's sentences, as the options of `add_puzzle` would have them read."""
    return record.account(relations.load_once(*options.relations), options.left_of)


def read(record: Record, options: Namespace) -> Puzzle:
    return account(record, options).checked(record.placed)


def read_one(options: Namespace) -> Puzzle:
    """The puzzle of a command that takes no batches."""
    rules = relations.load_once(*options.relations)
    return load(options.puzzle, relations=rules, left_of=options.left_of)
