"""Type tests, comparison, and `functor/3` and its kin.

Inner loops call them, so they are compiled. `inspection` gives them their names in Prolog.
"""

from __future__ import annotations

from functools import partial
from typing import Any, Final

from relational.kernel.machine import Machine
from relational.kernel.terms import (
    NIL,
    Cell,
    Nil,
    Pair,
    Struct,
    cells,
    deref,
    make_list,
    make_pair,
    substitute,
)
from relational.prolog.errors import domain_error, resource_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import attempts
from relational.prolog.terms import LONG_WALK, NUMBERS, compare, compound, parts

# The sizes of a cell, of the pair that holds it in a list, and of its stamp.
_BYTES_PER_VARIABLE: Final = 64 + 64 + 32
# Ground parts are looked for this deep in a term that is copied. It covers a lambda of a few goals.
_SHARING_DEPTH: Final = 6


def var(machine: Machine, term: object) -> bool:
    return isinstance(deref(term), Cell)


def nonvar(machine: Machine, term: object) -> bool:
    return not isinstance(deref(term), Cell)


def atom(machine: Machine, term: object) -> bool:
    return isinstance(deref(term), str)


def integer(machine: Machine, term: object) -> bool:
    return isinstance(deref(term), int)


def number(machine: Machine, term: object) -> bool:
    term = deref(term)
    return not isinstance(term, (Cell, Pair, Struct, str)) and isinstance(term, NUMBERS)


def atomic(machine: Machine, term: object) -> bool:
    return not isinstance(deref(term), (Cell, Pair, Struct))


def is_compound(machine: Machine, term: object) -> bool:
    return isinstance(deref(term), (Pair, Struct))


def same(machine: Machine, a: object, b: object) -> bool:
    return compare(a, b) == 0


def not_same(machine: Machine, a: object, b: object) -> bool:
    return compare(a, b) != 0


def before(machine: Machine, a: object, b: object) -> bool:
    return compare(a, b) < 0


def after(machine: Machine, a: object, b: object) -> bool:
    return compare(a, b) > 0


def not_before(machine: Machine, a: object, b: object) -> bool:
    return compare(a, b) >= 0


def not_after(machine: Machine, a: object, b: object) -> bool:
    return compare(a, b) <= 0


def order(machine: Machine, sign: object, a: object, b: object) -> bool:
    if not isinstance(deref(sign), Cell):
        arguments.choice(sign, "order", ("<", "=", ">"))
    outcome = compare(a, b)
    return machine.unify(sign, "<" if outcome < 0 else ">" if outcome else "=")


def does_not_unify(database: Any, machine: Machine, a: object, b: object) -> object:
    a, b = deref(a), deref(b)
    if not (isinstance(a, (Cell, Pair, Struct)) or isinstance(b, (Cell, Pair, Struct))):
        return not machine.same_atom(a, b)
    if machine.has_constraints():  # Those that wake may refuse.
        return database.user.call(("\\+", 1), [Struct("=", [a, b])])
    return machine.trial(a, b) is None


def renamed(machine: Machine, term: object) -> object:
    """A copy with new variables. It shares the large ground terms that a lambda often holds."""
    copies: dict[object, object] = {cell: machine.fresh() for cell in cells(term, machine.trail)}
    return _renamed(machine, term, copies, _SHARING_DEPTH)


def _renamed(machine: Machine, term: object, copies: dict[object, object], depth: int) -> object:
    term = deref(term)
    if not isinstance(term, (Cell, Pair, Struct)):
        return term
    if term not in copies:
        if not cells(term, machine.trail, 1):
            return term
        if isinstance(term, Struct) and depth:
            args = [_renamed(machine, arg, copies, depth - 1) for arg in term.args]
            copies[term] = Struct(term.name, args)
        else:
            copies[term] = substitute(term, copies.__getitem__)
    return copies[term]


def variables(database: Any, machine: Machine, count: int) -> list[object]:
    """So many new variables, unless they would pass the memory limit."""
    if count > LONG_WALK and count * _BYTES_PER_VARIABLE > database.flags["stack_limit"]:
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


def functor(database: Any, machine: Machine, term: object, name: object, arity: object) -> bool:
    term, arity = deref(term), deref(arity)
    if isinstance(term, Cell):
        count = arity if isinstance(arity, int) and arity >= 0 else arguments.natural(arity)
        return machine.unify(term, built(name, variables(database, machine, count)))
    found, args = _with_arguments(term)
    return machine.unify(name, found) and machine.unify(arity, len(args))


def univ(machine: Machine, term: object, items: object) -> bool:
    if not isinstance(deref(term), Cell):
        name, args = _with_arguments(term)
        return machine.unify(arguments.list_or_variable(items), make_pair(name, make_list(args)))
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
