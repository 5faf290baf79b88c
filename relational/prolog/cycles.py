"""Terms that hold themselves, which unifying without the occurs check can make."""

from relational.kernel import Cell, Compound, deref, is_fixed
from relational.prolog.terms import compound, parts


def untied(term: object) -> tuple[object, dict[Cell, object]]:
    """A finite term, with a new variable for each part that holds itself, and their values.

    It is a copy, which shares with the term the parts that are known to hold no variable.
    """
    knots: dict[Compound, Cell] = {}
    values: dict[Cell, object] = {}
    copies: dict[Compound, object] = {}
    done: list[object] = []
    stack: list[tuple[object, bool]] = [(term, False)]
    while stack:
        term, has_parts = stack.pop()
        term = deref(term)
        if not isinstance(term, Compound) or is_fixed(term):
            done.append(term)
        elif has_parts:
            name, args = parts(term)
            start = len(done) - len(args)
            copy = compound(name, done[start:])
            if term in knots:
                values[knots[term]], copy = copy, knots[term]
            done[start:] = [copy]
            copies[term] = copy
        elif term not in copies:
            copies[term] = None
            stack += [(term, True), *((arg, False) for arg in reversed(parts(term)[1]))]
        elif copies[term] is None:
            done.append(knots.setdefault(term, Cell()))
        else:
            done.append(copies[term])
    return done[0], values


def is_cyclic(term: object) -> bool:
    return bool(untied(term)[1])
