"""Run each entry, show what comes of it, and carry on whatever goes wrong."""

import ast
import io
import linecache
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import copy_context
from itertools import count
from typing import NamedTuple, TextIO

from relational.cli.alarm import limited
from relational.cli.repl import answers, errors, queries, syntax
from relational.cli.repl.queries import HOUSES, Query
from relational.cli.repl.workspace import Workspace
from relational.cli.terminal import Exit, complain
from relational.logic import Stats, lall
from relational.puzzle import PuzzleError
from relational.puzzle.errors import did_you_mean
from relational.puzzle.street import Inquiry

# With nobody to ask, a query stops after this many answers.
BATCH = 100


class Quit(BaseException):
    """The user has asked to leave."""


class Command(NamedTuple):
    """`usage` is the name, and then what must follow it, or in brackets what may."""

    usage: str
    summary: str
    action: Callable[["Session", str], None]


class Search:
    """A query under way, which hands over its answers as text."""

    def __init__(self, query: Query, workspace: Workspace, is_traced: bool) -> None:
        goal, named, self._classes = query
        self.shown = {name: it for name, it in named.items() if not name.startswith("_")}
        if HOUSES in named and HOUSES not in workspace.names:
            goal = lall(workspace.library["solution"](self.shown.pop(HOUSES)), goal)
        self.stats, self.found = Stats(), 0
        self.inquiry = Inquiry(workspace.puzzle)
        self._answers = self.inquiry.answers(
            tuple(self.shown.values()),
            goal,
            stats=self.stats,
            trace=(lambda event: print(answers.event_text(event, named))) if is_traced else None,
        )
        self._context = copy_context()

    def next(self, timeout: float | None) -> str | None:
        if self.found and not self.shown:
            return None
        # In a context of its own, the search does not hold on to this answer's time limit.
        with limited(timeout):
            values = self._context.run(lambda: next(self._answers, None))
        if values is None:
            return None
        self.found += 1
        return answers.answer_text(dict(zip(self.shown, values, strict=True)))

    def remarks(self) -> Iterator[str]:
        """What could make the first answer, or the lack of one, misleading."""
        solutions, grid = self.inquiry.solutions, self.inquiry.puzzle.grid
        for name in () if self.found else self._classes:
            yield f"{name} is a class, and so no variable. Choose another name."
        if solutions is None:
            return
        if not solutions:
            yield "The puzzle has no solution."
        elif solutions > 1 and self.found:
            yield "The puzzle has several solutions. Each answer holds in at least one."
        for name in self.shown:
            if len(name) > 1 and any(value.name == name for value in grid.find(name)):
                yield f"{name} is a variable here. For the value, write {name!r}, in quotes."


class Session:
    """A top level that asks no questions. The one at a terminal overrides `offer`."""

    def __init__(
        self, workspace: Workspace, commands: Mapping[str, Command], timeout: float | None = None
    ) -> None:
        self.workspace, self.commands, self.timeout = workspace, commands, timeout
        # The latest query, unless it was broken off or the puzzle has changed since.
        self.search: Search | None = None
        self._inputs = count(1)

    def run_script(self, stream: TextIO) -> Exit:
        """Run every entry, and return the highest status of any."""
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
        return self.run_lines(stream, "<stdin>")

    def run_lines(self, lines: Iterable[str], source: str | None = None) -> Exit:
        status = Exit.DONE
        for text, line in syntax.entries(lines, self.commands):
            try:
                self.run(text)
            except Quit:
                if source is None:
                    raise
                break
            except BrokenPipeError:
                raise
            except Exception as error:
                report = errors.describe(error, self.workspace, list(self.commands))
                place = f"{source}:{line}:" if source else ""
                if place and not report[0].startswith(" "):
                    place, report[0] = "", f"{place} {report[0]}"
                for message in filter(None, [place, *report]):
                    complain(message)
                status = max(status, Exit.of(error))
            sys.stdout.flush()
        return status

    def run(self, text: str) -> None:
        """Run one entry."""
        puzzle = self.workspace.puzzle
        try:
            if text in (";", "*"):
                self.resume(everything=text == "*")
            elif invocation := syntax.invocation(text, self.commands, self.workspace.names):
                self._run_command(*invocation)
            else:
                for query in self.run_python(text):
                    self.start(query)
                    self.resume()
        finally:
            if self.workspace.puzzle is not puzzle:
                self.search = None

    def is_python(self, text: str) -> bool:
        return syntax.invocation(text, self.commands, self.workspace.names) is None

    def _run_command(self, name: str, argument: str) -> None:
        if name not in self.commands:
            hint = did_you_mean(name, self.commands, "`help` lists them.")
            raise PuzzleError(f"there is no command {name}. {hint}")
        usage, summary, action = self.commands[name]
        if "[" not in usage and bool(argument) != (" " in usage):
            raise PuzzleError(f"write `{usage}` to {summary or 'leave'}.")
        action(self, argument)

    def run_python(self, text: str) -> Iterator[Query]:
        """Run the statements of `text`, showing their values and yielding their queries."""
        if text.endswith(".") and not syntax.parse(text):
            text = text[:-1] if syntax.parse(text[:-1]) else text  # Prolog's full stop.
        filename, names = f"<input {next(self._inputs)}>", self.workspace.names
        linecache.cache[filename] = len(text), None, f"{text}\n".splitlines(True), filename
        for statement in ast.parse(text, filename).body:
            if not isinstance(statement, ast.Expr):
                module = ast.Module([queries.with_variables_in_runs(statement, names)], [])
                exec(compile(module, filename, "exec"), names)
            elif isinstance(value := queries.evaluate(statement.value, names, filename), Query):
                yield value
            elif value is not None:
                print(answers.lines(repr(value)))
            self.workspace.catch_up()

    def start(self, query: Query, is_traced: bool = False) -> Search:
        self.search = Search(query, self.workspace, is_traced)
        return self.search

    def resume(self, everything: bool = False, asks: bool = True) -> None:
        """Show the latest query's answers, for as long as they are wanted."""
        if self.search is None:
            raise PuzzleError("there is no query to go on with. Enter one.")
        # A search that is broken off must not be resumed, and pass for one that has ended.
        search, self.search = self.search, None
        self._show(search, everything, asks)
        self.search = search

    def _show(self, search: Search, everything: bool, asks: bool) -> None:
        for shown in count(1):
            is_first = not search.found
            answer = search.next(self.timeout)
            if is_first:
                for remark in search.remarks():
                    print(answers.lines(f"# {remark}"))
            if answer is None or not search.shown:
                print(answer or ("no more answers" if search.found else "false"))
                return
            if asks and not everything and (key := self.offer(answer)) is not None:
                if not key:
                    return
                everything = key == "*"
                continue
            print(answer)
            if shown == BATCH and not everything:
                print(f"stopped after {search.found:,} answers: ; for more, * for all")
                return

    def offer(self, answer: str) -> str | None:
        """Show an answer and return ";" for the next, "*" for all or "" to stop; or else None."""
        return None
