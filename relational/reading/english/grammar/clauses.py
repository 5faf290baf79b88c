"""Clauses, which are true or false: a subject with its predicates, or a set form."""

from itertools import combinations

from relational.puzzle.model.formula import Alldiff, Compare, Connective, Formula, Number, Value
from relational.reading.english.grammar import gaps
from relational.reading.english.grammar.chart import Rules
from relational.reading.english.grammar.meanings import (
    Claim,
    Noun,
    RowRelation,
    VerbPhrase,
    all_of,
    any_of,
    are_rivals,
    conjoined,
    given_by,
    negation,
    same,
)
from relational.reading.english.grammar.predicates import in_region
from relational.reading.english.semantics.discourse import EITHER_OR, Discourse, House
from relational.reading.english.semantics.quantities import amount
from relational.reading.english.tagging import Symbol

rule = Rules()


def _is_absurd(subject: House, noun: Noun) -> bool:
    """Two values of one category are said to be one only in so many words, as a false option."""
    is_explicit = any(word.text in ("same", "=", "==") for word in noun.lead)
    return are_rivals(subject, noun.house) and not is_explicit


def _says(context: Discourse, subject: House, predicate: VerbPhrase) -> Formula | None:
    """`predicate` of `subject`, if it has a verb and could be meant."""
    noun = predicate.noun
    if noun and (_is_absurd(subject, noun) or not gaps.asserts(context, noun.symbol)):
        return None
    return predicate.test(subject)


def _describing(predicate: VerbPhrase) -> list[House]:
    """The "Ben" of "got the cat from Ben", who would be one with the subject if he described it."""
    given = predicate.noun.given if predicate.noun else ()
    return [side for f in given if f[0] == "=" for side in f[1:] if isinstance(side, House)]


@rule("single = noun predicates")
def _statement(context: Discourse, subject: Noun, predicates: list[VerbPhrase]) -> Claim | None:
    first = _says(context, subject.house, predicates[0])
    if any(p.noun and _is_absurd(subject.house, p.noun) for p in predicates):
        return None
    if (
        any(are_rivals(subject.house, h) for h in _describing(predicates[0]))
        or first is None
        or gaps.opening(context, predicates[0].lead) == "relative"
    ):
        return None
    formula = all_of([first, *(predicate.test(subject.house) for predicate in predicates[1:])])
    return Claim(formula, given_by([subject, *predicates]), subject.lead)


@rule("single = -ONLY noun predicate")
def _only(context: Discourse, subject: Noun, predicate: VerbPhrase) -> Claim | None:
    """Only Ann is older than Ben."""
    claim, house = _statement(context, subject, [predicate]), subject.house
    if not claim or predicate.noun:
        return claim
    if not isinstance(house, Value):
        return None
    others = [negation(predicate.test(v)) for v in context.topic(house).values if v != house]
    return claim._replace(formula=all_of([claim.formula, *others]))


@rule("single = NOT noun simple")
def _nobody(context: Discourse, no: Symbol, subject: Noun, predicate: VerbPhrase) -> Claim | None:
    """No tea drinker has a cat."""
    formula = _says(context, subject.house, predicate)
    if not formula or no.words[0].key != "no" or no.before or given_by([subject, predicate]):
        return None
    return Claim(negation(formula))


@rule("single = noun predicate -ALSO noun")
def _likewise(
    context: Discourse, subject: Noun, predicate: VerbPhrase, other: Noun
) -> Claim | None:
    """Ann has no cat, and neither does Ben."""
    claims = [_statement(context, noun, [predicate]) for noun in (subject, other)]
    return conjoined(claims[0], claims[1])


@rule("single = name noun elided")
def _gapped(
    context: Discourse, subject: Noun, noun: Noun, others: list[tuple[Noun, Noun]]
) -> Claim | None:
    """Ann has the cat, Ben the dog and Cy the fish."""
    pairs = [(subject, noun), *others]
    is_parallel = all(
        are_rivals(subject.house, a.house) and are_rivals(noun.house, b.house) for a, b in others
    )
    if not is_parallel or noun.given or are_rivals(subject.house, noun.house):
        return None
    if not gaps.asserts(context, noun.symbol):
        return None
    return Claim(all_of(same(a.house, b.house) for a, b in pairs), (), subject.lead)


