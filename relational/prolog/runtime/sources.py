"""Finding a program's files, and reading them."""

import os
from pathlib import Path

from relational.decoding import NOT_TEXT, decoded
from relational.kernel import Cell
from relational.prolog.errors import LoadError, existence_error, shown
from relational.prolog.runtime import arguments, running
from relational.prolog.runtime.database import Database
from relational.prolog.terms import operands, parts, struct


def read_file(path: Path) -> str:
    try:
        text = decoded(path.read_bytes())
    except OSError as problem:
        message = f"{path}: cannot be read: {problem.strerror}."
        raise existence_error("source_sink", str(path), message) from None
    if text is None:
        raise LoadError(f"{path}: {NOT_TEXT}")
    return text


def with_suffix(path: Path) -> Path:
    """The file that a name stands for. Its `.pl` may be left out."""
    longer = Path(f"{path}.pl")
    return longer if not os.path.isfile(path) and os.path.isfile(longer) else path


def located(database: Database, name: object) -> Path:
    """The file of a name such as `lib/deep` or `alias(deep)`, whether it is there or not.

    It is looked for beside the file being loaded, and then from the working directory.
    """
    here = [Path(source.origin.place.rpartition(":")[0]).parent for source in database.loading[-1:]]
    paths = [
        with_suffix(folder / path) for path in _paths(database, name) for folder in [*here, Path()]
    ]
    if not paths:
        raise existence_error("source_sink", name, f"{shown(name)} is in no file_search_path.")
    return next(filter(os.path.isfile, paths), paths[0])


def _paths(database: Database, name: object, aliases: tuple[object, ...] = ()) -> list[Path]:
    alias, args = parts(name)
    if len(args) != 1:
        return [Path(os.path.expanduser("/".join(map(arguments.text, operands(name, "/")))))]
    if alias in aliases or not database.user.defined(("file_search_path", 2)):
        return []
    folder, out = Cell(), Cell()
    goal = struct("findall", folder, struct("file_search_path", alias, folder), out)
    folders = arguments.items(running.solve(database.user, goal, out))
    bases = [path for each in folders for path in _paths(database, each, (*aliases, alias))]
    return [base / rest for base in bases for rest in _paths(database, args[0])]


def modified(path: Path) -> float | None:
    return os.path.getmtime(path) if os.path.isfile(path) else None
