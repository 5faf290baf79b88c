"""A comparison holds of just those pairs of values that a person would pick."""

import pytest

from relational.reading import parse

# The values, rising. What is said of Ann and Ben. How many steps Ann is up the list, or < or >.
CASES = """
months: November 2010, January 2011, March 2011 | left 2 months before Ben | -1
months: May 2011, June 2012, July 2013 | left 13 months after Ben | 1
dates: 27 February 2012, 1 March 2012, 4 March 2012 | left 3 days after Ben | 1
dates: 2011-12-25, 2012-01-01, 2012-01-08 | left a week before Ben | -1
times: 11:00, 12:30, 1:00 | left before Ben | <
lengths: 2:45, 3:00, 3:15 | sang 15 seconds longer than Ben | 1
times: 8:00am, 9:30am, 11:00am | left an hour and a half after Ben | 1
times: 9:00am, 9:15am, 9:30am | left a quarter of an hour before Ben | -1
times: 9:00am, 9:30am, 10:00am | left .5 hours before Ben | -1
days: June 3rd, June 10th, June 17th | left a fortnight after Ben | 2
wages: $10/hr, $12/hr, $14/hr | earns 2 dollars an hour more than Ben | 1
speeds: 20 mph, 30 mph, 40 mph | drove 10 miles per hour faster than Ben | 1
prices: $1.50, $2.00, $2.50 | paid 50¢ less than Ben | -1
grades: 88%, 91%, 94% | scored 3 points higher than Ben | 1
rooms: 101, 102, 103 | has a room number 2 higher than Ben | 2
years: 1975, 1982, 1989 | was last seen 7 years after Ben | 1
heights: 5'10", 6'0", 6'2" | is 2 inches taller than Ben | 1
heights: 5 ft 9 in, 6 ft 0 in, 6 ft 3 in | is not as tall as Ben | <
salaries: $54K, $58K, $62K | earns $4,000 more than Ben | 1
budgets: $1M, $2M, $3M | spent $2M less than Ben | -2
bids: £20, £25, £30 | paid 5 pounds less than Ben | -1
ratings: 4 stars, 4.5 stars, 5 stars | got half a star more than Ben | 1
centuries: 12th century, 13th century, 14th century | is older than Ben | <
years: 200 years ago, 300 years ago, 400 years ago | is older than Ben | >
years: 200 years ago, 300 years ago, 400 years ago | lived 100 years before Ben | 1
decades: 1950s, 1960s, 1970s | is a decade older than Ben | -1
lanes: 5, 6, 7 | bowls one lane to the left of Ben | -1
ages: 7, 9, 11 | was born before Ben | >
ranks: 1, 2, 3 | has a higher rank than Ben | <
ranks: 1, 2, 3 | has a higher rank number than Ben | >
chart positions: 3, 6, 9 | charted 3 places higher than Ben | -1
places: first, second, third | beat Ben | <
places: first, second, third | lost to Ben | >
places: first, second, third | immediately follows Ben | 1
points: 10, 20, 30 | beat Ben by 10 points | 1
golf scores: 68, 70, 72 | finished ahead of Ben | <
golf scores: 68, 70, 72 | beat Ben by 2 strokes | -1
weights: 5 kg, 6 kg, 7 kg | outweighs Ben by 2 kg | 2
floors: 2nd, 3rd, 4th | is one floor down from Ben | -1
depths: 10 ft, 20 ft, 30 ft | swam further up than Ben | <
depths: 10 ft, 20 ft, 30 ft | swam in shallower water than Ben | <
latitudes: 41° N, 43° N, 45° N | is further north than Ben | >
latitudes: 41° S, 43° S, 45° S | is further north than Ben | <
lows: -5°F, 0°F, 5°F | was 5 degrees colder than Ben | -1
home runs: 4, 7, 10 | hit 3 more home runs than Ben | 1
totals: 4, 7, 10 | ran 6 fewer laps than Ben | -2
oranges: 4, 7, 10 | has more oranges than Ben | >
calories: 350, 400, 450 | is higher in calories than Ben | >
economy: 24 MPG, 28 MPG, 32 MPG | gets 4 more miles per gallon than Ben | 1
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_a_comparison(case):
    listing, said, expected = case.split(" | ")
    category = listing.partition(":")[0]
    puzzle = parse(f"{listing}\nname: Ann, Ben, Cy\n1. Ann {said}.")
    values = puzzle.categories[category]
    found = set()
    for rows in puzzle.solutions():
        place = {row["name"]: values.index(row[category]) for row in rows}
        found.add(place["Ann"] - place["Ben"])
    assert found == ({"<": {-1, -2}, ">": {1, 2}}.get(expected) or {int(expected)})


@pytest.mark.parametrize(
    ("story", "sentence", "notation"),
    [
        ("They ran a race.", "Ann beat Ben.", "Ann < Ben"),
        ("They ran a race.", "Ann was slower than Ben.", "Ann > Ben"),
        ("They ran a race.", "Ann won the race.", "Ann = 1"),
        ("They wait in a queue.", "Ann is closer to the front than Ben.", "Ann < Ben"),
        ("They wait in a queue.", "Ann is at the back.", "Ann = 3"),
        ("They wait in a queue.", "One child stands between Ann and Ben.", "|Ann - Ben| = 2"),
        ("They wait in a queue.", "Ann immediately precedes Ben.", "Ann = Ben - 1"),
        ("Each has a different floor.", "Ann lives beneath Ben.", "Ann < Ben"),
        ("They are on one team.", "Ann is the center.", "Ann = center"),
    ],
)
def test_the_story_tells_what_the_order_is(story, sentence, notation):
    puzzle = parse(f"{story}\nname: Ann, Ben, Cy\nrole: center, guard, wing\n1. {sentence}")
    assert puzzle.clues[0].notation == notation
