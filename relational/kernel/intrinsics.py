"""The built-in predicates and goals that inner loops call, in their common cases.

Each FAILS, HOLDS, or changes nothing and is UNDECIDED, as it is wherever there may be an error.
"""

from typing import Any

from relational.kernel.arithmetic import COMPARISONS, FAILS, HOLDS, UNDECIDED, meets
from relational.kernel.atoms import NIL_WORD, Register, is_name, is_nil
from relational.kernel.copying import copy
from relational.kernel.heap import allocate, new_variable, object_of, part, put_atom, size_of
from relational.kernel.lists import cons, measure, proper_length, sort, unifies
from relational.kernel.native import Constant, Flag, Index, Word, cfunc, inline, primitive
from relational.kernel.scanning import is_ground
from relational.kernel.store import Store, is_constrained, set_argument
from relational.kernel.terms import get, list_length, put
from relational.kernel.texts import (
    AS_ATOM,
    AS_NUMBER,
    AS_STRING,
    give_text,
    letter_in,
    spell,
    text_in,
)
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
    is_small,
    payload,
    small,
    tag,
    tagged,
)

# Python's goals are negative, so that one test tells them from Prolog's.
_DIFFERS: Constant = -1
_IS_EMPTY: Constant = -2
_IS_LESS: Constant = -3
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
_BAGGED: Constant = 25
_SETTLED: Constant = 26
_SUCC: Constant = 27
_PLUS: Constant = 28
_BETWEEN: Constant = 29
_IS_LIST: Constant = 30
_LENGTH: Constant = 31
_SORT: Constant = 32
_MSORT: Constant = 33
_KEYSORT: Constant = 34
_SORT_BY: Constant = 35
_TEXT_LENGTH: Constant = 36
_CHAR_CODE: Constant = 37
_ATOM_NUMBER: Constant = 38
# Each of these is followed by a number for each other form of a text.
_CHARS: Constant = 39
_CODES: Constant = 42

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
    "copy_term_nat/2": _COPY_TERM,
    "setarg/3": _SETARG,
    "nb_setarg/3": _NB_SETARG,
    # Adds a copy of a term to the `items` of an object, and fails.
    "$collect/2": _COLLECT,
    # Empties those `items` into a list, if the object has no `goals` that go with them.
    "$bagged/2": _BAGGED,
    # Holds if no constraint is waiting, and its first argument is an empty register.
    "settled": _SETTLED,
    "neq": _DIFFERS,
    "nullo": _IS_EMPTY,
    "lesso": _IS_LESS,
    "succ/2": _SUCC,
    "plus/3": _PLUS,
    "between/3": _BETWEEN,
    "is_list/1": _IS_LIST,
    "length/2": _LENGTH,
    "sort/2": _SORT,
    "msort/2": _MSORT,
    "keysort/2": _KEYSORT,
    "sort/4": _SORT_BY,
    "atom_length/2": _TEXT_LENGTH,
    "string_length/2": _TEXT_LENGTH,
    "char_code/2": _CHAR_CODE,
    "atom_number/2": _ATOM_NUMBER,
    "atom_chars/2": _CHARS + AS_ATOM,
    "string_chars/2": _CHARS + AS_STRING,
    "number_chars/2": _CHARS + AS_NUMBER,
    "atom_codes/2": _CODES + AS_ATOM,
    "string_codes/2": _CODES + AS_STRING,
    "number_codes/2": _CODES + AS_NUMBER,
}


@primitive
def _verdict(holds: Flag) -> Index:
    return HOLDS if holds else FAILS


@cfunc
def perform(store: Store, intrinsic: Word, a: Word, b: Word, c: Word, d: Word) -> Index:
    """Run an intrinsic on its arguments, which are dereferenced."""
    if intrinsic < 0:
        return _constraint(store, intrinsic, a, b)
    if intrinsic < _FAIL:
        return _verdict(meets(intrinsic, compare(store, a, b, store.order), 0))
    if intrinsic <= _CALLABLE:
        return _test_type(intrinsic, a)
    if intrinsic >= _TEXT_LENGTH:
        return _on_text(store, intrinsic, a, b)
    if intrinsic >= _IS_LIST:
        return _on_list(store, intrinsic, a, b, c, d)
    if intrinsic >= _SUCC:
        return _on_integers(store, intrinsic, a, b, c)
    if intrinsic == _GROUND:
        return _verdict(is_ground(store, a))
    if intrinsic == _COMPARE and (tag(a) == REF):
        sign = compare(store, b, c, store.order)
        return unifies(store, a, put_atom(store, "<" if sign < 0 else ">" if sign else "="))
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
        return unifies(store, b, copy(store, a, 0, GROUND))
    if intrinsic == _COLLECT:
        get(store, a).items.append(get(store, copy(store, b, 0, 0)))
        return FAILS
    if intrinsic == _BAGGED:
        return _bagged(store, get(store, a), b)
    register: Register = get(store, a)
    return HOLDS if register.value is None else UNDECIDED


