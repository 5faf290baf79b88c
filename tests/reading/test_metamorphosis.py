"""A puzzle that is told in another way has the same solution, or is refused.

Each puzzle is drawn from a hidden table, and clues are added until brute force leaves only that.
"""

# ruff: noqa: E501

import re
from functools import cache
from itertools import permutations, product
from random import Random
from typing import NamedTuple

import pytest

from relational.export.draft import draft
from relational.puzzle.errors import PuzzleError
from relational.reading import Record, parse


class Measure(NamedTuple):
    name: str
    values: list[str]
    subject: str
    predicate: str
    more: str
    less: str


MEASURES = [
    Measure("height", ["150 cm", "160 cm", "170 cm"], "the {} tall one", "is {} tall", "is taller", "is shorter"),
    Measure("age", ["27", "31", "35"], "the {}-year-old", "is {} years old", "is older", "is younger"),
    Measure("gold medals", ["1", "2", "3"], "the one who won {} gold medals", "won {} gold medals", "won more gold medals", "won fewer gold medals"),
    Measure("silver medals", ["2", "3", "4"], "the one who won {} silver medals", "won {} silver medals", "won more silver medals", "won fewer silver medals"),
    Measure("speed", ["40 MPH", "45 MPH", "50 MPH"], "the {} driver", "drove at {}", "was faster", "was slower"),
    Measure("prize", ["$5", "$9", "$20"], "the one who got {}", "got {}", "was awarded more", "was awarded less"),
    Measure("score", ["60", "70", "80"], "the one who scored {}", "scored {}", "was higher", "was lower"),
]  # fmt: skip
NAMES = [["Ann", "Ben", "Cy"], ["May", "Will", "Mark"], ["Mr. Long", "Dr. Young", "Ms. Gold"]]
PETS = [["cat", "dog", "fish"], ["guinea pig", "pig", "sea horse"], ["鹦鹉", "émeu", "yak"]]
SEEDS = range(21)


@cache
def drawn(seed):
    """Two measures, the hidden rows, and clues that leave no others. A cell is (column, index)."""
    random = Random(seed)
    measures = [MEASURES[seed % 7], MEASURES[(seed + 1 + seed // 7) % 7]]
    worlds = [[(0, 1, 2), *rest] for rest in product(permutations(range(3)), repeat=3)]
    hidden, clues = random.choice(worlds), []

    def holds(world, kind, a, b):
        x, y = (world[column].index(index) for column, index in (a, b))
        if kind in ("is", "is not"):
            return (x == y) == (kind == "is")
        return (world[kind[0]][x] - world[kind[0]][y]) * kind[1] > 0

    while len(worlds) > 1:
        a, b = ((column, random.randrange(3)) for column in random.sample(range(4), 2))
        kind = random.choice(["is", "is not", *product((2, 3), (1, -1))])
        left = [world for world in worlds if holds(world, kind, a, b)]
        if hidden in left and left != worlds:
            worlds, clues = left, [*clues, (kind, a, b)]
    return measures, hidden, clues


def told(seed, names=NAMES[0], pets=PETS[0]):
    """The lists, the clues, and the rows of the solution."""
    measures, hidden, clues = drawn(seed)
    columns = {"name": names, "pet": pets, **{measure.name: measure.values for measure in measures}}
    values = list(columns.values())
    subjects = ["{}", "the {} owner", *(measure.subject for measure in measures)]
    predicates = ["is {}", "has the {}", *(measure.predicate for measure in measures)]
    sentences = []
    for kind, (a, i), (b, j) in clues:
        subject, other = subjects[a].format(values[a][i]), subjects[b].format(values[b][j])
        if kind in ("is", "is not"):
            said = predicates[b].format(values[b][j]) if kind == "is" else f"is not {other}"
        else:
            measure = measures[kind[0] - 2]
            said = f"{measure.more if kind[1] > 0 else measure.less} than {other}"
        sentences.append(f"{subject[0].upper()}{subject[1:]} {said}.")
    rows = {
        tuple(v[order[row]] for v, order in zip(values, hidden, strict=True)) for row in range(3)
    }
    return [f"{name}: {', '.join(v)}" for name, v in columns.items()], sentences, (columns, rows)


def is_solved(lines, expected):
    """False if the text is refused. Anything else but the hidden table fails the test."""
    columns, rows = expected
    try:
        result = parse("\n".join(lines)).solve()
    except PuzzleError:
        return False
    assert result.status == "unique", lines
    assert {tuple(row[name] for name in columns) for row in result.solutions[0]} == rows, lines
    return True


def retellings(seed):
    random = Random(seed)
    lists, clues, expected = told(seed)
    yield "as drawn", lists + clues, expected
    for names, pets in zip(NAMES[1:], PETS[1:], strict=True):
        other_lists, other_clues, other = told(seed, names, pets)
        yield "renamed", other_lists + other_clues, other
    yield "clues shuffled", lists + random.sample(clues, len(clues)), expected
    yield "lists shuffled", random.sample(lists, len(lists)) + clues, expected
    yield "header", ["Issue: May, 2004", "Stars: 2", "By: Ann Lee", *lists, *clues], expected
    yield "prefix", [f"% {line}" for line in lists + clues], expected
    for extra in ("weight: 71 kg, 72 kg, 73 kg", "floor: 11, 12, 13", "laps: 101, 102, 103"):
        values = random.sample(extra.split(": ")[1].split(", "), 3)
        pins = [f'{name} = "{value}"' for name, value in zip(NAMES[0], values, strict=True)]
        yield "another measure", [extra, *lists, *clues, *pins], expected


def test_a_retold_puzzle_has_the_same_solution_or_is_refused():
    solved = {}
    for seed in SEEDS:
        for change, lines, expected in retellings(seed):
            solved.setdefault(change, []).append(is_solved(lines, expected))
    # A reader that refused everything would never be wrong.
    assert [change for change, counts in solved.items() if sum(counts) < 0.7 * len(counts)] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_a_draft_solves_once_its_marked_line_is_mended(seed):
    lists, clues, expected = told(seed)
    spoiled = Random(seed).choice(clues)
    text = "\n".join(lists + clues).replace(spoiled, f"Perhaps {spoiled}")
    drafted = draft(Record({"text": text}, "").account())
    assert not is_solved([drafted], expected)
    mended = re.sub(r"(?m)^\?\?\? (\d+\. )Perhaps ", r"\1", drafted)
    assert is_solved([mended], expected) == is_solved(lists + clues, expected)
