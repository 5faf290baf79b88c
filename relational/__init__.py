"""State, solve and understand logic puzzles, in miniKanren."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from relational.installation import check_kanren

__version__ = "0.1.0"

check_kanren()

if TYPE_CHECKING:
    from kanren import (
        Var,
        arguments,
        isvar,
        operator,
        reify,
        term,
        unifiable,
        unifiable_with_term,
        unify,
        variables,
    )

    from relational.export.generated import generate
    from relational.logic import *
    from relational.prolog.errors import PrologError
    from relational.prolog.program import consult
    from relational.puzzle import Puzzle, PuzzleError, Result, Solution
    from relational.puzzle.explain import Explanation
    from relational.puzzle.generate import Generated
    from relational.reading import parse

# Each name loads on first use, so that a command or a program pays only for what it needs. Those
# that are in neither table are the goals, from `logic`.
_KANREN = (
    "Var",
    "arguments",
    "isvar",
    "operator",
    "reify",
    "term",
    "unifiable",
    "unifiable_with_term",
    "unify",
    "variables",
)
_LAZY = {
    "Explanation": "puzzle.explain",
    "Generated": "puzzle.generate",
    "PrologError": "prolog.errors",
    "Puzzle": "puzzle",
    "PuzzleError": "puzzle",
    "Result": "puzzle",
    "Solution": "puzzle",
    "consult": "prolog.program",
    "generate": "export.generated",
    "parse": "reading",
}

__all__ = [
    "Explanation",
    "Generated",
    "Goal",
    "MemoryLimitError",
    "PrologError",
    "Puzzle",
    "PuzzleError",
    "Relation",
    "Result",
    "Solution",
    "Stats",
    "Term",
    "TimeLimitError",
    "UndecidedError",
    "Var",
    "absento",
    "aggregateo",
    "all_domaino",
    "appendo",
    "arguments",
    "ato",
    "beforeo",
    "betweeno",
    "cardinalityo",
    "circuito",
    "conda",
    "conde",
    "cons",
    "conso",
    "consult",
    "distanceo",
    "distincto",
    "domaino",
    "endo",
    "eq",
    "fact",
    "facts",
    "fail",
    "findallo",
    "forallo",
    "fresh",
    "generate",
    "heado",
    "implieso",
    "isvar",
    "itero",
    "lall",
    "lany",
    "lefto",
    "lengtho",
    "lesso",
    "membero",
    "neq",
    "nexto",
    "not_nexto",
    "noto",
    "ntho",
    "nullo",
    "num",
    "onceo",
    "operator",
    "parse",
    "pending",
    "permuteo",
    "permuteq",
    "project",
    "record",
    "reify",
    "relation",
    "rembero",
    "run",
    "selecto",
    "succeed",
    "tailo",
    "term",
    "typeo",
    "unifiable",
    "unifiable_with_term",
    "unify",
    "var",
    "variables",
    "vars",
    "why",
    "why_not",
]


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext relational` calls."""
    from relational.notebook import RelationalMagics

    shell.register_magics(RelationalMagics)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'relational' has no attribute {name!r}")
    home = import_module(f"relational.{_LAZY.get(name, 'logic')}")
    globals()[name] = value = getattr(import_module("kanren") if name in _KANREN else home, name)
    return value


def __dir__() -> list[str]:
    return __all__
