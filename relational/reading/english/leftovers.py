"""The guard against a half-read sentence: no word that matters may be left out of its symbols."""

import re
from collections.abc import Collection
from itertools import pairwise

from relational.puzzle.errors import cite
from relational.reading.english.lexicon import vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COMMON, KIN, NOUNS, stem
from relational.reading.english.lexicon.words import Unreadable, Word, keys, value_key
from relational.reading.english.semantics.discourse import Discourse
from relational.reading.english.tagging.symbols import ONE_SUBJECT, Symbol, Tagged
from relational.reading.english.tagging.topics import Topic
from relational.reading.extent import is_foreign

_LOADED = vocabulary.LOADED.union(vocabulary.COMPARATIVES, vocabulary.SUPERLATIVES)
_LOADED -= {"over"}
_LOCATING = vocabulary.words("locating")
_BOUNDING = vocabulary.words("bounding")
_ORDERS = frozenset(map(stem, vocabulary.words("place", "street") | {"order", "rank"}))
_INCIDENTAL = vocabulary.words("incidental") | {"used"}
_DESCRIBING = _INCIDENTAL | vocabulary.words("reporting") | {"child", "son", "daughter"}
_OPENING = vocabulary.words("relative") | {"the", "a", "an"}
_FINITE = vocabulary.words("copula", "auxiliary") - {"be", "been", "being", "have"}
_PERSONAL = frozenset({"he", "she", "him", "his", "her", "it", "its", "them", "their", "they"})
_HARMLESS = (CLOSED | NOUNS) - _PERSONAL
_OUTDOING = re.compile(r"out(?!ing|fit|door|l[ei]|post|put|field|back)\w{3}")
_NOT_UNDERSTOOD = "has {}, which is not understood here"


def check(context: Discourse, sentence: Tagged, allowed: Collection[str] = ()) -> None:
    """Raise Unreadable at the first word that would be lost if the symbols alone were read.

    A word whose loss can only weaken the clue, or that is likely harmless, is passed over.
    """
    for symbol in sentence.symbols:
        if symbol.kind == "DOUBT":
            raise Unreadable(_NOT_UNDERSTOOD, symbol.words)
    strange = [
        word
        for word in sentence.plain
        if not vocabulary.is_known(word.key) and not _is_label(context, sentence, word)
    ]
    if len(strange) == len(sentence.plain) > 1 and all(s.values for s in sentence.symbols):
        raise Unreadable(_NOT_UNDERSTOOD, strange)
    # A closing "for a week" may stand for the value "7 nights", unlike "$5 a week".
    spoken = keys(sentence.words)
    is_closing = _ends_in_amount(spoken) and CLOSED.issuperset(spoken[-3:-2])
    if is_closing and sentence.words[-1] in sentence.plain:
        context.pass_over(Unreadable("has {}, which is in no category", sentence.words[-2:]))
    for symbol in sentence.symbols:
        if symbol.values:
            _check_bounds(context, symbol)
        elif symbol.kind == "MORE" and _ends_in_amount(keys(symbol.before)):
            context.pass_over(Unreadable("has {}, which may be an amount", symbol.before[-2:]))
    # "Second in age" and "next to Ann in height" speak of no street.
    if any(s.is_positional or s.is_ordinal or s.kind == "BETWEEN" for s in sentence.symbols):
        for by, noun in pairwise(sentence.symbols[-1].after[-2:]):
            if by.key in ("in", "by") and stem(noun.key) in context.measured - _ORDERS:
                raise Unreadable(_NOT_UNDERSTOOD, [by, noun])
    for word in sentence.plain:
        if word.key in _HARMLESS or word.key in allowed or _is_label(context, sentence, word):
            continue
        if _matters(context, sentence, word):
            _excuse(context, sentence, word)
            continue
        is_new = word.key not in COMMON and stem(word.key) not in context.story
        if is_new and (complaint := unlisted(context, sentence, word)):
            context.pass_over(Unreadable(complaint, [word]))


def _ends_in_amount(spoken: list[str]) -> bool:
    return spoken[-2:-1] in (["a"], ["an"]) and bool(vocabulary.unit(spoken[-1]))


def _check_bounds(context: Discourse, symbol: Symbol) -> None:
    """Read as an equation, a bound can only lose the solution, and never give another."""
    topic = context.topic(symbol.values[0])
    for word in (*symbol.before[-3:], *symbol.after[:1]) if topic.calendar else ():
        is_deadline = word.key == "by" and "date" in topic.kinds and [word] == symbol.before[-1:]
        if is_deadline or (word.key in _BOUNDING and stem(word.key) not in topic.described):
            context.pass_over(Unreadable(_NOT_UNDERSTOOD, [word]))


def unknown(context: Discourse, sentence: Tagged) -> list[str]:
    """The plain words that neither the vocabulary nor the puzzle vouches for."""
    return [
        word.text
        for word in sentence.plain
        if word.key.isalpha()
        and not (vocabulary.is_known(word.key) or _is_label(context, sentence, word))
        and not any(stem(word.key) in known for known in (context.story, vocabulary.AFFIRMING))
    ]


