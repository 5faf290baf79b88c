"""A puzzle as the textbooks have it: a list of houses, and `member/2`.

This is the form of `puzzle.solve.classic`, with Prolog's own arithmetic and control for the tests.
"""

from collections.abc import Iterable

from relational.engine.terms.values import Structure
from relational.export.errors import ExportError
from relational.export.prolog import clues
from relational.export.prolog.clues import HOUSES, variable
from relational.export.prolog.goals import BodyWriter
from relational.export.prolog.modes import Modes
from relational.export.prolog.program import ProgramWriter
from relational.export.prolog.syntax import Clause, Comment, joined, named, struct
from relational.export.prolog.values import TESTS
from relational.logic import Goal, Term
from relational.puzzle import Puzzle
from relational.puzzle.model import meaning
from relational.puzzle.model.formula import (
    Alldiff,
    Call,
    Compare,
    Connective,
    Formula,
    Measure,
    Not,
    Value,
    unknowns,
    walk,
)
from relational.puzzle.solve import tables
from relational.puzzle.solve.classic import Classic


def to_prolog(puzzle: Puzzle) -> str:
    """The program, which defines `solution(Houses)` and `main`.

    >>> puzzle = Puzzle({"color": ["red", "blue"], "pet": ["cat", "dog"]}, ["red = dog"])
    >>> print(to_prolog(puzzle))  # doctest: +ELLIPSIS
    % A solution lists the houses from left to right: house(color, pet).
    ...
        % 1. red = dog
        member(house(red, dog), Houses),
    ...
    """
    try:
        return _Textbook(puzzle, translates_relations=True).source()
    except ExportError:
        # A user's relation that has no clauses still has a table.
        return _Textbook(puzzle, translates_relations=False).source()


class _Textbook(Classic):
    def __init__(self, puzzle: Puzzle, translates_relations: bool) -> None:
        super().__init__(puzzle.grid, HOUSES)
        self.puzzle, self.translates_relations = puzzle, translates_relations
        nodes = (node for clue in puzzle.clues for node in walk(clue.formula))
        self.program = ProgramWriter(not (translates_relations and any(map(_is_users, nodes))))
        self.tables = clues.Tables(puzzle.grid)

    def source(self) -> str:
        return self.program.source(clues.title(self.puzzle), self.clauses)

    def clauses(self) -> list[Clause]:
        self.placed, self.numbers = set(), {}
        body: list[Term] = [struct("length", HOUSES, self.grid.size)]
        for clue in clues.in_order(self.puzzle):
            with clues.naming(clue):
                body += [Comment(str(clue)), *self.clue(clue.formula)]
        if others := self.unplaced():
            body += [Comment("The values that no clue names are somewhere, too."), *others]
        measured = {
            unknown.category
            for unknown in self.numbers
            if isinstance(unknown, Measure) and not tables.own_number(unknown, self.grid)
        }
        amounts: list[Clause] = [
            (struct("amount", category, name, amount), [])
            for category, names in self.grid.names.items()
            if category in measured
            for name, amount in zip(names, clues.amounts(category, self.grid), strict=True)
        ]
        return [(struct("solution", HOUSES), body), clues.MAIN, *amounts, *self.tables.facts]

    def record(self, fields: Iterable[Term]) -> Structure:
        return struct("house", *fields)

    def variable(self, unknown: Value | Measure, is_held: bool = False) -> Term:
        return named(unknown.category, (unknown, "held")) if is_held else variable(unknown)

    def stated(self, goal: Goal) -> Term:
        return self.goal(goal)

    def amount(self, category: str, name: Term, number: Term) -> Term:
        return struct("amount", category, name, number)

    def test(self, formula: Formula) -> Term:
        """A goal that succeeds at most once, given the numbers of all that `formula` names."""
        match formula:
            case Not(operand):
                return struct("\\+", self.test(operand))
            case Connective("and", operands):
                return joined(",", map(self.test, operands))
            case Connective("or", operands):
                return struct("once", joined(";", map(self.test, operands)))
            case Connective(_, operands):
                return struct("odd_number_of", [self.test(operand) for operand in operands])
            case Alldiff(houses):
                return struct("is_set", [variable(house) for house in houses])
            case Compare(sign) if sides := clues.sides(formula, self.grid):
                return struct(TESTS.get(sign, "=:="), *sides)
            case Call() if self.translates_relations:
                terms = {unknown: variable(unknown) for unknown in unknowns(formula)}
                goal = meaning.call(formula, terms, tuple(range(1, self.grid.size + 1)))
                return struct("once", self.goal(goal))
        row, rows, look_up = self.tables.look_up(formula)
        return struct(",", look_up, struct("memberchk", row, rows))

    def goal(self, goal: Goal) -> Term:
        body = BodyWriter(self.program, goal, goal)
        body.modes = Modes(lists=frozenset([HOUSES.token]))
        return struct("settled", body.goal(goal))


def _is_users(node: object) -> bool:
    return isinstance(node, Call) and not meaning.house_arguments(node.relation)