@inline
def _constraint(store: Store, intrinsic: Word, a: Word, b: Word) -> Index:
    """One of Python's goals that may wait, where it plainly need not."""
    if intrinsic == _IS_EMPTY:
        return HOLDS if is_nil(a) else FAILS if tag(a) == PAIR else UNDECIDED
    if intrinsic == _IS_LESS:
        are_alike: Flag = tag(a) == tag(b) == INT or (is_name(a) and is_name(b))
        return _verdict(compare(store, a, b, None) < 0) if are_alike else UNDECIDED
    if a == b:
        return FAILS
    if INT <= tag(a) <= SYMBOL and INT <= tag(b) <= SYMBOL:
        return HOLDS
    return UNDECIDED if REF in (tag(a), tag(b)) or _may_unify(store, a, b) else HOLDS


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
    return _verdict(is_name(term) or (intrinsic == _CALLABLE and is_compound(term)))


@cfunc
def _bagged(store: Store, bag: Any, out: Word) -> Index:
    if bag.goals:
        return UNDECIDED
    items: list[Any] = bag.items
    made: Word = NIL_WORD
    while items:
        made = cons(store, put(store, items.pop()), made)
    return unifies(store, out, made)


@cfunc
def _on_integers(store: Store, intrinsic: Word, a: Word, b: Word, c: Word) -> Index:
    if intrinsic == _SUCC:
        if tag(a) == INT and tag(b) == REF and payload(a) >= 0 and is_small(payload(a) + 1):
            return unifies(store, b, small(payload(a) + 1))
        if tag(a) == REF and tag(b) == INT and payload(b) > 0:
            return unifies(store, a, small(payload(b) - 1))
    elif tag(a) == INT and tag(b) == INT:
        if intrinsic == _BETWEEN and tag(c) == INT:
            return _verdict(a <= c <= b)
        if intrinsic == _PLUS and tag(c) == REF and is_small(payload(a) + payload(b)):
            return unifies(store, c, small(payload(a) + payload(b)))
    return UNDECIDED


@cfunc
def _on_list(store: Store, intrinsic: Word, a: Word, b: Word, c: Word, d: Word) -> Index:
    if intrinsic == _IS_LIST:
        return HOLDS if proper_length(store, a) >= 0 else UNDECIDED
    if intrinsic == _LENGTH:
        return measure(store, a, b)
    if intrinsic != _SORT_BY:
        key: Index = intrinsic == _KEYSORT
        return sort(store, a, b, key, "@<" if intrinsic == _SORT else "@=<", key == 1)
    if tag(a) == INT and payload(a) >= 0 and get(store, b) in ("@<", "@=<", "@>", "@>="):
        return sort(store, c, d, payload(a), get(store, b), False)
    return UNDECIDED


@cfunc
def _on_text(store: Store, intrinsic: Word, a: Word, b: Word) -> Index:
    if intrinsic >= _CHARS:
        as_codes: Flag = intrinsic >= _CODES
        return spell(store, a, b, intrinsic - (_CODES if as_codes else _CHARS), as_codes)
    if intrinsic == _CHAR_CODE and tag(a) == REF and tag(b) == INT:
        return give_text(store, a, letter_in(store, b), AS_ATOM)
    text: str | None = text_in(store, a) if tag(b) == REF else None
    if text is None:
        return UNDECIDED
    if intrinsic == _TEXT_LENGTH:
        return unifies(store, b, small(len(text)))
    if intrinsic == _ATOM_NUMBER and tag(a) != INT:
        return give_text(store, b, text, AS_NUMBER)
    if intrinsic == _CHAR_CODE and tag(a) == SYMBOL and len(text) == 1:
        return unifies(store, b, small(ord(text)))
    return UNDECIDED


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
    if not is_name(name) or arity < 1 or (arity == 2 and object_of(store, name) == "[|]"):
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
    return unifies(store, term, made)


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
            item = name_of(store, term) if offset < first else part(store, term, offset)
            made = cons(store, item, made)
        return unifies(store, items, made)
    if tag(term) != REF or tag(items) != PAIR:
        return UNDECIDED
    if not (made := _new_compound(store, part(store, items, 0), list_length(store, items) - 1)):
        return UNDECIDED
    for offset in range(ARGUMENTS, size_of(store, made)):
        items = part(store, items, 1)
        store.words[payload(made) + offset] = part(store, items, 0)
    return unifies(store, term, made) if part(store, items, 1) == NIL_WORD else UNDECIDED
