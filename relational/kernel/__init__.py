"""The machine that runs clauses. It knows nothing of Python's goals, or of Prolog's syntax.

Code outside uses only the names here, and never sees how a term is stored. In the order in which to
read them, which is also that in which they are joined to be compiled, the modules are:

native         what differs between the compiled build and the plain one
words          tagged words
atoms          Python objects as atomic terms
heap           one query's memory, and the handles through which Python holds parts of it
trail          changes, as a tree of states
terms          cells, pairs and structures as Python sees them, and their way to the heap and back
scanning       the variables of a term, and the occurs check
values         terms as Python's values
copying        copies of a term
operations     the cells of a term, substitution, and variants
unification    that, and the standard order of terms
collector      the garbage collector
constraints    attributed variables
store          what Python can do with a heap
instructions   the goals of a body, as a front end writes them
patterns       a clause's terms, and how they are built
arithmetic     the quick way to compare and to solve
lists          the quick way to measure and to sort them
texts          the quick way from an atom or a string to its characters, and back
intrinsics     the quick way for the commonest built-in predicates and goals
code           a compiled clause
assembler      from terms to patterns, and to operations on terms
compiler       from instructions to a clause
switch         choosing among a few clauses
index          hashing many, on whatever a call has bound
procedures     the clauses of a relation
bypasses       builtins that mostly just call one
control        frames and choices
matching       how the operations on terms are run
machine        the control that builtins may use, and the waking of constraints
emulator       the loop that runs clauses, depth first
schedule       the tree of waiting branches
search         the fair order of branches
answers        those of a tabled call, and the branches that wait for more
"""

from relational.kernel.answers import AnswerTable, TableAnswer, add_answer, consume
from relational.kernel.atoms import (
    LIST_NIL,
    NIL,
    Computed,
    Nil,
    Opaque,
    Register,
    index_key,
    settled,
)
from relational.kernel.bypasses import Bypass, ListBypass
from relational.kernel.code import Clause
from relational.kernel.compiler import clause_of, compile_clause
from relational.kernel.constraints import Constraint
from relational.kernel.control import UNLIMITED
from relational.kernel.emulator import ANSWER, DONE, PAUSED
from relational.kernel.heap import MEMORY_LIMIT, MemoryLimitError, Stress
from relational.kernel.instructions import (
    Arithmetic,
    Builtin,
    Call,
    Cut,
    Dispatch,
    Instruction,
    Outcome,
    Solves,
    Test,
    Unify,
    chain,
)
from relational.kernel.intrinsics import INTRINSICS
from relational.kernel.machine import Machine
from relational.kernel.operations import cells, detached, substitute, variant
from relational.kernel.procedures import Procedure
from relational.kernel.search import RareCollections, Search, suspension
from relational.kernel.store import State, Store
from relational.kernel.terms import (
    Cell,
    Choice,
    Compound,
    CyclicTermError,
    Pair,
    Struct,
    deref,
    end_of,
    is_fixed,
    make_list,
    spine,
)
from relational.kernel.values import TUPLE_KIND, VARIABLE_KIND, write

__all__ = [
    "ANSWER",
    "DONE",
    "INTRINSICS",
    "LIST_NIL",
    "MEMORY_LIMIT",
    "NIL",
    "PAUSED",
    "TUPLE_KIND",
    "UNLIMITED",
    "VARIABLE_KIND",
    "AnswerTable",
    "Arithmetic",
    "Builtin",
    "Bypass",
    "Call",
    "Cell",
    "Choice",
    "Clause",
    "Compound",
    "Computed",
    "Constraint",
    "Cut",
    "CyclicTermError",
    "Dispatch",
    "Instruction",
    "ListBypass",
    "Machine",
    "MemoryLimitError",
    "Nil",
    "Opaque",
    "Outcome",
    "Pair",
    "Procedure",
    "RareCollections",
    "Register",
    "Search",
    "Solves",
    "State",
    "Store",
    "Stress",
    "Struct",
    "TableAnswer",
    "Test",
    "Unify",
    "add_answer",
    "cells",
    "chain",
    "clause_of",
    "compile_clause",
    "consume",
    "deref",
    "detached",
    "end_of",
    "index_key",
    "is_fixed",
    "make_list",
    "settled",
    "spine",
    "substitute",
    "suspension",
    "variant",
    "write",
]
