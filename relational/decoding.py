"""Bytes to text, whichever editor saved them."""

NOT_TEXT = "this is not plain text, or is in an unknown encoding. Save it as text, in UTF-8."

# With "ascii" among them, the library stops at UTF-8 that looks clean.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]


def decoded(data: bytes) -> str | None:
    """The text, or None if it is none.

    >>> decoded("p('→').".encode()), decoded("p('é').".encode("utf-16"))
    ("p('→').", "p('é').")
    """
    from charset_normalizer import from_bytes

    # At 0.2, the default, a list of accented names is noise; from 0.35, mojibake may beat UTF-8.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.3).best()
    return None if match is None else str(match).lstrip("\ufeff")
