"""A question as a subject and the category that it asks for."""

import re

from relational.puzzle.clues import Question
from relational.puzzle.formula import Value
from relational.reading.english import grammar, leftovers, vocabulary
from relational.reading.english.setting import Setting
from relational.reading.english.symbols import Symbol, mark
from relational.reading.english.topics import Topic
from relational.reading.english.vocabulary import CLOSED, KINDS, NOUNS, stem
from relational.reading.english.words import Unreadable, Word, keys

ASKING = re.compile(r"(?<![a-z])(?:who|whom|whose|what|which|where|when|how)\b", re.I)
_SECOND_QUESTION = re.compile(r",? and (?=(?:who|what|which|where)\b)")
_PLACES = vocabulary.words("place") | {"number"}
_PEOPLE = vocabulary.words("person", "agent")
_ADVICE = 'Ask as in "Who keeps the cat?" or "What is the color of house 2?"'


def parts(text: str) -> list[str]:
    """The questions in a sentence, each from its question word on."""
    found = _SECOND_QUESTION.split(text)
    return [re.sub(r"^.*?[:,][\s_*]*(?=(?i:who|what|which|where)\b)", "", part) for part in found]


def question(setting: Setting, text: str, line: int | None) -> Question:
    text = text.strip("_* ")
    asking = ASKING.search(text)
    sentence = mark(text, setting.linker, asking.start() if asking else 0)
    words = sentence.words
    is_name = [symbol.is_name for symbol in sentence.symbols]
    if not asking or is_name != [True] or len(mark(text, setting.linker).mentions) > 1:
        raise Unreadable(f"is not about one value or one house. {_ADVICE}")
    (symbol,) = sentence.symbols
    leftovers.check(setting, sentence, allowed={"when", "many"})
    house = grammar.house_of(setting, symbol)
    own = setting.topic(house) if isinstance(house, Value) else None
    topic = _asked(setting, words, symbol, own)
    setting.uses_street |= topic is None
    return Question(
        text, house if isinstance(house, Value) else int(house.value), topic and topic.name, line
    )


def _asked(setting: Setting, words: list[Word], symbol: Symbol, own: Topic | None) -> Topic | None:
    """The category that the question asks for, or None for the house number."""
    topics = [topic for topic in setting.topics if topic is not own]
    opening, *spoken = keys(word for word in words if word not in symbol.words)
    if opening in ("who", "whom", "whose"):
        return _identity(topics)
    # The words that name what is asked come first: "what color", "what is the color of".
    head = []
    for key in spoken:
        if key not in CLOSED:
            head.append(key)
        elif head and key != "of" and key != "'s":
            break
    said = {stem(key) for key in spoken if key not in CLOSED}
    leading = [stem(key) for key in head[:3] if key not in NOUNS] or list(map(stem, head[:1]))
    if head and head[0] in _PLACES and not _best(topics, set(leading), "naming"):
        return _best(topics, {stem(head[0])}, "cues") if not setting.has_street else None
    nouns = said - {stem(key) for key in NOUNS}
    for stems, field in (
        (set(leading), "naming"),
        (nouns, "naming"),
        (nouns, "cues"),
        (nouns, "verbs"),
    ):
        if found := _best(topics, stems, field):
            return found
    if opening == "which" and head and head[0] in _PEOPLE:
        return _identity(topics)
    if opening == "where" or not _PLACES.isdisjoint(head[:1]):
        return None
    usual = [
        topic
        for topic in topics
        if (opening == "when" and "date" in topic.kinds)
        or said & topic.usual
    ]
    if len(usual) == 1 and (opening == "when" or spoken[0] in CLOSED):
        return usual[0]
    raise Unreadable(f"does not say which category it asks for. {_ADVICE}")


def _best(topics: list[Topic], stems: set[str], field: str) -> Topic | None:
    """The one topic that shares most words with `stems`, and has the fewest others."""
    scores = {
        topic: (
            len(stems & getattr(topic, field)),
            -len(topic.naming - stems) * (field == "naming"),
        )
        for topic in topics
    }
    best = [topic for topic in topics if scores[topic] == max(scores.values())]
    return best[0] if len(best) == 1 and scores[best[0]][0] else None


def _identity(topics: list[Topic]) -> Topic | None:
    """The category by which "who" is answered."""
    for kind in ("name", "nationality"):
        if named := [topic for topic in topics if kind in topic.kinds]:
            return min(named, key=lambda topic: len(topic.naming))
    proper = [t for t in topics if not t.kinds and all(text[0].isupper() for text in t.texts)]
    return next(iter(proper or [topic for topic in topics if "job" in topic.kinds]), None)
