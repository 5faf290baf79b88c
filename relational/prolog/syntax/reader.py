"""Tokens to terms, by operator precedence. The stack is explicit, so depth is no limit."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NoReturn

from relational.kernel import NIL, Cell, Struct, make_list
from relational.prolog.errors import PrologError, error
from relational.prolog.syntax.operators import Operator, Operators
from relational.prolog.syntax.tokens import Token, tokens
from relational.prolog.syntax.writer import atom
from relational.prolog.terms import String, compound, struct

# A tag with its brace, or a variable with a key, as in `point{x: 1}` and `P.x`.
_DICT = re.compile(r"\w+\{|[A-Z_]\w*\.[a-z]")
NO_DICTS = "dicts are not supported"
_CLOSERS = {"(": ")", "arguments": ")", "[": "]", "tail": "]", "{": "}"}
_NOT_A_TERM = frozenset((")", "]", "}", ",", "|", "end", "eof"))
# SWI-Prolog's names for the errors, by the token that stands where an operator or a term should.
_UNEXPECTED = {**dict.fromkeys(")]}", "cannot_start_term"), "|": "list_rest"}
_MISSING_TERM = {
    **dict.fromkeys(",|", "quoted_punctuation"),
    **dict.fromkeys(("end", "eof"), "end_of_clause"),
}
TEXT_FORMS: dict[str, Callable[[str], object]] = {
    "string": String,
    "atom": str,
    "chars": lambda text: make_list(list(text)),
    "codes": lambda text: make_list(list(map(ord, text))),
}


@dataclass
class Syntax:
    """What a program may change about how it is read."""

    operators: Operators = field(default_factory=Operators)
    double_quotes: str = "string"
    back_quotes: str = "codes"

    def copy(self) -> "Syntax":
        return replace(self, operators=self.operators.copy())


@dataclass(slots=True)
class Open:
    """A bracket or an operator that waits for a term, and the state to go back to after it."""

    kind: str
    name: object
    args: list[object]
    priority: int
    limit: int
    inside: str


class Reader:
    """Reads the terms of a text. `variables` and `start` are those of the term last read."""

    def __init__(self, text: str, syntax: Syntax, fresh: Callable[[], Cell], source: str) -> None:
        self.text = text
        self.syntax = syntax
        self.fresh = fresh
        self.source = source
        self.variables: dict[str, Cell] = {}
        self._repeated: set[str] = set()
        self.start = self.end = 0
        self._tokens = tokens(text)
        self._last = self._next = next(self._tokens)
        self._first_line = 1
        self._line = (0, 1)

    def start_at_line(self, line: int) -> None:
        """Number the lines from here, as the text is a part of a longer one."""
        self._first_line, self._line = line, (0, line)

    def place(self, position: int | None = None) -> str:
        """The source and line of the last term, or the source, line and column of a position."""
        at = self.start if position is None else position
        known, line = self._line if self._line[0] <= at else (0, self._first_line)
        self._line = (at, line + self.text.count("\n", known, at))
        column = "" if position is None else ":" + str(at - self.text.rfind("\n", 0, at))
        return f"{self.source}:{self._line[1]}{column}"

    def singletons(self) -> list[str]:
        """The named variables that the last term has only once."""
        return [name for name in self.variables if name not in self._repeated]

    def has_more(self) -> bool:
        return self._next.kind != "eof"

    def read(self) -> object:
        """The next term, or None at the end. After an error, it goes on past the next full stop."""
        self.variables, self._repeated, self.start = {}, set(), self._next.start
        if not self.has_more():
            return None
        try:
            term = self._term()
            if self._next.kind != "end":
                self._refuse("a full stop")
        except PrologError:
            while self._take().kind not in ("end", "eof"):
                pass
            raise
        self._take()
        return term

    def first(self) -> object:
        """The first term of the text. If it is the only one, its full stop may be left out."""
        term = self._term()
        if self._next.kind not in ("end", "eof"):
            self._refuse("the end")
        self._take()
        return term

    def whole(self) -> object:
        """As `first`, where nothing may follow."""
        term = self.first()
        if self.has_more():
            self._refuse("the end")
        return term

    def _take(self) -> Token:
        token, self._next = self._next, next(self._tokens)
        self._last, self.end = token, token.end
        return token

    def _fail(self, name: object, cause: str) -> NoReturn:
        """`name` is what SWI-Prolog calls the error, and `cause` what the message says."""
        token = self._next
        if token.kind == "error":
            name, cause = _token_error(self.text[token.start : token.end], token.value), token.value
        place = self.place(self.end if token.kind == "eof" else token.start)
        raise error(struct("syntax_error", name), message=f"{place}: syntax error: {cause}.")

    def _found(self) -> str:
        token = self._next
        special = {"end": "a full stop", "eof": "the end of the text"}
        return special.get(token.kind) or f"`{self.text[token.start : token.end][:40]}`"

    def _refuse(self, wanted: str) -> NoReturn:
        token = self._next
        if token.kind == "atom" and token.value in self.syntax.operators.infix:
            cause = f"the priority of {self._found()} clashes with its left side. Add brackets"
            self._fail("operator_clash", cause)
        if token.start == self.end and _DICT.match(self.text, self._last.start):
            self._fail("dicts", NO_DICTS)
        advice = ". Put no space between a name and its (" if token.kind == "(" else ""
        if token.kind == "(" and token.start == self.end:
            advice = ". Only an atom can have arguments"
        name = _UNEXPECTED.get(token.kind, "operator_expected")
        if token.kind == "eof" and wanted == "a full stop":
            name = "end_of_file"
        self._fail(name, f"expected an operator or {wanted}, but found {self._found()}{advice}")

    def _term(self) -> object:
        stack: list[Open] = []
        infix, postfix = self.syntax.operators.infix, self.syntax.operators.postfix
        # The highest priority that the term being read may have, and the innermost bracket.
        limit, inside = 1200, ""
        term: object = None
        priority = 0
        while True:
            if term is None:
                term, priority = self._primary(limit, inside), 0
                if isinstance(term, Open):
                    stack.append(term)
                    if term.kind == "operator":
                        limit = min(limit, self.syntax.operators.prefix[str(term.name)].right)
                    else:
                        limit, inside = 1200, term.kind
                    term = None
                continue
            kind, name = self._next[:2]
            is_separator = inside in ("[", "tail") or (inside == "arguments" and kind == ",")
            is_name = kind == "atom" or (kind == "quoted" and _needs_quotes(name))
            if is_name or (kind in (",", "|") and not is_separator):
                operator = infix.get(name) or postfix.get(name)
                if operator and operator.priority <= limit and priority <= operator.left:
                    self._take()
                    if name in infix and not (name in postfix and self._next.kind in _NOT_A_TERM):
                        stack.append(
                            Open("operator", name, [term], operator.priority, limit, inside)
                        )
                        term, limit = None, operator.right
                    else:
                        priority = postfix[name].priority
                        term = self._closed(Open("operator", name, [term], priority, limit, inside))
                    continue
            if not stack:
                return term
            top = stack[-1]
            top.args.append(term)
            if top.kind != "operator" and is_separator and kind in (",", "|") and inside != "tail":
                self._take()
                top.kind = inside = "tail" if kind == "|" else inside
                term = None
                continue
            stack.pop()
            term, priority, limit, inside = self._closed(top), top.priority, top.limit, top.inside

    def _closed(self, top: Open) -> object:
        if top.kind != "operator":
            if self._next.kind != _CLOSERS[top.kind]:
                self._refuse(f"`{_CLOSERS[top.kind]}`")
            self._take()
        if top.kind == "(":
            return top.args[0]
        if top.kind in ("[", "tail"):
            end = top.args.pop() if top.kind == "tail" else NIL
            return make_list(top.args, end)
        return compound(top.name, top.args)

    def _primary(self, limit: int, inside: str) -> object:
        """A term with no parts to read, or the opening of one that has."""
        if self._next.kind in _NOT_A_TERM or self._next.kind == "error":
            name = _MISSING_TERM.get(self._next.kind, "cannot_start_term")
            if name == "end_of_clause" and self._last.kind == "atom":
                name = "operator_balance"
            self._fail(name, f"expected a term, but found {self._found()}")
        kind, value, _, _ = self._take()
        match kind:
            case "variable":
                if value in self.variables:
                    self._repeated.add(value)
                elif value != "_":
                    self.variables[value] = self.fresh()
                return self.variables.get(value) or self.fresh()
            case "number":
                return value
            case "string" | "codes":
                form = self.syntax.double_quotes if kind == "string" else self.syntax.back_quotes
                return TEXT_FORMS[form](value)
            case "(" | "[" | "{":
                if kind == "(" or self._next.kind != _CLOSERS[kind]:
                    return Open(kind, "{}", [], 0, limit, inside)
                self._take()
                value = NIL if kind == "[" else "{}"
        is_touching = self._next.start == self.end
        if is_touching and self._next.kind == "(":
            self._take()
            if self._next.kind != ")":
                return Open("arguments", value, [], 0, limit, inside)
            self._take()
            return Struct(value, [])
        if kind != "atom":
            return value
        if value == "-" and is_touching and self._next.kind == "number":
            return -self._take().value
        operator = self.syntax.operators.prefix.get(value)
        if operator and self._is_operand_next(operator):
            return Open("operator", value, [], min(operator.priority, limit), limit, inside)
        return value

    def _is_operand_next(self, prefix: Operator) -> bool:
        """False if a prefix operator stands here as an atom, as in `f(-)` and `- = X`."""
        kind, name, _, end = self._next
        operators = self.syntax.operators
        if kind == "atom" and name in operators.infix and name not in operators.prefix:
            following = next(tokens(self.text, end))
            if following.kind == "atom" and following.value in operators.infix:
                return operators.infix[name].priority <= prefix.priority
            return following.kind in _NOT_A_TERM or (following.kind, following.start) == ("(", end)
        return kind not in _NOT_A_TERM


def _token_error(text: str, cause: str) -> object:
    """SWI-Prolog's name for what is wrong with a token."""
    if text.startswith("/*"):
        return "end_of_file_in_block_comment"
    if cause.endswith("never closed"):
        return struct("end_of_file_in_quoted", text[0])
    if cause.startswith("\\"):
        return struct("undefined_char_escape", cause[1])
    if text[0].isdigit():
        return "float_overflow" if cause.endswith("float") else "illegal_number"
    return "illegal_character"


def _needs_quotes(name: str) -> bool:
    """Quotes keep an atom from being an operator, unless it cannot be written without them."""
    return atom(name) != name
