"""Which category a comparison speaks of, in which direction, and by how much."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations, dropwhile
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.limits import MAX_DIGITS
from relational.puzzle.scales import ABBREVIATED, CURRENCIES, MAGNITUDES
from relational.reading.english import vocabulary
from relational.reading.english.setting import Doubt, Setting
from relational.reading.english.symbols import Symbol
from relational.reading.english.topics import Topic
from relational.reading.english.vocabulary import CLOSED, stem
from relational.reading.english.words import Unreadable, Word, keys

# For each kind of category, whether a word means a higher number (1) or a lower one (-1).
Directions = Mapping[str, int]

FACTORS = {
    **{word: Fraction(size) for word, size in {"hundred": 100, **MAGNITUDES}.items()},
    **dict.fromkeys(("10th", "tenths"), Fraction(1, 10)),
    **dict.fromkeys(("100th", "hundredth", "hundredths"), Fraction(1, 100)),
    **dict.fromkeys(("quarter", "quarters"), Fraction(1, 4)),
    "half": Fraction(1, 2),
    "twice": Fraction(2),
    "double": Fraction(2),
    "times": Fraction(1),
}
ORDERS = frozenset({"date", "rank", "place"})

_STEPS = frozenset(map(stem, vocabulary.words("place", "person") | {"step", "rank", "turn"}))
_DWELLING = frozenset(map(stem, vocabulary.words("dwelling", "place", "street")))
_TEMPORAL = frozenset(map(stem, vocabulary.words("temporal")))
_NEUTRAL = frozenset(map(stem, vocabulary.words("neutral")))
_GOLF = frozenset(map(stem, vocabulary.words("golf")))
_RACING = frozenset(map(stem, vocabulary.words("racing")))
_SAVING = frozenset(map(stem, ("save", "discount", "bargain")))
_BEGINNINGS = frozenset(map(stem, vocabulary.KINDS["origin"].cues))
# "Closer to the top" and "more economical" may each mean a lower number or a higher one.
_TURNING = re.compile(
    r"\b(?:top|bottom|end|back|rear|finish|summit|middle|center|centre|left|right|last|ago)\b"
    r"|^(?:shallow|cheap|slow|junior|\w+(?:able|ible|ical|ient))\b"
)
_LENGTHS = frozenset({"distance", "height", "width", "depth"})

# How much each kind of evidence speaks for a category.
_OWN_UNIT, _OWN_NAME, _FITTING_UNIT, _OWN_VERB, _CUE, _KIND = 8, 5, 4, 3, 2, 2


class Amount(NamedTuple):
    size: Fraction
    units: list[str]


class Scale(NamedTuple):
    """What is compared: a category or, with None, the street. `size` is in its own unit."""

    topic: Topic | None
    sign: int
    size: Fraction | None


class _Evidence(NamedTuple):
    """Stems: the `nouns` of "more wins than", the amount's `units`, and all that is `said`."""

    nouns: set[str]
    units: set[str]
    said: set[str]


def amount(text: str) -> Amount:
    """The number that `text` spells, and its other words.

    >>> amount("3 tenths of a point")
    Amount(size=Fraction(3, 10), units=['point'])
    """
    if sum(map(str.isdigit, text)) > MAX_DIGITS:
        raise Unreadable(f"has a number of more than {MAX_DIGITS} digits")
    size, units = Fraction(1), []
    text = re.sub(r"(?<!half)(?<! of) (?:per|an?|/) \w+$", "", text.replace("and a half", "+"))
    for word in text.split():
        if word == "+":
            size += Fraction(1, 2)
        elif word in ABBREVIATED and text[0] in CURRENCIES:
            size *= ABBREVIATED[word]
        elif word in FACTORS:
            size *= FACTORS[word]
        elif re.fullmatch(r"-?\d+(?:\.\d+|/[1-9]\d*)?", word):
            size *= Fraction(word)
        elif word not in CLOSED and word != "one":
            units.append(word)
    return Amount(size, units)


