"""Variables are kanren's own, and are known by their tokens."""

from collections import namedtuple
from collections.abc import Hashable, Iterable
from copyreg import pickle
from itertools import count
from typing import Any, NamedTuple, Self, TypeAlias
from weakref import WeakValueDictionary

from unification import Var, var

Term: TypeAlias = Any
Token: TypeAlias = Hashable

_new = object.__new__
_serials = count(1)


def new_token() -> str:
    """A token for a variable that the engine has made, and that is not anonymous."""
    return f"_..{next(_serials)}"


def anonymous() -> Var:
    """A new variable, like Prolog's `_`. If only a negation or an aggregate has it, it is local.

    It is cheaper than `var()`, as it is not entered in kanren's register.
    """
    variable = _new(Var)
    variable.token = f"_.{next(_serials)}"
    return variable


def is_anonymous(token: Token) -> bool:
    return isinstance(token, str) and token[:2] == "_." and token[2:].isdecimal()


def is_unnamed(token: Token) -> bool:
    """True of what `var()` or `anonymous()` makes."""
    return isinstance(token, str) and token[:1] == "_" and token[1:].lstrip(".").isdecimal()


def is_var(term: Term) -> bool:
    # `isinstance` would hash the term, and look at its `__class__`.
    return issubclass(type(term), Var)


def variable_for(token: Token) -> Var:
    variable = _new(Var)
    variable.token = token
    return variable


class Twin(Var):  # type: ignore[misc]
    """A variable with more to it, which still equals the plain one with its token."""

    __slots__ = ()

    def __new__(cls, token: Token = None) -> Self:
        variable: Self = _new(cls)
        variable.token = token
        return variable

    def __eq__(self, other: Any) -> Any:
        return self.token == other.token if is_var(other) else NotImplemented

    def __hash__(self) -> int:
        return hash((Var, self.token))


class Moment(NamedTuple):
    """The serial numbers that our variables and kanren's had reached at some time."""

    ours: int
    theirs: int

    @classmethod
    def now(cls) -> Self:
        return cls(next(_serials), int(var().token[1:]))

    def precedes(self, token: Any) -> bool:
        """True if this is the token of an unnamed variable that was made later."""
        if type(token) is not str or token[:1] != "_":
            return False
        serial = token[1:].lstrip(".")
        return serial.isdecimal() and int(serial) > (self.ours if token[1] == "." else self.theirs)

    def may_precede(self, token: Token) -> bool:
        """True of a later `var(prefix=...)`, but also of a variable that is named like one."""
        _, mark, serial = str(token).rpartition("_")
        return bool(mark) and serial.isdecimal() and int(serial) > self.theirs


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
        return tuple.__new__(cls, [known[f] if f in known else anonymous() for f in names])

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
