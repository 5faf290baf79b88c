"""Compile the modules that pyproject.toml lists with mypyc, as a wheel is built.

The work is done in a scratch copy, so the checkout never holds a binary that could go stale. An
editable install compiles nothing. If compiling fails, the wheel is pure Python.
"""

import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The build has none of our dependencies, and only the compiled modules' types matter to it.
MYPY_OPTIONS = ["--ignore-missing-imports", "--follow-imports=silent"]
SETUP = """
from mypyc.build import mypycify
from setuptools import setup

# Level 2 takes twice as long to build, and saves only 3 to 6% of the instructions that run.
extensions = mypycify({arguments!r}, group_name={name!r}, opt_level="1", debug_level="0")
for extension in extensions:
    flags = extension.extra_compile_args
    if "-Werror" in flags:
        flags.remove("-Werror")  # A newer compiler's new warning is no reason to give up.
        flags += ["-fno-semantic-interposition", "-finline-functions", "-finline-small-functions"]
setup(
    name="relational",
    packages=[],
    ext_modules=extensions,
    script_args=["build_ext", "--build-lib=../compiled"],
)
"""


class Compile(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return
        self.scratch = TemporaryDirectory()
        scratch = Path(self.scratch.name)
        # One run of mypyc for each library. Given several, it assumes that any class may be
        # subclassed elsewhere, and every `isinstance` becomes a call.
        builds = []
        for name, patterns in self.config["libraries"].items():
            shutil.copytree(Path(self.root, "relational"), scratch / name / "relational")
            arguments = MYPY_OPTIONS + self.files(patterns)
            script = SETUP.format(arguments=arguments, name=f"relational._{name}")
            builds.append(subprocess.Popen([sys.executable, "-c", script], cwd=scratch / name))
        if any([build.wait() for build in builds]):  # noqa: C419
            self.app.display_warning("relational could not be compiled, and runs as pure Python.")
            return
        for binary in scratch.glob(f"compiled/**/*{EXTENSION_SUFFIXES[0]}"):
            place = binary.relative_to(scratch / "compiled").as_posix()
            build_data["force_include"][str(binary)] = place
        build_data.update(pure_python=False, infer_tag=True)

    def files(self, patterns):
        """The modules that `patterns` name. A package's `__init__.py` is never compiled."""
        root = Path(self.root)
        found = (file for pattern in patterns for file in sorted(root.glob(pattern)))
        return [file.relative_to(root).as_posix() for file in found if file.stem != "__init__"]
