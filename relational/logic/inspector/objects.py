"""What is known of the functions, classes and data that a relation's function can reach."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Callable, Sequence
from enum import Enum, EnumMeta, auto
from functools import lru_cache, partial
from types import (
    BuiltinFunctionType,
    ClassMethodDescriptorType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any, TypeVar

from cons import cons
from unification import Var, isvar, vars

from relational.engine.goal import Goal
from relational.engine.terms import values
from relational.engine.terms.values import KINDS, PLAIN, Node
from relational.engine.terms.variables import anonymous, is_var
from relational.logic.goals.facts import Relation
from relational.logic.goals.places import is_ours
from relational.logic.goals.relations import Rule, fresh

F = TypeVar("F", bound=Callable[..., Any])
_MARK = "passes_variables_on"


class Role(Enum):
    """What a function or a class does with the arguments that it is called with."""

    GOAL = auto()  # It makes a goal or an expression of them.
    FRESH = auto()  # It calls the first with new variables.
    VARIABLE = auto()  # It makes a variable.
    VARIABLES = auto()  # It makes a list of them.
    RECORD = auto()  # It stores them.
    COLLECTION = auto()  # It makes a collection of their items.
    SELECTION = auto()  # It may also give one of those items.
    SCALAR = auto()  # It makes a number or a string of them.
    TEST = auto()  # It looks at the first, and a probe would not notice.
    QUESTION = auto()  # It asks whether the first is a variable.
    PRINT = auto()
    PYTHON = auto()  # Its bytecode says.
    UNKNOWN = auto()


_BUILDING = (Role.FRESH, Role.VARIABLE, Role.VARIABLES, Role.RECORD)


def _built_in(role: Role, names: str) -> dict[int, Role]:
    return {id(getattr(builtins, name)): role for name in names.split()}


_ROLES = {
    **_built_in(Role.COLLECTION, "dict divmod enumerate filter frozenset iter list map reversed"),
    **_built_in(Role.COLLECTION, "set slice sorted tuple zip abs pow"),
    **_built_in(Role.SELECTION, "max min next sum"),
    **_built_in(Role.SCALAR, "all any ascii bin bool bytes chr complex float format hex int len"),
    **_built_in(Role.SCALAR, "oct ord range repr round str"),
    **_built_in(Role.TEST, "callable hasattr id isinstance type"),
    id(print): Role.PRINT,
    id(fresh): Role.FRESH,
    id(Var): Role.VARIABLE,
    id(anonymous): Role.VARIABLE,
    id(vars): Role.VARIABLES,
    id(isvar): Role.QUESTION,
    id(is_var): Role.QUESTION,
}
_PACKAGE_ROLES = {
    "itertools": Role.COLLECTION,
    "_operator": Role.SELECTION,
    "_functools": Role.SELECTION,
    "math": Role.SELECTION,  # `math.prod` multiplies expressions too.
    "fractions": Role.SCALAR,
    "decimal": Role.SCALAR,
    "logging": Role.PRINT,
    "pprint": Role.PRINT,
    "_warnings": Role.PRINT,
    "cons": Role.SELECTION,
    "etuples": Role.SELECTION,
    "kanren": Role.GOAL,
    "sympy": Role.GOAL,
    "unification": Role.UNKNOWN,
}
_GOAL_MODULES = (
    "relational.logic.goals.",
    "relational.logic.library.",
    "relational.engine.expressions",
)
# The members of those packages and modules that do more than the rest.
_EXCEPTIONS = {"is_", "is_not", "is_none", "is_not_none", "attrgetter", "methodcaller", "call"}
_EXCEPTIONS |= {"length_hint", "setitem", "delitem", "run", "relation", "Relation", "fact", "facts"}

# The methods of built-in data, of named tuples and of expressions.
MUTATORS = {"append", "extend", "insert", "add", "update", "setdefault", "pop", "popitem", "remove"}
MUTATORS |= {"discard", "clear", "sort", "reverse", "difference_update", "intersection_update"}
MUTATORS |= {"symmetric_difference_update"}
SELECTORS = {"get", "pop", "popitem", "setdefault", "__getitem__"}
METHODS = {name for cls in (dict, list, set, str) for name in dir(cls) if name[0] != "_"}
METHODS |= {"_replace", "_asdict", "min", "max", "__getitem__"}

# Those that take their items apart, and those that see all the variables of their caller.
TAKES_PAIRS = {"dict", "OrderedDict", "defaultdict", "update", "starmap"}
SEES_FRAME = {"locals", "vars", "eval", "exec", "breakpoint", "_getframe", "currentframe"}
# Built-in functions that call one of their arguments, with its position.
TAKES_A_FUNCTION = dict.fromkeys(("map", "filter", "reduce", "starmap", "filterfalse"), 0)
TAKES_A_FUNCTION |= {"takewhile": 0, "dropwhile": 0, "groupby": 1, "accumulate": 1}

_METHOD_TYPES: tuple[type, ...] = (
    FunctionType,
    classmethod,
    staticmethod,
    Rule,
    MethodDescriptorType,
)
_METHOD_TYPES += (ClassMethodDescriptorType,)
_INERT_TYPES: tuple[type, ...] = (
    FunctionType,
    BuiltinFunctionType,
    MethodType,
    partial,
    ModuleType,
    type,
    Node,
)
_INERT_TYPES += Rule, Relation
_IMMUTABLE_PACKAGES = ("datetime", "decimal", "fractions", "sympy", "uuid")
# Classes from these add no behaviour that could test a variable unnoticed.
_TRUSTED_PACKAGES = ("abc", "collections", "cons", "dataclasses", "enum", "reprlib", "typing")
_TRUSTED_CLASSES = (object, tuple, list, dict, set, frozenset, str, int, float)
_CONSTRUCTORS = frozenset({"__init__", "__new__", "__post_init__", "__setattr__"})
_NO_OPERATORS = _CONSTRUCTORS | {"__repr__", "__str__", "__dict__", "__weakref__", "__class__"}
_NO_OPERATORS |= {"__annotate_func__", "__annotate__"}


def _module(thing: Any) -> str:
    if type(thing) is FunctionType:  # A wrapper's `__module__` is that of what it wraps.
        return str(thing.__globals__.get("__name__"))
    return str(getattr(thing, "__module__", None))


def _package(thing: Any) -> str:
    return _module(thing).partition(".")[0]


def trusted(function: F) -> F:
    """Vouch that a function of ours only puts a variable into a goal or a record."""
    function.__dict__[_MARK] = True
    return function


def role_of(callee: Any) -> Role:
    if type(callee) is FunctionType and _MARK in callee.__dict__:
        return Role.GOAL
    if role := _ROLES.get(id(callee)):
        return role
    is_exception = getattr(callee, "__name__", None) in _EXCEPTIONS
    if _module(callee).startswith(_GOAL_MODULES) and not is_exception:
        return Role.GOAL
    if isinstance(callee, Rule | Relation) or _package(type(callee)) == "kanren":
        return Role.GOAL
    if id(getattr(callee, "__self__", callee)) in (id(sys.stdout), id(sys.stderr)):
        return Role.PRINT
    if role := _PACKAGE_ROLES.get(_package(callee)):
        return Role.UNKNOWN if is_exception else role
    if isinstance(callee, type):
        return _role_of_class(callee)
    is_library = is_ours(_module(callee)) or _package(callee) in sys.stdlib_module_names
    return Role.PYTHON if type(callee) is FunctionType and not is_library else Role.UNKNOWN


def only_builds(callee: Any) -> bool:
    """True of what only makes a variable, a term or a goal of ours, and gives nothing to call."""
    if isinstance(callee, (Rule, Relation)) or callee is cons:
        return True
    role = role_of(callee)
    return is_ours(_module(callee)) if role is Role.GOAL else role in _BUILDING


def is_product(function: Any) -> bool:
    """True of our own code, which is too large to follow a user's call into. The riddle is not."""
    return _package(function) == "relational" and _module(function) != "relational.riddle"


