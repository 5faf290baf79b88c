"""Unification, with the occurs check and without recursion."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import islice
from typing import Any

import unification

from relational.logic.reify import Bindings, reify, spine, variables, walk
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
    Node,
    Segment,
    Term,
    Token,
    all_plain,
    parts,
    segment,
    shape,
    uncons,
)

Pairs = Iterable[tuple[Term, Term]]


class Substitution:
    """Bindings of variables. They only grow, so each dict is its own trail: undoing is `popitem`.

    `seen` spares most occurs checks. It holds the `id` of each compound term inside a binding,
    and the token of each unbound variable that can be reached from one. A variable that is not
    there cannot be part of a cycle.
    """

    __slots__ = ("bindings", "seen")

    def __init__(self) -> None:
        self.bindings: Bindings = {}
        self.seen: dict[Token, Term] = {}

    def walk(self, term: Term) -> Term:
        return walk(term, self.bindings)

    def reify(self, term: Term) -> Term:
        return reify(term, self.bindings)

    def spine(self, term: Term) -> tuple[Sequence[Term], Term]:
        return spine(term, self.bindings)

    def since(self, count: int) -> list[tuple[Token, Term]]:
        """The bindings after the first `count`, oldest first."""
        return list(islice(reversed(self.bindings.items()), len(self.bindings) - count))[::-1]

    def trial(self, u: Term, v: Term) -> list[tuple[Token, Term]] | None:
        """The bindings that unifying would add, or None if it would fail. Nothing changes."""
        bindings, seen = self.bindings, self.seen
        bound, scanned = len(bindings), len(seen)
        unified = self.match(u, v)
        added = [bindings.popitem() for _ in range(len(bindings) - bound)]
        while len(seen) > scanned:
            seen.popitem()
        return added if unified else None

    def match(self, u: Term, v: Term) -> bool:
        """Unify two terms. A failure may leave some bindings behind, for the caller to undo."""
        bindings, seen, kinds = self.bindings, self.seen, KINDS
        pairs: Iterator[tuple[Term, Term]] = iter(((u, v),))
        stack = []
        while True:
            for u, v in pairs:
                given = u
                # `walk`, written out: this is the engine's innermost loop.
                while (ku := kinds[type(u)]) == VAR and u.token in bindings:
                    u = bindings[u.token]
                while (kv := kinds[type(v)]) == VAR and v.token in bindings:
                    v = bindings[v.token]
                if ku != VAR:
                    if kv == VAR:
                        u, v, kv = v, u, ku
                    elif u is v:
                        continue
                    elif ku == ATOM == kv:
                        if u == v:
                            continue
                        return False
                    else:
                        inner = self.decompose(u, ku, v, kv)
                        if inner is None:
                            return False
                        stack.append(pairs)
                        pairs = iter(inner)
                        break
                if kv == VAR:
                    if u.token == v.token:
                        continue
                    if u is not given:
                        u, v = v, u  # Others lead to `u`. Binding it would lengthen their way.
                    if u.token in seen:
                        seen[v.token] = None
                elif kv != ATOM and self._occurs(u.token, v):
                    return False
                bindings[u.token] = v
            else:
                if not stack:
                    return True
                pairs = stack.pop()

    def decompose(self, u: Term, ku: int, v: Term, kv: int) -> Pairs | None:
        """The pairs of terms that must unify for `u` and `v` to, or None if they clash."""
        if ku == kv and (ku == TUPLE or ku == LIST):  # noqa: SIM109
            return zip(u, v) if len(u) == len(v) else None  # noqa: B905
        if OBJECT in (ku, kv):
            return self._decompose_objects(u, v)
        if ku in (ATOM, RECORD) or kv in (ATOM, RECORD):
            for term in (u, v):
                if isinstance(term, Node):
                    term.check_is_term()
            if ku != kv:
                return () if ATOM in (ku, kv) and u == v else None
            return zip(parts(u, ku), parts(v, kv), strict=True) if shape(u) == shape(v) else None
        if ku in (PAIR, SEGMENT) or kv in (PAIR, SEGMENT):
            left, right = uncons(u, ku), uncons(v, kv)
            return ((left[0], right[0]), (left[1], right[1])) if left and right else None
        return None

    def _decompose_objects(self, u: Term, v: Term) -> Pairs | None:
        for cell, items in ((u, v), (v, u)):
            if KINDS[type(cell)] in (PAIR, SEGMENT) and isinstance(items, range | deque):
                return [(cell, segment(items if isinstance(items, range) else tuple(items), ()))]
        u, v = self.reify((u, v))
        if isinstance(u, Mapping) and isinstance(v, Mapping):
            if u.keys() == v.keys():
                return [(u[key], v[key]) for key in u]
            if variables(list(u.keys() ^ v.keys())):
                raise TypeError(f"{u} and {v} cannot be matched until their keys have values")
            return None
        if isinstance(u, Set) and isinstance(v, Set):
            if not variables((u, v)):
                return () if u == v else None
            if len(u - v) > 1 or len(u) != len(v):
                raise TypeError(f"{u} and {v} may match in several ways: use permuteo on tuples")
        found: Any = unification.unify(u, v, {})
        return None if found is False else found.items()

    def _occurs(self, token: Token, term: Term) -> bool:
        """True if the variable is inside `term`. Adds `term` to `seen`."""
        bindings, seen = self.bindings, self.seen
        if type(term) is Segment and term.plain:
            term = term.rest
        if type(term) is tuple and all_plain(term):
            return False
        stack = [term]
        while stack:
            inner = walk(stack.pop(), bindings)
            kind = KINDS[type(inner)]
            if kind == VAR:
                seen[inner.token] = None
            elif kind != ATOM and (key := (_COMPOUND, id(inner))) not in seen:
                seen[key] = inner  # Kept alive, so that its `id` is not used again.
                if isinstance(inner, Node):
                    inner.check_is_term()
                    stack += variables(inner).values()  # A goal may rightly hold arithmetic.
                    continue
                held = (inner.items, inner.rest) if kind == SEGMENT else parts(inner, kind)
                if not all_plain(held):
                    stack += held
        return token in seen and token in variables(term, bindings)


# Keeps an `id` apart from the token of `var(12345)`.
_COMPOUND = object()
