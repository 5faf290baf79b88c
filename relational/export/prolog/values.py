"""Python's values and arithmetic as Prolog's terms."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, MappingView, Set
from fractions import Fraction
from functools import partial, reduce
from itertools import groupby
from math import isfinite
from numbers import Number
from types import NoneType

from cons.core import ConsPair

from relational.engine.constraints.domains import Domain, domain_for
from relational.engine.expressions import Expression
from relational.engine.goal import Goal
from relational.engine.terms.numbers import exact
from relational.engine.terms.values import Structure, members, parts, spine
from relational.engine.terms.variables import is_var
from relational.engine.terms.walks import variables
from relational.export.errors import ExportError, NeedsCallerError
from relational.export.prolog.syntax import joined, shown, struct
from relational.logic import Term

MAX_LISTED = 100_000
TESTS = {"==": "=:=", "!=": "=\\=", "<": "<", "<=": "=<", ">": ">", ">=": ">="}
CONSTRAINTS = {"==": "#=", "!=": "#\\=", "<": "#<", "<=": "#=<", ">": "#>", ">=": "#>="}
# The types that `has_type/2` tells apart, with what is in each if the program holds nothing else.
_TYPES: dict[str, tuple[type, ...]] = {
    "atom": (str,),
    "integer": (int,),
    "float": (float,),
    "fraction": (Fraction,),
    "boolean": (bool,),
    "none": (NoneType,),
    "list": (tuple, list),
}


class ValueWriter:
    """Translates values, and records which kinds of them the whole program has.

    CLP(FD) knows only integers, so it is used only if a program has no fraction and computes none.
    """

    def __init__(self) -> None:
        self.has_arithmetic = self.has_domains = self.has_fractions = False
        # The classes of what has been written, for each of Prolog's types.
        self.classes: dict[Term, set[type]] = defaultdict(set)
        # Whether a number may meet `True` or `False`, and whether lists are made or taken apart.
        self.has_bits = self.makes_lists = False
        self.sequences: dict[type, dict[str, Term]] = {tuple: {}, list: {}}
        self.fractions: set[Fraction] = set()

    @property
    def is_finite(self) -> bool:
        return self.has_domains and not self.has_fractions

    def term(self, term: Term) -> Term:
        if is_var(term):
            return term
        kind, written = self._typed(term)
        if kind != "list" or isinstance(term, tuple | list):
            self.classes[kind].add(type(term))
        if isinstance(term, tuple | list):
            self.sequences[list if isinstance(term, list) else tuple][repr(written)] = written
        return written

    def check_sequences(self) -> None:
        """Refuse a program in which a tuple may meet a list, since they would unify there."""
        if self.makes_lists:
            may_meet = all(
                any(issubclass(held, cls) for held in self.classes["list"]) for cls in (tuple, list)
            )
        else:
            tuples, lists = self.sequences[tuple], self.sequences[list]
            may_meet = not tuples.keys().isdisjoint(lists) or any(
                _may_unify(pattern, other)
                for own, others in ((tuples, lists), (lists, tuples))
                for pattern in filter(variables, own.values())
                for other in others.values()
            )
        if may_meet:
            raise ExportError(
                "the query has no translation to Prolog: it has both a tuple and a list that may "
                "meet, which differ for us and not there. Use only one of them."
            )

    @property
    def truths_are_numbers(self) -> bool:
        return self.has_bits or self.has_arithmetic

    def _typed(self, term: Term) -> tuple[Term, Term]:
        if isinstance(term, str):
            return "atom", term
        if term is None or (isinstance(term, bool) and not self.truths_are_numbers):
            return "none" if term is None else "boolean", struct("@", str(term).lower())
        if isinstance(term, Number) and not isinstance(term, complex):
            value = self._datum(int(term) if isinstance(term, bool) else term)
            self.has_bits |= value in (0, 1)
            return {int: "integer", float: "float"}.get(type(value), "fraction"), value
        if isinstance(term, tuple | list) or issubclass(type(term), ConsPair):
            items, end = spine(term)
            written = [self.term(item) for item in items]
            if not isinstance(end, tuple | list):
                self.makes_lists = True
                return "list", struct("[|]", *written, self.term(end))
            return "list", written
        if isinstance(term, range) and not term[MAX_LISTED:]:
            return "list", list(map(self.term, term))
        is_record = dataclasses.is_dataclass(term) and term.__dataclass_params__.eq  # type: ignore[union-attr]
        if is_record or isinstance(term, Structure):
            name, args = type(term).__name__ if is_record else term.name, parts(term)
            return struct("/", name, len(args)), struct(name, *map(self.term, args))
        raise ExportError(
            f"{shown(term):.60} has no translation to Prolog. Terms can be strings, numbers, "
            "True, False, None, tuples, lists and dataclasses. For a long range, use domaino."
        )

    def items(self, term: Term) -> Term:
        """A collection that a goal only reads, so its class does not matter. It may be a set."""
        if isinstance(term, Set | MappingView):
            term = members(term, ordered=False)
        return list(map(self.term, term)) if isinstance(term, tuple | list) else self.term(term)

    def number(self, number: Term) -> Term:
        """A number as arithmetic has it."""
        value = exact(number)
        self.has_fractions |= isinstance(value, Fraction)
        return value

    def _datum(self, number: Term) -> Term:
        """A number that is to be unified. Those that Python takes as equal must be one term."""
        if isinstance(number, float) and not isfinite(number):
            return float(number)
        if type(value := self.number(number)) is int:
            return value
        if not isinstance(number, float):
            self.fractions.add(value)
            return value
        if not self.has_arithmetic:
            return Fraction(number) if number in self.fractions else float(number)
        if value != number and not self.fractions.isdisjoint({value, number}):
            raise ExportError(
                f"the float {number!r} and a Fraction that is nearly or just that have no "
                "translation to Prolog beside arithmetic. Use only one of them."
            )
        return value

    def types(self, cls: Term) -> list[Term]:
        """The types of Prolog's whose terms stand for instances of a class."""
        found = []
        for kind in dict.fromkeys([*_TYPES, *self.classes]):
            classes = self.classes[kind]
            if self.has_arithmetic and kind in ("integer", "fraction"):
                classes = classes.union(_TYPES[kind])
            if self.truths_are_numbers and kind == "integer" and self.classes["boolean"]:
                classes = classes | {bool}
            fitting = {held for held in classes or _TYPES[kind] if issubclass(held, cls)}
            # A list that a goal makes can be of either class.
            is_wanted = kind == "list" and any(issubclass(held, cls) for held in _TYPES[kind])
            if (fitting or is_wanted) and (others := classes - fitting):
                other = min(held.__name__ for held in others)
                raise ExportError(
                    f"typeo with {getattr(cls, '__name__', cls)} has no translation to Prolog "
                    f"here, where that is written just as {other} is."
                )
            if fitting or is_wanted:
                found.append(kind)
        return found

    def domains(self, terms: Term, integers: Term) -> Term:
        self.has_arithmetic = self.has_domains = True
        if self.is_finite:
            return struct("in_domain", fd_domain(integers), self.items(terms))
        return struct(
            "in_ranges", [struct("-", *pair) for pair in _ranges(integers)], self.items(terms)
        )

    def expression(self, term: Term, truth: Callable[[Goal], Term]) -> Term:
        """`truth` gives what stands for a condition that counts as 1 or 0."""
        if not isinstance(term, Expression):
            return term if is_var(term) else self.number(term)
        if term.head == "truth":
            return truth(term.args[0])
        args = [self.expression(arg, truth) for arg in term.args]
        match term.head, *args:
            case "num", operand:
                return operand
            case "neg", operand:
                return struct("-", operand)
            case "+", total, *addends:
                for addend in addends:
                    is_negated = isinstance(addend, Structure) and (addend.name, len(addend.args))
                    sign, part = ("-", addend.args[0]) if is_negated == ("-", 1) else ("+", addend)
                    is_flat = isinstance(total, Structure) and total.name == sign and total.args[1:]
                    total = struct(sign, *(total.args if is_flat else [total]), part)
                return total
            case "//", a, b if not self.is_finite:
                return struct("floor", struct("rdiv", a, b))
            case "%", a, b if not self.is_finite:
                return struct("-", a, struct("*", b, struct("floor", struct("rdiv", a, b))))
            case "**", _, exponent if not isinstance(exponent, Fraction | float):
                self.has_fractions |= not isinstance(exponent, int) or exponent < 0
                return struct("^", *args)
            case "min" | "max", *_:
                return reduce(partial(struct, term.head), args)
            case (("*" | "/" | "//" | "%" | "abs") as sign, *_):
                self.has_fractions |= sign == "/"
                return struct({"//": "div", "%": "mod"}.get(sign, sign), *args)
        raise ExportError(
            f"{shown(term)} has no exact translation to Prolog, which has + - * / // %, abs, min, "
            "max and whole powers."
        )


def _may_unify(a: Term, b: Term) -> bool:
    """False if two written terms differ whatever their variables are."""
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_may_unify, a, b))
    return any(is_var(term) or isinstance(term, Structure) for term in (a, b)) or bool(a == b)


def fd_domain(integers: Term) -> Term:
    spans = (low if low == high else struct("..", low, high) for low, high in _ranges(integers))
    return joined("\\/", spans, struct("..", 1, 0))


def _ranges(integers: Term) -> list[tuple[int, int]]:
    if is_var(integers):
        raise NeedsCallerError(f"the domain {shown(integers)} is a variable. Give its integers.")
    values = (integers if isinstance(integers, Domain) else domain_for(integers)).values
    if isinstance(values, range) and values.step == 1:
        return [(values[0], values[-1])] if values else []
    if values[MAX_LISTED:]:
        raise ExportError(f"{values!r:.60} is too long to list. Use a range with a step of 1.")
    runs = ([*run] for _, run in groupby(enumerate(values), lambda item: item[1] - item[0]))
    return [(run[0][1], run[-1][1]) for run in runs]
