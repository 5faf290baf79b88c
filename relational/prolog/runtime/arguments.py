"""A builtin's arguments as Python values, or else the standard errors."""

from typing import Any

from relational.kernel import Cell, Nil, Pair, deref, spine
from relational.prolog.errors import domain_error, error, instantiation_error, type_error
from relational.prolog.syntax import writer
from relational.prolog.terms import NUMBERS, Key, String, match, parts, struct


def is_unbound(term: object) -> bool:
    return isinstance(deref(term), Cell)


def integer(term: object) -> int:
    if not isinstance(term := deref(term), int):
        raise type_error("integer", term)
    return term


def natural(term: object) -> int:
    if (number := integer(term)) < 0:
        raise domain_error("not_less_than_zero", number)
    return number


def atom(term: object) -> str:
    if not isinstance(term := deref(term), str):
        raise type_error("atom", term)
    return term


def items(term: object) -> list[Any]:
    found, end = spine(term)
    if not isinstance(end, Nil):
        raise type_error("list", end if isinstance(end, Cell) else term)
    return found


def character(term: object) -> str:
    """A character, given as itself or as its code."""
    term = deref(term)
    if isinstance(term, str) and len(term) == 1:
        return term
    if not isinstance(term, int) or term < 0:
        raise type_error("character" if isinstance(term, str) else "character_code", term)
    if term > 0x10FFFF:
        raise error(struct("representation_error", "character_code"))
    return chr(term)


def atomic_text(term: object, expected: str = "atom") -> str:
    """The text of an atom, a string or a number."""
    term = deref(term)
    if isinstance(term, str):
        return term
    if isinstance(term, String):
        return term.text
    if not isinstance(term, NUMBERS):
        raise type_error(expected, term)
    return writer.number(term)


def text(term: object, expected: str = "text") -> str:
    """As `atomic_text`, but a list of characters or codes will do too."""
    if isinstance(deref(term), (Pair, Nil)):
        letters = items(term)
        for letter in letters:
            if isinstance(letter, str) != isinstance(letters[0], str):
                is_chars = isinstance(letters[0], str)
                raise type_error("character" if is_chars else "character_code", letter)
        return "".join(map(character, letters))
    return atomic_text(term, expected)


def unqualified(term: object) -> object:
    """The term without any `Module:` before it."""
    while (sides := match(term, ":", 2)) and isinstance(sides[0], str):
        term = sides[1]
    return deref(term)


def goal(term: object) -> tuple[Key, list[Any]]:
    """The predicate that a term calls, and its arguments."""
    name, args = parts(term)
    if not isinstance(name, str):
        if not isinstance(name, Nil):
            raise type_error("callable", term)
        name = "[]"
    return (name, len(args)), args


def predicate_key(term: object) -> Key:
    """The predicate that `Name/Arity` or `Name//Arity` stands for."""
    term = unqualified(term)
    for operator, extra in (("/", 0), ("//", 2)):
        if sides := match(term, operator, 2):
            if is_unbound(sides[1]):
                raise instantiation_error()
            return atom(unqualified(sides[0])), natural(sides[1]) + extra
    raise type_error("predicate_indicator", term)
