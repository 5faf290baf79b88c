"""Any verb may give somebody a thing, but only "is" and its like make them somebody else.

So "Ann adores cats" is read, and "Ann adores the man who keeps cats" is refused. A verb that
nothing vouches for may also take the thing away, so it is a doubt.
"""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from relational.puzzle.errors import cite
from relational.reading.english.lexicon import vocabulary
from relational.reading.english.lexicon.vocabulary import (
    AFFIRMING,
    AGENTS,
    CLOSED,
    DETERMINERS,
    FINITE,
    NOUNS,
    PLACES,
    PREPOSITIONS,
    RELATIVES,
    stem,
)
from relational.reading.english.lexicon.words import Unreadable, Word, keys
from relational.reading.english.semantics.discourse import AFFIRMS, DENIES, Discourse, Doubt
from relational.reading.english.tagging.symbols import Symbol
from relational.reading.english.tagging.topics import Topic

_SKIPPED = vocabulary.words("adverb", "title", "exactly") | {"only", "both", "he", "she"}
_SOMEBODY = vocabulary.words("person", "agent")
_DWELLING = vocabulary.words("dwelling")
_BEING = vocabulary.words("copula", "naming", "relative") | NOUNS | {"'s", "does", "did"}
_BEING_THERE = vocabulary.words("holding") | _DWELLING | {"in", "at", "on", "into"}
_PASSIVE = re.compile(
    r"\b(?:was|were|been|be) \w+(?:ed|n) (?:\w+ )?(?:[io]n|at|by|from|with|for|to)\b"
)
_PEOPLE = frozenset({"name", "nationality", "job"})


def check(context: Discourse, symbols: Sequence[Symbol]) -> None:
    """Raise Unreadable if an unknown relation leads up to some value or place."""
    flanking = [symbol.previous for symbol in symbols if symbol.kind == "FLANK"]
    for symbol in symbols:
        if symbol.is_name and symbol not in flanking:
            _check(context, symbol)


def _check(context: Discourse, symbol: Symbol) -> None:
    lead = [word for word in symbol.lead if word.key not in _SKIPPED]
    for place, word in enumerate(lead):
        following = lead[place + 1 : place + 2]
        if word.key in _SOMEBODY and following:
            joint = _before_group(lead[:place], reach=2)
            if word.key in ("someone", "somebody") or joint != lead[:place]:
                is_two = _is_person(context, symbol.previous)
                _require(context, _identifies(context, joint, is_two), joint, is_two)
        if word.key in _DWELLING and following and context.has_street:
            is_plain = following[0].key in (CLOSED | NOUNS | _DWELLING) - {"by", "from"}
            _require(context, is_plain, [word, *following])
    if joint := _before_group(lead, reach=1):
        _require(context, _fits(context, symbol, joint), joint, _are_two_people(context, symbol))


def denies(context: Discourse, symbol: Symbol) -> bool:
    """True if the value in `symbol` follows an unknown verb, now tried as "does not have"."""
    if not symbol.values or context.topic(symbol.values[0]).calendar:
        return False
    if context.is_table and _PASSIVE.search(" ".join(keys(symbol.before))):
        return False  # There, rows are things: "was unearthed in Peru".
    for word in _verbal(symbol):
        key = stem(word.key)
        is_known = vocabulary.is_known(word.key) or word.is_capital or key in AFFIRMING
        is_vouched = key in context.affirming or key in context.story
        is_label = any(key in topic.cues or word.key in topic.label for topic in context.topics)
        if not (is_known or is_vouched or is_label or word.is_number):
            return context.choose(Doubt(cite(word.key), (AFFIRMS, DENIES), AFFIRMS)) == DENIES
    return False


def _verbal(symbol: Symbol) -> list[Word]:
    """The words that may be the verb before a value: "pampers", "is sick of", "has a dread of"."""
    gap = list(dropwhile(lambda word: word.key in RELATIVES, symbol.before))
    if symbol.previous and symbol.previous.is_name:
        # The subject's own nouns come first: "Ann's entry won", "the red kite was".
        finite = [place for place, word in enumerate(gap) if word.key in FINITE]
        if finite:
            gap = gap[finite[0] :]
        elif keys(gap[:1]) == ["'s"]:
            gap = gap[2:]
        elif symbol.previous.before and gap and not gap[0].key.endswith(("s", "ed")):
            gap = gap[1:]
    verbal = list(takewhile(lambda word: word.key not in DETERMINERS | RELATIVES, gap))
    rest = gap[len(verbal) :]
    if keys(rest[:1]) in (["a"], ["an"]):
        verbal += [noun for noun, joint in pairwise(rest) if joint.key in ("of", "to", "for")]
    return verbal


