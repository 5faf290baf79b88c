"""A library: predicates written in Python, others in Prolog, and the operators that they need.

Each predicate is declared once, where it is defined. In Python that is a decorator, and in Prolog
a directive, which a predicate with no traits does without:

    @core.test("atom_length/2", iso=True, purity=MODED)
    :- declare(maplist(1, ?), [moded]).

`use_module(library(name))` adds the `library` of the module `relational.prolog.library.name`.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import cache, cached_property, partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack

from relational.kernel import (
    INTRINSICS,
    Builtin,
    Cell,
    Dispatch,
    Instruction,
    Machine,
    Outcome,
    Struct,
    Test,
    Unify,
)
from relational.prolog.errors import PrologError
from relational.prolog.runtime import arguments
from relational.prolog.runtime.grammar import translated
from relational.prolog.syntax.operators import Operators
from relational.prolog.syntax.reader import Reader, Syntax
from relational.prolog.syntax.tokens import tokens
from relational.prolog.terms import Key, match, parts, struct

Function = TypeVar("Function", bound=Callable[..., Any])

FOLDER = Path(__file__).parents[1] / "library"
# The libraries whose predicates, as far as we have them, are there without being asked for.
AUTOLOADED = frozenset(
    """aggregate ansi_term apply apply_macros assoc backcomp between charsio codesio csv ctypes
    date debug dialect dicts dif edinburgh error filesex gensym hashtable heaps lazy_lists listing
    lists main md5 nb_set occurs option ordsets pairs pcre pio plunit pprint prolog_code
    prolog_stack pure_input quintus random rbtrees readln readutil solution_sequences sort
    statistics strings system tabling terms thread time ugraphs
    varnumbers when writef yall""".split()  # noqa: SIM905
)
# A clause or a declaration with its indented lines, and the predicate's name if that is a word.
_CLAUSE = re.compile(r"^(?::- declare\()?+(([a-z]\w*|[^%\s]).*\n(?: .*\n)*)", re.MULTILINE)


class Purity(IntEnum):
    LOGICAL = 0  # It may be run before or after other goals.
    MODED = 1  # It depends on what is bound, but the order of its answers is free.
    EFFECTFUL = 2  # It reads or changes the world, or may do for all that we know.


LOGICAL, MODED, EFFECTFUL = Purity


class Declaration(NamedTuple):
    """All that is known of a library's predicate. It has one of `make`, `expand` and `rules`."""

    key: Key
    # From the calling module and a goal's arguments, to the instruction that runs the goal.
    make: Callable[[Any, list[Any]], Instruction] | None = None
    # From a goal's arguments to the control construct that is compiled in its place.
    expand: Callable[..., object] | None = None
    rules: tuple[Struct, ...] = ()
    # It is the standard's. As in SWI-Prolog, a program may define any predicate but those.
    iso: bool = False
    # The module that it is said to come from. With none it has the property `built_in`, so that a
    # meta-interpreter calls it and asks for no clauses.
    library: str = ""
    # The purity of what it does besides calling goals.
    purity: Purity = EFFECTFUL
    # It has no cut, so the fair search may run it as it is.
    cut_free: bool = False
    # A character for each argument, as `meta_predicate` has them. A digit or `^` marks a goal.
    meta: str = ""
    # It is so quick that it would cost too much to have its errors say where they come from.
    hot: bool = False

    def instruction(self, module: object, args: list[Any], place: str = "") -> Instruction:
        """The instruction for a goal, which stands at `place` in a file."""
        assert self.make is not None
        made = self.make(module, list(args))
        if isinstance(made, Test | Builtin) and not (self.hot or isinstance(made, Unify)):
            caller = made.function if isinstance(made.function, Dispatch) else made
            caller.function = _blaming(caller.function, self.key, place)
        if isinstance(made, Test | Builtin) and (name := "{}/{}".format(*self.key)) in INTRINSICS:
            made.intrinsic = name
        return made


class Traits(TypedDict, total=False):
    """The fields of a `Declaration` that a decorator takes."""

    iso: bool
    purity: Purity
    cut_free: bool
    meta: str
    hot: bool


def _blaming(function: Callable[..., object], key: Key, place: str) -> Callable[..., object]:
    def call(*args: object) -> object:
        try:
            return function(*args)
        except PrologError as problem:
            problem.blame(key, place)
            raise

    return call


