"""Each sentence is read as the notation beside it, or refused with the words beside it."""

# ruff: noqa: E501

import re
from pathlib import Path

import pytest

from relational.puzzle.errors import PuzzleError
from relational.reading import parse
from relational.reading.english.lexicon import vocabulary
from relational.reading.english.tagging import symbols
from relational.reading.english.tagging.linking import EntityLinker

STREET = """
Five houses stand in a row.
name: Ann, Ben, Cy, Dee, Eve
color: red, green, blue, white, yellow
pet: cat, dog, fish, horse, guinea pig
drink: tea, green tea, milk, water, coffee
nationality: brit, dane, swede, german, french
hobby: painting, reading, traveling, chess, hip hop
transport: bus, train, bike, car, tram
age: 20, 25, 30, 35, 40
height: tall, short, very tall, average, very short
"""
GRID = """
prices: $4.50, $5.00, $5.50, $6.00
bakers: Ada Lovell, Bo Marsh, Mr. Quill, May
cakes: lemon, carrot, plum, black & white
times: 9:00am, 9:30am, 10:00am, 10:30am
weights: 2 lbs, 4 lbs, 6 lbs, 8 lbs
places: first, second, third, fourth
years: 1990, 1995, 2000, 2005
"""
CALENDAR = """
name: Ann, Ben, Cy
month: November, December, January
size: small, medium, large
depth: 100 ft, 200 ft, 300 ft
score: 7.1, 7.4, 7.7
"""


def table(header, text):
    rows = [line.split("=>") for line in text.strip().splitlines()]
    return [pytest.param(header, a.strip(), b.strip(), id=a.strip()) for a, b in rows]


