"""What the plain words between two symbols do: attach a description, or assert something.

There is no list of all verbs. A gap has a verb if it has a word that is not known to be
anything else.
"""

from collections.abc import Sequence
from itertools import dropwhile

from relational.reading.english.lexicon import Word, keys, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COMMON, FINITE, NOUNS, RELATIVES
from relational.reading.english.semantics.discourse import Discourse
from relational.reading.english.tagging import Symbol

_ADVERBS = vocabulary.words("adverb")
_VERBS = FINITE | vocabulary.words("dwelling", "holding")
_NO_VERBS = (CLOSED | NOUNS) - _VERBS
_PRONOUNS = vocabulary.words("pronoun")


def is_relative(gap: Sequence[Word]) -> bool:
    return not RELATIVES.isdisjoint(keys(gap))


def attaches(context: Discourse, symbol: Symbol, loosely: bool = True) -> bool:
    """True if `symbol` only describes the value before it: "the Dane who drinks tea".

    `loosely` allows "the Dane in the red house", which after a verb might belong to the verb.
    """
    words, previous = symbol.before, symbol.previous
    if previous and previous.values and previous.words[-1].is_number and words[1:]:
        is_counted = stem(words[0].key) in context.topic(previous.values[0]).naming
        words = words[is_counted and words[1].key in vocabulary.PREPOSITIONS :]  # "24 squares for".
    gap = keys(dropwhile(lambda word: _is_noun(context, word), words))
    if not gap or gap == ["'s"]:
        return not _is_verb_itself(symbol)
    if gap[0] in RELATIVES or (gap[1:2] and gap[1] in RELATIVES and gap[0] not in COMMON):
        return True
    if not FINITE.isdisjoint(gap):
        return False
    if gap[0] in ("with", "from") or gap in (["named"], ["called"], ["called", "the"]):
        return True
    return loosely and (
        gap[0] in ("in", "at", "of", "on", "for", "during") or gap[0].endswith("ing")
    )


def asserts(context: Discourse, symbol: Symbol) -> bool:
    """True if the gap before `symbol` holds the sentence's verb."""
    is_linked = not CLOSED.isdisjoint(keys(symbol.before))
    if symbol.previous and symbol.previous.is_name and is_linked and attaches(context, symbol):
        return False
    return _is_verb_itself(symbol) or has_verb(symbol.before)


def has_verb(gap: Sequence[Word]) -> bool:
    return not _NO_VERBS.issuperset(keys(gap))


def opening(context: Discourse, lead: Sequence[Word]) -> str:
    """How the words after "and" or "or" begin: with a "verb", "relative", "place" or "noun"."""
    first = next((word for word in lead if word.key not in _ADVERBS), None)
    if first is None or first.key in vocabulary.DETERMINERS | _PRONOUNS or first.key in "$€£":
        return "noun"
    if first.key in RELATIVES - {"whoever"}:
        return "relative"
    if first.key in vocabulary.PREPOSITIONS:
        return "place"
    is_noun = first.key == "whoever" or first.is_capital or _is_noun(context, first)
    return "noun" if is_noun else "verb"


def is_remark(context: Discourse, words: Sequence[Word]) -> bool:
    """True for "a keen cook" and "who gets seasick", which say more of somebody."""
    return len(words) > 1 and opening(context, words) != "place" and words[0].key not in _PRONOUNS


def is_finite(lead: Sequence[Word]) -> bool:
    """True for "is red" and "owns a cat", but not for "own a cat", which leans on a "does"."""
    return bool(lead) and (lead[0].key in FINITE - {"have", "be"} or lead[0].key.endswith("s"))


def _is_noun(context: Discourse, word: Word) -> bool:
    if word.key in NOUNS:
        return True
    # "Drinks" may name a category, but between two values it is the verb.
    is_named = any(stem(word.key) in topic.naming | topic.shared for topic in context.topics)
    is_named |= stem(word.key) in context.row_nouns & context.story and word.key not in COMMON
    is_inflected = word.key.endswith(("s", "ed", "ing")) and not vocabulary.unit(word.key)
    is_inflected |= word.key in vocabulary.words("irregular")
    return word.key == "old" or (is_named and not is_inflected and word.key not in CLOSED)


def _is_verb_itself(symbol: Symbol) -> bool:
    """As in "Ann won the race", or "Ann paints" where the hobby is painting."""
    if symbol.kind == "MOST":
        return symbol.words[0].key in ("won", "came") or symbol.words[0].key.endswith("ed")
    is_inflected = not symbol.exact and symbol.words[0].key.endswith(("s", "ed"))
    return is_inflected and any(value.name.endswith("ing") for value in symbol.values)
