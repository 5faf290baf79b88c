"""The built-in predicates of Prolog that inner loops call, in their common cases.

Each FAILS, HOLDS, or changes nothing and is UNDECIDED, as it is wherever there may be an error.
"""

from relational.kernel.arithmetic import COMPARISONS, FAILS, HOLDS, UNDECIDED, meets
from relational.kernel.atoms import NIL_WORD, Register
from relational.kernel.copying import copy
from relational.kernel.heap import allocate, new_variable, object_of, part, put_atom, size_of
from relational.kernel.native import Constant, Flag, Index, Word, cfunc, primitive
from relational.kernel.scanning import is_ground
from relational.kernel.store import Store, is_constrained, set_argument
from relational.kernel.terms import get, list_length
from relational.kernel.trail import reroot
from relational.kernel.unification import compare, name_of, unify
from relational.kernel.words import (
    ARGUMENTS,
    GROUND,
    INT,
    NAME,
    OBJECT,
    PAIR,
    REF,
    SIZE,
    STRUCT,
    SYMBOL,
    is_compound,
    payload,
    small,
    tag,
    tagged,
)

# The numbers from 1 to 6 compare two terms, and are the outcomes for which they hold.
_FAIL: Constant = 7
_VAR: Constant = 8
_NONVAR: Constant = 9
_COMPOUND: Constant = 10
_ATOMIC: Constant = 11
_ATOM: Constant = 12
_NUMBER: Constant = 13
_CALLABLE: Constant = 14
_GROUND: Constant = 15
_NOT_UNIFIABLE: Constant = 16
_COMPARE: Constant = 17
_FUNCTOR: Constant = 18
_ARG: Constant = 19
_UNIV: Constant = 20
_COPY_TERM: Constant = 21
_SETARG: Constant = 22
_NB_SETARG: Constant = 23
_COLLECT: Constant = 24
_SETTLED: Constant = 25

INTRINSICS = {
    "==/2": COMPARISONS["=="],
    "\\==/2": COMPARISONS["!="],
    "@</2": COMPARISONS["<"],
    "@=</2": COMPARISONS["<="],
    "@>/2": COMPARISONS[">"],
    "@>=/2": COMPARISONS[">="],
    "fail/0": _FAIL,
    "false/0": _FAIL,
    "var/1": _VAR,
    "nonvar/1": _NONVAR,
    "compound/1": _COMPOUND,
    "atomic/1": _ATOMIC,
    "atom/1": _ATOM,
    "integer/1": _NUMBER,
    "number/1": _NUMBER,
    "callable/1": _CALLABLE,
    "ground/1": _GROUND,
    "\\=/2": _NOT_UNIFIABLE,
    "compare/3": _COMPARE,
    "functor/3": _FUNCTOR,
    "arg/3": _ARG,
    "=../2": _UNIV,
    "copy_term/2": _COPY_TERM,
    "setarg/3": _SETARG,
    "nb_setarg/3": _NB_SETARG,
    # Adds a copy of a term to the `items` of an object, and fails.
    "$collect/2": _COLLECT,
    # Holds if no constraint is waiting, and its first argument is an empty register.
    "settled": _SETTLED,
}


@primitive
def _verdict(holds: Flag) -> Index:
    return HOLDS if holds else FAILS


@primitive
def _is_atom(word: Word) -> Flag:
    return tag(word) == SYMBOL and word != NIL_WORD


@cfunc
def perform(store: Store, intrinsic: Word, a: Word, b: Word, c: Word) -> Index:
    """Run an intrinsic on its arguments, which are dereferenced."""
    if intrinsic < _FAIL:
        return _verdict(meets(intrinsic, compare(store, a, b, store.order), 0))
    if intrinsic <= _CALLABLE:
        return _test_type(intrinsic, a)
    if intrinsic == _GROUND:
        return _verdict(is_ground(store, a))
    if intrinsic == _COMPARE and (tag(a) == REF):
        sign = compare(store, b, c, store.order)
        return _verdict(unify(store, a, put_atom(store, "<" if sign < 0 else ">" if sign else "=")))
    if intrinsic == _FUNCTOR:
        return _functor(store, a, b, c)
    if intrinsic == _UNIV:
        return _univ(store, a, b)
    if intrinsic in (_ARG, _SETARG, _NB_SETARG):
        if tag(a) != INT or payload(a) < 1 or not is_compound(b):
            return UNDECIDED
        if intrinsic == _NB_SETARG and not c & GROUND and is_constrained(store):
            return UNDECIDED
        if intrinsic != _ARG:
            c = c if intrinsic == _SETARG else copy(store, c, 0, 0)
            return _verdict(set_argument(store, b, payload(a) - 1, c, intrinsic == _SETARG))
        offset = payload(a) - 1 + _first_argument(b)
        return _verdict(offset < size_of(store, b) and unify(store, c, part(store, b, offset)))
    if intrinsic == _COMPARE or is_constrained(store):
        return UNDECIDED
    if intrinsic == _NOT_UNIFIABLE:
        return _verdict(not _may_unify(store, a, b))
    if intrinsic == _COPY_TERM:
        return _verdict(unify(store, b, copy(store, a, 0, GROUND)))
    if intrinsic == _COLLECT:
        get(store, a).items.append(get(store, copy(store, b, 0, 0)))
        return FAILS
    register: Register = get(store, a)
    return HOLDS if register.value is None else UNDECIDED


