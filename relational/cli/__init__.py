"""The `relational` command: the only code that prints or exits.

To add a command, write a module with `configure(parser)` and `run(options) -> Exit`, and give it
a line in `main.COMMANDS`. Commands share:

    options      the PUZZLE argument with --relations and --left-of; --json, --jobs, --timeout
    batch        one job for each puzzle of a file: in order, in parallel, with progress
    alarm        a time limit on a whole job
    relations    loading a user's Python file
    statements   a known fact or a request, in the notation or in English
    terminal     exit statuses, the standard streams, messages, tables, the progress bar

`main` deals with PuzzleError, TimeLimitError, closed pipes and Ctrl-C, so commands need not.
"""
