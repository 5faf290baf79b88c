"""Text to terms and back: the operator table, tokens, the reader and the writer."""
