"""A puzzle as a constraint goal: a query holds if it does in some solution, however many there are.

The goals of a query share one street, with a variable in each *cell* that the clues leave open.
Each binding is put to the puzzle's solver, so a branch always agrees with some solution. At the end
of the query, only the cells that the answer shows, or that other goals wait for, are labelled.

A negation or an aggregate that binds a cell flounders on it, and runs again once that is decided. A
table or a committed choice cannot be taken back so. There the whole query is split into two
*cases*, one in which the cell has that value and one in which it has not, and each is run afresh.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from typing import Any

from relational import kernel
from relational.cli.repl.houses.oracle import Case, Names, Oracle
from relational.engine.constraints.base import Constraint
from relational.engine.context import context_of
from relational.engine.control import Event
from relational.engine.delays import Delay, Stage, stage_of
from relational.engine.goal import Kind, Operation, Primitive
from relational.engine.settle import Boundary, settle
from relational.engine.terms.variables import anonymous
from relational.engine.terms.walks import variables, variant
from relational.kernel import Builtin, Cell, Machine, Outcome, Register, cells, deref, make_list
from relational.logic import Goal, Term, UndecidedError, eq, lall, pending, run
from relational.puzzle.puzzle import Puzzle

_NAME = "<street>"


def house(puzzle: Puzzle, number: Term, values: Mapping[str, Term]) -> Goal:
    """True if the house of this number holds these values, which are given by category."""
    width = len(puzzle.categories)
    columns = [list(puzzle.categories).index(category) for category in values]

    def choose(machine: Machine, number: Any, *terms: Any) -> Outcome:
        street = _street_of(machine, puzzle)
        return (
            machine.unify(number, row + 1)
            and street.place(machine, [row * width + column for column in columns], terms)
            for row in range(puzzle.size)
        )

    return _goal(choose, number, *values.values())


def solution(puzzle: Puzzle, houses: Term, make: Callable[[Iterable[Term]], Term]) -> Goal:
    """True if `houses` is a solution: a tuple of what `make` makes of each house's values."""
    rows = [[anonymous() for _ in puzzle.categories] for _ in range(puzzle.size)]

    def place(machine: Machine, *terms: Any) -> Outcome:
        return _street_of(machine, puzzle).place(machine, range(len(terms)), terms)

    return lall(_goal(place, *chain(*rows)), eq(houses, tuple(map(make, rows))))


def settled(puzzle: Puzzle, goal: Goal) -> Goal:
    """`goal`, followed by labelling the cells that it was given, since Prolog may test them."""
    shown = anonymous()

    def begin(machine: Machine, shown: Any) -> bool:
        outer = (street := _street_of(machine, puzzle)).shown.value
        machine.assign(street.shown, None)
        return machine.unify(shown, 0 if outer is None else outer)

    def restore(machine: Machine, shown: Any) -> bool:
        outer = deref(shown)
        machine.assign(_street_of(machine, puzzle).shown, None if outer == 0 else outer)
        return True

    def end(machine: Machine, shown: Any) -> Outcome:
        post, decide = Builtin(_street_of(machine, puzzle).post, []), [Boundary.END]
        steps = [Builtin(settle, decide), post, Builtin(settle, decide), Builtin(restore, [shown])]
        return kernel.chain([*steps]) or True

    return lall(_goal(begin, shown, kind=Kind.EQUATION), goal, _goal(end, shown))


def _goal(function: Callable[..., Any], *terms: Term, kind: Kind = Kind.LOOKUP) -> Goal:
    return Primitive(Operation(_NAME, function, kind), *terms)


def _street_of(machine: Machine, puzzle: Puzzle) -> _Street:
    context_of(machine).forbid_speculation()
    if puzzle not in context_of(machine).cache:
        Inquiry(puzzle).attach(machine)
    return context_of(machine).cache[puzzle]  # type: ignore[no-any-return]


class _SplitError(UndecidedError):
    """The query must be run on each of these cases. `Inquiry.answers` does so."""

    def __init__(self, cases: list[Case]) -> None:
        super().__init__(
            "a tabled relation, onceo or conda asks about a cell that the puzzle leaves open. "
            "That needs a query at the prompt, or the prompt's own run with no cost to optimise."
        )
        self.cases = cases


