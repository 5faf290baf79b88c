"""A library: predicates written in Python, others in Prolog, and the operators that they need.

`use_module(library(name))` adds the `library` of the module `relational.prolog.library.name`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from relational.kernel import Builtin, Cell, Instruction, Machine, Outcome, Test
from relational.prolog.runtime.grammar import translated
from relational.prolog.syntax.operators import Operators
from relational.prolog.syntax.reader import Reader, Syntax
from relational.prolog.syntax.tokens import tokens
from relational.prolog.terms import Key, match, parts

Function = TypeVar("Function", bound=Callable[..., Any])
# From the database and a goal's arguments, to the instruction that runs the goal.
Maker = Callable[[Any, list[Any]], Instruction]

FOLDER = Path(__file__).parents[1] / "library"
# Which builtin a frame of a traceback belongs to, so that errors can name it at no cost to calls.
# The key is the names of its module and its function, which a compiled one's frame has too.
CULPRITS: dict[tuple[str, str], Key | None] = {}


class Library:
    """`files` are in `FOLDER`. A clause starts in the first column, with its predicate's name.

    It is read only when it is called. A name that ends with `_` is the library's own: programs do
    not see it, and the library passes it as a closure as `library:name_`.
    """

    def __init__(self, *files: str, operators: str = "") -> None:
        self.files = files
        self.operators = operators
        self.makers: dict[Key, Maker] = {}
        # For a constraint's function, from the machine and its arguments to the goal it stands for.
        self.residuals: dict[object, Callable[..., object]] = {}
        # Predicates so quick that it would cost too much to have their errors say where they are.
        self.hot: set[Key] = set()
        # Predicates with no side effect, among which the fair search may go on.
        self.moded: set[Key] = set()
        self._terms: dict[str, list[object]] = {}

    def test(self, indicators: str, stateful: bool = False) -> Callable[[Function], Function]:
        """Define predicates with one answer at most, as `function(machine, *args) -> bool`.

        A `stateful` function takes the database first.
        """
        return partial(self._define, Test, indicators, stateful)

    def builtin(self, indicators: str, stateful: bool = False) -> Callable[[Function], Function]:
        """As `test`, for a function that gives any `Outcome`."""
        return partial(self._define, Builtin, indicators, stateful)

    def _define(self, kind: Any, indicators: str, stateful: bool, function: Function) -> Function:
        def make(database: object, args: list[Any]) -> Any:
            return kind(partial(function, database) if stateful else function, args)

        keys = list(keys_in(indicators))
        self.makers |= dict.fromkeys(keys, make)
        if name := getattr(function, "__name__", None):
            place = (function.__module__.rpartition(".")[2], name)
            CULPRITS[place] = None if place in CULPRITS else keys[0]
        return function

    def clauses(self, key: Key) -> list[object]:
        """The clauses that the files have for a predicate."""
        name, arity = key
        if name in self._texts and name not in self._terms:
            reader = Reader(self._texts[name], self._syntax, lambda: Cell(0), "library")
            self._terms[name] = list(map(translated, iter(reader.read, None)))
        found = self._terms.get(name, [])
        return [it for it in found if len(parts((match(it, ":-", 2) or [it])[0])[1]) == arity]

    @cached_property
    def _syntax(self) -> Syntax:
        return Syntax(Operators(self.operators))

    @cached_property
    def _texts(self) -> dict[str, str]:
        texts: dict[str, str] = {}
        for file in self.files:
            source = (FOLDER / file).read_text("utf-8")
            for clause in re.finditer(r"^(?:([a-z]\w*)|[^%\s]).*\n(?: .*\n)*", source, re.M):
                name = clause[1] or next(tokens(clause[0])).value
                texts[name] = texts.get(name, "") + clause[0]
        return texts


def keys_in(indicators: str) -> Iterator[Key]:
    """The predicates in a text such as "nl/0,1 tab/1"."""
    for indicator in indicators.split():
        name, _, arities = indicator.rpartition("/")
        yield from ((name, int(arity)) for arity in arities.split(","))


def attempts(machine: Machine, attempt: Callable[[Any], bool], values: Iterable[Any]) -> Outcome:
    """`attempt(value)` for each value, on backtracking. The last leaves no choice point."""
    rest = iter(values)
    first = next(rest, None)
    if first is None:
        return False
    second = next(rest, None)
    return attempt(first) if second is None else _attempts(machine, attempt, first, second, rest)


def _attempts(
    machine: Machine, attempt: Callable[[Any], bool], value: Any, then: Any, rest: Iterator[Any]
) -> Iterator[bool]:
    while then is not None:
        yield attempt(value)
        value, then = then, next(rest, None)
    machine.pop(machine.choice)
    yield attempt(value)


def one_of(machine: Machine, term: object, values: Iterable[Any]) -> Outcome:
    return attempts(machine, partial(machine.unify, term), values)


# What every program has. The modules of `builtins` fill it in.
core = Library(
    *("control.pl", "lists.pl", "apply.pl", "solutions.pl", "ordsets.pl"),
    *("assoc.pl", "rbtrees.pl", "heaps.pl", "ugraphs.pl", "terms.pl", "random.pl", "error.pl"),
)
