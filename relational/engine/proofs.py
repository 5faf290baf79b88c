"""Proofs, as the terms that a search builds and as the trees that are read from those.

To prove a goal, a front end rewrites its clauses so that each call has one more argument. A clause
binds that to a list with an entry for each goal of its body that is to be shown:

    [site, values, proof]    a goal, the values of its variables, and the list for what is under it
    [proof]                  the entries of another list, such as that of a disjunction's branch
    [lemma, values]          the list that a table keeps with an answer

A list that is left unbound is empty. The search itself knows nothing of this, but for tabling: a
table keeps the first proof of each answer, so no proof goes round a cycle.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from relational.engine.goal import Conjunction, Goal, Primitive
from relational.engine.terms.border import Border
from relational.engine.terms.variables import Term
from relational.engine.trees import Tree
from relational.kernel import Machine, cells, make_list, spine, substitute, variant

_LINE = 100


class Proof(Tree):
    """Why a `goal` holds: `because` has the proofs of the calls and constraints under it."""

    because: tuple[Proof, ...]

    def __init__(self, goal: Callable[[], Goal], because: Iterable[Proof] = ()) -> None:
        self._make_goal, self.because = goal, tuple(because)

    @cached_property
    def goal(self) -> Goal:
        # Made late, since the goals of a walk down a list hold a square number of items in all.
        return self._make_goal()

    def label(self) -> str:
        text = describe(self.goal)
        is_repeated = isinstance(self.goal, Conjunction) and self.because
        return "lall(...)" if is_repeated and len(text) > _LINE else text


def describe(goal: Goal) -> str:
    try:
        return repr(goal)
    except (RecursionError, ValueError):  # A term is too deep, or an integer too long, to print.
        return f"{goal.name}(...)"


class Site(Protocol):
    """A goal as it stands in a clause."""

    def proofs(self, border: Border, values: object) -> list[Proof]:
        """What shows for it. The first is given the proofs that the search has put under it."""


class Unfolding(Primitive):
    """A goal of another language, which can show its workings."""

    __slots__ = ()

    def proving(self, proof: Term) -> Goal:
        """The same goal, which also binds `proof` to a list of entries."""
        raise NotImplementedError

    @property
    def is_lookup(self) -> bool:
        """True if it only looks for a fact."""
        raise NotImplementedError

    @property
    def has_clauses(self) -> bool:
        raise NotImplementedError

    @property
    def optimised(self) -> list[int]:
        """The places of the arguments of which a table keeps only the best."""
        raise NotImplementedError

    def negated(self) -> Goal | None:
        """The goal of which this is the negation, if there is one."""
        raise NotImplementedError

    def clauses(self, holds: Callable[[Goal], bool]) -> list[Goal] | None:
        """The alternatives that it tries, if it can tell. `holds` says if a goal has an answer."""
        raise NotImplementedError


class _Lemma:
    """A tabled answer's variables, and its proof."""

    def __init__(self, copy: object) -> None:
        variables, self.proof = spine(copy)[0]
        self.variables = spine(variables)[0]


def lemma(machine: Machine, answer: object, proof: object) -> object:
    """A small term that stands for the proof of a tabled answer, wherever that is used."""
    variables = make_list(cells(answer))
    kept = _Lemma(machine.copy(make_list([variables, proof])))
    return make_list([make_list([kept, variables])])


class _Reader(NamedTuple):
    machine: Machine
    border: Border
    # The proofs that are still to be given what is under them.
    unread: list[tuple[Proof, object]]
    lemmas: dict[object, tuple[Proof, ...]]

    def read(self, term: object) -> tuple[Proof, ...]:
        found: list[Proof] = []
        stack = spine(term)[0][::-1]
        while stack:
            parts: list[Any] = spine(stack.pop())[0]
            if len(parts) == 1:
                stack += reversed(spine(parts[0])[0])
            elif len(parts) == 2:
                return self._lemma(*parts)  # It is all that there is under its call.
            else:
                site, values, below = parts
                proofs = site.proofs(self.border, values)
                if spine(below)[0]:
                    self.unread.append((proofs[0], below))
                found += proofs
        return tuple(found)

    def _lemma(self, kept: _Lemma, values: object) -> tuple[Proof, ...]:
        key = kept, variant([values]), *cells(values)
        if key not in self.lemmas:
            given: dict[Any, object] = defaultdict(self.machine.fresh)
            given.update(zip(kept.variables, spine(values)[0], strict=True))
            self.lemmas[key] = self.read(substitute(kept.proof, given.__getitem__))
        return self.lemmas[key]


def read_proofs(machine: Machine, border: Border, copy: object) -> tuple[Proof, ...]:
    """The proofs in a list of entries. It must be a copy, as its terms are looked at later."""
    reader = _Reader(machine, border, [], {})
    top = reader.read(copy)
    while reader.unread:
        proof, below = reader.unread.pop()
        proof.because = reader.read(below)
    return top
