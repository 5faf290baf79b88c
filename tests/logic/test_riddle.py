import random
from itertools import permutations

import kanren
import pytest

from relational import Stats, beforeo, eq, lengtho, run, var, vars
from relational.riddle import House, clues, houses, riddle

ANSWER = (
    ("Norwegian", "yellow", "water", "Dunhill", "cats"),
    ("Dane", "blue", "tea", "Blends", "horses"),
    ("Brit", "red", "milk", "Pall Mall", "birds"),
    ("German", "green", "coffee", "Prince", "fish"),
    ("Swede", "white", "beer", "Blue Master", "dogs"),
)
SAME = [
    ("Brit", "red"), ("Swede", "dogs"), ("Dane", "tea"), ("green", "coffee"),
    ("Pall Mall", "birds"), ("yellow", "Dunhill"), ("Blue Master", "beer"), ("German", "Prince"),
]  # fmt: skip
NEXT = [("Blends", "cats"), ("horses", "Dunhill"), ("Norwegian", "blue"), ("Blends", "water")]


def brute_force(neighbours=NEXT, gaps=(1,)):
    """Try every order of each category in turn, testing the clues that can be tested."""
    tests = [(a, b, (0,)) for a, b in SAME] + [(a, b, (-1, 1)) for a, b in neighbours]
    tests += [("green", "white", gaps), ("start", "milk", (2,)), ("start", "Norwegian", (0,))]
    streets = [({"start": 0}, ())]
    for category in zip(*ANSWER, strict=True):
        streets = [
            (at, (*columns, order))
            for known, columns in streets
            for order in permutations(category)
            for at in [known | {value: i for i, value in enumerate(order)}]
            if all(at[b] - at[a] in allowed for a, b, allowed in tests if a in at and b in at)
        ]
    return sorted(tuple(zip(*columns, strict=True)) for _, columns in streets)


def street():
    return eq(houses, tuple(House() for _ in range(5)))


def test_the_riddle_has_one_solution():
    assert run(0, houses, riddle(houses)) == kanren.run(0, houses, riddle(houses)) == (ANSWER,)
    assert brute_force() == [ANSWER]


def test_without_clue_15():
    goals = clues(houses)
    # Only that clue mentions water, so it must still be said that somebody drinks it.
    goals[14] = kanren.membero(House(drink="water"), houses)
    assert sorted(run(0, houses, street(), *goals)) == brute_force(neighbours=NEXT[:-1])


def test_with_left_of_read_loosely():
    goals = clues(houses)
    goals[3] = beforeo(House(color="green"), House(color="white"), houses)
    expected = brute_force(gaps=(1, 2, 3, 4))
    assert sorted(run(0, houses, street(), *goals)) == expected
    assert len(expected) == 7


@pytest.mark.parametrize(
    "shape", [street(), eq(houses, tuple(vars(5))), lengtho(houses, 5), eq(var(), 0)]
)
def test_neither_the_order_of_clues_nor_the_shape_of_the_street_matters(shape):
    for seed in range(10):
        goals = [shape, *clues(houses)]
        random.Random(seed).shuffle(goals)
        stats = Stats()
        assert run(0, houses, *goals, stats=stats) == (ANSWER,)
        assert stats.branches < 200


def test_a_trace_shows_the_search_that_really_runs():
    plain, traced, events = Stats(), Stats(), []
    assert run(0, houses, riddle(houses), stats=plain) == (ANSWER,)
    assert run(0, houses, riddle(houses), stats=traced, trace=events.append) == (ANSWER,)
    assert 15 <= len(events) < 2000
    assert traced.calls <= 2 * plain.calls
