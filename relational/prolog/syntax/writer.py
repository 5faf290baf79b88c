"""Terms to text, as SWI-Prolog writes them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import isfinite

from relational.kernel import Cell, Nil, Pair, Struct, deref, make_list
from relational.prolog.cycles import untied
from relational.prolog.syntax.operators import Operators
from relational.prolog.syntax.tokens import ESCAPES, SYMBOLS, is_symbol, is_variable_start
from relational.prolog.terms import LONG_WALK, NUMBERS, String, match, struct

_PLAIN_ATOM = re.compile(rf"[^\W\d]\w*|(?!/\*|\.$)[{SYMBOLS}]+|[!;]|{{}}")
# Two characters that would be read as part of one token.
_FUSED = re.compile(rf"\w\w|[{SYMBOLS}]{{2}}|''|\d'|\"\"")
_LETTERS = {letter: f"\\{name}" for name, letter in ESCAPES.items()}
# Python writes integers of 640 digits, whatever its own limit is set to.
_SHORT_BITS = 2000
_EXACT = Context(MAX_PREC, Emax=MAX_EMAX)
# The limit for an argument, where an operator may stand as an atom without brackets.
ARGUMENT = 999
_OPERAND = 0.5
_REST_OF_LIST = -1
# These are written as they are, and cannot be read back.
_BLOBS = ("<clause>", "<stream>", "<trie>")

# Text, or a term with the highest priority that it may have. An operand's is `_OPERAND` more.
_Item = str | tuple[object, float]


@lru_cache(maxsize=4096)
def atom(text: str) -> str:
    r"""`text` as an atom that reads back.

    >>> print(atom("red"), atom("Pall Mall"), atom("it's\n"))
    red 'Pall Mall' 'it\'s\n'
    """
    is_plain = _PLAIN_ATOM.fullmatch(text) or (len(text) == 1 and is_symbol(text))
    return text if is_plain and not is_variable_start(text[0]) else in_quotes(text, "'")


def in_quotes(text: str, quote: str, escape: str = "\\x{:X}\\") -> str:
    """`escape` is the format for the code of a character that cannot be printed."""
    special = _LETTERS | {quote: f"\\{quote}"}
    spelled = (special.get(c, c if c.isprintable() else escape.format(ord(c))) for c in text)
    return f"{quote}{''.join(spelled)}{quote}"


def decimal(value: int) -> Decimal:
    """An integer, by halves. Python's `str` refuses a long one, and would take quadratic time."""
    half = value.bit_length() // 2
    if half < _SHORT_BITS:
        return Decimal(value)
    high, low = decimal(value >> half), decimal(value & ((1 << half) - 1))
    return _EXACT.fma(high, _EXACT.power(2, half), low)


def number(value: int | float | Fraction) -> str:
    if isinstance(value, int):
        return str(value if value.bit_length() < _SHORT_BITS else decimal(value))
    if isinstance(value, Fraction):
        return f"{number(value.numerator)}r{number(value.denominator)}"
    if not isfinite(value):
        return {"inf": "1.0Inf", "-inf": "-1.0Inf", "nan": "1.5NaN"}[str(value)]
    if abs(value) < 1e15 and "e" not in (text := str(value)):
        return text
    digits, _, exponent = f"{Decimal(str(value)).normalize():e}".partition("e")
    return f"{digits if '.' in digits else f'{digits}.0'}e{exponent}"


def variable_name(position: int) -> str:
    """A, B, ... Z, A1, B1 and so on."""
    return f"{chr(ord('A') + position % 26)}{position // 26 or ''}"


class _Prefix(str):
    """A prefix operator's text."""


class _Infix(str):
    """An infix operator's text."""


class _Bare(str):
    """A string without its quotes, which is not meant to be read back."""


def must_part(before: str, after: str) -> bool:
    """True if two pieces would be misread with no space between them."""
    if isinstance(after, _Bare):
        return False
    is_operand = isinstance(before, _Prefix) and before[-1] != " "
    if is_operand and (after[0] in "({" or (before == "-" and after[0].isdigit())):
        return True
    return bool(_FUSED.match(before[-1] + after[0]))


