"""The one rule: an entry that ends with a full stop is Prolog, and any other is Python."""

import ast
import codeop
import re
import warnings
from itertools import accumulate

# The line before clauses that are typed in.
CLAUSES = "[user]."
TYPING_CLAUSES = f"To type in clauses, enter {CLAUSES} first, and a blank line last."

_OPENS_BLOCK = re.compile(r"@|(?:async|class|def|for|if|try|while|with)\b|match\b.*:\s*(?:#.*)?\n")
# Quoted text, and a comment of either language. A `#` before a sign is a constraint of CLP(FD).
_OPAQUE = re.compile(r"""0'.|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|#(?![=<>\\/]).*""")


def is_prolog(text: str) -> bool:
    """A full stop in a comment or a string ends nothing, and neither does one in a Python block.

    >>> [is_prolog(text) for text in ("len([1]).", "len([1])", "a.  % b", "1  # One.", "x = ...")]
    [True, False, True, False, False]
    """
    if text.startswith(CLAUSES):
        return True
    # What Prolog takes for a comment, Python would run: `x = 7 % 2.`
    is_remainder = re.search(r"(?m)^[^#\n]*%[^#\n]*\d\.\Z", text) and parse(text)
    return bool(re.search(r"(?<!\.)\.\Z", bare(text)) or is_remainder) and not is_block(text)


def bare(text: str) -> str:
    """`text` without its comments, and with an empty string for each quotation."""
    return _OPAQUE.sub(lambda found: "" if found[0][0] in "%#" else "''", text).rstrip()


def depths(text: str) -> list[int]:
    """How many brackets are open at first, and after each character."""
    steps = ((char in "([{") - (char in ")]}") for char in bare(text))
    return list(accumulate(steps, initial=0))


def parse(source: str) -> ast.Module | None:
    """`source` as Python, if that is what it is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def is_unfinished(source: str) -> bool:
    """True if more lines could make Python of `source`, which is not Python yet."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return codeop.compile_command(source, symbol="exec") is None
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return False


def is_block(source: str) -> bool:
    """True of a `def`, a loop or the like, to which one more line can always be added."""
    is_predicate = re.match(r"\w+\(.*[.,]\s*$", source.partition("\n")[0])
    return bool(_OPENS_BLOCK.match(source + "\n")) and not is_predicate


def unquoted(text: str) -> str:
    """`text`, or the string that it spells if it is all in quotes."""
    match parse(text):
        case ast.Module([ast.Expr(ast.Constant(str(string)))]) if text.count(text[-1]) == 2:
            return string
    return text
