"""Complete commands, Python's names, the puzzle's categories and values, and paths."""

import builtins
import keyword
import re
from collections.abc import Iterable, Iterator, Mapping

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from relational.cli.repl.commands import guide
from relational.cli.repl.houses.goals import fields_of
from relational.cli.repl.session import Command
from relational.cli.repl.state.workspace import Workspace
from relational.escaping import harmless
from relational.logic.goals.relations import Rule
from relational.puzzle.model.meaning import BUILT_IN
from relational.reading import bundled

_STRING = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_OPEN_STRING = re.compile(rf"""(?:[^"']|{_STRING})*+(["'].*)""")


class Completions(Completer):
    def __init__(self, workspace: Workspace, commands: Mapping[str, Command]) -> None:
        self.workspace, self.commands = workspace, commands

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        line = document.current_line_before_cursor
        if path := re.fullmatch(r":?(load|save|export.* to|compare.* --prolog)\s+(.*)", line):
            yield from _starting(
                path[2], dict.fromkeys(bundled() if path[1] == "load" else (), "bundled")
            )
            yield from PathCompleter(expanduser=True).get_completions(Document(path[2]), event)
        elif re.match(r":?(add|why|hint)\s(?!.*ouse\()", line):
            yield from self._in_notation(line)
        else:
            yield from self._in_python(line)

    def _in_notation(self, line: str) -> Iterator[Completion]:
        puzzle = self.workspace.puzzle
        words = {puzzle.notation.show(value): value.category for value in puzzle.grid.values}
        words |= dict.fromkeys([*BUILT_IN, *puzzle.notation.relations], "relation")
        is_in_quotes = line.count('"') % 2
        return _starting(_last(r'"[^"]*' if is_in_quotes else r"[\w$£€¥.]*", line), words)

    def _in_python(self, line: str) -> Iterator[Completion]:
        string = _OPEN_STRING.fullmatch(line)
        typed = string[1] if string else _last(r"[\w.]*", line)
        before = line.removesuffix(typed)
        grid, names = self.workspace.puzzle.grid, self.workspace.names
        fields = {field: category for category, field in fields_of(grid).items()}
        category = fields.get(_last(r"\w*", re.sub(r"=\s*$", "", before)))
        if string or category:
            values = grid.categories[category].values if category else grid.values
            spell = repr if typed.startswith("'") else guide.literal
            yield from _starting(typed, {spell(value.name): value.category for value in values})
        elif "." in typed:
            owner, _, typed = typed.rpartition(".")
            yield from _starting(typed, dict.fromkeys(self._attributes(owner), ""))
        elif re.search(r"\b[hH]ouse\((?:[^()]*,)?\s*$", before):
            yield from _starting(typed, {f"{field}=": "category" for field in fields})
        else:
            words = dict.fromkeys([*dir(builtins), *keyword.kwlist], "") if typed else {}
            own = {n: guide.signature(v) if isinstance(v, Rule) else "" for n, v in names.items()}
            if before.strip() in ("", ":", "help", "time"):
                own |= {name: command.summary for name, command in self.commands.items()}
            found = list(_starting(typed, own | {w: "" for w in words if w not in own}))
            if not found and typed.islower():  # Prolog takes a moment to load.
                library = dict.fromkeys(self.workspace.prolog.library_names(), "Prolog")
                found += _starting(typed, library)
            yield from found

    def _attributes(self, path: str) -> Iterable[str]:
        first, *rest = path.split(".")
        try:
            thing = self.workspace.names[first]
            for name in rest:
                thing = getattr(thing, name)
            return dir(thing)
        except Exception:
            return ()


def _last(pattern: str, line: str) -> str:
    match = re.search(f"{pattern}$", line)
    return match[0] if match else ""


def _starting(typed: str, words: Mapping[str, str]) -> Iterator[Completion]:
    """The words that `typed` begins, quotes aside. Letter case counts if any word fits it."""
    start = typed.lstrip("\"'")
    bare = {word: word.lstrip("\"'") for word in words if start or not word.startswith("_")}
    found = [word for word, text in bare.items() if text.startswith(start)] or [
        word for word, text in bare.items() if text.casefold().startswith(start.casefold())
    ]
    for word in found:
        yield Completion(word, -len(typed), display_meta=harmless(words[word]))
