"""The errors that are the engine's own."""

from typing import Any


class PicklableError(Exception):
    """The base of an error whose constructor does not take its `args`, as pickle supposes."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (type(self), self.args), vars(self)


def _unpickled(cls: type[Exception], args: tuple[Any, ...]) -> Exception:
    error = cls.__new__(cls)
    error.args = args
    return error


class UndecidedError(RuntimeError):
    """A query ended with a constraint that can be neither decided nor shown in the answer."""


class OperandError(PicklableError, TypeError):
    """A comparison has met a value that it cannot compare."""


class NotANumberError(OperandError):
    def __init__(self, term: object) -> None:
        super().__init__(f"arithmetic needs finite real numbers, not {term!r}")


class SpeculationError(Exception):
    """A goal that was only being tried out has met something that must wait for its turn."""


class NotAnIntegerError(PicklableError, TypeError):
    def __init__(self, term: object) -> None:
        super().__init__("a variable with a domain can only be an integer")
        self.term = term
