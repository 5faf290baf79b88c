"""A question as a subject and the category that it asks for."""

import re
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import dropwhile, takewhile
from string import ascii_uppercase
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.model.clues import Question
from relational.puzzle.model.formula import Number, Value
from relational.reading.english import grammar
from relational.reading.english.grammar.nouns import house_of
from relational.reading.english.lexicon import Unreadable, keys, split, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COMMON, NOUNS
from relational.reading.english.semantics import coverage
from relational.reading.english.semantics.discourse import LEFT_OF, Discourse, Doubt, House
from relational.reading.english.tagging import EntityLinker, Topic, tag
from relational.reading.lines import Line

ASKING = re.compile(r"(?<![a-z])(?:who|whom|whose|what|which|where|when|how)\b", re.I)

_SECOND_QUESTION = re.compile(r",? and (?=(?:who|whose|what|which|where)\b)")
_LEAD_IN = re.compile(r"^.*?[:,][\s_*]*(?=(?:who|what|which|where)\b)", re.I)
_PLACES = vocabulary.words("place") | {"number"}
_PEOPLE = vocabulary.words("person", "agent")
_WHERE = frozenset({"place", "floor", "rank", "sequence"})
_SOMEBODY = (["one"], ["someone"], ["somebody"])
_CHOOSING = vocabulary.words("clue") | {"following", "below", "true", "correct", "option", "holds"}
_ASKING_WORDS = vocabulary.words("instruction", "asking")
_ADVICE = 'Ask as in "Who keeps the cat?" or "What is the color of house 2?"'


class QuestionText(NamedTuple):
    """A question, and any `choices` below it."""

    text: str
    line: Line
    choices: list[Line]

    def written(self, text: str) -> str:
        """`text` and the choices, on one line that reads back."""
        lettered = zip(ascii_uppercase, self.choices, strict=False)
        return text + "".join(f" ({letter}) {choice.text}" for letter, choice in lettered)


def parts(text: str, linker: EntityLinker) -> list[str]:
    """The questions in a sentence, without a lead-in such as "The question is:"."""
    lead_in = _LEAD_IN.match(text)
    spoken = keys(split(lead_in[0])) if lead_in else []
    is_known = all(key in CLOSED | _ASKING_WORDS or vocabulary.is_harmless(key) for key in spoken)
    if lead_in and is_known and all(s.kind == "COMMA" for s in tag(lead_in[0], linker).symbols):
        text = text[lead_in.end() :]
    return [part.strip("_* ") for part in _SECOND_QUESTION.split(text)]


def read(
    context: Discourse, text: str, asked: QuestionText, choices: Mapping[Doubt, str]
) -> Question:
    """The question `text`, which is `asked` or a part of it, under the puzzle's `choices`."""
    context.choices = made = dict(choices)
    context.unknowns = {}
    is_open = asked.choices and not any(s.is_name for s in tag(text, context.linker).symbols)
    question = _selection(context, text, asked) if is_open else _question(context, text)
    for unknown in context.unknowns.values():
        raise unknown.fault
    for doubt in [doubt for doubt in made if doubt not in choices]:
        if doubt == LEFT_OF and not is_open:  # "The house to the right" is one house.
            context.notes.append(f"In {cite(text)}, that side means the very next house.")
            return read(context, text, asked, {**choices, doubt: "adjacent"})
        if doubt.default != doubt.options[0]:
            raise Unreadable(f"leaves the {doubt.wording} in doubt. Say which is meant")
    return question._replace(line=asked.line.line)


def _selection(context: Discourse, text: str, asked: QuestionText) -> Question:
    """Which of some statements holds."""
    opening = tag(text, context.linker)
    for unknown in coverage.unknowns(context, opening, allowed=_CHOOSING):
        raise unknown.fault
    if any(symbol.kind not in ("COMMA", "OF") for symbol in opening.symbols):
        raise Unreadable("does not simply ask which of its choices holds")
    if len(asked.choices) > len(ascii_uppercase):
        raise Unreadable(f"has more than {len(ascii_uppercase)} choices")
    options = []
    for choice in asked.choices:
        letter = choice.letter if choice.letter and not choice.letter.endswith(":") else ""
        formula = grammar.meaning(context, tag(choice.text, context.linker))
        options.append((f"{letter} {choice.text}".strip(), formula))
    return Question(asked.written(text), 0, options=tuple(options))


