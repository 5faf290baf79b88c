"""Puzzles in English, read by rule. The stages, in order:

    inference        categories, if the text has no lists of them
    words            a sentence as words
    topics, linking  which words name which values
    symbols          the phrases that carry the logic
    story            which sentences are clues or questions
    checks           no word that matters may be left over
    grammar          symbols to a formula, with `gaps` and `comparisons`, parsed by `chart`
    questions        symbols to a question
    doubts           a wording with two readings is settled by solving

The vocabulary is in `data/`.
"""

from relational.reading.english.reader import read

__all__ = ["read"]
