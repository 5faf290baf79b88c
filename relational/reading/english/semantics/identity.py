"""Any verb may give somebody a thing, but only "is" and its like make them somebody else.

So "Ann adores cats" says what she has, and "Ann adores the man who keeps cats" does not.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from relational.reading.english.lexicon import Word, keys, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, DWELLING, NOUNS, SOMEBODY
from relational.reading.english.semantics.discourse import Discourse, Risk
from relational.reading.english.tagging import Symbol, Tagged

JOINTS = ("AND", "OR", "NOR", "COMMA", "THEN", "IF", "OTHER")
AGENT = re.compile(r"\w{3,}(?:[eo]r|ist|man)")
ORDERS = frozenset(map(stem, vocabulary.words("place", "street") | {"order", "rank"}))
_BEING = vocabulary.words("copula", "naming", "relative") | NOUNS | {"'s", "does", "did"}
_BEING_THERE = vocabulary.words("holding") | DWELLING | {"in", "at", "on", "into"}
_ADVERBS = vocabulary.words("adverb", "title", "exactly") | {"only", "both", "he", "she"}


def relations(context: Discourse, sentence: Tagged) -> Iterator[tuple[list[Word], Risk]]:
    """The words that may relate two rows in some other way, each with its risk."""
    flanking = [symbol.previous for symbol in sentence.symbols if symbol.kind == "FLANK"]
    for symbol in sentence.symbols:
        if not symbol.is_name or symbol in flanking:
            continue
        lead = [word for word in symbol.lead if word.key not in _ADVERBS]
        for place, word in enumerate(lead[:-1]):
            following = lead[place + 1].key
            is_plain = following in (CLOSED | NOUNS | DWELLING) - {"by", "from"}
            if word.key in DWELLING and context.has_street and not is_plain:
                yield lead[place : place + 2], Risk.SHIFTS
        for joint, head in _noun_phrases(context, symbol, lead):
            is_two = head == "person" and (
                joint[-1].key == "with" or is_person(context, _subject(symbol))
            )
            is_there = head == "place" and (joint[-1].key in _BEING_THERE or not context.has_street)
            if not (is_there or _identifies(context, joint, is_two)):
                # In a table of things, "the boat carried Ann" likely puts Ann in the boat's row.
                risk = Risk.SHIFTS if is_two or not context.is_table else Risk.DENIES
                yield joint[-2:] if joint[-1].key in CLOSED else joint[-1:], risk


def _noun_phrases(
    context: Discourse, symbol: Symbol, lead: list[Word]
) -> Iterator[tuple[list[Word], str]]:
    """For each phrase that holds `symbol` and stands for a row, the words before it and its head.

    The head is a "person", a "place", or a "name" that may be either a person or a thing.
    """
    for place, word in enumerate(lead[:-1]):
        is_described = lead[place + 1].key in ("who", "whose", "in", "with", "from", "wearing")
        is_agent = is_described and bool(AGENT.fullmatch(word.key))
        is_agent = is_agent and stem(word.key) not in ORDERS | context.labels | context.row_nouns
        joint = _before_group(lead[:place], reach=2)
        is_group = joint != lead[:place] and (word.key in SOMEBODY or is_agent)
        if joint and (is_group or word.key in ("someone", "somebody", "whoever")):
            is_thing = word.key in ("one", "ones") and context.is_table and "who" not in keys(lead)
            yield joint, "name" if is_thing else "person"
    if (joint := _before_group(lead, reach=1)) and (head := _head(context, symbol, joint)):
        yield joint, head


def _head(context: Discourse, symbol: Symbol, joint: list[Word]) -> str | None:
    topic = context.topic(symbol.values[0]) if symbol.values else None
    after = keys(symbol.after[:2])
    is_whose = topic and topic.calendar and after[:1] == ["'s"]  # "Monday's visitor".
    noun = symbol.details.get("noun") or "".join(after[1:] if is_whose else after[:1])
    if noun in vocabulary.PLACES:
        return "place"
    if topic is None or (topic.calendar and noun not in vocabulary.AGENTS):
        return None
    own, last = symbol.words[-1].key, stem(joint[-1].key)
    is_agent = own.endswith(("er", "ist")) and own not in symbol.values[0].name.casefold()
    if (is_agent and not symbol.exact) or noun in SOMEBODY - {"one", "ones"}:
        # "Loves the pizza eater" is said of the pizza, if it is said of a food at all.
        is_food = "food" in topic.kinds and last in topic.usual and "who" in keys(joint)
        return None if is_food else "person"
    is_origin = "nationality" in topic.kinds and last in ("from", "of", "in")
    if not is_person(context, symbol) or is_origin or last in context.labels:  # "Her dog Rex".
        return None
    # Two lists of names are there to be paired, but "Ann" and "the doctor" are two people.
    subject = _subject(symbol)
    are_names = all(
        s and s.values and "name" in context.topic(s.values[0]).kinds for s in (subject, symbol)
    )
    is_two = is_person(context, subject) and not are_names
    return "person" if is_two else "name"


def _subject(symbol: Symbol) -> Symbol | None:
    """The name that opens the clause."""
    clause = takewhile(lambda other: other.kind not in JOINTS, reversed(symbol.earlier))
    return next((other for other in reversed([*clause]) if other.is_name), None)


def is_person(context: Discourse, symbol: Symbol | None) -> bool:
    """True for "Ann" and "the Dane", but not for "Ann's cake" or "visited France"."""
    if not symbol or not symbol.values or keys(symbol.after[:1]) == ["'s"]:
        return False
    kinds = context.topic(symbol.values[0]).kinds
    article, noun = "".join(keys(symbol.before[-1:])), "".join(keys(symbol.after[:1]))
    is_noun = article == "the" or (article in ("a", "an") and "job" in kinds)
    is_noun &= not (context.is_table and stem(noun) in context.row_nouns)  # "The Greek ship".
    is_agent = noun in vocabulary.AGENTS and keys(symbol.after[1:2]) != ["'s"]
    return "name" in kinds or is_agent or (is_noun and not kinds.isdisjoint({"nationality", "job"}))


def _before_group(lead: list[Word], reach: int) -> list[Word]:
    """`lead` without its closing determiner, and the few adjectives that follow that."""
    for place in reversed(range(max(len(lead) - reach - 1, 0), len(lead))):
        if lead[place].key in vocabulary.DETERMINERS:
            return lead[:place]
        if lead[place].key in CLOSED:
            break
    return lead


def _identifies(context: Discourse, joint: Sequence[Word], are_people: bool) -> bool:
    """True if `joint` ends in words that make what follows one with what came before."""
    before, last = ["", "", *keys(joint)][-2:]
    if not joint or last in _BEING:  # "Is called the baker", but not "called the baker".
        return not (are_people and last in ("called", "named")) or before in vocabulary.COPULAS
    if last in vocabulary.PREPOSITIONS and not context.has_street and not are_people:
        return True  # Off the street, rows are things: "the cake for Ann", "the trip with Ben".
    match last:
        case "by":
            is_passive = before.endswith(("ed", "en")) or before in vocabulary.words("participle")
            return is_passive and not are_people
        case "to":
            return before in vocabulary.words("belonging")
        case "of":
            is_own = before in NOUNS | {"that", "is", ""} or stem(before) in context.labels
            return is_own and not (are_people and before in SOMEBODY)
        case "with" | "in" | "at" | "on":
            if are_people:
                return before in DWELLING and last != "with"
            return before in DWELLING | _BEING | {""}
    return last in DWELLING
