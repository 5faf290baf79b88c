"""What was typed: where an entry ends, its language, and the logic variables in Python."""
