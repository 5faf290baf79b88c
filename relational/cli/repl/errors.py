"""An exception as a few lines: the user's own frames, the cause, and what to write instead."""

import builtins
import os
import sysconfig
from difflib import get_close_matches
from traceback import StackSummary, TracebackException

import relational
from relational.cli.repl.queries import HOUSES, is_variable_name
from relational.cli.repl.workspace import Workspace
from relational.puzzle import PuzzleError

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
    # Python's own guess at a misspelt name knows nothing of the puzzle.
    cause = [f"NameError: {error}"] if type(error) is NameError else report.format_exception_only()
    text = "".join([*StackSummary.from_list(frames).format(), *cause])
    advice = _advice(error, workspace, commands)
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
        return "`houses` is the street only inside a goal. To see it, enter solution(Houses)."
    known = [*dir(builtins), *workspace.names, *commands]
    if len(name) > 2 and (close := get_close_matches(name, known, n=1, cutoff=0.8)):
        return f"Did you mean {close[0]}?"
    if is_variable_name(name):
        return "Such a name is a logic variable only in a query. Elsewhere, make one with var()."
    return ""
