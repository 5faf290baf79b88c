"""Prolog, as SWI-Prolog 9 has it, on the kernel. Each part imports only those above it.

terms, cycles      Prolog's view of terms, and their standard order
errors, syntax/    exceptions and their messages; text to terms and back
runtime/           a program's state, and how its clauses are loaded, compiled and run
builtins/          the predicates that are written in Python
clpfd/, library/   finite domains; the predicates that are written in Prolog
fair/, relations   pure predicates under the fair search; predicates as Python's relations
answers, program   queries
toplevel           all that the REPL uses: typed clauses, listings and the tracer
"""

# The endings of a Prolog file's name.
PROLOG_SUFFIXES = (".pl", ".pro", ".prolog")
