"""Predicates, which test a house: "drinks tea", "is not next to Ann"."""

from dataclasses import replace

from relational.puzzle.formula import Compare, Connective, Formula, Number, Value
from relational.reading.english import comparisons, connections
from relational.reading.english.grammar import gaps
from relational.reading.english.grammar.chart import Rules
from relational.reading.english.grammar.meanings import (
    Link,
    Noun,
    Predicate,
    all_of,
    any_of,
    are_rivals,
    given_by,
    negation,
    parity,
    same,
)
from relational.reading.english.grammar.relations import comparison, side
from relational.reading.english.setting import BETWEEN, House, Setting
from relational.reading.english.symbols import Symbol
from relational.reading.english.vocabulary import COMPARATIVES
from relational.reading.english.words import Unreadable

rule = Rules("predicate = simple")


@rule("simple = noun")
def _is(setting: Setting, noun: Noun) -> Predicate:
    def test(house: House) -> Formula:
        formula = same(house, noun.house)
        return negation(formula) if connections.denies(setting, noun.symbol) else formula

    return Predicate(test, noun.lead, noun.given, noun)


@rule("simple = REGION")
def in_region(setting: Setting, symbol: Symbol) -> Predicate:
    ends = (Number(1), Number(setting.size))

    def test(house: House) -> Formula:
        if "ends" in symbol.details:
            return Connective("or", tuple(same(house, end) for end in ends))
        if count := symbol.details.get("n"):
            size = min(int(count[:9]), setting.size)
            if "back" in symbol.details:
                return Compare(">", house, Number(setting.size - size))
            return Compare("<=", house, Number(size))
        return Compare("=", parity(house), Number(int("odd" in symbol.details)))

    return Predicate(test, tuple(symbol.before))


@rule("simple = relation noun")
def _related(setting: Setting, link: Link, noun: Noun) -> Predicate | None:
    if noun.is_loose:
        return None
    return Predicate(
        lambda house: link.holds(house, noun.house), (*link.symbol.before,), noun.given
    )


@rule("simple = noun own")
def _on_their_side(setting: Setting, noun: Noun, link: Link) -> Predicate | None:
    """Is the Dane's neighbour."""
    related = _related(setting, link, noun)
    return related and related._replace(lead=noun.lead)


@rule("simple = DEGREE noun THEIR")
def _just_there(setting: Setting, degree: Symbol, noun: Noun, own: Symbol) -> Predicate | None:
    """Is directly on the Dane's left."""
    return _related(
        setting, side(setting, replace(degree, details=own.details | degree.details)), noun
    )


@rule("simple = noun flank")
def _flanked(setting: Setting, noun: Noun, link: Link) -> Predicate:
    """Has the Dane on her left."""
    return Predicate(lambda house: link.holds(noun.house, house), noun.lead, noun.given)


@rule("simple = MORE noun BY")
def _by(setting: Setting, symbol: Symbol, noun: Noun, by: Symbol) -> Predicate | None:
    return _related(setting, comparison(setting, symbol, by), noun)


@rule("simple = MORE NUMBER")
def _beyond(setting: Setting, symbol: Symbol, limit: Symbol) -> Predicate:
    return Predicate(comparisons.threshold(setting, symbol, limit), tuple(symbol.before))


@rule("simple = BETWEEN noun -AND noun ORDER?")
def _between(
    setting: Setting, symbol: Symbol, first: Noun, last: Noun, order: Symbol | None
) -> Predicate | None:
    a, b = first.house, last.house
    topic = setting.topic(a) if isinstance(a, Value) and are_rivals(a, b) else None
    if topic and topic.calendar and "place" not in topic.kinds and not setting.has_street:
        raise Unreadable("has {}, which may or may not include its bounds", symbol.words)
    is_bare = not symbol.details and setting.size > 3
    is_tight = setting.choose(BETWEEN) == "adjacent" if is_bare else "tight" in symbol.details
    step = 1 if is_tight else None

    def test(house: House) -> Formula:
        rising, falling = (
            all_of(comparisons.offset(x, y, -1, "=", step) for x, y in ((p, house), (house, q)))
            for p, q in ((a, b), (b, a))
        )
        return rising if order else Connective("or", (rising, falling))

    return Predicate(test, tuple(symbol.before), given_by([first, last]))


