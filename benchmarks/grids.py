"""Time `Puzzle(categories, clues).solve()` beside other solvers.

    python benchmarks/grids.py [FILE...]

Each file is JSON Lines of unique puzzles of one size, with their solutions. Every solver builds
its model, solves it and proves uniqueness, in a new process for each file. Only we parse the
clues while the clock runs. Our tables of clue shapes are kept from one puzzle to the next, as in
any batch, so the first puzzle, which derives them, shows in the worst case.
"""

import argparse
import importlib
import json
import multiprocessing
import os
import resource
import subprocess
import sys
from math import inf
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import grids_peers as peers

OURS, CLPFD, CADICAL = "relational", "SWI-Prolog CLP(FD)", "CaDiCaL, by hand"
PEERS = {
    "OR-Tools CP-SAT": (peers.cp_sat, "ortools.sat.python.cp_model"),
    "clingo": (peers.clingo, "clingo"),
    "python-constraint2": (peers.python_constraint, "constraint"),
    CLPFD: (peers.clpfd, "subprocess"),
    CADICAL: (peers.cadical, "pysat.solvers"),
}
FOLDER = Path(__file__).resolve().parents[2] / "shared" / "puzzles"


def places(street):
    return {value: i for i, house in enumerate(street, 1) for value in house.values()}


def attempt(engine, record, limit):
    """One engine's solutions of one puzzle, and its seconds."""
    if engine == OURS:
        from relational.puzzle import Puzzle

        start = perf_counter()
        result = Puzzle(record["categories"], record["clues"]).solve()
        seconds = perf_counter() - start
        return [places(street) for street in result.solutions], seconds
    groups, clues = list(record["categories"].values()), list(map(peers.parse, record["clues"]))
    if engine == CLPFD:
        return peers.clpfd(groups, clues, limit)
    start = perf_counter()
    return PEERS[engine][0](groups, clues), perf_counter() - start


def serve(engine, records, limit, pipe):
    importlib.import_module("relational.finite.sat" if engine == OURS else PEERS[engine][1])
    for record in records:
        try:
            found, seconds = attempt(engine, record, limit)
        except TimeoutError:
            found, seconds = None, inf
        pipe.send((found, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))


def measure(engine, records, limit):
    """Each puzzle's seconds, infinite past the limit, and the process's peak megabytes."""
    context = multiprocessing.get_context("spawn")
    times, peak, worker = [], 0, None
    for index, record in enumerate(records):
        if times.count(inf) >= len(records) / 2:
            break  # The median is past the limit already.
        if worker is None:
            ours, theirs = context.Pipe()
            worker = context.Process(target=serve, args=(engine, records[index:], limit, theirs))
            worker.start()
            theirs.close()
        if not ours.poll(limit + 2):
            worker.kill()
            times, worker = [*times, inf], None
            continue
        found, seconds, peak = ours.recv()
        if seconds < inf and found != [places(record["solution"])]:
            sys.exit(f"{engine} got {record['id']} wrong")
        times.append(seconds if seconds <= limit else inf)
        if seconds == inf and times.count(inf) >= len(records) / 2:
            worker.kill()
    if worker:
        worker.join()
    times += [inf] * (len(records) - len(times))
    return times, peak / (2**20 if sys.platform == "darwin" else 2**10)


def start_up(runs=9):
    """The median wall seconds of solving the riddle, and of importing kanren, taken in turns."""
    commands = [
        [str(Path(sys.executable).with_name("relational")), "solve", "einstein"],
        [sys.executable, "-c", "import kanren"],
    ]

    def wall(command, cache):
        # Both run from bytecode, as installed packages do, whatever this shell's settings are.
        settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        start = perf_counter()
        subprocess.run(command, check=True, capture_output=True, env=settings)
        return perf_counter() - start

    with TemporaryDirectory() as cache:
        _, *rounds = ([wall(command, cache) for command in commands] for _ in range(runs + 1))
    return map(median, zip(*rounds, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--limit", type=float, default=5, help="seconds for a puzzle")
    options = parser.parse_args()
    files = options.files or sorted(FOLDER.glob("grid-*.jsonl"), key=lambda f: (len(f.name), f))
    if not files:
        parser.error("name the files of puzzles to time")
    limit, columns = options.limit, {}

    def ms(seconds):
        return (
            f"{seconds * 1000:.{2 if seconds < 0.01 else 0}f}" if seconds < inf else f">{limit:g} s"
        )

    for file in files:
        records = [json.loads(line) for line in file.read_text().splitlines()]
        results = {engine: measure(engine, records, limit) for engine in (OURS, *PEERS)}
        medians = {engine: median(times) for engine, (times, _) in results.items()}
        fastest = min(medians[engine] for engine in PEERS if engine != CADICAL)
        columns[file.stem.removeprefix("grid-")] = {
            **{name: f"{ms(medians[name])} ({ms(max(results[name][0]))})" for name in results},
            "fastest of the four peers / ours": f"{fastest / medians[OURS]:.1f}x",
            "CaDiCaL / ours": f"{medians[CADICAL] / medians[OURS]:.1f}x",
            "our peak memory": f"{results[OURS][1]:.0f} MB",
        }
    print("| median ms (worst) |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} |", " | ".join(column[row] for column in columns.values()), "|")
    solve, kanren = start_up()
    print(
        f"\n`relational solve einstein` takes {ms(solve)} ms, {solve / kanren:.1f}x the "
        f'{ms(kanren)} ms of `python -c "import kanren"`.'
    )


if __name__ == "__main__":
    main()
