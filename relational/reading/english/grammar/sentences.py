"""Sentences: clauses joined by "and", "or" or "if"."""

from relational.puzzle.formula import (
    Connective,
    Formula,
    Not,
)
from relational.reading.english.grammar import gaps
from relational.reading.english.grammar.chart import Rules
from relational.reading.english.grammar.meanings import (
    Claim,
    Noun,
    Predicate,
    all_of,
    any_of,
    given_by,
    negation,
)
from relational.reading.english.setting import Setting
from relational.reading.english.symbols import Symbol

rule = Rules()


@rule("sentence = clause")
@rule("clause = single")
def _plain(setting: Setting, claim: Claim) -> Claim:
    return claim


def _stands_alone(setting: Setting, claim: Claim) -> bool:
    """False for "owns a cat next to Ann", which goes on from an earlier subject."""
    return gaps.opening(setting, claim.lead) in ("noun", "place")


@rule("clause = single AND clause")
def _and(setting: Setting, first: Claim, _: Symbol, rest: Claim) -> Claim | None:
    if not _stands_alone(setting, rest):
        return None
    return Claim(all_of([first.formula, rest.formula]), given_by([first, rest]), first.lead)


@rule("sentence = EITHER? single OR single")
def _or(setting: Setting, _: Symbol | None, a: Claim, __: Symbol, b: Claim) -> Claim | None:
    if given_by([a, b]) or not _stands_alone(setting, b):
        return None
    return Claim(any_of(setting, [a.formula, b.formula]))


@rule("sentence = alternatives INCLUSIVE")
@rule("sentence = alternatives EXCLUSIVE")
def _or_spelled_out(setting: Setting, options: list[Formula], tail: Symbol) -> Claim:
    return Claim(Connective("or" if tail.kind == "INCLUSIVE" else "xor", tuple(options)))


@rule("alternatives = EITHER? single OR single")
def _two_clauses(
    setting: Setting, _: Symbol | None, a: Claim, __: Symbol, b: Claim
) -> list[Formula] | None:
    return [a.formula, b.formula] if _stands_alone(setting, b) and not given_by([a, b]) else None


@rule("alternatives = noun EITHER? choices")
def _two_predicates(
    setting: Setting, subject: Noun, _: Symbol | None, choices: list[Predicate]
) -> list[Formula] | None:
    fits = len(choices) == 2 and not subject.given
    return [choice.test(subject.house) for choice in choices] if fits else None


@rule("sentence = IF clause THEN clause")
@rule("sentence = IF clause COMMA clause")
def _if(setting: Setting, _: Symbol, cause: Claim, __: Symbol, effect: Claim) -> Claim | None:
    if given_by([cause, effect]):
        return None
    return Claim(Connective("or", (negation(cause.formula), effect.formula)))


@rule("sentence = single IF single")
def _if_last(setting: Setting, effect: Claim, symbol: Symbol, cause: Claim) -> Claim | None:
    return _if(setting, symbol, cause, symbol, effect)


@rule("sentence = single IFF single")
def _iff(setting: Setting, a: Claim, _: Symbol, b: Claim) -> Claim | None:
    return None if given_by([a, b]) else Claim(Not(Connective("xor", (a.formula, b.formula))))


@rule("sentence = FALSE single")
def _denied(setting: Setting, _: Symbol, claim: Claim) -> Claim | None:
    return None if claim.given else Claim(negation(claim.formula))
