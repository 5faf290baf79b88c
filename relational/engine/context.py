"""What a query has besides its machine, which knows it as its `owner`."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from time import monotonic
from typing import TYPE_CHECKING, Any, Final, NamedTuple, Protocol, TypeVar
from weakref import ref

from relational.engine.control import Clock, Event, Stats
from relational.engine.errors import SpeculationError, UndecidedError
from relational.engine.memory import MemoryWatch, current_limit
from relational.kernel import AnswerTable, Builtin, Cell, Machine, RareCollections, Register

if TYPE_CHECKING:  # `unification` is slow to import, and a Prolog query may never need it.
    from unification import Var

    from relational.engine.terms.variables import Timestamp, Token

# A branch that has met a bad number may still be stopped by a guard. After this many steps it is
# more likely to be in a recursion that the comparison should have ended.
_STEPS_FOR_A_GUARD: Final = 100_000
# Deeper than this, a relation most likely depends on its own negation.
MAX_NESTING: Final = 10_000

T = TypeVar("T")


class Host(Protocol):
    """The state that a foreign goal has left, which may hold constraints of its own."""

    def allows(self, context: Context) -> bool:
        """False if the latest bindings break one of those constraints."""

    def refuse_constraints(self, context: Context, what: object) -> None:
        """Raise if one is still undecided, since an answer of `what` cannot carry it off."""


class Scope(NamedTuple):
    """The search that a branch belongs to: the query's, or one for a subquery or a table."""

    # The tables that are being filled, by their calls.
    tables: dict[Hashable, Any]
    # The relations tabled by "min" or "max" that this search is solving.
    optimising: tuple[object, ...] = ()
    # Their answers that are not yet in the tables, where a better one may still overtake them.
    held_back: list[Any] = []  # noqa: RUF012
    nesting: int = 0
    # Cells that stand in for variables which are local to a subquery.
    renamed: dict[Token, Cell] = {}  # noqa: RUF012
    # When it began. An unnamed variable made since is its own.
    began: Timestamp | None = None
    # In a producer, the relation's name, a cell newer than all that it may not use, and the table.
    table: tuple[str, Cell, AnswerTable] | None = None
    # Within the condition of `onceo` or `conda`, where a binding may rule out other branches.
    is_committed: bool = False
    # Within such a condition that can wait no longer for values.
    is_forced: bool = False
    # Within the second call of a relation, which checks what the first made of a variable.
    is_checking: bool = False


