"""What a relation's function does with its arguments.

An argument that the function only passes on to goals is *logical*: it may be a variable. Any other
use makes it an *input*, and a call waits for its value. Python tells an object about most uses,
such as `==`, `if` and `len`, so the function is called on `goals.probes`, which report them. It
does not tell about `is`, `type`, or what code written in C does, so the bytecode is read for those.

    bytecode    the instructions of each Python version, as one small set of operations
    objects     what is known of the functions, classes and data that a function can reach
    heap        the things that an expression may be, and what each holds
    calls       what calls and attributes do with those things
    flow        where each argument goes, by running the operations on them
    skim        the functions that plainly need none of that
    findings    what that finds, and the snapshot that says for how long it holds
"""
