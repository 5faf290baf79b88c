"""Colour mainland Australia so that no two neighbours match."""

from relational import membero, neq, run, var

BORDERS = {
    "WA": ["NT", "SA"],
    "NT": ["SA", "QLD"],
    "SA": ["QLD", "NSW", "VIC"],
    "QLD": ["NSW"],
    "NSW": ["VIC"],
    "VIC": [],
}

colour = {region: var() for region in BORDERS}
goals = [
    *(neq(colour[a], colour[b]) for a in BORDERS for b in BORDERS[a]),
    *(membero(colour[region], ("red", "green", "blue")) for region in BORDERS),
]

if __name__ == "__main__":
    colourings = run(0, colour, *goals)
    print(f"{len(colourings)} colourings, such as {colourings[0]}")
