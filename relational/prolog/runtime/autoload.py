"""The libraries as one module sees them, and the error for a predicate that none of them has."""

import re
from typing import Any

from relational.kernel import Call, Instruction, Procedure, Struct
from relational.prolog.errors import PrologError, existence_error, shown
from relational.prolog.runtime.libraries import Declaration, Library
from relational.prolog.runtime.predicates import Predicate, compiled, on_first_call, qualified
from relational.prolog.terms import Key, indicator

# What SWI-Prolog has and we leave out, each with a pattern for the names of its predicates.
_LEFT_OUT = {
    "Threads are": r"(thread|mutex|message_queue|concurrent)(_.*)?|with_mutex|first_solution",
    "Engines are": r"engine_.*|is_engine",
    "Dicts are": r"(get|put|del|is|nb_set|b_set)_dict|dict_.*|re_matchsub|re_foldl",
    "CLP(R) and CLP(Q) are": r"\{\}",
    "The shell and other processes are": r"shell|process_.*",
    "Tabled negation is": r"tnot|undefined",
}
# No predicate of the libraries has more arguments.
_ARITIES = range(12)


class Libraries:
    """The scope of the libraries' own clauses, which a program's predicates do not disturb.

    Each module compiles its own copy of the predicates that it calls. So a goal that it hands to
    `maplist/2`, say, runs in that module with no `Module:` to put on and take off.
    """

    def __init__(self, module: object, used: list[Library]) -> None:
        self.module = module
        self.used = used
        self._procedures: dict[Key, Procedure] = {}

    def find(self, key: Key) -> Declaration | None:
        for library in self.used:
            if found := library.find(key):
                return found
        return None

    def rules(self, key: Key) -> tuple[Struct, ...]:
        return found.rules if (found := self.find(key)) else ()

    def is_in_python(self, key: Key) -> bool:
        return any(library.is_in_python(key) for library in self.used)

    def has(self, key: Key) -> bool:
        return self.is_in_python(key) or bool(self.rules(key))

    def offers(self, key: Key) -> bool:
        """As `has`, for what a program may see."""
        return not key[0].endswith("_") and self.has(key)

    def names(self) -> set[str]:
        return {name for library in self.used for name in library.names()}

    def keys(self, name: str) -> list[Key]:
        return [(name, arity) for arity in _ARITIES if self.offers((name, arity))]

    def is_built_in(self, key: Key) -> bool:
        return True

    def instruction(self, key: Key, args: list[Any], place: str = "") -> Instruction:
        if key not in self._procedures:
            if self.is_in_python(key) and (found := self.find(key)):
                return found.instruction(self.module, args, place)
            self._procedures[key] = Procedure(*key, suspends=True)
            on_first_call(self._procedures[key], self.fill)
        return Call(self._procedures[key], list(args))

    def fill(self, procedure: Procedure) -> None:
        """Give a procedure the library's clauses of its name."""
        key = (procedure.name, procedure.arity)
        rules = self.rules(key)
        if not rules:
            raise self.missing("user", key, [])
        for clause in [compiled(rule, self) for rule in rules]:
            procedure.add(clause)

    def missing(self, module: str, key: Key, defined: list[Predicate]) -> PrologError:
        """The error for a call of a predicate that is nowhere, with the likeliest cure."""
        name = qualified(module, indicator(key))
        advice = self._advice(module, key[0], defined)
        message = f"unknown procedure {shown(name)} (existence_error). {advice}"
        return existence_error("procedure", name, message)

    def _advice(self, module: str, name: str, defined: list[Predicate]) -> str:
        from difflib import get_close_matches

        for feature, pattern in _LEFT_OUT.items():
            if re.fullmatch(pattern, name):
                return f"{feature} not supported."
        known = self.names() | {predicate.key[0] for predicate in defined}
        for near in get_close_matches(name, known, n=1, cutoff=0.8):
            own = [each for each in defined if each.key[0] == near]
            meant = [each.indicator for each in own] or map(indicator, self.keys(near))
            if text := " or ".join(map(shown, meant)):
                return f"Did you mean {text}?"
        return "Define it, as it is not built in here."
