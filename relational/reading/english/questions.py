"""A question as a subject and the category that it asks for."""

import re
from collections.abc import Callable, Iterable, Set
from itertools import dropwhile, takewhile
from typing import NamedTuple

from relational.puzzle.clues import Question
from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.formula import Number, Value
from relational.puzzle.puzzle import Puzzle
from relational.reading.english import connections, grammar, leftovers, vocabulary
from relational.reading.english.grammar.meanings import Predicate
from relational.reading.english.grammar.nouns import house_of
from relational.reading.english.linking import Linker
from relational.reading.english.setting import Setting
from relational.reading.english.symbols import mark
from relational.reading.english.topics import Topic
from relational.reading.english.vocabulary import CLOSED, NOUNS, stem
from relational.reading.english.words import Unreadable, keys

ASKING = re.compile(r"(?<![a-z])(?:who|whom|whose|what|which|where|when|how)\b", re.I)

_SECOND_QUESTION = re.compile(r",? and (?=(?:who|whose|what|which|where)\b)")
_LEAD_IN = re.compile(r"^.*?[:,][\s_*]*(?=(?:who|what|which|where)\b)", re.I)
_PLACES = vocabulary.words("place") | {"number"}
_PEOPLE = vocabulary.words("person", "agent")
_ADVICE = 'Ask as in "Who keeps the cat?" or "What is the color of house 2?"'


class Asked(NamedTuple):
    """If there is a `description`, such as "next to Ann", the subject is yet to be located."""

    question: Question
    description: Predicate | None


def parts(text: str, linker: Linker) -> list[str]:
    """The questions in a sentence, without a lead-in such as "The question is:"."""
    lead_in = _LEAD_IN.match(text)
    if lead_in and not any(symbol.is_name for symbol in mark(lead_in[0], linker).symbols):
        text = text[lead_in.end() :]
    return [part.strip("_* ") for part in _SECOND_QUESTION.split(text)]


def question(setting: Setting, text: str, line: int | None) -> Asked:
    asking = ASKING.search(text)
    sentence = mark(text, setting.linker, asking.start() if asking else 0)
    symbols = sentence.symbols
    is_simple = [symbol.is_name for symbol in symbols] == [True]
    related = None if is_simple else grammar.description(setting, symbols)
    is_whole = len(mark(text, setting.linker).mentions) <= max(len(sentence.mentions), 1)
    if not (asking and is_whole and (is_simple or related)):
        raise Unreadable(f"does not ask about one value or one house. {_ADVICE}")
    leftovers.check(setting, sentence, allowed={"when", "many"})
    # In "who lives next to the cat's owner", all that is asked comes before the relation.
    around = symbols[0].before if related else sentence.words
    spoken = keys(word for word in around if word not in symbols[0].words)
    if related or spoken[0] in ("who", "whom"):
        for symbol in symbols:
            if symbol.is_name:
                connections.check(setting, symbol)
    house = Number(1) if related else house_of(setting, symbols[0])
    own = setting.topic(house) if isinstance(house, Value) else None
    topic = _asked([topic for topic in setting.topics if topic is not own], spoken, setting)
    setting.uses_street |= topic is None
    subject = house if isinstance(house, Value) else int(house.value)
    return Asked(Question(text, subject, topic.name if topic else None, line), related)


def located(asked: Asked, puzzle: Puzzle) -> Question:
    """The question, about the one house that fits its description in any solution."""
    question, description = asked
    if not description:
        return question
    model = puzzle.model()
    if not model.is_satisfiable(model.clues):
        return question
    houses = [n for n in range(1, puzzle.size + 1) if model.allows(description.test(Number(n)))]
    if len(houses) != 1:
        fits = f"houses {' and '.join(map(str, houses))}" if houses else "no house"
        message = f"the question {cite(question.text)} fits {fits}. Ask about just one."
        raise PuzzleError(message, question.line)
    return question._replace(subject=houses[0], rests_on_clues=True)


def _asked(topics: list[Topic], spoken: list[str], setting: Setting) -> Topic | None:
    """The category that the question asks for, or None for the house number."""
    opening, *rest = spoken
    if opening in ("who", "whom", "whose"):
        return _identity(topics)
    # What is asked for comes first: "what color", "what is the color of", "which kind of pet".
    head = dropwhile(CLOSED.__contains__, rest)
    first, *others = list(takewhile(lambda key: key not in CLOSED - {"of", "'s"}, head)) or [""]
    leading = _stems([first, *others][:3]) or {stem(first)}
    if named := _best(topics, leading, lambda topic: topic.naming):
        return named
    is_asked_first = rest[:1] == [first] or others[:1] in (["of"], ["number"])
    if first in _PLACES and is_asked_first:
        return None if setting.has_street else _best(topics, {stem(first)}, lambda t: t.cues)
    said = _stems(rest)
    found = (
        _best(topics, said, lambda topic: topic.naming)
        or _best(topics, said, lambda topic: topic.cues)
        or _best(topics, said, lambda topic: topic.verbs)
    )
    if opening == "which" and first in _PEOPLE:
        return _identity(topics)
    if opening == "where":
        return found or _best(topics, said | {"from"} & set(rest), lambda topic: topic.usual)
    if opening == "when":
        found = found or _best(topics, {"date"}, lambda topic: topic.kinds)
    elif rest[:1] != [first]:
        found = found or _best(topics, said, lambda topic: topic.usual)
    if not found:
        raise Unreadable(f"does not say which category it asks for. {_ADVICE}")
    return found


def _stems(spoken: Iterable[str]) -> set[str]:
    return {stem(key) for key in spoken if key and key not in CLOSED and key not in NOUNS}


def _best(topics: list[Topic], stems: set[str], words: Callable[[Topic], Set[str]]) -> Topic | None:
    """The one topic whose `words` share most with `stems`. "Color" goes before "hair color"."""
    scores = {topic: (len(stems & words(topic)), topic.naming <= stems) for topic in topics}
    best = [topic for topic in topics if scores[topic] == max(scores.values())]
    return best[0] if len(best) == 1 and scores[best[0]][0] else None


def _identity(topics: list[Topic]) -> Topic | None:
    """The category by which "who" is answered."""
    for kind in ("name", "nationality"):
        if named := [topic for topic in topics if kind in topic.kinds]:
            return min(named, key=lambda topic: len(topic.naming))
    proper = [t for t in topics if not t.kinds and all(text[0].isupper() for text in t.texts)]
    return next(iter(proper or [topic for topic in topics if "job" in topic.kinds]), None)
