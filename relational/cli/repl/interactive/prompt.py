"""The REPL at a terminal: line editing, history, and the pause after each answer."""

import ast
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.application import Application, get_app
from prompt_toolkit.filters import Condition, is_searching
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.input.typeahead import store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
from prompt_toolkit.shortcuts import CompleteStyle
from prompt_toolkit.utils import is_dumb_terminal

from relational.cli.repl.commands import COMMANDS, guide
from relational.cli.repl.interactive.completion import Completions
from relational.cli.repl.session import Quit, Session
from relational.cli.repl.state.workspace import Workspace
from relational.cli.repl.syntax import entries, language

_INDENT = "    "
# The seconds that a slow typist takes from one letter of a word to the next.
_BETWEEN_LETTERS = 0.4
_CHOICES = "  (; more, * all, Enter stop)"


def interact(workspace: Workspace, source: str, files: list[str], timeout: float | None) -> int:
    session = Conversation(workspace, COMMANDS, timeout)
    prompt: PromptSession[str] = PromptSession(
        "?- ",
        multiline=True,
        prompt_continuation=".. ",
        key_bindings=_editing_keys(),
        history=_history(),
        completer=Completions(workspace, COMMANDS),
        complete_while_typing=False,
        complete_style=CompleteStyle.MULTI_COLUMN,
        reserve_space_for_menu=4,
    )
    print(guide.PROGRAM_BANNER if files else guide.banner(workspace.puzzle, source))
    session.run_lines(f":load {path!r}" for path in files)
    try:
        while True:
            # This also catches a second Ctrl-C, pressed while a large search is being freed.
            with suppress(KeyboardInterrupt):
                text = prompt.prompt()
                try:
                    session.run_lines(text.split("\n"))  # A paste may hold several entries.
                except KeyboardInterrupt:
                    print("\nInterrupted.")
    except EOFError:
        return 0
    except Quit as leaving:
        return leaving.status


class Conversation(Session):
    def assigned(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant() | ast.List()) if name.istitle():
                print(f"# That set Python's {name}. For Prolog, end the line with a full stop.")

    def offer(self, answer: str) -> str:
        """Wait for one key, as Prolog does. A key with no meaning here begins the next entry."""
        if is_dumb_terminal():
            print(f"{answer}  (; more, * all)")
            return ""
        keys = KeyBindings()
        choice = ""

        @keys.add(Keys.Any)
        @keys.add("n")
        @keys.add(Keys.BracketedPaste)
        @keys.add(Keys.SIGINT)
        def _choose(event: KeyPressEvent) -> None:
            nonlocal choice
            press = event.key_sequence[0]
            if press.key in (";", " ", "n", Keys.Tab, "*"):
                choice = "*" if press.key == "*" else ";"
            elif press.key not in (".", Keys.Enter, Keys.ControlJ, Keys.ControlC, Keys.SIGINT):
                store_typeahead(event.app.input, [press])
            event.app.exit()

        # A letter right after `n` begins an entry, such as `nexto(...)`.
        for letter in "aeiou":

            @keys.add("n", letter)
            def _begin(event: KeyPressEvent) -> None:
                store_typeahead(event.app.input, list(event.key_sequence))
                event.app.exit()

        *above, last = answer.split("\n")
        sys.stdout.writelines(f"{line}\n" for line in above)
        sys.stdout.flush()
        line = FormattedTextControl(lambda: [("", last), ("italic", _CHOICES)], show_cursor=False)
        layout = Layout(Window(line, wrap_lines=True, dont_extend_height=True))
        application = Application[None](layout, key_bindings=keys, erase_when_done=True)
        application.timeoutlen = _BETWEEN_LETTERS
        application.run()
        print(f"{last} ;" if choice else last)
        return choice


def _editing_keys() -> KeyBindings:
    keys = KeyBindings()
    # The text as it stood just after a line was indented for the user.
    indented = None

    @keys.add(Keys.Enter, filter=~is_searching)
    def _enter(event: KeyPressEvent) -> None:
        nonlocal indented
        buffer = event.current_buffer
        document = buffer.document
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif _is_ready(document.text, is_on_last_line=document.on_last_line):
            buffer.text = document.text.rstrip()
            buffer.validate_and_handle()
        else:
            opens_block = document.current_line_before_cursor.rstrip().endswith(":")
            buffer.newline()
            buffer.insert_text(_INDENT * opens_block)
            indented = buffer.text

    @keys.add(Keys.ControlD, filter=_after_clauses)
    def _end_clauses(event: KeyPressEvent) -> None:
        event.current_buffer.text = event.current_buffer.text.rstrip()
        event.current_buffer.validate_and_handle()

    @keys.add(" ", filter=~is_searching)
    def _space(event: KeyPressEvent) -> None:
        """Indentation that the user types takes the place of ours."""
        nonlocal indented
        buffer = event.current_buffer
        if buffer.text == indented:
            buffer.delete_before_cursor(buffer.document.cursor_position_col)
        indented = None
        buffer.insert_text(" ")

    @keys.add(Keys.Tab, filter=_in_margin)
    def _indent(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text(_INDENT)

    @keys.add(Keys.Backspace, filter=_in_margin)
    def _dedent(event: KeyPressEvent) -> None:
        column = event.current_buffer.document.cursor_position_col
        event.current_buffer.delete_before_cursor((column - 1) % len(_INDENT) + 1 if column else 1)

    return keys


@Condition
def _in_margin() -> bool:
    document = get_app().current_buffer.document
    return not document.on_first_line and not document.current_line_before_cursor.strip()


@Condition
def _after_clauses() -> bool:
    document = get_app().current_buffer.document
    return document.text.startswith(language.CLAUSES) and document.is_cursor_at_the_end


def _is_ready(text: str, is_on_last_line: bool) -> bool:
    """Whether Enter runs `text`, as opposed to opening a line. A block ends with a blank one."""
    found = list(entries.entries(text.split("\n"), COMMANDS))
    if not found:
        return True
    last, ends_blank = found[-1].text, not text.rpartition("\n")[2].strip()
    if last.startswith(language.CLAUSES):
        return (ends_blank and is_on_last_line) or text.rstrip().endswith("end_of_file.")
    if language.is_block(last):
        is_broken = not language.parse(last) and not language.is_unfinished(last)
        if not is_broken and not (ends_blank and is_on_last_line):
            return False
    # Two blank lines give up on a bracket that was never closed.
    return not entries.goes_on(last, COMMANDS) or bool(re.search(r"\n *\n *\Z", text))


def _history() -> History:
    """The history of earlier sessions too, if there is a place to keep it."""
    try:
        folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state")
        path = folder / "relational" / "history"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.open("a+b").close()
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return FileHistory(path)
