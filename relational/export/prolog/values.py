"""Python's values as Prolog's terms."""

import dataclasses
from collections.abc import MappingView, Set
from fractions import Fraction
from math import isfinite
from numbers import Number
from types import NoneType

from cons.core import ConsPair

from relational.engine.terms.numbers import exact
from relational.engine.terms.values import Structure, members, parts, spine
from relational.engine.terms.variables import is_var
from relational.export.errors import ExportError
from relational.export.prolog.syntax import shown, struct
from relational.logic import Term
from relational.prolog.runtime.functions import FUNCTIONS

MAX_LISTED = 100_000
# What Prolog's arithmetic would take for numbers. Later versions of SWI-Prolog add the last two.
_EVALUABLE = {name for name, arity in FUNCTIONS if not arity}
_EVALUABLE |= {"max_tagged_integer", "min_tagged_integer"}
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


class Values:
    """What is known here holds for a whole program, and only grows as more of it is translated.

    CLP(FD) knows only integers. So once a program `has_fractions`, or may compute one, all its
    arithmetic is left to `holds/1`. An *impostor* is a term that `is/2` would take for a number.
    """

    def __init__(self) -> None:
        self.has_arithmetic = self.has_domains = self.has_fractions = self.has_impostors = False
        # The classes of what has been written, for each of Prolog's types.
        self.classes: dict[Term, set[type]] = {}
        self.floats: set[float] = set()
        self.fractions: set[Fraction] = set()

    def term(self, term: Term) -> Term:
        if is_var(term):
            return term
        kind, written = self._typed(term)
        if kind != "list" or isinstance(term, tuple | list):
            self.classes.setdefault(kind, set()).add(type(term))
        return written

    def _typed(self, term: Term) -> tuple[Term, Term]:
        if isinstance(term, str):
            self.has_impostors |= term in _EVALUABLE
            return "atom", term
        if term is None or isinstance(term, bool):
            return "none" if term is None else "boolean", struct("@", str(term).lower())
        if isinstance(term, Number) and not isinstance(term, complex):
            value = self._datum(term)
            return {int: "integer", float: "float"}.get(type(value), "fraction"), value
        if isinstance(term, tuple | list) or issubclass(type(term), ConsPair):
            items, end = spine(term)
            written = [self.term(item) for item in items]
            if not isinstance(end, tuple | list):
                return "list", struct("[|]", *written, self.term(end))
            self.has_impostors |= len(written) == 1
            return "list", written
        if isinstance(term, range) and not term[MAX_LISTED:]:
            return "list", list(map(self.term, term))
        is_record = dataclasses.is_dataclass(term) and term.__dataclass_params__.eq  # type: ignore[union-attr]
        if is_record or isinstance(term, Structure):
            name, args = type(term).__name__ if is_record else term.name, parts(term)
            self.has_impostors |= (name, len(args)) in FUNCTIONS
            return struct("/", name, len(args)), struct(name, *map(self.term, args))
        raise ExportError(
            f"{shown(term):.60} has no translation to Prolog. Terms can be strings, numbers, "
            "True, False, None, tuples, lists and dataclasses. For a long range, use domaino."
        )

    def items(self, term: Term) -> Term:
        """A term where a list belongs, as a set may be. The list itself is nobody's value."""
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
        self.floats.add(number)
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
            classes = self.classes.get(kind, set())
            if self.has_arithmetic and kind in ("integer", "fraction"):
                classes = classes.union(_TYPES[kind])
            fitting = {it for it in classes or _TYPES[kind] if issubclass(it, cls)}
            # A list that a goal makes can be of either class.
            is_wanted = kind == "list" and any(issubclass(it, cls) for it in _TYPES[kind])
            if (fitting or is_wanted) and (others := classes - fitting):
                raise ExportError(
                    f"typeo with {getattr(cls, '__name__', cls)} has no translation to Prolog "
                    f"here, where that is written just as {min(it.__name__ for it in others)} is."
                )
            found += [kind] * bool(fitting or is_wanted)
        return found
