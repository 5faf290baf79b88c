from random import Random

import pytest

from relational.compare import matching
from relational.compare.meter import UnmatchedError, WrongAnswerError
from relational.compare.spelling import Speller
from relational.prolog.program import Program
from relational.puzzle import Puzzle

CATEGORIES = {
    "color": ["red", "orange", "Sky Blue", "green", "white"],
    "person": ["Brit", "Swede", "Dane", "Norwegian", "German"],
    "pet": ["dogs", "birds", "cats", "horses", "fish"],
    "age": ["21", "34", "45", "56", "67"],
}
SPELLINGS = {"Brit": "englishman", "Swede": "swedish", "Sky Blue": "sky_blue", "cats": "cat"}
PETS = Puzzle(
    {"color": ["red", "green", "blue"], "pet": ["cats", "dogs", "fish"]}, ["red = cats", "dogs = 2"]
)


def read(puzzle, goal):
    """The houses as tuples of values, and the notes."""
    houses, notes = matching.solution(next(Program().answers(goal)), Speller(puzzle))
    places = list(zip(puzzle.grid.values, houses, strict=True))
    rows = [tuple(value.name for value, n in places if n == house) for house in sorted({*houses})]
    return rows, list(notes.values())


def listed(items):
    return f"[{', '.join(items)}]"


def shapes(rows, keys, random):
    """Ways to write the houses. Those that say where each value is come in any order."""

    def mixed(items):
        return listed(random.sample(items := list(items), len(items)))

    numbered, columns = list(enumerate(rows, 1)), list(zip(*rows, strict=True))
    keyed = [list(zip(keys, row, strict=True)) for row in rows]
    cells = [(k, v, n) for n, row in enumerate(keyed, 1) for k, v in row if v != "_"]
    yield listed(f"house({', '.join(row)})" for row in rows)
    yield listed(map(listed, rows))
    yield f"street({', '.join('h(' + ', '.join(row) + ')' for row in rows)})"
    yield f"answer(someone, {listed(map(listed, rows))})"
    yield listed(cell for row in rows for cell in row)
    yield listed(cell for column in columns for cell in column)
    yield listed(map(listed, columns))
    yield mixed(f"{k}-{listed(column)}" for k, column in zip(keys, columns, strict=True))
    yield mixed(f"{k}({', '.join(column)})" for k, column in zip(keys, columns, strict=True))
    yield mixed(f"h({n}, {', '.join(row)})" for n, row in numbered)
    yield mixed(f"h({', '.join(row)}, {n - 1})" for n, row in numbered)
    yield mixed(f"{n}-{listed(row)}" for n, row in numbered)
    yield listed(mixed(row) for row in rows)
    for sign in "-/:,":
        yield listed(f"({f' {sign} '.join(row)})" for row in rows)
    for pair in ("{}-{}", "{}={}", "{}:{}", "{}({})", "[{}, {}]"):
        yield listed(mixed(pair.format(k, v) for k, v in row) for row in keyed)
    yield listed(f"h({', '.join(f'{k}({v})' for k, v in row)})" for row in keyed)
    for pair in ("{1}-{2}", "{2}-{1}", "{1}={2}", "at({1}, {2})", "at({0}, {1}, {2})"):
        yield mixed(pair.format(*cell) for cell in cells)
        yield listed(mixed(pair.format(*cell) for cell in cells if cell[0] == key) for key in keys)


@pytest.mark.parametrize("seed", range(12))
def test_any_grid_in_any_shape_is_read_as_it_is(seed):
    random = Random(seed)
    size, names = random.randint(2, 5), [*CATEGORIES][: random.randint(2, 4)]
    puzzle = Puzzle({name: CATEGORIES[name][:size] for name in names})
    columns = {name: random.sample(puzzle.categories[name], size) for name in names}
    expected, keys = list(zip(*columns.values(), strict=True)), random.sample(names, len(names))
    blank = random.choice([None, *puzzle.categories[names[0]]])
    written = {
        name: [
            "_" if value == blank else SPELLINGS.get(value, value.lower())
            for value in columns[name]
        ]
        for name in keys
    }
    for shape in shapes(list(zip(*written.values(), strict=True)), keys, random):
        assert read(puzzle, f"X = {shape}")[0] == expected, shape


@pytest.mark.parametrize(
    "goal",
    [
        "X = [red(1), green(2), blue(3), cats(1), dogs(2), fish(3)]",
        "X = [[color-red, pet-cats|_], [pet-dogs, color-green|_], [color-blue|_]]",
        "X = [h(red, cats, tall), h(green, dogs, short), h(blue, fish, tall)]",
        "X = [h(first, red, cats), h(second, green, dogs), h(third, blue, _)], Y = blue",
        "Colors = [red, green, blue], Pets = [cats, dogs, fish]",
        "A = h(red, cats), B = h(green, dogs), C = h(blue, fish), Answer = blue",
        "X = [second-h(green, dogs), first-h(red, cats), third-h(blue, fish)]",
        "X = [blue-house3, cats-house1, dogs-house2, fish-house3, green-house2, red-house1]",
        "X = [h(10, red, cats), h(20, green, dogs), h(30, blue, fish)]",
        "X = [h(`red`, `cats`), h(`green`, `dogs`), h(`blue`, [f, i, s, h])]",
        "findall(S, (between(1, 2, _), S = [red-cats, green-dogs, blue-fish]), X)",
        "X = [Red, Green, Blue, Cats, Dogs, Fish], X = [1, 2, 3, 1, 2, 3]",
    ],
)
def test_other_shapes(goal):
    assert read(PETS, goal) == ([("red", "cats"), ("green", "dogs"), ("blue", "fish")], [])


