"""A fair rota for a week. It grants the days off that it can, and then spares people nights."""

from itertools import pairwise

from relational import all_domaino, implieso, lall, num, run, var

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
OFF, EARLY, LATE, NIGHT = range(4)
SHIFTS = ["-", "early", "late", "night"]
NEEDED = {EARLY: 2, LATE: 1, NIGHT: 1}
# The days that each would like to have off.
WISHES = {
    "Ada": ["Sat", "Sun"],
    "Bo": ["Mon", "Sat"],
    "Cy": ["Fri", "Sat", "Sun"],
    "Di": ["Wed"],
    "Eve": ["Sun", "Mon"],
    "Flo": ["Tue"],
}
DISLIKE_NIGHTS = ["Ada", "Cy", "Eve"]


def count(comparisons):
    return sum(map(num, comparisons))


def rota(weeks):
    """True if the weeks, one list of shifts for each person, make a rota."""
    covered = [
        count(num(shift) == kind for shift in day) == people
        for day in zip(*weeks, strict=True)
        for kind, people in NEEDED.items()
    ]
    # Nobody starts earlier than on the day before.
    rested = [
        implieso(num(tomorrow) != OFF, num(tomorrow) >= today)
        for week in weeks
        for today, tomorrow in pairwise(week)
    ]
    loads = [count(num(shift) != OFF for shift in week) for week in weeks]
    fair = [lall(load >= 4, load <= 5) for load in loads]
    domains = [all_domaino(week, range(len(SHIFTS))) for week in weeks]
    return lall(*domains, *covered, *rested, *fair)


if __name__ == "__main__":
    weeks = {name: [var() for _ in DAYS] for name in WISHES}
    refused = count(
        num(weeks[name][DAYS.index(day)]) != OFF for name in WISHES for day in WISHES[name]
    )
    nights = count(num(shift) == NIGHT for name in DISLIKE_NIGHTS for shift in weeks[name])
    [best] = run(1, weeks, rota(list(weeks.values())), minimize=(refused, nights))

    print(" " * 4, *(f"{day:5}" for day in DAYS))
    for name, week in best.items():
        print(f"{name:4}", *(f"{SHIFTS[shift]:5}" for shift in week))
    missed = sum(best[name][DAYS.index(day)] != OFF for name in WISHES for day in WISHES[name])
    print(f"Wishes refused: {missed} of {sum(map(len, WISHES.values()))}")
