"""Nothing is taken on trust: a text is read as a person would read it, or refused."""

# ruff: noqa: E501

import pytest

from relational.puzzle.errors import PuzzleError
from relational.reading import parse
from tests.reading.test_pastes import cases, paste

DAYS = "name: Ida, Jon, Kit / day: Monday, Tuesday, Wednesday"
PETS = "name: Ida, Jon, Kit / pet: cat, dog, fish"
BOTH = "name: Ida, Jon, Kit / drink: cider, tea, milk / pet: cat, dog, fish"
ROW = "Three houses stand in a row. / name: Ida, Jon, Kit"
DRINKS = "name: Ida, Jon, Kit / drink: cider, tea, milk / 1. Ida drinks tea. / 2. Jon drinks milk."

POINTS = "name: Ida, Jon, Kit / score: 10 points, 20 points, 30 points"

CHAIN = "Ida {0} Jon. / Jon {0} Kit."
NAMES = "name: Ida, Jon, Kit"

REFUSED = cases(f"""
{NAMES} / change: $1, $2, $3 / {CHAIN.format("spent more than")} => direction of "more than"
{NAMES} / faults: 0, 4, 8 / {CHAIN.format("placed higher than")} => direction
{NAMES} / years of service: 5, 10, 15 / {CHAIN.format("started before")} => direction
{NAMES} / shelf: 1, 2, 3 / {CHAIN.format("is above")} => direction
The lowest score wins. / {NAMES} / score: 70, 72, 74 / {CHAIN.format("beat")} => "beat"
The week begins on Sunday. / {NAMES} / day: Monday, Friday, Sunday / {CHAIN.format("came before")} => direction
{NAMES} / destination: Rome, Oslo, Paris / Ida flew from Rome. / Jon flew to Oslo. => "from"
{NAMES} / gift received: book, pen, mug / Ida bought the book. / Jon received the pen. => bought
{NAMES} / team: Lions, Bears, Hawks / Ida played the Lions. / Jon plays for the Bears. => played
{NAMES} / allergy: nuts, eggs, milk / Ida eats nuts. / Jon has the eggs allergy. => eats
{NAMES} / distance to go: 1 km, 2 km, 3 km / {CHAIN.format("has walked farther than")} => direction
{NAMES} / age: 8, 9, 10 / Ida was 9 last year. / Jon is 8. => last year
{NAMES} / job: nurse, vet, chef / Ida is the nurse's patient. / Jon is the vet. => patient
{NAMES} / town: York, Hull, Bath / Ida moved from York. / Jon lives in Hull. => "from"
{PETS} / Ida is looking after the cat for its owner. / Jon has the dog. => owner
{PETS} / Ida has a dog of her own, though she likes the cat too. / Jon has the fish. => clue 1
{ROW} / Ida started first. / Jon finished second. => started
{PETS} / Ida's pet likes the cat. / Jon has the dog. => likes
{ROW} / Ida has two people in front of her. / Jon is ahead of Kit. => could never be true
Ida and Jon swapped pets later. / {PETS} / Ida has the cat. / Jon has the dog. => swapped
The list was lost. / {PETS} / Ida lost the cat. / Jon has the dog. => lost
{PETS} / Ida lives with the cat owner. / Jon has the dog. => lives with
{PETS} / Ida and the cat owner came together. / Jon has the dog. => clue 1
{PETS} / Ida prefers her pet to the cat. / Jon has the dog. => to
They like to tease strangers. / {PETS} / Ida has the cat. / Jon has the dog. => tease
{PETS} / Ida's pet is like a cat. / Jon has the dog. => like
{DAYS} / Ida left town on Monday. / Jon came on Tuesday. => left
Today is opposite day. / {PETS} / Ida has the cat. / Jon has the dog. => opposite
{PETS} / Ida Sold The Cat. / Jon has the dog. => Sold
{PETS} / Years ago, Ida had the cat. / Jon has the dog. => Years
{PETS} / The following are false: / Ida has the cat. / Jon has the dog. => false
{PETS} / 1. Ida has the cat. That is a myth. / 2. Jon has the dog. => myth
The reporter got everything backwards. / {PETS} / Ida has the cat. / Jon has the dog. => backwards
{DAYS} / Ida was on leave on Monday. / Jon came on Tuesday. => leave
{DAYS} / Ida gave Monday a miss. / Jon came on Tuesday. => gave
name: Ida, Jon, Kit / age: 20, 30, 40 / Ida seems older than Jon. / Kit is 20. => seems
name: Ida, Jon, Kit / age: 20, 30, 40 / Ida has 20 stamps. / Jon is 30. => stamps
name: Ida, Jon, Kit / age: 20, 30, 40 / Ida has a 20 year old son. / Jon is 30. => son
name: Ida, Jon, Kit / hobby: chess, rowing, baking / sport: golf, rowing, judo / Ida plays chess. / Jon is rowing. / Ida plays golf. / Kit does judo. => "hobby" or "sport"
{POINTS} / Ida needed 10 points. / Jon scored more than Kit. => needed
{POINTS} / Ida gave 10 points. / Jon scored 20 points. => gave
{POINTS} / Ida asked for 10 points. / Jon scored 20 points. => asked for
{POINTS} / Ida was to get 10 points. / Jon scored 20 points. => "to"
{DAYS} / Ida was ready for Tuesday. / Jon came on Monday. => "for"
{DAYS} / Ida packed for Tuesday. / Jon came on Monday. => "for"
{DAYS} / Ida was to have come on Monday. / Jon came on Tuesday. => "to"
{DAYS} / Ida had to come on Monday. / Jon came on Tuesday. => "to"
{DAYS} / Ida took after Jon. / Kit came on Monday. => took
{PETS} / Ida takes after the cat owner. / Jon has the dog. => takes
{PETS} / Ida is about to get a cat. / Jon has the dog. => "to"
{PETS} / Ida likes the cat least. / Jon has the dog. => least
{PETS} / Ida feeds the cat the most. / Jon has the dog. => most
{PETS} / The cat is liked least by Ida. / Jon has the dog. => least
{PETS} / 1. Ida has the cat. / 2. Jon has the dog. / 3. Kit has one too. => rules
{PETS} / The cat owner came with Ida. / Jon has the dog. => came with
{PETS} / Ida sat with the cat owner. / Jon has the dog. => sat with
{PETS} / Ida called the cat owner. / Jon has the dog. => called
Use the clues. / {DAYS} / Ida did not skip Monday. / Jon came on Tuesday. => skip
name: Ida, Jon, Kit / age: 7, 8, 9 / Ida is the only one older than Jon. => only
{PETS} / The cat owner is not Ida, and she has no fish. / Ida has the dog. => "she"
{DAYS} / Ida tried to come on Monday. / Jon came on Tuesday. => tried
{DAYS} / Ida phoned whoever came on Monday. / Jon came on Tuesday. => phoned
{DAYS} / Ida met the Monday visitor. / Jon came on Tuesday. => met
{PETS} / Ida is the cat owner's guest. / Jon has the dog. => guest
{PETS} / Ida has a model of a cat. / Jon has the dog. => model
{PETS} / Ida had a cat, but sold it. / Jon has the dog. => sold
{PETS} / 1. Ida has the cat. / 2. Jon has the dog. / 3. Kit has no pet. => no pet
{PETS} / 1. Ida has the cat. This is not so. / 2. Jon has the dog. => is not
name: Ida, Jon, Kit / item: lamp, vase, clock / Ida returned the lamp. / Jon bought the vase. => returned
name: Ida, Jon, Kit / job: baker, nurse, pilot / Ida works for a baker. / Jon is the nurse. => works for
name: Ida, Jon, Kit / score: 10, 20, 30 / Ida conceded more than Jon. / Kit scored 10. => conceded
{DAYS} / Ida was absent on Monday. / Jon came on Tuesday. => absent
{DAYS} / Ida is unavailable on Monday. / Jon came before Kit. => unavailable
{DAYS} / Ida is unavailable on Monday. / Jon is unavailable on Tuesday. => unavailable
{DAYS} / Ida came on the eve of Wednesday. / Jon came on Monday. => eve
{DAYS} / Ida came on the eve of Wednesday. / Jon came before Kit. => eve
{DAYS} / Ida cancelled on Monday. / Jon came on Tuesday. => cancelled
{DAYS} / Ida stayed home on Monday. / Jon came on Tuesday. => clue 1
{DAYS} / Ida was out on Monday. / Jon came on Tuesday. => clue 1
{DAYS} / Ida was away on Monday. / Jon came on Tuesday. => clue 1
{DAYS} / Ida was at home on Monday. / Jon came on Tuesday. => clue 1
{DAYS} / Ida was supposed to come on Monday. / Jon came on Tuesday. => clue 1
{DAYS} / Ida planned to come on Monday. / Jon came on Tuesday. => clue 1
{DAYS} / Ida can come on Monday. / Jon came on Tuesday. => clue 1
{DAYS} / Ida had left by Tuesday. / Jon came on Wednesday. => clue 1
{DAYS} / Ida was gone on Monday. / Jon came on Tuesday. => clue 1
{DAYS} / Ida works from Tuesday. / Jon came on Monday. => clue 1
{DAYS} / The one who was absent on Monday is Ida. / Jon came on Tuesday. => clue 1
name: Ida, Jon, Kit / place: first, second, third / Ida hoped for first place. / Jon came second. => clue 1
{PETS} / Ida sold her cat last year. / Jon has the dog. => sold
{PETS} / Ida had a cat last year. / Jon has the dog. => clue 1
{PETS} / Ida once had a cat. / Jon has the dog. => clue 1
{PETS} / Ida would love a cat. / Jon has the dog. => would
{PETS} / Ida wants a cat. / Jon doesn't have the dog. => wants
{PETS} / Ida gave her cat away. / Jon has the dog. => clue 1
{PETS} / Ida has a cat allergy. / Jon has the dog. => allergy
{PETS} / Ida has a toy cat. / Jon has the dog. => toy
{PETS} / Ida has a picture of a cat. / Jon has the dog. => picture
{PETS} / Ida saw the cat. / Jon has the dog. => saw
{PETS} / Ida is yet to own a cat. / Jon has the dog. => clue 1
{PETS} / Ida's landlord has the cat. / Jon has the dog. => landlord
{PETS} / Ida's cat died. / Jon has the dog. => clue 1
{PETS} / Ida bought the cat for a friend. / Jon has the dog. => clue 1
{PETS} / The cat sitter is Ida. / Jon has the dog. => sitter
{PETS} / The cat bit Ida. / Jon has the dog. => bit
{PETS} / The cat was sold by Ida. / Jon has the dog. => sold
{PETS} / The cat was seen by Ida. / Jon has the dog. => seen
{PETS} / Ida is like the cat owner. / Jon has the dog. => clue 1
{PETS} / Ida has the cat. / The dog owner wears glasses. => glasses
{PETS} / Ida has the cat. / Jno has the dog. => Did you mean "Jon"
{PETS} / The dog owner is a girl. / Jon doesn't have the cat. => girl
{PETS} / The girl with the cat is not Ida. => girl
{BOTH} / Ida drinks cider at the cat owner's. / Jon has the dog. / Kit drinks tea. => clue 1
{BOTH} / Ida bought the cat owner a cider. / Jon has the dog. / Kit drinks tea. => clue 1
name: Ida, Jon, Kit / color: red, green, blue / time: 20 minutes, 25 minutes, 30 minutes / Ida trained with the runner in red. / Jon wore green. / Ida took 20 minutes. / Jon took 25 minutes. => clue 1
name: Ida, Jon, Kit / job: baker, nurse, pilot / pet: cat, dog, fish / Ida came with the baker. / Jon is the nurse. / Ida has the cat. / Jon has the dog. => clue 1
They sit round a campfire, and each is next to the other two. / name: Ida, Jon, Kit / Ida is next to Jon. / Jon is next to Kit. / Kit is next to Ida. => story
Every label is mistaken. / box: A, B, C / fruit: fig, plum, pear / A has the fig. => story
Each grows two vegetables. / name: Ida, Jon, Kit / vegetable: pea, bean, leek / Ida grows peas. => story
name: Laura, Jon, Kit / pet: cat, dog, fish / Lora has the cat. / Jon has the dog. => Did you mean "Laura"
""")  # fmt: skip


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_a_word_that_may_mean_something_else_is_refused(text, cause):
    with pytest.raises(PuzzleError) as caught:
        parse(paste(text))
    assert cause in caught.value.message.partition(" Reword")[0]


