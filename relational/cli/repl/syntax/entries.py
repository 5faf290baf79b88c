"""Where one entry ends."""

import ast
import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from relational.cli.repl.syntax.invocations import TAKE_QUERIES, invocation
from relational.cli.repl.syntax.language import (
    CLAUSES,
    bare,
    depths,
    is_block,
    is_prolog,
    is_unfinished,
    parse,
)

_CONTINUES_BLOCK = re.compile(r"$|[\s#]|(?:elif|else|except|finally)\b")
# How a goal in Prolog may begin, and how a line may end if the goal goes on.
_OPENS_GOAL = re.compile(r"[a-z]\w*\(|[A-Z_]\w* *(?:[=#\\<>]|i[sn]\b)|[(\[\\]|\w+ *[,;=] *$")
_LEAVES_OPEN = re.compile(r"(?:[-,;=<>+*/\\]|=\.\.|\b(?:is|ins?|mod))\Z")
# Prolog that Python could take for a whole statement.
_LOOKS_LIKE_PROLOG = re.compile(r"[A-Z_]\w* *(?:#[=<>\\]|is |in |=.*(?:,| ;)\s*$)")


class Entry(NamedTuple):
    """A statement, query or command, and the number of its first line."""

    text: str
    line: int


def entries(lines: Iterable[str], commands: Container[str]) -> Iterator[Entry]:
    r"""The entries of a script. As in a file, a block ends where its indentation does.

    >>> [entry.text for entry in entries(["if x:", "  f(", ")", "", "  g()", "undo"], {"undo"})]
    ['if x:\n  f(\n)\n\n  g()', 'undo']
    """
    text, first, awaits_goal = "", 0, False
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        ends_block = is_block(text) and not _CONTINUES_BLOCK.match(line) and not is_unfinished(text)
        if text.startswith(CLAUSES):
            if line.strip() not in ("", "end_of_file."):
                text += f"\n{line}"
                continue
            ends_block, line = True, ""
        if ends_block or (awaits_goal and not line.strip()):
            yield Entry(text.rstrip(), first)
            text, awaits_goal = "", False
        if text:
            text += f"\n{line}"
            if not awaits_goal and _is_item(line):
                continue  # To parse a long list of facts again at each line would take seconds.
        else:
            text, first = re.sub(r"^[?:]- *", "", line.lstrip("\ufeff \t")), number
        awaits_goal = _awaits_goal(text, commands)
        if not text.strip() or text.startswith(("#", "%")):
            text = ""
        elif not (is_block(text) or text.startswith(CLAUSES) or goes_on(text, commands)):
            yield Entry(text.rstrip(), first)
            text = ""
    if text:
        yield Entry(text.rstrip(), first)


def joined(text: str) -> str:
    """Goals on several lines, with a comma after each but the last, as one statement."""
    if is_block(text) or not re.match(r"[^=\n]*\(", text):
        return text
    first, *others = text.split("\n")
    for line in others:
        first = f"{first.rstrip()} \\\n{line}" if _awaits_python(first) else f"{first}\n{line}"
    return first


def _is_item(line: str) -> bool:
    """True of a line like `(1, 2),`, which closes no bracket of an earlier line."""
    return line.endswith(",") and parse(f"[{line}]") is not None and parse(f"({line})") is not None


def goes_on(text: str, commands: Container[str]) -> bool:
    """True if an entry is cut short."""
    query = _query_in(text, commands)
    # Python takes `#=` for a comment, and so may see an open bracket in Prolog that has ended.
    has_ended = is_prolog(query) and "#" in query and depths(query)[-1] == 0
    return _awaits_goal(text, commands) or (is_unfinished(joined(query)) and not has_ended)


def _awaits_goal(text: str, commands: Container[str]) -> bool:
    """True of goals with a comma after the last, and of Prolog that is still to end."""
    query = _query_in(text, commands)
    if _awaits_python(python := joined(query)):
        return True
    if is_prolog(query) or not _OPENS_GOAL.match(query):
        return False
    if _LEAVES_OPEN.search(bare(query)) and "\n%" in query.replace(" ", ""):
        return True
    is_python = is_unfinished(python) or (parse(python) and not _LOOKS_LIKE_PROLOG.match(query))
    return bool(_LEAVES_OPEN.search(bare(query)) or depths(query)[-1] > 0) and not is_python


def _awaits_python(text: str) -> bool:
    match text.rstrip().endswith(",") and parse(text):
        case ast.Module([ast.Expr(ast.Tuple([ast.Call(), *_]))]):
            return True
    return False


def _query_in(text: str, commands: Container[str]) -> str:
    if command := invocation(text, commands, {}):
        return command.argument.removeprefix("not ") if command.name in TAKE_QUERIES else ""
    return text
