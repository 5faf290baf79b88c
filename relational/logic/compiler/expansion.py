"""Calling Python for a goal while the query runs: opaque relations, `project` and generators."""

from __future__ import annotations

import re
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from relational.engine.constraints.domains import domain_of
from relational.engine.context import context_of
from relational.engine.control import TimeLimitError
from relational.engine.delays import Delay, Stage, guarded, try_out
from relational.engine.goal import Goal
from relational.engine.labelling.label import label
from relational.engine.terms.border import Border
from relational.engine.terms.variables import Term, Token
from relational.engine.terms.walks import variables
from relational.kernel import (
    Builtin,
    Cell,
    Instruction,
    Machine,
    Test,
    cells,
    chain,
    deref,
    make_list,
    suspension,
)
from relational.logic.border import QueryBorder
from relational.logic.compiler.definitions import Signature, hides_variables, subgoals
from relational.logic.goals import probes
from relational.logic.goals.connectives import as_goal
from relational.logic.goals.places import BodyError, Place
from relational.logic.goals.probes import TESTS_A_LOCAL, Look
from relational.logic.goals.subqueries import Not, Project
from relational.logic.inspector import objects
from relational.logic.inspector.findings import Findings, Need


class LateCompiler(Protocol):
    """What a goal that is made at run time needs of the query's program."""

    def compile_late(
        self,
        goal: Goal,
        border: Border,
        is_given: Callable[[Token], bool],
        caller: Signature | None,
    ) -> Any: ...
    def leads_to(self, goal: Goal, signature: Signature) -> bool: ...


# Compiled relations are shared between queries, so they find the program through the machine.
CompilerOf = Callable[[Machine], LateCompiler]


class Expansion:
    """One call of a function, on the values that some terms have by now."""

    goal: Goal

    def __init__(self, machine: Machine, terms: Sequence[Any]) -> None:
        self.context, self.recorder = context_of(machine), probes.Recorder()
        self.border = border = QueryBorder(self.context, probes.ArgumentProbe)
        self.values = [*map(border.outward, terms)]
        pairs = zip(self.values, map(deref, terms), strict=True)
        border.converted = {id(pair[0]): pair for pair in pairs if type(pair[0]) is tuple}
        self.given: dict[Token, Any] = dict(border.cells)

    def run(self, function: Callable[..., Goal]) -> None:
        with self.context.clock.enforced():
            self.goal = self.recorder.run(function, *self.values)

    def looks(self, findings: Findings | None = None) -> dict[Cell, Look]:
        """How the function has looked at the variables that it was given.

        BodyError is raised if it has looked at no others, but at one that can get no value.
        """
        found: dict[Cell, Look] = {}
        misplaced: list[Place] = []
        for token, look, place in self.recorder.reports:
            if findings and place in findings.printing:
                continue
            if look is Look.TEXT:
                is_shown = findings is None or findings.impurity is not None
                if not is_shown or probes.is_in_text(token, getattr(self, "goal", None)):
                    look = Look.VALUE
            if token in self.given:
                cell = self.given[token]
                found[cell] = max(look, found.get(cell, look))
            elif look is Look.VALUE:
                misplaced.append(place)
        if misplaced and not found:
            raise BodyError(misplaced[0], TESTS_A_LOCAL)
        return found

    def outcome(self, compiler: LateCompiler, caller: Signature | None = None) -> Any:
        """The goal, compiled. The expansion is of no use after this."""
        given, made = self.given, self.recorder.made
        self.border.is_new = made.__contains__
        outcome = compiler.compile_late(
            self.goal, self.border, lambda token: token in given or token not in made, caller
        )
        del self.goal, self.values
        self.border.close()  # By now only closures hold the goal's variables.
        return outcome


def expand(
    machine: Machine, compiler: LateCompiler, function: Callable[..., Goal], terms: Sequence[Any]
) -> Any:
    """The outcome of the goal that a function gives for the values of some terms."""
    expansion = Expansion(machine, terms)
    expansion.run(function)
    expansion.looks()
    return expansion.outcome(compiler)


