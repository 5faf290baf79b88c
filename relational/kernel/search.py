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
from typing import Final

from relational.kernel.clauses import Call, Clause, Procedure
from relational.kernel.instructions import Instruction, Test
from relational.kernel.machine import (
    ANSWER,
    BOTTOM,
    DONE,
    NO_SLOTS,
    PAUSED,
    UNLIMITED,
    Choice,
    Continuation,
    Machine,
)

# The calls in the first round of interleaving. Each round is an eighth longer than the last, so
# that going to and from a deep branch costs little, and no answer waits long for its round.
_FIRST_ROUND: Final = 2
# A long turn has this many times the calls of a round, which bounds how far we can fall behind
# plain interleaving. The aim is at most 10 times its calls.
_LONG_TURN: Final = 5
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


class _Leaf(_Node):
    __slots__ = ("choice",)

    def __init__(self, choice: Choice) -> None:
        self.parent = None
        self.choice = choice


class _Fork(_Node):
    """`balance` is how many more calls the left side has had. `level` is its continuation's."""

    __slots__ = ("balance", "left", "level", "right")

    def __init__(self, left: _Node, right: _Node, level: int) -> None:
        self.parent = None
        self.left = left
        self.right = right
        self.level = level
        self.balance = 1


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
        start = Continuation(goal, NO_SLOTS, machine.iso, BOTTOM.continuation)
        # The leaf that has the turn, the choices that it has made in it, and the calls it has left.
        self._stack = Choice(machine.mark(), start)
        self._leaf = _Leaf(self._stack)
        self._turn = _FIRST_ROUND * _LONG_TURN if fair else UNLIMITED
        self._root: _Node | None = self._leaf
        self._round = _FIRST_ROUND
        # The calls left in this round of interleaving. In a long turn there are none.
        self._interleaving = 0
        self._spent = 0

    def advance(self) -> int:
        """Run to an ANSWER, which is then the machine's state; or until DONE; or PAUSED.

        It pauses when the machine's fuel runs out, but always makes some progress.
        """
        machine = self.machine
        goal, slots, continuation = machine.goal, machine.slots, machine.continuation
        choice, low, iso = machine.choice, machine.low, machine.iso
        fuel = max(machine.fuel, 1)
        try:
            while self._root is not None:
                if fuel <= 0:
                    return PAUSED
                machine.mark()
                machine.choice = self._stack
                machine.fuel = given = min(fuel, self._turn)
                status = self._run()
                used = given if status == PAUSED else given - machine.fuel
                fuel -= used
                self._stack = machine.choice
                if self.is_fair:
                    self._turn -= used
                    self._spent += used
                if status == ANSWER:
                    return ANSWER
                if status == DONE or self._turn <= 0:
                    self._next_turn()
            return DONE
        finally:
            machine.mark()
            machine.goal, machine.slots, machine.continuation = goal, slots, continuation
            machine.choice, machine.low, machine.iso, machine.fuel = choice, low, iso, fuel

    def _run(self) -> int:
        while True:
            try:
                return self.machine.run()
            except Exception as error:
                if self.recover is None or not self.recover(self.machine, error):
                    raise

    def outcomes(self) -> Iterator[bool | Instruction]:
        """The answers as the alternatives of a builtin, taking turns with the search around it."""
        while (status := self.advance()) != DONE:
            yield True if status == ANSWER else suspension(Test(_never, []))

    def _next_turn(self) -> None:
        leaf, spent = self._leaf, max(self._spent, 1)
        was_long = self._interleaving <= 0
        self._spent = 0
        if not was_long:
            self._interleaving -= spent
            _charge(leaf, spent - 1)
        if self._stack is BOTTOM:
            rest = self._remove(leaf)
            if rest is not None and was_long and self._turn > 0:
                self._begin(_leftmost(rest), self._turn)
                return
        else:
            self._spread(leaf)
        root = self._root
        if root is None:
            return
        if was_long:
            self._round += 1 + self._round // 8
            self._interleaving = self._round
        if self._interleaving <= 0:
            self._begin(_leftmost(root), self._round * _LONG_TURN)
        else:
            leaf = _most_owed(root)
            self._begin(leaf, 1 + self.machine.restore(leaf.choice.state) // _CHANGES_PER_CALL)

    def _begin(self, leaf: _Leaf, calls: int) -> None:
        self._leaf, self._stack, self._turn = leaf, leaf.choice, calls

    def _spread(self, leaf: _Leaf) -> None:
        """Move the stack into the tree, as if each choice had been put there when it was made."""
        stack: list[Choice] = []
        choice: Choice | None = self._stack
        while choice is not None and choice is not BOTTOM:
            stack.append(choice)
            choice = choice.below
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
