"""The solutions in what a program has printed."""

import re
from collections.abc import Iterator
from contextlib import suppress

from relational.compare import matching, questions
from relational.compare.meter import UnmatchedError, WrongAnswerError
from relational.compare.questions import Partial
from relational.compare.spelling import Likeness, Speller
from relational.engine.terms.variables import anonymous
from relational.logic import Term
from relational.puzzle.solve.solver import Houses

# A hundred solutions take fewer lines than this, and no name has more words.
_MAX_LINES, _MAX_WORDS = 2000, 4


def solutions(text: str, speller: Speller, liberties: dict[str, str]) -> list[Houses | Partial]:
    """Whole solutions, or else answers to questions. `liberties` gets how names were read."""
    lines = _words(text, speller)
    for tables in _tables(lines, speller):
        with suppress(UnmatchedError, WrongAnswerError):
            found = [matching.solution_in({"Printed": table}, speller) for table in tables]
            for _, taken in found:
                liberties |= taken
            return [houses for houses, _ in found]
    partial = questions.from_lines(lines, speller)
    return [partial] if partial else []


def _words(text: str, speller: Speller) -> list[list[str]]:
    """The words of each line, where a value's name is one word even if it has spaces."""
    lines = []
    for line in text.splitlines()[:_MAX_LINES]:
        rest, found = re.findall(r"\d+(?:\.\d+)+|\w+", line)[:_MAX_LINES], []
        while rest:
            names = (" ".join(rest[:count]) for count in range(_MAX_WORDS, 1, -1))
            name = next((each for each in names if speller.values(each, Likeness.STEM)), rest[0])
            found.append(name)
            del rest[: name.count(" ") + 1]
        lines.append(found)
    return lines


def _tables(lines: list[list[str]], speller: Speller) -> Iterator[list[Term]]:
    """Each way to cut the lines into solutions. A line is one of them, a house or a category."""
    counts = [sum(bool(speller.values(word, Likeness.STEM)) for word in line) for line in lines]
    # A heading or a closing sentence names fewer values than the rows do.
    rows = [line for line, count in zip(lines, counts, strict=True) if 2 * count > max(counts)]
    whole = [[_term(word) for word in row] for row in rows]
    names = [[word for word in row if speller.values(word)] for row in rows]
    for table in (whole, names) if rows else ():
        yield table
        for height in (speller.grid.size, len(speller.grid.names)):
            if not len(table) % height:
                yield [table[start : start + height] for start in range(0, len(table), height)]


def _term(word: str) -> Term:
    if re.fullmatch(r"_[A-Z]?\d*", word):
        return anonymous()
    return int(word) if re.fullmatch(r"\d{1,9}", word) else word
