"""The kinds of clue. Each is a pattern in the notation, which alone says what it means."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from relational.puzzle.model.formula import Value
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation import Notation
from relational.puzzle.solve.checking import Checker


class ClueKind(NamedTuple):
    """`a`, `b` and `c` stand for values, and `n` for a number from `least` up.

    `weight` is how often the kind is drawn. `sense` keeps out true clues that would read oddly.
    `english` may ask a value for its `who`, `does` and `does_not`.
    """

    weight: int
    notation: str
    english: str
    sense: str = ""
    least: int = 1

    @property
    def slots(self) -> list[str]:
        return [slot for slot in "abc" if f"{{{slot}}}" in self.notation]

    def suits(self, values: Sequence[Value]) -> bool:
        """No value comes twice, and nobody is told that the cat's owner has no dog."""
        subject, *others = values
        if ".does" in self.english and any(other.category == subject.category for other in others):
            return False
        return len(set(values)) == len(values)


KINDS = {
    "same": ClueKind(10, "{a} = {b}", "{a.who} {b.does}"),
    "not-same": ClueKind(2, "{a} != {b}", "{a.who} {b.does_not}"),
    "either": ClueKind(
        1, "{a} = {b} xor {a} = {c}", "{a.who} either {b.does} or {c.does}, but not both"
    ),
    "position": ClueKind(3, "{a} = {n}", "{a.who} {lives} in {place} {n}"),
    "not-position": ClueKind(1, "{a} != {n}", "{a.who} does not {live} in {place} {n}"),
    "end": ClueKind(1, "{a} = 1 or {a} = {last}", "{a.who} {lives} at one end of the row"),
    "odd": ClueKind(1, "{a} % 2 = 1", "{a.who} {lives} in a {place} with an odd number"),
    "even": ClueKind(1, "{a} % 2 = 0", "{a.who} {lives} in a {place} with an even number"),
    "left": ClueKind(5, "{a} = {b} - 1", "{a.who} {lives} directly left of {b.who}"),
    "before": ClueKind(3, "{a} < {b}", "{a.who} {lives} somewhere to the left of {b.who}"),
    "next-to": ClueKind(4, "|{a} - {b}| = 1", "{a.who} {lives} next to {b.who}"),
    "not-next-to": ClueKind(
        1, "|{a} - {b}| != 1", "{a.who} does not {live} next to {b.who}", sense="{a} != {b}"
    ),
    "distance": ClueKind(
        2,
        "|{a} - {b}| = {n}",
        "{a.who} {lives} exactly {count} {place}s away from {b.who}",
        least=2,
    ),
    "between": ClueKind(
        1,
        "{a} < {b} and {b} < {c}",
        "{b.who} {lives} somewhere between {a.who} and {c.who}, in that order",
    ),
}


@lru_cache(maxsize=1024)
def fits(kind: ClueKind, n: int, size: int) -> Callable[[Sequence[int]], bool]:
    """A test of whether a clue of this kind is true, given the houses of its values."""
    grid = Grid({slot: [f"{slot}{house}" for house in range(size)] for slot in kind.slots})
    text = " and ".join(f"({part})" for part in (kind.notation, kind.sense) if part)
    formula = Notation(grid).parse(text.format(a="a0", b="b0", c="c0", n=n, last=size))
    test = Checker(grid).meaning(formula)
    return lambda houses: test({slot * size: house for slot, house in enumerate(houses)})
