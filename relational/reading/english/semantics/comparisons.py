"""Comparisons and superlatives as formulas."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product
from operator import eq, ge, gt, le, lt

from relational.puzzle.model.formula import (
    Abs,
    Arithmetic,
    Compare,
    Connective,
    Expression,
    Formula,
    Measure,
    Not,
    Number,
    constant,
)
from relational.reading.english.lexicon import Unreadable, keys, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import COMPARATIVES, POSITIVES, SUPERLATIVES
from relational.reading.english.semantics.discourse import Discourse, House
from relational.reading.english.semantics.quantities import FACTORS, ORDERS, amount, choose_scale
from relational.reading.english.tagging import Symbol, Topic

RowTest = Callable[[House, House], Formula]

BOUNDS = {"at least": ">=", "at most": "<=", "more than": ">", "less than": "<", "fewer than": "<"}
BOUNDS |= {"no more than": "<=", "no less than": ">=", "no fewer than": ">="}
_HOLDS = {"=": eq, "<": lt, "<=": le, ">": gt, ">=": ge}
_MIRROR = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_EITHER_WAY = dict.fromkeys(("any", *ORDERS), 1)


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
    """`a` and `b` are apart: by `size`, or within that bound."""
    bounded = Compare(operator, Abs(Arithmetic("-", a, b)), constant(size))
    return Connective("and", (Compare("!=", a, b), bounded)) if "<" in operator else bounded


def comparison(context: Discourse, symbol: Symbol, by: Symbol | None = None) -> RowTest:
    """What "2 years older than" or "3 days apart" says of two houses."""
    if "level" in symbol.details:
        return _no_less(context, symbol)
    if by and "amount" in symbol.details:
        raise Unreadable("gives a second amount in {}", by.words)
    details = {**symbol.details, **(by.details if by else {})}
    given = amount(details["amount"]) if "amount" in details else None
    if given and not given.units:  # "2 more hours than"
        given.units.extend(filter(vocabulary.unit, details.get("what", "").split()[:1]))
    is_apart = "word" not in details
    directions = _EITHER_WAY if is_apart else COMPARATIVES[details["word"]]
    topic, sign, size = choose_scale(context, symbol, directions, given)
    operator = BOUNDS.get(details.get("bound", ""), "=")
    if "tight" in details:
        steps = list(pairwise(sorted(topic.numbers or ()))) if topic else []
        sizes = {b - a for a, b in steps} or {Fraction(1)}
        if topic and len(sizes) > 1:
            return _by_pairs(topic, lambda a, b: (a, b)[::-sign] in steps)
        (size,) = sizes

    def holds(a: Fraction, b: Fraction) -> bool:
        gap = abs(a - b) if is_apart else (a - b) * sign
        return gap > 0 and (size is None or _HOLDS[operator](gap, size))

    def measure(house: House) -> Expression:
        return Measure(topic.name, house) if topic else house

    if topic and topic.numbers != context.grid.scale(topic.name):
        return _by_pairs(topic, holds)
    if is_apart:
        return lambda a, b: distance(measure(a), measure(b), operator, size or 0)
    return lambda a, b: offset(measure(a), measure(b), sign, operator, size)


def between_in(context: Discourse, symbol: Symbol) -> str | None:
    """The category along which a "between" lies, or None for the street."""
    is_named = not context.measured.isdisjoint(map(stem, keys(symbol.before)))
    if not (is_named or (context.is_table and context.axis is None)):
        return None
    topic = choose_scale(context, symbol, _EITHER_WAY).topic
    if topic and topic.numbers != context.grid.scale(topic.name):
        raise Unreadable("has {}, which is not understood here", symbol.words)
    return topic.name if topic else None


def _no_less(context: Discourse, symbol: Symbol) -> RowTest:
    """The "as old as" of "not as old as"."""
    if not symbol.previous or symbol.previous.kind != "NOT":
        raise Unreadable("has {}, which is not understood here", symbol.words)
    details = {"word": POSITIVES[symbol.details["level"]], "what": symbol.details.get("what", "")}
    more = comparison(context, replace(symbol, details=details))
    return lambda a, b: Not(more(b, a))


def _by_pairs(topic: Topic, holds: Callable[[Fraction, Fraction], bool]) -> RowTest:
    """A comparison as the pairs of values that satisfy it, where numbers cannot say it."""
    numbered = list(zip(topic.values, topic.numbers or (), strict=True))
    pairs = [(v, w) for (v, a), (w, b) in product(numbered, repeat=2) if holds(a, b)]

    def relation(a: House, b: House) -> Formula:
        options = [Connective("and", (Compare("=", a, v), Compare("=", b, w))) for v, w in pairs]
        if len(options) > 1:
            return Connective("or", tuple(options))
        return options[0] if options else Compare("!=", a, a)

    return relation


def ratio(context: Discourse, symbol: Symbol) -> RowTest:
    """What "twice as old as" says of two houses."""
    owned = symbol.following.after if symbol.following and "what" not in symbol.details else []
    topic = choose_scale(context, symbol, {"any": 1}, hints=owned).topic  # "Twice Ann's age".
    if not topic or topic.calendar != "amount":
        raise Unreadable("has {}, but that category holds no quantities", symbol.words)
    factor, name = constant(amount(symbol.details["n"]).size), topic.name
    return lambda a, b: Compare("=", Measure(name, a), Arithmetic("*", factor, Measure(name, b)))


def threshold(context: Discourse, symbol: Symbol, limit: Symbol) -> Callable[[House], Formula]:
    """What "older than 30" or "at least $5" says of a house."""
    number, word = limit.words[0].key, symbol.details["word"]
    beside = keys([*limit.before[-1:], *limit.after[:1]])
    units = [key for key in beside if vocabulary.unit(key) or key in FACTORS]
    given = amount(" ".join([number, *units]))
    scale = choose_scale(context, symbol, COMPARATIVES[word], given, limit.after)
    topic, is_plain = scale.topic, not symbol.details.keys() & {"amount", "tight"}
    is_plain &= number not in given.units and not number.endswith("th")
    if (
        not (topic and topic.calendar == "amount" and is_plain)
        or scale.size is None
        or topic.has_eras
    ):
        raise Unreadable("compares with {}, which is in no category", limit.words)
    operator = (">" if scale.sign > 0 else "<") + ("=" if word.startswith("at ") else "")
    size, name = constant(scale.size), topic.name
    return lambda house: Compare(operator, Measure(name, house), size)


def superlative(context: Discourse, symbol: Symbol) -> House:
    """The value, or the house, that "the second oldest" or "last" names."""
    word = symbol.details["word"]
    directions = SUPERLATIVES.get(word) or COMPARATIVES[word]  # "Older than everyone else".
    noun = "".join(keys(symbol.after[:1]))
    if word in ("most", "least", "fewest") or (
        word in ("best", "worst") and stem(noun) in context.measured
    ):
        symbol.details["what"] = noun  # "The most wins", "the best price".
    topic, sign, _ = choose_scale(context, symbol, directions, hints=symbol.after[:2])
    rank = amount(symbol.details.get("n", "1").removesuffix("th")).size
    if not 1 <= rank <= context.size:
        raise Unreadable(f"has {{}}, but there are only {context.size}", symbol.words)
    rising: list[House] = [Number(number) for number in range(1, context.size + 1)]
    if topic:
        rising = [value for _, value in sorted(zip(topic.numbers or (), topic.values, strict=True))]
    return rising[::-sign][int(rank) - 1]