SOLVED = cases(f"""
{NAMES} / laps: 3, 4, 5 / Ida ran more laps than Jon. / Jon ran more laps than Kit. => Kit 3; Jon 4; Ida 5
{NAMES} / change: $1, $2, $3 / Ida has more change than Jon. / Kit has $3. => Jon $1; Ida $2; Kit $3
{POINTS} / Ida came last. / Jon scored more than Kit. => Ida 10 points; Kit 20 points; Jon 30 points
{PETS} / Also, Ida likes the cat best. / We know that Jon would never own a fish. => Ida cat; Jon dog; Kit fish
name: Ida, Jon, Kit / hobby: chess, golf, yoga / Ida is the golfer. / Jon does yoga. => Ida golf; Jon yoga; Kit chess
{DAYS} / Ida is scheduled for Tuesday. / Jon has an appointment for Monday. => Jon Monday; Ida Tuesday; Kit Wednesday
{POINTS} / Ida scored least. / Jon has 20 points. => Ida 10 points; Jon 20 points; Kit 30 points
name: Ida, Jon, Kit / fruit: apple, / pear, plum. Now read on. / Ida has the plum. / Jon has the pear. => Ida plum; Jon pear; Kit apple
{PETS} / 1. Ida has the cat. / 2. Snails are molluscs. / 3. Jon has the dog. => Ida cat; Jon dog; Kit fish
{DAYS} / Ida arrived on Monday morning. / Jon performed on Tuesday. => Ida Monday; Jon Tuesday; Kit Wednesday
{DAYS} / Ida's appointment is on Monday. / Jon's lesson was on Tuesday. => Ida Monday; Jon Tuesday; Kit Wednesday
{DAYS} / Ida went shopping on Monday. / Jon came on Tuesday. => Ida Monday; Jon Tuesday; Kit Wednesday
{DAYS} / Ida visited the day before Jon. / Kit came on Monday. => Kit Monday; Ida Tuesday; Jon Wednesday
name: Ida, Jon, Kit / place: first, second, third / Ida took first place. / Jon came second. => Ida first; Jon second; Kit third
{PETS} / Ida owns a fluffy little cat. / Jon adopted the dog. => Ida cat; Jon dog; Kit fish
{PETS} / Ida has a cat called Whiskers. / Jon walks his dog every day. => Ida cat; Jon dog; Kit fish
{PETS} / Ida is the proud owner of a cat. / Jon chose the dog. => Ida cat; Jon dog; Kit fish
{PETS} / Ida has the cat. / Jon has the dog. / Snails are molluscs. / The dog owner wears glasses. => Ida cat; Jon dog; Kit fish
{PETS} / Ida has the cat. / Jon has the dog. / Who feeds the llama? => Ida cat; Jon dog; Kit fish
{PETS} / The girl with the cat is not Ida. / Jon has the dog. => Ida fish; Jon dog; Kit cat
{BOTH} / Ida is not the tea drinker, and she does not have the cat. / Jon has the dog and drinks cider. => Ida milk fish; Jon cider dog; Kit tea cat
{BOTH} / The three guests will be Ida, the cat owner and the one who drinks tea. / Jon has the dog and drinks tea. / Ida drinks milk. => Ida milk fish; Jon tea dog; Kit cider cat
name: Ida, Jon, Kit / color: red, green, blue / time: 20 minutes, 25 minutes, 30 minutes / Ida wore the red shirt. / Jon wore a green cap. / Ida took 20 minutes. / Jon took 25 minutes. => Ida red 20 minutes; Jon green 25 minutes; Kit blue 30 minutes
name: Ida, Jon, Kit / job: baker, nurse, pilot / pet: cat, dog, fish / Ida is not the baker, and she does not have the cat. / Jon is the nurse, and he has the dog. => Ida pilot fish; Jon nurse dog; Kit baker cat
Five houses stand in a row. / name: Ida, Jon, Kit, Lee, Max / Ida is in house 1. / Kit is in house 5. / Jon is halfway between Ida and Kit. / Lee is somewhere left of Max. => Ida; Lee; Jon; Max; Kit
name: Ida, Jon, Kit / hobby: chess, rowing, baking / Everyone likes a different sport: golf, rowing, judo / Ida likes chess. / Ida likes golf. / Jon likes rowing. / Jon likes baking. => Ida chess golf; Jon baking rowing; Kit rowing judo
name: Ida, Jon, Kit / fruit: apple, pear, / plum. Reading the clues, find who has what. / Ida has the plum. / Jon has the pear. => Ida plum; Jon pear; Kit apple
cat: Ruby, Spot, Star / toy: laser, ball, yarn / Ruby chases the laser light. / Spot likes the yarn. => Ruby laser; Spot yarn; Star ball
cat: Ruby, Spot, Star / toy: laser light, tennis ball, yarn / Ruby likes the laser. / Spot likes the ball. => Ruby laser light; Spot tennis ball; Star yarn
name: Ida, Jon, Kit / price: $10, $12, $14 / Ida paid 2 dollars per share more than Jon. / Kit paid $10. => Kit $10; Jon $12; Ida $14
name: Ida, Jon, Kit / date: March 3, April 17, May 9 / Ida was born 1 month before Jon. / Kit was born in May. => Ida March 3; Jon April 17; Kit May 9
Three children are aged 7 to 9. Their names are Ida, Jon and Kit. / Ida is 8. / Jon is older than Ida. => Kit 7; Ida 8; Jon 9
Ida, Jon and Kit each work one day, from Monday to Wednesday. / Ida works on Tuesday. / Jon works later than Ida. => Kit Monday; Ida Tuesday; Jon Wednesday
name: Ida, Jon, Kit / age: 7-9 / Ida is 8. / Jon is older than Ida. => Kit 7; Ida 8; Jon 9
name: Ida, Jon, Kit / age: 7, 8, 9 / Only Ida is older than Jon. => Kit 7; Jon 8; Ida 9
Three friends baked. / 1. Ida baked the scones. / 2. Jon did not bake the tarts. / 3. Kit did not bake the buns. => Ida scones; Jon buns; Kit tarts
""")  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), SOLVED)
def test_an_ordinary_wording_is_read(text, expected):
    result = parse(paste(text)).solve()
    assert result.status == "unique"
    rows = {frozenset(" ".join(row.values()).split()) for row in result.solutions[0]}
    assert rows == {frozenset(row.split()) for row in expected.split("; ")}


