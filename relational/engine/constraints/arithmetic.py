"""The comparisons of Python's goals, which are over the real numbers.

A linear one is solved for its last unknown. All of them narrow the domains that their variables
have. Only what is left when every domain has been labelled goes to `reals`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Final

from relational.engine.constraints import expressions, narrowing, reals
from relational.engine.constraints.base import Constraint, Postponed
from relational.engine.constraints.disequality import Differ
from relational.engine.constraints.domains import (
    MAX_LABELLED,
    domain_of,
    in_set,
    is_integer,
    replace_set,
    set_of,
)
from relational.engine.constraints.expressions import FormReader, divide, is_total
from relational.engine.constraints.interval_sets import narrow_terms, set_from
from relational.engine.constraints.less import Less
from relational.engine.constraints.linear import Linear, LinearForm, post_linear
from relational.engine.errors import OperandError
from relational.engine.goal import Goal
from relational.engine.terms.border import Border
from relational.engine.terms.numbers import as_term
from relational.finite import formulas
from relational.finite.formulas import OPPOSITES, Formula
from relational.kernel import Builtin, Cell, Instruction, Machine, Store, Struct, cells, deref

# A nonlinear comparison is tried at each value of its last unknown, if there are no more than this.
_MAX_TRIED: Final = 256
# Narrowing by bounds costs as much as this many tries, and often leaves only a few.
_FEW: Final = 8


class Comparison(Constraint):
    """`left sign right`, where `sign` is one of SIGNS. It is false if a side has no value.

    `first` is what it said when it began to wait, if that depends on nothing but the `watched`.
    """

    __slots__ = ("first", "watched")
    name = "compare"

    def __init__(self, args: list[Any]) -> None:
        self.args = args
        self.watched: set[Cell] = set()
        self.first: Formula | None = None

    @classmethod
    def post(cls, machine: Machine, left: object, right: object, sign: str) -> bool:
        return bool(cls([left, right, sign]).propagate(machine))

    def propagate(self, machine: Machine) -> Any:
        reader = FormReader(machine)
        try:
            formula = self.read(reader)
            done = formula if isinstance(formula, bool) else self._finish(machine, reader, formula)
        except OperandError as error:
            done = Postponed.post(machine, error)
        if done is None:
            assert not isinstance(formula, bool)
            unknown = formulas.variables(formula)
            sleeps = self.args[2] == "!=" and not reader.terms
            if not self.watched:
                # It waits before it narrows, so that its own narrowing wakes it to go on.
                self.watched = set(cells := self.cells())
                self.first = None if reader.terms else formula
                machine.watch(self, cells, sleeps)
            elif not self.watched.issuperset(unknown):
                return self.restart(machine)
            done = None if sleeps and len(unknown) > 1 else _narrow(machine, formula, unknown)
        if done and self.watched:
            machine.retire(self)
        return done is not False

    def read(self, reader: FormReader) -> Formula | bool:
        return reader.comparison(*self.args)

    def _finish(self, machine: Machine, reader: FormReader, formula: Formula) -> bool | None:
        """Solve it, or put simpler constraints in its place. None if it must go on waiting."""
        if formula in reader.terms or not isinstance(formula, formulas.Comparison):
            return _split(machine, reader, formula, True)
        form, sign = LinearForm.of(formula.left), formula.sign
        free = [x for x in form.factors if isinstance(x, Cell) and not domain_of(machine, x)]
        if sign == "==" and len(form.factors) == 1 and form.is_linear():
            ((x, factor),) = form.factors.items()
            return machine.unify(x, as_term(divide(-form.constant, factor), machine))
        if sign == "==" and len(free) == 1:
            if not _inherit_domain(machine, form, free[0]):
                return False
            free = [x for x in free if not is_integer(machine, x)]
        if free or not form.is_linear():
            return None
        form, sign = form.over_integers(sign)
        if len(form.factors) == 1:
            return post_linear(machine, form, sign)
        return LinearComparison(self.args, form, sign).start(machine)

    def is_nonlinear(self, store: Store) -> bool:
        return any(isinstance(part, formulas.Apply) for part in formulas.walk(self.lower(store)))

    def lower(self, store: Store) -> Formula:
        if self.first and all(deref(cell) is cell for cell in self.watched):
            return self.first
        return _as_formula(self.read(FormReader(store)))

    def as_goal(self, border: Border) -> Goal:
        return expressions.as_comparison(border, *self.args)


class Negation(Comparison):
    """One that stands for the negation of its opposite, and so is true of a missing value."""

    __slots__ = ()

    def read(self, reader: FormReader) -> Formula | bool:
        left, right, sign = self.args
        return super().read(reader) or reader.comparison(left, right, OPPOSITES[sign]) is False


def decide(machine: Machine, waiting: list[Any]) -> list[Instruction]:
    """Goals that take some comparisons further, once no variable has a domain."""
    numeric, conditions = [], []
    for comparison in waiting:
        reader = FormReader(machine)
        formula = comparison.read(reader)
        if not reader.terms:
            numeric.append(comparison)
        elif formula in reader.terms and reader.terms[formula].name == ";":
            return [Builtin(partial(_cases, comparison, reader, formula), [])]
        elif not isinstance(formula, bool):
            conditions.append(formula)
    return reals.solve(machine, numeric, conditions)


def decide_for_table(machine: Machine, waiting: list[Any]) -> list[Instruction]:
    """The same, but what has too few equations to be solved is left to the table's callers."""
    unknowns = [set(each.cells()) for each in waiting if each.args[2] == "=="]
    if not unknowns or (
        min(map(len, unknowns)) > 1 and len(set().union(*unknowns)) > len(unknowns)
    ):
        waiting = [each for each in waiting if not each.is_nonlinear(machine)]
    return decide(machine, waiting)


