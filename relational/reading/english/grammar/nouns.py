"""Nouns, which mean a house: "the Dane", "the red house", "the oldest"."""

from dataclasses import replace

from relational.puzzle.errors import cite
from relational.reading.english.grammar import gaps
from relational.reading.english.grammar.chart import Rules
from relational.reading.english.grammar.meanings import Noun, are_rivals, same
from relational.reading.english.lexicon import Unreadable, Word, keys, stem
from relational.reading.english.lexicon.vocabulary import COMMON
from relational.reading.english.semantics import comparisons
from relational.reading.english.semantics.discourse import Discourse, Doubt, House
from relational.reading.english.tagging import ONE_SUBJECT, Symbol

rule = Rules("noun = name")


def house_of(context: Discourse, symbol: Symbol) -> House:
    is_owned = keys(symbol.before[-1:]) in (["'s"], ["his"], ["her"], ["their"])
    if is_owned and symbol.after and (symbol.kind == "MOST" or symbol.is_ordinal):
        # "Her best friend" and "Ann's first visit" are not the first of the rows.
        raise Unreadable("has {}, which is in no category", [*symbol.words, symbol.after[0]])
    if symbol.kind == "MOST":
        return comparisons.superlative(context, symbol)
    if symbol.is_ordinal and not context.has_street and "place" not in (context.axis or ()):
        # In a table, "came second" counts along its times or ranks. "The first mate" does not.
        noun = "".join(keys(symbol.after[:1]))
        is_counting = noun in COMMON | {""} or stem(noun) in context.subject | context.row_nouns
        is_counting |= keys(symbol.before[-1:]) != ["the"] or noun.endswith(("s", "ed", "er"))
        if context.is_table and not is_counting:
            raise Unreadable("has {}, which is in no category", [*symbol.words, symbol.after[0]])
        return comparisons.superlative(
            context, replace(symbol, details={**symbol.details, "word": "first"})
        )
    return context.value(symbol) if symbol.values else context.place(symbol)


@rule("name = VALUE")
@rule("name = PLACE")
@rule("name = MOST")
def _name(context: Discourse, symbol: Symbol) -> Noun:
    return Noun(house_of(context, symbol), symbol)


@rule("name = PRONOUN")
def _pronoun(context: Discourse, symbol: Symbol) -> Noun | None:
    """It means the subject, unless what came before has left several houses to choose from."""
    earlier, word = symbol.earlier, symbol.words[0]
    houses = {s.words[0].text: house_of(context, s) for s in earlier if s.is_name}
    names = tuple(houses)
    kinds = {s.kind for s in earlier if not s.is_name} - {"AND", "COMMA"}
    if not names or word.key == "they":
        return None
    if names[1:] and kinds - (set() if word.key in ("it", "its") else ONE_SUBJECT):
        doubt = Doubt(f"meaning of {cite(word.text)} in {cite(word.sentence)}", names)
        return Noun(houses[context.choose(doubt)], symbol)
    return Noun(houses[names[0]], symbol)


@rule("nouns = PRONOUN")
def _they(context: Discourse, symbol: Symbol) -> list[Noun] | None:
    nouns = [Noun(house_of(context, s), symbol) for s in symbol.earlier if s.is_name]
    return nouns if symbol.words[0].key == "they" and len(nouns) == 2 else None


@rule("noun = name COMMA? AND? noun")
def _described(
    context: Discourse, noun: Noun, comma: Symbol | None, also: Symbol | None, detail: Noun
) -> Noun | None:
    """The Dane who drinks tea; the one who is Danish and drinks tea."""
    opening = gaps.opening(context, detail.lead)
    if also:
        fits = not comma and gaps.is_relative(noun.lead) and opening in ("verb", "relative")
    else:
        fits = opening == "relative" if comma else gaps.attaches(context, detail.symbol)
    # "The 1990 Ford" describes it, but "has 20 cats" counts them.
    counts = noun.symbol.words[-1].is_number and not detail.lead and not _has_article(noun.lead)
    if not fits or counts or are_rivals(noun.house, detail.house):
        return None
    is_loose = not (comma or also or gaps.attaches(context, detail.symbol, loosely=False))
    given = (same(noun.house, detail.house), *detail.given)
    return Noun(noun.house, noun.symbol, given, is_loose or detail.is_loose)


def _has_article(lead: tuple[Word, ...]) -> bool:
    return bool(lead) and lead[-1].key in ("the", "a", "an", "'s")


@rule("nouns = noun AND noun")
@rule("options = noun OR noun")
@rule("denials = noun NOR noun")
def _pair(context: Discourse, first: Noun, joint: Symbol, last: Noun) -> list[Noun] | None:
    opening = gaps.opening(context, last.lead)
    # "Between where Ann lives and where Ben lives".
    is_noun = opening == "noun" or keys(last.lead[:1]) == ["where"]
    fits = is_noun if joint.kind == "AND" else opening != "verb"
    return [first, last] if fits else None


@rule("nouns = noun COMMA nouns")
@rule("options = noun COMMA options")
@rule("options = noun OR options")
@rule("denials = noun COMMA denials")
@rule("denials = noun NOR denials")
def _list(context: Discourse, first: Noun, joint: Symbol, rest: list[Noun]) -> list[Noun] | None:
    return [first, *rest] if gaps.opening(context, rest[0].lead) in ("noun", "place") else None
