"""Which sentences are clues, which are questions, and which only tell the story."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.limits import MAX_CLUES
from relational.reading.english import leftovers, vocabulary
from relational.reading.english.questions import ASKING
from relational.reading.english.setting import Setting
from relational.reading.english.symbols import Marked, Symbol, mark
from relational.reading.english.vocabulary import COMMON, stem
from relational.reading.english.words import keys, sentences, split
from relational.reading.layout import Line

_SCENE = vocabulary.words("scene")
_RULES = frozenset({"different", "unique", "distinct", "same"})
_INSTRUCTION = vocabulary.words("instruction")
# Any prose has these symbols. The others are the mark of a clue.
_EVERYDAY = frozenset({"VALUE", "COMMA", "AND", "OR", "NUMBER", "DIFFERENT", "OF", "DOUBT"})
_RELATIONS = frozenset({"SIDE", "THEIR", "GAP", "DISTANCE", "BETWEEN", "MORE"})
_REQUEST = re.compile(r"\W*(?:\w+ ){0,3}?(?:find|determine|figure|work|tell|identify)\b", re.I)
_HOUSES = re.compile(
    r"(?:^|, |street )there are (?:exactly )?(\d{1,9}) (?:\w+ )?(?:houses|people|persons)\b"
    r"(?!.* between)"
)
_NUMBERING = re.compile(
    r"\bnumbered (?:in order |consecutively |as )?"
    r"(?:from |starting |left |\d+ (?:to |through )?\W*\d)"
)
_TEMPLATE = re.compile(r"\|.*\||\s\|\s|^[{}\[\]]|^\"[^\"]*\":|</\w+>|_{3}")
# A story's sentence of at most so many words is short enough to be a clue in disguise.
_SHORT = 12
_LONGEST = 2_000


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


class Stated(NamedTuple):
    """A clue: its line, and its sentences unless it is in the notation."""

    line: Line
    sentences: list[Marked]


def sentences_of(
    lines: Sequence[Line], formal: Collection[Line], values: Collection[str]
) -> Iterator[Sentence]:
    """Every sentence, but for blank answer forms. A line in the notation counts as one."""
    dotted = [value for value in values if "." in value or "!" in value]
    room = MAX_CLUES
    for line in lines:
        if line in formal:
            yield Sentence(line.text, line)
        elif line.listed or not _TEMPLATE.search(line.text):
            for text in sentences(line.text, dotted):
                if (room := room - 1) < 0 or len(text) > _LONGEST:
                    raise PuzzleError(
                        f"prose is limited to {MAX_CLUES:,} sentences, each of {_LONGEST:,} "
                        "characters. Shorten it, or use the notation.",
                        line.line,
                    )
                yield Sentence(text, line)


def house_count(told: Sequence[Sentence]) -> tuple[int | None, int | None]:
    """How many houses the story says there are, and on which line."""
    for text, line in told:
        if "here are" in text and (match := _HOUSES.search(" ".join(keys(split(text))))):
            return int(match[1]), line.line
    return None, None


def sets_the_scene(spoken: Sequence[str]) -> bool:
    return not _SCENE.isdisjoint(spoken)


def check_scene(told: Sequence[Sentence]) -> None:
    """Refuse a round table, a lying clue, or houses numbered from the right."""
    for text, line in told:
        if match := vocabulary.UNSUPPORTED.search(text.lower()):
            raise PuzzleError(
                f"the story has {cite(match[0])}, but clues are read as true, and of a straight "
                "street numbered from the left. Write them in the notation, and put # before "
                "this line.",
                line.line,
            )


class Story:
    """The sentences, sorted. `lists_end` is the line of the last list of values, or 0.

    A bulleted or numbered sentence is a clue unless it plainly sets the scene. In a text with
    no bullets, so is every sentence from the first clue to the last. Any other sentence is a
    clue if it says something of a value; such clues come last.
    """

    def __init__(
        self, setting: Setting, told: Sequence[Sentence], formal: Collection[Line], lists_end: int
    ) -> None:
        self.clues: list[Stated] = []
        self.questions: list[Sentence] = []
        self.notes: list[str] = []
        self._setting, self._lists_end = setting, lists_end
        marked = [None if line in formal else mark(text, setting.linker) for text, line in told]
        evident = [
            place
            for place, (sentence, marks) in enumerate(zip(told, marked, strict=True))
            if not marks
            or (_relates(marks) and self._is_late(sentence) and not sentence.is_question)
        ]
        self._has_bullets = any(told[place].line.listed for place in evident)
        self._run = range(evident[0], evident[-1] + 1) if evident else range(0)
        self._hidden: list[Stated] = []
        for place, (sentence, marks) in enumerate(zip(told, marked, strict=True)):
            if marks:
                self._sort(place, sentence, marks)
            else:
                self.clues.append(Stated(sentence.line, []))
        self.clues += self._hidden
        spoken = {key for clue in self.clues for s in clue.sentences for key in keys(s.plain)}
        if all(spoken & vocabulary.words(gender) for gender in ("male", "female")):
            self.notes.append('Words such as "boy" and "girl" are all read as "person".')

    def _sort(self, place: int, sentence: Sentence, marks: Marked) -> None:
        text, line = sentence
        alone = Stated(line._replace(text=text), [marks])
        if sentence.is_question:
            self.questions += [sentence] if _is_specific(marks) else []
        elif _is_scenery(line, marks, place in self._run or bool(line.listed and self.clues)):
            self._setting.story.update(map(stem, keys(marks.words)))
        elif line.listed and self.clues and self.clues[-1].line is line:
            self.clues[-1].sentences.append(marks)
        elif line.listed and (marks.mentions or self._is_late(sentence)):
            self.clues.append(Stated(line, [marks]))
        elif not self._has_bullets and self._is_among_clues(place, sentence, marks):
            self.clues.append(alone)
        elif self._may_be_a_clue(sentence, marks):
            self._hidden.append(alone)
            self.notes.append(f"A sentence of the story is read as a clue: {cite(text)}")
        else:
            self._setting.story.update(map(stem, keys(marks.words)))
            is_odd = self._lists_end and self._is_late(sentence) and not text.endswith(":")
            if is_odd and _INSTRUCTION.isdisjoint(keys(marks.words)):
                self.notes.append(f"Line {line.line} is not read as a clue: {cite(text)}")

    def _is_late(self, sentence: Sentence) -> bool:
        return sentence.line.line is None or sentence.line.line > self._lists_end

    def _is_among_clues(self, place: int, sentence: Sentence, marks: Marked) -> bool:
        if sentence.text.endswith(":") and not _relates(marks):
            return False
        is_after = self._is_late(sentence) if self._lists_end else place > self._run.start
        return place in self._run or (is_after and bool(marks.mentions))

    def _may_be_a_clue(self, sentence: Sentence, marks: Marked) -> bool:
        is_short = len(marks.words) <= _SHORT
        named = [symbol for symbol in _named(marks) if symbol.exact or is_short]
        if not named:
            return False
        categories = {symbol.values[0].category for symbol in marks.mentions}
        if len(categories) > 1 and (len(named) > 1 or is_short):
            return True
        kinds = {symbol.kind for symbol in marks.symbols} - _EVERYDAY
        if kinds and (len(marks.words) <= 2 * _SHORT or (len(named) > 1 and kinds & _RELATIONS)):
            return True
        strays = (word for word in marks.plain if word.key not in COMMON and not word.is_capital)
        is_stray = any(leftovers.unlisted(self._setting, marks, word) for word in strays)
        is_sentence = sentence.text.endswith(".") and self._is_late(sentence) and self._lists_end
        return is_short and (is_stray or bool(is_sentence) or len(named) > 1)


def _named(marks: Marked) -> list[Symbol]:
    """The mentions that are no accident, as a stray number or letter may be."""
    return [s for s in marks.mentions if not s.words[0].is_number and len(s.words[0].key) > 1]


def _relates(marks: Marked) -> bool:
    """True if the sentence names two values, or one and anything of a clue's logic."""
    has_logic = any(symbol.kind not in _EVERYDAY for symbol in marks.symbols)
    return len(marks.mentions) > 1 or (has_logic and bool(_named(marks)))


