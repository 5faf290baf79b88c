"""The `relational` command: the only code that prints or exits.

main         finds the command, and turns whatever stops it into an exit status
commands/    solve, explain, generate, export, compare and query
repl/        the prompt

They share:

options      the PUZZLE argument with --relations and --left-of; --json, --jobs, --timeout
numbers      the types of the options that take a number
batch        one job for each puzzle of a file: in order, in parallel, with progress
alarm        a time limit on a whole job
relations    loading a user's Python or Prolog file
statements   a known fact or a request, in the notation or in English
saving       writing a file
progress     a batch's bar, and an optimisation's best cost so far
terminal     exit statuses, the standard streams, messages and tables
"""
