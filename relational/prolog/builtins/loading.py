"""Loading files and libraries, in a directive or at run time; imports and exports."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from relational.kernel import NIL, Cell, Machine, Nil, Outcome, Pair, Struct, deref, make_list
from relational.prolog.builtins.declarations import op
from relational.prolog.errors import (
    PrologError,
    UnsupportedError,
    domain_error,
    existence_error,
    shown,
    shown_key,
    type_error,
)
from relational.prolog.runtime import arguments, calls, lambdas
from relational.prolog.runtime.database import STYLE_CHECKS, Database, Module
from relational.prolog.runtime.libraries import (
    AUTOLOADED,
    core,
    is_library_name,
    one_of,
    optional_libraries,
)
from relational.prolog.runtime.loading import Loader, import_all, import_one, warn
from relational.prolog.runtime.sources import located, modified
from relational.prolog.terms import Key, indicator, match, operands, parts, struct, unqualified

# These libraries are languages of their own, so nothing after them in a file could be read.
_LANGUAGES = {"chr": "CHR", "clpr": "CLP(R)", "clpq": "CLP(Q)", "clpb": "CLP(B)"}
# The checks of SWI-Prolog that we never make.
_OTHER_CHECKS = ("no_effect", "var_branches", "charset", "atom", "string", "dollar")


def _files(caller: Module, term: object) -> Iterator[tuple[Module, object]]:
    module, term = caller.stripped(term)
    for each in arguments.items(term) if isinstance(term, (Pair, Nil)) else [term]:
        yield module.stripped(each)


def _library_name(source: object) -> str:
    name = "_".join(map(arguments.atom, operands(parts(source)[1][0], "/")))
    return name.removeprefix("clp_")  # SWI-Prolog finds `clpfd` in its folder `clp` too.


def _is_file(database: Database, name: object) -> bool:
    try:
        return located(database, name).is_file()
    except PrologError:
        return False


def _library(module: Module, source: object) -> Module:
    """Make a library's predicates known. They belong to no module, so this one is empty."""
    name = _library_name(source)
    module.database.lambda_callers.update(lambdas.MADE_KNOWN.get(name, "").split())
    if name in optional_libraries():
        module.use(import_module(f"relational.prolog.library.{name}").library)
    elif name in _LANGUAGES:
        ball = existence_error("source_sink", source).ball
        raise UnsupportedError(ball, f"{_LANGUAGES[name]} is not supported: {shown(source)}.")
    elif name not in AUTOLOADED:
        raise existence_error("source_sink", source, f"{shown(source)} is not supported.")
    return module.database.module("library")


def _load(module: Module, name: object, imports: object, is_forced: bool = False) -> Module:
    """Load a file unless it is loaded and has not changed, and import from it."""
    database = module.database
    if match(name, "library", 1) and not _is_file(database, name):
        _import(module, other := _library(module, name), imports)
        return other
    path = located(database, name)
    source = database.sources.get(path.resolve())
    if source is not None:
        is_open = any(source is other for other in database.loading)
        if is_open or (source.modified == modified(path) and not is_forced):
            _import(module, source.module if source.module.file == source.path else module, imports)
            return source.module
    loader = Loader(module, path)
    _import(module, other := loader.load(), imports)
    loader.initialize()
    return other


def _wanted(other: Module, imports: object) -> Iterator[object]:
    """The items of an import list, which may be given as `all` or `except(List)`."""
    if deref(imports) != "all" and not match(imports, "except", 1):
        yield from arguments.items(imports)
        return
    exceptions = arguments.items((parts(imports)[1] or [NIL])[0])
    named = [(match(each, "as", 2) or [each])[0] for each in exceptions]
    left_out = [arguments.predicate_key(each) for each in named if not match(each, "op", 3)]
    yield from (indicator(key) for key in other.exports if key not in left_out)
    yield from (each for each in exceptions if match(each, "as", 2))
    yield from (
        own for own in other.operators if not any(_covers(each, own) for each in exceptions)
    )


