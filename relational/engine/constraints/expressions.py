"""Reading a goal's arithmetic: from terms to a linear form, with what is known worked out.

An expression is a structure with one of Prolog's names, or with a function of SymPy's. It may also
be a *condition*, which counts 1 or 0: a comparison named by its sign, `=` of any two terms, `\\+`
of that, `@<` for `lesso`, or conditions joined by `,` or `;`.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any, Final

from relational.engine.constraints.disequality import Differ
from relational.engine.constraints.domains import is_integer
from relational.engine.constraints.less import Less, is_less
from relational.engine.constraints.linear import LinearForm
from relational.engine.errors import NotANumberError
from relational.engine.expressions import Compare, Expression
from relational.engine.goal import Conjunction, Disjunction, Eq, Goal
from relational.engine.sizes import multiply, power
from relational.engine.terms.border import Border
from relational.engine.terms.data import Missing
from relational.engine.terms.numbers import exact
from relational.finite import formulas
from relational.finite.formulas import SIGNS, Formula
from relational.kernel import Cell, Computed, Pair, Store, Struct, cells, deref, substitute

# Python's operators that the kernel knows by other names. Minus has one argument or two.
NAMES: Final = {"//": "div", "%": "mod", "neg": "-"}
_HEADS: Final = {name: head for head, name in NAMES.items()}
CONDITIONS: Final = {*SIGNS, "=", "@<", ",", ";", "\\+"}


class FormReader:
    """Its methods may raise OperandError, and `form` ZeroDivisionError if there is no value.

    In a form, an unknown that is not a variable is a node of `formulas`. `terms` has the condition
    that each formula was read from. `is_symbolic` is set on meeting what only SymPy can work out.
    """

    def __init__(self, store: Store) -> None:
        self.store = store
        self.terms: dict[Formula, Struct] = {}
        self.is_symbolic = False

    def form(self, left: object, right: object = 0) -> LinearForm:
        """`left - right`."""
        form = LinearForm({}, 0)
        self._add(form, left, 1)
        self._add(form, right, -1)
        return form

    def _add(self, form: LinearForm, term: object, times: Any) -> None:
        if not isinstance(term, Struct) or term.source is not None:
            term = deref(term)
            if isinstance(term, Cell):
                return form.add_term(term, times)
            if type(term) is int and times in (1, -1):
                form.constant += term * times
                return None
            return self._add_number(form, number(term), times)
        name, args = term.name, term.args
        if name == "+":
            for arg in args:
                self._add(form, arg, times)
        elif name == "-":
            if len(args) == 2:
                self._add(form, args[0], times)
            self._add(form, args[-1], -times)
        elif name == "*" and type(factor := args[1]) is int and factor:
            self._add(form, args[0], multiply(times, factor))
        elif name in CONDITIONS:
            truth = self.condition(term)
            if isinstance(truth, bool):
                form.constant += times * truth
            else:
                form.add_term(truth, times)
        else:
            self._apply(form, name, [self.form(arg) for arg in args], times)
        return None

    def _add_number(self, form: LinearForm, value: Any, times: Any) -> None:
        if isinstance(value, (int, Fraction)):
            value = value if times == 1 else -value if times == -1 else multiply(value, times)
            form.constant = form.constant + value if form.constant else value
        else:
            self.is_symbolic = True
            form.add_term(formulas.Apply("irrational", ()), times)

    def _apply(self, form: LinearForm, name: Any, parts: list[LinearForm], times: Any) -> None:
        first, last = parts[0], parts[-1]
        if name == "*" and not (first.factors and last.factors):
            known, other = (last, first) if first.factors else (first, last)
            if other.factors:
                return form.add(other, multiply(times, known.constant))
            return self._add_number(form, multiply(first.constant, last.constant), times)
        if name == "/" and not last.factors:
            return form.add(first, times * divide(1, last.constant))
        operands = [part.lower() for part in parts]
        if name not in formulas.FUNCTIONS or (name == "**" and not _is_whole(operands[1])):
            self.is_symbolic = True
        elif not any(part.factors for part in parts):
            if name == "**":
                return self._add_number(form, power(first.constant, int(last.constant)), times)
            return self._add_number(form, formulas.FUNCTIONS[name](*operands), times)
        return form.add_term(formulas.Apply(name, operands), times)

    def condition(self, term: Any) -> Formula | bool:
        """What is still open of a condition, or its truth if nothing is."""
        name, args = term.name, term.args
        found: Formula | bool
        if name in SIGNS:
            found = self.comparison(args[0], args[1], name)
        elif name == "=":
            found = self._equation(args[0], args[1])
        elif name == "@<":
            found = self._less(term)
        elif name == "\\+":
            found = _negated(self.condition(args[0]))
        else:
            found = _joined(name == ",", [self.condition(arg) for arg in args])
        if not isinstance(found, bool):
            self.terms.setdefault(found, term)
        return found

    def comparison(self, left: object, right: object, sign: str) -> Formula | bool:
        """It is false if a side has no value."""
        if sign == "<=" and _is_condition(left) and _is_condition(right):
            if (premise := self.condition(left)) is False:
                return True
            return _joined(False, [_negated(premise), self.condition(right)])
        outer, self.is_symbolic = self.is_symbolic, False
        try:
            return self.compared(self.form(left, right), left, right, sign)
        except ZeroDivisionError:
            return False
        finally:
            self.is_symbolic = outer

    def compared(self, form: LinearForm, left: object, right: object, sign: str) -> Formula | bool:
        """A comparison whose `form` has just been read."""
        if not form.factors:
            return bool(SIGNS[sign](form.constant, 0))
        if self.is_symbolic:
            term = Struct(sign, [left, right])
            return self._check(term) if cells(term) else _decide(self.store, left, right, sign)
        (unknown, factor), *others = form.factors.items()
        if isinstance(unknown, Formula) and not others:
            if_false, if_true = (SIGNS[sign](form.constant + k, 0) for k in (0, factor))
            return if_true if if_false == if_true else unknown if if_true else _negated(unknown)
        return formulas.Comparison(form.lower(), sign, 0)

    def _equation(self, a: object, b: object) -> Formula | bool:
        if is_integer(self.store, a) and is_integer(self.store, b):
            return self.comparison(a, b, "==")
        needed = self.store.trial(a, b)
        return self._check(Struct("=", [a, b])) if needed else needed is not None

    def _less(self, term: Struct) -> Formula | bool:
        a, b = term.args
        if is_integer(self.store, a) and is_integer(self.store, b):
            return self.comparison(a, b, "<")
        known = is_less(self.store, a, b)
        return self._check(term) if known is None else known

    def _check(self, term: Struct) -> formulas.Check:
        """A condition that can only be tried at values."""
        unknown, store = cells(term), self.store

        def holds(row: tuple[int, ...]) -> bool:
            values = dict(zip(unknown, row, strict=True))
            return FormReader(store).condition(substitute(term, values.__getitem__)) is True

        return formulas.Check(unknown, holds)


def _is_condition(term: object) -> bool:
    return isinstance(term, Struct) and term.source is None and term.name in CONDITIONS


def _negated(part: Formula | bool) -> Formula | bool:
    if isinstance(part, bool):
        return not part
    return part.part if isinstance(part, formulas.Not) else formulas.Not(part)


def _joined(is_conjunction: bool, parts: list[Formula | bool]) -> Formula | bool:
    if any(part is (not is_conjunction) for part in parts):
        return not is_conjunction
    left = [part for part in parts if not isinstance(part, bool)]
    if len(left) < 2:
        return left[0] if left else is_conjunction
    return formulas.And(left) if is_conjunction else formulas.Or(left)


def _is_whole(expression: formulas.Expression) -> bool:
    """True if it is an integer whenever its variables are."""
    for part in formulas.walk(expression):
        if isinstance(part, formulas.Sum):
            numbers = [part.constant, *[factor for factor, _ in part.terms]]
        else:
            numbers = [part] if formulas.is_number(part) else []
        if any(number.denominator != 1 for number in numbers):
            return False
        if isinstance(part, formulas.Apply) and part.name in ("/", "**"):
            return False
    return True


def is_total(expression: formulas.Expression) -> bool:
    """True if it has a value, whatever numbers its variables are."""
    stack = [expression]
    while stack:
        part = stack.pop()
        if isinstance(part, formulas.Apply) and part.name in ("/", "div", "mod", "**"):
            last = part.args[1]
            if not formulas.is_number(last) or (last < 0 if part.name == "**" else last == 0):
                return False
        if isinstance(part, formulas.Composite) and not isinstance(part, Formula):
            stack += part.operands()
    return True


def _decide(store: Store, left: object, right: object, sign: str) -> bool:
    from relational.engine.algebra import decide

    return decide(for_sympy(Border(store), left, right, sign))


def difference(store: Store, left: object, right: object) -> LinearForm | None:
    """`left - right`, if it is linear. May raise ZeroDivisionError."""
    form = FormReader(store).form(left, right)
    return form if form.is_linear() else None


def number(term: object) -> Any:
    if type(term) is int:
        return term
    if isinstance(term, Missing):
        raise ZeroDivisionError  # A gap in a table has no value, just as a quotient by 0 has none.
    is_plain = isinstance(term, (str, float, Computed)) or hasattr(term, "__float__")
    value = term if is_plain else Border(Store()).outward(term)
    if isinstance(term, (Pair, Struct)):
        raise NotANumberError(value)
    return exact(value)


def divide(a: Any, b: Any) -> Any:
    if type(a) is int and type(b) is int and not a % b:
        return a // b
    return exact(a if b == 1 else Fraction(a, b))


def as_comparison(border: Border, left: object, right: object, sign: str) -> Compare:
    return Compare(sign, _as_expression(border, left), _as_expression(border, right))


def for_sympy(border: Border, left: object, right: object, sign: str) -> Compare:
    """As `as_comparison`, with 1 or 0 for each condition in it. They must all be decided."""

    def counted(term: object) -> object:
        if not isinstance(term, Struct) or term.source is not None:
            return term
        if term.name in CONDITIONS:
            return int(FormReader(border.store).condition(term) is True)
        return Struct(term.name, [*map(counted, term.args)])

    return as_comparison(border, counted(left), counted(right), sign)


def as_goal(border: Border, condition: Any) -> Goal:
    name, args = condition.name, condition.args
    if name in SIGNS:
        return as_comparison(border, args[0], args[1], name)
    if name == "=":
        return Eq(*map(border.outward, args))
    if name == "@<":
        return Less.goal(*map(border.outward, args))
    if name == "\\+":
        return Differ.goal(*map(border.outward, args[0].args))
    goals = [as_goal(border, arg) for arg in args]
    return Conjunction(goals) if name == "," else Disjunction(goals)


def _as_expression(border: Border, term: object) -> Any:
    if not isinstance(term, Struct) or term.source is not None:
        return border.outward(term)
    if term.name in CONDITIONS:
        return Expression("truth", as_goal(border, term))
    args = [_as_expression(border, arg) for arg in term.args]
    if len(args) == 2 and term.name in ("+", "-"):
        first = args[0] if isinstance(args[0], Expression) else Expression("num", args[0])
        second = Expression("neg", args[1]) if term.name == "-" else args[1]
        return Expression("+", *(first.args if first.head in ("+", "num") else [first]), second)
    return Expression(_HEADS.get(term.name, term.name), *args)
