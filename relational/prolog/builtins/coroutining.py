"""Goals that wait: `dif/2`, `freeze/2` and `when/2`; and attributed variables."""

from functools import partial
from typing import Any

from relational.engine.constraints.base import Constraint, constraints_of, constraints_on
from relational.engine.constraints.disequality import Differ
from relational.kernel import NIL, Cell, Machine, Outcome, Store, Struct, cells, deref, make_list
from relational.prolog.errors import domain_error, instantiation_error, permission_error
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.libraries import LOGICAL, MODED, core
from relational.prolog.runtime.residuals import reachable
from relational.prolog.terms import joined, match, parts, struct

# The attributes in which SWI-Prolog keeps the goals that wait.
_PRIVATE = ("freeze", "when", "dif", "clpfd")

core.test("dif/2", purity=LOGICAL, cut_free=True)(Differ.post)


def _awaited(machine: Machine, condition: object) -> list[Cell]:
    """The cells that a condition waits for. It holds if there are none."""
    name, args = parts(condition)
    match name, len(args):
        case "nonvar", 1:
            return [term] if isinstance(term := deref(args[0]), Cell) else []
        case "ground", 1:
            return cells(args[0], 1)
        case "?=", 2:
            bindings = machine.trial(*args) or []
            return [side for pair in bindings for side in pair if isinstance(side, Cell)]
        case "," | ";", 2:
            first, second = (_awaited(machine, arg) for arg in args)
            return first or second if name == "," else first and second and first + second
    if arguments.is_unbound(condition):
        raise instantiation_error()
    raise domain_error("when_condition", condition)


class _When(Constraint):
    """A condition, the goal that waits for it, and that goal's module."""

    __slots__ = ()
    name = "when"

    @classmethod
    def post(cls, machine: Machine, condition: object, goal: object, module: Module) -> Outcome:
        if watched := _awaited(machine, condition):
            machine.watch(cls([condition, goal, module]), watched)
            return True
        return running.in_order(module, goal)

    def as_prolog(self, store: Store) -> object:
        return Struct("when", self.args[:2])


class _Frozen(_When):
    __slots__ = ()
    name = "freeze"

    def as_prolog(self, store: Store) -> object:
        return struct("freeze", *parts(self.args[0])[1], self.args[1])


@core.builtin("when/2", transparent=True, meta="+0")
def when(module: Module, machine: Machine, condition: object, goal: object) -> Outcome:
    return _wait(_When, module, machine, condition, goal)


@core.builtin("freeze/2", transparent=True, meta="?0")
def freeze(module: Module, machine: Machine, variable: object, goal: object) -> Outcome:
    return _wait(_Frozen, module, machine, struct("nonvar", variable), goal)


def _wait(
    kind: type[_When], module: Module, machine: Machine, condition: object, goal: object
) -> Outcome:
    if not match(goal, ":", 2):
        goal = struct(":", module.name, goal)
    return kind.post(machine, condition, goal, module)


@core.test("$shed/2")
def shed(machine: Machine, free: object, kept: object) -> bool:
    """Drop the goals that `$kept` has listed, so that a copy of `free` does not have them too."""
    goals = arguments.items(kept)
    for constraint in reachable(machine, free):
        if isinstance(constraint, _When) and any(
            machine.compare(constraint.args[1], goal) == 0 for goal in goals
        ):
            machine.retire(constraint)
    return True


@core.test("$kept/3")
def kept(machine: Machine, free: object, template: object, out: object) -> bool:
    """The goals that wait on the free variables of a `bagof/3`, and not on its template."""
    own = set(cells(template))
    waiting = (each for each in reachable(machine, free) if isinstance(each, _When))
    goals = [each.args[1] for each in waiting if own.isdisjoint(each.cells())]
    return machine.unify(out, make_list(goals))


class _Attributes(Constraint):
    """A variable, its attributes as `att(Module, Value, More)`, and the module `user`."""

    __slots__ = ()
    name = "put_attrs"

    @classmethod
    def post(cls, machine: Machine, variable: object, chain: object, user: Module) -> Outcome:
        """Put the attributes on a plain variable. For any other term, call their hooks."""
        variable = deref(variable)
        if isinstance(variable, Cell) and not constraints_on(machine, variable):
            machine.watch(cls([variable, chain, user]), [variable], sleeps=True)
            return True
        hooks = [
            struct(":", name, struct("attr_unify_hook", value, variable))
            for name, value in _unchained(chain).items()
        ]
        return running.in_order(user, joined(",", hooks))

    def as_prolog(self, store: Store) -> object:
        variable, chain, _ = self.args
        return joined(",", [struct("put_attr", variable, *a) for a in _unchained(chain).items()])