def is_library_function(function: Any) -> bool:
    return type(function) is FunctionType and _module(function).startswith(_GOAL_MODULES[1])


def _role_of_class(cls: type) -> Role:
    if _module(cls) == "collections" and issubclass(cls, dict):
        return Role.COLLECTION
    if issubclass(cls, Goal):
        return Role.GOAL
    if issubclass(cls, BaseException) and not any(
        type(base.__dict__.get("__init__")) is FunctionType for base in cls.__mro__
    ):
        return Role.COLLECTION
    if _package(cls) in _IMMUTABLE_PACKAGES:
        return Role.SCALAR
    is_record = issubclass(cls, tuple | values.Structure) or hasattr(cls, "__dataclass_fields__")
    is_plain = not has_operators(cls) and _CONSTRUCTORS.isdisjoint(own_code(cls))
    return Role.RECORD if is_record and is_plain else Role.UNKNOWN


def _own_code(cls: type) -> frozenset[str]:
    """The names of a class's methods and properties, less those that we know to be harmless."""
    return frozenset(
        name
        for base in cls.__mro__
        if base not in _TRUSTED_CLASSES and not _is_trusted(base)
        for name, member in base.__dict__.items()
        if hasattr(type(member), "__get__") and not is_field(member) and not _is_generated(member)
    )


