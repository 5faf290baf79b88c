"""An answer to a query, as a top level shows it and as Python values."""

from dataclasses import replace
from itertools import count
from math import isfinite
from typing import TYPE_CHECKING, Any

from relational.kernel import Cell, Nil, Pair, Struct, cells, make_list, spine
from relational.prolog.cycles import untied
from relational.prolog.syntax.writer import Writer, variable_name
from relational.prolog.terms import String, parts

if TYPE_CHECKING:
    from relational.engine.proofs import Proof


class Answer:
    """The values of a query's variables, and the goals that still wait. It shares no bound cell."""

    # Why it holds, if that was asked.
    proof: "Proof | None" = None

    def __init__(self, variables: dict[str, Cell], goals: list[object], writer: Writer) -> None:
        shown = {name: cell for name, cell in variables.items() if not name.startswith("_")}
        whole, knots = untied(Struct("", [make_list(goals), *shown.values()]))
        waiting, *values = parts(whole)[1]
        self.goals = spine(waiting)[0]
        self.bindings = dict(zip(shown, values, strict=True))
        self.names = {term: name for name, term in self.bindings.items() if isinstance(term, Cell)}
        for number, (knot, value) in enumerate(knots.items(), 1):
            self.bindings[self.names.setdefault(knot, f"_S{number}")] = value
        letters = (f"_{variable_name(number)}" for number in count())
        for cell in cells(Struct("", [*self.bindings.values(), waiting])):
            if cell not in self.names:
                self.names[cell] = next(letters)
        self._writer = replace(writer, comma=", ", names=self.names)

    def __str__(self) -> str:
        lines = [f"{name} = {text}" for name, text in self.texts().items()]
        return ",\n".join([*lines, *self.goal_texts()]) or "true"

    def texts(self) -> dict[str, str]:
        """The value of each variable that has one."""
        return {
            name: self._writer.text(value, 699, is_operand=True)
            for name, value in self.bindings.items()
            if not (isinstance(value, Cell) and self.names[value] == name)
        }

    def goal_texts(self) -> list[str]:
        return [self._writer.text(goal, 999) for goal in self.goals]

    def values(self) -> dict[str, Any]:
        """Atoms and strings are `str`, and lists are `list`."""
        # These are slow to import, and a top level has no need of them.
        from unification import var

        from relational.engine.terms.values import Structure

        done: list[Any] = []
        # A tuple stands below the parts of a term: its name (None for a list) and their number.
        stack: list[Any] = list(self.bindings.values())[::-1]
        while stack:
            term = stack.pop()
            if isinstance(term, tuple):
                start = len(done) - term[1]
                args = done[start:]
                done[start:] = [args if term[0] is None else Structure(term[0], tuple(args))]
            elif isinstance(term, (Pair, Nil)):
                items, end = spine(term)
                is_list = isinstance(end, Nil)
                stack += [(None, len(items))] if is_list else [*[("[|]", 2)] * len(items), end]
                stack += reversed(items)
            elif isinstance(term, Struct):
                name = "[]" if isinstance(term.name, Nil) else term.name
                stack += [(name, len(term.args)), *reversed(term.args)]
            elif isinstance(term, Cell):
                done.append(var(self.names[term]))
            else:
                done.append(term.text if isinstance(term, String) else term)
        return dict(zip(self.bindings, done, strict=True))

    def as_dict(self) -> dict[str, Any]:
        return self.values() | ({"$constraints": self.goal_texts()} if self.goals else {})

    def json(self) -> str:
        """One line. It is written here because the `json` module recurses on nested values."""
        import json

        from relational.engine.terms.values import Structure
        from relational.engine.terms.variables import is_var
        from relational.engine.trees import rows

        whole = self.as_dict()
        if self.proof:
            found = rows([self.proof], fold=False)
            whole["$proof"] = [{"depth": row.depth, "goal": row.label} for row in found]
        pieces: list[str] = []
        # A tuple holds text that is ready.
        stack: list[Any] = [whole]
        while stack:
            match value := stack.pop():
                case tuple():
                    pieces.append(value[0])
                case Structure(name, args):
                    stack.append({"functor": name, "args": list(args)})
                case _ if is_var(value):
                    stack.append({"variable": value.token})
                case dict():
                    stack += _bracketed("{}", [[key, (": ",), value[key]] for key in value])
                case list():
                    stack += _bracketed("[]", [[item] for item in value])
                case _ if isinstance(value, int) or (isinstance(value, float) and isfinite(value)):
                    pieces.append(self._writer.text(value))
                case _:
                    text = value if isinstance(value, str) else self._writer.text(value)
                    pieces.append(json.dumps(text))
        return "".join(pieces)


def _bracketed(brackets: str, entries: list[list[Any]]) -> list[Any]:
    """The entries with commas between them, last first."""
    inside = [part for entry in entries for part in [(", ",), *entry]][1:]
    return [(brackets[1],), *reversed(inside), (brackets[0],)]
