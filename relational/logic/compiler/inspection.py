"""Whether a function could look at its arguments in a way that a probe would not notice.

A probe notices `==`, `if` and `hash`, but not `is`, `type` or a nested `run`. So the function's
bytecode is read, and that of each function that it can reach. Whatever is not known to be safe is
taken to look: that only makes the relation slower.
"""

from __future__ import annotations

import builtins
import dis
from enum import Enum
from functools import lru_cache
from inspect import getattr_static
from itertools import pairwise
from numbers import Number
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from cons import cons
from unification import Var, var, vars

from relational.engine.terms.values import PLAIN, Node, Structure
from relational.logic.goals.facts import Relation
from relational.logic.goals.relations import Rule

_LOOKING = ("IS_OP", "MATCH_", "IMPORT_", "PUSH_EXC_INFO")
# A function with side effects is called each time, as its author expects.
_WRITING = ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "STORE_SUBSCR", "STORE_SLICE")
_BUILT_IN = (
    "abs all any bool bytes complex dict divmod enumerate filter float frozenset int iter len list "
    "map max min next pow range reversed round set slice sorted str sum tuple zip"
)
_SAFE = {id(it) for it in (var, vars, cons, *map(builtins.__dict__.get, _BUILT_IN.split()))}
_SAFE_MODULES = ("itertools", "math", "_operator", "_functools", "fractions", "decimal", "numbers")
_SAFE_PACKAGES = (
    "relational.logic.goals.",
    "relational.logic.library.",
    "relational.engine.terms.",
    "relational.engine.goal",
    "relational.engine.expressions",
    "relational.engine.algebra",
)
_UNSAFE = {"is_", "is_not", "is_none", "is_not_none", "attrgetter", "methodcaller", "length_hint"}
_UNSAFE |= {"relation", "Relation", "fact", "facts", "is_var", "variables"}
_UNSAFE_ATTRIBUTES = {"token", "__class__", "__dict__", "add_fact", "retract"}


@lru_cache(maxsize=1024)
def _names(code: CodeType) -> tuple[frozenset[str], frozenset[str]] | None:
    """The globals and the attributes that some code uses, or None if it is unsafe in itself."""
    found: dict[bool, set[str]] = {True: set(), False: set()}
    codes = [code]
    for inner in codes:
        codes += [it for it in inner.co_consts if isinstance(it, CodeType)]
        for before, step in pairwise(dis.get_instructions(inner)):
            name = step.opname
            # Python 3.14 checks by itself that `any` or `tuple` is the built-in.
            if before.opname == "LOAD_COMMON_CONSTANT":
                continue
            if name.startswith(_LOOKING + _WRITING) or name.endswith(("IF_NONE", "IF_NOT_NONE")):
                return None
            if name == "STORE_DEREF" and step.argval in code.co_freevars:
                return None
            if step.opcode in dis.hasname:
                found[name in ("LOAD_GLOBAL", "LOAD_NAME")].add(step.argval)
    return None if found[False] & _UNSAFE_ATTRIBUTES else (*map(frozenset, found.values()),)  # type: ignore[return-value]


def is_transparent(*functions: Any) -> bool:
    """True if these can do nothing with a probe but pass it to goals, or be noticed."""
    stack, seen = list(functions), set()
    attributes: set[str] = set()
    # Modules and the like, each with the attributes of it that have been followed.
    holders: list[tuple[Any, set[str]]] = []
    while stack:
        thing = stack.pop()
        if type(thing) not in PLAIN and id(thing) not in seen and not _is_safe(thing):
            seen.add(id(thing))
            if isinstance(thing, FunctionType):
                if (names := _names(thing.__code__)) is None:
                    return False
                attributes |= names[1]
                stack += _reachable(thing, names[0])
            elif isinstance(thing, ModuleType | SimpleNamespace):
                holders.append((thing, set()))
            elif isinstance(thing, dict):
                stack += (*thing, *thing.values())
            elif isinstance(thing, tuple | list | set | frozenset):
                stack += () if PLAIN.issuperset(map(type, thing)) else thing
            elif _is_plain_record(type(thing)):
                stack += (getattr(thing, name, None) for name in thing.__dataclass_fields__)
                stack.append(type(thing))
            elif isinstance(thing, type) and _is_data_class(thing):
                holders.append((thing, set()))
            else:
                return False
        if not stack:
            for holder, followed in holders:
                stack += (_attribute(holder, name) for name in attributes - followed)
                followed |= attributes
    return True


def _attribute(holder: Any, name: str) -> Any:
    found = getattr_static(holder, name, None)
    is_field = type(found).__name__ in ("_tuplegetter", "member_descriptor")
    return None if is_field else getattr(found, "fget", None) or getattr(found, "__func__", found)


def _reachable(function: FunctionType, names: frozenset[str]) -> list[Any]:
    found = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    own = function.__globals__
    found += (own[name] if name in own else getattr(builtins, name, None) for name in names)
    for cell in function.__closure__ or ():
        try:
            found.append(cell.cell_contents)
        except ValueError:
            continue  # It has no value yet, so the call fails if it gets that far.
    return found


def _is_safe(thing: Any) -> bool:
    if id(thing) in _SAFE or isinstance(thing, Rule | Relation | Node | Structure | range | Enum):
        return True
    if issubclass(type(thing), Var | Number):
        return True
    if isinstance(thing, type) and issubclass(thing, BaseException):
        return True
    module = getattr(thing, "__module__", None) if callable(thing) else None
    is_known = module in _SAFE_MODULES or str(module).startswith(_SAFE_PACKAGES)
    return (
        is_known and getattr(thing, "__name__", "is_") not in _UNSAFE and not _is_data_class(thing)
    )


def _is_plain_record(cls: type) -> bool:
    init = getattr(cls.__init__, "__code__", None)  # type: ignore[misc]
    is_generated = init is not None and init.co_filename.startswith("<")
    return (
        hasattr(cls, "__dataclass_fields__") and is_generated and not hasattr(cls, "__post_init__")
    )


def _is_data_class(cls: Any) -> bool:
    """True of a class that only stores what it is given."""
    if not isinstance(cls, type):
        return False
    if issubclass(cls, tuple):
        maker = getattr(cls.__new__, "__module__", None) or ""
        return maker.startswith(("namedtuple_", *_SAFE_PACKAGES))
    return issubclass(cls, Enum) or _is_plain_record(cls)
