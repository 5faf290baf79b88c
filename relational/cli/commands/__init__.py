"""A module for each command, with `configure(parser)` and `run(options) -> Exit`.

To add one, give it a line in `main.COMMANDS`. `main` deals with PuzzleError, TimeLimitError, closed
pipes and Ctrl-C, so a command need not.
"""
