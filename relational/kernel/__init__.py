"""The machine that runs clauses. It knows nothing of Python's goals, or of Prolog's syntax.

terms          cells, pairs and structures, and walks over them
store          bindings on a trail tree, unification, and constraints that wait
patterns       a clause's terms, with numbered slots for its variables
arithmetic     integer expressions over those slots
instructions   the goals of a body
clauses        clauses and procedures; `index` hashes them on whatever a call has bound
compiler       instructions over terms to a clause
machine        the loop that runs clauses, depth first
search         the fair order of branches

It is plain typed Python, which mypyc compiles at install time. Compiled code does not check its
stack, so nothing here recurses on the size of a term. Its classes take no subclasses from
uncompiled code: extend the machine with functions, through `Test` and `Builtin`.
"""

from relational.kernel.arithmetic import Solves
from relational.kernel.clauses import Call, Clause, Procedure
from relational.kernel.compiler import chain, compile_clause
from relational.kernel.instructions import (
    Arithmetic,
    Builtin,
    Cut,
    Instruction,
    Outcome,
    Test,
    Unify,
)
from relational.kernel.machine import ANSWER, DONE, PAUSED, UNLIMITED, Choice, Continuation, Machine
from relational.kernel.search import Search, rare_collections, suspension
from relational.kernel.store import Constraint, Store
from relational.kernel.terms import (
    LIST_NIL,
    NIL,
    Cell,
    Compound,
    CyclicTermError,
    Nil,
    Opaque,
    Pair,
    Provisional,
    Struct,
    Trail,
    cells,
    deref,
    index_key,
    is_fixed,
    make_list,
    make_pair,
    make_struct,
    register,
    spine,
    substitute,
    variant,
)

__all__ = [
    "ANSWER",
    "DONE",
    "LIST_NIL",
    "NIL",
    "PAUSED",
    "UNLIMITED",
    "Arithmetic",
    "Builtin",
    "Call",
    "Cell",
    "Choice",
    "Clause",
    "Compound",
    "Constraint",
    "Continuation",
    "Cut",
    "CyclicTermError",
    "Instruction",
    "Machine",
    "Nil",
    "Opaque",
    "Outcome",
    "Pair",
    "Procedure",
    "Provisional",
    "Search",
    "Solves",
    "Store",
    "Struct",
    "Test",
    "Trail",
    "Unify",
    "cells",
    "chain",
    "compile_clause",
    "deref",
    "index_key",
    "is_fixed",
    "make_list",
    "make_pair",
    "make_struct",
    "rare_collections",
    "register",
    "spine",
    "substitute",
    "suspension",
    "variant",
]
