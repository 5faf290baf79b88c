"""The grammar of clues. Each module holds the rules for one kind of phrase."""

from contextlib import suppress
from itertools import combinations, pairwise

from relational.puzzle.errors import cite
from relational.puzzle.model.formula import Formula
from relational.puzzle.notation import show
from relational.puzzle.notation.names import spell
from relational.reading.english.grammar import (
    clauses,
    gaps,
    nouns,
    predicates,
    relations,
    sentences,
)
from relational.reading.english.grammar.chart import Grammar
from relational.reading.english.grammar.meanings import Claim, VerbPhrase, all_of
from relational.reading.english.lexicon import Unreadable, Word, stem
from relational.reading.english.lexicon.vocabulary import ACTIONS, is_known
from relational.reading.english.semantics import coverage
from relational.reading.english.semantics.discourse import Discourse, Doubt, Omission, Risk
from relational.reading.english.tagging import Symbol, Tagged

_GRAMMAR = Grammar(nouns.rule, relations.rule, predicates.rule, clauses.rule, sentences.rule)
_MOST_JOINTS = 6  # Every subset of them is tried.


def description(context: Discourse, symbols: list[Symbol]) -> VerbPhrase | None:
    """The one test of a house that `symbols` can mean, as in "next to the Dane"."""
    found: list[VerbPhrase] = _GRAMMAR.meanings("predicate", symbols, context)
    return found[0] if len(found) == 1 and not (found[0].given or found[0].noun) else None


def is_plain(context: Discourse, sentence: Tagged) -> bool:
    """True if `sentence` has a meaning, and no word in doubt."""
    with suppress(Unreadable):
        claims = _GRAMMAR.meanings("sentence", sentence.symbols, context)
        return bool(claims) and not coverage.unknowns(context, sentence)
    return False


def meaning(context: Discourse, sentence: Tagged, is_clue: bool = True) -> Formula:
    """The formula that `sentence` means. If it has several parses, that is a doubt."""
    unknowns = coverage.unknowns(context, sentence)
    claims = _GRAMMAR.meanings("sentence", sentence.symbols, context)
    if is_clue and not claims:
        claims, remarks = _without_chatter(context, sentence.symbols)
        # "Ann, a keen cook, has a cat" says more of her. "Had a cat, but sold it" takes it back.
        for words in remarks:
            sides = {s.words[0].start > words[0].start for s in sentence.symbols if s.is_name}
            if gaps.is_remark(context, words) and len(sides) == 2:
                unknowns = [
                    u for u in unknowns if u.risk == Risk.ADDS or u.fault.words[0] not in words
                ]
            cause = f"has {{}}, where {cite(words[-1].text)} is in no category"
            unknowns.append(Omission(Unreadable(cause, words), Risk.ADDS))
    for unknown in unknowns:
        context.unknowns.setdefault(unknown.fault.words[0], unknown)
    parts = ([*claim.given, claim.formula] for claim in reversed(claims))
    formulas = list({frozenset(part): all_of(part) for part in parts}.values())[::-1]
    if not formulas:
        # A word that nothing accounts for is a likelier cause than the grammar.
        is_related = sum(symbol.is_name for symbol in sentence.symbols) > 1
        for fault, risk, _, is_description, _ in unknowns:
            if risk != Risk.DENIES:
                raise fault
            if is_related and not is_description:
                raise Unreadable(coverage.NOT_UNDERSTOOD, fault.words)
        raise _cause(context, sentence)
    if len(formulas) == 1:
        return formulas[0]
    senses = tuple(show(formula, lambda value: spell(value, context.grid)) for formula in formulas)
    return formulas[senses.index(context.choose(Doubt(f"sense of {cite(sentence.text)}", senses)))]


def _without_chatter(
    context: Discourse, symbols: list[Symbol]
) -> tuple[list[Claim], list[list[Word]]]:
    """The meanings if remarks that name no value are passed over, and those remarks."""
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
    for size in range(len(joints) + 1 if symbols and len(joints) <= _MOST_JOINTS else 0):
        for dropped in combinations(joints, size):
            rest = [symbol for symbol in symbols if symbol not in dropped]
            claims = _GRAMMAR.meanings("sentence", rest, context) if size else []
            if claims := claims or _GRAMMAR.meanings("fragment", rest, context):
                return claims, remarks if size else [*filter(gaps.has_verb, [symbols[-1].after])]
    return [], []


def _cause(context: Discourse, sentence: Tagged) -> Unreadable:
    """Why the symbols have no parse: a missing value, or the symbol without which they have one."""
    symbols = sentence.symbols
    for symbol in symbols:
        if symbol.kind == "NUMBER":
            return Unreadable("has the number {}, which is in no category", symbol.words)
    logic = [symbol for symbol in symbols if not symbol.is_name and symbol.kind != "COMMA"]
    # A value is missing where a relation, or a verb, has only plain words on one side.
    is_lone = sum(symbol.is_name for symbol in symbols) < 2
    ends = [
        symbols[at].before if at == 0 else symbols[at].after
        for at in (0, -1)
        if logic and symbols[at] in logic
    ]
    missing = sentence.plain if is_lone else [word for end in ends for word in end]
    if unknown := [
        word for word in missing if not is_known(word.key) and stem(word.key) not in ACTIONS
    ]:
        cause = "does not relate two values, or a value and a place: {} is in no category"
        return Unreadable(cause, unknown[-1:])
    if is_lone and {symbol.kind for symbol in logic} <= {"NOT", "AND"}:
        return Unreadable("does not relate two values, or a value and a place")
    suspects = sorted(logic, key=lambda symbol: (symbol.kind != "NOT", -symbol.words[0].start))
    for symbol in suspects:
        rest = [other for other in symbols if other is not symbol]
        is_alone = symbol.kind == "NOT" or {other.kind for other in logic} == {symbol.kind}
        with suppress(Unreadable):
            if is_alone or _GRAMMAR.meanings("sentence", rest, context):
                return Unreadable("has {} in a way that is not understood", symbol.words)
    return Unreadable("is not understood: it is unclear how {} belong together", sentence.words)
