"""What was installed: which build of this package, and whose `kanren`."""

import os
from importlib.machinery import ExtensionFileLoader
from importlib.util import find_spec


def is_compiled() -> bool:
    """Whether this installation was compiled. All the listed modules are, or none."""
    spec = find_spec("relational.finite.propagation")
    return spec is not None and isinstance(spec.loader, ExtensionFileLoader)


def check_kanren() -> None:
    """The PyPI distributions `kanren` and `miniKanren` both install into one folder."""
    spec = find_spec("kanren")
    if spec is None or spec.origin is None:
        raise ImportError("relational needs miniKanren. Run: pip install miniKanren")
    # Listing the folder is much quicker than asking `importlib.metadata`.
    site = os.path.dirname(os.path.dirname(spec.origin))
    names = os.listdir(site) if os.path.isdir(site) else []
    if any(name.startswith("kanren-") and name.endswith("-info") for name in names):
        raise ImportError(
            "The PyPI package `kanren` is an older fork of `miniKanren`, and overwrites its files. "
            "To mend this, run: pip uninstall -y kanren unification && "
            "pip install --force-reinstall miniKanren logical-unification"
        )
