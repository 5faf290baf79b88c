"""Consulting a file: its clauses, its grammar rules and its directives."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from relational.decoding import NOT_TEXT, decoded
from relational.engine.context import context_of
from relational.kernel import Cell, Nil, Pair, Struct, cells, deref, make_list
from relational.prolog.errors import (
    HaltError,
    PrologError,
    error,
    existence_error,
    shown,
    shown_key,
)
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Database, Origin, Predicate, rule
from relational.prolog.runtime.grammar import translated
from relational.prolog.syntax.reader import Reader
from relational.prolog.terms import joined, match, parts, struct

# Past this many, more syntax errors are likely to be echoes of the first, or not Prolog at all.
_MAX_ERRORS = 10
# Unit tests are a module of their own, which no query reaches. They are skipped.
_UNIT_TESTS = {"begin_tests": ("if", ["fail"]), "end_tests": ("endif", [])}


class LoadError(PrologError):
    """A file cannot be read, or has syntax errors."""

    def __init__(self, message: str) -> None:
        super().__init__(error(struct("syntax_error", message)).ball, message)


def read_file(path: Path) -> str:
    try:
        text = decoded(path.read_bytes())
    except OSError as problem:
        message = f"{path}: cannot be read: {problem.strerror}."
        raise existence_error("source_sink", str(path), message) from None
    if text is None:
        raise LoadError(f"{path}: {NOT_TEXT}")
    text = re.sub(r"\r\n?", "\n", text)
    return f"%{text}" if text.startswith("#!") else text


def _with_suffix(path: Path) -> Path:
    """The file that a name stands for. Its `.pl` may be left out."""
    longer = Path(f"{path}.pl")
    return longer if not os.path.isfile(path) and os.path.isfile(longer) else path


class Loader:
    """Loads one file, with those that it includes. `loaded` has the files met so far."""

    def __init__(self, database: Database, path: Path, loaded: set[Path]) -> None:
        self.database = database
        self.path = _with_suffix(path)
        self.loaded = loaded
        self._goals: list[tuple[Origin, object]] = []
        # For each `:- if` that is open: whether its branch is taken, and whether any has been.
        self._conditions: list[tuple[bool, bool]] = []
        self._origin = Origin(str(path), {})
        self._committing: dict[Predicate, None] = {}

    def load(self, text: str | None = None) -> None:
        former = [it for it in self.database.own() if it.file == self.path]
        for predicate in former:
            predicate.clear()
        self._read(self.path, text)
        for predicate in former:
            if not (predicate.procedure.count or predicate.is_dynamic):
                self.database.undefine(predicate)
        for predicate in self._committing:
            self.database.add(predicate, _no_rule_matches(predicate))
        for origin, goal in self._goals:
            self._origin = origin
            with self._warning():
                self._run(goal)

    def _read(self, path: Path, text: str | None = None) -> None:
        self.loaded.add(path.resolve())
        text = read_file(path) if text is None else text
        reader = Reader(text, self.database.syntax, lambda: Cell(0), str(path))
        errors: list[str] = []
        while len(errors) < _MAX_ERRORS:
            try:
                term = reader.read()
            except PrologError as problem:
                errors += [str(problem)] * self._is_active()
                continue
            if term is None or term == "end_of_file":
                break
            self._origin = Origin(reader.place(), reader.variables)
            with self._warning():
                self._take(term, path)
        if errors:
            raise LoadError("\n".join(errors))

    @contextmanager
    def _warning(self) -> Iterator[None]:
        """Turn an error into a warning, so that loading goes on, as it does in SWI-Prolog."""
        place = self._origin.place
        try:
            yield
        except (HaltError, LoadError):
            raise
        except PrologError as problem:
            self.database.warn(f"{place}: warning: {problem}")
        except RecursionError as problem:
            raise LoadError(f"{place}: this is nested too deeply: {problem}.") from None

    def _is_active(self) -> bool:
        return all(is_taken for is_taken, _ in self._conditions)

    def _take(self, term: object, path: Path) -> None:
        if self._is_conditional(term) or not self._is_active():
            return
        for each in self._expanded(term):
            if directive := match(each, ":-", 1) or match(each, "?-", 1):
                self._obey(directive[0], path)
            else:
                self._add(each)

    def _is_conditional(self, term: object) -> bool:
        name, args = parts((match(term, ":-", 1) or [None])[0])
        if name in _UNIT_TESTS:
            name, args = _UNIT_TESTS[name]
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

    def _expanded(self, term: object) -> list[object]:
        if self.database.defined(("term_expansion", 2)):
            out = Cell(0)
            term = self._solve(struct("term_expansion", term, out), out) or term
            if isinstance(term, (Pair, Nil)):
                return list(map(translated, arguments.items(term)))
        return [translated(term)]

    def _add(self, term: object) -> None:
        committed = match(term, "=>", 2)
        source = rule(_committed(*committed) if committed else term)
        key, _ = arguments.goal(source.args[0])
        if self.database.is_protected(key):
            raise PrologError(term, f"{shown_key(key)} is built in, so this clause is left out.")
        predicate = self.database.define(key)
        is_shared = predicate.is_dynamic or predicate.is_multifile
        if predicate.file not in (None, self.path) and not is_shared:
            cause = f"{shown_key(key)} replaces the one in {predicate.file}."
            self.database.warn(f"{self._origin.place}: warning: {cause}")
            predicate.clear()
        predicate.file = self.path
        source = source if predicate.is_dynamic else _folded(source)
        source.source = self._origin
        self.database.add(predicate, source)
        if committed:
            self._committing[predicate] = None

    def _obey(self, goal: object, path: Path) -> None:
        name, args = parts(goal)
        match name, len(args):
            case "initialization", 1 | 2:
                when = deref(args[1]) if args[1:] else "after_load"
                if when == "now":
                    self._run(args[0])
                elif when != "main":  # The query takes the place of a script's main goal.
                    self._goals.append((self._origin, args[0]))
            case "include", 1:
                self._visit(args[0], path, self._read)
            case ("consult" | "ensure_loaded" | "use_module", 1) | ("use_module" | "[|]", 2):
                files = goal if name == "[|]" else deref(args[0])
                for file in arguments.items(files) if isinstance(files, Pair) else [files]:
                    if match(file, "library", 1):
                        self._run(struct("use_module", file))
                    else:
                        self._visit(
                            file, path, lambda it: Loader(self.database, it, self.loaded).load()
                        )
            case _:
                self._run(goal)

    def _visit(self, name: object, beside: Path, load: Callable[[Path], None]) -> None:
        path = _with_suffix(beside.parent / arguments.text(name))
        if path.resolve() not in self.loaded:
            load(path)

    def _run(self, goal: object) -> None:
        if self._solve(goal) is None:
            raise PrologError(goal, f"the directive failed: {shown(goal)}")

    def _solve(self, goal: object, template: object = "true") -> object:
        """A copy of the template at the goal's first answer, or None."""
        machine = running.new_machine(self.database)
        template, goal = parts(machine.copy(struct("-", template, goal)))[1]
        return context_of(machine).timed(
            lambda: running.first(self.database, machine, goal, template)
        )


