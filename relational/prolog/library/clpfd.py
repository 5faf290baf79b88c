"""`library(clpfd)`: its predicates' arguments, checked and handed to `relational.prolog.clpfd`."""

from functools import partial
from typing import Any

from relational.engine.constraints import all_different as different
from relational.engine.constraints.base import clpfd, unbound
from relational.engine.constraints.cardinality import Cardinality
from relational.engine.constraints.circuit import PrologCircuit
from relational.engine.constraints.domains import (
    InSet,
    IntegerConstraint,
    as_integer,
    domain_term,
    end_term,
    in_set,
    set_of,
)
from relational.engine.constraints.element import PrologElement
from relational.engine.constraints.interval_sets import IntervalSet
from relational.engine.constraints.linear import form_of, post_linear
from relational.engine.constraints.table import TuplesIn
from relational.kernel import (
    NIL,
    Arithmetic,
    Cell,
    Instruction,
    Machine,
    Outcome,
    Solves,
    Store,
    Test,
    deref,
    make_list,
)
from relational.prolog.clpfd import labelling, notation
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


for _name in _SIGNS:
    library.instruction(f"{_name}/2")(partial(_comparison, _name))
for _name, _arity in keys_in(r"#<==>/2 #==>/2 #<==/2 #\//2 #/\/2 #\/1,2"):
    library.instruction(f"{_name}/{_arity}")(partial(_connective, _name))
library.builtin("labeling/2")(labelling.labeling)


def _variables(machine: Machine, terms: object) -> list[object]:
    return [variable(machine, term) for term in arguments.items(terms)]


def _values(machine: Machine, x: object) -> IntervalSet:
    x = deref(x)
    return set_of(machine, x if isinstance(x, Cell) else as_integer(x))


@library.test("in/2")
def in_(machine: Machine, x: object, domain: object) -> bool:
    _values(machine, x)
    return in_set(machine, x, notation.domain(domain))


@library.test("ins/2")
def ins(machine: Machine, xs: object, domain: object) -> bool:
    terms, values = _variables(machine, xs), notation.domain(domain)
    return all(in_set(machine, term, values) for term in terms)


@library.test("all_different/1")
def all_different(machine: Machine, xs: object) -> bool:
    terms = _variables(machine, xs)
    return different.AllDifferent.post(machine, make_list(terms), *terms)


@library.test("all_distinct/1")
def all_distinct(machine: Machine, xs: object) -> bool:
    return different.all_distinct(machine, _variables(machine, xs))


@library.test("scalar_product/4")
def scalar_product(machine: Machine, ks: object, xs: object, name: object, total: object) -> bool:
    factors = list(map(arguments.integer, arguments.items(ks)))
    terms = _variables(machine, xs)
    if arguments.goal(name)[0] not in [(sign, 0) for sign in _SIGNS]:
        raise domain_error("scalar_product_relation", name)
    whole: object = 0
    for factor, term in zip(factors, terms, strict=False):
        whole = struct("+", whole, struct("*", factor, term))
    is_paired = len(factors) == len(terms)
    return is_paired and notation.compare(arguments.atom(name), machine, whole, total)


@library.test("element/3")
def element(machine: Machine, index: object, xs: object, x: object) -> bool:
    terms = make_list(_variables(machine, xs))
    return PrologElement.post(machine, variable(machine, index), terms, variable(machine, x))


@library.test("tuples_in/2")
def tuples_in(machine: Machine, tuples: object, relation: object) -> bool:
    lists = [_variables(machine, terms) for terms in arguments.items(tuples)]
    rows = notation.rows_of(relation)
    return all(
        TuplesIn.post(machine, tuple([row for row in rows if len(row) == len(terms)]), *terms)
        for terms in lists
    )


@library.test("circuit/1")
def circuit(machine: Machine, xs: object) -> bool:
    return PrologCircuit.post(machine, make_list(_variables(machine, xs)))


@library.test("$cardinality/2")
def cardinality(machine: Machine, xs: object, pairs: object) -> bool:
    rows = make_list([make_list(pair.args) for pair in arguments.items(pairs)])
    return Cardinality.post(machine, xs, rows)


@library.test("zcompare/3")
def zcompare(machine: Machine, order: object, x: object, y: object) -> bool:
    return _Order.post(machine, order, variable(machine, x), variable(machine, y))


class _Order(IntegerConstraint):
    """`order` is `<`, `=` or `>`, as two integers compare."""

    __slots__ = ()
    name = "zcompare"

    @classmethod
    def post(cls, machine: Machine, order: object, x: object, y: object) -> bool:
        order = deref(order)
        if order == "=":
            return machine.unify(x, y)
        if not isinstance(order, Cell):
            way = 1 if order == "<" else -1
            return order in ("<", ">") and post_linear(
                machine, form_of((way, -way), [x, y], 1), "<="
            )
        (a, b), (c, d) = set_of(machine, x).bounds(), set_of(machine, y).bounds()
        if b < c or a > d or a == b == c == d or deref(x) is deref(y):
            return machine.unify(order, "<" if b < c else ">" if a > d else "=")
        machine.watch(cls([order, x, y]), unbound([order, x, y]))
        return True

    def as_prolog(self, store: Store) -> object:
        return clpfd(self.name, *self.args)


@library.builtin("label/1")
def label(machine: Machine, xs: object) -> Outcome:
    return labelling.labeling(machine, NIL, xs)


@library.test("fd_var/1")
def fd_var(machine: Machine, x: object) -> bool:
    return isinstance(machine.restriction(x), InSet)


@library.test("fd_inf/2")
def fd_inf(machine: Machine, x: object, end: object) -> bool:
    return machine.unify(end, end_term(_values(machine, x).bounds()[0]))


@library.test("fd_sup/2")
def fd_sup(machine: Machine, x: object, end: object) -> bool:
    return machine.unify(end, end_term(_values(machine, x).bounds()[1]))


@library.test("fd_size/2")
def fd_size(machine: Machine, x: object, size: object) -> bool:
    count = _values(machine, x).size
    return machine.unify(size, "sup" if count < 0 else count)


@library.test("fd_dom/2")
def fd_dom(machine: Machine, x: object, domain: object) -> bool:
    return machine.unify(domain, domain_term(_values(machine, x)))
