"""Calling Python for a goal while the query runs: opaque relations, `project` and generators."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from relational.engine.constraints.domains import domain_of
from relational.engine.constraints.labelling import label
from relational.engine.context import context_of
from relational.engine.control import TimeLimitError
from relational.engine.delays import Delay, Stage, guarded
from relational.engine.goal import Goal
from relational.engine.terms.border import Border
from relational.engine.terms.variables import Term, Token
from relational.kernel import (
    Builtin,
    Cell,
    Instruction,
    Machine,
    cells,
    chain,
    make_list,
    suspension,
)
from relational.logic.border import QueryBorder
from relational.logic.compiler import probes
from relational.logic.compiler.definitions import Signature, is_noticed
from relational.logic.goals.connectives import as_goal
from relational.logic.goals.subqueries import Project

# Turns a goal into an outcome, given its border and a test for the variables known outside it.
Compile = Callable[[Goal, Border, Callable[[Token], bool]], Any]


class _NotYetError(Exception):
    """A function has tested these cells, which have no values."""

    def __init__(self, unknown: list[Cell]) -> None:
        self.unknown = unknown


def expand(
    machine: Machine,
    compile: Compile,
    function: Callable[..., Goal],
    terms: Sequence[Any] = (),
    *,
    may_wait: bool = False,
    is_blind: bool = False,
    is_repeatable: bool = True,
) -> Any:
    """The outcome of the goal that a function gives for the values of some terms.

    If it `is_blind`, it is given a variable for each instead.
    """
    tested: list[Token] = []
    border = QueryBorder(context_of(machine), lambda token: probes.Probe(token, tested))

    def compiled() -> Any:
        if is_blind:
            values = [border.variable(_holding(machine, term)) for term in terms]
        else:
            values = [*map(border.outward, terms)]
            given = zip(values, terms, strict=True)
            border.converted = {id(it[0]): it for it in given if type(it[0]) is tuple}
        try:
            with context_of(machine).clock.enforced():
                goal, is_new = probes.call(partial(function, *values))
        finally:
            for probe in border.variables.values():
                probe.tested = None
        if tested and (may_wait or is_blind):
            raise _NotYetError([border.cells[token] for token in tested])  # type: ignore[misc]
        # A generator's goals are kept for every branch, so their variables are the query's own.
        border.is_new = is_new if is_repeatable else lambda token: False
        parameters = set(border.cells)
        return compile(goal, border, lambda token: token in parameters or not is_new(token))

    outcome = compiled()
    border.close()  # By now the goal is gone, and only closures hold its variables.
    return outcome


def _holding(machine: Machine, term: object) -> Cell:
    cell = machine.fresh()
    cell.value = term
    return cell


class OpaqueCall(Delay):
    """A call of a function that must see values. It waits for a variable that it has tested."""

    stage = Stage.TESTED

    def __init__(self, compile: Compile, signature: Signature) -> None:
        self.compile, self.signature = compile, signature

    def _goal(self, *values: Term) -> Goal:
        return self.signature.call(values).body()

    @cached_property
    def _is_always_noticed(self) -> bool:
        return is_noticed(self.signature)

    def enter(self, machine: Machine, *terms: Any, may_wait: bool = True) -> Any:
        context = context_of(machine)
        is_early = context.speculation is not None and cells(make_list([*terms]), None, 1)
        if is_early and not self._is_always_noticed:
            # Earlier goals may have values for it, and it would not say.
            context.forbid_speculation()
        try:
            return expand(machine, self.compile, self._goal, terms, may_wait=may_wait)
        except _NotYetError as error:
            return self.wait(machine, terms, error.unknown)
        except (TimeLimitError, RecursionError):
            raise
        except Exception as error:
            return self._recover(machine, terms, error)

    def _recover(self, machine: Machine, terms: tuple[Any, ...], error: Exception) -> Any:
        try:
            # It may only have built a goal that it does not need, such as `num("a") > 0`.
            return expand(machine, self.compile, self._goal, terms, is_blind=True)
        except TimeLimitError:
            raise
        except Exception:
            if not (unknown := cells(make_list([*terms]))):
                raise error from None
        return _Failed(self, error).wait(machine, terms, unknown)

    def resume(self, machine: Machine, *terms: Any) -> Instruction:
        return Builtin(self.enter, [*terms])

    def force(self, machine: Machine, *terms: Any) -> Any:
        if any(domain_of(machine, cell) for cell in cells(make_list([*terms]))):
            return chain([Builtin(label, []), self.resume(machine, *terms)])
        return self.enter(machine, *terms, may_wait=False)

    def show(self, *values: Term) -> Goal:
        return self.signature.call(values)


class _Failed(Delay):
    """A call whose function has raised an error, as `street[0]` does on a variable."""

    stage = Stage.VALUES

    def __init__(self, call: OpaqueCall, error: Exception) -> None:
        self.call, self.error = call, error

    def resume(self, machine: Machine, *terms: Any) -> Instruction:
        return self.call.resume(machine, *terms)

    def force(self, machine: Machine, *terms: Any) -> Any:
        shown = self.show(*map(QueryBorder(context_of(machine)).outward, terms))
        self.error.add_note(f"{shown!r} was given variables that have no value yet.")
        raise self.error

    def show(self, *values: Term) -> Goal:
        return self.call.show(*values)


class Projection(Delay):
    """`project`. One that was made at run time may be part of a recursion, so it suspends."""

    def __init__(self, compile: Compile, function: Callable[..., Any], suspends: bool) -> None:
        self.compile, self.function, self.suspends = compile, function, suspends

    def resume(self, machine: Machine, *terms: Any) -> bool | Instruction:
        if unknown := cells(make_list([*terms]), machine.trail, 1):
            return self.wait(machine, terms, unknown)
        step = Builtin(self._run, [*terms])
        return suspension(step) if self.suspends else step

    def _run(self, machine: Machine, *terms: Any) -> Any:
        context_of(machine).forbid_speculation()
        return guarded(machine, lambda: expand(machine, self.compile, self._goal, terms))

    def _goal(self, *values: Term) -> Goal:
        return as_goal(self.function(*values))

    def show(self, *values: Term) -> Goal:
        return Project(self.function, values)
