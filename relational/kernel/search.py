"""Searches: a goal's branches are run in the turns that `schedule` gives them."""

import gc
from collections.abc import Callable, Iterator
from typing import Any, final

from relational.kernel.atoms import Register
from relational.kernel.compiler import clause_of
from relational.kernel.control import RESUMES, STATE, UNLIMITED, new_choice, push_goal
from relational.kernel.emulator import ANSWER, AWAITING, DONE, PAUSED, run
from relational.kernel.heap import NOWHERE, Handle, attach, field, link, pop, protect_state, push
from relational.kernel.instructions import Await, Builtin, Call, Instruction, Test
from relational.kernel.machine import Machine
from relational.kernel.native import Constant, Flag, Index, Public, ccall, cclass, cfunc, inline
from relational.kernel.procedures import Procedure
from relational.kernel.schedule import (
    BRANCH,
    CHOICES,
    CURRENT,
    ROOT,
    Schedule,
    charge,
    is_fork,
    leftmost,
    most_owed,
    new_tree,
    remove_leaf,
    spread,
)
from relational.kernel.store import State, is_constrained, mark_state
from relational.kernel.terms import put
from relational.kernel.trail import reroot
from relational.kernel.values import read
from relational.kernel.words import payload, record, small

# Moving the trail by this many changes takes about as long as a call. A turn gets a call for each
# such stretch, or two deep branches that take turns would need quadratic time.
_CHANGES_PER_CALL: Constant = 64
# Python's default of 700 has its collector take longer than the making of answers and indexes.
_ALLOCATIONS_PER_COLLECTION: Constant = 1_000_000

_SUSPEND = Procedure("", 0, suspends=True)
_SUSPEND.add(clause_of(None))


def suspension(then: Instruction | None = None) -> Instruction:
    """Instructions that let other branches have a turn first, as miniKanren's `Zzz` does."""
    call = Call(_SUSPEND, [])
    call.next = then
    return call


def _never(machine: Machine) -> bool:
    return False


@final
@cclass
class _Gathering:
    """The arguments of `Search.gather`."""

    term: Any
    reader: Any
    found: list[Any]
    most: Index
    flag: Register

    def __init__(
        self, term: object, reader: Any, found: list[Any], most: Index, flag: Register
    ) -> None:
        self.term, self.reader, self.found, self.most, self.flag = term, reader, found, most, flag

    @cfunc
    def takes_answer(self, machine: Machine) -> Flag:
        is_last: Flag = len(self.found) + 1 == self.most
        if is_last or self.flag.value is not None or is_constrained(machine):
            return False
        value = read(machine, put(machine, self.term), self.reader, True)
        if value is not self.reader:
            self.found.append(value)
        return value is not self.reader


