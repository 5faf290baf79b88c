"""Sorting, in the standard order of terms. The kernel does the common cases by itself."""

from functools import cmp_to_key, partial
from typing import Any

from relational.kernel import Compound, Machine, Pair, Struct, deref, make_list
from relational.prolog.errors import PrologError, domain_error, error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import MODED, core
from relational.prolog.terms import parts, struct

_ORDERS = ("@<", "@=<", "@>", "@>=", "<", "=<", ">", ">=")


def _ordered(machine: Machine, items: list[Any], keys: list[Any], order: str) -> list[Any]:
    """The items, sorted stably by their keys. A strict `order` keeps the first with each key."""
    keys = list(map(cmp_to_key(machine.compare), keys))
    places = sorted(range(len(items)), key=keys.__getitem__, reverse=">" in order)
    if "=" not in order:
        places = [p for n, p in enumerate(places) if not n or keys[p] != keys[places[n - 1]]]
    return [items[place] for place in places]


def _path(key: object) -> list[int]:
    """The positions that lead from an item to its key."""
    key = deref(key)
    steps: list[Any] = arguments.items(key) if isinstance(key, Pair) else [] if key == 0 else [key]
    for step in steps:
        if not isinstance(step, int):
            raise type_error("sort_key", key)
        if step < 1:
            raise domain_error("not_less_than_one", step)
    return steps


def _argument(position: int, item: object) -> object:
    if not isinstance(item, Compound):
        raise type_error("compound", item)
    args = parts(item)[1]
    if position > len(args):
        raise error(struct("existence_error", "argument", position, item))
    return deref(args[position - 1])


def _cycle(term: object) -> list[object]:
    """The items of a list that comes round to itself, or none if it does not."""
    pairs: dict[Pair, object] = {}
    while isinstance(term := deref(term), Pair) and term not in pairs:
        pairs[term], term = deref(term.head), term.tail
    return list(pairs.values()) if isinstance(term, Pair) else []


@core.test("sort/4", purity=MODED)
def sort_by(machine: Machine, key: object, order: object, term: object, out: object) -> bool:
    path, sign = _path(key), arguments.choice(order, "order", _ORDERS)
    keys = items = _items(term, sign)
    for position in path:
        keys = [_argument(position, key) for key in keys]
    return machine.unify(out, make_list(_ordered(machine, items, keys, sign)))


def _items(term: object, order: str) -> list[Any]:
    """A cyclic list has only so many different items, so an order that drops repeats takes it."""
    try:
        return arguments.items(term)
    except PrologError:
        if "=" in order or not (items := _cycle(term)):
            raise
        return items


def _sort(order: str, machine: Machine, term: object, out: object) -> bool:
    items = _items(term, order)
    return machine.unify(out, make_list(_ordered(machine, items, items, order)))


core.test("sort/2", iso=True, purity=MODED)(partial(_sort, "@<"))
core.test("msort/2", purity=MODED)(partial(_sort, "@=<"))


@core.test("keysort/2", iso=True, purity=MODED)
def keysort(machine: Machine, term: object, out: object) -> bool:
    pairs = arguments.items(term)
    for pair in pairs:
        if type(pair) is not Struct or pair.name != "-" or pair.arity != 2:
            raise type_error("pair", pair)
    keys = [deref(pair.arg(0)) for pair in pairs]
    return machine.unify(out, make_list(_ordered(machine, pairs, keys, "@=<")))