@rule("elided = -AND name -COMMA? name elided?")
@rule("elided = -COMMA name name elided?")
def _elided(
    context: Discourse, subject: Noun, noun: Noun, rest: list[tuple[Noun, Noun]] | None
) -> list[tuple[Noun, Noun]] | None:
    return None if gaps.has_verb(noun.lead) else [(subject, noun), *(rest or ())]


@rule("single = -CLEFT NOT? name predicate")
def _cleft(
    context: Discourse, no: Symbol | None, noun: Noun, predicate: VerbPhrase
) -> Claim | None:
    """It was not Ann who drank tea."""
    if predicate.given or gaps.opening(context, predicate.lead) != "relative":
        return None
    formula = predicate.test(noun.house)
    return Claim(negation(formula) if no else formula)


@rule("single = noun -COMMA predicates -COMMA predicates")
def _aside(
    context: Discourse, subject: Noun, aside: list[VerbPhrase], rest: list[VerbPhrase]
) -> Claim | None:
    """Ann, who has no cat, drinks tea."""
    main = _statement(context, subject, rest)
    noun = aside[0].noun
    if not main or gaps.opening(context, rest[0].lead) != "verb":
        return None
    if noun and are_rivals(subject.house, noun.house):
        return None
    given = (*(predicate.test(subject.house) for predicate in aside), *given_by(aside))
    return main._replace(given=(*given, *main.given))


@rule("single = relation noun COMMA? noun")
def _inverted(
    context: Discourse, link: RowRelation, anchor: Noun, comma: Symbol | None, noun: Noun
) -> Claim | None:
    """The man next to the Dane drinks tea."""
    if not (comma or gaps.asserts(context, noun.symbol)):
        return None
    lead = tuple(link.symbol.before) or anchor.lead
    return Claim(link.holds(noun.house, anchor.house), given_by([anchor, noun]), lead)


@rule("single = noun own noun")
def _their_neighbour(
    context: Discourse, anchor: Noun, link: RowRelation, noun: Noun
) -> Claim | None:
    return _inverted(context, link, anchor, None, noun)


@rule("single = REGION -COMMA? noun")
def _in_region_is(context: Discourse, region: Symbol, noun: Noun) -> Claim | None:
    if "ends" not in region.details:
        return None  # "The odd houses have cats" speaks of them all.
    return Claim(in_region(context, region).test(noun.house), noun.given, tuple(region.before))


@rule("single = OTHERS noun")
def _counted(context: Discourse, others: Symbol, noun: Noun) -> Claim:
    """There are two people in front of Ann."""
    passed = int(amount(others.details.get("n", "0")).size)
    house = context.size - passed if "back" in others.details else passed + 1
    return Claim(same(noun.house, Number(house)), noun.given)


@rule("single = nouns NOT? mutual")
def _mutual(
    context: Discourse, nouns: list[Noun], no: Symbol | None, link: RowRelation
) -> Claim | None:
    if len(nouns) != 2:
        return None
    formula = link.holds(nouns[0].house, nouns[1].house)
    return Claim(negation(formula) if no else formula, given_by(nouns), nouns[0].lead)


@rule("single = gap nouns")
def _gap(context: Discourse, link: RowRelation, nouns: list[Noun]) -> Claim | None:
    return _mutual(context, nouns, None, link)


@rule("single = -BETWEEN nouns -COMMA? count")
def _gap_last(context: Discourse, nouns: list[Noun], link: RowRelation) -> Claim | None:
    return _mutual(context, nouns, None, link)


@rule("single = nouns DIFFERENT")
def _different(context: Discourse, nouns: list[Noun], symbol: Symbol) -> Claim | None:
    if symbol.details.get("n", str(len(nouns))) != str(len(nouns)):
        return None
    return Claim(Alldiff(tuple(noun.house for noun in nouns)), given_by(nouns), nouns[0].lead)


@rule("single = ALL nouns")
def _everybody(context: Discourse, symbol: Symbol, nouns: list[Noun]) -> Claim | None:
    return _different(context, nouns, symbol)


