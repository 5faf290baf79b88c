"""Users' text, made safe to print."""

# Unprintable to Python, but ordinary writing: fixed spaces, and the joiners of Persian and emoji.
_SPACING = "\u00a0\u2009\u202f\u3000\u200c\u200d"


def harmless(text: str) -> str:
    r"""`text` with what a terminal would obey, or cannot encode, spelled out.

    >>> print(harmless("red\x1b[2J"))
    red\x1b[2J
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _SPACING else ascii(c)[1:-1] for c in text)
