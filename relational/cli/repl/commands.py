"""The commands. Each is a function of the session and of the rest of its line."""

import os
import re
import shlex
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from inspect import getsource, isfunction
from time import perf_counter
from typing import Any, NoReturn

from relational import export
from relational.cli import statements
from relational.cli.alarm import limited
from relational.cli.export import FORMATS
from relational.cli.repl import clues, guide, saving, searches
from relational.cli.repl.answers import lines
from relational.cli.repl.session import Command, Quit, Session
from relational.cli.repl.syntax import unquoted
from relational.cli.repl.workspace import PROLOG_SUFFIXES, Workspace, makes_goals
from relational.cli.terminal import formatted
from relational.logic import Relation, Rule
from relational.puzzle import Clue, ParsedClue, Puzzle, PuzzleError, display, names
from relational.puzzle.errors import cite, did_you_mean
from relational.puzzle.formula import Not
from relational.reading import Record

Action = Callable[[Session, str], None]

COMMANDS: dict[str, Command] = {}

_STATUS = {"unique": "one solution", "multiple": "several solutions", "none": "no solution"}
# By whether a statement is true in some solution, and false in some.
_VERDICTS = {
    (True, False): "Yes.",
    (False, True): "No.",
    (True, True): "In some solutions, but not in all.",
    (False, False): "The puzzle has no solution.",
}
# Commas part facts, except in quotes, in brackets and in numbers.
_FACT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|\([^)]*\)|,(?=\d{3})|[^,;])+')
_NOT = re.compile(r"(?i)(?:not|(?:is|are|does|do|ca)n['’]t|cannot)\b *")


def command(usage: str, summary: str) -> Callable[[Action], Action]:
    """Register a command under the first word of its `usage`."""

    def register(action: Action) -> Action:
        COMMANDS[usage.split()[0]] = Command(usage, summary, action)
        return action

    return register


@command("clues", "list the categories, clues and questions")
def _clues(session: Session, _: str) -> None:
    print(repr(session.workspace.puzzle))


@command("add CLUE", "add a clue, in the notation or in English")
def _add(session: Session, text: str) -> None:
    puzzle, text = session.workspace.puzzle, unquoted(text)
    try:
        stated = _statement(session, text) if clues.IS_GOAL(text) else None
        puzzle = puzzle.with_clues(stated or Clue(text, text.removesuffix(".")))
    except PuzzleError:
        if re.search(r"[=<>]|\w\(", text):
            raise
        if len(found := _read_english(text, session.workspace).clues) != 1:
            raise PuzzleError("add takes one clue, and no question.") from None
        puzzle = puzzle.with_clues(Clue(text, found[0].notation))
    session.workspace.change(puzzle, f"add {text}")
    _report(session, [f"Added {_with_reading(puzzle.clues[-1])}"])


def _read_english(text: str, workspace: Workspace) -> Puzzle:
    """The sentence is read alone: beside the clues, a doubt would be settled to suit them."""
    record = Record({"categories": dict(workspace.puzzle.categories), "clues": [text]}, "")
    try:
        return record.puzzle(left_of=workspace.left_of)
    except PuzzleError as error:
        raise PuzzleError(re.sub(r"^clue 1\b", "the clue", error.message)) from None


def _statement(session: Session, text: str) -> str | Clue:
    """A value's name, or a statement in the notation, in English or as a goal."""
    workspace = session.workspace
    if clues.IS_GOAL(text):
        query = session.one_query(text.removesuffix("."), "a clue")
        return Clue(text, clues.notation(query, workspace))
    return statements.read(text, workspace.puzzle, workspace.left_of)


def _supposing(session: Session, text: str) -> Puzzle:
    """The puzzle, with a statement for its last clue."""
    try:
        return session.workspace.puzzle.with_clues(_statement(session, text))
    except PuzzleError as error:
        raise PuzzleError(
            re.sub(r"^clue \d+", cite(text).replace("\\", ""), error.message)
        ) from None


def _with_reading(clue: ParsedClue) -> str:
    return str(clue) if clue.notation in clue.text else f"{clue}  # {clue.notation}"


