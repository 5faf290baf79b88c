"""The REPL in a real pseudo-terminal, read off an emulated screen."""

import os
import re
import shutil
import sys
import time
from pathlib import Path

import pexpect
import pyte
import pytest

DOCS = Path(__file__).parents[3] / "docs" / "repl.md"
CHOICES = "  (; more, * all, Enter stop)"
TRANSCRIPTS = re.findall(r"```text\n(?:\$ relational repl\n)?(.*?)\n```", DOCS.read_text(), re.S)
CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


class Terminal:
    def __init__(self, folder, *arguments, term="xterm"):
        environment = {**os.environ, "TERM": term, "XDG_STATE_HOME": str(folder)}
        self.screen = pyte.Screen(110, 200)
        self.stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "relational.cli.main", "repl", *arguments],
            cwd=folder,
            env=environment,
            dimensions=(200, 110),
            encoding="utf-8",
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send
        self.wait("?-")

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.cursor.y + 5))
        lines = ("".join(row[x].data for x in range(110)).rstrip() for row in rows)
        return "\n".join(lines).rstrip()

    def wait(self, ending):
        """Read until the screen ends with `ending`."""
        deadline = time.monotonic() + 30
        while not self.text.endswith(ending):
            assert time.monotonic() < deadline, f"expected {ending!r} to end:\n{self.text}"
            try:
                self.stream.feed(self.child.read_nonblocking(65536, timeout=0.2))
            except pexpect.TIMEOUT:
                continue

    def type(self, keys, ending):
        self.child.send(keys)
        self.wait(ending)

    def leave(self, keys=CTRL_D):
        self.child.send(keys)
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus


@pytest.fixture
def start(tmp_path):
    started = []

    def start(*arguments, **options):
        started.append(Terminal(tmp_path, *arguments, **options))
        return started[-1]

    yield start
    for terminal in started:
        terminal.child.close(force=True)


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=range(len(TRANSCRIPTS)))
def test_the_transcripts_in_the_docs(start, tmp_path, transcript):
    shutil.copytree(DOCS.parents[1] / "examples", tmp_path / "examples")
    terminal = start()
    if transcript.startswith("?-"):
        transcript = terminal.text.removesuffix("?-") + transcript
    lines = transcript.split("\n")
    for index, line in enumerate(lines):
        before = "\n".join(lines[:index])
        if line.startswith(("?- ", ".. ")):
            terminal.wait(f"{before}\n{line[:2]}")
            goes_on = "".join(lines[index + 1 : index + 2]).startswith(".. ")
            ends_block = line.startswith("..") and not goes_on
            terminal.child.send(line[3:].lstrip() + "\r" + "\r" * ends_block)
        elif line.endswith(" ;"):
            terminal.wait(f"{before}\n{line[:-2]}{CHOICES}")
            terminal.child.send(";")
    terminal.wait(f"{transcript}\n?-")
    assert terminal.text == f"{transcript}\n?-"
    assert terminal.leave() == 0


def test_answers_come_on_request(start):
    terminal = start()
    terminal.type("lengtho(_, N)\r", f"N = 0{CHOICES}")
    terminal.type(" ", f"N = 0 ;\nN = 1{CHOICES}")
    terminal.type("\r", "N = 1\n?-")
    terminal.type(";\r", f"N = 2{CHOICES}")
    terminal.type(CTRL_C, "N = 2\n?-")
    terminal.type("membero(X, (1, 2, 3))\r", f"X = 1{CHOICES}")
    terminal.type("*", "X = 2\nX = 3\nno more answers\n?-")
    terminal.type("membero(X, (1, 2))\r", f"X = 1{CHOICES}")
    terminal.type("abs(-7)\r", "?- abs(-7)\n7\n?-")
    terminal.type("eq(X, 1)\r", CHOICES)
    assert terminal.leave() == 0


