"""The grammar of clues. A noun means a house, a predicate a test of one, a clause a formula."""

from collections.abc import Callable, Iterable
from itertools import combinations
from typing import NamedTuple

from relational.puzzle.formula import (
    Alldiff,
    Arithmetic,
    Compare,
    Connective,
    Formula,
    Not,
    Number,
    Value,
)
from relational.reading.english import comparisons, connections, gaps, leftovers
from relational.reading.english.chart import Grammar
from relational.reading.english.comparisons import BOUNDS, Relation, amount
from relational.reading.english.setting import EITHER_OR, LEFT_OF, House, Setting
from relational.reading.english.symbols import Marked, Symbol
from relational.reading.english.words import Unreadable, Word

_GRAMMAR = Grammar()
rule = _GRAMMAR.rule


def meaning(setting: Setting, sentence: Marked) -> Formula:
    """The one formula that `sentence` can mean."""
    leftovers.check(setting, sentence)
    for symbol in sentence.symbols:
        if symbol.is_name:
            connections.check(setting, symbol)
    claims = _GRAMMAR.meanings("sentence", sentence.symbols, setting)
    formulas = {all_of([*claim.given, claim.formula]) for claim in claims}
    if len(formulas) > 1:
        raise Unreadable("can be read in more than one way")
    if formulas:
        return formulas.pop()
    for symbol in sentence.symbols:
        if symbol.kind == "NUMBER":
            raise Unreadable("has the number {}, which is in no category", symbol.words)
    for symbol in sentence.symbols:
        if not symbol.is_name and symbol.kind != "COMMA":
            raise Unreadable("has {} in a way that is not understood", symbol.words)
    if len(sentence.symbols) < 2:
        raise Unreadable("does not relate two values, or a value and a place")
    raise Unreadable("is not understood: it is unclear how {} belong together", sentence.words)


class Claim(NamedTuple):
    """`given` is what a description takes for granted: "the Dane who drinks tea" does drink it."""

    formula: Formula
    given: tuple[Formula, ...] = ()
    lead: tuple[Word, ...] = ()


class Noun(NamedTuple):
    house: House
    symbol: Symbol
    given: tuple[Formula, ...] = ()
    is_loose: bool = False

    @property
    def lead(self) -> tuple[Word, ...]:
        return tuple(self.symbol.before)


class Predicate(NamedTuple):
    """`lead` holds its opening words. It only says "is `noun`" if it has one."""

    test: Callable[[House], Formula]
    lead: tuple[Word, ...]
    given: tuple[Formula, ...] = ()
    noun: Noun | None = None


def all_of(formulas: Iterable[Formula]) -> Formula:
    parts: list[Formula] = []
    for formula in formulas:
        is_flat = isinstance(formula, Connective) and formula.operator == "and"
        parts += formula.operands if isinstance(formula, Connective) and is_flat else [formula]
    return Connective("and", tuple(parts)) if len(parts) > 1 else parts[0]


def negation(formula: Formula) -> Formula:
    match formula:
        case Compare("=", left, right):
            return Compare("!=", left, right)
        case Compare("!=", left, right):
            return Compare("=", left, right)
        case Connective("or", operands):
            return all_of(map(negation, operands))
    return Not(formula)


def same(a: House, b: House) -> Formula:
    return Compare("=", b, a) if isinstance(a, Number) else Compare("=", a, b)


def _are_rivals(a: House, b: House) -> bool:
    """Nobody writes that two values of one category are one, so such a reading is a misreading."""
    if isinstance(a, Value) and isinstance(b, Value):
        return a.category == b.category
    return isinstance(a, Number) and isinstance(b, Number)


# Nouns


def house_of(setting: Setting, symbol: Symbol) -> House:
    if symbol.kind == "MOST":
        return comparisons.superlative(setting, symbol)
    return setting.value(symbol) if symbol.values else setting.place(symbol)


