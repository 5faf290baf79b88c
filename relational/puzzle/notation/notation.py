"""Clues as text: `Notation(grid).parse` reads one, and `.show` writes one that reads back.

>>> notation = Notation(Grid({"color": ["red", "sky blue"], "hair": ["red", "grey"]}))
>>> print(notation.show(notation.parse("NOT (Sky Blue == Hair_red+1)")))
not ("sky blue" = hair.red + 1)

From the loosest to the tightest: `or`, `xor`, `and`, `not`, comparisons, `+ -`, `* / %`.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any

from relational.puzzle.errors import PuzzleError
from relational.puzzle.limits import MAX_CLUE_LENGTH
from relational.puzzle.model.formula import (
    Abs,
    Alldiff,
    Arithmetic,
    Call,
    Compare,
    Connective,
    Formula,
    Measure,
    Node,
    Not,
    Number,
    Value,
    walk,
)
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation import names
from relational.puzzle.notation.parser import NEGATION, POWER, Parser

Relations = Iterable[Callable[..., Any]] | Mapping[str, Callable[..., Any]]


class Notation:
    """The notation over one grid, with the user's `relations` beside the built-in ones."""

    def __init__(self, grid: Grid, relations: Relations = ()) -> None:
        self.grid = grid
        if not isinstance(relations, Mapping):
            relations = {getattr(r, "name", None) or r.__name__: r for r in relations}
        self.relations: dict[str, Callable[..., Any]] = dict(relations)
        self._parser = Parser(grid, self.relations)

    def parse(self, text: str) -> Formula:
        """The formula that `text` spells. An error's message goes on from "clue 4 ..."."""
        if len(text) > MAX_CLUE_LENGTH:
            raise PuzzleError(f"is longer than {MAX_CLUE_LENGTH:,} characters. Split it up.")
        try:
            return self._parser.parse(names.tokens(text))
        except PuzzleError:
            # Names of several words come second, so they never capture a clue that reads without.
            phrases = names.phrases(text, self.grid)
        return self._parser.parse(phrases)

    def value(self, name: str) -> Value:
        """The value called `name`, which may be bare, quoted or qualified."""
        return names.lookup(name, self.grid)

    def spell(self, category: str, name: str) -> str:
        """A value as a clue must write it: quoted and qualified where need be."""
        (value,) = self.grid.find(name, category)
        return names.spell(value, self.grid)

    def lookalike(self, formula: Formula) -> Value | None:
        """A value that is spelled like a number in `formula`, and so may be what was meant."""
        if not self._numerals or any(isinstance(node, Measure) for node in walk(formula)):
            return None
        spellings = (numeral(node.value) for node in walk(formula) if isinstance(node, Number))
        return next((self._numerals[text] for text in spellings if text in self._numerals), None)

    @cached_property
    def _numerals(self) -> dict[str, Value]:
        return {value.name: value for value in self.grid.values if names.NUMERAL(value.name)}

    def show(self, node: Node) -> str:
        return show(node, lambda value: names.spell(value, self.grid))


def show(node: Node, spell: Callable[[Value], str]) -> str:
    """`node` in the notation, with each value as `spell` writes it."""

    def write(node: Node, context: int = 0) -> str:
        match node:
            case Value():
                return spell(node)
            case Number(value):
                return numeral(value)
            case Measure(category, house):
                return f"{names.quote(category)}({write(house)})"
            case Abs(operand):
                return f"|{write(operand)}|"
            case Call(name, _, arguments):
                return f"{name}({', '.join(map(write, arguments))})"
            case Alldiff(houses):
                return f"Alldiff({', '.join(map(write, houses))})"
            case Not(operand):
                power, text = NEGATION, f"not {write(operand, POWER['+'])}"
            case Connective(operator, operands):
                power = POWER[operator]
                text = f" {operator} ".join(write(operand, NEGATION) for operand in operands)
            case Arithmetic(operator, left, right) | Compare(operator, left, right):
                power = POWER[operator]
                text = f"{write(left, power)} {operator} {write(right, power + 1)}"
        return f"({text})" if power < context else text

    return write(node)


def numeral(value: int | Fraction) -> str:
    """An exact number in the notation.

    >>> numeral(3), numeral(Fraction(-5, 4)), numeral(Fraction(1, 3))
    ('3', '-1.25', '(1 / 3)')
    """
    for places in range(value.denominator.bit_length()):
        if 10**places % value.denominator == 0:
            whole, part = divmod(int(abs(value) * 10**places), 10**places)
            digits = f"{whole}.{part:0{places}}" if places else str(whole)
            return f"-{digits}" if value < 0 else digits
    return f"({value.numerator} / {value.denominator})"
