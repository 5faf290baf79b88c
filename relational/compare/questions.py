"""An answer that gives no whole solution, but only what the puzzle asks: who keeps the fish."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from relational.compare.shapes import house_number, parts
from relational.compare.spelling import Likeness, Speller, squashed
from relational.logic import Term
from relational.puzzle.model.formula import Compare, Number, Value
from relational.puzzle.solve.solver import Houses


class Claim(NamedTuple):
    """Two things are in one house. Each is a value, or that house's number."""

    subject: Value | int
    answer: Value | int

    def holds(self, houses: Houses) -> bool:
        return len({each if isinstance(each, int) else houses[each.variable] for each in self}) == 1

    def formula(self) -> Compare:
        return Compare("=", *(Number(each) if isinstance(each, int) else each for each in self))

    def __str__(self) -> str:
        first, second = (f"house {each}" if isinstance(each, int) else each.name for each in self)
        return f"{first} goes with {second}"


class Partial(NamedTuple):
    """What one answer of a program says of a solution."""

    claims: tuple[Claim, ...]

    def holds(self, houses: Houses) -> bool:
        return all(claim.holds(houses) for claim in self.claims)


def from_values(values: dict[str, Term], goal: str, speller: Speller) -> Partial | None:
    """What some bindings say, by the names of their variables, or by the puzzle's questions."""
    asked = _subjects(speller)
    if len(values) == 1 and (items := parts(*values.values())):
        found = [_answer(item, speller) for item in items]
        if len(items) == len(speller.grid.names) and (house := _one_house(found, asked)):
            return house
        values = {f"_{place}": item for place, item in enumerate(items)}
    subjects: list[Value | int | None] = [_named(name, speller) for name in values]
    open_ = [subject for subject in asked if subject not in subjects]
    if subjects.count(None) == 1 < len(open_):
        open_ = [subject for subject in open_ if subject in _mentioned(goal, speller)]
    if subjects.count(None) == len(open_):
        subjects = [open_.pop(0) if subject is None else subject for subject in subjects]
    answers = [_answer(term, speller) for term in values.values()]
    claims = [Claim(a, b) for a, b in zip(subjects, answers, strict=True) if a and b and a != b]
    is_read = len(claims) == len(values) and any(claim.subject in asked for claim in claims)
    return Partial(tuple(claims)) if is_read else None


def from_lines(lines: Iterable[list[str]], speller: Speller) -> Partial | None:
    """What some lines of words say, each like "The German keeps the fish"."""
    asked, claims = _subjects(speller), list[Claim]()
    for words in lines:
        found = [*dict.fromkeys(filter(None, (_answer(word, speller) for word in words)))]
        if len(found) == 2 and (house := _one_house(found, asked)):
            claims += house.claims
        elif found[1:]:
            return None
    return Partial(tuple(dict.fromkeys(claims))) if claims else None


def _subjects(speller: Speller) -> list[Value | int]:
    subjects = (question.subject for question in speller.puzzle.questions if not question.options)
    return [subject for subject in subjects if not isinstance(subject, str)]


def _one_house(found: Iterable[Value | int | None], asked: list[Value | int]) -> Partial | None:
    known = [each for each in found if each]
    subject = next((each for each in known if each in asked), None)
    claims = [Claim(subject, each) for each in known if subject and each != subject]
    return Partial(tuple(claims)) if claims else None


def _mentioned(text: str, speller: Speller) -> list[Value]:
    """The values that the words of a name such as `ZebraOwner` or `keeps_fish` stand for."""
    words = re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])", text)
    found = (speller.nearest(word, speller.grid.names, Likeness.STEM)[1] for word in words)
    return [*dict.fromkeys(values[0] for values in found if len(values) == 1)]


def _named(name: str, speller: Speller) -> Value | None:
    whole = speller.like(squashed(name), Likeness.SQUASHED, speller.grid.names)
    found = whole or _mentioned(name, speller)
    return found[0] if len(found) == 1 else None


def _answer(term: Term, speller: Speller) -> Value | int | None:
    if type(term) not in (str, int):
        return None
    loosest = Likeness.TYPO if type(term) is str and len(term) > 4 else Likeness.STEM
    values = speller.nearest(str(term), speller.grid.names, loosest)[1]
    number = house_number(term)
    if number is not None and 0 < number <= speller.grid.size:
        return None if values else number
    return values[0] if len(values) == 1 else None
