"""Einstein's riddle, a goal for each clue. `relational.riddle` offers the same goals to import."""

from relational import eq, lefto, membero, nexto, record, run, var

# A field that is left out is a fresh variable.
House = record("House", "nationality color drink cigarette pet")

houses = [House() for _ in range(5)]
first, _, centre, _, _ = houses
owner = var()

clues = [
    membero(House(nationality="Brit", color="red"), houses),
    membero(House(nationality="Swede", pet="dogs"), houses),
    membero(House(nationality="Dane", drink="tea"), houses),
    lefto(House(color="green"), House(color="white"), houses),
    membero(House(color="green", drink="coffee"), houses),
    membero(House(cigarette="Pall Mall", pet="birds"), houses),
    membero(House(color="yellow", cigarette="Dunhill"), houses),
    eq(centre.drink, "milk"),
    eq(first.nationality, "Norwegian"),
    nexto(House(cigarette="Blends"), House(pet="cats"), houses),
    nexto(House(pet="horses"), House(cigarette="Dunhill"), houses),
    membero(House(cigarette="Blue Master", drink="beer"), houses),
    membero(House(nationality="German", cigarette="Prince"), houses),
    nexto(House(nationality="Norwegian"), House(color="blue"), houses),
    nexto(House(cigarette="Blends"), House(drink="water"), houses),
    membero(House(nationality=owner, pet="fish"), houses),
]

if __name__ == "__main__":
    solutions = run(0, (owner, houses), *clues)
    for who, street in solutions:
        print(f"The {who} owns the fish.\n")
        for number, house in [("house", House._fields), *enumerate(street, 1)]:
            print(f"{number:<7}" + "".join(f"{value:13}" for value in house).rstrip())
    print("\nThis is the only solution." if len(solutions) == 1 else f"{len(solutions)} solutions.")
