"""Puzzles in English, read by rule. The stages, in order:

    enumerations, inference   categories that the text does not declare
    words                     a sentence as words
    topics, linking           which words name which values
    symbols                   the phrases that carry the logic
    story                     which sentences are clues, questions or asides
    leftovers, connections    the guards against a half-read sentence
    grammar                   symbols to a formula, with `quantities` and `comparisons`
    questions                 symbols, and any choices, to a question
    rows                      whether there is a street
    doubts                    a wording with two readings is settled by solving

`reader` runs them against one `context`. The vocabulary is in `data/`.
"""

from relational.reading.english.reader import read

__all__ = ["read"]