class OpaqueCall:
    """The calls of a relation that has no clauses, and whose function is called with values.

    A call waits for the function's inputs. If no other goal gives them values it is forced, since
    its own goal may do that, or the function may only have passed them to harmless code. A call
    whose function has really tested a variable, and given a goal without it, is never decided.
    """

    def __init__(self, compiler_of: CompilerOf, signature: Signature, findings: Findings) -> None:
        self.compiler_of, self.signature, self.findings = compiler_of, signature, findings
        # The position among the function's arguments of each of a call's terms.
        self.positions = [at for at, fixed in enumerate(signature.fixed) if fixed is None]
        self.unsure, self.tested = _Unsure(self), _Tested(self)
        self.last, self.undecided = _Last(self), _Waiting(self)

    def goal(self, *values: Term) -> Goal:
        return self.signature.call(values).body()

    def enter(self, machine: Machine, *terms: Any, forced: _Waiting | None = None) -> Any:
        is_ground = not cells(make_list([*terms]), 1)
        findings = self.findings if is_ground else self._findings_for(terms)
        awaited = {} if is_ground else self._inputs(findings, terms, None if forced else 1)
        if awaited and not forced:
            return self._wait(machine, terms, awaited)
        if findings.impurity and not is_ground:
            context_of(machine).forbid_speculation()  # Earlier goals may have values for it.
        expansion = Expansion(machine, terms)
        if not is_ground and (hidden := self._hidden_inputs(findings, expansion.values, terms)):
            if not forced:
                return self._wait(machine, terms, hidden)
            awaited = hidden | awaited
        try:
            expansion.run(self.goal)
        except (TimeLimitError, MemoryError, RecursionError, BodyError):
            raise
        except Exception as error:
            return self._recover(machine, terms, error, not expansion.looks(findings))
        for cell, look in expansion.looks(findings).items():
            look = Look.MAYBE if look is Look.KIND and findings.has_effects else look
            awaited[cell] = max(look, awaited.get(cell, look))
        if not awaited:
            return self._outcome(machine, expansion)
        if not forced:
            return self._wait(machine, terms, awaited)
        return self._force(machine, terms, expansion, awaited, forced)

    def _findings_for(self, terms: Sequence[Any]) -> Findings:
        """The findings, less what they had to assume of functions that are among the terms."""
        fixed = list(self.signature.fixed)
        for position, term in zip(self.positions, map(deref, terms), strict=True):
            if position in self.findings.uses and callable(term) and not isinstance(term, Goal):
                fixed[position] = term
        if fixed.count(None) == len(terms):
            return self.findings
        return self.signature._replace(fixed=tuple(fixed)).inspect()

    def _inputs(
        self, findings: Findings, terms: Sequence[Any], most: int | None
    ) -> dict[Cell, Look]:
        awaited: dict[Cell, Look] = {}
        inputs = findings.inputs
        for position, term in zip(self.positions, map(deref, terms), strict=True):
            if use := inputs.get(position):
                if isinstance(term, Cell):
                    awaited[term] = Look.KIND if use.is_test else awaited.get(term, Look.MAYBE)
                elif use.need is Need.GROUND:
                    awaited = dict.fromkeys(cells(term, most or -1), Look.MAYBE) | awaited
        return awaited

    def _hidden_inputs(
        self, findings: Findings, values: Sequence[Term], terms: Sequence[Any]
    ) -> dict[Cell, Look]:
        """All the variables, if an argument brings methods that the inspector has not seen."""
        for position, value in zip(self.positions, values, strict=True):
            names = findings.attributes.get(position, set())
            if position in findings.uses and objects.brings_code(value, names):
                return dict.fromkeys(cells(make_list([*terms])), Look.MAYBE)
        return {}

    def _wait(self, machine: Machine, terms: tuple[Any, ...], awaited: dict[Cell, Look]) -> bool:
        delay = self.unsure if max(awaited.values()) < Look.KIND else self.tested
        return delay.wait(machine, terms, list(awaited))

    def _force(
        self,
        machine: Machine,
        terms: tuple[Any, ...],
        expansion: Expansion,
        awaited: dict[Cell, Look],
        forced: _Waiting,
    ) -> Any:
        if any(domain_of(machine, cell) for cell in awaited):
            return chain([Builtin(label, []), Builtin(self.enter, [*terms])])
        held = {expansion.given.get(token) for token in variables(expansion.goal)}
        may_hold_any = any(map(hides_variables, subgoals(expansion.goal)))
        missing = [look for cell, look in awaited.items() if not (may_hold_any or cell in held)]
        strongest = max(awaited.values())
        if strongest is Look.VALUE or Look.KIND in missing:
            return self.undecided.wait(machine, terms, list(awaited))
        if forced is self.unsure and (missing or strongest is Look.KIND):
            return self.tested.wait(machine, terms, list(awaited))
        scope, findings = context_of(machine).scope, self.findings
        if findings.has_effects or scope.is_checking:
            return self._outcome(machine, expansion)
        if (strongest is Look.KIND or findings.impurity) and not scope.is_forced:
            # A recursion, a foreign goal or a table's caller may yet have the values.
            later = self.undecided if scope.table else self.last
            if forced is not later and self._leaves_open(machine, terms, awaited):
                return later.wait(machine, terms, list(awaited))
        if strongest is Look.KIND and not self.signature.rule.extra_args:
            _Check(self).resume(machine, *terms)
        return self._outcome(machine, expansion)

    def _leaves_open(self, machine: Machine, terms: Sequence[Any], awaited: Iterable[Cell]) -> bool:
        """True if the function's goal soon has an answer that gives none of these a value."""
        (trial := Expansion(machine, terms)).run(self.goal)
        outcome, found = self._outcome(machine, trial), []

        def is_open(machine: Machine) -> bool:
            found.append(
                not machine.has_constraints() and all(type(deref(cell)) is Cell for cell in awaited)
            )
            return found[-1]

        try_out(machine, Builtin(lambda _: outcome, []), is_open)
        return any(found)

    def _outcome(self, machine: Machine, expansion: Expansion) -> Any:
        compiler = self.compiler_of(machine)
        if self.findings.sharing:
            self._refuse_sharing(compiler, expansion)
        return expansion.outcome(compiler, self.signature)

    def _refuse_sharing(self, compiler: LateCompiler, expansion: Expansion) -> None:
        """Raise if all the calls of a recursion would have one variable, as if it were local."""
        rule, _, fixed = self.signature
        own = expansion.given.keys() | expansion.recorder.made
        shared = [token for token in variables(expansion.goal) if token not in own]
        if not shared or not (rule.tabled or compiler.leads_to(expansion.goal, self.signature)):
            return
        # A function that is passed as an argument may bring the caller's variables.
        if place := self.signature._replace(fixed=(None,) * len(fixed)).inspect().sharing:
            raise ValueError(
                f"{place}: {rule.name} is {'tabled' if rule.tabled else 'recursive'}, so it can "
                f"use only its arguments and variables that it makes with var(), but it uses "
                f"~{shared[0]}, which all its calls would share. Pass that as an argument, or make "
                "it in the function with var() and no name."
            )

    def _recover(
        self, machine: Machine, terms: tuple[Any, ...], error: Exception, is_sure: bool
    ) -> Any:
        """Go on after the function has raised an error, which `is_sure` if it tested nothing."""
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        place, message = Place(frame.f_code.co_filename, line), str(error)
        if is_sure and re.search(rf"\b{probes.Probe.__name__}\b", message):
            raise BodyError(place, TESTS_A_LOCAL) from error
        if is_sure and type(error) is TypeError and "positional argument" in message:
            raise BodyError(place, message) from error
        # It may only have built a goal that it does not need, such as `num("a") > 0`. Its clauses
        # would not have minded, so it is given variables for the arguments that it passes on.
        used = self.findings.uses.keys() | self.findings.asked
        pairs = zip(self.positions, terms, strict=True)
        stand_ins = [term if position in used else machine.fresh() for position, term in pairs]
        expansion = Expansion(machine, stand_ins)
        try:
            expansion.run(self.goal)
        except (TimeLimitError, MemoryError):
            raise
        except Exception:
            pass
        else:
            if not expansion.looks(self.findings):
                outcome = self._outcome(machine, expansion)
                return all(map(machine.unify, stand_ins, terms)) and outcome
        if unknown := cells(make_list([*terms])):
            return _Failed(self, error).wait(machine, terms, unknown)
        raise error


