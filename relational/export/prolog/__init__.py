"""Programs for SWI-Prolog.

syntax        terms and clauses, and how they are laid out
definitions   a query's relations, each as one goal over its parameters
modes         what is known of each variable at a point in a clause
primitives    comparisons, domains and list relations, as Prolog goals
program       goals to clauses; `query` puts a query on top
clues         what the two forms of a puzzle share
textbook      a puzzle with member/2
clpfd         a puzzle with CLP(FD)
library       whole files, with what they call of `runtime.pl`
"""