@rule("simple = relation -EITHER? options")
def _related_to_one(setting: Setting, link: Link, nouns: list[Noun]) -> Predicate | None:
    if given_by(nouns) or any(gaps.opening(setting, noun.lead) != "noun" for noun in nouns[1:]):
        return None
    return Predicate(
        lambda house: Connective("or", tuple(link.holds(house, noun.house) for noun in nouns)),
        tuple(link.symbol.before),
    )


@rule("predicate = relation nouns")
def _related_to_all(setting: Setting, link: Link, nouns: list[Noun]) -> Predicate:
    return Predicate(
        lambda house: all_of(link.holds(house, noun.house) for noun in nouns),
        tuple(link.symbol.before),
        given_by(nouns),
    )


@rule("predicate = noun MORE noun")
def _is_and_when(setting: Setting, noun: Noun, symbol: Symbol, other: Noun) -> Predicate | None:
    """Married Ben a month before Cy."""
    if symbol.before or "date" not in COMPARATIVES.get(symbol.details.get("word", ""), {}):
        return None
    first, link = _is(setting, noun), comparison(setting, symbol)
    return Predicate(
        lambda house: all_of([first.test(house), link.holds(house, other.house)]),
        noun.lead,
        given_by([noun, other]),
        noun,
    )


@rule("predicate = relation -NEITHER denials")
def _related_to_none(setting: Setting, link: Link, nouns: list[Noun]) -> Predicate:
    return Predicate(
        lambda house: all_of(negation(link.holds(house, noun.house)) for noun in nouns),
        tuple(link.symbol.before),
        given_by(nouns),
    )


@rule("choices = simple -OR simple")
@rule("refusals = simple -NOR simple")
def _two(setting: Setting, a: Predicate, b: Predicate) -> list[Predicate] | None:
    return _several(setting, a, [b])


@rule("choices = simple -OR choices")
@rule("choices = simple -COMMA choices")
@rule("refusals = simple -NOR refusals")
@rule("refusals = simple -COMMA refusals")
def _several(setting: Setting, first: Predicate, rest: list[Predicate]) -> list[Predicate] | None:
    opening = gaps.opening(setting, rest[0].lead)
    # In "next to Ann or Ben", Ben is not a second thing to be.
    is_object = rest[0].noun and opening == "noun" and not first.noun
    return (
        None if given_by([first, *rest]) or is_object or opening == "relative" else [first, *rest]
    )


@rule("predicate = EITHER? choices")
def _either(setting: Setting, either: Symbol | None, choices: list[Predicate]) -> Predicate:
    lead = (*(either.before if either else ()), *choices[0].lead)
    noun = None if either else choices[0].noun
    return Predicate(
        lambda house: any_of(setting, [c.test(house) for c in choices]), lead, (), noun
    )


@rule("predicate = NOT simple")
def _not(setting: Setting, symbol: Symbol, predicate: Predicate) -> Predicate | None:
    return _none_of(setting, symbol, [predicate])


@rule("predicate = NEITHER refusals")
@rule("predicate = NOT refusals")
def _none_of(setting: Setting, symbol: Symbol, refusals: list[Predicate]) -> Predicate | None:
    if given_by(refusals):
        return None
    lead = (*symbol.before, *refusals[0].lead)
    return Predicate(lambda house: all_of(negation(p.test(house)) for p in refusals), lead)


@rule("predicate = NOT -EITHER? choices")
def _not_any(setting: Setting, symbol: Symbol, choices: list[Predicate]) -> Predicate | None:
    # "Is not red or is blue" negates only its first half.
    if any(gaps.is_finite(choice.lead) for choice in choices[1:]):
        return None
    return _none_of(setting, symbol, choices)


@rule("predicates = predicate")
def _one(setting: Setting, predicate: Predicate) -> list[Predicate]:
    return [predicate]


@rule("predicates = predicate AND predicates")
@rule("predicates = predicate COMMA predicates")
def _both(
    setting: Setting, first: Predicate, joint: Symbol, rest: list[Predicate]
) -> list[Predicate] | None:
    """Drinks tea and owns a cat; has a cat and a red house; is left of Ann but right of Ben."""
    opening, second = gaps.opening(setting, rest[0].lead), rest[0].noun
    # "Is first, wearing red", or "is first, with a cat".
    is_added = opening == "place" or (opening == "verb" and rest[0].lead[0].key.endswith("ing"))
    is_apposed = joint.kind == "COMMA" and not rest[1:] and second and not (first.noun and is_added)
    if opening == "relative" or is_apposed:
        return None
    shares_verb = second and opening != "verb"
    if second and shares_verb and (not first.noun or are_rivals(first.noun.house, second.house)):
        return None
    return [first, *rest]
