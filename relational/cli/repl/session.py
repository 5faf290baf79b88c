"""Run each entry, show what comes of it, and carry on whatever goes wrong."""

import ast
import builtins
import io
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from typing import NamedTuple, TextIO

from relational.cli.alarm import limited
from relational.cli.progress import showing_costs
from relational.cli.repl import errors, printing
from relational.cli.repl.houses.goals import house_class
from relational.cli.repl.queries.search import Paging, PrologSearch, PythonSearch, Traced
from relational.cli.repl.state import definitions
from relational.cli.repl.state.workspace import Workspace
from relational.cli.repl.syntax import entries, invocations, variables
from relational.cli.repl.syntax.language import CLAUSES, TYPING_CLAUSES, is_prolog
from relational.cli.repl.syntax.variables import PythonQuery
from relational.cli.terminal import Exit, complain, formatted
from relational.puzzle import PuzzleError, display
from relational.puzzle.errors import did_you_mean

# With nobody to ask, a query stops after this many answers.
BATCH = 100


class Quit(BaseException):
    """The user has asked to leave, with this exit status if it is not 0."""

    def __init__(self, status: int = 0) -> None:
        self.status = status


class Command(NamedTuple):
    """`usage` is the name, and then what must follow it, or in brackets what may."""

    usage: str
    summary: str
    action: Callable[["Session", str], None]


