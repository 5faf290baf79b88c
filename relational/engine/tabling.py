"""Tabled calls: each variant of a call is solved once, and its answers are shared (OLDT).

A *producer* branch solves a copy of the call. Every caller, recursive ones included, is a
*consumer*: it reads the answers so far, then sleeps until there are more. A search is over when
only sleepers are left, so its tables are complete when it is done. In Prolog, which is depth first,
a table that depends on no incomplete one is complete as soon as its producer has failed.
"""

from __future__ import annotations

from functools import partial
from typing import Any, final

from relational.engine.constraints.base import Constraint
from relational.engine.context import MAX_NESTING, Context, Scope, context_of
from relational.engine.proofs import lemma
from relational.engine.residue import residue
from relational.engine.settle import Boundary, settle
from relational.engine.terms.border import Border
from relational.engine.terms.variables import Timestamp
from relational.kernel import (
    AnswerTable,
    Builtin,
    Call,
    Cell,
    Instruction,
    Machine,
    Outcome,
    Pair,
    Procedure,
    Register,
    Search,
    Struct,
    TableAnswer,
    Test,
    Unify,
    add_answer,
    cells,
    chain,
    compile_clause,
    consume,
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
        iso: bool = False,
    ) -> None:
        self.name, self.mode, self.join, self.proves = name, mode, join, proves
        # Both take a table, a call, the functions that post what is given of its variables, and the
        # register of the query's host. The solver also takes the variables that are to be read.
        self.producer, self.solver = Procedure("", 4), Procedure("", 5)
        table, call, posts, host, unknown, copied, values = (Cell() for _ in range(7))
        args: list[object] = [Cell() for _ in range(procedure.arity)]
        own, proof = (args[:-1], args[-1:]) if proves else (args, [])
        body = [
            Builtin(_begin, [name, table, call, posts, copied]),
            Unify(copied, Struct("call", [*own, values, Cell()])),
            Call(procedure, args),
            # Most answers have no mode, no proof and no constraint, and go straight to the table.
            Builtin(
                partial(_answered, self),
                [host, table, values, *proof],
                "" if mode or proves else "settled",
            ),
            Test(add_answer, [table, values]),
        ]
        head: list[object] = [table, call, posts, host]
        self.producer.add(compile_clause(head, body, iso))
        for goal in (Call(self.producer, head), Builtin(_produced, [self, table, unknown])):
            self.solver.add(compile_clause([*head, unknown], [goal], iso))


def call_tabled(machine: Machine, tabled: Tabled, *terms: Any) -> Outcome:
    """The answers of a tabled call."""
    context = context_of(machine)
    context.forbid_speculation()
    context.raise_postponed()
    args = list(terms)
    proof = [args.pop()] if tabled.proves else []
    later: Instruction | None = None
    if tabled.mode:
        # The best value is the best of all, whatever the caller hopes for.
        later = Unify(args[-1], best := machine.fresh())
        args[-1] = best
    unknown = cells(Struct("", args))
    # What is known of each variable alone, such as its domain, may be what ends a recursion.
    held = [each for each in map(machine.restriction, unknown) if isinstance(each, Constraint)]
    posts = tuple([each.post for each in held])
    given = [make_list(each.detached()) for each in held]
    key = (tabled, posts, variant(args + given, machine.iso))
    scope, wanted = context.scope, make_list(proof + unknown)
    table = context.complete.get(key) or scope.tables.get(key)
    if table is not None and later is None:
        return _read(machine, table, wanted)
    if table is not None:
        return _then(Builtin(_read, [table, wanted]), later)
    call = Struct("call", [*args, make_list(unknown), make_list(given)])
    subgoal = [table := AnswerTable(), call, posts, context.host_register]
    if not tabled.mode or tabled in scope.optimising:
        scope.tables[key] = table
        return _then(Call(tabled.solver, [*subgoal, wanted]), later)
    solving = _optimise(machine, key, table, tabled, Call(tabled.producer, subgoal))
    return _then(solving, _then(Builtin(consume, [table, wanted]), later))


