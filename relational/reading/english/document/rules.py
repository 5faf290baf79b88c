"""Sentences that may change the rules of the puzzle.

The rules are that every clue is true, that each row has one value of each category, and that a
street is straight and numbered from the left. A sentence that generalises about the people, the
clues or the values is harmless only if it is known to leave those rules alone.
"""

import re

from relational.reading.english.lexicon import Unreadable, Word, stem, value_key, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COMMON, RULES
from relational.reading.english.semantics.discourse import Discourse
from relational.reading.english.tagging import Tagged

_CLUES = frozenset(map(stem, vocabulary.words("clue")))
_KNOWN = frozenset(map(stem, COMMON | vocabulary.words("instruction", "scene", "mood", "kin")))
_CLAUSE_ENDS = frozenset({",", ";", "and", "but", "though", "although", "because", "so", "while"})
_MAY_CHANGE = (
    "the story has {}, which may change the rules. Clues are read as true, of a straight street "
    "numbered from the left, with each value used once. If that holds, put # before this line"
)
_SUBJECT = vocabulary.words("copula", "adverb", "person", "scene", "pronoun") | {
    "of",
    "the",
    "been",
    "NOUN",
    "NOUNS",
}
_SUBJECT |= {"SIZE", "both", "some", "none", "nobody", "no", "not", "only", "had"}


def breach(context: Discourse, sentence: Tagged) -> Unreadable | None:
    """The words by which `sentence` departs from the rules, as in "may like the same drink"."""
    words = sentence.words
    shown = _shown(context, sentence)
    for spoken in (" ".join(word.key for word in words), " ".join(shown)):
        usual = [range(*match.span()) for match in RULES["usual"].finditer(spoken)]
        for match in RULES["unusual"].finditer(spoken):
            if not any(match.start() in span or match.end() - 1 in span for span in usual):
                first, last = (spoken.count(" ", 0, at) for at in match.span())
                return Unreadable(_MAY_CHANGE, words[first : last + 1])
    return None


def unknown_claim(context: Discourse, sentence: Tagged) -> Unreadable | None:
    """A general claim that is hedged, or that lies in a word which is not known."""
    clauses: list[list[tuple[Word, str]]] = [[]]
    for word, shown in zip(sentence.words, _shown(context, sentence), strict=True):
        if word.key in _CLAUSE_ENDS:
            clauses.append([])
        else:
            clauses[-1].append((word, shown))
    for clause in clauses:
        spoken = " ".join(shown for _, shown in clause)
        is_general = RULES["general"].match(spoken) and not RULES["usual"].search(spoken)
        hedge = is_general and RULES["hedging"].search(spoken)
        if hedge:
            return Unreadable(_MAY_CHANGE, [clause[spoken.count(" ", 0, hedge.end() - 1)][0]])
        unknown = [word for word, shown in clause if shown == word.key and not _is_known(word)]
        # In "all three were bluffing" and "they swapped pets", the word is all that is claimed.
        rest = {shown for word, shown in clause if word not in unknown and not word.is_number}
        is_bare = len(unknown) == 1 and rest <= _SUBJECT
        is_bare = is_bare and (clause[-1][0] == unknown[0] or clause[-1][1] == "NOUNS")
        if unknown and (RULES["of_clues"].search(spoken) or (is_general and is_bare)):
            return Unreadable(_MAY_CHANGE, unknown[-1:])
    return None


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
