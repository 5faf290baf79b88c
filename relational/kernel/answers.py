"""The answers of a tabled call, and the branches that read them or sleep until there are more."""

from __future__ import annotations

from typing import Any, final

from relational.kernel.heap import part
from relational.kernel.instructions import Builtin, Outcome, Unify, chain
from relational.kernel.machine import Machine
from relational.kernel.native import Flag, Index, Public, ccall, cclass, cfunc, new_row, set_item
from relational.kernel.operations import variant
from relational.kernel.search import suspension
from relational.kernel.terms import count_pairs, deref, get, is_fixed, put, spine
from relational.kernel.unification import unify
from relational.kernel.words import INT, SYMBOL, tag


@final
@cclass
class TableAnswer:
    """A list of values for a call's variables.

    If constraints are left, `functions` post them, and `terms` is a pair of that list and a list
    of their arguments. One that `is_beaten` has given way to a better.
    """

    terms: Public[Any]
    functions: Public[Any]
    is_beaten: Public[Flag]

    def __init__(self, terms: object, functions: Any = ()) -> None:
        self.terms, self.functions, self.is_beaten = terms, functions, False


@final
@cclass
class AnswerTable:
    # Each is a `TableAnswer`, or the tuple of its values if they are all integers and strings.
    answers: list[Any]
    sleepers: list[Any]
    by_key: Public[dict[Any, Any]]
    is_complete: Public[Flag]
    # Whether its producer has read a table that was not complete.
    depends: Public[Flag]

    def __init__(self) -> None:
        self.answers, self.sleepers, self.by_key = [], [], {}
        self.is_complete = self.depends = False

    @ccall
    def publish(self, machine: Machine, answer: object) -> Flag:
        """Let the readers see an answer, and wake those that sleep."""
        self.answers.append(answer)
        while self.sleepers:
            machine.push(self.sleepers.pop())
        return True

    def close(self) -> None:
        self.is_complete, self.by_key = True, {}
        self.sleepers.clear()


def add_answer(machine: Machine, table: AnswerTable, values: object) -> bool:
    """Enter a list of values, unless it is a variant of an earlier answer. It always fails."""
    row = _atoms_in(machine, values)
    key = variant(spine(values)[0], machine.iso) if row is None else row
    if key not in table.by_key and not table.is_complete:
        table.by_key[key] = answer = TableAnswer(machine.copy(values)) if row is None else row
        # A call without variables that has succeeded has no more to say.
        table.is_complete = not key
        table.publish(machine, answer)
    return False


def consume(machine: Machine, table: AnswerTable, unknown: object) -> Outcome:
    """The outcome of unifying a list of variables with each answer, present or to come."""
    if table.is_complete and len(table.answers) == 1:
        return _take(machine, table.answers[0], unknown)  # type: ignore[no-any-return]
    return _Consumer(machine, table, unknown, 0, False)


@final
@cclass
class _Consumer:
    """It reads the answers that there were when it began, and then lets other branches run."""

    machine: Machine
    table: AnswerTable
    unknown: Any
    position: Index
    stop: Index
    has_slept: Flag

    def __init__(
        self, machine: Machine, table: AnswerTable, unknown: object, start: Index, has_slept: Flag
    ) -> None:
        self.machine, self.table, self.unknown, self.has_slept = machine, table, unknown, has_slept
        self.position, self.stop = start, len(table.answers)

    def __iter__(self) -> _Consumer:
        return self

    def __next__(self) -> Any:
        machine, table, position = self.machine, self.table, self.position
        self.position += 1
        if position < self.stop:
            if self.has_slept and machine.iso:
                machine.fence_cuts()  # The choices below are those of the branch that woke it.
            return _take(machine, table.answers[position], self.unknown)
        sleeps: Flag = position == len(table.answers)
        if position == self.stop and not (sleeps and table.is_complete):
            rest = Builtin(_Consumer, [table, self.unknown, position, self.has_slept or sleeps])
            if not sleeps:
                return suspension(rest)
            table.sleepers.append(machine.branch(suspension(rest)))
        raise StopIteration


@cfunc
def _atoms_in(machine: Machine, values: object) -> Any:
    """The tuple of a list's items if they are all small integers and strings, and else None."""
    word = put(machine, values)
    row = new_row(count_pairs(machine, word))
    for position in range(len(row)):
        item = part(machine, word, 0)
        if not INT <= tag(item) <= SYMBOL:
            return None
        set_item(row, position, get(machine, item))
        word = part(machine, word, 1)
    return tuple(row)


@cfunc
def _take(machine: Machine, answer: Any, unknown: object) -> Any:
    if type(answer) is tuple:
        word = put(machine, unknown)
        for atom in answer:
            if not unify(machine, part(machine, word, 0), put(machine, atom)):
                return False
            word = part(machine, word, 1)
        return True
    if answer.is_beaten:
        return False
    terms = answer.terms if is_fixed(answer.terms) else machine.copy(answer.terms)
    if not answer.functions:
        return machine.unify(unknown, terms)
    pairs = zip(answer.functions, spine(deref(terms.tail))[0], strict=True)
    return chain([Unify(unknown, terms.head), *[Builtin(f, spine(args)[0]) for f, args in pairs]])
