"""Which category a comparison speaks of, in which direction, and by how much."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, dropwhile, pairwise, product
from operator import eq, ge, gt, le, lt
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.formula import (
    Abs,
    Arithmetic,
    Compare,
    Connective,
    Expression,
    Formula,
    Measure,
    Number,
    Value,
    constant,
)
from relational.puzzle.limits import MAX_DIGITS
from relational.puzzle.scales import MAGNITUDES
from relational.reading.english import vocabulary
from relational.reading.english.setting import Doubt, House, Setting
from relational.reading.english.symbols import Symbol
from relational.reading.english.topics import Topic
from relational.reading.english.vocabulary import CLOSED, COMPARATIVES, SUPERLATIVES, kinds_named, stem
from relational.reading.english.words import Unreadable, Word, keys

Relation = Callable[[House, House], Formula]

BOUNDS = {"at least": ">=", "at most": "<=", "more than": ">", "less than": "<", "fewer than": "<"}
BOUNDS |= {"no more than": "<=", "no less than": ">=", "no fewer than": ">="}
_HOLDS = {"=": eq, "<": lt, "<=": le, ">": gt, ">=": ge}
_MIRROR = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_FACTORS = {
    **{word: Fraction(size) for word, size in {"hundred": 100, **MAGNITUDES}.items()},
    **dict.fromkeys(("10th", "tenths"), Fraction(1, 10)),
    **dict.fromkeys(("100th", "hundredth", "hundredths"), Fraction(1, 100)),
    **dict.fromkeys(("quarter", "quarters"), Fraction(1, 4)),
    **{"half": Fraction(1, 2), "twice": Fraction(2), "double": Fraction(2), "times": Fraction(1)},
}
_ORDERS = frozenset({"date", "rank", "place"})
_STEPS = frozenset(map(stem, vocabulary.words("place", "person") | {"step", "rank", "turn"}))
_NEUTRAL = frozenset(map(stem, ("many", "much", "amount", "number", "value", "total", "overall")))


class Amount(NamedTuple):
    size: Fraction
    units: list[str]


def amount(text: str) -> Amount:
    """The number that `text` spells, and its other words.

    >>> amount("3 tenths of a point")
    Amount(size=Fraction(3, 10), units=['point'])
    """
    if sum(map(str.isdigit, text)) > MAX_DIGITS:
        raise Unreadable(f"has a number of more than {MAX_DIGITS} digits")
    size, units = Fraction(1), []
    for word in text.replace("and a half", "+").split():
        if word == "+":
            size += Fraction(1, 2)
        elif word in _FACTORS:
            size *= _FACTORS[word]
        elif re.fullmatch(r"-?\d+(?:\.\d+|/[1-9]\d*)?", word):
            size *= Fraction(word)
        elif word not in CLOSED and word != "one":
            units.append(word)
    return Amount(size, units)


class Scale(NamedTuple):
    """What is compared: a category or, with None, the street. `sign` is -1 for "less"."""

    topic: Topic | None
    sign: int
    size: Fraction | None


def choose_scale(
    setting: Setting,
    symbol: Symbol,
    directions: Mapping[str, int],
    by: Amount | None = None,
    hints: Iterable[Word] = (),
) -> Scale:
    """The scale for which the comparison's unit, nouns and verb speak most, if there is one."""
    nouns = {stem(key) for key in symbol.details.get("what", "").split() if key not in CLOSED}
    nouns -= _NEUTRAL
    said = nouns | {stem(word.key) for word in (*_predicate(setting, symbol), *hints) if word.key not in CLOSED}
    ranked = []
    for topic in setting.topics:
        sign, fit = _direction(topic.kinds, directions) if topic.numbers else (0, 0)
        size = by and _in_units(by, topic)
        units = set(map(stem, by.units)) if by else set()
        if not sign or (by and size is None):
            continue
        names = topic.naming | topic.shared
        fit += 8 * bool(units & names) + 4 * bool(units - _STEPS) + 5 * bool(said & names)
        fit += 3 * bool(said & topic.verbs) + 2 * bool(said & topic.cues)
        is_foreign = nouns and not nouns & (topic.cues | topic.verbs) and not units
        if not is_foreign and (fit or not topic.kinds or "size" in directions):
            gaps = {abs(a - b) for a, b in combinations(topic.numbers or (), 2)}
            ranked.append(((fit, size is None or size in gaps), Scale(topic, sign, size)))
    has_places = any("place" in topic.kinds and topic.counts_houses for topic in setting.topics)
    sign = directions.get("place") or directions.get("floor", 0) * ("floor" in said | setting.story)
    in_steps = by is None or (by.units and _STEPS.issuperset(map(stem, by.units)))
    if sign and in_steps and not has_places and (setting.has_street or not ranked):
        said |= {stem(word.key) for word in symbol.after[:1]}
        fit = 2 + 6 * bool(by or said & _DWELLING)
        is_other = any(kind != "place" for word in said - _STEPS for kind in _kinds_cued(word))
        if nouns <= _STEPS and (fit > 2 or not is_other):
            ranked.append(((fit, True), Scale(None, sign, by.size if by else None)))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    if not ranked:
        raise Unreadable("has {}, but no category is ordered in that way", symbol.words)
    tied = {s.topic.name if s.topic else "position": s for fit, s in ranked if fit == ranked[0][0]}
    scale = ranked[0][1]
    if len(tied) > 1:
        wording = cite(symbol.details.get("word", symbol.words[-1].key))
        scale = tied[setting.choose(Doubt(f"the comparison {wording}", tuple(tied)))]
    setting.uses_street |= scale.topic is None
    return scale


