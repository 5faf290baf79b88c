"""A category as clues speak of it: what it is called, what kind it is, and what it measures."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise

from relational.puzzle import scales
from relational.puzzle.grid import Category
from relational.reading.english import vocabulary
from relational.reading.english.vocabulary import CLOSED, KINDS, Unit, kinds_named, stem
from relational.reading.english.words import keys, split

_CALENDAR_UNITS = {"time": "minute", "month": "month", "weekday": "day", "date": "day"}
_PERIODS = {"time": 24 * 60, "month": 12, "weekday": 7, "date": 365}


class Topic:
    """`naming` holds the stems of the category's name, and `cues` all that point to it."""

    def __init__(self, category: Category, label: str) -> None:
        self.name, self.values = category
        self.texts = [value.name for value in self.values]
        self.words = [split(text) for text in self.texts]
        self.label = frozenset(keys(split(label))) - CLOSED
        self.title = keys(split(self.name))
        self.naming = frozenset(stem(key) for key in self.title if key not in CLOSED)
        self.calendar = scales.kind(self.texts)
        self.is_ordinal = all(words and words[0].key.endswith("th") for words in self.words)
        self.is_ordinal &= self.calendar == "amount"
        # What every value says besides its number: "$", "feet", "Chapter".
        self.shared = frozenset.intersection(*(frozenset(map(stem, keys(w))) for w in self.words))
        self.spoken = frozenset(stem(w.key) for words in self.words for w in words if self.calendar)
        self.unit = self._unit()
        self.kinds = self._kinds()
        self.cues = self.naming.union(self.shared, *map(_cues, self.kinds))
        self.usual = {stem(word) for kind in self.kinds & set(KINDS) for word in KINDS[kind].usual}
        # The verbs that this puzzle's clues put before the values, as in "sank in 1713".
        self.verbs: set[str] = set()

    @cached_property
    def numbers(self) -> tuple[Fraction, ...] | None:
        """Where each value lies in the order that a comparison means, if there is one."""
        numbers = scales.numbers(self.texts)
        if numbers is None and "spelling" in self.kinds:
            return tuple(Fraction(len(text)) for text in self.texts)
        if numbers is None:
            return _rungs([text.casefold() for text in self.texts])
        if all("bc" in "".join(keys(words)) for words in self.words):
            return tuple(-number for number in numbers)
        # November, December, January: even steps run on into the next year, week or day.
        period = _PERIODS.get(self.calendar or "", 0)
        if self.calendar == "time" and max(numbers) < 13 * 60 and "m" not in self.texts[0].lower():
            period //= 2
        if period and len(numbers) > 2:
            step, *others = {(b - a) % period for a, b in pairwise(numbers)}
            if not others and 2 * step < period and step * (len(numbers) - 1) < period:
                return tuple(numbers[0] + step * place for place in range(len(numbers)))
        return numbers

    @property
    def counts_houses(self) -> bool:
        """True if the values are the numbers from 1."""
        numbers = self.numbers if self.calendar == "amount" else None
        return sorted(numbers or ()) == list(range(1, len(self.values) + 1))

    def _unit(self) -> Unit | None:
        if self.calendar != "amount":
            return vocabulary.unit(_CALENDAR_UNITS.get(self.calendar or "", ""))
        spoken = [key for words in self.words[-1:] for key in keys(words)] + self.title
        if unit := next(filter(None, map(vocabulary.unit, spoken)), None):
            return unit
        if self.naming & {stem("age"), stem("born"), stem("birth")} or self._holds_years():
            return vocabulary.unit("year")
        return None

    def _holds_years(self) -> bool:
        return all(text.isdecimal() and len(text) == 4 and text < "22" for text in self.texts)

    def _kinds(self) -> frozenset[str]:
        kinds = {kind for word in self.naming for kind in kinds_named().get(word, ())}
        if len(self.naming - {"number"}) > 1:
            kinds.discard("place")  # "House number" is a place, but "house size" is not.
        if self.calendar in _CALENDAR_UNITS:
            return frozenset({"date"})
        if self.calendar != "amount":
            return frozenset(kinds)
        if self.unit and self.unit.dimension == "calendar":
            kinds.discard("date")
            if min(scales.scale(self.texts)) >= 100 and not kinds & {"age", "duration"}:
                kinds.add("date")
            elif "ago" in self.naming | self.shared:
                kinds = {"age"}
            elif "age" not in kinds:
                kinds |= {"duration", "age"}
        elif self.unit:
            kinds.add(self.unit.dimension)
        if self.shared & {"day", "week"} and not self.words[0][0].is_number:
            kinds.discard("duration")
        if self.is_ordinal and not kinds & {"floor", "place", "score"}:
            kinds.add("sequence" if "sequence" in kinds else "rank")
        return frozenset(kinds)


@cache
def _cues(name: str) -> frozenset[str]:
    kind = KINDS.get(name)
    return frozenset(map(stem, kind.names + kind.cues if kind else ()))


def _rungs(texts: Sequence[str]) -> tuple[Fraction, ...] | None:
    for ladder in vocabulary.LADDERS:
        if set(texts) <= set(ladder):
            rising = sorted(texts, key=ladder.index)
            return tuple(Fraction(rising.index(text) + 1) for text in texts)
    return None
