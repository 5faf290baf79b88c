"""`library(clpfd)`: its predicates' arguments, checked and handed to `relational.prolog.clpfd`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from relational.engine.constraints.domains import in_set, set_of
from relational.engine.constraints.interval_sets import INTEGERS
from relational.kernel import (
    NIL,
    Arithmetic,
    Cell,
    Instruction,
    Machine,
    Outcome,
    Solves,
    Struct,
    Test,
    deref,
)
from relational.prolog.clpfd import combinatorial, goals, labelling, notation
from relational.prolog.clpfd.notation import variable
from relational.prolog.errors import domain_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import MODED, Library, keys_in
from relational.prolog.syntax.operators import CLPFD
from relational.prolog.terms import struct

library = Library("clpfd.pl", operators=CLPFD, purity=MODED)

# As the kernel knows them. It works out what has only integers, or one unknown addend, by itself.
_SIGNS = {"#=": "==", "#\\=": "!=", "#<": "<", "#=<": "<=", "#>": ">", "#>=": ">="}


def _comparison(name: str, database: object, args: list[Any]) -> Instruction:
    solves = Solves.ADDEND if name == "#=" else Solves.NOTHING
    return Arithmetic(partial(notation.compare, name), args, _SIGNS[name], solves)


def _connective(name: str, database: object, args: list[Any]) -> Instruction:
    return Test(lambda machine, *sides: notation.holds(machine, struct(name, *sides)), args)


def _qualified(goal: Callable[..., object], machine: Machine, *args: Any) -> object:
    """That a variable is an integer goes without saying, if a propagator says so."""
    is_bare = goal is goals.GOALS[in_set] and args[1] is INTEGERS
    if is_bare and any(it.function in goals.GOALS for it in machine.watchers(args[0])):
        return "true"
    return struct(":", "clpfd", goal(*args))


for _name in _SIGNS:
    library.instruction(f"{_name}/2")(partial(_comparison, _name))
for _name, _arity in keys_in(r"#<==>/2 #==>/2 #<==/2 #\//2 #/\/2 #\/1,2"):
    library.instruction(f"{_name}/{_arity}")(partial(_connective, _name))
library.builtin("labeling/2")(labelling.labeling)
library.residuals |= {it: partial(_qualified, goal) for it, goal in goals.GOALS.items()}


def _variables(machine: Machine, terms: object) -> Struct:
    return Struct("", [variable(machine, it) for it in arguments.items(terms)])


@library.test("in/2")
def in_(machine: Machine, x: object, domain: object) -> bool:
    set_of(machine, x)
    return in_set(machine, x, notation.domain(domain))


@library.test("ins/2")
def ins(machine: Machine, xs: object, domain: object) -> bool:
    terms, values = _variables(machine, xs), notation.domain(domain)
    return all(in_set(machine, it, values) for it in terms.args)


@library.test("all_different/1")
def all_different(machine: Machine, xs: object) -> bool:
    terms = _variables(machine, xs)
    return combinatorial.all_different(machine, terms, terms)


@library.test("all_distinct/1")
def all_distinct(machine: Machine, xs: object) -> bool:
    terms = _variables(machine, xs)
    return combinatorial.all_distinct(machine, terms, terms, 0)


@library.test("scalar_product/4")
def scalar_product(machine: Machine, ks: object, xs: object, name: object, total: object) -> bool:
    factors = list(map(arguments.integer, arguments.items(ks)))
    terms = _variables(machine, xs).args
    if arguments.goal(name)[0] not in [(it, 0) for it in _SIGNS]:
        raise domain_error("scalar_product_relation", name)
    whole: object = 0
    for factor, term in zip(factors, terms, strict=False):
        whole = struct("+", whole, struct("*", factor, term))
    is_paired = len(factors) == len(terms)
    return is_paired and notation.compare(arguments.atom(name), machine, whole, total)


@library.test("element/3")
def element(machine: Machine, index: object, xs: object, x: object) -> bool:
    terms = _variables(machine, xs)
    if not in_(machine, index, struct("..", 1, len(terms.args))):
        return False
    return combinatorial.element(machine, index, terms, variable(machine, x))


@library.test("tuples_in/2")
def tuples_in(machine: Machine, tuples: object, relation: object) -> bool:
    each = [_variables(machine, it) for it in arguments.items(tuples)]
    rows = notation.rows_of(relation)
    return all(
        combinatorial.table(machine, it, tuple(r for r in rows if len(r) == len(it.args)), -1)
        for it in each
    )


@library.test("zcompare/3")
def zcompare(machine: Machine, order: object, x: object, y: object) -> bool:
    return combinatorial.ordered(machine, order, variable(machine, x), variable(machine, y))


@library.test("$connected/1")
def connected(machine: Machine, xs: object) -> bool:
    return combinatorial.connected(machine, _variables(machine, xs))


@library.test("$cardinality/3")
def cardinality(machine: Machine, xs: object, keys: object, counts: object) -> bool:
    terms, numbers = _variables(machine, xs), _variables(machine, counts)
    return combinatorial.cardinality(machine, terms, tuple(arguments.items(keys)), numbers)


@library.builtin("label/1")
def label(machine: Machine, xs: object) -> Outcome:
    return labelling.labeling(machine, NIL, xs)


@library.test("fd_var/1")
def fd_var(machine: Machine, x: object) -> bool:
    return isinstance(x := deref(x), Cell) and machine.restriction(x) is not None


@library.test("fd_inf/2")
def fd_inf(machine: Machine, x: object, end: object) -> bool:
    return machine.unify(end, goals.end_term(set_of(machine, x).bounds()[0]))


@library.test("fd_sup/2")
def fd_sup(machine: Machine, x: object, end: object) -> bool:
    return machine.unify(end, goals.end_term(set_of(machine, x).bounds()[1]))


@library.test("fd_size/2")
def fd_size(machine: Machine, x: object, size: object) -> bool:
    count = set_of(machine, x).size
    return machine.unify(size, "sup" if count < 0 else count)


@library.test("fd_dom/2")
def fd_dom(machine: Machine, x: object, domain: object) -> bool:
    return machine.unify(domain, goals.domain_term(set_of(machine, x)))
