"""Builtins that mostly do no more than call a procedure, which the machine then does for them."""

from collections.abc import Callable
from typing import Any, final

from relational.kernel.atoms import is_nil
from relational.kernel.heap import Heap, follow
from relational.kernel.instructions import Call
from relational.kernel.native import Flag, Index, Public, Words, cclass, cfunc
from relational.kernel.procedures import Procedure, words_of
from relational.kernel.words import PAIR, REF, UNBOUND, is_compound, payload, tag


@cclass
class Bypass:
    """The function of a builtin that has the arguments of a procedure, which must not suspend.

    That is called in its place, unless one of them may be or hold a constrained variable.
    """

    procedure: Procedure
    function: Public[Any]

    def __init__(self, procedure: Procedure, function: Callable[..., Any]) -> None:
        self.procedure, self.function = procedure, function

    def __call__(self, heap: Heap, *args: object) -> Any:
        terms = list(args)
        words = words_of(heap, terms)
        if self.applies(heap, words.words):
            return Call(self.procedure, terms)
        return self.function(heap, *args)

    @cfunc
    def applies(self, heap: Heap, args: Words) -> Flag:
        for position in range(self.procedure.arity):
            word = follow(heap, args[position])
            if is_compound(word) or (tag(word) == REF and heap.words[payload(word)] != UNBOUND):
                return False
        return True


@final
@cclass
class ListBypass(Bypass):
    """The procedure is called if one of the arguments at some `positions` is a whole list.

    The others must be lists too, but may end in variables. All must be shorter than `length`.
    """

    positions: tuple[int, ...]
    length: Index

    def __init__(
        self,
        procedure: Procedure,
        function: Callable[..., Any],
        positions: tuple[int, ...],
        length: Index,
    ) -> None:
        Bypass.__init__(self, procedure, function)
        self.positions, self.length = positions, length

    @cfunc
    def applies(self, heap: Heap, args: Words) -> Flag:
        is_whole: Flag = False
        position: Index
        for position in self.positions:
            # No list that is not a cycle is as long as the heap.
            word, left = follow(heap, args[position]), min(self.length, heap.top)
            while tag(word) == PAIR and left > 1:
                word, left = follow(heap, heap.words[payload(word) + 1]), left - 1
            if tag(word) != REF and not is_nil(word):
                return False
            is_whole |= is_nil(word)
        return is_whole
