"""A text's layout: its title, its categories, and its other lines without their bullets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby, pairwise
from typing import Any, NamedTuple
from unicodedata import normalize

from relational.puzzle.clues import Clue
from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.grid import Grid, checked_values, fold
from relational.puzzle.limits import MAX_CATEGORIES, MAX_CLUE_LENGTH, MAX_CLUES
from relational.reading import lists
from relational.reading.lists import Listing


class Line(NamedTuple):
    """A line, with any that it wraps onto. It is `listed` if it had a bullet or a `number`.

    A comment in double quotes is its `wording`: the words for which its notation stands.
    """

    text: str
    line: int | None
    listed: bool = False
    number: int | None = None
    wording: str | None = None

    def clue(self, number: int, notation: str | None = None) -> Clue:
        """The line as a clue. With no `notation`, it is in the notation itself."""
        if notation:
            return Clue(self.text, notation, number, self.line)
        return Clue(self.wording or self.text, self.text.rstrip(".;,\t "), number, self.line)


class Layout(NamedTuple):
    listings: list[Listing]
    lines: list[Line]
    title: str | None = None

    @classmethod
    def of(cls, categories: Mapping[str, Any], clues: Sequence[object]) -> "Layout":
        """The layout of a record, which has told categories from clues already."""
        lines = []
        for number, clue in enumerate(clues, 1):
            if not isinstance(clue, str):
                raise PuzzleError(f'clue {number} is not text. Write it like "red = dog".')
            lines.append(Line(clue, None, True, number))
        checked = Grid(categories).names.items()
        return cls([Listing(lists.exact_label(name), values) for name, values in checked], lines)


def numbering(clues: Sequence[Line]) -> list[int]:
    """The clues' own numbers if those rise, and the next free ones for clues that have none."""
    given = [clue.number for clue in clues if clue.number is not None]
    if not all(a < b for a, b in pairwise([0, *given])):
        return list(range(1, len(clues) + 1))
    free = count(max(given, default=0) + 1)
    return [clue.number or next(free) for clue in clues]


def categories(listings: Sequence[Listing]) -> dict[str, tuple[str, ...]]:
    """The listings as a puzzle takes them. An error names the line at fault."""
    found: dict[str, tuple[str, ...]] = {}
    sizes = [len(listing.values) for listing in listings[: MAX_CATEGORIES + 1]]
    usual = listings[sizes.index(max(sizes, key=sizes.count))]
    for listing in listings:
        name = listing.name
        if fold(name) in map(fold, found):
            name = " ".join(listing.parts[-2:])
        try:
            if fold(name) in map(fold, found):
                raise PuzzleError(f"there are two categories called {cite(name)}. Rename one.")
            found[name] = checked_values(name, listing.values)
            if len(listing.values) != len(usual.values) or len(found) > MAX_CATEGORIES:
                Grid({usual.name: usual.values, **found})
        except PuzzleError as error:
            raise PuzzleError(error.message, listing.line) from None
    return found


_INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\u200e\u200f\x1a]|\x1b\\[[0-9;]*m")
_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_BREAK = re.compile("\r\n|[\r\n\f\v\x85\u2028\u2029]")
# "C#" and "house #3" hold no comment.
_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"|(^#(?!\d+[.:)]? )|(?<=\s)#(?!\d))')
_MARKER = re.compile(
    r"(?:[-*+–>]\s+|[•·‣◦▪●○■□☐✓]\s*)?(?:\*\*)?"
    r"(?:(?i:clue|hint|fact|premise|statement|rule|constraint|question)\s*#?(\d{1,6})\s*[-–—.:)]?"
    r"|#(\d{1,6})[.:)]?\s|[(\[（](\d{1,6})[)\]）]|(\d{1,6})(?:\.?\)|[.:](?!\d)|[、．）\t])"
    r"|\(?[a-z]\)\s|[a-z]\.\s|(?i:clue|hint):)?(?:\*\*)?\s*"
)
_BARE_NUMBER = re.compile(r"^(\d+)(?: [-–—])? +(?=[^\W\d])")
_NEXT_NUMBER = re.compile(r"(?<=[.:;]\s)(?=(?:Clue )?\(?(\d{1,3})[.:)]\s+[A-Z])")
_NEXT_LIST = re.compile(r"(?<=[.;])\s+(?=[A-Za-z][\w -]{0,40}:\s[^:,]+,)")
_HEADING = re.compile(
    r"[\W_]*(?:(?:the )?(?:clues?|hints?|facts|premises|rules|constraints|categories|questions?"
    r"|variables|domains)[\W_]*)?|```\w*",
    re.I,
)
_WORDY = re.compile(r"(?=\S+ \S+ \S).*\b(?:the|an?|in|to|you|your|they|each|no|not|it)\b")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:the|an?|of|to|in|on|at|who|that|and|or|than|is|with|next|lives))$"
)


