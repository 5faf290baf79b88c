"""From goals to the kernel's clauses.

inspection    whether a function could look at its arguments, from its bytecode
probes        variables that notice being looked at
definitions   a relation's function, called once on probes: the one form that is run and exported
locality      which variables are local to a negation or an aggregate
body          one goal as instructions
lists         how the library's list relations are called
tracing       instructions that report what runs
program       the procedures of a query; `expansion` calls the functions that must see values
"""
