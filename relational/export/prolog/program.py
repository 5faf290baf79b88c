"""Goals to clauses.

A relation's clauses depend on what its callers know, and its callers on what it tells them. So
the program is translated again and again, each time assuming less, until nothing changes.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import cache
from itertools import count, groupby

from relational.engine.expressions import Compare
from relational.engine.goal import Conjunction, Disjunction, Eq, Primitive
from relational.engine.terms.values import Structure
from relational.engine.terms.variables import anonymous, is_var
from relational.engine.terms.walks import variables
from relational.export.errors import ExportError
from relational.export.prolog import library, subqueries
from relational.export.prolog.clauses import Clause, cases, documented, fact_clauses, grouped
from relational.export.prolog.definitions import Definitions, Domains, Predicate, Subquery, Use
from relational.export.prolog.modes import Effect, Mode, Modes
from relational.export.prolog.order import commits, meets_table, recurses
from relational.export.prolog.primitives import Primitives, integers, when_known
from relational.export.prolog.syntax import (
    atom,
    clause,
    either,
    joined,
    named,
    struct,
    subterms,
)
from relational.logic import Goal, Relation, Term
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call, ListRule
from relational.logic.goals.subqueries import Aggregate, Conda, Not
from relational.logic.library import lists

# A domain up to this size is labelled before a tabled call. `runtime.pl` has the same number.
_NARROW = 1000


@dataclass
class Summary:
    """The modes of a predicate's arguments at every call and at every exit, and its effects."""

    name: str
    before: list[Mode]
    after: list[Mode]
    effects: Effect = Effect.NONE


