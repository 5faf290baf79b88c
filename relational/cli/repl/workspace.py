"""What a session works on: its names, its puzzle with that puzzle's past, and its files."""

import os
import sys
from collections.abc import Iterable, Mapping
from types import ModuleType
from typing import Any, NamedTuple

import relational
from relational.cli import relations
from relational.cli.repl import street
from relational.logic import Rule
from relational.puzzle import Puzzle, PuzzleError
from relational.reading import load


class Change(NamedTuple):
    """What was done, and the puzzle as it was before."""

    action: str
    before: Puzzle


class Workspace:
    """`names` is Python's namespace. Its `puzzle` and `House` follow every change."""

    def __init__(self, source: str, files: Iterable[str] = (), left_of: str | None = None) -> None:
        self.left_of = left_of
        self.library = {name: getattr(relational, name) for name in relational.__all__}
        # Python's own `vars` is the one that people expect at a prompt.
        del self.library["vars"]
        self.library |= street.relations(lambda: self.puzzle)
        # Dataclasses and pickle look a class's module up by its name.
        module = sys.modules["__repl__"] = ModuleType("__repl__")
        self.names: dict[str, Any] = vars(module)
        self.names |= self.library
        self.files: dict[str, dict[str, Any]] = {}
        self.history: list[Change] = []
        # The facts about this puzzle that hints have given or been given, in the notation.
        self.hinted: list[str] = []
        for path in files:
            self._import(path)
        self._set(self.read(source))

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

    def change(self, puzzle: Puzzle, action: str) -> None:
        change = Change(action, self.puzzle)
        self._set(puzzle)
        self.history.append(change)

    def undo(self) -> str:
        """Take back the latest change, and say what it was."""
        if not self.history:
            raise PuzzleError("there is nothing to undo.")
        self._set(self._with_rules(self.history[-1].before))
        return self.history.pop().action

    def load_relations(self, path: str) -> list[str]:
        """Run a file, or run it again, and list its relations. If it fails, nothing changes."""
        names, files = self.names.copy(), self.files.copy()
        try:
            defined = self._import(path)
            self.catch_up()
        except BaseException:
            self.names.clear()
            self.names |= names
            self.files = files
            raise
        kinds = Rule | relational.Relation
        return [name for name, value in defined.items() if isinstance(value, kinds)]

    def catch_up(self) -> None:
        """Follow Python code that has assigned to `puzzle`, or has defined a relation anew."""
        assigned = self.names.get("puzzle")
        if isinstance(assigned, Puzzle) and assigned is not self.puzzle:
            self.change(assigned, "puzzle = ...")
        elif (updated := self._with_rules(self.puzzle)) is not self.puzzle:
            self._set(updated)

    def _with_rules(self, puzzle: Puzzle) -> Puzzle:
        known = puzzle.notation.relations
        new = {name: rule for name, rule in self.rules.items() if known.get(name) is not rule}
        return puzzle.with_relations(new) if new else puzzle

    def _set(self, puzzle: Puzzle) -> None:
        house = street.house_class(puzzle.grid)
        if self.names.get("House") is self.library.get("House"):
            self.names["House"] = house
        self.library["House"] = house
        self.puzzle = self.names["puzzle"] = puzzle
        self.hinted = []

    def _import(self, path: str) -> Mapping[str, Any]:
        defined = {
            name: value
            for name, value in vars(relations.run_file(path)).items()
            if not name.startswith("_") and value is not getattr(relational, name, self)
        }
        path = os.path.abspath(path)
        for name, old in self.files.get(path, {}).items():
            if self.names.get(name, self) is old:
                del self.names[name]
                if name in self.library:
                    self.names[name] = self.library[name]
        self.names |= defined
        self.files[path] = defined
        return defined
