"""Reading terms through bindings: their values, their variables, and copies of them."""

from collections.abc import Hashable, Sequence
from operator import is_
from typing import TypeAlias

from cons import cons
from unification import Var

from relational.logic.terms import (
    ATOM,
    KINDS,
    LIST,
    OBJECT,
    PAIR,
    RECORD,
    SEGMENT,
    TUPLE,
    VAR,
    Term,
    Token,
    all_plain,
    fresh,
    pair,
    parts,
    rebuild,
    shape,
)

Bindings: TypeAlias = dict[Token, Term]

_NONE: Bindings = {}


def is_var(term: Term) -> bool:
    return KINDS[type(term)] == VAR


def walk(term: Term, bindings: Bindings) -> Term:
    while KINDS[type(term)] == VAR and term.token in bindings:
        term = bindings[term.token]
    return term


def _walk_once(term: Term, bindings: Bindings, ends: Bindings) -> Term:
    """`walk`, noting in `ends` where each variable leads, so that no chain is followed twice."""
    chain = []
    while is_var(term) and term.token in bindings:
        chain.append(term.token)
        term = ends.get(term.token, bindings[term.token])
    ends.update(dict.fromkeys(chain, term))
    return term


def spine(term: Term, bindings: Bindings) -> tuple[Sequence[Term], Term]:
    """The items of a list, as far as they are known, and its end."""
    items: list[Term] = []
    while True:
        term = walk(term, bindings)
        kind = KINDS[type(term)]
        if kind == PAIR:
            items.append(term.car)
            term = term.cdr
        elif kind == SEGMENT:
            items += term.items[term.start : term.stop]
            term = term.rest
        elif kind in (TUPLE, LIST):
            return [*items, *term] if items else term, () if kind == TUPLE else []
        else:
            return items, term


def _join(items: list[Term]) -> Term:
    """The list with these items, of which the last is its end."""
    end = items.pop()
    if isinstance(end, range):
        return *items, *end
    kind = KINDS[type(end)]
    if kind in (TUPLE, LIST):
        return tuple(items) if kind == TUPLE else items
    for item in reversed(items):
        end = pair(item, end) if kind == VAR else cons(item, end)
    return end


def reify(term: Term, bindings: Bindings) -> Term:
    """`term` with each bound variable replaced by its value."""
    done: dict[int, Term] = {}  # What is shared is rebuilt once.
    ends: Bindings = {}
    stack = []
    old: Sequence[Term] = (term,)
    new: list[Term] = []
    rest = iter(old)
    kind = TUPLE
    while True:
        for part in rest:
            if (inner := KINDS[type(part)]) == VAR and part.token in bindings:
                part = bindings[part.token]
                if (inner := KINDS[type(part)]) == VAR:
                    part = _walk_once(part, bindings, ends)
                    inner = KINDS[type(part)]
            if inner <= ATOM or (inner == TUPLE and all_plain(part)):
                new.append(part)
            elif (
                inner == SEGMENT
                and part.plain
                and type(end := walk(part.rest, bindings)) is tuple
                and not end
            ):
                new.append(tuple(part.items[part.start : part.stop]))
            elif id(part) in done:
                new.append(done[id(part)])
            else:
                done[id(part)] = part
                stack.append((term, kind, old, new, rest))
                term, kind, new = part, inner, []
                if kind in (PAIR, SEGMENT):
                    items, end = spine(part, bindings)
                    new, old = ([*items], (end,)) if all_plain(items) else ([], (*items, end))
                else:
                    old = parts(part, kind)
                rest = iter(old)
                break
        else:
            if not stack:
                return new[0]
            if kind in (PAIR, SEGMENT):
                value = _join(new)
            else:
                value = term if all(map(is_, old, new)) else rebuild(term, kind, new)
            done[id(term)] = value
            term, kind, old, new, rest = stack.pop()
            new.append(value)


def variables(term: Term, bindings: Bindings = _NONE) -> dict[Token, Var]:
    """The unbound variables of a term, from left to right."""
    found: dict[Token, Var] = {}
    visited: dict[int, Term] = {}
    stack = [term]
    while stack:
        term = walk(stack.pop(), bindings)
        kind = KINDS[type(term)]
        if kind == VAR:
            found[term.token] = term
        elif kind != ATOM and id(term) not in visited:
            visited[id(term)] = term
            if not all_plain(inner := parts(term, kind)):
                stack += reversed(inner)
    return found


def rename(term: Term) -> Term:
    """A copy of a term with fresh variables."""
    return reify(term, {token: fresh() for token in variables(term)})


class _Opaque:
    """Lets an object that may have no hash be part of a key."""

    def __init__(self, term: Term) -> None:
        self.term = term

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Opaque) and bool(self.term == other.term)

    def __hash__(self) -> int:
        return 0


def variant(terms: Sequence[Term]) -> tuple[Hashable, bool]:
    """A key that reified terms share if they differ only in the names of their variables.

    The flag says that the key is exact: the terms unify only with terms of the same key.
    The key is flat, since hashing a deeply nested tuple overflows the C stack.
    """
    if all_plain(terms):
        return tuple(terms), True
    key: list[Hashable] = []
    numbers: dict[Token, int] = {}
    exact = True
    stack = list(reversed(terms))
    while stack:
        term = stack.pop()
        kind = KINDS[type(term)]
        if kind == ATOM:
            key.append(term)
        elif kind == VAR:
            key.append((kind, numbers.setdefault(term.token, len(numbers))))
            exact = False
        elif kind == OBJECT:
            held = variables(term)
            order = {t: _Opaque(numbers.setdefault(t, len(numbers))) for t in held}
            key.append(_Opaque(reify(term, order)))
            exact = False
        else:
            inner = parts(term, kind)
            key.append((kind, shape(term) if kind == RECORD else len(inner)))
            stack += reversed(inner)
    return tuple(key), exact
