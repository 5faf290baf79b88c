"""Variables are kanren's own, and are known by their tokens.

One with no name has a serial number for a token: `_7` if `var()` made it, `_.7` if it is anonymous,
and `_..7` if the engine made it. Each process counts for itself, so a variable that comes from
another has that one's identity after the number, as in `_7@5f3a09c1be22`.
"""

from __future__ import annotations

import copyreg
import os
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from itertools import count
from typing import Any, Final, TypeAlias, final

from unification import Var

Term: TypeAlias = Any
Token: TypeAlias = Hashable

_new: Final[Any] = object.__new__
_serials: Final = count(Var._id)


def new_token() -> str:
    """A token for a variable that the engine has made, and that is not anonymous."""
    return f"_..{next(_serials)}"


def anonymous() -> Any:
    """A new variable, like Prolog's `_`. If only a negation or an aggregate has it, it is local."""
    return maker.get()(f"_.{next(_serials)}")


def is_anonymous(token: Token) -> bool:
    return isinstance(token, str) and token[:2] == "_." and _is_serial(token[2:])


def is_unnamed(token: Token) -> bool:
    """True of what `var()` or `anonymous()` makes."""
    return isinstance(token, str) and token[:1] == "_" and _is_serial(token[1:].lstrip("."))


def _is_serial(text: str) -> bool:
    return text.isdecimal() or text.partition("@")[0].isdecimal()


def is_var(term: Term) -> bool:
    # `isinstance` would hash the term and look at its `__class__`, and `issubclass` ask `abc`.
    return Var in type(term).__mro__


def variable_for(token: Token) -> Any:
    variable = _new(Var)
    variable.token = token
    return variable


# What makes a new variable of a token. While a relation's function runs, it makes probes.
maker: ContextVar[Callable[[Token], Any]] = ContextVar("maker", default=variable_for)


def new_variable(cls: type, token: Token = None, prefix: str = "") -> Any:
    """`var()`. Only one with a name goes in kanren's register, which costs ten times as much."""
    if token is not None:
        return _registered(cls, token)
    token = f"{prefix}_{next(_serials)}"
    return maker.get()(token) if cls is Var else _registered(cls, token)


_registered, Var.__new__ = Var.__new__, staticmethod(new_variable)


@final
class Timestamp:
    """The serial number that variables have reached by now."""

    def __init__(self) -> None:
        self.serial: int = next(_serials)

    def precedes(self, token: Any) -> bool:
        """True of the token of an unnamed variable that was made later."""
        if not isinstance(token, str) or not token.startswith("_"):
            return False
        digits = token[1:].lstrip(".")
        return digits.isdecimal() and int(digits) > self.serial


def fields_from(names: tuple[str, ...], known: dict[str, Term]) -> list[Term]:
    """The known terms by their names, and an anonymous variable for each other name."""
    make, fields = maker.get(), []
    for name in names:
        if name in known:
            fields.append(known[name])
        elif make is variable_for:  # Most of a puzzle's terms are these, so it is spared the call.
            fields.append(variable := _new(Var))
            variable.token = f"_.{next(_serials)}"
        else:
            fields.append(anonymous())
    return fields


# This process's identity, after those of the processes that it was forked from, eldest first.
_lineage: Final = [os.urandom(6).hex()]
# When each of those forks was. The variables that are older than a fork are the parent's.
_forks: Final[list[Timestamp]] = []


def _note_fork() -> None:
    _forks.append(Timestamp())
    _lineage.append(os.urandom(6).hex())


def _maker(token: str) -> str:
    """The identity of the process that made what this token stands for here."""
    return _lineage[sum(fork.precedes(token) for fork in _forks)]


def pickled(variable: Any) -> tuple[Any, ...]:
    """A variable reduced so that it is no other wherever it goes, and is itself on coming back."""
    token = variable.token
    if is_unnamed(token) and "@" not in token:
        token = f"{token}@{_maker(token)}"
    return _unpickled, (type(variable), token)


def _unpickled(cls: Any, token: Any) -> Any:
    if is_unnamed(token):
        local, _, maker = token.partition("@")
        if maker == _maker(local):
            token = local
    return cls(token)


copyreg.pickle(Var, pickled)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_note_fork)
