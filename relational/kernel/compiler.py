"""From instructions over terms to a clause, by giving each cell a slot."""

from __future__ import annotations

from typing import Any, Final, final

from relational.kernel import arithmetic
from relational.kernel.clauses import Clause
from relational.kernel.instructions import Arithmetic, Instruction, Test, Unify
from relational.kernel.patterns import Again, First, PairPattern, StructPattern
from relational.kernel.terms import FIXED, Cell, Pair, Struct, deref, substitute

# Patterns are matched by recursion, on all but the tails of lists. Ground terms are no patterns.
MAX_DEPTH: Final = 200


def chain(instructions: list[Instruction]) -> Instruction | None:
    """The first of these, linked to the others. As they are, they run on their own terms."""
    for position in range(1, len(instructions)):
        instructions[position - 1].next = instructions[position]
    return instructions[0] if instructions else None


def compile_clause(
    head: list[Any], body: list[Instruction], iso: bool = False, barrier: Cell | None = None
) -> Clause:
    """A clause in which each cell that is not global is new at each call. It uses up `body`.

    An `iso` clause is Prolog's. Since Prolog asserts terms as it runs, its cells may be bound.
    `barrier` is the cell that stands in the body for the choices as they were before the call.
    """
    slots = _Slots(len(head), iso)
    if barrier is not None:
        slots.pattern(barrier)
    patterns: list[object] = [deref(term) for term in head]
    for position, term in enumerate(patterns):
        if isinstance(term, Cell) and slots.is_new(term):
            slots.numbers[term] = position
            patterns[position] = None
    # An equation on a parameter goes into the head, where it helps to choose among clauses.
    lifted: list[Instruction] = []
    for instruction in body:
        if not isinstance(instruction, Unify):
            break
        if _lift(instruction, patterns, slots):
            lifted.append(instruction)
    patterns = [None if term is None else slots.pattern(term) for term in patterns]
    body = [instruction for instruction in body if instruction not in lifted]
    for instruction in body:
        _compile(instruction, slots)

    clause = Clause(patterns, chain(body), slots.count, iso)
    clause.barrier = -1 if barrier is None else len(head)
    _find_guards(clause, body)
    return clause


def _lift(equation: Unify, head: list[object], slots: _Slots) -> bool:
    for side in (0, 1):
        parameter = deref(equation.args[side])
        position = slots.numbers.get(parameter, -1) if isinstance(parameter, Cell) else -1
        if 0 <= position < len(head) and head[position] is None:
            head[position] = equation.args[1 - side]
            return True
    return False


def _compile(instruction: Instruction, slots: _Slots) -> None:
    if isinstance(instruction, Unify):
        # The first side is built and the second is matched, so let the first be at hand.
        a, b = deref(instruction.args[0]), deref(instruction.args[1])
        if slots.is_new(a) or (isinstance(b, Cell) and not slots.is_new(b)):
            instruction.args = [b, a]
    instruction.args = [slots.pattern(arg) for arg in instruction.args]
    if isinstance(instruction, Arithmetic):
        left, right = instruction.args[:2]
        # A slot that is read in the very instruction that fills it may hold an older value.
        is_safe = not slots.is_read_when_new([left, right])
        instruction.left = arithmetic.expression(left) if is_safe else None
        instruction.right = arithmetic.expression(right) if is_safe else None


def _find_guards(clause: Clause, body: list[Instruction]) -> None:
    arity = len(clause.head)
    places: dict[int, object] = {slot: Again(slot) for slot in range(arity)}
    for position, pattern in enumerate(clause.head):
        if isinstance(pattern, PairPattern) and isinstance(pattern.head, First):
            places[pattern.head.slot] = arithmetic.FirstItem(position)
    for test in body:
        if isinstance(test, Arithmetic):
            left = arithmetic.from_arguments(test.left, places)
            right = arithmetic.from_arguments(test.right, places)
            if left is not None and right is not None:
                guard = arithmetic.Guard(test.outcomes, left, right)
                clause.guards = [*(clause.guards or []), guard]
        elif isinstance(test, Test) and test.expects is not None:
            subject = test.args[0]
            if isinstance(subject, Again) and subject.slot < arity:
                clause.shape = clause.shape.copy()
                clause.shape[subject.slot] = test.expects
        elif not isinstance(test, Unify):
            break
        if clause.iso:
            break  # In Prolog a test may raise an error, which a later guard must not hide.


@final
class _Slots:
    def __init__(self, arity: int, iso: bool) -> None:
        self.iso = iso
        self.numbers: dict[Cell, int] = {}
        self.count = arity

    def is_new(self, term: object) -> bool:
        return isinstance(term, Cell) and term.stamp >= 0 and term not in self.numbers

    def pattern(self, term: object) -> object:
        """The pattern of a term. Terms must be given in the order in which they are run."""
        return self._pattern(substitute(term, _itself) if self.iso else term, 0)

    def _pattern(self, term: object, depth: int) -> object:
        if isinstance(term, Cell):
            if not self.is_new(term):
                return term if term.stamp < 0 else Again(self.numbers[term])
            self.numbers[term] = self.count
            self.count += 1
            return First(self.count - 1)
        if not isinstance(term, (Pair, Struct)) or term.visit is FIXED:
            return term
        if depth > MAX_DEPTH:
            raise RecursionError(f"a clause cannot have a variable over {MAX_DEPTH} terms deep")
        if isinstance(term, Struct):
            args = [self._pattern(arg, depth + 1) for arg in term.args]
            return StructPattern(term.name, args, term.source)
        whole = last = PairPattern(None, None, None)
        while isinstance(term, Pair) and term.visit is not FIXED:
            last.tail = pair = PairPattern(self._pattern(term.head, depth + 1), None, term.source)
            last, term = pair, term.tail
        last.tail = self._pattern(term, depth + 1)
        return whole.tail

    def is_read_when_new(self, patterns: list[object]) -> bool:
        filled: set[int] = set()
        read: set[int] = set()
        while patterns:
            pattern = patterns.pop()
            if isinstance(pattern, First):
                filled.add(pattern.slot)
            elif isinstance(pattern, Again):
                read.add(pattern.slot)
            elif isinstance(pattern, StructPattern):
                patterns.extend(pattern.args)
        return not filled.isdisjoint(read)


def _itself(cell: Cell) -> object:
    return cell
