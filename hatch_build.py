"""Compile the kernel, and the modules that pyproject.toml lists, with Cython as a wheel is built.

They are ordinary Python, with their C types in annotations or in a `.pxd` file beside them. The
work is done in a scratch copy, so the checkout never holds a binary that could go stale. An
editable install compiles nothing. If compiling fails, the wheel is pure Python.

With RELATIONAL_CHECKED=1, every index and every None is checked, and a failure to compile is an
error. The C compiler takes CC, CFLAGS and LDFLAGS as usual, as for `-fsanitize=address`.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# A module's `# cython:` header overrides these. Without `binding`, there is a fifth less C.
DIRECTIVES = {"language_level": 3, "binding": False, "auto_pickle": False}
CHECKS = {"boundscheck": True, "nonecheck": True, "initializedcheck": True}
# Python's own flags ask for -O3 and debugging information, which double the time to compile. These
# give way to a module's `# distutils: extra_compile_args` header, and that to the user's CFLAGS.
FLAGS = [] if sys.platform == "win32" else ["-O2", "-g0", "-w"]
KERNEL = "relational/kernel.pyx"
# With its own `@inline` obeyed, GCC makes the kernel as fast with these as with -O2, in 60% of the
# time. Cython has no way to say "always", so its output is edited.
KERNEL_FLAGS = "-O1 -fstrict-aliasing -fthread-jumps -ftree-vrp -freorder-blocks-algorithm=stc"
# A chain of tests on an opcode is predicted better than one jump through a table.
KERNEL_FLAGS += " -fno-jump-tables -fcaller-saves -falign-functions -falign-loops -falign-jumps"
# Strength reduction works out addresses that the processor would get for nothing.
KERNEL_FLAGS += " -fno-tree-slsr"
KERNEL_FLAGS += " -mpopcnt" if platform.machine() == "x86_64" else ""  # It dates from 2008.
# What runs once, on import, is not worth optimising.
RUN_ONCE = ("CYTHON_SMALL_CODE", '__attribute__((cold, optimize("O0")))')
ALWAYS_INLINE = (
    rb"(?m)^static CYTHON_INLINE (?=.*__pyx_f_10relational)",
    rb"static inline __attribute__((always_inline)) ",
)
SETUP = """
import gc
gc.disable()  # Cython would spend half its time there.
import re
from pathlib import Path
from Cython.Build import cythonize
from setuptools import setup

extensions = cythonize({files!r}, compiler_directives={directives!r}, quiet=True)
for extension in extensions:
    extension.define_macros += [{run_once!r}] if {is_gcc!r} else []
    if extension.name == "relational.kernel" and {is_gcc!r}:
        source = Path(extension.sources[0])
        source.write_bytes(re.sub(*{always_inline!r}, source.read_bytes()))
        extension.extra_compile_args = {kernel_flags!r}
    extension.extra_compile_args = [*{ours!r}, *extension.extra_compile_args, *{theirs!r}]
setup(packages=[], ext_modules=extensions, script_args=["-q", "build_ext", "--build-lib=compiled"])
"""


class Compile(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable" or platform.python_implementation() != "CPython":
            return
        self.scratch = TemporaryDirectory()
        scratch, is_checked = Path(self.scratch.name), bool(os.environ.get("RELATIONAL_CHECKED"))
        shutil.copytree(Path(self.root, "relational"), scratch / "relational")
        files = [*self.files(self.config["cython"]), KERNEL]
        (scratch / KERNEL).write_text(joined(scratch / "relational" / "kernel"), encoding="utf-8")
        directives = DIRECTIVES | CHECKS if is_checked else DIRECTIVES
        if is_checked:
            for file in files:
                add_checks(scratch / file)
        flags = os.environ.get("CFLAGS", "").split()
        settings = {
            "directives": directives,
            "ours": FLAGS,
            "theirs": flags,
            "is_gcc": "GCC" in platform.python_compiler() and "clang" not in os.getenv("CC", ""),
            "kernel_flags": KERNEL_FLAGS.split(),
            "always_inline": ALWAYS_INLINE,
            "run_once": RUN_ONCE,
        }
        scripts = [
            SETUP.format(files=share, **settings)
            for share in shares(files, lambda file: (scratch / file).stat().st_size)
        ]
        builds = [subprocess.Popen([sys.executable, "-c", text], cwd=scratch) for text in scripts]
        if any([build.wait() for build in builds]):  # noqa: C419
            if is_checked:
                raise RuntimeError("relational could not be compiled")
            self.app.display_warning("relational could not be compiled, and runs as pure Python.")
            return
        for binary in scratch.glob(f"compiled/**/*{EXTENSION_SUFFIXES[0]}"):
            place = binary.relative_to(scratch / "compiled").as_posix()
            build_data["force_include"][str(binary)] = place.replace(
                "/kernel.", "/kernel/__init__."
            )
        build_data.update(pure_python=False, infer_tag=True)

    def files(self, patterns):
        """The modules that `patterns` name. A package's `__init__.py` is never compiled."""
        root, found = Path(self.root), []
        for pattern in patterns:
            if not (matches := sorted(root.glob(pattern))):
                raise FileNotFoundError(f"pyproject.toml lists {pattern}, which names no module")
            found += [file for file in matches if file.stem != "__init__"]
        return [file.relative_to(root).as_posix() for file in found]


def joined(folder):
    """The kernel's modules as one, with the markers of its native.py spelt out for Cython.

    It takes the place of the package's `__init__.py`, whose docstring lists them in order.
    """
    front = (folder / "__init__.py").read_text(encoding="utf-8")
    native, *names = re.findall(r"(?m)^(\w+)   +\S", front)
    text = "".join((folder / f"{name}.py").read_text(encoding="utf-8") for name in names) + front
    values = {}

    def constant(match):
        name = match[1]
        values[name] = eval(match[2], {}, values)
        return f"globals()[{name!r}] = {values[name]}" if f'"{name}",' in front else ""

    for pattern, replacement in [
        (r"^from relational\.kernel\.\w+ import (\([^)]*\)|.*)$", ""),
        (r"^from (__future__|typing) import .*", ""),
        # Cython would ask Python whether there was an error after each call of such a method.
        (r"^( +)def .*-> (Word|Index|Flag):$", r"\1@cython.exceptval(-1, check=True)\n\g<0>"),
        (r"^@primitive$", "@inline\n@cython.exceptval(check=False)"),
        (r"^@infallible$", "@cfunc\n@cython.exceptval(check=False)"),
        (r"^( *)@inline$", r"\1@cfunc\n\1@cython.inline"),
        (r"Public\[Any\]", "Public[object]"),
        (r"(\w+): Public\[(\w+).*", r"\1 = declare(\2, visibility='public')"),
        (r"^(\w+): Constant = ([^#\n]+).*", constant),
    ]:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    constants = "".join(f"cdef const Word {name} = {value}LL\n" for name, value in values.items())
    return (folder / f"{native}.pxi").read_text(encoding="utf-8") + constants + text


def shares(files, size):
    """The files, dealt out so that each core has about as much to compile."""
    dealt = [[] for _ in range(min(os.cpu_count() or 1, len(files)))]
    for file in sorted(files, key=size, reverse=True):
        min(dealt, key=lambda share: sum(map(size, share))).append(file)
    return dealt


def add_checks(path):
    """Turn on the checks that a module's header turns off."""
    source = path.read_text(encoding="utf-8")
    for name in CHECKS:
        source = re.sub(rf"(?m)^(# cython:.*\b{name} *= *)False", r"\1True", source)
    path.write_text(source, encoding="utf-8")
