"""What one query has to itself, so that two live queries of a program do not meet."""

from relational.engine.context import context_of
from relational.kernel import Cell, Machine


class QueryState:
    def __init__(self) -> None:
        # For each name given to `b_setval/2`, a register.
        self.globals: dict[str, Cell] = {}


def state_of(machine: Machine) -> QueryState:
    cache = context_of(machine).cache
    if QueryState not in cache:
        cache[QueryState] = QueryState()
    state: QueryState = cache[QueryState]
    return state
