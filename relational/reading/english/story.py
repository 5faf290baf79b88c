"""Which sentences are clues, which are questions, and which only tell the story."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.reading.english import leftovers, vocabulary
from relational.reading.english.questions import ASKING
from relational.reading.english.setting import Setting
from relational.reading.english.symbols import Marked, mark
from relational.reading.english.vocabulary import COMMON, stem
from relational.reading.english.words import Unreadable, keys, sentences, split
from relational.reading.layout import Line

_SCENE = vocabulary.words("scene")
_INSTRUCTION = vocabulary.words("instruction")
_LOGIC = frozenset({"VALUE", "COMMA", "AND", "OR", "NUMBER", "DIFFERENT", "OF", "DOUBT", "MOST"})
_REQUEST = re.compile(r"\W*(?:\w+ ){0,3}?(?:find|determine|figure|work|tell|identify)\b", re.I)
_HOUSES = re.compile(r"there are (?:exactly )?(\d+) (?:\w+ )?(?:houses|people|persons)\b(?!.* between)")
_TEMPLATE = re.compile(r"\|.*\||\s\|\s|^[{}\[\]]|^\"[^\"]*\":|</\w+>|_{3}")


class Sentence(NamedTuple):
    """A sentence, and the line that it is part of."""

    text: str
    line: Line

    @property
    def is_question(self) -> bool:
        if self.text.rstrip("_*\"”') ").endswith("?"):
            return True
        is_request = _REQUEST.match(self.text) and ASKING.search(self.text)
        return bool(is_request or re.match(r"(?:Who|What|Which)\b[^.]*$", self.text))


class Roles(NamedTuple):
    """`clues` are in the order of the text, but those from the story come last."""

    clues: list[tuple[Line, list[Marked]]]
    questions: list[Sentence]
    notes: list[str]


def sentences_of(lines: Sequence[Line], values: Collection[str] = ()) -> Iterator[Sentence]:
    dotted = [value for value in values if ". " in value or "! " in value]
    for line in lines:
        if line.listed or not _TEMPLATE.search(line.text):
            for text in sentences(line.text, dotted):
                yield Sentence(text, line)


def house_count(told: Sequence[Sentence]) -> tuple[int, Sentence] | None:
    """How many houses the story says there are."""
    for sentence in told:
        if match := _HOUSES.match(" ".join(keys(split(sentence.text[:80])))):
            return int(match[1][:9]), sentence
    return None


def sets_the_scene(spoken: Sequence[str]) -> bool:
    return not _SCENE.isdisjoint(spoken) or (spoken[:1] == ["no"] and "same" in spoken)


def check_scene(told: Sequence[Sentence]) -> None:
    for text, line in told:
        if match := vocabulary.UNSUPPORTED.search(text.lower()):
            raise PuzzleError(
                f"the story has {cite(match[0])}, but clues are read as true, and of a straight "
                "street numbered from the left. Write them in the notation, and put # before "
                "this line.",
                line.line,
            )


def roles(
    setting: Setting, told: Sequence[Sentence], formal: Collection[Line], start: int
) -> Roles:
    """Sort the sentences. `start` is the line on which the lists of values end."""
    marked = [None if line in formal else mark(text, setting.linker) for text, line in told]
    found = Roles([], [], [])
    plain = [
        place
        for place, (sentence, marks) in enumerate(zip(told, marked, strict=True))
        if marks is None
        or (_relates(marks) and not sentence.is_question and _is_late(sentence, start))
    ]
    has_list = any(told[place].line.listed for place in plain)
    hidden = []
    for place, (sentence, marks) in enumerate(zip(told, marked, strict=True)):
        text, line = sentence
        if marks is None:
            found.clues.append((line, []))
        elif sentence.is_question:
            if _is_specific(setting, marks):
                found.questions.append(sentence)
        elif _is_scenery(setting, sentence, marks):
            setting.story.update(stem(word.key) for word in marks.words)
        elif line.listed and (marks.mentions or _is_late(sentence, start)):
            previous = found.clues[-1] if found.clues else None
            if previous and previous[0] is line:
                previous[1].append(marks)
            else:
                found.clues.append((line, [marks]))
        elif not has_list and plain and _is_among_clues(sentence, marks, place, plain, start):
            found.clues.append((line._replace(text=text), [marks]))
        elif _may_be_a_clue(setting, marks):
            hidden.append((line._replace(text=text, number=None), [marks]))
        else:
            setting.story.update(stem(word.key) for word in marks.words)
            if plain and start and _is_late(sentence, start) and not text.endswith(":"):
                if _INSTRUCTION.isdisjoint(keys(marks.words)):
                    found.notes.append(f"Line {line.line} is not read as a clue: {cite(text)}")
    found.clues.extend(hidden)
    return found


def _is_late(sentence: Sentence, start: int) -> bool:
    return (sentence.line.line or start + 1) > start


def _relates(marks: Marked) -> bool:
    """True if the sentence names two values, or a value and anything of a clue's logic."""
    named = [s for s in marks.mentions if not s.words[0].is_number or len(marks.mentions) > 1]
    return len(named) > 1 or (bool(named) and any(s.kind not in _LOGIC for s in marks.symbols))


