"""Time `Puzzle.explain()`, and measure how simple its steps are.

    python benchmarks/explain.py [FILE...]

Each file is JSON Lines of unique puzzles with their solutions. A time includes solving and
wording, but not reading. A supposition counts as one step that uses all the clues inside it.
"""

import argparse
import json
from pathlib import Path
from statistics import median
from time import perf_counter

from relational import Puzzle
from relational.reading import load

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "puzzles"


def timed(puzzle, solution):
    start = perf_counter()
    explanation = puzzle.explain()
    seconds = perf_counter() - start
    placed = {fact[:3] for step in explanation.steps for fact in step.concludes if fact.holds}
    cells = {(*cell, number) for number, house in enumerate(solution, 1) for cell in house.items()}
    if placed != cells:
        raise SystemExit("An explanation does not end in the solution.")
    return seconds, explanation.steps


def row(name, runs):
    times = [seconds * 1000 for seconds, _ in runs]
    steps = [step for _, steps in runs for step in steps]
    simple = sum(len(step.clues) <= 2 for step in steps) / len(steps)
    suppositions = sum(bool(step.supposes) for step in steps) / len(runs)
    print(
        f"| {name} | {median(times):.0f} | {max(times):.0f} | {len(steps) / len(runs):.0f} "
        f"| {suppositions:.1f} | {simple:.0%} |",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    usual = [FOLDER / "grid-5x5.jsonl", FOLDER / "grid-6x6.jsonl"]
    parser.add_argument("files", nargs="*", type=Path, default=[*filter(Path.exists, usual)])
    files = parser.parse_args().files
    print("| | median ms | worst ms | steps | suppositions | steps with two clues or fewer |")
    print("|---|--:|--:|--:|--:|--:|")
    riddle = load("einstein")
    (solution,) = riddle.solve().solutions
    # The first run also imports the explainer, which shows in the worst case.
    row("Einstein's riddle", [timed(riddle, solution) for _ in range(9)])
    for file in files:
        records = map(json.loads, file.read_text().splitlines())
        row(file.stem, [timed(Puzzle(r["categories"], r["clues"]), r["solution"]) for r in records])
    print("\nTargets: the riddle in at most 30 steps, with no supposition, in under 50 ms;")
    print("on the 5x5 and 6x6 grids, 85% of steps with two clues or fewer, and a median of 500 ms.")


if __name__ == "__main__":
    main()