@rule("name = VALUE")
@rule("name = PLACE")
@rule("name = MOST")
def _name(setting: Setting, symbol: Symbol) -> Noun:
    return Noun(house_of(setting, symbol), symbol)


@rule("noun = name")
@rule("predicate = simple")
@rule("clause = single")
@rule("sentence = clause")
def _itself(setting: Setting, meaning: object) -> object:
    return meaning


@rule("noun = name COMMA? AND? noun")
def _described(
    setting: Setting, noun: Noun, comma: Symbol | None, also: Symbol | None, detail: Noun
) -> Noun | None:
    """The Dane who drinks tea; the one who is Danish and drinks tea."""
    opening = gaps.opening(setting, detail.lead)
    if also:
        fits = not comma and gaps.is_relative(noun.lead) and opening in ("verb", "relative")
    else:
        fits = opening == "relative" if comma else gaps.attaches(setting, detail.symbol)
    # "The 1990 Ford" describes it, but "has 20 cats" counts them.
    counts = noun.symbol.words[-1].is_number and not detail.lead and not _has_article(noun.lead)
    if not fits or counts or _are_rivals(noun.house, detail.house):
        return None
    is_loose = not (comma or also or gaps.attaches(setting, detail.symbol, loosely=False))
    given = (same(noun.house, detail.house), *detail.given)
    return Noun(noun.house, noun.symbol, given, is_loose or detail.is_loose)


def _has_article(lead: tuple[Word, ...]) -> bool:
    return bool(lead) and lead[-1].key in ("the", "a", "an", "'s")


@rule("nouns = noun AND noun")
@rule("options = noun OR noun")
@rule("denials = noun NOR noun")
def _pair(setting: Setting, first: Noun, joint: Symbol, last: Noun) -> list[Noun] | None:
    is_noun = gaps.opening(setting, last.lead) == "noun" or joint.kind != "AND"
    return [first, last] if is_noun and gaps.opening(setting, last.lead) != "verb" else None


@rule("nouns = noun COMMA nouns")
@rule("options = noun COMMA options")
@rule("options = noun OR options")
@rule("denials = noun COMMA denials")
@rule("denials = noun NOR denials")
def _list(setting: Setting, first: Noun, joint: Symbol, rest: list[Noun]) -> list[Noun] | None:
    return [first, *rest] if gaps.opening(setting, rest[0].lead) in ("noun", "place") else None


def _given(parts: Iterable[Noun | Predicate | Claim]) -> tuple[Formula, ...]:
    return tuple(formula for part in parts for formula in part.given)


# Relations between two houses


class Link(NamedTuple):
    holds: Relation
    symbol: Symbol


@rule("relation = SIDE")
@rule("own = THEIR")
def _side(setting: Setting, symbol: Symbol) -> Link:
    details = symbol.details
    if "side" not in details:
        return _distance(setting, symbol)
    setting.uses_street = True
    if "n" in details:
        size = amount(details["n"]).size
    elif "loose" in details or details.keys() & {"tight", "close", "door"}:
        size = None if "loose" in details else 1
    else:
        size = 1 if setting.size > 2 and setting.choose(LEFT_OF) == "adjacent" else None
    sign = 1 if details["side"] == "right" else -1
    operator = BOUNDS.get(details.get("bound", ""), "=")
    return Link(lambda a, b: comparisons.offset(a, b, sign, operator, size), symbol)


@rule("relation = DISTANCE")
@rule("mutual = DISTANCE")
@rule("gap = GAP")
@rule("count = COUNT")
def _distance(setting: Setting, symbol: Symbol) -> Link:
    setting.uses_street = True
    details = symbol.details
    size = amount(details.get("n", "1")).size
    if between := details.get("between"):
        size = 1 + (0 if between == "no" else amount(between).size)
    operator = BOUNDS.get(details.get("bound", ""), "=")
    return Link(lambda a, b: comparisons.distance(a, b, operator, size), symbol)