class _Waiting(Delay):
    """A call that waits for the values of its inputs."""

    def __init__(self, call: OpaqueCall) -> None:
        self.call = self.origin = call

    def resume(self, machine: Machine, *terms: Any) -> bool | Instruction:
        return Builtin(self.call.enter, [*terms])

    def force(self, machine: Machine, *terms: Any) -> Any:
        return self.call.enter(machine, *terms, forced=self)

    def show(self, *values: Term) -> Goal:
        return self.call.signature.call(values)


class _Unsure(_Waiting):
    stage = Stage.UNSURE


class _Tested(_Waiting):
    stage = Stage.TESTED


class _Last(_Waiting):
    stage = Stage.SUBQUERY


class _Failed(_Waiting):
    """A call whose function has raised an error, as `street[0]` does on a variable."""

    stage = Stage.VALUES

    def __init__(self, call: OpaqueCall, error: Exception) -> None:
        super().__init__(call)
        self.error = error

    def force(self, machine: Machine, *terms: Any) -> Any:
        shown = self.show(*map(QueryBorder(context_of(machine)).outward, terms))
        if len(self.error.args) == 1 and isinstance(message := self.error.args[0], str):
            self.error.args = (message.replace(probes.ArgumentProbe.__name__, "Var"),)
        self.error.add_note(f"{shown!r} was given variables that have no value yet.")
        raise self.error