own_code: Callable[[type], frozenset[str]] = lru_cache(maxsize=1024)(_own_code)


def _is_trusted(thing: Any) -> bool:
    module = _module(thing)
    is_known = is_ours(module) or module.startswith("namedtuple_")
    return is_known or _package(thing) in _TRUSTED_PACKAGES


def _is_generated(member: Any) -> bool:
    function = getattr(member, "__func__", member)
    if type(function) is not FunctionType:
        return getattr(member, "__objclass__", None) in _TRUSTED_CLASSES
    if _MARK in function.__dict__:
        return True
    return _is_trusted(function) or function.__code__.co_qualname.startswith("__create_fn__")


def is_field(member: Any) -> bool:
    return type(member).__name__ in ("_tuplegetter", "member_descriptor")


def is_method(member: Any) -> bool:
    """True of a class's member that gives something to call, and runs no code in doing so."""
    return isinstance(member, _METHOD_TYPES)


def has_operators(cls: type) -> bool:
    """True if an operator, a loop or a call on an instance may run code that we cannot see."""
    return any(name[:2] == "__" for name in own_code(cls) - _NO_OPERATORS)


def is_immutable(thing: Any) -> bool:
    cls = type(thing)
    if cls in PLAIN or cls in (range, complex, slice) or thing is Ellipsis:
        return True
    is_numpy = _package(cls) == "numpy" and KINDS[cls] == values.ATOM and hasattr(cls, "item")
    return is_numpy or _package(cls) in _IMMUTABLE_PACKAGES


def is_atomic(cls: Any) -> bool:
    """True of a class of numbers, strings or the like."""
    return cls in PLAIN or _package(cls) in ("numbers", *_IMMUTABLE_PACKAGES)


def is_container(thing: Any) -> bool:
    if isinstance(thing, dict | set | frozenset | EnumMeta):
        return True
    if type(thing) in PLAIN or (isinstance(thing, _INERT_TYPES) and not isinstance(thing, Node)):
        return False
    return KINDS[type(thing)] not in (values.VAR, values.ATOM, values.OBJECT)


def is_data(thing: Any) -> bool:
    """True of an object whose state is all in a snapshot, and whose operators are Python's own."""
    is_built_in = isinstance(thing, tuple | list | dict | set | frozenset)
    return is_immutable(thing) or (is_built_in and not has_operators(type(thing)))


def is_inert(thing: Any) -> bool:
    """True of an object on which no operator or loop runs code that we cannot see."""
    if isinstance(thing, _INERT_TYPES) or is_var(thing) or is_immutable(thing):
        return True
    is_hidden = KINDS[type(thing)] == values.OBJECT and not is_container(thing)
    return not is_hidden and not has_operators(type(thing))


def stored_item(container: Any, key: Any) -> Any:
    """`container[key]`, if that is an object which it holds, and not one that it would make."""
    if not isinstance(container, tuple | list) and key not in dict.keys(container):
        raise KeyError(key)
    return container[key]


def parts(container: Any) -> Sequence[Any]:
    if isinstance(container, dict):
        return *container, *container.values()
    is_iterated = isinstance(container, set | frozenset | EnumMeta)
    return tuple(container) if is_iterated else values.parts(container)


def brings_code(value: Any, attributes: set[str]) -> bool:
    """True if an operator on a value, or one of these attributes of a part of it, runs a method."""
    if not is_inert(value) and has_operators(type(value)):
        return True
    stack = [value] if attributes else []
    while stack:
        if type(value := stack.pop()) not in PLAIN and not is_var(value):
            if not is_immutable(value) and not attributes.isdisjoint(own_code(type(value))):
                return True
            stack += parts(value) if is_container(value) else ()
    return False
