"""Time `generate` beside the zebra puzzles of PyPI's reasoning-gym, on one core.

    python benchmarks/generate.py

Our time includes the grade and the English text. Afterwards, off the clock, the text of every
puzzle is read and solved, to see that it has one solution and the stated answer.
"""

import re
from statistics import mean
from time import perf_counter

import reasoning_gym

from relational import parse
from relational.puzzle.explain import GRADES
from relational.puzzle.generate import generate

SEED = 1
# A size, and how many puzzles each side makes of it. reasoning-gym stops at 7x7.
ROUNDS = [(4, 100, 30), (5, 100, 15), (6, 50, 6), (7, 30, 2), (10, 10, 0)]
GRADED = [(5, 20), (10, 2)]


def timed(make, count):
    """Each puzzle with its seconds, after one that warms up imports and caches."""
    make()
    for _ in range(count):
        start = perf_counter()
        puzzle = make()
        yield puzzle, perf_counter() - start


def ours(size, count, difficulty=None):
    puzzles = generate(size, size, seed=SEED, difficulty=difficulty)
    for made, seconds in timed(puzzles.__next__, count):
        if parse(made.text).solve().solutions != [made.solution]:
            raise SystemExit(f"Puzzle {made.id} does not read back to its solution.")
        yield seconds * 1000


def theirs(size, count):
    puzzles = reasoning_gym.create_dataset(
        "zebra_puzzles", num_people=size, num_characteristics=size, size=count + 1, seed=SEED
    )
    for entry, seconds in timed(iter(puzzles).__next__, count):
        text, _, question = entry["question"].rpartition("\n")
        house = int(re.search(r"House (\d+)", question)[1])
        streets = parse(text).solve().solutions
        if len(streets) != 1 or entry["answer"] not in streets[0][house - 1].values():
            raise SystemExit(f"We do not confirm this answer of reasoning-gym's:\n{entry}")
        yield seconds * 1000


def main():
    print("| size | difficulty | mean ms | worst ms | reasoning-gym, mean ms | ratio |")
    print("|---|---|--:|--:|--:|--:|")
    for size, count, their_count in ROUNDS:
        times, peer = list(ours(size, count)), " | "
        if their_count:
            slower = mean(theirs(size, their_count))
            peer = f"{slower:,.0f} | {slower / mean(times):.0f}x"
        print(
            f"| {size}x{size} | any | {mean(times):,.0f} | {max(times):,.0f} | {peer} |", flush=True
        )
    for size, count in GRADED:
        for grade in GRADES:
            times = list(ours(size, count, grade))
            print(
                f"| {size}x{size} | {grade} | {mean(times):,.0f} | {max(times):,.0f} | | |",
                flush=True,
            )
    print("\nTargets: 10x as fast as reasoning-gym at 5x5 and 6x6, and a 10x10 in under 10 s.")


if __name__ == "__main__":
    main()
