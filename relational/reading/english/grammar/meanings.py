"""What the parts of a clue mean, and the formulas that are built from them."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from relational.puzzle.model.formula import (
    Arithmetic,
    Compare,
    Connective,
    Formula,
    Measure,
    Not,
    Number,
    Value,
)
from relational.reading.english.lexicon import Word
from relational.reading.english.semantics.comparisons import RowTest
from relational.reading.english.semantics.discourse import EITHER_OR, Discourse, House
from relational.reading.english.tagging import Symbol


class Claim(NamedTuple):
    """`given` is what a description takes for granted: "the Dane who drinks tea" does drink it."""

    formula: Formula
    given: tuple[Formula, ...] = ()
    lead: tuple[Word, ...] = ()


class Noun(NamedTuple):
    house: House
    symbol: Symbol
    given: tuple[Formula, ...] = ()
    is_loose: bool = False

    @property
    def lead(self) -> tuple[Word, ...]:
        return tuple(self.symbol.before)


class RowRelation(NamedTuple):
    holds: RowTest
    symbol: Symbol


class VerbPhrase(NamedTuple):
    """`lead` holds its opening words. It only says "is `noun`" if it has one."""

    test: Callable[[House], Formula]
    lead: tuple[Word, ...]
    given: tuple[Formula, ...] = ()
    noun: Noun | None = None


def given_by(parts: Iterable[Noun | VerbPhrase | Claim]) -> tuple[Formula, ...]:
    return tuple(formula for part in parts for formula in part.given)


def all_of(formulas: Iterable[Formula]) -> Formula:
    parts: list[Formula] = []
    for formula in formulas:
        match formula:
            case Connective("and", operands):
                parts += operands
            case _:
                parts.append(formula)
    return Connective("and", tuple(parts)) if len(parts) > 1 else parts[0]


def conjoined(a: Claim | None, b: Claim | None) -> Claim | None:
    return a and b and Claim(all_of([a.formula, b.formula]), given_by([a, b]), a.lead)


def negation(formula: Formula) -> Formula:
    match formula:
        case Compare("=", left, right):
            return Compare("!=", left, right)
        case Compare("!=", left, right):
            return Compare("=", left, right)
        case Not(operand):
            return operand
        case Connective("or", operands):
            return all_of(map(negation, operands))
    return Not(formula)


def same(a: House, b: House) -> Formula:
    return Compare("=", b, a) if isinstance(a, Number) else Compare("=", a, b)


def parity(house: House | Measure) -> Arithmetic:
    return Arithmetic("%", house, Number(2))


def are_rivals(a: House, b: House) -> bool:
    """Nobody writes that two values of one category are one, so such a reading is a misreading."""
    if isinstance(a, Value) and isinstance(b, Value):
        return a.category == b.category
    return isinstance(a, Number) and isinstance(b, Number)


def any_of(context: Discourse, options: list[Formula]) -> Formula:
    """In grid puzzles "either A or B" rules out both; elsewhere it may not."""
    sides = [side for option in options if isinstance(option, Compare) for side in option[1:]]
    others = [side for side in sides if sides.count(side) == 1 and isinstance(side, House)]
    cannot_both = len(others) == len(options) and all(are_rivals(others[0], o) for o in others)
    if len(options) == 2 and not cannot_both and context.choose(EITHER_OR) == "exclusive":
        return Connective("xor", tuple(options))
    return Connective("or", tuple(options))
