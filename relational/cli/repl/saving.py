"""Write a file whole or not at all."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from relational.puzzle import PuzzleError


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