ANSWERED = cases(f"""
{ROW} / Ida and Jon are not sitting together. / Nobody sits to the left of Ida. / Who is in house 2? => [Kit]
{ROW} / Only one person sits to the right of Ida. / Jon is at one of the extreme ends. / Who is in house 2? => [Ida]
In a race, Al finished before Bo but behind Cy. Who finished last? => [Bo]
{PETS} / Ida has the cat. / Jon has the dog. / Who does not have the cat? => [Jon and Kit]
{PETS} / Ida has the cat. / Jon has the dog. / If Ida and Jon swap pets, who has the cat? => []
Children: Ida, Jon, Kit / pet: cat, dog, fish / Ida has the cat. / Jon has the dog. / Who has the fish? => [Kit]
{PETS} / Ida has the cat. / Jon has the dog. / Who feeds the llama? / Who has the fish? => [,Kit]
{ROW} / Ida is in house 1. / Jon is in house 2. / Counting from the right, who is in the first house? => [Kit]
{ROW} / Ida is in house 1. / Jon is in house 2. / Who is in the first house, counting from the right? => [Kit]
{ROW} / Counting from the right, Ida is in the first house. / Jon is in house 2. / Who is in house 1? => [Kit]
{ROW} / Ida is directly left of Jon. / If Kit is in house 1, who is in house 3? => [Jon]
{ROW} / Ida is in house 1. / Jon is in house 2. / Who used to be in house 3? / Who envies the one in house 1? / Who is absent from house 1? => [,,]
name: Ida, Jon, Kit / hobby: chess, rowing, baking / Everyone likes a different sport: golf, rowing, judo / Ida likes chess. / Ida likes golf. / Jon likes judo. / Kit likes baking. / Who is the person who likes rowing? => []
Three friends (one is Ida) each have a pet. / 1. Jon has the dog. / 2. Kit does not have the cat. / 3. Jon does not have the fish. / Who has the cat? => [Ida]
Ida, Jon and Kit have lockers numbered 1 to 3. / Ida has locker 2. / Jon's locker has a higher number than Ida's. / Who has locker 1? => [Kit]
""")  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), ANSWERED)
def test_a_question_is_answered_rightly_or_not_at_all(text, expected):
    assert parse(paste(text)).solve().answers == expected[1:-1].split(",")


