"""Wildcards, and `library(pcre)` on Python's regular expressions."""

import re
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from relational.kernel import NIL, Machine, make_list
from relational.prolog.errors import domain_error, error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import MODED, core
from relational.prolog.syntax.tokens import number_in
from relational.prolog.terms import String, match, struct

_WILDCARD = re.compile(r"\\(.)|(\[[^]]+\])|.", re.DOTALL)
_WILDCARDS = {"*": ".*", "?": ".", "{": "(?:", "}": ")"}
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}
_OPTIONS = {"caseless": "i", "multiline": "m", "dotall": "s", "extended": "x"}
# What PCRE spells in another way than Python.
_SPELLINGS = {
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:alnum:]": "a-zA-Z0-9",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:space:]": r"\s",
    "(?<": "(?P<",
    r"\z": r"\Z",
    r"\Z": r"(?=\n?\Z)",
}
_SPELLING = re.compile(r"\\.|\[:\w+:\]|\(\?<(?![=!])", re.DOTALL)
_REFERENCE = re.compile(r"([$\\])(?:\1|\{(\w+)\}|([0-9]+|[^\W\d]\w*))")


@core.test("wildcard_match/2", purity=MODED)
def wildcard_match(machine: Machine, pattern: object, term: object) -> bool:
    depth, pieces = 0, []
    for piece in _WILDCARD.finditer(arguments.text(pattern)):
        depth += {"{": 1, "}": -1}.get(piece[0], 0)
        special = "|" if piece[0] == "," and depth else _WILDCARDS.get(piece[0]) or piece[2]
        pieces.append(special or re.escape(piece[1] or piece[0]))
    return bool(_compiled("".join(pieces), re.DOTALL).fullmatch(arguments.text(term)))


@lru_cache(maxsize=256)
def _compiled(source: str, flags: int) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # Python only warns of a class that it does not know.
            return re.compile(source, flags)
    except (re.error, FutureWarning) as problem:
        raise error(struct("syntax_error", f"{problem}, in the pattern {source}")) from None


def _regex(term: object, options: object, extra: str) -> tuple[re.Pattern[str], str]:
    """The pattern of `Text` or `Text/Flags`, and its flags, among which may be those in `extra`."""
    source, letters = map(arguments.text, match(term, "/", 2) or (term, ""))
    for name, value in arguments.options(options).items():
        if name not in _OPTIONS:
            raise domain_error("supported_option", struct(name, value))
        letters += _OPTIONS[name] if arguments.boolean(value) else ""
    if not set(letters) <= {*_FLAGS, *extra}:
        raise domain_error("supported_flags", letters)
    source = _SPELLING.sub(lambda found: _SPELLINGS.get(found[0], found[0]), source)
    return _compiled(source, re.ASCII | sum(_FLAGS.get(flag, 0) for flag in set(letters))), letters


def _form(letters: str) -> Callable[[str], object]:
    return str if "a" in letters or "n" in letters else String


@core.test("re_match/2,3", purity=MODED)
def re_match(machine: Machine, regex: object, term: object, options: object = NIL) -> bool:
    return bool(_regex(regex, options, "")[0].search(arguments.text(term)))


@core.test("re_split/3,4", purity=MODED)
def re_split(machine: Machine, regex: object, term: object, out: Any, options: Any = NIL) -> bool:
    """The pieces between the matches alternate with the matches."""
    (pattern, letters), text = _regex(regex, options, "an"), arguments.text(term)
    form, pieces, start = _form(letters), [], 0
    for found in pattern.finditer(text):
        number = number_in(found[0]) if "n" in letters and found[0] else None
        pieces += [form(text[start : found.start()]), form(found[0]) if number is None else number]
        start = found.end()
    return machine.unify(out, make_list([*pieces, form(text[start:])]))


@core.test("re_replace/4,5", purity=MODED)
def re_replace(
    machine: Machine, regex: object, new: object, term: object, out: object, options: object = NIL
) -> bool:
    (pattern, letters), template = _regex(regex, options, "ag"), arguments.text(new)

    def expand(found: re.Match[str]) -> str:
        def group(reference: re.Match[str]) -> str:
            if not (name := reference[2] or reference[3]):
                return reference[1]
            try:
                return found[int(name) if name.isdecimal() else name] or ""
            except IndexError:
                raise domain_error("capture", name) from None

        return _REFERENCE.sub(group, template)

    text = pattern.sub(expand, arguments.text(term), count=0 if "g" in letters else 1)
    return machine.unify(out, _form(letters)(text))
