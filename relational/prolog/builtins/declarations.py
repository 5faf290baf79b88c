"""What directives declare: the properties of predicates, operators and flags."""

import sys
from collections.abc import Collection, Iterator

from relational.kernel import Call, Cell, Machine, Nil, Outcome, Pair, Procedure, Struct, deref
from relational.prolog.errors import domain_error, permission_error, type_error
from relational.prolog.runtime import arguments, compiler, flags
from relational.prolog.runtime.database import Database, Module
from relational.prolog.runtime.libraries import core, one_of
from relational.prolog.runtime.loading import define
from relational.prolog.runtime.predicates import Predicate
from relational.prolog.syntax.operators import TYPES
from relational.prolog.terms import match, operands, struct

# With one thread, and tables that look at every dynamic predicate, these change nothing.
_DYNAMIC_OPTIONS = ("incremental", "opaque", "volatile", "local", "shared", "private")
_MODES = (*range(10), ":", "^", "//", "+", "-", "?", "*", "@", "++", "--")


def declared(
    caller: Module, term: object, allowed: Collection[str] = ()
) -> Iterator[tuple[Module, object, list[object]]]:
    """Each thing that a declaration names, with its module and the options that follow `as`."""
    module, term = caller.stripped(term)
    if isinstance(term, (Pair, Nil)) or match(term, ",", 2):
        for each in operands(term, ",") if isinstance(term, Struct) else arguments.items(term):
            yield from declared(module, each, allowed)
    elif sides := match(term, "as", 2):
        options = list(operands(sides[1], ","))
        for option in options:
            if option not in allowed:
                raise domain_error("supported_option", option)
        for module, each, inner in declared(module, sides[0], allowed):  # noqa: B020
            yield module, each, inner + options
    else:
        yield module, term, []


def _predicates(caller: Module, term: object, allowed: Collection[str] = ()) -> Iterator[Predicate]:
    for module, each, _ in declared(caller, term, allowed):
        predicate = define(module, arguments.predicate_key(each))
        if predicate.file is None and module.database.loading:
            predicate.file = module.database.loading[-1].path
        yield predicate


@core.test("dynamic/1", transparent=True, iso=True)
@core.test("thread_local/1", transparent=True)
def dynamic(module: Module, machine: Machine, term: object) -> bool:
    for predicate in _predicates(module, term, _DYNAMIC_OPTIONS):
        predicate.is_dynamic = True
    return True


@core.test("discontiguous/1", transparent=True, iso=True)
def discontiguous(module: Module, machine: Machine, term: object) -> bool:
    for predicate in _predicates(module, term):
        predicate.is_discontiguous = True
    return True


@core.test("multifile/1", transparent=True, iso=True)
def multifile(module: Module, machine: Machine, term: object) -> bool:
    for predicate in _predicates(module, term):
        predicate.is_multifile = True
    return True


@core.test("non_terminal/1", transparent=True)
def non_terminal(caller: Module, machine: Machine, term: object) -> bool:
    for module, each, _ in declared(caller, term):
        module.predicate(arguments.predicate_key(each)).is_non_terminal = True
    return True


@core.test("meta_predicate/1", transparent=True)
def meta_predicate(caller: Module, machine: Machine, term: object) -> bool:
    for module, head, _ in declared(caller, term):
        key, args = arguments.goal(head)
        modes = list(map(deref, args))
        for mode in modes:
            if mode not in _MODES:
                raise domain_error("meta_argument_specifier", mode)
        module.declare_meta(key, modes)
    return True


@core.test("module_transparent/1", transparent=True)
def module_transparent(module: Module, machine: Machine, term: object) -> bool:
    """In a program with no modules, every predicate is as good as transparent."""
    if any(home.name != "user" for home, _, _ in declared(module, term)):
        problem = permission_error("declare", "module_transparent", term)
        problem.message = "module_transparent is not supported in a module. Use meta_predicate."
        raise problem
    return True


@core.test("det/1", transparent=True)
def det(module: Module, machine: Machine, term: object) -> bool:
    for predicate in _predicates(module, term):
        home = module.database.modules[predicate.module]
        home.wrap(predicate, "det")
        head: list[object] = [Cell() for _ in range(predicate.key[1])]
        goal = struct("$clauses", predicate.procedure, Struct("", head))
        body = struct("deterministic_", goal, predicate.indicator, "property")
        predicate.entry.add(compiler.compile_rule(head, body, home.libraries))
    return True


