"""Answers and trace events as text, with variables under the names that the query gave them."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Self

from cons.core import ConsPair
from unification import Var

from relational.engine.control import Event
from relational.engine.terms.values import spine
from relational.engine.terms.variables import Token, is_var
from relational.engine.terms.walks import substitute, variables
from relational.logic import Term, pending
from relational.puzzle.errors import harmless

WIDTH = 80


class _Label(Var):  # type: ignore[misc]
    """A variable that prints as a bare name."""

    def __new__(cls, name: str) -> Self:
        label: Self = object.__new__(cls)
        label.token = (cls, name)
        return label

    def __repr__(self) -> str:
        return str(self.token[1])

    __str__ = __repr__


def answer_text(answer: Mapping[str, Term]) -> str:
    """Each variable's value, and then the constraints that are left.

    >>> from relational import eq, neq, run, var
    >>> x, y = var(), var()
    >>> print(answer_text(run(1, {"X": x, "Y": y}, eq(x, (y, var())), neq(y, 1))[0]))
    X = (Y, _1), neq(Y, 1)
    """
    names: dict[Token, str] = {}
    for name, value in answer.items():
        if is_var(value):
            names[value.token] = name
    values = list(answer.values())
    values, constraints = _labelled((values, pending(values)), names)
    parts = [
        _binding(name, value)
        for name, value in zip(answer, values, strict=True)
        if not (is_var(value) and repr(value) == name)
    ]
    parts += map(repr, constraints)
    line = ", ".join(parts) or "true"
    return lines(line if len(line) <= WIDTH else ",\n".join(parts))


def event_text(event: Event, named: Mapping[str, Var]) -> str:
    names = {variable.token: name for name, variable in named.items()}
    return harmless(str(event._replace(goal=_labelled(event.goal, names))))


def lines(text: str) -> str:
    """`text`, with nothing left in it that a terminal would obey but its line breaks."""
    return "\n".join(map(harmless, text.expandtabs().split("\n")))


def as_source(term: Term) -> str:
    """A term as Python would write it, in which each variable is a call of `var`."""
    return repr(_labelled(term, {}, 'var("v{}")'))


def _labelled(term: Term, names: Mapping[Token, str], form: str = "_{}") -> Term:
    numbered = (name for name in map(form.format, count(1)) if name not in names.values())
    return substitute(term, {t: _Label(names.get(t) or next(numbered)) for t in variables(term)})


def _binding(name: str, value: Term) -> str:
    """A long list of records, such as a street, gets a line for each."""
    text = f"{name} = {_term(value)}"
    if len(text) > WIDTH and type(value) in (tuple, list) and isinstance(value[0], tuple | list):
        return f"{name} = {_sequence(value, indent=len(name) + 4)}"
    return text


def _term(term: Term) -> str:
    """As `repr`, but a list with an open tail is `(1, 2, *Tail)`."""
    if issubclass(type(term), ConsPair):
        items, tail = spine(term)
        if is_var(tail):
            return f"({', '.join(map(_term, items))}, *{tail!r})"
    return _sequence(term) if type(term) in (tuple, list) else repr(term)


def _sequence(items: Iterable[Term], indent: int = 0) -> str:
    texts = list(map(_term, items))
    inside = (",\n" + " " * indent if indent else ", ").join(texts)
    return f"[{inside}]" if isinstance(items, list) else f"({inside}{',' * (len(texts) == 1)})"
