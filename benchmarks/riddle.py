"""Time all the solutions of Einstein's riddle, beside SWI-Prolog and stock kanren.

    python benchmarks/riddle.py [--json FILE]

Our time includes building the goals. Prolog's leaves out its start-up and compilation. The two
take turns, and each figure is the best of the rounds, since a slow spell may hit one core alone.
"""

import argparse
import compileall
import json
import random
import subprocess
import sys
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median
from time import process_time

import kanren

import relational
from relational import eq, run, var
from relational.riddle import House, clues, houses, riddle

ROUNDS, REPEATS = 15, 40
ANSWER = (
    ("Norwegian", "yellow", "water", "Dunhill", "cats"),
    ("Dane", "blue", "tea", "Blends", "horses"),
    ("Brit", "red", "milk", "Pall Mall", "birds"),
    ("German", "green", "coffee", "Prince", "fish"),
    ("Swede", "white", "beer", "Blue Master", "dogs"),
)


def timed(solve, repeats=REPEATS):
    start = process_time()
    for _ in range(repeats):
        answers = solve()
    seconds = (process_time() - start) / repeats
    assert answers == (ANSWER,), answers
    return seconds


def prolog():
    program = Path(__file__).with_name("riddle.pl")
    command = ["swipl", "-O", "-g", f"bench({REPEATS})", "-t", "halt", program]
    seconds, *rows = subprocess.check_output(command, text=True).splitlines()
    assert tuple(tuple(row.split(",")) for row in rows) == ANSWER, rows
    return float(seconds)


def with_tuples(library, lefto, nexto):
    """The tutorial's way: plain tuples, and kanren's own `var()` for each unknown field."""

    def house(n=None, c=None, d=None, s=None, p=None):
        return n or var(), c or var(), d or var(), s or var(), p or var()

    street = tuple(house() for _ in range(5))
    return library.run(
        0,
        street,
        library.membero(house(n="Brit", c="red"), street),
        library.membero(house(n="Swede", p="dogs"), street),
        library.membero(house(n="Dane", d="tea"), street),
        lefto(house(c="green"), house(c="white"), street),
        library.membero(house(c="green", d="coffee"), street),
        library.membero(house(s="Pall Mall", p="birds"), street),
        library.membero(house(c="yellow", s="Dunhill"), street),
        library.eq(house(d="milk"), street[2]),
        library.eq(house(n="Norwegian"), street[0]),
        nexto(house(s="Blends"), house(p="cats"), street),
        nexto(house(p="horses"), house(s="Dunhill"), street),
        library.membero(house(s="Blue Master", d="beer"), street),
        library.membero(house(n="German", s="Prince"), street),
        nexto(house(n="Norwegian"), house(c="blue"), street),
        nexto(house(s="Blends"), house(d="water"), street),
        library.membero(house(p="fish"), street),
    )


def stock():
    def lefto(a, b, street):
        return kanren.membero((a, b), tuple(pairwise(street)))

    def nexto(a, b, street):
        return kanren.lany(lefto(a, b, street), lefto(b, a, street))

    return with_tuples(kanren, lefto, nexto)


def with_records():
    """The README's way."""
    street = tuple(House() for _ in range(5))
    return run(0, street, *clues(street))


def in_order(order):
    goals = clues(houses)
    street = tuple(House() for _ in range(5))
    return run(0, houses, eq(street, houses), *(goals[i] for i in order))


def shuffles():
    """The slowest of 100 orders, as a multiple of the published one. Each has its best of 15."""
    rng = random.Random(0)
    orders = [range(16), *(rng.sample(range(16), 16) for _ in range(100))]
    rounds = [[timed(partial(in_order, order), 1) for order in orders] for _ in range(ROUNDS)]
    published, *others = map(min, zip(*rounds, strict=True))
    return max(others) / published


def import_seconds():
    compileall.compile_dir(Path(relational.__file__).parent, quiet=1)  # As pip does on installing.
    code = "import kanren; from time import perf_counter as now; start = now(); import relational"
    code += "; print(now() - start)"
    return median(
        float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(ROUNDS)
    )


def main(file):
    engines = {
        "SWI-Prolog, `member/2`": prolog,
        "relational, as in the README": lambda: timed(with_records),
        "relational, as one relation": lambda: timed(lambda: run(0, houses, riddle(houses))),
        "relational, plain tuples of `var()`": lambda: timed(
            lambda: with_tuples(relational, relational.lefto, relational.nexto)
        ),
    }
    # Whichever runs just after `swipl` is slowed by it, so each round has another order.
    orders = [random.Random(seed).sample([*engines], len(engines)) for seed in range(ROUNDS)]
    rounds = [{name: engines[name]() for name in order} for order in orders]
    times = {name: min(each[name] for each in rounds) for name in engines}
    if file:
        theirs, ours, *_ = times.values()
        file.write_text(json.dumps({"riddle": {"Einstein's riddle": [ours, theirs]}}))
    times["stock kanren (one run)"] = timed(stock, 1)
    print("| Engine | ms | Speed, Prolog = 1 |\n|---|--:|--:|")
    for name, seconds in times.items():
        print(
            f"| {name} | {seconds * 1e3:,.2f} | {times['SWI-Prolog, `member/2`'] / seconds:.2g} |"
        )
    print(f"\nSlowest of 100 shuffled clue orders: {shuffles():.2f}x the published order.")
    print(f"`import relational` after `import kanren`: {import_seconds() * 1e3:.0f} ms.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--json", type=Path, help="write the times here too, for plot.py")
    main(parser.parse_args().json)
