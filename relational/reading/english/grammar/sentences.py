"""Sentences: clauses joined by "and", "or" or "if"."""

from relational.puzzle.model.formula import Connective, Formula, Not
from relational.reading.english.grammar import gaps
from relational.reading.english.grammar.chart import Rules
from relational.reading.english.grammar.meanings import (
    Claim,
    Noun,
    VerbPhrase,
    all_of,
    any_of,
    conjoined,
    given_by,
    negation,
)
from relational.reading.english.grammar.nouns import house_of
from relational.reading.english.semantics.discourse import Discourse
from relational.reading.english.tagging import Symbol

rule = Rules("sentence = clause", "clause = single")


def _stands_alone(context: Discourse, claim: Claim) -> bool:
    """False for "owns a cat next to Ann", which goes on from an earlier subject."""
    return gaps.opening(context, claim.lead) in ("noun", "place")


@rule("clause = single -AND clause")
@rule("sentence = -AND single -COMMA clause")
def _and(context: Discourse, first: Claim, rest: Claim) -> Claim | None:
    return conjoined(first, rest) if _stands_alone(context, rest) else None


@rule("clause = single COMMA predicates")
def _by_the_way(
    context: Discourse, main: Claim, comma: Symbol, aside: list[VerbPhrase]
) -> Claim | None:
    """Ann is not the Dane, who is older than Ben."""
    name = comma.previous
    if not (name and name.is_name) or gaps.opening(context, aside[0].lead) != "relative":
        return None
    given = [predicate.test(house_of(context, name)) for predicate in aside]
    return main._replace(given=(*main.given, *given, *given_by(aside)))


@rule("sentence = either")
def _or(context: Discourse, options: list[Formula]) -> Claim:
    return Claim(any_of(context, options))


@rule("sentence = either INCLUSIVE")
@rule("sentence = either EXCLUSIVE")
@rule("sentence = alternatives INCLUSIVE")
@rule("sentence = alternatives EXCLUSIVE")
def _or_spelled_out(context: Discourse, options: list[Formula], tail: Symbol) -> Claim:
    return Claim(Connective("or" if tail.kind == "INCLUSIVE" else "xor", tuple(options)))


@rule("either = -EITHER? single -OR single")
def _two_clauses(context: Discourse, a: Claim, b: Claim) -> list[Formula] | None:
    return [a.formula, b.formula] if _stands_alone(context, b) and not given_by([a, b]) else None


@rule("alternatives = noun -EITHER? choices")
def _two_tests(
    context: Discourse, subject: Noun, choices: list[VerbPhrase]
) -> list[Formula] | None:
    fits = len(choices) == 2 and not subject.given
    return [choice.test(subject.house) for choice in choices] if fits else None


@rule("sentence = -IF clause -THEN clause")
@rule("sentence = -IF clause -COMMA clause")
def _if(context: Discourse, cause: Claim, effect: Claim) -> Claim | None:
    formula = Connective("or", (negation(cause.formula), effect.formula))
    return None if given_by([cause, effect]) else Claim(formula)


@rule("sentence = single -IF single")
def _if_last(context: Discourse, effect: Claim, cause: Claim) -> Claim | None:
    return _if(context, cause, effect)


@rule("sentence = single -IFF single")
def _iff(context: Discourse, a: Claim, b: Claim) -> Claim | None:
    return None if given_by([a, b]) else Claim(Not(Connective("xor", (a.formula, b.formula))))


@rule("sentence = -FALSE single")
def _denied(context: Discourse, claim: Claim) -> Claim | None:
    return None if claim.given else Claim(negation(claim.formula))


@rule("fragment = noun")
def _described(context: Discourse, noun: Noun) -> Claim | None:
    """They drink tea in the red house: no verb stands between the values."""
    return Claim(all_of(noun.given)) if noun.given else None
