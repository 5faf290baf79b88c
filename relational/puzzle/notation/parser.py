"""Tokens to a formula, by precedence climbing. Error messages go on from "clue 4 ..."."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from inspect import signature
from itertools import product
from typing import Any, Final

from relational.puzzle.errors import PuzzleError, cite, did_you_mean
from relational.puzzle.limits import MAX_DIGITS, MAX_NESTING
from relational.puzzle.model.formula import (
    Abs,
    Alldiff,
    Arithmetic,
    Call,
    Compare,
    Connective,
    Expression,
    Formula,
    Measure,
    Node,
    Not,
    Number,
    Value,
    children,
    constant,
    walk,
)
from relational.puzzle.model.grid import Grid
from relational.puzzle.model.meaning import BUILT_IN, house_arguments
from relational.puzzle.notation import names

NEGATION: Final = 4
COMPARISON: Final = 5
SIGN: Final = 8
POWER: Final = {
    "or": 1,
    "xor": 2,
    "and": 3,
    **dict.fromkeys(("=", "!=", "<", "<=", ">", ">="), COMPARISON),
    "+": 6,
    "-": 6,
    "*": 7,
    "/": 7,
    "%": 7,
}
_END: Final = ""
_NO_OPERAND = {_END, ")", ",", *POWER} - {"-"}
# The one spelling of each sign, and of each keyword in any letter case, that the parser looks for.
_USUAL: Final = names.SYNONYMS | {
    "".join(letters): word
    for word in names.KEYWORDS
    for letters in product(*zip(word, word.upper(), strict=True))
}
_TOO_DEEP = f"is nested more than {MAX_NESTING} deep. Split it into simpler clues."


class Parser:
    """Reads the clues of one grid."""

    def __init__(self, grid: Grid, relations: Mapping[str, Callable[..., Any]]) -> None:
        self.grid = grid
        self.relations = relations
        self.plain = names.plain_names(grid)

    def parse(self, tokens: list[str]) -> Formula:
        if not tokens:
            raise PuzzleError("is empty. Write a clue such as red = dog, or remove it.")
        if len(tokens) == 3 and POWER.get(tokens[1]) == COMPARISON and not self.grid.order_by:
            # Half of all clues compare two values, and need no more than this.
            left, right = self.plain.get(tokens[0]), self.plain.get(tokens[2])
            if left and right:
                return Compare(tokens[1], left, right)
        return _Reading(self, tokens).clue()


class _Reading:
    """One pass over one clue. `rest` holds the tokens to come, the next one last."""

    def __init__(self, parser: Parser, tokens: list[str]) -> None:
        self.grid, self.relations, self.plain = parser.grid, parser.relations, parser.plain
        self.rest = [_END, *map(_USUAL.get, reversed(tokens), reversed(tokens))]
        self.has_measures = False

    def clue(self) -> Formula:
        may_be_deep = len(self.rest) > MAX_NESTING
        node = self.climb(0, 0)
        if self.rest[-1] != _END:
            raise self.unexpected("an operator such as =, < or and")
        if may_be_deep and _depth(node) > MAX_NESTING + 3:
            raise PuzzleError(_TOO_DEEP)
        return _formula(node)

    def climb(self, floor: int, depth: int) -> Node:
        """An operand, and every operator after it that binds tighter than `floor`."""
        if depth > MAX_NESTING + 3:
            raise PuzzleError(_TOO_DEEP)
        node, rest = self.operand(depth), self.rest
        while (power := POWER.get(rest[-1], 0)) > floor:
            if power > COMPARISON:
                node = Arithmetic(rest.pop(), _number(node), _number(self.climb(power, depth + 1)))
            elif power == COMPARISON:
                links = []
                while POWER.get(rest[-1]) == COMPARISON:
                    operator, right = rest.pop(), self.climb(power, depth + 1)
                    links.append(self.compare(operator, _number(node), _number(right)))
                    node = right
                node = links[0] if len(links) == 1 else Connective("and", tuple(links))
            else:
                operator, operands = rest[-1], [_formula(node)]
                while self.accept(operator):
                    operands.append(_formula(self.climb(power, depth + 1)))
                node = Connective(operator, tuple(operands))
        return node

    def operand(self, depth: int) -> Node:
        token = self.rest[-1]
        if token in self.plain and self.rest[-2] != "(":
            return self.plain[self.rest.pop()]
        if token in _NO_OPERAND:
            raise self.unexpected("a value or a number")
        self.rest.pop()
        match token:
            case "(":
                return self.closed(self.climb(0, depth + 1), ")")
            case "|":
                return Abs(_number(self.closed(self.climb(COMPARISON, depth + 1), "|")))
            case "not":
                return Not(_formula(self.climb(NEGATION, depth + 1)))
            case "-":
                inner = _number(self.climb(SIGN, depth + 1))
                if isinstance(inner, Number):
                    return Number(-inner.value)
                return Arithmetic("-", Number(0), inner)
        if self.accept("("):
            arguments = [] if self.rest[-1] == ")" else [self.climb(0, depth + 1)]
            while self.accept(","):
                arguments.append(self.climb(0, depth + 1))
            return self.closed(self.call(token, arguments), ")")
        if names.NUMERAL(token):
            if len(token) > MAX_DIGITS:
                raise PuzzleError(f"has a number of more than {MAX_DIGITS} digits. Shorten it.")
            return constant(Fraction(token)) if "." in token else Number(int(token))
        if token in "\"“”„'‘’":
            raise PuzzleError(f"opens a quotation with {token} and never closes it. Close it.")
        return names.lookup(token, self.grid)

    def accept(self, token: str) -> bool:
        return self.rest[-1] == token and bool(self.rest.pop())

    def closed(self, node: Node, bracket: str) -> Node:
        if not self.accept(bracket):
            raise self.unexpected(f'a closing "{bracket}"')
        return node

    def unexpected(self, wanted: str) -> PuzzleError:
        found = "ends" if self.rest[-1] == _END else f"has {cite(self.rest[-1])}"
        return PuzzleError(f"{found} where it needs {wanted}.")

    def compare(self, operator: str, left: Expression, right: Expression) -> Compare:
        if type(left) is Number and type(right) is Number:
            left, right = self.numeric_value(left) or left, self.numeric_value(right) or right
        if type(left) is Value and type(right) is Number:
            right = self.position(right, operator)
        elif type(left) is Number and type(right) is Value:
            left = self.position(left, operator)
        atom = Compare(operator, left, right)
        if not self.has_measures and self.grid.order_by is None:
            return atom
        measured = {node.category for node in walk(atom) if isinstance(node, Measure)}
        left, right = _in_units(left, measured), _in_units(right, measured)
        for category in sorted(measured):
            self.check_scale(category, _has_quantity(left) or _has_quantity(right))
        is_pairing = operator in ("=", "!=") and not children(left) + children(right)
        if self.grid.order_by and not (measured or is_pairing):
            self.check_scale(self.grid.order_by, False)
        return Compare(operator, left, right)

    def check_scale(self, category: str, with_number: bool) -> None:
        from relational.puzzle.model import scales

        scale = scales.read(self.grid.names[category])
        if scale.fault:
            raise PuzzleError(f"compares by {cite(category)}, but {scale.fault}")
        if scale.is_mixed and with_number:
            raise PuzzleError(
                f"has a number, but {cite(category)} is listed in several units. "
                "Write all its values in one unit."
            )

    def position(self, number: Number, operator: str) -> Value | Number:
        """A number that a house is compared with. A bound may lie just off the street."""
        if operator not in ("=", "!=") and 0 <= number.value <= self.grid.size + 1:
            return self.numeric_value(number) or number
        return self.house(number)

    def house(self, node: Node) -> Value | Number:
        """`node`, which stands where only a house can."""
        if isinstance(node, Value):
            return node
        if not isinstance(node, Number):
            raise PuzzleError("has a calculation where it needs a value or a house number.")
        if node.value in range(1, self.grid.size + 1):
            return node
        if value := self.numeric_value(node):
            return value
        raise PuzzleError(
            f"names house {node.value}, but the houses are numbered 1 to {self.grid.size}."
        )

    def numeric_value(self, number: Number) -> Value | None:
        """The value, such as the year 1962, spelled by a number that is no house's."""
        if number.value in range(1, self.grid.size + 1):
            return None
        spelled = str(number.value if isinstance(number.value, int) else float(number.value))
        return names.lookup(spelled, self.grid) if self.grid.find(spelled) else None

    def call(self, token: str, arguments: list[Node]) -> Node:
        if token == "alldiff":
            if not arguments:
                raise PuzzleError("has an empty Alldiff. List the values that must differ.")
            return Alldiff(tuple(map(self.house, arguments)))
        name = names.unquote(token)
        category = self.grid.find_category(name)
        if len(arguments) == 1 and token == "abs":
            return Abs(_number(arguments[0]))
        if len(arguments) == 1 and category:
            self.has_measures = True
            return Measure(category.name, self.house(arguments[0]))
        known = {**BUILT_IN, **self.relations}
        if name not in known:
            name = next((other for other in known if other.lower() == name.lower()), name)
        if name in known:
            return self.relation(name, known[name], arguments)
        if category or token == "abs":
            raise PuzzleError(f"gives {name} {len(arguments)} arguments, but it takes one.")
        hint = did_you_mean(name, [*known, *self.grid.names], "Load yours with --relations FILE.")
        raise PuzzleError(f"calls {cite(name)}, which is no relation or category. {hint}")

    def relation(self, name: str, relation: Callable[..., Any], arguments: list[Node]) -> Call:
        parameters = signature(getattr(relation, "function", relation))
        try:
            parameters.bind(*arguments, "street")
        except TypeError:
            usage = f"{name}({', '.join(list(parameters.parameters)[:-1])})"
            raise PuzzleError(
                f"gives {name} the wrong number of arguments. Write {usage}, without the street."
            ) from None
        if self.grid.order_by:
            self.check_scale(self.grid.order_by, False)
        houses = house_arguments(relation)
        checked = (
            argument if isinstance(argument, Number) and i >= houses else self.house(argument)
            for i, argument in enumerate(arguments)
        )
        return Call(name, relation, tuple(checked))


