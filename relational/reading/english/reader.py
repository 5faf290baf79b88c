"""The stages of the English reader, put together."""

from collections.abc import Collection, Sequence
from functools import cache, partial
from itertools import islice, pairwise

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.model.clues import ParsedClue, Question
from relational.puzzle.model.formula import Compare, Formula, Measure
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation import Notation, Relations
from relational.puzzle.puzzle import Puzzle
from relational.puzzle.solve.solver import Houses, PuzzleSolver
from relational.reading.account import CITED, REWORD, Account, Unread, set_aside
from relational.reading.english import doubts, grammar
from relational.reading.english.document import questions, rules, story
from relational.reading.english.document.inference import UNKNOWN, Found, discover
from relational.reading.english.document.story import ClueText, Story
from relational.reading.english.doubts import Choices, Formulas, Reading, Trials, doubts_of
from relational.reading.english.grammar.meanings import all_of
from relational.reading.english.lexicon import Unreadable
from relational.reading.english.semantics import coverage, rows
from relational.reading.english.semantics.discourse import (
    LEFT_OF,
    NOT_LEFT_OF,
    Discourse,
    Omission,
    Risk,
)
from relational.reading.english.tagging import Tagged, tag
from relational.reading.extent import is_foreign
from relational.reading.layout import ANY_ORDER, Layout, categories
from relational.reading.lines import Line, numbering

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
    sentences = list(story.sentences_of(layout.lines, formal, values))
    prose = [sentence for sentence in sentences if sentence.line not in formal]
    foreign = [sentence.line for sentence in prose if is_foreign(sentence.text)]
    if not layout.listings and 2 * len(foreign) > len(prose):
        raise PuzzleError(f"the text {_FOREIGN}", foreign[0].line)
    count, count_line = story.house_count(prose)
    found = discover(sentences, layout.listings, formal, count)
    if found.faults:
        return Account(None, found.listings, found.faults, layout.lines, layout.asides)
    reader = _Reader(layout, found, formal, relations)
    if reader.context.has_street and count not in (None, reader.grid.size):
        raise PuzzleError(
            f"the story counts {count}, but each category has {reader.grid.size} values. "
            "Give every category one value for each house.",
            count_line,
        )
    return reader.account(dict.fromkeys((LEFT_OF, NOT_LEFT_OF), left_of) if left_of else {})


