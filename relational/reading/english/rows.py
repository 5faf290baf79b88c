"""Whether a puzzle's rows are a street, and if not, which category puts them in order."""

from collections.abc import Sequence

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
from relational.reading.english.setting import Setting
from relational.reading.english.vocabulary import stem, words

_PLACES = frozenset(map(stem, words("place")))


def order_by(setting: Setting, formal: Sequence[Formula], clues: int) -> str | None:
    """The category that orders the rows. `formal` holds those of the `clues` given in notation."""
    is_english = len(formal) < clues
    for topic in setting.topics:
        # "House: 1, 2, 3" is the street itself. So is "lane", if clues say "next to" in no street.
        is_implied = setting.uses_street and not setting.has_street
        kinds = {"place", "floor", "rank", "sequence"} if is_implied else {"place"}
        if is_english and topic.kinds & kinds and topic.counts_houses:
            return topic.name
        if is_implied and topic.naming & _PLACES and topic.is_consecutive:
            return topic.name
    if setting.has_street or setting.uses_street or not is_english:
        return None
    if not all(map(_ignores_order, formal)):
        return None
    return next((topic for topic in setting.topics if topic.calendar), setting.topics[0]).name


def _ignores_order(formula: Formula) -> bool:
    """True if `formula` holds however the rows are ordered."""
    match formula:
        case Not(operand):
            return _ignores_order(operand)
        case Connective(_, operands):
            return all(map(_ignores_order, operands))
        case Alldiff() | Compare("=" | "!=") if all(
            isinstance(c, Value) for c in children(formula)
        ):
            return True
    return isinstance(formula, Compare) and all(
        isinstance(part, Measure) and isinstance(part.house, Value) for part in unknowns(formula)
    )
