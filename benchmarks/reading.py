"""Score the reader on JSON Lines files: each puzzle is right, refused or wrong.

    python benchmarks/reading.py FILE... [--show]

A record holds its puzzle and the expected result: `solution`, `rows` (in house order if
`ordered`) or `answers`. Right is one solution with the whole grid or every answer as expected.
Wrong is one solution that is anything else. Refused is an error, or no single solution;
the latter, a false verdict on a sound puzzle, is also counted by itself.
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
    try:
        result = Record(record, str(record.get("id"))).puzzle().solve(timeout=60)
    except (PuzzleError, TimeoutError) as error:
        return "refused", str(error)
    if result.status != "unique":
        return "refused", f"{record.get('id')}: the status is {result.status}"
    (street,) = result.solutions
    if "answers" in record:
        found, expected = [folded([answer]) for answer in result.answers], record["answers"]
        expected = [folded([answer]) for answer in expected]
    else:
        rows = record.get("rows") or [house.values() for house in record["solution"]]
        found, expected = [folded(house.values()) for house in street], list(map(folded, rows))
        if not record.get("ordered", True):
            found, expected = sorted(found), sorted(expected)
    if found == expected:
        return "right", ""
    return "wrong", f"{record.get('id')}: found {found}, expected {expected}"


def folded(values: Any) -> list[str]:
    return sorted(str(value).casefold() for value in values)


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
