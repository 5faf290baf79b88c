"""The grammar of clues. Each module holds the rules for one kind of phrase."""

from contextlib import suppress
from itertools import combinations, pairwise

from relational.puzzle.errors import cite
from relational.puzzle.model.formula import Formula
from relational.puzzle.notation import show
from relational.puzzle.notation.names import spell
from relational.reading.english import connections, leftovers
from relational.reading.english.grammar import (
    clauses,
    gaps,
    nouns,
    predicates,
    relations,
    sentences,
)
from relational.reading.english.grammar.chart import Grammar
from relational.reading.english.grammar.meanings import Claim, Predicate, all_of
from relational.reading.english.lexicon.vocabulary import is_known
from relational.reading.english.lexicon.words import Unreadable, Word
from relational.reading.english.semantics.discourse import Discourse, Doubt
from relational.reading.english.tagging.symbols import Symbol, Tagged

_GRAMMAR = Grammar(nouns.rule, relations.rule, predicates.rule, clauses.rule, sentences.rule)
_MOST_JOINTS = 6  # Every subset of them is tried.


def description(context: Discourse, symbols: list[Symbol]) -> Predicate | None:
    """The one test of a house that `symbols` can mean, as in "next to the Dane"."""
    found: list[Predicate] = _GRAMMAR.meanings("simple", symbols, context)
    return found[0] if len(found) == 1 and not (found[0].given or found[0].noun) else None


def meaning(context: Discourse, sentence: Tagged, is_clue: bool = True) -> Formula:
    """The formula that `sentence` means. If it has several parses, that is a doubt."""
    leftovers.check(context, sentence)
    connections.check(context, sentence.symbols)
    claims = _GRAMMAR.meanings("sentence", sentence.symbols, context)
    if is_clue and not claims:
        claims = _without_chatter(context, sentence.symbols)
    parts = ([*claim.given, claim.formula] for claim in reversed(claims))
    formulas = list({frozenset(part): all_of(part) for part in parts}.values())[::-1]
    if not formulas:
        raise next(iter(context.provisos.values()), None) or _cause(context, sentence)
    if len(formulas) == 1:
        return formulas[0]
    senses = tuple(show(formula, lambda value: spell(value, context.grid)) for formula in formulas)
    return formulas[senses.index(context.choose(Doubt(f"sense of {cite(sentence.text)}", senses)))]


def _without_chatter(context: Discourse, symbols: list[Symbol]) -> list[Claim]:
    """The meanings if remarks that name no value are passed over: "Ann, a keen cook, has a cat"."""
    remarks: list[list[Word]] = []
    joints: dict[Symbol, None] = {}
    for left, right in pairwise([None, *symbols, None]):
        words = left.after if left else right.before if right else []
        ends = [end for end in (left, right) if end and end.kind in ("COMMA", "AND")]
        is_bounded = len(ends) == bool(left) + bool(right)
        has_verb = gaps.opening(context, words) == "verb"
        # After "and", a bare noun is more likely a value that is in no list.
        if ends and words and is_bounded and (has_verb or not left or left.kind == "COMMA"):
            remarks.append(words)
            joints |= dict.fromkeys(ends)
        elif left and left is symbols[0] and left.is_name and ends == [right] and has_verb:
            remarks.append(words)  # "Ann gets seasick and did not sail."
            joints |= dict.fromkeys([left, *ends])
    for size in range(len(joints) + 1 if symbols and len(joints) <= _MOST_JOINTS else 0):
        for dropped in combinations(joints, size):
            rest = [symbol for symbol in symbols if symbol not in dropped]
            if symbols[0] in dropped and symbols[0].is_name and rest and rest[0].kind != "PRONOUN":
                continue
            if claims := _GRAMMAR.meanings("sentence" if size else "fragment", rest, context):
                for words in remarks if size else filter(gaps.has_verb, [symbols[-1].after]):
                    context.pass_over(
                        Unreadable(
                            f"has {{}}, where {cite(words[-1].text)} is in no category", words
                        )
                    )
                return claims
    return []


def _cause(context: Discourse, sentence: Tagged) -> Unreadable:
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
            if is_alone or _GRAMMAR.meanings("sentence", rest, context):
                return Unreadable("has {} in a way that is not understood", symbol.words)
    return Unreadable("is not understood: it is unclear how {} belong together", sentence.words)
