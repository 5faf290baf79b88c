"""The predicates that are written in Python. Each module adds its own to the core library."""

from relational.prolog.builtins import (
    clauses,
    control,
    coroutining,
    declarations,
    formatting,
    inspection,
    io,
    loading,
    numbers,
    solutions,
    sorting,
    tables,
    text,
)

__all__ = [
    "clauses",
    "control",
    "coroutining",
    "declarations",
    "formatting",
    "inspection",
    "io",
    "loading",
    "numbers",
    "solutions",
    "sorting",
    "tables",
    "text",
]