def _predicate(setting: Setting, symbol: Symbol) -> list[Word]:
    """The words that lead up to a comparison, without those that belong to its subject."""
    words, subject = list(symbol.before), symbol.previous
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


_DWELLING = frozenset(map(stem, vocabulary.words("dwelling", "place", "street")))


def _kinds_cued(word: str) -> list[str]:
    """The ordered kinds that a word such as "born" speaks of."""
    kinds = [*kinds_named().get(word, ()), *(["date"] if word == "born" else [])]
    return [kind for kind in kinds if kind in ("date", "age", "duration")]


def _direction(kinds: frozenset[str], directions: Mapping[str, int]) -> tuple[int, int]:
    """Whether the word means a higher number in these kinds, and how well it suits them."""
    for place, (kind, sign) in enumerate(directions.items()):
        if kind in kinds:
            return sign, 2 + (place == 0 and kind in ("age", "height", "size"))
    return (0 if kinds & _ORDERS else directions.get("any", 0)), 0


def _in_units(by: Amount, topic: Topic) -> Fraction | None:
    """`by` in the topic's own unit, or None if its unit does not fit the topic."""
    stems = set(map(stem, by.units))
    unit = next(filter(None, map(vocabulary.unit, by.units)), None)
    if unit and topic.unit and unit.dimension == topic.unit.dimension:
        return by.size * unit.size / topic.unit.size
    if not stems or stems & (topic.cues | topic.verbs):
        return by.size
    if unit and not topic.unit:
        kinds = {"length": {"distance", "height", "width", "depth"}}.get(unit.dimension, set())
        return by.size if topic.kinds & {unit.dimension, *kinds} else None
    return by.size if stems <= _STEPS and topic.kinds & {"rank", "sequence", "place"} else None


def comparison(setting: Setting, symbol: Symbol, by: Symbol | None = None) -> Relation:
    """What "2 years older than", "twice as much as" or "3 days apart" says of two houses."""
    details = {**symbol.details, **(by.details if by else {})}
    if by and "amount" in symbol.details:
        raise Unreadable("gives a second amount in {}", by.words)
    if symbol.kind == "TIMES":
        return _ratio(setting, symbol)
    size = amount(details["amount"]) if "amount" in details else None
    directions = COMPARATIVES[details["word"]] if "word" in details else _EITHER_WAY
    scale = choose_scale(setting, symbol, directions, size)
    operator = BOUNDS.get(details.get("bound", ""), "=")
    if "tight" in details and scale.topic:
        return _by_pairs(setting, scale, lambda a, b, steps: (a, b)[:: -scale.sign] in steps)
    step = Fraction(1) if "tight" in details else scale.size
    if scale.topic and not _is_measured(setting, scale.topic):
        if symbol.kind == "APART":
            return _by_pairs(setting, scale, lambda a, b, _: _HOLDS[operator](abs(a - b), step))
        return _by_pairs(
            setting,
            scale,
            lambda a, b, _: (
                (gap := (a - b) * scale.sign) > 0 and (step is None or _HOLDS[operator](gap, step))
            ),
        )

    def measure(house: House) -> Expression:
        return Measure(scale.topic.name, house) if scale.topic else house

    if symbol.kind == "APART":
        return lambda a, b: distance(measure(a), measure(b), operator, step or 0)
    return lambda a, b: offset(measure(a), measure(b), scale.sign, operator, step)


_EITHER_WAY = dict.fromkeys(("any", *_ORDERS), 1)


