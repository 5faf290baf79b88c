"""Which sentences are clues, which are questions, and which only tell the story."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError
from relational.puzzle.limits import MAX_CLUES
from relational.reading import lists
from relational.reading.english import grammar
from relational.reading.english.document.questions import ASKING, QuestionText
from relational.reading.english.lexicon import keys, split, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import COMMON
from relational.reading.english.lexicon.words import sentences
from relational.reading.english.semantics import coverage
from relational.reading.english.semantics.discourse import Discourse
from relational.reading.english.tagging import Symbol, Tagged, tag
from relational.reading.layout import Layout
from relational.reading.lines import Line

_SCENE = vocabulary.words("scene")
_PREMISE = vocabulary.stems("scene") | {"who"}
_RULES = frozenset({"different", "unique", "distinct", "same"})
_DIRECTION = vocabulary.stems("direction")
_INSTRUCTION = vocabulary.words("instruction")
# Any prose has these symbols. The others are the mark of a clue.
_EVERYDAY = frozenset({"VALUE", "COMMA", "AND", "OR", "NUMBER", "DIFFERENT", "OF", "DOUBT"})
_RELATIONS = frozenset({"OTHERS", "SIDE", "THEIR", "GAP", "DISTANCE", "BETWEEN", "MORE"})
_REQUEST = re.compile(r"\W*(?:\w+ ){0,5}?(?:find|determine|figure|work|tell|identify)\b", re.I)
_SUPPOSITION = re.compile(
    r"(?:If|Given that|Assuming|Suppose) (.+?)(?=,(?: then)? (?:who|wh[aie]|how))"
)
_HOUSES = re.compile(
    r"(?:^|, |street )there are (?:exactly )?(\d{1,9}) (?:\w+ )?(?:houses|people|persons)\b"
    r"(?!.* between| in front| ahead| behind| to the (?:left|right) of)"
)
_NUMBERING = re.compile(
    r"\bnumbered (?:in order |consecutively |as )?"
    r"(?:from |starting |left |\d+ (?:to |through )?\W*\d)"
)
# A row of a table, JSON or markup, in which the answer is to be given.
_TEMPLATE = re.compile(
    r'\|.*\||\s\|\s|^[{}]|^\[[^\]]*\],?$|^"[^"]*":|^<\w+>.*</\w+>$|^[^ ]+(?: \w+)?:[ _,]+$'
)
_CHOICES = re.compile(r"\W*(?:answer )?(?:options|choices)\W*", re.I)
_GOES_ON = re.compile(r"(?:He|She|It|They|His|Her|Its|Their) ")
_LIKEWISE = re.compile(r"(?:Neither|Nor|So) (?:did|does|is|was|has) ")
_SOMEBODY = re.compile(r"(?:One of|One|Someone|Somebody) ")
# A story's sentence of at most so many words is short enough to be a clue in disguise.
_SHORT = 12
_LONGEST = 2_000
# From a subject to the end of a short clause: "floors are numbered from the top".
_NEAR = 5


class Sentence(NamedTuple):
    """A sentence, the line that it is part of, and its `original` if it has been reworded."""

    text: str
    line: Line
    original: str = ""

    @property
    def is_question(self) -> bool:
        if self.text.rstrip("_*\"”') ").endswith("?"):
            return True
        is_request = _REQUEST.match(self.text) and ASKING.search(self.text)
        return bool(is_request or re.match(r"(?:Who|What|Which)\b[^.]*$", self.text))


class ClueText(NamedTuple):
    """A clue: its line, and its sentences unless it is in the notation."""

    line: Line
    sentences: list[Tagged]
    is_story: bool = False


def sentences_of(
    lines: Sequence[Line], formal: Collection[Line], values: Collection[str]
) -> Iterator[Sentence]:
    """Every sentence. A line in the notation counts as one, and so does a blank answer form."""
    dotted = [value for value in values if "." in value or "!" in value or not value[1:]]
    room = MAX_CLUES
    for line in lines:
        if line in formal or _is_template(line):
            yield Sentence(line.text, line)
        else:
            for sentence in _joined(sentences(line.text, dotted), line):
                if (room := room - 1) < 0 or len(sentence.text) > _LONGEST:
                    raise PuzzleError(
                        f"prose is limited to {MAX_CLUES:,} sentences, each of {_LONGEST:,} "
                        "characters. Shorten it, or use the notation.",
                        line.line,
                    )
                yield sentence


def _is_template(line: Line) -> bool:
    return not line.listed and bool(_TEMPLATE.search(line.text))


def _joined(texts: list[str], line: Line) -> list[Sentence]:
    """A sentence that leans on the one before it, as "She has a cat" does, joins that one."""
    found = [Sentence(texts[0], line)]
    for text in texts[1:]:
        last, _, original = found[-1]
        is_asking = text.endswith((" it?", " that?", " this?")) and _SOMEBODY.match(last)
        is_telling = (
            (line.listed or text.startswith(("He ", "She ")))
            and _GOES_ON.match(text)
            and not text.endswith("?")
        ) or _LIKEWISE.match(text)
        is_listing = last.startswith("One ") and re.match(lists.ANOTHER + " ", text, re.I)
        if last.endswith(".") and (is_asking or is_telling or is_listing):
            joined = f"{last[:-1]}{';' if is_telling else ','} {text[0].lower()}{text[1:]}"
            found[-1] = Sentence(joined, line, f"{original or last} {text}")
        else:
            found.append(Sentence(text, line))
    return found


def house_count(passage: Sequence[Sentence]) -> tuple[int | None, int | None]:
    """How many houses the story says there are, and on which line."""
    for text, line, _ in passage:
        if "here are" in text and (match := _HOUSES.search(" ".join(keys(split(text))))):
            return int(match[1]), line.line
    return None, None


def sets_the_scene(spoken: Sequence[str]) -> bool:
    """So does a sentence that opens with a count: "Five horses ran"."""
    return not _SCENE.isdisjoint(spoken) or "".join(spoken[:1]).isdigit()


class Story:
    """The sentences, sorted.

    A bulleted or numbered sentence is a clue unless it plainly sets the scene. In a text with
    no bullets, so is every sentence from the first clue to the last. Any other sentence is a
    clue if it says something of a value; such clues come last. The rest are `asides`: those
    that might have been clues are `passed_over`, and those that set the scene are `scenery`.
    `remarks` are the asides in prose, which may yet change the rules.
    """

    def __init__(
        self,
        context: Discourse,
        passage: Sequence[Sentence],
        formal: Collection[Line],
        layout: Layout,
    ) -> None:
        self.clues: list[ClueText] = []
        self.questions: list[QuestionText] = []
        self.asides, self.passed_over = list(layout.asides), list(layout.asides)
        self.scenery: list[Line] = []
        self.remarks: list[tuple[Line, Tagged]] = []
        self._context, self._title = context, layout.title
        self._lists_end = max((listing.line or 0 for listing in layout.listings), default=0)
        marked = [
            None if line in formal else tag(text, context.linker) for text, line, _ in passage
        ]
        evident = [
            place
            for place, (sentence, tagged) in enumerate(zip(passage, marked, strict=True))
            if not tagged or (self._is_late(sentence) and _is_evident(sentence, tagged))
        ]
        choices = _choices(passage, evident[0] if evident else len(passage))
        evident = [place for place in evident if place not in choices]
        self._has_one_question = sum(sentence.is_question for sentence in passage) == 1
        self._has_bullets = any(passage[place].line.listed for place in evident)
        self._run = range(evident[0], evident[-1] + 1) if evident else range(0)
        for place, (sentence, tagged) in enumerate(zip(passage, marked, strict=True)):
            if place in choices:
                self._add_choice(sentence.line, None if place - 1 in choices else passage[:place])
            elif tagged:
                self._sort(place, sentence, tagged)
            else:
                self.clues.append(ClueText(sentence.line, []))
        self.clues.sort(key=lambda clue: clue.is_story)

    def _add_choice(self, line: Line, above: Sequence[Sentence] | None) -> None:
        """The first choice comes with the sentences `above` it, which end in its question."""
        if above is not None:
            stem = next((s for s in above[:-3:-1] if s.is_question), above[-1])
            if not self.questions or self.questions[-1].line is not stem.line:
                text = stem.text if stem.is_question else "Which option holds?"
                self.questions.append(QuestionText(text, stem.line, []))
                self.asides = [aside for aside in self.asides if aside.text != stem.text]
        if [line] != self.questions[-1].choices[-1:]:
            self.questions[-1].choices.append(line)

    def _sort(self, place: int, sentence: Sentence, tagged: Tagged) -> None:
        text, line, original = sentence
        alone = line._replace(text=original or text)
        is_among_clues = place in self._run or bool(line.listed and self.clues)
        if sentence.is_question and _is_specific(tagged) and not _is_template(line):
            # A condition holds for its own question alone, so it is a clue only if that is all.
            if (supposed := _SUPPOSITION.match(text)) and self._has_one_question:
                condition = tag(supposed[1], self._context.linker)
                if grammar.is_plain(self._context, condition):
                    own = line._replace(text=supposed[0], number=None)
                    self.clues.append(ClueText(own, [condition], is_story=True))
                    text = text[supposed.end() :].lstrip(", ")
            self.questions.append(QuestionText(text, line, []))
        elif (
            sentence.is_question
            or _is_template(line)
            or _is_scenery(line, tagged, is_among_clues, is_last=place >= self._run.stop)
        ):
            self._set_aside(alone, tagged)
        elif line.listed and self.clues and self.clues[-1].line is line:
            self.clues[-1].sentences.append(tagged)
        elif line.listed and (tagged.mentions or self._is_late(sentence)):
            self.clues.append(ClueText(line, [tagged]))
        elif not self._has_bullets and self._is_among_clues(place, sentence, tagged):
            self.clues.append(ClueText(alone, [tagged]))
        elif self._may_be_a_clue(sentence, tagged):
            self.clues.append(ClueText(alone, [tagged], is_story=True))
        else:
            is_odd = self._is_after_start(place, sentence) and not text.endswith(":")
            self._set_aside(alone, tagged, is_odd and _INSTRUCTION.isdisjoint(keys(tagged.words)))

    def _set_aside(self, line: Line, tagged: Tagged, is_odd: bool = False) -> None:
        self.asides.append(line)
        # In "numbered 1 to 3 from left to right", no number or side is meant as a value.
        is_street = _NUMBERING.search(line.text) or vocabulary.STREET.search(line.text)
        meant = [s.words[0] for s in tagged.mentions]
        meant = [
            word for word in meant if not (is_street and (word.is_number or word.key in COMMON))
        ]
        if (is_odd or meant) and line.text != self._title:
            self.passed_over.append(line)
        if not _is_template(line):
            self.remarks.append((line, tagged))
            stems = set(map(stem, keys(split(line.text))))
            self._context.story |= stems
            self._context.reordered.update(_reordered(self._context, tagged))
            if line.text != tagged.text or stems & (_PREMISE | self._context.labels):
                self._context.premise |= stems
            is_scenery = not (_named(tagged) or is_odd or _is_instruction(line, tagged))
            if is_scenery and line.text.endswith((".", "!")):
                self.scenery.append(line)

    def may_be_idle(self, tagged: Tagged) -> bool:
        """True if a sentence of the story is too long or too vague to be surely a clue."""
        categories = {symbol.values[0].category for symbol in _named(tagged)}
        return len(tagged.words) > _SHORT or not (len(categories) > 1 or self._has_stray(tagged))

    def _is_late(self, sentence: Sentence) -> bool:
        return sentence.line.line is None or sentence.line.line >= self._lists_end

    def _is_among_clues(self, place: int, sentence: Sentence, tagged: Tagged) -> bool:
        if sentence.text.endswith(":") and not _relates(tagged):
            return False
        is_telling = any(s.is_name or s.kind in _RELATIONS for s in tagged.symbols)
        return place in self._run or (self._is_after_start(place, sentence) and is_telling)

    def _is_after_start(self, place: int, sentence: Sentence) -> bool:
        """True past the lists or, if there are none, past the first clue."""
        return self._is_late(sentence) if self._lists_end else place > self._run.start

    def _may_be_a_clue(self, sentence: Sentence, tagged: Tagged) -> bool:
        is_short = len(tagged.words) <= _SHORT
        named = [symbol for symbol in _named(tagged) if symbol.exact or is_short]
        if not named:
            return False
        categories = {symbol.values[0].category for symbol in tagged.mentions}
        if len(categories) > 1 and (len(named) > 1 or is_short):
            return True
        kinds = {symbol.kind for symbol in tagged.symbols} - _EVERYDAY
        if kinds and (len(tagged.words) <= 2 * _SHORT or (len(named) > 1 and kinds & _RELATIONS)):
            return True
        is_sentence = sentence.text.endswith(".") and self._is_late(sentence)
        return is_short and (self._has_stray(tagged) or bool(is_sentence) or len(named) > 1)

    def _has_stray(self, tagged: Tagged) -> bool:
        strays = (word for word in tagged.plain if word.key not in COMMON and not word.is_capital)
        return any(coverage.unlisted(self._context, tagged, word) for word in strays)


def _reordered(context: Discourse, tagged: Tagged) -> Iterator[str]:
    """The categories whose order a sentence may set, as "the lowest score wins" does."""
    stems = [stem(word.key) for word in tagged.words]
    turning = [at for at, key in enumerate(stems) if key in _DIRECTION - context.labels]
    turning = [at for at in turning if not "".join(stems[at + 1 : at + 2]).isdigit()]  # "Top 4".
    for topic in context.topics:
        named = {w for s in tagged.mentions if s.values[0] in topic.values for w in s.words}
        cues = set(filter(vocabulary.is_measure, topic.cues)) or topic.naming
        own = [at for at, word in enumerate(tagged.words) if word in named or stems[at] in cues]
        if any(abs(at - other) <= _NEAR for at in own for other in turning):
            yield topic.name


def _choices(passage: Sequence[Sentence], first_clue: int) -> set[int]:
    """The places of the lettered lines that follow the clues and a question, or "Options:"."""
    found: set[int] = set()
    for place, (above, sentence) in enumerate(pairwise(passage), 1):
        letter = sentence.line.letter or ""
        is_asked = above.is_question and (first_clue < place - 1 or letter.endswith(":"))
        is_led = is_asked or _CHOICES.fullmatch(above.text) or letter.lower() == "choice:"
        goes_on = place - 1 in found and bool(letter) == bool(above.line.letter)
        is_marked = letter or (sentence.line.listed and not above.is_question)
        if is_marked and (is_led or goes_on) and not sentence.is_question:
            found.add(place)
    return found


def _is_evident(sentence: Sentence, tagged: Tagged) -> bool:
    return _relates(tagged) and not (
        sentence.is_question
        or _is_template(sentence.line)
        or _is_instruction(sentence.line, tagged)
    )


def _is_instruction(line: Line, tagged: Tagged) -> bool:
    """True for "Give your answer as 1, 2, 3"."""
    spoken = keys(tagged.words)
    if line.line is None or _INSTRUCTION.isdisjoint(spoken):
        return False
    is_example = not line.listed and not {"example", "instance", "format"}.isdisjoint(spoken)
    return is_example or not (
        _named(tagged) or _is_relation(tagged) or (line.listed and tagged.mentions)
    )


def _named(tagged: Tagged) -> list[Symbol]:
    """The mentions that are no accident, as a stray number, "a" or "I" may be."""
    return [s for s in tagged.mentions if not (s.words[0].is_number or _is_stray_letter(s))]


def _is_stray_letter(symbol: Symbol) -> bool:
    text = symbol.words[0].text
    is_subject = text == "A" and any(
        stem(word.key) in vocabulary.VERBS for word in symbol.after[:1]
    )
    return len(text) == 1 and (text in "AI" or not text.isupper()) and not is_subject


def _relates(tagged: Tagged) -> bool:
    """True if the sentence names two values, or one and anything of a clue's logic."""
    has_logic = any(symbol.kind not in _EVERYDAY for symbol in tagged.symbols)
    return len(tagged.mentions) > 1 or (has_logic and bool(_named(tagged)))


