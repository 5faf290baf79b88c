"""The stages of the English reader, put together."""

from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice, pairwise

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.model.clues import Clue, Question
from relational.puzzle.model.formula import Compare, Formula, Measure
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation import Notation, Relations
from relational.puzzle.puzzle import Puzzle
from relational.puzzle.solve.solver import Houses, Model
from relational.reading.account import CITED, Account, Unread, set_aside
from relational.reading.english import doubts, grammar
from relational.reading.english.document import questions, story
from relational.reading.english.document.inference import UNKNOWN, discover
from relational.reading.english.document.story import ClueText, Story
from relational.reading.english.doubts import Choices, Reading, Trials, doubts_of
from relational.reading.english.grammar.meanings import all_of
from relational.reading.english.leftovers import unknown
from relational.reading.english.lexicon.words import Unreadable
from relational.reading.english.semantics import rows
from relational.reading.english.semantics.discourse import LEFT_OF, NOT_LEFT_OF, Discourse
from relational.reading.english.tagging.symbols import tag
from relational.reading.extent import is_foreign
from relational.reading.layout import ANY_ORDER, Layout, categories
from relational.reading.lines import Line, numbering
from relational.reading.lists import Listing

_FOREIGN = (
    "does not seem to be in English, which is the only prose that is read. Write it in the "
    'notation, which takes values in any language: list each category ("color: red, green"), '
    "then clues such as red = dog or green = red + 1."
)


def read(
    layout: Layout, formal: Collection[Line], relations: Relations, left_of: str | None
) -> Account:
    """The puzzle in `layout`, whose `formal` lines are in the notation and the rest in prose."""
    values = [value for listing in layout.listings for value in listing.values]
    passage = list(story.sentences_of(layout.lines, formal, values))
    prose = [sentence for sentence in passage if sentence.line not in formal]
    foreign = [line for text, line in prose if is_foreign(text)]
    if not layout.listings and 2 * len(foreign) > len(prose):
        raise PuzzleError(f"the text {_FOREIGN}", foreign[0].line)
    count, count_line = story.house_count(prose)
    found = discover(passage, layout.listings, formal, count)
    if found.faults:
        return Account(None, found.listings, found.faults, layout.lines, layout.asides)
    reader = _Reader(layout, found.listings, relations, found.notes)
    reader.sort(found.passage, formal)
    if reader.context.has_street and count not in (None, reader.grid.size):
        raise PuzzleError(
            f"the story counts {count}, but each category has {reader.grid.size} values. "
            "Give every category one value for each house.",
            count_line,
        )
    return reader.account(dict.fromkeys((LEFT_OF, NOT_LEFT_OF), left_of) if left_of else {})


