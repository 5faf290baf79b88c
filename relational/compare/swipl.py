"""SWI-Prolog, in a process of its own. It is timed from inside, once it has loaded."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from threading import Event, Thread, Timer
from typing import IO, Any

from relational.compare.meter import EngineError, HaltedError, Meter, NotInstalledError, ThrownError
from relational.kernel import Cell, spine
from relational.logic import TimeLimitError
from relational.prolog.answers import Answer
from relational.prolog.errors import PrologError
from relational.prolog.program import read_file
from relational.prolog.syntax.operators import CLPFD, Operators
from relational.prolog.syntax.reader import Reader, Syntax
from relational.prolog.syntax.writer import Writer, in_quotes
from relational.prolog.terms import parts

_DRIVER = Path(__file__).with_name("driver.pl")
_OPTIONS = "-q -f none --no-tty -g relational_driver:main -t halt"
_INSTALL = {"darwin": "brew install swi-prolog", "win32": "winget install SWI-Prolog.SWI-Prolog"}
_EVENTS = ("answer", "done", "warning", "broken", "halt", "error", "source")


def executable() -> str:
    if path := shutil.which("swipl"):
        return path
    command = _INSTALL.get(sys.platform, "sudo apt install swi-prolog-nox")
    raise NotInstalledError(f"SWI-Prolog is not installed. Install it with: {command}")


def answers(program: Path, goal: str, meter: Meter) -> Generator[Answer]:
    """The answers of a goal, as they are found. To close this stops `swipl`."""
    command = [executable(), *_OPTIONS.split(), str(_DRIVER), "--", str(program.resolve())]
    command.append(f"{meter.warming:f}")
    meter.start()
    meter.work = None
    with _running(command, meter) as (requests, lines):
        _send(requests, in_quotes(goal.strip().removeprefix("?-"), "'"))
        for line in lines:
            kind, *fields = line.rstrip("\n").split(" ", 3)
            if kind not in _EVENTS or not line.endswith("\n"):
                continue
            if kind not in ("warning", "broken", "source"):
                meter.reported, meter.work = float(fields[0]), int(fields[1])
            if kind == "answer":
                yield _answer(fields[2])
                continue
            term = _read(fields[2])
            match kind:
                case "done":
                    return
                case "source":
                    _send(requests, _source(Path(term)))
                case "warning":
                    meter.warn(_gist(term))
                case "broken":
                    raise EngineError(_gist(term))
                case "halt":
                    raise HaltedError(term)
                case _:
                    formal, message = parts(term)[1]
                    raise ThrownError(_gist(message), formal)
    raise EngineError("swipl stopped early")


def _send(requests: IO[str], term: str) -> None:
    with suppress(BrokenPipeError):
        print(f"{term}.", file=requests, flush=True)


def text_of(program: Path) -> str:
    try:
        return read_file(program)
    except PrologError as error:
        raise EngineError(str(error)) from None


def _source(path: Path) -> str:
    """A file's text as we decode it. That leaves an `encoding` directive nothing to do."""
    text = re.sub(r"(?m)^ *:- *encoding\([\w' -]+\) *\.", "", text_of(path))
    return "source({})".format(in_quotes(text, '"'))


def _read(text: str) -> Any:
    try:
        return Reader(text, Syntax(), Cell, "its answer").whole()
    except PrologError as error:
        raise EngineError(str(error)) from None


@lru_cache(maxsize=16)  # A program may give one answer thousands of times.
def _answer(text: str) -> Answer:
    bindings, goals = parts(_read(text))[1]
    variables = dict(parts(binding)[1] for binding in spine(bindings)[0])
    return Answer(variables, spine(goals)[0], Writer(Operators(CLPFD)))


def _gist(message: str) -> str:
    """The first line of a message. One that ends in a colon gives only the place of the next."""
    lines = [line.strip() for line in message.strip().splitlines()] or [""]
    text = " ".join(lines[: 1 + lines[0].endswith(":")])
    return re.sub(r"^relational_driver:\S+ ", "", text)[:300]


@contextmanager
def _running(command: list[str], meter: Meter) -> Iterator[tuple[IO[str], IO[str]]]:
    """A command's standard input and error, until its time is up. Then it is stopped whole."""
    pipe, is_late = subprocess.PIPE, Event()
    with subprocess.Popen(
        command,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        assert process.stdin and process.stderr

        def stop() -> None:
            if sys.platform == "win32":
                process.kill()
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)

        def expire() -> None:
            is_late.set()
            stop()

        def listen() -> None:
            while process.stdout and (text := process.stdout.read(8192)):
                meter.write(text)

        timer, listener = Timer(min(meter.timeout, 1e8), expire), Thread(target=listen, daemon=True)
        try:
            timer.start()
            listener.start()
            yield process.stdin, process.stderr
            if is_late.is_set():
                raise TimeLimitError
        finally:
            timer.cancel()
            stop()
            listener.join(1)
