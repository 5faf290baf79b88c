"""Prolog's exceptions, its standard error terms, and how each reads in English."""

from typing import Any

from relational.engine.errors import PicklableError
from relational.kernel import Cell, Nil, Store, deref
from relational.prolog.syntax.writer import Writer
from relational.prolog.terms import Key, String, indicator, match, parts, struct

# Longer terms are cut short in messages. This is a few lines of a terminal.
_MAX_SHOWN = 300
_WRITER = Writer()


class PrologError(PicklableError):
    """A program could not be read, or threw `ball` and did not catch it.

    `place` is the file and line of the clause to blame, if that is known.
    """

    def __init__(self, ball: object, message: str = "") -> None:
        super().__init__()
        self.ball = ball
        self.message = message
        self.place = ""
        # Once the ball has been copied, the goals that put its constraints back.
        self.goals: list[object] | None = None

    def blame(self, culprit: Key, place: str) -> None:
        """Name the builtin that raised this and the clause that called it, if none is named yet."""
        self.place = self.place or place
        formal, context = match(self.ball, "error", 2) or (None, None)
        where = match(context, "context", 2)
        if where and isinstance(where[0], Cell) and culprit != ("throw", 1):
            context = struct("context", struct(":", "system", indicator(culprit)), where[1])
            self.ball = struct("error", formal, context)

    def __str__(self) -> str:
        message = self.message or describe(self.ball)
        return f"{self.place}: {message}" if self.place else message

    def __reduce__(self) -> tuple[Any, ...]:
        """The ball travels as a Python value, or as text if it cannot, as when it is cyclic."""
        import pickle

        from relational.engine.terms.border import Border

        function, args, state = super().__reduce__()
        try:
            ball = pickle.dumps(Border(Store()).outward(self.ball))
        except (ValueError, TypeError, RecursionError, pickle.PicklingError):
            ball = pickle.dumps(shown(self.ball))
        message = self.message or describe(self.ball)
        return function, args, {**state, "ball": ball, "goals": None, "message": message}

    def __setstate__(self, state: Any) -> None:
        import pickle

        from relational.engine.terms.border import Border

        vars(self).update(state, ball=Border(Store()).inward(pickle.loads(state["ball"])))


class HaltError(PrologError):
    """The program called `halt`. No `catch/3` sees this."""

    def __init__(self, status: int) -> None:
        super().__init__(struct("halt", status), f"the program called halt({status})")
        self.status = status


class LoadError(PrologError):
    """A file cannot be read, or has syntax errors."""

    def __init__(self, message: str) -> None:
        super().__init__(error(struct("syntax_error", message)).ball, message)


class UnsupportedError(PrologError):
    """A program needs a language that is left out. Unless it is caught, it ends the loading."""


def error(formal: object, culprit: Key | None = None, message: str = "") -> PrologError:
    """`error(Formal, Context)`. With no culprit, the builtin that raises it is filled in."""
    place = Cell() if culprit is None else indicator(culprit)
    return PrologError(struct("error", formal, struct("context", place, Cell())), message)


def instantiation_error() -> PrologError:
    return error("instantiation_error")


def type_error(expected: object, found: object, culprit: Key | None = None) -> PrologError:
    """The error for a term of the wrong type, or for a variable where a type is needed."""
    if isinstance(deref(found), Cell):
        return instantiation_error()
    return error(struct("type_error", expected, found), culprit)


def domain_error(domain: str, found: object) -> PrologError:
    return error(struct("domain_error", domain, found))


def existence_error(kind: str, name: object, message: str = "") -> PrologError:
    return error(struct("existence_error", kind, name), message=message)


def permission_error(action: str, kind: str, found: object) -> PrologError:
    return error(struct("permission_error", action, kind, found))


def evaluation_error(kind: str, culprit: Key | None = None) -> PrologError:
    return error(struct("evaluation_error", kind), culprit)


def resource_error(message: str) -> PrologError:
    return error(struct("resource_error", "memory"), message=message)


def shown(term: object) -> str:
    text = _WRITER.text(term)
    return text if len(text) <= _MAX_SHOWN else f"{text[:_MAX_SHOWN]}..."


def shown_key(key: Key) -> str:
    return f"{shown(key[0])}/{key[1]}"


def describe(ball: object) -> str:
    """What went wrong, and in which predicate."""
    if not (sides := match(ball, "error", 2)):
        return f"unhandled exception: {shown(ball)}"
    formal, context = sides
    where = (match(context, "context", 2) or [None])[0]
    where = match((match(where, ":", 2) or [where])[-1], "/", 2)
    cause = _cause(formal)
    if cause is None:
        return f"unhandled exception: {shown(ball)}"
    return f"{shown_key((where[0], where[1]))}: {cause}" if where else cause


def _cause(formal: object) -> str | None:
    name, args = parts(formal)
    words = [_words(deref(arg)) for arg in args]
    match name, len(args):
        case "instantiation_error", 0:
            return "arguments are not sufficiently instantiated (instantiation_error)"
        case "uninstantiation_error", 1:
            return f"expected a variable, but found {shown(args[0])} ({name})"
        case "type_error", 2 if words[0] == "evaluable":
            return f"{shown(args[1])} is not a number or an arithmetic function (type_error)"
        case "type_error" | "domain_error", 2:
            return f"expected {words[0]}, but found {shown(args[1])} ({name})"
        case "existence_error", 2:
            return f"unknown {words[0]} {shown(args[1])} ({name})"
        case "permission_error", 3:
            return f"no permission to {words[0]} {words[1]} {shown(args[2])} ({name})"
        case "determinism_error", 4:
            outcome = "failed" if words[2] == "fail" else "left a choice point"
            return f"{shown(args[0])} must have just one answer, but {outcome} ({name})"
        case "assertion_error", 2:
            outcome = "failed" if words[0] == "fail" else f"threw {shown(args[0])}"
            return f"the assertion {shown(args[1])} {outcome} ({name})"
        case "evaluation_error", 1:
            return f"arithmetic has no result: {shown(args[0])} ({name})"
        case "syntax_error" | "format" | "representation_error" | "resource_error", 1:
            return f"{words[0]} ({name})"
        case "format_argument_type", 2:
            return f"~{words[0]} cannot show {shown(args[1])} ({name})"
    return None


def _words(term: object) -> str:
    if isinstance(term, Nil):
        return "one character"
    if isinstance(term, String):
        return term.text
    return term.replace("_", " ") if isinstance(term, str) else shown(term)