class _Reader:
    """`provisos` are words passed over, as they may be only if there is then one solution."""

    def __init__(
        self, layout: Layout, listings: list[Listing], relations: Relations, notes: list[str]
    ) -> None:
        self.layout, self.listings = layout, listings
        self.grid = Grid(categories(listings))
        self.context = Discourse(self.grid, listings)
        self.notation = Notation(self.grid, relations)
        self.notes, self.guesses = list(notes), list(notes)
        self.unread: list[Unread] = []
        self.provisos: list[Unread] = []
        self.clues: dict[Line, list[Reading]] = {}
        self.unknown: dict[str, None] = {}
        self.formal: set[Line] = set()
        self.questions: list[Question] = []

    def sort(self, passage: Sequence[story.Sentence], formal: Collection[Line]) -> None:
        self.story = Story(self.context, passage, formal, self.layout)
        self.unread += story.unsupported(s for s in passage if s.line not in formal)
        sentences = [sentence for clue in self.story.clues for sentence in clue.sentences]
        # A stored clue's wording still shows how this puzzle speaks of its values.
        wordings = (clue.line.wording for clue in self.story.clues if not clue.sentences)
        sentences += (tag(text, self.context.linker) for text in wordings if text)
        scenery = [line.text for line in self.story.asides] + [it.label for it in self.listings]
        self.context.has_street = rows.is_street(scenery, sentences, self.context.topics)
        for sentence in sentences:
            self.context.learn(sentence)

    def account(self, fixed: Choices) -> Account:
        numbers = numbering([clue.line for clue in self.story.clues])
        for clue, number in zip(self.story.clues, numbers, strict=True):
            self._read(clue._replace(line=clue.line._replace(number=number)), fixed)
        self.unnamed = self._unnamed(max(numbers, default=0) + 1)
        formulas: Sequence[Formula] = [readings[0].formula for readings in self.clues.values()]
        if self.unread:
            self.unread += (item for item in self.provisos if "Did you mean" in item.cause)
        else:
            formulas, choices = self._settle()
            fixed = {**choices, **fixed}
        order_by = self._order_by(formulas)
        ordering = next((topic for topic in self.context.topics if topic.name == order_by), None)
        if self.context.is_table and self.context.axis and not self.layout.order_by:
            if not ordering:
                self.guesses.append("Some clue is taken to speak of a street. The story has none.")
            elif "sequence" in ordering.kinds:
                self._remark([f"The positions are taken to be those of {cite(ordering.name)}."])
        is_placeless = ordering is not None and not ordering.is_consecutive
        is_placeless &= not (self.unread or self.layout.order_by)
        for asked in self.story.questions:
            self._ask(asked, fixed, is_placeless)
        return self._told(dict(zip(self.clues, formulas, strict=True)), order_by)

    def _settle(self) -> tuple[Sequence[Formula], Choices]:
        """Settle the doubts and the provisos by solving."""
        verdict = Trials(list(self.clues.values()), self._solutions).verdict()
        for line, readings in self.clues.items():
            causes = [verdict.unsettled.get(doubt) for doubt in doubts_of([readings])]
            self.unread += [Unread(line, cause) for cause in causes if cause][:1]
        self._remark(list(filter(None, verdict.notes.values())))
        if self.provisos and not self.unread and len(self._solutions(verdict.formulas)) != 1:
            self.unread = list({item.line: item for item in reversed(self.provisos)}.values())
        return verdict.formulas, verdict.choices

    def _read(self, clue: ClueText, fixed: Choices) -> None:
        line, sentences, is_story = clue
        called = "a sentence of the story" if is_story else f"clue {line.number}"
        self.context.provisos.clear()
        self.context.guesses.clear()
        try:
            if not sentences:
                self.clues[line] = [Reading({}, self.notation.parse(line.notation))]
                self.formal.add(line)
                return
            self.clues[line] = doubts.readings(self.context, partial(self._meaning, clue), fixed)
        except PuzzleError as error:
            self.unread.append(Unread(line, f"{called} {error.message}"))
        except Unreadable as fault:
            is_english = not is_foreign(line.text)
            cause = f"{called} {fault.explain() if is_english else _FOREIGN}"
            is_idle = is_story and self.story.may_be_idle(sentences[0])
            unread = Unread(line, cause, is_english, self._examples(clue))
            (self.provisos if is_idle else self.unread).append(unread)
            self.story.passed_over += [line] * is_idle
        else:
            for proviso in self.context.provisos.values():
                cause = f"{called} {proviso.explain()}"
                self.provisos.append(Unread(line, cause, True, self._examples(clue)))
                self.notes.append(f"In clue {line.number}, {cite(proviso.fault)} is passed over.")
            self.unknown.update(
                dict.fromkeys(w for s in sentences for w in unknown(self.context, s))
            )
            self.guesses += (f"In clue {line.number}, {guess}." for guess in self.context.guesses)
            if is_story:
                self._remark([f"A sentence of the story is read as a clue: {cite(line.text)}"])

    def _examples(self, clue: ClueText) -> str:
        named = [symbol.values[0] for sentence in clue.sentences for symbol in sentence.mentions]
        values = self.grid.values
        a, b = [*dict.fromkeys([*named, values[0], values[-1]]), values[0]][:2]
        measured = [t.name for t in self.context.topics if t.calendar and self.context.is_table]
        less = [Measure(measured[0], value) if measured else value for value in (a, b)]
        examples = Compare("=", a, b), Compare("!=", a, b), Compare("<", *less)
        return "{}, {} or {}".format(*map(self.notation.show, examples))

    def _meaning(self, clue: ClueText) -> Formula:
        return all_of(grammar.meaning(self.context, s, not clue.is_story) for s in clue.sentences)

    def _ask(self, asked: questions.QuestionText, choices: Choices, is_placeless: bool) -> None:
        for text in questions.parts(asked.text, self.context.linker):
            try:
                question = questions.read(self.context, text, asked, choices)
                if is_placeless and rows.needs_street(question):
                    raise Unreadable("speaks of positions, which no clue does. Name a category")
                self.questions.append(question)
            except Unreadable as fault:
                line = asked.line._replace(text=asked.written(text), number=None)
                self.unread.append(Unread(line, f"the question {cite(text)} {fault.explain()}"))

    def _remark(self, guesses: list[str]) -> None:
        self.notes += guesses
        self.guesses += guesses

    def _order_by(self, formulas: Sequence[Formula]) -> str | None:
        if (stated := self.layout.order_by) not in (None, ANY_ORDER):
            return stated
        if not (stated or any(clue.sentences for clue in self.story.clues)):
            return None  # The notation always speaks of a street.
        return rows.order_by(self.context, formulas)

    def _solutions(self, formulas: Sequence[Formula]) -> list[Houses]:
        grid = Grid(self.grid.names, self._order_by(formulas))
        return list(islice(Model(grid, [*formulas, *self.unnamed.values()]).solutions(), 2))

    def _told(self, formulas: dict[Line, Formula], order_by: str | None) -> Account:
        """With lines unread, the clues that wait on solving are pending, and not in the puzzle."""
        waiting = {item.line for item in self.provisos} - set(self.story.passed_over)
        waiting.update(line for line, readings in self.clues.items() if doubts_of([readings]))
        waiting = waiting if self.unread else set()
        unread = {item.line for item in self.unread}
        clues = [
            line.clue(
                line.number or 0, None if line in self.formal else self.notation.show(formula)
            )
            for line, formula in formulas.items()
            if line not in waiting
        ]
        clues += (
            Clue(line.text, self.notation.show(f), line.number) for line, f in self.unnamed.items()
        )
        aside = set_aside(self.story.passed_over)
        if self.unknown:
            words = ", ".join(map(cite, islice(self.unknown, CITED)))
            self.guesses.append(f"Words that are not known are taken to add nothing: {words}.")
        puzzle = Puzzle(
            self.grid.names,
            clues,
            questions=self.questions,
            relations=self.notation.relations,
            order_by=order_by,
            notes=dict.fromkeys([*self.notes, *self.context.notes, *self.story.notes, *aside]),
            title=self.layout.title,
            guesses=dict.fromkeys([*self.guesses, *self.story.notes, *aside]),
        )
        asides = [
            line for line in [*self.story.asides, *self.story.passed_over] if line not in unread
        ]
        pending = [line for line in formulas if line in waiting - unread]
        asides = list(dict.fromkeys(asides))
        return Account(puzzle, self.listings, self.unread, pending, asides, self.story.scenery)

    def _unnamed(self, number: int) -> dict[Line, Formula]:
        """Values that nobody names are alike, so swapping them makes no second solution."""
        pairs = [
            Compare("<", a, b)
            for category in self.grid.categories.values()
            for a, b in pairwise(category.values)
            if not self.layout.listings and a.name.startswith(f"{UNKNOWN} ")
        ]
        line = Line("(The values that nobody names are numbered in order.)", None, True, number)
        return {line: all_of(pairs)} if pairs else {}
