import re
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from relational.puzzle import Clue, Puzzle, PuzzleError
from relational.puzzle.model.formula import Compare, Number
from relational.puzzle.model.scales import numbers

CATEGORIES = {
    "color": ["red", "green", "sky blue"],
    "hair style": ["red", "hip-hop", "O'Neil"],
    "pet": ["cat", "dog", "rock and roll"],
    "price": ["$7,500", "$10", "$2.50"],
    "year": ["1962", "1970", "1984"],
}
PUZZLE = Puzzle(CATEGORIES)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("CAT==Dog", "cat = dog"),
        ("Color_red ≠ hair_style.red", 'color.red != "hair style".red'),
        ("green = Sky  Blue\u00a0− 1", 'green = "sky blue" - 1'),
        ("“sky blue” = ‘hip-hop’", '"sky blue" = "hip-hop"'),
        (
            "hip-hop = rock and roll and cat = O’Neil",
            '"hip-hop" = "rock and roll" and cat = "O\'Neil"',
        ),
        ("Color_sky_blue = color.sky blue", '"sky blue" = "sky blue"'),
        ("ALLDIFF($7,500, $2.50, 3)", 'Alldiff("$7,500", "$2.50", 3)'),
        ("cat = 1970", 'cat = "1970"'),
        ("year(cat) = 1970", "year(cat) = 1970"),
        ("price(cat) > $10", "price(cat) > price($10)"),
        ("hair style(cat) < 2", '"hair style"(cat) < 2'),
        ("cat < dog < green", "cat < dog and dog < green"),
        ("cat=1 or dog=1 and not green=1", "cat = 1 or (dog = 1 and not (green = 1))"),
        ("cat=1 or dog=1 xor green=1", "cat = 1 or (dog = 1 xor green = 1)"),
        ("cat - (dog - 1) = cat - dog - 1 * 2", "cat - (dog - 1) = cat - dog - 1 * 2"),
        ("||cat - dog| - abs(-green)| = 0.50", "||cat - dog| - |0 - green|| = 0.5"),
        ("0 < cat < 4", "0 < cat and cat < 4"),
        ("NextO(cat, 2)", "nexto(cat, 2)"),
    ],
)
def test_a_clue_is_read_as(text, reading):
    assert PUZZLE.notation.show(PUZZLE.notation.parse(text)) == reading


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gren = cat", 'names "gren", which is in no category. Did you mean "green"?'),
        ("red = cat", 'ambiguous. Write color.red or "hair style".red.'),
        ("pet.green = 1", "in no category"),
        ("cat = 4", "names house 4, but the houses are numbered 1 to 3"),
        ("0 != cat", "names house 0"),
        ("nexto(cat, 7)", "names house 7"),
        ("", "is empty"),
        ("cat", "needs a statement"),
        ("cat = dog or green", "needs a statement"),
        ("cat =", "ends where it needs a value"),
        ("cat = dog green", 'has "green" where it needs an operator'),
        ("(cat = dog", 'a closing ")"'),
        ("|cat - dog = 1", 'a closing "|"'),
        ('"cat = dog', "never closes it"),
        ("(cat = 1) + 1 = 2", "uses a statement as a number"),
        ("nexxto(cat, dog)", 'Did you mean "nexto"?'),
        ("nexto(cat)", "Write nexto(a, b), without the street"),
        ("price(cat, dog) = 1", "takes one"),
        ("price(cat + 1) = 1", "has a calculation"),
        ("__import__('os')", "in no category"),
        pytest.param("cat + 1 = " + "9" * 5000, "more than 30 digits", id="digits"),
        pytest.param("(" * 5000 + "cat = 1" + ")" * 5000, "nested more than 100", id="brackets"),
        pytest.param("not " * 4000 + "cat = 1", "nested more than 100", id="negations"),
        pytest.param("cat + " * 3000 + "1 = 2", "nested more than 100", id="sum"),
        pytest.param("year(1) + " * 1500 + "1 = 2", "nested more than 100", id="measures"),
        pytest.param("cat = 1 or " * 3000, "longer than 20,000", id="length"),
    ],
)
def test_a_bad_clue_is_refused_with_its_place(text, message):
    with pytest.raises(PuzzleError) as caught:
        Puzzle(CATEGORIES, ["cat = 1", Clue(text, line=9)])
    assert str(caught.value).startswith("line 9: clue 2 ")
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("categories", "clues", "message"),
    [
        ({}, [], "needs categories"),
        ({"a": ["x", "y"], "b": ["z"], "c": ["v", "w"]}, [], '"b" has 1 value'),
        ({"a": ["x", "X"]}, [], 'lists "X" twice'),
        ({"a": "xy"}, [], "must be a list"),
        ({"a": []}, [], "has no values"),
        ({"a": [None]}, [], "holds a NoneType"),
        ({"a": [" "]}, [], "blank name"),
        ({"a": [f"v{i}" for i in range(65)]}, [], "limit is 64 houses"),
        ({f"c{i}": ["x"] for i in range(65)}, [], "limit is 64"),
        ({"a": ["x"]}, "x = 1", "must be a list"),
        ({"a": ["x"]}, [7], "clue 1 is not text"),
        ({"a": ["x"]}, ["x = 1"] * 20_001, "limit is 20,000"),
    ],
)
def test_a_bad_puzzle_is_refused(categories, clues, message):
    with pytest.raises(PuzzleError, match=message):
        Puzzle(categories, clues)


