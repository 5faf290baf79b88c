"""What runs beside the kernel while a query does.

context      what a query has besides its machine: limits, variables and registers
jobs         goals that wait for values, and a trial run of one
subqueries   negation, aggregates and committed choice, each by a search of its own
tabling      calls that are solved once
planner      finite choices as tables; `masks` searches them together
foreign      kanren's goal protocol, in both directions
settle       forcing what still waits when no other goal is left
residue      what waits even then, as goals; `answers` shows it
"""