@primitive
def _test_type(intrinsic: Word, term: Word) -> Index:
    if intrinsic == _FAIL:
        return FAILS
    if intrinsic <= _NONVAR:
        return _verdict((tag(term) == REF) == (intrinsic == _VAR))
    if intrinsic <= _ATOMIC:
        return _verdict(tag(term) != REF and is_compound(term) == (intrinsic == _COMPOUND))
    if tag(term) == OBJECT:
        return UNDECIDED
    if intrinsic == _NUMBER:
        return _verdict(tag(term) == INT)
    return _verdict(_is_atom(term) or (intrinsic == _CALLABLE and is_compound(term)))


@primitive
def _first_argument(compound: Word) -> Index:
    return 0 if tag(compound) == PAIR else ARGUMENTS


@cfunc
def _may_unify(store: Store, a: Word, b: Word) -> Flag:
    state, boundary = store.trail, store.boundary
    store.boundary, store.clock_boundary = store.top, store.clock
    holds = unify(store, a, b)
    reroot(store, state)
    store.boundary = max(boundary, store.floor)
    return holds


@cfunc
def _new_compound(store: Store, name: Word, arity: Index) -> Word:
    """A compound whose arguments are still to be written, or 0 if it cannot have this name."""
    if not _is_atom(name) or arity < 1 or (arity == 2 and object_of(store, name) == "[|]"):
        return 0
    address = allocate(store, ARGUMENTS + arity)
    store.words[address + SIZE], store.words[address + NAME] = small(ARGUMENTS + arity), name
    return tagged(address, STRUCT)


@cfunc
def _functor(store: Store, term: Word, name: Word, arity: Word) -> Index:
    if tag(term) == STRUCT and size_of(store, term) == ARGUMENTS:
        return UNDECIDED
    if tag(term) != REF:
        count = size_of(store, term) - _first_argument(term) if is_compound(term) else 0
        own = name_of(store, term) if is_compound(term) else term
        return _verdict(unify(store, name, own) and unify(store, arity, small(count)))
    if tag(arity) != INT or not (made := _new_compound(store, name, payload(arity))):
        return UNDECIDED
    for offset in range(ARGUMENTS, size_of(store, made)):
        store.words[payload(made) + offset] = new_variable(store)
    return _verdict(unify(store, term, made))


@cfunc
def _univ(store: Store, term: Word, items: Word) -> Index:
    if is_compound(term) and size_of(store, term) > _first_argument(term):
        end = items
        for _ in range(list_length(store, items)):
            end = part(store, end, 1)
        if tag(end) != REF and end != NIL_WORD:
            return UNDECIDED
        first, size = _first_argument(term), size_of(store, term)
        made: Word = NIL_WORD
        for offset in range(size - 1, first - 2, -1):
            address = allocate(store, 2)
            store.words[address] = (
                name_of(store, term) if offset < first else part(store, term, offset)
            )
            store.words[address + 1], made = made, tagged(address, PAIR)
        return _verdict(unify(store, items, made))
    if tag(term) != REF or tag(items) != PAIR:
        return UNDECIDED
    if not (made := _new_compound(store, part(store, items, 0), list_length(store, items) - 1)):
        return UNDECIDED
    for offset in range(ARGUMENTS, size_of(store, made)):
        items = part(store, items, 1)
        store.words[payload(made) + offset] = part(store, items, 0)
    return _verdict(unify(store, term, made)) if part(store, items, 1) == NIL_WORD else UNDECIDED