class Program:
    def __init__(self) -> None:
        self.resolve = Definitions().resolve
        self.primitives = Primitives()
        self._summaries: dict[Predicate, Summary] = {}
        self._relations: dict[tuple[Relation, int], str] = {}
        self._has_ground_facts = cache(lambda relation: not variables(relation.facts))
        self._names = set(library.reserved())
        self._effects = Effect.NONE
        self._inside: Predicate | None = None

    def source(self, title: str, top: Callable[[], list[Clause]], *flags: str) -> str:
        """A file of the clauses that `top` makes, and of all the relations that they call."""
        state = None
        while state != (state := self._assumptions()):
            self._inside = None
            clauses = top()
            defined = {it: list(self._define(it)) for it in self._pending()}
            facts = [self._facts(*key) for key in self._relations]
        terms = [[head, *body] for it in (clauses, *defined.values()) for head, body in it]
        calls = {term.name for term in subterms(terms) if isinstance(term, Structure)}
        directives = list(flags)
        if any(name in ("in", "ins") or name.startswith("#") for name in calls):
            directives.insert(0, "use_module(library(clpfd))")
        if self.primitives.has_arithmetic and self.primitives.has_fractions:
            directives.append("set_prolog_flag(prefer_rationals, true)")
        blocks = [
            documented(it.rule, own[0][0].name, len(it.parameters), (clause(*c) for c in own))
            for it, own in defined.items()
        ]
        return library.source(title, directives, [*grouped(clauses), *blocks, *facts], calls)

    def _assumptions(self) -> str:
        state = self._summaries.values(), self._relations.values(), vars(self.primitives)
        return repr((state, self._effects))

    def _pending(self) -> Iterator[Predicate]:
        """Each predicate that is called, even if its first call is found on the way."""
        done = 0
        while new := list(self._summaries)[done:]:
            yield from new
            done += len(new)

    def _facts(self, relation: Relation, arity: int) -> str:
        name, rows = self._relations[relation, arity], relation.facts
        listed = fact_clauses(name, (it for it in rows if len(it) == arity), self.primitives.term)
        return listed or f":- dynamic {atom(name)}/{arity}."

    def _new_name(self, wanted: str) -> str:
        stem = re.sub(r"\W+", "_", wanted).strip("_")
        stem = stem if stem[:1].isalpha() else f"relation{stem}"
        options = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
        self._names.add(name := next(it for it in options if it not in self._names))
        return name

    def _define(self, predicate: Predicate) -> Iterator[Clause]:
        summary, is_table = self._summaries[predicate], bool(predicate.rule.tabled)
        for head, goals in cases(predicate.parameters, predicate.body, commits):
            self._inside, modes = predicate, Modes()
            for term, mode in zip(head, summary.before, strict=True):
                modes.learn(term, mode)
            written = self.conjunction(goals, modes, is_table)
            summary.after = [m & modes.of(t) for m, t in zip(summary.after, head, strict=True)]
            summary.effects |= Effect.NONE if is_table else modes.effects
            yield struct(summary.name, *map(self.primitives.term, head)), written

    def conjunction(
        self, goals: Iterable[Goal], modes: Modes, is_table: bool = False
    ) -> list[Term]:
        """Resolved goals. None is moved across one that commits."""
        written: list[Term] = []
        for is_fixed, stretch in groupby(goals, commits):
            if is_fixed:
                written += [self.goal(it, modes) for it in stretch]
            else:
                written += self._reordered(stretch, modes, is_table)
        self._effects |= modes.effects
        return written

    def _reordered(self, goals: Iterable[Goal], modes: Modes, is_table: bool) -> list[Term]:
        """Equations and types first. A goal that would wait is moved on to where it need not."""
        goals = sorted(goals, key=lambda goal: (not isinstance(goal, Eq), goal.name != "typeo"))
        written: list[Term] = []
        held: list[Goal] = []
        # Prolog drops the constraints of a clause that is suspended on a table, without a word.
        in_table = self._in_table()
        last_table = max((i for i, goal in enumerate(goals) if meets_table(goal)), default=-1)

        def is_early(goal: Goal, place: int) -> bool:
            if isinstance(goal, Eq | Lookup):
                return False
            if in_table and (place < last_table or is_table):
                return bool(self._trial(goal, modes)[1])
            can_wait = isinstance(goal, Compare | Subquery | Call)
            return can_wait and self._trial(goal, modes)[1] == Effect.WAITING

        for place, goal in enumerate(goals):
            # What is held may be what ends the recursion.
            if not in_table and recurses(goal):
                written += [self.goal(it, modes) for it in held]
                held.clear()
            elif in_table and meets_table(goal):
                written += self._foretaste(held, modes)
            held.append(goal)
            while ready := [it for it in held if not is_early(it, place)][:1]:
                held.remove(ready[0])
                written.append(self.goal(ready[0], modes))
        held.sort(key=lambda goal: not meets_table(goal))
        last = [self.goal(it, modes) for it in held]
        must_settle = is_table and modes.effects == Effect.WAITING
        if in_table and any(map(meets_table, held[0 if must_settle else 1 :])):
            raise self._untabled("leaves constraints waiting across a tabled call")
        return written + ([struct("settled", joined(",", last))] if must_settle else last)

    def _foretaste(self, held: list[Goal], modes: Modes) -> list[Term]:
        """Goals that get from those `held` what a tabled call may need, and leave no constraint."""
        written = []
        for goal in held:
            is_narrow = isinstance(goal, Domains) and not integers(goal)[_NARROW:]
            if is_narrow and Mode.SHAPED in modes.of(*goal.args):
                written.append(struct("settled", self._trial(goal, modes)[0]))
                modes.learn(goal.args, Mode.GROUND)
        tests = [it for it in held if isinstance(it, Compare | Primitive | Subquery)]
        tried = [self._trial(Conjunction(tests), modes)[0]] if tests else []
        return written + [struct("glimpse", it) for it in tried]

    def _untabled(self, fault: str) -> ExportError:
        assert self._inside
        return ExportError(
            f"{self._inside.rule.name} {fault}, which SWI-Prolog cannot do. Bind their variables "
            "first, or move them out of the table."
        )

    def _in_table(self) -> bool:
        inside = self._inside
        tables = (it for it in self._summaries if it.rule.tabled)
        return any(inside is table or inside in table.reaches for table in tables)

    def _trial(self, goal: Goal, modes: Modes) -> tuple[Term, Effect]:
        """A goal, and the effects that it would have, if it came next."""
        primitives, self.primitives = self.primitives, copy(self.primitives)
        written = self.goal(goal, trial := modes.copy())
        self.primitives = primitives
        return written, trial.effects

    def goal(self, goal: Goal, modes: Modes) -> Term:
        """One resolved goal. `modes` is brought up to date with it."""
        written = self._goal(goal, modes)
        modes.learn(goal.args)
        return written

    def _goal(self, goal: Goal, modes: Modes) -> Term:
        match goal:
            case Conjunction():
                return joined(",", self.conjunction(goal.args, modes))
            case Disjunction():
                branches = [modes.copy() for _ in goal.args]
                written = [*map(self.goal, goal.args, branches)]
                modes.merge(branches)
                return either(written)
            case Eq():
                u, v = goal.args if is_var(goal.args[0]) else reversed(goal.args)
                mode = modes.of(u) | modes.of(v)
                modes.learn(u, mode)
                modes.learn(v, mode)
                return struct("=", *map(self.primitives.term, (u, v) if is_var(u) else goal.args))
            case Primitive():
                return self.primitives.constraint(goal, modes)
            case Domains():
                return self.primitives.domains(goal, modes)
            case Compare():
                return self.primitives.comparison(goal, modes)
            case Call():
                return self.primitives.list_goal(goal, modes)
            case Subquery() if isinstance(goal.args[0], Not):
                return subqueries.negation(goal, modes, self.goal)
            case Subquery() if isinstance(goal.args[0], Aggregate):
                return subqueries.aggregate(goal, modes, self.goal, self.primitives)
            case Subquery() | Conda():
                if self._effects and self._in_table():
                    raise self._untabled("commits to an answer within a table, amid constraints")
                may_wait = self._effects == Effect.WAITING
                return subqueries.committed(goal, modes, self.goal, may_wait)
            case Lookup():
                return self._lookup(goal, modes)
            case Use():
                return self._use(goal, modes)
        raise ExportError(f"{goal!r} has no translation to Prolog.")

    def _lookup(self, goal: Lookup, modes: Modes) -> Term:
        key = goal.head, len(goal.args)
        if key not in self._relations:
            self._relations[key] = self._new_name(goal.head.name)
        if self._has_ground_facts(goal.head):
            modes.learn(goal.args, Mode.GROUND)
        return struct(self._relations[key], *map(self.primitives.term, goal.args))

    def _use(self, goal: Use, modes: Modes) -> Term:
        predicate, rule = goal.head, goal.head.rule
        if isinstance(rule.tabled, str) and not _ends_in_new_variable(goal.args, modes):
            # The best value is the best of all, whatever the caller hopes for.
            best = named("best", anonymous().token)
            call = self.goal(Use(predicate, (*goal.args[:-1], best)), modes)
            return struct(",", call, self.goal(Eq(goal.args[-1], best), modes))
        if predicate not in self._summaries:
            sure = [Mode.GROUND] * len(goal.args)
            self._summaries[predicate] = Summary(self._new_name(rule.name), sure, sure)
        summary = self._summaries[predicate]
        given = [modes.of(arg) for arg in goal.args]
        summary.before = [a & b for a, b in zip(summary.before, given, strict=True)]
        written = struct(summary.name, *map(self.primitives.term, goal.args))
        used = [it for it in variables(goal).values() if it.token in modes.seen]
        if rule.tabled and self._effects and not modes.is_ground(used):
            written = joined(",", [*self._labelling(used, modes), struct("unconstrained", written)])
        modes.effects |= summary.effects
        if isinstance(rule, ListRule) and self._inside is not predicate:
            enough = goal.args[1:] if rule is lists.rembero else goal.args[-1:]
            if (postponed := when_known(written, enough, modes)) is not written:
                return postponed
        for arg, mode in zip(goal.args, summary.after, strict=True):
            modes.learn(arg, mode)
        return written

    def _labelling(self, terms: list[Term], modes: Modes) -> list[Term]:
        """A table takes no domains, and may not end without them, so it gets their values."""
        if not self.primitives.has_domains or self._in_table():
            return []
        if not self.primitives.has_fractions:
            return [struct("label_narrow", terms)]
        modes.effects |= Effect.WAITING
        return [struct("force", ["domain"])]


def _ends_in_new_variable(args: tuple[Term, ...], modes: Modes) -> bool:
    return is_var(args[-1]) and args[-1].token not in modes.seen | variables(args[:-1])