BREACHES = """
Each orders at least one drink.
A drink can be ordered more than once.
One drink was not ordered.
Duplicates are allowed.
Two may like the same drink.
Asked what they drank, all three were fibbing.
None of them told the truth.
Every statement below is a fabrication.
All of them were bluffing.
One clue is a red herring.
Nothing below is true.
All three made things up.
Some have no drink.
Not every drink is ordered.
A drink may be shared.
Drinks can repeat.
The drinks need not be different.
Someone has two drinks.
More than one of them may drink tea.
Only one of the statements is true.
Two of them ordered the same thing.
Each ordered a couple of drinks.
One of them drinks nothing.
The opposite of each clue holds.
They then swapped drinks.
It is possible for several people to have one drink.
Take every clue with a pinch of salt.
Their drinks are not necessarily distinct.
Jon always lies.
One drink is left over.
Nobody got the drink that they ordered.
Nobody got what they asked for.
Two are twins and always order alike.
The sisters chose identical drinks.
Kit has one too.
Kit ordered another.
There is a spare drink.
A drink went begging.
The drinks outnumber the guests.
At the end one drink was untouched.
Half of them switched.
One guest is teetotal.
Each of them drinks two of these.
Nobody need have a different drink.
Do not believe the clues.
Take what follows with a pinch of salt.
Clue 2 is a decoy.
All three bluffed.
None of this is accurate.
The same thing can appear more than once.
Any flavour may turn up twice.
Afterwards they all swapped drinks.
A person can order several.
Nobody has a drink with the same initial as their name.
They have since traded drinks.
Each of them is a compulsive storyteller.
The list of drinks is incomplete.
"""