class Inquiry(Oracle):
    """Runs one query about a puzzle, which is not solved unless a goal asks about it."""

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        # The answers so far that have no constraints. A branch that would repeat one fails.
        self.settled: set[object] = set()

    def answers(
        self, term: Term, goal: Goal, most: int | None = None, **options: Any
    ) -> Iterator[Term]:
        """As `run` with these options, but if the puzzle is asked, each answer is given once.

        Under a cost, it stops after `most` answers of the best cost.
        """
        if trace := options.get("trace"):
            options["trace"] = lambda event: _is_internal(event) or trace(event)
        costs = [options.get("minimize"), options.get("maximize")]
        shown = tuple(variables((term, costs)).values())
        given: set[Hashable] = set()
        cases: list[Case | None] = [None]
        while cases:
            try:
                within = self._within(cases.pop(), goal, shown)
                found: Iterable[Term] = run(None, term, within, **options)
                if most and any(cost is not None for cost in costs):
                    best = run(most, term, within, **options)
                    # Repeats are dropped below if the puzzle is asked, and may leave too few.
                    found = best if most == 1 or self.solutions is None else found
                for answer in found:
                    if self.solutions == 0:
                        return
                    key = variant((answer, pending(answer)))
                    if key not in given or self.solutions is None:
                        given.add(key)
                        yield answer
            except _SplitError as split:
                if any(cost is not None for cost in costs):
                    raise  # The best of one case need not be the best of all.
                cases += [part for part in reversed(split.cases) if self.allows(part)]

    def attach(self, machine: Machine, case: Case | None = None) -> bool:
        """Have the query that is about to run on a machine ask through this inquiry."""
        context_of(machine).cache[self.puzzle] = _Street(machine, self, case)
        return True

    def _within(self, case: Case | None, goal: Goal, shown: Term) -> Goal:
        def post(machine: Machine) -> bool:
            return _street_of(machine, self.puzzle).post(machine)

        def end(machine: Machine, shown: Any) -> Outcome:
            machine.assign(_street_of(machine, self.puzzle).shown, shown)
            if self.solutions or not machine.has_constraints():
                return post(machine)
            # A negation that is still waiting may be the first to ask about the puzzle.
            return kernel.chain([Builtin(settle, [Boundary.END]), Builtin(post, [])]) or True

        begin = _goal(lambda machine: self.attach(machine, case), kind=Kind.EQUATION)
        return lall(begin, goal, _goal(end, shown))


def _is_internal(event: Event) -> bool:
    return isinstance(event.goal, Primitive) and event.goal.name == _NAME


