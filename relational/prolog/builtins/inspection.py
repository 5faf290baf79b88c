"""Type tests, comparison, and taking terms apart."""

from collections.abc import Callable
from fractions import Fraction

from relational.kernel import (
    NIL,
    Cell,
    Compound,
    CyclicTermError,
    Machine,
    Nil,
    Outcome,
    Struct,
    Unify,
    cells,
    deref,
    make_list,
    spine,
    substitute,
    variant,
)
from relational.prolog import arguments, running
from relational.prolog.builtins.numbers import variables
from relational.prolog.cycles import is_cyclic
from relational.prolog.database import Database
from relational.prolog.errors import domain_error, type_error
from relational.prolog.libraries import attempts, core
from relational.prolog.residuals import copy_with_goals
from relational.prolog.terms import NUMBERS, String, compare, compound, joined, parts, struct

core.makers["=", 2] = lambda database, args: Unify(*args)


def _is_a(types: type | tuple[type, ...]) -> Callable[[Machine, object], bool]:
    return lambda machine, term: isinstance(deref(term), types)


def _is_not_a(types: type | tuple[type, ...]) -> Callable[[Machine, object], bool]:
    return lambda machine, term: not isinstance(deref(term), types)


def _is_ordered(*orders: int) -> Callable[[Machine, object, object], bool]:
    return lambda machine, a, b: compare(a, b) in orders


for _indicator, _test in {
    "var/1": _is_a(Cell),
    "nonvar/1": _is_not_a(Cell),
    "atom/1": _is_a(str),
    "number/1": _is_a(NUMBERS),
    "integer/1": _is_a(int),
    "float/1": _is_a(float),
    "rational/1": _is_a((int, Fraction)),
    "string/1": _is_a(String),
    "atomic/1": _is_not_a((Cell, Compound)),
    "compound/1": _is_a(Compound),
    "callable/1": _is_a((str, Compound)),
    "==/2": _is_ordered(0),
    "\\==/2": _is_ordered(-1, 1),
    "@</2": _is_ordered(-1),
    "@>/2": _is_ordered(1),
    "@=</2": _is_ordered(-1, 0),
    "@>=/2": _is_ordered(0, 1),
    "ground/1": lambda machine, term: not cells(term, machine.trail),
    "cyclic_term/1": lambda machine, term: is_cyclic(term),
    "acyclic_term/1": lambda machine, term: not is_cyclic(term),
    "?=/2": lambda machine, a, b: not machine.trial(a, b),
    "=@=/2": lambda machine, a, b: variant_key(a) == variant_key(b),
    "\\=@=/2": lambda machine, a, b: variant_key(a) != variant_key(b),
    "term_variables/2": lambda machine, term, out: machine.unify(out, make_list(cells(term))),
    "copy_term_nat/2": lambda machine, term, out: machine.unify(out, machine.copy(term)),
}.items():
    core.test(_indicator)(_test)  # type: ignore[type-var]


@core.test("is_list/1")
def is_list(machine: Machine, term: object) -> bool:
    try:
        return isinstance(spine(term)[1], Nil)
    except CyclicTermError:
        return False


@core.builtin("\\=/2", stateful=True)
def does_not_unify(database: Database, machine: Machine, a: object, b: object) -> Outcome:
    bindings = machine.trial(a, b)
    if bindings and any(cell.attributes for cell, _ in bindings):
        return database.call(("\\+", 1), [struct("=", a, b)])
    return bindings is None


@core.test("compare/3")
def compare_(machine: Machine, order: object, a: object, b: object) -> bool:
    if not arguments.is_unbound(order) and arguments.atom(order) not in ("<", "=", ">"):
        raise domain_error("order", order)
    return machine.unify(order, "=><"[compare(a, b)])


def variant_key(term: object) -> object:
    """A key that terms share if they differ only in which variables they have."""
    # Copying finds any cycle. To the kernel's key, 1 and 1.0 are the same.
    key = variant([substitute(term, lambda cell: cell)])
    return key, tuple(isinstance(part, float) for part in key)


@core.test("unify_with_occurs_check/2")
def unify_with_occurs_check(machine: Machine, a: object, b: object) -> bool:
    return machine.unify(a, b) and not is_cyclic(a)


@core.test("subsumes_term/2")
def subsumes_term(machine: Machine, general: object, specific: object) -> bool:
    start = machine.mark()
    own = cells(specific)
    holds = machine.unify(general, specific)
    images = set(map(deref, own))
    machine.restore(start)
    return holds and len(images) == len(own) and all(isinstance(it, Cell) for it in images)


def _built(name: object, args: list[object]) -> object:
    name = deref(name)
    if isinstance(name, (Cell, Compound)):
        raise type_error("atomic", name)
    if args and not isinstance(name, (str, Nil)):
        raise type_error("atom", name)
    return compound(name, args) if args else name


def _compound_parts(term: object) -> tuple[object, list[object]]:
    if not isinstance(deref(term), Compound):
        raise type_error("compound", term)
    return parts(term)


@core.test("functor/3", stateful=True)
def functor(
    database: Database, machine: Machine, term: object, name: object, arity: object
) -> bool:
    if arguments.is_unbound(term):
        args = variables(database, machine, arguments.natural(arity))
        return machine.unify(term, _built(name, args))
    found, args = parts(term)
    return machine.unify(name, found) and machine.unify(arity, len(args))


@core.builtin("arg/3")
def arg(machine: Machine, index: object, term: object, value: object) -> Outcome:
    args = _compound_parts(term)[1]

    def attempt(position: int) -> bool:
        return machine.unify(value, args[position - 1]) and machine.unify(index, position)

    if arguments.is_unbound(index):
        return attempts(machine, attempt, range(1, len(args) + 1))
    return 0 < (position := arguments.integer(index)) <= len(args) and attempt(position)


@core.test("=../2")
def univ(machine: Machine, term: object, items: object) -> bool:
    if not arguments.is_unbound(term):
        name, args = parts(term)
        return machine.unify(items, make_list([name, *args]))
    if not (found := arguments.items(items)):
        raise domain_error("non_empty_list", NIL)
    return machine.unify(term, _built(found[0], found[1:]))


@core.test("compound_name_arguments/3")
def compound_name_arguments(machine: Machine, term: object, name: object, args: object) -> bool:
    if arguments.is_unbound(term):
        return machine.unify(term, compound(arguments.atom(name), arguments.items(args)))
    found, items = _compound_parts(term)
    return machine.unify(name, found) and machine.unify(args, make_list(items))


@core.builtin("copy_term/2 duplicate_term/2", stateful=True)
def copy_term(database: Database, machine: Machine, term: object, out: object) -> Outcome:
    if not machine.has_constraints():
        return machine.unify(out, machine.copy(term))
    copy, goals = copy_with_goals(database, machine, term)
    return running.call(database, machine, joined(",", [*spine(goals)[0], struct("=", out, copy)]))


@core.test("copy_term/3", stateful=True)
def copy_term_(
    database: Database, machine: Machine, term: object, out: object, goals: object
) -> bool:
    return all(map(machine.unify, (out, goals), copy_with_goals(database, machine, term)))


@core.test("numbervars/3,1")
def numbervars(machine: Machine, term: object, start: object = 0, end: object = None) -> bool:
    first, unbound = arguments.integer(start), cells(term)
    for number, cell in enumerate(unbound, first):
        machine.bind(cell, Struct("$VAR", [number]))
    return end is None or machine.unify(end, first + len(unbound))
