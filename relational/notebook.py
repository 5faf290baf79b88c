"""The cell magics `%%prolog` and `%%puzzle`, for IPython and Jupyter."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, magics_class
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring
from IPython.display import display

from relational.engine.control import Clock, TimeLimitError
from relational.logic import Relation
from relational.logic.goals.relations import Rule
from relational.prolog.errors import PrologError
from relational.prolog.program import Output, Program, standard
from relational.puzzle import PuzzleError
from relational.reading import parse

# A cell cannot ask whether to go on, so it stops at about a screen of answers.
_ANSWERS = 20


class _Relations(Mapping[str, Any]):
    """The relations that a notebook has defined by now."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace

    def __getitem__(self, name: str) -> Any:
        if not isinstance(value := self._namespace[name], Rule | Relation):
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return (name for name in list(self._namespace) if name[:1] != "_" and name in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@magics_class
class RelationalMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._namespace: dict[str, Any] = shell.user_ns
        self._programs: dict[str, Program] = {}
        self._output = standard("stdout")
        self._cells: dict[object, str] = {}

    @magic_arguments()
    @argument("name", nargs="?", help="a variable in which to keep the puzzle")
    @argument("--explain", action="store_true", help="solve it step by step")
    @argument("--left-of", choices=["adjacent", "anywhere"], help='what a bare "left of" means')
    @argument("--timeout", type=float, metavar="SECONDS", help="give up after this long")
    @cell_magic
    def puzzle(self, line: str, cell: str) -> object:
        """Solve the puzzle in the cell, which is written as a file would be."""
        options = self._options(self.puzzle, line)
        relations = {
            name: rule for name, rule in _Relations(self._namespace).items() if f"{name}(" in cell
        }
        try:
            # The magic is the cell's first line.
            puzzle = parse(f"\n{cell}", relations=relations, left_of=options.left_of, source="cell")
            if options.name:
                self._namespace[options.name] = puzzle
            return (puzzle.explain if options.explain else puzzle.solve)(timeout=options.timeout)
        except (PuzzleError, TimeLimitError) as error:
            raise UsageError(str(error)) from None

    @magic_arguments()
    @argument("name", nargs="?", help="the program, and the variable that it is kept in")
    @argument("--why", action="store_true", help="show each answer's proof, or why there is none")
    @argument("--fair", action="store_true", help="search pure predicates fairly")
    @argument("--limit", type=int, default=_ANSWERS, metavar="N", help="answers shown; 0 for all")
    @argument("--timeout", type=float, metavar="SECONDS", help="give up after this long")
    @cell_magic
    def prolog(self, line: str, cell: str) -> None:
        """Load the clauses in the cell, and then show the answers of its `?-` queries."""
        options = self._options(self.prolog, line)
        program = self._program(options.name)
        queries: list[str] = []
        try:
            with Clock.checked(options.timeout).enforced():
                program.consult(self._file(cell), f"\n{cell}", queries.append)
                for query in queries:
                    print(query)
                    _answer(program, self._output, query, options)
        except (PrologError, TimeLimitError) as error:
            raise UsageError(str(error)) from None

    def _options(self, magic: Any, line: str) -> Namespace:
        options: Namespace = parse_argstring(magic, line)
        if options.name and not options.name.isidentifier():
            raise UsageError(f"{options.name!r} cannot be the name of a variable.")
        if getattr(options, "limit", 0) < 0 or not (options.timeout or 0) >= 0:
            raise UsageError("a limit must be a number from 0 up.")
        return options

    def _program(self, name: str | None) -> Program:
        if (key := name or "prolog") not in self._programs:
            self._programs[key] = Program(self._output, _warn, _Relations(self._namespace))
        # A variable that the user has not named here is never overwritten.
        if name or key not in self._namespace:
            self._namespace[key] = self._programs[key]
        return self._programs[key]

    def _file(self, cell: str) -> str:
        """The file that a cell counts as, so that running it again replaces what it defined."""
        request = getattr(self.shell, "parent_header", None) or {}
        key = request.get("metadata", {}).get("cellId", cell)
        return self._cells.setdefault(key, f"<cell {len(self._cells) + 1}>")


def _warn(message: str) -> None:
    print(message, file=sys.stderr)


def _answer(program: Program, output: Output, query: str, options: Namespace) -> None:
    def end_line() -> None:
        if output.column:
            output.write("\n")

    answers = program.answers(query, fair=options.fair, why=options.why)
    count = 0
    for count, answer in enumerate(islice(answers, options.limit or None), 1):  # noqa: B007
        end_line()
        print(answer)
        if answer.proof:
            display(answer.proof)
    end_line()
    if not count:
        print("false")
        if options.why and (failure := program.why_not(query)):
            display(failure)
    elif count == options.limit:
        print(f"... stopped after {count}. --limit 0 shows all.")