@command("drop NUMBER...", "drop the clues of these numbers")
def _drop(session: Session, text: str) -> None:
    words = text.removesuffix(".").replace(",", " ").split()
    if not words or not all(word.isdecimal() and len(word) < 10 for word in words):
        raise PuzzleError("drop takes the numbers of clues, as in `drop 3 7`. `clues` lists them.")
    puzzle, numbers = session.workspace.puzzle, set(map(int, words))
    session.workspace.change(puzzle.without(*numbers), f"drop {' '.join(words)}")
    _report(session, [f"Dropped {clue}" for clue in puzzle.clues if clue.number in numbers])


@command("undo", "take back the last add, drop or load")
def _undo(session: Session, _: str) -> None:
    _report(session, [f"Undone: {session.workspace.undo()}"])


@command("solve", "show the solution, what is forced, or the clues that clash")
def _solve(session: Session, _: str) -> None:
    with limited(session.timeout):
        print(formatted(session.workspace.puzzle.solve().blocks()))


@command("forced", "show the cells that are the same in every solution")
def _forced(session: Session, _: str) -> None:
    _solve(session, "")


@command("count [QUERY]", "count the solutions, those that fit a clue, or answers")
def _count(session: Session, text: str) -> None:
    is_notation = "(" not in text and names.HAS_OPERATOR(text) and not text.endswith(".")
    if text and not (
        is_notation or statements.is_about(text.rstrip(".?"), session.workspace.puzzle)
    ):
        found = None
        for search in session.searches(text):
            found = search.count(session.timeout)
            session.remark(search)
            print(f"{found:,} answer{'s' * (found != 1)}")
        if found is None:
            raise PuzzleError("count takes a query, a clue, or nothing.")
        return
    with limited(session.timeout):
        count = (_supposing(session, text) if text else session.workspace.puzzle).count()
    # Python refuses to print an int of more than 4,300 digits, but not a Decimal.
    print(f"{Decimal(count):,} solution{'s' * (count != 1)}")


@command("ask QUESTION", "answer a question in English")
def _ask(session: Session, text: str) -> None:
    if statements.ASKS.match(text):
        with limited(session.timeout):
            formula = _supposing(session, text).clues[-1].formula
            model = session.workspace.puzzle.model()
            print(_VERDICTS[model.allows(formula), model.allows(Not(formula))])
        return
    if not (questions := _read_english(unquoted(text), session.workspace).questions):
        raise PuzzleError(f"that is no question. Try: {guide.example(session.workspace.puzzle)[0]}")
    for question in questions:
        if question.options:  # No one `house` query asks for a neighbour.
            with limited(session.timeout):
                result = session.workspace.puzzle.with_questions(question).solve()
                print(display.text([result.answer_lines()]))
            continue
        query = guide.query_for(question, session.workspace.puzzle)
        print(lines(f"# {query}"))
        session.run(query)


@command("explain", "solve the puzzle step by step")
def _explain(session: Session, _: str) -> None:
    with limited(session.timeout):
        print(formatted(session.workspace.puzzle.explain().blocks()))


@command("why [not] WHAT", "show the steps that place a value, or settle a statement")
def _why(session: Session, text: str) -> None:
    puzzle, text = session.workspace.puzzle, text.removesuffix("?").strip()
    denied = None if puzzle.grid.find(text) else _NOT.match(text)
    if not (text := text[denied.end() :] if denied else text):
        raise PuzzleError("write `why VALUE`, `why STATEMENT` or `why not VALUE PLACE`.")
    request = _statement(session, text)
    if denied and isinstance(request, str) and puzzle.grid.find(request):
        raise PuzzleError(f"say where {request} is not, or with what: `why not {request} 1`.")
    with limited(session.timeout):
        print(formatted(replace(puzzle.explain(why=request), mistakes=()).blocks()))


@command("hint [FACT, ...]", "show the next step after earlier hints and your own facts")
def _hint(session: Session, text: str) -> None:
    workspace = session.workspace
    facts = [text] if clues.IS_GOAL(text) else _FACT.findall(text)
    known = [*workspace.hinted, *(_statement(session, unquoted(it.strip())) for it in facts)]
    with limited(session.timeout):
        hint = workspace.puzzle.hint(known=known)
    print(repr(hint))
    spell = workspace.puzzle.notation.spell
    sound = [it for it in known if (it.text if isinstance(it, Clue) else it) not in hint.mistakes]
    workspace.hinted = sound + [
        f"{spell(category, value)} {'=' if holds else '!='} {house}"
        for step in hint.steps
        for category, value, house, holds in step.concludes
    ]


