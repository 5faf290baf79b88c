"""Sentences that may change the rules of the puzzle.

The rules are that every clue is true, that each row has one value of each category, and that a
street is straight and numbered from the left. A clause that speaks of the clues, the street, a
category or everybody is harmless only if its words are known to leave those rules alone.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise, takewhile

from relational.reading.english.lexicon import Unreadable, Word, keys, stem, value_key, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COMMON, PREPOSITIONS, RULES
from relational.reading.english.semantics.discourse import TINY, Discourse
from relational.reading.english.tagging import Tagged

_JOINTS = frozenset({",", ";", "and", "but", "though", "although", "because", "so", "while"})
_ASKING = frozenset({"who", "what", "which"})
_CLUES, _HAVING = vocabulary.stems("clue"), vocabulary.stems("using") | {"own"}
_COUNTING, _HEDGES, _TASKS = map(vocabulary.words, ("counting", "hedge", "task"))
_LOADED = (vocabulary.LOADED | _COUNTING) - vocabulary.words("scene", "pointing")
_EVERY = frozenset({"each", "every", "everyone", "everybody"})
_VALUES = frozenset({"@", "NOUN", "NOUNS"})
_REACH = 3  # From a subject past its verb and an adverb: "Kit also has one".
_TIMES = frozenset({"morning", "afternoon", "evening", "night", "time"})
_MAY_CHANGE = (
    "has {}, which may change the rules. Clues are read as true, of a straight street "
    "numbered from the left, with each value used once. If that holds, put # before this line"
)


def breach(context: Discourse, sentence: Tagged) -> Unreadable | None:
    """The words by which `sentence` departs from the rules, as in "may like the same drink"."""
    for tokens in (keys(sentence.words), _shown(context, sentence)):
        usual = set().union(*_matches("usual", tokens))
        for span in _matches("unusual", tokens):
            if usual.isdisjoint((span[0], span[-1])):
                return Unreadable(_MAY_CHANGE, sentence.words[span.start : span.stop])
    return None


def unknown_claim(context: Discourse, sentence: Tagged, is_opening: bool) -> Unreadable | None:
    """A claim that is not known to be one of the rules, and yet may bear on them."""
    shown = _shown(context, sentence)
    spoken = keys(sentence.words)
    usual = set().union(*_matches("usual", shown), *_matches("usual", spoken))
    usual = usual.union(*_matches("straight", spoken))
    clauses: list[dict[Word, str]] = [{}]
    for place, word in enumerate(sentence.words):
        is_asking = word.key in _ASKING and "follows" not in spoken
        if is_asking or (word.key in _JOINTS and place not in usual):
            clauses.append({})
        if word.key not in _JOINTS:
            clauses[-1][word] = "USUAL" if place in usual else shown[place]
    # Where one solution may come by chance, nothing shows that other prose is harmless.
    is_strict = is_opening and context.arrangements < TINY and sentence.text.endswith((".", ":"))
    is_strict &= not RULES["of_scene"].search(" ".join(shown))
    for clause in clauses:
        words = _counted(context, clause, _EVERY.isdisjoint(shown))
        if words := words or _unknown(context, clause, is_strict)[:1]:
            return Unreadable(_MAY_CHANGE, words)
    return None


def _matches(rule: str, tokens: list[str]) -> Iterator[range]:
    """The places of the tokens in each match of `rule`."""
    spoken = " ".join(tokens)
    for match in RULES[rule].finditer(spoken):
        yield range(spoken.count(" ", 0, match.start()), spoken.count(" ", 0, match.end() - 1) + 1)


def _counted(context: Discourse, clause: dict[Word, str], is_of_some: bool) -> list[Word]:
    """The words by which a clause singles some out, or counts, denies or likens what they have."""
    words, tokens = list(clause), list(clause.values())
    if RULES["partial"].match(" ".join(tokens)):
        return words[:2]
    if "you" in tokens or "your" in tokens:
        return []  # It speaks to the solver.
    cues = _HAVING.union(*(topic.cues for topic in context.topics if topic.has_verbs))
    held = [at for at, token in enumerate(tokens) if token in _VALUES or stem(token) in cues]
    for at, token in enumerate(tokens):
        # A subject bears on its whole clause.
        is_near = any(abs(place - at) <= _REACH or not at for place in held)
        is_near |= tokens[:2] == ["the", "NOUN"] and token == "one"
        if token in _HEDGES:
            is_marked = not _VALUES.isdisjoint(tokens[:at][-_REACH:] + tokens[at + 2 :][:_REACH])
            is_marked |= at > 0 and tokens[at - 1] in vocabulary.SOMEBODY and at < max([0, *held])
            is_marked &= tokens[at + 1 : at + 2] != ["to"] and "'s" not in tokens
        elif token in ("one", "once", "also") and not is_of_some:
            is_marked = False  # "Each has one drink" is the rule itself.
        elif token == "one" or token.isdecimal():
            # It may count something else: "two weeks ago", "one fine day", "the next 3 drinks".
            units = [key for key in tokens[at + 1 :][:2] if vocabulary.unit(key) or key in _TIMES]
            is_marked = is_near and not (units or {"next", "last", "past"} & {*tokens[:at][-2:]})
        else:
            is_marked = is_near and token in _COUNTING
        if is_marked:
            return [words[at]]
    return []


def _unknown(context: Discourse, clause: dict[Word, str], is_strict: bool) -> list[Word]:
    """The words of a clause's claim that are not known to be harmless."""
    # What follows "find" or "match" is a task, and no claim.
    words = list(takewhile(lambda word: word.key not in _TASKS, clause))
    spoken = " ".join(clause[word] for word in words)
    unknown = [word for word in words if clause[word] == word.key and not _is_known(word)]
    is_of_street = (context.has_street or context.axis is not None) and RULES["of_street"].match(
        spoken
    )
    if is_of_street or RULES["of_clues"].search(spoken):
        loaded = [word for word in words if clause[word] in _LOADED]
        return unknown[::-1] + loaded
    if "USUAL" in spoken:
        return []
    if RULES["general"].fullmatch(spoken):  # "All three were bluffing", "they swapped pets".
        return unknown
    # A phrase such as "at the fair" tells only where or when.
    claim = list(takewhile(lambda word: word.key not in PREPOSITIONS - {"of", "to"}, words))
    if subject := RULES["of_values"].match(spoken):  # "A drink went begging", "a spare drink".
        end = subject[0].count(" ") + 1
        claim[end:] = takewhile(_is_of_verb, claim[end:])
    else:  # Nor does "the waiter" claim anything.
        claim = claim[:1] + [word for above, word in pairwise(claim) if above.key != "the"]
    return [word for word in claim if word in unknown] if subject or is_strict else []


