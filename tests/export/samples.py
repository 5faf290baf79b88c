"""Puzzles for the tests of exports and of engines."""

from hypothesis import strategies as st

from relational.puzzle import Clue, Puzzle
from relational.puzzle.model.grid import fold
from relational.puzzle.notation.names import qualified
from tests.puzzle.random_puzzles import RandomPuzzle, nearo

AWKWARD = [
    *("it's", 'say "hi"', "back\\slash", "two\nlines", "a, b", "x; y", "# not", "50%", "a_b"),
    *("'), halt, ('", "*/ /*", "红色", "Ünï", "😀", "[]", "_", "X", "1", "2.5", "or", "-", "a.b"),
    *("mod", "dynamic", "end.", "a\u00a0b", "\x1b[2J", "$\\input{x}$", "~w", "Clue", "note", "|"),
]
NAMES = st.sampled_from(AWKWARD) | st.text(min_size=1, max_size=6).filter(str.strip)


def random_puzzle(seed):
    made = RandomPuzzle(seed)
    return Puzzle(made.categories, made.clues, relations=[nearo], order_by=made.order_by)


def chained(categories):
    """A puzzle whose one solution has the values in the order listed."""
    clues = [
        Clue(f"{value.name} is\nhere.", f"{qualified(value)} = {house}")
        for category in Puzzle(categories).grid.categories.values()
        for house, value in enumerate(category.values, 1)
    ]
    return Puzzle(categories, clues)


@st.composite
def awkward_puzzles(draw):
    def names(count):
        return draw(st.lists(NAMES, min_size=count, max_size=count, unique_by=fold))

    size = draw(st.integers(2, 3))
    return chained({category: names(size) for category in names(2)})


def solution_set(solutions):
    return sorted(tuple(tuple(house.values()) for house in street) for street in solutions)


def oracle(seed):
    """The `solution_set` of a random puzzle, by brute force in plain Python."""
    made = RandomPuzzle(seed)
    worlds = (world for world in made.worlds if all(test(world) for test in made.tests))
    return sorted(
        tuple(
            tuple(value for (_, value), place in world.items() if place == house)
            for house in range(1, made.size + 1)
        )
        for world in worlds
    )
