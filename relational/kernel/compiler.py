"""From a head and instructions to a clause."""

from __future__ import annotations

from typing import Any, final

from relational.kernel.arithmetic import COMPARISONS, ITEM, ITEMS, OPERATION
from relational.kernel.assembler import Assembler
from relational.kernel.atoms import NIL_WORD, atomic_word
from relational.kernel.code import (
    BUILTIN,
    CALL,
    COMPARE,
    CUT,
    FILLED,
    GET_ROW,
    INTRINSIC,
    NEVER,
    NEXT,
    OPCODE,
    OPERANDS,
    OTHERWISE,
    PROCEED,
    SAVED,
    SAVES_ALL,
    SAVES_NOTHING,
    STEP,
    TEST,
    WAKE,
    Clause,
)
from relational.kernel.heap import Handle
from relational.kernel.instructions import (
    Arithmetic,
    Builtin,
    Call,
    Callout,
    Cut,
    Instruction,
    Solves,
    Test,
    Unify,
)
from relational.kernel.intrinsics import INTRINSICS
from relational.kernel.native import Constant, Flag, Index, Word, cclass, cfunc, new_pins, resize
from relational.kernel.operations import cells
from relational.kernel.patterns import AGAIN, FIRST
from relational.kernel.terms import Cell, Pair, Struct, deref
from relational.kernel.words import GROUND, OBJECT, PAIR, payload, tag, tagged

# A fixed term of more compounds than these is shared by all calls, not built for each. In a head it
# is then of no help in choosing a clause. Prolog builds nearly all, since `setarg` may change one.
_SHARED_IN_BODY: Constant = 8
_SHARED_IN_HEAD: Constant = 256
_SHARED_IN_PROLOG: Constant = 0x40_0000
# A call saves more slots than this as they are, or the lists of them would grow as a square.
_MOST_TRIMMED: Constant = 256
# The words of a fact's two operations.
_FACT_OPERATIONS: Constant = 7

_NO_PINS = new_pins()


def compile_clause(head: Any, body: Any, iso: Flag = False, barrier: Cell | None = None) -> Clause:
    """A clause in which each cell that is not global is new at each call.

    An `iso` clause is Prolog's. `barrier` is the cell that stands in the body for the choices as
    they were before the call.
    """
    return compile_rule(list(head), list(body), iso, barrier) if body else compile_fact(head, iso)


@cfunc
def compile_rule(head: list[Any], body: list[Any], iso: Flag, barrier: Cell | None) -> Clause:
    compiler = Compiler(len(head), iso)
    if barrier is not None:
        compiler.pattern(barrier, 0)
    terms = [deref(term) for term in head]
    for position in range(len(terms)):
        if compiler.is_new(terms[position]):
            compiler.slots[terms[position]] = position
            terms[position] = compiler
    body = _lift_equations(compiler, terms, body)
    compiler.head(terms)
    clause = compiler.clause
    clause.has_barrier = barrier is not None
    if body:
        compiler.guards(body, barrier)
    return compiler.finish(body)


@cfunc
def compile_as_it_is(instruction: Instruction, iso: Flag) -> Clause:
    """A clause of no arguments that runs one instruction on the very cells that it has."""
    compiler = Compiler(0, iso)
    compiler.is_template = False
    return compiler.finish([instruction])


def clause_of(first: Instruction | None) -> Clause:
    """A clause of no arguments that runs a chain of instructions as they are."""
    compiler = Compiler(0, False)
    if first is not None:
        compiler.safe = compiler.put(compiler.constant(first, GROUND | OBJECT)) + 1
        compiler.operation(STEP, [])
    return compiler.finish([])


@cfunc
def _lift_equations(compiler: Compiler, head: list[Any], body: list[Any]) -> list[Any]:
    """Move leading equations on parameters into the head, where they help to choose a clause."""
    rest: list[Any] = []
    for position in range(len(body)):
        if type(body[position]) is not Unify:
            return rest + body[position:]
        a, b = body[position].args
        for parameter, other in ((deref(a), b), (deref(b), a)):
            slot = (
                compiler.slots.get(parameter, len(head)) if type(parameter) is Cell else len(head)
            )
            if slot < len(head) and head[slot] is compiler:
                head[slot] = other
                break
        else:
            rest.append(body[position])
    return rest


