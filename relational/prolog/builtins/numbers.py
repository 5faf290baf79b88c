"""Arithmetic predicates, and counting."""

import math
import operator
from functools import partial
from itertools import count
from typing import Any

from relational.kernel import (
    NIL,
    Arithmetic,
    Cell,
    Instruction,
    Machine,
    Nil,
    Outcome,
    Pair,
    Solves,
    deref,
    spine,
)
from relational.prolog.builtins.structure import variables
from relational.prolog.errors import instantiation_error, type_error
from relational.prolog.runtime.arguments import integer, is_unbound, natural
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.evaluation import compares, is_
from relational.prolog.runtime.functions import generator
from relational.prolog.runtime.libraries import LOGICAL, MODED, attempts, core, one_of
from relational.prolog.terms import match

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
    function = partial(compares, module.database.evaluator, holds)
    return Arithmetic(function, args, sign, Solves.NOTHING)


for _name in COMPARISONS:
    core.instruction(f"{_name}/2", iso=True, purity=MODED)(partial(_comparison, _name))


@core.instruction("is/2", iso=True, purity=MODED)
def _is(module: Module, args: list[Any]) -> Instruction:
    return Arithmetic(partial(is_, module.database.evaluator), args, "==", Solves.LEFT)


@core.test("succ/2", purity=MODED)
def succ(machine: Machine, before: object, after: object) -> bool:
    if is_unbound(before):
        return natural(after) > 0 and machine.unify(before, natural(after) - 1)
    return machine.unify(natural(before) + 1, after if is_unbound(after) else natural(after))


@core.test("plus/3", purity=MODED)
def plus(machine: Machine, a: object, b: object, total: object) -> bool:
    if is_unbound(total):
        return machine.unify(total, integer(a) + integer(b))
    unknown, known = (a, b) if is_unbound(a) else (b, a)
    return machine.unify(unknown, integer(total) - integer(known))


@core.builtin("between/3", purity=MODED)
def between(machine: Machine, low: object, high: object, number: object) -> Outcome:
    first, is_endless = integer(low), deref(high) in ("inf", "infinite")
    last = math.inf if is_endless else integer(high)
    if not is_unbound(number):
        return first <= integer(number) <= last
    return one_of(machine, number, count(first) if is_endless else range(first, int(last) + 1))


@core.builtin("length/2", stateful=True, iso=True, purity=LOGICAL, cut_free=True)
def length(database: Database, machine: Machine, term: object, size: object) -> Outcome:
    wanted = None if is_unbound(size) else natural(size)
    known, end = spine(term)
    if isinstance(end, Nil):
        return machine.unify(size, len(known))
    if not isinstance(end, Cell):
        raise type_error("list", term)
    if end is deref(size):
        return False

    def extend(total: int) -> bool:
        rest: object = NIL
        for cell in reversed(variables(database, machine, total - len(known))):
            rest = Pair(cell, rest)
        return machine.unify(end, rest) and machine.unify(size, total)

    if wanted is None:
        return attempts(machine, extend, count(len(known)))
    return wanted >= len(known) and extend(wanted)


@core.test("set_random/1")
def set_random(machine: Machine, option: object) -> bool:
    if is_unbound(option):
        raise instantiation_error()
    if seed := match(option, "seed", 1):
        generator.seed(None if seed[0] == "random" else repr(seed[0]))
    return True
