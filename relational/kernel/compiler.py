"""From terms and instructions to a clause's code, by giving each cell a slot."""

from __future__ import annotations

from typing import Any, final

from relational.kernel.arithmetic import (
    ABS,
    COMPARISONS,
    FIRST_ITEM,
    OPERATION,
    OPERATIONS,
    SUBTRACT,
)
from relational.kernel.atoms import NIL_WORD, atomic_word
from relational.kernel.code import (
    BUILTIN,
    CALL,
    COMPARE,
    CUT,
    FILLED,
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
    UNIFY,
    Clause,
)
from relational.kernel.heap import Handle, Stack, push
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
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Pins,
    Word,
    add_pin,
    cclass,
    cfunc,
    new_pins,
    resize,
)
from relational.kernel.operations import cells, substitute
from relational.kernel.patterns import AGAIN, FIRST, SHARED
from relational.kernel.terms import Cell, Compound, Pair, Struct, deref, fixed_size, parts_of
from relational.kernel.words import (
    ARGUMENTS,
    GLOBAL,
    GROUND,
    NAME,
    OBJECT,
    PAIR,
    SIZE,
    SOURCED,
    STRUCT,
    bits_of,
    payload,
    small,
    tag,
    tagged,
)

# Patterns are matched by recursion, on all but the last part of each compound.
MAX_DEPTH: Constant = 200
# A fixed term of more compounds than these is shared by all calls, not built for each. In a head it
# is then of no help in choosing a clause. Prolog builds nearly all, since `setarg` may change one.
_SHARED_IN_BODY: Constant = 8
_SHARED_IN_HEAD: Constant = 256
_SHARED_IN_PROLOG: Constant = 0x40_0000
# A call saves more slots than this as they are, or the lists of them would grow as a square.
_MOST_TRIMMED: Constant = 256

