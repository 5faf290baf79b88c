"""What a session works on: its names, its puzzle with that puzzle's past, and its files."""

import builtins
import os
import sys
from collections.abc import Iterable, Mapping
from functools import cached_property
from inspect import isfunction
from keyword import iskeyword
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import relational
from relational.cli import relations, saving
from relational.cli.repl.houses import goals
from relational.cli.repl.state.definitions import Definitions, statements
from relational.logic import Goal, Relation
from relational.logic.goals.relations import Rule
from relational.prolog import PROLOG_SUFFIXES
from relational.puzzle import Clue, Puzzle, PuzzleError
from relational.reading import load

if TYPE_CHECKING:
    from relational.cli.repl.state.prolog import Prolog

SAVED = "Saved by `relational repl`. To save here again replaces all that is below."


def makes_goals(thing: object) -> bool:
    if isfunction(thing):
        return thing.__annotations__.get("return") in (Goal, "Goal")
    return isinstance(thing, Rule | Relation)


class Workspace:
    """`names` is Python's namespace. Its `puzzle` and `House` follow every change."""

    def __init__(self, source: str, files: Iterable[str] = (), left_of: str | None = None) -> None:
        self.left_of = left_of
        self.library = {name: getattr(relational, name) for name in relational.__all__}
        # Python's own `vars` is the one that people expect at a prompt.
        del self.library["vars"]
        self.goals = own = goals.PuzzleGoals(lambda: self.puzzle)
        self.library |= {"house": own.house, "solution": own.solution, "run": own.run}
        # Dataclasses and pickle look a class's module up by its name.
        module = sys.modules["__repl__"] = ModuleType("__repl__")
        self.names: dict[str, Any] = vars(module)
        self.names |= self.library
        self.definitions = Definitions(self.names)
        # What each file has defined in Python, and the module of each that is Python.
        self.files: dict[str, dict[str, Any]] = {}
        self._modules: dict[str, tuple[ModuleType, frozenset[str]]] = {}
        # The Prolog program's predicates, as Python calls them.
        self.predicates: dict[str, Rule] = {}
        # What this session wrote to each file, or read from a file that `save` had made.
        self._written: dict[str, str] = {}
        # For `undo`: each action, and the puzzle as it was before.
        self.history: list[tuple[str, Puzzle]] = []
        # The facts about this puzzle that hints have given or been given, in the notation.
        self.hinted: list[str | Clue] = []
        # The real one is read last, since its clues may call the files' relations.
        self.puzzle = Puzzle({"puzzle": ["not loaded yet"]})
        for path in files:
            self.start_with(path)
        self._set(self.read(source))

    @cached_property
    def prolog(self) -> "Prolog":
        from relational.cli.repl.state.prolog import Prolog

        prolog = Prolog(self.goals)
        prolog.offer(self._callable_from_prolog())
        return prolog

    def _callable_from_prolog(self) -> dict[str, Any]:
        homes = {"__repl__", *(module.__name__ for module, _ in self._modules.values())}
        return {
            name: thing
            for name, thing in (self.library | self.names).items()
            if (makes_goals(thing) or (isfunction(thing) and thing.__module__ in homes))
            and thing is not self.predicates.get(name)
        }

    @property
    def rules(self) -> dict[str, Rule]:
        """The user's own relations, which clues may call."""
        return {
            name: value
            for name, value in self.names.items()
            if isinstance(value, Rule) and value is not self.library.get(name)
        }

    def read(self, source: str) -> Puzzle:
        if source == "-":
            raise PuzzleError("the REPL reads its queries from standard input. Name a file.")
        return load(source, relations=self.rules, left_of=self.left_of)

    def may_write(self, path: str, text: str) -> bool:
        """True unless the file holds something that this session does not know of."""
        return saving.is_vacant(path, text, self._written.get(os.path.realpath(path), ""))

    def write(self, path: str, text: str, backup: str | None = None) -> None:
        saving.write_whole(path, text, backup)
        self._written[os.path.realpath(path)] = text

    def change(self, puzzle: Puzzle, action: str) -> None:
        before = self.puzzle
        self._set(puzzle)
        self.history.append((action, before))

    def undo(self) -> str:
        """Take back the latest change, and say what it was."""
        if not self.history:
            raise PuzzleError("there is nothing to undo.")
        self._set(self._with_rules(self.history[-1][1]))
        return self.history.pop()[0]

    def start_with(self, path: str) -> None:
        """Load a file that the command line names. Its faults end the command."""
        try:
            self.load_relations(path)
        except relational.PrologError as error:
            raise PuzzleError(str(error).replace("\n", " ")) from None

    def load_relations(self, path: str) -> list[str]:
        """Run a file, or run it again, and list its relations. If Python fails, nothing changes."""
        is_prolog = path in self.files and path not in self._modules
        if is_prolog or path.lower().endswith(PROLOG_SUFFIXES):
            return self.consult(path)
        return self._load_python(path)

    def consult(self, path: str) -> list[str]:
        """As in Prolog, the clauses that can be read are loaded even if others cannot."""
        whole = next(filter(os.path.isfile, map(os.path.abspath, (path, f"{path}.pl"))), None)
        if whole is None:
            raise PuzzleError("cannot be read: there is no such file.", source=path)
        self.files[whole] = {}
        # One file must always go by one name, or it would be taken to replace itself.
        near = os.path.relpath(whole) if Path(whole).is_relative_to(Path.cwd()) else whole
        try:
            return self.prolog.consult(near)
        finally:
            if text := saving.marked_text(whole, SAVED):
                self.prolog.adopt(near, text)
                self._written[os.path.realpath(whole)] = text
            self.synchronise()

    def _load_python(self, path: str) -> list[str]:
        names, files, modules = self.names.copy(), self.files.copy(), self._modules.copy()
        try:
            defined = self._import(path)
            self.synchronise()
        except BaseException:
            self.names.clear()
            self.names |= names
            self.files, self._modules = files, modules
            raise
        self.definitions.forget(defined)
        if text := saving.marked_text(path, SAVED):
            for _, source in statements(text):
                self.definitions.record(source)
            self._written[os.path.realpath(path)] = text
        return [name for name, value in defined.items() if isinstance(value, Rule | Relation)]

    def synchronise(self) -> None:
        """After user code has run, bring the puzzle, Python's names and Prolog into step."""
        if "prolog" in vars(self):
            self._take_predicates()
            self.prolog.offer(self._callable_from_prolog())
        self._lend_names()
        assigned = self.names.get("puzzle")
        if isinstance(assigned, Puzzle) and assigned is not self.puzzle:
            self.change(assigned, "puzzle = ...")
        elif (updated := self._with_rules(self.puzzle)) is not self.puzzle:
            self._set(updated)

    def _take_predicates(self) -> None:
        """Give each Prolog predicate a Python name, unless the user has rebound that name."""
        if (found := self.prolog.changed_relations()) is None:
            return
        found = {k: rule for k, rule in found.items() if k.isidentifier() and not iskeyword(k)}
        found.pop("puzzle", None)
        hidden = {name for name, old in self.predicates.items() if self.names.get(name) is not old}
        self._drop(self.predicates)
        visible = {name: rule for name, rule in found.items() if name not in hidden}
        self.names |= visible
        self.definitions.forget(visible)
        self.predicates = found

    def _lend_names(self) -> None:
        """A file's relations may use the prompt's names, such as `house`, that it lacks itself."""
        for module, own in self._modules.values():
            lent = self.names.keys() - own - vars(builtins).keys()
            vars(module).update({name: self.names[name] for name in lent})

    def _drop(self, defined: Mapping[str, Any]) -> None:
        """Unbind the names that still have these values, and uncover the library's."""
        for name, old in defined.items():
            if self.names.get(name, self) is old:
                del self.names[name]
                if name in self.library:
                    self.names[name] = self.library[name]

    def _with_rules(self, puzzle: Puzzle) -> Puzzle:
        known = puzzle.notation.relations
        new = {name: rule for name, rule in self.rules.items() if known.get(name) is not rule}
        return puzzle.with_relations(new) if new else puzzle

    def _set(self, puzzle: Puzzle) -> None:
        house = goals.house_class(puzzle.grid)
        if self.names.get("House") is self.library.get("House"):
            self.names["House"] = house
        self.library["House"] = house
        self.puzzle = self.names["puzzle"] = puzzle
        self.hinted = []
        self._lend_names()

    def _import(self, path: str) -> Mapping[str, Any]:
        module = relations.run_file(path)
        defined = {
            name: value
            for name, value in vars(module).items()
            if not name.startswith("_") and value is not getattr(relational, name, self)
        }
        path = os.path.abspath(path)
        self._drop(self.files.get(path, {}))
        self.names |= defined
        self.files[path], self._modules[path] = defined, (module, frozenset(vars(module)))
        return defined
