"""From terms to patterns, by giving each cell a slot; and from those to operations on terms."""

from typing import Any

from relational.kernel.arithmetic import ABS, OPERATION, OPERATIONS, SUBTRACT
from relational.kernel.atoms import NIL_WORD, atomic_word
from relational.kernel.code import (
    GET_CONSTANT,
    GET_LIST,
    GET_STRUCTURE,
    GET_VALUE,
    NEXT,
    PAST,
    PUT,
    PUT_COMPOUND,
    Clause,
)
from relational.kernel.heap import Handle, Stack, push
from relational.kernel.native import (
    Constant,
    Flag,
    Index,
    Pins,
    Word,
    Words,
    add_pin,
    cclass,
    cfunc,
    primitive,
)
from relational.kernel.operations import substitute
from relational.kernel.patterns import AGAIN, FIRST, SHARED, pattern_size
from relational.kernel.terms import Cell, Compound, Pair, Struct, deref, fixed_size, parts_of
from relational.kernel.words import (
    ARGUMENTS,
    GLOBAL,
    GROUND,
    INT,
    NAME,
    OBJECT,
    PAIR,
    SIZE,
    SOURCED,
    STRUCT,
    bits_of,
    is_compound,
    payload,
    small,
    tag,
    tagged,
)

# Patterns are made by recursion, on all but the last part of each compound.
MAX_DEPTH: Constant = 200
# A head or an equation is matched part by part as far as this many compounds. The rest of it is
# built and then unified, which is slower, but takes a fifth of the code.
_MOST_OPENED: Constant = 32


@cclass
class Assembler:
    """Writes one clause's code. Terms must be given to it in the order in which they are run."""

    clause: Clause
    code: Stack
    pins: Pins
    # The slot of each cell, and how many of those are filled. Temporary slots come after them.
    slots: dict[Any, Any]
    filled: Index
    temporaries: Index
    # How many slots were filled when the machine could last stop.
    safe: Index
    # Whether its cells are new at each call. Otherwise it runs on the very terms that it is given.
    is_template: Flag
    # The most compounds of a fixed term that is built, and how many more may be opened.
    most_built: Index
    may_open: Index
    # The addresses of the words that are to hold the address of the next operation.
    jumps: list[Any]

    def __init__(self, clause: Clause) -> None:
        self.clause, self.code, self.pins = clause, Stack(), clause.pins
        self.slots, self.jumps, self.is_template = {}, [], True
        self.filled = clause.arity
        self.may_stop()
        self.reserve(clause.arity)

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
        return tagged(add_pin(self.pins, value), bits)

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
            return atomic_word(self.pins, term)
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
            self.code.words[address + NAME] = atomic_word(self.pins, term.name)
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
            return atomic_word(self.pins, term)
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
    def may_stop(self) -> Flag:
        """The next operation is one before which the machine may stop, with the cells in use."""
        self.safe, self.temporaries, self.may_open = self.filled, 0, _MOST_OPENED
        return True

    @cfunc
    def operation(self, opcode: Word, operands: list[Any]) -> Index:
        address = self.emit([opcode, self.safe, 0, *operands])
        if self.clause.start < 0:
            self.clause.start = address
        for jump in self.jumps:
            self.code.words[jump] = address
        self.jumps = [address + NEXT]
        return address

    @cfunc
    def temporary(self) -> Index:
        self.temporaries += 1
        self.clause.size = max(self.clause.size, self.filled + self.temporaries)
        return self.filled + self.temporaries - 1

    @cfunc
    def put(self, pattern: Word) -> Index:
        """Have a pattern's term put in a slot, and say which."""
        if tag(pattern) == AGAIN:
            return payload(pattern)
        slot = payload(pattern) if tag(pattern) == FIRST else self.temporary()
        if is_compound(pattern):
            self.operation(PUT_COMPOUND, [slot, *self.template(pattern)])
        else:
            self.operation(PUT, [slot, pattern])
        return slot

    @cfunc
    def get(self, slot: Index, pattern: Word) -> Flag:
        """Have the term in a slot unified with a pattern."""
        if tag(pattern) == FIRST:
            if payload(pattern) != slot:
                self.operation(PUT, [payload(pattern), tagged(slot, AGAIN)])
        elif tag(pattern) >= INT:
            self.operation(GET_CONSTANT, [slot, pattern])
        elif not is_compound(pattern) or not self.may_open:
            self.operation(GET_VALUE, [slot, self.put(pattern)])
        else:
            self.may_open -= 1
            first = payload(pattern) + (ARGUMENTS if tag(pattern) == STRUCT else 0)
            end = payload(pattern) + pattern_size(self.code.words, pattern)
            parts = [self.code.words[address] for address in range(first, end)]
            places = [payload(word) if tag(word) == FIRST else self.temporary() for word in parts]
            opcode = GET_LIST if tag(pattern) == PAIR else GET_STRUCTURE
            address = self.operation(opcode, [slot, *self.template(pattern), 0, *places])
            for position in range(len(parts)):
                self.get(places[position], parts[position])
            self.jumps.append(address + PAST)
        return True

    @cfunc
    def template(self, pattern: Word) -> list[Any]:
        code, address = self.code.words, payload(pattern)
        end = _end_of(code, pattern)
        low: Index = self.filled
        high: Index = 0
        while address < end:
            word = code[address]
            if is_compound(word):
                end = max(end, _end_of(code, word))
            elif tag(word) == FIRST:
                low, high = min(low, payload(word)), max(high, payload(word) + 1)
            address += 1
        return [pattern, end - payload(pattern), low, max(low, high)]


@primitive
def _end_of(code: Words, pattern: Word) -> Index:
    """The address after a compound's own words."""
    return payload(pattern) + pattern_size(code, pattern) + (pattern & SOURCED != 0)
