"""Prolog's flags: the value that each starts with, and the others that it may be given."""

import os
import sys
from typing import NamedTuple

from relational.kernel import MEMORY_LIMIT, NIL
from relational.prolog.errors import PrologError, domain_error, permission_error, shown
from relational.prolog.runtime import arguments
from relational.prolog.syntax.reader import TEXT_FORMS
from relational.prolog.terms import struct

_BOOLEAN = ("false", "true")


class Flag(NamedTuple):
    """With no `values` it is read-only. SWI-Prolog also has those that are `unsupported`."""

    default: object
    values: tuple[str, ...] = ()
    unsupported: tuple[str, ...] = ()


def _fixed(value: str, *unsupported: str) -> Flag:
    return Flag(value, (value,), unsupported or _BOOLEAN)


FLAGS = {
    "back_quotes": Flag("codes", tuple(TEXT_FORMS), ("symbol_char",)),
    "double_quotes": Flag("string", tuple(TEXT_FORMS)),
    "occurs_check": Flag("false", _BOOLEAN, ("error",)),
    "prefer_rationals": Flag("false", _BOOLEAN),
    "unknown": Flag("error", ("error", "fail", "warning")),
    # These tune SWI-Prolog, and change no answer.
    "debug": Flag("false", _BOOLEAN),
    "gc": Flag("true", _BOOLEAN),
    "last_call_optimisation": Flag("true", _BOOLEAN),
    "optimise": Flag("false", _BOOLEAN),
    "verbose": Flag("silent", ("silent", "normal")),
    "allow_dot_in_atom": _fixed("false"),
    "allow_variable_name_as_functor": _fixed("false"),
    "autoload": _fixed("true", "false", "explicit", "user", "user_or_explicit"),
    "char_conversion": _fixed("false"),
    "character_escapes": _fixed("true"),
    "character_escapes_unicode": _fixed("true"),
    "determinism_error": _fixed("error", "warning", "silent"),
    "encoding": _fixed("utf8", "ascii", "iso_latin_1", "octet", "text"),
    "fileerrors": _fixed("true"),
    "float_overflow": _fixed("error", "infinity"),
    "float_rounding": _fixed("to_nearest", "to_positive", "to_negative", "to_zero"),
    "float_undefined": _fixed("error", "nan"),
    "float_underflow": _fixed("ignore", "error"),
    "float_zero_div": _fixed("error", "infinity"),
    "iso": _fixed("false"),
    "on_error": _fixed("print", "halt", "status"),
    "on_warning": _fixed("print", "halt", "status"),
    "optimise_unify": _fixed("true"),
    "protect_static_code": _fixed("false"),
    "rational_syntax": _fixed("compatibility", "natural"),
    "table_incremental": _fixed("false"),
    "table_subsumptive": _fixed("false"),
    "user_flags": _fixed("silent", "warning", "error"),
    "var_prefix": _fixed("false"),
    "write_attributes": _fixed("ignore", "dots", "write", "portray"),
    "address_bits": Flag(64),
    "bounded": Flag("false"),
    "cpu_count": Flag(os.cpu_count() or 1),
    "dialect": Flag("swi"),
    "float_max": Flag(sys.float_info.max),
    "float_min": Flag(sys.float_info.min),
    "integer_rounding_function": Flag("toward_zero"),
    "max_arity": Flag("unbounded"),
    "max_char_code": Flag(sys.maxunicode),
    "max_integer": Flag(2**63 - 1),
    "max_tagged_integer": Flag(2**56 - 1),
    "min_integer": Flag(-(2**63)),
    "min_tagged_integer": Flag(-(2**56)),
    "pid": Flag(os.getpid()),
    "threads": Flag("false"),
    "unix": Flag("true" if os.name == "posix" else "false"),
    "version": Flag(90004),
    "version_data": Flag(struct("swi", 9, 0, 4, NIL)),
}
# These would change what a program does, and have no value that is ours.
_UNSUPPORTED = (
    "float_format",
    "max_rational_size",
    "max_table_subgoal_size",
    "max_table_answer_size",
    "max_answers_for_subgoal",
    "print_write_options",
)


def defaults() -> dict[str, object]:
    values = {name: flag.default for name, flag in FLAGS.items()}
    return values | {"argv": NIL, "stack_limit": MEMORY_LIMIT}


def checked(name: str, value: object) -> object:
    """The value, if the flag may have it. As in SWI-Prolog, any new flag may have any."""
    flag = FLAGS.get(name)
    if name == "stack_limit":
        return arguments.natural(value)
    if name in _UNSUPPORTED:
        raise _unsupported(name, value)
    if flag is None:
        return value
    if not flag.values:
        raise permission_error("modify", "flag", name)
    if {*flag.values, *flag.unsupported} == {*_BOOLEAN}:
        value = "true" if arguments.boolean(value) else "false"
    if value in flag.values:
        return value
    if value in flag.unsupported:
        raise _unsupported(name, value)
    raise domain_error(name, arguments.atom(value))


def _unsupported(name: str, value: object) -> PrologError:
    problem = domain_error(name, value)
    problem.message = f"the flag {name} cannot be {shown(value)} here (domain_error)."
    return problem