@pytest.mark.parametrize("sentence", BREACHES.strip().splitlines())
@pytest.mark.parametrize("more", ["", " / pet: cat, dog, fish / hat: red, green, blue / age: 7-9"])
def test_a_story_that_may_change_the_rules_stops_the_reading(sentence, more):
    with pytest.raises(PuzzleError, match="line 1: ") as caught:
        parse(paste(f"{sentence}{more} / {DRINKS}"))
    assert caught.value.partial is None


STREET = f"{DRINKS} / 3. Ida is in house 1. / 4. Jon is next to Ida."


@pytest.mark.parametrize(
    "sentence",
    [
        "The houses make a circle.",
        "The last house touches the first.",
        "The numbers run backwards.",
        "One house is empty.",
        "Left and right are as seen from inside the houses.",
    ],
)
def test_a_story_that_may_change_the_street_stops_the_reading(sentence):
    with pytest.raises(PuzzleError, match=r"line 1: .*may change the rules"):
        parse(paste(f"{sentence} / {STREET}"))


@pytest.mark.parametrize(
    "sentence",
    [
        "The houses are numbered 1 to 3 from left to right.",
        "House 1 is on the left and house 3 is on the right.",
        "Left and right are from your point of view.",
        "The houses were built last year.",
        "Each house is home to one person.",
    ],
)
def test_a_story_of_the_usual_street_is_set_aside(sentence):
    assert parse(paste(f"{sentence} / {STREET}")).solve().status == "unique"