READ = table(
    GRID,
    """
The plum cake dates back to 1995. => plum = "1995"
Bo is on an hour before May. => times("Bo Marsh") = times(May) - 60
Bo arrived before 10:00am. => times("Bo Marsh") < times("10:00am")
An hour after Bo arrived, May came. => times(May) = times("Bo Marsh") + 60
The plum cake is the most affordable. => plum = $4.50
The plum cake is one of the two heaviest. => plum = "8 lbs" or plum = "6 lbs"
The plum cake didn't win. => plum != first
Bo's year is odd. => years("Bo Marsh") % 2 = 1
""",
) + table(
    STREET,
    """
No coffee drinker has a cat. => coffee != cat
Ann drinks not tea but milk. => Ann = milk
Ann and Ben live in houses 1 and 3 respectively. => Ann = 1 and Ben = 3
Ann is over 27. => age(Ann) > 27
Ann is twice Ben's age. => age(Ann) = 2 * age(Ben)
Ann looks after the cat. => Ann = cat
Ann is directly on Ben's left. => Ann = Ben - 1
Ann has Ben directly to her left. => Ben = Ann - 1
Ann and Ben have two houses between them. => |Ann - Ben| = 3
Ann is in the penultimate house. => Ann = 4
Ann is at the front of the line. => Ann = 1
Ann is older than everyone else. => Ann = "40"
Ann drinks anything but coffee. => Ann != coffee
Ann has no cat, and neither does Ben. => Ann != cat and Ben != cat
It was not Ann who had the cat. => Ann != cat
Ann is French and Ben a Dane. => Ann = french and Ben = dane
Ann has the cat, Ben the dog and Cy the fish. => Ann = cat and Ben = dog and Cy = fish
Ann is further right than Ben. => Ann > Ben
The red house is the last one on the right. => red = 5
House 1 belongs to the Dane. => dane = 1
The man in house 2 is older than Ben. => age(2) > age(Ben)
Ann is not as old as Ben. => age(Ben) > age(Ann)
Ann steers clear of milk. => Ann != milk
The red house shares a wall with the blue house. => |red - blue| = 1
Ann lives immediately to the right (your right) of Ben. => Ann = Ben + 1
Ann is older than Ben but younger than Cy. => age(Ann) > age(Ben) and age(Ann) < age(Cy)
Ann has the cat. => Ann = cat
Ann adores cats => Ann = cat
The Danish man sips green tea. => dane = "green tea"
The Frenchman's house is painted green. => french = green
The person whose pet is cat lives directly left of the person whose color is red. => cat = red - 1
The person whose age is 30 is not the person whose hobby is hip-hop. => "30" != "hip hop"
The person whose name is Cy is the person whose height is very tall. => Cy = "very tall"
Ann paints. => Ann = painting
Ann travels by bus. => Ann = bus
The one who paints is Ben. => painting = Ben
Ann is thirty years old. => Ann = "30"
The 25-year-old keeps guinea pigs. => "25" = "guinea pig"
In the red house they drink tea. => red = tea
The red house belongs to the dog owner. => red = dog
The red house is owned by Ann. => red = Ann
The red house is home to the Swede. => red = swede
Ann lives in the same house as the dog. => Ann = dog
Ann and the dog live in the same house. => Ann = dog
The cat owner and the tea drinker are the same person. => cat = tea
The cat owner and the tea drinker are not the same person. => cat != tea
The cat owner is different from the tea drinker. => cat != tea
Only Ann drinks tea. => Ann = tea
Ann cannot drink tea. => Ann != tea
Counting from the right, Ann is second. => Ann = 4
Ann is halfway between Ben and Cy. => Ben != Cy and Ann + Ann = Ben + Cy
There are two people in front of Ann. => Ann = 3
One house is to the right of Ann. => Ann = 4
Although Ann drinks tea, she has no cat. => Ann = tea and Ann != cat
Either Ann has the cat or she drinks tea. => Ann = cat or Ann = tea
Ann has the tabby cat. => Ann = cat
Ann's age is between Ben's and Cy's, in that order. => age(Ben) < age(Ann) and age(Ann) < age(Cy)
Ann, Ben and the Dane are the 3 guests. => Alldiff(Ann, Ben, dane)
Ann lives at number 4. => Ann = 4
Ann only drinks tea. => Ann = tea
Ann doesn’t drink tea. => Ann != tea
Ann never drinks tea. => Ann != tea
Ann has no cat. => Ann != cat
Ann hates cats. => Ann != cat
Ann can't stand coffee. => Ann != coffee
Ann is allergic to cats. => Ann != cat
Ann does not paint. => Ann != painting
It is not true that Ann drinks tea. => Ann != tea
Ann drinks neither tea nor milk. => Ann != tea and Ann != milk
Ann doesn't drink tea or milk. => Ann != tea and Ann != milk
Ann doesn't drink tea, milk, or water. => Ann != tea and Ann != milk and Ann != water
Ann does not drink tea, nor does she keep a cat. => Ann != tea and Ann != cat
Neither Ann nor Ben drinks tea. => Ann != tea and Ben != tea
None of Ann, Ben and Cy has the cat. => Ann != cat and Ben != cat and Cy != cat
Ann and Ben don't drink tea. => Ann != tea and Ben != tea
Ann drinks tea or milk. => Ann = tea or Ann = milk
Either Ann or Ben has the cat. => Ann = cat or Ben = cat
The cat owner is Ann, Ben or Cy. => cat = Ann or cat = Ben or cat = Cy
Ann has the cat or Ben drinks tea, or both. => Ann = cat or Ben = tea
Either Ann has the cat or Ben drinks tea, but not both. => Ann = cat xor Ben = tea
Ann either has the cat or drinks tea, but not both. => Ann = cat xor Ann = tea
Ann drinks tea and keeps a cat. => Ann = tea and Ann = cat
Ann drinks tea, keeps a cat and lives in the red house. => Ann = tea and Ann = cat and Ann = red
Ann drinks tea but doesn't keep a cat. => Ann = tea and Ann != cat
Ann doesn't drink tea and keeps a cat. => Ann != tea and Ann = cat
Ann drinks tea, not milk. => Ann = tea and Ann != milk
Ann drinks tea and Ben keeps a cat. => Ann = tea and Ben = cat
Ann drinks tea; Ben does not keep a cat. => Ann = tea and Ben != cat
Ann drinks tea. Ben keeps a cat. => Ann = tea and Ben = cat
Ann, who keeps a cat, drinks tea. => Ann = cat and Ann = tea
Ann, who has no cat, drinks tea. => Ann != cat and Ann = tea
Ann (the cat owner) is not in house 2. => Ann = cat and Ann != 2
The Dane in the red house doesn't drink tea. => dane = red and dane != tea
The man who drinks tea and keeps a cat is in house 1. => tea = cat and tea = 1
Ann lives next to the Dane, who drinks tea. => dane = tea and |Ann - dane| = 1
Ann lives next to the Dane and drinks tea. => |Ann - dane| = 1 and Ann = tea
Ann lives next to the Danish tea drinker. => dane = tea and |Ann - dane| = 1
If Ann drinks tea, then Ben has the cat. => Ann != tea or Ben = cat
Ben has the cat if Ann does not drink tea. => Ann = tea or Ben = cat
Ann drinks tea if and only if Ben has the cat. => not (Ann = tea xor Ben = cat)
Ann is in the first house. => Ann = 1
Ann lives in house #3. => Ann = 3
Ann lives in house number two. => Ann = 2
Ann is in position one. => Ann = 1
The person at the 2nd position drinks tea. => tea = 2
At the fourth position is the person who likes chess. => chess = 4
House 5 is not red. => red != 5
Ann is third. => Ann = 3
Ann is last. => Ann = 5
Ann lives in the last house. => Ann = 5
Ann is second from the right. => Ann = 4
Ann is in the second house from the left. => Ann = 2
Ann lives in the first house on the left. => Ann = 1
Ann is in the second-to-last house. => Ann = 4
Ann lives in the rightmost house. => Ann = 5
Ann is at the left end of the row. => Ann = 1
Ann lives right in the middle. => Ann = 3
Ann is exactly in the centre. => Ann = 3
Ann is at one of the ends. => Ann = 1 or Ann = 5
At one of the ends is the man who drinks tea. => tea = 1 or tea = 5
Ann does not live at either end. => Ann != 1 and Ann != 5
Ann is in the first or the last house. => Ann = 1 or Ann = 5
Ann is in house 2 or 4. => Ann = 2 or Ann = 4
Ann is not in the first or second position. => Ann != 1 and Ann != 2
Ann lives in an odd-numbered house. => Ann % 2 = 1
Ann's house number is even. => Ann % 2 = 0
Ann and Ben live at opposite ends of the street. => |Ann - Ben| = 4
Ann and Ben have different parity positions. => Ann % 2 != Ben % 2
Ann is exactly to the left of Ben. => Ann = Ben - 1
Ann is on the immediate right of Ben. => Ann = Ben + 1
Ann is just to the right of the red house. => Ann = red + 1
Ann is Ben's left-hand neighbour. => Ann = Ben - 1
Ann sits on Ben's immediate right. => Ann = Ben + 1
Ann is somewhere to the left of Ben. => Ann < Ben
Ann is not anywhere to the right of Ben. => not (Ann > Ben)
Ann lives two houses to the left of Ben. => Ann = Ben - 2
Ann lives at least two houses to the right of Ben. => Ann >= Ben + 2
Ann lives immediately before Ben. => Ann = Ben - 1
Ann is right after Ben. => Ann = Ben + 1
Ann stands somewhere behind Ben. => Ann > Ben
Ann is two places ahead of Ben. => Ann = Ben - 2
Ann lives in a higher-numbered house than Ben. => Ann > Ben
The house directly to the left of the red house is green. => green = red - 1
Directly to the right of Ann lives the Dane. => dane = Ann + 1
The man who lives next to Ann drinks tea. => |tea - Ann| = 1
Ann's neighbor drinks tea. => |tea - Ann| = 1
Ann has a neighbour who drinks tea. => |Ann - tea| = 1
Ann lives next door to Ben. => |Ann - Ben| = 1
Ann does not sit beside Ben. => |Ann - Ben| != 1
Ann and Ben are not neighbours. => |Ann - Ben| != 1
Ann and Ben live in adjacent houses. => |Ann - Ben| = 1
Ann is next to Ben or Cy. => |Ann - Ben| = 1 or |Ann - Cy| = 1
Ann is not next to Ben or Cy. => |Ann - Ben| != 1 and |Ann - Cy| != 1
Ann is next to neither Ben nor Cy. => |Ann - Ben| != 1 and |Ann - Cy| != 1
Ann is next to both Ben and Cy. => |Ann - Ben| = 1 and |Ann - Cy| = 1
There is one house between Ann and Ben. => |Ann - Ben| = 2
There are exactly two people between Ann and the cat. => |Ann - cat| = 3
There is at least one house between Ann and Ben. => |Ann - Ben| >= 2
Between Ann and Ben there are two houses. => |Ann - Ben| = 3
Ann and Ben are separated by one house. => |Ann - Ben| = 2
Ann lives two doors away from Ben. => |Ann - Ben| = 2
Ann and Ben live three houses apart. => |Ann - Ben| = 3
Ann is somewhere between Ben and Cy, in that order. => Ben < Ann and Ann < Cy
Ann is between Ben and Cy. => (Ben < Ann and Ann < Cy) or (Cy < Ann and Ann < Ben)
Ann's house number is greater than Ben's. => Ann > Ben
The position of Ann is 2 less than the position of Ben. => Ann = Ben - 2
Ann lives in a house somewhere to the left of Ben. => Ann < Ben
Ann lives in a house between Ben and Cy, in that order. => Ben < Ann and Ann < Cy
Ann is the only one who drinks tea. => Ann = tea
ann drinks tea. ben keeps a cat. => Ann = tea and Ben = cat
Ann and Ben drink tea and milk, respectively. => Ann = tea and Ben = milk
Ann is in one of the first two houses. => Ann <= 2
Ann is among the last two. => Ann > 3
Ann and Ben are somewhere left of Cy and Dee. => Ann < Cy and Ann < Dee and Ben < Cy and Ben < Dee
Ann is older than Ben. => age(Ann) > age(Ben)
Ann is no older than Ben. => not (age(Ann) > age(Ben))
Ann is five years younger than the cat owner. => age(Ann) = age(cat) - 5
Ann is older than Ben by 10 years. => age(Ann) = age(Ben) + 10
Ann is at least 10 years older than Ben. => age(Ann) >= age(Ben) + 10
Ann is twice as old as Ben. => age(Ann) = 2 * age(Ben)
Ann is older than 28. => age(Ann) > 28
Ann is at least 30 years old. => age(Ann) >= 30
Ann and Ben are 5 years apart. => |age(Ann) - age(Ben)| = 5
The age of the cat owner is 5 more than the age of Ben. => age(cat) = age(Ben) + 5
The person whose pet is cat has a higher age than the person whose name is Ben. => age(cat) > age(Ben)
The oldest person drinks tea. => "40" = tea
The second youngest lives next to Ann. => |"25" - Ann| = 1
Ann is the tallest. => Ann = "very tall"
Ann, the Dane and the cat owner are three different people. => Alldiff(Ann, dane, cat)
Ann, the Dane, and the cat all live in different houses. => Alldiff(Ann, dane, cat)
Of Ann and Ben, one has the cat and the other drinks tea. => (Ann = cat and Ben = tea) or (Ben = cat and Ann = tea)
""",
) + table(
    GRID,
    """
The lemon cake costs 50 cents more than Marsh's cake. => prices(lemon) = prices("Bo Marsh") + 0.5
The plum cake sold for $1 less than the black and white one. => prices(plum) = prices("black & white") - 1
The plum cake was cheaper than May's. => prices(plum) < prices(May)
The plum cake is more expensive than the carrot cake. => prices(plum) > prices(carrot)
The $5 cake weighs less than the plum cake. => weights("$5.00") < weights(plum)
The 4-pound cake was baked by Quill. => "4 lbs" = "Mr. Quill"
Ada's cake is 2 pounds heavier than the plum cake. => weights("Ada Lovell") = weights(plum) + 2
The plum cake came out half an hour after the lemon cake. => times(plum) = times(lemon) + 30
The plum cake came out an hour earlier than the lemon cake. => times(plum) = times(lemon) - 60
The plum cake was ready at 9 a.m. => plum = "9:00am"
The plum cake finished two places ahead of the lemon cake. => places(plum) = places(lemon) - 2
The plum cake ranked higher than the lemon cake. => places(plum) < places(lemon)
The plum cake won 2nd place. => plum = second
The plum cake finished last. => plum = fourth
The plum recipe is 5 years older than the lemon one. => years(plum) = years(lemon) - 5
The plum one sells for more than the lemon one. => prices(plum) > prices(lemon)
The plum one costs more than the lemon one. => prices(plum) > prices(lemon)
The cheapest cake is not the heaviest. => "$4.50" != "8 lbs"
The plum cake costs more than $5. => prices(plum) > prices("$5.00")
The plum cake costs less than $5.25. => prices(plum) < 5.25
The four cakes are the plum, May's, the 1990 one and the $6 one. => Alldiff(plum, May, "1990", "$6.00")
""",
) + table(
    CALENDAR,
    """
Ann's is larger than Ben's. => size(Ann) > size(Ben)
Ann dived 100 feet higher up than Ben. => depth(Ann) = depth(Ben) - 100
Ann scored 3 tenths of a point less than Ben. => score(Ann) = score(Ben) - 0.3
Ann left 2 months after Ben. => Ann = January and Ben = November
Ann is the one born after Ben. => (Ann = December and Ben = November) or (Ann = January and Ben = November) or (Ann = January and Ben = December)
Ann came in Dec. => Ann = December
""",
)  # fmt: skip

