"""The classes of characters: `char_type/2` and `code_type/2`."""

import sys
import unicodedata
from collections.abc import Callable
from functools import partial

from relational.kernel import Cell, Machine, Outcome, deref
from relational.prolog.errors import type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import attempts, core
from relational.prolog.syntax.tokens import is_symbol, is_variable_start
from relational.prolog.terms import Key, parts, struct


def upper(letter: str) -> str:
    """A character in upper case, if that is one character. For `ß` it is two."""
    return other if len(other := letter.upper()) == 1 else letter


def lower(letter: str) -> str:
    return letter.lower()[0]


def _is_graphic(letter: str) -> bool:
    return letter.isprintable() and not letter.isspace()


def _is_csymf(letter: str) -> bool:
    return letter.isalpha() or letter == "_"


def _is_csym(letter: str) -> bool:
    return letter.isalnum() or letter == "_"


# In the order that they are enumerated. A class with no argument has a test. One with an argument
# has a function that gives it: a number, a character, or None if the character is not in the class.
_CLASSES: dict[Key, Callable[[str], object]] = {
    ("alnum", 0): str.isalnum,
    ("alpha", 0): str.isalpha,
    ("csym", 0): _is_csym,
    ("csymf", 0): _is_csymf,
    ("prolog_var_start", 0): is_variable_start,
    ("prolog_atom_start", 0): lambda c: c.isalpha() and not c.isupper(),
    ("prolog_identifier_continue", 0): _is_csym,
    ("prolog_symbol", 0): lambda c: c in "#$&*+-./:<=>?@\\^~" or is_symbol(c),
    ("decimal", 0): str.isdecimal,
    ("decimal", 1): lambda c: unicodedata.decimal(c, None),
    ("ascii", 0): str.isascii,
    ("white", 0): lambda c: c in " \t",
    ("cntrl", 0): lambda c: unicodedata.category(c) == "Cc",
    ("digit", 0): lambda c: c in "0123456789",
    ("print", 0): str.isprintable,
    ("graph", 0): _is_graphic,
    ("lower", 0): str.islower,
    ("upper", 0): str.isupper,
    ("punct", 0): lambda c: _is_graphic(c) and not c.isalnum(),
    ("space", 0): lambda c: c.isspace() and c not in "\x1c\x1d\x1e\x1f",
    ("end_of_file", 0): lambda c: False,
    ("end_of_line", 0): lambda c: c in "\n\v\f\r",
    ("newline", 0): lambda c: c == "\n",
    ("period", 0): lambda c: c in ".?!",
    ("quote", 0): lambda c: c in "'\"`",
    ("lower", 1): lambda c: upper(c) if c.islower() else None,
    ("upper", 1): lambda c: lower(c) if c.isupper() else None,
    ("to_lower", 1): upper,
    ("to_upper", 1): lower,
    ("paren", 1): {"(": ")", "[": "]", "{": "}"}.get,
    ("digit", 1): lambda c: int(c) if c in "0123456789" else None,
    ("xdigit", 1): lambda c: int(c, 16) if c in "0123456789abcdefABCDEF" else None,
}
# For some classes, the character that has a given argument.
_INVERSES: dict[str, Callable[[str], object]] = {
    "upper": _CLASSES["lower", 1],
    "lower": _CLASSES["upper", 1],
    "to_lower": lower,
    "to_upper": upper,
}


def _letter(term: object) -> str:
    return arguments.character(term, "character")


def _is_in(key: Key, letter: str) -> bool:
    value = _CLASSES[key](letter)
    return value is not None and value is not False


def _give(form: Callable[[str], object], machine: Machine, out: object, value: object) -> bool:
    """Unify a term with a number, or with a character that it may have in either form."""
    if not isinstance(value, str):
        return value is not None and machine.unify(out, value)
    return machine.unify(out, form(value)) if arguments.is_unbound(out) else value == _letter(out)


def _char_type(
    form: Callable[[str], object], machine: Machine, term: object, kind: object
) -> Outcome:
    term, (name, args) = deref(term), parts(kind)
    if isinstance(name, Cell):
        return _each_class(form, machine, _letter(term), kind)
    if (key := (name, len(args))) not in _CLASSES:
        raise type_error("char_type", kind)
    if name in _INVERSES and args and not arguments.is_unbound(args[0]):
        inverse = _INVERSES[name](_letter(args[0]))
        if isinstance(term, Cell) or inverse == _letter(term):
            return _give(form, machine, term, inverse)
    if isinstance(term, Cell):
        return _each_member(form, machine, term, key, args)
    if term in (-1, "end_of_file"):
        return bool(name == "end_of_file")
    value = _CLASSES[key](_letter(term))
    return _give(form, machine, args[0], value) if args else bool(value)


def _each_member(
    form: Callable[[str], object], machine: Machine, out: Cell, key: Key, args: list[object]
) -> Outcome:
    def attempt(letter: str) -> bool:
        is_met = not args or _give(form, machine, args[0], _CLASSES[key](letter))
        return is_met and _give(form, machine, out, letter)

    if key[0] == "end_of_file":
        return machine.unify(out, -1)
    if key[0] == "xdigit" and isinstance(weight := deref(args[0]), int):
        return weight in range(16) and _give(form, machine, out, f"{weight:x}")
    codes = range(128 if key[0] in ("digit", "xdigit", "paren") else sys.maxunicode + 1)
    return attempts(machine, attempt, filter(partial(_is_in, key), map(chr, codes)))


def _each_class(
    form: Callable[[str], object], machine: Machine, letter: str, out: object
) -> Outcome:
    def attempt(key: Key) -> bool:
        value = _CLASSES[key](letter)
        value = form(value) if isinstance(value, str) else value
        return machine.unify(out, struct(key[0], value) if key[1] else key[0])

    return attempts(machine, attempt, (key for key in _CLASSES if _is_in(key, letter)))


core.builtin("char_type/2")(partial(_char_type, str))
core.builtin("code_type/2")(partial(_char_type, ord))
