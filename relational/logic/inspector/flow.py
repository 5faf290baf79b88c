"""Where a function's arguments go: a points-to analysis of its bytecode, and of its helpers'.

The function is run on the values of `heap`, down every branch. Each variable has one value for the
whole of a call, and the run is repeated until no value grows. Globals are the very objects, so a
branch under `if DEBUG` can be left out. Code that is not understood uses all that it is given.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from inspect import CO_GENERATOR, CO_VARARGS, CO_VARKEYWORDS
from types import CellType, FunctionType
from typing import Any

from relational.engine.goal import Goal
from relational.engine.terms.variables import is_var
from relational.logic.goals.places import BodyError, Place
from relational.logic.goals.probes import TESTS_A_LOCAL
from relational.logic.inspector import objects
from relational.logic.inspector.bytecode import Op, listing
from relational.logic.inspector.calls import Arguments, Calls
from relational.logic.inspector.findings import MISSING, Findings, Need, cell_contents
from relational.logic.inspector.heap import (
    DATA,
    EMPTY,
    LOCAL,
    NULL,
    Argument,
    Closure,
    Made,
    Slot,
    Value,
    exactly,
    union,
)

# A step takes 3 to 5 microseconds, and a relation of ten lines takes a few hundred steps.
_MAX_STEPS = 200_000
# The limit once a call is known to wait for all its arguments, and so little is left to learn.
_MAX_STEPS_IF_OPAQUE = 1_000
# The flags that give a new function its defaults, and those of its keywords.
_HAS_DEFAULTS = 0b11
_COMPARISONS = {
    "==": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
}

Stack = list[Value]


def inspect(function: Any, fixed: Sequence[Any], keywords: Sequence[str] = ()) -> Findings:
    """What a function does with the arguments that are None in `fixed`. The others are known.

    The last arguments are passed by `keywords`. BodyError is raised for a sure mistake.
    """
    interpreter = Interpreter(function)
    heap, findings = interpreter.heap, interpreter.findings
    values = [
        frozenset({Argument(position)}) if known is None else heap.outside(known)
        for position, known in enumerate(fixed)
    ]
    split = len(values) - len(keywords)
    arguments = Arguments(values[:split], dict(zip(keywords, values[split:], strict=True)))
    try:
        result = interpreter.run(arguments)
    except _TooLongError:
        interpreter.assume_the_worst()
        return findings
    if interpreter.has_foreign(heap.reachable(interpreter.in_goals)):
        findings.snapshot.is_complete = False  # A term has been made of what we cannot watch.
    for place in interpreter.formats_shared:
        if place not in findings.printing:
            interpreter.mistakes.append(BodyError(place, TESTS_A_LOCAL))
    if interpreter.mistakes and not interpreter.asks_about_locals:
        raise interpreter.mistakes[0]
    for goals, place in interpreter.discarded:
        if goals.isdisjoint(heap.reachable(result | interpreter.escaped)):
            raise BodyError(
                place,
                "this goal is made and then dropped, so it has no effect. Return it, or join it "
                "to the others with lall(...).",
            )
    return findings


class _TooLongError(Exception):
    """The analysis has had its share of time."""


class Frame:
    """All the calls of one function from one instruction."""

    def __init__(self, function: FunctionType | Closure) -> None:
        self.parent: Frame | None = function.frame if isinstance(function, Closure) else None
        self.function: FunctionType = self.parent.function if self.parent else function  # type: ignore[assignment]
        self.code = function.code if isinstance(function, Closure) else function.__code__
        self.slots: dict[str, Slot] = {}
        self.result = Slot()
        self.made: dict[Hashable, Made] = {}
        # The stack with which a jump arrives at a step, by the index of that step.
        self.stacks: dict[int, Stack] = {}
        self.round = 0

    def slot(self, name: str) -> Slot:
        if self.parent and name in self.code.co_freevars:
            return self.parent.slot(name)
        return self.slots.setdefault(name, Slot())

    def cell(self, name: str) -> CellType | None:
        """The cell of a variable that belongs to a function outside the analysis."""
        if name not in self.code.co_freevars:
            return None
        if self.parent:
            return self.parent.cell(name)
        return (self.function.__closure__ or ())[self.code.co_freevars.index(name)]


class Interpreter(Calls):
    """Each operation of `bytecode` is a method, which gives False if the next step is not run."""

    step: Op

    def __init__(self, function: Any) -> None:
        super().__init__()
        self.root = function
        code = getattr(function, "__code__", None)
        self.start = Place(code.co_filename, code.co_firstlineno) if code else Place("its start", 0)
        self.place = self.start
        self.frame = Frame(_top)  # type: ignore[arg-type]
        self.step = Op("skip", None, 0, "NOP", 0, range(0))
        self.frames: dict[Hashable, Frame] = {}
        self.round = self.steps = 0
        self.parameters = EMPTY
        # Goals that stand alone as statements, and all that is stored where we cannot follow it.
        self.discarded: list[tuple[Value, Place]] = []
        self.escaped = EMPTY

    def run(self, arguments: Arguments) -> Value:
        self.parameters = frozenset(each for each in arguments.together() if type(each) is Argument)
        call = self.enter if objects.is_library_function(self.root) else self.call_object
        while True:
            self.heap.has_grown, self.round = False, self.round + 1
            self.findings.uses, self.mistakes, self.discarded = {}, [], []
            self.formats_shared = []
            result = call(self.root, arguments)
            if not self.heap.has_grown:
                return result

    def assume_the_worst(self) -> None:
        """The code that has not been read may use any argument, and any variable from outside."""
        self.place = self.start
        self.unknown(self.parameters, "code that is too long to inspect")
        self.findings.sharing = self.findings.sharing or self.start

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _MAX_STEPS or (self.steps > _MAX_STEPS_IF_OPAQUE and self._waits_for_all()):
            raise _TooLongError

    def _waits_for_all(self) -> bool:
        needs = [use.need for use in self.findings.inputs.values()]
        return bool(self.findings.impurity) and needs.count(Need.GROUND) == len(self.parameters)

    def made(self, items: Value, cls: type = object) -> Value:
        made = self.frame.made.setdefault((self.step.offset, cls), Made(cls))
        self.heap.grow(made, items)
        return frozenset({made})

    def places(self) -> list[Place]:
        return [Place(self.place.file, line) for line in self.step.lines]

    def enter(self, function: FunctionType | Closure, arguments: Arguments) -> Value:
        key = function, self.frame.code, self.step.offset, self.catches
        frame = self.frames.get(key) or self.frames.setdefault(key, Frame(function))
        given = arguments.together() | ({function} if frame.parent else EMPTY)
        is_users = not objects.is_product(self.frame.function)
        if is_users and objects.is_product(frame.function):
            return self.unknown(given)
        self._bind(frame, function, arguments)
        if frame.round < self.round:
            outer = self.frame, self.step, self.place, self.catches
            frame.round, self.frame = self.round, frame
            try:
                self._run(frame)
            except (LookupError, ValueError, AttributeError, RecursionError):
                # An instruction is unknown, or does not do what it did in the Pythons we know.
                self.heap.grow(frame.result, self.unknown(given))
            self.frame, self.step, self.place, self.catches = outer
        result = self.heap.read(frame.result)
        return self.made(result) if frame.code.co_flags & CO_GENERATOR else result

    def _bind(self, frame: Frame, function: FunctionType | Closure, arguments: Arguments) -> None:
        code = frame.code
        count = code.co_argcount + code.co_kwonlyargcount
        names, collectors = code.co_varnames[:count], iter(code.co_varnames[count:])
        given = dict(zip(names[: code.co_argcount], arguments.positional, strict=False))
        given |= arguments.named
        defaults = self._defaults(function, names)
        for name in names:
            default = defaults.get(name, EMPTY)
            # `if out is None: out = var()` asks whether an argument is given, and is no test of it.
            is_optional = name not in given or exactly(default) == [None]
            value = given.get(name, arguments.unpacked) | (default if is_optional else EMPTY)
            self.heap.grow(frame.slot(name), value)
        extra = union([*arguments.positional[code.co_argcount :], arguments.unpacked])
        named = union(value for name, value in arguments.named.items() if name not in names)
        for flag, items in ((CO_VARARGS, extra), (CO_VARKEYWORDS, named | arguments.unpacked)):
            if code.co_flags & flag:
                collector = frame.made.setdefault(-flag, Made())
                self.heap.grow(collector, items)
                self.heap.grow(frame.slot(next(collectors)), frozenset({collector}))

    def _defaults(self, function: FunctionType | Closure, names: Sequence[str]) -> dict[str, Value]:
        if isinstance(function, Closure):
            return dict.fromkeys(names, self.heap.read(function))
        read = self.findings.snapshot.read
        positional = names[: read(getattr, function, "__code__").co_argcount]
        last = read(getattr, function, "__defaults__") or ()
        defaults = dict(zip(reversed(positional), reversed(last), strict=False))
        defaults |= read(getattr, function, "__kwdefaults__") or {}
        return {name: self.loaded(value) for name, value in defaults.items()}

    def _run(self, frame: Frame) -> None:
        steps, _, catches = listing(frame.code)
        self._spend(len(steps))
        self.catches |= catches
        stack: Stack | None = []
        for index, step in enumerate(steps):
            if index in frame.stacks:
                stack = _joined(frame.stacks[index], stack)
            if stack is None:
                continue
            self.step = step
            if step.lines.start != self.place.line or not index:
                self.place = Place(frame.code.co_filename, step.lines.start)
            if step.handler:
                self._arrive(step.handler[0], stack[: step.handler[1] - 1], step.handler[1])
            height = len(stack) + step.effect
            if step.operation == "unknown":
                raise LookupError(step.opname)
            if getattr(self, step.operation)(stack) is False:
                stack = None
            elif len(stack) != height:
                _resized(stack, height)

    def _arrive(self, offset: int, stack: Stack, height: int) -> None:
        stacks, index = self.frame.stacks, listing(self.frame.code).indexes[offset]
        joined = _joined(_resized(stack.copy(), height), stacks.get(index))
        self.heap.has_grown |= offset <= self.step.offset and joined != stacks.get(index)
        stacks[index] = joined

    def _operands(self, stack: Stack, results: int = 1) -> Stack:
        """Pop the operands of an instruction that leaves so many results."""
        return [stack.pop() for _ in range(results - self.step.effect)][::-1]

    def _evaluate(self, function: Callable[..., Any], *operands: Value) -> list[Any]:
        """What a function gives for operands that are known, in a list; or else an empty list."""
        known = [each for value in operands for each in exactly(value) if objects.is_data(each)]
        if len(known) == len(operands) and self.findings.impurity is None:
            with suppress(Exception):
                return [function(*known)]
        return []

    def _truth(self, function: Callable[..., Any], *operands: Value) -> Value:
        return union(map(self.heap.outside, map(bool, self._evaluate(function, *operands)))) or DATA

    def skip(self, stack: Stack) -> None:
        pass

    def jump(self, stack: Stack) -> bool:
        assert self.step.target is not None
        self._arrive(self.step.target, stack, len(stack) + self.step.jump_effect)
        return False

    def branch(self, stack: Stack) -> bool:
        value, opname = stack[-1], self.step.opname
        if "NONE" in opname:
            self.test(value, "`is`")
            self.refuse_local(value)
            jumps = self._evaluate(lambda known: (known is None) != ("NOT" in opname), value)
        else:
            self._take(value - NULL)
            self.refuse_shared(value)
            jumps = self._evaluate(lambda known: bool(known) == ("TRUE" in opname), value)
        if jumps != [False]:
            self.jump(stack)
        return jumps != [True]

    def catch(self, stack: Stack) -> None:
        stack[-1] = DATA

    def stop(self, stack: Stack) -> bool:
        return False

    def leave(self, stack: Stack) -> bool:
        self.emit(stack)
        return False

    def emit(self, stack: Stack) -> None:
        self.heap.grow(self.frame.result, stack.pop())

    def copy(self, stack: Stack) -> None:
        stack.append(stack[-self.step.argument])

    def swap(self, stack: Stack) -> None:
        depth = self.step.argument
        stack[-1], stack[-depth] = stack[-depth], stack[-1]

    def discard(self, stack: Stack) -> None:
        steps, indexes, _ = listing(self.frame.code)
        before = steps[indexes[self.step.offset] - 1].operation
        is_statement = before in ("call_with", "call_unpacked", "compute") and not self.catches
        if is_statement and _is_goal(stack[-1]):
            self.discarded.append((stack[-1], self.place))

    def constant(self, stack: Stack) -> None:
        stack.append(self.heap.outside(self.step.argument))

    def load(self, stack: Stack) -> None:
        slot, cell = self.frame.slot(self.step.argument), self.frame.cell(self.step.argument)
        if cell is not None:
            self.heap.grow(
                slot, self.loaded(self.findings.snapshot.read(cell_contents, cell, None))
            )
        stack.append(self.heap.read(slot))

    def store(self, stack: Stack) -> None:
        if self.frame.cell(self.step.argument) is not None:
            self.store_outside(stack[-1])
        self.heap.grow(self.frame.slot(self.step.argument), stack[-1] - NULL)

    def load_global(self, stack: Stack) -> None:
        function: Any = self.frame.function
        found = self.findings.snapshot.read(dict.get, function.__globals__, self.step.argument)
        if found is MISSING:
            found = self.findings.snapshot.read(dict.get, function.__builtins__, self.step.argument)
        stack += [NULL] * (self.step.effect - 1) + [self.loaded(found)]

    def store_global(self, stack: Stack) -> None:
        self.store_outside(union(self._operands(stack, results=0)))

    def store_outside(self, value: Value) -> None:
        super().store_outside(value)
        self.escaped |= value

    def load_module(self, stack: Stack) -> None:
        level, names = map(exactly, self._operands(stack))
        name = self.step.argument.partition(".")[0] if names == [None] else self.step.argument
        module = self.findings.snapshot.read(dict.get, sys.modules, name)
        is_loaded = level == [0] and module is not MISSING
        stack.append(self.loaded(module) if is_loaded else self.unknown(EMPTY, "import"))

    def attribute(self, stack: Stack) -> None:
        is_import = self.step.opname == "IMPORT_FROM"
        holder = _real(stack[-1] if is_import else stack.pop())
        is_called = self.step.effect == 1 and not is_import
        stack.append(
            union([self.attribute_of(each, self.step.argument, is_called) for each in holder])
        )

    def _take(self, container: Value, key: Value = EMPTY) -> Value:
        if self.has_foreign(_real(container) | key):
            return self.unknown(container | key)
        self.touch(container | key)
        return self.heap.items(container)

    def item(self, stack: Stack) -> None:
        container, key = self._operands(stack)
        if _may_be_slice(key):
            stack.append(self._take(container, key) | self.made(self.heap.items(container)))
        elif known := self._evaluate(objects.stored_item, container, key):
            stack.append(self.heap.outside(known[0]))
        else:
            stack.append(self._take(container, key))

    def unpack(self, stack: Stack) -> None:
        items = self._take(stack.pop())
        rest = self.made(items) if self.step.opname == "UNPACK_EX" else EMPTY
        stack += [items | rest] * (self.step.effect + 1)

    def iterate(self, stack: Stack) -> None:
        self.jump(stack)
        if self.step.opname == "SEND":
            stack.pop()
        stack.append(self._take(stack[-2] if stack[-1] == NULL else stack[-1]))

    def change(self, stack: Stack) -> None:
        operands = self._operands(stack, results=0)
        container = operands.pop(0 if self.step.opname.startswith("DELETE") else 1)
        value, is_sliced = (
            union(operands),
            bool(operands[2:]) or any(map(_may_be_slice, operands[1:])),
        )
        self.touch(union(operands[1:]))
        self.mutate(container, value | self.heap.items(value) if is_sliced else value)

    def collect(self, stack: Stack) -> None:
        stack.append(self.made(union(self._operands(stack))))

    def append(self, stack: Stack) -> None:
        value = union(self._operands(stack, results=0))
        self.mutate(stack[-self.step.argument], value)

    def extend(self, stack: Stack) -> None:
        items = self._take(stack.pop())
        self.mutate(stack[-self.step.argument], items)

    def compute(self, stack: Stack) -> None:
        operands, opname, sign = self._operands(stack), self.step.opname, self.step.argument
        given = union(operands)
        if any(map(_is_goal, operands)):
            stack.append(self.made(given, Goal))
            return
        result = self.collection(given)
        if opname == "COMPARE_OP":
            if not _may_be_goal(given) and not all(map(_is_variable, operands)):
                for operand in operands:
                    self.refuse_shared(operand)
            result = self._truth(_COMPARISONS[sign], *operands) | (
                result if _may_be_goal(given) else EMPTY
            )
        elif opname == "UNARY_NOT":
            self.refuse_shared(given)
            result = self._truth(operator.not_, *operands)
        elif opname == "CONTAINS_OP":
            self.refuse_local(operands[0] if exactly(operands[1]) else EMPTY)
            result = DATA
        elif opname == "BINARY_OP" and sign.endswith("="):
            if any(isinstance(each, list | dict | set) for each in exactly(operands[0])):
                self.store_outside(operands[1])
            own = frozenset(each for each in operands[0] if type(each) is Made)
            added = self.heap.items(operands[1])
            self.mutate(own, added | self.heap.items(added) if sign == "|=" else added)
        stack.append(result)

    def format(self, stack: Stack) -> None:
        stack.append(self.text(union(self._operands(stack))))

    def identical(self, stack: Stack) -> None:
        left, right = self._operands(stack)
        for value, other in ((left, right), (right, left)):
            self.test(value, "`is`")
            self.refuse_local(value if exactly(other) else EMPTY)
        stack.append(
            self._truth(operator.is_not if self.step.argument else operator.is_, left, right)
        )

    def match(self, stack: Stack) -> None:
        subject = stack[{"MATCH_CLASS": -3, "MATCH_KEYS": -2}.get(self.step.opname, -1)]
        self.test(subject, "`match`")
        self.refuse_local(subject)
        if self.step.opname == "MATCH_CLASS":
            del stack[-3:]
        stack.append(self.made(self._take(subject) | subject))

    def function(self, stack: Stack) -> None:
        *attributes, top = self._operands(stack)
        for code in exactly(top):
            top = frozenset(
                {self.frame.made.setdefault(self.step.offset, Closure(code, self.frame))}
            )
        defaults = attributes[: ((self.step.argument or 0) & _HAS_DEFAULTS).bit_count()]
        self.mutate(top, self.heap.items(union(defaults)))
        stack.append(top)

    def call_with(self, stack: Stack) -> None:
        operands = self._operands(stack)
        keywords = (
            exactly(operands.pop())[0] if self.step.opname == "CALL_KW" else self.step.argument
        )
        callee, *given = [each for each in operands[:2] if each != NULL] + operands[2:]
        split = len(given) - len(keywords)
        named = dict(zip(keywords, given[split:], strict=True))
        stack.append(self.call(_real(callee), Arguments(given[:split], named)))

    def call_unpacked(self, stack: Stack) -> None:
        callee, *packed = [each for each in self._operands(stack) if each != NULL]
        stack.append(self.call(callee, Arguments(unpacked=self._take(union(packed)))))


def _top() -> None:
    """The code from which a relation's function is taken to be called."""


def _is_goal(value: Value) -> bool:
    """True of what is sure to be a goal or an expression."""
    return bool(value) and all(type(each) is Made and each.cls is Goal for each in value)


def _is_variable(value: Value) -> bool:
    return value == LOCAL or any(map(is_var, exactly(value)))


def _may_be_goal(value: Value) -> bool:
    return any(type(each) is Made for each in value)


def _may_be_slice(key: Value) -> bool:
    return any(type(each) is Made or type(getattr(each, "object", None)) is slice for each in key)


def _real(value: Value) -> Value:
    if value >= NULL:
        raise LookupError("the stack is not laid out as expected")
    return value


def _resized(stack: Stack, height: int) -> Stack:
    if height < 0:
        raise IndexError("the stack is too low")
    stack[height:] = [NULL] * (height - len(stack))
    return stack


def _joined(stack: Stack, other: Stack | None) -> Stack:
    return stack.copy() if other is None else [a | b for a, b in zip(stack, other, strict=True)]
