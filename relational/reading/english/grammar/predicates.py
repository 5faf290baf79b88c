"""Predicates, which test a house: "drinks tea", "is not next to Ann"."""

from dataclasses import replace
from itertools import pairwise

from relational.puzzle.model.formula import (
    Arithmetic,
    Compare,
    Connective,
    Formula,
    Measure,
    Number,
    Value,
)
from relational.reading.english.grammar import gaps
from relational.reading.english.grammar.chart import Rules
from relational.reading.english.grammar.meanings import (
    Noun,
    RowRelation,
    VerbPhrase,
    all_of,
    any_of,
    are_rivals,
    given_by,
    negation,
    parity,
    same,
)
from relational.reading.english.grammar.relations import comparison, side
from relational.reading.english.lexicon import Unreadable, stem
from relational.reading.english.lexicon.vocabulary import PLACES
from relational.reading.english.semantics import comparisons
from relational.reading.english.semantics.discourse import (
    BETWEEN,
    EXACTLY_BETWEEN,
    Discourse,
    House,
)
from relational.reading.english.tagging import Symbol

rule = Rules("predicate = simple")

_INFINITIVES = frozenset({"have", "be", "own", "keep", "drink", "eat", "live", "like", "play"})
_EXTREMES = {"1th": "first", "top": "highest", "bottom": "lowest"}


@rule("simple = noun")
def _is(context: Discourse, noun: Noun) -> VerbPhrase:
    return VerbPhrase(lambda house: same(house, noun.house), noun.lead, noun.given, noun)


@rule("simple = REGION")
def in_region(context: Discourse, symbol: Symbol) -> VerbPhrase:
    ends = (Number(1), Number(context.size))
    # "Has an odd-numbered locker", "Ann's age is even".
    nouns = {stem(word.key) for word in symbol.after[:1] or symbol.before[-2:]}
    named = [t for t in context.topics if t.calendar == "amount" and t.naming & nouns]
    if (
        "ends" not in symbol.details
        and symbol.after
        and not (named or symbol.after[0].key in PLACES)
    ):
        raise Unreadable("has {}, which is in no category", [*symbol.words, symbol.after[0]])

    def test(house: House) -> Formula:
        if "ends" in symbol.details:
            return Connective("or", tuple(same(house, end) for end in ends))
        number = Measure(named[0].name, house) if named else house
        return Compare("=", parity(number), Number(int("odd" in symbol.details)))

    return VerbPhrase(test, tuple(symbol.before))


@rule("simple = AMONG")
def _among(context: Discourse, symbol: Symbol) -> VerbPhrase:
    """Is one of the two oldest; came in the top three."""
    word = _EXTREMES.get(symbol.details["word"], symbol.details["word"])
    houses = [
        comparisons.superlative(context, replace(symbol, details={"word": word, "n": str(n + 1)}))
        for n in range(min(int(symbol.details["count"]), context.size))
    ]

    def test(house: House) -> Formula:
        if isinstance(last := houses[-1], Number):
            if houses[0] == Number(1):
                return Compare("<=", house, last)
            return Compare(">", house, Number(last.value - 1))
        return Connective("or", tuple(same(house, other) for other in houses))

    return VerbPhrase(test, tuple(symbol.before))


@rule("simple = relation noun")
def _related(context: Discourse, link: RowRelation, noun: Noun) -> VerbPhrase | None:
    if noun.is_loose:
        return None
    return VerbPhrase(
        lambda house: link.holds(house, noun.house), (*link.symbol.before,), noun.given
    )


@rule("simple = noun own")
def _on_their_side(context: Discourse, noun: Noun, link: RowRelation) -> VerbPhrase | None:
    """Is the Dane's neighbour."""
    related = _related(context, link, noun)
    return related and related._replace(lead=noun.lead)


@rule("simple = DEGREE noun THEIR")
def _just_there(context: Discourse, degree: Symbol, noun: Noun, own: Symbol) -> VerbPhrase | None:
    """Is directly on the Dane's left."""
    return _related(
        context, side(context, replace(degree, details=own.details | degree.details)), noun
    )


