"""The guards against a half-read sentence: every word that matters must have been understood."""

from collections.abc import Collection, Iterator
from functools import cache

from relational.puzzle.errors import cite
from relational.reading.english import vocabulary
from relational.reading.english.gaps import RELATIVES
from relational.reading.english.setting import Setting
from relational.reading.english.symbols import Marked, Symbol
from relational.reading.english.vocabulary import CLOSED, COMMON, KINDS, NOUNS, stem
from relational.reading.english.words import Unreadable, Word, keys

_LOADED = vocabulary.words("loaded").union(vocabulary.COMPARATIVES, vocabulary.SUPERLATIVES)
_LOADED -= {"over"}
_KIN = vocabulary.words("kin")
_PERSONAL = frozenset({"he", "she", "him", "his", "her", "it", "its", "them", "their", "this"})
_DETERMINERS = vocabulary.words("determiner", "adverb", "title")
_PREPOSITIONS = vocabulary.words("preposition")
_AGENTS, _PLACES = vocabulary.words("agent"), vocabulary.words("place")
_SOMEBODY = vocabulary.words("person", "agent")
_DWELLING = vocabulary.words("dwelling")
_COPULAS = vocabulary.words("copula", "naming", "relative") | {"'s"}
_HOLDING = vocabulary.words("holding")
_PEOPLE = frozenset({"name", "nationality", "job"})
_NOT_UNDERSTOOD = "has {}, which is not understood here"


def check(setting: Setting, sentence: Marked) -> None:
    """Raise Unreadable at the first word that would be lost if the symbols alone were read."""
    check_words(setting, sentence)
    for symbol in sentence.symbols:
        if symbol.kind in ("VALUE", "PLACE", "MOST"):
            _check_connection(setting, symbol)


def check_words(setting: Setting, sentence: Marked, allowed: Collection[str] = ()) -> None:
    for symbol in sentence.symbols:
        if symbol.kind == "DOUBT":
            raise Unreadable(_NOT_UNDERSTOOD, symbol.words)
    for word in sentence.plain:
        if (word.key not in CLOSED or word.key in _PERSONAL) and word.key not in allowed:
            _check_word(setting, sentence, word)


def _check_word(setting: Setting, sentence: Marked, word: Word) -> None:
    key = word.key
    if key in NOUNS or any(
        key in topic.label or stem(key) in topic.cues for topic in setting.topics
    ):
        if key not in _LOADED or _is_beside_its_value(setting, sentence, word):
            return
    place = sentence.words.index(word)
    before, after = keys(sentence.words[:place][-1:]), keys(sentence.words[place + 1 :][:1])
    if key in _PERSONAL:
        # After one subject it can only mean that subject; after none or two, who knows?
        earlier = [s.kind for s in sentence.symbols if s.words[0].start < word.start]
        is_lost = not earlier or not {"VALUE", "NOT", "AND", "OF", "ONE", "OTHER"} >= set(earlier)
    elif key in _KIN:
        is_lost = before in (["'s"], ["whose"]) or after == ["of"]
    elif key == "left":
        is_lost = setting.has_street or before in (["the"], ["is"]) or after == ["of"]
    else:
        is_sign = not key[0].isalpha() and key not in "$€£#"
        is_contest = key.startswith("out") and key.endswith(("ed", "ranks", "weighs", "ran", "bid"))
        is_lost = key in _LOADED or is_sign or is_contest or key.isnumeric() or word.is_number
    if is_lost:
        raise Unreadable(_NOT_UNDERSTOOD, [word])
    if key not in COMMON and stem(key) not in setting.story:
        check_unlisted(setting, sentence, word)


def check_unlisted(setting: Setting, sentence: Marked, word: Word) -> None:
    """Raise Unreadable if `word` looks like a value, though no category has it."""
    near = setting.linker.misspelled(word)
    if near and near.name[0].islower() | word.is_capital and not word.key.endswith("ed"):
        hint = f"Did you mean {cite(near.name)}?"
        raise Unreadable(f"names {{}}, which is in no category. {hint}", [word])
    is_beside = any(word in (*s.before[-1:], *s.after[:2]) for s in sentence.mentions)
    is_name = word.is_capital and word.text[1:].islower() and word.start > sentence.words[0].start
    kinds = {kind for topic in setting.topics for kind in topic.kinds}
    if (is_name or kinds & _members().get(stem(word.key), set())) and not is_beside:
        raise Unreadable("names {}, which is in no category", [word])


