"""Programs for SWI-Prolog.

syntax      terms and clauses, and how they are laid out
values      Python's values and arithmetic as terms
goals       each of our goals as one of Prolog's, which waits if it comes too soon
modes       which variables earlier goals have bound, so that a goal need not wait
program     the compiler's clauses for all that a goal calls; `query` puts a query on top
order       the last pass: the order of goals, and what Prolog's order of answers would change
listing     one relation's clauses, for people to read
clues       what the two forms of a puzzle share
textbook    a puzzle with member/2
clpfd       a puzzle with CLP(FD)
library     whole files, with what they call of `runtime.pl`
"""
