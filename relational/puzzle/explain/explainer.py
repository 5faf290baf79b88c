"""Explain a whole puzzle, one value's place in it, or only the next step."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from itertools import chain, combinations

from relational.finite import members
from relational.finite.analysis import minimal_conflict
from relational.puzzle import display
from relational.puzzle.description import Description
from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.explain import premises, proof
from relational.puzzle.explain.cells import Mark
from relational.puzzle.explain.explanation import Explanation, Step
from relational.puzzle.explain.ladder import Board, Ladder
from relational.puzzle.explain.narration import facts, narrated
from relational.puzzle.explain.phrases import PLACES, listed, place
from relational.puzzle.explain.proof import Inference
from relational.puzzle.explain.rules import Rule
from relational.puzzle.explain.supposition import Reasoner
from relational.puzzle.explain.wording import Wording
from relational.puzzle.model.clues import Clue, ParsedClue
from relational.puzzle.model.formula import Compare, Formula, Not, Value, unknowns
from relational.puzzle.notation import names
from relational.puzzle.result import Result

# Up to this many clues are quoted beside a verdict, and searched alone for a shorter proof.
_FEW_CLUES = 5


class Explainer:
    def __init__(self, puzzle: Description, word: str | None = None) -> None:
        """`word` is what to call a house, if not what these clues do."""
        self.puzzle, self.result, self.solver = puzzle, Result(puzzle), puzzle.solver()
        self.ladder = Ladder.of(self.solver)
        self.cells = self.ladder.cells
        self.wording = Wording(puzzle, self.cells, word or place(puzzle.grid, puzzle.clues))
        # The cells that are in no solution.
        self.false = self.cells.consistent - 1
        if self.result.status != "none":
            for house, options in enumerate(self.result.candidates):
                for category, name, variable in puzzle.grid.values:
                    if name in options[category]:
                        self.false ^= 1 << variable * puzzle.size + house

    def everything(self) -> Explanation:
        explanation = self._explanation(self._proof(self.ladder.board(), []))
        ending = self.result.blocks()
        if self.result.status == "multiple":
            ending.insert(0, ["The clues run out here."])
        elif self.result.status == "unique":
            hardest = explanation.hardest_rule
            ending.append([f"Difficulty: {hardest.grade}. The hardest rule needed is {hardest}."])
        conflict = tuple(clue.number for clue in self.result.conflict)
        return replace(explanation, ending=ending, conflict=conflict)

    def why(self, request: str | Clue) -> Explanation:
        """The steps that place a value, or that settle a statement."""
        if isinstance(request, str) and (
            names.matches(request, self.puzzle.grid) or not names.HAS_OPERATOR(request)
        ):
            return self._why_value(request)
        text, formula = self._statement(request, "the request")
        if self.result.status == "none":
            return self.everything()
        return self._why_statement(text, formula)

    def _why_statement(self, text: str, formula: Formula) -> Explanation:
        """Refute the statement or its negation: by pairings, else by steps, else by supposing."""
        solver, notes = self.solver, display.notes(self.puzzle.notes)
        holds = solver.allows(formula)
        if holds and solver.allows(Not(formula)):
            verdict = f'The clues do not settle "{text}": it is true in only some solutions.'
            return self._explanation([], [[verdict], notes])
        wrong, verdict = Not(formula) if holds else formula, f'"{text}" is {str(holds).lower()}'
        enough, steps, grounds = self._clues_against(wrong), tuple[Step, ...](), ""
        supposed = self._linked(wrong, enough)
        if enough[1:] and not supposed:
            steps, grounds = self._steps_against(wrong)
            if len(enough) <= _FEW_CLUES:
                fewer, their_grounds = self._with_only(enough, self.puzzle)._steps_against(wrong)
                if their_grounds and (not grounds or _length(fewer) < _length(steps)):
                    steps, grounds = fewer, their_grounds
            elif grounds:
                enough = self._clues_against(wrong, {n for step in steps for n in step.clues})
            supposed = [] if grounds else self._supposing(wrong, enough)
        numbers = [str(clue.number) for clue in enough]
        cause = f"clue{'s' if numbers[1:] else ''} {listed(numbers)}" if numbers else "the grid"
        ending = [f"{f'Since {grounds}, ' if grounds else ''}{verdict}. It follows from {cause}."]
        ending += [f"  {clue}" for clue in enough if len(enough) <= _FEW_CLUES]
        explanation = self._explanation([], [*supposed, ending, notes])
        return replace(explanation, steps=steps, mistakes=() if holds else (text,))

    def _clues_against(self, wrong: Formula, first: Container[int] = ()) -> list[ParsedClue]:
        """A minimal set of clues that refutes a formula.

        It prefers one clue alone, then pairings, and then the clues whose numbers are in `first`.
        """
        solver, clues, named = self.solver, self.puzzle.clues, set(unknowns(wrong))
        (lowered,) = solver.lower([wrong])

        def clash(chosen: list[int]) -> bool:
            return not solver.is_satisfiable([lowered, *(solver.clues[index] for index in chosen)])

        near = ([i] for i, clue in enumerate(clues) if not named.isdisjoint(unknowns(clue.formula)))
        if (needed := next(filter(clash, chain([[]], near)), None)) is None:
            order = [index for index, clue in enumerate(clues) if _paired(clue.formula)]
            if first or not (_paired(wrong) and clash(order)):
                order = sorted(
                    range(len(clues)), key=lambda index: clues[index].number not in first
                )
            needed = sorted(minimal_conflict(order, clash))
        return [clues[index] for index in needed]

    def _linked(self, wrong: Formula, clues: list[ParsedClue]) -> list[display.Block]:
        """The plainest refutation of a pairing: other pairings tie it to two of one category."""
        pairs = [_paired(wrong), *(_paired(clue.formula) for clue in clues)]
        values, named = list(dict.fromkeys(chain(*pairs))), self.wording.values
        # No clue is spare, so the pairs have no cycle, and this count means that they are joined.
        is_chain = clues and all(pairs) and len(values) == len(pairs) + 1
        alike = (pair for pair in combinations(values, 2) if pair[0].category == pair[1].category)
        if not (rivals := is_chain and next(alike, None)):
            return []
        supposed, *links = (" with ".join(named([v.variable]) for v in pair) for pair in pairs)
        steps = [
            f"Clue {clue.number} pairs {link}." for clue, link in zip(clues, links, strict=True)
        ]
        word = self.wording.place
        clash = f"{named(value.variable for value in rivals)} {PLACES.get(word, 'in')} one {word}"
        return [[*steps, f"So to pair {supposed} would put {clash}."]]

    def _steps_against(self, wrong: Formula) -> tuple[tuple[Step, ...], str]:
        """The steps to some facts that refute a formula, and those facts in words.

        With several solutions there may be none: a pairing can be wrong wherever it stands.
        """
        cells = self.cells
        premise = premises.of_clue(self.solver, cells, 0, self.solver.lower([wrong])[0])

        def settle(marks: list[Mark]) -> bool:
            return bool(premise.refutes(cells.left_by(marks), cells.consistent))

        steps = self._proof(self.ladder.board(), [])
        marks = [mark for step in steps for mark in step.concludes]
        if not settle(marks):
            return (), ""
        goals = minimal_conflict(marks, settle)
        grounds = self.wording.grounds(goals, premise.variables)
        return self._explanation(proof.behind(steps, goals)).steps, grounds

    def _supposing(self, wrong: Formula, clues: list[ParsedClue]) -> list[display.Block]:
        """The steps to a contradiction, once a formula is added to these clues."""
        puzzle = self.puzzle.with_clues(self.puzzle.notation.show(wrong))
        added = puzzle.clues[-1]
        steps = replace(self._with_only([*clues, added], puzzle).everything(), ending=()).blocks()
        return [[f'Suppose "{added.text}", and call that clue {added.number}.'], *steps]

    def _with_only(self, clues: list[ParsedClue], puzzle: Description) -> "Explainer":
        others = (clue.number for clue in puzzle.clues if clue not in clues)
        return Explainer(puzzle.without(*others), self.wording.place)

    def _why_value(self, name: str) -> Explanation:
        try:
            variable = self.puzzle.notation.value(name).variable
        except PuzzleError as error:
            raise PuzzleError(f"the request {error.message}") from None
        if self.result.status == "none":
            return self.everything()
        row, words = self.cells.row(variable), self.wording
        steps = self._proof(self.ladder.board(), [])
        houses = self._houses(variable)
        marks = [mark for step in steps for mark in step.concludes]
        notes = display.notes(self.puzzle.notes)
        if len(houses) == 1:
            goals = [mark for mark in marks if mark.holds and row >> mark.cell & 1]
            return self._explanation(proof.behind(steps, goals), [notes])
        goals = [mark for mark in marks if self.cells.ruled_out(mark) & row]
        options = f"{words.names[variable]} can {words.be_in} {words.houses(houses, 'or')}"
        ending = [[f"The clues run out here: {options}."], notes]
        return self._explanation(proof.behind(steps, goals), ending)

    def hint(self, known: Iterable[str | Clue]) -> Explanation:
        stated = [known] if isinstance(known, str | Clue) else known
        formulas = dict(self._statement(fact, "the known fact") for fact in stated)
        mistakes = self._mistakes(formulas)
        board, given = self._board([f for text, f in formulas.items() if text not in mistakes])
        before = board.placed
        steps = self._proof(board, given, stop_at_a_placement=self.result.status != "none")
        ending = []
        if self.result.status == "none":
            ending = ["The puzzle has no solution, so its steps lead to a contradiction."]
        elif not steps:
            is_solved = before.bit_count() == len(self.puzzle.grid.values)
            ending = ["The puzzle is solved." if is_solved else "The clues settle nothing more."]
        # A fact may be a mistake only because a clue was not read as the user reads it.
        notes = display.notes(self.puzzle.notes if mistakes else ())
        given_facts = facts(self.puzzle.grid, [*self.cells.pins, *given])
        return replace(
            self._explanation([], [ending, notes]),
            steps=narrated(steps[:1], self._new_wording(), given),
            known=given_facts,
            mistakes=tuple(mistakes),
            opening=[f'There is a mistake: "{fact}" cannot be right.' for fact in mistakes],
        )

    def _statement(self, stated: str | Clue, role: str) -> tuple[str, Formula]:
        text, notation = stated[:2] if isinstance(stated, Clue) else (stated, None)
        if not isinstance(text, str):
            raise PuzzleError(f'{role} {text!r} is not text. Write it like "milk = 3".')
        try:
            return text, self.puzzle.notation.parse(notation or text)
        except PuzzleError as error:
            raise PuzzleError(f"{role} {cite(text)} {error.message}") from None

    def _mistakes(self, known: dict[str, Formula]) -> list[str]:
        """Each fact that fits no solution along with the sound facts before it."""
        # Where the clues themselves clash, facts can only be held against one another.
        kept = [] if self.result.status == "none" else list(self.solver.clues)
        mistakes = []
        for text, lowered in zip(known, self.solver.lower(known.values()), strict=True):
            if self.solver.is_satisfiable([*kept, lowered]):
                kept.append(lowered)
            else:
                mistakes.append(text)
        return mistakes

    def _board(self, known: Sequence[Formula]) -> tuple[Board, list[Mark]]:
        """A board with the cells that the user's facts speak of, and nothing that follows."""
        board, given = self.ladder.board(), []
        own = Ladder.of(self.solver, self.solver.lower(known))
        start = own.board()
        for clue in own.clues:
            if found := own.from_clue(Rule.CLUE_ALONE, clue, self.cells.start, start):
                self.ladder.mark(board, found.placed, found.struck)
                given += proof.concluded([found])
        return board, list(dict.fromkeys(given))

    def _proof(
        self, board: Board, given: list[Mark], stop_at_a_placement: bool = False
    ) -> list[Inference]:
        before = board.placed

        def is_enough() -> bool:
            return stop_at_a_placement and board.placed != before

        Reasoner(self.ladder, self.false).reason(board, given, is_enough)
        found = proof.concluded(board.trail)
        goals = [mark for mark in found if mark.holds]
        if self.ladder.is_refuted(board):
            goals = [self.cells.contradiction]
        elif not is_enough():
            # Where the clues run out, the eliminations that no placement implies are results too.
            left = self.cells.left_by([*given, *goals])
            goals += [mark for mark in found if not mark.holds and left >> mark.cell & 1]
        return proof.prove(self.ladder, given, board.trail, goals)

    def _explanation(
        self, inferences: Sequence[Inference], ending: Sequence[display.Block] = ()
    ) -> Explanation:
        steps = list(narrated(inferences, self._new_wording()))
        if pins := facts(self.puzzle.grid, self.cells.pins):
            steps.insert(0, Step(self.wording.order(), Rule.ORDER, (), (), pins))
        unsettled: dict[str, dict[str, tuple[int, ...]]] = {}
        for category, name, variable in self.puzzle.grid.values:
            if len(houses := self._houses(variable)) > 1:
                unsettled.setdefault(category, {})[name] = tuple(house + 1 for house in houses)
        return Explanation(self.puzzle, self.result.status, tuple(steps), unsettled, ending)

    def _new_wording(self) -> Wording:
        return Wording(self.puzzle, self.cells, self.wording.place)

    def _houses(self, variable: int) -> list[int]:
        """Where a value is in some solution."""
        return members(self.cells.domain(~self.false, variable))


def _length(steps: Iterable[Step]) -> int:
    return sum(1 + _length(step.steps) for step in steps)


def _paired(formula: Formula) -> tuple[Value, ...]:
    """The two values that a formula puts together, if that is all that it says."""
    match formula:
        case Compare("=", Value() as first, Value() as second):
            return first, second
        case Not(Compare("!=", first, second)):
            return _paired(Compare("=", first, second))
    return ()
