"""An exception as a few lines: the user's own frames, the cause, and what to write instead."""

import builtins
import os
import sysconfig
from traceback import StackSummary, TracebackException

import relational
from relational.cli.repl.queries import HOUSES, is_variable_name
from relational.cli.repl.workspace import Workspace
from relational.puzzle import PuzzleError
from relational.puzzle.errors import did_you_mean

_LIBRARIES = (
    os.path.dirname(relational.__file__) + os.sep,
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib")),
    "<frozen ",
)


def describe(error: Exception, workspace: Workspace, commands: list[str]) -> list[str]:
    if isinstance(error, PuzzleError):
        return [str(error)]
    if isinstance(error, relational.TimeLimitError):
        return [f"{error}. --timeout sets the limit."]
    report = TracebackException.from_exception(error)
    frames = [frame for frame in report.stack if not frame.filename.startswith(_LIBRARIES)]
    # The line that was just typed needs no pointing at.
    if frames and frames[0].name == "<module>" and frames[0].lineno == 1:
        del frames[0]
    text = "".join([*StackSummary.from_list(frames).format(), *report.format_exception_only()])
    # From 3.12 Python makes a suggestion of its own.
    advice = "" if "Did you mean" in text else _advice(error, workspace, commands)
    return [*text.rstrip("\n").split("\n"), *filter(None, [advice])]


def _advice(error: Exception, workspace: Workspace, commands: list[str]) -> str:
    if isinstance(error, TypeError) and "'Var'" in str(error):
        return "To do arithmetic on a logic variable, or to compare it, write num(X): num(X) > 1."
    if isinstance(error, SyntaxError):
        return "Enter a query, a command or Python. `help` has examples."
    if not isinstance(error, NameError) or not (name := error.name):
        return ""
    if values := workspace.puzzle.grid.find(name):
        return f"For the puzzle's value, write {values[0].name!r}, in quotes."
    if name == HOUSES:
        return "`houses` is the street only in a query. Elsewhere use solution(street)."
    if is_variable_name(name):
        known = [it for it in (*workspace.names, *dir(builtins)) if is_variable_name(it)]
        remedy = "var()" if name == "_" else f"{name} = var()"
        advice = f"{name} is a logic variable only in a query. Elsewhere write {remedy}."
        return did_you_mean(name, known, advice) if len(name) > 3 else advice
    return did_you_mean(name, [*dir(builtins), *workspace.names, *commands])