@command("load FILE", "load a puzzle, or the relations in a .py or .pl file")
def _load(session: Session, text: str) -> None:
    if (path := _path(text)).lower().endswith((".py", *PROLOG_SUFFIXES)):
        session.load(path, session.workspace.load_relations)
        return
    puzzle = session.workspace.read(path)
    session.workspace.change(puzzle, f"load {path}")
    _report(session, [f"Loaded {guide.summary(puzzle, path)}", *guide.notes(puzzle)])


@command("reload", "load the .py and .pl files again")
def _reload(session: Session, _: str) -> None:
    workspace = session.workspace
    if not workspace.files:
        raise PuzzleError("there is no file of relations to reload. Use `load FILE.py` first.")
    for path in list(workspace.files):
        session.load(path, workspace.load_relations)


@command("save FILE", "save the puzzle, or to .py or .pl what you have defined here")
def _save(session: Session, text: str) -> None:
    path, puzzle = _path(text), session.workspace.puzzle
    if path.lower().endswith((".py", *PROLOG_SUFFIXES)):
        _save_definitions(session.workspace, path)
        return
    is_json = path.lower().endswith((".json", ".jsonl", ".ndjson"))
    saving.write_whole(path, export.to_json(puzzle) if is_json else export.to_text(puzzle))
    print(display.text([[f"Saved {path}"]]))


def _save_definitions(workspace: Workspace, path: str) -> None:
    clauses = dict(workspace.prolog.typed())
    saved = {".py": workspace.definitions.saved, ".pl": list(clauses)}
    suffix, other = (".py", ".pl") if path.lower().endswith(".py") else (".pl", ".py")
    rest = [f"Save {', '.join(saved[other])} to a {other} file."] if saved[other] else []
    if not saved[suffix]:
        cause = f"a {suffix} file is for relations, and none of its kind has been defined here."
        advice = rest[0] if rest else "Save the puzzle to .txt or .json."
        raise PuzzleError(f"{cause} {advice}", source=path)
    if os.path.lexists(path) and os.path.realpath(path) not in workspace.own_files:
        advice = "Load it first, or choose" if saving.saved_text(path) else "Choose"
        raise PuzzleError(f"has code that would be lost. {advice} another name.", source=path)
    if suffix == ".py":
        text = f"# {saving.HEADING}{workspace.definitions.text()}"
    else:
        text = f"% {saving.HEADING}{workspace.prolog.declarations}\n{''.join(clauses.values())}"
    saving.write_whole(path, text)
    workspace.own_files.add(os.path.realpath(path))
    print(
        display.text([[f"Saved {path}: {', '.join(saved[suffix])}", *(f"# {it}" for it in rest)]])
    )


@command("listing [NAME]", "show a relation, or all of yours, as clauses")
def _listing(session: Session, text: str) -> None:
    workspace, text = session.workspace, unquoted(text.removesuffix("."))
    rules = {k: it for k, it in workspace.names.items() if it is not workspace.predicates.get(k)}
    if not text:
        own = (k for k, it in rules.items() if isinstance(it, Relation) or k in workspace.rules)
        found = [*(_clauses(it, rules[it]) for it in own), workspace.prolog.listing()]
        advice = "You have defined no relations. `listing membero` shows one of the library's."
        print(lines("\n\n".join(it.rstrip() for it in found).strip() or advice))
        return
    name, arity = re.findall(r"(?s)^(.+?)(?:/(\d{1,9}))?$", text)[0]
    thing, clauses = rules.get(name), workspace.prolog.listing(name, int(arity) if arity else None)
    if isinstance(thing, Rule | Relation) or isfunction(thing):
        if not clauses and thing in (workspace.words.house, workspace.words.solution):
            raise PuzzleError(f"{name} asks the puzzle's solver. `export` shows it as clauses.")
        if not clauses or thing is not workspace.library.get(name):
            clauses += _clauses(name, thing)
    if not clauses:
        known = [k for k, it in workspace.names.items() if makes_goals(it) and k != name]
        hint = did_you_mean(name, known, "`help` lists the relations.")
        raise PuzzleError(f"there are no clauses for {cite(text)}. {hint}")
    print(lines(clauses.rstrip()))


