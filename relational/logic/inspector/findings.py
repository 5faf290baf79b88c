"""What the inspector finds of a function, and for how long that holds."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from enum import IntEnum, auto
from operator import is_
from types import CellType
from typing import Any, NamedTuple

from relational.logic.goals.places import Place

MISSING: Any = object()


class Need(IntEnum):
    """How much of an argument must be known before the function is called."""

    NOTHING = auto()  # A probe would report this use, and so there is no need to wait beforehand.
    VALUE = auto()  # It must not be a variable.
    GROUND = auto()  # It must hold no variable.


class Use(NamedTuple):
    """A use of an argument. One that `is_test` means nothing for a variable."""

    need: Need
    is_test: bool
    place: Place
    description: str


class Snapshot:
    """All that a function can read from outside, as it was when the function was inspected."""

    def __init__(self) -> None:
        # False if the function's goal may depend on something more.
        self.is_complete = True
        self._names: dict[Hashable, tuple[Callable[[Any, Any, Any], Any], Any, Any, Any]] = {}
        self._containers: list[tuple[Callable[[Any], Sequence[Any]], Any, tuple[Any, ...]]] = []

    def read(self, get: Callable[[Any, Any, Any], Any], holder: Any, name: Any) -> Any:
        """`get(holder, name, MISSING)`, where `get` is like `getattr` or `dict.get`."""
        value = get(holder, name, MISSING)
        self._names[id(holder), name] = get, holder, name, value
        return value

    def watch(self, parts: Callable[[Any], Sequence[Any]], container: Any) -> None:
        self._containers.append((parts, container, tuple(parts(container))))

    def is_current(self) -> bool:
        for get, holder, name, value in self._names.values():
            if get(holder, name, MISSING) is not value:
                return False
        for parts, container, before in self._containers:
            after = parts(container)
            if len(after) != len(before) or not all(map(is_, after, before)):
                return False
        return True


def cell_contents(cell: CellType, _: None, default: Any) -> Any:
    """How a snapshot reads a closure's variable."""
    try:
        return cell.cell_contents
    except ValueError:
        return default


class Findings:
    """Arguments are known by their positions."""

    def __init__(self) -> None:
        self.uses: dict[int, Use] = {}
        # The arguments of which the function asks whether they are variables.
        self.asked: set[int] = set()
        # The attributes that it reads of each argument, or of the parts of one.
        self.attributes: dict[int, set[str]] = {}
        # Why it must be called at each use, whatever it does with its arguments.
        self.impurity: str | None = None
        self.has_effects = False
        self.printing: set[Place] = set()
        # Where it gets hold of a variable that it has not made.
        self.sharing: Place | None = None
        self.snapshot = Snapshot()

    @property
    def inputs(self) -> dict[int, Use]:
        """The arguments that a call waits for beforehand."""
        return {
            position: use
            for position, use in sorted(self.uses.items())
            if use.need is not Need.NOTHING and position not in self.asked
        }
