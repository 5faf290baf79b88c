"""Words for values, houses and facts. With no street, a house goes by its row's value.

No value is the subject of "is" or "has", since it may be a plural: "dogs", "Blends".
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from relational.finite import members
from relational.puzzle.description import Description
from relational.puzzle.explain.cells import Cells, Mark
from relational.puzzle.explain.people import People
from relational.puzzle.model.clues import ParsedClue
from relational.puzzle.model.grid import Grid, fold
from relational.puzzle.notation.names import NUMERAL

# What a puzzle may call its houses, and the preposition that each word takes.
PLACES = {
    **dict.fromkeys(("house", "seat", "chair", "tent", "room", "office", "position"), "in"),
    **dict.fromkeys(("apartment", "flat", "building", "cabin", "cottage", "villa"), "in"),
    **dict.fromkeys(("booth", "stall", "locker", "lane", "slot"), "in"),
    **dict.fromkeys(("desk", "table"), "at"),
    "floor": "on",
}


def place(grid: Grid, clues: Iterable[ParsedClue]) -> str:
    """The word for a house that the clues use most, leaving aside the names that they mention."""
    text = fold(" ".join(clue.text for clue in clues))
    for name in (*grid.names, *(value.name for value in grid.values)):
        if re.search("|".join(PLACES), fold(name)):
            text = text.replace(fold(name), " ")
    uses = Counter(word.removesuffix("s") for word in re.findall(r"\w+", text))
    return max(PLACES, key=uses.__getitem__)


def listed(items: Iterable[str], word: str = "and") -> str:
    """Items in a sentence.

    >>> listed("abc", "or"), listed(["a and b", "c"])
    ('a, b or c', 'a and b, and c')
    """
    *rest, last = items
    comma = "," if any(" and " in item or " or " in item for item in rest) else ""
    return f"{', '.join(rest)}{comma} {word} {last}" if rest else last


class Phrases:
    def __init__(self, puzzle: Description, cells: Cells, word: str) -> None:
        grid = puzzle.grid
        self.grid, self.cells, self.size, self.clues = grid, cells, grid.size, puzzle.clues
        self.people = People(grid, puzzle.clues, (question.text for question in puzzle.questions))
        uses = Counter(fold(value.name) for value in grid.values)
        self.names = [
            f"{category} {name}"
            if uses[fold(name)] > 1 or NUMERAL(name)
            else self.people.names.get(variable, name)
            for category, name, variable in grid.values
        ]
        self._rows = [value.name for value in grid.pinned]
        self.pinned = sum(1 << pin.cell for pin in cells.pins)
        self.place = "row" if self._rows else word
        self._link = PLACES.get(self.place, "with")
        self.be_in = f"{'go' if self._rows else 'be'} {self._link}"

    def values(self, variables: Iterable[int], word: str = "and") -> str:
        return listed((self.names[x] for x in variables), word)

    def houses(self, houses: Iterable[int], word: str = "and") -> str:
        if self._rows:
            return listed((self._rows[house] for house in houses), word)
        numbers = [str(house + 1) for house in houses]
        return f"{self.place}{'s' if word == 'and' and numbers[1:] else ''} {listed(numbers, word)}"

    def at(self, variables: Iterable[int], houses: Iterable[int]) -> str:
        """As in "coffee and green in house 4"."""
        return f"{self.values(variables)} {self._link} {self.houses(houses, 'or')}"

    def cannot_have(self, house: int, variables: Iterable[int]) -> str:
        verb = "go with" if self._rows else "have"
        return f"{self.houses([house])} cannot {verb} {self.values(variables, 'or')}"

    def has(self, house: int, variables: Iterable[int]) -> str:
        verb = "goes with" if self._rows else "has"
        return f"{self.houses([house])} {verb} {self.values(variables)}"

    def by_house(self, cells: Iterable[int]) -> dict[int, list[int]]:
        groups: dict[int, list[int]] = {}
        for cell in cells:
            groups.setdefault(cell % self.size, []).append(cell // self.size)
        return dict(sorted(groups.items()))

    def placing(self, cells: Iterable[int]) -> str:
        return listed(self.at(values, [house]) for house, values in self.by_house(cells).items())

    def outcome(self, concludes: Sequence[Mark]) -> str:
        """What a premise does, as in "puts milk in house 3" or "rules out house 1 for red"."""
        if self.cells.contradiction in concludes:
            return "cannot hold"
        parts = []
        if placed := [cell for cell, holds in concludes if holds]:
            parts.append(f"{'pairs' if self._rows else 'puts'} {self.placing(placed)}")
        struck = sum(1 << cell for cell, holds in concludes if not holds)
        alike: dict[int, list[int]] = {}
        for x in sorted(self.cells.variables(struck)):
            alike.setdefault(self.cells.domain(struck, x), []).append(x)
        if alike:
            groups = (f"{self.houses(members(h))} for {self.values(xs)}" for h, xs in alike.items())
            parts.append(f"rules out {listed(groups)}")
        return listed(parts)

    def grounds(self, because: Sequence[Mark], variables: Sequence[int]) -> str:
        """What `because` tells of some values: where they are, or where they cannot be."""
        own = [cell for cell, holds in because if holds and cell // self.size in variables]
        parts = [self.has(house, values) for house, values in self.by_house(own).items()]
        rest = [mark for mark in because if not (mark.holds and mark.cell in own)]
        left = self.cells.left_by(rest)
        alike: dict[tuple[int, tuple[int, ...]], list[int]] = {}
        for x in variables:
            row = self.cells.row(x)
            if self.cells.start & ~left & row and not any(row >> cell & 1 for cell in own):
                takers = tuple(m.cell for m in rest if m.holds and self.cells.ruled_out(m) & row)
                alike.setdefault((self.cells.domain(left, x), takers), []).append(x)
        parts += (self._limits(values, *key) for key, values in alike.items())
        return ", and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))

    def _limits(self, variables: list[int], domain: int, takers: Sequence[int]) -> str:
        gone = [house for house in range(self.size) if not domain >> house & 1]
        taken = self.by_house(takers)
        owners = [x for values in taken.values() for x in values]
        if 0 < domain.bit_count() < len(gone):
            claim = f"can only {self.be_in} {self.houses(members(domain), 'or')}"
        else:
            claim = f"cannot {self.be_in} {self.houses(gone, 'or')}"
            if list(taken) == gone:
                return f"{self.values(variables)} {claim} (taken by {self.values(owners)})"
        aside = f" ({self.houses(taken)} being taken by {self.values(owners)})" if taken else ""
        return f"{self.values(variables)} {claim}{aside}"