@final
@cclass
class Search(Handle):
    """The answers of `goal`, from the machine's present state. A builtin may run one of its own.

    One that is not `fair` is depth first. Given an error, `recover` may set the machine to go on
    with its latest choice, and then says so. As a handle, it holds its tree of branches.
    """

    machine: Public[Machine]
    origin: Public[State]
    is_fair: Flag
    recover: Any
    schedule: Schedule
    # Whether it is the outermost of the searches that share the schedule.
    leads: Flag
    # The calls that are left in this turn, those used in it, and those that it may make in all.
    turn: Index
    spent: Index
    fuel: Index
    is_long: Flag
    is_paused: Flag
    # Whether it has stopped while a search nested in it goes on.
    awaits: Flag
    answer: Any
    gathering: _Gathering | None

    def __init__(
        self,
        machine: Machine,
        goal: Instruction | None,
        fair: Flag = True,
        recover: Callable[[Machine, Exception], bool] | None = None,
    ) -> None:
        self.machine, self.is_fair, self.recover = machine, fair, recover
        self.origin = mark_state(machine)
        frame, machine.frame = machine.frame, NOWHERE
        push_goal(machine, goal, machine.iso)
        start, machine.frame = new_choice(machine, RESUMES, small(0), 0), frame
        attach(machine, self, record(new_tree(machine, start)))
        self.schedule, self.leads, self.answer, self.gathering = Schedule(), True, None, None
        self.turn, self.spent, self.fuel = 1 if fair else UNLIMITED, 0, 0
        self.is_long = self.is_paused = self.awaits = False

    @ccall
    def advance(self) -> Index:
        """Run to an ANSWER, which is then the machine's state; or until DONE; or PAUSED.

        It pauses when the machine's fuel runs out, but always makes some progress.
        """
        machine = self.machine
        if machine.is_closed:
            return DONE
        low, iso, height = machine.low, machine.iso, machine.saved.height
        push(machine.saved, record(machine.frame))
        push(machine.saved, record(machine.latest))
        self.fuel = max(machine.fuel, 1)
        try:
            return _run_nested(self)
        finally:
            machine.saved.height = height + 2
            machine.latest, machine.frame = payload(pop(machine.saved)), payload(pop(machine.saved))
            machine.low, machine.iso, machine.fuel = low, iso, self.fuel
            protect_state(machine)

    def gather(
        self, term: object, reader: Any, found: list[Any], most: Index, flag: Register
    ) -> int:
        """As `advance`, but go past each plain answer, adding the term's value in it to `found`.

        An answer is plain if the term is ground, no constraint waits, and the register is empty.
        The last of `most` is left to the caller too. See `Store.read` for the reader.
        """
        self.gathering = _Gathering(term, reader, found, most, flag)
        try:
            return self.advance()
        finally:
            self.gathering = None

    def next(self, then: Callable[[Machine, bool], object]) -> Instruction:
        """Instructions with which a builtin has this search advanced, however deep it is nested.

        They go on with the outcome of `then(machine, found)`, in the state of the answer that was
        found, or else in that of the search's origin.
        """
        waiting = Await(self)
        waiting.next = Builtin(_deliver, [self, then])
        return waiting

    @property
    def is_exhausted(self) -> bool:
        """True if it is plain that there are no more answers."""
        machine, tree = self.machine, payload(self.word)
        return field(machine, tree, CHOICES) == NOWHERE and not is_fork(
            machine, field(machine, tree, ROOT)
        )

    def outcomes(self) -> Iterator[bool | Instruction]:
        """The answers as the alternatives of a builtin, taking turns with the search around it."""
        while (status := self.advance()) != DONE:
            yield True if status == ANSWER else suspension(Test(_never, []))


def _deliver(machine: Machine, search: Search, then: Callable[[Machine, bool], object]) -> object:
    machine.restore(search.answer or search.origin)
    protect_state(machine)
    return then(machine, search.answer is not None)


