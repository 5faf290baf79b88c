"""The machine as a front end sees it: a store, and the control that builtins may use."""

from collections.abc import Callable
from typing import Any, final

from relational.kernel.atoms import Register
from relational.kernel.collector import keep_handles
from relational.kernel.constraints import Attributes, Constraint, roused
from relational.kernel.control import (
    FRAME,
    FRAME_SLOTS,
    GUARDS,
    LEAVING,
    PARENT,
    PROCEEDING,
    RESUMES,
    STATE,
    Processor,
    collect_garbage,
    cut,
    go_to_own,
    is_leaving,
    new_choice,
    pop_choice,
    push_choice,
    push_goal,
    push_own_frame,
)
from relational.kernel.heap import (
    NOWHERE,
    Handle,
    field,
    link,
    object_of,
    protect_state,
    put_object,
    set_capacity,
    spend,
)
from relational.kernel.instructions import Await, Instruction
from relational.kernel.native import Constant, Flag, Index, Public, cclass, cfunc, inline
from relational.kernel.store import address_in
from relational.kernel.terms import Choice, handle_of
from relational.kernel.trail import assign, reroot
from relational.kernel.words import RECORD, REF, payload, record, small, tag

# A call into Python takes about as long as this many steps.
PYTHON_STEPS: Constant = 16


@final
@cclass
class Machine(Processor):
    """`owner` is kept for whoever made it.

    While `interrupt` holds a function, that is given each call of a relation that suspends, and
    its outcome takes the call's place. `on_cut` gives an outcome after each `Cut`, and `on_failure`
    is told of each constraint that fails.
    """

    owner: Public[Any]
    interrupt: Public[Register]
    on_cut: Public[Any]
    on_failure: Public[Any]
    awaited: Await

    def __init__(self, poll: Callable[[], object] | None = None, owner: object = None) -> None:
        Processor.__init__(self)
        self.poll, self.owner, self.interrupt = poll, owner, Register()
        self.on_cut = self.on_failure = self.awaited = None  # type: ignore[assignment]

    def tick(self) -> None:
        """Count a step. A builtin that may take long calls this now and then."""
        count_step(self)

    def propagate(self) -> bool:
        """Run the constraints that are woken."""
        return propagate(self)

    @property
    def choice(self) -> Choice:
        """The latest choice."""
        return handle_of(self, record(self.latest))  # type: ignore[no-any-return]

    def pop(self) -> None:
        """Drop the latest choice. An iterator of outcomes does so before it gives its last."""
        pop_choice(self)

    def fence_cuts(self) -> None:
        """In this branch, let no cut drop the choices that there are now."""
        assign(self, self.fence, self.choice)

    def branch(self, goal: Instruction | None) -> Choice:
        """A branch that would run a goal in this state and then go on, once `push` is given it."""
        frame = self.frame
        push_goal(self, goal, self.iso)
        choice, self.frame = new_choice(self, RESUMES, small(0), 0), frame
        protect_state(self)
        return handle_of(self, record(choice))  # type: ignore[no-any-return]

    def push(self, branch: Choice) -> None:
        """Make a branch the latest choice."""
        model, choice = address_in(self, branch), new_choice(self, RESUMES, small(0), 0)
        link(self, choice, STATE, field(self, model, STATE))
        link(self, choice, FRAME, field(self, model, FRAME))
        push_choice(self, choice)

    def guard(self, handler: object) -> None:
        """Let `unwind` come back here from the outcome that the builtin is about to give."""
        push_choice(self, new_choice(self, GUARDS, small(0), 0))
        address = push_own_frame(self, LEAVING, self.iso, 2)
        self.words[address] = record(self.latest)
        self.words[address + 1] = put_object(self, handler)

    def unwind(self) -> Any:
        """Go back to the innermost `guard` whose goal is running, and give its handler, or None."""
        frame = self.frame
        while frame != NOWHERE and not is_leaving(self, frame):
            frame = field(self, frame, PARENT)
        if frame == NOWHERE:
            return None
        guard = field(self, frame, FRAME_SLOTS)
        reroot(self, field(self, guard, STATE))
        cut(self, guard - 1)
        self.frame = field(self, frame, PARENT)
        return object_of(self, self.words[frame + FRAME_SLOTS + 1])

    def collect_soon(self) -> None:
        """Have the garbage collected before the next operation."""
        self.limit = 0

    def close(self) -> None:
        """Undo everything, and give back all the memory that the terms still held do not need."""
        self.owner = self.poll = self.on_cut = self.on_failure = self.awaited = None  # type: ignore[assignment]
        if self.is_closed or self.saved.height:
            return
        reroot(self, NOWHERE)
        self.frame = self.latest = NOWHERE
        _forget_records(self)
        self.imported.clear()
        go_to_own(self, PROCEEDING)
        collect_garbage(self, 0)
        set_capacity(self, self.top)
        # They point back to the heap, which would then wait for Python's collector of cycles.
        keep_handles(self, [])
        self.is_closed = True


@cfunc
def _forget_records(machine: Machine) -> Flag:
    handle: Handle
    for handle in machine.handles.all_values():
        if tag(handle.word) == RECORD:
            handle.word = record(NOWHERE)
    return True


@inline
def count_step(machine: Machine) -> Flag:
    machine.steps += 1
    return spend(machine, PYTHON_STEPS)


@cfunc
def propagate(machine: Machine) -> Flag:
    """Run the woken constraints. The instructions that any gives go on the continuation."""
    iso = machine.iso
    later: list[Any] = []
    # Each says whether a cell that it waits on has been bound to another.
    costly: dict[Any, Any] = {}
    constraint: Constraint
    while machine.is_woken or costly:
        due = _rouse_all(machine, costly)
        if not due and costly:
            first = next(iter(costly))
            due[first] = costly.pop(first)
        for constraint, is_aliased in due.items():
            if constraint.retired.value is not None:
                continue
            count_step(machine)
            machine.iso = constraint.iso
            outcome = constraint.restart(machine) if is_aliased else constraint.propagate(machine)
            if isinstance(outcome, Instruction):
                later.append((outcome, constraint.iso))
            elif not outcome:
                if machine.on_failure is not None:
                    machine.on_failure(machine, constraint)
                return False
    machine.iso = iso
    for goal, iso in reversed(later):
        push_goal(machine, goal, iso)
    return True


@cfunc
def _rouse_all(machine: Machine, costly: dict[Any, Any]) -> dict[Any, Any]:
    """All are roused before any runs, so that one with many changed cells runs once."""
    due: dict[Any, Any] = {}
    woken, machine.woken, machine.is_woken = machine.woken, [], False
    since: Index = machine.horizon.value
    attributes: Attributes
    for attributes in woken:
        is_aliased = tag(machine.words[payload(attributes.cell.word)]) == REF
        for constraint in roused(machine, attributes, since):
            queue = costly if constraint.is_costly else due
            queue[constraint] = is_aliased or queue.get(constraint, False)
    return due
