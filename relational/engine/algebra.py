"""SymPy's statements as goals, and its help with equations that have no finite domains.

SymPy only proposes values. The constraints stay in force and test each one, so it is enough that
no root is missed. Where SymPy cannot list all the roots, the constraint is left on the answer.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.logic import boolalg
from unification import var

from relational.engine.errors import UndecidedError
from relational.engine.expressions import Compare, Expression
from relational.engine.goal import Conjunction, Disjunction, Goal
from relational.engine.terms.numbers import RELATIONS, exact
from relational.engine.terms.symbols import Unknown, to_sympy
from relational.engine.terms.variables import Term, variable_for
from relational.engine.terms.walks import variables

_SIGNS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}
# What a symbol may be assumed to be, besides its sign. All else would be ignored, so is refused.
_HONOURED = {"integer", "even", "odd", "real", "finite", "commutative", "complex", "hermitian"}


def from_sympy(statement: Any) -> Goal:
    """A SymPy equation or inequality as a goal. The symbol `x` stands for `var("x")`."""
    goals = [_goal(statement)]
    for symbol in sorted(statement.free_symbols, key=str):
        goals += _assumptions(symbol)
    return goals[0] if len(goals) == 1 else Conjunction(goals)


def _goal(statement: Any) -> Goal:
    if isinstance(statement, boolalg.BooleanAtom):
        return Conjunction(()) if statement else Disjunction(())
    if isinstance(statement, sympy.And):
        return Conjunction(map(_goal, statement.args))
    if isinstance(statement, sympy.Or):
        # Each case leaves out those before it, so that no answer comes twice.
        cases = statement.args
        return Disjunction(
            Conjunction(_goal(it) for it in (*(~other for other in cases[:n]), case))
            for n, case in enumerate(cases)
        )
    is_connective = isinstance(statement, boolalg.BooleanFunction)
    if is_connective and (plain := statement.to_nnf(simplify=False)) != statement:
        return _goal(plain)
    if not isinstance(statement, sympy.Rel):
        advice = f"Write Eq({statement}, 0)." if isinstance(statement, sympy.Expr) else ""
        raise TypeError(f"{statement} is not an equation or an inequality. {advice}".strip())
    for piecewise in sorted(statement.atoms(sympy.Piecewise), key=sympy.default_sort_key):
        conditions = [condition for _, condition in piecewise.args]
        return Disjunction(
            Conjunction(
                _goal(it)
                for it in (
                    *(~c for c in conditions[:n]),
                    case,
                    statement.xreplace({piecewise: value}),
                )
            )
            for n, (value, case) in enumerate(piecewise.args)
        )
    left, right = statement.args
    if left.is_infinite or right.is_infinite:
        # Every value here is finite, so any will do in its place.
        return _goal(statement.func(*(side if side.is_infinite else 0 for side in statement.args)))
    return Compare(statement.rel_op, _term(left), _term(right))


def _assumptions(symbol: Any) -> list[Goal]:
    x, known = _term(symbol), symbol.assumptions0
    honoured = {name: True for name in (*_SIGNS, *_HONOURED) if known.get(name)}
    implied = sympy.Symbol("x", **{"real": True, **honoured}).assumptions0
    if others := sorted(name for name in known if known[name] != implied.get(name)):
        # The one that implies the most is the one that was written.
        name = max(others, key=lambda it: len(sympy.Symbol("x", **{it: known[it]}).assumptions0))
        raise TypeError(
            f"{symbol} is assumed to be {'' if known[name] else 'not '}{name}, which no goal can "
            "check. A symbol may be real, integer, even or odd, and have a sign."
        )
    assumed = [head for sign, head in _SIGNS.items() if known.get(sign)]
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
    if expression.is_Float or not expression.args:
        return exact(expression)
    args = [_term(arg) for arg in expression.args]
    if expression.is_Mul:
        return reduce(lambda a, b: Expression("*", a, b), args)
    if isinstance(expression, sympy.Min | sympy.Max):
        return reduce(lambda a, b: Expression(expression.func.__name__.lower(), a, b), args)
    heads = {sympy.Add: "+", sympy.Pow: "**", sympy.Abs: "abs", sympy.Mod: "%"}
    return Expression(heads.get(expression.func, expression.func), *args)


def _value(number: Any) -> Term:
    """A root as a term: an int or a Fraction if it is rational."""
    number = sympy.simplify(number)
    return _term(number) if number.is_Rational else number


def decide(comparison: Compare) -> bool:
    """Whether a comparison of numbers holds, when some are irrational."""
    try:
        sides = [to_sympy(side) for side in comparison.args]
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


def solve(comparisons: Sequence[Compare]) -> tuple[Term, list[Term]] | None:
    """Some unknown and each value that it can have, if they are finitely many."""
    none: tuple[Term, list[Term]] = 0, []
    try:
        # SymPy's "no solution" is no proof where there is a jump, so those only test its roots.
        smooth = [it for it in comparisons if not any(map(_jumps, it.args))]
        relations = [(it.head, to_sympy(it.args[0]) - to_sympy(it.args[1])) for it in smooth]
    except ZeroDivisionError:
        return none
    if any(difference.has(sympy.nan, sympy.zoo) for _, difference in relations):
        return none
    unknowns = sorted(set().union(*(d.free_symbols for _, d in relations)), key=str)
    for head, difference in relations:
        if difference.is_Rational and not RELATIONS[head](difference, 0):
            return none
    equations = [difference for head, difference in relations if head == "=="]
    for x in unknowns:
        roots = _alone(x, [(head, d) for head, d in relations if d.free_symbols == {x}])
        if roots is None:
            roots = _by_elimination(x, equations)
        if roots is not None:
            # SymPy may spell one root in two ways.
            roots = [r for i, r in enumerate(roots) if not any(map(r.equals, roots[:i]))]
            return _term(x), list(map(_value, roots))
    return None


def _jumps(term: Term) -> bool:
    if not isinstance(term, Expression):
        return False
    is_step = term.head in ("%", "//", sympy.floor, sympy.ceiling)
    return (is_step and bool(variables(term))) or any(map(_jumps, term.args))


def _alone(x: Any, relations: list[tuple[str, Any]]) -> list[Any] | None:
    """The values of `x` that the relations in it alone allow."""
    allowed = sympy.Reals
    for head, difference in relations:
        if head == "==" and (roots := _real_roots(x, _numerator(difference))) is not None:
            return roots
        # `solveset` misses the roots of 0**x, and answers a periodic inequality for one period.
        if difference.has(sympy.Min, sympy.Max):
            difference = difference.rewrite(sympy.Abs)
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
    slope = expression.diff(x) if expression.is_polynomial(x) else None
    if slope is not None and slope.is_number and slope.is_nonzero:
        return [-expression.subs(x, 0) / slope]
    polynomial = expression.as_poly(x)
    if (
        polynomial is None
        or polynomial.is_zero
        or not (polynomial.domain.is_ZZ or polynomial.domain.is_QQ)
    ):
        return None
    return list(dict.fromkeys(polynomial.real_roots()))
