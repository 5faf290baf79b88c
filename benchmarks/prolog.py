"""Time the programs in benchmarks/prolog/ beside `swipl -O`, and check that the results agree.

    python benchmarks/prolog.py [NAME ...]

Install the package first, not as editable, so that it is compiled. Both systems run the same
driver, which repeats `result/1` for half a second of CPU time. The best of three rounds counts.
"""

import resource
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

FOLDER = Path(__file__).with_suffix("")
ROUNDS = 3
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


def main(names):
    print(subprocess.check_output([*OURS, "--version"], text=True))
    print("| Program | ms | `swipl -O`, ms | Times as long |\n|---|--:|--:|--:|")
    ratios = []
    for file in [FOLDER / f"{name}.pl" for name in names] or sorted(FOLDER.glob("*.pl")):
        commands = [*OURS, "query", file, DRIVER], ["swipl", "-O", "-g", DRIVER, file]
        rounds = [[measure(command) for command in commands] for _ in range(ROUNDS)]
        (ours, result), (theirs, expected) = map(min, zip(*rounds, strict=True))
        assert result == expected, f"{file.stem}: {result} against SWI-Prolog's {expected}"
        ratios.append(ours / theirs)
        print(
            f"| {file.stem} | {ours * 1e3:.1f} | {theirs * 1e3:.2f} | {ratios[-1]:.1f} |",
            flush=True,
        )
    print(f"| geometric mean | | | {geometric_mean(ratios):.1f} |")
    print(f"\nFirst answer from a small file: {min(start_up() for _ in range(ROUNDS)):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1:])
