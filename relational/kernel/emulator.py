"""The loop that runs clauses, depth first.

Python is called only when all that the branch needs is in frames, and no slot is in use. So a
builtin may run a search of its own on the same machine, and that may collect garbage.
"""

from typing import Any, cast

from relational.kernel.arithmetic import FAILS, HOLDS, UNDECIDED
from relational.kernel.atoms import NIL_WORD
from relational.kernel.bypasses import Bypass
from relational.kernel.code import (
    BUILTIN,
    CALL,
    COUNT,
    CUT,
    FILLED,
    INTRINSIC,
    LEAVE,
    NEXT,
    OPCODE,
    OPERANDS,
    OTHERWISE,
    PASSED,
    PROCEED,
    SAVED,
    SAVES_ALL,
    STEP,
    TARGET,
    TEST,
    Clause,
    guards_say,
    may_match,
)
from relational.kernel.compiler import compile_as_it_is
from relational.kernel.control import (
    ALTERNATIVE,
    CHOICE_SLOTS,
    DRAWS,
    DRAWS_ISO,
    FRAME,
    GUARDS,
    KIND,
    PROCEEDING,
    RESUMES,
    STATE,
    STEPPING,
    UNLIMITED,
    collect_garbage,
    cut,
    go_to,
    go_to_own,
    new_choice,
    pop_choice,
    pop_frame,
    push_choice,
    push_frame,
    push_goal,
    reserve_slots,
    save_slots,
)
from relational.kernel.heap import (
    NOWHERE,
    MemoryLimitError,
    field,
    follow,
    object_of,
    part,
    put_object,
    size_of,
    spend,
)
from relational.kernel.index import Link
from relational.kernel.instructions import (
    Arithmetic,
    Await,
    Builtin,
    Call,
    Callout,
    Cut,
    Dispatch,
    Instruction,
    Unify,
)
from relational.kernel.intrinsics import perform
from relational.kernel.machine import Machine, count_step, propagate
from relational.kernel.matching import run_on_terms
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Word,
    Words,
    address_of,
    borrowed,
    cfunc,
    inline,
    rarely,
)
from relational.kernel.operations import cells
from relational.kernel.procedures import Procedure, bucket_for, first_link, switch_of
from relational.kernel.scanning import flag_again
from relational.kernel.switch import (
    IN_DOUBT,
    Switch,
    first_of,
    has_deciding_pair,
    is_single,
    select,
    without_clashes,
)
from relational.kernel.terms import get, make_list, put
from relational.kernel.trail import reroot
from relational.kernel.unification import unify
from relational.kernel.words import (
    ARGUMENTS,
    GROUND,
    NAME,
    OBJECT,
    RECORD,
    SIZE,
    STRUCT,
    SYMBOL,
    payload,
    record,
    small,
    tag,
    tagged,
)

ANSWER: Constant = 0
DONE: Constant = 1
PAUSED: Constant = 2
AWAITING: Constant = 3
_RUNNING: Constant = 4

# A search with no recursion in it ends, and so keeps its order, unless it meets this many dead
# ends in a row. Other branches then get a turn.
_PATIENCE: Constant = 65536


@cfunc
def run(machine: Machine) -> Index:
    """Take the latest choice and go on, to an ANSWER, until it is PAUSED, or until DONE."""
    for _ in range(_PATIENCE):
        if machine.latest == NOWHERE:
            return DONE
        if rarely(machine.top > machine.limit):
            _make_room(machine, 0)
        machine.steps += 1
        spend(machine, 0)
        status = _run_branch(machine) if _backtrack(machine) else DONE
        if status != DONE:
            return status
        machine.failures += 1
    return PAUSED


