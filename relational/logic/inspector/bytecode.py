"""The instructions of Python 3.11 to 3.15, as one small set of operations on a stack.

An instruction that is not listed here becomes the operation "unknown", which may do anything.
"""

from __future__ import annotations

import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

# `flow.Interpreter` has a method for each operation. Once that has run, the stack is cut or padded
# to the height that Python gives it, which is all that the instructions under "skip" need.
_INSTRUCTIONS = {
    "skip": """COPY_FREE_VARS DELETE_DEREF DELETE_FAST END_FOR EXTENDED_ARG KW_NAMES
        LOAD_CLOSURE MAKE_CELL NOP NOT_TAKEN POP_EXCEPT POP_ITER PRECALL PUSH_EXC_INFO PUSH_NULL
        RESUME RETURN_GENERATOR GET_ITER GET_YIELD_FROM_ITER LIST_TO_TUPLE CALL_INTRINSIC_1 TO_BOOL
        END_SEND""",
    "jump": "JUMP_BACKWARD JUMP_BACKWARD_NO_INTERRUPT JUMP_FORWARD",
    "branch": """JUMP_IF_FALSE_OR_POP JUMP_IF_TRUE_OR_POP POP_JUMP_IF_FALSE POP_JUMP_IF_TRUE
        POP_JUMP_IF_NONE POP_JUMP_IF_NOT_NONE POP_JUMP_FORWARD_IF_FALSE POP_JUMP_FORWARD_IF_TRUE
        POP_JUMP_FORWARD_IF_NONE POP_JUMP_FORWARD_IF_NOT_NONE POP_JUMP_BACKWARD_IF_FALSE
        POP_JUMP_BACKWARD_IF_TRUE POP_JUMP_BACKWARD_IF_NONE POP_JUMP_BACKWARD_IF_NOT_NONE""",
    "stop": "RAISE_VARARGS RERAISE",
    "leave": "RETURN_VALUE",
    "emit": "YIELD_VALUE",
    "copy": "COPY",
    "swap": "SWAP",
    "discard": "POP_TOP",
    "constant": "LOAD_ASSERTION_ERROR LOAD_COMMON_CONSTANT LOAD_CONST LOAD_SMALL_INT",
    "load": "LOAD_DEREF LOAD_FAST LOAD_FAST_AND_CLEAR LOAD_FAST_BORROW LOAD_FAST_CHECK",
    "store": "STORE_DEREF STORE_FAST",
    "load_global": "LOAD_GLOBAL",
    "store_global": "DELETE_GLOBAL STORE_GLOBAL",
    "load_module": "IMPORT_NAME",
    "attribute": "IMPORT_FROM LOAD_ATTR LOAD_METHOD",
    "item": "BINARY_SUBSCR",
    "unpack": "UNPACK_EX UNPACK_SEQUENCE",
    "iterate": "FOR_ITER SEND",
    "change": "DELETE_ATTR DELETE_SUBSCR STORE_ATTR STORE_SLICE STORE_SUBSCR",
    "collect": "BUILD_CONST_KEY_MAP BUILD_LIST BUILD_MAP BUILD_SET BUILD_SLICE BUILD_TUPLE",
    "append": "LIST_APPEND MAP_ADD SET_ADD",
    "extend": "DICT_MERGE DICT_UPDATE LIST_EXTEND SET_UPDATE",
    "compute": """BINARY_OP BINARY_SLICE COMPARE_OP CONTAINS_OP UNARY_INVERT UNARY_NEGATIVE
        UNARY_NOT UNARY_POSITIVE""",
    "format": "BUILD_STRING CONVERT_VALUE FORMAT_SIMPLE FORMAT_VALUE FORMAT_WITH_SPEC",
    "catch": "CHECK_EXC_MATCH",
    "identical": "IS_OP",
    "match": "GET_LEN MATCH_CLASS MATCH_KEYS MATCH_MAPPING MATCH_SEQUENCE",
    "function": "MAKE_FUNCTION SET_FUNCTION_ATTRIBUTE",
    "call_with": "CALL CALL_KW",
    "call_unpacked": "CALL_FUNCTION_EX",
}
OPERATIONS = {name: key for key, names in _INSTRUCTIONS.items() for name in names.split()}
# Instructions that do the work of two others.
PAIRS = {
    "LOAD_FAST_LOAD_FAST": ("load", "load"),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("load", "load"),
    "STORE_FAST_LOAD_FAST": ("store", "load"),
    "STORE_FAST_STORE_FAST": ("store", "store"),
    "RETURN_CONST": ("constant", "leave"),
}
_JUMPS = frozenset(dis.hasjrel)


