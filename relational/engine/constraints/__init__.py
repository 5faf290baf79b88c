"""The constraints of both languages. Each is a class that propagates, shows and lowers itself.

base           what they have in common
ends           where lists end
disequality    `neq` and `dif`, `absento`, `typeo`
interval_sets  sets of integers, which may be infinite
domains        a variable's set, and the steps that narrow it
linear         linear forms, and sums of integers
cycles         refuting sums whose bounds creep
operators      interval arithmetic
nonlinear      one operator on integers, as Prolog's expressions are taken apart
expressions    a goal's expression as a linear form or a formula
narrowing      domains narrowed by a whole formula
arithmetic     a goal's comparisons, and their disjunctions
reals          the comparisons that no domain decides

`all_different`, `cardinality`, `circuit`, `element`, `less` and `table` have one constraint each.
"""