PIECES = [
    *"()|,=<>+-*/%.\"'_ 012²٣",
    *("cat", "red", "color", "price", "sky blue", "$10", "1970", "!=", "nexto(", "Alldiff("),
    *(" and ", " or ", " xor ", "not ", "abs", "cat = dog", "price(cat)"),
]


@settings(max_examples=500)
@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=9).map("".join)))
def test_any_text_gives_a_puzzle_or_a_clean_error(text):
    try:
        puzzle = Puzzle(CATEGORIES, [text])
    except PuzzleError as error:
        assert str(error).startswith("clue 1 ")
        assert "\x1b" not in str(error)
    else:
        assert puzzle.solve().status in ("none", "multiple")


NAMES = st.one_of(st.text(min_size=1, max_size=6), st.sampled_from([*PIECES, "or", "Cat", "abs"]))


@settings(max_examples=200)
@given(st.dictionaries(NAMES, st.lists(NAMES, min_size=2, max_size=2), min_size=1, max_size=3))
def test_any_name_can_be_spelled_and_any_category_measured(categories):
    try:
        puzzle = Puzzle(categories)
    except PuzzleError:
        assume(False)
    for value in puzzle.grid.values:
        clue = Compare("=", value, Number(1))
        assert puzzle.notation.parse(puzzle.notation.show(clue)) == clue
        assert len(puzzle.grid.scale(value.category)) == 2


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["$7,500", "$10", "$1.5 million"], [7500, 10, 1_500_000]),
        (["2.5 lbs", "1 lb", "1 1/2 lbs"], [Fraction(5, 2), 1, Fraction(3, 2)]),
        (["-5°C", "−10°C", "3°C"], [-5, -10, 3]),
        (["8:00am", "12:30 a.m.", "noon", "1pm", "13:15"], [480, 30, 720, 780, 795]),
        (["Sept", "May", "january"], [9, 5, 1]),
        (["Tues", "Sunday"], [2, 7]),
        (["third", "1st", "22nd"], [3, 1, 22]),
        (["August 20th", "August 3rd"], [20, 3]),
        (["Jan 31", "1 February"], [31, 32]),
        (["Feb 28", "Feb 29", "March 1"], [59, 60, 61]),
        (["twenty-one", "thirty", "twenty two", "nine"], [21, 30, 22, 9]),
        (["Room 12", "Room 7"], [12, 7]),
        (["90 minutes", "2 hours"], [90, 120]),
        (["900 g", "2 kg", "2,5 kg"], [900, 2000, 2500]),
        (["6 ft", "5'11\"", "70 in."], [72, 71, 70]),
        (["50¢", "$2", "free"], [50, 200, 0]),
        (["$10", "free", "$5"], [10, 0, 5]),
        (["1.000,50 €", "2.000 €", "900 €"], [Fraction(2001, 2), 2000, 900]),
        (["1 000 €", "900 €"], [1000, 900]),
        (["9.581 s", "9.630 s"], [Fraction("9.581"), Fraction("9.63")]),
        (["1½ cups", "¾ cup"], [Fraction(3, 2), Fraction(3, 4)]),
        (["100 BC", "AD 50", "20 B.C.E."], [-100, 50, -20]),
        (["May", "Alice"], None),
        (["1/0", "2"], None),
    ],
)
def test_values_have_the_numbers_that_they_spell(values, expected):
    assert numbers(values) == (expected and tuple(expected))


@pytest.mark.parametrize(
    "values",
    [
        ["1.000 €", "900 €"],
        ["1.500", "2.000"],
        ["tall", "2 m"],
        ["$5", "€4"],
        ["2k", "500"],
        ["2 kg", "3 m"],
        ["5 °C", "30 °F"],
        ["6 months", "3 weeks"],
        ["1 h 30 min", "2 h"],
        ["10-20", "5-9"],
        ["Febuary", "March", "January"],
        ["lunch", "9am", "8am"],
        ["a few", "two", "one"],
    ],
    ids=str,
)
def test_amounts_that_do_not_compare_are_refused_by_name(values):
    categories = {"size": values, "name": ["Ida", "Jon", "Kit"][: len(values)]}
    named = re.escape(f'"{values[0]}"')
    with pytest.raises(PuzzleError, match=f"clue 1 compares by .*{named}"):
        Puzzle(categories, ["size(Ida) < size(Jon)"])
    with pytest.raises(PuzzleError, match=named):
        Puzzle(categories, ["Ida < Jon"], order_by="size")
    assert Puzzle(categories, ["Ida != 1"], order_by="size").count() > 0


def test_mixed_units_compare_by_size_but_not_with_a_bare_number():
    categories = {"height": ["2 m", "90 cm"], "name": ["Ida", "Jon"]}
    for clue in ("height(Ida) < height(Jon)", '2 * height(Ida) < "2 m"'):
        (rows,) = Puzzle(categories, [clue], order_by="height").solve().solutions
        assert rows[0] == {"height": "90 cm", "name": "Ida"}
    with pytest.raises(PuzzleError, match="one unit"):
        Puzzle(categories, ["height(Ida) > 1"])


def test_roman_numerals_are_not_ranked():
    assert Puzzle({"act": ["IV", "IX", "I"]}).grid.scale("act") == (4, 9, 1)
