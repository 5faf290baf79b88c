"""The session's Prolog program, which calls Python's relations and is called by them."""

import keyword
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from relational.cli.repl.street import Words
from relational.cli.repl.syntax import CLAUSES
from relational.cli.terminal import complain
from relational.kernel import Cell, Pair, spine
from relational.logic import Goal, Rule, Structure, Term, lall
from relational.prolog.errors import PrologError
from relational.prolog.listing import predicate_text
from relational.prolog.program import Program
from relational.prolog.reader import Reader, Syntax
from relational.prolog.streams import standard
from relational.prolog.terms import String, match, parts
from relational.puzzle import PuzzleError, street

# What a saved program must say again, to be read and run as it was here.
_DECLARATIONS = ("op", "set_prolog_flag", "use_module")


def is_term(text: str) -> bool:
    return _read(text, Syntax()) is not None


def _read(text: str, syntax: Syntax) -> object:
    with suppress(PrologError):
        return Reader(text, syntax, lambda: Cell(0), "").whole()
    return None


class Prolog:
    def __init__(self, words: Words) -> None:
        self.words, self.output = words, standard("stdout")
        self._relations: dict[str, object] = {}
        self.program = Program(self.output, complain, self._relations)
        self._database = self.program.database
        # The files whose predicates count as defined at the prompt, and what has been declared.
        self._typed: set[Path | None] = {None}
        self._declarations: dict[str, None] = {}
        self._inputs = count(1)

    def offer(self, relations: Mapping[str, Any]) -> None:
        """Let the program call these relations of Python's, and ask about the puzzle."""
        self._relations.clear()
        for name, function in relations.items():
            function = self._house if function is self.words.house else function
            function = self._solution if function is self.words.solution else function
            self._relations[name] = partial(self._call, function)

    def _call(self, function: Callable[..., Goal], *args: Term) -> Goal:
        return street.settled(self.words.current(), lall(function(*map(_plain, args))))

    def _solution(self, houses: Term) -> Goal:
        return street.solution(self.words.current(), houses, partial(Structure, "house"))

    def _house(self, *args: Term) -> Goal:
        """`house(N, pet=fish)`, or a value for each category."""
        named = [it for it in args if isinstance(it, Structure) and it.name == "="]
        categories = self.words.current().categories
        if not named and len(args) == len(categories):
            return self.words.house(**dict(zip(categories, args, strict=True)))
        values = {str(it.args[0]): _plain(it.args[-1]) for it in named}
        if len(values) < len(named):
            raise PuzzleError("house is given a category twice.")
        return self.words.house(*(it for it in args if not any(it is n for n in named)), **values)

    def changed_relations(self) -> dict[str, Rule] | None:
        """The predicates that Python can name, if any rule has changed since the last call."""
        if self in self._database.derived:
            return None
        found = self.program.relations()
        self._database.derived[self] = True
        return {k: it for k, it in found.items() if k.isidentifier() and not keyword.iskeyword(k)}

    def consult(self, path: str) -> list[str]:
        """Load a file, and list its predicates."""
        self.program.consult(path)
        self.end_line()
        files = Path(path), Path(f"{path}.pl")
        return [f"{it.key[0]}/{it.key[1]}" for it in self._database.own() if it.file in files]

    def define(self, block: str) -> list[str]:
        """Load the clauses that follow `[user].`, and list their predicates."""
        path, text = f"<user {next(self._inputs)}>", block.removeprefix(CLAUSES)
        try:
            self.program.consult(path, text)
        finally:
            self.adopt(path, text)
        return [f"{it.key[0]}/{it.key[1]}" for it in self._database.own() if it.file == Path(path)]

    def adopt(self, path: str, text: str) -> None:
        """Take what a file has defined as defined at the prompt."""
        self._typed.add(Path(path))
        self.adopt_declarations(text)

    def adopt_declarations(self, text: str) -> None:
        reader = Reader(text, self._database.syntax, lambda: Cell(0), "")
        while reader.has_more():
            with suppress(PrologError):
                directive = match(reader.read(), ":-", 1)
                if directive and parts(directive[0])[0] in _DECLARATIONS:
                    self._declarations[f"{text[reader.start : reader.end]}\n"] = None

    def files_named(self, text: str) -> list[str] | None:
        """The files that a query such as `[family].` loads; none for `make.`; else None."""
        goal = _read(text, self._database.syntax)
        name, args = parts(goal)
        if (name, len(args)) in ((":-", 2), ("-->", 2)):
            raise PuzzleError(f"that is a clause. Enter {CLAUSES} first, and a blank line last.")
        if name in ("consult", "ensure_loaded") and len(args) == 1:
            goal = args[0]
        elif not isinstance(goal, Pair):
            return [] if goal == "make" and not self._database.defined(("make", 0)) else None
        files = [*map(_plain, spine(goal)[0] if isinstance(goal, Pair) else [goal])]
        return files if all(isinstance(it, str) for it in files) else None

    def has(self, name: str) -> bool:
        """True if the libraries have a predicate of this name, of any likely arity."""
        return any(self._database.libraries.has((name, arity)) for arity in range(1, 8))

    def listing(self, name: str | None = None, arity: int | None = None) -> str:
        operators = self._database.syntax.operators
        found = (it for it in self._database.own(name) if arity in (None, it.key[1]))
        return "".join(predicate_text(it, operators) for it in found)

    def typed(self) -> Iterator[tuple[str, str]]:
        """The name and the clauses of each predicate that was defined at the prompt."""
        for it in self._database.own():
            if it.file in self._typed:
                yield f"{it.key[0]}/{it.key[1]}", self.listing(*it.key)

    @property
    def declarations(self) -> str:
        return "".join(self._declarations)

    def end_line(self) -> None:
        """Finish a line that the program has begun."""
        self.output.write("\n" * bool(self.output.column))


def _plain(term: Term) -> Any:
    """Python has one kind of text."""
    return term.text if isinstance(term, String) else term
