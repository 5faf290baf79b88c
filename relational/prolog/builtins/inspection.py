"""Type tests, comparison, copying, and the variables of a term."""

from fractions import Fraction
from functools import partial

from relational.kernel import (
    NIL,
    Cell,
    Compound,
    CyclicTermError,
    Machine,
    Nil,
    Outcome,
    Struct,
    Test,
    Unify,
    cells,
    deref,
    make_list,
    spine,
    substitute,
    variant,
)
from relational.prolog.cycles import is_cyclic
from relational.prolog.errors import instantiation_error
from relational.prolog.runtime import arguments, calls
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import LOGICAL, MODED, core
from relational.prolog.runtime.listing import letters
from relational.prolog.runtime.residuals import copy_with_goals, reachable, restoring, waiting_goals
from relational.prolog.terms import NUMBERS, String, parts, struct

_standard = partial(core.test, iso=True, purity=MODED, hot=True)
_extra = partial(core.test, purity=MODED, hot=True)

core.instruction("=/2", iso=True, purity=LOGICAL, cut_free=True)(lambda module, args: Unify(*args))

core.instruction(
    "var/1 nonvar/1 atomic/1 compound/1 ground/1 ==/2 \\==/2 @</2 @>/2 @=</2 @>=/2",
    iso=True,
    purity=MODED,
    hot=True,
)(lambda module, args: Test(None, args))  # The kernel decides these in every case.
_standard("atom/1")(lambda machine, term: isinstance(deref(term), str))
_standard("number/1")(lambda machine, term: isinstance(deref(term), NUMBERS))
_standard("integer/1")(lambda machine, term: isinstance(deref(term), int))
_standard("float/1")(lambda machine, term: isinstance(deref(term), float))
_standard("callable/1")(lambda machine, term: isinstance(deref(term), (str, Compound)))
_standard("acyclic_term/1")(lambda machine, term: not is_cyclic(term))
_standard("term_variables/2")(lambda machine, term, out: machine.unify(out, make_list(cells(term))))
_extra("rational/1")(lambda machine, term: isinstance(deref(term), (int, Fraction)))
_extra("string/1")(lambda machine, term: isinstance(deref(term), String))
_extra("cyclic_term/1")(lambda machine, term: is_cyclic(term))
_extra("same_term/2")(lambda machine, a, b: _is_same(machine, deref(a), deref(b)))
_extra("?=/2")(lambda machine, a, b: not machine.trial(a, b))
_extra("=@=/2")(lambda machine, a, b: _are_variants(machine, a, b))
_extra("\\=@=/2")(lambda machine, a, b: not _are_variants(machine, a, b))
_extra("copy_term_nat/2")(lambda machine, term, out: machine.unify(out, machine.copy(term)))


@core.test("compare/3", iso=True, purity=MODED)
def compare(machine: Machine, sign: object, a: object, b: object) -> bool:
    if not arguments.is_unbound(sign):
        arguments.choice(sign, "order", ("<", "=", ">"))
    outcome = machine.compare(a, b)
    return machine.unify(sign, "<" if outcome < 0 else ">" if outcome else "=")


@core.builtin("\\=/2", stateful=True, iso=True, purity=MODED, hot=True)
def does_not_unify(database: Database, machine: Machine, a: object, b: object) -> Outcome:
    """The constraints that wake may refuse."""
    return database.user.call(("\\+", 1), [struct("=", a, b)])


@core.test("is_list/1", purity=MODED)
def is_list(machine: Machine, term: object) -> bool:
    try:
        return isinstance(spine(term)[1], Nil)
    except CyclicTermError:
        return False


def _is_same(machine: Machine, a: object, b: object) -> bool:
    return a is b if isinstance(a, Compound) else machine.compare(a, b) == 0