@inline
def _run_branch(machine: Machine) -> Index:
    """Run operations until the branch stops. It is DONE if it fails."""
    while run_on_terms(machine, code := machine.code, machine.slots):
        counter = machine.counter
        if rarely(machine.top > machine.limit):
            _make_room(machine, code[counter + FILLED])
        opcode = code[counter + OPCODE]
        if rarely(machine.is_woken):
            if not _wake_up(machine, counter):
                break
        elif opcode == CALL:
            procedure = borrowed(machine, payload(code[counter + TARGET]))
            if rarely(machine.fuel <= 0) and cast(Procedure, procedure).suspends:
                return _stop(machine, counter, PAUSED)
            _pass_arguments(machine, code, counter)
            if not _call(machine, cast(Procedure, procedure)):
                break
        elif opcode == PROCEED:
            if rarely(machine.frame == NOWHERE):
                return ANSWER
            pop_frame(machine)
        elif (status := _run_other(machine, code, counter)) != _RUNNING:
            return status
    return DONE


@inline
def _run_other(machine: Machine, code: Words, counter: Index) -> Index:
    opcode, operands, slots = code[counter + OPCODE], counter + OPERANDS, machine.slots
    machine.counter = code[counter + NEXT]
    holds: Flag = True
    if opcode == CUT:
        _cut_to(machine, follow(machine, slots[code[operands]]))
        if rarely(machine.on_cut is not None):
            holds = save_slots(machine, machine.counter) and _after_cut(machine)
    elif opcode == INTRINSIC:
        verdict = _intrinsic(machine, code, slots, operands + 1)
        if verdict == UNDECIDED:
            machine.counter = code[counter + OTHERWISE]
        holds = verdict != FAILS
    elif opcode == TEST or opcode == BUILTIN:  # noqa: SIM109
        holds = _call_out(machine, code, counter)
    elif opcode == STEP:
        return _step(machine, object_of(machine, slots[0]), counter)
    elif opcode == LEAVE:
        if machine.latest == payload(slots[0]):
            cut(machine, machine.latest - 1)
        machine.counter = PROCEEDING
    return _RUNNING if holds else DONE


@cfunc
def _make_room(machine: Machine, filled: Index) -> Flag:
    collect_garbage(machine, filled)
    if machine.alive > machine.memory_limit:
        raise MemoryLimitError(machine.memory_limit)
    return True


@cfunc
def _wake_up(machine: Machine, counter: Index) -> Flag:
    """Run the woken constraints, before an operation."""
    return save_slots(machine, counter) and propagate(machine) and pop_frame(machine)


@cfunc
def _stop(machine: Machine, counter: Index, status: Index) -> Index:
    """Leave a choice to go on with the operation that was about to run."""
    save_slots(machine, counter)
    push_choice(machine, new_choice(machine, RESUMES, small(0), 0))
    return status


@inline
def _pass_arguments(machine: Machine, code: Words, counter: Index) -> Flag:
    """Save the rest of the clause, unless this is its last call, and fill the slots for it."""
    slots, spare = machine.slots, machine.spare
    for position in range(code[counter + COUNT]):
        spare[position] = slots[code[counter + PASSED + position]]
    saved = code[counter + SAVED]
    if saved >= 0:
        address = push_frame(machine, machine.clause, code[counter + NEXT], code[saved])
        for position in range(code[saved]):
            machine.words[address + position] = slots[code[saved + 1 + position]]
    elif rarely(saved == SAVES_ALL):
        save_slots(machine, code[counter + NEXT])
    machine.slots, machine.spare = spare, slots
    return True


@cfunc
def _call_out(machine: Machine, code: Words, counter: Index) -> Flag:
    """Call a function, or else the procedure that it stands for."""
    target, count = object_of(machine, code[counter + TARGET]), code[counter + COUNT]
    _pass_arguments(machine, code, counter)
    if type(target) is Dispatch:
        target = _dispatched(machine, target, count)
    elif isinstance(target, Bypass):
        bypass: Bypass = target
        target = bypass.procedure if bypass.applies(machine, machine.slots) else bypass.function
    if type(target) is Procedure:
        return _call_aside(machine, target)
    return _call_python(machine, target, _arguments(machine, count), code[counter + OPCODE] == TEST)


