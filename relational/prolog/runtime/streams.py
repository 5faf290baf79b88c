"""Streams. An input holds its whole text, so that it can be looked ahead in and gone back over.

A binary stream is one whose characters are bytes, as in Latin-1.
"""

import re
import sys
from collections.abc import Callable

from relational.prolog.syntax.tokens import tokens


class Stream:
    """It is its own term, an atomic one that is no atom."""

    mode: str

    def __init__(self) -> None:
        self.file_name: str | None = None
        self.encoding = "utf8"
        self.is_binary = False
        self.is_closed = False

    def close(self) -> None:
        self.is_closed = True

    def __repr__(self) -> str:
        return f"<stream>({id(self):#x})"


class Output(Stream):
    """Somewhere to write, and the place that has been reached there."""

    mode = "write"

    def __init__(
        self,
        sink: Callable[[str], object],
        flush: Callable[[], object] = str,
        release: Callable[[], object] = str,
    ) -> None:
        super().__init__()
        self.sink, self.flush, self._release = sink, flush, release
        self.position = self.column = 0
        self.line = 1
        # The last character written.
        self.last = "\n"

    def write(self, text: str) -> None:
        if text:
            self.sink(text)
            self.position += len(text)
            self.line += text.count("\n")
            self.column, self.last = column_after(text, self.column), text[-1]

    def close(self) -> None:
        super().close()
        self._release()


def column_after(text: str, column: int) -> int:
    if text.isprintable():
        return column + len(text)
    if start := max(text.rfind("\n"), text.rfind("\r")) + 1:
        text, column = text[start:], 0
    for letter in text:
        if letter == "\t":
            column |= 7
        column = max(column - 1, 0) if letter == "\b" else column + 1
    return column


def standard(name: str) -> Output:
    """Whatever `sys.stdout` or `sys.stderr` is at the time of writing."""
    return Output(lambda text: getattr(sys, name).write(text), lambda: getattr(sys, name).flush())


class Input(Stream):
    """A text. If it is not all there yet, `more` gives its next line, or nothing at its end."""

    mode = "read"

    def __init__(self, text: str, more: Callable[[], str] = str) -> None:
        super().__init__()
        self._text, self._more = text, more
        self._at = 0
        # The characters and the lines that came before `_text`, and have been let go.
        self._dropped = self._dropped_lines = 0
        # A place in `_text` and the lines before it, so that counting need not start again.
        self._counted = (0, 0)
        self.eof_action = "eof_code"
        self.is_past_end = False

    @property
    def position(self) -> int:
        return self._dropped + self._at

    @property
    def line(self) -> int:
        start, lines = self._counted if self._counted[0] <= self._at else (0, 0)
        self._counted = (self._at, lines + self._text.count("\n", start, self._at))
        return 1 + self._dropped_lines + self._counted[1]

    @property
    def column(self) -> int:
        return column_after(self._text[self._text.rfind("\n", 0, self._at) + 1 : self._at], 0)

    @property
    def can_seek(self) -> bool:
        return self._more is str

    @property
    def text(self) -> str:
        return self._text

    def seek(self, position: int) -> None:
        self._at, self.is_past_end = min(position, len(self._text)), False

    def _fill(self) -> bool:
        if not (line := self._more()):
            return False
        if self._text.endswith("\n", 0, self._at):
            self._dropped_lines, self._dropped = self.line - 1, self.position
            self._text, self._at, self._counted = self._text[self._at :], 0, (0, 0)
        self._text += line
        return True

    def peek(self, count: int = 1) -> str:
        """So many characters, or all that are left."""
        while len(self._text) - self._at < count and self._fill():
            pass
        return self._text[self._at : self._at + count]

    def take(self, count: int = 1) -> str:
        taken = self.peek(count)
        self._at += len(taken)
        self.is_past_end = not taken and count > 0
        return taken

    def rest(self) -> str:
        return self.take(len(self._text)) + "".join(iter(self._more, ""))

    def until(self, ends: str) -> tuple[str, str]:
        """The text before the next of these characters, and that one if there is any."""
        if len(ends) == 1 and (end := self._text.find(ends, self._at)) >= 0:
            return self.take(end + 1 - self._at)[:-1], ends
        pattern, pieces = re.compile(f"[^{re.escape(ends)}]*" if ends else "(?s).*"), []
        while self.peek() and (found := pattern.match(self._text, self._at)) and found[0]:
            pieces.append(self.take(len(found[0])))
        return "".join(pieces), self.take() if self.peek() or not pieces else ""

    def sentence(self) -> str:
        """The text up to the next full stop."""
        while True:
            ends = (token for token in tokens(self._text, self._at) if token.kind in ("end", "eof"))
            last = next(ends)
            if last.kind == "end" or not self._fill():
                return self.take(last.end - self._at or 1)


class Streams:
    """The open streams of a program, and those that each of its queries starts with."""

    def __init__(self, output: Output | None = None) -> None:
        self.user_input = self.input = Input("", self._typed)
        self.user_output = self.output = output or standard("stdout")
        self.user_input.eof_action = "reset"
        self.aliases: dict[str, Stream] = {
            "user_input": self.user_input,
            "user_output": self.user_output,
            "user_error": standard("stderr"),
        }
        self.standard = dict(self.aliases)
        self.open = dict.fromkeys(self.aliases.values())

    def _typed(self) -> str:
        self.user_output.flush()
        return sys.stdin.readline()

    def close(self, stream: Stream) -> None:
        """Close a stream, unless it is a standard one."""
        if stream not in self.standard.values():
            self.open.pop(stream, None)
            kept = {alias: other for alias, other in self.aliases.items() if other is not stream}
            self.aliases = self.standard | kept
            stream.close()
