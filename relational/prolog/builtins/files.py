"""Files and folders, by their names."""

import atexit
import os
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from itertools import count
from typing import Any

from relational.kernel import Machine, make_list
from relational.prolog.builtins.streams import file_error, file_name
from relational.prolog.runtime import arguments
from relational.prolog.runtime.libraries import core


def _on_files(
    indicator: str, function: Callable[..., Any], action: str = "", kind: str = ""
) -> None:
    """Define a predicate whose arguments are names. One with no `action` tests them."""

    def call(machine: Machine, *names: object) -> bool:
        try:
            return bool(function(*map(file_name, names)) or action)
        except OSError as problem:
            raise file_error(problem, action, kind, names[0]) from None

    core.test(indicator)(call)


def _of_file(indicator: str, function: Callable[[str], object], kind: str = "file") -> None:
    """Define a predicate from a name to what the function gives for it."""

    def call(machine: Machine, name: object, out: object) -> bool:
        try:
            return machine.unify(out, function(file_name(name)))
        except OSError as problem:
            raise file_error(problem, "read", kind, name) from None

    core.test(indicator)(call)


def _expanded(pattern: str) -> object:
    from glob import glob, has_magic

    return make_list(sorted(glob(pattern)) if has_magic(pattern) else [pattern])


def _shutil(name: str) -> Callable[..., object]:
    """A function of `shutil`, which is slow to import."""
    return lambda *paths: getattr(import_module("shutil"), name)(*paths)


def _trimmed(path: str) -> str:
    return path.rstrip("/") or path


_on_files("exists_file/1", os.path.isfile)
_on_files("exists_directory/1", os.path.isdir)
_on_files("is_absolute_file_name/1", os.path.isabs)
_on_files("same_file/2", lambda a, b: os.path.realpath(a) == os.path.realpath(b))
_on_files("delete_file/1", os.remove, "delete", "file")
_on_files("rename_file/2", os.replace, "rename", "file")
_on_files("make_directory/1", os.mkdir, "create", "directory")
_on_files("delete_directory/1", os.rmdir, "delete", "directory")
_on_files("make_directory_path/1", partial(os.makedirs, exist_ok=True), "create", "directory")
_on_files("delete_directory_and_contents/1", _shutil("rmtree"), "delete", "directory")
_on_files("copy_file/2", _shutil("copy"), "open", "source_sink")
_of_file("size_file/2", os.path.getsize)
_of_file("time_file/2", os.path.getmtime)
_of_file("directory_files/2", lambda path: make_list([".", "..", *sorted(os.listdir(path))]))
_of_file("expand_file_name/2", _expanded)
_of_file("absolute_file_name/2", os.path.abspath)
_of_file("file_base_name/2", lambda path: os.path.basename(_trimmed(path)))
_of_file("file_directory_name/2", lambda path: os.path.dirname(_trimmed(path)) or ".")

_ACCESS = {"exist": os.F_OK, "read": os.R_OK, "execute": os.X_OK, "search": os.X_OK}
_ACCESS |= dict.fromkeys(("write", "append", "update"), os.W_OK)


@core.test("access_file/2")
def access_file(machine: Machine, name: object, how: object) -> bool:
    path, mode = file_name(name), arguments.choice(how, "io_mode", [*_ACCESS, "none"])
    if _ACCESS.get(mode) == os.W_OK and not os.path.exists(path):
        path = os.path.dirname(path) or "."
    return mode == "none" or os.access(path, _ACCESS[mode])


@core.test("tmp_file/2")
def tmp_file(machine: Machine, base: object, out: object) -> bool:
    """The name is in a new folder that only this user can enter, and that goes at exit."""
    return machine.unify(
        out, os.path.join(_folder().name, f"{arguments.text(base)}_{next(_serials)}")
    )


_serials = count()


@cache
def _folder() -> Any:
    from tempfile import TemporaryDirectory

    folder = TemporaryDirectory(prefix="relational")
    atexit.register(folder.cleanup)
    return folder


@core.test("getenv/2")
def getenv(machine: Machine, name: object, out: object) -> bool:
    value = os.environ.get(arguments.text(name))
    return value is not None and machine.unify(out, value)
