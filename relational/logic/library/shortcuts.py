"""What the list relations do with a list that is known.

Each function takes the machine, the procedure with the relation's clauses, and its terms. It calls
that procedure, unless it has a quicker way to the same answers. Sets, ranges and arrays are read as
lists here.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Final

from relational.engine.constraints.domains import InSet, as_domain, contains, domain_of, is_integer
from relational.engine.constraints.element import Element
from relational.engine.constraints.ends import is_open
from relational.engine.context import context_of
from relational.engine.terms.border import Border, model_of
from relational.engine.terms.numbers import MEETINGS, integer
from relational.engine.terms.values import members
from relational.kernel import (
    Call,
    Cell,
    Machine,
    Nil,
    Pair,
    Procedure,
    Test,
    cells,
    chain,
    compile_clause,
    deref,
    end_of,
    is_fixed,
    make_list,
    spine,
    variant,
)

# A list this long is indexed, as facts are, from the second time that it or its tail is searched.
LONG: Final = 32
# The index is dropped once it has this many items, which take about 100 MB.
_MAX_INDEXED: Final = 2**18


def _listed(machine: Machine, term: object, ordered: bool = True) -> object:
    """A list, with any other collection that it ends in read out. A range is left to unify."""
    end = end_of(term)
    if isinstance(end, (Nil, Cell, str, int)) or isinstance(model_of(end), range):
        return term
    border = Border(machine)
    items = members(border.outward(end), ordered)
    return term if items is None else make_list(spine(term)[0], border.inward(tuple(items)))


def on_lists(*positions: int) -> Callable[..., Any]:
    """The shortcut of a relation that has none, and has lists at these positions."""

    def call(machine: Machine, procedure: Procedure, *terms: Any) -> Call:
        args = list(terms)
        for position in positions:
            args[position] = _listed(machine, args[position])
        return Call(procedure, args)

    return call


def member(machine: Machine, procedure: Procedure, x: object, items: object) -> object:
    x, items = deref(x), deref(items)
    if indexed := _indexed(machine, items):
        index, start = indexed
        if not (start and isinstance(x, Cell)):
            at = machine.fresh()
            return chain([Call(index, [x, at]), Test(_is_after, [at, start - 1])])
    if type(items) is Pair or not isinstance(numbers := model_of(items), range):
        return Call(procedure, [x, _listed(machine, items, False)])
    if isinstance(x, Cell):
        return _each(machine, x, numbers)
    return contains(numbers, x)


def _each(machine: Machine, x: Cell, numbers: Iterable[int]) -> Iterator[bool]:
    for number in numbers:
        yield machine.unify(x, number)


def precedes(machine: Machine, procedure: Procedure, a: object, b: object, items: object) -> object:
    indexed = None if cells(a, 1) else _indexed(machine, deref(items))
    if indexed is None:
        return Call(procedure, [a, b, _listed(machine, items)])
    first, second = machine.fresh(), machine.fresh()
    return chain(
        [
            Call(indexed[0], [a, first]),
            Test(_is_after, [first, indexed[1] - 1]),
            Call(indexed[0], [b, second]),
            Test(_is_after, [second, first]),
        ]
    )


def _is_long(items: object) -> bool:
    for _ in range(LONG):
        if not isinstance(items, Pair):
            return False
        items = items.tail
    return True


def _indexed(machine: Machine, items: object) -> tuple[Procedure, int] | None:
    """The items of a list that ends as this one does, with their positions; and where it starts."""
    if not (isinstance(items, Pair) and is_fixed(items) and _is_long(items)):
        return None
    known: dict[Pair, Any] = context_of(machine).cache.setdefault(_indexed, {})
    if known.get(items) is not None:
        return known[items]  # type: ignore[no-any-return]
    if len(known) >= _MAX_INDEXED:
        known.clear()
    is_first = items not in known
    known[items] = None
    if isinstance(items.tail, Pair):
        known.setdefault(items.tail, None)
    if is_first or not isinstance(end_of(items), Nil):
        return None
    procedure = Procedure("membero", 2)
    rest: object = items
    while isinstance(rest, Pair):
        known[rest] = procedure, procedure.count
        procedure.add(compile_clause([rest.head, procedure.count], []))
        rest = rest.tail
    return procedure, 0


def _is_after(machine: Machine, position: object, other: object) -> bool:
    return _number(position) > _number(other)


def may_be_beyond(machine: Machine, wanted: object, count: object) -> bool:
    wanted, reached = deref(wanted), deref(count)
    assert isinstance(reached, int)
    if isinstance(wanted, Cell):
        values = domain_of(machine, wanted)
        return values is None or values.high > reached
    number = integer(wanted)
    return number is not None and number > reached


def count(machine: Machine, procedure: Procedure, items: object, n: object, before: Any) -> object:
    known, end = spine(_listed(machine, items, False))
    numbers = model_of(end)
    if isinstance(numbers, range):
        return machine.unify(n, _number(before) + len(known) + len(numbers))
    if is_open(machine, end):
        return Call(procedure, [items, n, before])
    return isinstance(end, (Nil, Cell)) and machine.unify(n, _number(before) + len(known))


def _number(term: object) -> int:
    number = deref(term)
    assert isinstance(number, int)
    return number


def index(
    machine: Machine, procedure: Procedure, at: object, items: object, x: object, first: Any
) -> object:
    wanted, position = integer(deref(at)), _number(first)
    items = deref(items)
    if wanted is not None:
        while position < wanted and isinstance(items, Pair):
            items, position = deref(items.tail), position + 1
        if position == wanted and isinstance(items, Pair):
            return machine.unify(x, items.head)
        numbers: Any = model_of(items)
        if isinstance(numbers, range) and position <= wanted:
            return any(machine.unify(x, item) for item in numbers[wanted - position :][:1])
    items = _listed(machine, items)
    if position == 0 and domain_of(machine, at):
        known, end = spine(items)
        is_number = isinstance(deref(x), Cell) or is_integer(machine, x)
        if is_number and isinstance(end, Nil) and all(is_integer(machine, y) for y in known):
            return Element.post(machine, at, items, x)
    return Call(procedure, [at, items, x, position])


def permutation(machine: Machine, procedure: Procedure, a: object, b: object, *rest: Any) -> object:
    a, b = _listed(machine, a), _listed(machine, b)
    (ours, our_end), (theirs, their_end) = spine(a), spine(b)
    if is_open(machine, our_end):
        return Call(procedure, [b, a, *rest])
    if isinstance(our_end, (Nil, Cell)) and isinstance(their_end, (Nil, Cell)):
        is_closed = not is_open(machine, their_end)
        if len(theirs) > len(ours) or (is_closed and len(theirs) < len(ours)):
            return False
        if is_closed and not cells(make_list(ours + theirs)):
            meetings = MEETINGS.count
            counts = [Counter([variant([item]) for item in items]) for items in (ours, theirs)]
            # A computed number must really be unified, to become the one that it equals.
            if not (is_same := counts[0] == counts[1]) or MEETINGS.count == meetings:
                return is_same
    return Call(procedure, [a, b, *rest])


def each_in_domain(
    machine: Machine, procedure: Procedure, terms: object, integers: object
) -> object:
    domain = as_domain(machine, integers)
    items, end = spine(_listed(machine, terms, False))
    return all(InSet.post(machine, item, domain) for item in items) and Call(
        procedure, [end, domain]
    )
