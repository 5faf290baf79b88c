"""Wordings with several readings are settled by solving: a puzzle is meant to have one solution."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.puzzle import Puzzle
from relational.reading.english.setting import DENIES, EITHER_OR, LEFT_OF, Doubt

Choices = Mapping[Doubt, str]

_MOST_READINGS = 64
_OUTCOMES = {"none": "no solution", "multiple": "several solutions", "unique": "one solution"}


class Trial(NamedTuple):
    choices: Choices
    outcome: str
    solution: str | None


def settle(
    doubts: Mapping[Doubt, int | None],
    read: Callable[[Choices], Puzzle],
    leanings: Counter[tuple[Doubt, str]],
) -> tuple[Choices, list[str]]:
    """The choices that give one solution, and notes that say so.

    Each doubt comes with its line. `leanings` decide between readings that each give one.
    Every reading is solved to the end: a time limit around the call stops it, and settles nothing.
    """
    if not doubts:
        return {}, []
    doubts = dict(sorted(doubts.items()))
    if prod(len(doubt.options) for doubt in doubts) > _MOST_READINGS:
        raise _unsettled(doubts, [])
    every = product(*(doubt.options for doubt in doubts))
    readings = [dict(zip(doubts, options, strict=True)) for options in every]
    trials = [_try(choices, read) for choices in readings]
    unique = [trial for trial in trials if trial.solution]
    scores = [sum(leanings[choice] for choice in trial.choices.items()) for trial in unique]
    unique = [trial for trial, score in zip(unique, scores, strict=True) if score == max(scores)]
    # An unknown verb is tried as a denial only to find out whether it can be trusted.
    trusting = [trial for trial in unique if DENIES not in trial.choices.values()]
    if trusting and len({trial.solution for trial in unique}) == 1:
        chosen = trusting[0]
    elif not unique and all(doubt == EITHER_OR or doubt.is_verb for doubt in doubts):
        chosen = trials[0]
    else:
        raise _unsettled(doubts, trials)
    notes = [_note(doubt, chosen, trials) for doubt in doubts]
    return chosen.choices, [note for note in notes if note]


def _try(choices: Choices, read: Callable[[Choices], Puzzle]) -> Trial:
    try:
        result = read(choices).solve()
    except PuzzleError:
        return Trial(choices, "no puzzle", None)
    solution = repr(result.solutions) if result.status == "unique" else None
    return Trial(choices, _OUTCOMES[result.status], solution)


def _note(doubt: Doubt, chosen: Trial, trials: Sequence[Trial]) -> str | None:
    if doubt.is_verb:
        return f'The unknown word {doubt.wording} is read as "goes with".'
    option = chosen.choices[doubt]
    rivals = [t for t in trials if {**t.choices, doubt: option} == chosen.choices and t != chosen]
    if all(rival[1:] == chosen[1:] for rival in rivals):
        return None
    otherwise = f"the other reading gives {rivals[0].outcome}"
    if doubt == LEFT_OF:
        meaning = "directly next to it" if option == "adjacent" else "anywhere on that side"
        return f'A bare "left of" or "right of" is read as {option} ({meaning}); {otherwise}.'
    if doubt == EITHER_OR:
        meaning = "two different people" if option == "exclusive" else "what may be one person"
        return f'"Either ... or" and "neither ... nor" are read as naming {meaning}; {otherwise}.'
    return f"The {doubt.wording} is taken to be {cite(option)}; {otherwise}."


def _may_deny(verb: Doubt, trials: Sequence[Trial]) -> bool:
    """True if some solution is the only one just when `verb` is read as a denial."""
    trusted = {trial.solution for trial in trials if trial.choices[verb] != DENIES}
    return any(trial.solution and trial.solution not in trusted for trial in trials)


def _unsettled(doubts: Mapping[Doubt, int | None], trials: Sequence[Trial]) -> PuzzleError:
    for doubt, line in doubts.items():
        if doubt.is_verb and (not trials or _may_deny(doubt, trials)):
            return PuzzleError(
                f"the word {doubt.wording} is not known, and the solution depends on whether it "
                'means "has" or "does not have". Use one of those, or the notation (= or !=).',
                line,
            )
    for doubt, line in doubts.items():
        if doubt not in (LEFT_OF, EITHER_OR) and not doubt.is_verb:
            return PuzzleError(
                f"the {doubt.wording} may be {' or '.join(map(cite, doubt.options))}, and the "
                "clues do not settle which. Say which in the clue, or use the notation.",
                line,
            )
    if LEFT_OF not in doubts:
        return PuzzleError(
            'the solution depends on whether "or" allows both. Add "or both" or "but not both".',
            doubts.get(EITHER_OR),
        )
    outcomes = {trial.choices[LEFT_OF]: trial.outcome for trial in reversed(trials)}
    return PuzzleError(
        f'a bare "left of" or "right of" may mean adjacent ({outcomes.get("adjacent")}) or '
        f"anywhere on that side ({outcomes.get('anywhere')}). Settle it with --left-of adjacent "
        'or --left-of anywhere, or write "directly" or "somewhere".',
        doubts[LEFT_OF],
    )
