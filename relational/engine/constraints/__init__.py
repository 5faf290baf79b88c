"""Constraints: functions of the machine and some terms, which decide, or suspend themselves.

ends          where lists end
interval_sets sets of integers, which may be infinite
domains       integer domains, and the steps that narrow them
sums          the bounds of sums of integers
disequality   `neq`, `distincto`, `absento` and `typeo`
intervals     the bounds of any expression
arithmetic    comparisons
labelling     domains and their constraints as a problem for `finite`
"""