def test_errors_and_ctrl_c_keep_everything(start):
    terminal = start()
    terminal.type("drop 1\r", "solutions.\n?-")
    terminal.type("@relation\rdef loopo(x):\rreturn loopo(x)\r\r", "    return loopo(x)\n?-")
    terminal.type("lany(eq(X, 1), loopo(X))\r", CHOICES)
    terminal.type(";", "X = 1 ;")
    terminal.type(CTRL_C, "Interrupted.\n?-")
    terminal.type(";\r", "no query to go on with. Enter one.\n?-")
    terminal.type("1 / 0\r", "division by zero\n?-")
    terminal.type("half a line", "?- half a line")
    terminal.type(CTRL_C, "half a line\n?-")
    terminal.type("loopo, len(puzzle.clues)\r", "(loopo(x), 14)\n?-")
    assert terminal.leave("quit\r") == 0


def test_editing_completion_and_history(start):
    terminal = start()
    terminal.type("def f(x):\r  if x:\r    return 1\r  return 2\r\r", "..   return 2\n?-")
    terminal.type("def g(x):\rif x:\rreturn 1\r\x7freturn 2\r\r", "..     return 2\n?-")
    terminal.type("\x1b[200~def h():\n    return 3\ncount\nf(0), g(0), h()\x1b[201~", "h()")
    terminal.type("\r", "1 solution\n(2, 2, 3)\n?-")
    terminal.type("eq(1, 1),\req(1, 2)\r", ".. eq(1, 2)\nfalse\n?-")
    terminal.type("not_nex\t", "?- not_nexto")
    terminal.type(CTRL_C, "\n?-")
    terminal.type("atom_len\t", "?- atom_length")
    terminal.type(CTRL_C, "\n?-")
    terminal.type("house(4, cig\t", "cigarette=")
    terminal.type('"Pr\t', 'cigarette="Prince"')
    terminal.type(")\r", "true\n?-")
    terminal.type("add pall\t", "cigarette")
    terminal.type(" = 3\r", '"Pall Mall" = 3\nThe puzzle has one solution.\n?-')
    assert terminal.leave("exit\r") == 0
    start().type(UP * 2, '?- add "Pall Mall" = 3')


def test_values_stay_text(start, tmp_path):
    (tmp_path / "p.json").write_text(
        r'{"categories": {"x": ["b", "<b>[red]\u001b[2J"]}, "clues": ["b = 1"]}'
    )
    terminal = start("p.json")
    terminal.type("house(2, x=X)\r", rf"X = '<b>[red]\x1b[2J'{CHOICES}")
    assert terminal.text.startswith("p.json: 1 clue on x.\n" + r"Where is <b>[red]\x1b[2J?")


def test_a_dumb_terminal(start):
    terminal = start(term="dumb")
    terminal.type("membero(X, (1, 2))\r", "X = 1  (; more, * all)\n?-")
    terminal.type("*\r", "X = 2\nno more answers\n?-")
    assert terminal.leave("exit\r") == 0


def test_the_habits_of_a_prolog_programmer(start, tmp_path):
    (tmp_path / "one.pl").write_text("a(1). a(2). a(3).")
    terminal = start("one.pl")
    terminal.type("a(X).\r", f"X = 1{CHOICES}")
    terminal.type("n", f"X = 1 ;\nX = 2{CHOICES}")
    terminal.type("neq(1, 2)\r", "X = 2\n?- neq(1, 2)\ntrue\n?-")
    terminal.type("[user].\rb(1).\r", ".. b(1).\n..")
    terminal.type(CTRL_D, "Defined b/1\n?-")
    terminal.type("Y = 1\r", "end the line with a full stop.\n?-")
    terminal.type("a(X), b(Z).\r", CHOICES)
    terminal.type("*", "3 answers\n?-")
    assert re.search(r"2 +1\n *3 +1\n3 answers", terminal.text)
    assert terminal.leave("halt(3).\r") == 3


def test_a_long_optimisation_shows_its_best_cost_until_it_ends(start):
    terminal = start()
    terminal.type("loop = relation(lambda: loop())\r", "loop())\n?-")
    terminal.child.send("run(1, X, lany(membero(X, (3, 7)), loop()), maximize=X)\r")
    terminal.child.expect("Best cost so far: 7 ")
    terminal.type(CTRL_C, "?-")
    assert "Best cost" not in terminal.text
