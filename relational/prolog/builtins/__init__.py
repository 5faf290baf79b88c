"""The predicates that are written in Python. Each module adds its own to the core library."""

from relational.prolog.builtins import (
    clauses,
    control,
    declarations,
    formatting,
    inspection,
    io,
    loading,
    numbers,
    solutions,
    sorting,
    text,
    variables,
)
from relational.prolog.runtime.libraries import core

# These bring in much of the engine, which a small query should not wait for.
core.defer(
    f"{__name__}.coroutining",
    """dif freeze when put_attr put_attrs get_attr get_attrs del_attr del_attrs attvar
    term_attvars $kept $shed $constraints $constrained_since""",
)
core.defer(f"{__name__}.tables", "table abolish_all_tables")
core.defer("relational.prolog.relations", "$relation")

__all__ = [
    "clauses",
    "control",
    "declarations",
    "formatting",
    "inspection",
    "io",
    "loading",
    "numbers",
    "solutions",
    "sorting",
    "text",
    "variables",
]