def _fits(context: Discourse, symbol: Symbol, joint: list[Word]) -> bool:
    topic = context.topic(symbol.values[0]) if symbol.values else None
    last, head = joint[-1].key, symbol.details.get("noun") or "".join(keys(symbol.after[:1]))
    if _identifies(context, joint, _are_two_people(context, symbol)):
        return True
    if head in PLACES:
        return last in _BEING_THERE or not context.has_street
    if topic is None or (topic.calendar and head not in AGENTS):
        return True
    is_agent = not symbol.exact and symbol.words[-1].key.endswith(("er", "ist"))
    if is_agent or head in _SOMEBODY - {"one", "ones"}:
        # "Loves the pizza eater" is said of the pizza, if it is said of a food at all.
        return "food" in topic.kinds and stem(last) in topic.usual and "who" in keys(joint)
    if topic.kinds & _PEOPLE and head != "'s" and _is_somebody(symbol, topic):
        is_origin = "nationality" in topic.kinds and last in ("from", "of", "in")
        is_titled = any(stem(last) in other.naming for other in context.topics)  # "Her dog Rex".
        return is_origin or is_titled or stem(last) in topic.cues or last in topic.label
    return True


def _is_person(context: Discourse, symbol: Symbol | None) -> bool:
    """True if the subject is somebody, as "Ann" is and "Ann's cake" is not."""
    while symbol and symbol.kind in ("NOT", "EITHER", "NEITHER"):
        symbol = symbol.previous
    if not symbol or not symbol.values or keys(symbol.after[:1]) == ["'s"]:
        return False
    topic = context.topic(symbol.values[0])
    return bool(topic.kinds & _PEOPLE) and _is_somebody(symbol, topic) and not context.is_table


def _are_two_people(context: Discourse, symbol: Symbol) -> bool:
    """True for "Ann ... the doctor". Two lists of names, though, are there to be paired."""
    opening = symbol.words[0].sentence[:4].lower()
    is_described = keys(symbol.before[-1:]) == ["the"] or opening == "the "
    return is_described and _is_person(context, symbol.previous) and _is_person(context, symbol)


def _is_somebody(symbol: Symbol, topic: Topic) -> bool:
    """True for "Ann" and "the Dane", but not for the "France" of "visited France"."""
    return "name" in topic.kinds or keys(symbol.before[-1:]) == ["the"]


def _before_group(lead: list[Word], reach: int) -> list[Word]:
    """`lead` without its closing determiner, and the few adjectives that follow that."""
    for place in reversed(range(max(len(lead) - reach - 1, 0), len(lead))):
        if lead[place].key in DETERMINERS:
            return lead[:place]
        if lead[place].key in CLOSED:
            break
    return lead


def _identifies(context: Discourse, joint: Sequence[Word], are_people: bool) -> bool:
    """True if `joint` ends in words that make what follows one with what came before."""
    if not joint or joint[-1].key in _BEING:
        return True
    before, last = ["", *keys(joint)][-2:]
    if last in PREPOSITIONS and not context.has_street and not are_people:
        return True  # Off the street, rows are things: "the cake for Ann", "the trip with Ben".
    match last:
        case "by":
            return before.endswith(("ed", "en")) or before in vocabulary.words("participle")
        case "to":
            return before in vocabulary.words("belonging")
        case "of":
            is_label = any(stem(before) in topic.cues for topic in context.topics)
            return before in NOUNS | {"that", "is", ""} or is_label
        case "with" | "in" | "at" | "on":
            return before in _DWELLING | _BEING | {""}
    return last in _DWELLING


def _require(
    context: Discourse, is_known: bool, joint: Sequence[Word], are_people: bool = True
) -> None:
    """In a table of things, "the boat carried Ann" likely just puts Ann in that row."""
    if not is_known:
        words = joint[-2:] if joint[-1].key in CLOSED or joint[0].key in _DWELLING else joint[-1:]
        fault = Unreadable("relates two people or places by {}, which is not understood", words)
        if are_people or not context.is_table:
            raise fault
        context.pass_over(fault)
