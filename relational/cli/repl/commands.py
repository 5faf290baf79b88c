"""The commands. Each is a function of the session and of the rest of its line."""

import os
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from time import perf_counter

from relational.cli.alarm import limited
from relational.cli.repl import guide
from relational.cli.repl.answers import lines
from relational.cli.repl.saving import write_whole
from relational.cli.repl.session import Command, Quit, Session
from relational.cli.repl.syntax import unquoted
from relational.cli.repl.workspace import Workspace
from relational.export import to_json, to_text
from relational.puzzle import Clue, ParsedClue, Puzzle, PuzzleError, display
from relational.reading import Record

Action = Callable[[Session, str], None]

COMMANDS: dict[str, Command] = {}

_STATUS = {"unique": "one solution", "multiple": "several solutions", "none": "no solution"}
# Commas part facts, except in quotes, in brackets and in numbers.
_FACT = re.compile(r'(?:"(?:[^"\\]|\\.)*"|\([^)]*\)|,(?=\d{3})|[^,;])+')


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
        puzzle = puzzle.with_clues(Clue(text, text.removesuffix(".")))
    except PuzzleError:
        if re.search(r"[=<>]|\w\(", text):
            raise
        if len(clues := _read_english(text, session.workspace).clues) != 1:
            raise PuzzleError("add takes one clue, and no question.") from None
        puzzle = puzzle.with_clues(Clue(text, clues[0].notation))
    session.workspace.change(puzzle, f"add {text}")
    _report(session, [f"Added {_with_reading(puzzle.clues[-1])}"])


def _read_english(text: str, workspace: Workspace) -> Puzzle:
    """The sentence is read alone: beside the clues, a doubt would be settled to suit them."""
    record = Record({"categories": dict(workspace.puzzle.categories), "clues": [text]}, "")
    try:
        return record.puzzle(left_of=workspace.left_of)
    except PuzzleError as error:
        raise PuzzleError(re.sub(r"^clue 1\b", "the clue", error.message)) from None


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
        print(repr(session.workspace.puzzle.solve()))


@command("forced", "show the cells that are the same in every solution")
def _forced(session: Session, _: str) -> None:
    _solve(session, "")


@command("count", "count the solutions")
def _count(session: Session, _: str) -> None:
    with limited(session.timeout):
        count = session.workspace.puzzle.count()
    # Python refuses to print an int of more than 4,300 digits, but not a Decimal.
    print(f"{Decimal(count):,} solution{'s' * (count != 1)}")


@command("ask QUESTION", "turn a question in English into a query, and run it")
def _ask(session: Session, text: str) -> None:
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
        print(repr(session.workspace.puzzle.explain()))


@command("why VALUE", "show only the steps that place this value")
def _why(session: Session, value: str) -> None:
    with limited(session.timeout):
        print(repr(session.workspace.puzzle.explain(why=value.removesuffix("?"))))


@command("hint [FACT, ...]", "show the next step after earlier hints and your own facts")
def _hint(session: Session, text: str) -> None:
    workspace = session.workspace
    known = [*workspace.hinted, *(unquoted(fact.strip()) for fact in _FACT.findall(text))]
    with limited(session.timeout):
        hint = workspace.puzzle.hint(known=known)
    print(repr(hint))
    spell = workspace.puzzle.notation.spell
    workspace.hinted = [fact for fact in known if fact not in hint.mistakes] + [
        f"{spell(category, value)} {'=' if holds else '!='} {house}"
        for step in hint.steps
        for category, value, house, holds in step.concludes
    ]


@command("load FILE", "load a puzzle, or the relations in a .py file")
def _load(session: Session, text: str) -> None:
    if (path := _path(text)).lower().endswith(".py"):
        _load_relations(session, path)
        return
    puzzle = session.workspace.read(path)
    session.workspace.change(puzzle, f"load {path}")
    _report(session, [f"Loaded {guide.summary(puzzle, path)}", *guide.notes(puzzle)])


@command("reload", "run the loaded .py files again")
def _reload(session: Session, _: str) -> None:
    if not session.workspace.files:
        raise PuzzleError("there is no file of relations to reload. Use `load FILE.py` first.")
    for path in list(session.workspace.files):
        _load_relations(session, path)


def _load_relations(session: Session, path: str) -> None:
    names = ", ".join(session.workspace.load_relations(path)) or "no relations"
    print(display.text([[f"Loaded {os.path.basename(path)}: {names}"]]))


@command("save FILE", "save the puzzle as text, or to a .json file as JSON")
def _save(session: Session, text: str) -> None:
    path, puzzle = _path(text), session.workspace.puzzle
    if path.lower().endswith(".py"):
        raise PuzzleError("a .py file is for relations. Save to .txt or .json.", source=path)
    is_json = path.lower().endswith((".json", ".jsonl", ".ndjson"))
    write_whole(path, to_json(puzzle) if is_json else to_text(puzzle))
    print(display.text([[f"Saved {path}"]]))


@command("trace QUERY", "run a query, showing each call, answer and failure")
def _trace(session: Session, text: str) -> None:
    queries = session.run_python(text)
    if (query := next(queries, None)) is None or next(queries, None):
        raise PuzzleError("trace takes one query, as in `trace membero(X, (1, 2))`.")
    session.start(query, is_traced=True)
    session.resume()


@command("time QUERY", "run a query, or any other line, and show how long it took")
def _time(session: Session, text: str) -> None:
    start, work = perf_counter(), ""
    if session.is_python(text):
        for query in session.run_python(text):
            stats = session.start(query).stats
            session.resume(asks=False)
            work = f"; steps: {stats.steps:,}, calls: {stats.calls:,}, failures: {stats.failures:,}"
    else:
        session.run(text)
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
