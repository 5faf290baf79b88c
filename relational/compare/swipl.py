"""SWI-Prolog, in a process of its own. It is timed from inside, once it has loaded."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from relational.compare.meter import EngineError, Meter, NotInstalledError, WrongAnswerError
from relational.logic import TimeLimitError
from relational.puzzle import Puzzle
from relational.puzzle.errors import cite
from relational.puzzle.formula import Value
from relational.puzzle.grid import Grid, fold
from relational.puzzle.model import Houses

_DRIVER = Path(__file__).with_name("driver.pl")
_OPTIONS = "-q -f none --no-tty -g relational_driver:main -t halt"
_INSTALL = {"darwin": "brew install swi-prolog", "win32": "winget install SWI-Prolog.SWI-Prolog"}

# A solution as Prolog gave it: each house's fields, with None for a variable.
Street = list[list[str | None]]


def exported(write: Callable[[Puzzle], str], puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    """The solutions of the program that `write` makes."""
    swipl = _executable()
    with TemporaryDirectory() as folder:
        program = Path(folder, "puzzle.pl")
        program.write_text(write(puzzle), encoding="utf-8")
        streets = _solutions(swipl, program, meter)
    return (_numbered(street, puzzle.grid) for street in streets)


def users(program: Path, puzzle: Puzzle, meter: Meter) -> Iterator[Houses]:
    """The solutions of a user's program."""
    return (_numbered(street, puzzle.grid) for street in _solutions(_executable(), program, meter))


def _executable() -> str:
    if path := shutil.which("swipl"):
        return path
    command = _INSTALL.get(sys.platform, "sudo apt install swi-prolog-nox")
    raise NotInstalledError(f"SWI-Prolog is not installed. Install it with: {command}")


def _solutions(swipl: str, program: Path, meter: Meter) -> list[Street]:
    meter.start()
    meter.work = None
    with TemporaryDirectory() as folder:
        report, messages = Path(folder, "report.json"), Path(folder, "messages.txt")
        command = [swipl, *_OPTIONS.split()]
        arguments = program.resolve(), report, meter.limit
        status = _run([*command, str(_DRIVER), "--", *map(str, arguments)], messages, meter.timeout)
        if not report.exists():
            raise EngineError(
                _first_error(messages) or f"swipl stopped early, with status {status}"
            )
        meter.reported, meter.work, streets = json.loads(report.read_text())
    return [
        [[None if codes is None else "".join(map(chr, codes)) for codes in it] for it in street]
        for street in streets
    ]


def _run(command: list[str], messages: Path, timeout: float) -> int:
    """Run a command to its end or its time limit, and then stop all that it started."""
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    with (
        messages.open("wb") as errors,
        subprocess.Popen(
            command, stdin=pipe, stdout=nothing, stderr=errors, start_new_session=True
        ) as process,
    ):
        try:
            return process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise TimeLimitError from None
        finally:
            if sys.platform == "win32":
                process.kill()
            else:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _first_error(messages: Path) -> str:
    with messages.open(errors="replace") as file:
        lines = re.findall(r"^ERROR:\s*(.*)", file.read(100_000), re.M)
    # A line that ends in a colon gives only the place of the next.
    text = " ".join(lines[:2]) if lines and lines[0].endswith(":") else "".join(lines[:1])
    return re.sub(r"-g relational_driver:main: ", "", text)[:300]


def _numbered(street: Street, grid: Grid) -> Houses:
    """Each value's house. The one value of a category that a program never names may be a blank."""
    if len(street) != grid.size or any(len(house) != len(grid.names) for house in street):
        raise WrongAnswerError(
            f"a solution must list {grid.size} houses, each with these fields: "
            f"{', '.join(grid.names)}"
        )
    columns = list(zip(*street, strict=True))
    houses: list[int] = []
    for place, (category, values) in enumerate(grid.categories.values()):
        # The fields should be in category order, but any order will do where it is plain.
        readings = (_reading(column, values) for column in (columns[place], *columns))
        if not (numbers := next(filter(None, readings), None)):
            given = ", ".join("_" if name is None else name for name in columns[place])
            raise WrongAnswerError(
                f"a solution has {cite(given)} for {category}, whose values are "
                f"{', '.join(value.name for value in values)}"
            )
        houses += numbers
    return tuple(houses)


def _reading(column: Sequence[str | None], values: Sequence[Value]) -> list[int] | None:
    """The house of each value, if the column holds just these, perhaps as `pall_mall`."""
    for spell in (str, lambda name: re.sub(r"[\W_]", "", fold(name))):
        houses = {None if it is None else spell(it): n for n, it in enumerate(column, 1)}
        numbers = [houses.get(spell(value.name), houses.get(None, 0)) for value in values]
        if sorted(numbers) == list(range(1, len(values) + 1)):
            return numbers
    return None
