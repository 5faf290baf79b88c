"""What to say beside a query's first answer, or the lack of one, where that could mislead."""

import re
import reprlib
from collections.abc import Iterable, Iterator

from relational.cli.repl.houses.constraint import Inquiry
from relational.cli.repl.houses.goals import fields_of
from relational.cli.repl.state.workspace import Workspace
from relational.cli.repl.syntax.variables import PythonQuery
from relational.logic.compiler.definitions import subgoals
from relational.logic.goals.relations import Call
from relational.puzzle.model.grid import Grid

_OVER_ALL = re.compile(r"\\\+|->|\b(?:not|forall|findall|bagof|setof|aggregate_all)(?=\()")
_GIVEN_TUPLE = re.compile(r"\b(\w+)\((?:[^()]*, *)?\([^()]*,")
# An atom that is no functor, and that `house` has not been given by its category.
_ATOM = re.compile(r"\b[a-z]\w* *= *(?:\w+|'[^']*')|\b([a-z]\w*)\b(?!\()|'([^']*)'")


def on_puzzle(inquiry: Inquiry, is_true: bool, shown: Iterable[str]) -> Iterator[str]:
    if inquiry.solutions is None:
        return
    if not inquiry.solutions:
        yield "The puzzle has no solution."
    elif inquiry.solutions > 1 and is_true:
        yield "The puzzle has several solutions. Each answer holds in at least one."
    for name in shown:
        if len(name) > 1 and any(value.name == name for value in inquiry.puzzle.grid.find(name)):
            yield f"{name} is a variable here. For the value, write {name!r}, in quotes."


def on_python(
    query: PythonQuery, inquiry: Inquiry, is_true: bool, workspace: Workspace
) -> Iterator[str]:
    for name in dict.fromkeys(query.constants):
        if isinstance(value := workspace.names.get(name), type):
            if not is_true:
                yield f"{name} is a class, and so no variable. Choose another name."
        elif not callable(value) and (workspace.definitions.is_newly_bound(name) or not is_true):
            yield f"{name} is now a Python name, for {reprlib.repr(value)}, and no variable."
            yield f"`del {name}` frees it. To unify, write eq({name}, ...) in place of `=`."
    if inquiry.solutions and not is_true:
        yield from _misspelt(query.literals, inquiry.puzzle.grid)
        yield from _values_for_houses(query, inquiry.puzzle.grid)


def on_prolog(text: str, inquiry: Inquiry, is_true: bool) -> Iterator[str]:
    if inquiry.solutions == 2 and (found := _OVER_ALL.search(text)):
        yield f"Prolog's {found[0]} looks at all the solutions at once, not at each in turn."
    if inquiry.solutions and not is_true:
        yield from _misspelt(map("".join, _ATOM.findall(text)), inquiry.puzzle.grid)


def on_habits(
    text: str, shown: Iterable[str], is_true: bool, workspace: Workspace
) -> Iterator[str]:
    """Python's ways, in a query that is Prolog."""
    for name in shown:
        if name in workspace.names and workspace.definitions.is_newly_bound(name):
            yield f"This {name} is Prolog's. The line that set {name} had no stop, and was Python."
    for name in () if is_true else _GIVEN_TUPLE.findall(text):
        if name in workspace.names and name not in workspace.predicates:
            yield f"A full stop makes this Prolog. Give {name} [1, 2] for (1, 2), or drop the stop."


def _misspelt(literals: Iterable[object], grid: Grid) -> Iterator[str]:
    """`house` and `House` forgive a spelling, but unification cannot."""
    for literal in literals:
        if (values := grid.find(str(literal))) and values[0].name != literal:
            yield f"The puzzle spells {literal!r} as {values[0].name!r}."


def _values_for_houses(query: PythonQuery, grid: Grid) -> Iterator[str]:
    fields = fields_of(grid)
    for goal in subgoals(query.goal):
        if isinstance(goal, Call) and query.street is not None:
            given = goal.args if any(arg is query.street for arg in goal.args) else ()
            for value in (v for arg in given if isinstance(arg, str) for v in grid.find(arg)):
                house = f"House({fields[value.category]}={value.name!r})"
                yield f"`houses` holds records, not values. Write {house}."
