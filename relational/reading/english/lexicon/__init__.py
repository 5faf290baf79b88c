"""Words: `vocabulary` loads the word classes in `data/`, and `words` is the tokenizer."""
