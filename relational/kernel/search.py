"""The order in which branches run.

The branches that wait are the leaves of a binary tree, which follows miniKanren's two rules. A fork
shares its turns between its sides. And when a goal gives an answer, the rest of its conjunction is
*lifted*, to stand beside the whole of what remains of that goal.

Interleaving costs several times as much for a call as running depth first does. So rounds of it
alternate with long turns for the leftmost branch, which finish a finite tree at nearly full speed.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final, cast, final

from relational.kernel.clauses import Call, Clause, Procedure
from relational.kernel.instructions import Await, Builtin, Instruction, Test
from relational.kernel.machine import (
    ANSWER,
    AWAITING,
    BOTTOM,
    DONE,
    NO_SLOTS,
    PAUSED,
    UNLIMITED,
    Choice,
    Continuation,
    Machine,
)
from relational.kernel.terms import Trail

# A long turn has up to this many times the calls of a round of interleaving. That bounds how far we
# can fall behind plain interleaving, where the aim is at most 10 times its calls.
_LONGEST: Final = 6.0
# It is this short at first, and whenever the last one seemed lost in an infinite branch: it
# finished fewer branches than `_PROGRESS`, or added more than one for each `_CALLS_PER_LEAF` calls.
# All three were tuned on benchmarks/engine.py and on the search for quines.
_SHORTEST: Final = 0.25
_PROGRESS: Final = 3
_CALLS_PER_LEAF: Final = 16
# Moving the trail by this many changes takes about as long as a call. A turn gets a call for each
# such stretch, or two deep branches that take turns would need quadratic time.
_CHANGES_PER_CALL: Final = 16
# Python's default of 700 has the collector take longer than the search.
_ALLOCATIONS_PER_COLLECTION: Final = 1_000_000

_SUSPEND: Final = Procedure("", 0, suspends=True)
_SUSPEND.add(Clause([], None, 0, False))


def suspension(then: Instruction | None = None) -> Instruction:
    """Instructions that let other branches have a turn first, as miniKanren's `Zzz` does."""
    call = Call(_SUSPEND, [])
    call.next = then
    return call


def _never(machine: Machine) -> bool:
    return False


class _Node:
    __slots__ = ("parent",)
    parent: _Fork | None


@final
class _Leaf(_Node):
    __slots__ = ("choice",)

    def __init__(self, choice: Choice) -> None:
        self.parent = None
        self.choice = choice


@final
class _Fork(_Node):
    """`balance` is how many more calls the left side has had. `level` is its continuation's."""

    __slots__ = ("balance", "left", "level", "right")

    def __init__(self, left: _Node, right: _Node, level: int) -> None:
        self.parent = None
        self.left = left
        self.right = right
        self.level = level
        self.balance = 1


@final
class _Schedule:
    """Rounds of interleaving and long turns, by turns. Nested searches share one.

    Each round is an eighth longer than the last, so that going to and from a deep branch costs
    little, and no answer waits long for its round.
    """

    def __init__(self) -> None:
        self.is_long = False
        self.round = 8
        self.ratio = _SHORTEST
        # Of the present round or turn: its calls, those left, and its branches finished and begun.
        self.length = self.left = self.round
        self.finished = self.begun = 0
        # The machine's steps when it began, and the steps for a call in the last round.
        self.steps = 0
        self.pace = 1.0

    def switch(self, is_alone: bool, steps: int) -> None:
        pace = max(1.0, (steps - self.steps) / self.length)
        if not self.is_long:
            self.pace = pace
        elif _PROGRESS <= self.finished >= self.begun - self.length // _CALLS_PER_LEAF:
            self.ratio = min(max(2 * self.ratio, _SHORTEST), _LONGEST)
        else:
            # Deep in such a branch, terms may be large and calls slow.
            self.ratio = _SHORTEST * min(1.0, self.pace / pace)
        if self.is_long:
            self.round += 1 + self.round // 8
        self.is_long = is_alone or not self.is_long
        self.length = self.left = 1 + int(self.round * self.ratio) if self.is_long else self.round
        self.finished, self.begun, self.steps = 0, 0, steps


