"""Knights always tell the truth, and knaves always lie. Which is each of these three?

A: "All of us are knaves."
B: "Exactly one of us is a knight."
"""

from relational import aggregateo, conde, eq, forallo, lall, membero, noto, run, var, vars


def says(speaker, statement):
    """True if the speaker could say this. A statement is any goal."""
    return conde([eq(speaker, "knight"), statement], [eq(speaker, "knave"), noto(statement)])


if __name__ == "__main__":
    a, b, c = people = vars(3)
    kind = var()
    puzzle = lall(
        says(a, forallo(membero(kind, people), eq(kind, "knave"))),
        says(b, aggregateo(len, (), membero("knight", people), 1)),
        *(membero(person, ("knight", "knave")) for person in people),
    )
    for kinds in run(0, people, puzzle):
        print(", ".join(f"{name} is a {kind}" for name, kind in zip("ABC", kinds, strict=True)))
