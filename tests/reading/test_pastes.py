"""Pastes as people make them: the puzzle is found, and each sentence is accounted for."""

# ruff: noqa: E501

import pytest

from relational.puzzle.errors import PuzzleError
from relational.reading import Record, load, parse
from relational.reading.account import Refusal


def paste(text):
    return text.replace(" / ", "\n")


def rows(text):
    result = parse(paste(text)).solve()
    assert result.status == "unique"
    return "; ".join(" ".join(row.values()) for row in result.solutions[0])


def cases(text):
    return [line.split(" => ") for line in text.strip().splitlines()]


SOLVED = cases("""
team: Ann, Ben, Cy / gold medals: 1, 2, 3 / silver medals: 4, 5, 6 / Ann won more gold medals than the team that won 5 silver medals. / Ben won 5 silver medals. / "4" = "3" / "6" = "1" => Cy 1 6; Ben 2 5; Ann 3 4
height: 150 cm, 160 cm / age: 27, 30 / name: Ann, Ben / The 27-year-old is taller than Ben. => 150 cm 30 Ben; 160 cm 27 Ann
length: 700 ft, 800 ft / speed: 40 MPH, 45 MPH / The 40 MPH ride is longer than the 45 MPH ride. => 700 ft 45 MPH; 800 ft 40 MPH
There were three runners: Ann, Ben, and Cy. Ann finished before Ben. Ben finished before Cy. => Ann; Ben; Cy
Ann, Ben and Cy ran a race. / a) Ann has not arrived last / b) Ben has arrived before Ann / author: J. Doe, May 2002 => Ben; Ann; Cy
There are 2 stalls (numbered 1 on the left, 2 on the right). / name: Ann, Ben / Ann is directly left of Ben. => Ann; Ben
pet: cat, dog, fish / The cat is in house 2. / The <b>dog</b> is in house 1. => dog; cat; fish
name: Ann, Ben / Each drives a car: Honda, Kia / Each drives a motorbike: Honda, Vespa / Ann drives the Honda. / Ann drives the Kia. => Ann Kia Honda; Ben Honda Vespa
name: Ann, Ben / car: Honda, Kia / motorbike: Honda, Vespa / Ann drives the Honda. / Ann drives the Kia. => Ann Kia Honda; Ben Honda Vespa
name: Ann, Ben / car: Honda, Kia / motorbike: Honda, Vespa / Ann drives the Honda. / Ben drives the Honda. / Ann drives the Kia. => Ann Kia Honda; Ben Honda Vespa
rent: $800, $900 / town: Ayr, Bath / The two houses are the home in Ayr and the home that rents for $800. => $800 Bath; $900 Ayr
Four houses are to let. / rent: $8, $9, $10, $11 / town: Ayr, Bath, Cork, Deal / Ayr costs $3 more than Bath. / Cork costs less than Deal. => $8 Bath; $9 Cork; $10 Deal; $11 Ayr
- Each person keeps a different pet: one has a cat, one is a dog owner, and one keeps a tank of fish / 1. The person who has a cat lives in the first house. / 2. The dog owner lives directly right of the person who keeps a tank of fish. => cat; fish; dog
Issue: May, 2004 / Stars: 2 / name: Ann, Ben / pet: cat, dog / Ann has the dog. => Ann dog; Ben cat
Issue: May, 2004 / name: Ann, Ben, Cy / Ann = 3 / Ben = 1 => Ben; Cy; Ann
date: May 1, May 2 / name: Ann, Ben / Ann left before Ben. => May 1 Ann; May 2 Ben
Date: May 4, 2004 / name: Ann, Ben / Ann left before Ben. => Ann; Ben
Issue: May, 2004 / Amy is taller than Beth. Cara is shorter than Beth. Who is the tallest? => Cara; Beth; Amy
Author: Ann Dog / name: Ann, Ben / pet: cat, dog / Ann has the cat. => Ann cat; Ben dog
Band, Sales / Wild Geese, Blue Notes / 5 million, 6 million / Wild Geese sold more than Blue Notes. => Blue Notes 5 million; Wild Geese 6 million
Band, Sales / Wild Geese, 5 million / Blue Notes, 6 million / Wild Geese sold more than Blue Notes. => Blue Notes 5 million; Wild Geese 6 million
name, pet / Ann, cat / Ben, dog / Cy, fish / Ann has the dog. / Ben has the fish. => Ann dog; Ben fish; Cy cat
**Bakers:** Ann, Ben / **Pies:** apple, plum / **Tins:** round, square / Ann baked the plum pie. / The apple pie is round. => Ann plum square; Ben apple round
page: 10, 14, 18 / name: Ann, Ben, Cy / Ann appears earlier in the issue than Ben. / Cy is on page 14. => 10 Ann; 14 Cy; 18 Ben
Bakers - Ann, Ben, Cy / Pies - apple, plum, pecan / Ann baked the plum pie. / Cy baked the apple pie. => Ann plum; Ben pecan; Cy apple
Drink: milk, tea / Pet: cat, dog / Drink:milk is not on the far left / Drink:tea == Pet:cat or Drink:tea != Pet:dog or both => tea cat; milk dog
name: Ann, Ben / pet: cat, dog / Ann = 1 / Ann == cat or Ben == Ben, but not both => Ann dog; Ben cat
A stall sells three fruits: figs, plums, and pears. / The figs cost more than the pears. / The plums are the cheapest. => plums; pears; figs
Amy is taller than Beth. Cara is shorter than Beth. => Cara; Beth; Amy
name: Ann, Ben / hat: red, blue / scarf: red, blue / Ann's hat isn't red. / Ben's scarf is not blue. => Ann blue blue; Ben red red
The three rooms are in a row. / painter: Degas, Klimt, Monet / room: 1, 2, 3 / Monet is in room 3. / Degas is next to Monet. => Klimt 1; Degas 2; Monet 3
name: Ann, Ben / time: 50 seconds, 52 seconds / Ann placed lower than Ben. => Ben 50 seconds; Ann 52 seconds
name: Ann, Ben / pet: fish, cat / lunch: fish, rice / Ben has fish for lunch. / Ben has the cat. => Ann fish rice; Ben cat fish
husbands: Abe, Bob / wives: Dee, Eva / dances: tango, waltz / Eva and her husband danced the tango. / Bob's wife is not Eva. => Abe Eva tango; Bob Dee waltz
depth: 100 ft, 200 ft / wreck: Ajax, Hero / The Hero lies 100 ft below the surface. => 100 ft Hero; 200 ft Ajax
name: Ann, Ben, Cy / Ann lives on the first floor. / Ben lives directly above Ann. => Ann; Ben; Cy
name: Ann, Ben, Cy / Ann lives on the ground floor. / Ben lives on the first floor. => Ann; Ben; Cy
band: Echo, Flux, Glow / time: 6pm, 7pm, 8pm / Flux is on an hour before Echo. / Glow is on before Flux. => Glow 6pm; Flux 7pm; Echo 8pm
truck: Ace, Bix / orders: 85, 100 / Ace took 15 more orders than Bix. => Bix 85; Ace 100
kart: Ace, Bix / top speed: 48 mph, 51 mph / Ace had a higher top speed than Bix. => Bix 48 mph; Ace 51 mph
name: Ann, Ben, Cy / pet: cat, dog, emu / I. Ann didn't have the cat. Neither did Ben. / II. Ann has the emu. => Ann emu; Ben dog; Cy cat
Three people, P, Q and R, sit in a row. R sits at the extreme left end. P is directly right of Q. => R; Q; P
repair: left door, roof / car: Audi, Fiat / The car that needs the left door is the Fiat. => left door Fiat; roof Audi
name: Ann, Ben / days overdue: 4, 8 / Ann's book is 4 days more overdue than Ben's. => Ben 4; Ann 8
name: Ann, Ben / prize: $5, $9 / Ann was awarded some amount less than Ben. => Ann $5; Ben $9
name: Ann, Ben / days: 2, 6 / Ann needed 4 more days to finish than Ben. => Ben 2; Ann 6
name: Ann, Ben, Cy / birthdays: March 3, April 3, June 3 / Ann was born 1 month after Ben. => Ben March 3; Ann April 3; Cy June 3
name: Ann, Ben / time: 9:00am, 10:00am / Ben arrived first. => Ben 9:00am; Ann 10:00am
pet: cat, dog / animal: cat, bird / The person who owns a dog is the cat lover. => cat bird; dog cat
Each wants a job. / name: Ann, Ben / job: nurse, pilot / Ann wants to become a pilot. => Ann pilot; Ben nurse
name: Ann, Ben / fruit: figs, plums / Ann will not even try figs. => Ann plums; Ben figs
name: Ann, Ben, Cy / job: chef, nurse, pilot / Ann and Ben are the nurse and the pilot, in some order. / Ann is not the nurse. => Ann pilot; Ben nurse; Cy chef
name: Ann, Ben, Cy / job: chef, nurse, pilot / Ann and Ben are, in some order, the nurse and the pilot. / Ann is not the nurse. => Ann pilot; Ben nurse; Cy chef
name: Ann, Ben, Cy / job: chef, nurse, pilot / 1. Ann is not the chef. She is not the nurse either. / 2. Ben is the chef. => Ann pilot; Ben chef; Cy nurse
Six boxes, labelled A, B, C, D, E and F, are stacked. A is directly above C. There are two boxes between B and E. F is at the bottom. B is at the top. D is below E. => F; D; E; C; A; B
name: Ann, Ben / pet: cat, dog / Ann has the cat. / Who has the dog? / Solution: / Ben has the cat, you may think. => Ann cat; Ben dog
""")  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), SOLVED)
def test_a_paste_is_solved(text, expected):
    assert rows(text) == expected