def lay_out(text: str) -> Layout:
    """Find the categories in `text`, and keep every other line that says something."""
    raw = _BREAK.split(_SPACE.sub(" ", _INVISIBLE.sub("", normalize("NFC", text))))
    lines = _unwrapped(list(_tables_as_lists(list(_lines(raw)))))
    listings, lines = _declared(_bullets_as_lists(lines))
    if not listings:
        listings, lines = _declared_by_alldiff(lines)
    lines = [line for line in lines if not _HEADING.fullmatch(line.text)]
    return Layout(listings, lines, _title(raw, lines, listings))


def _lines(raw: list[str]) -> Iterator[Line]:
    kept = 0
    # "1 The Brit ..." is numbered only if others are, since a clue may begin with a number.
    bare = [match[1] for text in raw[:1000] if (match := _BARE_NUMBER.match(text.strip()))]
    is_bare = bare[:3] == ["1", "2", "3"]
    for place, text in enumerate(raw, 1):
        if not (text := text.strip()):
            continue
        if (kept := kept + 1) > 2 * MAX_CLUES:
            raise PuzzleError(f"there are too many lines; the limit is {MAX_CLUES:,} clues.", place)
        if len(text) > MAX_CLUE_LENGTH:
            raise PuzzleError(f"the line passes {MAX_CLUE_LENGTH:,} characters. Split it.", place)
        if is_bare:
            text = _BARE_NUMBER.sub(r"\1. ", text)
        comment = next((match for match in _COMMENT.finditer(text) if match[1]), None)
        quoted = comment and re.fullmatch(r'\s*"(.+)"', text[comment.end() :])
        wording = quoted[1] if quoted else None
        for part in _parts(text[: comment.start()] if comment else text):
            marker = _MARKER.match(part)
            assert marker, "every part of the pattern is optional"
            number = next(filter(None, marker.groups()), None)
            listed = bool(marker[0].strip("* ")) or marker[0].startswith("* ")
            if body := part[marker.end() :].strip():
                yield Line(body, place, listed, int(number) if number else None, wording)


def _parts(text: str) -> list[str]:
    """A paragraph, cut before each list or numbered clue that runs on in it."""
    numbers = [int(number) for number in _NEXT_NUMBER.findall(text)]
    if len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
        return [part for run in _NEXT_NUMBER.split(text)[::2] for part in _NEXT_LIST.split(run)]
    return [text] if '"' in text or text[:1].isdigit() else _NEXT_LIST.split(text)


def _tables_as_lists(lines: list[Line]) -> Iterator[Line]:
    """A Markdown table gives a category for each row or, under a ruled header, each column."""
    for is_table, run in groupby(lines, lambda line: bool(re.fullmatch(r"\|[^=<>]*\|", line.text))):
        rows = list(run)
        if not is_table or len(rows) < 2:
            yield from rows
            continue
        ruled = _HEADING.fullmatch(rows[1].text)
        rows = [row for row in rows if not _HEADING.fullmatch(row.text)]
        cells = [[cell.strip() for cell in row.text[1:-1].split("|")] for row in rows]
        if any(not re.search(r"[^\s?_.-]", cell) for row in cells for cell in row):
            continue  # A grid to be filled in.
        if ruled and all(len(row) == 2 and "," in row[1] for row in cells[1:]):
            cells = cells[1:]
        elif ruled:
            cells = [list(column) for column in zip(*cells, strict=False)]
        for label, *values in cells:
            yield Line(f"{label}: " + "\t".join(values), rows[0].line)


def _unwrapped(lines: list[Line]) -> list[Line]:
    stops = sum(line.text.endswith(".") for line in lines)
    punctuated = 3 * stops >= len(lines)
    joined: list[Line] = []
    for above, line in zip([None, *lines], lines, strict=False):
        follows = above and above.line and line.line == above.line + 1 and not line.listed
        if above and follows and _runs_on(joined[-1], line, punctuated):
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text} {line.text}")
        else:
            joined.append(line)
    return joined