def _covers(item: object, operator: object) -> bool:
    """True if an item of an import list is a pattern `op(P, T, Name)` that fits an operator."""
    pattern = match(item, "op", 3)
    pairs = zip(pattern or [], parts(operator)[1], strict=False)
    return bool(pattern) and all(isinstance(wanted, Cell) or wanted == own for wanted, own in pairs)


def _import(module: Module, other: Module, imports: object) -> None:
    if deref(imports) == "all" or other is module:
        import_all(module, other)
        return
    for each in _wanted(other, imports):
        if match(each, "op", 3):
            for operator in filter(partial(_covers, each), other.operators):
                module.syntax.operators.add(*parts(operator)[1])
        elif sides := match(each, "as", 2):
            _alias(module, other, arguments.predicate_key(sides[0]), arguments.atom(sides[1]))
        elif other.file is not None:
            if (key := arguments.predicate_key(each)) not in other.exports:
                warn(module, f"{other.name} does not export {shown_key(key)}.")
            import_one(module, other, key)


def _alias(module: Module, other: Module, key: Key, name: str) -> None:
    args: list[object] = [Cell() for _ in range(key[1])]
    head, goal = (Struct(each, args) if args else each for each in (name, key[0]))
    predicate = module.define((name, key[1]))
    predicate.clear()
    predicate.meta = other.home(key).predicate(key).meta
    module.add(predicate, struct(":-", head, struct(":", other.name, goal)))


@core.test("use_module/1,2 autoload/1,2 ensure_loaded/1", transparent=True)
def use_module(caller: Module, machine: Machine, files: object, imports: object = "all") -> bool:
    for module, name in _files(caller, files):
        _load(module, name, imports)
    return True


@core.test("consult/1 reconsult/1 load_files/1", transparent=True)
def consult(caller: Module, machine: Machine, files: object) -> bool:
    for module, name in _files(caller, files):
        _load(module, name, "all", is_forced=True)
    return True


@core.test("[|]/2", transparent=True)
def consult_list(caller: Module, machine: Machine, first: object, rest: object) -> bool:
    return consult(caller, machine, make_list([first], rest))


@core.test("exists_source/1", stateful=True)
def exists_source(database: Database, machine: Machine, name: object) -> bool:
    is_ours = match(name, "library", 1) and is_library_name(_library_name(name))
    return bool(is_ours) or _is_file(database, name)


@core.test("reexport/1,2", transparent=True)
def reexport(caller: Module, machine: Machine, files: object, imports: object = "all") -> bool:
    for module, name in _files(caller, files):
        for each in _wanted(_load(module, name, imports), imports):
            if sides := match(each, "as", 2):
                each = struct("/", sides[1], arguments.predicate_key(sides[0])[1])
            export(module, machine, each)
    return True


@core.test("export/1", transparent=True)
def export(caller: Module, machine: Machine, term: object) -> bool:
    module, term = caller.stripped(term)
    for each in operands(term, ","):
        if args := match(each, "op", 3):
            op(module.database, machine, args[0], args[1], struct(":", module.name, args[2]))
            names = arguments.items(args[2]) if isinstance(args[2], (Pair, Nil)) else args[2:]
            module.operators += [struct("op", *args[:2], unqualified(n)[1]) for n in names]
        else:
            module.exports.append(arguments.predicate_key(each))
    return True


@core.test("import/1", transparent=True)
def import_(module: Module, machine: Machine, term: object) -> bool:
    other, term = module.stripped(term)
    import_one(module, other, arguments.predicate_key(term))
    return True


@core.builtin("initialization/1", transparent=True, iso=True, meta="0")
@core.builtin("initialization/2", transparent=True, meta="0+")
def initialization(
    module: Module, machine: Machine, goal: object, when: object = "after_load"
) -> Outcome:
    database, when = module.database, arguments.atom(when)
    if when not in ("now", "after_load", "program", "main", "restore_state", "prepare_state"):
        raise domain_error("initialization_type", when)
    if when == "main":
        database.main = machine.copy(struct(":", module.name, goal))
    elif when == "now" or (when == "after_load" and not database.loading):
        return calls.call(module, machine, struct("once", goal))
    elif when in ("after_load", "program") and database.loading:
        source = database.loading[0 if when == "program" else -1]
        if module is not source.module:
            goal = struct(":", module.name, goal)
        source.goals.append((database.loading[-1].origin, machine.copy(goal)))
    return True


