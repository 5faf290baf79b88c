"""Labelling: giving each variable that has a domain each of its values.

label        the goals that do it, and which constraints a solver can be given
wishes       what a query asks of its answers: the least cost, and each value once
model        the domains and those constraints, searched by one solver or the other
pieces       our own search: `finite`, on as many pieces of the domains as it needs
"""
