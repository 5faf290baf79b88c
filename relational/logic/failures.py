"""`why_not`: the goals that clash, and how far each relation got.

Both are found by asking the engine ordinary queries. Goals are left out for as long as the rest
still fail. Then each clause of a failing call is run a goal further at a time, and the goal that
ends it is explained in its turn, with the values that it was reached with.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, groupby, takewhile
from math import inf
from time import monotonic
from typing import NamedTuple

from relational.engine.control import Clock, TimeLimitError
from relational.engine.expressions import Compare
from relational.engine.goal import (
    Conjunction,
    Disjunction,
    Eq,
    Exists,
    Goal,
    Kind,
    Primitive,
    operands,
)
from relational.engine.memory import memory_limited
from relational.engine.proofs import Unfolding, describe
from relational.engine.terms.variables import Term, anonymous, is_var
from relational.engine.terms.walks import substitute, variables, variant
from relational.engine.trees import Note, Tree, TreeLine, as_html, as_text, rows
from relational.logic.answers import Unbound, pending
from relational.logic.compiler.definitions import is_library, unfold
from relational.logic.goals.connectives import lall
from relational.logic.goals.facts import Lookup
from relational.logic.goals.relations import Call
from relational.logic.goals.subqueries import Aggregate, Conda, ForAll, Not, Once, Project
from relational.logic.proofs import free_variables, has_closure, instance, listed, why
from relational.logic.query import Goals, run

# The share of a time limit that goes to looking for an answer. The rest is for saying why not.
_SEARCH_SHARE = 0.75
# With no time limit, that gets as long as a person waits, or this many times as long as the search.
_PATIENCE, _TIMES_THE_SEARCH = 10.0, 20
# Some of the goals may never end without the others, so a query first gets only this long.
_FIRST_SLICE = 0.2
# So that an account fits a screen: the sets of values shown for a goal, and the calls that are
# followed at each depth.
_MOST_CASES, _MOST_CALLS = 4, 8
_DEPTH_SHOWN = 20


class Failure:
    """Some `goals` that have no answer together. It prints how far they got.

    If time ran out, one of them may be spare, and it is not `is_minimal`. If it ran out before
    any goals were seen to fail, it is not `is_proven` either, and there may be an answer.
    """

    def __init__(
        self,
        goals: Sequence[Goal],
        because: Sequence[Tree],
        clash: Sequence[Goal],
        is_proven: bool,
        is_minimal: bool,
    ) -> None:
        self.goals, self.because = tuple(goals), tuple(because)
        self._clash = Conjunction(clash)
        self.is_proven, self.is_minimal = is_proven, is_minimal

    def _rows(self, fold: bool = True) -> list[TreeLine]:
        if not self.is_proven:
            title = "Time ran out before an answer was found, though there may be one:"
        elif len(self._clash.args) == 1:
            title = "This goal has no answer:"
        else:
            doubt = "" if self.is_minimal else " (time ran out, so some may be spare)"
            title = f"These goals have no answer together{doubt}:"
        notes = [Note(describe(goal)) for goal in instance(self._clash).args]
        return rows([Note(title, notes)], fold) + rows(self.because, fold)

    def text(self, fold: bool = True) -> str:
        return as_text(self._rows(fold))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return as_html(self._rows())


def why_not(
    *goals: Goals, timeout: float | None = None, memory_limit: float | None = None
) -> Failure | None:
    """Why the goals have no answer, or None if they have one.

    >>> why_not(membero(x, (1, 2)), eq(y, 3), num(x) > 5)
    These goals have no answer together:
    ├─ membero(~x, (1, 2))
    └─ ~x > 5
    How far they got:
    ├─ membero(1, (1, 2)) holds
    ├─ 1 > 5 fails
    ├─ membero(2, (1, 2)) holds
    └─ 2 > 5 fails
    """
    with memory_limited(memory_limit):
        return _failure(listed(goals), Clock.checked(timeout).remaining())


def _failure(given: list[Goal], allowed: float) -> Failure | None:
    whole, start = Conjunction(given), monotonic()
    try:
        limit = None if allowed == inf else allowed * _SEARCH_SHARE
        if run(1, free_variables(whole), whole, timeout=limit):
            return None
        is_proven = True
    except TimeLimitError:
        is_proven = False
    spent = monotonic() - start
    if allowed == inf:
        allowed = spent + max(_PATIENCE, _TIMES_THE_SEARCH * spent)
    first_slice = max(_FIRST_SLICE, 2 * spent) if is_proven else (allowed - spent) / 16
    # A quarter of what is left is kept for the account.
    shrinking = _Asker(start + allowed - (allowed - spent) / 4, first_slice)
    core, is_minimal = _shrink(given, shrinking)
    is_proven = is_proven or len(core) < len(given)
    # The account goes on into each `lall` that was given as one goal.
    clash = operands(Conjunction(core), Conjunction)
    if len(clash) > len(core):
        clash, _ = _shrink(clash, shrinking)
    because = _Account(_Asker(start + allowed, first_slice)).of(clash, is_proven)
    return Failure(core, because, clash, is_proven, is_proven and is_minimal)


class _Asker:
    """Runs queries until a deadline, each for at most a slice of time."""

    def __init__(self, deadline: float, slice: float) -> None:
        self.deadline, self.slice = deadline, slice
        # How many queries have been cut short.
        self.timeouts = 0

    @property
    def allowance(self) -> float:
        return max(0.0, min(self.slice, self.deadline - monotonic()))

    def answers(self, n: int, shown: Term, goals: Sequence[Goal]) -> list[Term] | None:
        """Up to `n` answers, or None if it cannot be told whether there are any."""
        found: list[Term] = []
        try:
            if not self.allowance:
                raise TimeLimitError
            for answer in run(None, shown, Conjunction(goals), timeout=self.allowance):
                found.append(answer)
                if len(found) == n:
                    break
        except TimeLimitError:
            self.timeouts += 1
            return found or None
        except Exception:  # A user's function may need what a goal that is left out would give it.
            return found or None
        return found

    def fails(self, goals: Sequence[Goal]) -> bool:
        return self.answers(1, free_variables(Conjunction(goals)), goals) == []


def _shrink(goals: list[Goal], asker: _Asker) -> tuple[list[Goal], bool]:
    """Drop ever shorter stretches of the goals while the rest fail. True if none left is spare."""
    size = max(1, len(goals) // 2)
    while asker.allowance:
        before, asker.timeouts, start = len(goals), 0, 0
        while start < len(goals) and asker.allowance:
            rest = goals[:start] + goals[start + size :]
            if asker.fails(rest):
                goals = rest
            else:
                start += size
        # Dropping a goal can make a variable local to a negation, and so free one that was needed.
        if size == 1 and len(goals) == before and start == len(goals):
            if not asker.timeouts:
                return goals, True
            asker.slice *= 4
        size = max(1, size // 2)
    return goals, len(goals) == 1


class _Case(NamedTuple):
    """The values that some variables were reached with, and the constraints that were waiting."""

    shown: tuple[Term, ...] = ()
    values: tuple[Term, ...] = ()
    waiting: tuple[Goal, ...] = ()

    @classmethod
    def of_answer(cls, shown: tuple[Term, ...], values: tuple[Term, ...]) -> _Case:
        # An answer's variables print with their constraints, which an account says once.
        bare = {token: Unbound(token, each.label) for token, each in variables(values).items()}
        return cls(shown, substitute(values, bare) if bare else values, pending(values))

    @property
    def goals(self) -> list[Goal]:
        """Goals that bring this about. Unlike a substitution, they reach into closures."""
        return [Eq(self.shown, self.values), *self.waiting]

    def of(self, goal: Goal) -> Goal:
        return instance(goal, self.shown, self.values)


class _Account:
    """Says how far goals got. Calls are followed a level at a time, so depth needs no stack."""

    def __init__(self, asker: _Asker) -> None:
        self.asker = asker
        self._followed: set[object] = set()
        self._lookups: list[tuple[Note, Goal]] = []
        self._next_level: list[tuple[Note, Goal, _Case]] = []

    def of(self, goals: list[Goal], is_proven: bool) -> list[Tree]:
        found: list[Tree] = []
        goals = list(_parts(Conjunction(goals), Conjunction))
        title = "How far they got:" if len(goals) > 1 else "How far it got:"
        if notes := self._clause(goals, _Case(), is_proven):
            is_alone = len(goals) == len(notes) == 1
            found += notes if is_alone else [Note(title, notes)]
        # Any relation in a clash may be the one at fault, so each has its turn to go last.
        calls = [goal for goal in _in_order(goals)[:-1] if _has_clauses(goal)]
        for call in calls[:_MOST_CASES] if is_proven else []:
            turned = [*(goal for goal in goals if goal is not call), call]
            if self.asker.fails(turned) and (notes := self._clause(turned, _Case())):
                found.append(Note(f"With {describe(instance(call))} last:", notes))
        for depth in count():
            level, self._next_level = self._next_level, []
            # Finding the nearest facts takes most of the time, so skip those that are folded.
            for note, lookup in self._lookups if depth < _DEPTH_SHOWN or not level else ():
                note.words += self._nearest(lookup)
            self._lookups.clear()
            if not level:
                break
            for place, (note, goal, case) in enumerate(level):
                if not self.asker.allowance:
                    note.because = (Note("... time ran out"),)
                elif place < _MOST_CALLS:
                    note.because = tuple(self._inside(goal, case))
        return found

    def _clause(self, goals: Sequence[Goal], case: _Case, is_proven: bool = True) -> list[Tree]:
        """The goals that hold and the one that then fails, for a few sets of values."""
        goals = _in_order([*case.waiting, *goals])
        start = Eq(case.shown, case.values)
        shown = free_variables(Conjunction((start, *goals)))
        held, end = 0, len(goals)
        answers: list[Term] | None = None
        for length in range(1, len(goals) if is_proven else len(goals) + 1):
            found = self.asker.answers(_MOST_CASES + 1, shown, [start, *goals[:length]])
            if found == []:
                end, is_proven = length, True
                break
            if found:
                held, answers = length, found
        answers = answers or self.asker.answers(1, shown, [start]) or []
        culprit = goals[held] if end == held + 1 else Conjunction(goals[held:end])
        notes: list[Tree] = []
        before: list[str] = []
        for values in answers[:_MOST_CASES]:
            reached = _Case.of_answer(shown, values)
            lines = [describe(reached.of(goal)) for goal in goals[:held] if type(goal) is not Eq]
            waiting = {describe(reached.of(goal)) for goal in reached.waiting}
            notes += [
                Note(f"{line} {'waits' if line in waiting else 'holds'}")
                for line in lines
                if line not in before
            ]
            before = lines
            if not is_proven:
                return [*notes, Note(f"{describe(instance(culprit))} gave no answer in time")]
            notes.append(self._failing(culprit, reached))
        return [*notes, Note("... and so on")] if len(answers) > _MOST_CASES else notes

    def _failing(self, goal: Goal, case: _Case) -> Note:
        plain = case.of(goal)
        own = variables(plain).keys()
        waiting = [each for each in case.waiting if not own.isdisjoint(variables(each))]
        text = f"{describe(plain)} fails"
        if waiting:
            text += f" where {' and '.join(describe(instance(each)) for each in waiting)}"
        if _is_lookup(goal):
            self._lookups.append((note := Note(text), plain))
            return note
        if _has_clauses(goal):
            key = variant((plain, waiting))
            if key in self._followed:
                return Note(f"{text}  (as above)")
            self._followed.add(key)
        note = Note(text)
        if not isinstance(goal, Eq | Compare):
            self._next_level.append((note, goal, case if waiting else case._replace(waiting=())))
        return note

    def _nearest(self, lookup: Goal) -> str:
        """The facts that differ from a failing lookup in one argument at most."""
        if self._instances(lookup):
            return ""
        for place, arg in reversed(list(enumerate(lookup.args))):
            args = (*lookup.args[:place], anonymous(), *lookup.args[place + 1 :])
            is_telling = not is_var(arg) and not all(map(is_var, args))
            if is_telling and (found := self._instances(lookup.with_args(args))):
                return f": no such fact, only {', '.join(found)}"
        return ": no such fact"

    def _instances(self, goal: Goal) -> list[str]:
        """A goal that holds, as text, with the values of its first few answers."""
        shown = free_variables(goal)
        found = self.asker.answers(_MOST_CASES, shown, [goal]) or []
        lines = [describe(instance(goal, shown, values)) for values in found]
        return [*lines[:-1], "..."] if len(found) == _MOST_CASES else lines

    def _inside(self, goal: Goal, case: _Case) -> list[Tree]:
        """What is to be said under a goal that fails."""
        plain = case.of(goal)
        if isinstance(plain, Unfolding) and (negated := plain.negated()) is not None:
            return self._proof(negated)
        if _has_clauses(goal):
            return self._call(plain, _Case(waiting=case.waiting))
        match goal:
            case Disjunction() if goal.args:
                return self._alternatives(operands(goal, Disjunction), case, "case")
            case Once() if self.asker.fails([*case.goals, goal.args[0]]):
                return self._clause([goal.args[0]], case)
            case Conda():
                return self._committed(goal, case)
            case Project() if not variables(plain):
                with suppress(Exception):
                    return self._clause([lall(goal.head(*plain.args))], case)
            case Not() if not has_closure(goal):
                return self._proof(plain.args[0])
            case ForAll():
                return self._counterexample(goal, case)
            case Aggregate():
                result = anonymous()
                free = goal.with_args((*goal.args[:2], result))
                found = self.asker.answers(1, result, [*case.goals, free]) or []
                return [Note(f"its result is {value!r}") for value in found if not is_var(value)]
        return []

    def _proof(self, goal: Goal) -> list[Tree]:
        with suppress(Exception):
            if proof := why(goal, timeout=self.asker.allowance):
                return [Note(f"{proof.label()} holds", proof.because)]
        return []

    def _call(self, call: Goal, case: _Case) -> list[Tree]:
        if places := _optimised(call):
            # Its clauses may well hold of a value that is not the best.
            args = [anonymous() if place in places else arg for place, arg in enumerate(call.args)]
            if best := self._instances(call := call.with_args(args)):
                return [Note(f"{line} is the best") for line in best]
        if isinstance(call, Unfolding):
            word = "case" if call.name == ";" else "clause"
            clauses = call.clauses(lambda goal: not self.asker.fails([*case.waiting, goal]))
            return self._alternatives(clauses, case, word) if clauses else []
        assert isinstance(call, Call)
        try:
            body, _ = unfold(call)
        except Exception:  # Its function needs a value that it does not have.
            return []
        return self._alternatives(list(_parts(body, Disjunction)), case, "clause")

    def _alternatives(self, goals: list[Goal], case: _Case, word: str) -> list[Tree]:
        if len(goals) == 1:
            return self._clause(goals, case)
        fitting = [
            (number, goal)
            for number, goal in enumerate(goals, 1)
            if not (head := _equations(goal)) or not self.asker.fails([*case.goals, *head])
        ]
        if not fitting:
            return [Note(f"no {word} matches")]
        return [Note(f"{word} {number}", self._clause([goal], case)) for number, goal in fitting]

    def _committed(self, goal: Goal, case: _Case) -> list[Tree]:
        for number, clause in enumerate(goal.args, 1):
            if self.asker.answers(1, 0, [*case.goals, clause.args[0]]):
                return [Note(f"it commits to case {number}", self._clause([clause], case))]
        return self._alternatives([clause.args[0] for clause in goal.args], case, "case")

    def _counterexample(self, goal: Goal, case: _Case) -> list[Tree]:
        condition, claim = goal.args
        shown = free_variables(Conjunction((*case.goals, condition)))
        for values in self.asker.answers(1, shown, [*case.goals, condition, Not(claim)]) or []:
            reached = _Case.of_answer(shown, values)
            holds = Note(f"{describe(reached.of(condition))} holds")
            return [holds, *self._clause([claim], reached)]
        return []


def _is_lookup(goal: Goal) -> bool:
    return goal.is_lookup if isinstance(goal, Unfolding) else isinstance(goal, Lookup)


def _optimised(goal: Goal) -> list[int]:
    if isinstance(goal, Unfolding):
        return goal.optimised
    return (
        [len(goal.args) - 1] if isinstance(goal, Call) and isinstance(goal.head.tabled, str) else []
    )


def _has_clauses(goal: Goal) -> bool:
    if isinstance(goal, Unfolding):
        return goal.has_clauses
    return isinstance(goal, Call) and not is_library(goal.head)


def _parts(goal: Goal, kind: type[Conjunction | Disjunction]) -> Iterator[Goal]:
    """As `operands`, and through `fresh` too."""
    for part in operands(goal, kind):
        if isinstance(part, Exists):
            yield from _parts(part.args[0], kind)
        elif isinstance(part, Call) and part.head.is_alias:
            yield part.body()
        else:
            yield part


def _equations(goal: Goal) -> list[Goal]:
    """The equations that start a clause, and so make its head."""
    return list(takewhile(lambda part: type(part) is Eq, _in_order([goal])))


def _in_order(goals: Sequence[Goal]) -> list[Goal]:
    """A conjunction's goals as they are best explained: equations first, and a test after the
    facts that give it values. Nothing moves across a goal that could tell."""

    def rank(goal: Goal) -> int | None:
        is_primitive = isinstance(goal, Primitive) and goal.head.kind <= Kind.TEST
        if type(goal) is Eq:
            return 0
        if is_primitive or isinstance(goal, Compare | Not | ForAll | Aggregate | Project):
            return 2
        is_listing = isinstance(goal, Call) and is_library(goal.head)
        return 1 if is_listing or _is_lookup(goal) else None

    ordered: list[Goal] = []
    parts = _parts(Conjunction(goals), Conjunction)
    for _, stretch in groupby(parts, lambda goal: rank(goal) is None):
        ordered += sorted(stretch, key=lambda goal: rank(goal) or 0)
    return ordered
