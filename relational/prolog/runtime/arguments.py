"""A builtin's arguments as Python values, or else the standard errors."""

from collections.abc import Collection, Container
from typing import Any

from relational.kernel import Cell, CyclicTermError, Nil, Pair, deref, spine
from relational.prolog.errors import (
    PrologError,
    domain_error,
    error,
    instantiation_error,
    type_error,
)
from relational.prolog.syntax import writer
from relational.prolog.terms import NUMBERS, Key, String, match, parts, struct, unqualified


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


def choice(term: object, domain: str, names: Container[str]) -> str:
    if (name := "[]" if isinstance(deref(term), Nil) else atom(term)) not in names:
        raise domain_error(domain, term)
    return name


def boolean(term: object) -> bool:
    if deref(term) not in ("true", "false", "on", "off"):
        raise type_error("bool", term)
    return deref(term) in ("true", "on")


def partial_list(term: object, expected: str = "list") -> tuple[list[Any], object]:
    """The items of a list as far as they are known, and what it ends with."""
    try:
        return spine(term)
    except CyclicTermError:
        raise type_error(expected, term) from None


def items(term: object) -> list[Any]:
    found, end = partial_list(term)
    if not isinstance(end, Nil):
        raise type_error("list", end if isinstance(end, Cell) else term)
    return found


def list_or_variable(term: object) -> object:
    """An argument that is to be given a list."""
    if not isinstance(deref(term), (Cell, Pair, Nil)):
        raise type_error("list", term)
    return term


def unbound(term: object) -> object:
    """An argument that is to be given something new, such as a stream."""
    if not is_unbound(term):
        raise error(struct("uninstantiation_error", term))
    return term


def options(term: object, flags: Collection[str] = ()) -> dict[str, Any]:
    """Each option's value by its name. One of the `flags` is true if its name stands alone."""
    given, (known, end) = {}, partial_list(term)
    for option in known:
        name, args = parts(option)
        if name == "=" and len(args) == 2:
            name, args = atom(args[0]), args[1:]
        if len(args) != 1 and (args or name not in flags):
            raise type_error("option", option)
        given[name] = deref(args[0]) if args else "true"
    if not isinstance(end, Nil):
        raise type_error("list", end)
    return given


def character(term: object, expected: str = "character_code") -> str:
    """A character, given as itself or as its code. As a `character`, a string of it will do."""
    term = deref(term)
    if isinstance(term, String) and len(term.text) == 1 and expected == "character":
        return term.text
    if isinstance(term, str) and len(term) == 1:
        return term
    if not isinstance(term, int) or term < 0:
        raise type_error("character" if isinstance(term, str) else expected, term)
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
        raise type_error(
            "atom" if isinstance(term, Nil) and expected == "atomic" else expected, term
        )
    return writer.number(term)


def text(term: object, expected: str = "text") -> str:
    """As `atomic_text`, but a list of characters or codes will do too."""
    if not isinstance(deref(term), (Pair, Nil)):
        return atomic_text(term, expected)
    letters, end = partial_list(term, expected)
    is_chars = bool(letters) and isinstance(letters[0], str)
    for letter in letters:
        if isinstance(letter, str) != is_chars:
            raise type_error("character" if is_chars else "character_code", letter)
    found = "".join(map(character, letters))
    if not isinstance(end, Nil):
        raise type_error(expected, end if isinstance(end, Cell) else term)
    return found


def wording(term: object, expected: str = "text") -> str:
    """As `text`, but a number will not do."""
    if isinstance(term := deref(term), String):
        return term.text
    if isinstance(term, NUMBERS):
        raise type_error(expected, term)
    return text(term, expected)


def spelling(term: object) -> str:
    """The text of a list of characters or codes, or of a string."""
    if isinstance(deref(term), str):
        raise type_error("list", term)
    return wording(term, "list")


def text_if_any(term: object) -> str | None:
    if is_unbound(term):
        return None
    try:
        return text(term)
    except PrologError:
        return None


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
    term = unqualified(term)[1]
    for operator, extra in (("/", 0), ("//", 2)):
        if sides := match(term, operator, 2):
            if is_unbound(sides[1]):
                raise instantiation_error()
            return atom(unqualified(sides[0])[1]), natural(sides[1]) + extra
    raise type_error("predicate_indicator", term)