class Library:
    """`files` are in `FOLDER`. A clause starts in the first column, with its predicate's name.

    It is read only when it is called. A name that ends with `_` is the library's own: programs do
    not see it, and the library passes it as a closure as `library:name_`. `purity` is that of the
    predicates which declare none.
    """

    def __init__(self, *files: str, operators: str = "", purity: Purity = EFFECTFUL) -> None:
        self.files = files
        self.operators = operators
        self.purity = purity
        self._in_python: dict[Key, Declaration] = {}
        self._deferred: dict[str, str] = {}
        self._in_prolog: dict[str, dict[Key, Declaration]] = {}

    def test(
        self,
        indicators: str,
        stateful: bool = False,
        transparent: bool = False,
        **traits: Unpack[Traits],
    ) -> Callable[[Function], Function]:
        """Define predicates with one answer at most, as `function(machine, *args) -> bool`.

        A `stateful` function takes the database first, and a `transparent` one the calling module.
        """
        return self._function(Test, indicators, stateful, transparent, traits)

    def builtin(
        self,
        indicators: str,
        stateful: bool = False,
        transparent: bool = False,
        **traits: Unpack[Traits],
    ) -> Callable[[Function], Function]:
        """As `test`, for a function that gives any `Outcome`."""
        return self._function(Builtin, indicators, stateful, transparent, traits)

    def instruction(
        self, indicators: str, **traits: Unpack[Traits]
    ) -> Callable[[Function], Function]:
        """Define predicates as `function(module, args)`, which gives the instruction for a goal."""

        def define(function: Function) -> Function:
            self.declare(indicators, make=function, **traits)
            return function

        return define

    def declare(self, indicators: str, **fields: Any) -> None:
        for key in keys_in(indicators):
            self._in_python[key] = Declaration(key, **{"purity": self.purity, **fields})

    def _function(
        self, kind: Any, indicators: str, stateful: bool, transparent: bool, traits: Traits
    ) -> Callable[[Function], Function]:
        def define(function: Function) -> Function:
            def make(module: Any, args: list[Any]) -> Any:
                if stateful or transparent:
                    return kind(partial(function, module if transparent else module.database), args)
                return kind(function, args)

            self.declare(indicators, make=make, **traits)
            return function

        return define

    def defer(self, module: str, names: str) -> None:
        """Import a module that declares predicates only when one of their names is looked up."""
        self._deferred |= dict.fromkeys(names.split(), module)

    def _import(self, name: str) -> None:
        if name in self._deferred:
            import_module(self._deferred[name])

    def find(self, key: Key) -> Declaration | None:
        self._import(key[0])
        if key in self._in_python:
            return self._in_python[key]
        name = key[0]
        if name not in self._texts:
            return None
        if name not in self._in_prolog:
            texts = self._texts[name].items()
            self._in_prolog[name] = {
                found.key: found for file, text in texts for found in self._read(file, text)
            }
        return self._in_prolog[name].get(key)

    def is_in_python(self, key: Key) -> bool:
        self._import(key[0])
        return key in self._in_python and self._in_python[key].make is not None

    def is_control(self, key: Key) -> bool:
        """True of the predicates that the compiler takes apart, which have no instruction."""
        return key in self._in_python and self._in_python[key].make is None

    def expansion(self, key: Key) -> Callable[..., object] | None:
        return self._in_python[key].expand if key in self._in_python else None

    def names(self) -> set[str]:
        """The names of the predicates that programs see."""
        names = {name for name, _ in self._in_python} | {*self._texts, *self._deferred}
        return {name for name in names if name.isidentifier() and not name.endswith("_")}

    def _read(self, file: str, text: str) -> list[Declaration]:
        rules: dict[Key, list[Struct]] = {}
        declared: dict[Key, dict[str, Any]] = {}
        for term in iter(Reader(text, self._syntax, Cell, "library").read, None):
            if directive := match(term, ":-", 1):
                key, traits = _declared(*parts(directive[0])[1])
                declared[key] = traits
            else:
                term = translated(term)
                head, body = match(term, ":-", 2) or (term, "true")
                rules.setdefault(arguments.goal(head)[0], []).append(struct(":-", head, body))
        stem = file.removesuffix(".pl")
        module = stem if is_library_name(stem) else "library"
        usual: dict[str, Any] = {"library": module, "purity": self.purity}
        return [
            Declaration(key, rules=tuple(own), **usual | declared.get(key, {}))
            for key, own in rules.items()
        ]

    @cached_property
    def _syntax(self) -> Syntax:
        return Syntax(Operators(self.operators))

    @cached_property
    def _texts(self) -> dict[str, dict[str, str]]:
        """For each name, what each file has of it."""
        texts: dict[str, dict[str, str]] = {}
        for file in self.files:
            for clause in _CLAUSE.finditer((FOLDER / file).read_text("utf-8")):
                name = clause[2] if clause[2].isidentifier() else next(tokens(clause[1])).value
                own = texts.setdefault(name, {})
                own[file] = own.get(file, "") + clause[0]
        return texts


def _declared(head: object, words: object) -> tuple[Key, dict[str, Any]]:
    """The predicate and the traits of a directive `declare(Head, Words)`."""
    traits: dict[str, Any] = {}
    for word in arguments.items(words):
        is_purity = word.upper() in Purity.__members__
        traits |= {"purity": Purity[word.upper()]} if is_purity else {word: True}
    if traits.pop("system", "iso" in traits):
        traits["library"] = ""
    if match(head, "/", 2):
        return arguments.predicate_key(head), traits
    key, modes = arguments.goal(head)
    return key, traits | {"meta": "".join(map(str, modes))}


def is_library_name(name: object) -> bool:
    """True if `name:Goal` may mean a library's predicate."""
    return name in AUTOLOADED or name == "library" or name in optional_libraries()


@cache
def optional_libraries() -> frozenset[str]:
    """The libraries that must be asked for."""
    return frozenset(file.stem for file in FOLDER.glob("[a-z]*.py"))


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
    machine.pop()
    yield attempt(value)


def one_of(machine: Machine, term: object, values: Iterable[Any]) -> Outcome:
    return attempts(machine, partial(machine.unify, term), values)


# What every program has. The modules of `builtins` fill it in.
core = Library(
    *("control.pl", "solutions.pl", "database.pl", "expansion.pl", "attributes.pl"),
    *("continuations.pl", "messages.pl", "error.pl", "terms.pl", "option.pl", "main.pl"),
    *("lists.pl", "apply.pl", "ordsets.pl", "assoc.pl", "rbtrees.pl", "heaps.pl", "ugraphs.pl"),
    *("io.pl", "text.pl", "numbers.pl", "random.pl", "maps.pl", "csv.pl", "plunit.pl"),
)
