"""`relational explain`: the solution step by step, as text, as JSON or as a page."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from relational import export
from relational.cli import batch, saving, statements
from relational.cli import options as shared
from relational.cli.alarm import limited
from relational.cli.batch import Write
from relational.cli.terminal import Exit, formatted, use_utf8
from relational.puzzle import Puzzle, PuzzleError
from relational.puzzle.explain import Explanation, Step
from relational.reading import Record

# Each page of ours has this near its top, and may be written over.
_PAGE_MARK = "default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-"


def configure(parser: ArgumentParser) -> None:
    shared.add_puzzle(parser)
    less = parser.add_mutually_exclusive_group()
    less.add_argument(
        "--why",
        metavar="WHAT",
        help="only the steps that place a value or settle a statement",
    )
    less.add_argument("--hint", action="store_true", help="give only the next step")
    parser.add_argument(
        "--known",
        metavar="FACT",
        action="append",
        default=[],
        help="for a hint: a fact that you have worked out, as a clue states one; may be repeated",
    )
    parser.add_argument("--html", metavar="FILE", help="write the steps as a page to click through")
    shared.add_batch(parser)


def run(options: Namespace) -> Exit:
    if options.known and options.why is not None:
        raise PuzzleError("--known is for --hint. It cannot be used with --why.")
    if options.html is not None:
        return _as_page(options)
    if options.json:
        return batch.for_each_puzzle(_as_json, options, heading="")
    return batch.for_each_puzzle(_as_text, options)


def _explain(puzzle: Puzzle, options: Namespace) -> Explanation:
    if options.hint or options.known:
        return puzzle.hint(statements.read(fact, puzzle, options.left_of) for fact in options.known)
    return puzzle.explain(options.why and statements.read(options.why, puzzle, options.left_of))


def _status(explanation: Explanation) -> Exit:
    is_fine = explanation.status == "unique" and not explanation.mistakes
    return Exit.DONE if is_fine else Exit.NOT_UNIQUE


def _as_text(options: Namespace, record: Record, write: Write) -> Exit:
    with limited(options.timeout):
        explanation = _explain(shared.read(record, options), options)
    write(f"{formatted(explanation.blocks())}\n")
    return _status(explanation)


def _as_json(options: Namespace, record: Record, write: Write) -> Exit:
    try:
        with limited(options.timeout):
            explanation = _explain(shared.read(record, options), options)
        status, fields = _status(explanation), _fields(explanation)
    except (PuzzleError, TimeoutError) as error:
        status, fields = Exit.of(error), {"steps": [], **batch.failure_fields(error, record)}
    write(f"{json.dumps({'id': record.id, **fields})}\n")
    return status


def _as_page(options: Namespace) -> Exit:
    if options.json:
        raise PuzzleError("give either --html or --json, not both.")
    page = options.html
    if not (page == "-" or saving.is_vacant(page) or saving.marked_text(page, _PAGE_MARK)):
        raise PuzzleError("exists, and would be lost. Give --html another file.", source=page)
    with limited(options.timeout):
        explanation = _explain(shared.read_one(options), options)
    if page == "-":
        use_utf8()
        print(export.to_html(explanation), end="")
    else:
        saving.write_whole(page, export.to_html(explanation))
    return _status(explanation)


def _fields(explanation: Explanation) -> dict[str, Any]:
    return {
        "status": explanation.status,
        "difficulty": explanation.difficulty,
        "steps": [_step(step) for step in explanation.steps],
        "open": explanation.open,
        "mistakes": explanation.mistakes,
        "notes": explanation.puzzle.notes,
        "error": None,
    }


def _step(step: Step) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "text": step.text,
        "rule": step.rule,
        "clues": step.clues,
        "because": [fact._asdict() for fact in step.because],
        "concludes": [fact._asdict() for fact in step.concludes],
    }
    if step.supposes:
        fields |= {"supposes": step.supposes._asdict(), "steps": [*map(_step, step.steps)]}
    return fields
