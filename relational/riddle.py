"""Einstein's riddle as miniKanren goals.

>>> from relational.riddle import House, houses, riddle
>>> who = var()
>>> run(0, who, riddle(houses), membero(House(who, pet="fish"), houses))
('German',)
"""

from relational.logic import Goal, Term, eq, lall, lefto, membero, nexto, record, relation, var

House = record("House", "nationality color drink cigarette pet")
houses = var("houses")


def clues(houses: Term) -> list[Goal]:
    """The fifteen clues in their published order, and that somebody keeps fish."""
    return [
        membero(House(nationality="Brit", color="red"), houses),
        membero(House(nationality="Swede", pet="dogs"), houses),
        membero(House(nationality="Dane", drink="tea"), houses),
        lefto(House(color="green"), House(color="white"), houses),
        membero(House(color="green", drink="coffee"), houses),
        membero(House(cigarette="Pall Mall", pet="birds"), houses),
        membero(House(color="yellow", cigarette="Dunhill"), houses),
        eq((var(), var(), House(drink="milk"), var(), var()), houses),
        eq((House(nationality="Norwegian"), var(), var(), var(), var()), houses),
        nexto(House(cigarette="Blends"), House(pet="cats"), houses),
        nexto(House(pet="horses"), House(cigarette="Dunhill"), houses),
        membero(House(cigarette="Blue Master", drink="beer"), houses),
        membero(House(nationality="German", cigarette="Prince"), houses),
        nexto(House(nationality="Norwegian"), House(color="blue"), houses),
        nexto(House(cigarette="Blends"), House(drink="water"), houses),
        membero(House(pet="fish"), houses),
    ]


@relation
def riddle(houses: Term) -> Goal:
    """True if `houses` is a street of five houses that fits all the clues."""
    street = (House(), House(), House(), House(), House())
    return lall(eq(street, houses), *clues(houses))
