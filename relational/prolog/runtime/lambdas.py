"""Lambdas that SWI-Prolog compiles, which changes what their variables mean.

A lambda is copied at each call, so it sees the values of its clause's variables. But once `yall`
is loaded, one that is written as the closure of a known meta-predicate becomes a predicate, and
shares only the variables before its `/`. A library's meta-predicates are known once it is imported.
"""

from collections.abc import Iterator

from relational.kernel import Cell, Nil, Pair, Struct, cells, deref, substitute
from relational.prolog.runtime.database import Module
from relational.prolog.runtime.libraries import core
from relational.prolog.terms import match, parts

# What each library makes known. Those with `>>` load `yall`.
MADE_KNOWN = {
    "yall": ">> call",
    "clpfd": ">> call maplist phrase",
    "apply_macros": ">> maplist phrase",
    "apply": "maplist include exclude partition foldl scanl convlist",
    "lists": "max_member min_member",
    "pairs": "map_list_to_pairs",
    "sort": "predsort",
    "assoc": "map_assoc",
}
_NECKS = (":-", "=>")
# Goals that lie deeper in a clause than this are left as they are.
_DEPTH = 200


def compiled(clause: object, module: Module) -> tuple[object, list[Cell]]:
    """The clause with new variables in those lambdas, and those that they no longer share."""
    lost: dict[Cell, None] = {}

    def renamed(term: object) -> object:
        if not (sides := match(term, ">>", 2)):
            return term
        free, parameters = match(sides[0], "/", 2) or ("{}", sides[0])
        if not isinstance(parameters, Pair | Nil) or isinstance(sides[1], Cell):
            return term
        own = {cell: Cell() for cell in cells(term) if cell not in cells(free)}
        lost.update(dict.fromkeys(cell for cell in own if cell not in cells(parameters)))
        return substitute(term, lambda cell: own.get(cell, cell))

    def rewritten(goal: object, depth: int) -> object:
        name, args = parts(goal)
        if not (depth and args and isinstance(deref(goal), Struct)):
            return goal
        new = list(args)
        for place, is_closure in _goal_places(module, name, len(args)):
            new[place] = rewritten(args[place], depth - 1)
            new[place] = renamed(new[place]) if is_closure else new[place]
        if name == ">>" and args[2:]:
            new[:2] = parts(renamed(Struct(name, new[:2])))[1]
        return Struct(name, new)

    clause = rewritten(clause, _DEPTH)
    return clause, [cell for cell in cells(clause) if cell in lost] if lost else []


def _goal_places(module: Module, name: object, arity: int) -> Iterator[tuple[int, bool]]:
    """The arguments that are goals, each with whether a lambda there is compiled."""
    if name in (*_NECKS, ">>") and arity > 1:
        yield 1, False
    elif not isinstance(name, str):
        return
    elif modes := module.modes((name, arity)):
        yield from ((at, mode != 0) for at, mode in enumerate(modes) if isinstance(mode, int))
    elif name in module.database.lambda_callers and not module.defined((name, arity)):
        yield 0, True
    elif declaration := core.find((name, arity)):
        yield from ((at, False) for at, mode in enumerate(declaration.meta) if mode in "0^")