def choose_scale(
    setting: Setting,
    symbol: Symbol,
    directions: Directions,
    by: Amount | None = None,
    hints: Iterable[Word] = (),
) -> Scale:
    """The scale for which the comparison's unit, nouns and verb speak most. A tie is a doubt."""
    what = symbol.details.get("what", "")
    if _TURNING.search(what):
        raise Unreadable("has {}, which does not say which way it compares", symbol.words)
    if "floor" in directions and re.search(r"\b(?:number|depth)\b", what):
        directions = dict.fromkeys(directions, directions["floor"])  # "A higher rank number".
    what, _, respect = re.sub(r"\b(?:per|from|to) .*", "", f" {what}").partition(" in ")
    nouns = _stems(what.split()) - _NEUTRAL
    _learn_counted(setting, [*what.split(), *(by.units if by else ())], by, directions)
    said = nouns | _stems([*respect.split(), *keys([*_predicate(setting, symbol), *hints])])
    evidence = _Evidence(nouns, _stems(by.units if by else ()), said)
    fits = dict(filter(None, (_fit(setting, t, directions, by, evidence) for t in setting.topics)))
    if setting.has_street or not fits:
        fits.update(filter(None, [_street_fit(setting, directions, by, evidence)]))
    if not fits:
        raise Unreadable("has {}, but no category is ordered in that way", symbol.words)
    best = [scale for scale, fit in fits.items() if fit == max(fits.values())]
    names = tuple(scale.topic.name if scale.topic else "position" for scale in best)
    wording = f"category of the comparison {cite(symbol.details.get('word', symbol.words[-1].key))}"
    scale = best[names.index(setting.choose(Doubt(wording, names))) if best[1:] else 0]
    setting.uses_street |= scale.topic is None
    if scale.topic and (listed := scale.topic.as_listed):
        order = Doubt(f"order of {cite(listed.name)}", ("the calendar's", "the list's"))
        return scale._replace(topic=listed) if setting.choose(order) == "the list's" else scale
    return scale


def _stems(spoken: Iterable[str]) -> set[str]:
    return {stem(key) for key in spoken if key not in CLOSED}


def _learn_counted(
    setting: Setting, nouns: list[str], by: Amount | None, directions: Directions
) -> None:
    """With one category of numbers, "3 more laps" and "a smaller haul" can only speak of it."""
    counted = [topic for topic in setting.topics if topic.calendar]
    if len(counted) != 1 or counted[0].kinds & {*ORDERS, "age", "money"} or setting.has_street:
        return
    for noun in nouns:
        # "More" may also come before an adjective, whose direction is not known.
        is_noun = noun.endswith("s") or "size" in directions or (by and by.size <= 1)
        is_taken = vocabulary.unit(noun) or stem(noun) in {*vocabulary.kinds_named(), *_STEPS}
        if is_noun and not is_taken and not any(stem(noun) in t.cues for t in setting.topics):
            counted[0].verbs.add(stem(noun))


def _kinds(setting: Setting, topic: Topic, said: set[str]) -> frozenset[str]:
    """The topic's kinds, and those that it has only in this puzzle or this sentence."""
    if "score" in topic.kinds and not _GOLF.isdisjoint(setting.subject | said):
        return topic.kinds | {"penalty"}
    if "age" in topic.kinds and ("ago" in topic.cues or said & _BEGINNINGS):
        return topic.kinds | {"origin"}
    return topic.kinds


def _fit(
    setting: Setting, topic: Topic, directions: Directions, by: Amount | None, evidence: _Evidence
) -> tuple[Scale, float] | None:
    nouns, units, said = evidence
    if not topic.numbers:
        return None
    kinds = _kinds(setting, topic, said)
    kind = next((kind for kind in directions if kind in kinds), None)
    sign = directions[kind] if kind else directions.get("any", 0) * ORDERS.isdisjoint(topic.kinds)
    size = by and _in_units(by, topic)
    # In "more layers" the noun says what is compared. In "shallower water" it need not.
    is_specific = kind in ("depth", "money", "temperature", "weight")
    is_about_other = nouns and not (units or is_specific or nouns & (topic.cues | topic.verbs))
    is_about_other = is_about_other or (said & _SAVING) - topic.naming - topic.verbs
    if not sign or (by and size is None) or is_about_other:
        return None
    names = topic.naming | topic.shared
    weights = (
        (_OWN_UNIT, units & names),
        (_OWN_NAME, said & names),
        (1, len(said & names) > 1),  # "Gold medals" beside "silver medals".
        (_FITTING_UNIT, units - _STEPS),
        (_OWN_VERB, said & topic.verbs),
        (_CUE, said & topic.cues),
        (_KIND, kind),
        # "Older" suits an age better than a year, and "taller" a height better than a length.
        (1, kind == next(iter(directions)) and kind in ("age", "height", "size")),
    )
    fit = sum(weight for weight, holds in weights if holds)
    is_general = "size" in directions and topic.kinds <= _LENGTHS | {
        "length",
        "volume",
        "weight",
        "population",
    }
    is_general |= bool(by or list(directions) == ["any"]) and not topic.kinds
    is_general &= said.isdisjoint(vocabulary.kinds_named().keys() - _STEPS)
    # "Lives before" and "lives higher up" speak of no birthday and no height.
    is_spatial = directions.keys() & {"place", "floor"} and said & {"live", "sit"}
    is_about_street = is_spatial and fit <= _KIND + 1
    if is_about_street or not (fit or is_general):
        return None
    is_possible = size is None or any(abs(a - b) == size for a, b in combinations(topic.numbers, 2))
    return Scale(topic, sign, size), fit + is_possible / 2