class Op(NamedTuple):
    """An operation. It changes the height of the stack by `effect`, or `jump_effect` if it jumps.

    `handler` is the offset of the `except` block that catches its errors, with the stack's height
    on the way in.
    """

    operation: str
    argument: Any
    effect: int
    opname: str
    offset: int
    lines: range
    target: int | None = None
    jump_effect: int = 0
    handler: tuple[int, int] | None = None


class Disassembly(NamedTuple):
    """The steps of some code, and the index of the first step at each offset."""

    steps: list[Op]
    indexes: dict[int, int]
    catches: bool


@lru_cache(maxsize=1024)
def listing(code: CodeType) -> Disassembly:
    steps = list(_steps(code))
    indexes = {step.offset: index for index, step in reversed(list(enumerate(steps)))}
    return Disassembly(steps, indexes, any(step.handler for step in steps))


def _steps(code: CodeType) -> Iterator[Op]:
    bytecode: Any = dis.Bytecode(code)
    instructions = list(bytecode)
    # The other entries of the exception table only tidy up and raise again.
    blocks = {each.offset for each in instructions if each.opname == "PUSH_EXC_INFO"}
    entries = [entry for entry in bytecode.exception_entries if entry.target in blocks]
    keywords: tuple[str, ...] = ()
    for instruction in instructions:
        opname = instruction.opname
        opcode, offset, argument = instruction.opcode, instruction.offset, instruction.argval
        first = instruction.positions.lineno or code.co_firstlineno
        lines = range(first, (instruction.positions.end_lineno or first) + 1)
        if opname in PAIRS:
            both = (argument, None) if opname == "RETURN_CONST" else argument
            for operation, each in zip(PAIRS[opname], both, strict=True):
                effect = 1 if operation in ("load", "constant") else -1
                yield Op(operation, each, effect, opname, offset, lines)
            continue
        operation = OPERATIONS.get(opname, "unknown")
        effect = dis.stack_effect(opcode, instruction.arg, jump=False)
        match opname:
            case "KW_NAMES":
                keywords = code.co_consts[instruction.arg]
            case "PRECALL":  # Python 3.11 counts the arguments as popped here.
                effect = 0
            case "CALL":
                effect, argument, keywords = -1 - instruction.arg, keywords, ()
            case "RETURN_GENERATOR":  # It is followed by a pop of the first value sent.
                effect = 1
            case "BINARY_OP" if instruction.argrepr == "[]":
                operation = "item"
            case "BINARY_OP":
                argument = instruction.argrepr
            case "LOAD_ASSERTION_ERROR":
                argument = AssertionError
            case "LOAD_COMMON_CONSTANT":  # Python 3.14 gives its number, and not the constant.
                argument = vars(dis)["_common_constants"][instruction.arg]
        handler, target, jump_effect = None, None, 0
        for entry in entries:
            if entry.start <= offset < entry.end:
                handler = entry.target, entry.depth + entry.lasti + 1
        if opcode in _JUMPS:
            target, jump_effect = argument, dis.stack_effect(opcode, instruction.arg, jump=True)
        yield Op(operation, argument, effect, opname, offset, lines, target, jump_effect, handler)
