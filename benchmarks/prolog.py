"""Time the programs in benchmarks/prolog/ beside `swipl -O`, and check that the results agree.

    python benchmarks/prolog.py [NAME ...] [--json FILE]

Install the package first, not as editable, so that it is compiled. Both systems run the same
driver, which repeats `result/1` for half a second of CPU time. The best of three rounds counts.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from time import process_time

import relational

FOLDER = Path(__file__).with_suffix("")
ROUNDS, ORDERS = 3, 40
DRIVER = """
    once(result(Result)), statistics(cputime, Start),
    once(( between(1, inf, Runs), once(result(_)), statistics(cputime, Now), Now > Start + 0.5 )),
    Seconds is (Now - Start) / Runs, format("~w ~q~n", [Seconds, Result]), halt
"""
OURS = [sys.executable, "-I", "-m", "relational"]


def measure(command):
    seconds, result = subprocess.check_output(command, text=True).split(" ", 1)
    return float(seconds), result


def start_up():
    """CPU seconds from starting the command to its first answer, and its exit."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.check_output([*OURS, "query", FOLDER / "queens.pl", "place([1,2,3,4], [], Qs), !"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def riddle(order, file):
    """Seconds for all the riddle's solutions: our first fair query, a later one, and swipl's."""
    before, rest = FOLDER.with_name("riddle.pl").read_text().split("[_, _, _, _, _],\n")
    body, after = rest.split(".\n", 1)
    clues = order(body.split(",\n"))
    file.write_text(",\n".join([f"{before}[_, _, _, _, _]", *clues]) + f".\n{after}")

    def timed(program):
        start = process_time()
        (answer,) = program.query("solution(Houses)", fair=True)
        assert answer["Houses"][3].args[::4] == ("German", "fish")
        return process_time() - start

    programs = [relational.consult(file) for _ in range(ROUNDS)]
    first, later = (min(map(timed, programs)) for _ in range(2))
    goal = DRIVER.replace("result(", "findall(H, solution(H), ").replace("0.5", "0.1")
    return first, later, measure(["swipl", "-O", "-g", goal, file])[0]


def riddles():
    rng = random.Random(0)
    with TemporaryDirectory() as folder:
        file = Path(folder, "riddle.pl")
        published = riddle(list, file)
        rows = [riddle(lambda clues: rng.sample(clues, len(clues)), file) for _ in range(ORDERS)]
    print("\n| Clues | `--fair`, first query, ms | Later, ms | `swipl -O`, ms |\n|---|--:|--:|--:|")
    summaries = {"best": min, "median": median, "worst": max}
    table = {"as published": published} | {
        f"{name} of {ORDERS} shuffles": map(summary, zip(*rows, strict=True))
        for name, summary in summaries.items()
    }
    for name, row in table.items():
        print(f"| {name} |", *(f"{seconds * 1e3:.2f} |" for seconds in row))
    wins = (sum(row[column] < row[2] for row in rows) for column in (0, 1))
    print("| shuffles in which it is the faster | {} | {} | |".format(*wins))


def table(names):
    print("| Program | ms | `swipl -O`, ms | Times as long |\n|---|--:|--:|--:|")
    times = {}
    for name in names or sorted(file.stem for file in FOLDER.glob("*.pl")):
        file = FOLDER / f"{name}.pl"
        commands = [*OURS, "query", file, DRIVER], ["swipl", "-O", "-g", DRIVER, file]
        rounds = [[measure(command) for command in commands] for _ in range(ROUNDS)]
        (ours, result), (theirs, expected) = map(min, zip(*rounds, strict=True))
        assert result == expected, f"{name}: {result} against SWI-Prolog's {expected}"
        times[name] = ours, theirs
        print(f"| {name} | {ours * 1e3:.1f} | {theirs * 1e3:.2f} | {ours / theirs:.1f} |")
    mean = geometric_mean(ours / theirs for ours, theirs in times.values())
    print(f"| geometric mean | | | {mean:.1f} |")
    return times


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help="run only these programs")
    parser.add_argument("--json", type=Path, help="write the times here too, for plot.py")
    options = parser.parse_args()
    print(subprocess.check_output([*OURS, "--version"], text=True))
    found = table(options.names)
    if options.json:
        options.json.write_text(json.dumps({"prolog": found}))
    print(f"\nFirst answer from a small file: {min(start_up() for _ in range(ROUNDS)):.2f} s")
    riddles()