def _unchained(chain: object) -> dict[str, object]:
    attributes = {}
    while link := match(chain, "att", 3):
        attributes[arguments.atom(link[0])], chain = link[1:]
    return attributes


def _chained(attributes: dict[str, object]) -> object:
    chain: object = NIL
    for name, value in reversed(attributes.items()):
        chain = struct("att", name, value, chain)
    return chain


def _name(machine: Machine, term: object, name: object) -> str:
    """The name of an attribute. Our own constraints are not terms, so they cannot be got or put."""
    name, term = arguments.atom(name), deref(term)
    waiting = constraints_on(machine, term) if name in _PRIVATE and isinstance(term, Cell) else []
    if any(not isinstance(each, _Attributes) for each in waiting):
        raise permission_error("access", "private_attribute", name)
    return name


def _holder(machine: Machine, term: object) -> Constraint | None:
    found = machine.watchers(term) if isinstance(term := deref(term), Cell) else []
    return next((each for each in found if isinstance(each, _Attributes)), None)


def _attributes(machine: Machine, term: object) -> dict[str, object]:
    holder = _holder(machine, term)
    return {} if holder is None else _unchained(holder.args[1])


def _replace(database: Database, machine: Machine, term: object, new: dict[str, object]) -> bool:
    if holder := _holder(machine, term):
        machine.retire(holder)
    if new:
        term = deref(arguments.unbound(term))
        machine.watch(_Attributes([term, _chained(new), database.user]), [term], sleeps=True)
    return True


_changes = partial(core.test, stateful=True, purity=MODED)


@_changes("put_attr/3")
def put_attr(
    database: Database, machine: Machine, term: object, name: object, value: object
) -> bool:
    return _replace(
        database, machine, term, _attributes(machine, term) | {_name(machine, term, name): value}
    )


@_changes("put_attrs/2")
def put_attrs(database: Database, machine: Machine, term: object, chain: object) -> bool:
    return _replace(database, machine, term, _unchained(chain))


@_changes("del_attr/2")
def del_attr(database: Database, machine: Machine, term: object, name: object) -> bool:
    attributes = _attributes(machine, term)
    attributes.pop(_name(machine, term, name), None)
    return _replace(database, machine, term, attributes)


@core.test("del_attrs/1", purity=MODED)
def del_attrs(machine: Machine, term: object) -> bool:
    for constraint in (
        constraints_on(machine, term) if isinstance(term := deref(term), Cell) else []
    ):
        machine.retire(constraint)
    return True


@core.test("get_attr/3", purity=MODED)
def get_attr(machine: Machine, term: object, name: object, value: object) -> bool:
    held = _attributes(machine, term).get(_name(machine, term, name))
    return held is not None and machine.unify(value, held)


@core.test("get_attrs/2", purity=MODED)
def get_attrs(machine: Machine, term: object, chain: object) -> bool:
    holder = _holder(machine, term)
    return holder is not None and machine.unify(chain, holder.args[1])


@core.test("attvar/1", purity=MODED)
def attvar(machine: Machine, term: object) -> bool:
    return isinstance(term := deref(term), Cell) and bool(constraints_on(machine, term))


@core.test("term_attvars/2", purity=MODED)
def term_attvars(machine: Machine, term: object, out: object) -> bool:
    whole = make_list([term, *(make_list(each.args) for each in reachable(machine, term))])
    return machine.unify(out, make_list([cell for cell in cells(whole) if attvar(machine, cell)]))


@core.test("$constraints/1")
def constraints(machine: Machine, out: object) -> bool:
    return machine.unify(out, frozenset(constraints_of(machine)))


@core.test("$constrained_since/2")
def constrained_since(machine: Machine, before: object, out: object) -> bool:
    """The variables of the constraints that have been posted since `$constraints`."""
    old: Any = deref(before)
    new = [make_list(each.args) for each in constraints_of(machine) if each not in old]
    found = [cell for cell in cells(make_list(new)) if attvar(machine, cell)]
    return machine.unify(out, make_list(found))