@cfunc
def _arguments(machine: Machine, count: Index) -> list[Any]:
    return [get(machine, machine.slots[slot]) for slot in range(count)]


@cfunc
def _dispatched(machine: Machine, dispatch: Dispatch, count: Index) -> Any:
    """The procedure of the goal in the first slot, whose arguments then take its place there.

    If that is not known, or the call may have to wait its turn, it is the function to call.
    """
    goal = follow(machine, machine.slots[0])
    is_struct: Flag = tag(goal) == STRUCT
    name = part(machine, goal, NAME) if is_struct else goal
    own: Index = size_of(machine, goal) - ARGUMENTS if is_struct else 0
    if tag(name) != SYMBOL or machine.fuel <= 0:
        return dispatch
    procedure: Procedure | None = dispatch.procedures.get((get(machine, name), own + count - 1))
    if procedure is None or procedure.arity != own + count - 1:
        return dispatch
    reserve_slots(machine, procedure.arity)
    slots, spare = machine.slots, machine.spare
    for position in range(procedure.arity):
        is_own: Flag = position < own
        spare[position] = (
            part(machine, goal, ARGUMENTS + position) if is_own else slots[position - own + 1]
        )
    machine.slots, machine.spare = spare, slots
    return procedure


@inline
def _call(machine: Machine, procedure: Procedure) -> Flag:
    """Call a procedure, whose arguments are in the slots."""
    machine.steps += 1
    spend(machine, 0)
    if procedure.suspends:
        machine.fuel -= 1
        if rarely(machine.interrupt.value is not None) and procedure.is_named:
            return _interrupt(machine, procedure)
    machine.calls += procedure.is_named
    switch = procedure.switch
    if rarely(switch is None):
        switch = switch_of(machine, procedure)
    if switch is None:
        return _call_indexed(machine, procedure)
    if has_deciding_pair(machine, switch, machine.slots):
        clause = borrowed(switch, switch.if_pair)
        return _enter(machine, cast(Clause, clause), False, machine.latest)
    return _resolve(machine, switch, select(machine, switch, machine.slots))


@cfunc
def _call_aside(machine: Machine, procedure: Procedure) -> Flag:
    """As `_call`, where it is not worth inlining."""
    return _call(machine, procedure)


@cfunc
def _interrupt(machine: Machine, procedure: Procedure) -> Flag:
    call = Call(procedure, _arguments(machine, procedure.arity))
    return _call_python(machine, machine.interrupt.value, [call], False)


@inline
def _resolve(machine: Machine, switch: Switch, clauses: Word) -> Flag:
    """Enter the first of a set of clauses, and leave a choice for the others."""
    if not is_single(clauses):
        return _choose(machine, switch, clauses)
    if not clauses:
        return False
    clause = borrowed(switch, first_of(switch, clauses))
    return _enter(machine, cast(Clause, clause), False, machine.latest)


@cfunc
def _choose(machine: Machine, switch: Switch, clauses: Word) -> Flag:
    """As `_resolve`, for several. It passes over those whose guards fail."""
    if rarely(clauses & IN_DOUBT != 0):
        return _resolve(machine, switch, without_clashes(machine, switch, machine.slots, clauses))
    verdict: Index = FAILS
    while verdict == FAILS:
        clause = borrowed(switch, first_of(switch, clauses))
        clauses &= clauses - 1
        verdict = guards_say(machine, cast(Clause, clause), machine.slots) if clauses else UNDECIDED
    if verdict == HOLDS and cast(Clause, clause).commits:
        clauses = 0
    while clauses & -clauses & switch.guarded:
        other = borrowed(switch, first_of(switch, clauses))
        if guards_say(machine, cast(Clause, other), machine.slots) != FAILS:
            break
        clauses &= clauses - 1
    barrier = machine.latest
    if clauses:
        if rarely(switch.epoch != machine.epoch):
            put_object(machine, switch)
            switch.epoch = machine.epoch
        _leave_choice(machine, clauses, address_of(switch), cast(Clause, clause).arity)
    return _enter(machine, cast(Clause, clause), verdict == HOLDS, barrier)