_NO_CONSTANTS = new_pins()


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
        compiler.operation(UNIFY, [compiler.constant(first, GROUND | OBJECT), tagged(0, FIRST)])
        compiler.filled = compiler.clause.size = 1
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
class Compiler:
    """Writes one clause. Terms must be given to it in the order in which they will be run."""

    clause: Clause
    code: Stack
    constants: Pins
    # The slot of each cell, and how many slots are filled.
    slots: dict[Any, Any]
    filled: Index
    is_template: Flag
    # The most compounds of a fixed term that is built.
    most_built: Index
    # How many goals at the start of the body are guards, and nothing more.
    leading_guards: Index
    # The addresses of the words that are to hold the address of the next operation.
    jumps: list[Any]

    def __init__(self, arity: Index, iso: Flag) -> None:
        self.clause = clause = new_clause(arity, iso)
        self.code, self.constants, self.slots, self.jumps = Stack(), clause.constants, {}, []
        self.filled, self.is_template, self.leading_guards = arity, True, 0
        self.most_built = _SHARED_IN_PROLOG if iso else _SHARED_IN_HEAD
        self.reserve(arity)

    @cfunc
    def reserve(self, size: Index) -> Index:
        for _ in range(size):
            push(self.code, 0)
        return self.code.height - size

    @cfunc
    def emit(self, words: list[Any]) -> Index:
        for word in words:
            push(self.code, word)
        return self.code.height - len(words)

    @cfunc
    def constant(self, value: object, bits: Word) -> Word:
        return tagged(add_pin(self.constants, value), bits)

    @cfunc
    def is_new(self, term: Any) -> Flag:
        if type(term) is not Cell or not self.is_template:
            return False
        cell: Cell = term
        return bits_of(cell.word) != GLOBAL and term not in self.slots

    @cfunc
    def resolved(self, term: Any) -> Any:
        """A template is made from terms as they are now, and keeps no hold on their heap."""
        if not self.is_template:
            return term
        term = deref(term)
        if isinstance(term, Compound):
            compound: Compound = term
            return term if compound.heap is None else substitute(term, deref)
        return term

    @cfunc
    def pattern(self, term: Any, depth: Index) -> Word:
        whole: Word = 0
        hole: Index = -1
        while True:
            term = self.resolved(term)
            is_last = not self.is_spelt_out(term, depth)
            parts = [] if is_last else parts_of(term)
            word = self.leaf(term) if is_last else self.compound(term, len(parts))
            if hole < 0:
                whole = word
            else:
                self.code.words[hole] = word
            if not parts:
                return whole
            hole = payload(word) + (ARGUMENTS if tag(word) == STRUCT else 0)
            for position in range(len(parts) - 1):
                self.code.words[hole] = self.pattern(parts[position], depth + 1)
                hole += 1
            term = parts[len(parts) - 1]

    @cfunc
    def is_spelt_out(self, term: Any, depth: Index) -> Flag:
        if not isinstance(term, Compound):
            return False
        compound: Compound = term
        if depth > MAX_DEPTH and self.is_template and not fixed_size(compound):
            raise RecursionError(f"a clause cannot have a variable over {MAX_DEPTH} terms deep")
        return self.is_template and depth <= MAX_DEPTH and fixed_size(compound) <= self.most_built

    @cfunc
    def leaf(self, term: Any) -> Word:
        if not isinstance(term, Handle):
            return atomic_word(self.constants, term)
        if self.is_new(term):
            self.slots[term] = self.filled
            self.filled += 1
            self.clause.size = max(self.clause.size, self.filled)
            return tagged(self.filled - 1, FIRST)
        return (
            tagged(self.slots[term], AGAIN) if term in self.slots else self.constant(term, SHARED)
        )

    @cfunc
    def compound(self, term: Any, arity: Index) -> Word:
        """All of a compound's pattern but its arguments."""
        size, source = arity + (0 if type(term) is Pair else ARGUMENTS), term.source
        address = self.reserve(size)
        if source is not None:
            push(self.code, self.constant(source, GROUND | OBJECT))
        if type(term) is Struct:
            self.code.words[address + SIZE] = small(size)
            self.code.words[address + NAME] = atomic_word(self.constants, term.name)
        return tagged(
            address, (PAIR if type(term) is Pair else STRUCT) | (0 if source is None else SOURCED)
        )

    @cfunc
    def expression(self, term: Any, places: dict[Any, Any], depth: Index) -> Word:
        """A cell is read from its slot, unless `places` has another word for it."""
        term = self.resolved(term)
        if type(term) is Cell:
            if term in places:
                return places[term]  # type: ignore[no-any-return]
            # Only an expression with one unknown is decided, so that takes the next slot.
            return tagged(self.filled, FIRST) if self.is_new(term) else self.leaf(term)
        if not isinstance(term, Handle):
            return atomic_word(self.constants, term)
        if type(term) is not Struct or type(term.name) is not str or depth > MAX_DEPTH:
            return NIL_WORD
        operator, args = OPERATIONS.get(term.name, -1), term.args
        if len(args) == 1 and operator in (SUBTRACT, ABS):
            args = [0, args[0]] if operator == SUBTRACT else [args[0], 0]
        elif len(args) != 2 or operator in (-1, ABS):
            return NIL_WORD
        left, right = (
            self.expression(args[0], places, depth + 1),
            self.expression(args[1], places, depth + 1),
        )
        return tagged(self.emit([operator, left, right]), OPERATION)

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
            if tag(pattern) == PAIR and tag(self.code.words[payload(pattern)]) == FIRST:
                words[payload(self.code.words[payload(pattern)])] = tagged(position, FIRST_ITEM)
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
        self.code.words[clause.shape + payload(place)] = atomic_word(self.constants, atom)
        return True

    @cfunc
    def comparison(self, goal: Arithmetic, places: dict[Any, Any]) -> list[Any]:
        left, right = (
            self.expression(goal.args[0], places, 0),
            self.expression(goal.args[1], places, 0),
        )
        return [COMPARISONS[goal.sign], goal.solves.value, left, right, goal.floats]

    @cfunc
    def finish(self, body: list[Any]) -> Clause:
        clause = self.clause
        self.most_built = self.most_built if clause.iso else _SHARED_IN_BODY
        # The last goal in which each cell occurs.
        last: dict[Any, Any] = {}
        for position in range(len(body) if self.is_template else 0):
            last.update(dict.fromkeys(cells(Struct("", list(body[position].args))), position))
        for position in range(len(body)):
            self.goal(body[position], last, position, position == len(body) - 1)
        self.operation(PROCEED, [])
        clause.past_guards = clause.body
        for _ in range(self.leading_guards + clause.commits):
            clause.past_guards = self.code.words[clause.past_guards + NEXT]
        resize(clause, self.code.height)
        for address in range(self.code.height):
            clause.words[address] = self.code.words[address]
        return clause

    @cfunc
    def operation(self, opcode: Word, operands: list[Any]) -> Index:
        address = self.emit([opcode, self.filled, 0, *operands])
        if self.clause.body < 0:
            self.clause.body = address
        for jump in self.jumps:
            self.code.words[jump] = address
        self.jumps = [address + NEXT]
        return address

    @cfunc
    def patterned(self, opcode: Word, operands: list[Any], terms: Any) -> Index:
        """An operation with the patterns of some terms as its last operands."""
        filled = self.filled
        address = self.operation(opcode, operands + [self.pattern(term, 0) for term in terms])
        self.code.words[address + FILLED] = filled
        return address

    @cfunc
    def goal(self, goal: Instruction, last: dict[Any, Any], position: Index, is_last: Flag) -> Flag:
        if type(goal) is Unify:
            a, b = self.resolved(goal.args[0]), self.resolved(goal.args[1])
            # The first side is built and the second is matched, so let the first be at hand.
            is_swapped = self.is_new(a) or (type(b) is Cell and not self.is_new(b))
            self.patterned(UNIFY, [], (b, a) if is_swapped else (a, b))
        elif type(goal) is Cut:
            self.patterned(CUT, [], goal.args)
        elif type(goal) is Call or isinstance(goal, Callout):
            quick = self.quick_way(goal)
            call = self.call(goal)
            if is_last:
                self.code.words[call + SAVED] = SAVES_NOTHING
            elif quick < 0 and len(self.slots) <= _MOST_TRIMMED:
                self.code.words[call + SAVED] = self.trim(last, position)
            if quick >= 0:
                self.code.words[quick + OTHERWISE] = call
                self.jumps.append(quick + NEXT)
        return True

    @cfunc
    def quick_way(self, goal: Any) -> Index:
        """The address of an operation that may spare the call of a function, or -1."""
        if type(goal) is Arithmetic:
            return self.operation(COMPARE, [0, *self.comparison(goal, {})])
        if type(goal) is Call or not goal.intrinsic:
            return -1
        slots, filled = self.slots.copy(), self.filled
        address = self.patterned(
            INTRINSIC, [0, INTRINSICS[goal.intrinsic]], [*goal.args, 0, 0, 0][:3]
        )
        self.slots, self.filled = slots, filled
        return address

    @cfunc
    def call(self, goal: Any) -> Index:
        opcode: Word = CALL if type(goal) is Call else BUILTIN if type(goal) is Builtin else TEST
        target = self.constant(goal.procedure if opcode == CALL else goal.function, GROUND | OBJECT)
        if opcode == CALL and len(goal.args) != goal.procedure.arity:
            raise TypeError(f"{goal.procedure.name} does not have {len(goal.args)} arguments")
        self.clause.size = max(self.clause.size, len(goal.args))
        return self.patterned(opcode, [target, SAVES_ALL, len(goal.args)], goal.args)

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
    clause.body, clause.died, clause.iso = -1, NEVER, iso
    clause.constants, clause.source = new_pins(), None
    return clause


@cfunc
def compile_fact(terms: Any, iso: Flag) -> Clause:
    """As `compile_rule` with no body, but quick for a fact of atoms."""
    arity: Index = len(terms)
    for term in terms:
        if isinstance(term, Handle):
            return compile_rule(list(terms), [], iso, None)
    clause = new_clause(arity, iso)
    resize(clause, arity + OPERANDS)
    for position in range(arity):
        clause.words[position] = atomic_word(clause.constants, terms[position])
    if not clause.constants:
        clause.constants = _NO_CONSTANTS
    clause.body = clause.past_guards = arity
    clause.words[arity + OPCODE], clause.words[arity + FILLED] = PROCEED, 0
    return clause
