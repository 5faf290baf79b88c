"""A text as lines, without their markup, bullets and comments."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple
from unicodedata import normalize

from relational.decoding import NOT_TEXT
from relational.puzzle.errors import PuzzleError
from relational.puzzle.limits import MAX_CLUE_LENGTH, MAX_CLUES, MAX_PUZZLE_LENGTH
from relational.puzzle.model.clues import Clue

# What a draft puts before a line that is yet to be mended.
MARK = "???"
TOO_LONG = (
    f"the puzzle passes the limit of {MAX_PUZZLE_LENGTH:,} characters. "
    "Put many puzzles in a .jsonl file, one a line."
)


class Line(NamedTuple):
    """A line, with any that it wraps onto. It is `listed` if it had a bullet or a `number`.

    A comment in double quotes is its `wording`: the words for which its notation stands.
    A `letter`, such as "(B)" or "choice:", may mark a clue or one of a question's choices.
    """

    text: str
    line: int | None
    listed: bool = False
    number: int | None = None
    wording: str | None = None
    letter: str | None = None

    def clue(self, number: int, notation: str | None = None) -> Clue:
        """The line as a clue. With no `notation`, it is in the notation itself."""
        if notation:
            return Clue(self.text, notation, number, self.line)
        return Clue(self.wording or self.text, self.notation, number, self.line)

    @property
    def notation(self) -> str:
        return self.text.rstrip(".;,\t ")


def numbering(clues: Sequence[Line]) -> list[int]:
    """The clues' own numbers if those rise, and the next free ones for clues that have none."""
    given = [clue.number for clue in clues if clue.number is not None]
    if not all(a < b for a, b in pairwise([0, *given])):
        return list(range(1, len(clues) + 1))
    free = count(max(given, default=0) + 1)
    return [clue.number or next(free) for clue in clues]


