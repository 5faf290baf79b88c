"""The stages of the English reader, put together."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise

from relational.puzzle.clues import Clue, Question
from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.formula import (
    Alldiff,
    Compare,
    Connective,
    Formula,
    Measure,
    Not,
    Value,
    children,
    unknowns,
)
from relational.puzzle.grid import Grid
from relational.puzzle.notation import Notation, Relations
from relational.puzzle.puzzle import Puzzle
from relational.reading.english import doubts, grammar, questions, story, vocabulary
from relational.reading.english.doubts import Choices
from relational.reading.english.setting import LEFT_OF, Doubt, Setting
from relational.reading.english.story import Sentence
from relational.reading.english.symbols import Marked
from relational.reading.english.words import Unreadable, keys, split
from relational.reading.layout import Layout, Line, categories, numbering


def read(
    layout: Layout, formal: Collection[Line], relations: Relations, left_of: str | None
) -> Puzzle:
    """The puzzle in `layout`, whose `formal` lines are in the notation and the rest in prose."""
    try:
        return _Reader(layout, formal, relations, left_of).puzzle()
    except PuzzleError:
        _check_language([line for line in layout.lines if line not in formal])
        raise


class _Reader:
    def __init__(
        self, layout: Layout, formal: Collection[Line], relations: Relations, left_of: str | None
    ) -> None:
        self.title = layout.title
        values = [value for listing in layout.listings for value in listing.values]
        told = [
            sentence
            for line in layout.lines
            for sentence in (
                [Sentence(line.text, line)]
                if line in formal
                else story.sentences_of([line], values)
            )
        ]
        prose = [sentence for sentence in told if sentence.line not in formal]
        story.check_scene(prose)
        count = story.house_count(prose)
        listings, notes = layout.listings, list[str]()
        if not listings:
            from relational.reading.english.inference import discover

            listings, told, notes = discover(told, formal, count and count[0])
        grid = Grid(categories(listings))
        has_street = any(vocabulary.STREET.search(text.lower()) for text, _ in prose)
        if count and count[0] != grid.size and has_street:
            raise PuzzleError(
                f"the story counts {count[0]}, but each category has {grid.size} values. "
                "Give every category one value for each house.",
                count[1].line.line,
            )
        self.setting = Setting(grid, [item.label.strip('"') for item in listings], has_street)
        self.notation = Notation(grid, relations)
        self.fixed: Choices = {LEFT_OF: left_of} if left_of else {}
        start = max((listing.line or 0 for listing in layout.listings), default=0)
        self.roles = story.roles(self.setting, told, formal, start)
        self.numbers = numbering([line for line, _ in self.roles.clues])
        self.notes = notes + self.roles.notes
        self.is_inferred = not layout.listings

    def puzzle(self) -> Puzzle:
        setting = self.setting
        for _, marked in self.roles.clues:
            for sentence in marked:
                setting.learn(sentence)
        setting.choices = self.fixed
        clues: list[Clue] = []
        doubted: dict[Doubt, int | None] = {}
        open_places = []
        for place, (line, _) in enumerate(self.roles.clues):
            setting.doubts = []
            clues.append(self._clue(place))
            for doubt in set(setting.doubts) - set(self.fixed):
                doubted.setdefault(doubt, line.line)
                open_places.append(place)
        if not clues and self.is_inferred:
            raise PuzzleError('there are no clues here. Write one a line, as in "red = dog".')
        asked = [
            question for sentence in self.roles.questions for question in self._asked(sentence)
        ]
        order_by = self._order_by(clues)

        def read(choices: Choices, notes: Sequence[str] = ()) -> Puzzle:
            setting.choices = {**choices, **self.fixed}
            for place in open_places:
                clues[place] = self._clue(place)
            return Puzzle(
                setting.grid.names,
                clues + self._unnamed(),
                questions=asked,
                relations=self.notation.relations,
                order_by=order_by,
                notes=[*self.notes, *notes],
                title=self.title,
            )

        def attempt(choices: Choices) -> Puzzle | None:
            with suppress(PuzzleError):
                return read(choices)
            return None

        puzzle = read({})
        if not doubted:
            return puzzle
        leanings = {doubt: counts.copy() for doubt, counts in setting.leanings.items()}
        return read(
            *doubts.settle(
                dict(sorted(doubted.items())),
                attempt,
                lambda choices: sum(leanings[d][choices[d]] for d in leanings.keys() & choices),
            )
        )

    def _clue(self, place: int) -> Clue:
        (line, marked), number = self.roles.clues[place], self.numbers[place]
        if not marked:
            return line.clue(number)
        formulas = []
        for sentence in marked:
            try:
                formulas.append(grammar.meaning(self.setting, sentence))
            except Unreadable as fault:
                cause = fault.explain(sentence.text)
                raise PuzzleError(
                    f"clue {number} {self._advised(cause, sentence)}", line.line
                ) from None
        return line.clue(number, self.notation.show(grammar.all_of(formulas)))

    def _advised(self, cause: str, sentence: Marked) -> str:
        """`cause`, and how the sentence's own values are written in the notation."""
        grid = self.setting.grid
        named = [symbol.values[0] for symbol in sentence.mentions]
        named = list(dict.fromkeys([*named, grid.values[0], grid.values[-1]]))
        a, b = (self.notation.show(value) for value in (named * 2)[:2])
        examples = [f"{a} = {b}", f"{a} != {b}", f"{a} < {b}", f"|{a} - {b}| = 1"]
        if measured := next((topic for topic in self.setting.topics if topic.calendar), None):
            first, second = (Measure(measured.name, value) for value in (named * 2)[:2])
            examples[-1] = self.notation.show(Compare(">", first, second))
        stop = "" if cause.endswith(("?", '?"')) else "."
        return (
            f"{cause}{stop} Reword it, write it in the notation (such as "
            f"{', '.join(examples[:-1])} or {examples[-1]}), or put # before it if it is no clue."
        )

    def _asked(self, sentence: Sentence) -> list[Question]:
        found = []
        for text in questions.parts(sentence.text):
            try:
                self.setting.doubts = []
                found.append(questions.question(self.setting, text, sentence.line.line))
                if self.setting.doubts:
                    raise Unreadable("names a value of two categories. Say which is meant")
            except Unreadable as fault:
                cause = fault.explain(text.strip("_* "))
                stop = "" if cause.endswith(("?", '?"')) else "."
                raise PuzzleError(
                    f"the question {cite(text)} {cause}{stop}", sentence.line.line
                ) from None
        return found

    def _order_by(self, clues: Sequence[Clue]) -> str | None:
        """The category that orders the rows, unless they are a street that no category numbers."""
        setting = self.setting
        numbered = [topic for topic in setting.topics if topic.counts_houses]
        for topic in numbered:
            is_implied = not setting.has_street and topic.kinds & {"rank", "floor", "sequence"}
            if topic.kinds & {"place", "floor"} or (is_implied and setting.uses_street):
                return topic.name
        formal = [
            clue for clue, (_, marked) in zip(clues, self.roles.clues, strict=True) if not marked
        ]
        parsed = Puzzle(setting.grid.names, formal, relations=self.notation.relations).clues
        is_notation = len(formal) == len(clues)
        if setting.has_street or setting.uses_street or is_notation:
            return None
        if not all(_ignores_order(clue.formula) for clue in parsed):
            return None
        return next((t for t in setting.topics if t.calendar), setting.topics[0]).name

    def _unnamed(self) -> list[Clue]:
        """Values that nobody names are alike, so swapping them makes no second solution."""
        pairs = [
            Compare("<", a, b)
            for category in self.setting.grid.categories.values()
            for a, b in pairwise(category.values)
            if self.is_inferred and a.name.startswith("unknown ")
        ]
        if not pairs:
            return []
        notation = self.notation.show(grammar.all_of(pairs))
        text = "(The values that nobody names are numbered in order.)"
        return [Clue(text, notation, max(self.numbers) + 1)]


def _ignores_order(formula: Formula) -> bool:
    """True if `formula` holds however the rows are ordered."""
    match formula:
        case Not(operand):
            return _ignores_order(operand)
        case Connective(_, operands):
            return all(map(_ignores_order, operands))
        case Alldiff() | Compare("=" | "!=") if all(
            isinstance(part, Value) for part in children(formula)
        ):
            return True
    return isinstance(formula, Compare) and all(
        isinstance(part, Measure) and isinstance(part.house, Value) for part in unknowns(formula)
    )


def _check_language(lines: Sequence[Line]) -> None:
    spoken = [key for line in lines[:200] for key in keys(split(line.text[:500])) if key.isalpha()]
    english = sum(key in vocabulary.COMMON and len(key) > 2 or key == "is" for key in spoken)
    foreign = sum(key in vocabulary.words("foreign") or not key.isascii() for key in spoken)
    if foreign > english:
        raise PuzzleError(
            "the clues do not seem to be in English, which is the only prose that is read. Write "
            "them in the notation, which takes values in any language: list each category "
            '("color: red, green"), then clues such as red = dog or green = red + 1.',
            lines[0].line,
        ) from None
