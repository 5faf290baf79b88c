"""Words: `vocabulary` loads the word classes in `data/`, and `words` is the tokenizer."""

from relational.reading.english.lexicon.vocabulary import stem
from relational.reading.english.lexicon.words import Unreadable, Word, keys, split, value_key

__all__ = ["Unreadable", "Word", "keys", "split", "stem", "value_key"]
