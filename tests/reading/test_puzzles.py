"""Whole puzzles in prose: their layouts, stories, questions and doubtful wordings."""

import json
from pathlib import Path

import pytest

from benchmarks.reading import verdict
from relational.puzzle.errors import PuzzleError
from relational.reading import load, parse

LISTS = "name: Ann, Ben, Cy\npet: cat, dog, fish\n"
CLUES = (
    "1. Ann is in house 1.\n2. Ben is next to Ann.\n3. Cy has the cat.\n4. The dog is not Ben's.\n"
)


def answers(text, **options):
    result = parse(text, **options).solve()
    assert result.status == "unique"
    return result.answers


@pytest.mark.parametrize(
    "text",
    [
        LISTS + CLUES,
        LISTS + CLUES.replace(". ", " ").replace(".\n", "\n"),
        LISTS + CLUES.replace("\n", " "),
        LISTS + "Ann is in house 1. Ben is next to Ann. Cy has the cat. The dog is not Ben's.\n",
        LISTS + "ann is in house 1\nben is next to ann\ncy has the cat\nthe dog is not ben's\n",
        (LISTS + CLUES).upper(),
        LISTS + CLUES.replace("next to Ann", "next to\n   Ann").replace("the cat", "the\ncat"),
        LISTS + CLUES.replace("Cy has the cat.", "Cy = cat"),
        LISTS + CLUES + "Give your answer in this format: | house | name | pet |\n1 | ? | ?\n",
        "Three friends, Ann, Ben and Cy, each keep a pet (a cat, a dog or a fish).\n" + CLUES,
        "There are three houses. The names are Ann, Ben, and Cy.\nPets: cat, dog, fish\n" + CLUES,
        " - Each person has a unique name: `Ann`, `Ben`, `Cy`\n"
        " - They all keep a different pet: `cat`, `dog`, `fish`\n" + CLUES,
        "There are 3 houses in a row.\n" + CLUES,
    ],
)
def test_one_puzzle_in_many_layouts(text):
    assert [answer.lower() for answer in answers(text + "\nWho has the fish?")] == ["ben"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who lives in the middle house?", ["Ben"]),
        ("Which of the residents keeps the cat?", ["Cy"]),
        ("Whose pet is the dog?", ["Ann"]),
        ("What is Cy's pet?", ["cat"]),
        ("What does Ann keep?", ["dog"]),
        ("What kind of pet does the person at the 2nd position have?", ["fish"]),
        ("What is the name of the dog's owner?", ["Ann"]),
        ("At what position is the cat?", ["3"]),
        ("In which house does Ben live?", ["2"]),
        ("What is the house number of Ben?", ["2"]),
        ("Where is the dog?", ["1"]),
        ("Who lives next to Ann?", ["Ben"]),
        ("Who is Cy's neighbour?", ["Ben"]),
        ("Who lives two houses to the right of the dog?", ["Cy"]),
        ("Which pet lives directly left of Ben?", ["dog"]),
        ("Find out who has the dog.", ["Ann"]),
        ("The question is: _who has the cat, and where does Ann live?_", ["Cy", "1"]),
        ("Can you work out who owns what?", []),
    ],
)
def test_questions(question, expected):
    assert answers(LISTS + CLUES + question) == expected


@pytest.mark.parametrize(
    "question",
    [
        "Who never sold the cat?",
        "Who lives next to the man who admires Ann?",
        "Who rarely sits next to Ann?",
        "Does Ann have the cat?",
        "Who has the zebra?",
        "Who admires the dog owner?",
        "What is Ann's shoe size?",
        "Who sold the cat?",
        "Who is absent from house 1?",
        "Given that Ann has the cat, who has the dog?",
    ],
)
def test_a_question_that_cannot_be_read_blocks_nothing_else(question):
    result = parse(f"{LISTS}{CLUES}{question}\nWho has the dog?").solve()
    assert (result.status, result.answers) == ("unique", ["", "Ann"])
    assert question in result.puzzle.notes[0]
    assert "not read" in result.answer_lines()[0]


def test_categories_are_inferred_and_a_value_may_have_no_name():
    puzzle = parse(
        """
        There are three houses.
        - The Finn lives in the ochre house.
        - The Greek rears axolotls.
        - The Italian has the first house.
        - The Italian grows dahlias and drinks mint tea.
        - The Finnish man lives directly left of the Greek.
        - The teal house is the first.
        - The man who grows dahlias keeps a newt.
        Who keeps the toad?
        """
    )
    result = puzzle.solve()
    assert (result.status, result.answers) == ("unique", ["Finn"])
    assert puzzle.categories["color"] == ("ochre", "teal", "unknown")
    assert puzzle.categories["drink"] == ("mint tea", "unknown 1", "unknown 2")
    assert "inferred" in puzzle.notes[0]


def test_a_puzzle_with_no_street_is_ordered_by_its_numbers():
    puzzle = parse(
        "buyer: Ann, Ben, Cy\nprice: $30, $10, $20\n"
        "1. Ann paid 10 dollars more than Ben.\n2. Cy spent less than Ben."
    )
    result = puzzle.solve()
    assert (puzzle.order_by, result.status) == ("price", "unique")
    assert [row["buyer"] for row in result.solutions[0]] == ["Cy", "Ben", "Ann"]


