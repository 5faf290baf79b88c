"""A sentence as the terminal symbols of the grammar.

topics    each category as clues speak of it
linking   which words name which values (entity linking)
symbols   those, and the phrases that carry the logic
"""