def _cases(
    comparison: Comparison, reader: FormReader, formula: Any, machine: Machine
) -> Iterator[bool]:
    """The answers of a `lany` that must hold. Each case leaves out those before it."""
    for position, case in enumerate(formula.parts):
        machine.retire(comparison)
        is_new = all(_enforce(machine, reader, other, False) for other in formula.parts[:position])
        yield is_new and _enforce(machine, reader, case, True)


class LinearComparison(Linear):
    """A comparison that has come down to a sum of integers. It shows as it was written."""

    __slots__ = ()
    post = Comparison.post  # type: ignore[assignment]

    def __init__(self, args: list[Any], form: LinearForm, sign: str) -> None:
        super().__init__([1, sign, form.constant, tuple(form.factors.values()), *form.factors])
        self.args = args

    def as_goal(self, border: Border) -> Goal:
        return expressions.as_comparison(border, *self.args)


class Either(Constraint):
    """A `lany` of comparisons, which waits while domains leave several of its cases open.

    Its terms are the condition, and a structure named by the `Functor` that runs the cases. Where
    two cases hold there are two answers, so it runs them in the end, whatever a solver has found.
    """

    __slots__ = ()
    name = "lany"
    is_exact = False

    @classmethod
    def post(cls, machine: Machine, condition: Struct, branches: Struct) -> bool | Instruction:
        either, unknown = cls([condition, branches]), cells(condition)
        has_domains = unknown and all(domain_of(machine, cell) for cell in unknown)
        if has_domains and sum(_may_hold(machine, case) for case in condition.args) > 1:
            machine.watch(either, unknown)
            return True
        return either.cases()

    def cases(self) -> Instruction:
        branches = self.args[1]
        return branches.name.instruction(branches.args)  # type: ignore[no-any-return]

    def lower(self, store: Store) -> Formula | None:
        try:
            return _as_formula(FormReader(store).condition(self.args[0]))
        except OperandError:
            return None  # It is reported when its case is run.

    def as_goal(self, border: Border) -> Goal:
        return expressions.as_goal(border, self.args[0])


def _may_hold(machine: Machine, condition: object) -> bool:
    try:
        formula = FormReader(machine).condition(condition)
    except OperandError:
        return True
    return formula if isinstance(formula, bool) else narrowing.may_hold(machine, formula)


