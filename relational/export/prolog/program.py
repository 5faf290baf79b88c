"""Goals to clauses.

A relation's clauses depend on what its callers know, and its callers on what it tells them. So
the program is translated again and again, each time assuming less, until nothing changes.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count

from relational.export.errors import ExportError
from relational.export.prolog import library
from relational.export.prolog.definitions import (
    Definition,
    Definitions,
    Domains,
    Negation,
    Use,
    callees,
)
from relational.export.prolog.modes import Effect, Mode, Modes
from relational.export.prolog.primitives import Primitives, when_known
from relational.export.prolog.syntax import Struct, atom, clause, comment, joined, struct, subterms
from relational.logic import (
    Call,
    Compare,
    Conjunction,
    Disjunction,
    Eq,
    Goal,
    ListRule,
    Lookup,
    Primitive,
    Relation,
    Term,
    is_var,
    lists,
    substitute,
    variables,
)

# A head, and the goals of its body.
Clause = tuple[Struct, list[Term]]


@dataclass
class Predicate:
    """The modes of a definition's arguments at every call and at every exit, and its effects."""

    name: str
    before: list[Mode]
    after: list[Mode]
    effects: Effect = Effect.NONE


class Program:
    def __init__(self) -> None:
        self.resolve = Definitions().resolve
        self.primitives = Primitives()
        self._predicates: dict[Definition, Predicate] = {}
        self._relations: dict[tuple[Relation, int], str] = {}
        self._has_ground_facts = cache(lambda relation: not variables(relation.facts))
        self._names = set(library.reserved())
        self._effects = Effect.NONE
        self._inside: Definition | None = None

    def source(self, title: str, top: Callable[[], list[Clause]], *flags: str) -> str:
        """A file of the clauses that `top` makes, and of all the relations that they call."""
        state = None
        while state != (state := self._assumptions()):
            self._inside = None
            clauses = top()
            defined = {it: list(self._define(it)) for it in self._pending()}
            facts = [self._facts(*key) for key in self._relations]
        terms = [[head, *body] for it in (clauses, *defined.values()) for head, body in it]
        calls = {term.name for term in subterms(terms) if isinstance(term, Struct)}
        directives = ["use_module(library(lists))", *flags]
        if any(name in ("in", "ins") or name.startswith("#") for name in calls):
            directives.insert(0, "use_module(library(clpfd))")
        if self.primitives.has_arithmetic and self.primitives.has_fractions:
            directives.append("set_prolog_flag(prefer_rationals, true)")
        blocks = [
            *grouped(clauses),
            *(self._listing(*item) for item in defined.items()),
            *facts,
        ]
        return library.source(title, directives, blocks, calls)

    def _assumptions(self) -> str:
        state = self._predicates.values(), self._relations.values(), vars(self.primitives)
        return repr((state, self._effects))

    def _pending(self) -> Iterator[Definition]:
        """Each definition that is called, even if its first call is found on the way."""
        done = 0
        while new := list(self._predicates)[done:]:
            yield from new
            done += len(new)

    def _listing(self, definition: Definition, clauses: list[Clause]) -> str:
        indicator = f"{atom(self._predicates[definition].name)}/{len(definition.parameters)}"
        lines = [
            comment((definition.rule.__doc__ or "").split("\n\n")[0].replace("`", ""))
            if definition.rule.function.__doc__
            else "",
            f":- table {indicator}." if definition.rule.tabled else "",
            *(clause(*it) for it in clauses),
        ]
        return "\n".join(filter(None, lines))

    def _facts(self, relation: Relation, arity: int) -> str:
        name = self._relations[relation, arity]
        rows = (map(self.primitives.term, row) for row in relation.facts if len(row) == arity)
        listed = "\n".join(clause(struct(name, *row)) for row in rows)
        return listed or f":- dynamic {atom(name)}/{arity}."

    def _new_name(self, wanted: str) -> str:
        stem = re.sub(r"\W+", "_", wanted).strip("_")
        stem = stem if stem[:1].isalpha() else f"relation{stem}"
        options = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
        self._names.add(name := next(it for it in options if it not in self._names))
        return name

    def _define(self, definition: Definition) -> Iterator[Clause]:
        predicate, body = self._predicates[definition], definition.body
        for branch in (body.args if isinstance(body, Disjunction) else ()) or [body]:
            self._inside, modes = definition, Modes()
            head, goals = _into_head(definition.parameters, conjuncts(branch))
            for term, mode in zip(head, predicate.before, strict=True):
                modes.learn(term, mode)
            written = self.conjunction(goals, modes, is_table=bool(definition.rule.tabled))
            predicate.after = [m & modes.of(t) for m, t in zip(predicate.after, head, strict=True)]
            if not definition.rule.tabled:
                predicate.effects |= modes.effects
            yield struct(predicate.name, *map(self.primitives.term, head)), written

    def conjunction(
        self, goals: Iterable[Goal], modes: Modes, is_table: bool = False
    ) -> list[Term]:
        """Resolved goals, equations first. One that would wait is moved on to where it need not."""
        goals = sorted(goals, key=lambda goal: not _is_equation(goal))
        written: list[Term] = []
        held: list[Goal] = []
        # Prolog drops the constraints of a clause that is suspended on a table, without a word.
        in_table = self._in_table()
        last_table = max((i for i, goal in enumerate(goals) if _meets_table(goal)), default=-1)

        def is_early(goal: Goal, place: int) -> bool:
            if _is_equation(goal) or isinstance(goal, Lookup):
                return False
            if in_table and (place < last_table or is_table):
                return bool(self._trial(goal, modes))
            can_wait = isinstance(goal, Compare | Negation | Call)
            return can_wait and self._trial(goal, modes) == Effect.WAITING

        for place, goal in enumerate(goals):
            if not in_table and _recurses(goal):
                # What is held may be what ends the recursion.
                written += [self.goal(it, modes) for it in held]
                held.clear()
            held.append(goal)
            while ready := [it for it in held if not is_early(it, place)][:1]:
                held.remove(ready[0])
                written.append(self.goal(ready[0], modes))
        held.sort(key=lambda goal: not _meets_table(goal))
        last = [self.goal(it, modes) for it in held]
        must_settle = is_table and modes.effects == Effect.WAITING
        if in_table and any(map(_meets_table, held[0 if must_settle else 1 :])):
            assert self._inside
            raise ExportError(
                f"{self._inside.rule.name} leaves constraints waiting across a tabled call, which "
                "SWI-Prolog cannot do. Bind their variables first, or move them out of the table."
            )
        self._effects |= modes.effects
        return written + ([struct("settled", joined(",", last))] if must_settle else last)

    def _in_table(self) -> bool:
        inside = self._inside
        tables = (it for it in self._predicates if it.rule.tabled)
        return any(inside is table or inside in table.reaches for table in tables)

    def _trial(self, goal: Goal, modes: Modes) -> Effect:
        """The effects that `goal` would have if it came next."""
        primitives, self.primitives = self.primitives, Primitives()
        vars(self.primitives).update(vars(primitives))
        self.goal(goal, trial := modes.copy())
        self.primitives = primitives
        return trial.effects

    def goal(self, goal: Goal, modes: Modes) -> Term:
        """One resolved goal. `modes` is brought up to date with it."""
        written = self._goal(goal, modes)
        modes.learn(goal.args)
        return written

    def _goal(self, goal: Goal, modes: Modes) -> Term:
        term = self.primitives.term
        match goal:
            case Conjunction():
                return joined(",", self.conjunction(goal.args, modes))
            case Disjunction():
                branches = [modes.copy() for _ in goal.args]
                written = joined(";", map(self.goal, goal.args, branches), "fail")
                modes.merge(branches)
                return written
            case Primitive() if goal.name == "nullo":
                return self._goal(Eq(goal.args[0], ()), modes)
            case Eq():
                u, v = goal.args if is_var(goal.args[0]) else reversed(goal.args)
                mode = modes.of(u) | modes.of(v)
                modes.learn(u, mode)
                modes.learn(v, mode)
                return struct("=", *map(term, (u, v) if is_var(u) else goal.args))
            case Primitive() if goal.name == "neq":
                modes.effects |= Effect.NONE if modes.is_ground(goal) else Effect.CONSTRAINT
                return struct("dif", *map(term, goal.args))
            case Primitive() if goal.name == "distincto":
                return self.primitives.different(goal.args[0], modes)
            case Domains():
                return self.primitives.domains(goal, modes)
            case Compare():
                return self.primitives.comparison(goal, modes)
            case Call():
                return self.primitives.list_goal(goal, modes)
            case Negation():
                return self._negation(goal, modes)
            case Lookup():
                return self._lookup(goal, modes)
            case Use():
                return self._use(goal, modes)
        raise ExportError(f"{goal!r} has no translation to Prolog.")

    def _negation(self, goal: Negation, modes: Modes) -> Term:
        inner = modes.copy()
        inner.learn(goal.args)
        written = self.goal(goal.goal, inner)
        if modes.is_ground(goal.args):
            return struct("\\+", settled(written, inner))
        modes.effects |= Effect.WAITING
        return struct("noto", [x for x in goal.args if not modes.is_ground(x)], written)

    def _lookup(self, goal: Lookup, modes: Modes) -> Term:
        key = goal.head, len(goal.args)
        if key not in self._relations:
            self._relations[key] = self._new_name(goal.head.name)
        if self._has_ground_facts(goal.head):
            modes.learn(goal.args, Mode.GROUND)
        return struct(self._relations[key], *map(self.primitives.term, goal.args))

    def _use(self, goal: Use, modes: Modes) -> Term:
        definition, rule = goal.definition, goal.definition.rule
        if definition not in self._predicates:
            sure = [Mode.GROUND] * len(goal.args)
            self._predicates[definition] = Predicate(self._new_name(rule.name), sure, sure)
        predicate = self._predicates[definition]
        given = [modes.of(arg) for arg in goal.args]
        predicate.before = [a & b for a, b in zip(predicate.before, given, strict=True)]
        written = struct(predicate.name, *map(self.primitives.term, goal.args))
        if rule.tabled and self._effects and not modes.is_ground(goal.args):
            written = struct("unconstrained", written)
        modes.effects |= predicate.effects
        if isinstance(rule, ListRule) and self._inside is not definition:
            enough = goal.args[1:] if rule is lists.rembero else goal.args[-1:]
            if (postponed := when_known(written, enough, modes)) is not written:
                return postponed
        for arg, mode in zip(goal.args, predicate.after, strict=True):
            modes.learn(arg, mode)
        return written


