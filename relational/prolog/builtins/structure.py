"""`functor/3` and its kin, and the type tests, where the kernel's `intrinsics` leave off."""

from __future__ import annotations

from functools import partial
from typing import Any, Final

from relational.kernel import NIL, Cell, Machine, Nil, Pair, Struct, deref, make_list, spine
from relational.prolog.errors import domain_error, resource_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import attempts
from relational.prolog.terms import compound, parts

# The sizes of a cell as Python holds it, and of the pair that holds that in a list.
_BYTES_PER_VARIABLE: Final = 256


def order(machine: Machine, sign: object, a: object, b: object) -> bool:
    if not isinstance(deref(sign), Cell):
        arguments.choice(sign, "order", ("<", "=", ">"))
    outcome = machine.compare(a, b)
    return machine.unify(sign, "<" if outcome < 0 else ">" if outcome else "=")


def does_not_unify(database: Any, machine: Machine, a: object, b: object) -> object:
    """The constraints that wake may refuse."""
    return database.user.call(("\\+", 1), [Struct("=", [a, b])])


def variables(machine: Machine, count: int) -> list[object]:
    """So many new variables, unless they would pass the memory limit."""
    if count * _BYTES_PER_VARIABLE > machine.memory_limit:
        raise resource_error(f"{count:,} variables would pass the memory limit (resource_error).")
    return [machine.fresh() for _ in range(count)]


def built(name: object, args: list[object]) -> object:
    name = deref(name)
    if isinstance(name, (Cell, Pair, Struct)):
        raise type_error("atomic", name)
    if args and not isinstance(name, (str, Nil)):
        raise type_error("atom", name)
    return compound(name, args) if args else name


def _with_arguments(term: object) -> tuple[Any, list[Any]]:
    """As `parts`, but `f()` is refused, since it would be taken for the atom."""
    name, args = parts(term)
    if not args and isinstance(deref(term), Struct):
        raise domain_error("compound_non_zero_arity", term)
    return name, args


def functor(machine: Machine, term: object, name: object, arity: object) -> bool:
    term, arity = deref(term), deref(arity)
    if isinstance(term, Cell):
        count = arity if isinstance(arity, int) and arity >= 0 else arguments.natural(arity)
        return machine.unify(term, built(name, variables(machine, count)))
    found, args = _with_arguments(term)
    return machine.unify(name, found) and machine.unify(arity, len(args))


def univ(machine: Machine, term: object, items: object) -> bool:
    if not isinstance(deref(term), Cell):
        name, args = _with_arguments(term)
        if not isinstance(end := spine(items)[1], (Cell, Nil)):
            raise type_error("list", end)
        return machine.unify(items, Pair(name, make_list(args)))
    found = arguments.items(items)
    if not found:
        raise domain_error("non_empty_list", NIL)
    if found[1:] and isinstance(found[0], (Pair, Struct)):
        raise type_error("atom", found[0])
    return machine.unify(term, built(found[0], found[1:]))


def arg(machine: Machine, index: object, term: object, value: object) -> object:
    index, term = deref(index), deref(term)
    if not isinstance(term, (Pair, Struct)):
        raise type_error("compound", term)
    args = term.args if isinstance(term, Struct) else [term.head, term.tail]
    if isinstance(index, int):
        return 0 < arguments.natural(index) <= len(args) and machine.unify(value, args[index - 1])
    if not isinstance(index, Cell):
        raise type_error("integer", index)
    return attempts(machine, partial(_is_at, machine, index, value), enumerate(args, 1))


def _is_at(machine: Machine, index: object, value: object, found: tuple[int, object]) -> bool:
    return machine.unify(value, found[1]) and machine.unify(index, found[0])