def offset(
    a: Expression, b: Expression, sign: int, operator: str, size: int | Fraction | None
) -> Formula:
    """`a` is above `b` (below, if `sign` is -1): by `size`, or within that bound, or at all."""
    beyond = Compare(">" if sign > 0 else "<", a, b)
    if size is None:
        return beyond
    shifted = Arithmetic("+" if sign > 0 else "-", b, constant(size))
    bounded = Compare(operator if sign > 0 else _MIRROR[operator], a, shifted)
    return Connective("and", (beyond, bounded)) if "<" in operator else bounded


def distance(a: Expression, b: Expression, operator: str, size: int | Fraction) -> Formula:
    bounded = Compare(operator, Abs(Arithmetic("-", a, b)), constant(size))
    return Connective("and", (Compare("!=", a, b), bounded)) if "<" in operator else bounded


def _is_measured(setting: Setting, topic: Topic) -> bool:
    """True if `category(value)` in the notation gives the numbers that a comparison means."""
    return topic.numbers == setting.grid.scale(topic.name)


def _by_pairs(
    setting: Setting,
    scale: Scale,
    holds: Callable[[Fraction, Fraction, set[tuple[Fraction, Fraction]]], bool],
) -> Relation:
    """A comparison spelled out as the pairs of values that satisfy it."""
    assert scale.topic and scale.topic.numbers
    numbered = list(zip(scale.topic.values, scale.topic.numbers, strict=True))
    steps = set(pairwise(sorted(scale.topic.numbers)))
    pairs = [(v, w) for (v, a), (w, b) in product(numbered, repeat=2) if holds(a, b, steps)]
    return lambda a, b: one_of(
        [Connective("and", (Compare("=", a, v), Compare("=", b, w))) for v, w in pairs], a
    )


def one_of(options: Sequence[Formula], house: House) -> Formula:
    if len(options) > 1:
        return Connective("or", tuple(options))
    return options[0] if options else Compare("!=", house, house)


def _ratio(setting: Setting, symbol: Symbol) -> Relation:
    topic = choose_scale(setting, symbol, {"any": 1}).topic
    if not topic or topic.calendar != "amount" or "what" not in symbol.details:
        raise Unreadable("has {}, but that category holds no quantities", symbol.words)
    factor = constant(amount(symbol.details["n"]).size)
    return lambda a, b: Compare(
        "=", Measure(topic.name, a), Arithmetic("*", factor, Measure(topic.name, b))
    )


def threshold(setting: Setting, symbol: Symbol, limit: Symbol) -> Callable[[House], Formula]:
    """What "older than 30" or "at least $5" says of a house."""
    if symbol.details.keys() & {"amount", "tight"}:
        raise Unreadable("compares with {}, which is in no category", limit.words)
    beside = keys([*limit.before[-1:], *limit.after[:1]])
    units = [key for key in beside if vocabulary.unit(key) or key in _FACTORS]
    by = amount(" ".join([limit.words[0].key.removesuffix("th"), *units]))
    word = symbol.details["word"]
    scale = choose_scale(setting, symbol, COMPARATIVES[word], by if units else None, limit.after)
    topic, size = scale.topic, by.size if scale.size is None else scale.size
    if not topic or topic.calendar != "amount" or ":" in limit.words[0].key:
        raise Unreadable("compares with {}, which is in no category", limit.words)
    operator = (">" if scale.sign > 0 else "<") + "=" * word.startswith("at ")
    return lambda house: Compare(operator, Measure(topic.name, house), constant(size))


def superlative(setting: Setting, symbol: Symbol) -> House:
    """The value, or the house, that "the second oldest" or "last" names."""
    directions = SUPERLATIVES[symbol.details["word"]]
    # In "has the most wins", the noun that follows names the category.
    nouns = symbol.after[:1] if symbol.details["word"] in ("most", "least", "fewest") else []
    symbol.details["what"] = " ".join(keys(nouns))
    scale = choose_scale(setting, symbol, directions, hints=symbol.after[:2])
    rank = amount(symbol.details.get("n", "1").removesuffix("th")).size
    if not 1 <= rank <= setting.size:
        raise Unreadable(f"has {{}}, but there are only {setting.size}", symbol.words)
    ordered: list[Value] | list[Number] = [Number(n) for n in range(1, setting.size + 1)]
    if topic := scale.topic:
        ordered = [v for _, v in sorted(zip(topic.numbers or (), topic.values, strict=True))]
    return ordered[:: -scale.sign][int(rank) - 1]
