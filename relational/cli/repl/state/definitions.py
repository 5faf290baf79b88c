"""What has been defined in Python at the prompt, as a file that defines it again."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from inspect import isclass, isfunction
from typing import Any

from relational.cli.repl import printing
from relational.cli.repl.syntax.language import parse
from relational.cli.repl.syntax.variables import bound_in, names_in
from relational.engine.terms.walks import variant
from relational.logic import Relation
from relational.logic.goals.relations import Rule
from relational.puzzle import PuzzleError

_IMPORT = "from relational import *"
_BLOCKS = ast.FunctionDef | ast.ClassDef


class Definitions:
    """The statement that last bound each of the prompt's `names`, oldest first."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self._names = names
        self._sources: dict[str, str] = {}
        self._newly_bound: set[str] = set()

    def record(self, source: str) -> None:
        """Note a statement that has run."""
        names = bound_in(ast.parse(source)) if source != _IMPORT else set()
        for name in {source if name == "*" else name for name in names}:
            self._sources.pop(name, None)
            self._sources[name] = source
            self._newly_bound.add(name)

    def forget(self, names: Mapping[str, Any]) -> None:
        self._sources = {
            name: source for name, source in self._sources.items() if name not in names
        }
        self._newly_bound -= names.keys()

    def is_newly_bound(self, name: str) -> bool:
        """True just once after a statement has bound the name, so that it is remarked on once."""
        was_new = name in self._newly_bound
        self._newly_bound.discard(name)
        return was_new

    @property
    def saved(self) -> list[str]:
        """The relations and functions, and the classes that they may use."""
        values = ((name, self._names.get(name)) for name in self._sources)
        return [
            name
            for name, value in values
            if (isinstance(value, Rule | Relation) or isfunction(value) or isclass(value))
            and not self._sources[name].startswith(("import ", "from "))
        ]

    def text(self) -> str:
        """Those definitions, and whatever else of the prompt's they need."""
        needed = [*(source for source in self._sources if source.endswith("*")), *self.saved]
        texts: dict[str, str] = {}
        for name in needed:
            if name not in texts and name in self._sources:
                texts[name] = self._statement(name)
                needed += (used for used in names_in(ast.parse(texts[name])) if used in self._names)
        # Facts go last, as they may hold values of a class that is younger than their relation.
        ordered = [texts[name] for name in self._sources if name in texts]
        rows = ["".join(self._facts(name)) for name in self._sources if name in texts]
        for name in names_in(ast.parse("".join(rows))):
            if name in self._sources and name not in texts:
                ordered.insert(0, self._sources[name])
        return "\n\n".join(dict.fromkeys(filter(None, [_IMPORT, *ordered, *rows]))).rstrip() + "\n"

    def _statement(self, name: str) -> str:
        """A relation of facts, and plain data, are saved as they are now."""
        value = self._names.get(name, self)
        if isinstance(value, Relation):
            first = next(other for other in self._sources if self._names.get(other) is value)
            return f"{name} = {first if first != name else f'Relation({value.name!r})'}"
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if ast.literal_eval(text := repr(value)) == value:
                return f"{name} = {text}"
        return self._sources[name]

    def _facts(self, name: str) -> Iterator[str]:
        value = self._names.get(name)
        for row in value.facts if isinstance(value, Relation) else ():
            text = printing.as_source(row)
            try:
                is_right = variant(eval(text, dict(self._names))) == variant(row)
            except Exception:
                is_right = False
            if not is_right:
                raise PuzzleError(f"a fact of {name} cannot be written as Python: {text[:200]}")
            yield f"fact({name}, {text[1:-1].removesuffix(',')})\n"


def statements(text: str, filename: str = "") -> Iterator[tuple[ast.stmt, str]]:
    """The statements of some Python, each with its source."""
    lines = text.split("\n")
    for statement in ast.parse(text, filename).body:
        if isinstance(statement, _BLOCKS):
            first = min(node.lineno for node in (statement, *statement.decorator_list))
            source = "\n".join(lines[first - 1 : statement.end_lineno])
            yield statement, source if parse(source) else ast.unparse(statement)
        else:
            yield statement, "" if isinstance(statement, ast.Expr) else ast.unparse(statement)
