"""A Prolog goal as one of the engine's: it can be printed, run, proved and unfolded."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from itertools import count
from typing import Any

from relational.engine.goal import Conjunction, Eq, Goal, Kind, Operation, Primitive
from relational.engine.proofs import Proof, Unfolding, read_proofs
from relational.engine.terms.border import Border, Naming
from relational.engine.terms.variables import Term, variable_for
from relational.kernel import Cell, Instruction, Machine, Outcome, Store, cells, make_list, spine
from relational.prolog.fair.purity import key_of, leaves
from relational.prolog.fair.search import Fair
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Module
from relational.prolog.runtime.predicates import Predicate
from relational.prolog.syntax.writer import Writer, variable_name
from relational.prolog.terms import Key, compound, joined, match, operands, parts, struct
from relational.prolog.why.prover import Prover

# Of a predicate with more clauses than this, an account of a failure goes through only the rules.
_MOST_CLAUSES = 100


class Goals:
    """Makes the goals of a module. Those of its own predicates print as Python's do, or not.

    `why` proves a call of one of Python's relations.
    """

    def __init__(
        self, module: Module, as_python: bool, why: Callable[[Goal], Proof | None]
    ) -> None:
        self.module, self.as_python, self.why = module, as_python, why
        self._by_module = {module: self}
        # Goals are variants of each other only if they have the very same operation.
        self.operation = cache(self._operation)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.module, self, lambda module: self.within(module).prover)

    def within(self, module: Module) -> Goals:
        if module not in self._by_module:
            self._by_module[module] = other = Goals(module, self.as_python, self.why)
            other._by_module = self._by_module
        return self._by_module[module]

    def _operation(self, name: str, arity: int) -> Operation:
        goal = compound(name, [Cell() for _ in range(arity)])
        is_logical = Fair.of(self.module).kind(goal) is not Kind.BARRIER
        kind = Kind.RECURSION if is_logical else Kind.BARRIER
        return Operation(name, partial(self._run, name), kind)

    def _run(self, name: str, machine: Machine, *args: object) -> Instruction:
        self._set_occurs_check(machine)
        return Fair.of(self.module).instruction((name, len(args)), list(args))

    def prove(self, name: str, machine: Machine, proof: object, *args: object) -> Outcome:
        self._set_occurs_check(machine)
        return self.prover.fair.prove(machine, compound(name, list(args)), proof)

    def _set_occurs_check(self, machine: Machine) -> None:
        if self.module.database.flags["occurs_check"] == "true":
            machine.always_checks = True

    def literal(self, border: Border, term: object) -> Goal:
        key, args = arguments.goal(struct("call", term) if arguments.is_unbound(term) else term)
        return PrologGoal(self, self.operation(*key), *map(border.outward, args))

    def body(self, border: Border, term: object) -> Goal:
        goals = (goal for goal in operands(term, ",") if goal != "true")
        return Conjunction(self.literal(border, goal) for goal in goals)

    def proofs(self, border: Border, values: object) -> list[Proof]:
        proof = Proof(partial(self.literal, border, values))
        if (relation := self.relation(key_of(values))) and not cells(values):
            inner = self.why(relation(*proof.goal.args))
            proof.because = inner.because if inner else ()
        return [proof]

    def relation(self, key: Key) -> Any:
        """The relation of Python's that a goal calls, if it calls one."""
        found = self.module.database.relations.get(key[0])
        is_hidden = (
            not callable(found)
            or self.module.defined(key)
            or self.module.libraries.is_in_python(key)
        )
        return None if is_hidden else found

    def proof(
        self, machine: Machine, names: Mapping[str, Cell], goal: object, entries: object
    ) -> Proof:
        """The proof of a query's present answer."""
        goal, entries, *named = spine(machine.copy(make_list([goal, entries, *names.values()])))[0]
        border = naming(machine, dict(zip(names, named, strict=True)))
        because = read_proofs(machine, border, entries)
        if len(because) == 1 and not match(goal, ",", 2):
            return because[0]
        return Proof(partial(self.literal, border, goal), because)


def naming(store: Store, names: Mapping[str, object]) -> Border:
    """A border at which a query's variables keep their names, and the others get letters."""
    given = {cell: variable_for(name) for name, cell in names.items() if isinstance(cell, Cell)}
    letters = (f"_{variable_name(number)}" for number in count())
    unused = (letter for letter in letters if letter not in names)
    return Naming(
        store, lambda cell: given.get(cell) or given.setdefault(cell, variable_for(next(unused)))
    )