@rule("simple = noun flank")
def _flanked(context: Discourse, noun: Noun, link: RowRelation) -> VerbPhrase:
    """Has the Dane on her left."""
    return VerbPhrase(lambda house: link.holds(noun.house, house), noun.lead, noun.given)


@rule("simple = MORE noun BY")
def _by(context: Discourse, symbol: Symbol, noun: Noun, by: Symbol) -> VerbPhrase | None:
    return _related(context, comparison(context, symbol, by), noun)


@rule("simple = MORE NUMBER")
def _beyond(context: Discourse, symbol: Symbol, limit: Symbol) -> VerbPhrase:
    return VerbPhrase(comparisons.threshold(context, symbol, limit), tuple(symbol.before))


@rule("simple = BETWEEN noun -AND noun ORDER?")
def _between(
    context: Discourse, symbol: Symbol, first: Noun, last: Noun, order: Symbol | None
) -> VerbPhrase | None:
    a, b = first.house, last.house
    topic = context.topic(a) if isinstance(a, Value) and are_rivals(a, b) else None
    if (
        topic
        and topic.calendar
        and "place" not in topic.kinds
        and not (context.has_street and first.lead)
    ):
        raise Unreadable("has {}, which may or may not include its bounds", symbol.words)
    measure = comparisons.between_in(context, symbol)
    sense = next(iter(symbol.details), "loose")
    if not symbol.details and context.size > 3 and not measure:
        sense = "tight" if context.choose(BETWEEN) == "adjacent" else sense
    elif sense == "tight" and (measure or symbol.details[sense] == "exactly"):
        sense = "halfway" if measure or context.choose(EXACTLY_BETWEEN) == "halfway" else sense
    step = 1 if sense == "tight" else None

    def test(house: House) -> Formula:
        middle, p, q = (Measure(measure, row) if measure else row for row in (house, a, b))
        if sense == "halfway":
            sums = Compare("=", Arithmetic("+", middle, middle), Arithmetic("+", p, q))
            return all_of([Compare("<" if order else "!=", p, q), sums])
        rising, falling = (
            all_of(comparisons.offset(*pair, -1, "=", step) for pair in pairwise(rows))
            for rows in ((p, middle, q), (q, middle, p))
        )
        return rising if order else Connective("or", (rising, falling))

    return VerbPhrase(test, tuple(symbol.before), given_by([first, last]))


@rule("simple = relation -EITHER? options")
def _related_to_one(context: Discourse, link: RowRelation, nouns: list[Noun]) -> VerbPhrase | None:
    if given_by(nouns) or any(gaps.opening(context, noun.lead) != "noun" for noun in nouns[1:]):
        return None
    return VerbPhrase(
        lambda house: Connective("or", tuple(link.holds(house, noun.house) for noun in nouns)),
        tuple(link.symbol.before),
    )


@rule("predicate = relation nouns")
def _related_to_all(context: Discourse, link: RowRelation, nouns: list[Noun]) -> VerbPhrase:
    return VerbPhrase(
        lambda house: all_of(link.holds(house, noun.house) for noun in nouns),
        tuple(link.symbol.before),
        given_by(nouns),
    )


@rule("predicate = relation -NEITHER denials")
def _related_to_none(context: Discourse, link: RowRelation, nouns: list[Noun]) -> VerbPhrase:
    return VerbPhrase(
        lambda house: all_of(negation(link.holds(house, noun.house)) for noun in nouns),
        tuple(link.symbol.before),
        given_by(nouns),
    )


@rule("choices = simple -OR simple")
@rule("refusals = simple -NOR simple")
def _two(context: Discourse, a: VerbPhrase, b: VerbPhrase) -> list[VerbPhrase] | None:
    return _several(context, a, [b])