ROW = "name: Ann, Ben, Cy / pet: cat, dog, fish / Ann is in house 1. / Ben is next to Ann. / Cy has the cat. / Ann has the dog. / "
RACE = "There were three runners: Ann, Ben, and Cy. Ann finished before Ben. Cy finished last. / "
ANSWERED = cases(f"""
{ROW}What is the number of the house where the cat owner lives? => 3
{ROW}What is the number of the house where the cat owner lives? / choice: 1 / choice: 2 / choice: 3 => 3
{ROW}Who has the fish? / (A) Ann / (B) Ben / (C) Cy => Ben
{ROW}Who has the fish? / A. Ann has the fish / B. Ben has the fish => Ben
{ROW}Who has the fish? / Think it through, and give each answer in bold, in one list. / Who has the cat? => Ben, Cy
{ROW}One of the owners keeps a dog, who is it? => Ann
Three parents (Ann, Ben and Cy) each baked one treat (buns, pies or tarts). / Ann baked the buns. / Ben baked the pies. / Who baked the tarts? => Cy
Ann, Bill and Cy are a doctor, a lawyer and a nurse. Ann is the nurse. Cy is the doctor. What is Bill's job? => lawyer
suspect: butler, cook / alibi: cellar, garden / The cook was in the cellar. / Where was the butler? => garden
{ROW}Someone keeps a dog. Who is it? => Ann
{ROW}Who lives next to Ben? => Ann and Cy
{ROW}Who lives directly left of Ann? => none
{ROW}Which pet is to the right of the dog? => fish
{RACE}Which of the following is false? / (A) Ben finished first / (B) Ann finished first / Who finished last? => , Cy
name: Ann, Ben / age: 7, 9 / Ann is older than Ben. / Where is Ann? / Who is 7? => , Ben
{RACE}Options: / (A) Ben finished first / (B) Ann finished first => (B) Ann finished first
{RACE}Which of the following is true? / a) Ben finished second. / b) Ann finished second. => a) Ben finished second.
{RACE}choice: Ben finished first. / choice: Ann finished first. => Ann finished first.
name: Ann, Ben / nights: 3, 7 / site: Ayr, Bath / Ann stayed 7 nights. / Ben went to Ayr. / Where did Ann stay? => Bath
Who has the dog? / a) Ann has the cat. / b) Ben has the dog. / name: Ann, Ben / pet: cat, dog => Ben
""")  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), ANSWERED)
def test_a_question_is_answered(text, expected):
    result = parse(paste(text)).solve()
    assert (result.status, ", ".join(result.answers)) == ("unique", expected)


