"""Commands that read and write files."""

import os
import re
import shlex
import subprocess
import sys
import textwrap

from relational import export
from relational.cli import saving
from relational.cli.alarm import limited
from relational.cli.commands.export import FORMATS
from relational.cli.relations import is_program
from relational.cli.repl.commands import guide
from relational.cli.repl.commands.common import path_in, report
from relational.cli.repl.commands.registry import command
from relational.cli.repl.printing import WIDTH, lines
from relational.cli.repl.queries import search
from relational.cli.repl.session import Session
from relational.cli.repl.state.workspace import SAVED, Workspace
from relational.puzzle import PuzzleError
from relational.puzzle.errors import cite, did_you_mean
from relational.reading import bundled


@command("load FILE", "load a puzzle, or the relations in a .py or .pl file")
def _load(session: Session, text: str) -> None:
    path = path_in(text)
    if not os.path.exists(path) and path not in bundled():
        path = next(filter(os.path.isfile, (path.removesuffix("."), f"{path}.pl")), path)
    if is_program(path):
        session.load(path, session.workspace.load_relations)
        return
    with limited(session.timeout):
        puzzle = session.workspace.read(path)
    session.workspace.change(puzzle, f"load {path}")
    report(session, [f"Loaded {guide.summary(puzzle, path)}", *guide.notes(puzzle)])


@command("reload", "load the .py and .pl files again")
def _reload(session: Session, _: str) -> None:
    workspace = session.workspace
    if not workspace.files:
        raise PuzzleError("there is no file of relations to reload. Use `load FILE.py` first.")
    for path in list(workspace.files):
        session.load(path, workspace.load_relations)


@command("edit NAME", "open a loaded file, or that of a predicate, in $EDITOR, and reload it")
def _edit(session: Session, text: str) -> None:
    workspace, name = session.workspace, path_in(re.sub(r"(?:/\d+)?\.?$", "", text))
    homes = [path for path, defined in workspace.files.items() if name in defined]
    places = (*homes, workspace.prolog.file_of(name) or "", name, f"{name}.pl")
    if not (path := next(filter(os.path.isfile, map(str, places)), None)):
        raise PuzzleError(f"no file has {cite(name)}.")
    editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    if not (editor and sys.stdin.isatty()):
        raise PuzzleError("needs a terminal and $EDITOR. Edit it, then `reload`.", source=path)
    subprocess.run([*editor, os.path.abspath(path)], check=False)
    _load(session, path)


@command("pwd", "")
def _pwd(session: Session, _: str) -> None:
    print(lines(os.getcwd()))


@command("ls [FOLDER]", "list the files here; `pwd` says where that is")
def _ls(session: Session, text: str) -> None:
    found = os.scandir(path_in(text) or ".")
    names = (f"{file.name}/" if file.is_dir() else file.name for file in found)
    print(lines(textwrap.fill("  ".join(sorted(n for n in names if n[0] != ".")), WIDTH)))


@command("save FILE", "save the puzzle, or to .py or .pl what you have defined here")
def _save(session: Session, text: str) -> None:
    path, puzzle = path_in(text), session.workspace.puzzle
    if is_program(path):
        _save_definitions(session.workspace, path)
        return
    is_json = path.lower().endswith((".json", ".jsonl", ".ndjson"))
    saved = export.to_json(puzzle) if is_json else export.to_text(puzzle)
    backup = None if session.workspace.may_write(path, saved) else saving.free_name(path)
    session.workspace.write(path, saved, backup)
    print(lines(f"Saved {path}" + (f". What it held is in {backup}" if backup else "")))


def _save_definitions(workspace: Workspace, path: str) -> None:
    clauses = dict(workspace.prolog.typed())
    saved = {".py": workspace.definitions.saved, ".pl": list(clauses)}
    suffix, other = (".py", ".pl") if path.lower().endswith(".py") else (".pl", ".py")
    rest = [f"Save {', '.join(saved[other])} to a {other} file."] if saved[other] else []
    if not saved[suffix]:
        cause = f"a {suffix} file is for relations, and none of its kind has been defined here."
        advice = rest[0] if rest else "Save the puzzle to .txt or .json."
        raise PuzzleError(f"{cause} {advice}", source=path)
    if suffix == ".py":
        text = f"# {SAVED}\n{workspace.definitions.text()}"
    else:
        text = f"% {SAVED}\n{workspace.prolog.declarations}\n{''.join(clauses.values())}"
    if not workspace.may_write(path, text):
        advice = "Load it first, or choose" if saving.marked_text(path, SAVED) else "Choose"
        raise PuzzleError(f"has code that would be lost. {advice} another name.", source=path)
    workspace.write(path, text)
    print(lines("\n# ".join([f"Saved {path}: {', '.join(saved[suffix])}", *rest])))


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
        goal, shown = search.goal_and_shown(session.one_query(what, "export"), workspace)
        answer = next(iter(shown.values())) if len(shown) == 1 else tuple(shown.values())
        with limited(session.timeout), workspace.goals.stated(goal) as stated:
            program = export.query_to_prolog(answer, stated)
    if not target:
        print(lines(program.rstrip("\n")))
        return
    if os.path.abspath(path := path_in(target[1])) in workspace.files:
        raise PuzzleError("is loaded, and would be lost. Choose another name.", source=path)
    if not workspace.may_write(path, program):
        raise PuzzleError("exists, and would be lost. Choose another name.", source=path)
    workspace.write(path, program)
    print(lines(f"Saved {path}"))