@rule("single = nouns nouns ORDER")
@rule("single = nouns nouns SHUFFLED")
def _paired(context: Discourse, these: list[Noun], those: list[Noun], how: Symbol) -> Claim | None:
    """Ann and Ben are the nurse and the pilot: respectively, or in some order."""
    has_verb = those[0].symbol.previous is how or gaps.asserts(context, those[0].symbol)
    if len(these) != len(those) or not has_verb:
        return None
    if are_rivals(these[0].house, those[0].house):
        return None
    if how.kind == "ORDER":
        formulas: list[Formula] = [
            same(a.house, b.house) for a, b in zip(these, those, strict=True)
        ]
    else:
        formulas = [Alldiff(tuple(noun.house for noun in these))]
        formulas += (Connective("or", tuple(same(a.house, b.house) for b in those)) for a in these)
        formulas.append(Alldiff(tuple(noun.house for noun in those)))
    return Claim(all_of(formulas), given_by([*these, *those]), these[0].lead)


@rule("single = nouns ORDER nouns")
@rule("single = nouns SHUFFLED nouns")
def _paired_after(
    context: Discourse, these: list[Noun], how: Symbol, those: list[Noun]
) -> Claim | None:
    return _paired(context, these, those, how)


@rule("single = nouns predicate")
def _each(context: Discourse, nouns: list[Noun], predicate: VerbPhrase) -> Claim | None:
    """Ann and Ben are left of the Dane. Two of one category cannot both be one thing."""
    formulas = [predicate.test(noun.house) for noun in nouns]
    # "Are next to Cy and Dee" may pair them off, but "are before Cy and Dee" speaks of all four.
    parts = formulas[0].operands if isinstance(formulas[0], Connective) else ()
    is_compound = (
        bool(parts) and formulas[0][0] == "and" and any(p[0] not in ("<", ">") for p in parts)
    )
    is_singular = any(word.key.endswith("s") for word in predicate.lead[:1])
    houses = [noun.house for noun in (*nouns, predicate.noun) if noun]
    is_absurd = predicate.noun and any(are_rivals(*pair) for pair in combinations(houses, 2))
    is_singular |= bool(predicate.noun and predicate.noun.symbol.kind == "MOST")  # "Best friends".
    if is_absurd or is_compound or is_singular or not _says(context, houses[0], predicate):
        return None
    return Claim(all_of(formulas), given_by([*nouns, predicate]), nouns[0].lead)


@rule("single = -NEITHER denials predicate")
@rule("single = -NEITHER nouns predicate")
def _neither(context: Discourse, nouns: list[Noun], predicate: VerbPhrase) -> Claim | None:
    if predicate.given:
        return None
    formulas = [negation(predicate.test(noun.house)) for noun in nouns]
    # In grid puzzles, those who are named together are different people.
    pairs = combinations((noun.house for noun in nouns), 2)
    if not all(are_rivals(*pair) for pair in pairs) and context.choose(EITHER_OR) == "exclusive":
        formulas.append(Alldiff(tuple(noun.house for noun in nouns)))
    return Claim(all_of(formulas), given_by(nouns))


@rule("single = -EITHER? options simple")
def _one_of_them(context: Discourse, nouns: list[Noun], predicate: VerbPhrase) -> Claim | None:
    formulas = [_says(context, noun.house, predicate) for noun in nouns]
    options = [formula for formula in formulas if formula]
    if given_by(nouns) or len(options) < len(formulas):
        return None
    return Claim(any_of(context, options), predicate.given, nouns[0].lead)


@rule("single = -OF nouns -ONE simple -OTHER simple")
@rule("single = -EITHER? options simple -OTHER simple")
@rule("single = -BETWEEN nouns -ONE simple -OTHER simple")
def _one_each(context: Discourse, nouns: list[Noun], p: VerbPhrase, q: VerbPhrase) -> Claim | None:
    if len(nouns) != 2:
        return None
    a, b = (noun.house for noun in nouns)
    ways = Connective("or", (all_of([p.test(a), q.test(b)]), all_of([p.test(b), q.test(a)])))
    formula = ways if are_rivals(a, b) else all_of([Compare("!=", a, b), ways])
    return Claim(formula, given_by([*nouns, p, q]))
