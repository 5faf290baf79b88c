"""Relations given by their rows. Each row is a clause, so the kernel indexes them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain, count, groupby
from numbers import Integral
from operator import ne
from threading import RLock
from typing import Any

from relational.engine.goal import Conjunction, Goal, shown
from relational.engine.terms.border import Border
from relational.engine.terms.data import Missing, array_items, is_frame, with_gaps
from relational.engine.terms.values import ATOM, KINDS, freeze
from relational.engine.terms.variables import Term, anonymous
from relational.kernel import (
    Call,
    Procedure,
    RareCollections,
    Store,
    Test,
    compile_clause,
    deref,
    variant,
)
from relational.logic.goals.connectives import fail, succeed
from relational.logic.goals.places import BodyError, caller, watch_recursion
from relational.logic.goals.subqueries import project
from relational.logic.goals.tables import PRESENT, Row, cell, read_table

_serials = count()
_changing = RLock()
# The kernel takes values of these types as they are, unless they are NaN or the like.
_ATOMIC = (str, bytes, Integral, float, Decimal, date, time, timedelta, Missing)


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
        self.name = name or f"_{next(_serials)}"
        # In the order given. A row's key is the `source` of its clause.
        self._rows: dict[Hashable, Row] = {}
        self._procedures: dict[int, Procedure] = {}
        # How many arguments its facts have, or have had.
        self._arities: set[int] = set()
        # For each arity at which a fact has a missing value, what is called in its place.
        self._guarded: dict[int, Procedure] = {}

    @staticmethod
    def of(table: Any, name: str = "table") -> "NamedRelation":
        """The rows of a data frame or a database cursor, or some dicts or named tuples.

        Rows may repeat. Call it with positions or column names; a column left out is anonymous.

        >>> staff = Relation.of([{"name": "Ada", "floor": 4}, {"name": "Ben", "floor": 2}])
        >>> run(0, x, staff(floor=4, name=x)), len(staff)
        (('Ada',), 2)
        """
        if not isinstance(name, str):
            raise TypeError(f"Relation.of takes a table and a name, which cannot be {name!r:.60}")
        with RareCollections():
            return NamedRelation(name, *read_table(table))

    @property
    def facts(self) -> tuple[Row, ...]:
        return tuple(
            tuple(value.value if type(value) is Missing else value for value in row)
            for row in list(self._rows.values())
        )

    def procedure(self, arity: int) -> Procedure:
        self._check(arity)
        return self._guarded.get(arity) or self._procedure(arity)

    @property
    def has_gaps(self) -> bool:
        """True if a fact has had a missing value."""
        return bool(self._guarded)

    def _procedure(self, arity: int) -> Procedure:
        found = self._procedures.get(arity)
        return found or self._procedures.setdefault(arity, Procedure(self.name, arity))

    def _check(self, arity: int) -> None:
        if arity not in self._arities and self._arities:
            wanted = " or ".join(map(str, sorted(self._arities)))
            noun = "argument" if wanted == "1" else "arguments"
            cause = f"{self.name} takes {wanted} {noun}, but is given {arity}.{self._hint}"
            raise BodyError(caller(), cause)

    @property
    def _hint(self) -> str:
        first = next(iter(self._rows.values()), None)
        return "" if first is None else f" A fact of it is {Lookup(self, first)!r:.200}."

    def add_fact(self, *inputs: Term) -> None:
        """Add a fact, unless it is there already. Its variables are fresh at each use."""
        self.add_rows([inputs])

    def add_rows(self, rows: Sequence[Row]) -> None:
        self._add(rows)

    def _add(self, rows: Sequence[Row]) -> None:
        with _changing:
            for arity, group in groupby(rows, len):
                self._arities.add(arity)
                procedure, alike = self._procedure(arity), list(group)
                values = list(chain.from_iterable(alike))
                classes = set(map(type, values))
                if Missing in classes:
                    self._guard(procedure)
                if classes <= PRESENT or _are_atoms(classes, values):
                    procedure.add_facts(self._kept(alike, alike))
                else:
                    for row in alike:
                        self._add_row(procedure, row)

    def _add_row(self, procedure: Procedure, row: Row) -> None:
        border = Border(Store())
        terms = [border.inward(freeze(value)) for value in row]
        # A copy, so that the fact stays as it is if one of the caller's lists changes.
        copy = tuple(term if type(term) is Missing else border.outward(term) for term in terms)
        if Missing in map(type, copy):
            self._guard(procedure)
        for key in self._kept([variant(terms)], [copy]):
            clause = compile_clause(terms, [])
            clause.source = key
            procedure.add(clause)

    def _guard(self, procedure: Procedure) -> None:
        """Make a call fail if it is given a missing value, which would match its own row."""
        if procedure.arity not in self._guarded:
            store, guarded = Store(), Procedure("", procedure.arity)
            args: list[Any] = [store.fresh() for _ in range(procedure.arity)]
            guarded.add(compile_clause(args, [Test(_are_present, args), Call(procedure, args)]))
            self._guarded[procedure.arity] = guarded

    def _kept(self, variants: Sequence[Hashable], rows: Sequence[Row]) -> dict[Hashable, Row]:
        """Keep those of the rows that are new, and give them by their keys."""
        new: dict[Hashable, Row] = {}
        for key, row in zip(variants, rows, strict=True):
            if key not in self._rows:
                new.setdefault(key, row)
        self._rows.update(new)
        return new

    def retract(self, *pattern: Term) -> int:
        """Remove the facts that unify with `pattern`, and say how many there were."""
        return self._retract(pattern, ())

    def _retract(self, pattern: Sequence[Term], gaps: Sequence[int]) -> int:
        """Remove the facts that fit, and whose values at the positions in `gaps` are missing."""
        store = Store()
        border = Border(store)
        wanted = [border.inward(freeze(value)) for value in pattern]
        self._check(len(wanted))
        procedure, removed = self._procedure(len(wanted)), 0
        with _changing:
            for clause in procedure.candidates(store, wanted):
                row, own = self._rows[clause.source], Border(store)
                terms = [own.inward(value) for value in row]
                start = store.mark()
                fits = all(map(store.unify, wanted, terms))
                store.restore(start)
                if fits and all(type(row[position]) is Missing for position in gaps):
                    procedure.erase(clause)
                    del self._rows[clause.source]
                    removed += 1
        return removed

    def __call__(self, /, *args: Term, **named: Term) -> Goal:
        if named:
            raise TypeError(f"{self.name} has no named columns. Relation.of makes one that has.")
        watch_recursion()
        self._check(len(args))
        return Lookup(self, tuple(map(freeze, args)))

    def labels(self, args: Sequence[Term]) -> list[str]:
        """The arguments of a call, as they are shown."""
        return list(map(shown, args))

    def __len__(self) -> int:
        return len(self._rows)

    def __bool__(self) -> bool:
        return True

    def __reduce__(self) -> Any:
        return type(self), (self.name,), list(self._rows.values())

    def __setstate__(self, rows: Sequence[Row]) -> None:
        self._add(rows)

    def __repr__(self) -> str:
        return f"<Relation {self.name}, facts: {len(self)}>"


class NamedRelation(Relation):
    """What `Relation.of` gives: its `columns` have names, and its rows may repeat."""

    def __init__(self, name: str, columns: tuple[Hashable, ...], rows: Sequence[Row]) -> None:
        super().__init__(name)
        self.columns = columns
        self._numbers = count()
        if columns:
            self._arities.add(len(columns))
        self._add(rows)

    @property
    def _hint(self) -> str:
        return f" Its columns are {', '.join(map(str, self.columns))}."

    def add_rows(self, rows: Sequence[Row]) -> None:
        for row in rows:
            self._check(len(row))
        self._add([tuple(map(cell, row)) for row in rows])

    def _kept(self, variants: Sequence[Hashable], rows: Sequence[Row]) -> dict[Hashable, Row]:
        new: dict[Hashable, Row] = dict(zip(self._numbers, rows, strict=False))
        self._rows.update(new)
        return new

    def retract(self, /, *pattern: Term, **named: Term) -> int:
        """Remove the rows that a call with these arguments would find, and say how many."""
        return self._retract(*self._pattern(pattern, named))

    def __call__(self, /, *args: Term, **named: Term) -> Goal:
        pattern, gaps = self._pattern(args, named)
        lookup = Lookup(self, tuple(map(freeze, pattern)))
        tests = [project(is_missing, pattern[position]) for position in gaps]
        return Conjunction((lookup, *tests)) if tests else lookup

    def _pattern(
        self, args: Sequence[Term], named: Mapping[str, Term]
    ) -> tuple[list[Term], list[int]]:
        """A term for each column, and the positions at which None has asked for a missing value."""
        if not self.columns:  # It was given no rows, and so nothing is known to be a mistake.
            return [*args, *named.values()], []
        if len(args) > len(self.columns):
            self._check(len(args))
        given = dict(enumerate(args))
        for name, value in named.items():
            if (position := self._position(name)) in given:
                raise TypeError(f"{self.name} is given {name!r} both by position and by name")
            given[position] = value
        gaps = [position for position, value in given.items() if value is None]
        pattern = map(given.get, range(len(self.columns)))
        return [anonymous() if value is None else value for value in pattern], gaps

    def _position(self, name: str) -> int:
        if self.columns.count(name) > 1:
            raise TypeError(f"{self.name} has several columns named {name!r}. Give it by position.")
        if name in self.columns:
            return self.columns.index(name)
        from difflib import get_close_matches

        spellings = {str(column).casefold(): column for column in self.columns}
        close = get_close_matches(name.casefold(), spellings, n=1)
        hint = f" Did you mean {spellings[close[0]]!r}?" if close else self._hint
        raise TypeError(f"{self.name} has no column {name!r}.{hint}")

    def labels(self, args: Sequence[Term]) -> list[str]:
        values = super().labels(args)
        if not self.columns or not all(str(name).isidentifier() for name in self.columns):
            return values
        return [f"{name}={value}" for name, value in zip(self.columns, values, strict=True)]

    def __reduce__(self) -> Any:
        return NamedRelation, (self.name, self.columns, list(self._rows.values()))


def is_missing(value: Term) -> Goal:
    return succeed if value is None else fail


def _are_present(store: Store, *terms: object) -> bool:
    return Missing not in map(type, map(deref, terms))


def _are_atoms(classes: set[type], values: Sequence[Term]) -> bool:
    are_atomic = all(KINDS[cls] == ATOM and issubclass(cls, _ATOMIC) for cls in classes)
    return are_atomic and not any(map(ne, values, values))


class Lookup(Goal):
    """A call of the `Relation` in `head`."""

    __slots__ = ("head",)

    def __init__(self, head: Relation, args: tuple[Term, ...]) -> None:
        self.head, self.args = head, args

    @property
    def name(self) -> str:
        return self.head.name

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(self.head.labels(self.args))})"


def fact(rel: Relation, *args: Term) -> None:
    """Add one fact to a relation."""
    rel.add_fact(*args)


def facts(rel: Relation, *lists: Iterable[Term]) -> None:
    """Add a fact to a relation for each row given, as in `facts(rel, *rows)`."""
    with RareCollections():
        rows = [row if type(row) is tuple else _as_row(row) for row in lists]
        is_lone = len(lists) == 1 and not isinstance(lists[0], tuple)
        if is_lone and all(map(_is_row, rows[0])):
            raise TypeError(
                "facts takes each row as an argument, so write facts(rel, *rows). "
                "For one fact whose values are lists, write fact(rel, *values)."
            )
        rel.add_rows(rows)


def _as_row(row: Any) -> Row:
    if is_frame(row):
        raise TypeError("a data frame is not one fact. Make its relation with Relation.of(frame).")
    if isinstance(row, Mapping):
        raise TypeError(
            f"a fact is a tuple of terms, not the dict {row!r:.60}. Write Relation.of(dicts) for "
            "rows with named columns, or facts(rel, *mapping.items()) for keys and values."
        )
    if isinstance(row, str | bytes) or not isinstance(row, Iterable):
        raise TypeError(f"a fact is a tuple of terms, so write ({row!r},) for {row!r}")
    if isinstance(row, set | frozenset) and not all(map(_is_row, row)):
        raise TypeError(f"a fact is a tuple of terms, and the set {row!r:.60} has no order")
    if isinstance(row, tuple):
        # pandas' `itertuples` gives None for a missing value in a column of objects.
        return tuple(with_gaps(row) if type(row).__module__.startswith("pandas.") else row)
    return tuple(array_items(row))


def _is_row(value: Term) -> bool:
    return isinstance(value, tuple | list | Mapping)
