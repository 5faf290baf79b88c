"""Text in, puzzles out.

decoding        bytes, as editors save them, to text
sources         files, standard input and bundled puzzles, as records
layout, lists   a text's categories and its other lines
text            a layout to a puzzle
english         the lines that are prose; loaded only if there are any
"""

from relational.reading.sources import Record, bundled, load, records
from relational.reading.text import parse

__all__ = ["Record", "bundled", "load", "parse", "records"]
