"""Unification, with the occurs check unless the heap is Prolog's; and the standard order."""

from typing import Any

from relational.kernel.atoms import Computed, Nil, Opaque, is_name, may_equal, settled
from relational.kernel.heap import Heap, follow, object_of, part, pop, push, size_of
from relational.kernel.native import Constant, Flag, Index, Word, cfunc, inline, primitive
from relational.kernel.scanning import scan
from relational.kernel.terms import get, put
from relational.kernel.trail import assign, bind
from relational.kernel.words import (
    ARGUMENTS,
    INT,
    NAME,
    OBJECT,
    PAIR,
    REF,
    STRUCT,
    SYMBOL,
    UNBOUND,
    is_compound,
    is_older,
    payload,
    tag,
)

# A walk over two terms that is this long may be going round a cycle, or over shared parts again and
# again. It then starts to remember what it has met. Two terms a million deep stay below it.
_LONG_WALK: Constant = 0x40_0000


@primitive
def checks(heap: Heap) -> Flag:
    """True if unification has the occurs check just now."""
    return not heap.iso or heap.always_checks


@inline
def without(heap: Heap, variable: Word, term: Word) -> Word:
    """The occurs check: a dereferenced term, or 0 if it holds the variable."""
    if is_compound(term) and not term & heap.ground:
        return scan(heap, term, variable, None, -1)
    return 0 if term == variable else term


@cfunc
def unify(heap: Heap, a: Word, b: Word) -> Flag:
    """Make two terms equal. A failure may leave bindings, which backtracking undoes."""
    a, b = follow(heap, a), follow(heap, b)
    if a == b:
        return True
    if tag(b) == REF and (tag(a) != REF or _is_bound_first(heap, b, a)):
        a, b = b, a
    if tag(a) == REF:
        if checks(heap) and not b & heap.ground and not (b := without(heap, a, b)):
            return False
        return bind(heap, a, b)
    if INT <= tag(a) <= SYMBOL and INT <= tag(b) <= SYMBOL:
        return False
    if tag(a) == tag(b) and is_compound(a):
        return _unify_compounds(heap, a, b)
    return _unify_unlike(heap, a, b)


@primitive
def _is_bound_first(heap: Heap, a: Word, b: Word) -> Flag:
    """Of two variables, bind the one that wakes nothing, or the younger: chains stay short."""
    is_plain: Flag = heap.words[payload(a)] == UNBOUND
    return is_older(b, a) if is_plain == (heap.words[payload(b)] == UNBOUND) else is_plain


@cfunc
def _unify_compounds(heap: Heap, a: Word, b: Word) -> Flag:
    """Two compounds with the same tag. Only those that lie within them need the stack."""
    stack, base = heap.stack, heap.stack.height
    length: Index = 0
    met: set[Any] | None = None
    holds: Flag = True
    while True:
        length += 1
        if length == _LONG_WALK:
            met = set()
        if payload(a) == payload(b) or (met is not None and _is_met_again(met, a, b)):
            pass
        elif (
            tag(a) == STRUCT and not _has_same_symbol(heap, a, b) and _is_either_opaque(heap, a, b)
        ):
            holds = _match_opaque(heap, a, b)
        else:
            # A structure's size and name are words like the others, and so unify first.
            size, waiting = size_of(heap, a), stack.height
            for offset in range(size):
                if heap.words[payload(a) + offset] == heap.words[payload(b) + offset]:
                    continue
                x, y = part(heap, a, offset), part(heap, b, offset)
                if tag(x) == tag(y) and is_compound(x):
                    push(stack, x)
                    push(stack, y)
                elif x != y and not unify(heap, x, y):
                    holds = False
                    break
            _reverse_above(heap, waiting)
        if not holds or stack.height == base:
            break
        a, b = pop(stack), pop(stack)
    stack.height = base
    heap.next_poll -= length
    return holds


@primitive
def _reverse_above(heap: Heap, low: Index) -> Flag:
    """So that a list's items are taken before its tail, and the stack stays low."""
    words, high = heap.stack.words, heap.stack.height - 1
    while low < high:
        words[low], words[high] = words[high], words[low]
        low, high = low + 1, high - 1
    return True


@cfunc
def _is_met_again(met: set[Any], a: Word, b: Word) -> Flag:
    count = len(met)
    met.add((payload(a), payload(b)))
    return len(met) == count


