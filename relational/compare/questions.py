"""An answer that gives no whole solution, but only what the puzzle asks: who keeps the fish."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from relational.compare.shapes import atoms, house_number, parts
from relational.compare.spelling import Likeness, Speller, squashed
from relational.logic import Term
from relational.puzzle.model.formula import Compare, Number, Value
from relational.puzzle.solve.solver import Houses


class Pairing(NamedTuple):
    """Two things are in one house. Each is a value, or that house's number."""

    subject: Value | int
    answer: Value | int

    def holds(self, houses: Houses) -> bool:
        return len({each if isinstance(each, int) else houses[each.variable] for each in self}) == 1

    def formula(self) -> Compare:
        return Compare("=", *(Number(each) if isinstance(each, int) else each for each in self))


class Partial(NamedTuple):
    """What one answer of a program says of a solution."""

    claims: tuple[Pairing, ...]

    def holds(self, houses: Houses) -> bool:
        return all(claim.holds(houses) for claim in self.claims)


def in_words(claims: Iterable[Pairing]) -> str:
    groups: dict[str, list[str]] = {}
    for claim in dict.fromkeys(claims):
        first, second = (f"house {each}" if isinstance(each, int) else each.name for each in claim)
        groups.setdefault(first, []).append(second)
    return "; ".join(f"{first} goes with {', '.join(rest)}" for first, rest in groups.items())


def from_values(values: dict[str, Term], goal: str, speller: Speller) -> Partial | None:
    """What some bindings say: they answer the questions, or else describe one house or several."""
    rows = [[*values.values()]]
    if len(values) == 1 and (items := parts(*values.values())):
        values = {f"_{place}": item for place, item in enumerate(items)}
        rows = [[*parts(item)] for item in items] if all(map(parts, items)) else [[*items]]
    houses = [_one_house(row, speller) for row in rows]
    # Several houses with a strange name are a whole solution that could not be matched.
    is_read = all(houses) and (len(rows) == 1 or all(_answer(a, speller) for a in atoms(rows)))
    claims = _replies(values, goal, speller) or ([*chain(*houses)] if is_read else [])
    return Partial(tuple(claims)) if claims else None


def from_lines(lines: Iterable[list[str]], speller: Speller) -> Partial | None:
    """What some lines of words say, each like "The German keeps the fish"."""
    houses = [_one_house(words, speller) for words in lines if len(_known(words, speller)) > 1]
    is_read = houses and all(
        claims and claims[0].subject in _subjects(speller) for claims in houses
    )
    return Partial(tuple(chain(*houses))) if is_read else None


def _replies(values: dict[str, Term], goal: str, speller: Speller) -> list[Pairing]:
    """Each value as the answer for what its variable or the goal names, or to the next question."""
    asked = _subjects(speller)
    subjects: list[Value | int | None] = [_named(name, speller) for name in values]
    open_ = [subject for subject in asked if subject not in subjects]
    if subjects.count(None) == 1 < len(open_):
        open_ = [subject for subject in open_ if subject in _mentioned(goal, speller)]
    if subjects.count(None) == len(open_):
        subjects = [open_.pop(0) if subject is None else subject for subject in subjects]
    answers = [_answer(term, speller) for term in values.values()]
    claims = [Pairing(a, b) for a, b in zip(subjects, answers, strict=True) if a and b and a != b]
    is_read = len(claims) == len(values) and any(claim.subject in asked for claim in claims)
    return claims if is_read else []


def _one_house(terms: Iterable[Term], speller: Speller) -> list[Pairing]:
    """That the values among some terms go together, unless two are of one kind and so cannot."""
    known = _known(terms, speller)
    kinds = {each.category if isinstance(each, Value) else None for each in known}
    if not known or len(kinds) < len(known):
        return []
    subject = next((each for each in known if each in _subjects(speller)), known[0])
    return [Pairing(subject, each) for each in known if each != subject]


def _known(terms: Iterable[Term], speller: Speller) -> list[Value | int]:
    return [*dict.fromkeys(filter(None, (_answer(term, speller) for term in terms)))]


def _subjects(speller: Speller) -> list[Value | int]:
    subjects = (question.subject for question in speller.puzzle.questions if not question.options)
    return [subject for subject in subjects if not isinstance(subject, str)]


def _mentioned(text: str, speller: Speller) -> list[Value]:
    """The values that the words of a name such as `ZebraOwner` or `keeps_fish` stand for."""
    words = re.findall(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])", text)
    found = (speller.values(word, Likeness.STEM) for word in words)
    return [*dict.fromkeys(values[0] for values in found if len(values) == 1)]


def _named(name: str, speller: Speller) -> Value | None:
    whole = speller.like(squashed(name), Likeness.SQUASHED, speller.grid.names)
    found = whole or _mentioned(name, speller)
    return found[0] if len(found) == 1 else None


def _answer(term: Term, speller: Speller) -> Value | int | None:
    if type(term) not in (str, int):
        return None
    loosest = Likeness.TYPO if type(term) is str and len(term) > 4 else Likeness.STEM
    values = speller.values(str(term), loosest)
    number = house_number(term)
    if number is not None and 0 < number <= speller.grid.size:
        return None if values else number
    return values[0] if len(values) == 1 else None
