"""Where one entry ends, and whether it is a command or Python."""

import ast
import codeop
import re
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping
from inspect import ismodule
from itertools import accumulate
from typing import NamedTuple

_COMMAND = re.compile(r"(:?)([a-z]+)(?:\.?|\((.*)\)\.?|\s+(.*))", re.S)
# A word that begins a sentence, and is no variable of Prolog's, as in `Time is 1 + 2.`
_CAPITALISED = re.compile(r"[A-Z][a-z]+(?=$| +(?!(?:is|in|ins) .*\.$)\w)")
_ASKS_HELP = re.compile(r"\?\s*([\w.]*)|([\w.]+)\?")
_QUESTION = re.compile(
    r"(?!.*\w\().+ .+\?|(?i:wh(?:o|om|ose|at|ich|ere)|how|is|are|does|do|did|can)\b[\w'’ ,-]* \w+"
)
_ASSIGNS = re.compile(r"[-+*/|&]?=|:.*=")
_OPENS_BLOCK = re.compile(r"@|(?:async|class|def|for|if|try|while|with)\b|match\b.*:\s*(?:#.*)?\n")
_CONTINUES_BLOCK = re.compile(r"$|[\s#]|(?:elif|else|except|finally)\b")
# The full stop that ends a query in Prolog, and the line before clauses that are typed in.
STOP = re.compile(r"(?<!\.)\.\s*(?:\s%[^\n\"']*)?\Z")
CLAUSES = "[user]."
TYPING_CLAUSES = f"To type in clauses, enter {CLAUSES} first, and a blank line last."
TAKE_QUERIES = ("compare", "count", "export", "time", "trace")
_QUOTED = re.compile(r"""0'.|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|#(?![=<>\\/]).*""")
# How a goal in Prolog may begin.
_PROLOG_GOES_ON = re.compile(r"(?:[a-z]\w*\(|[A-Z_]\w* *(?:[=#\\<>]|is |in )|[(\[\\]).*", re.S)
_LOOKS_LIKE_PROLOG = re.compile(r"[A-Z_]\w* *(?:#[=<>\\]|is |in |=.*(?:,| ;)\s*$)")


class Entry(NamedTuple):
    """A statement, query or command, and the number of its first line."""

    text: str
    line: int


class Invocation(NamedTuple):
    name: str
    argument: str


def parse(source: str) -> ast.Module | None:
    """`source` as Python, if that is what it is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def invocation(
    text: str, commands: Container[str], names: Mapping[str, object]
) -> Invocation | None:
    """The command that `text` gives. Python comes first where it assigns, or uses one of `names`.

    >>> invocation("drop 3", {"drop"}, {})
    Invocation(name='drop', argument='3')
    >>> invocation("drop = 3", {"drop"}, {}), invocation("drop", {"drop"}, {"drop": 3})
    (None, None)
    """
    text = re.sub(r"^trace *,", "trace ", text.strip()) if STOP.search(text) else text.strip()
    if asked := _ASKS_HELP.fullmatch(text):
        return Invocation("help", asked[1] or asked[2] or "")
    is_sentence = (first := _CAPITALISED.match(text)) and first[0] not in names
    match = _COMMAND.fullmatch(text[0].lower() + text[1:] if is_sentence else text)
    if not (match and (match[1] or match[2] in commands)):
        return Invocation("ask", text) if _QUESTION.fullmatch(text) and not parse(text) else None
    colon, name, in_brackets, after_space = match.groups()
    if in_brackets and min(_depths(in_brackets)) < 0:
        return None
    if not colon:
        if _ASSIGNS.match(after_space or ""):
            return None
        # Nobody types `count` to see that they have imported it.
        is_data = not (callable(names.get(name)) or ismodule(names.get(name)))
        is_bound = name in names and (is_data or in_brackets is not None)
        tree = parse(text.removesuffix("."))
        if tree and (is_bound or isinstance(tree.body[0], ast.Assign | ast.AugAssign)):
            return None
    stop = "." * bool(in_brackets and text.endswith(".") and name in TAKE_QUERIES)
    return Invocation(name, (in_brackets or after_space or "").strip() + stop)


def _depths(text: str) -> list[int]:
    """How many brackets are open at first, and after each character."""
    steps = ((it in "([{") - (it in ")]}") for it in _QUOTED.sub("", text))
    return list(accumulate(steps, initial=0))


def unquoted(text: str) -> str:
    """`text`, or the string that it spells if it is all in quotes."""
    match parse(text):
        case ast.Module([ast.Expr(ast.Constant(str(string)))]) if text.count(text[-1]) == 2:
            return string
    return text


def is_unfinished(source: str) -> bool:
    """True if more lines could make Python of `source`, which is not Python yet."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return codeop.compile_command(source, symbol="exec") is None
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return False


def is_block(source: str) -> bool:
    """True of a `def`, a loop or the like, to which one more line can always be added."""
    is_predicate = re.match(r"\w+\(.*[.,]\s*$", source.partition("\n")[0])
    return bool(_OPENS_BLOCK.match(source + "\n")) and not is_predicate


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
    return _awaits_goal(text, commands) or (is_unfinished(query) and not _has_stopped(query))


def _has_stopped(text: str) -> bool:
    """True of Prolog in which Python sees an open bracket, as it takes `#=` for a comment."""
    return bool(STOP.search(text)) and "#" in text and _depths(text)[-1] == 0


def _awaits_goal(text: str, commands: Container[str]) -> bool:
    """True of goals with a comma after the last, and of Prolog that is still to end."""
    query = _query_in(text, commands)
    if _awaits_python(query):
        return True
    if STOP.search(query) or not _PROLOG_GOES_ON.match(query) or is_unfinished(query):
        return False
    is_open = _QUOTED.sub("", query).rstrip().endswith((",", ";", "->", ":-"))
    is_python = parse(query) and not _LOOKS_LIKE_PROLOG.match(query)
    return (is_open or _depths(query)[-1] > 0) and not is_python


def _awaits_python(text: str) -> bool:
    match text.rstrip().endswith(",") and parse(text):
        case ast.Module([ast.Expr(ast.Tuple([ast.Call(), *_]))]):
            return True
    return False


def _query_in(text: str, commands: Container[str]) -> str:
    if command := invocation(text, commands, {}):
        return joined(command.argument) if command.name in TAKE_QUERIES else ""
    return joined(text)