class _Street:
    """The cells of one run. What a branch leaves possible for each is kept in its restriction."""

    def __init__(self, machine: Machine, inquiry: Inquiry, case: Case | None) -> None:
        self.machine, self.inquiry, self._case = machine, inquiry, case
        # `shown` is set to the answer's variables once the query's goals have all run.
        self.shown, self._is_posted = Register(), Register()
        # What was left for each cell when the constraint was last lifted, for when it is put back.
        self._left = Register()
        # The name that a subquery last tried in each cell, and so the one to decide first.
        self._tried: dict[int, str] = {}

    @cached_property
    def case(self) -> Case:
        return self._case or self.inquiry.candidates

    @cached_property
    def cells(self) -> list[Any]:
        return [names[0] if len(names) == 1 else self.machine.fresh_global() for names in self.case]

    def post(self, machine: Machine) -> bool:
        """Put the puzzle's constraint on this branch, unless it is there."""
        if self._is_posted.value is None and self.inquiry.solutions == 2:
            machine.assign(self._is_posted, True)
            left: Any = self._left.value or self.case
            for index, cell in enumerate(self.cells):
                if isinstance(cell, Cell) and deref(cell) is cell:
                    machine.set_restriction(cell, _Fits([cell, index, _Allowed(left[index]), self]))
            _Decision(self._decide).wait(machine, (), [])
        return True

    def place(self, machine: Machine, indices: Iterable[int], terms: Iterable[Any]) -> bool:
        """Unify terms with the cells of these indices."""
        scope, pairs = context_of(machine).scope, list(zip(indices, map(deref, terms), strict=True))
        if not self.case[0] or any(not _may_be(term, self.case[index]) for index, term in pairs):
            return False
        if not (scope.nesting or scope.table):
            self.post(machine)
        for index, term in sorted(pairs, key=lambda pair: isinstance(pair[1], Cell)):
            # A table is shared by all branches, so it may not see what one of them has assumed.
            cell = self.cells[index] if scope.table else deref(self.cells[index])
            if isinstance(cell, Cell) and (scope.table or scope.is_committed):
                raise self._split(index, term)
            if not machine.unify(term, cell):
                return False
        given = cells(make_list([term for _, term in pairs]))
        return not given or _Labelling(self._reveal).wait(machine, (*given,), [])

    def _split(self, index: int, term: object) -> _SplitError:
        name = term if isinstance(term, str) else self.case[index][0]
        holds, fails = self.case.copy(), self.case.copy()
        width = len(self.inquiry.puzzle.categories)
        for other in range(index % width, len(holds), width):
            holds[other] = _without(holds[other], name)
        holds[index], fails[index] = (name,), _without(fails[index], name)
        return _SplitError([holds, fails])

    def fits(self, machine: Machine, cell: Any, index: int, allowed: _Allowed) -> Outcome:
        """A cell's restriction: it has been bound, or passed to a table."""
        value, scope = deref(cell), context_of(machine).scope
        if not _may_be(value, allowed.names):
            return False
        if scope.table or scope.is_committed:
            raise self._split(index, value)
        if isinstance(value, Cell):  # It has constraints of its own, or is another cell.
            again = Builtin(self.fits, [value, index, allowed])
            return kernel.chain([Builtin(_label, [value, allowed]), again]) or True
        if scope.nesting:
            self._tried[index] = str(value)
            return True
        return self._is_possible(machine)

    def _allowed(self, machine: Machine, index: int) -> Names:
        names, value = self.case[index], deref(cell := self.cells[index])
        if not isinstance(value, Cell):
            return names if value is cell else (str(value),) if _may_be(value, names) else ()
        held = machine.restriction(cell)
        return held.args[2].names if held else names

    def _is_possible(self, machine: Machine) -> bool:
        case = [self._allowed(machine, index) for index in range(len(self.case))]
        return all(case) and self.inquiry.allows(case)

    def _open(self) -> dict[Cell, int]:
        found = enumerate(map(deref, self.cells))
        return {cell: index for index, cell in found if isinstance(cell, Cell)}

    def _reveal(self, machine: Machine, *given: Any) -> Outcome:
        """Label the cells that a goal was `given`, as code that is not pure is about to see them.

        At the end of the query, that is only those which a Python function is waiting for.
        """
        indices, scope = self._open(), context_of(machine).scope
        if self.shown.value is None or scope.nesting or scope.table:
            wanted = cells(make_list([*given]))
        else:
            stages = Stage.UNSURE, Stage.TESTED, Stage.VALUES
            wanted = [
                cell
                for cell in indices
                if any(stage_of(c) in stages for c in machine.watchers(cell))
            ]
        if not (wanted := [cell for cell in wanted if cell in indices]):
            return True
        _Labelling(self._reveal).wait(machine, given, [])
        return _label(machine, wanted[0], _Allowed(self._allowed(machine, indices[wanted[0]])))

    def _decide(self, machine: Machine) -> Outcome:
        """Decide one more cell that matters to the answer, or else lift the constraint."""
        shown = self.shown.value or kernel.NIL
        if (key := kernel.variant([shown])) in self.inquiry.settled:
            return False
        indices, visible = self._open(), dict.fromkeys(cells(shown))
        waiting = machine.constraints()
        others = [constraint for constraint in waiting if not isinstance(constraint, _Fits)]
        held = dict.fromkeys(
            cell for constraint in others for cell in cells(make_list(constraint.args))
        )
        wanted = [cell for cell in (*held, *visible) if cell in indices]
        has_subqueries = any(stage_of(constraint) is Stage.SUBQUERY for constraint in others)
        if not (wanted or has_subqueries):
            left = [self._allowed(machine, index) for index in range(len(self.case))]
            machine.assign(self._left, left)
            machine.assign(self._is_posted, None)
            for constraint in waiting:
                if isinstance(constraint, _Fits):
                    machine.retire(constraint)
            if not others and self.shown.value is not None:
                self.inquiry.settled.add(key)
            return True
        _Labelling(self._reveal).wait(machine, (), [])
        _Decision(self._decide).wait(machine, (), [])
        if has_subqueries:
            return True  # They go first, to show which cells they depend on.
        cell = min(wanted, key=lambda cell: (cell not in visible, not machine.watchers(cell)))
        return self._either(machine, cell, indices[cell])

    def _either(self, machine: Machine, cell: Cell, index: int) -> Iterator[bool]:
        """Branch on whether the cell holds one name. The second branch leaves the rest open."""
        names = self._allowed(machine, index)
        name = self._tried[index] if self._tried.get(index) in names else names[0]
        yield machine.unify(cell, name)
        if len(rest := _without(names, name)) == 1:
            yield machine.unify(cell, rest[0])
        else:
            machine.set_restriction(cell, _Fits([cell, index, _Allowed(rest), self]))
            yield self._is_possible(machine)


class _Fits(Constraint):
    """The restriction of a street's cell to some names."""

    name = _NAME

    @classmethod
    def post(cls, machine: Machine, cell: Any, index: int, names: _Allowed, street: _Street) -> Any:
        return street.fits(machine, cell, index, names)


class _Allowed:
    """Wraps a tuple of names, which the kernel would otherwise turn into a list."""

    def __init__(self, names: Names) -> None:
        self.names = names


class _Labelling(Delay):
    """A step that is taken when its stage comes."""

    stage = Stage.GENERATOR

    def __init__(self, step: Callable[..., Outcome]) -> None:
        self.step = step

    def force(self, machine: Machine, *terms: Any) -> Outcome:
        return self.step(machine, *terms)


class _Decision(_Labelling):
    stage = Stage.SUBQUERY


def _label(machine: Machine, cell: Any, allowed: _Allowed) -> Iterator[bool]:
    return (machine.unify(cell, name) for name in allowed.names)


def _may_be(term: object, names: Names) -> bool:
    return isinstance(term, Cell) or (isinstance(term, str) and term in names)


def _without(names: Names, name: str) -> Names:
    return tuple(other for other in names if other != name) if name in names else names