def _folded(source: Struct) -> Struct:
    """A rule with its first equations moved into its head, as SWI-Prolog keeps a static one.

    So `clause/2` and `listing/1` show `det --> [the]` as the fact `det([the|A], A)`.
    """
    head, body = source.args
    first, rest = match(body, ",", 2) or (body, "true")
    sides = match(first, "=", 2)
    if not sides or not isinstance(head, Struct):
        return source
    variable, value = sides if isinstance(sides[0], Cell) else reversed(sides)
    if not isinstance(variable, Cell) or isinstance(value, Cell) or head.args.count(variable) != 1:
        return source
    head = Struct(head.name, [value if it is variable else it for it in head.args])
    folded = struct(":-", head, rest)
    return source if variable in cells(folded) else _folded(folded)


def _committed(head: object, body: object) -> Struct:
    """The clause for `Head, Guard => Body`, whose head binds nothing in the call."""
    head, guard = match(head, ",", 2) or (head, "true")
    (name, _), patterns = arguments.goal(head)
    args: list[object] = [Cell(0) for _ in patterns]
    sides = [make_list(patterns), make_list(args)]
    goals = [Struct("subsumes_term", sides), Struct("=", sides), guard, "!", body]
    return struct(":-", Struct(name, args), joined(",", goals))


def _no_rule_matches(predicate: Predicate) -> Struct:
    name, arity = predicate.key
    head = Struct(name, [Cell(0) for _ in range(arity)])
    return struct(":-", head, struct("throw", existence_error("matching_rule", head).ball))
