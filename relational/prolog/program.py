"""A loaded program, and its queries."""

import os
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import relational.prolog.builtins  # noqa: F401 (it fills in the core library)
from relational.engine.context import context_of
from relational.kernel import Machine, Store, Struct, make_list
from relational.prolog.answers import Answer
from relational.prolog.errors import HaltError
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import is_library_name
from relational.prolog.runtime.listing import predicate_text
from relational.prolog.runtime.loading import Loader, import_all
from relational.prolog.runtime.residuals import waiting_goals
from relational.prolog.runtime.sources import read_file
from relational.prolog.runtime.state import state_of
from relational.prolog.runtime.streams import Output, Streams, standard
from relational.prolog.syntax.reader import Reader
from relational.prolog.syntax.writer import Writer
from relational.prolog.terms import match, parts, struct

if TYPE_CHECKING:  # Python's goals, proofs and the fair search load only when they are asked for.
    from relational.engine.proofs import Proof
    from relational.prolog.relations import Failure, Rule

__all__ = ["Output", "Program", "Query", "consult", "read_file", "standard"]


class Program:
    """Prolog predicates, from any number of files. It writes to `output`, or standard output.

    It may call the `relations` by name: any functions that give goals.
    """

    def __init__(
        self,
        output: Output | None = None,
        warn: Callable[[str], object] = warnings.warn,
        relations: Mapping[str, object] | None = None,
    ) -> None:
        self.database = Database(Streams(output), warn, {} if relations is None else relations)
        self._texts = count(1)

    def consult(
        self,
        path: str | os.PathLike[str] | None = None,
        text: str | None = None,
        on_query: Callable[[str], object] | None = None,
    ) -> None:
        """Load a file, or `text` as if it were that file. A `halt` ends only the loading.

        `on_query` is given the text of each `?- Goal.`, which otherwise runs as a directive.
        """
        if path is None:
            if text is None:
                raise TypeError("consult needs the path of a file, or text=")
            path = f"<text {number}>" if (number := next(self._texts)) > 1 else "<text>"
        try:
            self._load(Path(path), text, on_query)
        except HaltError as halt:
            self.database.warn(f"{path}: warning: loading stopped, as {halt.message}.")

    def _load(
        self, path: Path, text: str | None = None, on_query: Callable[[str], object] | None = None
    ) -> None:
        loader = Loader(self.database.user, path, on_query)
        try:
            loader.load(text)
        finally:
            import_all(self.database.user, loader.source.module)
        loader.initialize()

    def set_arguments(self, arguments: list[str]) -> None:
        self.database.flags["argv"] = make_list(arguments)

    def run_script(self, path: str) -> bool | None:
        """Load a file, run its `initialization(Goal, main)`, and say whether that goal held.

        It is None if the file has no `initialization` at all. A `halt` is raised.
        """
        database = self.database
        self._load(Path(path))
        if database.main is not None:
            return running.solve(database.user, database.main) is not None
        return any(source.goals for source in database.sources.values()) or None

    def query(
        self, text: str, *, fair: bool = False, timeout: float | None = None
    ) -> Iterator[dict[str, Any]]:
        """The answers of a goal, each found when it is asked for, as dicts by variable name.

        If goals still wait, their texts are under the key `$constraints`.
        """
        return _as_dicts(self.answers(text, fair=fair, timeout=timeout))

    def answers(
        self, text: str, *, fair: bool = False, timeout: float | None = None, why: bool = False
    ) -> "Query":
        """If it is asked `why`, each answer has a `proof`."""
        return Query(self.database, running.new_machine(self.database, timeout), text, fair, why)

    def why_not(self, text: str) -> "Failure | None":
        """Why a goal has no answer. None if it has one, or if it has effects."""
        from relational.prolog.relations import failure
        from relational.prolog.why.goals import naming

        store = Store()
        reader = Reader(text.removeprefix("?-"), self.database.syntax, store.fresh, "query")
        goal = reader.whole()
        return failure(self.database.user, naming(store, reader.variables), goal)

    def relation(self, name: str, arity: int) -> "Rule":
        """A predicate as a relation, for goals and clues. One that is pure is searched fairly."""
        from relational.prolog.relations import as_relation

        user, key = self.database.user, (name, arity)
        if not (user.defined(key) or user.libraries.has(key)):
            raise user.missing(key)
        return as_relation(user, name, [arity])

    def relations(self) -> dict[str, "Rule"]:
        """A relation for each name that the program defines, with whatever arities it has."""
        from relational.prolog.relations import as_relation

        arities: dict[str, list[int]] = {}
        for predicate in self.database.user.known():
            arities.setdefault(predicate.key[0], []).append(predicate.key[1])
        return {name: as_relation(self.database.user, name, own) for name, own in arities.items()}

    def listing(self, name: str) -> str:
        """The clauses of the program's predicates with this name."""
        operators = self.database.syntax.operators
        return "".join(predicate_text(each, operators) for each in self.database.user.known(name))


