"""Named tuples whose fields may be left out."""

from collections import namedtuple
from collections.abc import Hashable, Iterable
from copyreg import pickle
from typing import Any
from weakref import WeakValueDictionary

from relational.engine.terms.variables import Term, fields_from


class _RecordClass(type):
    """A record is pickled by its name and fields, since no module may hold it by that name."""


_records: WeakValueDictionary[Hashable, type[Any]] = WeakValueDictionary()


def record(name: str, fields: str | Iterable[str]) -> type[Any]:
    """A named tuple class in which each field that is left out is an anonymous variable.

    >>> House = record("House", "color pet")
    >>> House(pet="cat")  # doctest: +ELLIPSIS
    House(color=~_..., pet='cat')
    """
    base: Any = namedtuple(name, fields)  # type: ignore[misc]
    names: tuple[str, ...] = base._fields
    allowed = frozenset(names)

    def __new__(cls: type[tuple[Term, ...]], /, *leading: Term, **known: Term) -> Term:
        if leading:
            if len(leading) > len(names) or not known.keys().isdisjoint(names[: len(leading)]):
                raise TypeError(f"{name} takes each of these fields once: {', '.join(names)}")
            known.update(zip(names, leading, strict=False))
        if not allowed.issuperset(known):
            stray = min(known.keys() - allowed)
            raise TypeError(f"{name} has no field {stray!r}. It has: {', '.join(names)}")
        return tuple.__new__(cls, fields_from(names, known))

    made = _records[name, names] = _RecordClass(
        name, (base,), {"__new__": __new__, "__slots__": ()}
    )
    return made


def _unpickled(name: str, fields: tuple[str, ...]) -> type[Any]:
    return _records.get((name, fields)) or record(name, fields)


def _pickled(cls: Any) -> Any:
    is_subclass = isinstance(cls.__base__, _RecordClass)
    return cls.__qualname__ if is_subclass else (_unpickled, (cls.__name__, cls._fields))


pickle(_RecordClass, _pickled)
