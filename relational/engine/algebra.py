"""SymPy's statements as goals, and its help with equations that have no finite domains.

`reals` only proposes values. The constraints stay in force and test each one, so it is enough that
no root is missed. Where it cannot list all the roots, the constraint is left on the answer.
"""

from collections.abc import Sequence
from typing import Any

import sympy
from sympy.logic import boolalg

from relational.engine import symbols
from relational.engine.errors import UndecidedError
from relational.engine.expressions import Compare, Expression
from relational.engine.goal import Conjunction, Disjunction, Goal
from relational.engine.symbols import function_of, to_sympy
from relational.engine.terms.variables import Term
from relational.engine.terms.walks import variables
from relational.engine.watchdog import within_time_limit
from relational.finite.formulas import SIGNS
from relational.reals.numbers import UndefinedError, UnsolvedError, applied, sign
from relational.reals.systems import Condition, candidates

_ASSUMED_SIGNS = {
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
            Conjunction(map(_goal, [*(~other for other in cases[:n]), case]))
            for n, case in enumerate(cases)
        )
    is_connective = isinstance(statement, boolalg.BooleanFunction)
    if is_connective and (plain := statement.to_nnf(simplify=False)) != statement:
        return _goal(plain)
    if not isinstance(statement, sympy.Rel):
        advice = f"Write Eq({statement}, 0)." if isinstance(statement, sympy.Expr) else ""
        raise TypeError(f"{statement} is not an equation or an inequality. {advice}".strip())
    for piecewise in sorted(statement.atoms(sympy.Piecewise), key=sympy.default_sort_key):
        goals, earlier = [], list[Any]()
        for value, case in piecewise.args:
            parts = [*earlier, case, statement.xreplace({piecewise: value})]
            goals.append(Conjunction(map(_goal, parts)))
            earlier.append(~case)
        return Disjunction(goals)
    left, right = statement.args
    if left.is_infinite or right.is_infinite:
        # Every value here is finite, so any will do in its place.
        return _goal(statement.func(*(side if side.is_infinite else 0 for side in statement.args)))
    return Compare(statement.rel_op, _term(left), _term(right))


def _assumptions(symbol: Any) -> list[Goal]:
    x, known = _term(symbol), symbol.assumptions0
    honoured = {name: True for name in (*_ASSUMED_SIGNS, *_HONOURED) if known.get(name)}
    implied = sympy.Symbol("x", **{"real": True, **honoured}).assumptions0
    if others := sorted(name for name in known if known[name] != implied.get(name)):
        # The one that implies the most is the one that was written.
        name = max(others, key=lambda n: len(sympy.Symbol("x", **{n: known[n]}).assumptions0))
        raise TypeError(
            f"{symbol} is assumed to be {'' if known[name] else 'not '}{name}, which no goal can "
            "check. A symbol may be real, integer, even or odd, and have a sign."
        )
    assumed = [head for name, head in _ASSUMED_SIGNS.items() if known.get(name)]
    goals: list[Goal] = [Compare(head, x, 0) for head in assumed[:1]]
    if symbol.is_integer:
        modulus = 2 if symbol.is_even or symbol.is_odd else 1
        goals.append(Compare("==", Expression("%", x, modulus), int(bool(symbol.is_odd))))
    return goals


def _term(expression: Any) -> Term:
    return symbols.from_sympy(expression, Expression)


def decide(comparison: Compare) -> bool:
    """Whether a comparison of numbers holds, when some are irrational."""

    def difference() -> int:
        left, right = map(_number, comparison.args)
        return sign(left - right)

    try:
        return bool(SIGNS[comparison.head](within_time_limit(difference), 0))
    except UndefinedError:
        return False
    except UnsolvedError as error:
        raise UndecidedError(*error.args) from None


def _number(term: Term) -> Any:
    if not isinstance(term, Expression):
        return applied(to_sympy, term)
    return applied(function_of(term.head), *map(_number, term.args))


def solve(comparisons: Sequence[Compare]) -> tuple[Term, list[Term]] | None:
    """Some unknown and each value that it can have, if they are known to be finitely many."""
    # SymPy simplifies some remainders wrongly, so those only test the values that others give.
    smooth = [each for each in comparisons if not any(map(_jumps, each.args))]

    def work() -> tuple[Any, list[Any]] | None:
        try:
            return candidates([*map(_relation, smooth)])
        except ZeroDivisionError:
            return None, []

    if (found := within_time_limit(work)) is None:
        return None
    x, values = found
    return _term(x) if values else None, [_term(v) if v.is_Rational else v for v in values]


def _relation(comparison: Compare) -> Condition:
    return Condition(to_sympy(comparison.args[0]) - to_sympy(comparison.args[1]), comparison.head)


def _jumps(term: Term) -> bool:
    if not isinstance(term, Expression):
        return False
    is_step = term.head in ("%", "//", sympy.floor, sympy.ceiling)
    return (is_step and bool(variables(term))) or any(map(_jumps, term.args))
