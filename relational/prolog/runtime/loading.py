"""Consulting a file: its clauses, its grammar rules and its directives."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from relational.kernel import Cell, make_list
from relational.prolog.errors import (
    HaltError,
    LoadError,
    PrologError,
    UnsupportedError,
    existence_error,
    permission_error,
    shown,
    shown_key,
)
from relational.prolog.runtime import arguments, lambdas, rules, running
from relational.prolog.runtime.database import Module, Source, is_protected
from relational.prolog.runtime.grammar import translated
from relational.prolog.runtime.predicates import Origin, Predicate
from relational.prolog.runtime.sources import located, modified, read_file, with_suffix
from relational.prolog.syntax.reader import NO_DICTS, Reader
from relational.prolog.terms import Key, indicator, match, parts, struct

# Past this many, more syntax errors are likely to be echoes of the first, or not Prolog at all.
_MAX_ERRORS = 10
_HOOKS = [(name, arity) for name in ("term_expansion", "goal_expansion") for arity in (2, 4)]
# These are multifile without being declared so.
_MULTIFILE = {*_HOOKS, ("file_search_path", 2), ("message_hook", 3), ("portray", 1)}


def warn(module: Module, cause: object) -> None:
    """Give a warning, with the place that loading has reached."""
    loading = module.database.loading
    place = f"{loading[-1].origin.place}: " if loading else ""
    module.database.warn(f"{place}warning: {cause}")


def define(module: Module, key: Key) -> Predicate:
    """The module's own predicate, with a warning if that hides one that it imports."""
    if key in module.imports:
        warn(module, f"{shown_key(key)} hides the one imported from {module.imports[key].name}.")
    return module.define(key)


def import_all(module: Module, other: Module) -> None:
    """Bring in all that another module exports."""
    if other is not module:
        for operator in other.operators:
            module.syntax.operators.add(*parts(operator)[1])
        for key in other.exports:
            import_one(module, other, key)


def import_one(module: Module, other: Module, key: Key) -> None:
    """As in SWI-Prolog, a name that is taken keeps its meaning."""
    home, present = other.home(key), module.home(key)
    if home in (module, present):
        return
    if present is module and not module.local(key):
        module.imports[key] = home
        module.database.forget(key)
    else:
        cause = f"is not imported from {home.name}, as {present.name} has one already"
        warn(module, f"{shown_key(key)} {cause}.")


