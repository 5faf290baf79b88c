"""Run the same goals here and in real SWI-Prolog."""

import os
import re
import subprocess
from contextlib import chdir

from relational.prolog.program import Program
from relational.prolog.runtime.streams import Output
from relational.prolog.syntax.writer import atom

# For each case: what it writes, its first answers, and the error that ends it, less the context.
DRIVER = r"""
run_cases :- forall(case(Text), ( run_case(Text), format("~n<end>~n") )).

run_case(Text) :-
    catch(( atom_to_term(Text, Goal, Names), forall(limit(12, Goal), show(Names)) ), Ball, true),
    ( var(Ball) -> true ; Ball = error(Formal, _) -> show(Formal) ; show(ball(Ball)) ).

show(Term) :- cyclic_term(Term), !, write(' => cyclic').
show(Term) :-
    copy_term_nat(Term, Copy), numbervars(Copy, 0, _),
    write(' => '), write_term(Copy, [quoted(true), numbervars(true)]).
"""


def _cases(output):
    # Variables and streams have other numbers, and the libraries have other helpers.
    output = re.sub(r"(?<=<stream>)\(\w+\)|(?<=matching_rule),.*", "", output)
    return re.sub(r"\b_\d+", "_", output).split("\n<end>\n")[:-1]


def both(swipl, folder, goals, program=""):
    """For each goal, what it gives here and what it gives in SWI-Prolog."""
    cases = "".join(f"case({atom(goal)}).\n" for goal in goals)
    path = folder / "cases.pl"
    path.write_text(f"{DRIVER}{program}\n{cases}", "utf-8")
    theirs = subprocess.run(
        [swipl, "-q", "-f", "none", "-g", "run_cases", "-t", "halt", path],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        timeout=120,
    ).stdout.decode()
    pieces = []
    ours = Program(Output(pieces.append), warn=lambda message: None)
    ours.consult(path)
    # It starts with no files, as SWI-Prolog did.
    (folder / "ours").mkdir(exist_ok=True)
    with chdir(folder / "ours"):
        assert len(list(ours.query("run_cases", timeout=120))) == 1
    return list(zip(goals, _cases("".join(pieces)), _cases(theirs), strict=True))


def differences(swipl, folder, goals, program=""):
    return [row for row in both(swipl, folder, goals, program) if row[1] != row[2]]