def _are_variants(machine: Machine, a: object, b: object) -> bool:
    """True if a renaming of variables makes the terms the same. They may be cyclic.

    The goals that wait on their variables must be the same too.
    """
    if machine.has_constraints():
        a, b = (make_list([term, *waiting_goals(machine, term)]) for term in (a, b))
    forth: dict[object, object] = {}
    back: dict[object, object] = {}
    met: set[tuple[object, object]] = set()
    stack = [(a, b)]
    while stack:
        a, b = map(deref, stack.pop())
        if isinstance(a, Cell) and isinstance(b, Cell):
            if forth.setdefault(a, b) != b or back.setdefault(b, a) != a:
                return False
        elif not (isinstance(a, Compound) and isinstance(b, Compound)):
            if machine.compare(a, b):
                return False
        elif (a, b) not in met:
            met.add((a, b))
            (name, args), (other, others) = parts(a), parts(b)
            if len(args) != len(others) or machine.compare(name, other):
                return False
            stack += zip(args, others, strict=True)
    return True


def variant_key(term: object) -> object:
    """A key that terms share if they differ only in which variables they have."""
    return variant([substitute(term, lambda cell: cell)], iso=True)  # Copying finds any cycle.


@core.test("unify_with_occurs_check/2", iso=True)
def unify_with_occurs_check(machine: Machine, a: object, b: object) -> bool:
    checks, machine.always_checks = machine.always_checks, True
    try:
        return machine.unify(a, b)
    finally:
        machine.always_checks = checks


@core.builtin("subsumes_term/2", stateful=True, iso=True)
def subsumes_term(
    database: Database, machine: Machine, general: object, specific: object
) -> Outcome:
    start = machine.mark()
    own = cells(specific)
    holds = machine.unify(general, specific)
    images = set(map(deref, own))
    machine.restore(start)
    holds = holds and len(images) == len(own) and all(isinstance(image, Cell) for image in images)
    if holds and machine.has_constraints():  # Those that wake may refuse.
        return database.user.call(("\\+", 1), [struct("\\=", general, specific)])
    return holds


@core.builtin("copy_term/2", stateful=True, iso=True, purity=MODED)
@core.builtin("duplicate_term/2", stateful=True)
def copy_term(database: Database, machine: Machine, term: object, out: object) -> Outcome:
    copy, goals = copy_with_goals(machine, term)
    return calls.call(database.user, machine, restoring(goals, copy, out))


@core.test("$waiting/2")
def waiting(machine: Machine, term: object, out: object) -> bool:
    return machine.unify(out, make_list(waiting_goals(machine, term)))


@core.test("unifiable/3", purity=MODED)
def unifiable(machine: Machine, a: object, b: object, out: object) -> bool:
    bindings = machine.trial(a, b)
    equations = [struct("=", *pair) for pair in reversed(bindings or [])]
    return bindings is not None and machine.unify(out, make_list(equations))


@core.test("numbervars/3", iso=True)
@core.test("numbervars/1,4")
def numbervars(
    machine: Machine, term: object, start: object = 0, end: object = None, options: object = NIL
) -> bool:
    number, given = arguments.integer(start), arguments.options(options, ["singletons"])
    name = arguments.atom(given.get("functor_name", "$VAR"))
    attributed = arguments.choice(given.get("attvar", "error"), "attvar", ("bind", "skip", "error"))
    names = letters(term) if arguments.boolean(given.get("singletons", "false")) else {}
    unbound = cells(term)
    if attributed != "bind" and machine.has_constraints():
        plain = [cell for cell in unbound if not reachable(machine, cell)]
        if attributed == "error" and plain != unbound:
            raise instantiation_error()
        unbound = plain
    for cell in unbound:
        is_alone = names.get(cell) == "_"
        machine.bind(cell, Struct(name, ["_" if is_alone else number]))
        number += not is_alone
    return end is None or machine.unify(end, number)


@core.test("term_singletons/2", purity=MODED)
def term_singletons(machine: Machine, term: object, out: object) -> bool:
    names = letters(term)
    return machine.unify(out, make_list([cell for cell in cells(term) if names[cell] == "_"]))
