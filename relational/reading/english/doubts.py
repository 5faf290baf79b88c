"""What is in doubt is settled by solving: a puzzle is meant to have one solution.

A `Doubt` is a wording with several readings, each of which may be chosen. An `Omission` is a word
only ever read as "has". Its other readings are solved to find out whether that is safe.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, combinations, islice, product
from math import prod
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.model.formula import Compare, Connective, Formula, Value, walk
from relational.puzzle.solve.solver import Houses
from relational.reading.english.grammar.meanings import all_of, negation
from relational.reading.english.lexicon import Unreadable
from relational.reading.english.semantics.discourse import (
    EITHER_OR,
    LEFT_OF,
    NOT_LEFT_OF,
    Discourse,
    Doubt,
    Omission,
    Risk,
)
from relational.reading.lines import Line

Choices = Mapping[Doubt, str]
Formulas = Mapping[Line, Formula]
# Where an unknown word stands.
Uses = list[tuple[Line, Omission]]
# Up to two solutions of some formulas.
Solve = Callable[[tuple[Formula, ...]], list[Houses]]

# Each trial is one small solve, so this many take a few seconds at most.
_MOST_TRIALS = 256
_OUTCOMES = ("no solution", "one solution", "several solutions")


class Reading(NamedTuple):
    """What a clue means, given some choices."""

    choices: Choices
    formula: Formula


class Verdict(NamedTuple):
    """The choices made, with a note on each; or else why each doubt is `unsettled`."""

    choices: Choices
    notes: list[str]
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
    live = [doubt for doubt in doubts_of(found) if _matters(doubt, found)]
    return [Reading({d: o for d, o in choices.items() if d in live}, f) for choices, f in found]


def _matters(doubt: Doubt, found: Sequence[Reading]) -> bool:
    options = {reading.choices[doubt] for reading in found if doubt in reading.choices}
    return any(
        _meant(found, {**choices, doubt: option}) != formula
        for choices, formula in found
        for option in options
    )


def doubts_of(readings: Iterable[Reading]) -> list[Doubt]:
    return list(dict.fromkeys(doubt for reading in readings for doubt in reading.choices))


def _meant(clue: Sequence[Reading], choices: Choices) -> Formula | None:
    for reading in clue:
        if all(choices.get(doubt, option) == option for doubt, option in reading.choices.items()):
            return reading.formula
    return None


class Trials:
    """Solves a puzzle under each way to choose among its clues' readings."""

    def __init__(self, clues: Mapping[Line, Sequence[Reading]], solve: Solve) -> None:
        self._clues, self._solve = clues, solve
        self._doubts = doubts_of(reading for clue in clues.values() for reading in clue)

    def verdict(self, is_large: bool) -> Verdict:
        """The choices that give one solution or, if none do, the defaults.

        Every trial is solved to its end: a time limit around the call settles nothing.
        """
        if not 0 < len(self._doubts) <= _MOST_TRIALS:
            cause = f"more than {_MOST_TRIALS} wordings are in doubt. Use the notation."
            return Verdict({}, [], dict.fromkeys(self._doubts, cause))
        defaults = {doubt: doubt.default or doubt.options[0] for doubt in self._doubts}
        # If the ways are too many, defaults stay.
        tried = _combinations(self._doubts) or _combinations(
            [doubt for doubt in self._doubts if not doubt.default or doubt == EITHER_OR]
        )
        unique = [defaults | c for c in tried if len(self._solved(defaults | c)) == 1]
        unique = [c for c in unique if _has_one_side(c)] or unique
        unique.sort(key=lambda choices: sum(choices[d] != defaults[d] for d in choices))
        chosen = unique[0] if unique else defaults
        rivals = [choices for choices in unique if self._solved(choices) != self._solved(chosen)]
        if not is_large:  # One category may give one solution by chance, and another several.
            shared = [doubt for doubt in self._doubts if doubt.start is not None]
            others = ({**chosen, doubt: option} for doubt in shared for option in doubt.options)
            rivals += (choices for choices in others if unique and self._solved(choices)[1:])
        unsettled = {
            doubt: self._complaint(doubt, chosen)
            for doubt in self._doubts
            if any(rival[doubt] != chosen[doubt] for rival in rivals)
            or not (unique or (doubt.default and self.formulas(chosen)))
        }
        notes = [self._note(doubt, chosen) for doubt in self._doubts if not unsettled]
        return Verdict(chosen, list(filter(None, notes)), unsettled)

    def certain(self) -> Formulas:
        """What each clue says under any choices that have a solution at all."""
        tried = _combinations(self._doubts) if self._doubts else []
        possible = [self.formulas(choices) for choices in tried if self._solved(choices)]
        found = {}
        for line, clue in self._clues.items():
            meant = [each[line] for each in possible] or [reading.formula for reading in clue]
            options = tuple(dict.fromkeys(meant))
            found[line] = Connective("or", options) if options[1:] else options[0]
        return found

    def formulas(self, choices: Choices) -> Formulas:
        """Nothing, if some clue makes no sense under `choices`."""
        found = {line: f for line, clue in self._clues.items() if (f := _meant(clue, choices))}
        return found if len(found) == len(self._clues) else {}

    def _solved(self, choices: Choices) -> list[Houses]:
        formulas = self.formulas(choices)
        return self._solve(tuple(formulas.values())) if formulas else []

    def _outcome(self, choices: Choices) -> str:
        return _OUTCOMES[len(self._solved(choices))]

    def _note(self, doubt: Doubt, chosen: Choices) -> str:
        option = chosen[doubt]
        other = {**chosen, doubt: next(o for o in doubt.options if o != option)}
        otherwise = f"the other reading gives {self._outcome(other)}"
        if doubt in (LEFT_OF, NOT_LEFT_OF):
            meaning = "directly next to it" if option == "adjacent" else "anywhere on that side"
            return f"A bare {doubt.wording} is read as {option} ({meaning}); {otherwise}."
        if doubt == EITHER_OR:
            if len(self._solved(chosen)) == 1 and self._solved(other) == self._solved(chosen):
                return ""
            meaning = "two different people" if option == "exclusive" else "what may be one person"
            return (
                f'"Either ... or" and "neither ... nor" are read as naming {meaning}; {otherwise}.'
            )
        return f"The {doubt.wording} is taken to be {cite(option)}; {otherwise}."

    def _complaint(self, doubt: Doubt, chosen: Choices) -> str:
        if doubt == EITHER_OR:
            return (
                'the solution depends on whether "or" allows both. Add "or both" or "but not both".'
            )
        if doubt in (LEFT_OF, NOT_LEFT_OF):
            anywhere, adjacent = (self._outcome({**chosen, doubt: o}) for o in doubt.options)
            return (
                f"a bare {doubt.wording} may mean adjacent ({adjacent}) or anywhere on "
                f"that side ({anywhere}). Settle it with --left-of adjacent or --left-of anywhere, "
                'or write "directly" or "somewhere".'
            )
        return (
            f"the clue can be read in more than one way: the {doubt.wording} may be "
            f"{' or '.join(map(cite, doubt.options))}. Say which, or use the notation."
        )