def _is_label(context: Discourse, sentence: Tagged, word: Word) -> bool:
    """True for a category's own word. "Last" or "mother" must stand by one of its values."""
    if word.key in _LOADED or word.key in KIN:
        return any(
            word in (*symbol.lead[-5:], *symbol.after[:3])
            and (word.key in topic.label or stem(word.key) in _kin(topic) | topic.spoken)
            for symbol in sentence.mentions
            for topic in map(context.topic, symbol.values)
        )
    return any(word.key in topic.label or stem(word.key) in topic.cues for topic in context.topics)


def _kin(topic: Topic) -> frozenset[str]:
    """Whoever has a child is its mother or father."""
    return topic.cues if "child" in topic.kinds else topic.naming


def _matters(context: Discourse, sentence: Tagged, word: Word) -> bool:
    key, place = word.key, sentence.words.index(word)
    before, after = keys(sentence.words[:place][-1:]), keys(sentence.words[place + 1 :][:1])
    if key in _PERSONAL:
        # With one subject before it, a pronoun means that subject. With none or two, who knows?
        earlier = [symbol for symbol in sentence.symbols if symbol.words[0].start < word.start]
        if not earlier:
            return key != "they" and NOUNS.isdisjoint(keys(sentence.words[:place])) and place < 3
        opens = earlier[-1].after[0] == word and not earlier[-1].is_name
        opens &= key != "they" or earlier[-1].kind == "AND"
        return opens and not ONE_SUBJECT.issuperset(symbol.kind for symbol in earlier)
    if key in KIN:
        return before in (["'s"], ["whose"]) or after == ["of"]
    if key == "used":
        return after == ["to"] and _FINITE.isdisjoint(before) and before != ["not"]
    if key == "away" and not context.has_street:  # "5 miles away".
        mentions = (s for s in sentence.mentions if context.topic(s.values[0]).calendar)
        return not any(word in symbol.after[:3] for symbol in mentions)
    if key == "left":
        return context.has_street or before in (["the"], ["is"]) or after == ["of"]
    if key in "$€£#":
        return False
    is_sign = not key[0].isalpha()
    is_alien = not word.is_capital and is_foreign(key)
    return key in _LOADED or bool(_OUTDOING.match(key)) or is_alien or is_sign or key.isnumeric()


def _excuse(context: Discourse, sentence: Tagged, word: Word) -> None:
    """Raise Unreadable, unless `word` only says how somebody is tied to the value after it."""
    place = sentence.words.index(word)
    fault = Unreadable(_NOT_UNDERSTOOD, sentence.words[place : place + 1 + (word.key == "used")])
    if word.key in ("only", "alone"):  # Without it, the clue says less and nothing false.
        return context.pass_over(fault)
    symbol = next((symbol for symbol in sentence.mentions if word in symbol.before), None)
    if not symbol:
        # "The Rome side", "the 5pm north ferry": the value has been named already.
        is_trailing = any(word in symbol.after[:2] for symbol in sentence.mentions)
        if context.is_table and is_trailing and word.key in _LOCATING - {"near", "nearby"}:
            return context.pass_over(fault)
        raise fault
    lead = keys(symbol.before[: symbol.before.index(word)])
    opening = max((place for place, key in enumerate(lead) if key in _OPENING), default=None)
    # A description opens with "who", or with an article that no finite verb follows.
    describes = opening is not None and (
        lead[opening] not in ("the", "a", "an") or _FINITE.isdisjoint(lead[opening:])
    )
    topic = context.topic(symbol.values[0])
    is_place = symbol.words[0].is_capital and keys(symbol.after[:1]) != ["'s"]
    is_place &= "name" not in topic.kinds
    if word.key in _LOCATING and not context.has_street and is_place and "town" in topic.kinds:
        return None
    if word.key in _DESCRIBING and describes:
        context.guesses[f"{cite(fault.fault)} is taken to be part of a description"] = None
        return None
    is_likely = word.key in _INCIDENTAL or (word.key in _LOCATING and (describes or is_place))
    if context.is_table and (is_likely or word.key in ("child", "son", "daughter")):
        return context.pass_over(fault)
    raise fault


def unlisted(context: Discourse, sentence: Tagged, word: Word) -> str | None:
    """A complaint, if `word` looks like a value though no category has it."""
    complaint = "names {}, which is in no category"
    near = None if stem(word.key) in vocabulary.LIKING else context.linker.misspelled(word)
    if near and (word.is_capital or near.name[0].islower()) and not word.key.endswith("ed"):
        return f"{complaint}. Did you mean {cite(near.name)}?"
    if any(
        word in (*s.before[-1:], *s.after[:2])
        for s in sentence.mentions
        if s.words[0].is_capital == word.is_capital
    ):
        return None  # "President Adams", "the tiger shark".
    if any(word in s.after[:4] for s in sentence.mentions if s.words[-1].is_number):
        return None  # "4 miles from Rome".
    is_name = word.is_capital and word.text[1:].islower() and word is not sentence.words[0]
    kind = vocabulary.members().get(value_key([word]))
    is_member = not word.key.endswith("ing") and any(kind in t.kinds for t in context.topics)
    return complaint if is_name or is_member else None