class _Check(_Waiting):
    """A call that was forced after a test of a variable. It must also hold of the final values."""

    stage = Stage.SUBQUERY

    def __init__(self, call: OpaqueCall) -> None:
        self.call = call  # It has no `origin`, since its function has been called.

    def resume(self, machine: Machine, *terms: Any) -> bool | Instruction:
        if unknown := cells(make_list([*terms]), 1):
            return self.wait(machine, terms, unknown)
        return Builtin(self._run, [*terms])

    def force(self, machine: Machine, *terms: Any) -> bool:
        return True

    def _run(self, machine: Machine, *terms: Any) -> Any:
        compiler = self.call.compiler_of(machine)
        holds = expand(machine, compiler, lambda *values: Not(Not(self.show(*values))), terms)
        # The calls within a check are not checked, or a recursion would take exponential time.
        steps = Test(_checking, [True]), Builtin(lambda _: holds, []), Test(_checking, [False])
        return chain([*steps])


def _checking(machine: Machine, is_checking: bool) -> bool:
    context = context_of(machine)
    context.enter(context.scope._replace(is_checking=is_checking))
    return True


class Projection(Delay):
    """`project`. One that was made at run time may be part of a recursion, so it suspends."""

    def __init__(
        self, compiler_of: CompilerOf, function: Callable[..., Any], suspends: bool
    ) -> None:
        self.compiler_of, self.function, self.suspends = compiler_of, function, suspends
        self.origin = self

    def resume(self, machine: Machine, *terms: Any) -> bool | Instruction:
        if unknown := cells(make_list([*terms]), 1):
            return self.wait(machine, terms, unknown)
        step = Builtin(self._run, [*terms])
        return suspension(step) if self.suspends else step

    def _run(self, machine: Machine, *terms: Any) -> Any:
        context_of(machine).forbid_speculation()
        compiler = self.compiler_of(machine)
        return guarded(machine, lambda: expand(machine, compiler, self._goal, terms))

    def _goal(self, *values: Term) -> Goal:
        return as_goal(self.function(*values))

    def show(self, *values: Term) -> Goal:
        return Project(self.function, values)


def read_stream(machine: Machine, compiler_of: CompilerOf, read: Callable[[], Goal]) -> Any:
    """The next alternatives of a generator. All branches share them, and so their variables too."""
    context_of(machine).forbid_speculation()
    expansion = Expansion(machine, ())
    expansion.run(read)
    made = expansion.recorder.made
    expansion.border.is_new = lambda token: False
    return compiler_of(machine).compile_late(
        expansion.goal, expansion.border, lambda token: token not in made, None
    )
