"""The words of the notation: how a clue is cut into them, and how values are spelled."""

import re

from relational.escaping import harmless
from relational.puzzle.errors import PuzzleError, cite, did_you_mean
from relational.puzzle.model.formula import Value
from relational.puzzle.model.grid import Grid

KEYWORDS = frozenset({"and", "or", "xor", "not", "alldiff", "abs"})
SYNONYMS = {
    "==": "=",
    "<>": "!=",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "×": "*",
    "÷": "/",
    **dict(zip("−–—‐‑－（），＝＜＞｜＋", "------(),=<>|+", strict=True)),
}
SIGNS = frozenset({*"()|,=<>+-*/%", "!=", "<=", ">=", *SYNONYMS})

_SIGN_CHARACTERS = re.escape("".join(sorted({*"".join(SIGNS)})))
_BARE = rf"""[^\s"“”„'‘’{_SIGN_CHARACTERS}][^\s"“”„{_SIGN_CHARACTERS}]*+"""
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|[“”„][^“”]*+[“”]|['‘’][^'‘’]*+['‘’])"""
_TOKEN = re.compile(
    rf"{_BARE}(?:(?<=\.){_QUOTED})?|{_QUOTED}(?:\.(?:{_QUOTED}|{_BARE}))?|[!<>=]=|<>|\S"
)
_QUALIFIED = re.compile(rf"({_QUOTED}|{_BARE[:-1]}?)\.({_QUOTED}|{_BARE})")
_IS_QUOTED = re.compile(_QUOTED).fullmatch
_ESCAPE = re.compile(r"""\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4}|[nrt"\\])""")
_WORD = re.compile(r"[\w$£€¥]+").fullmatch
HAS_OPERATOR = re.compile(r"[=<>≠≤≥＝＜＞]|\w[(（]").search
NUMERAL = re.compile(r"\d+(?:\.\d+)?|\.\d+").fullmatch

_LONGEST_PHRASE = 8

tokens = _TOKEN.findall


def phrases(text: str, grid: Grid) -> list[str]:
    """`tokens`, with each run that spells a name without quotes (Pall Mall, $7,500) made one."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    found, first = [], 0
    while first < len(spans):
        for last in reversed(range(first, min(first + _LONGEST_PHRASE, len(spans)))):
            phrase = text[spans[first][0] : spans[last][1]]
            is_arithmetic = all(token in SIGNS or NUMERAL(token) for token in tokens(phrase))
            if not is_arithmetic and (matches(phrase, grid) or grid.find_category(phrase)):
                break
        found.append(phrase)
        first = last + 1
    return found


def unquote(token: str) -> str:
    if not _IS_QUOTED(token):
        return token
    if token[0] != '"':
        return token[1:-1]
    return _ESCAPE.sub(lambda match: match[0].encode().decode("unicode_escape"), token[1:-1])


def quote(name: str) -> str:
    """`name` as one token: in quotes, unless it is a plain word.

    >>> print(quote("red"), quote("Pall Mall"), quote("1962"), quote("or"))
    red "Pall Mall" "1962" "or"
    """
    if _is_plain(name):
        return name
    return '"' + harmless(name.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def _is_plain(name: str) -> bool:
    is_word = name.isalnum() or bool(_WORD(name))
    return is_word and not name.isdecimal() and name.lower() not in KEYWORDS


def plain_names(grid: Grid) -> dict[str, Value]:
    """The values that a bare word names beyond doubt: most lookups need no more than this."""
    found: dict[str, Value] = {}
    shared = set()
    for value in grid.values:
        if found.setdefault(value.name, value) is not value or not _is_plain(value.name):
            shared.add(value.name)
    for name in shared:
        del found[name]
    return found


def matches(token: str, grid: Grid) -> list[Value]:
    """The values that a token may name: `red`, `"Pall Mall"`, `color.red` or `Color_red`."""
    if _IS_QUOTED(token):
        return grid.find(unquote(token))
    if parts := _QUALIFIED.fullmatch(token):
        found = grid.find(unquote(parts[2]), unquote(parts[1]))
        if found or _IS_QUOTED(parts[1]) or _IS_QUOTED(parts[2]):
            return found
    return grid.find(token) or [
        value
        for cut, character in enumerate(token[:500])
        if character in "._"
        for value in grid.find(token[cut + 1 :], token[:cut])
    ]


def lookup(token: str, grid: Grid) -> Value:
    """The one value that a token names. An error's message goes on from "clue 4 ..."."""
    found = matches(token, grid)
    if len(found) == 1:
        return found[0]
    if found:
        options = " or ".join(map(qualified, found))
        raise PuzzleError(f"names {cite(unquote(token))}, which is ambiguous. Write {options}.")
    spellings = [value.name for value in grid.values]
    if "." in token or "_" in token:
        mark = "." if "." in token else "_"
        spellings += [value.category + mark + value.name for value in grid.values]
    hint = did_you_mean(unquote(token), spellings, "Add it to one, or check its spelling.")
    raise PuzzleError(f"names {cite(unquote(token))}, which is in no category. {hint}")


def qualified(value: Value) -> str:
    return f"{quote(value.category)}.{quote(value.name)}"


def spell(value: Value, grid: Grid) -> str:
    """The shortest token that reads back as `value`, in any letter case."""
    alone = grid.find(value.name.swapcase()) == [value] == grid.find(value.name)
    return quote(value.name) if alone else qualified(value)
