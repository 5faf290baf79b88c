"""The errors that are the engine's own."""


class UndecidedError(RuntimeError):
    """A query ended with a constraint that can be neither decided nor shown in the answer."""


class NotANumberError(TypeError):
    def __init__(self, term: object) -> None:
        super().__init__(f"arithmetic needs finite real numbers, not {term!r}")


class SpeculationError(Exception):
    """A goal that was only being tried out has met something that must wait for its turn."""


class NotAnIntegerError(TypeError):
    def __init__(self, term: object) -> None:
        super().__init__("a variable with a domain can only be an integer")
        self.term = term
