"""Answers and trace events as text, with variables under the names that the query gave them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain, count
from typing import NamedTuple, Self

from cons.core import ConsPair
from unification import Var

from relational.engine.control import Event
from relational.engine.terms.values import spine
from relational.engine.terms.variables import Token, is_var
from relational.engine.terms.walks import substitute, variables
from relational.escaping import harmless
from relational.logic import Term, pending
from relational.puzzle import display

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


class AnswerText(NamedTuple):
    """An answer in either language: the text of each value, and of each constraint left."""

    values: dict[str, str]
    constraints: list[str]

    def __str__(self) -> str:
        parts = [*(f"{name} = {text}" for name, text in self.values.items()), *self.constraints]
        line = ", ".join(parts) or "true"
        return lines(line if len(line) <= WIDTH else ",\n".join(parts))


def table(rows: Sequence[AnswerText], names: Iterable[str]) -> display.Sheet:
    """A column for each variable, and one for constraints if any are left."""
    header = list(dict.fromkeys(chain(names, *(row.values for row in rows))))
    cells = [[re.sub(r"\n *", " ", row.values.get(name, name)) for name in header] for row in rows]
    if any(row.constraints for row in rows):
        header.append("if")
        for line, row in zip(cells, rows, strict=True):
            line.append(", ".join(row.constraints))
    return display.Sheet(header, cells)


def python_answer(answer: Mapping[str, Term]) -> AnswerText:
    """An answer of `run`, with its variables under their own names.

    >>> from relational import eq, neq, run, var
    >>> x, y = var(), var()
    >>> print(python_answer(run(1, {"X": x, "Y": y}, eq(x, (y, var())), neq(y, 1))[0]))
    X = (Y, _1), neq(Y, 1)
    """
    names: dict[Token, str] = {}
    for name, value in answer.items():
        if is_var(value):
            names[value.token] = name
    values = list(answer.values())
    values, constraints = _labelled((values, pending(values)), names)
    texts = {
        name: _value(name, value)
        for name, value in zip(answer, values, strict=True)
        if not (is_var(value) and repr(value) == name)
    }
    return AnswerText(texts, list(map(repr, constraints)))


def event_text(event: Event, named: Mapping[str, Var]) -> str:
    names = {variable.token: name for name, variable in named.items()}
    return harmless(str(event._replace(goal=_labelled(event.goal, names))))


def counted(number: int, noun: str) -> str:
    # Python refuses to print an int of more than 4,300 digits, but not a Decimal.
    return f"{Decimal(number):,} {noun}{'' if number == 1 else 's'}"


def lines(text: str) -> str:
    """`text`, with nothing left in it that a terminal would obey but its line breaks."""
    return "\n".join(map(harmless, text.expandtabs().split("\n")))


def as_source(term: Term) -> str:
    """A term as Python would write it, in which each variable is a call of `var`."""
    return repr(_labelled(term, {}, 'var("v{}")'))


def _labelled(term: Term, names: Mapping[Token, str], form: str = "_{}") -> Term:
    numbered = (name for name in map(form.format, count(1)) if name not in names.values())
    return substitute(term, {t: _Label(names.get(t) or next(numbered)) for t in variables(term)})


def _value(name: str, value: Term) -> str:
    """A long list of records, such as a street, gets a line for each."""
    text, indent = _term(value), len(f"{name} = ")
    is_long = indent + len(text) > WIDTH
    if is_long and type(value) in (tuple, list) and isinstance(value[0], tuple | list):
        return _sequence(value, indent + 1)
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
    if isinstance(items, list):
        return f"[{inside}]"
    return f"({inside},)" if len(texts) == 1 else f"({inside})"