def settled(goal: Term, modes: Modes) -> Term:
    return struct("settled", goal) if modes.effects == Effect.WAITING else goal


def grouped(clauses: Iterable[Clause]) -> list[str]:
    """The text of each predicate."""
    texts: dict[str, list[str]] = {}
    for head, body in clauses:
        texts.setdefault(head.name, []).append(clause(head, body))
    return ["\n".join(lines) for lines in texts.values()]


def conjuncts(goal: Goal) -> tuple[Goal, ...]:
    return goal.args if isinstance(goal, Conjunction) else (goal,)


def _is_empty(goal: Goal) -> bool:
    return isinstance(goal, Primitive) and goal.name == "nullo"


def _is_equation(goal: Goal) -> bool:
    return isinstance(goal, Eq) or _is_empty(goal)


def _reached(goal: Goal) -> set[Definition]:
    return {it for callee in callees(goal) for it in (callee, *callee.reaches)}


def _meets_table(goal: Goal) -> bool:
    return any(it.rule.tabled for it in _reached(goal))


def _recurses(goal: Goal) -> bool:
    return any(it in it.reaches for it in _reached(goal))


def _into_head(head: Term, goals: Sequence[Goal]) -> tuple[Term, list[Goal]]:
    """Move into the head each equation that gives a parameter all the use that it has."""
    kept = [Eq(goal.args[0], ()) if _is_empty(goal) else goal for goal in goals]
    for goal in [goal for goal in kept if isinstance(goal, Eq)]:
        others = [other for other in kept if other is not goal]
        for x, value in (goal.args, goal.args[::-1]):
            if is_var(x) and x.token in variables(head).keys() - variables((value, others)).keys():
                head, kept = substitute(head, {x.token: value}), others
                break
    return head, kept