class Context:
    """One query, in either language."""

    def __init__(
        self,
        clock: Clock,
        trace: Callable[[Event], object] | None = None,
        stats: Stats | None = None,
    ) -> None:
        self.clock, self.trace, self.stats = clock, trace, stats
        self._paused, self._memory = monotonic(), MemoryWatch()
        self.machine = Machine(self._poll, self)
        self.machine.memory_limit = current_limit.get()
        # The query's own variables, in both directions.
        self.cells: dict[Token, Cell] = {}
        self.variables: dict[Cell, Var] = {}
        # Variables that were made on the way and may be mentioned again, while anything holds them.
        self._escaped: dict[Token, tuple[ref[Var], Cell]] = {}
        self._most_escaped = 64
        # Tables that have all their answers, which any search may use.
        self.complete: dict[Hashable, Any] = {}
        # Whatever other parts keep for the length of a query, each under a key of its own.
        self.cache: dict[Hashable, Any] = {}
        # While a goal is only being tried out, the step at which that is given up.
        self.speculation: int | None = None

        self._scope, self.error = Register(Scope({})), Register()
        self.host_register, self.depth = Register(), Register()

    def close(self) -> None:
        self.cells.clear()  # So that the machine need not keep these.
        self.variables.clear()
        self.machine.close()

    def timed(self, work: Callable[[], T]) -> T:
        """Do some of the search. The time that the caller takes in between is not the search's."""
        machine, stats, resumed = self.machine, self.stats, monotonic()
        self.clock.deadline += resumed - self._paused
        self._memory.resume()
        before = machine.steps, machine.calls, machine.branches, machine.failures
        try:
            with self.clock, RareCollections():
                return work()
        finally:
            self._paused = monotonic()
            if stats:
                stats.seconds += self._paused - resumed
                stats.steps += machine.steps - before[0]
                stats.calls += machine.calls - before[1]
                stats.branches += machine.branches - before[2]
                stats.failures += machine.failures - before[3]

    def _poll(self) -> None:
        self.clock.check()
        self._memory.check(self.machine)
        steps, error = self.machine.steps, self.error.value
        if self.speculation is not None and steps > self.speculation:
            raise SpeculationError
        if isinstance(error, tuple) and steps > error[1] + _STEPS_FOR_A_GUARD:
            raise error[0]

    def forbid_speculation(self) -> None:
        """Called before work that must not be done on speculation."""
        if self.speculation is not None:
            raise SpeculationError

    def raise_postponed(self) -> None:
        if isinstance(error := self.error.value, tuple):
            raise error[0]

    @property
    def scope(self) -> Scope:
        return self._scope.value  # type: ignore[no-any-return]

    @property
    def host(self) -> Host | None:
        return self.host_register.value  # type: ignore[no-any-return]

    @host.setter
    def host(self, host: Host | None) -> None:
        self.machine.assign(self.host_register, host)

    def unless_settled(self, function: Callable[..., Any], *args: object) -> Builtin:
        """A builtin that is called only if a constraint may be waiting. Mostly none is."""
        return Builtin(lambda machine, _: function(machine, *args), [self.host_register], "settled")

    def enter(self, scope: Scope) -> None:
        self.machine.assign(self._scope, scope)

    def inner(self, what: object, **changes: Any) -> Scope:
        """The scope of a search that starts here, for `what`."""
        scope = self.scope
        if scope.nesting == MAX_NESTING:
            raise UndecidedError(
                f"searches are nested more than {MAX_NESTING:,} deep at {what}. "
                "Does a relation depend on its own negation?"
            )
        changes.setdefault("optimising", ())
        return scope._replace(tables={}, held_back=[], nesting=scope.nesting + 1, **changes)

    def isolate(self) -> None:
        """Keep this branch clear of the constraints and waiting goals that it has so far."""
        machine = self.machine
        machine.isolate()
        for register in (machine.interrupt, self.error):
            if register.value is not None:
                machine.assign(register, None)

    def find(self, token: Token) -> Cell | None:
        """The cell of a variable that the query has met before."""
        renamed = self._scope.value.renamed
        cell = renamed[token] if renamed and token in renamed else self.cells.get(token)
        if cell is not None:
            return cell
        return self._escaped[token][1] if token in self._escaped else None

    def adopt(self, variable: Var) -> Cell:
        """A cell for a variable that comes from outside, which all branches share."""
        self.cells[variable.token] = cell = self.machine.fresh_global()
        self.variables[cell] = variable
        return cell

    def escape(self, variable: Var, cell: Cell) -> None:
        self._escaped[variable.token] = ref(variable), cell
        if len(self._escaped) > self._most_escaped:
            self._escaped = {
                token: entry for token, entry in self._escaped.items() if entry[0]() is not None
            }
            self._most_escaped = 64 + 2 * len(self._escaped)

    def known(self) -> list[tuple[Token, Var | None, Cell]]:
        """Each variable that anything may still mention, with its cell."""
        renamed = self.scope.renamed
        found = [(token, self.variables[cell], cell) for token, cell in self.cells.items()]
        for token, (held, cell) in self._escaped.items():
            if (variable := held()) is not None:
                found.append((token, variable, cell))
        return [(token, None, cell) for token, cell in renamed.items()] + [
            entry for entry in found if entry[0] not in renamed
        ]


def context_of(machine: Machine) -> Context:
    return machine.owner  # type: ignore[no-any-return]