@core.builtin("$clauses/2")
def call_clauses(machine: Machine, procedure: Procedure, args: Struct) -> Outcome:
    """Call the clauses of a predicate that is wrapped."""
    return Call(procedure, list(args.args))


# Whoever asks, operators and flags are those of the module being loaded, or else of `user`.
@core.test("op/3", stateful=True, iso=True)
def op(database: Database, machine: Machine, priority: object, kind: object, names: object) -> bool:
    kind, priority = arguments.atom(kind), arguments.integer(priority)
    if kind not in TYPES:
        raise domain_error("operator_specifier", kind)
    if not 0 <= priority <= 1200:
        raise domain_error("operator_priority", priority)
    outer, names = database.source_module.stripped(names)
    for each in [names] if isinstance(names, str) else arguments.items(names):
        module, name = outer.stripped(each)
        if (name := arguments.atom(name)) == ",":
            raise permission_error("modify", "operator", name)
        if name == "|" and (len(kind) != 3 or 0 < priority <= 1000):
            raise permission_error("create", "operator", name)
        # Every module sees the operators of `user`.
        is_global = module.name in ("user", "system")
        for other in database.modules.values() if is_global else [module]:
            other.syntax.operators.add(priority, kind, name)
    return True


@core.builtin("current_op/3", stateful=True, iso=True)
def current_op(
    database: Database, machine: Machine, priority: object, kind: object, name: object
) -> Outcome:
    module, name = database.source_module.stripped(name)
    if not isinstance(name, (Cell, str, Nil)):
        raise type_error("atom", name)
    if not arguments.is_unbound(priority) and arguments.integer(priority) not in range(1201):
        raise domain_error("operator_priority", priority)
    if not arguments.is_unbound(kind) and arguments.atom(kind) not in TYPES:
        raise domain_error("operator_specifier", kind)
    found = [
        struct("op", operator.priority, operator.type, own)
        for own, operator in module.syntax.operators
        if own == name or isinstance(name, Cell)
    ]
    return one_of(machine, struct("op", priority, kind, name), found)


@core.test("set_prolog_flag/2", stateful=True, iso=True)
def set_prolog_flag(database: Database, machine: Machine, flag: object, term: object) -> bool:
    module, flag = database.source_module.stripped(flag)
    name = arguments.atom(flag)
    value = flags.checked(name, machine.copy(term))
    if name in ("double_quotes", "back_quotes"):
        setattr(module.syntax, name, value)
    elif name == "unknown":
        module.unknown = value
    else:
        database.flags[name] = value
    if name == "occurs_check":
        machine.always_checks = value == "true"
    elif name == "stack_limit":
        machine.memory_limit = min(arguments.integer(value), sys.maxsize)
    elif name == "prefer_rationals":
        database.evaluator.prefer_rationals(value == "true")
    return True


@core.builtin("current_prolog_flag/2", stateful=True, iso=True)
def current_prolog_flag(
    database: Database, machine: Machine, flag: object, value: object
) -> Outcome:
    module, flag = database.source_module.stripped(flag)
    values = database.flags | {
        "double_quotes": module.syntax.double_quotes,
        "back_quotes": module.syntax.back_quotes,
        "unknown": module.unknown or database.user.unknown or "error",
    }
    names = values if isinstance(flag, Cell) else values.keys() & [arguments.atom(flag)]
    found = [struct("-", name, values[name]) for name in names]
    return one_of(machine, struct("-", flag, value), found)


@core.test(
    """public/1 volatile/1 encoding/1 mode/1 index/1 require/1 license/1,2 garbage_collect/0
    garbage_collect_atoms/0 trim_stacks/0 prompt1/1 notrace/0 nodebug/0 debug/0"""
)
def advice(machine: Machine, *args: object) -> bool:
    """These tune or watch SWI-Prolog, and change no answer."""
    return True


@core.test("trace/0", stateful=True)
def trace(database: Database, machine: Machine) -> bool:
    database.warn("warning: trace/0 does nothing in a program. In the REPL, type: trace QUERY")
    return True