@pytest.mark.parametrize(
    ("pets", "note"),
    [
        ("cat, dogs, fish", '"cat" as cats'),
        ("cats, dogs, goldfish", '"goldfish" as fish'),
        ("cats, doggs, _", '"doggs" as dogs'),
        ("cats, dugs, fish", '"dugs" as dogs'),
        ("cats, keeps_dog, fish", '"keeps_dog" as dogs'),
        ("cats, dogs, zebra", '"zebra" as fish, the one value left'),
        ("cats, horse, fish", '"horse" as dogs, the one value left'),
    ],
)
def test_a_plain_spelling_is_noted(pets, note):
    rows, notes = read(PETS, f"X = [[red, green, blue], [{pets}]]")
    assert ([pet for _, pet in rows], notes) == (["cats", "dogs", "fish"], [note])


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("[red-cats, green-dogs, blue-dogs]", '"dogs" twice'),
        ("[red-cats, green-_, blue-_]", 'leaves "dogs" and "fish" with no house'),
        ("[red-1, green-1, blue-3, cats-1, dogs-2, fish-3]", "two values of color in one house"),
        ("[red-1, green-2, blue-3, cats-1, dogs-2, fish-2]", "two values of pet in one house"),
        ("[red-1, green-2, blue-3, cats-1, dogs-2, fish-3, fish-1]", '"fish" twice'),
        ("[h(1, red, cats), h(1, green, dogs), h(3, blue, fish)]", '"1" twice'),
        ("[[red-cats, green-dogs, blue-fish], [red-cats, blue-dogs, green-fish]]", "two houses"),
    ],
)
def test_what_can_be_no_solution_is_wrong(term, words):
    with pytest.raises(WrongAnswerError, match=words):
        read(PETS, f"X = {term}")


@pytest.mark.parametrize(
    ("term", "words"),
    [
        ("[red-cats, green-dogs, blue-dog]", 'what "dog" stands for'),
        ("[red-cats, green-dogs, blue-doggs]", 'what "doggs" stands for'),
        ("[rot-katze, gruen-hund, blau-fish]", "It is not clear|No value is like"),
        ("[red-cats, green-zebra, blue-_]", 'what "zebra" stands for'),
        ("[red-cats, green-horse, blue-unicorn]", 'what "horse" or "unicorn" stands for'),
        ("[red-chat, green-chien, blue-poisson]", 'It has "chat", "chien" and "poisson"'),
        ("[h(red), h(green), h(blue)]", "nothing for pet"),
        ("[red-1, green-2, blue-3, cats-1, dogs-2, fish-4]", "must list 3 houses"),
        ("[[red-1, green-4, blue-3], [cats-1, dogs-2, fish-3]]", "nothing for color|one number"),
        ("[rot-katze, gruen-hund, blau-_]", 'No value is like "rot", "katze"'),
        ("[red-cats, green-dogs]", "must list 3 houses"),
        ("[red-cats, green-dogs, blue-fish, pink-_]", "must list 3 houses"),
        ("[[1, 2, 3], [1, 2, 3]]", "names no values"),
    ],
)
def test_what_cannot_be_matched_is_not_called_wrong(term, words):
    with pytest.raises(UnmatchedError, match=words):
        read(PETS, f"X = {term}")


def test_a_name_that_fits_two_values_is_not_guessed():
    puzzle = Puzzle({"smoke": ["Blue Master", "Blue Ribbon", "Prince"]})
    with pytest.raises(UnmatchedError, match='what "blue" stands for'):
        read(puzzle, "X = [blue, prince, _]")


def test_a_number_is_never_taken_for_another():
    puzzle = Puzzle({"price": ["$7.50", "$1,200", "$30"], "room": ["room 101", "room 102", "hall"]})
    rows = read(puzzle, "X = [30-hall, 7.5-room101, 1200-room102]")[0]
    assert [price for price, _ in rows] == ["$30", "$7.50", "$1,200"]
    for wrong in ("[30-hall, 750-room101, 1200-room102]", "[30-hall, 7.5-room103, 1200-room102]"):
        with pytest.raises(UnmatchedError):
            read(puzzle, f"X = {wrong}")


def test_categories_with_the_same_values_go_by_their_keys_or_else_in_order():
    puzzle = Puzzle({"giver": ["Ann", "Bob"], "taker": ["Ann", "Bob"], "gifts": ["1", "2"]})
    expected = [("Ann", "Bob", "2"), ("Bob", "Ann", "1")]
    for term in (
        "[h(ann, bob, 2), h(bob, ann, 1)]",
        "[h(1, ann, bob, 2), h(2, bob, ann, 1)]",
        "[[taker-bob, giver-ann, gifts-2], [taker-ann, giver-bob, gifts-1]]",
    ):
        assert read(puzzle, f"X = {term}")[0] == expected, term


def test_with_no_street_the_rows_may_come_in_any_order():
    puzzle = Puzzle({"name": ["Ann", "Bob"], "age": ["7", "9"]}, order_by="age")
    assert read(puzzle, "X = [ann-9, bob-7]")[0] == [("Bob", "7"), ("Ann", "9")]