def _is_specific(tagged: Tagged) -> bool:
    """False for "Can you work out who owns what?"."""
    spoken = keys(tagged.words)
    if any(symbol.is_name for symbol in tagged.symbols):
        return bool(tagged.mentions) or "each" not in spoken
    asks_once = [place for place, key in enumerate(spoken) if ASKING.fullmatch(key)] == [0]
    return asks_once and _SCENE.isdisjoint(spoken) and _INSTRUCTION.isdisjoint(spoken)


def _is_scenery(line: Line, tagged: Tagged, is_among_clues: bool, is_last: bool) -> bool:
    """True for "There are five houses", and for an instruction."""
    spoken = keys(tagged.words)
    if line.line is None:
        return False  # A record's list of clues holds nothing else.
    if _is_instruction(line, tagged) and (is_last or not line.listed):
        return True
    if _named(tagged) or _is_relation(tagged):
        return False
    if not spoken:
        return not line.listed
    said = " ".join(spoken)
    if _NUMBERING.search(said):
        return True
    if is_among_clues and tagged.mentions and not _HOUSES.match(said):
        return False  # Among the clues, a number or a letter is no accident.
    if any(symbol.kind in ("PLACE", "MOST", "REGION", "AMONG") for symbol in tagged.symbols):
        return False
    if is_among_clues:
        return not _RULES.isdisjoint(spoken) or bool(_HOUSES.match(said))
    is_general = sets_the_scene(spoken) or any(
        pattern.search(tagged.text.lower()) for pattern in (vocabulary.STREET, vocabulary.HOUSES)
    )
    return bool(is_general) and (spoken[0] == "there" or not (line.listed and tagged.mentions))


def _is_relation(tagged: Tagged) -> bool:
    """True for "The oldest lives next to house 1", which names no value and yet is a clue."""
    relates = any(symbol.kind in _RELATIONS for symbol in tagged.symbols)
    return relates and sum(symbol.is_name for symbol in tagged.symbols) > 1
