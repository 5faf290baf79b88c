"""State, solve and understand logic puzzles."""