class PrologGoal(Unfolding):
    __slots__ = ("goals",)

    def __init__(self, goals: Goals, operation: Operation, *args: Term) -> None:
        super().__init__(operation, *args)
        self.goals = goals

    @property
    def _predicate(self) -> Predicate | None:
        return self.goals.module.defined((self.name, len(self.args)))

    @property
    def _relation(self) -> Any:
        return self.goals.relation((self.name, len(self.args)))

    def __repr__(self) -> str:
        if self.goals.as_python and self._predicate:
            return super().__repr__()
        border = Border(Store())
        term = self._term(border)
        names = {cell: _name(variable) for cell, variable in border.variables.items()}
        operators = self.goals.module.syntax.operators
        return Writer(operators, comma=", ", names=names, gap=_gap).text(term)

    def _term(self, border: Border) -> object:
        return compound(self.name, [*map(border.inward, self.args)])

    def proving(self, proof: Term) -> Goal:
        operation = self.head._replace(function=partial(self.goals.prove, self.name))
        return Primitive(operation, proof, *self.args)

    @property
    def is_lookup(self) -> bool:
        predicate = self._predicate
        return predicate is not None and not Fair.of(self.goals.module).analysis.bodies(predicate)

    @property
    def has_clauses(self) -> bool:
        is_control = (self.name, len(self.args)) in ((";", 2), ("->", 2))
        return is_control or bool(self._relation) or not (self._predicate is None or self.is_lookup)

    @property
    def optimised(self) -> list[int]:
        predicate = self._predicate
        modes = match(predicate.tabling, self.name, len(self.args)) if predicate else None
        return [place for place, mode in enumerate(modes or ()) if not match(mode, "$VAR", 1)]

    def negated(self) -> Goal | None:
        if self.name not in ("\\+", "not") or len(self.args) != 1:
            return None
        border = Border(Store())
        return self.goals.body(border, border.inward(self.args[0]))

    def clauses(self, holds: Callable[[Goal], bool]) -> list[Goal] | None:
        if relation := self._relation:
            return [relation(*self.args)]
        border = Border(Store())
        term = self._term(border)
        if Fair.of(self.goals.module).has_effects(term):
            return None
        if predicate := self._predicate:
            return self._clauses(predicate, holds)
        sides = match(term, ";", 2) or [term, "fail"]
        if _has_cut(term) or match(sides[0], "*->", 2):
            return None
        if (cases := match(sides[0], "->", 2)) is None:
            return [self.goals.body(border, side) for side in sides]
        if holds(self.goals.body(border, cases[0])):
            return [self.goals.body(border, struct(",", _once(cases[0]), cases[1]))]
        if sides[1] == "fail":
            return [self.goals.body(border, cases[0])]
        return [self.goals.body(border, struct(",", struct("\\+", cases[0]), sides[1]))]

    def _clauses(self, predicate: Predicate, holds: Callable[[Goal], bool]) -> list[Goal] | None:
        """The clauses as far as the first whose cut is reached."""
        sources = [clause.source.args for clause in predicate.procedure.clauses()]
        if len(sources) > _MOST_CLAUSES:
            sources = [source for source in sources if source[1] != "true"]
        found: list[Goal] = []
        goals = self.goals.within(self.goals.module.database.modules[predicate.module])
        for head, body in sources:
            border, steps = Border(Store()), list(operands(body, ","))
            cut = steps.index("!") if "!" in steps else len(steps)
            guard, rest = joined(",", steps[:cut]), joined(",", steps[cut + 1 :])
            if _has_cut(guard) or _has_cut(rest):
                return None
            fits = Eq(self.args, tuple(map(border.outward, parts(head)[1])))
            found.append(Conjunction((fits, goals.body(border, guard))))
            if cut < len(steps) and holds(found[-1]):
                committed = goals.body(border, struct(",", _once(guard), rest))
                return [*found[:-1], Conjunction((fits, committed))]
        return found


def _gap(name: str, arity: int) -> str:
    """Space around the operators between goals and in comparisons, but not in arithmetic."""
    return " " if name != "," and (name in (";", "\\+") or set(name) & set("<=>#")) else ""


def _name(variable: Any) -> str:
    return str(getattr(variable, "label", variable.token)).lstrip("~")


def _once(goal: object) -> object:
    return goal if goal == "true" else struct("once", goal)


def _is_conditional(goal: object) -> bool:
    return key_of(goal) in (("->", 2), ("*->", 2))


def _has_cut(body: object) -> bool:
    return any(
        goal == "!" or (_is_conditional(goal) and _has_cut(parts(goal)[1][1]))
        for goal in leaves(body)
    )