def _number(node: Node) -> Expression:
    if isinstance(node, Expression):
        return node
    raise PuzzleError("uses a statement as a number. Join statements with and, or, xor.")


def _formula(node: Node) -> Formula:
    if isinstance(node, Formula):
        return node
    raise PuzzleError(
        "has a value where it needs a statement. Compare it, as in red = cat or red = dog."
    )


def _has_quantity(node: Expression) -> bool:
    """True if a number in `node` has a size that depends on the unit, as a factor's does not."""
    match node:
        case Number(value):
            return value != 0
        case Arithmetic("*", Number(), other) | Arithmetic("*" | "/", other, Number()):
            return _has_quantity(other)
        case Arithmetic(_, left, right):
            return _has_quantity(left) or _has_quantity(right)
    return isinstance(node, Abs) and _has_quantity(node.operand)


def _in_units(node: Expression, measured: set[str], depth: int = 0) -> Expression:
    """In `price(dog) > $10`, the value means its price: nobody compares a price with a house."""
    if depth > MAX_NESTING:
        raise PuzzleError(_TOO_DEEP)
    match node:
        case Value(category) if category in measured:
            return Measure(category, node)
        case Abs(operand):
            return Abs(_in_units(operand, measured, depth + 1))
        case Arithmetic(operator, left, right):
            left, right = (_in_units(side, measured, depth + 1) for side in (left, right))
            return Arithmetic(operator, left, right)
    return node


def _depth(node: Node) -> int:
    depth, level = 0, [node]
    while level := [child for node in level for child in children(node)]:
        depth += 1
    return depth
