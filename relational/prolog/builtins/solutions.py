"""What `findall/3`, `bagof/3` and their kin are made of: state that outlives backtracking."""

from typing import Any

from relational.engine.context import context_of
from relational.kernel import (
    Cell,
    CyclicTermError,
    Machine,
    Outcome,
    Struct,
    cells,
    deref,
    make_list,
)
from relational.prolog.builtins.inspection import variant_key
from relational.prolog.runtime import arguments, calls
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.residuals import copy_with_goals, restoring
from relational.prolog.runtime.state import state_of
from relational.prolog.terms import LONG_WALK, joined, match, parts, struct


class _Bag:
    """Copies of terms, and the goals that put their constraints back."""

    __slots__ = ("count", "goals", "items", "seen")

    def __init__(self) -> None:
        self.items: list[object] = []
        self.goals: list[object] = []
        self.count = 0
        self.seen: set[object] = set()


def _bag(term: Any) -> _Bag:
    bag = deref(term)
    assert isinstance(bag, _Bag)
    return bag


@core.test("$bag/1", hot=True)
def new_bag(machine: Machine, bag: object) -> bool:
    return machine.unify(bag, _Bag())


@core.test("$collecting/0", hot=True)
def collecting(machine: Machine) -> bool:
    """Have the tabled calls of this branch give all their answers before they give one."""
    scope = context_of(machine).scope
    if scope.optimising:
        machine.assign(state_of(machine).collecting, scope.tables)
    return True


@core.test("$collect/2")
def collect(machine: Machine, bag: object, term: object) -> bool:
    """Keep a copy of the term, and fail."""
    copy, goals = copy_with_goals(machine, term)
    _bag(bag).goals += goals
    _bag(bag).items.append(copy)
    return False


@core.builtin("$bagged/2", stateful=True, hot=True)
def bagged(database: Database, machine: Machine, term: object, out: object) -> Outcome:
    """Empty the bag into a list."""
    bag = _bag(term)
    items, goals, bag.items, bag.goals = make_list(bag.items), bag.goals, [], []
    if not goals:
        return machine.unify(out, items)
    return calls.call(database.user, machine, restoring(goals, items, out))


@core.test("$raise/1,2", hot=True)
def count(machine: Machine, term: object, total: object = None) -> bool:
    """Count one more passing."""
    bag = _bag(term)
    bag.count += 1
    return total is None or machine.unify(total, bag.count)


@core.test("$is_new/2")
def is_new(machine: Machine, bag: object, term: object) -> bool:
    """True unless the bag has seen a variant of the term."""
    seen, key = _bag(bag).seen, variant_key(term)
    is_unseen = key not in seen
    seen.add(key)
    return is_unseen


@core.test("$free_variables/4")
def free_variables(
    machine: Machine, template: object, goal: object, bare: object, out: object
) -> bool:
    """The goal without any `Var^`, and its variables that neither that nor the template binds."""
    bound = [template]
    module = None
    while sides := match(goal, "^", 2) or match(goal, ":", 2):
        if parts(goal)[0] == ":":
            module = sides[0]
        bound.append(sides[0])
        goal = sides[1]
        if len(bound) == LONG_WALK:
            raise CyclicTermError
    goal = goal if module is None else struct(":", module, goal)
    hidden = set(cells(Struct("", bound)))
    free = [cell for cell in cells(goal) if cell not in hidden]
    if free and machine.has_constraints() and not arguments.is_unbound(goal):
        # The free variables keep their own waiting goals, so the answers' copies must not.
        witness, kept = make_list(free), machine.fresh()
        before, after = struct("$kept", witness, template, kept), struct("$shed", witness, kept)
        goal = joined(",", [before, struct("call", goal), after])
    return machine.unify(bare, goal) and machine.unify(out, make_list(free))


@core.test("$share_variables/1")
def share_variables(machine: Machine, witnesses: object) -> bool:
    """Give all terms of a list the same first variable, and so on, so that variants are equal."""
    shared: list[Cell] = []
    for witness in arguments.items(witnesses):
        own = cells(witness)
        shared += own[len(shared) :]
        for cell, common in zip(own, shared, strict=False):
            machine.unify(cell, common)
    return True