def _runs_on(above: Line, line: Line, punctuated: bool) -> bool:
    if re.search(r"[=<>]|:\s|:$|\t", line.text) or len(above.text) > MAX_CLUE_LENGTH:
        return False
    if re.search(r"[.?!:=<>]$|[=<>]", above.text.rstrip("\"”')*_")):
        return False
    if lists.listing(above.text, None):
        return above.text.endswith(",")
    if _UNFINISHED.search(above.text):
        return True
    if line.text[0].islower() and not line.text.startswith("the "):
        return above.listed or punctuated
    is_wrapped = above.listed or len(above.text) > 60
    return punctuated and is_wrapped and not line.text.startswith(("The ", "Wh"))


def _bullets_as_lists(lines: list[Line]) -> list[Line]:
    """A heading such as "Pets:" takes the list on the next line, or the short bullets below it."""
    found, place = [], 0
    while place < len(lines):
        line, start = lines[place], place + 1
        place = start
        if line.text.rstrip("*").endswith(":") and not _HEADING.fullmatch(line.text):
            while place < len(lines) and _is_bare_value(lines[place]):
                place += 1
            items = [item.text for item in lines[start:place]]
            if len(items) > 1 or (items and "," in items[0]):
                line = line._replace(text=f"{line.text} " + "\t".join(items))
            else:
                place = start
        found.append(line)
    return found


def _is_bare_value(line: Line) -> bool:
    if re.search(r"[:=<>(?]", line.text):
        return False
    if "," in line.text:
        return lists.is_short(lists.split(line.text))
    return line.listed and line.text.count(" ") < 2


def _declared(lines: list[Line]) -> tuple[list[Listing], list[Line]]:
    seen = {line: item for line in lines if (item := lists.listing(line.text, line.line))}
    labels = {fold(item.name) for item in seen.values()}
    # "The attributes are: color, pet" only announces the categories.
    headings = {
        line
        for line, item in seen.items()
        if {fold(value) for value in lists.evened([item])[0].values} <= labels - {fold(item.name)}
    }
    seen = {line: item for line, item in seen.items() if line not in headings}
    seen = dict(zip(seen, lists.evened(list(seen.values())), strict=True))
    sizes = [len(item.values) for item in seen.values() if len(item.values) > 1]
    size = max(set(sizes), key=sizes.count, default=1)
    found: dict[Line, Listing] = {}
    for above, line in zip([None, *lines], lines, strict=False):
        if item := seen.get(line):
            is_plain = all(value.count(" ") < 3 for value in (item.label, *item.values))
            if len(item.values) == 1 and size > 1:
                is_category = is_plain and above in found
            elif len(item.values) == 1:
                is_category = any("=" in other.text for other in lines) and is_plain
            else:
                is_wordy = any(map(_WORDY.search, item.values)) and '"' not in line.text
                is_category = sizes.count(len(item.values)) > 1 or not is_wordy
            if is_category:
                found[line] = item
    rest = []
    for line in lines:
        if line not in found:
            rest += [line] * (line not in headings)
        elif re.search(r"[,.(]", found[line].label) and found[line].label[0] != '"':
            rest.append(Line(f"{found[line].label}:", line.line))  # It may say more than a name.
    return list(found.values()), rest


def _declared_by_alldiff(lines: list[Line]) -> tuple[list[Listing], list[Line]]:
    listings: list[Listing] = []
    rest, declared = [], set[str]()
    for line in lines:
        item = lists.alldiff(line.text, line.line, len(listings) + 1)
        arguments = set(lists.arguments(fold(line.text).partition("(")[2].rstrip(".;,")[:-1]))
        if item and not arguments & declared:
            listings.append(item)
            declared |= arguments
        else:
            rest.append(line)
    return listings, rest


def _title(raw: list[str], lines: list[Line], listings: list[Listing]) -> str | None:
    """A short first line that is no sentence. It stays among the lines, in case it is a clue."""
    place, first = next(
        ((n, text.strip()) for n, text in enumerate(raw, 1) if text.strip()), (0, "")
    )
    is_loose = first.startswith("# ") or (lines and lines[0].line == place and not lines[0].listed)
    if not is_loose or (listings and listings[0].line == place) or len(first) > 60:
        return None
    title = first.strip("#*=_ ").removeprefix("Title: ")
    return title if title and not re.search(r"[=<>]|[.?:]$", title) else None
