"""A loaded program, and its queries."""

import os
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import relational.prolog.builtins  # noqa: F401 (it fills in the core library)
from relational.kernel import Machine, Struct
from relational.prolog import running
from relational.prolog.answers import Answer
from relational.prolog.database import Database
from relational.prolog.errors import HaltError
from relational.prolog.loading import Loader
from relational.prolog.reader import Reader
from relational.prolog.residuals import residual_goals
from relational.prolog.streams import Output, Streams
from relational.prolog.writer import Writer


class Program:
    """Prolog predicates, from any number of files. It writes to `output`, or standard output."""

    def __init__(
        self, output: Output | None = None, warn: Callable[[str], object] = warnings.warn
    ) -> None:
        self.database = Database(Streams(output), warn)

    def consult(self, path: str | os.PathLike[str], text: str | None = None) -> None:
        """Load a file, or `text` as if it were that file. A `halt` ends only the loading."""
        try:
            Loader(self.database, Path(path), set()).load(text)
        except HaltError as halt:
            self.database.warn(f"{path}: warning: loading stopped, as {halt}.")

    def query(self, text: str, timeout: float | None = None) -> Iterator[dict[str, Any]]:
        """The answers of a goal, each found when it is asked for, as dicts by variable name."""
        return (answer.values() for answer in self.answers(text, timeout))

    def answers(self, text: str, timeout: float | None = None) -> "Query":
        return Query(self.database, running.new_machine(self.database, timeout), text)


class Query:
    """An iterator of `Answer`s. `machine.calls` counts the inferences so far."""

    def __init__(self, database: Database, machine: Machine, text: str) -> None:
        self.database = database
        self.machine = machine
        reader = Reader(text.removeprefix("?-"), database.syntax, machine.fresh, "query")
        self.search = running.depth_first(database, machine, reader.whole())
        self.variables = reader.variables
        self._answers = running.answers(machine, self.search)

    def __iter__(self) -> "Query":
        return self

    def __next__(self) -> Answer:
        next(self._answers)
        everything = Struct("", list(self.variables.values()))
        goals = residual_goals(self.database, self.machine, everything)
        return Answer(self.variables, goals, Writer(self.database.syntax.operators))


def consult(path: str | os.PathLike[str]) -> Program:
    """Load a Prolog file. Its warnings are Python's, and its errors are `PrologError`."""
    program = Program()
    program.consult(path)
    return program