def _is_specific(setting: Setting, marks: Marked) -> bool:
    """False for "Can you work out who owns what?"."""
    if any(symbol.is_name for symbol in marks.symbols):
        return True
    spoken = keys(marks.words) or [""]
    is_open = sum(map(bool, map(ASKING.fullmatch, spoken))) > 1 or not ASKING.match(spoken[0])
    return not is_open and _SCENE.isdisjoint(spoken) and _INSTRUCTION.isdisjoint(spoken)


def _is_scenery(setting: Setting, sentence: Sentence, marks: Marked) -> bool:
    """True for "There are five houses" and for "Give your answer as 1, 2, 3"."""
    spoken = keys(marks.words)
    named = [s for s in marks.mentions if not s.words[0].is_number and len(s.words[0].key) > 1]
    if sentence.line.line is None:
        return False
    if not sentence.line.listed and not _INSTRUCTION.isdisjoint(spoken):
        return not named or "example" in spoken or "instance" in spoken or "format" in spoken
    if named or not spoken:
        return not spoken
    is_general = sets_the_scene(spoken) or vocabulary.STREET.search(sentence.text.lower())
    relates = any(s.kind in ("SIDE", "GAP", "BETWEEN", "MORE") for s in marks.symbols)
    is_numeric = marks.mentions and "numbered" not in spoken and spoken[0] != "there"
    return bool(is_general) and not (sentence.line.listed and (relates or is_numeric))


def _is_among_clues(
    sentence: Sentence, marks: Marked, place: int, plain: list[int], start: int
) -> bool:
    """In a text with no bullets, the clues are a run of sentences after the lists of values."""
    if sentence.text.endswith(":") and not _relates(marks):
        return False
    if plain[0] <= place <= plain[-1]:
        return True
    return bool(marks.mentions) and (place > plain[-1] or (start > 0 and _is_late(sentence, start)))


def _may_be_a_clue(setting: Setting, marks: Marked) -> bool:
    """True if a sentence of the story says something of a value that a clue might say."""
    named = [
        symbol
        for symbol in marks.mentions
        if not symbol.words[0].is_number and (symbol.exact or len(marks.words) < 12)
    ]
    categories = {symbol.values[0].category for symbol in marks.mentions}
    if not named:
        return False
    if len(categories) > 1 and (len(named) > 1 or len(marks.words) < 12):
        return True
    if (
        any(s.kind not in _LOGIC or s.kind == "MOST" for s in marks.symbols)
        and len(marks.words) < 25
    ):
        return True
    strays = (word for word in marks.plain if word.key not in COMMON and not word.is_capital)
    return len(marks.words) < 12 and any(leftovers.unlisted(setting, marks, w) for w in strays)
