"""Programs for SWI-Prolog.

syntax        terms and clauses, and how they are laid out
values        Python's values as terms
definitions   a query's goals, tied to the engine's definitions of its relations
modes         what is known of each variable at a point in a clause
order         where the order of goals or of answers matters
primitives    constraints and list relations as goals; `subqueries` has negation and its kin
clauses       a body cut into clauses; `listing` shows one relation's
program       all the clauses that a goal needs; `query` puts a query on top
clues         what the two forms of a puzzle share
textbook      a puzzle with member/2
clpfd         a puzzle with CLP(FD)
library       whole files, with what they call of `runtime.pl`
"""
