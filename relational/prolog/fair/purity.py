"""Which predicates mean the same in another order than Prolog's."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from relational.kernel import Cell, Struct, deref
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Database, Predicate
from relational.prolog.runtime.libraries import keys_in
from relational.prolog.terms import Key, match, operands, parts


class Purity(IntEnum):
    LOGICAL = 0  # It may be run before or after other goals.
    MODED = 1  # It depends on what is bound, but the order of its answers is free.
    EFFECTFUL = 2  # It reads or changes the world, or may do for all that we know.


# The logical predicates of the libraries that have no cuts, and then those that have.
CUT_FREE = frozenset(
    keys_in(
        """=/2 dif/2 true/0 fail/0 false/0 length/2 member/2 append/3 select/3,4 nextto/3 last/2
        reverse/2 prefix/2 same_length/2 pairs_keys_values/3 pairs_keys/2 pairs_values/2"""
    )
)
_LOGICAL = CUT_FREE | frozenset(keys_in("nth0/3,4 nth1/3,4 permutation/2"))
_MODED = frozenset(
    keys_in(
        r"""!/0 is/2 </2 >/2 =</2 >=/2 =:=/2 =\=/2 succ/2 plus/3 between/3 abs/2 \=/2 ==/2 \==/2
        @</2 @>/2 @=</2 @>=/2 compare/3 var/1 nonvar/1 atom/1 number/1 integer/1 float/1 atomic/1
        compound/1 callable/1 is_list/1 string/1 ground/1 functor/3 arg/3 =../2 copy_term/2 sort/2,4
        msort/2 keysort/2 atom_length/2 atom_chars/2 atom_codes/2 atom_concat/3 atom_number/2
        atom_string/2 char_code/2 number_codes/2 sub_atom/5 atomic_list_concat/2,3 string_concat/3
        string_chars/2 string_codes/2 string_length/2 memberchk/2 append/2 selectchk/3 delete/3
        flatten/2 sum_list/2 sumlist/2 max_list/2 min_list/2 max_member/2 min_member/2 numlist/3
        is_set/1 list_to_set/2 intersection/3 union/3 subtract/3 subset/2"""
    )
)
# For each predicate that calls goals: their places, and how many arguments it adds to them.
_META: dict[Key, tuple[tuple[int, ...], int]] = {
    **dict.fromkeys(keys_in(r"\+/1 not/1 once/1 ignore/1"), ((0,), 0)),
    **dict.fromkeys(keys_in("forall/2 ->/2 *->/2"), ((0, 1), 0)),
    **dict.fromkeys(keys_in("findall/3 bagof/3 setof/3 aggregate_all/3 ^/2"), ((1,), 0)),
    **{(name, arity): ((0,), arity - 1) for name, arity in keys_in("call/1,2,3,4 maplist/2,3,4")},
    **dict.fromkeys(keys_in("include/3 exclude/3 partition/4"), ((0,), 1)),
    **dict.fromkeys(keys_in("phrase/2,3"), ((0,), 2)),
    ("foldl", 4): ((0,), 3),
}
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
                if predicate := self.database.defined(key):
                    callees.add(predicate)
                    # A table that keeps the best answers sees what is bound.
                    worst = max(worst, Purity.MODED if predicate.is_tabled else Purity.LOGICAL)
                elif key in _META and isinstance(goal, Struct) and goal.name == key[0]:
                    places, extra = _META[key]
                    worst = max(worst, Purity.MODED)
                    stack += [_extended(parts(goal)[1][place], extra) for place in places]
                elif key not in _LOGICAL:
                    worst = max(worst, Purity.MODED if self._is_moded(key) else Purity.EFFECTFUL)
        return worst, callees

    def _is_moded(self, key: Key) -> bool:
        return key in _MODED or any(key in it.moded for it in self.database.libraries.used)


def _extended(closure: object, extra: int) -> object:
    name, args = parts(closure)
    if not extra or arguments.is_unbound(closure):
        return deref(closure)
    return Struct(name, [*args, *(Cell(0) for _ in range(extra))])