@cfunc
def _run_nested(search: Search) -> Index:
    """Run a search and those that it awaits, without recursion."""
    machine = search.machine
    # Each search that awaits another, with its instruction and the fuel that it handed on.
    callers: list[Any] = []
    caller: Search
    waiting: Await
    given: Index
    while True:
        status = _resume(search)
        if status == AWAITING:
            # Going down through the callers costs time too.
            given = max(1 + len(callers) // 4, min(search.fuel, search.turn))
            callers.append((search, machine.awaited, given))
            caller, search = search, machine.awaited.search
            _take_over(search, caller, given)
            continue
        if not callers:
            return status
        caller, waiting, given = callers.pop()
        waiting.is_over = status != PAUSED
        search.answer = mark_state(machine) if status == ANSWER else None
        _use(caller, given - search.fuel)
        caller.is_paused, caller.awaits = search.fuel < given, status == PAUSED
        search = caller


@cfunc
def _take_over(search: Search, caller: Search, fuel: Index) -> Flag:
    if search.machine is not caller.machine:
        raise ValueError("a search belongs to the query that made it")
    search.fuel = fuel
    if caller.is_fair and search.is_fair:
        search.schedule, search.leads = caller.schedule, False
        if search.is_long != search.schedule.is_long:
            search.turn, search.is_paused = 0, True
    return True


@cfunc
def _resume(search: Search) -> Index:
    machine = search.machine
    while True:
        tree = payload(search.word)
        if field(machine, tree, ROOT) == NOWHERE:
            return DONE
        is_over: Flag = search.is_paused and search.turn <= 0
        if (is_over or field(machine, tree, CHOICES) == NOWHERE) and not _next_turn(search, tree):
            return DONE
        if search.is_paused and search.fuel <= 0:
            return PAUSED
        # The tree lets go of the choices, so that what they alone hold can be collected.
        machine.latest = field(machine, tree, CHOICES)
        link(machine, tree, CHOICES, NOWHERE)
        protect_state(machine)
        status = _take_turn(search)
        link(machine, payload(search.word), CHOICES, machine.latest)
        protect_state(machine)
        # A turn ends only at a call, so finite choices keep their order.
        search.is_paused, search.awaits = status == PAUSED, False
        if status == ANSWER or status == AWAITING:  # noqa: SIM109
            return status


@inline
def _take_turn(search: Search) -> Index:
    """An answer that is gathered leaves the heap unprotected, so that backtracking frees it."""
    machine = search.machine
    while True:
        machine.fuel = given = max(0, min(search.fuel, search.turn))
        status = run(machine) if search.recover is None else _run_guarded(search)
        _use(search, max(given, 1) if status == PAUSED else given - machine.fuel)
        if status != ANSWER or search.gathering is None:
            return status
        if not search.gathering.takes_answer(machine):
            return status


@cfunc
def _run_guarded(search: Search) -> Index:
    while True:
        try:
            return run(search.machine)
        except Exception as error:
            if search.machine.is_closed or not search.recover(search.machine, error):
                raise


@inline
def _use(search: Search, calls: Index) -> Flag:
    search.fuel -= calls
    if search.is_fair:
        search.turn -= calls
        search.spent += calls
        search.schedule.left -= calls if search.leads else 0
    return True


@cfunc
def _next_turn(search: Search, tree: Index) -> Flag:
    """Give the turn to a leaf, or say that none is left."""
    machine, schedule = search.machine, search.schedule
    leaf = field(machine, tree, CURRENT)
    if not search.is_long:
        charge(machine, leaf, max(search.spent - 1, 0))
    beside: Index = NOWHERE
    if field(machine, tree, CHOICES) == NOWHERE:
        beside = remove_leaf(machine, tree, leaf)
        schedule.finished += 1
    else:
        schedule.begun += spread(machine, tree)
        protect_state(machine)
    root = field(machine, tree, ROOT)
    if root == NOWHERE:
        return False
    was_long = search.is_long and schedule.is_long
    if search.leads and schedule.left <= 0:
        schedule.switch(not is_fork(machine, root) and not search.awaits, machine.steps)
    search.is_long, search.spent = schedule.is_long, 0
    if schedule.is_long:
        leaf = leftmost(machine, beside if was_long and beside != NOWHERE else root)
        search.turn = schedule.left if search.leads else UNLIMITED
    else:
        leaf = most_owed(machine, root)
        changes = reroot(machine, field(machine, field(machine, leaf, BRANCH), STATE))
        search.turn = schedule.quantum() + changes // _CHANGES_PER_CALL
    link(machine, tree, CURRENT, leaf)
    link(machine, tree, CHOICES, field(machine, leaf, BRANCH))
    return link(machine, leaf, BRANCH, NOWHERE)


@final
@cclass
class RareCollections:
    """Makes Python's collector of cycles run seldom inside a block, and then as it did."""

    threshold: Index

    def __enter__(self) -> None:
        self.threshold = gc.get_threshold()[0]
        if 0 < self.threshold < _ALLOCATIONS_PER_COLLECTION:
            gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)

    def __exit__(self, *_: object) -> None:
        if 0 < self.threshold < _ALLOCATIONS_PER_COLLECTION:
            gc.set_threshold(self.threshold)
