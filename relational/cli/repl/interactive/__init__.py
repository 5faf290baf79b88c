"""The REPL at a terminal. A script never loads this."""
