"""What calls and attributes do to the values of the analysis, and which of that is a use."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from enum import Enum, EnumMeta
from functools import partial
from inspect import getattr_static
from types import FunctionType, MethodType
from typing import Any, NamedTuple

from unification import Var

from relational.engine.goal import Goal
from relational.engine.terms.variables import is_var
from relational.logic.goals.places import BodyError, Place
from relational.logic.goals.probes import TESTS_A_LOCAL
from relational.logic.goals.relations import Rule
from relational.logic.inspector import objects
from relational.logic.inspector.findings import MISSING, Findings, Need, Use
from relational.logic.inspector.heap import (
    DATA,
    EMPTY,
    LOCAL,
    UNKNOWN,
    AbstractHeap,
    Argument,
    Bound,
    Closure,
    Made,
    Method,
    Outside,
    Value,
    exactly,
    union,
)
from relational.logic.inspector.objects import Role


class Arguments(NamedTuple):
    """Those of a call. `unpacked` is what `*` and `**` may add, in any position."""

    positional: Sequence[Value] = ()
    named: Mapping[str, Value] = {}
    unpacked: Value = EMPTY

    def together(self) -> Value:
        return union([*self.positional, *self.named.values(), self.unpacked])

    def at(self, position: int) -> Value:
        return self.positional[position] if position < len(self.positional) else self.unpacked

    def after(self, *first: Value) -> Arguments:
        return self._replace(positional=[*first, *self.positional])


class Calls:
    """A subclass runs the bytecode, and keeps `place` and `catches` up to date as it goes."""

    place: Place
    # True where an error may be caught, or a probe is not there to see: any use is then unseen.
    catches = False

    def __init__(self) -> None:
        self.findings = Findings()
        self.heap = AbstractHeap(self.findings.snapshot)
        self.mistakes: list[BodyError] = []
        self.asks_about_locals = False
        # Where a variable from outside is made into text, which is right only for printing.
        self.formats_shared: list[Place] = []
        # All that has been put into goals.
        self.in_goals = EMPTY
        self._attributes: dict[tuple[Outside, str], Value] = {}

    def made(self, items: Value, cls: type = object) -> Value:
        """The object that the present instruction makes."""
        raise NotImplementedError

    def enter(self, function: FunctionType | Closure, arguments: Arguments) -> Value:
        """What a function gives, by its bytecode."""
        raise NotImplementedError

    def use(self, value: Value, need: Need, description: str, is_test: bool = False) -> None:
        uses = self.findings.uses
        for thing in value:
            if type(thing) is Argument:
                wanted = Need.GROUND if thing.is_part and need is Need.VALUE else need
                use = Use(wanted, is_test and not thing.is_part, self.place, description)
                if thing.position not in uses or use[:2] > uses[thing.position][:2]:
                    uses[thing.position] = use

    def test(self, value: Value, how: str) -> None:
        """A test that no probe would notice."""
        self.use(value, Need.VALUE, f"is tested with {how}", is_test=len(value) == 1)

    def refuse_local(self, value: Value) -> None:
        if value == LOCAL:
            self.mistakes.append(BodyError(self.place, TESTS_A_LOCAL))
        self.refuse_shared(value)

    def refuse_shared(self, value: Value) -> None:
        """A variable from outside is no probe, so only its function's code shows a test of it."""
        if any(map(is_var, exactly(value))):
            self.mistakes.append(BodyError(self.place, TESTS_A_LOCAL))

    def touch(self, value: Value) -> None:
        """A use that a probe would report, or would meet with an error."""
        if self.catches:
            self.use(self.heap.reachable(value), Need.GROUND, "is used in Python")
        else:
            self.use(value, Need.NOTHING, "is used in Python")

    def impure(self, description: str) -> None:
        if self.findings.impurity is None:
            self.findings.impurity = f"it {description}, at {self.place}"
            self.heap.has_grown = True  # What it reads may change, so no branch is left out.

    def unknown(self, value: Value, name: str = "code that cannot be inspected") -> Value:
        self.impure(f"calls {name}")
        self.use(self.heap.reachable(value), Need.GROUND, f"is passed to {name}")
        return UNKNOWN

    def store_outside(self, value: Value) -> None:
        self.impure("changes something outside itself")
        self.findings.has_effects = True
        self.use(self.heap.reachable(value), Need.GROUND, "is stored outside the function")

    def mutate(self, container: Value, value: Value) -> None:
        for thing in container:
            if isinstance(thing, Made):
                self.heap.grow(thing, value)
            elif isinstance(thing, Outside | Argument) or thing in UNKNOWN:
                self.store_outside(value)

    def loaded(self, thing: Any) -> Value:
        """The value of an object that has been read from outside."""
        value = self.heap.outside(thing)
        held = self.heap.reachable(value) if objects.is_container(thing) else value
        if any(type(each) is Outside and is_var(each.object) for each in held):
            self.findings.sharing = self.findings.sharing or self.place
        return value

    def has_foreign(self, value: Value) -> bool:
        """True if an operator on the value may run code that cannot be inspected."""
        outside = (thing for thing in value if type(thing) is Outside and thing.is_exact)
        return value >= UNKNOWN or not all(objects.is_inert(thing.object) for thing in outside)

    def collection(self, given: Value, selects: bool = False) -> Value:
        """What an operator or a built-in function can make of its operands and their items."""
        items = given | self.heap.items(given)
        if self.has_foreign(items):
            return self.unknown(given)
        self.touch(given)
        made = self.made(items | DATA)
        self.mutate(made, made)  # As `zip` does, it may nest them.
        return made | items if selects else made

    def text(self, given: Value) -> Value:
        self.collection(given)
        if any(map(is_var, exactly(given))):
            self.formats_shared.append(self.place)
        for thing in self.heap.reachable(given):
            if type(thing) is Outside and objects.own_code(type(thing.object)):
                self.findings.snapshot.is_complete &= objects.is_immutable(thing.object)
        return DATA

    def call(self, callee: Value, arguments: Arguments) -> Value:
        return union([self._call(thing, arguments) for thing in callee])

    def _call(self, callee: Hashable, arguments: Arguments) -> Value:
        match callee:
            case Closure():
                return self.enter(callee, arguments)
            case Bound():
                return self.call(callee.function, arguments.after(frozenset({callee.receiver})))
            case Method():
                return self._call_method(callee.name, frozenset({callee.receiver}), arguments)
            case Outside(is_exact=True) if callable(callee.object):
                return self.call_object(callee.object, arguments)
            case Argument() | "unknown":
                return self.unknown(arguments.together() | {callee})
            case Made() if callee.cls is Goal:
                return self.unknown(arguments.together() | {callee}, "a goal")
        return self.made(arguments.together())

    def _given(self, name: str, arguments: Arguments) -> Value:
        pairs = (
            self.heap.items(union(arguments.positional)) if name in objects.TAKES_PAIRS else EMPTY
        )
        return arguments.together() | pairs

    def _call_method(self, name: str, receiver: Value, arguments: Arguments) -> Value:
        given = self._given(name, arguments)
        if name in objects.MUTATORS:
            is_one = name in ("append", "insert", "add")
            self.mutate(receiver, given if is_one else given | self.heap.items(given))
            if is_one:
                return DATA
        if name in ("min", "max"):
            return self.made(receiver | given, Goal)
        return self._call_built_in(name, arguments.after(receiver), name in objects.SELECTORS)

    def _call_built_in(self, name: str, arguments: Arguments, selects: bool) -> Value:
        given = self._given(name, arguments)
        callees = [arguments.named.get(keyword, EMPTY) for keyword in ("key", "func")]
        if name in objects.TAKES_A_FUNCTION:
            callees.append(arguments.at(objects.TAKES_A_FUNCTION[name]))
        result = self.collection(given, selects)
        if functions := union(callees):
            items = self.heap.items(result) - functions
            results = self.call(functions, Arguments(unpacked=items))
            self.touch(results)
            result |= self.made(results) | (results if selects else EMPTY)
        return result

    def call_object(self, callee: Any, arguments: Arguments) -> Value:
        outside = self.heap.outside
        if type(callee) is MethodType and objects.role_of(callee) is not Role.PRINT:
            return self.call_object(callee.__func__, arguments.after(outside(callee.__self__)))
        if type(callee) is partial:
            named = {name: self.loaded(value) for name, value in callee.keywords.items()}
            arguments = arguments._replace(named={**named, **arguments.named})
            return self.call_object(callee.func, arguments.after(*map(self.loaded, callee.args)))
        given, name = arguments.together(), getattr(callee, "__name__", type(callee).__name__)
        match role := objects.role_of(callee):
            case Role.PYTHON:
                return self.enter(callee, arguments)
            case Role.GOAL:
                return self._make_goal(callee, name, given)
            case Role.FRESH:
                return self.made(self.call(arguments.at(0), Arguments(unpacked=LOCAL)), Goal)
            case Role.VARIABLE:
                if arguments.at(0) or "token" in arguments.named:
                    self.findings.sharing = self.findings.sharing or self.place
                return LOCAL
            case Role.VARIABLES:
                self.touch(given)
                return self.made(LOCAL)
            case Role.RECORD:
                record = self.made(given | DATA, callee)
                if not issubclass(callee, tuple):
                    self.mutate(record, self.made(DATA))  # A field's default may be a list.
                return record
            case Role.COLLECTION | Role.SELECTION:
                return self._call_built_in(name, arguments, role is Role.SELECTION)
            case Role.SCALAR:
                return self.text(given)
            case Role.TEST:
                return self._call_test(name, arguments)
            case Role.QUESTION:
                return self._ask(given)
            case Role.PRINT:
                self.impure("prints")
                self.findings.has_effects = True
                self.findings.printing.update(self.places())
                return DATA
        if name in objects.SEES_FRAME:
            raise LookupError(name)
        return self.unknown(given, f"{name}()")

    def places(self) -> list[Place]:
        """All the lines of the present expression."""
        raise NotImplementedError

    def _make_goal(self, callee: Any, name: str, given: Value) -> Value:
        self.in_goals |= given
        if isinstance(callee, Rule) or name in ("project", "aggregateo"):
            # A closure is called later, but on the variables that it has now.
            closures = {each for each in given if type(each) is Closure and each.code.co_freevars}
            catches, self.catches = self.catches, True
            self.call(frozenset(closures), Arguments(unpacked=DATA))
            self.catches = catches
        return self.made(given, Goal)

    def _call_test(self, name: str, arguments: Arguments) -> Value:
        tested = arguments.at(0)
        if name != "isinstance":
            self.test(tested, f"{name}()")
            self.refuse_local(EMPTY if name == "id" else tested)
            return DATA
        held = self.heap.reachable(arguments.at(1))
        classes = [thing.object for thing in held if type(thing) is Outside]
        if any(cls is Var for cls in classes):
            return self._ask(tested)
        self.touch(tested)
        # To walk a term, a function asks of each part whether it is a tuple or the like.
        if classes and all(objects.is_atomic(cls) for cls in classes):
            self.refuse_local(tested)
        return DATA

    def _ask(self, value: Value) -> Value:
        self.asks_about_locals |= value >= LOCAL or any(map(is_var, exactly(value)))
        if positions := {thing.position for thing in value if type(thing) is Argument}:
            self.findings.asked |= positions
            self.impure("asks whether an argument is a variable")
        return DATA

    def attribute_of(self, thing: Any, name: str, is_called: bool) -> Value:
        own = frozenset({thing})
        if type(thing) is Outside and thing.is_exact:
            if name in objects.own_code(type(thing.object)) or not objects.is_data(thing.object):
                return self._read_attribute(thing, name)
            if name not in objects.METHODS or not callable(getattr(thing.object, name, None)):
                return self._read_attribute(thing, name)
            return frozenset({Method(name, thing)})
        if type(thing) is Made and name in objects.own_code(thing.cls):
            member = self.findings.snapshot.read(getattr_static, thing.cls, name)
            if type(member) is FunctionType:
                return frozenset({Bound(self.heap.outside(member), thing)})
            return self._describe(member, own)
        if type(thing) is Argument:
            self.findings.attributes.setdefault(thing.position, set()).add(name)
            self.test(own, f".{name}") if hasattr(Var, name) else self.touch(own)
        if (
            is_called
            and name not in objects.METHODS
            and type(thing) is Made
            and thing.cls is object
        ):
            return self.unknown(own, f".{name}()")
        if name not in objects.METHODS or thing in UNKNOWN:
            return self.heap.items(own)
        return frozenset({Method(name, thing)}) | (EMPTY if is_called else self.heap.items(own))

    def _read_attribute(self, holder: Outside, name: str) -> Value:
        thing, snapshot = holder.object, self.findings.snapshot
        member = getattr_static(thing, name, MISSING)
        is_enum = isinstance(thing, EnumMeta) or (
            isinstance(thing, Enum) and name in ("name", "value")
        )
        is_stored = (
            name == "__name__" or objects.is_field(member) or not hasattr(type(member), "__get__")
        )
        if member is not MISSING and (is_stored or (is_enum and not objects.is_method(member))):
            return self.loaded(snapshot.read(getattr, thing, name))
        if objects.is_immutable(thing):
            return DATA
        snapshot.read(getattr_static, thing, name)
        if not objects.is_method(member):
            return self._describe(member, frozenset({holder}))
        if (holder, name) not in self._attributes:  # Each look-up makes another bound method.
            self._attributes[holder, name] = self.heap.outside(getattr(thing, name))
        return self._attributes[holder, name]

    def _describe(self, descriptor: Any, receiver: Value) -> Value:
        if type(descriptor) is property:
            return self.call_object(descriptor.fget, Arguments([receiver]))
        return self.unknown(receiver)