@final
@cclass
class Compiler(Assembler):
    # How many goals at the start of the body are guards, and nothing more.
    leading_guards: Index

    def __init__(self, arity: Index, iso: Flag) -> None:
        Assembler.__init__(self, new_clause(arity, iso))
        self.most_built, self.leading_guards = _SHARED_IN_PROLOG if iso else _SHARED_IN_HEAD, 0

    @cfunc
    def head(self, terms: list[Any]) -> Flag:
        """An argument that needs no matching is the compiler itself."""
        for position in range(len(terms)):
            term = terms[position]
            self.code.words[position] = (
                tagged(position, FIRST) if term is self else self.pattern(term, 0)
            )
        return True

    @cfunc
    def guards(self, body: list[Any], barrier: Cell | None) -> Flag:
        """Note what the body's first tests say of the arguments."""
        clause, found = self.clause, []
        places = self.argument_places()
        for position, test in enumerate(body):
            if type(test) is Arithmetic:
                comparison: Arithmetic = test
                if all([cell in places for cell in cells(Pair(test.args[0], test.args[1]))]):  # noqa: C419
                    found += self.comparison(comparison, places)
                    if position == self.leading_guards and comparison.solves is not Solves.LEFT:
                        self.leading_guards += 1
            elif type(test) is Test and test.expects is not None:
                self.expect(places.get(deref(test.args[0])), test.expects)
            elif type(test) is not Unify:
                break
            if clause.iso:
                break  # In Prolog a test may raise an error, which a later guard must not hide.
        if found:
            clause.guards = self.emit([*found, 0])
            is_cut = len(body) > 1 and type(body[1]) is Cut and deref(body[1].args[0]) is barrier
            clause.commits = is_cut and self.leading_guards > 0 and self.matches_anything()
        return True

    @cfunc
    def argument_places(self) -> dict[Any, Any]:
        """How each cell can be read from the arguments, if it can before the head is matched."""
        words: dict[Any, Any] = {}
        for position in range(self.clause.arity):
            pattern = self.code.words[position]
            words[position] = tagged(position, AGAIN)
            for item in range(ITEMS):
                if tag(pattern) != PAIR:
                    break
                if tag(head := self.code.words[payload(pattern)]) == FIRST:
                    words[payload(head)] = tagged(position * ITEMS + item, ITEM)
                pattern = self.code.words[payload(pattern) + 1]
        return {cell: words[slot] for cell, slot in self.slots.items() if slot in words}

    @cfunc
    def matches_anything(self) -> Flag:
        for position in range(self.clause.arity):  # noqa: SIM110
            if tag(self.code.words[position]) != FIRST:
                return False
        return True

    @cfunc
    def expect(self, place: Any, atom: object) -> Flag:
        clause = self.clause
        if place is None or tag(place) != AGAIN:
            return False
        if not clause.shape:
            clause.shape = self.emit(
                [self.code.words[position] for position in range(clause.arity)]
            )
        self.code.words[clause.shape + payload(place)] = atomic_word(self.pins, atom)
        return True

    @cfunc
    def comparison(self, goal: Arithmetic, places: dict[Any, Any]) -> list[Any]:
        left, right = (
            self.expression(goal.args[0], places, 0),
            self.expression(goal.args[1], places, 0),
        )
        if goal.solves is Solves.LEFT and tag(left) == OPERATION:
            left = NIL_WORD  # `is` does not evaluate its left side.
        return [COMPARISONS[goal.sign], goal.solves.value, left, right, goal.floats]

    @cfunc
    def finish(self, body: list[Any]) -> Clause:
        clause = self.clause
        self.most_built = self.most_built if clause.iso else _SHARED_IN_BODY
        # The last goal in which each cell occurs, if that is not the first.
        last: dict[Any, Any] = {}
        for position in range(1, len(body) if self.is_template else 0):
            last.update(dict.fromkeys(cells(Struct("", list(body[position].args))), position))
        self.get_head()
        skipped = self.leading_guards + clause.commits
        start: Index = -1
        for position in range(len(body) + 1):
            if position == skipped and skipped:
                # A second way in, which matches the head and goes on from here.
                start, jumps, clause.start, self.jumps = clause.start, self.jumps, -1, []
                self.get_head()
                self.jumps += jumps
            self.may_stop()
            if position < len(body):
                self.goal(body[position], last, position, position == len(body) - 1)
        self.operation(PROCEED, [])
        clause.past_guards, clause.start = clause.start, start if skipped else clause.start
        resize(clause, self.code.height)
        for address in range(self.code.height):
            clause.words[address] = self.code.words[address]
        return clause

    @cfunc
    def get_head(self) -> Flag:
        self.may_stop()
        self.safe = self.clause.arity + self.clause.has_barrier
        for position in range(self.clause.arity):
            self.get(position, self.code.words[position])
        return True

    @cfunc
    def goal(self, goal: Instruction, last: dict[Any, Any], position: Index, is_last: Flag) -> Flag:
        if type(goal) is Unify:
            self.equation(self.resolved(goal.args[0]), self.resolved(goal.args[1]))
        elif type(goal) is Cut:
            self.operation(CUT, self.arguments(goal.args))
        elif type(goal) is Call or isinstance(goal, Callout):
            self.call(goal, last, position, is_last)
        return True

    @cfunc
    def equation(self, a: Any, b: Any) -> Flag:
        # The first side is built and the second is matched, so let the first be at hand.
        if self.is_new(a) or (type(b) is Cell and not self.is_new(b)):
            a, b = b, a
        built, matched = self.pattern(a, 0), self.pattern(b, 0)
        if self.clause.iso:
            self.operation(WAKE, [])  # A frozen goal can tell whether this has run.
        return self.get(self.put(built), matched)

    @cfunc
    def arguments(self, terms: Any) -> list[Any]:
        """Have some terms put in slots, and say which."""
        patterns = [self.pattern(term, 0) for term in terms]
        slots = [self.put(pattern) for pattern in patterns]
        self.safe = self.filled + self.temporaries
        return slots

    @cfunc
    def call(self, goal: Any, last: dict[Any, Any], position: Index, is_last: Flag) -> Flag:
        opcode: Word = CALL if type(goal) is Call else BUILTIN if type(goal) is Builtin else TEST
        if opcode == CALL and len(goal.args) != goal.procedure.arity:
            raise TypeError(f"{goal.procedure.name} does not have {len(goal.args)} arguments")
        # The address of an operation that may spare the call of a function.
        quick: Index = -1
        if type(goal) is Arithmetic:
            quick = self.operation(COMPARE, [0, *self.comparison(goal, {})])
            self.jumps = [quick + OTHERWISE]
        slots = self.arguments(goal.args)
        if opcode != CALL and goal.intrinsic:
            operands = [*slots, -1, -1, -1, -1][:4]
            quick = self.operation(INTRINSIC, [0, INTRINSICS[goal.intrinsic], *operands])
            self.jumps = [quick + OTHERWISE]
        target = self.constant(goal.procedure if opcode == CALL else goal.function, GROUND | OBJECT)
        self.clause.size = max(self.clause.size, len(slots))
        call = self.operation(opcode, [target, SAVES_ALL, len(slots), *slots])
        if is_last:
            self.code.words[call + SAVED] = SAVES_NOTHING
        elif quick < 0 and len(self.slots) <= _MOST_TRIMMED:
            self.code.words[call + SAVED] = self.trim(last, position)
        if quick >= 0:
            self.jumps.append(quick + NEXT)
        return True

    @cfunc
    def trim(self, last: dict[Any, Any], position: Index) -> Index:
        """Keep only the slots that later goals read, and give the address of the list of them."""
        live = [cell for cell in self.slots if last.get(cell, -1) > position]
        address = self.emit([len(live), *[self.slots[cell] for cell in live]])
        self.slots = {cell: slot for slot, cell in enumerate(live)}
        self.filled = len(live)
        return address


