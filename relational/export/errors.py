class ExportError(ValueError):
    """Something has no translation. The message says what, and what to write instead."""


class NeedsCallerError(ExportError):
    """A goal cannot be written in a relation's clause, but might be if its caller were known."""
