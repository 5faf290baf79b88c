"""The grammar of clues. Each module holds the rules for one kind of phrase."""

from relational.puzzle.formula import Formula
from relational.reading.english import connections, leftovers
from relational.reading.english.grammar import clauses, nouns, predicates, relations, sentences
from relational.reading.english.grammar.chart import Grammar
from relational.reading.english.grammar.meanings import Predicate, all_of
from relational.reading.english.setting import Setting
from relational.reading.english.symbols import Marked, Symbol
from relational.reading.english.words import Unreadable

_GRAMMAR = Grammar(nouns.rule, relations.rule, predicates.rule, clauses.rule, sentences.rule)


def description(setting: Setting, symbols: list[Symbol]) -> Predicate | None:
    """The one test of a house that `symbols` can mean, as in "next to the Dane"."""
    found: list[Predicate] = _GRAMMAR.meanings("simple", symbols, setting)
    return found[0] if len(found) == 1 and not (found[0].given or found[0].noun) else None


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