@cfunc
def new_clause(arity: Index, iso: Flag) -> Clause:
    clause: Clause = Clause.__new__(Clause)
    clause.arity = clause.size = arity
    clause.shape = clause.guards = clause.epoch = clause.born = 0
    clause.has_barrier = clause.commits = False
    clause.start, clause.died, clause.iso = -1, NEVER, iso
    clause.pins, clause.source = new_pins(), None
    return clause


@cfunc
def compile_fact(terms: Any, iso: Flag) -> Clause:
    """As `compile_rule` with no body, but quick for a fact of atoms."""
    arity: Index = len(terms)
    for term in terms:
        if isinstance(term, Handle):
            return compile_rule(list(terms), [], iso, None)
    clause = new_clause(arity, iso)
    resize(clause, arity + _FACT_OPERATIONS)
    for position in range(arity):
        clause.words[position] = atomic_word(clause.pins, terms[position])
    if not clause.pins:
        clause.pins = _NO_PINS
    return end_fact(clause, arity)


@cfunc
def end_fact(clause: Clause, get: Index) -> Clause:
    """Write a fact's two operations after its patterns."""
    proceed = get + OPERANDS + 1
    code, clause.start, clause.past_guards = clause.words, get, get
    code[get + OPCODE], code[get + NEXT] = GET_ROW, proceed
    code[get + FILLED] = code[get + OPERANDS] = clause.arity
    code[proceed + OPCODE], code[proceed + FILLED], code[proceed + NEXT] = PROCEED, 0, 0
    return clause
