"""Tabled calls: each variant of a call is solved once, and its answers are shared.

A *producer* task solves the call in a state of its own. Every caller, recursive ones included, is
a *consumer*: it reads the answers so far, then sleeps until there are more. The search is over
when only sleepers are left, so no table needs to be declared complete.
"""

from __future__ import annotations

from collections.abc import Hashable, Set
from typing import TYPE_CHECKING

from relational.logic.answers import residue
from relational.logic.foreign import host_allows, refuse_host_constraints
from relational.logic.goal import Control, Eq, Goal, Occasion, Step
from relational.logic.reify import rename, variables, variant
from relational.logic.search import Task
from relational.logic.settle import Settle
from relational.logic.state import State
from relational.logic.tabulate import Row
from relational.logic.terms import Term, Token, made_from_now

if TYPE_CHECKING:
    from relational.logic.rules import Call


class AnswerTable:
    """The answers of one call: the values of its variables, and the constraints left on them."""

    def __init__(self) -> None:
        self.answers: list[tuple[Term, tuple[Goal, ...], bool]] = []
        self.keys: set[Hashable] = set()
        self.sleepers: list[Task] = []


def consult(task: Task, call: Call) -> Goal:
    """The goal that gives the answers of `call`, which is reified."""
    task.search.commit()
    task.raise_postponed()
    tables, unknowns = task.search.tables, tuple(variables(call.args).values())
    attributes = _attributes(task.state, unknowns)
    key = call.head, call.keywords, variant((*call.args, *attributes))[0]
    if key not in tables:
        tables[key] = AnswerTable()
        produce = Produce(tables[key], call, attributes)
        producer = Task(task.search, State())
        producer.scope = task.scope._replace(depth=task.scope.depth + 1, recursive=True)
        producer.push(*produce.given, produce.call.body(), Settle(Occasion.TABLE), produce)
        task.spawn(producer)
    return Consume(tables[key], unknowns, 0)


def _attributes(state: State, term: Term) -> list[Goal]:
    """What is known of the term's variables, such as domains. It may be what ends a recursion."""
    held = variables(term) if state.attributes else ()
    return [state.attributes[token].alone(state) for token in held if token in state.attributes]


class Produce(Control):
    """Enter an answer in the table, if it is new."""

    def __init__(self, table: AnswerTable, call: Call, attributes: list[Goal]) -> None:
        self.table, self.is_local = table, made_from_now()
        self.call, self.given = rename((call, attributes))
        self.unknowns = tuple(variables(self.call.args).values())
        self.locals: set[Token] = set()

    def _check_locals(self, tokens: Set[Token]) -> None:
        """A variable from outside has no value here, so an answer that involves one is unsound."""
        for token in (new := tokens - self.locals):
            if not self.is_local(token):
                raise ValueError(
                    f"{self.call.name} is tabled, so it can use only its arguments and variables "
                    f"that it makes with var(), but it uses ~{token}. Pass that as an argument."
                )
        self.locals |= new

    def step(self, task: Task) -> Step:
        table, state = self.table, task.state
        if not host_allows(state):
            return False
        held = variables((self.unknowns, state.constraints()), state.bindings)
        self._check_locals(held.keys() | state.bindings.keys())
        refuse_host_constraints(state, self.call)
        values, constraints = state.reify(self.unknowns), residue(state, self.unknowns)
        waiting = (*_attributes(state, (values, constraints)), *constraints)
        key, ground = variant((*values, *waiting))
        if key not in table.keys:
            table.keys.add(key)
            table.answers.append((values, waiting, ground and not waiting))
            while table.sleepers:
                task.spawn(table.sleepers.pop())
        return False


class Consume(Control):
    """Give a table's answers, from number `start` on."""

    def __init__(self, table: AnswerTable, unknowns: Term, start: int) -> None:
        self.table, self.unknowns, self.start = table, unknowns, start

    def step(self, task: Task) -> Step:
        table, unknowns = self.table, self.unknowns
        task.fuel -= 1
        if self.start == len(table.answers):
            sleeper = Task(task.search, task.state.copy(task.state.mark()), task.agenda)
            sleeper.scope = task.scope
            sleeper.push(self)
            table.sleepers.append(sleeper)
            return False
        goals: list[Goal] = [
            Eq(values, unknowns) if ground else self._copy(values, waiting)
            for values, waiting, ground in table.answers[self.start :]
        ]
        # A call without variables that has succeeded has no more to say.
        if unknowns or table.answers[-1][1]:
            goals.append(Consume(table, unknowns, len(table.answers)))
        return task.branch(iter(goals))

    def _copy(self, values: Term, waiting: tuple[Goal, ...]) -> Goal:
        values, waiting = rename((values, waiting))
        return Row(values, self.unknowns, waiting)
