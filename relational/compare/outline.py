"""What a program's text shows: which goal runs it, and what that goal's clause does.

It goes by tokens, so it needs neither the program's operators nor a syntax that we can read.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from relational.prolog.syntax.tokens import Token, tokens


class Heading(NamedTuple):
    name: str
    head: str
    body: str
    # The atoms after its name, among which are the predicates that it calls.
    atoms: frozenset[str]


def clauses(text: str) -> Iterator[Heading]:
    """The facts and rules of a program, without its directives."""
    rest = tokens(text)
    while own := _sentence(rest):
        if (first := own[0]).kind == "atom" and first.value.isidentifier():
            neck = next((n for n, token in enumerate(own) if token.value == ":-"), len(own))
            head, body = own[:neck], own[neck + 1 :]
            yield Heading(
                first.value,
                text[first.start : head[-1].end],
                text[body[0].start : body[-1].end] if body else "",
                frozenset(token.value for token in own[1:] if token.kind == "atom"),
            )


def entry_points(text: str) -> list[str]:
    """The goals that may be meant to run a program: those of the rules that no other one calls."""
    found = list(clauses(text))
    called = {atom for clause in found for atom in clause.atoms - {clause.name}}
    # A predicate's first clause wins.
    heads = {each.name: each.head for each in found[::-1] if each.body and each.name not in called}
    if "main" in heads:
        return ["main" if heads["main"] == "main" else "main([])"]
    return [" ".join(head.split()) for head in reversed(heads.values())]


def defines(text: str, name: str, arity: int) -> bool:
    return any(_key(clause.head) == (name, arity) for clause in clauses(text))


def body_of(goal: str, text: str) -> str | None:
    """The body of the one clause of the predicate that a goal calls with nothing but variables."""
    if any(token.kind not in ("variable", "(", ",", ")") for token in _sentence(tokens(goal))[1:]):
        return None
    bodies = [clause.body for clause in clauses(text) if _key(clause.head) == _key(goal)]
    return bodies[0] if len(bodies) == 1 else None


def _sentence(rest: Iterator[Token]) -> list[Token]:
    return list(takewhile(lambda token: token.kind not in ("end", "eof"), rest))


def _key(head: str) -> tuple[str, int]:
    """A goal's name and arity."""
    name, *rest = _sentence(tokens(head))
    depth, arity = 0, 1 if rest else 0
    for token in rest:
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        arity += depth == 1 and token.kind == ","
    return name.value, arity