@rule("relation = PARITY")
@rule("mutual = PARITY")
def _parity(setting: Setting, symbol: Symbol) -> Link:
    setting.uses_street = True
    operator = "=" if "same" in symbol.details else "!="
    return Link(lambda a, b: Compare(operator, _odd(a), _odd(b)), symbol)


def _odd(house: House) -> Arithmetic:
    return Arithmetic("%", house, Number(2))


@rule("mutual = ENDS")
def _opposite_ends(setting: Setting, symbol: Symbol) -> Link:
    setting.uses_street = True
    return Link(lambda a, b: comparisons.distance(a, b, "=", setting.size - 1), symbol)


@rule("mutual = SAME")
def _together(setting: Setting, symbol: Symbol) -> Link:
    return Link(same, symbol)


@rule("relation = MORE")
@rule("relation = TIMES")
@rule("mutual = APART")
def _comparison(setting: Setting, symbol: Symbol, by: Symbol | None = None) -> Link:
    return Link(comparisons.comparison(setting, symbol, by), symbol)


# Predicates


@rule("simple = noun")
def _is(setting: Setting, noun: Noun) -> Predicate:
    return Predicate(lambda house: same(house, noun.house), noun.lead, noun.given, noun)


@rule("simple = REGION")
def _in_region(setting: Setting, symbol: Symbol) -> Predicate:
    setting.uses_street = True
    ends = (Number(1), Number(setting.size))

    def test(house: House) -> Formula:
        if symbol.details.keys() & {"ends", "last_or_ends"}:
            return Connective("or", tuple(same(house, end) for end in ends))
        return Compare("=", _odd(house), Number(int("odd" in symbol.details)))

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


@rule("simple = MORE noun BY")
def _by(setting: Setting, symbol: Symbol, noun: Noun, by: Symbol) -> Predicate | None:
    return _related(setting, _comparison(setting, symbol, by), noun)


@rule("simple = MORE NUMBER")
def _beyond(setting: Setting, symbol: Symbol, limit: Symbol) -> Predicate:
    return Predicate(comparisons.threshold(setting, symbol, limit), tuple(symbol.before))


@rule("simple = BETWEEN noun AND noun ORDER?")
def _between(
    setting: Setting, symbol: Symbol, first: Noun, _: Symbol, last: Noun, order: Symbol | None
) -> Predicate | None:
    a, b = first.house, last.house
    if isinstance(a, Value) and _are_rivals(a, b) and setting.topic(a).calendar:
        if "place" not in setting.topic(a).kinds and not setting.has_street:
            return None  # "Between $5 and $8" may or may not include them.
    setting.uses_street = True
    step = 1 if "tight" in symbol.details else None

    def test(house: House) -> Formula:
        rising, falling = (
            all_of(comparisons.offset(x, y, -1, "=", step) for x, y in ((p, house), (house, q)))
            for p, q in ((a, b), (b, a))
        )
        return rising if order else Connective("or", (rising, falling))

    return Predicate(test, tuple(symbol.before), _given([first, last]))


@rule("simple = relation EITHER? options")
def _related_to_one(
    setting: Setting, link: Link, either: Symbol | None, nouns: list[Noun]
) -> Predicate | None:
    if _given(nouns) or any(gaps.opening(setting, noun.lead) != "noun" for noun in nouns[1:]):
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
        _given(nouns),
    )


@rule("predicate = relation NEITHER denials")
def _related_to_none(setting: Setting, link: Link, _: Symbol, nouns: list[Noun]) -> Predicate:
    return Predicate(
        lambda house: all_of(negation(link.holds(house, noun.house)) for noun in nouns),
        tuple(link.symbol.before),
        _given(nouns),
    )


@rule("choices = simple OR simple")
@rule("refusals = simple NOR simple")
def _two(setting: Setting, a: Predicate, joint: Symbol, b: Predicate) -> list[Predicate] | None:
    return _several(setting, a, joint, [b])


