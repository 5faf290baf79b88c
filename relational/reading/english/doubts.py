"""Wordings with several readings are settled by solving: a puzzle is meant to have one solution."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.model.formula import Formula
from relational.puzzle.solve.solver import Houses
from relational.reading.english.lexicon.words import Unreadable
from relational.reading.english.semantics.discourse import (
    DENIES,
    EITHER_OR,
    LEFT_OF,
    Discourse,
    Doubt,
)

Choices = Mapping[Doubt, str]

# Each trial is one small solve, so this many take a few seconds at most.
_MOST_TRIALS = 256
_OUTCOMES = ("no solution", "one solution", "several solutions")


class Reading(NamedTuple):
    """What a clue means, given some choices."""

    choices: Choices
    formula: Formula


class Verdict(NamedTuple):
    """A formula for each clue, and for each doubt either a note or why it is `unsettled`."""

    formulas: Sequence[Formula]
    choices: Choices
    notes: dict[Doubt, str]
    unsettled: dict[Doubt, str]


def readings(context: Discourse, read: Callable[[], Formula], fixed: Choices) -> list[Reading]:
    """Each way to read a clue, with only those choices that make a difference to it."""
    found: list[Reading] = []
    faults: list[Unreadable] = []
    pending = [dict(fixed)]
    while pending:
        if len(found) + len(faults) > _MOST_TRIALS:
            raise Unreadable("can be read in too many ways")
        given = pending.pop(0)
        context.choices = made = dict(given)
        try:
            formula = read()
            found.append(Reading({d: made[d] for d in made if d not in fixed}, formula))
        except Unreadable as fault:
            faults.append(fault)
        for doubt in [doubt for doubt in made if doubt not in given]:
            pending += ({**given, doubt: option} for option in doubt.options[1:])
            given = {**given, doubt: made[doubt]}
    if not found:
        raise faults[0]
    live = [doubt for doubt in doubts_of([found]) if _matters(doubt, found)]
    return [Reading({d: o for d, o in choices.items() if d in live}, f) for choices, f in found]


def _matters(doubt: Doubt, found: Sequence[Reading]) -> bool:
    options = {reading.choices[doubt] for reading in found if doubt in reading.choices}
    return any(
        _meant(found, {**choices, doubt: option}) != formula
        for choices, formula in found
        for option in options
    )


def _by_habit(doubt: Doubt) -> Doubt:
    return Doubt(doubt.habit, doubt.options) if doubt.habit else doubt


def doubts_of(clues: Iterable[Sequence[Reading]]) -> list[Doubt]:
    return list(dict.fromkeys(d for clue in clues for reading in clue for d in reading.choices))


def _meant(clue: Sequence[Reading], choices: Choices) -> Formula | None:
    for reading in clue:
        if all(choices.get(doubt, option) == option for doubt, option in reading.choices.items()):
            return reading.formula
    return None


class Trials:
    """Solves a puzzle under choices. `solve` finds up to two solutions of the clues' formulas."""

    def __init__(
        self, clues: Sequence[Sequence[Reading]], solve: Callable[[Sequence[Formula]], list[Houses]]
    ) -> None:
        self._clues, self._solve = clues, solve
        self._doubts = doubts_of(clues)
        self._known: dict[tuple[Formula, ...], list[Houses]] = {}

    def verdict(self) -> Verdict:
        """The choices that give one solution or, if none do, those to which the wording leans.

        Every trial is solved to its end: a time limit around the call settles nothing.
        """
        leaning = {doubt: doubt.lean or doubt.options[0] for doubt in self._doubts}
        first = [clue[0].formula for clue in self._clues]
        if not 0 < len(leaning) <= _MOST_TRIALS:
            cause = f"more than {_MOST_TRIALS} wordings are in doubt. Use the notation."
            return Verdict(first, {}, {}, dict.fromkeys(leaning, cause))
        # An author words one category alike throughout, so that is tried first.
        # Mentions go their own ways only if nothing in their wording speaks for a category.
        tried = list(self._combinations(leaning, _by_habit))
        if not any(map(self._is_unique, tried)):
            tried += self._combinations(leaning, lambda d: _by_habit(d) if d.lean else d)
        unique = [choices for choices in tried if self._is_unique(choices)]
        scores = [sum(d.lean == choices[d] for d in choices if d.habit) for choices in unique]
        unique = [c for c, score in zip(unique, scores, strict=True) if score == max(scores)]
        unique.sort(key=lambda choices: sum(choices[d] != leaning[d] for d in choices))
        chosen = unique[0] if unique else leaning
        rivals = [choices for choices in unique if self._solved(choices) != self._solved(chosen)]
        open_doubts = [
            doubt
            for doubt in self._doubts
            if any(rival[doubt] != chosen[doubt] for rival in rivals)
            or not (unique or (doubt.lean and self._formulas(chosen)))
            or (doubt.is_verb and self._may_deny(doubt, [chosen] if unique else tried))
        ]
        unsettled = {doubt: self._complaint(doubt, chosen) for doubt in open_doubts}
        notes = {doubt: self._note(doubt, chosen) for doubt in self._doubts if not unsettled}
        return Verdict(self._formulas(chosen) or first, chosen, notes, unsettled)

    def _combinations(self, leaning: Choices, key: Callable[[Doubt], Doubt]) -> Iterator[Choices]:
        """Every way to choose, where doubts of one `key` go together. Verbs are left trusted."""
        free = list(dict.fromkeys(key(doubt) for doubt in leaning if not doubt.is_verb))
        if prod(len(doubt.options) for doubt in free) > _MOST_TRIALS:
            free = [doubt for doubt in free if not doubt.lean or doubt == EITHER_OR]
        if prod(len(doubt.options) for doubt in free) <= _MOST_TRIALS:
            for options in product(*(doubt.options for doubt in free)):
                picked = dict(zip(free, options, strict=True))
                yield {doubt: picked.get(key(doubt), option) for doubt, option in leaning.items()}

    def _may_deny(self, verb: Doubt, tried: Sequence[Choices]) -> bool:
        """An unknown verb is tried as a denial only to find out whether it can be trusted."""
        return any(
            self._is_unique(denial) and self._solved(denial) != self._solved(choices)
            for choices in tried
            for denial in [{**choices, verb: DENIES}]
        )

    def _formulas(self, choices: Choices) -> tuple[Formula, ...]:
        """Nothing, if some clue makes no sense under `choices`."""
        formulas = tuple(filter(None, (_meant(clue, choices) for clue in self._clues)))
        return formulas if len(formulas) == len(self._clues) else ()

    def _solved(self, choices: Choices) -> list[Houses]:
        if (formulas := self._formulas(choices)) not in self._known:
            self._known[formulas] = self._solve(formulas) if formulas else []
        return self._known[formulas]

    def _is_unique(self, choices: Choices) -> bool:
        return len(self._solved(choices)) == 1

    def _outcome(self, choices: Choices) -> str:
        return _OUTCOMES[len(self._solved(choices))]

    def _note(self, doubt: Doubt, chosen: Choices) -> str:
        option = chosen[doubt]
        if doubt.is_verb:
            return f'The unknown word {doubt.wording} is read as "goes with".'
        other = {**chosen, doubt: next(o for o in doubt.options if o != option)}
        otherwise = f"the other reading gives {self._outcome(other)}"
        if doubt.habit == LEFT_OF.habit:
            meaning = "directly next to it" if option == "adjacent" else "anywhere on that side"
            return f"A bare {doubt.wording} is read as {option} ({meaning}); {otherwise}."
        if doubt == EITHER_OR:
            if self._is_unique(chosen) and self._solved(other) == self._solved(chosen):
                return ""
            meaning = "two different people" if option == "exclusive" else "what may be one person"
            return (
                f'"Either ... or" and "neither ... nor" are read as naming {meaning}; {otherwise}.'
            )
        return f"The {doubt.wording} is taken to be {cite(option)}; {otherwise}."

    def _complaint(self, doubt: Doubt, chosen: Choices) -> str:
        if doubt.is_verb:
            return (
                f"the word {doubt.wording} is not known, and the solution depends on whether it "
                'means "has" or "does not have". Use one of those, or the notation (= or !=).'
            )
        if doubt == EITHER_OR:
            return (
                'the solution depends on whether "or" allows both. Add "or both" or "but not both".'
            )
        if doubt.habit == LEFT_OF.habit:
            anywhere, adjacent = (self._outcome({**chosen, doubt: o}) for o in doubt.options)
            return (
                f"a bare {doubt.wording} may mean adjacent ({adjacent}) or anywhere on "
                f"that side ({anywhere}). Settle it with --left-of adjacent or --left-of anywhere, "
                'or write "directly" or "somewhere".'
            )
        return (
            f"the clue can be read in more than one way: the {doubt.wording} may be "
            f"{' or '.join(map(cite, doubt.options))}, and solving does not settle which. "
            "Say which in the clue, or use the notation."
        )
