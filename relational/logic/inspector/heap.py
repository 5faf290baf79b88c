"""The things that the analysis tells apart, and what each of them holds.

A *value* is a set: all the things that an expression could be. Sets only grow.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from types import CodeType
from typing import Any, NamedTuple, TypeAlias

from relational.engine.terms.values import PLAIN
from relational.logic.inspector import objects
from relational.logic.inspector.findings import Snapshot

Value: TypeAlias = frozenset[Any]

EMPTY: Value = frozenset()
# Numbers and strings; a variable that the function has made; whatever unknown code may give.
DATA, LOCAL, UNKNOWN = (frozenset({name}) for name in ("data", "local", "unknown"))
# A place on the stack that only Python itself uses.
NULL = frozenset({"null"})


class Argument(NamedTuple):
    """An argument of the relation, or some part of one."""

    position: int
    is_part: bool = False


class Method(NamedTuple):
    """A method of a list, a dict or the like."""

    name: str
    receiver: Hashable


class Bound(NamedTuple):
    """A method that is written in Python."""

    function: Value
    receiver: Hashable


class Slot:
    """The value of a variable, or of all the items of a container."""

    value = EMPTY
    is_read = False


class Made(Slot):
    """All the objects that one instruction makes. `cls` is their class, if that matters."""

    def __init__(self, cls: type = object) -> None:
        self.cls = cls


class Closure(Made):
    """A function that is made in `frame`. Its items are its defaults."""

    def __init__(self, code: CodeType, frame: Any) -> None:
        super().__init__()
        self.code, self.frame = code, frame


class Outside(Slot):
    """An object that is there before the call. Unless it `is_exact`, some container within that."""

    def __init__(self, thing: Any, is_exact: bool = True) -> None:
        self.object, self.is_exact = thing, is_exact


class AbstractHeap:
    """`has_grown` says that a value has grown since it was read, so the reader must run again."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.has_grown = snapshot, False
        self._outside: dict[int, Value] = {}

    def read(self, slot: Slot) -> Value:
        slot.is_read = True
        return slot.value

    def grow(self, slot: Slot, value: Value) -> None:
        if not value <= slot.value:
            slot.value |= value
            self.has_grown |= slot.is_read

    def outside(self, thing: Any) -> Value:
        """The value that is just this object. All that it holds goes into the snapshot."""
        if id(thing) not in self._outside:
            self._outside[id(thing)] = frozenset({own := Outside(thing)})
            if objects.is_container(thing):
                within = Outside(thing, is_exact=False)
                own.value = within.value = union([DATA, frozenset({within}), *self._leaves(thing)])
        return self._outside[id(thing)]

    def _leaves(self, container: Any) -> Iterable[Value]:
        stack, seen = [container], {id(container)}
        while stack:
            if not isinstance(container := stack.pop(), tuple | frozenset):
                self.snapshot.watch(objects.parts, container)
            if PLAIN.issuperset(map(type, parts := objects.parts(container))):
                continue
            for part in parts:
                if id(part) not in seen and not objects.is_immutable(part):
                    seen.add(id(part))
                    if objects.is_container(part) and not objects.own_code(type(part)):
                        stack.append(part)
                    else:
                        yield self.outside(part)

    def items(self, value: Value) -> Value:
        """What may be taken out of a value, by a loop, an index or an attribute."""
        found: set[Any] = set()
        for thing in value:
            if isinstance(thing, Slot):
                found |= self.read(thing)
            elif type(thing) is Argument:
                found.add(Argument(thing.position, is_part=True))
            elif isinstance(thing, Method | Bound):
                found.add(thing.receiver)
            else:
                found |= UNKNOWN if thing in UNKNOWN else DATA
        return frozenset(found)

    def reachable(self, value: Value) -> Value:
        """A value, and all that it holds at any depth."""
        new = value
        while new:
            held = [self.items(new)]
            for closure in new:
                if type(closure) is Closure:
                    held += map(self.read, map(closure.frame.slot, closure.code.co_freevars))
            new = union(held) - value
            value |= new
        return value


def union(values: Iterable[Value]) -> Value:
    return EMPTY.union(*values)


def exactly(value: Value) -> list[Any]:
    """The one object that a value is sure to be, in a list; or else an empty list."""
    if len(value) != 1:
        return []
    return [thing.object for thing in value if type(thing) is Outside and thing.is_exact]