class _Reader:
    """Reads each clue, settles what is in doubt, and reads the questions.

    A clue ends as a formula, as `unread`, or as `pending`: it may be settled once the rest is read.
    """

    def __init__(
        self, layout: Layout, found: Found, formal: Collection[Line], relations: Relations
    ) -> None:
        self.layout, self.listings = layout, found.listings
        self.grid = Grid(categories(found.listings))
        self.notation = Notation(self.grid, relations)
        self.context = context = Discourse(self.grid, found.listings)
        self.story = Story(context, found.sentences, formal, layout)
        # A stored clue's wording still shows how this puzzle speaks of its values.
        wordings = (clue.line.wording for clue in self.story.clues if not clue.sentences)
        sentences = [sentence for clue in self.story.clues for sentence in clue.sentences]
        sentences += (tag(text, context.linker) for text in wordings if text)
        scenery = [line.text for line in self.story.asides] + [own.label for own in found.listings]
        context.has_street = rows.is_street(scenery, sentences, context.topics)
        context.learn(sentences)
        self.notes, self.guesses = list(found.notes), list(found.notes)
        self.clues: dict[Line, ClueText] = {}
        self.readings: dict[Line, list[Reading]] = {}
        self.unknowns: dict[Line, list[Omission]] = {}
        self.unread: list[Unread] = []
        self.idle: list[tuple[Line, Tagged]] = []
        # Where these held lists, "all" stands instead, which makes no claim about everybody.
        self.reworded = {sentence.original for sentence in found.sentences}
        self.pending: list[Line] = []
        self.solve = cache(self._solutions)

    def account(self, fixed: Choices) -> Account:
        numbers = numbering([clue.line for clue in self.story.clues])
        self.unnamed = self._unnamed(max(numbers, default=0) + 1)
        for clue, number in zip(self.story.clues, numbers, strict=True):
            self._read(clue._replace(line=clue.line._replace(number=number)), fixed)
        breaches = self._breaches()
        faulty = {item.line.line for item in breaches}
        self.unread = [*(u for u in self.unread if u.line.line not in faulty), *breaches]
        formulas, choices = self._settle()
        order_by = self._order_by(list(formulas.values()))
        asked = self._questions({**choices, **fixed}, order_by)
        aside = set_aside(self.story.passed_over)
        empty = Puzzle(
            self.grid.names,
            questions=asked,
            relations=self.notation.relations,
            order_by=order_by,
            notes=dict.fromkeys([*self.notes, *self.context.notes, *aside]),
            title=self.layout.title,
            guesses=dict.fromkeys([*self.guesses, *aside]),
        )
        unread = {item.line for item in self.unread}
        asides = dict.fromkeys([*self.story.asides, *self.story.passed_over])
        clues = {line: self._parsed(line, f) for line, f in {**formulas, **self.unnamed}.items()}
        return Account(
            empty.with_parsed([clue for line, clue in clues.items() if line not in self.pending]),
            self.listings,
            self.unread,
            [line for line in self.pending if line not in unread],
            [line for line in asides if line not in unread],
            self.story.scenery,
            empty.with_parsed(clues.values()) if self.unread and not breaches else None,
        )

    def _parsed(self, line: Line, formula: Formula) -> ParsedClue:
        is_formal = line in self.clues and not self.clues[line].sentences
        clue = line.clue(line.number or 0, None if is_formal else self.notation.show(formula))
        return ParsedClue(clue.text, clue.notation or "", line.number or 0, line.line, formula)

    def _read(self, clue: ClueText, fixed: Choices) -> None:
        line, context = clue.line, self.context
        self.clues[line] = clue
        context.unknowns, context.guesses = {}, {}
        try:
            if not clue.sentences:
                self.readings[line] = [Reading({}, self.notation.parse(line.notation))]
            elif sentences := [s for s in clue.sentences if not self._is_idle(clue, s)]:
                meaning = partial(self._meaning, sentences, clue.is_story)
                self.readings[line] = doubts.readings(context, meaning, fixed)
            else:
                self.story.passed_over.append(line)
        except PuzzleError as error:
            self.unread.append(Unread(line, f"clue {line.number} {error.message}"))
        except Unreadable as fault:
            self.unread.append(self._refusal(line, fault))
        else:
            self.unknowns[line] = list(context.unknowns.values())
            self.guesses += (f"In clue {line.number}, {guess}." for guess in context.guesses)
            if clue.is_story and line in self.readings:
                self._remark(f"A sentence of the story is read as a clue: {cite(line.text)}")

    def _is_idle(self, clue: ClueText, sentence: Tagged) -> bool:
        """True if the sentence cannot be read, and likely says nothing of the grid."""
        is_vague = clue.is_story and self.story.may_be_idle(sentence)
        if not (is_vague or coverage.is_idle(self.context, sentence)):
            return False
        known = dict(self.context.unknowns)
        try:
            doubts.readings(self.context, partial(self._meaning, [sentence], clue.is_story), {})
        except Unreadable as fault:
            self.context.unknowns = {**known, sentence.words[0]: Omission(fault, Risk.ADDS)}
            self.idle.append((clue.line, sentence))
            return True
        return False

    def _meaning(self, sentences: Sequence[Tagged], is_story: bool) -> Formula:
        return all_of(grammar.meaning(self.context, s, not is_story) for s in sentences)

    def _breaches(self) -> list[Unread]:
        """The sentences that may change the rules, among those that were not read as clues."""
        unread = {item.line: self.clues[item.line] for item in self.unread}
        found, start = {}, min((line.line or 0 for line in self.clues), default=0)
        for line, sentence in [
            *self.story.remarks,
            *self.idle,
            *((line, sentence) for line, clue in unread.items() for sentence in clue.sentences),
        ]:
            fault = rules.breach(self.context, sentence)
            is_plain = line in unread and sentence.mentions  # It is refused as a clue.
            if not (fault or is_plain or line.text in (*self.reworded, self.layout.title)):
                fault = rules.unknown_claim(self.context, sentence, (line.line or 0) < start)
            if fault and not is_foreign(line.text):
                called = f"clue {line.number}" if line.listed and line.number else "the story"
                found[line] = Unread(line, f"{called} {fault.explain()}")
        return list(found.values())

    def _settle(self) -> tuple[Formulas, Choices]:
        """What the clues say. If some are unread, only what they say under every reading."""
        trials = Trials(self.readings, self.solve)
        verdict = None if self.unread else trials.verdict(self.context.is_large)
        is_settled = verdict and not verdict.unsettled
        formulas = trials.formulas(verdict.choices) if verdict and is_settled else trials.certain()
        worded = {line: f for line, f in formulas.items() if self.clues[line].sentences}
        if worded and not self.solve(tuple(formulas.values())):
            for line in doubts.impossible(worded, self.solve):
                fault = Unreadable("is not understood: as it is read, it could never be true")
                self.unread.append(self._refusal(line, fault))
                del self.readings[line], self.unknowns[line], formulas[line]
        unsafe = doubts.unsafe(formulas, self.unknowns, self.solve, self.context.is_large)
        for line, unknown in unsafe.items():
            # What a word adds may turn out not to be needed, once all the clues are read.
            if is_settled or unknown.risk != Risk.ADDS or "Did you mean" in unknown.fault.cause:
                self.unread.append(self._refusal(line, unknown.fault))
        doubtful = {line: doubts_of(clue) for line, clue in self.readings.items()}
        if verdict and not self.unread:
            for doubt, cause in verdict.unsettled.items():
                line = next(line for line, own in doubtful.items() if doubt in own)
                self.unread.append(Unread(line, cause))
        if verdict and not self.unread:
            self._remark(*verdict.notes)
            self._note_unknowns()
            return formulas, verdict.choices
        self.pending = [*(line for line, own in doubtful.items() if own), *unsafe]
        self.pending += (item.line for item in self.unread)
        lost = {line for line, unknown in unsafe.items() if unknown.risk != Risk.ADDS}
        rest = {line: clue for line, clue in self.readings.items() if line not in lost}
        return Trials(rest, self.solve).certain(), {}

    def _note_unknowns(self) -> None:
        words: dict[str, None] = {}
        for line in self.readings:
            for fault, risk, *_ in self.unknowns[line]:
                if risk != Risk.ADDS:
                    words[cite(fault.fault)] = None
                elif fault.words:
                    self.notes.append(f"In clue {line.number}, {cite(fault.fault)} is passed over.")
        if words:
            cited = ", ".join(islice(words, CITED))
            self._remark(f"Words that are not known are taken to add nothing: {cited}.")

    def _refusal(self, line: Line, fault: Unreadable) -> Unread:
        clue = self.clues[line]
        called = "a sentence of the story" if clue.is_story else f"clue {line.number}"
        if is_foreign(line.text):
            return Unread(line, f"{called} {_FOREIGN}")
        named = [symbol.values[0] for sentence in clue.sentences for symbol in sentence.mentions]
        values = self.grid.values
        a, b = [*dict.fromkeys([*named, values[0], values[-1]]), values[0]][:2]
        measured = [t.name for t in self.context.topics if t.calendar and self.context.is_table]
        less = [Measure(measured[0], value) if measured else value for value in (a, b)]
        examples = Compare("=", a, b), Compare("!=", a, b), Compare("<", *less)
        shown = "{}, {} or {}".format(*map(self.notation.show, examples))
        return Unread(line, f"{called} {fault.explain()}", REWORD.format(f" (such as {shown})"))

    def _questions(self, choices: Choices, order_by: str | None) -> list[Question]:
        """A question that cannot be read goes unanswered, unless there is nothing else to give."""
        context = self.context
        ordering = next((topic for topic in context.topics if topic.name == order_by), None)
        if context.is_table and context.axis and not self.layout.order_by:
            if not ordering:
                self.guesses.append("Some clue is taken to speak of a street. The story has none.")
            elif "sequence" in ordering.kinds:
                self._remark(f"The positions are taken to be those of {cite(ordering.name)}.")
        is_placeless = ordering is not None and not ordering.is_consecutive
        is_placeless &= not (self.unread or self.layout.order_by)
        context.story.update(unknown.stem for own in self.unknowns.values() for unknown in own)
        found = []
        for asked in self.story.questions:
            for text in questions.parts(asked.text, context.linker):
                try:
                    question = questions.read(context, text, asked, choices)
                    if is_placeless and rows.needs_street(question):
                        raise Unreadable("speaks of positions, which no clue does. Name a category")
                except Unreadable as fault:
                    cause = f"question {cite(text)} {fault.explain()}"
                    question = Question(asked.written(text), 0, line=asked.line.line, is_read=False)
                    if not self.clues:
                        line = asked.line._replace(text=question.text, number=None)
                        self.unread.append(Unread(line, f"the {cause}"))
                        continue
                    self.notes.append(f"The {cause}")
                found.append(question)
        return found

    def _remark(self, *guesses: str) -> None:
        self.notes += guesses
        self.guesses += guesses

    def _order_by(self, formulas: Sequence[Formula]) -> str | None:
        if (stated := self.layout.order_by) not in (None, ANY_ORDER):
            return stated
        if not (stated or any(clue.sentences for clue in self.story.clues)):
            return None  # The notation always speaks of a street.
        return rows.order_by(self.context, formulas)

    def _solutions(self, formulas: tuple[Formula, ...]) -> list[Houses]:
        grid = Grid(self.grid.names, self._order_by(formulas))
        return list(islice(PuzzleSolver(grid, [*formulas, *self.unnamed.values()]).solutions(), 2))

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
