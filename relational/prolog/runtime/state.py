"""What one query has to itself, so that two live queries of a program do not meet."""

from collections.abc import Callable

from relational.engine.context import context_of
from relational.kernel import Machine, Register
from relational.prolog.runtime.streams import Input, Output


class QueryState:
    def __init__(self) -> None:
        # The registers of its global variables.
        self.globals: dict[object, Register] = {}
        # False once a fair search may be running, as it is from the start under Python's goals.
        self.is_depth_first = False
        # The ball of the exception whose cleanups are running.
        self.unwinding = Register()
        # Inside a `findall/3`, the tables that were being filled when it began.
        self.collecting = Register()
        # While it waits at an answer, what undoes its bindings. It can still go on after that.
        self.rewind: Callable[[], object] | None = None
        # The current streams, if they are not those that the program starts a query with.
        self.input: Input | None = None
        self.output: Output | None = None


def state_of(machine: Machine) -> QueryState:
    cache = context_of(machine).cache
    if QueryState not in cache:
        cache[QueryState] = QueryState()
    state: QueryState = cache[QueryState]
    return state