def test_a_street_in_the_story_stays_a_street():
    clues = "1. Ann has the cat.\n2. Ben has the dog."
    assert parse(LISTS + clues).solve().status == "unique"
    assert parse("Three houses stand in a row.\n" + LISTS + clues).solve().status == "multiple"
    assert parse(LISTS + clues + "\n3. Ann < Ben").solve().status == "multiple"


def test_a_category_of_house_numbers_is_the_street():
    text = "house: 1, 2, 3\nname: Ann, Ben, Cy\nAnn is in house 3.\nBen is directly left of Cy."
    assert [row["name"] for row in parse(text).solve().solutions[0]] == ["Ben", "Cy", "Ann"]


def test_words_that_have_an_order_need_not_be_listed_in_it():
    text = "name: Ann, Ben, Cy\nheight: tall, short, average\nAnn is taller than Ben.\n"
    assert answers(text + "Cy is shorter than Ben.\nWho is short?\nWho is tall?") == ["Cy", "Ann"]


def test_floors():
    text = (
        "Ann, Ben and Cy live on three floors of one building.\nAnn is not on the top floor.\n"
        "Ben lives on a lower floor than Ann does.\nOn which floor does Cy live?"
    )
    assert answers(text) == ["3"]


@pytest.mark.parametrize(
    ("clues", "reading"),
    [
        ("Ann is in house 1.\nAnn is left of Ben.", "adjacent"),
        ("Cy is in house 2.\nAnn is left of Ben.", "anywhere"),
    ],
)
def test_a_bare_left_of_is_read_so_that_there_is_one_solution(clues, reading):
    puzzle = parse(f"name: Ann, Ben, Cy\n{clues}")
    assert puzzle.solve().status == "unique"
    assert [reading in note for note in puzzle.notes] == [True]


def test_a_bare_left_of_that_solving_cannot_settle():
    text = "name: Ann, Ben, Cy\nAnn is left of Ben."
    with pytest.raises(PuzzleError, match=r"line 2: .*--left-of adjacent"):
        parse(text)
    assert parse(text, left_of="adjacent").count() == 2
    assert parse(text, left_of="anywhere").count() == 3


def test_either_or_is_exclusive_only_if_the_puzzle_needs_it():
    text = LISTS + "1. Ann is in house 1.\n2. Ben is in house 2.\n3. Cy has the fish.\n"
    puzzle = parse(text + "4. Ann is either the cat owner or in house 1.")
    assert puzzle.solve().solutions[0][0] == {"name": "Ann", "pet": "dog"}
    assert "two different people" in puzzle.notes[0]


@pytest.mark.parametrize(
    ("sentence", "notation"),
    [
        ("Ann has red hair.", 'name.Ann = "hair color".red'),
        ("The person whose color is red has a child named Ann.", "color.red = child.Ann"),
        ("The one with red hair loves the color red.", '"hair color".red = color.red'),
        ("The mother of Ann is Ben.", "child.Ann = Ben"),
    ],
)
def test_the_words_beside_a_shared_value_tell_its_category(sentence, notation):
    lists = "name: Ann, Ben\nchild: Ann, Tim\ncolor: red, blue\nhair color: red, grey\n"
    assert parse(lists + sentence).clues[0].notation == notation


def test_a_shared_value_that_nothing_settles_is_refused():
    with pytest.raises(PuzzleError, match='"shirt" or "hat"'):
        parse("name: Ann, Ben\nshirt: red, blue\nhat: red, grey\nAnn picked red.")


@pytest.mark.parametrize(
    "text",
    [
        "Three friends went out. Ben has the fish.\n{lists}{clues}",
        "{lists}Ben has the fish.\n{clues}",
        "{lists}{clues}Note that Ben has the fish.",
        "Ben has the fish. The {lists}{clues}",
    ],
)
def test_a_clue_in_the_story_is_not_lost(text):
    clues = CLUES.replace("4. The dog is not Ben's.\n", "")
    puzzle = parse(text.format(lists=LISTS, clues=clues))
    assert puzzle.clues[-1].notation == "Ben = fish"
    assert "read as a clue" in puzzle.notes[0]


@pytest.mark.parametrize(
    ("story", "message"),
    [
        ("Ben lives opposite the fish.", "opposite"),
        ("Ben has the fsih.", 'Did you mean "fish"'),
        ("The three sit around a table.", "straight street"),
        ("The houses are numbered from right to left.", "straight street"),
        ("One of the clues is false.", "read as true"),
        ("There are four houses.", "counts 4"),
    ],
)
def test_a_story_that_changes_the_puzzle_is_refused(story, message):
    with pytest.raises(PuzzleError, match=f"line 1: .*{message}"):
        parse(f"{story}\n{LISTS}{CLUES}")