class Query:
    """An iterator of `Answer`s. `machine.calls` counts the inferences so far."""

    def __init__(
        self, database: Database, machine: Machine, text: str, is_fair: bool, proves: bool
    ) -> None:
        self.database = database
        self.machine = machine
        reader = Reader(text.removeprefix("?-"), database.syntax, machine.fresh, "query")
        goal = asked = reader.whole()
        if is_fair:
            from relational.prolog.fair.search import fair_query

            goal = fair_query(database.user, goal)
        self.variables = reader.variables
        self._proof: Callable[[], Proof] | None = None
        if proves:
            from relational.prolog.relations import goals_of

            goals, entries = goals_of(database.user), machine.fresh()
            goal = goals.prover.goal(goal, entries)
            self._proof = partial(goals.proof, machine, self.variables, asked, entries)
        self.search = running.depth_first(database.user, machine, goal)
        self._answers = self._run()

    def __iter__(self) -> "Query":
        return self

    def __next__(self) -> Answer:
        return next(self._answers)

    def close(self) -> None:
        """Give up the other answers, as a cut would."""
        if self.machine.on_cut:
            context_of(self.machine).timed(partial(running.clean_up, self.machine))
        self._answers.close()

    def _run(self) -> Generator[Answer, None, None]:
        state = state_of(self.machine)
        try:
            while answer := context_of(self.machine).timed(self._next_answer):
                state.rewind = partial(self.machine.restore, self.search.origin)
                yield answer
                state.rewind = None
        finally:
            state.rewind = None
            self.machine.close()

    def _next_answer(self) -> Answer | None:
        with running.cleaning_up(self.machine):
            if not running.advance(self.search):
                return None
        database, machine = self.database, self.machine
        proof = self._proof() if self._proof else None
        goals = waiting_goals(machine, Struct("", list(self.variables.values())))
        if any(match(goal, "put_attr", 3) for goal in goals):
            shown = struct("shown_goals_", make_list(goals), out := machine.fresh())
            running.advance(running.nested(database.user, machine, struct(":", "library", shown)))
            goals = arguments.items(out)
        answer = Answer(
            self.variables, list(map(_as_typed, goals)), Writer(database.syntax.operators)
        )
        answer.proof = proof
        return answer


def _as_dicts(query: Query) -> Iterator[dict[str, Any]]:
    with closing(query):
        yield from map(Answer.as_dict, query)


def _as_typed(goal: object) -> object:
    """A waiting goal without the modules that a user need not type."""
    while (sides := match(goal, ":", 2)) and (sides[0] == "user" or is_library_name(sides[0])):
        goal = sides[1]
    if sides := match(goal, "freeze", 2) or match(goal, "when", 2):
        return Struct(parts(goal)[0], [sides[0], _as_typed(sides[1])])
    return goal


def consult(path: str | os.PathLike[str] | None = None, *, text: str | None = None) -> Program:
    """Load a Prolog file, or a program's `text`. Warnings are Python's, and errors `PrologError`.

    >>> list(consult(text="likes(ann, tea).").query("likes(ann, What)"))
    [{'What': 'tea'}]
    """
    program = Program()
    program.consult(path, text)
    return program
