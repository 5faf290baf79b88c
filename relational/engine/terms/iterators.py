"""An iterator can be read only once, but a relation that holds one may build its goal again."""

from collections.abc import Iterator
from sys import getrefcount
from typing import Any

# The iterators that have been read, by `id`, each with the items that it gave. Most iterators
# take no weak reference, so an entry goes when the count shows that nothing else holds its own.
_read: dict[int, tuple[Iterator[Any], tuple[Any, ...]]] = {}
_sweep_at = 0


def read_out(iterator: Iterator[Any]) -> tuple[Any, ...]:
    """The items of an iterator, which are the same if it has been read here before."""
    if items := tuple(iterator):
        _sweep()
        _read[id(iterator)] = iterator, items
    elif id(iterator) in _read:
        if type(iterator).__module__ not in ("builtins", "itertools"):
            # A cursor or a file may be spent, or may have been started again and be empty.
            raise ValueError(f"{iterator!r} has been read by another goal. Give both a tuple.")
        return _read[id(iterator)][1]
    return items


def _holders(entry: tuple[Any, ...]) -> int:
    return getrefcount(entry[0])


def _sweep() -> None:
    global _sweep_at
    if len(_read) >= _sweep_at:
        unheld = _holders((object(),))
        for key, entry in _read.copy().items():
            if _holders(entry) <= unheld:
                _read.pop(key, None)
        _sweep_at = 2 * len(_read)
