"""Commands that look into relations, queries and engines."""

import os
import re
import shlex
import sys
from argparse import ArgumentParser
from contextlib import suppress
from inspect import getsource, isfunction
from time import perf_counter
from typing import Any, NoReturn

from relational import export
from relational.cli import statements
from relational.cli.alarm import limited
from relational.cli.repl.commands.common import supposing
from relational.cli.repl.commands.registry import command
from relational.cli.repl.printing import counted, lines
from relational.cli.repl.session import BATCH, Session
from relational.cli.repl.state.workspace import makes_goals
from relational.cli.repl.syntax.language import is_prolog, unquoted
from relational.logic import Relation
from relational.logic.goals.relations import Rule
from relational.prolog import PROLOG_SUFFIXES
from relational.puzzle import PuzzleError
from relational.puzzle.errors import cite, did_you_mean
from relational.puzzle.notation import names


@command("listing [NAME]", "show a relation, or all of yours, as clauses")
def _listing(session: Session, text: str) -> None:
    workspace, text = session.workspace, unquoted(text.removesuffix("."))
    rules = {
        k: thing for k, thing in workspace.names.items() if thing is not workspace.predicates.get(k)
    }
    if not text:
        own = (
            k for k, thing in rules.items() if isinstance(thing, Relation) or k in workspace.rules
        )
        found = [*(_clauses(name, rules[name]) for name in own), workspace.prolog.listing()]
        advice = "You have defined no relations. `listing membero` shows one of the library's."
        print(lines("\n\n".join(text.rstrip() for text in found).strip() or advice))
        return
    name, digits = re.findall(r"(?s)^(.+?)(?:/(\d{1,9}))?$", text)[0]
    arity = int(digits) if digits else None
    thing, clauses = rules.get(name), workspace.prolog.listing(name, arity)
    if isinstance(thing, Rule | Relation) or isfunction(thing):
        if not clauses and thing in (workspace.goals.house, workspace.goals.solution):
            raise PuzzleError(f"{name} asks the puzzle's solver. `export` shows it as clauses.")
        if not clauses or thing is not workspace.library.get(name):
            clauses += _clauses(name, thing)
    if not (clauses := clauses or workspace.prolog.library_listing(name, arity)):
        known = [k for k, thing in workspace.names.items() if makes_goals(thing) and k != name]
        hint = did_you_mean(name, known, "`help` lists the relations.")
        raise PuzzleError(f"there are no clauses for {cite(text)}. {hint}")
    print(lines(clauses.rstrip()))


def _clauses(name: str, relation: Any) -> str:
    """A function that has no clauses is shown as it was written."""
    try:
        return export.relation_to_prolog(relation, name)
    except export.ExportError as error:
        with suppress(OSError, TypeError):
            return f"% {error}\n{getsource(relation)}"
        return f"% {error}"


@command("count [QUERY]", "count the solutions, those that fit a clue, or answers")
def _count(session: Session, text: str) -> None:
    is_notation = "(" not in text and names.HAS_OPERATOR(text) and not text.endswith(".")
    if text and not (
        is_notation or statements.is_about(text.rstrip(".?"), session.workspace.puzzle)
    ):
        for search in session.searches_for("count", text):
            found = search.count(session.timeout)
            session.remark(search)
            print(counted(found, "answer"))
        return
    with limited(session.timeout):
        count = (supposing(session, text) if text else session.workspace.puzzle).count()
    print(counted(count, "solution"))


@command("table QUERY", "show a query's answers as a table")
def _table(session: Session, text: str) -> None:
    for search in session.searches_for("table", text):
        session.search = None
        session.tabulate(search, BATCH)
        session.search = search


@command("spy NAME", "trace the calls of one relation, in each query until `notrace`")
def _spy(session: Session, text: str) -> None:
    name = unquoted(re.sub(r"(?:/\d+)?\.?$", "", text))
    if not (
        makes_goals(session.workspace.names.get(name))
        or name in session.workspace.prolog.library_names()
    ):
        raise PuzzleError(f"there is no relation or predicate {cite(name)} to spy on.")
    session.traced = [*(session.traced or ()), name]
    print(lines(f"Tracing {', '.join(session.traced)}. `notrace` ends that."))


@command("nospyall", "")
@command("nospy [NAME]", "")
@command("nodebug", "")
@command("notrace", "")
def _notrace(session: Session, name: str) -> None:
    spied = [other for other in session.traced or () if name and other != name.partition("/")[0]]
    session.traced = spied or None


@command("trace [QUERY]", "show a query's calls and answers, or each query's until `notrace`")
def _trace(session: Session, text: str) -> None:
    if not text:
        session.traced = ()
        print("Tracing each query. `notrace` ends that.")
        return
    for search in session.searches_for("trace", text, is_traced=True):
        session.answer(search)


@command("time QUERY", "run a query, or any other line, and show how long it took")
def _time(session: Session, text: str) -> None:
    start, work = perf_counter(), ""
    if session.invocation(text):
        session.run(text)
    else:
        for search in session.searches(text):
            session.answer(search, asks=False)
            work = f"; {search.work}"
    print(f"# {(perf_counter() - start) * 1000:,.1f} ms{work}")


@command("compare [QUERY.]", "run the puzzle, or a query in Prolog, in other engines too")
def _compare(session: Session, text: str) -> None:
    from relational.cli.commands import compare

    class Parser(ArgumentParser):
        def error(self, message: str) -> NoReturn:
            raise PuzzleError(f"compare: {message}. See `compare --help`.")

    parser, workspace = Parser("compare"), session.workspace
    if is_prolog(text) and not text.startswith("-"):
        programs = [path for path in workspace.files if path.lower().endswith(PROLOG_SUFFIXES)]
        if len(programs) != 1:
            advice = "Or else run: relational compare FILE.pl --goal GOAL"
            raise PuzzleError(f"to compare a query, load exactly one .pl file. {advice}")
        print(lines(f"# On {os.path.basename(programs[0])} alone, as it is on disk."))
        compare.configure(parser)
        compare.run(parser.parse_args([*programs, f"--goal={text}"]))
        return
    compare.add_options(parser)
    try:
        words = shlex.split(text.removesuffix("."))
    except ValueError as error:
        parser.error(str(error).lower())
    with suppress(SystemExit):  # After --help.
        compare.report(workspace.puzzle, parser.parse_args(words), sys.stdout.write)
