"""Constraint problems over small integers.

A *variable* is an index into a list of *domains*. A domain is a bit mask: bit `v` is set while
the variable may still take the value `v`.

    constraints   what can be said: tables, all-different, conjunction and disjunction
    propagation   narrowing domains until no constraint has more to say
    search        depth-first search, which hands over to SAT once it stalls
    matching      what counting shows of an all-different
    sat           the same constraints as clauses, for PySAT
    analysis      counts, possible values and minimal conflicts

Nothing here knows of time. Long-running functions call a `tick` often, which may raise.
"""
