"""Time logic programs beside `swipl -O`, and check that the answers agree.

    python benchmarks/engine.py [GROUP ...] [--beside FOLDER] [--json FILE]

Run it with the Python of a normal install, which is compiled. `--beside` adds a column for the
package in another folder, such as an uncompiled checkout. Each measurement has a process of its
own. The best CPU time of 11 counts, or of fewer if they take over four seconds in all.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean
from time import process_time

HERE = Path(__file__).parent
ROUNDS, SECONDS, LIMIT = 11, 4, 120
# Each group's file in workloads/, and for each row its title, workload and size.
GROUPS = {
    "recursion": (
        "recursion",
        ("naive reverse of {:,}", "reverse", 300),
        ("permutations of {}", "permutations", 7),
        ("Peano {0} times {0}", "peano", 150),
        ("binary sums to {:,}", "binary", 20_000),
        ("Fibonacci {}", "fibonacci", 21),
        ("derivative, {} times over", "differentiation", 8),
        ("parsing {:,} terms", "parser", 3000),
        ("quicksort of {:,}", "sorting", 2000),
        ("{} queens by `select`", "queens", 8),
    ),
    "larger": (
        "recursion",
        ("naive reverse of {:,}", "reverse", 1500),
        ("permutations of {}", "permutations", 8),
        ("Peano {0} times {0}", "peano", 600),
        ("binary sums to {:,}", "binary", 100_000),
        ("Fibonacci {}", "fibonacci", 27),
        ("derivative, {} times over", "differentiation", 10),
        ("parsing {:,} terms", "parser", 30_000),
        ("quicksort of {:,}", "sorting", 10_000),
        ("{} queens by `select`", "queens", 10),
    ),
    "idioms": (
        "idioms",
        ("naive reverse of {:,} by `appendo`", "reverse", 1500),
        ("duplicates among {:,} by `neq`", "duplicates", 1000),
        ("search tree of {:,} records", "tree", 20_000),
        ("Collatz to {:,} by a nested `conde`", "collatz", 5000),
        ("permutations of {} that end by `nullo`", "permutations", 8),
        ("`noto`, {:,} times", "negation", 10_000),
        ("`conda`, {:,} deep", "commitment", 10_000),
        ("sum of {:,} floats", "floats", 10_000),
    ),
    "database": (
        "database",
        *(("join over {:,} facts", "join", n) for n in (20_000, 100_000)),
        ("tabled reachability, {:,} nodes", "reachability", 50_000),
    ),
    "domains": (
        "domains",
        ("{} queens, all solutions", "queens", 8),
        ("{} queens, all solutions", "queens", 10),
        *(("hard sudoku {}", "sudoku", n) for n in (1, 2, 3)),
        ("SEND+MORE", "money", 1),
        ("magic squares of {}", "magic", 3),
        ("magic squares of {}", "magic", 4),
    ),
    "growth": (
        "recursion",
        *(("recursion {:,} deep", "depth", n) for n in (100_000, 1_000_000)),
        *(("tail recursion, {:,} calls", "loop", n) for n in (1_000_000, 10_000_000)),
    ),
}


def child(file, name, size):
    from relational import Goal, run

    (term, *goals), digest = getattr(import_module(f"workloads.{file}"), name)(int(size))
    start = process_time()
    answers = run(0, term, *(goal if isinstance(goal, Goal) else goal() for goal in goals))
    seconds = process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return [seconds, len(answers), sum(map(digest, answers)), megabytes]


def measure(engine, file, name, size):
    """Seconds, the count and checksum of the answers, and peak megabytes."""
    code = f"import engine; print(engine.child({file!r}, {name!r}, {size}))"
    command = [sys.executable, "-c", code]
    environment = os.environ | ({"PYTHONPATH": str(engine)} if isinstance(engine, Path) else {})
    if engine == "swipl":
        goal = f"bench({name}, {size})"
        command = ["swipl", "-O", "-g", goal, "-t", "halt", "engine.pl", f"workloads/{file}.pl"]
    return json.loads(subprocess.check_output(command, cwd=HERE, env=environment, timeout=LIMIT))


def best(engines, *workload):
    """The engines take turns, so that a slow spell of the machine falls on them all."""
    rounds = []
    while len(rounds) < ROUNDS and sum(max(results)[0] for results in rounds) < SECONDS:
        rounds.append([measure(engine, *workload) for engine in engines])
    return [min(results) for results in zip(*rounds, strict=True)]


def table(file, rows, beside):
    print("| Workload | ms | SWI-Prolog, ms | Ratio | Peak MB |" + " Beside, ms |" * bool(beside))
    print("|---|--:|--:|--:|--:|" + "--:|" * bool(beside))
    times = {}
    for title, name, size in rows:
        ours, theirs = best(("ours", "swipl"), file, name, size)
        assert ours[1:3] == theirs[1:3], f"{name}: {theirs} against our {ours}"
        times[title.format(size)] = ours[0], theirs[0]
        cells = [f"{ours[0] * 1e3:,.1f}", f"{theirs[0] * 1e3:,.1f}", f"{ours[0] / theirs[0]:.2f}"]
        cells.append(f"{ours[3]:.0f}")
        if beside:
            try:
                cells.append(f"{best([beside.resolve()], file, name, size)[0][0] * 1e3:,.1f}")
            except subprocess.TimeoutExpired:
                cells.append(f"over {LIMIT:,} s")
        print(f"| {title.format(size)} | {' | '.join(cells)} |", flush=True)
    mean = geometric_mean(ours / theirs for ours, theirs in times.values())
    print(f"\nGeometric mean of the ratios: {mean:.2f}\n")
    return times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--json", type=Path, help="write the times here too, for plot.py")
    options = parser.parse_args()
    found = {
        group: table(GROUPS[group][0], GROUPS[group][1:], options.beside)
        for group in options.groups or GROUPS
    }
    if options.json:
        options.json.write_text(json.dumps(found))
