"""Puzzles and queries, written out for people and for other programs.

stored   text and JSON, which read back
"""

from relational.export.stored import to_json, to_text

__all__ = ["to_json", "to_text"]
