"""Of the plunit tests that SWI-Prolog passes, count those that pass here.

    python benchmarks/conformance.py [FILE ...]

With no file, it takes every file in the `FOLDERS` of Debian's package swi-prolog-test. A test
counts once, however many cases its `forall` has. The lines of the tests that fail here follow each
file's score. Every fifth file is held back: its score is shown, but not which tests fail.
"""

import contextlib
import io
import multiprocessing
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from relational.prolog.errors import PrologError
from relational.prolog.program import Program

SUITE = Path("/usr/lib/swi-prolog/test/Tests")
FOLDERS = ("attvar", "core", "library")
# The files on ISO's built-ins, text, waiting goals and the libraries that most programs use.
COMMON = """acyclic aggregate apply arith assoc attvar bags bips call call_residue_vars code_type
    copy_term coroutining db dcg dcg_high_order dif error exception format list lists occurs_check
    op option ordsets rbtrees read solution_sequences sort string subsumes term text unify
    varnumbers when write yall"""
SECONDS = 5
# Both systems' run_tests/1 succeed on a test that is blocked or was not loaded, but do not say so.
PASSED = re.compile(r"% (All \d+ tests|test|[1-9]\d* tests?) passed")


def numbered(text):
    """The text with each test named after its line, and the goal that runs it, by its line."""
    lines, goals, unit = text.splitlines(), {}, None
    for number, line in enumerate(lines, 1):
        if begins := re.match(r":-\s*begin_tests\(\s*(\w+|'.*?')", line):
            unit = begins[1]
        elif name := re.match(r"""test\(('.*?'|".*?"|[^,)]+)""", line):
            lines[number - 1] = f"test({number}{line[name.end() :]}"
            goals[number] = f"run_tests(({unit}):{number})"
    return "\n".join(lines) + "\n", goals


def passes_in_swipl(file, goals):
    attempt = "catch(call_with_time_limit({}, {}), _, fail) -> true ; write(user_error, no)."
    mark = "format(user_error, '~n<end>~n', [])."
    script = "".join(f"{attempt.format(SECONDS, goal)}\n{mark}\n" for goal in goals.values())
    run = "repeat, read(Goal), ( Goal == end_of_file -> halt ; once(Goal), fail )"
    command = ["swipl", "-f", "none", "-g", run, file]
    try:
        report = subprocess.run(command, input=script.encode(), capture_output=True, timeout=60)
    except subprocess.TimeoutExpired as stuck:  # After an alarm, SWI-Prolog may hang as it halts.
        report = stuck
    reports = zip(goals, report.stderr.decode(errors="replace").split("\n<end>\n"), strict=False)
    return [line for line, text in reports if PASSED.search(text) and not text.endswith("no")]


def loaded(file):
    """The program, without any clause or directive that stops it from loading."""
    while True:
        program = Program(warn=lambda message: None)
        try:
            program.consult(file)
        except PrologError as problem:
            lines = file.read_text().splitlines(keepends=True)
            first = last = int(re.search(r"\.pl:(\d+)", str(problem))[1]) - 1
            while lines[first][0].isspace():
                first -= 1
            while not re.search(r"\.\s*(%.*)?$", lines[last]):
                last += 1
            lines[first : last + 1] = ["\n"] * (last + 1 - first)
            file.write_text("".join(lines))
        else:
            return program


def run_here(program, goal):
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    report = io.StringIO()
    with contextlib.redirect_stderr(report), contextlib.redirect_stdout(io.StringIO()):
        try:
            holds = list(program.query(goal))
        except PrologError:
            holds = False
    sys.exit(not (holds and PASSED.search(report.getvalue())))


def passes_here(program, goal):
    """Each test has a process of its own, so that one which hangs takes no other with it."""
    process = multiprocessing.get_context("fork").Process(target=run_here, args=(program, goal))
    process.start()
    process.join()
    return process.exitcode == 0


def score(original):
    """The lines of the tests that SWI-Prolog passes, and of those among them that fail here."""
    text, goals = numbered(original.read_text("utf-8", "replace"))
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        shutil.copytree(original.parent, folder, dirs_exist_ok=True)
        file = Path(folder, original.name)
        file.write_text(text, "utf-8")
        theirs = passes_in_swipl(file, goals)
        program = loaded(file)
        return theirs, [line for line in theirs if not passes_here(program, goals[line])]


def report(files, held_back=()):
    passed, total = Counter(), Counter()
    for file in files:
        theirs, missed = score(file)
        groups = ["all", "common"] if file.stem.removeprefix("test_") in COMMON.split() else ["all"]
        if file in held_back:
            groups += [f"{group}, held back" for group in groups]
        for group in groups:
            passed[group] += len(theirs) - len(missed)
            total[group] += len(theirs)
        lines = ["held back"] if file in held_back else missed
        print(
            f"{file.name:28}{len(theirs) - len(missed):4} of {len(theirs):4} ", *lines, flush=True
        )
    for group in sorted(+total):
        print(
            f"{group:28}{passed[group]:4} of {total[group]:4}  {passed[group] / total[group]:.1%}"
        )


if __name__ == "__main__":
    if sys.argv[1:]:
        report(map(Path, sys.argv[1:]))
    else:
        suite = sorted(file for folder in FOLDERS for file in (SUITE / folder).glob("test_*.pl"))
        report(suite, suite[2::5])