_BINARY = re.compile("[\x00-\x08\x0e-\x19]")
_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\u200e\u200f\x1a]|\x1b\\[[0-9;]*m")
_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_BREAK = re.compile("\r\n|[\r\n\f\v\x85\u2028\u2029]")
# A tag within a name in double quotes is part of that name.
_TAG = re.compile(
    r'("(?:[^"\\\n]|\\.){0,400}+")'
    r'|</?(?:[biup]|em|strong|span|div|[ou]l|li|h\d|br)(?: \w+="[^"<>]*")* ?/?>'
)
_PREFIX = re.compile(r"(?:(?:[>%;]|//+|--(?!-)|/\*+|\*+/)\s*)+|\*(?!\S)")
# "C#" and "house #3" hold no comment.
_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|(^#(?!\d+[.:)]? )|(?<=\s)#(?!\d))')
_MARKER = re.compile(
    r"(?:[-*+–>]\s+|[•·‣◦▪●○■□☐✓]\s*)?(?:\*\*)?"
    r"(?:(?i:clue|hint|fact|premise|statement|rule|constraint|question)\s*#?(\d{1,6}+)"
    r"(?! (?:is|was|has|may|does) )\s*[-–—.:)]?"
    r"|#(\d{1,6})[.:)]?\s|[(\[（](\d{1,6})[)\]）]|(\d{1,6})(?:\.?\)|[.:](?!\d)|[、．）\t])"
    r"|(?P<letter>\(?[a-zA-Z]\)\s|[a-z]\.\s|(?i:choice|option)(?: \w)?:(?![^,]*,))"
    r"|(?i:clue|hint):|\(?[ivx]{2,4}[.)]\s)?(?:\*\*)?\s*"
)
_NEXT_NUMBER = re.compile(r"(?<=[.:;]\s)(?=(?:Clue )?\(?(\d{1,3})[.:)]\s+[A-Z])")
_NEXT_LETTER = re.compile(r" (?=\([A-Z]\) )")
_NEXT_LIST = re.compile(
    r"(?<=[.;])(?<!\b[DM][rs]\.)(?<!Mrs\.)\s+(?=[A-Za-z][\w -]{0,40}:\s[^:,]+,)"
)
# A list's full stop, where a sentence follows: "runners: Ann, Ben and Cy. Ann ran fast."
_LIST_END = re.compile(
    r":(?>[^:]*?(?:,| and ))[^:]*?(?<!\b[DMJS][rst])(?<!\bMrs)(?<!\bProf)\.\s+"
    r"(?=[A-Z][^\s,.]*,?(?: [^\s,]+){0,2}? (?!and |or |of )[a-z])"
)
# "1 The Brit ..." and "A. The Brit ..." are marked only if others are: a clue may begin so.
_FAINT_MARKERS = (
    (re.compile(r"^(\d+)(?: [-–—])? +(?=[^\W\d])"), ["1", "2", "3"], r"\1. "),
    (re.compile(r"^([IVX]+)[.)] +"), ["I", "II"], "- "),
    (re.compile(r"^([A-Z])\. +"), ["A", "B"], r"(\1) "),
)
_SOLUTION_HEADING = re.compile(r"#+ ((?:\w+ )?(?:solution|answers?)):?$", re.I)


def checked(text: str) -> str:
    """`text`, if it is within the size limit and holds no control codes."""
    if len(text) > MAX_PUZZLE_LENGTH:
        raise PuzzleError(TOO_LONG)
    if binary := _BINARY.search(text):
        raise PuzzleError(NOT_TEXT, text.count("\n", 0, binary.start()) + 1)
    return text


def unmarked(text: str) -> list[str]:
    """The lines of `text`, without invisible signs, HTML, or a prefix that quotes them all."""
    text = _SPACE.sub(" ", _INVISIBLE.sub("", normalize("NFC", text)))
    if re.search(r"</\w+>|<br", text):
        text = _TAG.sub(lambda match: match[1] or "", text)
    raw = [line.strip() for line in _BREAK.split(text)]
    # A prefix on a few lines among others comments them out, and is left to be refused.
    quoted = "".join("q" if _PREFIX.match(line) else "-" for line in raw if line)
    are_bullets = "-" in quoted and all(line[0] == "*" for line in raw if _PREFIX.match(line))
    if "-" in quoted.strip("-") or 3 * quoted.count("q") < 2 * len(quoted) or are_bullets:
        return raw
    return [line[m.end() :].strip() if (m := _PREFIX.match(line)) else line for line in raw]


def lines_of(raw: list[str]) -> Iterator[Line]:
    kept = 0
    for pattern, opening, marker in _FAINT_MARKERS:
        found = [match[1] for text in raw[:1000] if (match := pattern.match(text))]
        if found[: len(opening)] == opening:
            raw = [pattern.sub(marker, text) for text in raw]
    for place, text in enumerate(raw, 1):
        if not text:
            continue
        if (kept := kept + 1) > 2 * MAX_CLUES:
            raise PuzzleError(f"there are too many lines; the limit is {MAX_CLUES:,} clues.", place)
        if len(text) > MAX_CLUE_LENGTH:
            raise PuzzleError(f"the line passes {MAX_CLUE_LENGTH:,} characters. Split it.", place)
        text = text.removeprefix("Q: ")
        if heading := _SOLUTION_HEADING.match(text):
            text = f"{heading[1]}:"
        comment = next((match for match in _COMMENT.finditer(text) if match[1]), None)
        quoted = comment and re.fullmatch(r'\s*"(.+)"', text[comment.end() :])
        wording = quoted[1] if quoted else None
        for part in _parts(text[: comment.start()].rstrip() if comment else text):
            match = _MARKER.match(part)
            assert match, "every part of the pattern is optional"
            number = next((int(group) for group in match.groups()[:4] if group), None)
            listed = bool(match[0].strip("* ")) or match[0].startswith("* ")
            if body := part[match.end() :].strip():
                letter = match["letter"] and match["letter"].strip()
                yield Line(body, place, listed, number, wording, letter)


def _parts(text: str) -> list[str]:
    """A paragraph, cut around each list, numbered clue or choice that runs on in it."""
    if text.startswith(MARK):
        return [text]
    numbers = [int(number) for number in _NEXT_NUMBER.findall(text)]
    if len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        runs = _NEXT_NUMBER.split(text)[::2]
    elif "(A) " in text and " (B) " in text:
        runs = _NEXT_LETTER.split(text)
    elif '"' in text or text[:1].isdigit():
        return [text]
    else:
        runs = [text]
    found: list[str] = []
    for part in (part for run in runs for part in _NEXT_LIST.split(run)):
        found += list_and_rest(part) if part.rstrip()[-1:] in ".?!:" else [part]
    return found


def list_and_rest(text: str) -> list[str]:
    """`text`, cut where a list ends and a sentence follows."""
    colon = text.find(":")
    end = _LIST_END.match(text, colon) if colon > 0 else None
    return [text[: end.end()], text[end.end() :]] if end else [text]
