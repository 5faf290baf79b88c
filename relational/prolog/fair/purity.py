"""Which predicates mean the same in another order than Prolog's."""

from collections.abc import Iterator
from functools import cache, partial

from relational.kernel import Cell, Struct, deref
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.libraries import Purity, keys_in
from relational.prolog.runtime.predicates import Predicate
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
    return [
        body for rule in predicate.procedure.clauses() if (body := rule.source.args[1]) != "true"
    ]


class Analysis:
    """The purity of a program's predicates, worked out as far as it is asked for."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.bodies = cache(_bodies)
        self._free: dict[Predicate, bool] = {}
        # For each predicate: its purity but for what it calls, and the predicates that it calls.
        self._own: dict[Predicate, tuple[Purity, set[Predicate]]] = {}
        self._whole: dict[Predicate, tuple[Purity, bool]] = {}

    def purity(self, module: Module, body: object) -> Purity:
        own, callees = _scan(module, [body])
        return max([own, *(self._closure(callee)[0] for callee in callees)])

    def is_recursive(self, predicate: Predicate) -> bool:
        return self._closure(predicate)[1]

    def is_free(self, predicate: Predicate) -> bool:
        """True if its clauses may take turns: it has no cut and no effect, and they stay put."""
        if predicate not in self._free:
            rules = self.bodies(predicate)
            is_special = predicate.is_wrapped or predicate.meta or (rules and predicate.is_dynamic)
            is_free = partial(self.is_free_body, self.database.modules[predicate.module])
            self._free[predicate] = not is_special and all(map(is_free, rules))
        return self._free[predicate]

    def is_free_body(self, module: Module, body: object) -> bool:
        has_cut = any(key_of(goal) in _CUTS for goal in leaves(body))
        return not has_cut and self.purity(module, body) < Purity.EFFECTFUL

    def _closure(self, start: Predicate) -> tuple[Purity, bool]:
        """The purity of all that a predicate can reach, and whether that includes itself."""
        if start not in self._whole:
            reached: set[Predicate] = set()
            worst, stack = Purity.LOGICAL, [start]
            while stack:
                predicate = stack.pop()
                if predicate not in self._own:
                    module = self.database.modules[predicate.module]
                    self._own[predicate] = _scan(module, self.bodies(predicate).copy())
                own, callees = self._own[predicate]
                worst = max(worst, own)
                stack += callees - reached
                reached |= callees
            self._whole[start] = worst, start in reached
        return self._whole[start]


def _scan(module: Module, stack: list[object]) -> tuple[Purity, set[Predicate]]:
    """The purity of some bodies but for the program's predicates that they call, and those."""
    worst, callees = Purity.LOGICAL, set()
    while stack:
        for goal in leaves(stack.pop()):
            name, args = parts(goal)
            if not isinstance(name, str):
                worst = Purity.EFFECTFUL
            elif predicate := module.defined((name, len(args))):
                callees.add(predicate)
                # A table that keeps the best answers sees what is bound.
                worst = max(worst, Purity.MODED if predicate.is_wrapped else Purity.LOGICAL)
            elif found := module.libraries.find((name, len(args))):
                worst = max(worst, found.purity)
                marked = zip(found.meta, args, strict=False)
                stack += [_extended(arg, mark) for mark, arg in marked if mark in _GOALS]
            elif callable(module.database.relations.get(name)):
                worst = max(worst, Purity.MODED)
            else:
                worst = Purity.EFFECTFUL
    return worst, callees


def _extended(closure: object, mark: str) -> object:
    name, args = parts(closure)
    extra = 0 if mark == "^" else int(mark)
    if not extra or arguments.is_unbound(closure):
        return deref(closure)
    return Struct(name, [*args, *(Cell() for _ in range(extra))])
