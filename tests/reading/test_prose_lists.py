"""Categories that a story lists in prose."""

import pytest

from relational.reading import parse
from tests.reading.test_pastes import cases

LISTS = cases("""
They own cars in three colors [red, green, blue]. => red, green, blue
Their ages range from 7 to 9. => 7, 8, 9
They are between 7 and 9 years old. => 7, 8, 9
They caught fish weighing 5, 10 and 15 pounds. => 5 pounds, 10 pounds, 15 pounds
They paid $5, $10, and $15 for their tickets. => $5, $10, $15
They have lessons on consecutive days (Monday-Wednesday). => Monday, Tuesday, Wednesday
They have lessons from 1 pm to 3 pm. => 1 pm, 2 pm, 3 pm
Their pets are a guinea pig, a German shepherd and a parrot. => guinea pig, German shepherd, parrot
The jobs are police officer, nurse and bus driver. => police officer, nurse, bus driver
They like, in some order, math, art and history. => math, art, history
Their houses are on Elm Street, painted red, blue and green. => red, blue, green
They have a red, a blue and a green bike. => red, blue, green
They brought a bag of chips, a box of cookies and a bottle of soda. => chips, cookies, soda
One bought a hat, another bought a scarf and the third bought gloves. => hat, scarf, gloves
One likes apples. Another likes pears. The third likes plums. => apples, pears, plums
Their last names are Hill, Lane and Wood. => Hill, Lane, Wood
They live in apartments 101 through 103.\\nCy is in apartment 102. => 101, 102, 103
They sit at tables 1, 2 and 3.\\nCy is at table 2. => 1, 2, 3
""")  # fmt: skip


@pytest.mark.parametrize(("story", "values"), LISTS)
def test_a_list_is_found(story, values):
    story = story.replace("\\n", "\n")
    puzzle = parse(f"The friends are Ann, Bob and Cy. {story}\nAnn is not Bob.")
    assert list(puzzle.categories.values()) == [("Ann", "Bob", "Cy"), tuple(values.split(", "))]


@pytest.mark.parametrize(
    "story", ["They met from 1990 to 1992.", "Three ships are numbered 1 to 3 from left to right."]
)
def test_numbers_that_no_clue_uses_are_no_category(story):
    assert list(parse(f"{story}\nname: Ann, Bob, Cy\nAnn is next to Bob.").categories) == ["name"]


def test_names_in_two_parts_are_one_list():
    text = (
        "Two boys (Tom and Will) and two girls (Sue and Zoe) ran.\nage: 6-9\nTom is 6.\nSue is 7."
    )
    assert parse(text).categories["name"] == ("Tom", "Will", "Sue", "Zoe")


def test_numbered_things_are_the_street():
    text = """Three boxes numbered 1 to 3 stand in a row. They hold a key, a coin and a ring.
    The key is in box 1.
    The coin is not next to the key.
    What is in box 2?"""
    assert parse(text).solve().answers == ["ring"]


@pytest.mark.parametrize(
    "alldiffs", ["", "Alldiff(Pet_cat, Pet_dog)\nAlldiff(Hat_red, Hat_blue)\n"]
)
def test_a_block_of_variables_is_no_table(alldiffs):
    text = f"Pet_cat, Pet_dog,\nHat_red, Hat_blue\n{alldiffs}Pet_cat = Hat_red"
    assert dict(parse(text).categories) == {"Pet": ("cat", "dog"), "Hat": ("red", "blue")}