@rule("choices = simple -OR choices")
@rule("choices = simple -COMMA choices")
@rule("refusals = simple -NOR refusals")
@rule("refusals = simple -COMMA refusals")
def _several(
    context: Discourse, first: VerbPhrase, rest: list[VerbPhrase]
) -> list[VerbPhrase] | None:
    opening = gaps.opening(context, rest[0].lead)
    # In "next to Ann or Ben", Ben is not a second thing to be.
    is_object = rest[0].noun and opening == "noun" and not first.noun
    return (
        None if given_by([first, *rest]) or is_object or opening == "relative" else [first, *rest]
    )


@rule("predicate = EITHER? choices")
def _either(context: Discourse, either: Symbol | None, choices: list[VerbPhrase]) -> VerbPhrase:
    lead = (*(either.before if either else ()), *choices[0].lead)
    noun = None if either else choices[0].noun
    return VerbPhrase(
        lambda house: any_of(context, [c.test(house) for c in choices]), lead, (), noun
    )


@rule("predicate = NOT simple")
def _not(context: Discourse, symbol: Symbol, predicate: VerbPhrase) -> VerbPhrase | None:
    return _none_of(context, symbol, [predicate])


@rule("predicate = NOT noun AND noun")
def _not_but(context: Discourse, no: Symbol, a: Noun, but: Symbol, b: Noun) -> VerbPhrase | None:
    """Drinks not tea but milk."""
    is_contrast = but.words[-1].key == "but" and gaps.opening(context, b.lead) != "verb"
    if not is_contrast or a.given or "dislike" in no.details or not are_rivals(a.house, b.house):
        return None
    return VerbPhrase(_is(context, b).test, (*no.before, *a.lead), b.given)


@rule("predicate = NEITHER refusals")
@rule("predicate = NOT refusals")
def _none_of(context: Discourse, symbol: Symbol, refusals: list[VerbPhrase]) -> VerbPhrase | None:
    # In "older than Ann but not Ben", Ben is not a thing to be.
    is_elided = symbol.previous and symbol.previous.kind == "AND" and not symbol.before
    is_elided = is_elided and refusals[0].noun and gaps.opening(context, refusals[0].lead) == "noun"
    is_related = any(s.kind in ("MORE", "SIDE", "DISTANCE") for s in symbol.earlier)
    if given_by(refusals) or (is_elided and is_related):
        return None
    lead = (*symbol.before, *refusals[0].lead)
    return VerbPhrase(lambda house: all_of(negation(p.test(house)) for p in refusals), lead)


@rule("predicate = NOT -EITHER? choices")
def _not_any(context: Discourse, symbol: Symbol, choices: list[VerbPhrase]) -> VerbPhrase | None:
    # "Is not red or is blue" negates only its first half.
    if any(gaps.is_finite(choice.lead) for choice in choices[1:]):
        return None
    return _none_of(context, symbol, choices)


@rule("predicates = predicate")
def _one(context: Discourse, predicate: VerbPhrase) -> list[VerbPhrase]:
    return [predicate]


@rule("predicates = predicate AND predicates")
@rule("predicates = predicate COMMA predicates")
def _both(
    context: Discourse, first: VerbPhrase, joint: Symbol, rest: list[VerbPhrase]
) -> list[VerbPhrase] | None:
    """Drinks tea and owns a cat; has a cat and a red house; is left of Ann but right of Ben."""
    opening, second = gaps.opening(context, rest[0].lead), rest[0].noun
    # "Is first, wearing red", or "is first, with a cat".
    is_added = opening == "place" or (opening == "verb" and rest[0].lead[0].key.endswith("ing"))
    is_apposed = joint.kind == "COMMA" and not rest[1:] and second and not (first.noun and is_added)
    # In "does not drink tea and have a cat", the "not" may reach over both.
    is_leaning = first.lead[:1] and first.lead[0].key == "does" and opening == "verb"
    if opening == "relative" or is_apposed or (is_leaning and rest[0].lead[0].key in _INFINITIVES):
        return None
    shares_verb = second and opening != "verb"
    if second and shares_verb and (not first.noun or are_rivals(first.noun.house, second.house)):
        return None
    return [first, *rest]