@rule("choices = simple OR choices")
@rule("choices = simple COMMA choices")
@rule("refusals = simple NOR refusals")
@rule("refusals = simple COMMA refusals")
def _several(
    setting: Setting, first: Predicate, joint: Symbol, rest: list[Predicate]
) -> list[Predicate] | None:
    opening = gaps.opening(setting, rest[0].lead)
    # In "next to Ann or Ben", Ben is not a second thing to be.
    is_object = rest[0].noun and opening == "noun" and not first.noun
    return None if _given([first, *rest]) or is_object or opening == "relative" else [first, *rest]


@rule("predicate = EITHER? choices")
def _either(setting: Setting, either: Symbol | None, choices: list[Predicate]) -> Predicate:
    lead = (*(either.before if either else ()), *choices[0].lead)
    noun = None if either else choices[0].noun
    return Predicate(
        lambda house: _any_of(setting, [c.test(house) for c in choices]), lead, (), noun
    )


def _any_of(setting: Setting, options: list[Formula]) -> Formula:
    """In grid puzzles "either A or B" rules out both; elsewhere it may not."""
    sides = [side for option in options if isinstance(option, Compare) for side in option[1:]]
    others = [side for side in sides if sides.count(side) == 1 and isinstance(side, House)]
    cannot_both = len(others) == len(options) and all(_are_rivals(others[0], o) for o in others)
    if len(options) == 2 and not cannot_both and setting.choose(EITHER_OR) == "exclusive":
        return Connective("xor", tuple(options))
    return Connective("or", tuple(options))


@rule("predicate = NOT simple")
def _not(setting: Setting, symbol: Symbol, predicate: Predicate) -> Predicate | None:
    return _none_of(setting, symbol, [predicate])


@rule("predicate = NEITHER refusals")
@rule("predicate = NOT refusals")
def _none_of(setting: Setting, symbol: Symbol, refusals: list[Predicate]) -> Predicate | None:
    if _given(refusals):
        return None
    lead = (*symbol.before, *refusals[0].lead)
    return Predicate(lambda house: all_of(negation(p.test(house)) for p in refusals), lead)


@rule("predicate = NOT EITHER? choices")
def _not_any(
    setting: Setting, symbol: Symbol, either: Symbol | None, choices: list[Predicate]
) -> Predicate | None:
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
    if opening == "relative" or (joint.kind == "COMMA" and len(rest) == 1 and second):
        return None
    if second and opening != "verb":
        if not first.noun or _are_rivals(first.noun.house, second.house):
            return None
    return [first, *rest]


# Clauses


def _says(setting: Setting, subject: House, predicate: Predicate) -> Formula | None:
    """`predicate` of `subject`, if it has a verb and could be meant."""
    if noun := predicate.noun:
        if _are_rivals(subject, noun.house) or not gaps.asserts(setting, noun.lead, noun.symbol):
            return None
    return predicate.test(subject)


@rule("single = noun predicates")
def _statement(setting: Setting, subject: Noun, predicates: list[Predicate]) -> Claim | None:
    first = _says(setting, subject.house, predicates[0])
    if first is None or gaps.opening(setting, predicates[0].lead) == "relative":
        return None
    formula = all_of([first, *(predicate.test(subject.house) for predicate in predicates[1:])])
    return Claim(formula, _given([subject, *predicates]), subject.lead)


@rule("single = noun COMMA predicates COMMA predicates")
def _aside(
    setting: Setting,
    subject: Noun,
    _: Symbol,
    aside: list[Predicate],
    __: Symbol,
    rest: list[Predicate],
) -> Claim | None:
    """Ann, who has no cat, drinks tea."""
    main = _statement(setting, subject, rest)
    noun = aside[0].noun
    if not main or gaps.opening(setting, rest[0].lead) != "verb":
        return None
    if noun and _are_rivals(subject.house, noun.house):
        return None
    given = (*(predicate.test(subject.house) for predicate in aside), *_given(aside))
    return main._replace(given=(*given, *main.given))