def test_an_option_is_the_answer_only_if_it_holds_in_every_solution():
    text = "There were three runners: Ann, Ben, and Cy. Ann finished before Ben. / Options: / "
    unsure = parse(paste(f"{text}(A) Ann finished first / (B) Ben finished first")).solve()
    assert (unsure.answers, unsure.possible_answers) == ([""], [("(A) Ann finished first", "none")])
    sure = parse(paste(f"{text}(A) Ann finished last / (B) Ben finished after Ann")).solve()
    assert sure.answers == ["(B) Ben finished after Ann"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who lives next to the Norwegian?", "Dane"),
        ("What color is the house to the right of the green house?", "white"),
    ],
)
def test_a_question_that_is_read_alone_is_answered_by_the_puzzle(question, expected):
    riddle = load("einstein")
    alone = Record({"categories": dict(riddle.categories), "clues": [question]}, "").puzzle()
    assert riddle.with_questions(*alone.questions).solve().answers == [expected]


REFUSED = cases("""
name: Ann, Ben / wins: 2, 4 / losses: 1, 3 / Ann has more wins than Ben has losses. => two categories
name: Ann, Ben / child: Ann, Tom / pet: cat, dog / Ann's mother has the cat. / Ben's child is Ann. => "name" or "child"
name: Ann, Ben, Cy / Ann lives on the ground floor. / Ben lives on the second floor. => the first floor may be
name: Ann, Ben / pet: cat, dog / Who keeps the zebra? => "zebra", which is in no category
name: Ann, Ben, Cy / day: Monday, Tuesday, Friday / Ann came on a day before Ben. => may be an amount
Ann, Ben and Cy sit in a row, facing south. / Ann is directly left of Ben. => "facing south"
pet: cat, dog, fish / The cat is in house 2. / The ___ is in house 1. => line 3: clue 2 has "___"
pet: cat, dog, fish / The cat is in house 2. / The dog is in house ___. => line 3: clue 2 has "___"
name: Ann, Ben / pet: cat, dog / It was a fine day. => line 3: no clue was read
name: Ann, Ben / pet: cat, dog / Ann owns the wombat. => "wombat" is in no category
name: Ann, Ben / Ann lives next to the gardener. => "gardener" is in no category
name: Ann, Ben, Cy / Ann is in house 1. / Ben is richer than Cy. => line 3: .*another order
name: Ann, Ben, Cy / Ann is older than Ben. / Ben is taller than Cy. => line 3: .*another order
name: Ann, Ben, Cy / pet: cat, dog, emu / age: 5, 9 / Ann is older than Ben. => line 3: category "age" has 2
name: Ann, Ben / nights: 3, 7 / site: Ayr, Bath / Ann went to Ayr for a week. => "week"
name: Ann, Ben / score: 5, 9 / Ann missed more questions than Ben. => no category is ordered
name: Ann, Ben / price: $5, $9 / Ann has a bigger house than Ben. => no category is ordered
name: Ann, Ben / height: 5 ft, 6 ft / Ann has lived longer than Ben. => no category is ordered
name: Ann, Ben / price: $5, $9 / Ann is more frugal than Ben. => which way
name: Ann, Ben / job: doctor, nurse / Ann plays tennis with the doctor. => relates two people
name: Ann, Ben / age: 7, 9 / The first baseman is Ann. => "first baseman"
name: Ann, Ben / score: 1, 2 / height: 5 ft, 6 ft / "1" = "6 ft" / Ann is higher than Ben. => "score" or "height"
name: Ann, Ben / pet: cat, dog / Ann has the cat. / // Ben has the cat. => line 4
name: Ann, Ben / pet: cat, dog / 1. Ann has the cat. / 2. Ann is in house 1. / 3. Ben wohnt neben dem Haus. => line 5: clue 3 .*English
""")  # fmt: skip


