"""The Python part of `library(clpfd)`: propagators over the engine's domains.

The order of `labeling([ff], ...)` depends on how much has been pruned, so each propagator prunes
about as much as SWI-Prolog's does, even where it could do more. One is a constraint of the kernel:
a function that narrows, and then suspends itself unless it is entailed.

linear          sums, and whether they hold
nonlinear       products, quotients, powers and the like
combinatorial   constraints on lists
notation        expressions, formulas and domains, from terms to propagators
labelling       the search
handover        the same search in `finite`, where its order allows
goals           propagators back to terms
"""
