"""Bytes to text, whichever editor saved them."""

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]


def decoded(data: bytes) -> str | None:
    """The text, or None if it is none.

    >>> decoded("p('→').".encode()), decoded("p('é').".encode("utf-16"))
    ("p('→').", "p('é').")
    """
    from charset_normalizer import from_bytes

    # Lists of accented names and signs look like noise to the default threshold of 0.2.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    # They come best first, but for a few lines with signs in them mojibake outranks UTF-8.
    best = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    return None if best is None else str(best).lstrip("\ufeff")