class Loader:
    """Loads one file into a module, with those that it includes."""

    def __init__(
        self, module: Module, path: Path, on_query: Callable[[str], object] | None = None
    ) -> None:
        self.database = database = module.database
        self.path = path = with_suffix(path)
        self.on_query = on_query
        checks = set(database.loading[-1].checks if database.loading else database.checks)
        origin = Origin(f"{path}:1", {}, path)
        self.source = Source(path, module, origin, checks, modified(path))
        self._reading: list[Path] = []
        # For each `:- if` that is open: whether its branch is taken, and whether any has been.
        self._conditions: list[tuple[bool, bool]] = []
        # The predicates that have clauses so far, each with the place of the first.
        self._seen: dict[Predicate, str] = {}
        self._scattered: set[Predicate] = set()
        self._current: Predicate | None = None
        self._is_grammar_rule = self._has_ended = False

    def load(self, text: str | None = None) -> Module:
        """Load the file, or `text` in its place, and give the module that its clauses went to."""
        database, source = self.database, self.source
        text = read_file(self.path) if text is None else text
        former = self._unload()
        database.sources[self.path.resolve()] = source
        database.loading.append(source)
        try:
            self._mark("begin_of_file")
            self._read(self.path, text)
            self._mark("end_of_file")
            self._finish(former)
        finally:
            database.loading.pop()
        return source.module

    def initialize(self) -> None:
        """Run the goals of `initialization/1`."""
        for origin, goal in self.source.goals:
            self.source.origin = origin
            with self._warning():
                self._run(goal)

    def _unload(self) -> list[Predicate]:
        """Take out the clauses of the file's last loading, and list their predicates."""
        earlier = self.database.sources.get(self.path.resolve())
        if earlier is None:
            return []
        former = []
        for predicate in self.database.predicates():
            is_own = predicate.file == earlier.path and not _is_shared(predicate)
            for clause in predicate.procedure.clauses():
                origin = clause.source.source
                is_from_file = isinstance(origin, Origin) and origin.file == earlier.path
                if is_from_file or (is_own and not predicate.is_dynamic):
                    predicate.procedure.erase(clause)
            if is_own:
                predicate.unwrap()
                predicate.file, predicate.is_single_sided = self.path, False
                former.append(predicate)
        self.database.derived.clear()
        return former

    def _finish(self, former: list[Predicate]) -> None:
        modules, module = self.database.modules, self.source.module
        if self._conditions:
            warn(module, "an :- if has no :- endif.")
        for predicate in former:
            if not (predicate.procedure.count or predicate.is_dynamic):
                modules[predicate.module].undefine(predicate)
        for key in module.exports if module.file == self.path else []:
            if not (module.defined(key) or module.libraries.offers(key)):
                cause = f"{shown_key(key)} is exported, but not defined."
                self.database.warn(f"{self.path}: warning: {cause}")

    def _read(self, path: Path, text: str) -> None:
        text = re.sub(r"\r\n?", "\n", f"%{text}" if text.startswith("#!") else text)
        reader = Reader(text, self.source.module.syntax, Cell, str(path))
        self._reading.append(path.resolve())
        errors: list[str] = []
        while len(errors) < _MAX_ERRORS and not self._has_ended:
            reader.syntax = self.source.module.syntax
            try:
                term = reader.read()
            except PrologError as problem:
                if self._is_active():
                    errors.append(str(problem))
                    if NO_DICTS in str(problem):
                        break
                continue
            if term is None or term == "end_of_file":
                break
            self.source.origin = Origin(reader.place(), reader.variables, self.path)
            with self._warning():
                if not self._is_conditional(term) and self._is_active():
                    self._take(term, reader)
        self._reading.pop()
        self._has_ended = False
        if errors:
            raise LoadError("\n".join(errors))

    @contextmanager
    def _warning(self) -> Iterator[None]:
        """Turn an error into a warning, so that loading goes on, as it does in SWI-Prolog."""
        place = self.source.origin.place
        try:
            yield
        except (HaltError, LoadError):
            raise
        except UnsupportedError as problem:
            raise LoadError(f"{place}: {problem}") from None
        except PrologError as problem:
            problem.place = "" if problem.place == place else problem.place
            self.database.warn(f"{place}: warning: {problem}")
        except RecursionError as problem:
            raise LoadError(f"{place}: this is nested too deeply: {problem}.") from None

    def _is_active(self) -> bool:
        return all(is_taken for is_taken, _ in self._conditions)

    def _is_conditional(self, term: object) -> bool:
        name, args = parts((match(term, ":-", 1) or [None])[0])
        if (name, len(args)) not in (("if", 1), ("elif", 1), ("else", 0), ("endif", 0)):
            return False
        if name != "if" and not self._conditions:
            raise existence_error("directive", "if", f":- {name} has no :- if before it.")
        was_taken = name != "if" and self._conditions.pop()[1]
        if name != "endif":
            is_open = self._is_active() and not was_taken
            self._conditions.append((False, was_taken))
            if is_open and (not args or self._solve(args[0]) is not None):
                self._conditions[-1] = (True, True)
        return True

    def _take(self, term: object, reader: Reader) -> None:
        if self.on_query and match(term, "?-", 1):
            self.on_query(reader.text[reader.start : reader.end])
            return
        if "singleton" in self.source.checks and _directive(term) is None:
            names = [name for name in reader.singletons() if not name.startswith("_")]
            if names:
                cure = "Check the spelling, or start the name with _"
                warn(self.source.module, f"singleton variables: {', '.join(names)}. {cure}.")
        terms = self._expanded(term)
        if ">>" in self.database.lambda_callers and ">>" in reader.text[reader.start : reader.end]:
            terms = [*map(self._with_compiled_lambdas, terms)]
        self._store(terms)

    def _with_compiled_lambdas(self, term: object) -> object:
        term, lost = lambdas.compiled(term, self.source.module)
        variables = self.source.origin.names
        if names := ",".join(name for name in variables if variables[name] in lost):
            cause = f"a lambda does not share {names} with its clause, since it is compiled"
            warn(self.source.module, f"{cause}. Write {{{names}}}/[...]>>Goal.")
        return term

    def _mark(self, mark: str) -> None:
        """Offer `term_expansion/2` the beginning or the end of the file."""
        with self._warning():
            self._store([term for term in self._expanded(mark) if term != mark])

    def _store(self, terms: list[object]) -> None:
        for term in terms:
            if (goal := _directive(term)) is not None:
                self._obey(goal)
            elif term == "end_of_file":
                self._has_ended = True
            else:
                self._add(term)

    def _expanded(self, term: object) -> list[object]:
        self._is_grammar_rule = bool(match(term, "-->", 2))
        modules = self.source.module, self.database.module("system")
        if self.database.names.isdisjoint(_HOOKS) or not any(
            module.defined(hook) for module in modules for hook in _HOOKS
        ):
            return [translated(term)]
        out, names = Cell(), self.source.origin.names
        goal = struct(":", "library", struct("expanded_", term, out))
        terms, copies = parts(self._solve(goal, struct("-", out, make_list([*names.values()]))))[1]
        pairs = zip(names, arguments.items(copies), strict=True)
        names = {name: cell for name, cell in pairs if isinstance(cell, Cell)}
        self.source.origin = self.source.origin._replace(names=names)
        return arguments.items(terms)

    def _add(self, term: object) -> None:
        outer, term = self.source.module.stripped(term)
        single_sided = match(term, "=>", 2)
        module, source = outer.rule(rules.single_sided(*single_sided) if single_sided else term)
        predicate = self._predicate(module, arguments.goal(source.args[0])[0])
        if predicate.procedure.count and predicate.is_single_sided != bool(single_sided):
            problem = permission_error("define", "procedure", predicate.indicator)
            problem.message = f"{shown_key(predicate.key)} cannot have both => and :- clauses."
            raise problem
        if single_sided and predicate.procedure.count:
            predicate.procedure.erase(predicate.procedure.clauses()[-1])  # It is added again below.
        source = source if predicate.is_dynamic else rules.folded_rule(source)
        origin = self.source.origin
        # SWI-Prolog lists a grammar rule with no names of its own.
        source.source = origin._replace(names={}) if self._is_grammar_rule else origin
        predicate.is_non_terminal |= self._is_grammar_rule
        module.add(predicate, source)
        predicate.is_single_sided = bool(single_sided)
        if single_sided:
            module.add(predicate, rules.no_rule_matches(predicate.key))

    def _predicate(self, module: Module, key: Key) -> Predicate:
        """The predicate that takes the next clause, with a warning if that may be a mistake."""
        predicate = module.local(key)
        if predicate is not None and predicate is self._current and predicate.module == module.name:
            return predicate
        name = shown_key(key)
        if is_protected(key):
            problem = permission_error("modify", "static_procedure", indicator(key))
            raise PrologError(problem.ball, f"{name} is built in, so this clause is left out.")
        if predicate is None or not predicate.is_multifile:
            predicate = define(module, key)
        if predicate in self._seen:
            is_allowed = predicate.is_discontiguous or predicate.is_dynamic or _is_shared(predicate)
            if "discontiguous" in self.source.checks and not (
                is_allowed or predicate in self._scattered
            ):
                cause = f"the clauses of {name} are not together: see {self._seen[predicate]}"
                warn(module, f"{cause}. Move them, or declare it discontiguous.")
                self._scattered.add(predicate)
        elif self._replaces(predicate):
            former = f"the one in {predicate.file}" if predicate.file else "what was asserted"
            warn(module, f"{name} replaces {former}.")
            predicate.clear()
        self._seen.setdefault(predicate, self.source.origin.place)
        self._current, predicate.file = predicate, self.path
        return predicate

    def _replaces(self, predicate: Predicate) -> bool:
        """True if this file's first clause of a predicate takes the place of those that it has.

        A text that is in no file, as when it is typed, adds to a dynamic predicate.
        """
        if predicate.file == self.path or _is_shared(predicate):
            return False
        is_typed = predicate.is_dynamic and self.source.modified is None
        return predicate.procedure.count > 0 and not is_typed

    def _obey(self, goal: object) -> None:
        name, args = parts(goal)
        match name, len(args):
            case "module", 2 | 3:
                self._begin_module(args[0], arguments.items(args[1]))
            case "include", 1:
                path = located(self.database, args[0])
                if path.resolve() in self._reading:
                    raise permission_error("include", "source_sink", args[0])
                self._read(path, read_file(path))
            case _:
                self._run(goal)

    def _begin_module(self, name: object, exports: list[object]) -> None:
        module = self.database.module(self.path.stem if arguments.is_unbound(name) else name)
        if module.file is not None and module.file.resolve() != self.path.resolve():
            place = self.source.origin.place
            raise LoadError(f"{place}: there is a module {module.name} already, in {module.file}.")
        module.file, module.exports, module.operators = self.path, [], []
        self.source.module = module
        for export in exports:
            self._run(struct("export", export))

    def _run(self, goal: object) -> None:
        if self._solve(goal) is None:
            raise PrologError(goal, f"the directive failed: {shown(goal)}")

    def _solve(self, goal: object, template: object = "true") -> object:
        return running.solve(self.source.module, goal, template)


def _directive(term: object) -> object:
    return (match(term, ":-", 1) or match(term, "?-", 1) or [None])[0]


def _is_shared(predicate: Predicate) -> bool:
    """True if it may have clauses in several files."""
    return predicate.is_multifile or predicate.key in _MULTIFILE
