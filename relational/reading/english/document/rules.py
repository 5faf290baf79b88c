"""Sentences that may change the rules of the puzzle.

The rules are that every clue is true, that each row has one value of each category, and that a
street is straight and numbered from the left. A sentence that generalises about the people, the
clues or the values is harmless only if it is known to leave those rules alone.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from relational.reading.english.lexicon import Unreadable, Word, keys, stem, value_key, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COMMON, PREPOSITIONS, RULES
from relational.reading.english.semantics.discourse import Discourse
from relational.reading.english.tagging import Tagged

_Clause = list[tuple[Word, str]]  # Each word, and how `RULES` take it.

_CLUES = frozenset(map(stem, vocabulary.words("clue")))
_KNOWN = frozenset(map(stem, COMMON | vocabulary.words("instruction", "scene", "mood", "kin")))
_JOINTS = frozenset({",", ";", "and", "but", "though", "although", "because", "so", "while"})
_COUNTING, _HEDGES = map(vocabulary.words, ("counting", "hedge"))
_EVERY = frozenset({"each", "every", "everyone", "everybody"})
_VALUES = frozenset({"@", "NOUN", "NOUNS"})
_REACH = 3  # From a subject past its verb and an adverb: "Kit also has one".
_TIMES = frozenset({"morning", "afternoon", "evening", "night", "time"})
_HAVING = frozenset(map(stem, vocabulary.words("using")))
_MAY_CHANGE = (
    "the story has {}, which may change the rules. Clues are read as true, of a straight street "
    "numbered from the left, with each value used once. If that holds, put # before this line"
)
_SUBJECT = vocabulary.words("copula", "adverb", "person", "scene", "pronoun") | {"NOUN", "NOUNS"}
_SUBJECT |= {"SIZE", "of", "the", "both", "some", "none", "nobody", "no", "not", "only", "had"}


def breach(context: Discourse, sentence: Tagged) -> Unreadable | None:
    """The words by which `sentence` departs from the rules, as in "may like the same drink"."""
    for tokens in (keys(sentence.words), _shown(context, sentence)):
        usual = set().union(*_matches("usual", tokens))
        for span in _matches("unusual", tokens):
            if usual.isdisjoint((span[0], span[-1])):
                return Unreadable(_MAY_CHANGE, sentence.words[span.start : span.stop])
    return None


def _matches(rule: str, tokens: list[str]) -> Iterator[range]:
    """The places of the tokens in each match of `rule`."""
    spoken = " ".join(tokens)
    for match in RULES[rule].finditer(spoken):
        yield range(spoken.count(" ", 0, match.start()), spoken.count(" ", 0, match.end() - 1) + 1)


def unknown_claim(context: Discourse, sentence: Tagged) -> Unreadable | None:
    """A claim that is not known to be one of the rules, and yet may bear on them."""
    shown = _shown(context, sentence)
    usual = set().union(*_matches("usual", shown), *_matches("usual", keys(sentence.words)))
    clauses: list[_Clause] = [[]]
    for place, word in enumerate(sentence.words):
        if word.key in _JOINTS or word.key in ("who", "what", "which"):
            clauses.append([])
        if word.key not in _JOINTS:
            clauses[-1].append((word, "USUAL" if place in usual else shown[place]))
    faults = (_counted(context, clause) or _unknown(context, clause) for clause in clauses)
    return next((Unreadable(_MAY_CHANGE, words) for words in faults if words), None)


def _counted(context: Discourse, clause: _Clause) -> list[Word]:
    """The words by which a clause singles some out, or counts, denies or likens what they have."""
    words, tokens = [word for word, _ in clause], [token for _, token in clause]
    if RULES["partial"].match(" ".join(tokens)):
        return words[:2]
    if "you" in tokens or "your" in tokens:
        return []  # It speaks to the solver.
    cues = _HAVING.union(*(topic.cues for topic in context.topics if topic.has_verbs))
    held = [at for at, token in enumerate(tokens) if token in _VALUES or stem(token) in cues]
    for at, token in enumerate(tokens):
        # A subject bears on its whole clause.
        is_near = any(abs(place - at) <= _REACH or not (at or token == "also") for place in held)
        if token in _HEDGES:
            is_marked = not _VALUES.isdisjoint(tokens[:at][-_REACH:] + tokens[at + 2 :][:_REACH])
            is_marked &= tokens[at + 1 : at + 2] != ["to"] and "'s" not in tokens
        elif token in ("one", "once", "also") and _EVERY.intersection(tokens):
            is_marked = False  # "Each has one drink" is the rule itself.
        elif token == "one" or token.isdecimal():
            is_marked = is_near and not _is_adjunct(clause, at)
        else:
            is_marked = is_near and token in _COUNTING
        if is_marked:
            return [words[at]]
    return []


def _is_adjunct(clause: _Clause, at: int) -> bool:
    """True for a number that counts something else: "at 4", "two weeks ago", "one fine day"."""
    before, after = {token for _, token in clause[:at][-2:]}, clause[at + 1 :][:2]
    if any(token in _VALUES for _, token in after[:1]):
        return not before.isdisjoint({"next", "last", "past"})
    is_time = any(vocabulary.unit(word.key) or word.key in _TIMES for word, _ in after)
    return is_time or not before.isdisjoint(PREPOSITIONS | {"numbered"})


def _unknown(context: Discourse, clause: _Clause) -> list[Word]:
    """The unknown word in which a claim about the clues, a category or everybody lies."""
    spoken = " ".join(token for _, token in clause)
    unknown = [word for word, token in clause if token == word.key and not _is_known(word)]
    if not unknown or "USUAL" in spoken:
        return []
    if RULES["of_clues"].search(spoken):
        return unknown[-1:]
    if subject := RULES["of_values"].match(spoken):  # "A drink went begging", "a spare drink".
        end = subject[0].count(" ") + 1
        words = [word for word, _ in clause]
        claim = [*words[:end], *takewhile(_is_of_verb, words[end:])]
        return [word for word in claim if word in unknown][:1]
    # In "all three were bluffing" and "they swapped pets", the word is all that is claimed.
    rest = {token for word, token in clause if word not in unknown and not word.is_number}
    is_bare = len(unknown) == 1 and rest <= _SUBJECT
    is_bare = is_bare and (clause[-1][0] == unknown[0] or clause[-1][1] == "NOUNS")
    return unknown if is_bare and RULES["general"].match(spoken) else []


def _is_of_verb(word: Word) -> bool:
    return not (word.is_capital or word.key in PREPOSITIONS | vocabulary.DETERMINERS)


def _is_known(word: Word) -> bool:
    key = stem(word.key)
    return (
        key in _KNOWN
        or key in vocabulary.ACTIONS | vocabulary.DEALINGS
        or vocabulary.is_harmless(word.key)
        or key in vocabulary.kinds_cued()
        or key in vocabulary.kinds_named()
        or value_key([word]) in vocabulary.members()
        or bool(vocabulary.unit(word.key) or re.search(r"^\W|\d|ly$", word.key))
        or bool(word.start and word.text.istitle())
    )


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
