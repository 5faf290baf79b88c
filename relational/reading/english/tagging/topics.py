"""A category as clues speak of it: what it is called, what kind it is, and what it measures."""

import re
from collections.abc import Sequence, Set
from copy import copy
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate, pairwise

from relational.puzzle.model import scales
from relational.puzzle.model.grid import Category
from relational.puzzle.model.units import Unit
from relational.reading.english.lexicon import keys, split, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, KINDS, kinds_named

_CALENDAR_UNITS = {"time": "minute", "month": "month", "weekday": "day", "date": "day"}
_HEADINGS = {key: way for way in ("north", "south", "east", "west") for key in (way, way[0])}
_HEADED = {"to": "to", "destination": "to", "from": "from", "origin": "from", "hometown": "from"}
_MEASURED = {"mph": "speed", "kph": "speed", "mpg": "economy", "°": "temperature"}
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
        self.fault = scales.read(tuple(self.texts)).fault
        self.has_eras = any("".join(keys(words)).endswith(("bc", "bce")) for words in self.words)
        self.is_ordinal = all(words and words[0].key.endswith("th") for words in self.words)
        self.is_ordinal &= self.calendar == "amount"
        # "2:45" may be a time of day, hours and minutes, or minutes and seconds.
        self.is_bare_clock = self.calendar == "time" and "m" not in "".join(self.texts).lower()
        # What every value says besides its number: "$", "feet", "Chapter".
        self.shared = frozenset.intersection(*(frozenset(map(stem, keys(w))) for w in self.words))
        self.spoken = frozenset(stem(w.key) for words in self.words for w in words if self.calendar)
        self.unit = self._unit()
        self.kinds = self._kinds()
        self.cues = self.naming.union(self.shared, *map(_cues, self.kinds))
        kinds = [KINDS[kind] for kind in self.kinds & set(KINDS)]
        self.usual = {stem(word) for kind in kinds for word in (*kind.usual, *kind.verbs)}
        self.has_verbs = not self.calendar and any(kind.verbs for kind in kinds)
        # The verbs that this puzzle's clues put before the values, as in "sank in 1713".
        self.verbs: set[str] = set()
        # Which of "to", "from" and "in" lead up to them, and the verbs that do so with a "for".
        self.headings = {_HEADED[key] for key in self.title if key in _HEADED}
        self.with_preposition: set[str] = set()
        # Its name says how a row has its value, as "gift received" and "allergy" do.
        self.is_deed = "aversion" in self.kinds or any(
            key.endswith("ed") and stem(key) in vocabulary.VERBS | vocabulary.DEALINGS
            for key in self.title[1:]
        )

    @cached_property
    def numbers(self) -> tuple[Fraction, ...] | None:
        """Where each value lies in the order that a comparison means, if there is one."""
        numbers = scales.numbers(self.texts)
        if numbers is None and "spelling" in self.kinds:
            return tuple(Fraction(len(text)) for text in self.texts)
        if numbers is None:
            return _rungs([text.casefold() for text in self.texts])
        # November, December, January: even steps are no accident of the listing.
        run = self._run_on(numbers)
        steps = {b - a for a, b in pairwise(run)}
        is_even = steps == {1} or (len(steps) == 1 and len(run) > 3)
        return run if is_even or self.is_bare_clock else numbers

    @cached_property
    def as_listed(self) -> "Topic | None":
        """The topic in its listed order, if that may be meant: October, January, February."""
        if not self.numbers or self._run_on(self.numbers) == self.numbers:
            return None
        other = copy(self)
        other.numbers = self._run_on(self.numbers)
        return other

    @cached_property
    def in_months(self) -> "Topic":
        """Dates counted in calendar months, whatever their days."""
        numbers = ([word.key.removesuffix("th") for word in words] for words in self.words)
        days = [[int(n) for n in own if n.isdecimal() and len(n) < 3] for own in numbers]
        if not self.numbers or any(len(own) > 1 and own[-1] != days[0][-1] for own in days):
            return self
        firsts = [number - sum(own[-1:]) for number, own in zip(self.numbers, days, strict=True)]
        other = copy(self)
        other.numbers = tuple(Fraction(round((n - firsts[0]) * 12 / 365)) for n in firsts)
        other.unit = vocabulary.unit("month")
        vars(other)["as_listed"] = self.as_listed and self.as_listed.in_months
        return other

    def kinds_amid(self, context: Set[str]) -> frozenset[str]:
        """The kinds, and those that it has only beside some stems, as a score has in golf."""
        return self.kinds.union(
            name
            for name, kind in KINDS.items()
            if kind.of in self.kinds
            and any(stem(w) in context or w in self.cues for w in kind.amid)
        )

    @property
    def described(self) -> frozenset[str]:
        """The stems that may trail a value, as in "the 27-year-old" and "5 silver medals"."""
        return self.cues.union(self.spoken, map(stem, self.label))

    @property
    def spoken_of(self) -> frozenset[str]:
        """The stems that go with its values, in this puzzle or in any."""
        return self.cues.union(self.verbs, self.usual)

    def _run_on(self, numbers: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
        """`numbers` made to rise, if they are listed in order around the calendar or the clock."""
        period = _PERIODS.get(self.calendar or "", 0)
        if len(numbers) < 3 or not period or max(numbers) > period:
            return numbers
        if self.is_bare_clock and max(numbers) < 13 * 60:
            period //= 2
        steps = [(b - a) % period for a, b in pairwise(numbers)]
        is_in_order = sum(steps) < period and 2 * max(steps) < period
        return tuple(accumulate(steps, initial=numbers[0])) if is_in_order else numbers

    @property
    def counts_houses(self) -> bool:
        """True if the values are the numbers from 1."""
        numbers = self.numbers if self.calendar == "amount" else None
        return sorted(numbers or ()) == list(range(1, len(self.values) + 1))

    @property
    def is_consecutive(self) -> bool:
        """True if the values are numbers with none left out, as rooms 101 to 104 are."""
        numbers = self.numbers if self.calendar == "amount" else None
        return {b - a for a, b in pairwise(sorted(numbers or ()))} == {1}

    def _unit(self) -> Unit | None:
        if self.calendar != "amount":
            return vocabulary.unit(_CALENDAR_UNITS.get(self.calendar or "", ""))
        if re.fullmatch(rf"{scales.FEET_AND_INCHES}|[\d.]+(?: in\.?|\")", self.texts[0]):
            return vocabulary.unit("inch")
        if self.has_eras or all(re.fullmatch(r"\d{3}0'?s", text) for text in self.texts):
            return vocabulary.unit("year")
        spoken = [key for words in self.words[-1:] for key in keys(words)] + self.title
        if unit := next(filter(None, map(vocabulary.unit, spoken)), None):
            return unit
        if self.naming & {stem("age"), stem("born"), stem("birth")} or self._holds_years():
            return vocabulary.unit("year")
        return None

    def _holds_years(self) -> bool:
        kinds = {kind for word in self.naming for kind in kinds_named().get(word, ())}
        if kinds - {"date", "origin", "age", "duration", "sequence", "vehicle"}:
            return False  # Ratings from 1500 to 1800.
        return all(text.isdecimal() and len(text) == 4 and text < "22" for text in self.texts)

    def _kinds(self) -> frozenset[str]:
        kinds = {kind for word in self.naming for kind in kinds_named().get(word, ())}
        if len(self.naming - {"number"}) > 1:
            kinds.discard("place")  # "House number" is a place, but "house size" is not.
        if "different" in self.title and "name" not in kinds_named().get(stem(self.title[-1]), ()):
            kinds.discard("name")  # "People own different phones".
        if self.calendar in _CALENDAR_UNITS:
            is_span = self.is_bare_clock and kinds & {"duration", "length"}
            return frozenset({"date", "duration"} if is_span else {"date"})
        if self.calendar != "amount":
            return frozenset(kinds)
        if self.unit and self.unit.dimension == "calendar":
            kinds.discard("date")
            is_year = min(scales.scale(self.texts)) >= 100 and "year" not in self.shared
            is_year |= self.has_eras
            if "ago" in self.naming | self.shared:
                kinds = {"age"}
            elif self.is_ordinal and "year" not in self.shared:
                return frozenset({"date"})
            elif is_year and not kinds & {"age", "duration"}:
                kinds.add("date")
            elif "age" not in kinds:
                kinds |= {"duration", "age"}
        elif self.unit:
            kinds.add(self.unit.dimension)
        kinds.update(_MEASURED[key] for key in self.shared if key in _MEASURED)
        if heading := {_HEADINGS[key] for key in self.shared | self.naming if key in _HEADINGS}:
            kinds = kinds - {"north", "temperature"} | heading
        if self.shared & {"day", "week"} and not self.words[0][0].is_number:
            kinds.discard("duration")
        if "order" in self.naming and not (self.is_ordinal or self.counts_houses):
            kinds.discard("rank")  # So many orders are no running order.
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
