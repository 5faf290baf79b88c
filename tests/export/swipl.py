"""Run programs in real SWI-Prolog or in ours, and bring their answers back as Python values."""

import json
import subprocess
from fractions import Fraction

from relational.engine.terms.values import Structure
from relational.engine.terms.variables import is_var
from relational.prolog.program import Program

RUNNER = r"""
:- use_module(library(http/json)).

plain(T, null) :- var(T), !.
plain(T, T) :- ( integer(T) ; float(T) ), !.
plain(T, _{ratio: [N, D]}) :- rational(T, N, D), !.
plain(T, Items) :- is_list(T), !, maplist(plain, T, Items).
plain(T, _{text: Codes}) :- atom(T), !, atom_codes(T, Codes).
plain(T, _{args: Items}) :- T =.. [_|Args], maplist(plain, Args, Items).

answers(Name, File) :-
    set_prolog_flag(occurs_check, false),
    set_prolog_flag(prefer_rationals, false),
    load_files(File:File, []),
    catch((call_with_time_limit(20, findall(P, (call(File:Name, T), plain(T, P)), Answers))),
          Error, (term_string(Error, Text), Answers = _{error: Text})),
    set_prolog_flag(occurs_check, false),
    json_write_dict(current_output, Answers, [width(0)]), nl.

go :- current_prolog_flag(argv, [Name|Files]), maplist(answers(Name), Files).
"""


def _value(found):
    match found:
        case list():
            return tuple(map(_value, found))
        case {"ratio": [top, bottom]}:
            return Fraction(top, bottom)
        case {"text": codes}:
            return "".join(map(chr, codes))
        case {"args": args}:
            return _value(args)
        case {"error": text}:
            return f"error: {text}"
    return found


def _plain(term):
    if isinstance(term, list | Structure):
        return tuple(map(_plain, getattr(term, "args", term)))
    return None if is_var(term) else term


def read_back(predicate, text):
    """As `answers`, for one program on our own machine."""
    warnings = []
    program = Program(warn=warnings.append)
    program.consult("exported.pl", text)
    assert not warnings
    return tuple(_plain(answer["X"]) for answer in program.query(f"{predicate}(X)", timeout=30))


def answers(swipl, folder, predicate, programs):
    """Each program's answers, as nested tuples with None for a variable. None may warn."""
    (folder / "runner.pl").write_text(RUNNER)
    files = [f"program{index}" for index in range(len(programs))]
    for file, program in zip(files, programs, strict=True):
        (folder / f"{file}.pl").write_text(program, encoding="utf-8")
    command = [swipl, "-q", "-f", "none", "-g", "go", "-t", "halt", "runner.pl", "--", predicate]
    done = subprocess.run(command + files, cwd=folder, capture_output=True, text=True, timeout=300)
    assert (done.stderr, done.returncode) == ("", 0), done.stderr[:2000]
    return [_value(json.loads(line)) for line in done.stdout.splitlines()]