HARMLESS = """
Afterwards they all had a chat.
Mum gave each of them one drink.
While they waited, each of them had a drink.
You may need to read the clues more than once.
Three friends met at a cafe on a rainy afternoon.
They all had a lovely time.
No two of them ordered the same drink.
Each ordered a different drink.
Everyone was thirsty.
Nobody shares a drink.
All the clues are true.
Use the clues below to work out who drank what.
They all go to the same school.
Each drink is used only once.
Each has exactly one drink.
Unfortunately the waiter mixed up their orders and can't remember who ordered what.
The three drinks were served at once.
They have been friends for years.
Can you help? Good luck!
None of them drinks the same thing.
Two weeks ago they went out for drinks.
They sat down and chatted.
Each person has only one drink, and no drink is chosen twice.
You may find a grid helpful.
One sunny afternoon they met for a drink.
Can you match each person to a drink?
No one can remember who ordered what.
No drink is ordered by more than one person.
Each drink comes with a straw.
The clues are in no particular order.
Find out which one is having a drink.
"""


@pytest.mark.parametrize("sentence", HARMLESS.strip().splitlines())
def test_a_story_that_keeps_to_the_rules_is_set_aside(sentence):
    assert parse(paste(f"{sentence} / {DRINKS}")).solve().status == "unique"