@dataclass
class Writer:
    """The first fields are the options of `write_term/2`.

    Given an operator's name and arity, `gap` gives the space that sets it off, if any. `atom`
    spells the other atoms, and `portray` any part of a term for which it does not give None.
    """

    operators: Operators = field(default_factory=Operators)
    quoted: bool = True
    ignore_ops: bool = False
    numbervars: bool = True
    comma: str = ","
    names: Mapping[Cell, str] = field(default_factory=dict)
    gap: Callable[[str, int], str] = lambda name, arity: ""
    atom: Callable[[str], str] = field(default_factory=lambda: atom)
    portray: Callable[[object], str | None] | None = None
    # The name to write a list's cells with, or `[]` for the usual brackets.
    lists: str = "[]"
    braces: bool = True
    escapes: bool = True
    unicode_escapes: bool = False
    string_quote: str = '"'

    def text(self, term: object, limit: int = 1200, is_operand: bool = False) -> str:
        pieces: list[str] = []
        stack: list[_Item] = [(term, limit + _OPERAND if is_operand else limit)]
        last = " "
        steps = 0
        while stack:
            item = stack.pop()
            if not isinstance(item, str):
                stack += reversed(self._items(deref(item[0]), item[1]))
                steps += 1
                if steps == LONG_WALK and (finite := untied(term))[1]:
                    return self._cyclic(*finite)
            elif item:
                if must_part(last, item):
                    # An infix operator that needs a space before it gets one after it too.
                    pieces.append(" ")
                    item = f"{item} " if isinstance(item, _Infix) else item
                pieces.append(last := item)
        return "".join(pieces)

    def _cyclic(self, finite: object, knots: dict[Cell, object]) -> str:
        stem = "S_" if self.numbervars else "_"
        names = {**self.names, **{knot: f"{stem}{n}" for n, knot in enumerate(knots, 1)}}
        values = make_list([struct("=", *pair) for pair in knots.items()])
        return replace(self, names=names).text(struct("@", finite, values))

    def _items(self, term: object, limit: float) -> list[_Item]:
        if self.portray and limit != _REST_OF_LIST and (own := self.portray(term)) is not None:
            return [_Bare(own)]
        if isinstance(term, Pair) and self.lists != "[]":
            return [self.lists, "(", (term.head, ARGUMENT), self.comma, (term.tail, ARGUMENT), ")"]
        if isinstance(term, Pair):
            opening = self.comma if limit == _REST_OF_LIST else "["
            return [opening, (term.head, ARGUMENT), (term.tail, _REST_OF_LIST)]
        if limit == _REST_OF_LIST:
            return ["]"] if isinstance(term, Nil) else ["|", (term, ARGUMENT), "]"]
        if isinstance(term, Struct):
            priority, items = self._compound(term)
            return ["(", *items, ")"] if priority > limit else items
        text = self._simple(term)
        return ["(", text, ")"] if limit % 1 and self._is_operator(term) else [text]

    def _is_operator(self, term: object) -> bool:
        return isinstance(term, str) and (term in self.operators or term == ".")

    def _simple(self, term: object) -> str:
        if isinstance(term, str):
            text = self.atom(term) if self.quoted else term
            is_usual = (self.escapes and not self.unicode_escapes) or text == term
            return text if is_usual else self._quoted(term, "'")
        if isinstance(term, Cell):
            return self.names.get(term) or repr(term)
        if isinstance(term, Nil):
            return "[]"
        if isinstance(term, String):
            return self._quoted(term.text, self.string_quote) if self.quoted else _Bare(term.text)
        if isinstance(term, NUMBERS):
            return number(term)
        return _Bare(text) if (text := repr(term)).startswith(_BLOBS) else self._simple(text)

    def _quoted(self, text: str, quote: str) -> str:
        if not self.escapes:
            return f"{quote}{text.replace(quote, quote * 2)}{quote}"
        is_short = self.unicode_escapes and max(text, default="") <= "\uffff"
        return in_quotes(text, quote, "\\u{:04X}") if is_short else in_quotes(text, quote)

    def _compound(self, term: Struct) -> tuple[int, list[_Item]]:
        name, args = term.name, term.args
        if self.numbervars and (numbered := match(term, "$VAR", 1)):
            if isinstance(place := numbered[0], int):
                return 0, [variable_name(place) if place >= 0 else f"S_{-place}"]
            if isinstance(numbered[0], str) and re.fullmatch(r"[A-Z_]\w*", numbered[0]):
                return 0, [numbered[0]]
        if len(args) == 1 and name == "{}" and self.braces:
            return 0, ["{", (args[0], 1200), "}"]
        if isinstance(name, str) and not self.ignore_ops:
            if len(args) == 2 and (operator := self.operators.infix.get(name)):
                left, right = operator.left + _OPERAND, operator.right + _OPERAND
                return operator.priority, [(args[0], left), self._infix(name), (args[1], right)]
            if len(args) == 1 and (operator := self.operators.prefix.get(name)):
                sign = self._sign(name) + self.gap(name, 1)
                return operator.priority, [_Prefix(sign), (args[0], operator.right + _OPERAND)]
            if len(args) == 1 and (operator := self.operators.postfix.get(name)):
                return operator.priority, [(args[0], operator.left + _OPERAND), self._sign(name)]
        items: list[_Item] = [self._simple(name), "("]
        for position, arg in enumerate(args):
            items += [self.comma if position else "", (arg, ARGUMENT)]
        return 0, [*items, ")"]

    def _infix(self, name: str) -> str:
        if name in (",", "|"):
            return self.comma.replace(",", name)
        gap = self.gap(name, 2)
        return f"{gap}{self._sign(name)} " if gap else _Infix(self._sign(name))

    def _sign(self, name: str) -> str:
        return atom(name) if self.quoted else name
