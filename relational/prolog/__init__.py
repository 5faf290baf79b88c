"""Prolog, as SWI-Prolog 9 has it, on the kernel.

Other packages use these:

program, answers   a loaded program, its queries and their answers. Start reading here.
toplevel           all that the REPL uses: typed clauses, listings and the tracer
errors             exceptions and their messages
terms, syntax/     Prolog's view of terms; text to terms and back

These are its own:

runtime/           modules, and how their clauses are loaded, compiled and run
builtins/          the predicates that are written in Python
library/, clpfd/   those that are written in Prolog; finite domains
fair/, why/        pure predicates under the fair search; proofs
relations          the bridge to Python's goals
"""

# The endings of a Prolog file's name.
PROLOG_SUFFIXES = (".pl", ".pro", ".prolog")
