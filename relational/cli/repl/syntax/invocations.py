"""Whether an entry is a command, or a question in English."""

import ast
import re
from collections.abc import Container, Mapping
from inspect import ismodule
from typing import NamedTuple

from relational.cli.repl.syntax.language import depths, is_prolog, parse

TAKE_QUERIES = ("compare", "count", "export", "table", "time", "trace", "why")

_COMMAND = re.compile(r"(:?)([a-z]+)(?:\.?|\((.*)\)\.?|\s+(.*))", re.S)
# A word that begins a sentence, and is no variable of Prolog's, as in `Time is 1 + 2.`
_CAPITALISED = re.compile(r"[A-Z][a-z]+(?=$| +(?!(?:is|in|ins) .*\.$)\w)")
_ASKS_HELP = re.compile(r"\?\s*([\w.]*)|([\w.]+)\?")
_QUESTION = re.compile(
    r"(?!.*\w\().+ .+\?|(?i:wh(?:o|om|ose|at|ich|ere)|how|is|are|does|do|did|can)\b[\w'’ ,-]* \w+"
)
_ASSIGNS = re.compile(r"[-+*/|&]?=|:.*=")
# Prolog's own directive, as in `table path/2.`
_TABLING = re.compile(r"table[ (]+\w+//?\d")


class Invocation(NamedTuple):
    name: str
    argument: str


def invocation(
    text: str, commands: Container[str], names: Mapping[str, object]
) -> Invocation | None:
    """The command that `text` gives. Python comes first where it assigns, or uses one of `names`.

    >>> invocation("drop 3", {"drop"}, {})
    Invocation(name='drop', argument='3')
    >>> invocation("drop = 3", {"drop"}, {}), invocation("drop", {"drop"}, {"drop": 3})
    (None, None)
    """
    text = re.sub(r"^trace *,", "trace ", text.strip()) if is_prolog(text) else text.strip()
    if asked := _ASKS_HELP.fullmatch(text):
        return Invocation("help", asked[1] or asked[2] or "")
    if supposed := re.fullmatch(r"(?is):?what +if\b *(.*?)\??", text):
        return Invocation("what if", supposed[1])
    is_sentence = (first := _CAPITALISED.match(text)) and first[0] not in names
    match = _COMMAND.fullmatch(text[0].lower() + text[1:] if is_sentence else text)
    if not (match and (match[1] or match[2] in commands)) or _TABLING.match(text):
        return Invocation("ask", text) if _QUESTION.fullmatch(text) and not parse(text) else None
    colon, name, in_brackets, after_space = match.groups()
    if in_brackets and min(depths(in_brackets)) < 0:
        return None
    if not colon and (_ASSIGNS.match(after_space or "") or _is_python(text, name, names)):
        return None
    argument = (in_brackets or after_space or "").strip()
    if in_brackets and text.endswith(".") and name in TAKE_QUERIES:
        argument += "."
    return Invocation(name, argument)


def _is_python(text: str, name: str, names: Mapping[str, object]) -> bool:
    if text.endswith(".") or not (tree := parse(text)):
        return False
    # A bare `count` is the command even after `from itertools import count`.
    is_data = not (callable(names.get(name)) or ismodule(names.get(name)))
    is_used = name in names and (is_data or text.startswith(f"{name}("))
    return is_used or isinstance(tree.body[0], ast.Assign | ast.AugAssign)
