"""A query under way, in Python or in Prolog, which hands over its answers as text."""

from collections.abc import Collection, Iterable, Iterator
from contextvars import copy_context
from typing import Any

from relational.cli.alarm import limited
from relational.cli.repl import printing
from relational.cli.repl.houses.constraint import Inquiry
from relational.cli.repl.printing import AnswerText
from relational.cli.repl.queries import remarks
from relational.cli.repl.state.workspace import Workspace
from relational.cli.repl.syntax.variables import HOUSES, PythonQuery
from relational.engine.control import Event
from relational.logic import Goal, Stats, Term, lall

# The names of the relations to trace: none for all of them, or None for no trace.
Traced = Collection[str] | None


class Paging:
    """`shown` names the variables that an answer shows."""

    # What follows an answer that is known to be the last.
    stop = ""

    def __init__(self, inquiry: Inquiry, found: Iterator[Any], shown: Iterable[str]) -> None:
        self.inquiry, self._answers, self.shown = inquiry, found, list(shown)
        self.found = 0
        self._context = copy_context()

    def next(self, timeout: float | None) -> AnswerText | None:
        if self.found and self.is_over:
            return None
        with limited(timeout):
            answer = self._advance()
        return None if answer is None else self._text(answer)

    def count(self, timeout: float | None) -> int:
        with limited(timeout):
            while self._advance() is not None:
                pass
        return self.found

    def _advance(self) -> Any:
        # In a context of its own, the search does not hold on to this answer's time limit.
        answer = self._context.run(lambda: next(self._answers, None))
        self.found += answer is not None
        return answer

    @property
    def is_over(self) -> bool:
        """True if it is plain that nothing could be added to the last answer."""
        return not self.shown

    @property
    def work(self) -> str:
        raise NotImplementedError

    def _text(self, answer: Any) -> AnswerText:
        raise NotImplementedError

    def remarks(self) -> Iterator[str]:
        return remarks.on_puzzle(self.inquiry, bool(self.found), self.shown)


def goal_and_shown(query: PythonQuery, workspace: Workspace) -> tuple[Goal, dict[str, Term]]:
    """A query's goal, in which `houses` is a solution, and the variables to show."""
    shown = {name: term for name, term in query.variables.items() if not name.startswith("_")}
    if query.street is None:
        return query.goal, shown
    shown.pop(HOUSES, None)
    return lall(workspace.goals.solution(query.street), query.goal), shown


class PythonSearch(Paging):
    def __init__(self, query: PythonQuery, workspace: Workspace, traced: Traced) -> None:
        self._query, self._workspace, self._stats = query, workspace, Stats()
        goal, shown = goal_and_shown(query, workspace)
        inquiry = Inquiry(workspace.puzzle)

        def show(event: Event) -> None:
            if not traced or event.goal.name in traced:
                print(printing.event_text(event, query.variables))

        trace = None if traced is None else show
        found = inquiry.answers(tuple(shown.values()), goal, stats=self._stats, trace=trace)
        super().__init__(inquiry, found, shown)

    @property
    def work(self) -> str:
        stats = self._stats
        return f"steps: {stats.steps:,}, calls: {stats.calls:,}, failures: {stats.failures:,}"

    def _text(self, answer: Any) -> AnswerText:
        return printing.python_answer(dict(zip(self.shown, answer, strict=True)))

    def remarks(self) -> Iterator[str]:
        yield from remarks.on_python(self._query, self.inquiry, bool(self.found), self._workspace)
        yield from super().remarks()


class PrologSearch(Paging):
    stop = "."

    def __init__(self, text: str, workspace: Workspace, traced: Traced) -> None:
        self._prolog, self._source, self._workspace = workspace.prolog, text, workspace
        self._query = query = self._prolog.answers(text, traced)
        shown = (name for name in query.variables if not name.startswith("_"))
        super().__init__(Inquiry(workspace.puzzle), query, shown)
        self.inquiry.attach(query.machine)

    def _advance(self) -> Any:
        try:
            return super()._advance()
        finally:
            self._prolog.end_line()

    @property
    def is_over(self) -> bool:
        return not self.shown or self._query.search.is_exhausted

    @property
    def work(self) -> str:
        return f"inferences: {self._query.machine.calls:,}"

    def _text(self, answer: Any) -> AnswerText:
        row = AnswerText(answer.texts(), answer.goal_texts())
        self._prolog.earlier |= row.values
        return row

    def remarks(self) -> Iterator[str]:
        yield from super().remarks()
        yield from remarks.on_prolog(self._source, self.inquiry, bool(self.found))
        yield from remarks.on_habits(self._source, self.shown, bool(self.found), self._workspace)
