"""The commonest function, which does nothing but put goals together, is told at a glance.

It has no branch, and reaches only numbers, strings and what makes a goal or a term. All that it can
do to a variable is what a probe reports or refuses. So if it runs on probes without complaint,
`flow` has nothing to find, and would take ten times as long to say so.
"""

from __future__ import annotations

import dis
from types import CodeType, FunctionType
from typing import Any

from relational.engine.terms.values import PLAIN
from relational.logic.inspector import objects
from relational.logic.inspector.bytecode import OPERATIONS, PAIRS
from relational.logic.inspector.findings import Findings, cell_contents

_OPERATIONS = "skip leave copy swap constant load store load_global unpack collect extend compute"
_OPERATIONS += " function call_with call_unpacked"
# A local variable does not report being hashed, and a cell may belong to a function outside.
_EXCEPT = ("CONTAINS_OP", "STORE_DEREF", "DELETE_DEREF")
_NAMES = [name for name, operation in OPERATIONS.items() if operation in _OPERATIONS.split()]
_OPCODES = {dis.opmap.get(name, 0) for name in ("CACHE", *PAIRS, *_NAMES) if name not in _EXCEPT}


def skim(function: Any) -> Findings | None:
    """The findings for such a function, which hold unless a probe complains. None for any other."""
    if type(function) is not FunctionType:
        return None
    findings = Findings()
    read = findings.snapshot.read
    if read(getattr, function, "__defaults__") or read(getattr, function, "__kwdefaults__"):
        return None
    reached = [read(cell_contents, cell, None) for cell in function.__closure__ or ()]
    for code in (codes := [read(getattr, function, "__code__")]):
        if not _OPCODES.issuperset(code.co_code[::2]):
            return None
        reached += [read(dict.get, function.__globals__, name) for name in code.co_names]
        codes += [constant for constant in code.co_consts if type(constant) is CodeType]
    is_plain = all(type(thing) in PLAIN or objects.only_builds(thing) for thing in reached)
    return findings if is_plain else None
