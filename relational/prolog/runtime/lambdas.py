"""Lambdas that SWI-Prolog compiles, which changes what their variables mean.

A lambda is copied at each call, so it sees the values of its clause's variables. But once certain
libraries are loaded, one that is written in a call of `maplist` or `call` becomes a predicate, and
shares only the variables before its `/`.
"""

from collections.abc import Iterator

from relational.kernel import Cell, Nil, Pair, Struct, cells, deref, substitute
from relational.prolog.runtime.libraries import core
from relational.prolog.terms import match, parts

# For each such library, the predicates whose lambdas it has compiled.
COMPILERS = {"clpfd": {"maplist", "call"}, "apply_macros": {"maplist"}, "yall": {"call"}}
_NECKS = (":-", "=>")
# Goals that lie deeper in a clause than this are left as they are.
_DEPTH = 200


def compiled(clause: object, callers: set[str]) -> tuple[object, list[Cell]]:
    """The clause with new variables in those lambdas, and those that they no longer share."""
    lost: dict[Cell, None] = {}

    def rewritten(goal: object, depth: int) -> object:
        name, args = parts(goal)
        if not (depth and args and isinstance(deref(goal), Struct)):
            return goal
        new = list(args)
        for place in _goal_places(name, len(args)):
            new[place] = rewritten(args[place], depth - 1)
        if name in callers and (sides := match(new[0], ">>", 2)):
            free, parameters = match(sides[0], "/", 2) or ("{}", sides[0])
            if isinstance(parameters, Pair | Nil) and not isinstance(sides[1], Cell):
                own = {cell: Cell() for cell in cells(new[0]) if cell not in cells(free)}
                lost.update(dict.fromkeys(cell for cell in own if cell not in cells(parameters)))
                new[0] = substitute(new[0], lambda cell: own.get(cell, cell))
        return Struct(name, new)

    clause = rewritten(clause, _DEPTH)
    return clause, [cell for cell in cells(clause) if cell in lost] if lost else []


def _goal_places(name: object, arity: int) -> Iterator[int]:
    if name in (*_NECKS, ">>"):
        yield arity - 1
    elif name in ("maplist", "call"):
        yield 0
    elif isinstance(name, str) and (declaration := core.find((name, arity))):
        yield from (place for place, mode in enumerate(declaration.meta) if mode in "0123456789^")
