"""What is asked of a value, a goal included, outside any search."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

from relational import kernel
from relational.engine.terms.border import Border
from relational.engine.terms.values import ATOM, KINDS, VAR, parts
from relational.kernel import Store


def occurrences(term: Any) -> list[Any]:
    """A term's variables from left to right, once for each place that holds one.

    What a term shares is read twice at most, which is enough to tell a variable that occurs once.
    """
    found = []
    visits: dict[int, tuple[Any, int]] = {}
    stack = [term]
    while stack:
        term = stack.pop()
        if type(term) is str or type(term) is int:
            continue
        kind = KINDS[type(term)]
        if kind == VAR:
            found.append(term)
        elif kind != ATOM and (times := visits.get(id(term), (term, 0))[1]) < 2:
            visits[id(term)] = (term, times + 1)
            stack.extend(reversed(parts(term)))
    return found


def variables(term: Any) -> dict[Hashable, Any]:
    """The variables of a term by their tokens, from left to right."""
    return {variable.token: variable for variable in occurrences(term)}


def substitute(term: Any, values: Mapping[Hashable, Any]) -> Any:
    """A term with each of these tokens' variables replaced, all at once."""
    before, after = Border(store := Store()), Border(store)
    converted = before.inward(term)
    for cell, variable in before.variables.items():
        store.bind(cell, after.inward(values.get(variable.token, variable)))
    return after.outward(converted)


def variant(term: Any) -> Hashable:
    """A key that terms share if they differ only in the names of their variables."""
    return kernel.variant([Border(Store()).inward(term)])
