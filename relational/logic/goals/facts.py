"""Relations given by their rows. Each row is a clause, so the kernel indexes them."""

from collections.abc import Hashable, Iterable
from itertools import count
from threading import Lock
from typing import Any

from relational.engine.goal import Goal
from relational.engine.terms.border import Border
from relational.engine.terms.values import freeze
from relational.engine.terms.variables import Term
from relational.kernel import Clause, Procedure, Store, compile_clause, variant

Fact = tuple[Term, ...]

_numbers = count()
_changing = Lock()
# Values of these types are terms as they are, so a table of them loads without converting.
_OWN_TERMS = frozenset({str, int, float, bool})


class Relation:
    """A set of facts. A call of it is true for each fact that unifies with the arguments.

    >>> parent = Relation("parent")
    >>> facts(parent, ("Ann", "Bob"), ("Ann", "Cy"), ("Bob", "Di"))
    >>> run(0, x, parent("Ann", x))
    ('Bob', 'Cy')
    >>> parent.retract("Ann", var())
    2
    """

    def __init__(self, name: str | None = None) -> None:
        self.name = name or f"_{next(_numbers)}"
        # By their `variant` keys, in the order given. A clause's source is its row, as values.
        self._clauses: dict[Hashable, Clause] = {}
        self._procedures: dict[int, Procedure] = {}

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(clause.source for clause in list(self._clauses.values()))

    def procedure(self, arity: int) -> Procedure:
        found = self._procedures.get(arity)
        return found or self._procedures.setdefault(arity, Procedure(self.name, arity))

    def add_fact(self, *inputs: Term) -> None:
        """Add a fact, unless it is there already. Its variables are fresh at each use."""
        if _OWN_TERMS.issuperset(map(type, inputs)):
            clause, key = Clause([*inputs], None, len(inputs), False), inputs
            clause.source = inputs
        else:
            border = Border(Store())
            terms = [border.inward(freeze(value)) for value in inputs]
            clause, key = compile_clause(terms, []), variant(terms)
            # A copy, so that the fact stays as it is if one of the caller's lists changes.
            clause.source = tuple(map(border.outward, terms))
        with _changing:
            if self._clauses.setdefault(key, clause) is clause:
                self.procedure(len(inputs)).add(clause)

    def retract(self, *pattern: Term) -> int:
        """Remove the facts that unify with `pattern`, and say how many there were."""
        store = Store()
        border = Border(store)
        wanted = [border.inward(freeze(value)) for value in pattern]
        procedure, removed = self.procedure(len(wanted)), 0
        for clause in procedure.candidates(wanted):
            own = Border(store)
            terms = [own.inward(value) for value in clause.source]
            start = store.mark()
            fits = all(map(store.unify, wanted, terms))
            store.restore(start)
            with _changing:
                if fits and procedure.erase(clause):
                    self._clauses.pop(variant(terms), None)
                    removed += 1
        return removed

    def __call__(self, *args: Term) -> Goal:
        return Lookup(self, tuple(map(freeze, args)))

    def __reduce__(self) -> Any:
        return type(self), (self.name,), self.facts

    def __setstate__(self, rows: Iterable[Fact]) -> None:
        facts(self, *rows)

    def __repr__(self) -> str:
        return f"<Relation {self.name}, facts: {len(self._clauses)}>"


class Lookup(Goal):
    """A call of the `Relation` in `head`."""

    __slots__ = ("head",)

    def __init__(self, head: Relation, args: tuple[Term, ...]) -> None:
        self.head, self.args = head, args

    @property
    def name(self) -> str:
        return self.head.name


def fact(rel: Relation, *args: Term) -> None:
    """Add one fact to a relation."""
    rel.add_fact(*args)


def facts(rel: Relation, *lists: Iterable[Term]) -> None:
    """Add a fact to a relation for each row given."""
    for row in lists:
        if type(row) is not tuple and (isinstance(row, str) or not isinstance(row, Iterable)):
            raise TypeError(f"a fact is a tuple of terms, so write ({row!r},) for {row!r}")
    for row in lists:
        rel.add_fact(*row)
