"""Bytes to text, whichever editor saved them."""

NOT_TEXT = "this is not plain text, or is in an unknown encoding. Save it as text, in UTF-8."

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# A terminal's colour codes and DOS's end-of-file mark are no sign of a binary file.
_HARMLESS = bytes.maketrans(b"\x1a\x1b", b"  ")


def decoded(data: bytes) -> str | None:
    """The text, or None if it is none.

    >>> decoded("price: €5, €6".encode()), decoded("p('é').".encode("utf-16"))
    ('price: €5, €6', "p('é').")
    """
    from chardet import detect

    found = detect(
        data.translate(_HARMLESS),
        include_encodings=_ENCODINGS,
        max_bytes=len(data) + 1,
        no_match_encoding=None,
    )
    try:
        return data.decode(found["encoding"]) if found["encoding"] else None
    except UnicodeDecodeError:
        return None
