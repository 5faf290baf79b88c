"""The Python part of `library(clpfd)`, whose constraints are the engine's.

notation    expressions, formulas and domains, from terms to constraints
labelling   the search, in SWI-Prolog's order
handover    the same search in the finite solver, where its order allows
"""
