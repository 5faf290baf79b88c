"""Sorting, in the standard order of terms."""

from functools import cmp_to_key
from typing import Any

from relational.kernel import Compound, Machine, deref, make_list
from relational.prolog.errors import domain_error, error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import MODED, core
from relational.prolog.terms import compare, match, parts, struct

_IN_ORDER = cmp_to_key(compare)


def ordered(items: list[Any], keys: list[Any], order: str) -> list[Any]:
    """The items, sorted stably by their keys. A strict `order` keeps the first with each key."""
    if set(map(type, keys)) not in ({int}, {str}):
        keys = list(map(_IN_ORDER, keys))
    places = sorted(range(len(items)), key=keys.__getitem__, reverse=">" in order)
    if "=" not in order:
        places = [it for at, it in enumerate(places) if not at or keys[it] != keys[places[at - 1]]]
    return [items[place] for place in places]


def _key(position: int, item: object) -> object:
    if not isinstance(item, Compound):
        raise type_error("compound", item)
    args = parts(item)[1]
    if position > len(args):
        raise error(struct("existence_error", "argument", position, item))
    return deref(args[position - 1])


@core.test("sort/4", purity=MODED)
def sort_by(machine: Machine, key: object, order: object, term: object, out: object) -> bool:
    position, sign = arguments.natural(key), arguments.atom(order)
    if sign.removeprefix("@") not in ("<", "=<", ">", ">="):
        raise domain_error("order", order)
    items = arguments.items(term)
    keys = [_key(position, item) for item in items] if position else items
    return machine.unify(out, make_list(ordered(items, keys, sign)))


@core.test("sort/2", iso=True, purity=MODED)
def sort(machine: Machine, term: object, out: object) -> bool:
    return sort_by(machine, 0, "@<", term, out)


@core.test("msort/2", purity=MODED)
def msort(machine: Machine, term: object, out: object) -> bool:
    return sort_by(machine, 0, "@=<", term, out)


@core.test("keysort/2", iso=True, purity=MODED)
def keysort(machine: Machine, term: object, out: object) -> bool:
    for item in arguments.items(term):
        if not match(item, "-", 2):
            raise type_error("pair", item)
    return sort_by(machine, 1, "@=<", term, out)
