"""The standard streams. There are no files."""

import sys
from collections.abc import Callable

from relational.prolog.syntax.tokens import tokens


class Output:
    """Somewhere to write, and the column that has been reached there."""

    def __init__(self, sink: Callable[[str], object], flush: Callable[[], object] = str) -> None:
        self.sink = sink
        self.flush = flush
        self.column = 0

    def write(self, text: str) -> None:
        self.sink(text)
        self.column = column_after(text, self.column)


def column_after(text: str, column: int) -> int:
    _, newline, line = text.rpartition("\n")
    column = 0 if newline else column
    return len((" " * column + line).expandtabs()) if "\t" in line else column + len(line)


def standard(name: str) -> Output:
    """Whatever `sys.stdout` or `sys.stderr` is at the time of writing."""
    return Output(lambda text: getattr(sys, name).write(text), lambda: getattr(sys, name).flush())


class Streams:
    def __init__(self, output: Output | None = None) -> None:
        self.outputs = {
            "user_output": output or standard("stdout"),
            "user_error": standard("stderr"),
        }
        self.current = self.outputs["user_output"]
        self._unread = ""

    def _fill(self) -> bool:
        self.outputs["user_output"].flush()
        line = sys.stdin.readline()
        self._unread += line
        return bool(line)

    def peek(self) -> str:
        """The next character of standard input, or nothing at its end."""
        return self._unread[0] if self._unread or self._fill() else ""

    def take(self, count: int = 1) -> str:
        self.peek()
        taken, self._unread = self._unread[:count], self._unread[count:]
        return taken

    def until(self, ends: str) -> tuple[str, str]:
        """The text before the next of these characters, and that one if there is any."""
        letters: list[str] = []
        while (letter := self.take()) and letter not in ends:
            letters.append(letter)
        return "".join(letters), letter

    def sentence(self) -> str:
        """Standard input, up to the next full stop."""
        while True:
            last = next(it for it in tokens(self._unread) if it.kind in ("end", "eof"))
            if last.kind == "end" or not self._fill():
                return self.take(last.end)
