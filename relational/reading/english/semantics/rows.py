"""Whether a puzzle's rows are a street, and if not, which category puts them in order."""

from collections.abc import Sequence

from relational.puzzle.model.clues import Question
from relational.puzzle.model.formula import (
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
from relational.reading.english.lexicon import stem
from relational.reading.english.lexicon.vocabulary import HOUSES, STREET, stems
from relational.reading.english.semantics.discourse import Discourse
from relational.reading.english.tagging import Tagged, Topic

_PLACES = stems("place")


def is_street(story: Sequence[str], clues: Sequence[Tagged], topics: Sequence[Topic]) -> bool:
    """True if the story has a row. "Four houses" are one unless the clues compare measures."""
    said = " . ".join(story).lower()
    is_placed = any(s.is_positional or s.is_ordinal for clue in clues for s in clue.symbols)
    is_placed |= not any(topic.calendar for topic in topics)
    return bool(STREET.search(said) or (is_placed and HOUSES.search(said)))


def order_by(context: Discourse, clues: Sequence[Formula]) -> str | None:
    """The category that orders the rows, or None for a street."""
    uses_street = not all(map(_ignores_order, clues))
    for topic in context.topics:
        # "House: 1, 2, 3" is the street itself. So is "lane", if clues say "next to" in no street.
        is_place = "place" in topic.kinds or topic.title[-1:] in (["position"], ["positions"])
        is_order = topic.kinds & {"floor", "rank", "sequence"} and uses_street != context.has_street
        is_numbered = "numbered" in topic.label and topic.is_consecutive and uses_street
        if is_numbered or ((is_place or is_order) and topic.counts_houses):
            return topic.name
        is_run = topic.naming & _PLACES and topic.is_consecutive
        # In "the four rooms are in a row", unlike a row of houses, each with so many rooms.
        is_told = topic.naming <= context.story and stem("house") not in context.story
        if uses_street and (is_told or not context.has_street) and is_run:
            return topic.name
    if context.has_street or uses_street:
        return None
    return next((topic for topic in context.topics if topic.calendar), context.topics[0]).name


def needs_street(question: Question) -> bool:
    if question.options:
        return not all(_ignores_order(formula) for _, formula in question.options)
    return isinstance(question.subject, int) or not question.asks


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
