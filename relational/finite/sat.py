"""A problem as clauses for PySAT's Gluecard, which has at-most-one constraints built in.

There is a literal for each value that a variable may take. Variables that a one-to-one table
ties together, such as x = y - 1, share their literals. A constraint under an `AnyOf` is encoded
with an *escape*: a list of literals, any of which frees it from holding.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, count

from pysat.solvers import Gluecard4

from relational.finite.constraints import (
    AllDifferent,
    AllOf,
    AnyOf,
    Checked,
    Constraint,
    InTable,
    Junction,
    Linear,
    Problem,
)
from relational.finite.propagation import Tick
from relational.finite.tables import Row, members

_MAX_LITERALS = 20_000_000
# The solver runs in slices of this many propagations, between which time and Ctrl-C are heeded.
_SLICE = 200_000


def fits(problem: Problem) -> bool:
    """Whether the problem has clauses, as a sum has not, of a few hundred megabytes at most."""

    def literals(constraint: Constraint, is_guarded: bool) -> int:
        match constraint:
            case InTable(scope=scope, table=table):
                return len(table.rows) * (2 if len(scope) <= 2 else 8 * len(scope)) + 8 * sum(
                    table.sizes
                )
            case AllDifferent(scope=scope):
                values = sum(problem.domains[x].bit_count() for x in scope)
                return values * (4 * len(scope) if is_guarded else 4)
            case Linear():
                return _MAX_LITERALS + 1
            case Junction():
                return sum(literals(part, True) for part in constraint.parts)
        return 0

    return sum(literals(part, False) for part in problem.constraints) <= _MAX_LITERALS


def solutions(
    problem: Problem,
    excluded: Iterable[Sequence[tuple[int, int]]],
    tick: Tick,
    visited: Callable[[int], object] | None,
    shown: Sequence[int] | None,
    is_done: Callable[[Row], bool],
) -> Iterator[Row | None]:
    """Each solution that extends no `excluded` list of (variable, value); None between slices."""
    with Gluecard4() as solver:
        encoding = _Encoding(problem, solver, tick)
        for assignment in excluded:
            if all(problem.domains[x] >> value & 1 for x, value in assignment):
                encoding.forbid(assignment)
        decisions = 0
        while True:
            tick()
            solver.prop_budget(_SLICE)
            # Without expect_interrupt, PySAT would put its own SIGINT handler in place of Python's.
            satisfiable = solver.solve_limited(expect_interrupt=True)
            if visited:
                before, decisions = decisions, solver.accum_stats()["decisions"]
                visited(decisions - before)
            if satisfiable is False:
                return
            yield (solution := encoding.solution() if satisfiable else None)
            if solution is not None:
                kept = shown if shown is not None and is_done(solution) else range(len(solution))
                encoding.forbid([(x, solution[x]) for x in kept])


@lru_cache(maxsize=4096)
def _members(mask: int) -> tuple[int, ...]:
    return tuple(members(mask))


class _Encoding:
    def __init__(self, problem: Problem, solver: Gluecard4, tick: Tick) -> None:
        self.solver, self.tick, self.domains = solver, tick, problem.domains
        self.add = solver.add_clause
        self.fresh = count(1)
        self.predicates: list[tuple[Checked, list[int]]] = []
        self.literals: list[dict[int, int]] = [{} for _ in problem.domains]
        for constraint in self._share_literals(problem.constraints):
            self._encode(constraint, [])

    def solution(self) -> Row | None:
        """What the solver's model stands for, or None if that breaks a predicate."""
        true = set(self.solver.get_model())
        row = tuple(
            [value for own in self.literals for value, literal in own.items() if literal in true]
        )
        return row if self._meets_predicates(row, true) else None

    def forbid(self, assignment: Iterable[tuple[int, int]], escape: Sequence[int] = ()) -> None:
        self.add([*escape, *{-self.literals[x][value] for x, value in assignment}])

    def _meets_predicates(self, solution: Row, true: set[int]) -> bool:
        """Predicates have no clauses: each learns one whenever a model breaks it."""
        for predicate, escape in self.predicates:
            scope = predicate.scope
            if true.isdisjoint(escape) and not predicate.holds(tuple(solution[x] for x in scope)):
                self.forbid([(x, solution[x]) for x in scope], escape)
                return False
        return True

    def _share_literals(self, constraints: list[Constraint]) -> list[Constraint]:
        """Give every variable its literals; return the constraints that this does not express.

        The domains are arc consistent, so a one-to-one table pairs off all their values.
        """
        links: list[list[tuple[int, int, list[int]]]] = [[] for _ in self.domains]
        for index, constraint in enumerate(constraints):
            if isinstance(constraint, InTable) and constraint.table.is_one_to_one:
                (x, y), (forward, backward) = constraint.scope, constraint.table.supports
                links[x].append((index, y, forward))
                links[y].append((index, x, backward))
        literals, expressed = self.literals, set()
        for first, domain in enumerate(self.domains):
            if literals[first]:
                continue
            literals[first] = {value: next(self.fresh) for value in _members(domain)}
            self.add(list(literals[first].values()))
            self._at_most_one(list(literals[first].values()), [])
            reached = [first]
            for x in reached:
                for index, y, partner in links[x]:
                    if not literals[y]:
                        literals[y] = {
                            partner[value].bit_length() - 1: literal
                            for value, literal in literals[x].items()
                        }
                        expressed.add(index)
                        reached.append(y)
        return [constraint for i, constraint in enumerate(constraints) if i not in expressed]

    def _encode(self, constraint: Constraint, escape: list[int]) -> None:
        self.tick()
        match constraint:
            case InTable(scope=(x, y), table=table):
                self._supports(x, y, table.supports[0], escape)
                self._supports(y, x, table.supports[1], escape)
            case InTable(scope=scope, table=table):
                self._rows(scope, table.rows, escape)
            case AllDifferent(scope=scope):
                self._all_different(scope, escape)
            case Checked():
                self.predicates.append((constraint, escape))
            case AllOf():
                for part in constraint.parts:
                    self._encode(part, escape)
            case AnyOf():
                chosen = [next(self.fresh) for _ in constraint.parts]
                self.add(escape + chosen)
                for literal, part in zip(chosen, constraint.parts, strict=True):
                    self._encode(part, [-literal])

    def _supports(self, x: int, y: int, partners: list[int], escape: list[int]) -> None:
        """Each value of `x` needs one of its partners in `y`."""
        theirs, domain = self.literals[y], self.domains[y]
        for value, literal in self.literals[x].items():
            allowed = partners[value] & domain
            barred = domain ^ allowed
            if barred.bit_count() == 1:
                self.add([*escape, -literal, -theirs[barred.bit_length() - 1]])
            elif barred:
                self.add([*escape, -literal, *[theirs[other] for other in _members(allowed)]])

    def _rows(self, scope: Sequence[int], rows: Iterable[Row], escape: list[int]) -> None:
        """Each value needs a row that holds it, and a row needs all of its values."""
        columns = [self.literals[x] for x in scope]
        holders: list[dict[int, list[int]]] = [{value: [] for value in own} for own in columns]
        for row in rows:
            if all(value in own for value, own in zip(row, columns, strict=True)):
                chosen = next(self.fresh)
                for value, own, holder in zip(row, columns, holders, strict=True):
                    self.add([-chosen, own[value]])
                    holder[value].append(chosen)
        for own, holder in zip(columns, holders, strict=True):
            for value, literal in own.items():
                self.add([*escape, -literal, *holder[value]])

    def _all_different(self, scope: Sequence[int], escape: list[int]) -> None:
        takers: dict[int, list[int]] = {}
        for x in scope:
            for value, literal in self.literals[x].items():
                takers.setdefault(value, []).append(literal)
        for literals in takers.values():
            self._at_most_one(literals, escape)
            if len(takers) <= len(scope):
                self.add(escape + literals)

    def _at_most_one(self, literals: list[int], escape: list[int]) -> None:
        if len(set(literals)) < len(literals):
            # A shared literal that is listed twice cannot be true.
            times = Counter(literals)
            for literal in times:
                if times[literal] > 1:
                    self.add([*escape, -literal])
            literals = list(times)
        if escape or len(literals) <= 2:
            for one, other in combinations(literals, 2):
                self.add([*escape, -one, -other])
        else:
            self.solver.add_atmost(literals, 1)