@pytest.mark.parametrize(("text", "message"), REFUSED)
def test_a_paste_is_refused_with_its_cause(text, message):
    with pytest.raises(PuzzleError, match=message) as caught:
        parse(paste(text))
    assert "--draft" in str(caught.value)


@pytest.mark.parametrize(
    ("lists", "examples"),
    [
        ("pet: cat, dog", "Ben = cat, Ben != cat or Ben < cat"),
        ("pet: cat, dog / age: 5, 9", "Ben = cat, Ben != cat or age(Ben) < age(cat)"),
    ],
)
def test_the_advice_uses_the_values_of_the_clue(lists, examples):
    with pytest.raises(PuzzleError) as caught:
        parse(paste(f"name: Ann, Ben / {lists} / Ben rarely has the cat."))
    assert f"(such as {examples})" in str(caught.value)


@pytest.mark.parametrize(
    ("clues", "faults"),
    [
        ("cot = 1 / cat = 2 / dog = / Ann = 9", ['"cot"', "clue 3", "numbered 1 to 2"]),
        ("Ann rarely has the cat. / Ben admires the dog owner. / Ann is next to the fsh.", ['"rarely"', '"admires"', "clue 3"]),
        ("Ann rarely has the cat. / Ben = dig / Ann has the dog.", ['"rarely"', '"dig"']),
    ],
)  # fmt: skip
def test_every_fault_is_reported_at_once(clues, faults):
    with pytest.raises(Refusal) as caught:
        parse(paste(f"name: Ann, Ben / pet: cat, dog / {clues}"))
    *lines, _ = caught.value.report
    assert [line.split(":")[0][:4] for line in lines] == ["line"] * len(faults)
    assert all(fault in line for fault, line in zip(faults, lines, strict=True))


