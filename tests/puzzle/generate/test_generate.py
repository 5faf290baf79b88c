from itertools import islice, permutations, product

import pytest

from relational import Puzzle, PuzzleError, parse
from relational.puzzle.explain import GRADES
from relational.puzzle.generate import generate, themes
from relational.puzzle.generate.kinds import KINDS

OWN = [
    {"pet": ["cat", "dog", "fish"], "favourite colour": ["sky blue", "red", "dark red"]},
    {"hair": ["red", "grey", "black"], "car": ["red", "black", "blue"], "age": [20, 30, 40]},
    {"price": ["$7,500", "$10,000", "$2.50"], "time": ["8:00am", "9:30am", "noon"]},
    {"side": ["left", "right", "middle"], "word": ["not", "and", "or"]},
    {"名前": ["太郎", "花子", "次郎"], "x": ["a", "b", "c"], "y": ["A", "B", "C"]},
    {"book": ["War and Peace", "Next to Nothing", "Dr. No"], "code": ["C", "C#", "C++"]},
    {"odd {one}": ["a, b", "x = 1", 'say "hi"'], "mark": ["<b>", "#1", "what?"]},
]


def as_python(clue):
    """The generator's notation as a Python expression, for an oracle of the tests' own."""
    clue = clue.replace(" = ", " == ").replace("|", "abs(", 1).replace("|", ")")
    return compile(f"({clue.replace(' xor ', ') != (')})", "clue", "eval")


def brute_force(made):
    """For each way to fill the grid: the street, and the indices of the clues that it breaks."""
    clues = [as_python(clue) for clue in made.clues]
    for orders in product(*map(permutations, made.categories.values())):
        houses = {value: house for order in orders for house, value in enumerate(order, 1)}
        broken = [index for index, clue in enumerate(clues) if not eval(clue, {}, houses)]
        street = zip(*orders, strict=True)
        yield [dict(zip(made.categories, house, strict=True)) for house in street], broken


@pytest.mark.parametrize("size", [(2, 1), (2, 4), (3, 3), (4, 2), (5, 1)])
def test_one_solution_and_no_spare_clue(size):
    for made in generate(*size, count=15, seed=1):
        grids = list(brute_force(made))
        assert [street for street, broken in grids if not broken] == [made.solution]
        needed = {broken[0] for _, broken in grids if len(broken) == 1}
        assert needed == set(range(len(made.clues)))


def test_the_difficulty_is_the_explainers_grade():
    grades = set()
    for made in generate(4, 4, count=40, seed=2):
        assert Puzzle(made.categories, made.clues).explain().difficulty == made.difficulty
        grades.add(made.difficulty)
    assert len(grades) > 2


@pytest.mark.parametrize("difficulty", GRADES)
def test_a_chosen_difficulty_is_met_and_seldom_needs_spare_clues(difficulty):
    for made in generate(4, 3, count=4, seed=3, difficulty=difficulty):
        puzzle = Puzzle(made.categories, made.clues)
        assert made.difficulty == puzzle.explain().difficulty == difficulty
        assert puzzle.solve().solutions == [made.solution]
        assert not puzzle.redundant()


def assert_reads_back(made):
    read = parse(made.text)
    assert {name: list(values) for name, values in read.categories.items()} == made.categories
    assert read.solve().solutions == [made.solution]
    assert not read.notes
    for clue, meant in zip(read.clues, made.clues, strict=True):
        differ = Puzzle(made.categories, [f"({clue.notation}) xor ({meant})"])
        assert differ.solve().status == "none", clue


@pytest.mark.parametrize("theme", [*themes.built_in(), *OWN], ids=lambda theme: str(theme)[:12])
def test_every_kind_of_clue_reads_back(theme):
    size = (3, 3) if isinstance(theme, str) else (None, None)
    for seed, kind in enumerate(KINDS):
        kinds = [kind, "not-position"]
        assert_reads_back(next(generate(*size, seed=seed, theme=theme, kinds=kinds)))


@pytest.mark.parametrize("name", themes.built_in())
def test_every_word_of_a_theme_reads_back(name):
    houses, categories = themes.built_in()[name].size
    houses = min(houses, 150 // categories)
    made = next(generate(houses, categories, seed=0, theme=name, kinds=["same", "position"]))
    assert parse(made.text).solve().solutions == [made.solution]


def test_a_size_beyond_the_usual_theme_gets_codes():
    made = next(generate(22, 1, seed=0, kinds=["position", "distance"]))
    assert made.categories["album"][-1].startswith("A")
    assert_reads_back(made)


def test_only_the_chosen_kinds_are_used():
    for made in generate(4, 3, count=5, seed=1, kinds=["before"]):
        assert {clue.split()[1] for clue in made.clues} == {"<"}


def test_a_puzzle_depends_only_on_its_options_and_its_number():
    series = list(generate(3, 3, count=6, seed=7))
    assert list(islice(generate(3, 3, seed=7, start=4), 2)) == series[4:]
    assert len({made.text for made in [*series, *generate(3, 3, count=6, seed=8)]}) == 12
    one, other = (next(generate(seed=1, kinds=k)) for k in (["left", "same"], ["same", "left"]))
    assert one == other


def test_a_seed_that_was_not_given_is_in_the_id():
    made = next(generate(3, 3))
    assert made == next(generate(3, 3, seed=int(made.id.split("-")[1])))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"houses": 1}, "houses must be a whole number from 2 up"),
        ({"categories": ["pet"]}, "categories must be a whole number"),
        ({"count": -1}, "count must be"),
        ({"difficulty": "esy"}, 'Did you mean "easy"'),
        ({"kinds": ["beside"]}, "no kind of clue"),
        ({"kinds": []}, "at least one kind"),
        ({"theme": "moon"}, "Choose from street"),
        ({"theme": "cinema", "houses": 13}, "room for 12 houses and 10 categories"),
        ({"theme": {"x": ["a", "a"]}}, "twice"),
    ],
)
def test_bad_options_are_refused_at_once(options, message):
    with pytest.raises(PuzzleError, match=message):
        generate(**options)


def test_what_cannot_be_had_is_an_error():
    with pytest.raises(PuzzleError, match="no expert puzzle with 2 houses"):
        next(generate(2, 1, difficulty="expert"))
    with pytest.raises(PuzzleError, match="Allow more kinds"):
        next(generate(3, 3, kinds=["same", "next-to"]))
