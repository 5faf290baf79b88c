"""Which category a comparison speaks of, in which direction, and by how much."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, dropwhile, takewhile
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.limits import MAX_DIGITS
from relational.puzzle.model.scales import ABBREVIATED, CURRENCIES, MAGNITUDES
from relational.reading.english.lexicon import Unreadable, Word, keys, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COPULAS, FINITE
from relational.reading.english.semantics.discourse import Discourse, Doubt
from relational.reading.english.tagging import Symbol, Topic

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

_STEPS = frozenset(
    map(stem, vocabulary.words("place", "person") | {"step", "rank", "turn", "stop"})
)
_DWELLING = vocabulary.stems("dwelling", "place", "street")
_TEMPORAL = vocabulary.stems("temporal")
_NEUTRAL = vocabulary.stems("neutral")
_RACING = vocabulary.stems("racing")
_STACKED = vocabulary.stems("stacked")
_REVERSING = vocabulary.stems("reversing")
# "Closer to the top" and "more cheaply" may each mean a lower number or a higher one.
_TURNING = re.compile(
    r"(?:^|the )(?:top|bottom|end|back|rear|finish|summit|middle|center|centre|left|right|last)\b"
    r"|\bago\b|^\w{3,}ly\b"
)
_DEGREES = frozenset({"more", "less", "most", "least"})
_HAVING = vocabulary.VERBS - _RACING
_WAYS = ("the usual one", "the opposite")
_LENGTHS = frozenset({"distance", "height", "width", "depth"})


class Amount(NamedTuple):
    size: Fraction
    units: list[str]


class Dimension(NamedTuple):
    """What is compared: a category or, with None, the street. `size` is in its own unit."""

    topic: Topic | None
    sign: int
    size: Fraction | None


class _Wording(NamedTuple):
    """A comparison's own words, as stems. `said` holds its verb, and the `nouns` of "more wins".

    `limit` is the category of a bare quantity that is compared with, as in "before 9:00am".
    """

    directions: Directions
    by: Amount | None
    nouns: set[str]
    units: set[str]
    said: set[str]
    is_counted: bool
    limit: str | None


class _Fit(NamedTuple):
    """How well a scale suits a wording. The `proof` decides; the `hint` only makes a doubt lean."""

    scale: Dimension
    proof: tuple[int, ...]
    hint: int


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
    context: Discourse,
    symbol: Symbol,
    directions: Directions,
    by: Amount | None = None,
    hints: Sequence[Word] = (),
) -> Dimension:
    """The scale that the comparison's own words name, or the only one that fits them.

    The descriptions on its two sides have no say. A tie is a doubt.
    """
    what = symbol.details.get("what", "")
    lead = keys(_predicate(context, symbol))
    # So may "is more economical", as any adjective may that is not known.
    is_adjective = symbol.details.get("word") in _DEGREES and not COPULAS.isdisjoint(lead[-2:])
    is_adjective &= stem(what.strip()) not in context.measured
    is_title = any(topic.naming == _stems(what.split()) for topic in context.topics)  # "Top speed".
    if (_TURNING.search(what) and not is_title) or (
        is_adjective and re.fullmatch(r"(?!of |in )\w*[^s ] ?", what)
    ):
        raise Unreadable("has {}, which does not say which way it compares", symbol.words)
    if "floor" in directions and {"number", "depth"} & {*what.split(), *keys(hints)}:
        directions = dict.fromkeys(directions, directions["floor"])  # "A higher rank number".
    head = list(takewhile(lambda key: key not in {"per", *CLOSED} - {"of", "a"}, what.split()))
    head = [key for key in head if key != "times"]  # "Scored more times" is no matter of time.
    nouns = _stems(head) - _NEUTRAL
    rest = re.sub(r"\b(?:per|from|to) .*", "", what).split()
    said = nouns | _stems([*rest, *lead, *keys(hints)])
    is_counted = any(key.endswith("s") for key in (*head, *(by.units if by else ())))
    units = _stems(by.units if by else ())
    wording = _Wording(directions, by, nouns, units, said, is_counted, _limit(context, symbol))
    fits = [fit for topic in context.topics if (fit := _fit(context, topic, wording))]
    for topic in context.topics:
        is_meant = topic.kinds & directions.keys() or said & topic.cues
        if topic.fault and is_meant and not any(any(fit.proof[:2]) for fit in fits):
            fault = topic.fault.removesuffix(".").replace("{", "(").replace("}", ")")
            raise Unreadable(f"has {{}}, but {fault}", symbol.words)
    if (context.has_street or not fits) and (street := _street_fit(context, wording)):
        fits.append(street)
        if context.is_table and context.axis != frozenset({"place"}) and not by:
            # With no sign of a street, "earlier in the book" may yet speak of its pages.
            sign = directions.get("other", 0)
            amounts = (t for t in context.topics if t.calendar == "amount" and not t.unit and sign)
            fits += (_Fit(Dimension(topic, sign, None), street.proof, -1) for topic in amounts)
    if not fits:
        return _implied_order(context, symbol, wording)
    fits = [fit for fit in fits if fit.proof == max(fit.proof for fit in fits)]
    names = tuple(fit.scale.topic.name if fit.scale.topic else "position" for fit in fits)
    hinted = [fit.hint for fit in fits]
    lean = names[hinted.index(max(hinted))] if hinted.count(max(hinted)) == 1 else None
    # "More" and "less" after one verb speak of one thing.
    own = " ".join(word.text for word in symbol.words)
    like = f"{cite(own)} in {cite(symbol.words[0].sentence)}"
    like = context.compared.setdefault((names, frozenset(said), frozenset(directions)), like)
    doubt = Doubt(f"category of {like}", names, lean)
    scale = fits[names.index(context.choose(doubt)) if fits[1:] else 0].scale
    _check_object(context, symbol, scale.topic)
    is_ordered = "word" in symbol.details and not what.startswith("in ")  # "Earlier in the book".
    if scale.topic and is_ordered and not _tells_way(context, scale.topic, wording):
        cited = context.compared.setdefault((scale.topic.name, frozenset(directions)), cite(own))
        way = Doubt(f"direction of {cited} in {cite(scale.topic.name)}", _WAYS, _WAYS[0])
        scale = scale._replace(sign=scale.sign if context.choose(way) == _WAYS[0] else -scale.sign)
    if not scale.topic:
        _keep_to(context, symbol, frozenset({"place", "rank"}))
    elif listed := scale.topic.as_listed:
        order = Doubt(f"order of {cite(listed.name)}", ("the calendar's", "the list's"))
        return scale._replace(topic=listed) if context.choose(order) == "the list's" else scale
    elif not (fits[1:] or any(fits[0].proof)):
        context.guesses[f"{cite(own)} is taken to compare {cite(names[0])}"] = None
    return scale


def _tells_way(context: Discourse, topic: Topic, wording: _Wording) -> bool:
    """False if more of what is compared may be less of what is listed.

    Whoever "spent more" has less change, and whoever "started before" has more years of service.
    """
    directions, said = wording.directions, wording.said | wording.units
    kinds = topic.kinds_amid(context.subject | said) & directions.keys()
    if topic.name in context.reordered or (topic.naming & _REVERSING) - said:
        return False
    if "floor" in directions and topic.counts_houses and not topic.kinds:
        return False  # The highest shelf or division may be the first or the last.
    is_raced = "duration" in topic.kinds and not said.isdisjoint(_RACING)
    is_raced = is_raced or ("score" in topic.kinds and _is_of_standing(wording))
    if said & topic.verbs or topic.name == wording.limit or topic.naming <= _NEUTRAL or is_raced:
        return True
    is_told = bool(said & context.premise - _HAVING and topic.naming <= context.premise)
    strange = {word for word in topic.naming - said - _NEUTRAL if not vocabulary.is_measure(word)}
    if kinds and (topic.calendar != "amount" or topic.is_ordinal or "any" not in directions):
        # A "start time" is a time, but what follows the noun may turn it: "distance to go".
        qualifier = dropwhile(lambda key: not vocabulary.is_measure(stem(key)), topic.title)
        return topic.calendar != "amount" or strange.isdisjoint(map(stem, qualifier))
    is_plain = "any" in directions and said <= _HAVING | _NEUTRAL
    return is_plain or is_told or bool(kinds) or (not strange and bool(said & topic.spoken_of))


def _check_object(context: Discourse, symbol: Symbol, topic: Topic | None) -> None:
    """ "More wins than Ben has losses" compares two categories."""
    other = symbol.following
    if other and other.values and not (other.before or other.following):
        own = context.topic(other.values[0]).described | (topic.cues if topic else set())
        named = [word for word in other.after if stem(word.key) in context.measured - own]
        if named and other.after[0].key != "'s":
            raise Unreadable("compares two categories, for it ends in {}", named[:1])


def _limit(context: Discourse, symbol: Symbol) -> str | None:
    """ "Lane 3" and "the 9:00am train" name a row, where "9:00am" is only a time."""
    other = symbol.following
    if other and other.kind == "NUMBER":  # "Is over 30": the one category that has such numbers.
        size = amount(other.words[0].key).size
        near = [
            t.name for t in context.topics if t.numbers and min(t.numbers) <= size <= max(t.numbers)
        ]
        return near[0] if len(near) == 1 and not other.after else None
    if not other or len(other.values) != 1 or (other.following and other.following.is_name):
        return None
    topic = context.topic(other.values[0])
    is_bare = _stems(keys(other.after)) <= topic.described and "'s" not in keys(other.after)
    is_bare &= all(word.key in CURRENCIES for word in other.before)
    is_quantity = other.words[0].is_number if topic.calendar == "amount" else topic.calendar
    return topic.name if is_bare and is_quantity else None


def _stems(spoken: Iterable[str]) -> set[str]:
    return {stem(key) for key in spoken if key not in CLOSED}


def _fit(context: Discourse, topic: Topic, wording: _Wording) -> _Fit | None:
    directions, by, nouns, units, said, _, limit = wording
    if by and topic.calendar == "date" and "month" in units:
        topic = topic.in_months
    kinds = topic.kinds_amid(context.subject | said)
    kind = next((kind for kind in directions if kind in kinds), None)
    general = directions.get("any") or directions.get("other", 0)
    sign = directions[kind] if kind else general * ORDERS.isdisjoint(kinds)
    if "duration" in kinds and said & _RACING and not (by or said & topic.naming):
        sign = directions.get("race", sign)  # Whoever placed higher has the lower time.
    if "score" in kinds and not kind and _is_of_standing(wording):
        kind, sign = "score", directions.get("rank", 0) * (1 if "penalty" in kinds else -1)
    size = by and _in_units(by, topic)
    if not topic.numbers or not sign or (by and size is None):
        return None
    names, verbs = topic.naming | topic.shared, topic.spoken_of
    counted = {word for word in nouns | units if not vocabulary.unit(word)}
    # "Older" and "cheaper" say what they compare. "Higher" and "more" suit any quantity.
    is_specific = bool(kind) and "any" not in directions
    has_unit = bool(units - _STEPS) and bool(topic.unit or units & topic.cues)
    proof = (
        len(counted & names),
        len((said - nouns) & topic.naming),
        is_specific,
        len((nouns | units) & names) + has_unit,
        len((said | units) & topic.cues - _STEPS) > 0,
        topic.name == limit,
    )
    # "Lives before" and "lives higher up" speak of no birthday and no height.
    is_spatial = directions.keys() & {"place", "floor"} and said & {"live", "sit"}
    is_called = bool(proof[0] or proof[1] or proof[3] or proof[5])
    is_other = (counted - verbs - _STEPS) and not any(proof[:2]) and not has_unit
    if (
        (is_spatial and not (is_called or proof[4]))
        or ("any" in directions and (said & _REVERSING) - topic.naming - topic.verbs)
        or (is_other and (nouns & context.measured or not _may_count(topic, wording, kind)))
        or (kind == "sequence" and said & _RACING and not is_called)
        or not (kind or is_called or _may_be_meant(topic, wording))
    ):
        return None
    is_possible = size is None or any(abs(a - b) == size for a, b in combinations(topic.numbers, 2))
    is_named = any(kind in vocabulary.kinds_named().get(word, ()) for word in topic.naming)
    is_first = kind == next(iter(directions))
    hint = 8 * is_possible + 4 * bool(said & verbs) + bool(kind) + is_named + is_first
    return _Fit(Dimension(topic, sign, size), proof, hint)


def _is_of_standing(wording: _Wording) -> bool:
    """True for "came last" and "finished before", which a list of scores may decide."""
    return bool(wording.said & {*_RACING, "come"}) and "any" not in wording.directions


def _may_count(topic: Topic, wording: _Wording, kind: str | None) -> bool:
    """False if the noun in "more layers" or "a longer tail" shows `topic` not to be meant."""
    is_amount = topic.calendar == "amount" and not topic.kinds & {*ORDERS, "age"}
    is_named = not wording.nouns.isdisjoint(vocabulary.kinds_named().keys() - _STEPS)
    is_named &= wording.said.isdisjoint(topic.spoken_of)
    return not (wording.is_counted and topic.unit) and (bool(kind) or (is_amount and not is_named))


def _may_be_meant(topic: Topic, wording: _Wording) -> bool:
    """True if words that do not name `topic` hint at it, or at least at nothing else."""
    is_hinted = bool(wording.said & topic.spoken_of)
    if "any" not in wording.directions or not topic.kinds:
        return bool(topic.calendar and not topic.kinds) or (is_hinted and not topic.calendar)
    pointed = (vocabulary.kinds_pointed_to(word) for word in wording.said - _STEPS)
    is_free = all(not kinds or kinds & topic.kinds for kinds in pointed)
    if "size" in wording.directions and "money" in topic.kinds:  # Not "a bigger house".
        is_free &= bool(wording.by or wording.nouns - _STEPS)
    return is_hinted or bool(topic.calendar and "age" not in topic.kinds and is_free)


def _street_fit(context: Discourse, wording: _Wording) -> _Fit | None:
    directions, by, nouns, units, said, *_ = wording
    stems = said | units | context.subject
    sign = directions.get("place") or directions.get("floor", 0) * bool(_STACKED & stems)
    sign = sign or directions.get("race", 0) * bool(_RACING & stems)
    if "size" in directions or list(directions) == ["any"]:  # "Ann's house number is greater".
        is_named = stem("position") in said or {stem("house"), "number"} <= said
        sign = directions.get("any", 0) * is_named
    is_numbered = any("place" in topic.kinds and topic.counts_houses for topic in context.topics)
    is_plain = bool(by or said & _DWELLING)
    if (
        not sign
        or is_numbered
        or (by and not units and "date" in directions)
        or not _STEPS.issuperset(units | nouns)
        or (said & _TEMPORAL and not is_plain)
    ):
        return None
    return _Fit(Dimension(None, sign, by.size if by else None), (0, is_plain, True, 0, 0, 0), 0)


def _implied_order(context: Discourse, symbol: Symbol, wording: _Wording) -> Dimension:
    """With no list of numbers and no street, the positions stand for whatever is compared."""
    directions = wording.directions
    word, is_measured = symbol.details.get("word"), any(t.calendar for t in context.topics)
    if context.has_street or is_measured or wording.by or not word:
        raise Unreadable("has {}, but no category is ordered in that way", symbol.words)
    leading = ("date", "race") if "any" not in directions else ()
    sign = next(filter(None, (*map(directions.get, leading), *directions.values())))
    kinds = {kind for kind in directions if directions[kind] == sign} - {"any", "other", "place"}
    if "any" in directions:  # "Costs more" compares money, and "eats more" whatever is eaten.
        own = wording.nouns or wording.said
        kinds = set().union(*map(vocabulary.kinds_pointed_to, own)) or kinds or own
    if context.axis is None:
        rises = "higher" if sign > 0 else "lower"
        context.notes.append(f"No list has numbers, so {cite(word)} means a {rises} position.")
    _keep_to(context, symbol, frozenset(kinds))
    return Dimension(None, sign, None)


def _keep_to(context: Discourse, symbol: Symbol, kinds: frozenset[str]) -> None:
    """The positions can stand for just one order."""
    if context.axis is not None and not (kinds := kinds & context.axis):
        cause = "has {}, but no category is ordered in that way, and other clues use another order"
        raise Unreadable(cause, symbol.words)
    context.axis = kinds


def _predicate(context: Discourse, symbol: Symbol) -> list[Word]:
    """The words that lead up to a comparison, without those that describe its subject."""
    words, subject = list(symbol.before), symbol.previous
    if not words and subject and subject.kind == "AND":  # "Paid more than Ann but less than Ben".
        earlier = subject.previous and subject.previous.previous
        if earlier and earlier.kind == "MORE":
            return _predicate(context, earlier)
    while subject and subject.kind in ("NOT", "EITHER", "NEITHER"):
        words, subject = subject.before + words, subject.previous
    if not subject or not subject.is_name:
        return words
    own = set().union(*(context.topic(value).described for value in subject.values))
    # In "the price of the cat is higher" and "Ann's price is higher", a noun says what is compared.
    lead = list(dropwhile(lambda word: word.key in CLOSED, subject.before))
    owned = lead[: keys(lead).index("of")] if "of" in keys(lead[:3]) else []
    owned = [word for word in owned if stem(word.key) not in own and keys(lead)[:1] != ["one"]]
    if "'s" in keys(words):
        return owned + words[keys(words).index("'s") :]
    finite = [place for place, word in enumerate(words) if word.key in FINITE]
    if finite:
        return owned + words[finite[0] :]
    # The last word is the verb, even if the subject's category has it too.
    return [*owned, *dropwhile(lambda word: stem(word.key) in own, words[:-1]), *words[-1:]]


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
        fits |= not topic.kinds
    elif stems <= _STEPS:
        fits = bool(topic.kinds & {"rank", "sequence", "place", "floor"}) or not topic.kinds
    else:
        fits = not topic.unit and topic.calendar == "amount" and "place" not in topic.kinds
    return by.size if fits else None
