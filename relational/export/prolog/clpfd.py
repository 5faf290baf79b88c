"""A puzzle in CLP(FD): a variable for the house number of each value."""

from collections.abc import Iterator
from itertools import combinations

from relational.engine.terms.values import Structure
from relational.engine.terms.variables import anonymous
from relational.export.prolog import clues, library
from relational.export.prolog.clues import HOUSES, variable
from relational.export.prolog.syntax import Comment, grouped, joined, named, struct
from relational.export.prolog.values import CONSTRAINTS
from relational.logic import Term
from relational.puzzle import Puzzle
from relational.puzzle.model.formula import (
    Alldiff,
    Atom,
    Call,
    Compare,
    Connective,
    Formula,
    Measure,
    Not,
    unknowns,
)
from relational.puzzle.solve import tables

_CONNECTIVES = {"and": "#/\\", "or": "#\\/", "xor": "#\\"}
_TRUE = struct("#=", 0, 0)


def to_clpfd(puzzle: Puzzle) -> str:
    """The program, which defines `solution(Houses)` and `main`.

    >>> puzzle = Puzzle({"color": ["red", "blue"], "pet": ["cat", "dog"]}, ["red = dog - 1"])
    >>> print(to_clpfd(puzzle))  # doctest: +ELLIPSIS
    % A solution lists the houses from left to right: house(color, pet).
    ...
        % 1. red = dog - 1
        Red #= Dog - 1,
    ...
    """
    grid, constraints = puzzle.grid, _Constraints(puzzle)
    categories, positions = named("categories"), named("positions")
    body: list[Term] = [
        Comment("Each variable is the number of the house that holds a value."),
        *(
            struct("=", _category(name), [variable(value) for value in values])
            for name, values in grid.categories.values()
        ),
        struct("=", categories, [_category(name) for name in grid.names]),
        struct("append", categories, positions),
        struct("ins", positions, struct("..", 1, grid.size)),
        struct("maplist", "all_different", categories),
    ]
    for clue in clues.in_order(puzzle):
        with clues.naming(clue):
            body += [Comment(str(clue)), *constraints.post(clue.formula)]
    body += [
        Comment("Search, and put the values in their houses."),
        struct("labeling", ["ff"], positions),
        struct("street", categories, [list(names) for names in grid.names.values()], HOUSES),
    ]
    blocks = grouped([(struct("solution", HOUSES), body), clues.MAIN, *constraints.tables.facts])
    calls = {goal.name for goal in body if isinstance(goal, Structure)}
    return library.source(clues.title(puzzle), ["use_module(library(clpfd))"], blocks, calls)


def _category(name: str) -> Term:
    return named(name, "category")


class _Constraints:
    def __init__(self, puzzle: Puzzle) -> None:
        self.grid, self.tables = puzzle.grid, clues.Tables(puzzle.grid)
        self.measured: set[Measure] = set()

    def post(self, formula: Formula) -> Iterator[Term]:
        """The goals of a formula that must hold."""
        match formula:
            case Connective("and", operands):
                for operand in operands:
                    yield from self.post(operand)
            case Alldiff(houses):
                yield struct("all_different", [variable(house) for house in houses])
            case Call() if unknowns(formula):
                yield from self.table(formula)
            case _:
                for unknown in unknowns(formula):
                    if isinstance(unknown, Measure):
                        yield from self.measure(unknown)
                look_ups: list[Term] = []
                constraint = self.constraint(formula, look_ups)
                yield from (*look_ups, constraint)

    def measure(self, measure: Measure) -> Iterator[Term]:
        if measure not in self.measured and not tables.own_number(measure, self.grid):
            self.measured.add(measure)
            category, index = measure.category, named("index", measure)
            yield struct("element", index, _category(category), variable(measure.house))
            yield struct("element", index, clues.amounts(category, self.grid), variable(measure))

    def constraint(self, formula: Formula, look_ups: list[Term]) -> Term:
        """A constraint that can be reified. Goals that must come before it go in `look_ups`."""
        match formula:
            case Not(operand):
                return struct("#\\", self.constraint(operand, look_ups))
            case Connective(connective, operands):
                parts = (self.constraint(operand, look_ups) for operand in operands)
                return joined(_CONNECTIVES[connective], parts)
            case Alldiff(houses):
                pairs = combinations(map(variable, houses), 2)
                return joined("#/\\", (struct("#\\=", *pair) for pair in pairs), _TRUE)
            case Compare(sign) if sides := clues.sides(formula, self.grid):
                return struct(CONSTRAINTS.get(sign, "#="), *sides)
        # SWI-Prolog 9.0 can get a reified tuples_in/2 wrong, so truth is a column of the table.
        truth = named("holds", anonymous().token)
        look_ups += self.table(formula, truth)
        return struct("#=", truth, 1)

    def table(self, atom: Atom, truth: Term = None) -> tuple[Term, Term]:
        row, rows, look_up = self.tables.look_up(atom, truth)
        return look_up, struct("in_table", row, rows)