@final
class Search:
    """The answers of `goal`, from the machine's present state. A builtin may run one of its own.

    One that is not `fair` is depth first. Given an error, `recover` may set the machine to go on
    with its latest choice, and then says so.
    """

    def __init__(
        self,
        machine: Machine,
        goal: Instruction | None,
        fair: bool = True,
        recover: Callable[[Machine, Exception], bool] | None = None,
    ) -> None:
        self.machine = machine
        self.is_fair = fair
        self.recover = recover
        self.origin = machine.mark()
        start = Continuation(goal, NO_SLOTS, machine.iso, BOTTOM.continuation)
        # The leaf that has the turn, the choices that it has made in it, and the calls it has left.
        self._stack = Choice(self.origin, start)
        self._leaf = _Leaf(self._stack)
        self._turn = 1 if fair else UNLIMITED
        self._spent = 0
        self._is_long = False
        self._root: _Node | None = self._leaf
        self._schedule = _Schedule()
        self._leads = True
        self._fuel = 0
        self._is_paused = False
        self._awaits = False
        self._answer: Trail | None = None

    def advance(self) -> int:
        """Run to an ANSWER, which is then the machine's state; or until DONE; or PAUSED.

        It pauses when the machine's fuel runs out, but always makes some progress.
        """
        machine = self.machine
        goal, slots, continuation = machine.goal, machine.slots, machine.continuation
        choice, low, iso = machine.choice, machine.low, machine.iso
        self._fuel = max(machine.fuel, 1)
        # Each search that awaits another, with its instruction and the fuel that it handed on.
        callers: list[tuple[Search, Await, int]] = []
        search = self
        try:
            while True:
                status = search._resume()
                if status == AWAITING:
                    waiting = cast(Await, machine.awaited)
                    child = cast(Search, waiting.search)
                    # Going down through the callers costs time too.
                    given = max(1 + len(callers) // 4, min(search._fuel, search._turn))
                    callers.append((search, waiting, given))
                    child._take_over(search, given)
                    search = child
                    continue
                if not callers:
                    return status
                caller, waiting, given = callers.pop()
                waiting.is_over = status != PAUSED
                search._answer = machine.mark() if status == ANSWER else None
                caller._use(given - search._fuel)
                caller._is_paused = search._fuel < given
                caller._awaits = status == PAUSED
                search = caller
        finally:
            machine.mark()
            machine.goal, machine.slots, machine.continuation = goal, slots, continuation
            machine.choice, machine.low, machine.iso, machine.fuel = choice, low, iso, self._fuel

    def _take_over(self, caller: Search, fuel: int) -> None:
        self._fuel = fuel
        if caller.is_fair:
            self._schedule, self._leads = caller._schedule, False
            if self._is_long != self._schedule.is_long:
                self._turn, self._is_paused = 0, True

    def _resume(self) -> int:
        machine = self.machine
        while True:
            if self._stack is BOTTOM or (self._is_paused and self._turn <= 0):
                self._next_turn()
            if self._root is None:
                return DONE
            if self._is_paused and self._fuel <= 0:
                return PAUSED
            machine.choice = self._stack
            machine.fuel = given = max(0, min(self._fuel, self._turn))
            status = self._run()
            self._stack = machine.choice
            self._use(max(given, 1) if status == PAUSED else given - machine.fuel)
            # A turn ends only at a call, so finite choices keep their order.
            self._is_paused, self._awaits = status == PAUSED, False
            if status == ANSWER or status == AWAITING:  # noqa: SIM109
                return status

    def _use(self, calls: int) -> None:
        self._fuel -= calls
        if self.is_fair:
            self._turn -= calls
            self._spent += calls
            self._schedule.left -= calls if self._leads else 0

    def _run(self) -> int:
        while True:
            try:
                return self.machine.run()
            except Exception as error:
                if self.recover is None or not self.recover(self.machine, error):
                    raise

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
        return self._stack is BOTTOM and self._leaf.parent is None

    def outcomes(self) -> Iterator[bool | Instruction]:
        """The answers as the alternatives of a builtin, taking turns with the search around it."""
        while (status := self.advance()) != DONE:
            yield True if status == ANSWER else suspension(Test(_never, []))

    def _next_turn(self) -> None:
        leaf, schedule = self._leaf, self._schedule
        if not self._is_long:
            _charge(leaf, max(self._spent - 1, 0))
        beside = None
        if self._stack is BOTTOM:
            beside = self._remove(leaf)
            schedule.finished += 1
        else:
            self._spread(leaf)
        root = self._root
        if root is None:
            return
        was_long = self._is_long and schedule.is_long
        if self._leads and schedule.left <= 0:
            schedule.switch(isinstance(root, _Leaf) and not self._awaits, self.machine.steps)
        self._is_long, self._spent = schedule.is_long, 0
        if schedule.is_long:
            leaf = _leftmost(beside if was_long and beside is not None else root)
            self._turn = schedule.left if self._leads else UNLIMITED
        else:
            leaf = _most_owed(root)
            self._turn = 1 + self.machine.restore(leaf.choice.state) // _CHANGES_PER_CALL
        self._leaf, self._stack = leaf, leaf.choice

    def _spread(self, leaf: _Leaf) -> None:
        """Move the stack into the tree, as if each choice had been put there when it was made."""
        stack: list[Choice] = []
        choice: Choice | None = self._stack
        while choice is not None and choice is not BOTTOM:
            stack.append(choice)
            choice = choice.below
        if len(stack) > 1:
            self.machine.mark()
            self._schedule.begun += len(stack) - 1
        while stack:
            oldest = stack.pop()
            self._lift(leaf, oldest.low)
            oldest.below, oldest.low = None, UNLIMITED
            if stack:
                self._fork(leaf, leaf, _Leaf(oldest), oldest.continuation.level)
            else:
                leaf.choice = oldest

    def _lift(self, leaf: _Leaf, level: int) -> None:
        """Take a leaf out of the goals that it has finished, having returned to this level."""
        top = leaf.parent
        if top is None or top.level <= level:
            return
        while top.parent is not None and top.parent.level > level:
            top = top.parent
        if top is leaf.parent:
            top.level = level
        else:
            self._remove(leaf)
            self._fork(top, leaf, top, level)

    def _fork(self, place: _Node, left: _Node, right: _Node, level: int) -> None:
        fork = _Fork(left, right, level)
        self._replace(place, fork)
        left.parent = right.parent = fork

    def _remove(self, leaf: _Leaf) -> _Node | None:
        """Take a leaf out of the tree, and return what stood beside it."""
        fork = leaf.parent
        if fork is None:
            self._root = None
            return None
        other = fork.right if fork.left is leaf else fork.left
        self._replace(fork, other)
        leaf.parent = None
        return other

    def _replace(self, old: _Node, new: _Node) -> None:
        new.parent = parent = old.parent
        if parent is None:
            self._root = new
        elif parent.left is old:
            parent.left = new
        else:
            parent.right = new


def _deliver(machine: Machine, search: Search, then: Callable[[Machine, bool], object]) -> object:
    machine.restore(search._answer or search.origin)
    machine.mark()
    return then(machine, search._answer is not None)


def _leftmost(node: _Node) -> _Leaf:
    while isinstance(node, _Fork):
        node = node.left
    assert isinstance(node, _Leaf)
    return node


def _most_owed(node: _Node) -> _Leaf:
    """The leaf whose turn it is. Each fork on the way is charged one call."""
    while isinstance(node, _Fork):
        if node.balance > 0:
            node.balance -= 1
            node = node.right
        else:
            node.balance += 1
            node = node.left
    assert isinstance(node, _Leaf)
    return node


def _charge(node: _Node, calls: int) -> None:
    while calls and node.parent is not None:
        fork = node.parent
        fork.balance += calls if fork.left is node else -calls
        node = fork


@contextmanager
def rare_collections() -> Iterator[None]:
    """Make the cyclic collector run seldom inside the block, and then put it back as it was."""
    before = gc.get_threshold()
    is_ours = 0 < before[0] < _ALLOCATIONS_PER_COLLECTION
    if is_ours:
        gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    try:
        yield
    finally:
        if is_ours:
            gc.set_threshold(*before)
