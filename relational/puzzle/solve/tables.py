"""Tables of allowed numbers, derived by running an atom's goal over (1, ..., n).

An atom's *shape* is the atom with its unknowns replaced by numbered slots, so `red = dog - 1`
and `cat = tea - 1` have one shape, and share one table. An *axis* lists the numbers that a slot
can hold, and a table's rows are indices into its axes.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from itertools import product
from typing import Any

from relational.engine.terms.variables import anonymous
from relational.finite import Table
from relational.logic import ato, run
from relational.puzzle.errors import PuzzleError
from relational.puzzle.model import meaning
from relational.puzzle.model.formula import (
    Abs,
    Arithmetic,
    Atom,
    Call,
    Compare,
    Measure,
    Number,
    Value,
    constant,
    unknowns,
)
from relational.puzzle.model.grid import Grid

Axis = Sequence[int | Fraction]


def shape(atom: Atom, grid: Grid) -> tuple[Atom, list[Value | Measure]]:
    """An atom's shape, and the unknown that fills each slot."""
    slots: dict[Value | Measure, Value | Measure] = {}

    def blank(node: Any) -> Any:
        kind = type(node)
        if kind is Value:
            return slots.setdefault(node, _slot(len(slots)))
        if kind is Compare or kind is Arithmetic:
            return kind(node.operator, blank(node.left), blank(node.right))
        if kind is Abs:
            return Abs(blank(node.operand))
        if kind is Call:
            return node._replace(arguments=tuple(map(blank, node.arguments)))
        if kind is Measure:
            return own_number(node, grid) or slots.setdefault(node, Measure("", Number(len(slots))))
        return node

    return blank(atom), list(slots)


@cache
def _slot(index: int) -> Value:
    return Value("", "", index)


def own_number(measure: Measure, grid: Grid) -> Number | None:
    """`price($10)` is 10, wherever that house may be."""
    category, house = measure
    if isinstance(house, Value) and house.category == category:
        return constant(grid.scale(category)[house.variable % grid.size])
    return None


def derive(shape: Atom, axes: tuple[Axis, ...], size: int) -> Table:
    """The table of a shape on a street of `size` houses."""
    if not isinstance(shape, Call) or meaning.house_arguments(shape.relation):
        return _derive_built_in(shape, axes, size)
    # A user's relation is asked about each row in turn, since it may only work on numbers. Its
    # table is not kept, since its code or its facts may change.
    sizes = [len(axis) for axis in axes]
    rows = zip(product(*map(range, sizes)), product(*axes), strict=True)
    return Table(sizes, (row for row, numbers in rows if is_true(shape, numbers, size)))


@lru_cache(maxsize=256)
def _derive_built_in(shape: Atom, axes: tuple[Axis, ...], size: int) -> Table:
    terms = {slot: anonymous() for slot in unknowns(shape)}
    places = tuple(anonymous() for _ in axes)
    on_axes = map(ato, terms.values(), places, map(tuple, axes))
    answers = run(0, places, meaning.goal(shape, terms, size), *on_axes)
    rows = (tuple(place - 1 for place in answer) for answer in answers)
    return Table([len(axis) for axis in axes], rows)


def is_true(shape: Atom, numbers: Axis, size: int) -> bool:
    """Whether a shape's goal succeeds with these numbers in its slots."""
    terms = dict(zip(unknowns(shape), numbers, strict=True))
    try:
        return bool(run(1, (), meaning.goal(shape, terms, size)))
    except Exception as error:
        if isinstance(shape, Call) and not isinstance(error, TimeoutError):
            problem = f"{type(error).__name__}: {error}"
            raise PuzzleError(f"the relation {shape.name} raised {problem}") from error
        raise