def _street_fit(
    setting: Setting, directions: Directions, by: Amount | None, evidence: _Evidence
) -> tuple[Scale, float] | None:
    nouns, units, said = evidence
    has_floors = "floor" in said | units | setting.subject
    is_race = not _RACING.isdisjoint(setting.subject)
    sign = directions.get("place") or directions.get("floor", 0) * has_floors
    sign = sign or directions.get("race", 0) * is_race
    if "size" in directions or list(directions) == ["any"]:  # "Ann's house number is greater".
        is_named = stem("position") in said or {stem("house"), "number"} <= said
        sign = directions.get("any", 0) * is_named
    is_numbered = any("place" in topic.kinds and topic.counts_houses for topic in setting.topics)
    is_plain = bool(by or said & _DWELLING)
    if (
        not sign
        or is_numbered
        or (by and not units and "date" in directions)
        or not _STEPS.issuperset(units | nouns)
    ):
        return None
    if said & _TEMPORAL and not is_plain:
        return None
    return Scale(None, sign, by.size if by else None), (_OWN_UNIT if is_plain else _KIND) + 1 / 2


def _predicate(setting: Setting, symbol: Symbol) -> list[Word]:
    """The words that lead up to a comparison, without those that belong to its subject."""
    words, subject = list(symbol.before), symbol.previous
    if not words and subject and subject.kind == "AND":  # "Paid more than Ann but less than Ben".
        earlier = subject.previous and subject.previous.previous
        if earlier and earlier.kind == "MORE":
            return _predicate(setting, earlier)
    while subject and subject.kind in ("NOT", "EITHER", "NEITHER"):
        words, subject = subject.before + words, subject.previous
    if not subject or not subject.values:
        return words
    topic = setting.topic(subject.values[0])
    own = topic.naming | topic.shared | {"of"}
    # In "the price of the cat is higher", the subject does name what is compared.
    lead = list(dropwhile(lambda word: word.key in CLOSED, subject.before))
    owned = lead[: keys(lead).index("of")] if "of" in keys(lead[:3]) else []
    owned = [word for word in owned if stem(word.key) not in own]
    return owned + list(dropwhile(lambda word: stem(word.key) in own, words))


def _in_units(by: Amount, topic: Topic) -> Fraction | None:
    """`by` in the topic's own unit, or None if its unit does not fit the topic."""
    stems = _stems(by.units)
    unit = next(filter(None, map(vocabulary.unit, by.units)), None)
    if unit and topic.is_bare_clock and unit.dimension == "duration":
        minutes, seconds = by.size * unit.size / 60, by.size * unit.size
        gaps = {abs(a - b) for a, b in combinations(topic.numbers or (), 2)}
        is_seconds = unit.size == 1 or (seconds in gaps and minutes not in gaps)
        return seconds if is_seconds and "duration" in topic.kinds else minutes
    if unit and topic.unit and unit.dimension == topic.unit.dimension:
        return by.size * unit.size / topic.unit.size
    if unit and topic.unit:
        fits = bool(stems & topic.shared) or ("£" in topic.shared and "pound" in stems)
        fits |= (unit.dimension, topic.unit.dimension) == ("score", "share")
    elif not stems or stems & (topic.cues | topic.verbs):
        fits = True
    elif unit:
        fits = unit.dimension in topic.kinds
        fits |= unit.dimension == "length" and not _LENGTHS.isdisjoint(topic.kinds)
    else:
        fits = stems <= _STEPS and bool(topic.kinds & {"rank", "sequence", "place"})
    return by.size if fits else None