@primitive
def _has_same_symbol(heap: Heap, a: Word, b: Word) -> Flag:
    name = heap.words[payload(a) + NAME]
    return tag(name) == SYMBOL and name == heap.words[payload(b) + NAME]


@primitive
def is_opaque(heap: Heap, term: Word) -> Flag:
    if tag(term) != STRUCT:
        return False
    name = heap.words[payload(term) + NAME]
    return tag(name) == OBJECT and type(object_of(heap, name)) is Opaque


@cfunc
def _is_either_opaque(heap: Heap, a: Word, b: Word) -> Flag:
    return is_opaque(heap, a) or is_opaque(heap, b)


@cfunc
def _unify_unlike(heap: Heap, a: Word, b: Word) -> Flag:
    """Two terms that only Python can find equal."""
    if is_compound(a) or is_compound(b):
        return _is_either_opaque(heap, a, b) and _match_opaque(heap, a, b)
    return same_atom(heap, get(heap, a), get(heap, b))


@cfunc
def _match_opaque(heap: Heap, a: Word, b: Word) -> Flag:
    name = get(heap, part(heap, a if is_opaque(heap, a) else b, NAME))
    pairs = name.match(heap, get(heap, a), get(heap, b))
    # The call through Python keeps its check on the depth of recursion.
    return pairs is not None and all(heap.unify(x, y) for x, y in pairs)  # type: ignore[attr-defined]


@cfunc
def same_atom(heap: Heap, a: Any, b: Any) -> Flag:
    if not may_equal(a, b, heap.iso):
        return False
    a, b = settled(a), settled(b)
    if a is not b and (type(a) is Computed or type(b) is Computed):
        assign(heap, a.met if type(a) is Computed else b.met, b if type(a) is Computed else a)
    return a is b or heap.iso or type(a) is not Nil


@cfunc
def compare(heap: Heap, a: Word, b: Word, order: Any) -> Index:
    """-1, 0 or 1, as `a` is before, the same as, or after `b` in the standard order of terms.

    That is variables by age, then atoms, then compounds by arity, name and arguments. Integers and
    strings are compared here, and `order(a, b)` is asked about any other atoms.
    """
    stack, base = heap.stack, heap.stack.height
    length: Index = 0
    met: set[Any] | None = None
    sign: Index = 0
    while True:
        a, b = follow(heap, a), follow(heap, b)
        if not (is_compound(a) and is_compound(b)):
            sign = _compare_leaves(heap, a, b, order)
        elif payload(a) != payload(b) and not (met is not None and _is_met_again(met, a, b)):
            length += 1
            if length == _LONG_WALK:
                met = set()
            sign = _compare_functors(heap, a, b, order)
            for back in range(1, 0 if sign else 1 + _arity(heap, a)):
                push(stack, heap.words[payload(b) + size_of(heap, b) - back])
                push(stack, heap.words[payload(a) + size_of(heap, a) - back])
        if sign or stack.height == base:
            break
        a, b = pop(stack), pop(stack)
    stack.height = base
    heap.next_poll -= length
    return sign


@primitive
def _arity(heap: Heap, compound: Word) -> Index:
    return 2 if tag(compound) == PAIR else size_of(heap, compound) - ARGUMENTS


@cfunc
def _compare_functors(heap: Heap, a: Word, b: Word, order: Any) -> Index:
    if _arity(heap, a) != _arity(heap, b):
        return -1 if _arity(heap, a) < _arity(heap, b) else 1
    if tag(a) == PAIR and tag(b) == PAIR:
        return 0
    return _compare_leaves(heap, name_of(heap, a), name_of(heap, b), order)


@cfunc
def name_of(heap: Heap, compound: Word) -> Word:
    return put(heap, "[|]") if tag(compound) == PAIR else heap.words[payload(compound) + NAME]


@cfunc
def _compare_leaves(heap: Heap, a: Word, b: Word, order: Any) -> Index:
    """Two terms of which at most one is compound."""
    if a == b:
        return 0
    if tag(a) == REF or tag(b) == REF:
        return -1 if tag(a) == REF and (tag(b) != REF or is_older(a, b)) else 1
    if is_compound(a) or is_compound(b):
        return 1 if is_compound(a) else -1
    if tag(a) == INT and tag(b) == INT:
        return -1 if a < b else 1
    if is_name(a) and is_name(b):
        return -1 if object_of(heap, a) < object_of(heap, b) else 1
    return order(get(heap, a), get(heap, b))  # type: ignore[no-any-return]
