"""Relations given by their rows, indexed on whichever arguments a call has bound."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import count

from relational.logic.goal import Goal, OneOf, Step
from relational.logic.reify import rename, variant
from relational.logic.rules import announce
from relational.logic.search import Task
from relational.logic.substitution import Substitution
from relational.logic.terms import Term, freeze

Fact = tuple[Term, ...]
# Facts by their `variant` keys, in the order of insertion.
Facts = dict[Hashable, Fact]

_numbers = count()


class Index:
    """The facts of one length, by their values at some positions.

    A fact with no exact key there, as when it holds a variable, is `loose`: it is in every bucket.
    """

    def __init__(self, arity: int, positions: tuple[int, ...]) -> None:
        self.arity, self.positions = arity, positions
        self.buckets: dict[Hashable, Facts] = {}
        self.loose: Facts = {}

    def buckets_for(self, row: Fact) -> list[Facts]:
        if len(row) != self.arity:
            return []
        key, exact = variant([row[i] for i in self.positions])
        if not exact:
            return [self.loose, *self.buckets.values()]
        if key not in self.buckets:
            self.buckets[key] = self.loose.copy()
        return [self.buckets[key]]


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
        self._facts: Facts = {}
        self._indexes: dict[tuple[int, tuple[int, ...]], Index] = {}
        self._ground = True

    @property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(self._facts.values())

    def add_fact(self, *inputs: Term) -> None:
        """Add a fact, unless it is there already. Its variables are fresh at each use."""
        row = tuple(map(freeze, inputs))
        key, exact = variant(row)
        if key not in self._facts:
            self._ground &= exact
            self._facts[key] = row
            for index in self._indexes.values():
                for bucket in index.buckets_for(row):
                    bucket[key] = row

    def retract(self, *pattern: Term) -> int:
        """Remove the facts that unify with `pattern`, and say how many there were."""
        pattern = tuple(map(freeze, pattern))
        rows = [
            row for row in self._candidates(pattern) if Substitution().match(pattern, rename(row))
        ]
        for row in rows:
            key = variant(row)[0]
            del self._facts[key]
            for index in self._indexes.values():
                for bucket in index.buckets_for(row):
                    del bucket[key]
        return len(rows)

    def _candidates(self, args: Sequence[Term]) -> tuple[Fact, ...]:
        """The facts that may unify with reified `args`: a snapshot, safe from later changes."""
        positions = tuple(i for i, arg in enumerate(args) if variant((arg,))[1])
        index = self._indexes.get((len(args), positions))
        if index is None:
            index = Index(len(args), positions)
            for key, row in self._facts.items():
                for bucket in index.buckets_for(row):
                    bucket[key] = row
            # Stored only when whole, so that Ctrl-C cannot leave half an index.
            self._indexes[len(args), positions] = index
        key = variant([args[i] for i in positions])[0]
        return tuple(index.buckets.get(key, index.loose).values())

    def __call__(self, *args: Term) -> Goal:
        return Lookup(self, tuple(map(freeze, args)))

    def __repr__(self) -> str:
        return f"<Relation {self.name}, facts: {len(self._facts)}>"


class Lookup(Goal):
    """A call of the `Relation` in `head`."""

    __slots__ = ("head",)
    pure = True

    def __init__(self, head: Relation, args: tuple[Term, ...]) -> None:
        self.head, self.args = head, args

    @property
    def name(self) -> str:
        return self.head.name

    def step(self, task: Task) -> Step:
        # A lookup waits its turn, when its index can use all that the goals before it have bound.
        task.search.commit()
        announce(task, self)
        args = task.state.reify(self.args)
        rows = self.head._candidates(args)
        return bool(rows) and OneOf(
            args, rows if self.head._ground else map(rename, rows), len(rows)
        )


def fact(rel: Relation, *args: Term) -> None:
    """Add one fact to a relation."""
    rel.add_fact(*args)


def facts(rel: Relation, *lists: Iterable[Term]) -> None:
    """Add a fact to a relation for each row given."""
    for row in lists:
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise TypeError(f"a fact is a tuple of terms, so write ({row!r},) for {row!r}")
    for row in lists:
        rel.add_fact(*row)