REFUSED = table(
    STREET,
    """
Ann lives in the gren house. => Did you mean "green"?
Ann in the gren house drinks tea. => Did you mean "green"?
Ann in the purple house drinks tea. => "purple"
Ann drinks tea with Zoe. => "Zoe"
Ann has a parrot and a cat. => "parrot"
Ann has two cats. => "two"
Ann has 20 cats. => "Ann has 20 cats"
Ann is 33. => "33"
Ann lives in house 6. => numbered 1 to 5
Ann drinks tea unless Ben has the cat. => "unless"
Ann drinks tea only if Ben has the cat. => "only if"
Ben is Ann's only neighbour. => "only"
Ann lives only next to Ben. => "only"
Ann might drink tea. => "might"
Ann used to drink tea. => "used"
Ann no longer drinks tea. => "no longer"
Ann rarely drinks tea. => "rarely"
Ann drinks everything except tea. => "except"
Ann drinks anything besides tea. => "besides"
Ann says that Ben drinks tea. => "says"
Nobody next to Ann drinks tea. => "Nobody"
No one next to Ann drinks tea. => "No"
The man who doesn't drink tea has a cat. => n't"
Ann has a neighbour who doesn't drink tea. => n't"
Ann's neighbours don't drink tea. => n't"
Ann isn't the Dane who drinks tea. => n't"
Ann doesn't not drink tea. => "not"
Ann does not drink both tea and milk. => "not drink both"
Ann lives next to the man who drinks tea and keeps a cat. => more than one way
Ann lives next to Ben and he drinks tea. => "he"
She drinks tea in the red house. => "She"
Ann lives opposite the red house. => "opposite"
Ann lives near the cat. => "near"
Ann lives uphill from the cat. => "lives uphill"
Ann lives far from Ben. => "far"
Ann lives closer to Ben than to Cy. => "closer"
Ann visits the red house. => "visits"
Ann admires the man who drinks tea. => "admires"
Ann hates the dog owner. => "hates"
The cat owner admires Ann. => "admires"
The cat owner talks to the Dane. => "talks to"
The man who admires the dog owner drinks tea. => "admires"
Ann's brother drinks tea. => "brother"
A friend of Ann drinks tea. => "friend"
Ann is richer than Ben. => "richer than"
Ann is happier than the cat owner. => "than"
Ann has more cats than Ben. => "more"
Ann eats more than Ben. => "more than"
Ann is about 30. => "about 30"
Ann is almost 30. => "almost"
Ann is 3 times older than Ben. => "times"
Ann lives on the left. => "on the left"
Ann lives in the left half. => "left"
Ann is on the same side as the cat. => "same"
Ann and Ben own the cat and the dog. => "and"
Ann drinks tea and Ben has the cat or Cy is Danish. => unclear how
The older of Ann and Ben drinks tea. => "older"
The oldest of Ann and Ben drinks tea. => "oldest"
Ann arrived 5 years before Ben. => "5 years before"
Ann drinks tea and is happy. => "happy"
Ann is as old as Ben. => "as old as"
Ann beat Ben. => "beat"
Ann envies the cat owner. => "envies"
Ann gave up tea. => "gave"
Ann is off tea. => "off"
Ann passed on the tea. => "passed"
Ann doesn't drink tea and have the cat. => n't"
Ann is no stranger to tea. => "no stranger"
Ann is not much older than Ben. => "not much"
Ann is older than Ben but not Cy. => "not"
Ann is between 20 and 30 years old. => "between"
Ann is next to Ben in age. => "in age"
Ann is in her 30s. => "s"
Ann should drink tea. => "should"
Ann is a tea hater. => "hater"
The tea-free house is red. => "free"
Ann is averse to tea. => "averse"
Ann is too young for coffee. => "too young"
Ann's shoe size is greater than Ben's. => "greater than"
Ann asuu vieressa cat. => "asuu"
Ann is Ben. => "Ann is Ben"
Ann is happy. => two values
Ann drinks tea, I think, or not. => "think"
Ann drank tea on her first visit. => "first visit"
""",
) + table(
    GRID,
    """
The plum cake costs 10 percent more than the lemon cake. => "10 percent more than"
The plum cake has more layers than the lemon cake. => "more layers than"
The plum cake costs between $5 and $6. => "between"
The plum cake outsold the lemon cake. => "outsold"
The plum and lemon cakes cost $10 in total. => "total"
Bo saved $1 more than May. => "$1 more than"
The plum cake is closer to the top than the lemon cake. => which way
The plum cake is $1 more economical than the lemon cake. => which way
The plum cake costs $7. => "7"
The plum cake costs half as much again as the lemon cake. => "half"
The plum cake is the most economical. => which way
The plum cake had the best price. => "best"
The plum cake was ready by 10:00am. => "by"
The plum cake costs upwards of $5. => "upwards"
The plum cake has an odd-numbered ticket. => "odd-numbered ticket"
The plum cake weighs 5 lbs. => "5"
The plum cake may be Bo's. => "may"
""",
)  # fmt: skip


