class ExportError(ValueError):
    """Something has no translation. The message says what, and what to write instead."""