def _is_specific(marks: Marked) -> bool:
    """False for "Can you work out who owns what?"."""
    if any(symbol.is_name for symbol in marks.symbols):
        return True
    spoken = keys(marks.words)
    asks_once = [place for place, key in enumerate(spoken) if ASKING.fullmatch(key)] == [0]
    return asks_once and _SCENE.isdisjoint(spoken) and _INSTRUCTION.isdisjoint(spoken)


def _is_scenery(line: Line, marks: Marked, is_among_clues: bool) -> bool:
    """True for "There are five houses" and for "Give your answer as 1, 2, 3"."""
    spoken = keys(marks.words)
    if line.line is None:
        return False  # A record's list of clues holds nothing else.
    if not line.listed and not _INSTRUCTION.isdisjoint(spoken):
        is_example = not {"example", "instance", "format"}.isdisjoint(spoken)
        return is_example or not (_named(marks) or _is_relation(marks))
    if _named(marks) or _is_relation(marks):
        return False
    if not spoken:
        return not line.listed
    said = " ".join(spoken)
    if _NUMBERING.search(said):
        return True
    if is_among_clues and marks.mentions and not _HOUSES.match(said):
        return False  # Among the clues, a number or a letter is no accident.
    if any(symbol.kind in ("PLACE", "MOST", "REGION") for symbol in marks.symbols):
        return False
    if is_among_clues:
        return not _RULES.isdisjoint(spoken) or bool(_HOUSES.match(said))
    is_general = sets_the_scene(spoken) or vocabulary.STREET.search(marks.text.lower())
    return bool(is_general) and (spoken[0] == "there" or not (line.listed and marks.mentions))


def _is_relation(marks: Marked) -> bool:
    """True for "The oldest lives next to house 1", which names no value and yet is a clue."""
    relates = any(symbol.kind in _RELATIONS for symbol in marks.symbols)
    return relates and sum(symbol.is_name for symbol in marks.symbols) > 1
