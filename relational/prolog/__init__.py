"""Prolog, as SWI-Prolog 9 has it, on the kernel. Each module imports only those above it.

terms, cycles        Prolog's view of terms, and their standard order
operators, tokens    the operator table; text to tokens
writer, errors       terms to text; exceptions and their messages
reader, grammar      tokens to terms; grammar rules to clauses
arguments, calls     a builtin's arguments, checked; `call/N`
libraries            how predicates are supplied, in Python and in the files of `library/`
evaluation           arithmetic, whose table is in `functions`
compiler             terms to the kernel's clauses
streams, database    a program's state
running, residuals   exceptions and limits; the constraints that are left
loading, listing     files and directives; clauses to text
builtins/            the predicates that are written in Python
purity, fair         which predicates are pure; those under the fair search and the planner
relations            predicates as Python's relations
answers, program     queries
toplevel             all that the REPL uses: typed clauses, listings and the tracer
"""
