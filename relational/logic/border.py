"""The border during a query, where Python code is given terms and hands back a goal or a state."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, final
from weakref import ref

from relational.engine.context import Context
from relational.engine.terms.border import Border
from relational.engine.terms.variables import new_token, variable_for
from relational.kernel import Cell


def first_border(context: Context) -> Border:
    """The border before a query starts, when each new variable is the query's own."""
    border = Border(context.machine)
    border.cells, border.variables = context.cells, context.variables  # type: ignore[assignment]
    border.heap, border.hides_goals = context.machine, True
    return border


@final
class QueryBorder(Border):
    """`is_new` tells the variables that the code has made from those that come from outside.

    `make` gives the variable for a token. With no `is_new`, every variable is the query's own.
    """

    def __init__(self, context: Context, make: Callable[[Any], Any] = variable_for) -> None:
        super().__init__(context.machine)
        self.context = context
        self.make = make
        self.is_new: Callable[[Any], bool] | None = None
        self.hides_goals = True
        # The variables that this border has brought into the query.
        self.made: list[tuple[Any, Cell]] = []

    def new_cell(self, variable: Any) -> object:
        context = self.context
        cell = context.find(variable.token)
        if self.is_new is None:
            return cell or context.adopt(variable)
        if cell is None and self.is_new(variable.token):
            cell = self.store.fresh()
            self.made.append((variable, cell))
            return cell
        cell = cell or context.adopt(variable)
        table = context.scope.table
        if table is not None and cell.is_older(table[1]):
            raise ValueError(
                f"{table[0]} is tabled, so it can use only its arguments and variables that it "
                f"makes with var(), but it uses ~{variable.token}. Pass that as an argument."
            )
        return cell

    def new_variable(self, cell: Cell) -> Any:
        own = self.context.variables.get(cell)
        if own is not None and own.token not in self.context.scope.renamed:
            return self.make(own.token)
        variable = self.make(new_token())
        self.made.append((variable, cell))
        return variable

    def close(self) -> None:
        """Let the query know of the variables that something still holds, such as a closure."""
        made = [(ref(variable), cell) for variable, cell in self.made]
        self.made, self.variables, self.converted, self.is_new = [], {}, {}, None
        for held, cell in made:
            variable = held()
            if variable is not None:
                self.context.escape(variable, cell)
