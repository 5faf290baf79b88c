"""What a formula means, as a goal."""

from collections.abc import Callable
from typing import Any

BUILT_IN: dict[str, Callable[..., Any]] = {}


def house_arguments(relation: Callable[..., Any]) -> int:
    """How many of a relation's first arguments are known to be houses."""
    return 0
