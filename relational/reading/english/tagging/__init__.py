"""A sentence as the terminal symbols of the grammar.

topics    each category as clues speak of it
linking   which words name which values (entity linking)
symbols   those, and the phrases that carry the logic
"""

from relational.reading.english.tagging.linking import EntityLinker
from relational.reading.english.tagging.symbols import ONE_SUBJECT, Symbol, Tagged, tag
from relational.reading.english.tagging.topics import Topic

__all__ = ["ONE_SUBJECT", "EntityLinker", "Symbol", "Tagged", "Topic", "tag"]
