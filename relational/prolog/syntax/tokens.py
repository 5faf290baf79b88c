"""Text to tokens."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from math import inf, nan
from typing import Any, NamedTuple

SYMBOLS = r"\-#$&*+./:<=>?@^~\\"
_DIGITS = r"\d+(?:(?:_\s*|[ ])\d+)*"
_ESCAPE = r"\\(?:x[0-9a-fA-F]+\\?|[0-7]+\\?|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[c\n]\s*|.)"
_QUOTED = "|".join(rf"{q}(?:[^{q}\\]++|{q}{q}|{_ESCAPE})*+{q}" for q in "'\"`")


def _grouped(digits: str) -> str:
    return f"[{digits}]+(?:(?:_\\s*|[ ](?=[0-9]))[{digits}]+)*"


_TOKEN = re.compile(
    rf"""(?:\s++|%[^\n]*+|/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/)*+(?:
      (?P<word>[^\W\d]\w*)
    | (?P<punctuation>[()\[\]{{}},|])
    | (?P<end>\.(?=\s|%|\Z))
    | (?P<code>0'(?:''|{_ESCAPE}|.))
    | (?P<based>0x{_grouped("0-9a-fA-F")}|0o{_grouped("0-7")}|0b{_grouped("01")}
        |0[xob]|[1-9][0-9]?'{_grouped("0-9a-zA-Z")})
    | (?P<float>\d+(?:\.\d+(?:[eE][-+]?\d+|Inf|NaN)?|[eE][-+]?\d+))
    | (?P<rational>{_DIGITS}(?:r0*[^\D0]\d*)?)
    | (?P<quoted>{_QUOTED})
    | (?P<unclosed>/\*|['"`])
    | (?P<atom>[{SYMBOLS}]+|[!;])
    | (?P<other>.)
    | (?P<eof>\Z))""",
    re.VERBOSE | re.DOTALL,
)
# Python reads integers of this many digits, whatever its own limit is set to.
_FEW_DIGITS = 640
_COMMENT_MARK = re.compile(r"/\*|\*/")
ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\\": "\\"}
_ALL_ESCAPES = ESCAPES | {"e": "\x1b", "s": " ", "'": "'", '"': '"', "`": "`"}
_QUOTES = {"'": "quoted", '"': "string", "`": "codes"}


class Token(NamedTuple):
    """`kind` is a mark of punctuation, or one of these: atom, quoted, variable, number, string,
    codes, end, eof, and error, whose `value` says what is wrong.
    """

    kind: str
    value: Any
    start: int
    end: int


def tokens(text: str, position: int = 0) -> Iterator[Token]:
    """The tokens from `position` on, and then `eof` for ever."""
    while found := _TOKEN.match(text, position):
        group = found.lastgroup
        assert group is not None
        start, position = found.span(group)
        if found[group] == "/*" and (end := _comment_end(text, position)):
            position = end
            continue
        try:
            kind, value = _meaning(group, found[group])
        except ValueError as error:
            kind, value = "error", str(error)
            if group == "unclosed":
                position = len(text)
        yield Token(kind, value, start, position)


def _comment_end(text: str, position: int) -> int:
    """The end of a comment that has another `/*` in it, or 0 if it has none.

    Comments nest, as in SWI-Prolog. If the marks do not pair up, the first `*/` ends it, as in ISO.
    """
    depth = 1
    for mark in _COMMENT_MARK.finditer(text, position):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return text.index("*/", position) + 2 if "*/" in text[position:] else 0


def is_variable_start(letter: str) -> bool:
    return letter == "_" or letter.isupper()


def is_symbol(letter: str) -> bool:
    """True of a sign beyond ASCII, such as an arrow, which is an atom by itself."""
    return not letter.isascii() and unicodedata.category(letter)[0] in "SP"


def _meaning(group: str, text: str) -> tuple[str, object]:
    match group:
        case "word":
            return "variable" if is_variable_start(text[0]) else "atom", text
        case "punctuation":
            return text, text
        case "rational" if len(text) < _FEW_DIGITS and text.isdigit():
            return "number", int(text)
        case "rational":
            # Unlike `int`, `Decimal` takes any number of digits.
            top, *bottom = (int(Decimal(re.sub(r"[_\s]", "", part))) for part in text.split("r"))
            return "number", simplest(Fraction(top, *bottom)) if bottom else top
        case "float":
            number = {"Inf": inf, "NaN": nan}.get(text[-3:])
            if number is None and (number := float(text)) == inf:
                raise ValueError(f"{text} is too large for a float")
            return "number", number
        case "based":
            base, _, digits = re.sub(r"[_\s]", "", text).rpartition("'")
            try:
                return "number", int(digits, int(base or 0))
            except ValueError:
                raise ValueError(f"{text} is not a number") from None
        case "code":
            if len(letter := _unescaped(text[2:], "'")) != 1:
                raise ValueError("0' must be followed by one character")
            return "number", ord(letter)
        case "quoted":
            return _QUOTES[text[0]], _unescaped(text[1:-1], text[0])
        case "unclosed":
            raise ValueError(f"this {text} is never closed")
        case "other":
            if not is_symbol(text):
                raise ValueError(f"the character {text!a} may only stand in quotes")
            return "atom", text
    return group, text


def simplest(number: Any) -> Any:
    """A whole `Fraction` as an integer."""
    return number.numerator if isinstance(number, Fraction) and number.denominator == 1 else number


def _unescaped(text: str, quote: str) -> str:
    return re.sub(f"{quote}{quote}|{_ESCAPE}", _escaped_letter, text, flags=re.DOTALL)


def _escaped_letter(found: re.Match[str]) -> str:
    first, letter, rest = found[0][0], found[0][1], found[0][2:].rstrip("\\")
    if first != "\\":
        return first
    if letter in "c\n":
        return ""
    if letter in _ALL_ESCAPES:
        return _ALL_ESCAPES[letter]
    if letter in "01234567" or (letter in "xuU" and rest):
        code = int(letter + rest, 8) if letter.isdigit() else int(rest, 16)
        if code <= 0x10FFFF:
            return chr(code)
    raise ValueError(f"{found[0]} is not an escape. Write \\\\ for a backslash")


def number_in(text: str) -> object:
    """The number that the whole of `text` spells, with its sign, or None."""
    if len(text) < 19 and text.isascii() and text.isdigit():  # Most are, and need no tokens.
        return int(text)
    digits = text[text.startswith(("-", "+")) :]
    kind, value, start, end = next(tokens(digits))
    if kind != "number" or (start, end) != (0, len(digits)):
        return None
    return -value if text[0] == "-" else value
