"""`relational solve`: the solution and its uniqueness, or what is forced, or what clashes."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from relational.cli import batch
from relational.cli import options as shared
from relational.cli.alarm import limited
from relational.cli.batch import Write
from relational.cli.numbers import positive
from relational.cli.terminal import Exit, formatted, use_utf8
from relational.puzzle import Puzzle, PuzzleError, Result, display
from relational.puzzle.result import Solution, table
from relational.reading import Record
from relational.reading.account import Account

# The largest grid has a count of 5,703 digits, more than Python prints by default.
_COUNT_DIGITS = 6000


def configure(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser)
    listing = parser.add_mutually_exclusive_group()
    listing.add_argument("--all", action="store_true", help="list every solution")
    listing.add_argument("--limit", metavar="N", type=positive, help="list up to N solutions")
    parser.add_argument("--count", action="store_true", help="count the solutions")
    parser.add_argument(
        "--redundant", action="store_true", help="list the clues that follow from the others"
    )
    parser.add_argument("--show-clues", action="store_true", help="show how each sentence was read")
    parser.add_argument(
        "--draft", action="store_true", help="print the puzzle as a file to edit, and do not solve"
    )
    shared.add_batch(parser)


def run(options: Namespace) -> Exit:
    if options.draft:
        use_utf8()
        return batch.for_each_puzzle(_as_draft, options, "" if options.json else "# Puzzle {}\n")
    if options.json:
        return batch.for_each_puzzle(_as_json, options, heading="")
    return batch.for_each_puzzle(_as_text, options)


def _as_draft(options: Namespace, record: Record, write: Write) -> Exit:
    from relational.export.draft import draft

    with limited(options.timeout):
        text = draft(shared.account(record, options))
    write(json.dumps({"id": record.id, "text": text}) + "\n" if options.json else text)
    return Exit.DONE


def _as_text(options: Namespace, record: Record, write: Write) -> Exit:
    gap = ""

    def show(blocks: Iterable[display.Block]) -> None:
        nonlocal gap
        for block in filter(None, blocks):
            write(f"{gap}{formatted([block])}\n")
            gap = "\n"

    with limited(options.timeout):
        account = shared.account(record, options)
        if options.show_clues:
            show(_readings(account))
        if account.partial:
            show(_partial(account.partial.solve()))
        puzzle = account.checked(record.placed)
        result = puzzle.solve()
        show(result.blocks())
        show(_extras(puzzle, result, options))
    return _status(result)


def _partial(result: Result) -> Iterator[display.Block]:
    """The grid as far as the clues that were read decide it. It claims nothing of the rest."""
    if result.status == "none":
        yield ["The clues that were read clash:", *(f"  {clue}" for clue in result.conflict)]
        return
    grid = result.puzzle.grid
    forced = f"{sum(map(len, result.forced))} of {len(grid.values)} cells"
    yield result.table()
    yield [f"Not all the clues were read. Those that were decide {forced}."]
    yield result.answer_lines()


def _readings(account: Account) -> Iterator[display.Block]:
    fields = _readings_as_json(account)
    if rows := [[str(clue["number"]), clue["notation"], clue["text"]] for clue in fields["clues"]]:
        yield display.Sheet(["#", "read as", "clue"], rows)
    if rows := [[str(aside["line"] or ""), aside["text"]] for aside in fields["set_aside"]]:
        yield display.Sheet(["line", "set aside"], rows)


def _readings_as_json(account: Account) -> dict[str, list[dict[str, Any]]]:
    puzzle = account.puzzle
    clues = [
        {"number": c.number, "text": c.text, "notation": puzzle.notation.show(c.formula)}
        for c in (puzzle.clues if puzzle else ())
        if puzzle
    ]
    asides = sorted(account.asides, key=lambda line: line.line or 0)
    return {
        "clues": clues,
        "set_aside": [{"line": line.line, "text": line.text} for line in asides],
    }


def _extras(puzzle: Puzzle, result: Result, options: Namespace) -> Iterator[display.Block]:
    if options.count:
        yield [f"Solutions: {_count(puzzle, result):,}"]
    if options.redundant and result.status != "none":
        if clues := puzzle.redundant():
            heading = "Each of these clues follows from the others, so any one of them can go:"
            yield [heading, *(f"  {clue}" for clue in clues)]
        else:
            yield ["No clue is redundant."]
    if result.status == "multiple" and (options.all or options.limit):
        for number, solution in enumerate(_listed(puzzle, result, options), 1):
            yield [f"Solution {number}"]
            yield table(puzzle.grid, solution)


def _as_json(options: Namespace, record: Record, write: Write) -> Exit:
    """The solutions are written as they are found, so the status, which may change, is after."""
    fields: dict[str, Any] = {
        "status": None,
        "answers": [],
        "conflict": [],
        "notes": [],
        "error": None,
    }
    write(f'{{"id": {json.dumps(record.id)}, "solutions": [')
    try:
        with limited(options.timeout):
            account = shared.account(record, options)
            if options.show_clues:
                fields |= _readings_as_json(account)
            if account.partial:
                rest = account.partial.solve()
                fields["partial"] = {
                    "status": rest.status,
                    "solutions": rest.solutions,
                    "answers": rest.answers,
                }
            puzzle = account.checked(record.placed)
            fields["notes"] = list(puzzle.notes)
            result = puzzle.solve()
            for index, solution in enumerate(_listed(puzzle, result, options)):
                write((", " if index else "") + json.dumps(solution))
            fields |= _findings(puzzle, result, options)
        status = _status(result)
    except (PuzzleError, TimeoutError) as error:
        status = Exit.of(error)
        fields |= batch.failure_fields(error, record)
    write(f"], {json.dumps(fields)[1:]}\n")
    return status


def _findings(puzzle: Puzzle, result: Result, options: Namespace) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "status": result.status,
        "answers": result.answers,
        "conflict": [clue.number for clue in result.conflict],
    }
    answers = result.answer_lines() if result.status == "multiple" else []
    notes = [note for note in puzzle.notes if note not in result.caveat]
    fields["notes"] = [*notes, *result.caveat, *answers]
    if options.count:
        fields["count"] = _count(puzzle, result)
    if options.redundant:
        clues = puzzle.redundant() if result.solutions else ()
        fields["redundant"] = [clue.number for clue in clues]
    return fields


def _listed(puzzle: Puzzle, result: Result, options: Namespace) -> Iterable[Solution]:
    if result.status == "multiple" and (options.all or options.limit):
        return islice(puzzle.solutions(), options.limit)
    return result.solutions


def _count(puzzle: Puzzle, result: Result) -> int:
    if 0 < sys.get_int_max_str_digits() < _COUNT_DIGITS:
        sys.set_int_max_str_digits(_COUNT_DIGITS)
    return puzzle.count() if result.status == "multiple" else len(result.solutions)


def _status(result: Result) -> Exit:
    return Exit.DONE if result.status == "unique" else Exit.NOT_UNIQUE
