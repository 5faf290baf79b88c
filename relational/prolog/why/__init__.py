"""Why a goal holds, and what `why_not` needs to say why one does not.

prover   clauses rewritten so that they build their proof, in either order of search
goals    a goal as Python has it: one that can be printed, run, proved and unfolded
"""
