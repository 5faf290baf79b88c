"""Text in, puzzles out.

sources         files, standard input and bundled puzzles, as records
record          the keys of a record to a layout
lines           a text without its markup, bullets and comments
extent          where the puzzle lies within a paste
layout, lists   its categories and its other lines
text            a layout to an account
account         what became of each sentence, and the error if some were not read
additions       English clues and questions for a puzzle that is there already
english         the lines that are prose; loaded only if there are any
"""

from relational.reading.record import Record
from relational.reading.sources import bundled, load, records
from relational.reading.text import parse

__all__ = ["Record", "bundled", "load", "parse", "records"]