def _is_of_verb(word: Word) -> bool:
    return not (word.is_capital or word.key in vocabulary.DETERMINERS or word.key == "of")


def _is_known(word: Word) -> bool:
    return (
        stem(word.key) in _harmless()
        or value_key([word]) in vocabulary.members()
        or bool(vocabulary.unit(word.key) or re.search(r"^\W|^.$|\d|ly$", word.key))
        or bool(word.start and word.text.istitle() and word.key not in _LOADED)
    )


@cache
def _harmless() -> frozenset[str]:
    """The stems that a story may use of the rules and leave them as they are."""
    told = vocabulary.stems("instruction", "task", "asking", "narrative", "scene", "kin")
    told |= vocabulary.VERBS | vocabulary.ACTIONS | vocabulary.DEALINGS
    known = map(stem, (COMMON - _LOADED) | _COUNTING | _HEDGES | vocabulary.HARMLESS)
    return told.union(known, vocabulary.kinds_cued(), vocabulary.kinds_named())


def _shown(context: Discourse, sentence: Tagged) -> list[str]:
    """The words as `RULES` take them: see phrases.toml."""
    values = (s for s in sentence.symbols if s.values or "amount" in s.details)
    named = {word for symbol in values for word in symbol.words}
    nouns = {key for topic in context.topics if "name" not in topic.kinds for key in topic.naming}

    def shown(word: Word) -> str:
        if word.key == str(context.size) and word not in named:
            return "SIZE"
        if word.key not in CLOSED and stem(word.key) in nouns:
            return "NOUNS" if word.key.endswith("s") else "NOUN"
        return "CLUE" if stem(word.key) in _CLUES else "@" if word in named else word.key

    return list(map(shown, sentence.words))