@pytest.mark.parametrize("prefix", [">", "> >", "%", "//", "*", "--"])
@pytest.mark.parametrize("end", [".", ";"])
def test_a_quoted_paste(prefix, end):
    lines = ["name: Ann, Ben", "pet: cat, dog", "", f"ann has the dog{end}", f"ben is first{end}"]
    assert rows("\n".join(f"{prefix} {line}" for line in lines)) == "Ben cat; Ann dog"


@pytest.mark.parametrize("between", ["", "Como um problema de restrições:\n"])
@pytest.mark.parametrize(
    "solution",
    [
        "Pela dica 1, o Dane mora na casa 1.\nCasa 1: Dane, tea\nSe Drink_milk = 1, não dá.\nDrink_milk = 1",
        "解答过程如下。\n1. 由条件 1，Dane 住在第一间。\n2. 假设 Drink_milk = 1，矛盾。",
        "由1得Drink_milk=2\nDrink_tea=2（假设）",
        "## Solution\nSuppose that the Swede drinks tea.\nDrink_milk = 1",
    ],
)
def test_a_blog_post_holds_one_puzzle(between, solution):
    puzzle = parse(
        "Olá! Hoje é dia de um enigma.\n\n"
        "1. The Dane lives in the first house.\n2. The Swede drinks milk.\n\nWho drinks tea?\n\n"
        f"{between}Alldiff(Nationality_of_the_owner_Dane, Nationality_of_the_owner_Swede)\n"
        "Alldiff(Drink_tea, Drink_milk)\n\n"
        f"1. Dane = 1\n2. Swede = Drink_milk\n\n{solution}"
    )
    result = puzzle.solve()
    assert (result.status, result.answers) == ("unique", ["Dane"])
    assert "not read as clues" in puzzle.notes[-1]


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann invited everybody to her farm last summer, which was a long way from the nearest town.",
        "For example, your answer may be Ann.",
        "Ann | ? | ?",
    ],
)
@pytest.mark.parametrize("layout", ["{aside} / {puzzle}", "{puzzle} / {aside}"])
def test_a_sentence_that_names_a_value_is_not_set_aside_in_silence(sentence, layout):
    text = "name: Ann, Ben / pet: fish, dog / 1. Ann has the dog. / 2. Ann is in house 1."
    account = Record({"text": paste(layout.format(aside=sentence, puzzle=text))}, "").account()
    assert [line.text for line in account.asides] == [sentence]
    assert (len(account.puzzle.clues), list(account.unread)) == (2, [])
    assert sentence[:20] in account.puzzle.notes[-1]


def test_a_stray_word_is_passed_over_only_if_the_puzzle_then_has_one_solution():
    text = "name: Ann, Ben, Cy\npet: cat, dog, fish\nAnn took the cat to Paris.\n"
    assert parse(text + "Ben has the dog.").notes == ('In clue 1, "Paris" is passed over.',)
    with pytest.raises(PuzzleError, match='"Paris", which is in no category'):
        parse(text)


@pytest.mark.parametrize(
    ("clues", "status", "guess"),
    [
        ("Ann has the cat. / For example, answer Ben.", "multiple", "not read as a clue"),
        ("Ann is either the cat owner or in house 1.", "multiple", '"Either ... or"'),
        ("Ann has the cat.", "multiple", None),
        ("Ann has the cat. / Ann has the dog.", "none", None),
    ],
)
def test_a_verdict_names_the_guesses_that_it_rests_on(clues, status, guess):
    result = parse(paste(f"name: Ann, Ben, Cy / pet: cat, dog, fish / {clues}")).solve()
    assert result.status == status
    assert ("As the clues were read" in repr(result)) == bool(guess)
    assert guess in result.caveat[1] if guess else result.caveat == []


@pytest.mark.parametrize(
    "record",
    [
        {"text": "who: Al, Bo\nfee: $9, $5\norder by: fee\nAl = $9"},
        {"categories": {"who": ["Al", "Bo"], "fee": ["$9", "$5"]}, "clues": ["Al = $9"], "order_by": "fee"},
        {"text": 'who: Al, Bo\nfee: $9, $5\n1. Al = $9\n2. $5 = 1 and $9 = 2  # "There is no street: the rows are in order of fee."'},
    ],
)  # fmt: skip
def test_what_orders_a_table_is_a_field(record):
    puzzle = Record(record, "").puzzle()
    assert (puzzle.order_by, len(puzzle.clues)) == ("fee", 1)
    assert [row["who"] for row in puzzle.solve().solutions[0]] == ["Bo", "Al"]
