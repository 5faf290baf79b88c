"""An exception as a few lines: the user's own frames, the cause, and what to write instead."""

import builtins
import os
import re
import site
import sysconfig
from collections import Counter
from difflib import get_close_matches
from textwrap import shorten
from traceback import StackSummary, TracebackException

import relational
from relational.cli import statements
from relational.cli.repl.state.workspace import Workspace
from relational.cli.repl.syntax.language import TYPING_CLAUSES, bare, parse
from relational.cli.repl.syntax.variables import HOUSES, is_variable_name
from relational.export.errors import ExportError
from relational.puzzle import PuzzleError

_LIBRARIES = (
    os.path.dirname(relational.__file__) + os.sep,
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "purelib", "platlib")),
    site.getusersitepackages() + os.sep,
)
# A function with this many of Python's 1,000 frames is blamed for a RecursionError.
_RUNAWAY = 50
# The characters to show of the answers that a search had when its time ran out: about a screen.
_MAX_SHOWN = 2000


def halt_status(error: Exception) -> int | None:
    from relational.prolog.toplevel import HaltError

    return error.status if isinstance(error, HaltError) else None


def _is_users(file: str) -> bool:
    """Whether a frame's file is the user's. That of compiled or generated code does not exist."""
    if file.startswith("<input "):
        return True
    return os.path.isfile(file) and not os.path.abspath(file).startswith(_LIBRARIES)


def describe(error: Exception, entry: str, workspace: Workspace, commands: list[str]) -> list[str]:
    if isinstance(error, PuzzleError | ExportError):
        return [str(error)]
    if isinstance(error, relational.PrologError):
        return _in_prolog(str(error), entry, workspace)
    if isinstance(error, relational.TimeLimitError):
        found = [f"So far: {shorten(repr(error.answers), _MAX_SHOWN)}"] if error.answers else []
        return [f"{error}. --timeout sets the limit.", *found]
    if isinstance(error, relational.MemoryLimitError):
        return [str(error).replace("raise memory_limit", "start again with --memory-limit")]
    if isinstance(error, SyntaxError) and (advice := _if_english(entry, workspace)):
        return [advice]
    report = TracebackException.from_exception(error)
    frames = [frame for frame in report.stack if _is_users(frame.filename)]
    if isinstance(error, RecursionError) and (uses := Counter(frame.name for frame in frames)):
        name, depth = uses.most_common(1)[0]
        if depth > _RUNAWAY and name.isidentifier():
            return [
                f"RecursionError: {name} calls itself without end. If it makes a goal, put "
                "@relation above its def, so that each call waits until the search needs it."
            ]
    # The frame of the line that was just typed tells the user nothing.
    if frames and frames[0].name == "<module>" and frames[0].lineno == 1:
        del frames[0]
    # Python's own guess at a misspelt name knows nothing of the puzzle.
    cause = [f"NameError: {error}"] if type(error) is NameError else report.format_exception_only()
    if type(error).__module__.startswith("relational."):
        message = re.sub(r"^<input \d+>:1: ", "", str(error)) if "\n" not in entry else error
        cause = [f"{type(error).__name__}: {message}"]
    text = "".join([*StackSummary.from_list(frames).format(), *cause])
    advice = _advice(error, entry, workspace, commands)
    return [*text.rstrip("\n").split("\n"), *filter(None, [advice])]


def _in_prolog(message: str, entry: str, workspace: Workspace) -> list[str]:
    lines, name = message.split("\n"), re.escape(entry.partition("(")[0])
    if message.startswith("query:") and (advice := _if_english(entry, workspace)):
        return [advice]
    if re.match(r"query:.*found `(#\W+|ins?)`", message) and "clpfd" not in message:
        return [*lines, "For constraints on integers, first enter use_module(library(clpfd))."]
    unknown = re.match(r"unknown procedure (\w+)/", message)
    is_pythons = unknown and unknown[1] in {*vars(builtins), *workspace.names}
    if is_pythons or (message.startswith("query:") and parse(bare(entry).removesuffix("."))):
        return [*lines, "An entry that ends with a full stop is Prolog. For Python, leave it out."]
    if re.match(f"unknown procedure {name}/(?!.*Did you mean)", message):
        return [*lines, TYPING_CLAUSES]
    return lines


def _if_english(entry: str, workspace: Workspace) -> str:
    is_prose = re.fullmatch(r"[^\n\[\]{}:;=\\]+ [^\n\[\]{}:;=\\]+", entry)
    if not is_prose or not statements.is_about(entry.rstrip(".?"), workspace.puzzle):
        return ""
    return "To make a clue of a sentence, put `add` before it. To check it, put `why`."


def _advice(error: Exception, entry: str, workspace: Workspace, commands: list[str]) -> str:
    if isinstance(error, TypeError | NameError) and re.search(r"\[[^][]*\| *[A-Z_[]", entry):
        return "Python writes [H|T] as (H, *T). For Prolog, end the query with a full stop."
    if isinstance(error, TypeError) and re.search(r"after \* .*Var", str(error)):
        return "Only a list's last item may be *T. To join an unknown list to more, use appendo."
    if isinstance(error, TypeError) and re.search(r"(operand|supported).*'Var'", str(error)):
        return "To do arithmetic on a logic variable, or to compare it, write num(X): num(X) > 1."
    if isinstance(error, TypeError) and "Var" in str(error):
        return "Python has been given a logic variable. To wait for its value, use project."
    if isinstance(error, SyntaxError):
        return "Enter a query, a command or Python. Prolog ends with a full stop. See `help`."
    if not isinstance(error, NameError) or not (name := error.name):
        return ""
    if values := workspace.puzzle.grid.find(name):
        return f"For the puzzle's value, write {values[0].name!r}, in quotes."
    if name == HOUSES:
        return "`houses` is the street only inside a goal. To see it, enter solution(Houses)."
    if re.search(rf"\b{name}\(", entry) and workspace.prolog.library_listing(name):
        return f"{name} is Prolog's. For a query in Prolog, end it with a full stop."
    if workspace.predicates and name.islower() and re.search(rf"[(\[,] *{name} *[],)|]", entry):
        return f"For the atom, write {name!r}, or end the query with a full stop to make it Prolog."
    known = [*dir(builtins), *workspace.names, *commands]
    if len(name) > 2 and (close := get_close_matches(name, known, n=1, cutoff=0.8)):
        return f"Did you mean {close[0]}?"
    if is_variable_name(name):
        return "Such a name is a logic variable only in a query. Elsewhere, make one with var()."
    return ""
