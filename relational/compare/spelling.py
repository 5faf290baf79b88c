"""Which of a puzzle's values a program's name may stand for."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from difflib import SequenceMatcher
from enum import IntEnum
from fractions import Fraction
from functools import cached_property

from relational.puzzle import Puzzle, PuzzleError
from relational.puzzle.model.formula import Value
from relational.puzzle.model.grid import fold

# `norweigan` is this like `norwegian`, and `green` is not this like `greek` or `grey`.
_TYPO = 0.82
# One letter in four, as in `bier`. It is a spelling when no other value is left.
_LAST_TYPO = 0.75
# A shorter piece of a word says too little.
_PIECE = 3


class Likeness(IntEnum):
    SAME = 0
    SQUASHED = 1  # pall_mall
    STEM = 2  # blend, englishman, 5 for "5 years"
    PIECE = 3  # juice, chester, oj
    TYPO = 4


def squashed(name: str) -> str:
    """A name without case, spaces or punctuation, but for a number's point and sign."""
    return re.sub(r"(?!(?<=\d)\.\d|^-\d)[\W_]", "", fold(name))


def stem(name: str) -> str:
    from relational.reading.english.lexicon.vocabulary import noun_stem  # It is slow to load.

    return noun_stem(squashed(name))


class Speller:
    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.grid = puzzle, puzzle.grid
        self._same, self._squashed = self._index(str), self._index(squashed)

    def _index(self, key: Callable[[str], str]) -> dict[str, list[Value]]:
        index: dict[str, list[Value]] = {}
        for value in self.grid.values:
            index.setdefault(key(value.name) or value.name, []).append(value)
        return index

    @cached_property
    def _stems(self) -> dict[str, list[Value]]:
        return self._index(stem)

    @cached_property
    def _amounts(self) -> dict[Fraction, list[Value]]:
        index: dict[Fraction, list[Value]] = {}
        for category, values in self.grid.categories.values():
            with suppress(PuzzleError):
                for amount, value in zip(self.grid.scale(category), values, strict=True):
                    if re.search(r"\d", value.name):  # Other values are numbered by their order.
                        index.setdefault(amount, []).append(value)
        return index

    def like(self, name: str, likeness: Likeness, categories: Iterable[str]) -> list[Value]:
        """The values of these categories that are like a name in this way."""
        if likeness >= Likeness.PIECE:
            test = _is_piece if likeness is Likeness.PIECE else _is_typo
            values = (value for value in self.grid.values if value.category in categories)
            alike = (value for value in values if _same_digits(name, value.name))
            return [value for value in alike if test(name, value.name)]
        if likeness is Likeness.SAME:
            found = self._same.get(name)
        elif likeness is Likeness.SQUASHED:
            found = self._squashed.get(squashed(name))
        elif re.fullmatch(r"-?\d{1,30}(\.\d{1,30})?", name):
            found = self._amounts.get(Fraction(name))
        else:
            found = self._stems.get(stem(name))
        return [value for value in found or () if value.category in categories]

    def nearest(
        self, name: str, categories: Iterable[str], loosest: Likeness = Likeness.TYPO
    ) -> tuple[Likeness, list[Value]]:
        """The values that are most like a name, and how like it they are."""
        for likeness in list(Likeness)[: loosest + 1]:
            if found := self.like(name, likeness, categories):
                return likeness, found
        return loosest, []

    def values(self, name: str, loosest: Likeness = Likeness.TYPO) -> list[Value]:
        """The values of any category that are most like a name."""
        return self.nearest(name, self.grid.names, loosest)[1]

    def as_last(self, name: str, value: Value) -> str | None:
        """The note, if a name may stand for the one value that its category has left.

        It may, unless it spells or misspells another value, or has another number in it.
        """
        others = self.like(name, Likeness.TYPO, [value.category])
        if stem(name) in self._stems or {*others} - {value} or not _same_digits(name, value.name):
            return None
        is_close = _is_typo(name, value.name, _LAST_TYPO)
        return value.name if is_close else f"{value.name}, the one value left"


def _same_digits(name: str, value: str) -> bool:
    return re.findall(r"\d+", name) == re.findall(r"\d+", value)


def _is_piece(name: str, value: str) -> bool:
    """True if one begins or ends the other, or if the name is the value's initials."""
    initials = "".join(word[0] for word in fold(value).split())
    if len(initials) > 1 and squashed(name) == initials:
        return True
    pairs = (sorted((key(name), key(value)), key=len) for key in (squashed, stem))
    return any(len(a) >= _PIECE and (b.startswith(a) or b.endswith(a)) for a, b in pairs)


def _is_typo(name: str, value: str, least: float = _TYPO) -> bool:
    return SequenceMatcher(None, squashed(name)[:100], squashed(value)[:100]).ratio() >= least