@pytest.mark.parametrize(("header", "sentence", "notation"), READ)
def test_a_sentence_is_read(header, sentence, notation):
    puzzle = parse(f"{header}1. {sentence}")
    assert [clue.formula for clue in puzzle.clues] == [puzzle.notation.parse(notation)]


@pytest.mark.parametrize(("header", "sentence", "fault"), REFUSED)
def test_a_sentence_is_refused(header, sentence, fault):
    with pytest.raises(PuzzleError) as caught:
        parse(f"{header}1. {sentence}")
    assert fault in caught.value.message.split(" Reword")[0]
    assert caught.value.line == header.count("\n") + 1
    assert "notation" in caught.value.message


def test_no_phrase_is_hidden_by_its_signs(monkeypatch):
    """The words that a phrase waits for only save time."""

    def kinds():
        marked = (symbols.tag(case.values[1], EntityLinker([])) for case in READ + REFUSED)
        return [[(symbol.kind, symbol.words) for symbol in each.symbols] for each in marked]

    hurried = kinds()
    every = [(phrase.kind, symbols._compiled(phrase.pattern)) for phrase in vocabulary.PHRASES]
    monkeypatch.setattr(symbols, "_phrases", lambda *_: every)
    assert kinds() == hurried


def test_the_order_of_the_phrases_does_not_count(monkeypatch):
    def kinds():
        marked = (symbols.tag(case.values[1], EntityLinker([])) for case in READ + REFUSED)
        return [[(s.kind, s.words, s.details) for s in each.symbols] for each in marked]

    as_listed = kinds()
    monkeypatch.setattr(vocabulary, "PHRASES", vocabulary.PHRASES[::-1])
    assert kinds() == as_listed


def test_the_documented_examples():
    page = (Path(__file__).parents[2] / "docs" / "english.md").read_text(encoding="utf-8")
    header = re.search(r"```text\n(.*?)```", page, re.S)[1]
    examples = re.findall(r"\| ([A-Z][^|]*\.) \| `(.*)` \|", page)
    assert len(examples) > 20
    for sentence, notation in examples:
        assert parse(header + sentence).clues[0].notation == notation.replace("\\|", "|")


def test_a_clue_that_names_only_numbers_is_not_taken_for_the_story():
    start = "name: Ann, Ben\nage: 20, 30\n1. Ann is in house 1.\n2. "
    puzzle = parse(start + "The person whose age is 20 lives in an even-numbered house.")
    assert puzzle.clues[1].notation == '"20" % 2 = 0'
    assert len(parse(start + "The houses are numbered 1 to 2.").clues) == 1
    with pytest.raises(PuzzleError):
        parse(start + "The people are numbered by age.")


def test_an_everyday_verb_is_no_misspelled_value():
    puzzle = parse("name: Ann, Ben\nfood: lime, pear\nAnn does not like pear.")
    assert puzzle.clues[0].notation == "Ann != pear"
