"""A text's layout: its title, its categories, and its other lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.limits import MAX_CATEGORIES, MAX_CLUE_LENGTH
from relational.puzzle.model.grid import Grid, checked_values, fold
from relational.puzzle.notation import names
from relational.reading import extent, lists
from relational.reading.lines import MARK, Line, lines_of, list_and_rest, unmarked
from relational.reading.lists import Listing

# As a value of the field "order by": a table, unless some clue needs a street.
ANY_ORDER = "*"


class Layout(NamedTuple):
    """`order_by` names the category that orders a table. `asides` lie outside the puzzle."""

    listings: list[Listing]
    lines: list[Line]
    title: str | None = None
    order_by: str | None = None
    asides: Sequence[Line] = ()

    @classmethod
    def of(
        cls, categories: Mapping[str, Any], clues: Sequence[object], order_by: object = None
    ) -> "Layout":
        """The layout of a record, which has told categories from clues already."""
        grid = Grid(categories, None if order_by is None else str(order_by))
        listings = [Listing(lists.exact_label(name), values) for name, values in grid.names.items()]
        return cls(listings, list(clue_lines(clues)), None, grid.order_by)


def clue_lines(clues: Sequence[object]) -> Iterator[Line]:
    for number, clue in enumerate(clues, 1):
        if not isinstance(clue, str):
            raise PuzzleError(f'clue {number} is not text. Write it like "red = dog".')
        yield Line(clue, None, True, number)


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


_ORDER_BY = re.compile(r'order[ _]by: *("(?:[^"\\]|\\.)*"|[^,;\t"]+)', re.I)
_HEADING = re.compile(
    r"[\W_]*(?:(?:the )?(?:clues?|hints?|facts|premises|rules|constraints|categories|questions?"
    r"|variables|domains)[\W_]*)?|```\w*",
    re.I,
)
_WORDY = re.compile(r"(?=\S+ \S+ \S).*\b(?:the|an?|in|to|you|your|they|each|no|not|it)\b")
_VARIABLES = re.compile(r"([^\W_]+_)\w+(?:, \1\w+)+,?")
_CALL = re.compile(r"\w+ ?\(.*\)")
_UNFINISHED = re.compile(
    r"(?:,|\b(?:the|an?|of|to|in|on|at|who|that|and|or|than|is|with|next|lives))$"
)


def lay_out(text: str) -> Layout:
    """Find the puzzle in `text`, and its categories. Keep every other line that says something."""
    raw = unmarked(text)
    lines = list(lines_of(raw))
    fields = {line: match for line in lines if (match := _ORDER_BY.fullmatch(line.text))}
    order_by = next((names.unquote(match[1]) for match in fields.values()), None)
    lines = _without_variables([line for line in lines if line not in fields])
    lines, asides = extent.trimmed(_rows_as_lists(lines))
    lines = _bullets_as_lists(_unwrapped(list(_tables_as_lists(lines))))
    declared, lines = _declared(lines)
    headers = extent.headers(declared, lines)
    listings = [listing for line, listing in declared.items() if line not in headers]
    lines = [line for line in lines if line not in headers]
    if not listings:
        listings, lines = _declared_by_alldiff(lines)
    lines = [line for line in lines if not _HEADING.fullmatch(line.text) or MARK in line.text]
    return Layout(listings, lines, _title(raw, lines, listings), order_by, [*asides, *headers])


def _without_variables(lines: list[Line]) -> list[Line]:
    """A CSP may list its variables and their domain, beside its `Alldiff` lines or with none."""
    calls = (match for line in lines if (match := lists.ALLDIFF.fullmatch(line.text)))
    variables = {name for match in calls for name in lists.arguments(match[1]) if "_" in name}

    def is_repeated(line: Line) -> bool:
        label, _, rest = line.text.rpartition(":")
        items = set(re.findall(r"[^\s,;.{}\[\]]+", rest))
        is_domain = "domain" in label.lower() and all(map(str.isdecimal, items))
        return len(items) > 1 and (is_domain or items <= variables)

    if variables:
        return [line for line in lines if not is_repeated(line)]
    return [
        line._replace(text=f"Alldiff({line.text.rstrip(',')})")
        if _VARIABLES.fullmatch(line.text)
        else line
        for line in lines
    ]


def _rows_as_lists(lines: list[Line]) -> list[Line]:
    """A row of names takes a list for each from the rows below it, or else from their columns."""
    found: list[Line] = []
    for is_row, run in groupby(lines, _is_row):
        head, *rows = run
        labels = (
            lists.split(head.text) if is_row and rows and not re.search(r"\d", head.text) else ()
        )
        cells = [lists.split(row.text) for row in rows] if labels else []
        columns = list(zip(*cells, strict=False)) if set(map(len, cells)) == {len(labels)} else []
        if columns and (len(rows) != len(labels) or _mixed(cells) > _mixed(columns)):
            cells = columns
        # With tabs, each row may instead be a category: its name, and then its values.
        if not labels or len(cells) != len(labels) or "\t" in head.text:
            found += [head, *rows]
            continue
        for label, values, row in zip(labels, cells, rows * len(labels), strict=False):
            found.append(Line(f"{label}: " + "\t".join(values) + ".", row.line))
    return found


def _is_row(line: Line) -> bool:
    if (
        line.listed
        or not re.search("[,;\t]", line.text)
        or re.search(r"[:：](?!\d\d)|[=<>?]|\w\(| [-–—] ", line.text)
    ):
        return False
    values = lists.split(line.text)
    is_sentence = line.text.endswith(".") and any(value.count(" ") > 2 for value in values)
    return len(values) > 1 and not is_sentence and not any(map(lists.is_clause, values))


def _mixed(rows: Sequence[Sequence[str]]) -> int:
    """How many of `rows` hold both numbers and words, as the list of one category would not."""
    return sum(len({bool(re.search(r"\d", cell)) for cell in row}) > 1 for row in rows)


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
            text = f"{joined[-1].text} {line.text}"
            first, *rest = list_and_rest(text) if lists.listing(joined[-1].text, None) else [text]
            joined[-1:] = [
                joined[-1]._replace(text=first.strip()),
                *(Line(r, line.line) for r in rest),
            ]
        else:
            joined.append(line)
    return joined


def _runs_on(above: Line, line: Line, punctuated: bool) -> bool:
    if re.search(r"[=<>]|:\s|:$|\t|^\?", line.text) or len(above.text) > MAX_CLUE_LENGTH:
        return False
    if re.search(r"[.?!:;]$|[=<>]", above.text.rstrip("\"”')*_")):
        return False
    if _CALL.fullmatch(above.text) or _CALL.fullmatch(line.text):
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


def _declared(lines: list[Line]) -> tuple[dict[Line, Listing], list[Line]]:
    seen = {
        line: item
        for line in lines
        if not line.text.startswith(MARK) and (item := lists.listing(line.text, line.line))
    }
    labels = {fold(item.name) for item in seen.values()}
    # "The attributes are: color, pet" only announces the categories.
    headings = {
        line
        for line, item in seen.items()
        if {fold(value) for value in lists.evened([item])[0].values} <= labels - {fold(item.name)}
    }
    seen = {line: item for line, item in seen.items() if line not in headings}
    seen = dict(zip(seen, lists.evened(list(seen.values())), strict=True))
    sizes = [len(item.values) for line, item in seen.items() if not extent.HEADER.match(line.text)]
    sizes = [size for size in sizes if size > 1]
    size = max(set(sizes), key=sizes.count, default=1)
    has_notation = any("=" in line.text for line in lines)
    listed = {item.label for item in seen.values() if len(item.values) > 1}
    found: dict[Line, Listing] = {}
    for above, line in zip([None, *lines], lines, strict=False):
        if item := seen.get(line):
            is_plain = all(value.count(" ") < 3 for value in (item.label, *item.values))
            if len(item.values) == 1 and size > 1:
                is_category = is_plain and above in found and item.label not in listed
            elif len(item.values) == 1:
                is_category = has_notation and is_plain
            else:
                is_wordy = any(map(_WORDY.match, item.values)) and '"' not in line.text
                is_category = sizes.count(len(item.values)) > 1 or not is_wordy
            if is_category:
                found[line] = item
    rest = []
    for line in lines:
        if line not in found and line not in headings:
            rest.append(line)
        elif (
            line in found and re.search(r"[,.(]", found[line].label) and found[line].label[0] != '"'
        ):
            rest.append(Line(f"{found[line].label}:", line.line))  # It may say more than a name.
    return found, rest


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
    place, first = next(((n, text) for n, text in enumerate(raw, 1) if text), (0, ""))
    is_loose = first.startswith("# ") or (lines and lines[0].line == place and not lines[0].listed)
    if not is_loose or (listings and listings[0].line == place) or len(first) > 60:
        return None
    title = first.strip("#*=_ ").removeprefix("Title: ")
    return title if title and not re.search(r"[=<>]|[.?:;]$|^\?", title) else None
