"""The grammar of clues. Each module holds the rules for one kind of phrase."""

from contextlib import suppress

from relational.puzzle.errors import cite
from relational.puzzle.formula import Formula
from relational.puzzle.names import spell
from relational.puzzle.notation import show
from relational.reading.english import connections, leftovers
from relational.reading.english.grammar import clauses, nouns, predicates, relations, sentences
from relational.reading.english.grammar.chart import Grammar
from relational.reading.english.grammar.meanings import Predicate, all_of
from relational.reading.english.setting import Doubt, Setting
from relational.reading.english.symbols import Marked, Symbol
from relational.reading.english.vocabulary import is_known
from relational.reading.english.words import Unreadable

_GRAMMAR = Grammar(nouns.rule, relations.rule, predicates.rule, clauses.rule, sentences.rule)


def description(setting: Setting, symbols: list[Symbol]) -> Predicate | None:
    """The one test of a house that `symbols` can mean, as in "next to the Dane"."""
    found: list[Predicate] = _GRAMMAR.meanings("simple", symbols, setting)
    return found[0] if len(found) == 1 and not (found[0].given or found[0].noun) else None


def meaning(setting: Setting, sentence: Marked) -> Formula:
    """The formula that `sentence` means. If it has several parses, that is a doubt."""
    leftovers.check(setting, sentence)
    for symbol in sentence.symbols:
        if symbol.is_name:
            connections.check(setting, symbol)
    claims = _GRAMMAR.meanings("sentence", sentence.symbols, setting)
    formulas = list(dict.fromkeys(all_of([*claim.given, claim.formula]) for claim in claims))
    if not formulas:
        raise next(iter(setting.provisos.values()), None) or _cause(setting, sentence)
    if len(formulas) == 1:
        return formulas[0]
    senses = tuple(show(formula, lambda value: spell(value, setting.grid)) for formula in formulas)
    return formulas[senses.index(setting.choose(Doubt(f"sense of {cite(sentence.text)}", senses)))]


def _cause(setting: Setting, sentence: Marked) -> Unreadable:
    """Why the symbols have no parse: a missing value, or the symbol without which they have one."""
    symbols = sentence.symbols
    for symbol in symbols:
        if symbol.kind == "NUMBER":
            return Unreadable("has the number {}, which is in no category", symbol.words)
    logic = [symbol for symbol in symbols if not symbol.is_name and symbol.kind != "COMMA"]
    # A value is missing where a relation, or a verb, has only plain words on one side.
    ends = [symbols[0].before, symbols[-1].after] if symbols else [sentence.words]
    if logic:
        ends = [end for end, at in zip(ends, (0, -1), strict=True) if symbols[at] in logic]
    for end in reversed(ends if logic or len(symbols) < 2 else []):
        if unknown := [word for word in end if not is_known(word.key)]:
            cause = "does not relate two values, or a value and a place: {} is in no category"
            return Unreadable(cause, unknown[-1:])
    if not logic and len(symbols) < 2:
        return Unreadable("does not relate two values, or a value and a place")
    suspects = sorted(logic, key=lambda symbol: (symbol.kind != "NOT", -symbol.words[0].start))
    for symbol in suspects:
        rest = [other for other in symbols if other is not symbol]
        is_alone = symbol.kind == "NOT" or {other.kind for other in logic} == {symbol.kind}
        with suppress(Unreadable):
            if is_alone or _GRAMMAR.meanings("sentence", rest, setting):
                return Unreadable("has {} in a way that is not understood", symbol.words)
    return Unreadable("is not understood: it is unclear how {} belong together", sentence.words)
