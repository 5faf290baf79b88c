"""The answers of a tabled call, and the branches that read them or sleep until there are more."""

from __future__ import annotations

from typing import Any, final

from relational.kernel.heap import part
from relational.kernel.instructions import Builtin, Unify, chain
from relational.kernel.machine import Machine
from relational.kernel.native import Flag, Index, Public, ccall, cclass, cfunc
from relational.kernel.operations import variant
from relational.kernel.search import suspension
from relational.kernel.terms import deref, get, is_fixed, put, spine
from relational.kernel.unification import unify
from relational.kernel.words import INT, PAIR, SYMBOL, tag


@final
@cclass
class Answer:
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
    # Each is an `Answer`, or if its values are all integers and strings, just the tuple of them.
    answers: list[Any]
    sleepers: list[Any]
    by_key: Public[dict[Any, Any]]
    is_complete: Public[Flag]

    def __init__(self) -> None:
        self.answers, self.sleepers, self.by_key, self.is_complete = [], [], {}, False

    def add(self, machine: Machine, values: object) -> bool:
        """Enter a list of values as an answer, unless it is a variant of one. It always fails."""
        row = _atoms_in(machine, values)
        key = variant(spine(values)[0], machine.iso) if row is None else row
        if key not in self.by_key:
            self.by_key[key] = answer = Answer(machine.copy(values)) if row is None else row
            self.publish(machine, answer)
        return False

    @ccall
    def publish(self, machine: Machine, answer: object) -> Flag:
        """Let the readers see an answer, and wake those that sleep."""
        self.answers.append(answer)
        while self.sleepers:
            machine.push(self.sleepers.pop())
        return True

    def close(self) -> None:
        self.is_complete, self.sleepers = True, []

    def read(self, machine: Machine, unknown: object, start: Index) -> object:
        """The outcome of unifying a list of variables with each answer from a position on."""
        if self.is_complete and len(self.answers) == start + 1:
            return _take(machine, self.answers[start], unknown)
        consumer: _Consumer = _Consumer.__new__(_Consumer)
        consumer.table, consumer.machine, consumer.unknown = self, machine, unknown
        consumer.position, consumer.stop = start, len(self.answers)
        return consumer


@final
@cclass
class _Consumer:
    """It reads the answers that there were when it began, and then lets other branches run."""

    table: AnswerTable
    machine: Machine
    unknown: Any
    position: Index
    stop: Index

    def __iter__(self) -> _Consumer:
        return self

    def __next__(self) -> object:
        table, position = self.table, self.position
        self.position += 1
        if position < self.stop:
            return _take(self.machine, table.answers[position], self.unknown)
        if position == self.stop:
            rest = suspension(Builtin(table.read, [self.unknown, position]))
            if len(table.answers) > position:
                return rest
            if not table.is_complete:
                table.sleepers.append(self.machine.branch(rest))
        raise StopIteration


@cfunc
def _atoms_in(machine: Machine, values: object) -> Any:
    """The tuple of a list's items if they are all small integers and strings, and else None."""
    row: list[Any] = []
    word = put(machine, values)
    while tag(word) == PAIR:
        item = part(machine, word, 0)
        if not INT <= tag(item) <= SYMBOL:
            return None
        row.append(get(machine, item))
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
