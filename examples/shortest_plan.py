"""Measure four litres with jugs of five and three, in the fewest moves."""

from relational import conde, cons, eq, lall, num, relation, run, var, vars


@relation
def move(before, name, after):
    big, small, new_big, new_small = vars(4)
    none_spilt = num(new_big) + new_small == num(big) + small
    return lall(
        eq((before, after), ((big, small), (new_big, new_small))),
        conde(
            [eq(name, "fill the big jug"), eq(after, (5, small))],
            [eq(name, "fill the small jug"), eq(after, (big, 3))],
            [eq(name, "empty the big jug"), eq(after, (0, small))],
            [eq(name, "empty the small jug"), eq(after, (big, 0))],
            [eq(name, "pour big into small"), (num(big) + small).min(3) == new_small, none_spilt],
            [eq(name, "pour small into big"), (num(big) + small).min(5) == new_big, none_spilt],
        ),
    )


@relation(tabled="min")
def reach(jugs, best):
    """`best` is a number of moves and then those moves, last first. The table keeps the least."""
    before, name, count, fewer, earlier = vars(5)
    return conde(
        [eq(jugs, (0, 0)), eq(best, (0, ()))],
        [
            reach(before, (fewer, earlier)),
            move(before, name, jugs),
            num(count) == num(fewer) + 1,
            eq(best, (count, cons((name, jugs), earlier))),
        ],
    )


if __name__ == "__main__":
    count, moves = vars(2)
    [plan] = run(1, moves, reach((4, var()), (count, moves)), minimize=count)
    print(len(plan), "moves")
    for name, jugs in reversed(plan):
        print(f"{name:20} {jugs}")
