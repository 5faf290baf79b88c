"""The stages of the English reader, put together."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from relational.puzzle.clues import Clue, Question
from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.formula import Compare, Measure
from relational.puzzle.grid import Grid
from relational.puzzle.notation import Notation, Relations
from relational.puzzle.puzzle import Puzzle
from relational.reading.english import (
    doubts,
    grammar,
    questions,
    rows,
    story,
    vocabulary,
)
from relational.reading.english.doubts import Choices
from relational.reading.english.grammar.meanings import all_of
from relational.reading.english.inference import UNKNOWN, discover
from relational.reading.english.setting import LEFT_OF, Doubt, Setting
from relational.reading.english.story import Sentence, Story
from relational.reading.english.symbols import Marked
from relational.reading.english.words import Unreadable, keys, split
from relational.reading.layout import Layout, Line, categories, numbering


def read(
    layout: Layout, formal: Collection[Line], relations: Relations, left_of: str | None
) -> Puzzle:
    """The puzzle in `layout`, whose `formal` lines are in the notation and the rest in prose."""
    try:
        return _Reader(layout, formal, relations).puzzle({LEFT_OF: left_of} if left_of else {})
    except PuzzleError:
        _check_language([line for line in layout.lines if line not in formal])
        raise


class _Reader:
    def __init__(self, layout: Layout, formal: Collection[Line], relations: Relations) -> None:
        values = [value for listing in layout.listings for value in listing.values]
        told = list(story.sentences_of(layout.lines, formal, values))
        prose = [sentence for sentence in told if sentence.line not in formal]
        story.check_scene(prose)
        count, count_line = story.house_count(prose)
        listings, told, notes = discover(told, layout.listings, formal, count)
        grid = Grid(categories(listings))
        has_street = any(vocabulary.STREET.search(text.lower()) for text, _ in prose)
        if has_street and count not in (None, grid.size):
            raise PuzzleError(
                f"the story counts {count}, but each category has {grid.size} values. "
                "Give every category one value for each house.",
                count_line,
            )
        self.setting = Setting(grid, [listing.label for listing in listings], has_street)
        self.notation = Notation(grid, relations)
        lists_end = max((listing.line or 0 for listing in layout.listings), default=0)
        self.story = Story(self.setting, told, formal, lists_end)
        self.numbers = numbering([clue.line for clue in self.story.clues])
        self.notes = notes + self.story.notes
        self.title, self.is_inferred = layout.title, not layout.listings
        if self.is_inferred and not self.story.clues:
            raise PuzzleError('there are no clues here. Write one a line, as in "red = dog".')
        for clue in self.story.clues:
            for sentence in clue.sentences:
                self.setting.learn(sentence)

    def puzzle(self, fixed: Choices) -> Puzzle:
        """Read every clue once, and the doubtful ones again for each way to settle them."""
        setting = self.setting
        setting.choices = fixed
        clues: list[Clue] = []
        doubted: dict[Doubt, int | None] = {}
        doubtful = set()
        for place, (line, _) in enumerate(self.story.clues):
            setting.doubts.clear()
            clues.append(self._clue(place))
            for doubt in setting.doubts - fixed.keys():
                doubted.setdefault(doubt, line.line)
                doubtful.add(place)
        asked = [question for told in self.story.questions for question in self._asked(told)]
        formal = [c for c, stated in zip(clues, self.story.clues, strict=True) if not stated[1]]
        parsed = Puzzle(setting.grid.names, formal, relations=self.notation.relations).clues
        order_by = rows.order_by(setting, [clue.formula for clue in parsed], len(clues))

        def reading(
            choices: Choices, notes: Sequence[str] = (), asks: Sequence[Question] = ()
        ) -> Puzzle:
            setting.choices = {**choices, **fixed}
            again = [self._clue(n) if n in doubtful else clue for n, clue in enumerate(clues)]
            return Puzzle(
                setting.grid.names,
                again + self._unnamed(),
                questions=asks,
                relations=self.notation.relations,
                order_by=order_by,
                notes=[*self.notes, *notes],
                title=self.title,
            )

        choices, notes = doubts.settle(doubted, reading, setting.leanings.copy())
        located = [
            questions.located(item, reading(choices)) if item.description else item.question
            for item in asked
        ]
        return reading(choices, notes, located)

    def _clue(self, place: int) -> Clue:
        (line, sentences), number = self.story.clues[place], self.numbers[place]
        formulas = []
        for sentence in sentences:
            try:
                formulas.append(grammar.meaning(self.setting, sentence))
            except Unreadable as fault:
                message = f"clue {number} {fault.explain(sentence.text)} {self._advice(sentence)}"
                raise PuzzleError(message, line.line) from None
        return line.clue(number, self.notation.show(all_of(formulas)) if formulas else None)

    def _advice(self, sentence: Marked) -> str:
        """How the sentence's own values are written in the notation."""
        values = self.setting.grid.values
        named = [symbol.values[0] for symbol in sentence.mentions]
        first, second = [*dict.fromkeys([*named, values[0], values[-1]]), values[0]][:2]
        a, b = map(self.notation.show, (first, second))
        examples = [f"{a} = {b}", f"{a} != {b}", f"{a} < {b}", f"|{a} - {b}| = 1"]
        measured = [topic.name for topic in self.setting.topics if topic.calendar]
        if measured and not self.setting.has_street:
            more = Compare(">", Measure(measured[0], first), Measure(measured[0], second))
            examples[2:] = [self.notation.show(more)]
        return (
            f"Reword it, write it in the notation (such as {', '.join(examples[:-1])} or "
            f"{examples[-1]}), or put # before it if it is no clue."
        )

    def _asked(self, sentence: Sentence) -> list[questions.Asked]:
        found = []
        for text in questions.parts(sentence.text, self.setting.linker):
            try:
                self.setting.doubts.clear()
                found.append(questions.question(self.setting, text, sentence.line.line))
                if self.setting.doubts - {LEFT_OF}:
                    raise Unreadable("may speak of two categories. Name the one that is meant")
            except Unreadable as fault:
                message = f"the question {cite(text)} {fault.explain(text)}"
                raise PuzzleError(message, sentence.line.line) from None
        return found

    def _unnamed(self) -> list[Clue]:
        """Values that nobody names are alike, so swapping them makes no second solution."""
        pairs = [
            Compare("<", a, b)
            for category in self.setting.grid.categories.values()
            for a, b in pairwise(category.values)
            if self.is_inferred and a.name.startswith(f"{UNKNOWN} ")
        ]
        text = "(The values that nobody names are numbered in order.)"
        return (
            [Clue(text, self.notation.show(all_of(pairs)), max(self.numbers) + 1)] if pairs else []
        )


def _check_language(lines: Sequence[Line]) -> None:
    spoken = [key for line in lines[:200] for key in keys(split(line.text[:500])) if key.isalpha()]
    english = sum(key in vocabulary.COMMON and (len(key) > 2 or key == "is") for key in spoken)
    foreign = sum(key in vocabulary.words("foreign") or not key.isascii() for key in spoken)
    if foreign > english:
        raise PuzzleError(
            "the clues do not seem to be in English, which is the only prose that is read. Write "
            "them in the notation, which takes values in any language: list each category "
            '("color: red, green"), then clues such as red = dog or green = red + 1.',
            lines[0].line,
        ) from None
