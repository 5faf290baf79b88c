"""Where the puzzle lies within a paste: after any header, and before any worked solution."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from relational.puzzle.model import scales
from relational.puzzle.model.grid import fold
from relational.reading import lists
from relational.reading.lines import MARK, Line
from relational.reading.lists import Listing

_WORDS = {
    "English": """the is are was were of to and has have had who what which not than with that does
    did lives you each there from next left right before after either neither house one at for""",
    # Frequent words of other languages, which are no words of English.
    "foreign": """der das dem ein eine einen ist im und nicht neben wohnt lebt haus trinkt von le la
    les une est dans et pas du des habite maison boit el los las una en y vive casa bebe tiene al
    lado que il nella di che abita beve um uma mora na da het een woont huis niet naast bor huset
    och og ikke jest w nie mieszka domu""",
}
_ENGLISH, _FOREIGN = (frozenset(words.split()) for words in _WORDS.values())
_WORD = re.compile(r"[^\W\d_]+")
_OPERATOR = re.compile(r"[=<>≠]|\w\(")
_SOLUTION = re.compile(
    r"[\W_]*(?:(?:the|my|final|worked|full|step-by-step) )*(?:solution|answers?|walkthrough)"
    r"[*_]*(?::.*|[.!]?)",
    re.I,
)
HEADER = re.compile(
    r"[*_]*(?:author|by|issue|published|publication|posted|source|page|stars|difficulty|level|date"
    r"|title|tags|copyright|from|to|subject|url|edition|updated)(?: by| on)?[*_]*: ",
    re.I,
)
# Those of the headers that are no likely name for a category.
_CREDIT = re.compile(r"[*_]*(?:author|by|issue|publi|posted|tags|copyright|date: .*, \d{4}$)", re.I)


@lru_cache(maxsize=4096)
def is_foreign(text: str) -> bool:
    """True for prose in another language than English."""
    if _OPERATOR.search(text) and not re.search(r"[，。:]|[^\W_] [^\W_]+ [^\W_]+ [^\W_]", text):
        return False  # The notation takes values in any language.
    words = _WORD.findall(text)
    english = sum(word.lower() in _ENGLISH for word in words)
    # A name may come from anywhere.
    spoken = [word.lower() for place, word in enumerate(words) if not (place and word.istitle())]
    return sum(word in _FOREIGN or not word.isascii() for word in spoken) > english


@lru_cache(maxsize=4096)
def _is_english(line: Line) -> bool:
    return not _ENGLISH.isdisjoint(_WORD.findall(line.text.lower())) and not is_foreign(line.text)


def trimmed(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines of the puzzle, and those around it: a solution, or talk in another language."""
    english = [place for place, line in enumerate(lines) if _is_english(line)]
    if len(english) < 2 or any(line.text.startswith(MARK) for line in lines):
        return lines, []
    kept: list[Line] = []
    asides: list[Line] = []
    script: set[str] = set()
    stated, number, is_over, is_solved = 0, 0, False, False
    for place, line in enumerate(lines):
        is_next = number > 0 and line.number == number + 1
        is_question = line.text.endswith("?") and _is_english(line)
        is_heading, is_list = bool(_SOLUTION.fullmatch(line.text)), len(_values(line)) > 1
        if is_over:
            # The puzzle goes on at its next clue, or at a question that no solution precedes.
            is_solved |= _is_english(line) and not (is_heading or is_question)
            is_over = not (is_next or (is_question and not is_solved))
        elif stated >= 2 and not is_next:
            is_late = place > english[len(english) // 2] and _is_apart(lines[place - 1], line)
            is_strange = is_foreign(line.text) or not script.issuperset(_script(line))
            is_over = is_heading or (is_late and is_strange and not (is_list or _is_english(line)))
        is_preface = place < english[0] and not (line.listed or is_list or "=" in line.text)
        # Lists may come last, as they do where the clues are given again as a CSP.
        is_tail = is_over and not line.text.lower().startswith("alldiff")
        if is_tail or (is_preface and is_foreign(line.text)):
            asides.append(line)
            continue
        kept.append(line)
        script.update(_script(line))
        number = line.number or number
        if _is_english(line) and not is_list:
            stated += 2 if is_question and len(kept) > 2 else line.listed
    return kept, asides


def _script(line: Line) -> list[str]:
    """The letters beyond ASCII, each of which a puzzle's own values would have shown before."""
    return re.findall(r"[^\W\d_a-zA-Z]", line.text)


def _is_apart(above: Line, line: Line) -> bool:
    """True after a blank line, a question, or the last of some bullets."""
    has_gap = (line.line or 0) > (above.line or 0) + 1
    return has_gap or above.text.endswith("?") or (above.listed and not line.listed)


def _values(line: Line) -> tuple[str, ...]:
    listing = lists.listing(line.text, line.line)
    return listing.values if listing else ()


def headers(declared: Mapping[Line, Listing], lines: Sequence[Line]) -> list[Line]:
    """The lines that look like lists but only describe the paste, as "Issue: May, 2004" does."""
    told = (line for line in lines if not line.text.endswith("?") or ". " in line.text)
    has_prose = any(map(_is_english, told))
    sizes = [len(item.values) for line, item in declared.items() if not HEADER.match(line.text)]
    size = max(set(sizes), key=sizes.count, default=None)
    said = fold(" ".join(line.text for line in lines if not HEADER.match(line.text)))
    found = [line for line in lines if HEADER.match(line.text) and not _is_english(line)]
    for line, item in declared.items():
        is_header = HEADER.match(line.text)
        is_odd = len(item.values) != size if size else len(item.values) == 1
        if not (is_header or is_odd):
            continue
        named = sum(fold(value)[:4] in said for value in item.values)
        is_unused = has_prose and not named and fold(item.name)[:4] not in said
        # Comparisons use a list of numbers without naming any.
        is_numbers = scales.kind(item.values) is not None
        if is_header and is_odd and not (is_numbers and item.values[1:]):
            if (has_prose or size) and named <= 1:
                found.append(line)
        elif is_unused and (_CREDIT.match(line.text) or (is_odd and not is_numbers)):
            found.append(line)
    return found
