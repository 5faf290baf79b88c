"""The tree of the branches that wait, and whose turn it is.

The branches are the leaves of a binary tree, which follows miniKanren's two rules. A fork shares
its turns between its sides. And when a goal gives an answer, the rest of its conjunction is
*lifted*, to stand beside the whole of what remains of that goal.

Interleaving costs several times as much for a call as running depth first does. So rounds of it
alternate with long turns for the leftmost branch, which finish a finite tree at nearly full speed.
"""

from typing import final

from relational.kernel.control import BELOW, FRAME, LEVEL, LOW, UNLIMITED
from relational.kernel.heap import NOWHERE, Heap, field, link, new_record, pop, push
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    cclass,
    cfunc,
    declare,
    inline,
    primitive,
)
from relational.kernel.words import SIZE, small

# The fields of a tree, which is a record on the heap, as its nodes are: its root, the leaf that has
# the turn, and the latest of the choices that this has made in it.
ROOT: Constant = 1
CURRENT: Constant = 2
CHOICES: Constant = 3
_TREE_SIZE: Constant = 4
# Those of a leaf, and of a fork. BALANCE is how many more calls the left side has had, and HEIGHT
# is the level of its continuation.
_ABOVE: Constant = 1
BRANCH: Constant = 2
_LEAF_SIZE: Constant = 3
_LEFT_SIDE: Constant = 2
_RIGHT_SIDE: Constant = 3
_BALANCE: Constant = 4
_HEIGHT: Constant = 5
_FORK_SIZE: Constant = 6

# A long turn has up to this many times the calls of a round of interleaving. That bounds how far we
# can fall behind plain interleaving, where the aim is at most 10 times its calls.
_LONGEST = declare(float, 6.0)
# It is this short at first, and whenever the last one seemed lost in an infinite branch: it
# finished fewer branches than `_PROGRESS`, or added more than one for each `_CALLS_PER_LEAF` calls.
# All three were tuned on benchmarks/engine.py and on the search for quines.
_SHORTEST = declare(float, 0.25)
_PROGRESS: Constant = 3
_CALLS_PER_LEAF: Constant = 16
# While long turns are at their longest, the tree seems finite, and a branch gets this many calls
# when it is interleaved. To change branches takes about as long as five.
_QUANTUM: Constant = 32


@final
@cclass
class Schedule:
    """Rounds of interleaving and long turns, by turns. Nested searches share one.

    Each round is an eighth longer than the last, so that going to and from a deep branch costs
    little, and no answer waits long for its round.
    """

    is_long: Flag
    round: Index
    ratio: float
    # Of the present round or turn: its calls, those left, and its branches finished and begun.
    length: Index
    left: Index
    finished: Index
    begun: Index
    # The machine's steps when it began, and the steps for a call in the last round.
    steps: Index
    pace: float

    def __init__(self) -> None:
        self.is_long, self.ratio, self.pace = False, _SHORTEST, 1.0
        self.length = self.left = self.round = 8
        self.finished = self.begun = self.steps = 0

    @inline
    def quantum(self) -> Index:
        return _QUANTUM if self.ratio == _LONGEST else 1

    @cfunc
    def switch(self, is_alone: Flag, steps: Index) -> Flag:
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
        return True


@cfunc
def new_tree(heap: Heap, choice: Index) -> Index:
    leaf, tree = _new_leaf(heap, NOWHERE), new_record(heap, _TREE_SIZE)
    link(heap, tree, ROOT, leaf)
    link(heap, tree, CURRENT, leaf)
    link(heap, tree, CHOICES, choice)
    return tree


@cfunc
def _new_leaf(heap: Heap, choice: Index) -> Index:
    leaf = new_record(heap, _LEAF_SIZE)
    link(heap, leaf, _ABOVE, NOWHERE)
    link(heap, leaf, BRANCH, choice)
    return leaf


@primitive
def is_fork(heap: Heap, node: Index) -> Flag:
    return field(heap, node, SIZE) == _FORK_SIZE