@rule("single = relation noun COMMA? noun")
def _inverted(
    setting: Setting, link: Link, anchor: Noun, comma: Symbol | None, noun: Noun
) -> Claim | None:
    """The man next to the Dane drinks tea."""
    if not (comma or gaps.asserts(setting, noun.lead, noun.symbol)):
        return None
    lead = tuple(link.symbol.before) or anchor.lead
    return Claim(link.holds(noun.house, anchor.house), _given([anchor, noun]), lead)


@rule("single = noun own noun")
def _their_neighbour(setting: Setting, anchor: Noun, link: Link, noun: Noun) -> Claim | None:
    return _inverted(setting, link, anchor, None, noun)


@rule("single = REGION COMMA? noun")
def _in_region_is(setting: Setting, region: Symbol, _: Symbol | None, noun: Noun) -> Claim | None:
    if "last_or_ends" in region.details or "ends" not in region.details:
        return None  # "The odd houses have cats" speaks of them all.
    return Claim(_in_region(setting, region).test(noun.house), noun.given, tuple(region.before))


@rule("single = nouns NOT? mutual")
def _mutual(setting: Setting, nouns: list[Noun], no: Symbol | None, link: Link) -> Claim | None:
    if len(nouns) != 2:
        return None
    formula = link.holds(nouns[0].house, nouns[1].house)
    return Claim(negation(formula) if no else formula, _given(nouns), nouns[0].lead)


@rule("single = gap nouns")
def _gap(setting: Setting, link: Link, nouns: list[Noun]) -> Claim | None:
    return _mutual(setting, nouns, None, link)


@rule("single = BETWEEN nouns COMMA? count")
def _gap_last(
    setting: Setting, _: Symbol, nouns: list[Noun], __: Symbol | None, link: Link
) -> Claim | None:
    return _mutual(setting, nouns, None, link)


@rule("single = nouns DIFFERENT")
def _different(setting: Setting, nouns: list[Noun], symbol: Symbol) -> Claim | None:
    if symbol.details.get("n", str(len(nouns))) != str(len(nouns)):
        return None
    return Claim(Alldiff(tuple(noun.house for noun in nouns)), _given(nouns), nouns[0].lead)


@rule("single = ALL nouns")
def _everybody(setting: Setting, symbol: Symbol, nouns: list[Noun]) -> Claim | None:
    return _different(setting, nouns, symbol)


@rule("single = nouns predicate")
def _each(setting: Setting, nouns: list[Noun], predicate: Predicate) -> Claim | None:
    """Ann and Ben are left of the Dane. Two cannot both be one thing."""
    formulas = [predicate.test(noun.house) for noun in nouns]
    is_compound = isinstance(formulas[0], Connective) and formulas[0].operator == "and"
    if (
        predicate.noun
        or is_compound
        or gaps.is_finite(predicate.lead[:1]) & _is_singular(predicate)
    ):
        return None
    return Claim(all_of(formulas), _given([*nouns, predicate]), nouns[0].lead)


def _is_singular(predicate: Predicate) -> bool:
    return bool(predicate.lead) and predicate.lead[0].key.endswith("s")


@rule("single = NEITHER denials predicate")
@rule("single = NEITHER nouns predicate")
def _neither(setting: Setting, _: Symbol, nouns: list[Noun], predicate: Predicate) -> Claim | None:
    if predicate.given:
        return None
    formulas = [negation(predicate.test(noun.house)) for noun in nouns]
    # In grid puzzles, those who are named together are different people.
    pairs = combinations((noun.house for noun in nouns), 2)
    if not all(_are_rivals(*pair) for pair in pairs) and setting.choose(EITHER_OR) == "exclusive":
        formulas.append(Alldiff(tuple(noun.house for noun in nouns)))
    return Claim(all_of(formulas), _given(nouns))