@cfunc
def _call_indexed(machine: Machine, procedure: Procedure) -> Flag:
    generation, bucket = procedure.generation, bucket_for(machine, procedure, machine.slots)
    if type(bucket) is not Clause:
        return _resolve_chain(machine, first_link(bucket), generation)
    clause: Clause = bucket
    is_visible: Flag = clause.born <= generation < clause.died
    return is_visible and _enter(machine, clause, False, machine.latest)


@cfunc
def _resolve_chain(machine: Machine, first: Link | None, generation: Index) -> Flag:
    """As `_resolve`, for the clauses of a chain."""
    first = _candidate(machine, first, generation)
    if first is None:
        return False
    barrier, other = machine.latest, _candidate(machine, first.next, generation)
    if other is not None:
        if other.epoch != machine.epoch:
            put_object(machine, other)
            other.epoch = machine.epoch
        _leave_choice(machine, generation, address_of(other), other.clause.arity)
    return _enter(machine, first.clause, False, barrier)


@cfunc
def _candidate(machine: Machine, each: Link | None, generation: Index) -> Link | None:
    while each is not None:
        clause = each.clause
        is_visible: Flag = clause.born <= generation < clause.died
        if (
            is_visible
            and may_match(machine, clause, machine.slots)
            and guards_say(machine, clause, machine.slots) != FAILS
        ):
            break
        each = each.next
    return each


@inline
def _leave_choice(machine: Machine, kind: Word, pinned: Word, arity: Index) -> Flag:
    machine.branches += 1
    return push_choice(machine, new_choice(machine, kind, tagged(pinned, GROUND | OBJECT), arity))


@inline
def _enter(machine: Machine, clause: Clause, guards_hold: Flag, barrier: Index) -> Flag:
    go_to(machine, clause, clause.past_guards if guards_hold else clause.start)
    if clause.has_barrier:
        machine.slots[clause.arity] = record(barrier)
    return True


@inline
def _backtrack(machine: Machine) -> Flag:
    """Go back to the latest choice, free what is newer, and take its next alternative."""
    choice = machine.latest
    kind, size = field(machine, choice, KIND), field(machine, choice, SIZE)
    reroot(machine, field(machine, choice, STATE))
    machine.frame = field(machine, choice, FRAME)
    if kind <= DRAWS:
        machine.top = machine.boundary = max(choice + size, machine.floor)
        machine.clock_boundary = machine.clock
        machine.low, machine.iso, machine.proved = UNLIMITED, kind == DRAWS_ISO, 0
        return _draw(machine, object_of(machine, machine.words[choice + ALTERNATIVE]))
    pop_choice(machine)
    machine.top = max(choice, machine.floor)
    alternative = machine.words[choice + ALTERNATIVE]
    for slot in range(size - CHOICE_SLOTS):
        machine.slots[slot] = machine.words[choice + CHOICE_SLOTS + slot]
    if rarely(machine.proved != 0):
        flag_again(machine, choice)
    if kind < 0:
        return kind != GUARDS and go_to_own(machine, PROCEEDING)
    rest = borrowed(machine, payload(alternative))
    if type(cast(object, rest)) is Switch:
        return _resolve(machine, cast(Switch, rest), kind)
    return _resolve_chain(machine, cast(Link, rest), kind)


@cfunc
def _draw(machine: Machine, outcomes: Any) -> Flag:
    count_step(machine)
    outcome = next(outcomes, None)
    if outcome is not None:
        return _follow(machine, outcome)
    if payload(machine.words[machine.latest + ALTERNATIVE]) == address_of(outcomes):
        pop_choice(machine)
    machine.failures -= 1  # To run out of alternatives is no dead end of its own.
    return False