def _as_formula(formula: Formula | bool) -> Formula:
    if isinstance(formula, bool):
        return formulas.And(()) if formula else formulas.Or(())
    return formula


def _split(machine: Machine, reader: FormReader, formula: Formula, truth: bool) -> bool | None:
    """Post the parts of a condition that has this truth, if it can be said by simpler ones."""
    if isinstance(formula, formulas.Not):
        return _split(machine, reader, formula.part, not truth)
    if isinstance(formula, formulas.And if truth else formulas.Or):
        return all(_enforce(machine, reader, part, truth) for part in formula.operands())
    if isinstance(formula, (formulas.And, formulas.Or)) or formula not in reader.terms:
        return None
    term = reader.terms[formula]
    (left, right), sign = term.args, str(term.name)
    if sign == "=":
        return machine.unify(left, right) if truth else Differ.post(machine, left, right)
    if truth and sign == "@<":
        return Less.post(machine, left, right)
    if truth:
        return Comparison.post(machine, left, right, sign)
    if isinstance(formula, formulas.Comparison) and is_total(formula.left):
        return Negation.post(machine, left, right, OPPOSITES[sign.lstrip("@")])
    return None


def _enforce(machine: Machine, reader: FormReader, formula: Formula, truth: bool) -> bool:
    if isinstance(formula, formulas.Not):
        formula, truth = formula.part, not truth
    done = _split(machine, reader, formula, truth)
    return (
        Comparison.post(machine, reader.terms[formula], int(truth), "==") if done is None else done
    )


def _inherit_domain(machine: Machine, form: LinearForm, x: Cell) -> bool:
    """If `form == 0` makes `x` a function of integers that is an integer, give it a domain too."""
    if abs(form.factors[x]) != 1 or machine.restriction(x) is not None:
        return True
    rest = LinearForm({x: 1}, 0)
    rest.add(form, -form.factors[x])
    values = narrowing.integers_of(machine, rest.lower())
    return values is None or not 0 <= values.size <= MAX_LABELLED or in_set(machine, x, values)


def _narrow(machine: Machine, formula: Formula, unknown: list[Any]) -> bool | None:
    """Narrow domains by a formula. True if it then holds for all their values, None if it may."""
    values = domain_of(machine, unknown[0]) if len(unknown) == 1 else None
    if values is None or values.size > _FEW:
        truth = narrowing.narrow(machine, formula)
        if truth is not None or values is None or values.size > _MAX_TRIED:
            return truth
    x = unknown[0]
    kept = [n for n in set_of(machine, x).members() if formulas.holds(formula, {x: n})]
    return in_set(machine, x, set_from(kept))


def prune(machine: Machine, left: object, right: object, sign: str) -> bool:
    """Narrow domains as an inequality does, but leave nothing waiting."""
    formula = FormReader(machine).comparison(left, right, sign)
    if isinstance(formula, bool):
        return formula
    if isinstance(formula, formulas.Comparison) and formula.sign[0] in "<>":
        form, _ = LinearForm.of(formula.left).over_integers(formula.sign)
        sets: list[Any] = [domain_of(machine, x) for x in form.factors if isinstance(x, Cell)]
        if form.is_linear() and all(sets):
            unknown, factors = [*form.factors], tuple(form.factors.values())
            changes = narrow_terms(factors, sets, None, -form.constant) or []
            return all(replace_set(machine, unknown[at], values) for at, values in changes)
    return _narrow(machine, formula, formulas.variables(formula)) is not False


def sweep(machine: Machine, *comparisons: Any) -> bool:
    """Prune by each inequality in turn, and then back again.

    That settles a chain such as `a < b < c`. Posted one by one, each link would move all before it.
    """
    with suppress(OperandError):  # It is reported when that comparison is posted.
        for comparison in comparisons + comparisons[::-1]:
            machine.tick()
            if not prune(machine, *comparison.args):
                return False
    return True
