"""The banner and the help, with examples from the puzzle at hand."""

import builtins
import inspect
import json
import os
import re
import textwrap
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from relational.cli.repl.houses.goals import fields_of
from relational.cli.repl.printing import counted
from relational.cli.repl.session import Command
from relational.cli.repl.state.workspace import Workspace, makes_goals
from relational.escaping import harmless
from relational.logic.goals.relations import Rule
from relational.puzzle import Puzzle, PuzzleError, Question
from relational.puzzle.errors import cite, did_you_mean
from relational.puzzle.model.formula import Value

PROGRAM_BANNER = "End Prolog with a full stop; anything else is Python. Try `help`. Ctrl-D leaves."
_OVERVIEW = """\
An entry that ends with a full stop is Prolog: append(X, Y, [a, b]).
Any other is Python, and there a goal on its own is run as a query. In it, an
unbound capitalised name is a logic variable, and a comma is "and".

  {example}
  membero(X, (1, 2, 3)), num(X) > 1

A question about the puzzle may be English: {question}

After an answer, ; gives the next, * gives all, and Enter stops.

{commands}

If a variable of yours has a command's name, write the command as :count.
{relations}"""


def banner(puzzle: Puzzle, source: str) -> str:
    question, query = example(puzzle)
    lines = [
        summary(puzzle, source),
        *notes(puzzle),
        f"{question}  {query}",
        "Enter a query, Python or `help`. Tab completes, and Ctrl-D leaves.",
    ]
    return "\n".join(map(harmless, lines))


def summary(puzzle: Puzzle, source: str) -> str:
    title, clues = puzzle.title or os.path.basename(source), len(puzzle.clues)
    return f"{title}: {counted(clues, 'clue')} on {', '.join(puzzle.categories)}."


def notes(puzzle: Puzzle) -> list[str]:
    return [f"Note: {note}" for note in puzzle.notes]


def example(puzzle: Puzzle) -> tuple[str, str]:
    """The puzzle's first question, or one made up, and the query that asks it."""
    last = puzzle.grid.values[-1]
    simple = (q for q in puzzle.questions if q.is_read and not q.options)
    question = [*simple, Question(f"Where is {last.name}?", last)][0]
    return question.text, query_for(question, puzzle)


def query_for(question: Question, puzzle: Puzzle) -> str:
    text, subject, asks, *_ = question
    fields = fields_of(puzzle.grid)
    unknown = "Who" if text.lower().startswith("who") else "What"
    arguments = [f"{fields[asks]}={unknown}" if asks else "N"]
    if not isinstance(subject, Value):
        arguments.insert(0, str(subject))
    elif subject.category == asks:
        arguments = [f"N, {fields[asks]}={literal(subject.name)}"]
    else:
        arguments.append(f"{fields[subject.category]}={literal(subject.name)}")
    return f"house({', '.join(arguments)})"


def literal(text: str) -> str:
    """`text` as a Python string that is safe to show, in double quotes if it can be."""
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)


def overview(workspace: Workspace, commands: Mapping[str, Command]) -> str:
    relations = [name for name, value in workspace.names.items() if makes_goals(value)]
    return _OVERVIEW.format(
        question=example(workspace.puzzle)[0],
        example=example(workspace.puzzle)[1],
        commands="\n".join(
            f"  {usage:18}{summary}" for usage, summary, _ in commands.values() if summary
        ),
        relations=textwrap.fill(f"Relations: {', '.join(sorted(relations))}.", 79),
    )


def about(topic: str, workspace: Workspace, commands: Mapping[str, Command]) -> str:
    """A command's usage, or the signature and docstring of anything with a name."""
    if topic in commands and topic not in workspace.names:
        usage, summary, _ = commands[topic]
        return f"{usage}: {summary or 'see `help`'}"
    first, *attributes = topic.split(".")
    names = vars(builtins) | workspace.names
    if first not in names or first in workspace.predicates:
        name = topic.partition("/")[0]
        if clauses := workspace.prolog.listing(name):
            return clauses.rstrip()
        if clauses := workspace.prolog.library_listing(name):
            return "\n".join([*_descriptions().get(name, ()), clauses.rstrip()])
    if first not in names:
        hint = did_you_mean(first, [*names, *commands], "`help` lists what there is.")
        raise PuzzleError(f"nothing is called {cite(first)}. {hint}")
    thing = names[first]
    for attribute in attributes:
        thing = getattr(thing, attribute)
    documented = thing.function if isinstance(thing, Rule) else thing
    in_python = f"{topic}{signature(thing)}\n{inspect.getdoc(documented) or ''}".rstrip()
    return "\n".join(
        [in_python, *(f"In Prolog, {line}" for line in _descriptions().get(topic, ()))]
    )


def apropos(word: str, workspace: Workspace, commands: Mapping[str, Command]) -> str:
    """A line for each thing whose name or summary has `word` in it."""
    found = [f"{usage}: {summary}" for usage, summary, _ in commands.values() if summary]
    for name, thing in workspace.names.items():
        if makes_goals(thing):
            summary = (inspect.getdoc(getattr(thing, "function", None)) or "").partition("\n")[0]
            found.append(f"{name}{signature(thing)}: {summary}".removesuffix(": "))
    for name in workspace.prolog.library_names():
        found += _descriptions().get(name, [name])
    lines = [line for line in found if word.casefold() in line.casefold()]
    return "\n".join(lines) or f"Nothing has to do with {cite(word)}."


@cache
def _descriptions() -> dict[str, list[str]]:
    """A line for each of Prolog's common predicates, by name."""
    lines = Path(__file__).with_name("predicates.txt").read_text("utf-8").splitlines()
    found: dict[str, list[str]] = {}
    for line in lines:
        found.setdefault(re.split(r"[(:]", line)[0], []).append(line)
    return found


def signature(thing: object) -> str:
    """The parameters of a function without their types; nothing for any other value."""
    try:
        parameters = inspect.signature(thing).parameters.values()  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return ""
    return f"({', '.join(str(p.replace(annotation=p.empty)) for p in parameters)})"