@cache
def _members() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for name, kind in KINDS.items():
        for value in kind.values:
            if not value.endswith("ing"):
                found.setdefault(stem(value), set()).add(name)
    return found


def _is_beside_its_value(setting: Setting, sentence: Marked, word: Word) -> bool:
    """As "last" is in "whose last name is Lee", if there is a category of last names."""
    return any(
        word in (*symbol.before[-4:], *symbol.after[:2]) and word.key in setting.topic(value).label
        for symbol in sentence.mentions
        for value in symbol.values
    )


def _check_connection(setting: Setting, symbol: Symbol) -> None:
    """Any verb may give somebody a thing, but only "is" makes them somebody else.

    So "Ann adores cats" is read, and "Ann adores the man who keeps cats" is not.
    """
    lead = [word for word in _lead(symbol) if word.key not in _DETERMINERS]
    topic = setting.topic(symbol.values[0]) if symbol.values else None
    head = "".join(keys(symbol.after[:1]))
    for place, word in enumerate(lead):
        following = lead[place + 1] if place + 1 < len(lead) else None
        if word.key in _SOMEBODY and following and following.key not in _COPULAS - RELATIVES:
            _require(_identifies(lead[:place], setting), lead[:place])
        if word.key in _DWELLING and following and setting.has_street:
            is_plain = following.key in CLOSED | NOUNS | _DWELLING | {"happily"}
            _require(is_plain and following.key not in ("by", "from"), [word, following])
    if not lead or not _SOMEBODY.isdisjoint(keys(lead[:-1])) and head not in _AGENTS:
        return
    last = lead[-1].key
    if topic and (stem(last) in topic.naming | topic.shared or last in topic.label):
        if head not in _AGENTS:
            return
    if head in _SOMEBODY and head not in ("one", "ones"):
        usual = (
            {stem(w) for kind in topic.kinds & set(KINDS) for w in KINDS[kind].usual}
            if topic
            else ()
        )
        is_taste = "food" in (topic.kinds if topic else ()) and stem(last) in usual
        _require(
            _identifies(lead, setting) or is_taste or head not in _AGENTS and last in _PREPOSITIONS,
            lead,
        )
    elif head in _PLACES or symbol.kind == "PLACE" and "noun" in symbol.details:
        is_there = last in _HOLDING | _DWELLING | {"in", "at", "on", "into", "took", "takes"}
        _require(is_there or _identifies(lead, setting) or not setting.has_street, lead)
    elif topic and topic.kinds & _PEOPLE and head != "'s" and symbol.words[0].is_capital:
        is_origin = last == "from" and "nationality" in topic.kinds and "is" in keys(lead)
        is_origin |= (
            keys(lead[-2:]) in (["comes", "from"], ["hails", "from"]) or lead[-2:][0].key in NOUNS
        )
        _require(
            _identifies(lead, setting) or is_origin or not setting.has_street and last in CLOSED,
            lead,
        )


def _lead(symbol: Symbol) -> Iterator[Word]:
    """The plain words since the last value or relation, straight through "not" and "either"."""
    previous = symbol.previous
    if previous and previous.kind in ("NOT", "EITHER", "NEITHER"):
        yield from _lead(previous)
    yield from symbol.before


def _identifies(lead: list[Word], setting: Setting) -> bool:
    """True if `lead` ends in words that make what follows one with what came before."""
    if not lead or lead[-1].key in _COPULAS or lead[-1].key in NOUNS:
        return True
    last, before = lead[-1].key, lead[-2].key if len(lead) > 1 else ""
    match last:
        case "by":
            is_passive = before.endswith(("ed", "en")) or before in vocabulary.words("participle")
            return is_passive or not setting.has_street
        case "to":
            return before in vocabulary.words("belonging") or not setting.has_street
        case "of":
            is_label = any(stem(before) in topic.cues for topic in setting.topics)
            return before in NOUNS | {"that", ""} or is_label or not setting.has_street
        case "with" | "in" | "at":
            return before in _DWELLING | _COPULAS | NOUNS | {""} or not setting.has_street
    return last in _DWELLING or (last in _PREPOSITIONS and not setting.has_street)


def _require(is_known: bool, lead: list[Word]) -> None:
    if not is_known:
        raise Unreadable("relates two people or places by {}, which is not understood", lead[-2:])