def _clauses(name: str, relation: Any) -> str:
    """A function that has no clauses is shown as it was written."""
    try:
        return export.relation_to_prolog(relation, name)
    except export.ExportError as error:
        with suppress(OSError, TypeError):
            return f"% {error}\n{getsource(relation)}"
        return f"% {error}"


@command("export [WHAT]", "show the puzzle in a format, or a query as Prolog; `to FILE`")
def _export(session: Session, text: str) -> None:
    workspace = session.workspace
    target = re.search(r"(?:^|\s)to\s+([^()]+|\".*\")$", text)
    what = text[: target.start()] if target else text
    if (form := what.strip().removeprefix("--to ").removesuffix(".") or "prolog") in FORMATS:
        with limited(session.timeout):
            program = getattr(export, f"to_{form}")(workspace.puzzle)
    elif form.isidentifier() and form not in workspace.names:
        hint = did_you_mean(form, FORMATS, f"There are {', '.join(FORMATS)}.")
        raise PuzzleError(f"there is no format {cite(form)}. {hint}")
    else:
        goal, shown = searches.posed(session.one_query(what, "export"), workspace)
        answer = next(iter(shown.values())) if len(shown) == 1 else tuple(shown.values())
        with limited(session.timeout), workspace.words.stated(goal) as stated:
            program = export.query_to_prolog(answer, stated)
    if not target:
        print(lines(program.rstrip("\n")))
        return
    if os.path.abspath(path := _path(target[1])) in workspace.files:
        raise PuzzleError("is loaded, and would be lost. Choose another name.", source=path)
    saving.write_whole(path, program)
    print(display.text([[f"Saved {path}"]]))


@command("compare [OPTIONS]", "solve the puzzle with other engines too, such as SWI-Prolog")
def _compare(session: Session, text: str) -> None:
    from relational.cli import compare

    class Parser(ArgumentParser):
        def error(self, message: str) -> NoReturn:
            raise PuzzleError(f"compare: {message}. See `compare --help`.")

    parser = Parser("compare")
    compare.add_options(parser)
    try:
        words = shlex.split(text.removesuffix("."))
    except ValueError as error:
        parser.error(str(error).lower())
    with suppress(SystemExit):  # After --help.
        compare.report(session.workspace.puzzle, parser.parse_args(words), sys.stdout.write)


@command("trace QUERY", "run a query, showing each call, answer and failure")
def _trace(session: Session, text: str) -> None:
    query = session.one_query(text, "trace")
    session.search = searches.PythonSearch(query, session.workspace, is_traced=True)
    session.resume()


@command("time QUERY", "run a query, or any other line, and show how long it took")
def _time(session: Session, text: str) -> None:
    start, work = perf_counter(), ""
    if session.invocation(text):
        session.run(text)
    else:
        for search in session.searches(text):
            session.search = search
            session.resume(asks=False)
            work = f"; {search.work}"
    print(f"# {(perf_counter() - start) * 1000:,.1f} ms{work}")


@command("help [NAME]", "show this, or describe a command or a relation")
def _help(session: Session, topic: str) -> None:
    if topic:
        print(lines(guide.about(unquoted(topic), session.workspace, COMMANDS)))
    else:
        print(lines(guide.overview(session.workspace, COMMANDS)))


@command("halt", "")
@command("quit", "")
@command("exit", "leave; so do quit and Ctrl-D")
def _exit(session: Session, _: str) -> None:
    raise Quit


def _path(text: str) -> str:
    return os.path.expanduser(unquoted(text))


def _report(session: Session, done: Iterable[str]) -> None:
    """Say what has changed, and only then solve, since that may be slow."""
    print(display.text([list(done)]), flush=True)
    with limited(session.timeout):
        print(f"The puzzle has {_STATUS[session.workspace.puzzle.solve().status]}.")