@cfunc
def spread(heap: Heap, tree: Index) -> Index:
    """Move the current leaf's choices into the tree, as if each had gone there when it was made.

    It says how many new leaves that takes.
    """
    stack, base = heap.stack, heap.stack.height
    leaf, choice = field(heap, tree, CURRENT), field(heap, tree, CHOICES)
    while choice != NOWHERE:
        push(stack, choice)
        choice = field(heap, choice, BELOW)
    begun = stack.height - base - 1
    while stack.height > base:
        choice = pop(stack)
        _lift(heap, tree, leaf, field(heap, choice, LOW))
        link(heap, choice, BELOW, NOWHERE)
        heap.words[choice + LOW] = small(UNLIMITED)
        if stack.height > base:
            level = field(heap, field(heap, choice, FRAME), LEVEL)
            _fork(heap, tree, leaf, leaf, _new_leaf(heap, choice), level)
    link(heap, leaf, BRANCH, choice)
    return begun


@cfunc
def _lift(heap: Heap, tree: Index, leaf: Index, level: Index) -> Flag:
    """Take a leaf out of the goals that it has finished, having returned to this level."""
    top = field(heap, leaf, _ABOVE)
    if top == NOWHERE or field(heap, top, _HEIGHT) <= level:
        return False
    while (above := field(heap, top, _ABOVE)) != NOWHERE and field(heap, above, _HEIGHT) > level:
        top = above
    if top == field(heap, leaf, _ABOVE):
        heap.words[top + _HEIGHT] = small(level)
        return True
    remove_leaf(heap, tree, leaf)
    return _fork(heap, tree, top, leaf, top, level)


@cfunc
def _fork(heap: Heap, tree: Index, place: Index, left: Index, right: Index, level: Index) -> Flag:
    fork = new_record(heap, _FORK_SIZE)
    link(heap, fork, _LEFT_SIDE, left)
    link(heap, fork, _RIGHT_SIDE, right)
    heap.words[fork + _BALANCE], heap.words[fork + _HEIGHT] = small(1), small(level)
    _replace(heap, tree, place, fork)
    return link(heap, left, _ABOVE, fork) and link(heap, right, _ABOVE, fork)


@primitive
def remove_leaf(heap: Heap, tree: Index, leaf: Index) -> Index:
    """Take a leaf out of the tree, and give what stood beside it."""
    fork = field(heap, leaf, _ABOVE)
    if fork == NOWHERE:
        link(heap, tree, ROOT, NOWHERE)
        return NOWHERE
    other = field(heap, fork, _RIGHT_SIDE if field(heap, fork, _LEFT_SIDE) == leaf else _LEFT_SIDE)
    _replace(heap, tree, fork, other)
    link(heap, leaf, _ABOVE, NOWHERE)
    return other


@primitive
def _replace(heap: Heap, tree: Index, old: Index, new: Index) -> Flag:
    above = field(heap, old, _ABOVE)
    link(heap, new, _ABOVE, above)
    if above == NOWHERE:
        return link(heap, tree, ROOT, new)
    return link(
        heap, above, _LEFT_SIDE if field(heap, above, _LEFT_SIDE) == old else _RIGHT_SIDE, new
    )


@primitive
def leftmost(heap: Heap, node: Index) -> Index:
    while is_fork(heap, node):
        node = field(heap, node, _LEFT_SIDE)
    return node


@primitive
def most_owed(heap: Heap, node: Index) -> Index:
    """The leaf whose turn it is. Each fork on the way is charged one call."""
    while is_fork(heap, node):
        balance = field(heap, node, _BALANCE)
        heap.words[node + _BALANCE] = small(balance - 1 if balance > 0 else balance + 1)
        node = field(heap, node, _RIGHT_SIDE if balance > 0 else _LEFT_SIDE)
    return node


@primitive
def charge(heap: Heap, node: Index, calls: Index) -> Flag:
    while calls and (fork := field(heap, node, _ABOVE)) != NOWHERE:
        change = calls if field(heap, fork, _LEFT_SIDE) == node else -calls
        heap.words[fork + _BALANCE] = small(field(heap, fork, _BALANCE) + change)
        node = fork
    return True
