"""Write a file whole or not at all, and know a file of definitions that was written here."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from relational.puzzle import PuzzleError

HEADING = "Saved by `relational repl`. To save here again replaces all that is below.\n"


def saved_text(path: str) -> str | None:
    """A file's text, if it is one that `save` has written."""
    with suppress(OSError, UnicodeError), open(path, encoding="utf-8") as file:
        if file.readline(200)[2:] == HEADING:
            return file.read()
    return None


def write_whole(path: str, text: str) -> None:
    """Write a draft beside the file, and then put it in the file's place in one step."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".relational-{os.urandom(6).hex()}.tmp")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PuzzleError("is not a file that can be written over.", source=path)
        with open(draft, "x", encoding="utf-8") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise PuzzleError(f"cannot be written: {error.strerror}.", source=path) from None
    finally:
        with suppress(OSError):
            draft.unlink()
