"""Arithmetic predicates, and counting."""

import math
import operator
import sys
from functools import partial
from typing import Any

from relational.kernel import (
    Arithmetic,
    Cell,
    CyclicTermError,
    Instruction,
    Machine,
    Nil,
    Outcome,
    Solves,
    deref,
    make_list,
    spine,
)
from relational.prolog.builtins.structure import variables
from relational.prolog.errors import domain_error, evaluation_error, instantiation_error, type_error
from relational.prolog.runtime.arguments import integer, is_unbound, natural, partial_list
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.functions import integer_root
from relational.prolog.runtime.libraries import LOGICAL, MODED, core, one_of
from relational.prolog.syntax.writer import Writer
from relational.prolog.terms import match, struct

# Each comparison's name in the kernel, and its function.
COMPARISONS = {
    "<": ("<", operator.lt),
    ">": (">", operator.gt),
    "=<": ("<=", operator.le),
    ">=": (">=", operator.ge),
    "=:=": ("==", operator.eq),
    "=\\=": ("!=", operator.ne),
}


def _comparison(name: str, module: Module, args: list[Any]) -> Instruction:
    sign, holds = COMPARISONS[name]
    value = module.database.evaluator.value

    def compares(machine: Machine, a: object, b: object) -> object:
        x, y = value(a), value(b)
        is_mixed = isinstance(x, float) != isinstance(y, float)
        if is_mixed and max(abs(x), abs(y)) < sys.float_info.max:
            x, y = float(x), float(y)
        return holds(x, y)

    return Arithmetic(compares, args, sign, Solves.NOTHING, floats=True)


for _name in COMPARISONS:
    core.instruction(f"{_name}/2", iso=True, purity=MODED)(partial(_comparison, _name))


@core.instruction("is/2", iso=True, purity=MODED)
def _is(module: Module, args: list[Any]) -> Instruction:
    value = module.database.evaluator.value

    def is_(machine: Machine, result: object, expression: object) -> bool:
        return machine.unify(result, value(expression))

    return Arithmetic(is_, args, "==", Solves.LEFT, floats=True)


@core.test("succ/2", purity=MODED)
def succ(machine: Machine, before: object, after: object) -> bool:
    if is_unbound(before):
        return natural(after) > 0 and machine.unify(before, natural(after) - 1)
    return machine.unify(natural(before) + 1, after if is_unbound(after) else natural(after))


@core.test("plus/3", purity=MODED)
def plus(machine: Machine, a: object, b: object, total: object) -> bool:
    if is_unbound(total):
        return machine.unify(total, integer(a) + integer(b))
    unknown, known = (a, b) if is_unbound(a) else (b if is_unbound(b) else integer(b), a)
    return machine.unify(unknown, integer(total) - integer(known))


@core.builtin("between/3", transparent=True, purity=MODED)
def between(module: Module, machine: Machine, low: object, high: object, number: object) -> Outcome:
    first, is_endless = integer(low), deref(high) in ("inf", "infinite")
    last = math.inf if is_endless else integer(high)
    if not is_unbound(number):
        return first <= integer(number) <= last
    if is_endless:
        return module.libraries.instruction(("from_", 2), [first, number])
    return module.libraries.instruction(("between_", 3), [first, last, number])


@core.builtin("length/2", stateful=True, iso=True, purity=LOGICAL, cut_free=True)
def length(database: Database, machine: Machine, term: object, size: object) -> Outcome:
    wanted = None if is_unbound(size) else natural(size)
    known, end = partial_list(term)
    if isinstance(end, Nil):
        return machine.unify(size, len(known))
    if not isinstance(end, Cell):
        raise type_error("list", term)
    if end is deref(size):
        return False
    if wanted is None:
        return database.user.libraries.instruction(("lengths_", 3), [end, len(known), size])
    missing = wanted - len(known)
    return missing >= 0 and machine.unify(end, make_list(variables(machine, missing)))


@core.test("set_random/1", stateful=True)
def set_random(database: Database, machine: Machine, option: object) -> bool:
    generator = database.evaluator.generator
    if seed := match(option, "seed", 1):
        generator.seed(None if seed[0] == "random" else Writer().text(seed[0]))
    elif (state := match(option, "state", 1)) and isinstance(state[0], _RandomState):
        generator.setstate(state[0].value)
    else:
        raise instantiation_error() if is_unbound(option) else domain_error("random_option", option)
    return True


class _RandomState:
    def __init__(self, value: Any) -> None:
        self.value = value


@core.test("random_property/1", stateful=True)
def random_property(database: Database, machine: Machine, out: object) -> bool:
    state = _RandomState(database.evaluator.generator.getstate())
    return machine.unify(out, struct("state", state))


@core.builtin("current_arithmetic_function/1", stateful=True)
def current_arithmetic_function(database: Database, machine: Machine, head: object) -> Outcome:
    heads = [
        struct(name, *variables(machine, arity)) if arity else name
        for name, arity in database.evaluator.functions
    ]
    return one_of(machine, head, [each for each in heads if machine.trial(head, each) is not None])


@core.test("float_parts/4", purity=MODED)
def float_parts(machine: Machine, number: object, mantissa: Any, base: Any, exponent: Any) -> bool:
    if is_unbound(number):
        value = deref(mantissa)
        if not isinstance(value, (int, float)):
            raise type_error("float", value)
        radix = 2 if is_unbound(base) else integer(base)
        return machine.unify(base, radix) and machine.unify(
            number, value * float(radix) ** integer(exponent)
        )
    if not isinstance(value := deref(number), float):
        raise type_error("float", value)
    fraction, power = math.frexp(value)
    return all(map(machine.unify, (mantissa, base, exponent), (fraction, 2, power)))


@core.test("nth_integer_root_and_remainder/4", purity=MODED)
def nth_root(machine: Machine, n: object, term: object, out: object, remainder: object) -> bool:
    degree, number = integer(n), integer(term)
    if degree < 1:
        raise domain_error("not_less_than_one", degree)
    if number < 0 and degree % 2 == 0:
        raise evaluation_error("undefined")
    root = integer_root(number, degree) if number >= 0 else -integer_root(-number, degree)
    return machine.unify(out, root) and machine.unify(remainder, number - root**degree)


@core.test("$list_end/2", purity=MODED)
def list_end(machine: Machine, term: object, out: object) -> bool:
    """What a list ends with. It fails for one that has no end."""
    try:
        return machine.unify(out, spine(term)[1])
    except CyclicTermError:
        return False
