"""Tabled calls: each variant of a call is solved once, and its answers are shared (OLDT).

A *producer* branch solves a copy of the call. Every caller, recursive ones included, is a
*consumer*: it reads the answers so far, then sleeps until there are more. A search is over when
only sleepers are left, so its tables are complete when it is done, and not before.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, final

from relational.engine.constraints.base import Constraint
from relational.engine.context import MAX_NESTING, Context, Scope, context_of
from relational.engine.proofs import lemma
from relational.engine.residue import residue
from relational.engine.settle import Boundary, settle
from relational.engine.terms.border import Border
from relational.engine.terms.variables import Timestamp
from relational.kernel import (
    Answer,
    AnswerTable,
    Builtin,
    Call,
    Cell,
    Instruction,
    Machine,
    Pair,
    Procedure,
    Register,
    Search,
    Test,
    Unify,
    cells,
    chain,
    make_list,
    spine,
    variant,
)


@final
class Tabled:
    """A procedure whose calls are tabled. `mode` is "", or "min" or "max" for its last argument.

    For any other mode, `join(machine, old, new)` gives the last argument that is to take the old
    one's place, or None. One that `proves` has a further argument, which is no part of an answer:
    see `proofs`.
    """

    def __init__(
        self,
        name: str,
        procedure: Procedure,
        mode: str = "",
        join: Any = None,
        proves: bool = False,
    ) -> None:
        self.proves = proves
        self.join = join
        self.name = name
        self.procedure = procedure
        self.mode = mode


def call_tabled(machine: Machine, tabled: Tabled, *terms: Any) -> object:
    """The answers of a tabled call."""
    context = context_of(machine)
    context.forbid_speculation()
    context.raise_postponed()
    args = list(terms)
    proof = [args.pop()] if tabled.proves else []
    wanted: Instruction | None = None
    if tabled.mode:
        # The best value is the best of all, whatever the caller hopes for.
        wanted = Unify(args[-1], best := machine.fresh())
        args[-1] = best
    unknown = cells(make_list(args))
    given = _restrictions(machine, unknown)
    shape = variant([*args, *[make_list(terms) for _, terms in given]], machine.iso)
    key = (tabled, *[post for post, _ in given], shape)
    scope = context.scope
    table = context.complete.get(key) or scope.tables.get(key)
    steps: list[Instruction] = []
    if table is None:
        table = AnswerTable()
        producer = Builtin(_produce, [_Subgoal(tabled, table, args, given)])
        if tabled.mode and tabled not in scope.optimising:
            steps.append(_optimise(machine, key, table, tabled, producer))
        else:
            scope.tables[key] = table
            steps.append(Builtin(_first, [producer]))
    steps.append(Builtin(table.read, [machine.adopt(make_list([*proof, *unknown])), 0]))
    if wanted is not None:
        steps.append(wanted)
    return _joined(steps)


def _joined(steps: list[Instruction]) -> Instruction:
    last = steps[0]
    for step in steps[1:]:
        while last.next is not None:
            last = last.next
        last.next = step
    return steps[0]


def _first(machine: Machine, producer: Instruction) -> Iterator[object]:
    """Start the producer, which always fails in the end, as a branch beside the caller."""
    return iter((producer, True))


def _optimise(
    machine: Machine, key: object, table: AnswerTable, tabled: Tabled, producer: Instruction
) -> Instruction:
    """No answer is sure to be the best until all are in, so solve the call in a search apart.

    Calls that go round a cycle must share one search, and see each other's best so far.
    """
    context, before = context_of(machine), machine.mark()
    is_open: Register = context.cache.setdefault((_optimise, key), Register())
    shares = is_open.value is not None or context.scope.nesting >= MAX_NESTING // 2
    machine.assign(is_open, True)
    optimising = context.scope.optimising
    scope = context.inner(tabled.name, optimising=(*optimising, tabled) if shares else optimising)
    scope.tables[key] = table
    context.enter(scope)

    def done(machine: Machine, found: bool) -> bool | Instruction:
        if scope.held_back:
            return Search(machine, release(scope), fair=False).next(done)
        finish(context, scope, True)
        machine.restore(before)
        return True

    # Depth first, so that a call is complete before another branch asks for it.
    return Search(machine, producer, fair=False).next(done)


def release(scope: Scope) -> Instruction:
    """An instruction that hands on the best answers of the last round, and fails.

    This is semi-naive evaluation. Passed on at once, each small improvement would go round every
    cycle before the next was found.
    """

    def run(machine: Machine) -> bool:
        for table, answer in scope.held_back:
            if not answer.is_beaten:
                table.publish(machine, answer)
        scope.held_back.clear()
        return False

    return Builtin(run, [])


def finish(context: Context, scope: Scope, is_done: bool) -> None:
    """Keep for the rest of the query those tables of a search that have all their answers."""
    for key, table in scope.tables.items():
        if is_done or table.is_complete:
            table.close()
            context.complete[key] = table


def _restrictions(machine: Machine, unknown: list[Cell]) -> list[tuple[Any, list[Any]]]:
    """What is known of each variable alone, such as its domain. It may be what ends a recursion."""
    found: list[tuple[Any, list[Any]]] = []
    for cell in unknown:
        held = machine.restriction(cell)
        if isinstance(held, Constraint):
            found.append((held.post, held.detached()))
    return found


@final
class _Subgoal:
    """A call that is being solved for its table, with what is `given` of its variables."""

    def __init__(
        self,
        tabled: Tabled,
        table: AnswerTable,
        args: list[Any],
        given: list[tuple[Any, list[Any]]],
    ) -> None:
        self.tabled = tabled
        self.table = table
        self.args = args
        self.given = given


def _produce(machine: Machine, call: _Subgoal) -> Instruction | None:
    context, start = context_of(machine), machine.mark()
    whole = [make_list(call.args), *[make_list(terms) for _, terms in call.given]]
    args, *given = spine(machine.copy(make_list(whole)))[0]
    context.isolate()
    context.enter(context.scope._replace(table=(call.tabled.name, start), began=Timestamp()))
    context.host = None
    steps: list[Instruction] = [
        Test(post, spine(terms)[0]) for (post, _), terms in zip(call.given, given, strict=True)
    ]
    proof = [machine.fresh()] if call.tabled.proves else []
    steps.append(Call(call.tabled.procedure, [*spine(args)[0], *proof]))
    values = machine.adopt(make_list(unknown := cells(args)))
    if proof or call.tabled.mode or not unknown:
        return chain([*steps, Builtin(_answered, [call, values, *proof])])
    steps.append(context.unless_settled(_answered, call, values))
    return chain([*steps, Test(call.table.add, [values])])


def _answered(machine: Machine, call: _Subgoal, values: object, *proof: object) -> object:
    if machine.has_constraints() or context_of(machine).host is not None:
        return chain(
            [Builtin(settle, [Boundary.TABLE]), Test(_add_constrained, [call, values, *proof])]
        )
    return _add(machine, call, Pair(values, None), [], proof)


def _add_constrained(machine: Machine, call: _Subgoal, values: object, *proof: object) -> bool:
    context = context_of(machine)
    context.raise_postponed()
    if context.host:
        context.host.refuse_constraints(context, call.tabled.name)
    waiting = residue(machine, cells(values))
    args = [constraint.detached() for constraint in waiting]
    whole = Pair(values, make_list([*map(make_list, args)]))
    return _add(machine, call, whole, [constraint.post for constraint in waiting], proof)


def _add(
    machine: Machine, call: _Subgoal, whole: Pair, functions: list[Any], proof: tuple[object, ...]
) -> bool:
    """Enter an answer in the table, if it is new, and wake the sleepers. It always fails."""
    table, mode = call.table, call.tabled.mode
    values = spine(whole.head)[0]
    parts = values[:-1] if mode else values
    key = variant([*parts, *functions, whole.tail] if functions else parts, machine.iso)
    old = table.by_key.get(key)
    if old is not None:
        better = _better(machine, call.tabled, values[-1], old) if mode else None
        if better is None:
            return False
        old.is_beaten = True
        whole = Pair(make_list([*parts, better]), whole.tail)
    if proof:
        kept = lemma(machine, whole if functions else whole.head, *proof)
        whole = Pair(Pair(kept, whole.head), whole.tail)
    answer = Answer(machine.copy(whole if functions else whole.head), functions)
    table.by_key[key] = answer
    # A call without variables that has succeeded has no more to say.
    table.is_complete = not values and not functions
    if mode:
        context_of(machine).scope.held_back.append((table, answer))
    else:
        table.publish(machine, answer)
    return False


def _better(machine: Machine, tabled: Tabled, value: object, old: Answer) -> object:
    terms = old.terms
    best = spine(terms.head if old.functions and isinstance(terms, Pair) else terms)[0][-1]
    if tabled.join is not None:
        return tabled.join(machine, best, value)
    if cells(Pair(value, best)):
        raise ValueError(f"{tabled.name} keeps its best last argument, so that must get a value")
    border = Border(machine)
    ours, theirs = border.outward(value), border.outward(best)
    return value if (ours < theirs if tabled.mode == "min" else ours > theirs) else None
