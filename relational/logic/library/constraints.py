"""Goals that wait until they can be decided, and so may stand anywhere."""

from collections.abc import Iterable, Mapping
from functools import reduce
from operator import index, or_
from typing import Any

from relational.engine.constraints.all_different import Distinct
from relational.engine.constraints.cardinality import Cardinality
from relational.engine.constraints.circuit import Circuit
from relational.engine.constraints.disequality import Absent, HasType
from relational.engine.constraints.domains import InSet, domain_for
from relational.engine.constraints.less import Less
from relational.engine.goal import Goal, Kind
from relational.engine.terms.variables import Term, anonymous, is_var
from relational.engine.terms.walks import occurrences
from relational.logic.goals.connectives import conde, fail
from relational.logic.goals.relations import list_relation
from relational.logic.library import shortcuts
from relational.logic.library.lists import conso, nullo


def distincto(terms: Term) -> Goal:
    """True if no two items of the list `terms` are the same.

    >>> run(0, (x, y), distincto((x, y, 1)), all_domaino((x, y), range(1, 4)))
    ((2, 3), (3, 2))
    """
    return Distinct.goal(terms)


def lesso(a: Term, b: Term) -> Goal:
    """True if `a < b` in Python, as for dates, strings and tuples. It waits for both values.

    >>> run(0, x, lesso(x, "m"), membero(x, ("zoo", "ant")))
    ('ant',)
    """
    return Less.goal(a, b)


def circuito(successors: Term) -> Goal:
    """True if going from each index to its item, from 0, visits all the indices in one cycle.

    >>> run(0, (x, y), circuito((x, y, 0)))
    ((1, 2),)
    """
    return Circuit.goal(successors)


def cardinalityo(terms: Term, counts: Mapping[int, Term]) -> Goal:
    """True if each item of `terms` is a key of `counts`, and each key occurs that many times.

    >>> run(0, (x, y), cardinalityo((1, x, 2), {1: 2, 2: y}))
    ((1, 1),)
    """
    try:
        pairs = tuple((index(key), count) for key, count in dict(counts).items())
    except (TypeError, ValueError):
        raise TypeError(
            f"cardinalityo takes a dict from integers to their counts, not {counts!r}. "
            "To count other values, add up num(eq(item, value))."
        ) from None
    return Cardinality.goal(terms, pairs)


def absento(atom: Term, term: Term) -> Goal:
    """True if `atom` is nowhere in `term`, now and whatever its variables become.

    >>> run(0, x, absento("cat", x), membero(x, ("cat", ("dog", "cat"), ("dog",))))
    (('dog',),)
    """
    return Absent.goal(atom, term)


def typeo(x: Term, cls: type | tuple[type, ...]) -> Goal:
    """True if `x` is an instance of the class, as `isinstance` has it.

    >>> run(0, x, typeo(x, str), membero(x, (1, "a")))
    ('a',)
    """
    try:
        isinstance(None, cls)
    except TypeError:
        raise TypeError(f"typeo takes a term and then a class, such as str, not {cls!r}") from None
    classes = _flattened(cls)
    return HasType.goal(x, reduce(or_, classes)) if classes else fail


def _flattened(cls: Any) -> list[type]:
    return [each for part in cls for each in _flattened(part)] if isinstance(cls, tuple) else [cls]


def domaino(x: Term, integers: Iterable[int]) -> Goal:
    """True if `x` is one of the integers.

    >>> run(0, x, domaino(x, range(10**9)), num(x) * 2 < 5)
    (0, 1, 2)
    """
    if issubclass(type(x), list | tuple) and occurrences(x):
        raise TypeError(f"domaino takes one term. For each item of {x!r}, use all_domaino.")
    return InSet.goal(x, integers if is_var(integers) else domain_for(integers))


@list_relation(0, shortcut=shortcuts.each_in_domain, direct=0, kind=Kind.CONSTRAINT)
def all_domaino(terms: Term, integers: Iterable[int]) -> Goal:
    """True if each item of the list `terms` is one of the integers.

    >>> run(0, (x, y), all_domaino((x, y), range(3)), num(x) > y)
    ((1, 0), (2, 0), (2, 1))
    """
    head, tail = anonymous(), anonymous()
    return conde(
        [nullo(terms)],
        [conso(head, tail, terms), domaino(head, integers), all_domaino(tail, integers)],
    )