def _combinations(doubts: Sequence[Doubt]) -> list[dict[Doubt, str]]:
    """Every way to choose. None if they are too many."""
    options = [doubt.options for doubt in doubts]
    if prod(map(len, options)) > _MOST_TRIALS:
        return []
    return [dict(zip(doubts, way, strict=True)) for way in product(*options)]


def _has_one_side(choices: Choices) -> bool:
    """True if "left of" means the same with and without "not"."""
    return len({choices[doubt] for doubt in (LEFT_OF, NOT_LEFT_OF) if doubt in choices}) < 2


def impossible(formulas: Formulas, solve: Solve) -> list[Line]:
    """Nobody writes a clue that is false by itself, so one that is has been misread."""
    return [
        line for line, formula in islice(formulas.items(), _MOST_TRIALS) if not solve((formula,))
    ]


def unsafe(
    formulas: Formulas, unknowns: Mapping[Line, Sequence[Omission]], solve: Solve, is_large: bool
) -> dict[Line, Omission]:
    """For each clue whose reading hangs on an unknown word, that word.

    A word is safe if the clues without such words say as much. Where the grid `is_large`, it is
    also safe if it picks out one row, or if to read it as "has not" leaves no other solution.
    """
    solved = solve(tuple(formulas.values())) if any(unknowns.values()) else []
    uses: dict[str, Uses] = {}
    for line, unknown in ((line, u) for line, own in unknowns.items() for u in own):
        if is_large and unknown.risk == Risk.DENIES:
            uses.setdefault(unknown.stem, []).append((line, unknown))
    # "The ship that sank in 1713" is one ship, as one that did not sink then would not be. A verb
    # must recur to be the puzzle's own: "the one who sold the cat" is one person too.
    trusted = {
        stem
        for stem, own in uses.items()
        if any(u.is_noun or (u.is_description and own[1:]) for _, u in own)
    }
    rest = [own for stem, own in uses.items() if stem not in trusted]
    if len(solved) == 1:
        if 2 ** len(rest) <= _MOST_TRIALS and all(
            solve(_without(formulas, [*chain(*group)])) in ([], solved)
            for size in range(len(rest))
            for group in combinations(rest, size + 1)
        ):
            trusted = set(uses)
        # Nor is a noun that is used once a row's, if its denial solves the puzzle just as well.
        rivals = {s: solve(_without(formulas, uses[s])) for s in trusted if not uses[s][1:]}
        trusted -= {stem for stem, rival in rivals.items() if len(rival) == 1 and rival != solved}
    suspects = [
        (line, unknown)
        for line, own in unknowns.items()
        for unknown in own
        if unknown.risk == Risk.SHIFTS
        or (unknown.risk == Risk.DENIES and unknown.stem not in trusted)
    ]
    doubted = dict(reversed(suspects))
    sure = [formula for line, formula in formulas.items() if line not in doubted]
    found = {
        line: unknown
        for trial, (line, unknown) in enumerate(doubted.items())
        if trial > _MOST_TRIALS or solve((*sure, negation(formulas[line])))
    }
    if found or not solved[1:]:
        return found
    # What a word may add, the other clues make up for only if they leave one solution.
    adding = ((line, u) for line, own in unknowns.items() for u in own if u.risk == Risk.ADDS)
    return dict(reversed([*suspects, *adding]))


def _without(formulas: Formulas, uses: Uses) -> tuple[Formula, ...]:
    """The clues, with each of `uses` read as "has not"."""
    found: list[Formula] = []
    for line, formula in formulas.items():
        denied = [unknown for at, unknown in uses if at == line]
        found += _denied(formula, denied) if denied else [formula]
    return tuple(found)


def _denied(formula: Formula, unknowns: Sequence[Omission]) -> list[Formula]:
    """What is left of `formula` if the values that the words bear on are somebody else's."""
    values = frozenset().union(*(unknown.values for unknown in unknowns))

    def is_touched(part: Formula) -> bool:
        return not values or any(isinstance(n, Value) and n in values for n in walk(part))

    match formula:
        case _ if not is_touched(formula):
            return [formula]
        case Connective("and", parts):
            return [rest for part in parts for rest in _denied(part, unknowns)]
        case Compare("=", Value(), Value()):
            return [negation(formula)]
        case Connective(_, parts) if not all(map(is_touched, parts)):
            denied = [_denied(part, unknowns) for part in parts]
            return [formula._replace(operands=tuple(map(all_of, denied)))] if all(denied) else []
    return [] if any(unknown.is_description for unknown in unknowns) else [negation(formula)]
