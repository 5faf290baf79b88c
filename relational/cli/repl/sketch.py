"""Run a query on all the solutions of a puzzle at once, however many there are.

A *sketch* is a street with a variable in each *cell* that is not forced. An answer on it assumes
values for some cells, and stands if the puzzle's solver finds a solution that agrees.
"""

from collections import Counter
from collections.abc import Container, Hashable, Iterator
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from relational.logic import Goal, Term, UndecidedError, eq, fresh, pending, relation, run
from relational.logic.goal import Control, Step
from relational.logic.reify import is_var, rename, variables, variant
from relational.logic.search import Task
from relational.logic.terms import variable_for
from relational.puzzle import Puzzle
from relational.puzzle.formula import Compare, Connective, Formula, Not, Number, Value
from relational.puzzle.model import Houses, Model

# Every cell of the street, house by house.
Cells = tuple[Term, ...]

_MAX_WAYS = 10_000


class Negated(NamedTuple):
    """Goals that must have no answer, and a goal that restores the bindings that they saw."""

    goals: tuple[Goal, ...]
    restore: Goal


def key(answer: Term) -> Hashable:
    """What two answers share if they are the same but for the names of their variables."""
    return variant((answer, pending(answer)))[0]


class Sketch:
    """Until it is drawn, `run` is the plain one. No work is spent on answers already `given`."""

    def __init__(self, puzzle: Puzzle, given: Container[Hashable]) -> None:
        self.puzzle, self.given = puzzle, given
        self.places = [(n, name) for n in range(1, puzzle.size + 1) for name in puzzle.categories]
        self.blanks = tuple(fresh() for _ in self.places)
        # For each cell, the values that it holds in some solution.
        self.candidates: list[dict[str, Value]] = []
        self.witnesses: list[Houses] = []

    @cached_property
    def model(self) -> Model:
        return self.puzzle.model()

    @property
    def is_drawn(self) -> bool:
        return bool(self.candidates)

    def draw(self, solutions: list[Houses]) -> list[Cells]:
        """The sketch's houses. Any `solutions` that are known already save calls of the solver."""
        possible, categories = self.model.possible_houses(), self.puzzle.grid.categories
        self.witnesses += solutions
        self.candidates = [
            {it.name: it for it in categories[name].values if house in possible[it.variable]}
            for house, name in self.places
        ]
        cells = (
            blank if len(names) > 1 else next(iter(names))
            for blank, names in zip(self.blanks, self.candidates, strict=True)
        )
        return [tuple(islice(cells, len(categories))) for _ in range(self.puzzle.size)]

    def run(self, term: Term, goal: Goal, **options: Any) -> Iterator[Term]:
        """The answers that hold in some solution, or UndecidedError if a sketch cannot tell."""
        negated = fresh()
        goals = goal, _TakeNegations(self, negated)
        for found in run(None, (term, self.blanks, negated), *goals, **options):
            yield from self._completed(*found) if self.is_drawn else found[:1]

    def _completed(self, answer: Term, cells: Cells, negated: Negated | None) -> Iterator[Term]:
        """An answer, with each way to fill the cells that it shows or constrains."""
        if key(answer) in self.given or (placed := self._placed(cells)) is None:
            return
        if not self._is_possible(placed):
            return
        whole, waiting = rename(((answer, cells, negated), pending((answer, cells, negated))))
        answer, cells, negated = whole
        unknown = {
            cell.token: index
            for index, cell in enumerate(cells)
            if is_var(cell) and len(self.candidates[index]) > 1
        }
        shared = [cell for cell, times in Counter(filter(is_var, cells)).items() if times > 1]
        wanted = [unknown[it] for it in variables((answer, waiting, shared)) if it in unknown]
        if not wanted:
            if not negated or self._may_all_fail(negated, cells, placed):
                yield from run(None, answer, *waiting)
        elif len(wanted) == len(unknown) and not negated:
            for houses in self._solutions(_facts(placed)):
                yield from run(None, answer, eq(cells, self._cells(houses)), *waiting)
        else:
            for name in self.candidates[wanted[0]]:
                for filled in run(None, whole, eq(cells[wanted[0]], name), *waiting):
                    yield from self._completed(*filled)

    def _may_all_fail(self, negated: Negated, cells: Cells, placed: dict[Value, int]) -> bool:
        """Whether some solution agrees with `cells`, but with no answer of a negated goal."""
        if not variables(negated.goals).keys() <= variables(cells).keys():
            raise UndecidedError("a negation waits for more than the puzzle's cells")
        formulas = _facts(placed)
        for goal in negated.goals:
            ways = run(_MAX_WAYS, cells, negated.restore, goal)
            for way in ways:
                is_tied = pending(way) or len(variables(way)) < sum(map(is_var, way))
                if is_tied or len(ways) == _MAX_WAYS:
                    raise UndecidedError("a negation's answers are more than a list of values")
                if (assumed := self._placed(way)) is None:
                    continue
                if not (facts := _facts(dict(assumed.items() - placed.items()))):
                    return False
                formulas.append(Not(Connective("and", tuple(facts)) if facts[1:] else facts[0]))
        return next(self._solutions(formulas), None) is not None

    def _placed(self, cells: Cells) -> dict[Value, int] | None:
        """The house of each value in `cells`, or None if they are plainly impossible."""
        placed: dict[Value, int] = {}
        for cell, names, (house, _) in zip(cells, self.candidates, self.places, strict=True):
            if not is_var(cell):
                value = names.get(cell) if isinstance(cell, str) else None
                if value is None or placed.setdefault(value, house) != house:
                    return None
        return placed

    def _is_possible(self, placed: dict[Value, int]) -> bool:
        if any(all(it[v.variable] == n for v, n in placed.items()) for it in self.witnesses):
            return True
        if witness := next(self._solutions(_facts(placed)), None):
            self.witnesses.append(witness)
        return witness is not None

    def _solutions(self, formulas: list[Formula]) -> Iterator[Houses]:
        return self.model.solutions(self.model.clues + self.model.lower(formulas))

    def _cells(self, houses: Houses) -> Cells:
        held = {(houses[it.variable], it.category): it.name for it in self.puzzle.grid.values}
        return tuple(held[place] for place in self.places)


def _facts(placed: dict[Value, int]) -> list[Formula]:
    return [Compare("=", value, Number(house)) for value, house in placed.items()]


class NoDoubleNegation(Control):
    """Goes with each goal on a sketch: a negation cannot see the cells that another waits for."""

    pure = eager = True

    def __init__(self) -> None:
        self.args = ()

    def step(self, task: Task) -> Step:
        if task.search.nesting > 1:
            raise UndecidedError("a negation of a negation depends on the puzzle's cells")
        return True


class _TakeNegations(Control):
    """Bind `negated` to the goals of the negations that still wait, and leave those to us."""

    def __init__(self, sketch: Sketch, negated: Term) -> None:
        self.sketch, self.args = sketch, (negated,)

    def step(self, task: Task) -> Step:
        state = task.state
        waiting = [it for it in state.constraints() if it.name == "noto" and self.sketch.is_drawn]
        if not waiting:
            return eq(self.args[0], None)
        # A relation may use variables that are not among its arguments, as `house` does.
        known = [self.sketch.blanks, list(state.bindings.values()), state.constraints()]
        scope = tuple(map(variable_for, state.bindings | variables(known)))
        restore = relation(lambda values: eq(scope, values))(scope)
        for negation in waiting:
            state.withdraw(negation)
        return eq(self.args[0], Negated(tuple(it.args[0] for it in waiting), restore))