def _question(context: Discourse, text: str) -> Question:
    asking = ASKING.search(text)
    whole = tag(text, context.linker)
    sentence = tag(text, context.linker, asking.start() if asking else 0)
    spoken = keys(sentence.words)
    if asking and not sentence.symbols and keys(whole.words[:1]) in _SOMEBODY:
        sentence = tag(text[: asking.start()], context.linker)  # "One keeps a dog, who is it?"
    elif len(whole.symbols) == len(sentence.symbols) == 1:
        sentence.symbols[0].details = whole.symbols[0].details  # "Counting from the right, who".
    symbols = sentence.symbols
    is_simple = [symbol.is_name for symbol in symbols] == [True]
    related = None if is_simple else grammar.description(context, symbols)
    is_whole = sum(symbol.kind not in ("COMMA", "OF") for symbol in whole.symbols) <= len(symbols)
    if not (asking and is_whole and (is_simple or related)):
        if not symbols and (last := sentence.words[-1:]) and not vocabulary.is_known(last[0].key):
            raise Unreadable(f"names {{}}, which is in no category. {_ADVICE}", last)
        raise Unreadable(f"does not ask about one value or one house. {_ADVICE}")
    spanned = whole if sentence.words[-1] == whole.words[-1] else sentence
    for unknown in coverage.unknowns(context, spanned, _ASKING_WORDS):
        # "What is the color of the Dane?" relates no rows, and "the girl" in house 1 is who she is.
        cause, is_who = unknown.fault.cause, spoken[0] in ("who", "whom")
        if related or not (cause == coverage.GENDER or (cause == coverage.RELATES and not is_who)):
            raise unknown.fault
    # In "who lives next to the cat's owner", all that is asked comes before the relation.
    if sentence.words[0].start == asking.start():
        around = symbols[0].before if related else sentence.words
        # Nor does the verb of "the man who likes cats" say what is asked about him.
        clause = dropwhile(lambda word: word.key not in ("who", "that"), symbols[0].before[1:])
        subject_words = {*symbols[0].words, *clause}
        spoken = keys(word for word in around if word not in subject_words)
    house = Number(0) if related else house_of(context, symbols[0])
    own = context.topic(house) if isinstance(house, Value) else None
    topic = _asked([topic for topic in context.topics if topic is not own], spoken, context)
    subject = house if isinstance(house, Value) else int(house.value)
    question = Question(text, subject, topic.name if topic else None)
    if not related:
        return question
    houses: dict[str, House] = {str(n): Number(n) for n in range(1, context.size + 1)}
    if topic:
        houses = dict(zip(topic.texts, topic.values, strict=True))
    return question._replace(
        options=tuple((name, related.test(row)) for name, row in houses.items())
    )


def _asked(topics: list[Topic], spoken: list[str], context: Discourse) -> Topic | None:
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
        return None if context.has_street else _best(topics, {stem(first)}, lambda t: t.cues)
    said = _stems(rest)
    found = (
        _best(topics, said, lambda topic: topic.naming)
        or _best(topics, said, lambda topic: topic.cues)
        or _best(topics, said, lambda topic: topic.verbs)
    )
    # "Which ship" asks for a row by its name, if the clues call every row so.
    is_row = stem(first) in context.row_nouns or len(context.topics) == 1
    if opening == "which" and (first in _PEOPLE or (is_row and not found)):
        return _identity(topics) or (
            None if context.has_street and topics[1:] else next(iter(topics), None)
        )
    things = [topic for topic in topics if not topic.calendar and "name" not in topic.kinds]
    if opening == "where":
        places = [t for t in topics if not t.calendar or t.kinds & _WHERE]
        towns = _best(topics, {"town"}, lambda topic: topic.kinds) if context.axis is None else None
        found = found if found in places else None
        located = [t for t in things if t in context.located and not context.has_street]
        towns = towns or (located[0] if len(located) == 1 and context.axis is None else None)
        return found or _best(places, said | {"from"} & set(rest), lambda t: t.usual) or towns
    if opening == "when":
        found = found or _best(topics, {"date"}, lambda topic: topic.kinds)
    elif rest[:1] != [first]:
        found = found or _best(topics, said, lambda topic: topic.usual)
        # "What did Ann bring?" can only ask for the one category of things that there is.
        things = things if rest[0] in ("do", "does", "did") else topics
        if (
            not found
            and len(things) == 1
            and _stems(set(rest) - COMMON) <= context.row_nouns | context.labels
        ):
            found = things[0]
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
    proper = [
        t for t in topics if t.kinds <= {"child"} and all(text[0].isupper() for text in t.texts)
    ]
    return next(iter(proper or [topic for topic in topics if "job" in topic.kinds]), None)
