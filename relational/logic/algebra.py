"""SymPy, for equations without finite domains. It is slow to import, so this module loads late.

SymPy only proposes values. The constraints stay in force and test each one, so it is enough that
no root is missed. Where SymPy cannot list all the roots, the constraint is left on the answer.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from unification import var

from relational.logic.answers import UndecidedError
from relational.logic.arithmetic import Compare
from relational.logic.core import fail, lall, lany, succeed
from relational.logic.expressions import OPERATIONS, RELATIONS, Expression, as_term, exact
from relational.logic.goal import Goal, OneOf
from relational.logic.reify import Bindings, is_var, walk
from relational.logic.terms import Term, Token, variable_for


class Unknown(sympy.Symbol):  # type: ignore[misc]
    """A logic variable as a real symbol."""

    token: Token


def to_sympy(term: Term, bindings: Bindings) -> Any:
    if isinstance(term, Expression):
        args = [to_sympy(arg, bindings) for arg in term.args]
        return (OPERATIONS[term.head][0] if term.head in OPERATIONS else term.head)(*args)
    term = walk(term, bindings)
    if is_var(term):
        symbol = Unknown(
            str(term) if isinstance(term.token, str) else f"~{term.token!r}!", real=True
        )
        symbol.token = term.token
        return symbol
    number = exact(term)
    if isinstance(number, int | Fraction):
        return sympy.Rational(number.numerator, number.denominator)
    return number


def from_sympy(statement: Any) -> Goal:
    """A SymPy equation or inequality as a goal. The symbol `x` stands for `var("x")`."""
    if isinstance(statement, sympy.logic.boolalg.BooleanAtom):
        return succeed if statement else fail
    if isinstance(statement, sympy.And | sympy.Or):
        return (lall if isinstance(statement, sympy.And) else lany)(*statement.args)
    if not isinstance(statement, sympy.Rel):
        raise TypeError(
            f"{statement} is not an equation or an inequality. Write Eq({statement}, 0)."
        )
    goals: list[Goal] = [Compare(statement.rel_op, _term(statement.lhs), _term(statement.rhs))]
    for symbol in sorted(statement.free_symbols, key=str):
        goals += _assumptions(symbol)
    return goals[0] if len(goals) == 1 else lall(goals)


def _assumptions(symbol: Any) -> list[Goal]:
    x = _term(symbol)
    signs = {
        "positive": ">",
        "negative": "<",
        "nonnegative": ">=",
        "nonpositive": "<=",
        "nonzero": "!=",
    }
    assumed = [head for sign, head in signs.items() if symbol.assumptions0.get(sign)]
    goals: list[Goal] = [Compare(head, x, 0) for head in assumed[:1]]
    if symbol.is_integer:
        modulus = 2 if symbol.is_even or symbol.is_odd else 1
        goals.append(Compare("==", Expression("%", x, modulus), int(bool(symbol.is_odd))))
    return goals


def _term(expression: Any) -> Term:
    if isinstance(expression, Unknown):
        return variable_for(expression.token)
    if expression.is_Symbol:
        return var(str(expression) if not expression.is_Dummy else expression)
    if expression.is_Rational:
        return exact(Fraction(int(expression.p), int(expression.q)))
    if expression.is_Float:
        return exact(Fraction(str(expression)))
    if not expression.args:
        return expression
    args = [_term(arg) for arg in expression.args]
    if expression.is_Mul:
        return reduce(lambda a, b: Expression("*", a, b), args)
    heads = {sympy.Add: "+", sympy.Pow: "**", sympy.Abs: "abs", sympy.Mod: "%"}
    return Expression(heads.get(expression.func, expression.func), *args)


def _value(number: Any) -> Term:
    """A root as a term: an int or a Fraction if it is rational."""
    number = sympy.simplify(number)
    return as_term(_term(number)) if number.is_Rational else number


def decide(comparison: Compare, bindings: Bindings) -> bool:
    """Whether a comparison of numbers holds, when some are irrational."""
    try:
        sides = [to_sympy(side, bindings) for side in comparison.args]
    except ZeroDivisionError:
        return False
    if any(side is sympy.nan or side.is_real is False for side in sides):
        return False
    difference = sides[0] - sides[1]
    if difference.equals(0):
        return bool(RELATIONS[comparison.head](0, 0))
    if difference.is_positive or difference.is_negative:
        return bool(RELATIONS[comparison.head](1 if difference.is_positive else -1, 0))
    raise UndecidedError(f"SymPy cannot tell the sign of {difference}")


def solve(comparisons: Sequence[Compare], bindings: Bindings) -> Goal | None:
    """A goal that tries each value that some unknown can have, if they are finitely many."""
    try:
        relations = [(c.head, to_sympy(c.difference, bindings)) for c in comparisons]
    except ZeroDivisionError:
        return fail
    if any(difference.has(sympy.nan, sympy.zoo) for _, difference in relations):
        return fail
    unknowns = sorted(set().union(*(d.free_symbols for _, d in relations)), key=str)
    for head, difference in relations:
        if difference.is_Rational and not RELATIONS[head](difference, 0):
            return fail
    equations = [difference for head, difference in relations if head == "=="]
    for x in unknowns:
        roots = _alone(x, [(head, d) for head, d in relations if d.free_symbols == {x}])
        if roots is None:
            roots = _by_elimination(x, equations)
        if roots is not None:
            # SymPy may spell one root in two ways.
            roots = [r for i, r in enumerate(roots) if not any(map(r.equals, roots[:i]))]
            return OneOf(_term(x), list(map(_value, roots)), len(roots))
    return None


def _alone(x: Any, relations: list[tuple[str, Any]]) -> list[Any] | None:
    """The values of `x` that the relations in it alone allow."""
    allowed = sympy.Reals
    for head, difference in relations:
        if head == "==" and (roots := _real_roots(x, _numerator(difference))) is not None:
            return roots
        # `solveset` misses the roots of 0**x, and answers a periodic inequality for one period.
        if any(power.base.is_nonpositive for power in difference.atoms(sympy.Pow)):
            continue
        if head == "==" or difference.is_algebraic_expr(x) or _is_tame(difference):
            try:
                allowed &= sympy.solveset(sympy.Rel(difference, 0, head), x, sympy.Reals)
            except (NotImplementedError, TypeError, ValueError):
                continue
    return sorted(allowed) if isinstance(allowed, sympy.FiniteSet) or allowed.is_empty else None


def _is_tame(expression: Any) -> bool:
    functions = expression.atoms(sympy.Function)
    return all(isinstance(f, sympy.Abs | sympy.exp | sympy.log) for f in functions)


def _by_elimination(x: Any, equations: list[Any]) -> list[Any] | None:
    """The values of `x` that the polynomial equations allow together, by a Gröbner basis."""
    polynomials = [p for p in map(_numerator, equations) if p.free_symbols and p.is_polynomial()]
    others = sorted(set().union(*(p.free_symbols for p in polynomials)) - {x}, key=str)
    if len(polynomials) < 2:
        return None
    try:
        last = sympy.groebner(polynomials, *others, x, order="lex", extension=True).exprs[-1]
    except sympy.polys.polyerrors.BasePolynomialError:
        return None
    if last.free_symbols - {x}:
        return None
    return _alone(x, [("==", last)]) if last.free_symbols else []


def _numerator(expression: Any) -> Any:
    return sympy.together(expression).as_numer_denom()[0]


def _real_roots(x: Any, expression: Any) -> list[Any] | None:
    polynomial = expression.as_poly(x)
    if (
        polynomial is None
        or polynomial.is_zero
        or not (polynomial.domain.is_ZZ or polynomial.domain.is_QQ)
    ):
        return None
    return list(dict.fromkeys(polynomial.real_roots()))
