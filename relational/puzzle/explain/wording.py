"""One sentence for each step of a proof."""

import re
from collections.abc import Iterable, Sequence, Sized

from relational.finite import members
from relational.puzzle.description import Description
from relational.puzzle.explain.cells import Cells
from relational.puzzle.explain.phrases import Phrases, listed
from relational.puzzle.explain.premises import (
    Both,
    CluePremise,
    HallViolator,
    Line,
    ListedClue,
    Premise,
)
from relational.puzzle.explain.proof import Inference, Refutation
from relational.puzzle.explain.rules import Rule

# Cases with more cells than this between them are no help in a sentence.
_SPELLED_CELLS = 6


class Wording(Phrases):
    """Words one explanation. It remembers which clues it has quoted, so as to quote each once."""

    def __init__(self, puzzle: Description, cells: Cells, word: str) -> None:
        super().__init__(puzzle, cells, word)
        self._quoted_clues: set[int] = set()

    def order(self) -> str:
        rows = self.houses(range(self.size))
        return f"There is no street, so make a row for each value of {self.grid.order_by}: {rows}."

    def told(self, step: Inference, placed: Iterable[int]) -> str:
        """A step, and what it means for the people. These cells were `placed` before it."""
        text = self._sentence(step)
        if about_people := self._about_people(step, placed):
            return f"{text} So {about_people}."
        return text

    def _about_people(self, step: Inference, placed: Iterable[int]) -> str:
        new = {cell for cell, holds in step.concludes if holds}
        names, phrases, parts = self.people.names, self.people.phrases, []
        # What the step's own clue says is no news.
        stated = step.premise.variables if isinstance(step.premise, CluePremise) else ()
        known = self.by_house(sorted({*placed, *new}))
        for house, arrivals in self.by_house(new).items():
            if (person := next((x for x in known[house] if x in names), None)) is not None:
                fresh = known[house] if person in arrivals else arrivals
                news = [x for x in fresh if x in phrases]
                if news and not {person, *news}.issubset(stated):
                    parts.append(f"{names[person]} {listed(phrases[x] for x in news)}")
        return listed(parts) if parts else ""

    def _sentence(self, step: Inference) -> str:
        match step.premise:
            case Refutation() as refutation:
                return self._supposition(refutation)
            case Line() if step.rule is Rule.LAST_PLACE:
                return self._last_place(step)
            case Line():
                return self._last_value(step)
            case HallViolator() as violator:
                return self._counting(step, violator)
            case Both(parts=(ListedClue() as one, ListedClue() as other)):
                variables = [*dict.fromkeys([*one.variables, *other.variables])]
                return self._since(step, variables, self._two_clues(step, one, other))
            case Both():
                return self._pair(step)
        clue = step.premise
        assert isinstance(clue, CluePremise)
        if likewise := self._likewise(step, clue):
            return likewise
        outcome = self.outcome(step.concludes)
        if step.rule is Rule.PAIR:
            outcome = f"{self._claim(step, clue)}, which {outcome}"
        return self._since(step, clue.variables, f"{self._quoted(clue)} {outcome}")

    def _likewise(self, step: Inference, clue: CluePremise) -> str:
        """One value follows another into a house, or out of some."""
        if not step.because or self.cells.contradiction in step.concludes or step.rule is Rule.PAIR:
            return ""
        (x, house), holds = divmod(step.concludes[0].cell, self.size), step.concludes[0].holds
        if len(clue.variables) != 2 or any(cell // self.size != x for cell, _ in step.concludes):
            return ""
        (other,) = set(clue.variables) - {x}
        grounds = self.grounds(step.because, clue.variables)
        if holds and grounds == self.has(house, [other]) and not self.pinned:
            return f"Since {grounds}, {self._quoted(clue)} puts {self.names[x]} there too."
        gone = self.houses(sorted(cell % self.size for cell, _ in step.concludes), "or")
        claim = f"{self.names[other]} cannot {self.be_in} {gone}"
        if not holds and re.fullmatch(rf"{re.escape(claim)}(?: \(taken by [^()]*\))?", grounds):
            return f"Since {grounds}, neither can {self.names[x]}, by {self._quoted(clue)}."
        return ""

    def _quoted(self, premise: Premise) -> str:
        clue = self.clues[premise.clues[0]]
        if clue.number in self._quoted_clues:
            return f"clue {clue.number}"
        self._quoted_clues.add(clue.number)
        return f'clue {clue.number} ("{clue.text.removesuffix(".")}")'

    def _since(self, step: Inference, variables: Sequence[int], claim: str) -> str:
        if grounds := self.grounds(step.because, variables):
            return f"Since {grounds}, {claim}."
        return f"{claim[0].upper()}{claim[1:]}."

    def _last_place(self, step: Inference) -> str:
        (variable,) = self.cells.variables(step.premise.scope)
        cell, holds = step.concludes[0]
        reasons = []
        if taken := self.by_house(mark.cell for mark in step.because if mark.holds):
            owners = self.values(x for values in taken.values() for x in values)
            if holds and len(taken) == self.size - 1 > 1:
                reasons.append(f"the other {self.place}s are taken")
            else:
                reasons.append(f"{self.houses(taken)} {_is(taken)} taken by {owners}")
        if struck := [mark.cell % self.size for mark in step.because if not mark.holds]:
            reasons.append(f"{self.houses(struck)} {_is(struck)} ruled out")
        left = self.houses([cell % self.size]) if holds else f"no {self.place}"
        if not reasons:
            return f"There is only {left} for {self.names[variable]}."
        return self._opening(
            f"{', and '.join(reasons)}, which leaves {left} for {self.names[variable]}."
        )

    def _last_value(self, step: Inference) -> str:
        first, house = divmod(members(step.premise.scope)[0], self.size)
        cell, holds = step.concludes[0]
        others = sorted({mark.cell // self.size for mark in step.because})
        left = self.names[cell // self.size] if holds else f"no {self.grid.values[first].category}"
        if not others:
            return f"There is only {left} for {self.houses([house])}."
        return self._opening(f"{self.cannot_have(house, others)}, which leaves {left}.")

    def _opening(self, sentence: str) -> str:
        """The sentence with a capital letter, which a row's own name may not be given."""
        if not self.pinned or sentence.startswith("the other rows"):
            return sentence[0].upper() + sentence[1:]
        return f"Now {sentence}"

    def _pair(self, step: Inference) -> str:
        assert isinstance(step.premise, Both)
        left = self.cells.left_by(step.because) & step.premise.scope
        variables = sorted(self.cells.variables(left))
        houses, outcome = self.houses(self.by_house(members(left))), self.outcome(step.concludes)
        if step.premise.parts[0].scope == self.cells.row(variables[0]):
            grounds = f"{self.values(variables)} can only {self.be_in} {houses}"
            return f"Since {grounds}, they fill both, which {outcome}."
        grounds = f"only {self.values(variables)} can still {self.be_in} {houses}"
        return f"Since {grounds}, both are needed there, which {outcome}."

    def _counting(self, step: Inference, violator: HallViolator) -> str:
        houses = self.houses(members(violator.houses(self.cells.left_by(step.because))), "or")
        return (
            f"Since {self.values(violator.variables)} can only {self.be_in} {houses}, "
            f"there are too few {self.place}s for these {len(violator.variables)} values."
        )

    def _claim(self, step: Inference, clue: CluePremise) -> str:
        """A clue needs a house for one of its values, though it does not say for which."""
        variable, house = divmod(step.concludes[0].cell, self.size)
        column = self.cells.left_by(step.because) & self.cells.column(variable, house)
        takers = sorted(self.cells.variables(column & clue.scope))
        return f"needs {self.houses([house])} for {self.values(takers, 'or')}"

    def _two_clues(self, step: Inference, one: ListedClue, other: ListedClue) -> str:
        """Try the cell: one clue then leaves few cases, and the other fits none of them."""
        if self.cells.contradiction in step.concludes:
            return f"{self._quoted(one)} and {self._quoted(other)} cannot both hold"
        (cell, _), *_ = step.concludes
        left = self.cells.left_by(step.because) & ~self.cells.rivals(cell)
        said = self.pinned | 1 << cell
        if not one.scope >> cell & 1:
            one, other = other, one
        for first, second in ((one, other), (other, one)):
            cases = [case.cells & ~said for case in first.cases(left)]
            if all(cases) and 0 < sum(map(int.bit_count, cases)) <= _SPELLED_CELLS:
                return (
                    f"trying {self.placing([cell])} fails: {self._quoted(first)} would put "
                    f"{self._cases(cases)}, and then {self._quoted(second)} could not hold"
                )
        outcome = self.outcome(step.concludes)
        return f"{self._quoted(one)} together with {self._quoted(other)} {outcome}"

    def _cases(self, cases: Iterable[int]) -> str:
        ways = [members(case) for case in cases]
        if all(len(way) == 1 for way in ways):
            return self.at([ways[0][0] // self.size], (way[0] % self.size for way in ways))
        return ", or ".join(map(self.placing, ways))

    def _supposition(self, refutation: Refutation) -> str:
        variable, house = divmod(refutation.supposed.cell, self.size)
        numbers = [str(self.clues[index].number) for index in refutation.clues]
        if len(numbers) > 1:
            cause = f"clues {listed(numbers)} lead"
        else:
            cause = f"clue {numbers[0]} leads" if numbers else "the grid leads"
        return (
            f"Suppose that {self.has(house, [variable])}: then {cause} to a contradiction, "
            f"so {self.names[variable]} cannot {self.be_in} {self.houses([house])}."
        )


def _is(subjects: Sized) -> str:
    return "is" if len(subjects) == 1 else "are"
