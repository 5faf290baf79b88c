"""From goals to the kernel's clauses.

definitions   a relation's function, called once on probes: the one form that is run and exported
locality      which variables are local to a negation or an aggregate
body          one goal as instructions; `comparisons` has the arithmetic
lists         how the library's list relations are called
expansion     calling, at run time, the functions that must see values
tracing       instructions that report what runs
program       the procedures of a query, and their reuse; `graphs` finds the recursions
"""
