"""Constraints and list relations in Prolog. Each goal is given what is known before it."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from numbers import Number

from relational.engine.constraints.domains import Domain, domain_for
from relational.engine.expressions import Compare, Expression
from relational.engine.goal import Kind, Primitive
from relational.engine.terms.numbers import exact
from relational.engine.terms.values import Structure, spine
from relational.engine.terms.variables import is_var
from relational.engine.terms.walks import variables
from relational.export.errors import ExportError
from relational.export.prolog.definitions import Domains
from relational.export.prolog.modes import Effect, Mode, Modes
from relational.export.prolog.syntax import joined, shown, struct
from relational.export.prolog.values import MAX_LISTED, Values
from relational.logic import Goal, Term
from relational.logic.goals.relations import Call
from relational.logic.library import lists, streets

TESTS = {"==": "=:=", "!=": "=\\=", "<": "<", "<=": "=<", ">": ">", ">=": ">="}
CONSTRAINTS = {"==": "#=", "!=": "#\\=", "<": "#<", "<=": "#=<", ">": "#>", ">=": "#>="}


class Primitives(Values):
    def constraint(self, goal: Primitive, modes: Modes) -> Term:
        if not modes.is_ground(goal):
            modes.effects |= Effect.WAITING if goal.name == "typeo" else Effect.CONSTRAINT
        if goal.head.kind is Kind.CONSTRAINT or goal.head.kind is Kind.TEST:
            match goal.name, *goal.args:
                case "neq", *sides:
                    return struct("dif", *map(self.term, sides))
                case "absento", atom, term:
                    return struct("absento", self.term(atom), self.items(term))
                case "typeo", term, cls:
                    name = "has_type" if modes.is_ground(term) else "typeo"
                    return struct(name, self.term(term), self.types(cls))
                case "distincto", terms:
                    return self._different(terms, modes)
        raise ExportError(
            f"{goal.name} is not made of goals, so it has no translation. If it is a consulted "
            "predicate, load its file beside the program instead."
        )

    def _different(self, terms: Term, modes: Modes) -> Term:
        items = self.items(terms)
        is_finite = isinstance(items, list) and all(
            type(item) is int or (is_var(item) and item.token in modes.finite) for item in items
        )
        return struct("all_different" if is_finite and variables(terms) else "all_dif", items)

    def domains(self, goal: Domains, modes: Modes, is_labelled: bool = False) -> Term:
        """The goal, and unless a later one `is_labelled` already, a search for its values."""
        self.has_arithmetic = self.has_domains = True
        items, ranges = self.items(goal.args[0]), _ranges(integers(goal))
        is_one = isinstance(items, list) and len(items) == 1
        if self.has_fractions or not ranges:
            pairs = [struct("-", *pair) for pair in ranges]
            written = struct("maplist", struct("domaino", pairs), items)
            modes.effects |= Effect.WAITING
        else:
            domain = fd_domain(goal)
            written = struct("in", items[0], domain) if is_one else struct("ins", items, domain)
            if isinstance(items, list):
                modes.finite.update(variables(items))
            modes.effects |= Effect.NONE if modes.is_ground(items) else Effect.CONSTRAINT
            if not is_labelled and not modes.is_ground(items):
                written = struct(",", written, struct("label_last", items))
                modes.effects |= Effect.WAITING
        modes.learn(goal.args[0], Mode.INTEGRAL)
        return when_known(written, goal.args, modes)

    def comparison(self, goal: Compare, modes: Modes) -> Term:
        self.has_arithmetic = True
        left, right = map(self.expression, goal.args)
        test = struct(TESTS[goal.head], left, right)
        if goal.head == "==" and is_var(left) and type(right) is int:
            modes.learn(left, Mode.GROUND)
            return struct("=", left, right)
        if modes.is_ground(goal):
            return struct("holds", test) if _may_be_undefined(goal) else self._checked(test, test)
        unknown = [x for x in variables(goal).values() if not modes.is_ground(x)]
        if goal.head == "==" and len(unknown) == 1 and not _may_be_undefined(goal):
            for result, formula in ((left, right), (right, left)):
                if is_var(result) and modes.is_ground(formula):
                    modes.learn(result, Mode.GROUND)
                    return self._checked(struct("is", result, formula), formula)
        loose = [x for x in unknown if Mode.INTEGRAL not in modes.of(x)]
        if goal.head == "==" and (loose[1:] or not all(_is_addend(x, test) for x in loose)):
            self.has_fractions = True
        if self.has_fractions or (loose and goal.head != "=="):
            modes.effects |= Effect.WAITING
            return struct("holds", test)
        modes.effects |= Effect.CONSTRAINT
        modes.learn(loose, Mode.INTEGRAL)
        return struct(CONSTRAINTS[goal.head], left, right)

    def _checked(self, goal: Term, evaluated: Term) -> Term:
        suspects = variables(evaluated).values() if self.has_impostors else ()
        return joined(",", [*(struct("must_be", "number", it) for it in suspects), goal])

    def expression(self, term: Term) -> Term:
        if not isinstance(term, Expression):
            return term if is_var(term) else self.number(term)
        args = [self.expression(arg) for arg in term.args]
        match term.head, *args:
            case "num", operand:
                return operand
            case "neg", operand:
                return struct("-", operand)
            case "+", total, *addends:
                for addend in addends:
                    is_negated = isinstance(addend, Structure) and (addend.name, len(addend.args))
                    sign, part = ("-", addend.args[0]) if is_negated == ("-", 1) else ("+", addend)
                    before = total.args if _is_sum(total) and total.name == sign else [total]
                    total = struct(sign, *before, part)
                return total
            case "//", a, b if self.has_fractions:
                return struct("floor", struct("/", a, b))
            case "%", a, b if self.has_fractions:
                return struct("-", a, struct("*", b, struct("floor", struct("/", a, b))))
            case "**", _, exponent if not isinstance(exponent, Fraction | float):
                self.has_fractions |= not isinstance(exponent, int) or exponent < 0
                return struct("^", *args)
            case (("*" | "/" | "//" | "%" | "abs" | "min" | "max") as sign, *_):
                self.has_fractions |= sign == "/"
                return struct({"//": "div", "%": "mod"}.get(sign, sign), *args)
        raise ExportError(
            f"{shown(term)} has no exact translation to Prolog, which has + - * / // %, abs, min, "
            "max and whole powers."
        )

    def list_goal(self, call: Call, modes: Modes) -> Term:
        """A call of one of `definitions.LIBRARY`."""
        rule, args = call.head, call.args
        if rule is lists.membero or rule is streets.lefto:
            name = "member" if rule is lists.membero else "nextto"
            written = struct(name, *map(self.term, args[:-1]), self.items(args[-1]))
            enough, whole = args[-1:], args[-1]
        elif rule is lists.lengtho:
            items, length = self.items(args[0]), self.term(args[1])
            name = "length" if _is_index(length, 0, args[0], modes) else "has_length"
            written, enough, whole = struct(name, items, length), args, args[0]
        elif rule is lists.indexo:
            index, items, x, first = map(self.term, args)
            if _is_index(index, first, args[1], modes):
                written = struct(f"nth{first}", index, items, x)
            else:
                written = struct("item_at", first, index, items, x)
            enough, whole = args[:2], args[1]
        else:
            permutation = "permutation" if _is_output(args[-1], args[0], modes) else "permuted"
            name, enough, whole = {
                lists.appendo: ("append", args[::2], args[-1]),
                lists.selecto: ("select", args[1:], args[1]),
                lists.arrangemento: (permutation, args, args[0]),
            }[rule]
            written = struct(name, *map(self.term, args))
        postponed = when_known(written, enough, modes)
        if postponed is written:
            mode = modes.of(whole)
            modes.learn(args, mode if mode == Mode.GROUND else mode & Mode.INTEGRAL)
            if rule is lists.lengtho:
                modes.learn(args[0], Mode.SHAPED)
                modes.learn(args[1], Mode.GROUND)
            elif rule is lists.indexo:
                modes.learn(args[0], Mode.GROUND)
        return postponed


def when_known(goal: Term, enough: Sequence[Term], modes: Modes) -> Term:
    """`goal`, made to wait unless one of the terms that give it an end is known already."""
    if any(Mode.SHAPED in modes.of(term) for term in enough):
        return goal
    modes.effects |= Effect.WAITING
    return struct("when_known", [spine(term)[1] for term in enough], goal)


def _is_index(term: Term, first: int, items: Term, modes: Modes) -> bool:
    """True if Prolog is sure not to raise an error for this index or length."""
    return _is_output(term, items, modes) or (type(term) is int and term >= first)


def _is_output(term: Term, items: Term, modes: Modes) -> bool:
    """True of a new variable, beside a list whose length is known."""
    return is_var(term) and term.token not in modes.seen and Mode.SHAPED in modes.of(items)


def integers(goal: Domains) -> Sequence[int]:
    if is_var(goal.head):
        raise ExportError(f"the domain {shown(goal.head)} is a variable. Give its integers.")
    return (goal.head if isinstance(goal.head, Domain) else domain_for(goal.head)).values


def fd_domain(goal: Domains) -> Term:
    spans = (it[0] if it[0] == it[1] else struct("..", *it) for it in _ranges(integers(goal)))
    return joined("\\/", spans, struct("..", 1, 0))


def _ranges(values: Sequence[int]) -> list[tuple[int, int]]:
    if isinstance(values, range) and values.step == 1:
        return [(values[0], values[-1])] if values else []
    if values[MAX_LISTED:]:
        raise ExportError(f"{values!r:.60} is too long to list. Use a range with a step of 1.")
    runs = ([*run] for _, run in groupby(enumerate(values), lambda item: item[1] - item[0]))
    return [(run[0][1], run[-1][1]) for run in runs]


def _may_be_undefined(term: Goal | Term) -> bool:
    if not isinstance(term, Expression | Compare):
        return False
    if term.head in ("/", "//", "%", "**"):
        last = term.args[1]
        if not isinstance(last, Number) or exact(last) <= 0:
            return True
    return any(map(_may_be_undefined, term.args))


def _is_sum(term: Term) -> bool:
    return isinstance(term, Structure) and term.name in ("+", "-") and len(term.args) > 1


def _is_addend(x: Term, equation: Structure) -> bool:
    """True if `x` occurs once, only added or subtracted, so that integers give it an integer."""
    addends, stack = [], list(equation.args)
    while stack:
        term = stack.pop()
        if isinstance(term, Structure) and term.name in ("+", "-"):
            stack += term.args
        else:
            addends.append(term)
    holders = [term for term in addends if x.token in variables(term)]
    return len(holders) == 1 and is_var(holders[0])
