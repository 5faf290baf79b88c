"""Write a file whole or not at all, and never over somebody's work."""

import os
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path

from relational.decoding import decoded
from relational.puzzle import PuzzleError

# A file that this program wrote says so within this many bytes of its start.
_HEAD = 1000


def is_vacant(path: str, *expected: str) -> bool:
    """True if nothing would be lost by writing here: the file holds no text but one `expected`."""
    if not os.path.isfile(path):
        return True
    with suppress(OSError, UnicodeError), open(path, encoding="utf-8") as file:
        return file.read(max(map(len, expected), default=0) + 1) in ("", *expected)
    return False


def marked_text(path: str, mark: str) -> str | None:
    """A file's text, if `mark` is at its head."""
    with suppress(OSError), open(path, "rb") as file:
        if mark.encode() in (head := file.read(_HEAD)):
            return decoded(head + file.read())
    return None


def free_name(path: str) -> str:
    """A name for a copy of a file."""
    names = (f"{path}.bak{number or ''}" for number in count())
    return next(name for name in names if not os.path.lexists(name))


def write_whole(path: str, text: str, backup: str | None = None) -> None:
    """Write a temporary file beside the target, and then rename it, which is atomic."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".relational-{os.urandom(6).hex()}.tmp")
    try:
        if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
            Path(path).write_text(text, "utf-8")  # A pipe or a device.
            return
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise PuzzleError("is not a file that can be written over.", source=path)
        with open(temporary, "x", encoding="utf-8") as file:
            if target.exists():
                shutil.copymode(target, temporary)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if backup:
            shutil.copy2(target, backup)
        temporary.replace(target)
    except OSError as error:
        raise PuzzleError(f"cannot be written: {error.strerror}.", source=path) from None
    finally:
        with suppress(OSError):
            temporary.unlink()
