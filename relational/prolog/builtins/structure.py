"""`functor/3` and its kin, where the kernel's `intrinsics` leave off."""

from functools import partial
from typing import Any

from relational.kernel import (
    NIL,
    Cell,
    Compound,
    Machine,
    Nil,
    Outcome,
    Pair,
    Struct,
    deref,
    make_list,
    spine,
)
from relational.prolog.errors import domain_error, error, resource_error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import MODED, attempts, core
from relational.prolog.runtime.residuals import waiting_goals
from relational.prolog.terms import compound, parts, struct

# The sizes of a cell as Python holds it, and of the pair that holds that in a list.
_BYTES_PER_VARIABLE = 256


def variables(machine: Machine, count: int) -> list[object]:
    """So many new variables, unless they would pass the memory limit."""
    if count * _BYTES_PER_VARIABLE > machine.memory_limit:
        raise resource_error(f"{count:,} variables would pass the memory limit (resource_error).")
    return [machine.fresh() for _ in range(count)]


def _built(name: object, args: list[object]) -> object:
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


@core.test("functor/3", iso=True, purity=MODED)
def functor(machine: Machine, term: object, name: object, arity: object) -> bool:
    if arguments.is_unbound(term):
        count = arguments.natural(arity)
        return machine.unify(term, _built(name, variables(machine, count)))
    found, args = _with_arguments(term)
    return machine.unify(name, found) and machine.unify(arity, len(args))


@core.test("=../2", iso=True, purity=MODED)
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
    return machine.unify(term, _built(found[0], found[1:]))


@core.builtin("arg/3", iso=True, purity=MODED)
def arg(machine: Machine, index: object, term: object, value: object) -> Outcome:
    args = parts(_compound(term))[1]
    if not arguments.is_unbound(index):
        n = arguments.natural(index)
        return 0 < n <= len(args) and machine.unify(value, args[n - 1])

    def attempt(n: int) -> bool:
        return machine.unify(value, args[n - 1]) and machine.unify(index, n)

    return attempts(machine, attempt, range(1, len(args) + 1))


def _compound(term: object) -> Compound:
    if not isinstance(term := deref(term), Compound):
        raise type_error("compound", term)
    return term


@core.test("compound_name_arguments/3")
def compound_name_arguments(machine: Machine, term: object, name: object, args: object) -> bool:
    if arguments.is_unbound(term):
        return machine.unify(term, compound(_name(name), arguments.items(args)))
    found, items = parts(_compound(term))
    return machine.unify(name, found) and machine.unify(args, make_list(items))


def _name(term: object) -> object:
    return deref(term) if isinstance(deref(term), Nil) else arguments.atom(term)


def _set_argument(
    is_undone: bool, machine: Machine, index: object, term: object, value: object
) -> bool:
    position = arguments.natural(index) - 1
    return machine.set_argument(_compound(term), position, value, is_undone)


core.test("setarg/3")(partial(_set_argument, True))
core.test("nb_linkarg/3")(partial(_set_argument, False))


@core.test("nb_setarg/3")
def nb_setarg(machine: Machine, index: object, term: object, value: object) -> bool:
    if waiting_goals(machine, value):
        problem = error(struct("type_error", "free_of_attvar", value))
        problem.message = "nb_setarg/3 cannot keep the constraints on a term. Use nb_setval/2."
        raise problem
    return _set_argument(False, machine, index, term, machine.copy(value))