@cfunc
def _follow(machine: Machine, outcome: Any) -> Flag:
    """Go on as an `Outcome` says."""
    if outcome is True or outcome is False:
        return outcome is True and go_to_own(machine, PROCEEDING)
    if isinstance(outcome, Instruction):
        machine.slots[0] = put_object(machine, outcome)
        return go_to_own(machine, STEPPING)
    if machine.is_woken and not propagate(machine):
        return False
    kind: Word = DRAWS_ISO if machine.iso else DRAWS
    push_choice(machine, new_choice(machine, kind, put_object(machine, iter(outcome)), 0))
    machine.failures -= 1  # This is no dead end: backtracking takes the first alternative.
    return False


@cfunc
def _call_python(machine: Machine, function: Any, args: Any, is_test: Flag) -> Flag:
    count_step(machine)
    outcome = function(machine, *args) if args else function(machine)  # That makes no tuple.
    return _follow(machine, bool(outcome) if is_test else outcome)


@cfunc
def _intrinsic(machine: Machine, code: Words, slots: Words, operands: Index) -> Index:
    a, b, c = code[operands + 1], code[operands + 2], code[operands + 3]
    a = follow(machine, slots[a]) if a >= 0 else NIL_WORD
    b = follow(machine, slots[b]) if b >= 0 else NIL_WORD
    c = follow(machine, slots[c]) if c >= 0 else NIL_WORD
    d = code[operands + 4]
    d = follow(machine, slots[d]) if d >= 0 else NIL_WORD
    return perform(machine, code[operands], a, b, c, d)


@inline
def _cut_to(machine: Machine, barrier: Word) -> Flag:
    if tag(barrier) != RECORD:
        raise TypeError("a cut needs a choice to go back to")
    return cut(machine, payload(barrier))


@cfunc
def _after_cut(machine: Machine) -> Flag:
    return _call_python(machine, machine.on_cut, (), False)


@cfunc
def _step(machine: Machine, goal: Instruction, counter: Index) -> Index:
    """Run an instruction as it is."""
    if type(goal) is Await:
        waiting: Await = goal
        if not waiting.is_over:
            machine.awaited = waiting
            return _stop(machine, counter, AWAITING)
    elif type(goal) is Call:
        call: Call = goal
        procedure: Procedure = call.procedure
        if procedure.suspends and machine.fuel <= 0:
            return _stop(machine, counter, PAUSED)
        push_goal(machine, goal.next, machine.iso)
        return (
            _RUNNING
            if _load(machine, procedure, goal.args) and _call_aside(machine, procedure)
            else DONE
        )
    push_goal(machine, goal.next, machine.iso)
    holds: Flag = go_to_own(machine, PROCEEDING)
    if type(goal) is Unify:
        holds = unify(machine, put(machine, goal.args[0]), put(machine, goal.args[1]))
    elif type(goal) is Cut:
        _cut_to(machine, follow(machine, put(machine, goal.args[0])))
        holds = machine.on_cut is None or _after_cut(machine)
    elif isinstance(goal, Callout):
        callout: Callout = goal
        if callout.intrinsic or (type(goal) is Arithmetic and _may_be_decided(callout)):
            clause: Clause = callout.clause
            if clause is None or clause.iso != machine.iso:
                callout.clause = clause = compile_as_it_is(goal, machine.iso)
            go_to(machine, clause, clause.start)
        else:
            holds = _call_python(machine, callout.function, goal.args, type(goal) is not Builtin)
    return _RUNNING if holds else DONE


@cfunc
def _may_be_decided(comparison: Callout) -> Flag:
    """One with two unknowns is a constraint, and not worth compiling."""
    return comparison.clause is not None or len(cells(make_list(comparison.args), 2)) < 2


@cfunc
def _load(machine: Machine, procedure: Procedure, args: Any) -> Flag:
    if len(args) != procedure.arity:
        raise TypeError(f"{procedure.name} has {procedure.arity} arguments, not {len(args)}")
    reserve_slots(machine, procedure.arity)
    for slot in range(procedure.arity):
        machine.slots[slot] = put(machine, args[slot])
    return True
