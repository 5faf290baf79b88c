"""A puzzle as the textbooks have it: a list of houses, and `member/2`.

A clue that is a street relation is that relation's goal, on houses with one field known. Any
other clue finds the numbers of its houses with `nth1/3`, and then tests them.
"""

from collections.abc import Iterator

from relational.export.errors import ExportError
from relational.export.prolog import clues
from relational.export.prolog.clues import HOUSES, variable
from relational.export.prolog.modes import Mode, Modes
from relational.export.prolog.primitives import TESTS
from relational.export.prolog.program import Clause, Program, settled
from relational.export.prolog.syntax import Comment, Struct, joined, named, struct
from relational.logic import Goal, Term, fresh, membero, run
from relational.puzzle import Puzzle, meaning, tables
from relational.puzzle.classic import classic_call
from relational.puzzle.formula import (
    Alldiff,
    Call,
    Compare,
    Connective,
    Formula,
    Measure,
    Not,
    Value,
    unknowns,
)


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


class _Textbook:
    def __init__(self, puzzle: Puzzle, translates_relations: bool) -> None:
        self.puzzle, self.grid, self.translates_relations = (
            puzzle,
            puzzle.grid,
            translates_relations,
        )
        self.program, self.tables = Program(), clues.Tables(puzzle.grid)
        self.placed: set[Value] = set()
        self.numbered: set[Value | Measure] = set()

    def source(self) -> str:
        return self.program.source(clues.title(self.puzzle), self.clauses)

    def clauses(self) -> list[Clause]:
        self.placed, self.numbered = set(), set()
        body: list[Term] = [struct("length", HOUSES, self.grid.size)]
        for clue in clues.in_order(self.puzzle):
            with clues.naming(clue):
                body += [Comment(str(clue)), *self.clue(clue.formula)]
        if others := [value for value in self.grid.values if value not in self.placed]:
            body.append(Comment("The values that no clue names are somewhere, too."))
            body += [struct("member", self.house(value), HOUSES) for value in others]
        measured = {it.category for it in self.numbered if isinstance(it, Measure)}
        amounts: list[Clause] = [
            (struct("amount", category, name, amount), [])
            for category, names in self.grid.names.items()
            if category in measured
            for name, amount in zip(names, clues.amounts(category, self.grid), strict=True)
        ]
        return [(struct("solution", HOUSES), body), clues.MAIN, *amounts, *self.tables.facts]

    def house(self, *values: Value) -> Struct:
        self.placed.update(values)
        return self.with_fields({value.category: value.name for value in values})

    def with_fields(self, known: dict[str, Term]) -> Struct:
        return struct("house", *(known.get(category, fresh()) for category in self.grid.names))

    def clue(self, formula: Formula) -> Iterator[Term]:
        if isinstance(formula, Connective) and formula.operator == "and":
            for operand in formula.operands:
                yield from self.clue(operand)
        elif call := classic_call(formula):
            values = [argument for argument in call.arguments if isinstance(argument, Value)]
            if call.relation is meaning.togethero and values[0].category != values[1].category:
                yield self.goal(membero(self.house(*values), HOUSES))
            else:
                yield self.goal(meaning.call(call, {it: self.house(it) for it in values}, HOUSES))
        else:
            for unknown in unknowns(formula):
                yield from self.look_up(unknown)
            yield self.test(formula)

    def look_up(self, unknown: Value | Measure) -> Iterator[Term]:
        """Goals that bind the variable of a house number or an amount, if none has yet."""
        is_constant = isinstance(unknown, Measure) and tables.own_number(unknown, self.grid)
        if unknown in self.numbered or is_constant:
            return
        self.numbered.add(unknown)
        if isinstance(unknown, Value):
            yield struct("nth1", variable(unknown), HOUSES, self.house(unknown))
            return
        category, house = unknown
        held = named(category, (unknown, "held"))
        if isinstance(house, Value):
            self.placed.add(house)
            yield struct(
                "member", self.with_fields({category: held, house.category: house.name}), HOUSES
            )
        else:
            yield struct("nth1", house.value, HOUSES, self.with_fields({category: held}))
        yield struct("amount", category, held, variable(unknown))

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
            case Call() if self.translates_relations and self.takes_variables(formula):
                terms = {unknown: variable(unknown) for unknown in unknowns(formula)}
                goal = meaning.call(formula, terms, tuple(range(1, self.grid.size + 1)))
                return struct("once", self.goal(goal, *terms.values()))
        row, rows, look_up = self.tables.look_up(formula)
        return struct(",", look_up, struct("memberchk", row, rows))

    def takes_variables(self, call: Call) -> bool:
        """False if a user's relation means what it does only when Python is given the numbers."""
        if not tables.is_users(call):
            return True
        shape, slots = tables.shape(call, self.grid)
        street = tuple(range(1, self.grid.size + 1))
        terms = {slot: fresh() for slot in unknowns(shape)}
        goals = (
            *(membero(it, street) for it in terms.values()),
            meaning.goal(shape, terms, len(street)),
        )
        rows = tables.derive(shape, (street,) * len(slots), self.grid.size).rows
        try:
            found = run(0, tuple(terms.values()), *goals)
        except (TypeError, AttributeError, LookupError):
            return False
        return set(found) == {tuple(index + 1 for index in row) for row in rows}

    def goal(self, goal: Goal, *numbers: Term) -> Term:
        modes = Modes()
        modes.learn(HOUSES, Mode.SHAPED)
        modes.learn(numbers, Mode.GROUND)
        return settled(self.program.goal(self.program.resolve(goal), modes), modes)
