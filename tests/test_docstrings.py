"""The examples in docstrings, run on whichever build is installed."""

import doctest
import pkgutil
from importlib import import_module
from pathlib import Path

import pytest

import relational
import relational.logic

PACKAGE = Path(relational.__file__).parent


def has_examples(module):
    path = PACKAGE.joinpath(*module.name.split(".")[1:])
    source = path / "__init__.py" if module.ispkg else path.with_suffix(".py")
    return source.exists() and ">>> " in source.read_text("utf-8")


MODULES = pkgutil.walk_packages(relational.__path__, "relational.")


@pytest.mark.parametrize("name", [module.name for module in MODULES if has_examples(module)])
def test_examples(name):
    """They take the public goals and a few variables as given."""
    given = {goal: getattr(relational.logic, goal) for goal in relational.logic.__all__}
    given |= {letter: relational.var(letter) for letter in "xyz"}
    module = import_module(name)
    results = doctest.testmod(module, globs=given | vars(module), optionflags=doctest.ELLIPSIS)
    assert results.failed == 0
