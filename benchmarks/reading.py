"""Score the reader on JSON Lines files: each puzzle is right, refused or wrong.

    python benchmarks/reading.py FILE... [--show]

A record holds its puzzle and the expected result: `solution` or `rows` (in house order if
`ordered`), `answers`, or the `status` of a text that has no single solution. Right is a result
with all that is expected. Wrong is one solution that is anything else. Refused is an error,
a question left unanswered, or a false verdict of none or several, which is also counted by itself.
The exit status is 1 if any puzzle is wrong.
"""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path
from time import perf_counter
from typing import Any

from relational.puzzle.errors import PuzzleError
from relational.reading import Record


def verdict(record: dict[str, Any]) -> tuple[str, str]:
    """Right, refused or wrong, and why."""
    name = str(record.get("id"))
    puzzle = {key: value for key, value in record.items() if key not in ("rows", "status")}
    try:
        result = Record(puzzle, name).puzzle().solve(timeout=60)
    except (PuzzleError, TimeoutError) as error:
        return "refused", str(error)
    if result.status != record.get("status", "unique"):
        outcome = "wrong" if result.status == "unique" else "refused"
        return outcome, f"{name}: the status is {result.status}"
    if rows := record.get("rows") or [house.values() for house in record.get("solution", ())]:
        found = [folded(house.values()) for house in result.solutions[0]]
        if not is_grid(found, list(map(folded, rows)), record.get("ordered", True)):
            return "wrong", f"{name}: found {found}, expected {rows}"
    found, expected = folded(result.answers), folded(record.get("answers", result.answers))
    if found == expected:
        return "right", ""
    is_wrong = len(found) != len(expected) or any(
        answer not in ("", meant) for answer, meant in zip(found, expected, strict=True)
    )
    return "wrong" if is_wrong else "refused", f"{name}: answered {found}, expected {expected}"


def is_grid(found: list[list[str]], rows: list[list[str]], is_ordered: bool) -> bool:
    """True if each row's values are found together. "2 lb" will do for "2", if no cell is "2"."""
    cells = {cell for row in found for cell in row}

    def holds(row: list[str], value: str) -> bool:
        return value in row or (value not in cells and any(value in c.split() for c in row))

    fits = [[all(holds(own, value) for value in row) for own in found] for row in rows]
    return all(fit[place] if is_ordered else any(fit) for place, fit in enumerate(fits))


def folded(values: Any) -> list[str]:
    return [str(value).casefold() for value in values]


def main() -> int:
    parser = argparse.ArgumentParser(description="Score the reader on JSON Lines files.")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="say why each miss is one")
    options = parser.parse_args()
    print("| File | Puzzles | Right | Refused | of which false verdicts | Wrong | Seconds |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    misses = []
    for path in options.files:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
        start = perf_counter()
        verdicts = [verdict(json.loads(line)) for line in lines if line.strip()]
        seconds = perf_counter() - start
        counts = Counter(name for name, _ in verdicts)
        misjudged = sum(
            why.endswith(("status is none", "status is multiple")) for _, why in verdicts
        )
        cells = [len(verdicts), counts["right"], counts["refused"], misjudged, counts["wrong"]]
        print(f"| {path.name} | {' | '.join(map(str, cells))} | {seconds:.2f} |")
        misses += [(name, why) for name, why in verdicts if name != "right"]
    for name, why in misses if options.show else ():
        print(f"{name}: {why}")
    return int(any(name == "wrong" for name, _ in misses))


if __name__ == "__main__":
    sys.exit(main())
