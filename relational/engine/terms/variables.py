"""Variables are kanren's own, and are known by their tokens."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count
from typing import Any, Final, TypeAlias, final

from unification import Var, var

Term: TypeAlias = Any
Token: TypeAlias = Hashable

_new: Final[Any] = object.__new__
_serials: Final = count(1)


def new_token() -> str:
    """A token for a variable that the engine has made, and that is not anonymous."""
    return f"_..{next(_serials)}"


def anonymous() -> Any:
    """A new variable, like Prolog's `_`. If only a negation or an aggregate has it, it is local.

    It is cheaper than `var()`, as it is not entered in kanren's register.
    """
    variable = _new(Var)
    variable.token = f"_.{next(_serials)}"
    return variable


def is_anonymous(token: Token) -> bool:
    return isinstance(token, str) and token[:2] == "_." and token[2:].isdecimal()


def is_unnamed(token: Token) -> bool:
    """True of what `var()` or `anonymous()` makes."""
    return isinstance(token, str) and token[:1] == "_" and token[1:].lstrip(".").isdecimal()


def is_var(term: Term) -> bool:
    # `isinstance` would hash the term, and look at its `__class__`.
    return issubclass(type(term), Var)


def variable_for(token: Token) -> Any:
    variable = _new(Var)
    variable.token = token
    return variable


@final
class Timestamp:
    """The serial numbers that our variables and kanren's have reached by now."""

    def __init__(self) -> None:
        self.ours: int = next(_serials)
        self.theirs = int(var().token[1:])

    def precedes(self, token: Any, end: Timestamp | None = None) -> bool:
        """True of the token of an unnamed variable that was made later, but before `end`."""
        if not isinstance(token, str) or not token.startswith("_"):
            return False
        digits = token[1:].lstrip(".")
        if not digits.isdecimal():
            return False
        serial = int(digits)
        if token.startswith("_."):
            return self.ours < serial and (end is None or serial < end.ours)
        return self.theirs < serial and (end is None or serial < end.theirs)

    def may_precede(self, token: Token) -> bool:
        """True of a later `var(prefix=...)`, but also of a variable that is named like one."""
        _, mark, serial = str(token).rpartition("_")
        return bool(mark) and serial.isdecimal() and int(serial) > self.theirs


def fields_from(names: tuple[str, ...], known: dict[str, Term]) -> list[Term]:
    return [known[name] if name in known else anonymous() for name in names]
