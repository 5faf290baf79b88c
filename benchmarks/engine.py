"""Time classic logic programs beside stock kanren and SWI-Prolog, and check that they agree.

    python benchmarks/engine.py

Each measurement has a process of its own. It leaves out loading the facts, but not indexing them.
A query that takes under a second is run three times, and the best time counts.
"""

import json
import resource
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from time import perf_counter

LIMIT = 60
# A title, and the usual size with one that is ten times as large, or ten times the work.
WORKLOADS = {
    "splits": ("`appendo` splits, {:,} items", 100, 1000),
    "reverse": ("naive reverse, {:,} items", 30, 300),
    "join": ("join over {:,} facts", 100_000, 1_000_000),
    "reach": ("tabled reachability, {:,} nodes", 1000, 10_000),
    "queens": ("{} queens, all solutions", 8, 10),
    "money": ("SEND+MORE, {} in one query", 1, 10),
}
SCALING = {"members": "`membero` over {:,} items", "recursion": "recursion {:,} deep"}


def child(engine, name, size):
    import engine_workloads

    library = import_module(engine)
    if engine == "kanren":
        sys.setrecursionlimit(20_000)
    term, goal, digest = getattr(engine_workloads, name)(library, int(size))
    start = perf_counter()
    answers = library.run(0, term, goal())
    seconds = perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps([seconds, len(answers), sum(map(digest, answers)), megabytes]))


def measure(engine, name, size):
    """Seconds, the count and checksum of the answers, and peak megabytes; or why there are none."""
    command = [sys.executable, __file__, engine, name, str(size)]
    if engine == "swipl":
        program = Path(__file__).with_suffix(".pl")
        command = ["swipl", "-O", "-g", f"bench({name}, {size})", "-t", "halt", program]
    results = []
    while len(results) < 3 and all(result[0] < 1 for result in results):
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=LIMIT)
        except subprocess.TimeoutExpired:
            return f"over {LIMIT} s"
        if done.returncode:
            last = done.stderr.strip().rpartition("\n")[2]
            return last.removeprefix("NotImplementedError: ").partition(":")[0] or "crashed"
        results.append(json.loads(done.stdout))
    return min(results)


def main():
    print("| Query | ms | kanren, ms | Our speed | SWI-Prolog, ms | Our speed |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (title, *sizes) in WORKLOADS.items():
        stock = None
        for size in sizes:
            ours = measure("relational", name, size)
            assert not isinstance(ours, str), ours
            if not isinstance(stock, str):  # What fails at one size fails at the next.
                stock = measure("kanren", name, size)
            cells = [title.format(size), f"{ours[0] * 1e3:,.1f}"]
            for peer in (stock, measure("swipl", name, size)):
                if isinstance(peer, str):
                    cells += [peer, ""]
                else:
                    assert peer[1:3] == ours[1:3], f"{name}: {peer} against our {ours}"
                    ratio = peer[0] / ours[0]
                    cells += [
                        f"{peer[0] * 1e3:,.2f}",
                        f"{ratio:,.0f}x" if ratio > 10 else f"{ratio:.2g}x",
                    ]
            print("|", " | ".join(cells), "|", flush=True)

    print("\n| Query | ms | Peak MB |\n|---|--:|--:|")
    for name, title in SCALING.items():
        for size in (10_000, 100_000):
            seconds, count, total, megabytes = measure("relational", name, size)
            assert (count, total) == ((size, sum(range(size))) if name == "members" else (1, size))
            print(f"| {title.format(size)} | {seconds * 1e3:,.0f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    child(*sys.argv[1:]) if sys.argv[1:] else main()
