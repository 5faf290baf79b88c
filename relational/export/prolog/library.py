"""The predicates that a program finds ready: SWI-Prolog's own, and those of `runtime.pl`."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from relational.export.prolog.syntax import comment

_HERE = Path(__file__).parent


@cache
def runtime() -> dict[str, str]:
    """The text of each predicate in `runtime.pl`, by name."""
    blocks = (_HERE / "runtime.pl").read_text().strip().split("\n\n")
    return {re.findall(r"^\w+", block, re.M)[0]: block for block in blocks}


@cache
def reserved() -> frozenset[str]:
    """The names that a user's relation cannot have."""
    listed = re.sub("#.*", "", (_HERE / "reserved.txt").read_text()).split()
    return frozenset(listed).union(re.findall(r"(\w+)\(", "".join(runtime().values())), runtime())


def source(title: str, directives: Iterable[str], blocks: Iterable[str], calls: set[str]) -> str:
    """A whole file, which ends with what it needs of the runtime in order to make these `calls`."""
    needed, library = set[str](), runtime()
    while found := (calls & library.keys()) - needed:
        needed |= found
        code = re.sub("%.*", "", "\n".join(library[name] for name in found))
        calls = set(re.findall(r"\w+", code))
    parts = [
        f"{comment(title)}\n% Run with: swipl -g main -t halt FILE",
        "\n".join(f":- {directive}." for directive in directives),
        *blocks,
        "% The rest are helpers, which are the same in every export." if needed else "",
        *(text for name, text in library.items() if name in needed),
    ]
    text = "\n\n".join(filter(None, parts)) + "\n"
    return text if text.isascii() else f":- encoding(utf8).\n{text}"
