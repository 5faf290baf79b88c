"""What a session holds: its names and puzzle, its Prolog program, and what `save` writes."""
