"""Plain wording that names the category must read back over any categories at all."""

from hypothesis import given, settings
from hypothesis import strategies as st

from relational.puzzle.notation.names import quote
from relational.reading import parse

# Chosen to collide with the reader's own words, and with one another.
NAMES = [
    "pet", "color", "hair color", "name", "last name", "favorite number", "cat_a", "Movie-Genre",
    "left shoe", "drink", "mother", "room", "side dish", "颜色", "first language", "age", "car",
]  # fmt: skip
VALUES = [
    "red", "tea", "green tea", "Ann", "May", "Will", "A", "B", "B+", "a1", "C++", "left", "right",
    "not", "one", "house", "first", "middle", "7", "12", "$7,500", "8:00am", "fish & chips",
    "Dr. No", "d&b", "红", "café", "cat", "cats", "tall", "very tall", "person", "next door",
    "O'Neil", "3 Kings", "reading", "lives", "none", "other", "🐟", "The Who", "old",
    "both", "even",
]  # fmt: skip
FORMS = {
    "{a} is {b}": "{a} = {b}",
    "{a} is not {b}": "{a} != {b}",
    "{a} lives directly left of {b}": "{a} = {b} - 1",
    "{a} lives somewhere to the right of {b}": "{a} > {b}",
    "{a} lives next to {b}": "|{a} - {b}| = 1",
    "there is one house between {a} and {b}": "|{a} - {b}| = 2",
    "{a} lives in house 2": "{a} = 2",
    "{a} does not live in the third house": "{a} != 3",
    "{a} lives at one of the ends": "{a} = 1 or {a} = 3",
    "{a} lives in house 1 or {b} lives in house 2, but not both": "{a} = 1 xor {b} = 2",
}


def distinct(items, size):
    return st.lists(st.sampled_from(items), min_size=size, max_size=size, unique=True)


@settings(max_examples=150)
@given(distinct(NAMES, 2), distinct(VALUES, 3), distinct(VALUES, 3), st.sampled_from(list(FORMS)))
def test_whose_category_is_value(names, firsts, seconds, form):
    lists = zip(names, (firsts, seconds), strict=True)
    header = "".join(f"{name}: {', '.join(values)}\n" for name, values in lists)
    pairs = {"a": (names[0], firsts[0]), "b": (names[1], seconds[1])}
    clue = form.format(**{k: f"the person whose {c} is {v}" for k, (c, v) in pairs.items()})
    notation = FORMS[form].format(**{k: f"{quote(c)}.{quote(v)}" for k, (c, v) in pairs.items()})

    puzzle = parse(f"There are 3 houses in a row.\n{header}1. {clue[0].upper()}{clue[1:]}.")

    assert [clue.formula for clue in puzzle.clues] == [puzzle.notation.parse(notation)]
