"""A goal about the puzzle as a clue: `house(nationality="Dane", pet="fish")` is `Dane = fish`."""

import re
from collections.abc import Iterable, Iterator

from relational.cli.repl.houses import goals
from relational.cli.repl.state.workspace import Workspace
from relational.cli.repl.syntax.variables import HOUSES, PythonQuery
from relational.engine.goal import Conjunction, Connective
from relational.engine.terms.variables import is_var
from relational.logic import Goal, Term, eq, membero
from relational.logic.goals.relations import Call
from relational.logic.goals.subqueries import Not
from relational.puzzle import PuzzleError
from relational.puzzle.model.meaning import BUILT_IN

IS_GOAL = re.compile(r"\b[hH]ouse\((?:\s*\w+\s*,)?\s*\w+\s*=[^=]|\(.*\bhouses\[").search


def notation(query: PythonQuery, workspace: Workspace) -> str:
    if unknown := [name for name in query.variables if name != HOUSES]:
        raise PuzzleError(f"a clue has no variables, but {unknown[0]} is one. Give it a value.")
    puzzle, record = workspace.puzzle, goals.house_class(workspace.puzzle.grid)

    def spelled(house: Iterable[Term]) -> list[str]:
        pairs = zip(puzzle.categories, house, strict=True)
        return [puzzle.notation.spell(*pair) for pair in pairs if not is_var(pair[1])]

    def placed(cell: Term, value: Term) -> Iterator[list[str]]:
        """What `eq` says of one of the `houses`, or of one of its fields."""
        for number, house in enumerate(query.street if type(query.street) is tuple else (), 1):
            if house is cell and isinstance(value, record):
                yield [*spelled(value), str(number)]
            for field in (field for field in record._fields if getattr(house, field) is cell):
                yield [*spelled(record(**{field: value})), str(number)]

    def written(goal: Goal) -> str:
        parts: list[str] = []
        houses: list[list[str]] = []
        match goal:
            case Connective():
                word = " and " if isinstance(goal, Conjunction) else " or "
                return word.join(map(bracketed if goal.args[1:] else written, goal.args))
            case Not():
                return f"not ({written(goal.args[0])})"
            case Call() if goal.head is workspace.goals.house:
                number, values = goals.arguments(goal)
                houses = [
                    spelled(record(**values)) + ([str(number)] if type(number) is int else [])
                ]
            case _ if goal.name in ("eq", "neq"):
                houses = [*placed(*goal.args), *placed(*reversed(goal.args))]
                if goal.name == "neq" and houses:
                    return f"not ({written(eq(*goal.args))})"
            case Call() if goal.head in BUILT_IN.values() and goal.args[-1] is query.street:
                houses = [spelled(arg) for arg in goal.args if isinstance(arg, record)]
                numbers = [str(arg) for arg in goal.args if type(arg) is int]
                if not all(houses) or len(houses) + len(numbers) + 1 < len(goal.args):
                    houses = []
                elif goal.head is not membero:
                    parts = [f"{goal.name}({', '.join([house[0] for house in houses] + numbers)})"]
        parts += [f"{house[0]} = {other}" for house in houses for other in house[1:]]
        if not parts:
            raise PuzzleError(
                f"this {goal.name} makes no clue. Give house two values, or a number and a value, "
                "or write the clue in English or in the notation."
            )
        return " and ".join(parts)

    def bracketed(goal: Goal) -> str:
        text = written(goal)
        return f"({text})" if " or " in text else text

    return written(query.goal)