def _produced(machine: Machine, tabled: Tabled, table: AnswerTable, unknown: object) -> Outcome:
    if machine.iso and not table.depends:
        for best in table.by_key.values() if tabled.mode else ():
            table.publish(machine, best)
        table.close()
    return _read(machine, table, unknown)


def _read(machine: Machine, table: AnswerTable, unknown: object) -> Outcome:
    if not table.is_complete and (producer := context_of(machine).scope.table):
        producer[2].depends = True
    return consume(machine, table, unknown)


def _then(first: Instruction, rest: Instruction | None) -> Instruction:
    last = first
    while last.next is not None:
        last = last.next
    last.next = rest
    return first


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
            if not answer.is_beaten and not table.is_complete:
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


def _begin(
    machine: Machine, name: str, table: AnswerTable, call: Struct, posts: Any, copied: Cell
) -> object:
    """Start a producer, on its own copy of a call and clear of the caller's constraints."""
    context, start = context_of(machine), machine.fresh()
    machine.bind(copied, own := machine.copy(call))
    context.isolate()
    context.enter(context.scope._replace(table=(name, start, table), began=Timestamp()))
    if context.host is not None:
        context.host = None
    if not posts:
        return True
    given = zip(posts, spine(own.args[-1])[0], strict=True)
    return chain([Test(post, spine(terms)[0]) for post, terms in given])


def _answered(
    tabled: Tabled, machine: Machine, host: Register, table: AnswerTable, *found: object
) -> object:
    """A producer has `found` a list of values, and perhaps their proof. It always fails."""
    if machine.has_constraints() or host.value is not None:
        adding = Test(_add_constrained, [tabled, table, *found])
        return chain([Builtin(settle, [Boundary.TABLE]), adding])
    return _add(machine, tabled, table, Pair(found[0], None), [], found[1:])


def _add_constrained(
    machine: Machine, tabled: Tabled, table: AnswerTable, values: object, *proof: object
) -> bool:
    context = context_of(machine)
    context.raise_postponed()
    if context.host:
        context.host.refuse_constraints(context, tabled.name)
    waiting = residue(machine, cells(values))
    args = [constraint.detached() for constraint in waiting]
    whole = Pair(values, make_list([*map(make_list, args)]))
    return _add(machine, tabled, table, whole, [constraint.post for constraint in waiting], proof)


def _add(
    machine: Machine,
    tabled: Tabled,
    table: AnswerTable,
    whole: Pair,
    functions: list[Any],
    proof: tuple[object, ...],
) -> bool:
    """As `add_answer`, for one with a mode, a proof or constraints."""
    if table.is_complete:
        return False
    mode, values = tabled.mode, spine(whole.head)[0]
    parts = values[:-1] if mode else values
    key = variant([*parts, *functions, whole.tail] if functions else parts, machine.iso)
    old = table.by_key.get(key)
    if old is not None:
        better = _better(machine, tabled, values[-1], old) if mode else None
        if better is None:
            return False
        old.is_beaten = True
        whole = Pair(make_list([*parts, better]), whole.tail)
    if proof:
        kept = lemma(machine, whole if functions else whole.head, *proof)
        whole = Pair(Pair(kept, whole.head), whole.tail)
    answer = TableAnswer(machine.copy(whole if functions else whole.head), functions)
    table.by_key[key] = answer
    # A call without variables that has succeeded has no more to say.
    table.is_complete = not values and not functions
    if mode:
        context_of(machine).scope.held_back.append((table, answer))
    else:
        table.publish(machine, answer)
    return False


def _better(machine: Machine, tabled: Tabled, value: object, old: TableAnswer) -> object:
    terms = old.terms
    best = spine(terms.head if old.functions and isinstance(terms, Pair) else terms)[0][-1]
    if tabled.join is not None:
        return tabled.join(machine, best, value)
    if cells(Pair(value, best)):
        raise ValueError(f"{tabled.name} keeps its best last argument, so that must get a value")
    border = Border(machine)
    ours, theirs = border.outward(value), border.outward(best)
    return value if (ours < theirs if tabled.mode == "min" else ours > theirs) else None