@core.test("style_check/1", stateful=True)
def style_check(database: Database, machine: Machine, term: object) -> bool:
    sign, args = parts(term)
    if isinstance(deref(term), (Pair, Nil)):
        return all(map(partial(style_check, database, machine), arguments.items(term)))
    if sign not in ("+", "-", "?") or len(args) != 1:
        raise type_error("+|-|?(Flag)", term)
    if (name := arguments.atom(args[0])) not in (*STYLE_CHECKS, *_OTHER_CHECKS):
        raise domain_error("style_name", name)
    checks = database.loading[-1].checks if database.loading else database.checks
    if sign != "?":
        (checks.add if sign == "+" else checks.discard)(name)
    return sign != "?" or name in checks


@core.builtin("prolog_load_context/2", stateful=True)
def prolog_load_context(database: Database, machine: Machine, key: object, out: object) -> Outcome:
    if deref(key) in ("stream", "term", "term_position"):
        raise domain_error("supported_key", key)
    found: dict[str, object] = {"module": database.source_module.name}
    if database.loading:
        source = database.loading[-1]
        path = source.path.resolve()
        names = [struct("=", *pair) for pair in source.origin.names.items()]
        found |= {"source": str(path), "file": str(path), "directory": str(path.parent)}
        found |= {"dialect": "swi", "variable_names": machine.copy(make_list(names))}
    return one_of(machine, struct("-", key, out), [struct("-", *pair) for pair in found.items()])


@core.test("source_location/2", stateful=True)
def source_location(database: Database, machine: Machine, file: object, line: object) -> bool:
    if not database.loading:
        return False
    name, _, number = database.loading[-1].origin.place.rpartition(":")
    return machine.unify(file, str(Path(name).resolve())) and machine.unify(line, int(number))


@core.builtin("source_file/1", stateful=True)
def source_file(database: Database, machine: Machine, file: object) -> Outcome:
    return one_of(machine, file, list(map(str, database.sources)))


@core.builtin("current_module/1", stateful=True)
def current_module(database: Database, machine: Machine, name: object) -> Outcome:
    return one_of(machine, name, list(database.modules))


@core.builtin("module_property/2", stateful=True)
def module_property(database: Database, machine: Machine, name: object, out: object) -> Outcome:
    found = []
    for module in database.modules.values():
        own = [
            struct("class", "user"),
            struct("exports", make_list([*map(indicator, module.exports)])),
            struct("exported_operators", make_list(module.operators)),
        ]
        if module.file is not None:
            own.append(struct("file", str(module.file.resolve())))
        found += [struct("-", module.name, each) for each in own]
    return one_of(machine, struct("-", name, out), found)


@core.test("import_module/2", stateful=True)
def parent_module(database: Database, machine: Machine, name: object, out: object) -> bool:
    module = database.module(name)
    parent = module.parent.name if module.parent else "system"
    return module.name != "system" and machine.unify(out, parent)


@core.test("context_module/1", transparent=True)
def context_module(module: Module, machine: Machine, out: object) -> bool:
    return machine.unify(out, module.name)


@core.test("strip_module/3", transparent=True)
def strip_module(module: Module, machine: Machine, term: object, out: object, bare: object) -> bool:
    name, term = unqualified(term, module.name)
    return machine.unify(out, name) and machine.unify(bare, term)


@core.test("$set_source_module/1", stateful=True)
def set_source_module(database: Database, machine: Machine, term: object) -> bool:
    """A module that is new inherits from the one that was being loaded."""
    if (name := arguments.atom(term)) not in database.modules:
        database.modules[name] = Module(database, name, database.source_module)
    if database.loading:
        database.loading[-1].module = database.modules[name]
    return True
