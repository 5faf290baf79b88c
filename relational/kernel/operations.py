"""Operations on a whole term, whether it is on a heap, detached, or some of each."""

from collections.abc import Callable
from typing import Any

from relational.kernel.atoms import Opaque
from relational.kernel.heap import Heap, follow, pop, push, size_of, spend
from relational.kernel.native import Flag, Index, Word, ccall, cfunc
from relational.kernel.scanning import scan
from relational.kernel.terms import (
    Cell,
    Compound,
    CyclicTermError,
    Pair,
    Struct,
    deref,
    fixed_size,
    get,
    parts_of,
)
from relational.kernel.words import ARGUMENTS, NAME, PAIR, is_compound, payload, tag


@ccall
def cells(term: Any, most: Index = -1) -> list[Cell]:
    """The unbound cells of a term, from left to right, or the first `most` of them."""
    found: dict[Any, Any] = {}
    seen: set[Any] = set()
    stack = [term]
    while stack and len(found) != most:
        term = deref(stack.pop())
        if type(term) is Cell:
            found[term] = None
        elif isinstance(term, Compound):
            compound: Compound = term
            if compound.heap is not None:
                scan(compound.heap, compound.word, 0, found, most)
            elif not fixed_size(compound) and term not in seen:
                seen.add(term)
                stack += parts_of(compound)[::-1]
    return list(found)


@ccall
def substitute(term: Any, replace: Callable[[Cell], object]) -> Any:
    """A detached copy of a term, with `replace(cell)` for each unbound cell."""
    # The copy of each compound, or None while its parts are being copied.
    copies: dict[Any, Any] = {}
    parts: list[Any] = []
    # A compound whose parts are being copied lies under `copies`, with how many it has.
    stack = [term]
    while stack:
        term = deref(stack.pop())
        if term is copies:
            first, term = len(parts) - stack.pop(), stack.pop()
            own = parts[first:]
            is_pair = type(term) is Pair
            copy = (
                Pair(own[0], own[1], term.source)
                if is_pair
                else Struct(term.name, own, term.source)
            )
            parts[first:], copies[term] = (copy,), copy
        elif type(term) is Cell:
            parts.append(replace(term))
        elif not isinstance(term, Compound) or fixed_size(term):
            parts.append(term)
        elif term not in copies:
            copies[term], own = None, parts_of(term)
            stack += (term, len(own), copies)
            stack += own[::-1]
        elif copies[term] is None:
            raise CyclicTermError
        else:
            parts.append(copies[term])
    return parts[0]


class _Renaming(dict[Cell, Cell]):
    def __missing__(self, cell: Cell) -> Cell:
        return self.setdefault(cell, Cell())


def detached(term: object) -> Any:
    """A copy with cells of its own, which belongs to no query and so may outlive this one."""
    return substitute(term, _Renaming().__getitem__)


def variant(terms: Any, iso: Flag = False) -> tuple[Any, ...]:
    """A key that lists of terms share if they differ only in which cells they have.

    It is flat, since hashing a deeply nested tuple overflows the C stack. With `iso`, 1 is not 1.0.
    """
    key: list[Any] = []
    numbers: dict[Any, Any] = {}
    stack = list(reversed(terms))
    while stack:
        term = deref(stack.pop())
        if not isinstance(term, Compound):
            key.append(_leaf_key(term, numbers, iso))
            continue
        compound: Compound = term
        if compound.heap is not None:
            _add_keys(compound.heap, compound.word, key, numbers, iso)
        else:
            parts = parts_of(compound)
            key.append(Pair if type(term) is Pair else _functor_key(term.name, len(parts)))
            stack += parts[::-1]
    return tuple(key)


@cfunc
def _add_keys(heap: Heap, word: Word, key: list[Any], numbers: dict[Any, Any], iso: Flag) -> Flag:
    base = heap.stack.height
    push(heap.stack, word)
    while heap.stack.height > base:
        spend(heap, 1)  # On a cyclic term, this goes on until it meets the memory limit.
        word = follow(heap, pop(heap.stack))
        if not is_compound(word):
            key.append(_leaf_key(get(heap, word), numbers, iso))
            continue
        address, size = payload(word), size_of(heap, word)
        first: Index = 0 if tag(word) == PAIR else ARGUMENTS
        key.append(
            _functor_key(get(heap, heap.words[address + NAME]), size - first) if first else Pair
        )
        for offset in range(size - 1, first - 1, -1):
            push(heap.stack, heap.words[address + offset])
    return True


@cfunc
def _leaf_key(term: Any, numbers: dict[Any, Any], iso: Flag) -> Any:
    if type(term) is Cell:
        return Cell, numbers.setdefault(term, len(numbers))
    return (float, repr(term)) if iso and isinstance(term, float) else term


@cfunc
def _functor_key(name: Any, arity: Index) -> Any:
    return Struct, name.key if type(name) is Opaque else name, arity