@pytest.mark.parametrize(
    "stray",
    [
        "Zoe has the zebra.",
        "Ann rears wombats.",
        "Everyone but Ann is tall.",
        "There is a zebra in house 1.",
        "All are glad.",
    ],
)
@pytest.mark.parametrize("bullet", ["", "- "])
def test_a_line_among_the_clues_is_never_dropped(stray, bullet):
    lines = ["Ann has the cat.", stray, "Ben has the dog."]
    with pytest.raises(PuzzleError, match="line 4: clue 2"):
        parse(LISTS + "\n".join(bullet + line for line in lines))


@pytest.mark.parametrize(
    "text",
    [
        "1. Der Maler wohnt neben dem Haus mit der Katze.\n2. Im ersten Haus ist ein Hund.",
        "nom: Anne, Luc\nanimal: chat, chien\n1. Anne habite dans la maison du chat.",
        "颜色: 红, 绿\n宠物: 猫, 狗\n1. 红房子的主人养猫。",
    ],
)
def test_other_languages_are_pointed_to_the_notation(text):
    with pytest.raises(PuzzleError, match=r"not seem to be in English.*notation"):
        parse(text)


def test_the_riddle_as_people_paste_it(public_puzzles):
    result = load(public_puzzles / "einstein.txt").solve()
    assert (result.status, result.answers) == ("unique", ["German"])


@pytest.mark.parametrize("name", ["classic", "zebralogic", "livebench", "gridpuzzle"])
def test_the_public_sets(public_puzzles, name):
    lines = (public_puzzles / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    assert {verdict(json.loads(line)) for line in lines} == {("right", "")}


def test_no_trap_is_misread():
    traps = Path(__file__).parents[2] / "benchmarks" / "english" / "traps.jsonl"
    verdicts = [verdict(json.loads(line)) for line in traps.read_text("utf-8").splitlines()]
    assert [why for outcome, why in verdicts if outcome == "wrong"] == []


@pytest.mark.parametrize(
    ("clues", "expected", "name"),
    [
        (["cat = 1"], {"rows": [["CAT"], ["dog"]]}, "right"),
        (["cat = 1"], {"rows": [["dog"], ["cat"]], "ordered": False}, "right"),
        (["cat = 1"], {"rows": [["dog"], ["cat"]], "ordered": True}, "wrong"),
        (["cat = 1"], {"answers": ["cat"]}, "wrong"),
        (["cat != dog"], {"rows": [["cat"], ["dog"]]}, "refused"),
        (["cow = 1"], {"rows": [["cat"], ["dog"]]}, "refused"),
    ],
)
def test_the_scorer(clues, expected, name):
    assert verdict({"categories": {"pet": ["cat", "dog"]}, "clues": clues, **expected})[0] == name


def test_a_house_to_the_left_is_not_one_house_to_the_left():
    text = "name: Ann, Ben, Cy\nAnn lives in a house to the left of Ben."
    assert parse(text, left_of="anywhere").clues[0].notation == "Ann < Ben"


def test_a_slip_does_not_become_an_inferred_value():
    with pytest.raises(PuzzleError, match='line 2: "Dunhull" may be a slip for "Dunhill"'):
        parse("1. The Dane smokes Dunhill.\n2. The Dunhull smoker keeps cats.")


@pytest.mark.parametrize("category", ["house size", "floors", "rank"])
def test_other_small_numbers_are_not_the_street(category):
    puzzle = parse(f"Three houses in a row.\n{category}: 1, 2, 3\n{LISTS}Ann lives in house 2.")
    assert (puzzle.order_by, puzzle.clues[0].notation) == (None, "Ann = 2")


def test_two_questions_in_one_sentence_may_each_name_a_new_value():
    text = """There are two houses.
    1. The Dane keeps a dog.
    2. The Swede drinks tea.
    3. The Dane lives in the first house.
    Who drinks water, and whose pet is the zebra?"""
    assert answers(text) == ["Dane", "Swede"]


@pytest.mark.parametrize(
    ("clues", "category", "values"),
    [
        ("The Dane has blue walls.\nThe Swede has red walls.", "color", {"blue", "red"}),
        ("The Dane is a painter.\nThe Swede is a doctor.", "job", {"painter", "doctor"}),
    ],
)
def test_values_of_two_kinds_are_inferred_by_their_company(clues, category, values):
    assert set(parse(f"There are two houses.\n{clues}").categories[category]) == values


def test_two_labels_that_end_alike_are_told_apart():
    text = "Each man has a name: Al, Bo\nEach dog has a name: Rex, Fido\nAl = Rex"
    assert list(parse(text).categories) == ["name", "dog name"]


def test_a_question_about_a_neighbour_follows_the_clues():
    clues = "1. Ann = 1\n2. Ben = 2\n"
    puzzle = parse(f"name: Ann, Ben, Cy\npet: cat, dog, fish\n{clues}Who lives next to Ann?")
    assert puzzle.solve().answers == ["Ben"]
    assert puzzle.without(2).solve().possible_answers == [("Ben", "Cy")]
    assert puzzle.without(2).with_clues("Cy = 2").solve().answers == ["Cy"]
