"""What Python's goals and Prolog both run on, above the kernel.

terms        Python's values, and their way to and from the kernel
goal         goals as values, which is how a waiting constraint is shown; `expressions` are numeric
constraints  disequality, domains and arithmetic; `sizes` limits a product or a power
algebra      SymPy's statements, and its help with reals; `symbols` converts, `watchdog` times it
labelling    giving domains their values, by our finite solver or by CP-SAT; optimisation
context      what a query has besides its machine; `control` has its clock and statistics
delays       goals that wait for values, and a trial run of one
subqueries   negation, aggregates and committed choice, each by a search of its own
tabling      calls that are solved once
planner      finite choices as tables; `order` finds them, and `masks` searches them together
settle       forcing what still waits when no other goal is left
proofs       the terms in which a search builds its proof; `trees` prints one
residue      what waits even then, as goals
"""