class Session:
    """A top level that asks no questions. The one at a terminal overrides `offer`."""

    def __init__(
        self, workspace: Workspace, commands: Mapping[str, Command], timeout: float | None = None
    ) -> None:
        self.workspace, self.commands, self.timeout = workspace, commands, timeout
        # The latest query, unless it was broken off or the puzzle has changed since.
        self.search: Paging | None = None
        # What `trace` and `spy` have turned on.
        self.traced: Traced = None
        self._inputs = count(1)

    def run_script(self, stream: TextIO) -> int:
        """Run every entry, and return the highest status of any."""
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline=None)
        return self.run_lines(stream, "<stdin>")

    def run_lines(self, lines: Iterable[str], source: str | None = None) -> int:
        status = Exit.DONE
        for text, line in entries.entries(lines, self.commands):
            try:
                self.run(text)
            except Quit as leaving:
                if source is None:
                    raise
                return leaving.status or status
            except BrokenPipeError:
                raise
            except Exception as error:
                report = errors.describe(error, text, self.workspace, list(self.commands))
                place = f"{source}:{line}:" if source else ""
                if place and not report[0].startswith(" "):
                    place, report[0] = "", f"{place} {report[0]}"
                for message in filter(None, [place, *report]):
                    complain(message)
                status = max(status, Exit.of(error))
            sys.stdout.flush()
        return status

    @showing_costs()
    def run(self, text: str) -> None:
        """Run one entry."""
        if re.search("[\udc80-\udcff]", text):
            raise PuzzleError("this is not UTF-8. Save the script in that encoding.")
        puzzle = self.workspace.puzzle
        try:
            if text in (";", "*"):
                if self.search is None:
                    raise PuzzleError("there is no query to go on with. Enter one.")
                self.answer(self.search, everything=text == "*")
            elif invocation := self.invocation(text):
                self._run_command(*invocation)
            else:
                for search in self.searches(text):
                    self.answer(search)
        except Exception as error:
            if (status := errors.halt_status(error)) is not None:
                raise Quit(status) from None
            raise
        finally:
            if self.workspace.puzzle is not puzzle:
                self.search = None

    def invocation(self, text: str) -> invocations.Invocation | None:
        """With a full stop, a predicate of the user's comes before a command of its name."""
        goal = re.match(r"(\w+)[(.,]", text)
        if goal and goal[1] in self.workspace.predicates and is_prolog(text):
            return None
        return invocations.invocation(text, self.commands, self.workspace.names)

    def _run_command(self, name: str, argument: str) -> None:
        if name not in self.commands:
            hint = did_you_mean(name, self.commands, "`help` lists them.")
            raise PuzzleError(f"there is no command {name}. {hint}")
        usage, summary, action = self.commands[name]
        if "[" not in usage and bool(argument) != (usage != name):
            raise PuzzleError(f"write `{usage}` to {summary or 'leave'}.")
        action(self, argument)

    def searches(self, text: str, is_traced: bool = False) -> Iterator[Paging]:
        """Run an entry that is no command, and yield a search for each query in it."""
        workspace, traced = self.workspace, () if is_traced else self.traced
        if not is_prolog(text):
            yield from (PythonSearch(query, workspace, traced) for query in self.run_python(text))
            return
        try:
            if text.startswith(CLAUSES):
                with limited(self.timeout):
                    defined = workspace.prolog.define(text.removeprefix(CLAUSES))
                print(printing.lines(f"Defined {', '.join(defined) or 'nothing'}"))
                return
            first, *others = workspace.prolog.queries(workspace.prolog.recalled(text))
            if not others:
                yield from self._run_prolog(first, traced)
                return
            for query in (first, *others):
                self.run(query)
        finally:
            workspace.synchronise()

    def searches_for(self, command: str, text: str, is_traced: bool = False) -> Iterator[Paging]:
        """As `searches`, for a command's argument, which must hold a query."""
        search = None
        for search in self.searches(text, is_traced):
            yield search
        if search is None:
            raise PuzzleError(f"{command} takes a query, such as membero(X, (1, 2)).")

    def _run_prolog(self, text: str, traced: Traced) -> Iterator[Paging]:
        prolog = self.workspace.prolog
        if prolog.is_clause(text):
            raise PuzzleError(f"that is a clause. {TYPING_CLAUSES}")
        if (files := prolog.files_named(text)) is None:
            yield (search := PrologSearch(text, self.workspace, traced))
            if search.found:
                prolog.adopt_declarations(f":- {text}")
        elif not files:
            self.run(":reload")
        for path in files or ():
            self.load(os.path.expanduser(path), self.workspace.consult)

    def load(self, path: str, how: Callable[[str], list[str]]) -> None:
        """Load a file of relations, and say what has come of it."""
        names, predicates = self.workspace.names, self.workspace.predicates
        before = {*vars(builtins), *names} - predicates.keys()
        with limited(self.timeout if not path.endswith(".py") else None):
            found = how(path)
        report = [f"Loaded {os.path.basename(path)}: {', '.join(found) or 'no relations'}"]
        predicates = self.workspace.predicates
        hidden = [
            name for name in predicates if name in before and names.get(name) is predicates[name]
        ]
        if hidden:
            report.append(f"# In Python, these now mean the predicates: {', '.join(hidden)}.")
        print(display.text([report]))

    def run_python(self, text: str) -> Iterator[PythonQuery]:
        """Run the statements of `text`, showing their values and yielding their queries."""
        text = entries.joined(text)
        filename, names = f"<input {next(self._inputs)}>", self.workspace.names
        linecache.cache[filename] = len(text), None, f"{text}\n".splitlines(True), filename
        for statement, source in definitions.statements(text, filename):
            if not isinstance(statement, ast.Expr):
                module = ast.Module([variables.with_variables_in_runs(statement, names)], [])
                exec(compile(module, filename, "exec"), names)
                self.workspace.definitions.record(source)
                self.assigned(statement)
            else:
                puzzle = self.workspace.puzzle
                house = house_class(puzzle.grid)
                value = variables.evaluate(statement.value, names, filename, house, puzzle.size)
                if isinstance(value, PythonQuery):
                    yield value
                elif value is not None:
                    print(printing.lines(repr(value)))
            self.workspace.synchronise()

    def one_query(self, text: str, command: str) -> PythonQuery:
        """The query in Python that a command has been given."""
        if is_prolog(text):
            raise PuzzleError(f"{command} takes a query in Python's syntax, with no full stop.")
        found = self.run_python(text)
        if (query := next(found, None)) is None or next(found, None):
            raise PuzzleError(f"{command} takes one query, such as membero(X, (1, 2)).")
        return query

    def answer(self, search: Paging, everything: bool = False, asks: bool = True) -> None:
        """Show a search's answers for as long as they are wanted, and keep it for `;`."""
        # One that is interrupted is dropped: resumed, it would seem to have no more answers.
        self.search = None
        self._show(search, everything, asks)
        self.search = search

    def _show(self, search: Paging, everything: bool, asks: bool) -> None:
        for shown in count(1):
            is_first = not search.found
            row = search.next(self.timeout)
            if is_first:
                self.remark(search)
            if row is None or search.is_over:
                is_spent = row is None and search.found
                print("no more answers" if is_spent else f"{row or 'false'}{search.stop}")
                return
            if asks and not everything and (key := self.offer(str(row))) is not None:
                if not key:
                    return
                if (everything := key == "*") and search.shown[1:]:
                    self.tabulate(search)
                    return
                continue
            print(row)
            if shown == BATCH and not everything:
                print(f"stopped after {search.found:,} answers: ; for more, * for all")
                return

    def tabulate(self, search: Paging, most: int | None = None) -> None:
        """Show answers as tables, a batch at a time. Those found are shown whatever stops it."""
        is_first, rows = not search.found, []
        try:
            while search.found != most and (row := search.next(self.timeout)):
                rows.append(row)
                if len(rows) == BATCH and most is None:
                    print(formatted([printing.table(rows, search.shown)]), flush=True)
                    rows.clear()
        finally:
            if is_first:
                self.remark(search)
            if rows and search.shown:
                print(formatted([printing.table(rows, search.shown)]))
        ending = printing.counted(search.found, "answer")
        print(f"stopped after {ending}: ; for more, * for all" if search.found == most else ending)

    def assigned(self, statement: ast.stmt) -> None:
        """Called after each statement, so that a terminal can warn if it looks like Prolog."""

    def remark(self, search: Paging) -> None:
        for remark in dict.fromkeys(search.remarks()):
            print(printing.lines(f"# {remark}"))

    def offer(self, answer: str) -> str | None:
        """Show an answer, and return the user's choice: ";", "*" or "" to stop. None: no user."""
        return None