@rule("single = EITHER? options simple")
def _one_of_them(
    setting: Setting, _: Symbol | None, nouns: list[Noun], predicate: Predicate
) -> Claim | None:
    formulas = [_says(setting, noun.house, predicate) for noun in nouns]
    options = [formula for formula in formulas if formula]
    if _given(nouns) or len(options) < len(formulas):
        return None
    return Claim(_any_of(setting, options), predicate.given, nouns[0].lead)


@rule("single = OF nouns ONE simple OTHER simple")
@rule("single = BETWEEN nouns ONE simple OTHER simple")
def _one_and_the_other(
    setting: Setting,
    _: Symbol,
    nouns: list[Noun],
    __: Symbol,
    p: Predicate,
    ___: Symbol,
    q: Predicate,
) -> Claim | None:
    if len(nouns) != 2:
        return None
    a, b = (noun.house for noun in nouns)
    ways = Connective("or", (all_of([p.test(a), q.test(b)]), all_of([p.test(b), q.test(a)])))
    formula = ways if _are_rivals(a, b) else all_of([Compare("!=", a, b), ways])
    return Claim(formula, _given([*nouns, p, q]))


# Sentences of several clauses


def _stands_alone(setting: Setting, claim: Claim) -> bool:
    """False for "owns a cat next to Ann", which goes on from an earlier subject."""
    return gaps.opening(setting, claim.lead) in ("noun", "place")


@rule("clause = single AND clause")
def _and(setting: Setting, first: Claim, _: Symbol, rest: Claim) -> Claim | None:
    if not _stands_alone(setting, rest):
        return None
    return Claim(all_of([first.formula, rest.formula]), _given([first, rest]), first.lead)


@rule("sentence = EITHER? single OR single")
def _or(setting: Setting, _: Symbol | None, a: Claim, __: Symbol, b: Claim) -> Claim | None:
    if _given([a, b]) or not _stands_alone(setting, b):
        return None
    return Claim(_any_of(setting, [a.formula, b.formula]))


@rule("sentence = sentence_or INCLUSIVE")
@rule("sentence = sentence_or EXCLUSIVE")
def _or_spelled_out(setting: Setting, options: list[Formula], tail: Symbol) -> Claim:
    return Claim(Connective("or" if tail.kind == "INCLUSIVE" else "xor", tuple(options)))


@rule("sentence_or = EITHER? single OR single")
def _two_clauses(
    setting: Setting, _: Symbol | None, a: Claim, __: Symbol, b: Claim
) -> list[Formula] | None:
    return [a.formula, b.formula] if _stands_alone(setting, b) and not _given([a, b]) else None


@rule("sentence_or = noun EITHER? choices")
def _two_predicates(
    setting: Setting, subject: Noun, _: Symbol | None, choices: list[Predicate]
) -> list[Formula] | None:
    fits = len(choices) == 2 and not subject.given
    return [choice.test(subject.house) for choice in choices] if fits else None


@rule("sentence = IF clause THEN clause")
@rule("sentence = IF clause COMMA clause")
def _if(setting: Setting, _: Symbol, cause: Claim, __: Symbol, effect: Claim) -> Claim | None:
    if _given([cause, effect]):
        return None
    return Claim(Connective("or", (negation(cause.formula), effect.formula)))


@rule("sentence = single IF single")
def _if_last(setting: Setting, effect: Claim, symbol: Symbol, cause: Claim) -> Claim | None:
    return _if(setting, symbol, cause, symbol, effect)


@rule("sentence = single IFF single")
def _iff(setting: Setting, a: Claim, _: Symbol, b: Claim) -> Claim | None:
    return None if _given([a, b]) else Claim(Not(Connective("xor", (a.formula, b.formula))))


@rule("sentence = FALSE single")
def _denied(setting: Setting, _: Symbol, claim: Claim) -> Claim | None:
    return None if claim.given else Claim(negation(claim.formula))
