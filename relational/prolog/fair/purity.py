"""Which predicates mean the same in another order than Prolog's."""

from collections.abc import Iterator
from functools import cache

from relational.kernel import Cell, Struct, deref
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Database, Predicate
from relational.prolog.runtime.libraries import Purity, keys_in
from relational.prolog.terms import Key, match, operands, parts

_GOALS = "0123456789^"
_CUTS = frozenset(keys_in("!/0 ->/2 *->/2"))


def leaves(body: object) -> Iterator[object]:
    """The goals that a body joins with `,` and `;`."""
    stack = [body]
    while stack:
        for goal in operands(stack.pop(), ","):
            if sides := match(goal, ";", 2) or match(goal, "|", 2):
                stack += sides
            else:
                yield goal


def key_of(goal: object) -> Key:
    name, args = parts(goal)
    return (name, len(args)) if isinstance(name, str) else ("call", 1)


def _bodies(predicate: Predicate) -> list[object]:
    return [body for it in predicate.procedure.clauses() if (body := it.source.args[1]) != "true"]


class Analysis:
    """The purity of a program's predicates, worked out as far as it is asked for."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.bodies = cache(_bodies)
        self._free: dict[Predicate, bool] = {}
        # For each predicate: its purity but for what it calls, and the predicates that it calls.
        self._own: dict[Predicate, tuple[Purity, set[Predicate]]] = {}
        self._whole: dict[Predicate, tuple[Purity, bool]] = {}

    def purity(self, body: object) -> Purity:
        own, callees = self._scan([body])
        return max([own, *(self._closure(it)[0] for it in callees)])

    def is_recursive(self, predicate: Predicate) -> bool:
        return self._closure(predicate)[1]

    def is_free(self, predicate: Predicate) -> bool:
        """True if its clauses may take turns: it has no cut and no effect, and they stay put."""
        if predicate not in self._free:
            rules = self.bodies(predicate)
            is_special = predicate.is_tabled or (rules and predicate.is_dynamic)
            self._free[predicate] = not is_special and all(map(self.is_free_body, rules))
        return self._free[predicate]

    def is_free_body(self, body: object) -> bool:
        has_cut = any(key_of(goal) in _CUTS for goal in leaves(body))
        return not has_cut and self.purity(body) < Purity.EFFECTFUL

    def _closure(self, start: Predicate) -> tuple[Purity, bool]:
        """The purity of all that a predicate can reach, and whether that includes itself."""
        if start not in self._whole:
            reached: set[Predicate] = set()
            worst, stack = Purity.LOGICAL, [start]
            while stack:
                predicate = stack.pop()
                if predicate not in self._own:
                    self._own[predicate] = self._scan(self.bodies(predicate).copy())
                own, callees = self._own[predicate]
                worst = max(worst, own)
                stack += callees - reached
                reached |= callees
            self._whole[start] = worst, start in reached
        return self._whole[start]

    def _scan(self, stack: list[object]) -> tuple[Purity, set[Predicate]]:
        worst, callees = Purity.LOGICAL, set()
        while stack:
            for goal in leaves(stack.pop()):
                key = key_of(goal)
                if not isinstance(parts(goal)[0], str):
                    worst = Purity.EFFECTFUL
                elif predicate := self.database.defined(key):
                    callees.add(predicate)
                    # A table that keeps the best answers sees what is bound.
                    worst = max(worst, Purity.MODED if predicate.is_tabled else Purity.LOGICAL)
                elif found := self.database.libraries.find(key):
                    worst = max(worst, found.purity)
                    marked = zip(found.meta, parts(goal)[1], strict=False)
                    stack += [_extended(arg, mark) for mark, arg in marked if mark in _GOALS]
                else:
                    worst = Purity.EFFECTFUL
        return worst, callees


def _extended(closure: object, mark: str) -> object:
    name, args = parts(closure)
    extra = 0 if mark == "^" else int(mark)
    if not extra or arguments.is_unbound(closure):
        return deref(closure)
    return Struct(name, [*args, *(Cell(0) for _ in range(extra))])
