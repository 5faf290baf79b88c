"""A program's state, and how its clauses are loaded, compiled and run."""
