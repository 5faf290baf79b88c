"""What directives call: declarations, operators, flags and libraries."""

from collections.abc import Iterator
from importlib import import_module

from relational.kernel import Machine, Nil, Outcome, Pair, deref
from relational.prolog.errors import domain_error, existence_error, permission_error, shown
from relational.prolog.runtime import arguments, functions
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import FOLDER, core, one_of
from relational.prolog.syntax.operators import TYPES
from relational.prolog.syntax.reader import TEXT_FORMS
from relational.prolog.terms import match, operands, struct

# The libraries whose predicates, as far as we have them, are there without being asked for.
_AUTOLOADED = """aggregate apply apply_macros assoc backcomp between ctypes debug dialect dif
    edinburgh error gensym heaps listing lists main occurs option ordsets pairs plunit quintus
    random rbtrees readutil solution_sequences sort statistics strings system tabling terms time
    ugraphs when writef yall"""
_FLAG_VALUES = {
    "double_quotes": TEXT_FORMS,
    "iso": ("false",),
    **dict.fromkeys(["float_overflow", "float_undefined", "float_zero_div"], ("error",)),
    "occurs_check": ("false", "true"),
    "prefer_rationals": ("false", "true"),
    "unknown": ("error", "fail"),
}


def listed(term: object) -> Iterator[object]:
    """The things that a declaration names, in a list or with commas between them."""
    for each in operands(arguments.unqualified(term), ","):
        if isinstance(each, (Pair, Nil)):
            yield from arguments.items(each)
        elif options := match(each, "as", 2):
            yield from listed(options[0])
        else:
            yield each


@core.test("dynamic/1", stateful=True, iso=True)
@core.test("thread_local/1", stateful=True)
def dynamic(database: Database, machine: Machine, term: object) -> bool:
    for each in listed(term):
        database.define(arguments.predicate_key(each)).is_dynamic = True
    return True


@core.test("discontiguous/1", stateful=True, iso=True)
def discontiguous(database: Database, machine: Machine, term: object) -> bool:
    return all(database.define(arguments.predicate_key(each)) for each in listed(term))


@core.test("multifile/1", stateful=True, iso=True)
def multifile(database: Database, machine: Machine, term: object) -> bool:
    for each in listed(term):
        database.define(arguments.predicate_key(each)).is_multifile = True
    return True


@core.test("module/2", stateful=True)
def module(database: Database, machine: Machine, name: object, exports: object) -> bool:
    database.modules.add(arguments.atom(name))
    declared = (match(each, "op", 3) for each in arguments.items(exports))
    return all(op(database, machine, *args) for args in declared if args)


@core.test("use_module/1,2 ensure_loaded/1 autoload/1,2", stateful=True)
def use_module(
    database: Database, machine: Machine, source: object, imports: object = None
) -> bool:
    inner = match(source, "library", 1)
    name = "_".join(map(arguments.atom, operands(inner[0], "/"))) if inner else ""
    name = name.removeprefix("clp_")  # SWI-Prolog finds `clpfd` in its folder `clp` too.
    if name.isidentifier() and name[0] != "_" and (FOLDER / f"{name}.py").is_file():
        database.libraries.use(import_module(f"relational.prolog.library.{name}").library)
    elif name not in _AUTOLOADED.split():
        cause = "is not supported" if inner else "can be loaded only by a directive of its own"
        raise existence_error("source_sink", source, f"{shown(source)} {cause}.")
    return True


@core.test("op/3", stateful=True, iso=True)
def op(database: Database, machine: Machine, priority: object, kind: object, names: object) -> bool:
    if not 0 <= arguments.integer(priority) <= 1200:
        raise domain_error("operator_priority", priority)
    if arguments.atom(kind) not in TYPES:
        raise domain_error("operator_specifier", kind)
    for name in arguments.items(names) if isinstance(deref(names), (Pair, Nil)) else [names]:
        name = arguments.atom(arguments.unqualified(name))
        if name == ",":
            raise permission_error("modify", "operator", name)
        database.syntax.operators.add(arguments.integer(priority), arguments.atom(kind), name)
    return True


@core.builtin("current_op/3", stateful=True, iso=True)
def current_op(database: Database, machine: Machine, *args: object) -> Outcome:
    found = [struct("op", it.priority, it.type, name) for name, it in database.syntax.operators]
    return one_of(machine, struct("op", *args), found)


@core.test("set_prolog_flag/2", stateful=True, iso=True)
def set_prolog_flag(database: Database, machine: Machine, flag: object, value: object) -> bool:
    name, value = arguments.atom(flag), machine.copy(value)
    if name in _FLAG_VALUES and arguments.atom(value) not in _FLAG_VALUES[name]:
        raise domain_error(name, value)
    database.flags[name] = arguments.natural(value) if name == "stack_limit" else value
    if name == "double_quotes":
        database.syntax.double_quotes = arguments.atom(value)
    elif name == "occurs_check":
        machine.always_checks = value == "true"
    elif name == "prefer_rationals":
        functions.install(database.evaluator, value == "true")
    return True


@core.builtin("current_prolog_flag/2", stateful=True, iso=True)
def current_prolog_flag(database: Database, machine: Machine, *args: object) -> Outcome:
    return one_of(machine, struct("-", *args), [struct("-", *it) for it in database.flags.items()])


@core.test(
    """style_check/1 meta_predicate/1 module_transparent/1 public/1 volatile/1 encoding/1 mode/1
    det/1 index/1 set_prolog_stack/2 garbage_collect/0 garbage_collect_atoms/0 trim_stacks/0
    set_stream/2 prompt1/1 trace/0 notrace/0 nodebug/0,1 debug/0,1,3"""
)
def advice(machine: Machine, *args: object) -> bool:
    """These tune or watch SWI-Prolog, and change no answer."""
    return True
