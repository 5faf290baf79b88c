"""Global variables and flags.

What `nb_setval/2` stores belongs to the program. What `b_setval/2` does belongs to one query, and
hides the program's value until backtracking takes it away.
"""

from relational.kernel import Cell, Compound, Machine, Outcome, Register, deref, make_list
from relational.prolog.errors import existence_error
from relational.prolog.runtime import arguments, calls
from relational.prolog.runtime.database import Database, Global
from relational.prolog.runtime.libraries import core
from relational.prolog.runtime.residuals import copy_with_goals, restoring
from relational.prolog.runtime.state import state_of
from relational.prolog.terms import struct


def _register(machine: Machine, key: object) -> Register:
    registers = state_of(machine).globals
    if key not in registers:
        registers[key] = Register()
    return registers[key]


def _find(database: Database, machine: Machine, name: str) -> Global | None:
    register = state_of(machine).globals.get(name)
    return (register and register.value) or database.globals.get(name)


@core.test("nb_setval/2", stateful=True)
def nb_setval(database: Database, machine: Machine, name: object, value: object) -> bool:
    copy, goals = copy_with_goals(machine, value)
    return nb_linkval(database, machine, name, copy, *goals)


@core.test("nb_linkval/2", stateful=True)
def nb_linkval(
    database: Database, machine: Machine, name: object, value: object, *goals: object
) -> bool:
    name = arguments.atom(name)
    variable = database.globals[name] = Global(deref(value), state_of(machine))
    variable.goals = goals
    variable.owner.globals.pop(name, None)
    return True


@core.test("b_setval/2", stateful=True)
def b_setval(database: Database, machine: Machine, name: object, value: object) -> bool:
    machine.assign(
        _register(machine, arguments.atom(name)), Global(deref(value), state_of(machine))
    )
    return True


def _take_over(machine: Machine, variable: Global) -> None:
    """Move a term that another query stored to this one, so that `nb_setarg/3` changes it."""
    if variable.owner.rewind:
        variable.owner.rewind()
    variable.value, *goals = map(machine.adopt, [variable.value, *variable.goals])
    variable.goals, variable.owner = tuple(goals), state_of(machine)


@core.builtin("nb_getval/2 b_getval/2", stateful=True)
def getval(database: Database, machine: Machine, name: object, value: object) -> Outcome:
    variable = _find(database, machine, arguments.atom(name))
    if variable is None:
        raise existence_error("variable", name)
    if isinstance(variable.value, Cell | Compound) and variable.owner is not state_of(machine):
        _take_over(machine, variable)
    # A branch posts the value's constraints when it first looks at it.
    if variable.goals and (posted := _register(machine, variable)).value is not variable.goals:
        machine.assign(posted, variable.goals)
        return calls.call(
            database.user, machine, restoring([*variable.goals], variable.value, value)
        )
    return machine.unify(value, variable.value)


@core.builtin("nb_current/2", stateful=True)
def nb_current(database: Database, machine: Machine, name: object, value: object) -> Outcome:
    names = [deref(name)]
    if arguments.is_unbound(name):
        names = list(dict.fromkeys([*database.globals, *state_of(machine).globals]))
    found = [own for own in names if isinstance(own, str) and _find(database, machine, own)]
    goal = struct(",", struct("member", name, make_list(found)), struct("b_getval", name, value))
    return calls.call(database.module("library"), machine, goal)


@core.test("nb_delete/1", stateful=True)
def nb_delete(database: Database, machine: Machine, name: object) -> bool:
    database.globals.pop(arguments.atom(name), None)
    state_of(machine).globals.pop(arguments.atom(name), None)
    return True


@core.test("flag/3", stateful=True)
def flag(database: Database, machine: Machine, key: object, old: object, new: object) -> bool:
    name = deref(key) if isinstance(deref(key), int) else arguments.goal(key)[0]
    if not machine.unify(old, database.counters.get(name, 0)):
        return False
    database.counters[name] = deref(new) if isinstance(deref(new), str) else database.evaluate(new)
    return True
