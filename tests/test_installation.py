import subprocess
import sys
from importlib.metadata import version

import relational
from relational.finite import propagation


def test_the_version_names_the_build():
    build = "pure Python" if propagation.__file__.endswith(".py") else "compiled"
    output = subprocess.check_output([sys.executable, "-m", "relational", "--version"], text=True)
    assert output == f"relational {version('relational-logic')} ({build})\n"
    assert relational.__version__ == version("relational-logic")
