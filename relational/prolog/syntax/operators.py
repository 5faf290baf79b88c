"""The operator table, for reading and for writing."""

import copy
from collections.abc import Iterator
from typing import NamedTuple

# Each row is a priority, a type and names. These are SWI-Prolog 9's.
STANDARD = r"""
1200 xfx :- --> =>
1200 fx :- ?-
1150 fx dynamic discontiguous initialization meta_predicate module_transparent multifile public
1150 fx table thread_initialization thread_local volatile
1105 xfy |
1100 xfy ;
1050 xfy -> *->
1000 xfy ,
900 fy \+
800 xfx :=
700 xfx < = =.. =@= \=@= =:= =< == =\= > >= @< @=< @> @>= \= \== as is >:< :<
600 xfy :
500 yfx + - /\ \/
400 yfx * / // mod rdiv << >> rem div xor
200 xfx **
200 xfy ^
200 fy - + \
1 fx $
"""
CLPFD = r"""
760 yfx #<==>
750 xfy #==>
750 yfx #<==
740 yfx #\/
730 yfx #\
720 yfx #/\
710 fy #\
700 xfx #> #< #>= #=< #= #\= in ins in_set
450 xfx ..
150 fx #
"""
TYPES = ("xfx", "xfy", "yfx", "fy", "fx", "xf", "yf")


class Operator(NamedTuple):
    """`left` and `right` are the highest priorities that its operands may have."""

    priority: int
    type: str
    left: int
    right: int


class Operators:
    def __init__(self, *tables: str) -> None:
        self.prefix: dict[str, Operator] = {}
        self.infix: dict[str, Operator] = {}
        self.postfix: dict[str, Operator] = {}
        for table in (STANDARD, *tables):
            self.extend(table)

    def copy(self) -> "Operators":
        other = copy.copy(self)
        other.prefix, other.infix, other.postfix = map(
            dict, (self.prefix, self.infix, self.postfix)
        )
        return other

    def extend(self, table: str) -> None:
        for priority, type_, *names in map(str.split, table.strip().splitlines()):
            for name in names:
                self.add(int(priority), type_, name)

    def add(self, priority: int, type_: str, name: str) -> None:
        """Define an operator, or with priority 0 remove it."""
        table = self.infix if len(type_) == 3 else self.prefix if type_[0] == "f" else self.postfix
        left, right = priority - (type_[0] == "x"), priority - (type_[-1] == "x")
        table[name] = Operator(priority, type_, left, right)
        if not priority:
            del table[name]

    def __contains__(self, name: object) -> bool:
        return name in self.infix or name in self.prefix or name in self.postfix

    def __iter__(self) -> Iterator[tuple[str, Operator]]:
        return iter([*self.prefix.items(), *self.infix.items(), *self.postfix.items()])
