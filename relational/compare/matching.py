"""A Prolog answer as a solution of a puzzle.

It is read by its names and its shape alone, with no look at the clues or at our own solutions. So
no reading can turn a wrong answer into a right one.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from relational.compare.meter import UnmatchedError, WrongAnswerError
from relational.compare.shapes import Column, Placement, atoms, house_number, readings, with_texts
from relational.compare.spelling import Likeness, Speller, stem
from relational.engine.terms.values import Structure
from relational.logic import Term
from relational.prolog.answers import Answer
from relational.puzzle.errors import cite
from relational.puzzle.model.formula import Value
from relational.puzzle.solve.solver import Houses


def solution(answer: Answer, speller: Speller) -> tuple[Houses, dict[str, str]]:
    """Each value's house, and how to say what was taken for each name that is not the puzzle's."""
    if not (values := answer.values()):
        raise UnmatchedError(
            "the goal has no named variable to hold a solution, as in solve(Houses), and it prints "
            "none that we can read."
        )
    if domains := [text for text in answer.goal_texts() if re.match(r"(clpfd:\(?)?\w+ in ", text)]:
        raise UnmatchedError(
            f"its answer leaves {cite(domains[0])} open. End the goal with label(Vars)."
        )
    return solution_in(values, speller, cite(str(answer).rpartition("\n")[2]))


def solution_in(
    values: dict[str, Term], speller: Speller, shown: str = ""
) -> tuple[Houses, dict[str, str]]:
    grid, best = speller.grid, _Match([], speller)
    for columns in filter(None, _readings(values, speller)):
        match = _Match(columns, speller)
        if not match.faults:
            return match.numbered(), match.liberties
        best = max(best, match, key=lambda each: each.score)
    if 3 * best.score >= len(grid.values):  # Enough fits to be sure of the shape.
        if isinstance(fault := best.faults[0], WrongAnswerError):
            raise fault
        is_nearly = len(best.houses) >= len(grid.values) - grid.size and not grid.pinned
        raise UnmatchedError(str(fault), best.houses if is_nearly else None)
    if not any(isinstance(term, list | Structure) for term in values.values()):
        raise UnmatchedError(
            f"it gave {shown}, which is not a list of houses, nor an answer to a question of the "
            "puzzle's. Name each variable after the value that it is about, or try another --goal."
        )
    if not (names := atoms(list(values.values()))):
        raise UnmatchedError(
            f"it gave {shown}, which names no values. Let the goal pair each house number with its "
            "value, as in [red-3, ...], or name each by a variable, as in solve([Red, ...])."
        )
    strange = [name for name in dict.fromkeys(names) if not speller.values(name)]
    raise UnmatchedError(
        f"it gave {shown}, but a solution must list {grid.size} houses, each with these fields: "
        f"{', '.join(grid.names)}. It may also pair each value with its house, as in red-3."
        + (f" No value is like {_listed(strange, 'or')}." if strange else "")
    )


def _readings(values: dict[str, Term], speller: Speller) -> Iterator[list[Column]]:
    """Those of the last variable, of each other one, and then of them all under their names."""
    named = [[*pair] for pair in values.items()]
    compounds = [pair for pair in named if isinstance(pair[1], list | Structure)]
    numbers = [pair for pair in named if type(pair[1]) is int]
    known = [pair for pair in numbers if speller.values(pair[0])]
    size = speller.grid.size
    for term in (*reversed(values.values()), named, compounds, numbers, known):
        if (joined := with_texts(term)) != term:
            yield from readings(joined, size)
        yield from readings(term, size)


class _Match:
    """The houses that some columns give to the values. `faults` say why they are no solution."""

    def __init__(self, columns: list[Column], speller: Speller) -> None:
        self.speller, self.grid = speller, speller.grid
        self.houses: dict[Value, int] = {}
        self.liberties: dict[str, str] = {}
        self.faults: list[WrongAnswerError | UnmatchedError] = []
        chosen = self._assigned([column for column in columns if not column.is_mixed])
        for category, column in chosen.items():
            self._place(column.entries, [category])
        rest = [category for category in self.grid.names if category not in chosen]
        spare = [column for column in columns if not any(column is own for own in chosen.values())]
        mixed = [entry for column in columns if column.is_mixed for entry in column.entries]
        if rest and mixed:
            self._place(mixed, rest)
        elif rest:
            names = [[entry.name for entry in column.entries if entry.name] for column in spare]
            strange = [spelt for spelt in names if len({*spelt}) > 1 and not spelt[0].isdecimal()]
            aside = f" It has {_listed(strange[0], 'and')}." if strange else ""
            lack = f"a solution has nothing for {self._described(rest[0])}.{aside}"
            self.faults.append(UnmatchedError(lack))
        self.score = len({(value.category, house) for value, house in self.houses.items()})
        for column in (column for column in spare if not column.is_mixed):
            self._check_spare(column.entries)

    def _check_spare(self, entries: list[Placement]) -> None:
        """A column that is no category's is passed over, unless it contradicts the others."""
        named = sorted((house, name) for name, house in entries if name and house)
        numbers = [number for _, name in named if (number := house_number(name)) is not None]
        if len(numbers) == len(named) and numbers != sorted({*numbers}):
            self.faults.append(WrongAnswerError("a solution does not give each house one number."))
            self.score //= 2  # A reading that goes by those numbers has more to say.
        meant = (self.speller.values(name, Likeness.STEM) for _, name in named)
        places = [{*map(self.houses.get, values)} for values in meant]
        for (house, name), own in zip(named, places, strict=True) if all(places) else ():
            if house not in own and not name.isdecimal():
                self.faults.append(WrongAnswerError(f"one answer puts {cite(name)} in two houses."))

    def numbered(self) -> Houses:
        """With no street, the order of the houses means nothing, so they take the puzzle's."""
        rows = {self.houses[value]: row for row, value in enumerate(self.grid.pinned, 1)}
        return tuple(rows.get(house := self.houses[value], house) for value in self.grid.values)

    def _assigned(self, columns: list[Column]) -> dict[str, Column]:
        """For each category the column with most of its values; or with its name; or the next."""
        chosen: dict[str, Column] = {}
        for loosest in (Likeness.SQUASHED, Likeness.STEM, Likeness.TYPO):
            rest = [category for category in self.grid.names if category not in chosen]
            ranked = []
            for place, column in enumerate(columns if rest else ()):
                names = {entry.name for entry in column.entries if entry.name}
                found = (self.speller.nearest(name, rest, loosest)[1] for name in names)
                for category, hits in Counter(
                    value.category for each in found for value in each
                ).items():
                    # A stray name or two must not win a column that spells the rest another way.
                    if 2 * hits > len(names) or loosest is Likeness.TYPO:
                        is_named = bool(column.label) and stem(column.label) == stem(category)
                        ranked.append((-hits, not is_named, place, rest.index(category)))
            taken = set()
            for *_, place, index in sorted(ranked):
                if place not in taken and rest[index] not in chosen:
                    chosen[rest[index]] = columns[place]
                    taken.add(place)
            columns = [column for place, column in enumerate(columns) if place not in taken]
        if self.grid.size == 1:
            rest = [category for category in self.grid.names if category not in chosen]
            chosen |= dict(zip(rest, columns, strict=False))
        return chosen

    def _place(self, entries: Sequence[Placement], categories: list[str]) -> None:
        """Give houses to the values of these categories, by all the entries that may name them."""
        named = [(name, house) for name, house in entries if name is not None and house]
        nearest = {name: self.speller.nearest(name, categories) for name, _ in named}
        left: list[tuple[str, int]] = []
        for likeness in Likeness:
            alike = [pair for pair in named if nearest[pair[0]][0] is likeness]
            options = [[v for v in nearest[name][1] if v not in self.houses] for name, _ in alike]
            claims = Counter(value for values in options for value in values)
            for (name, house), values in zip(alike, options, strict=True):
                if len(values) == 1 and claims[values[0]] == 1:
                    self.houses[values[0]] = house
                    if likeness > Likeness.SQUASHED:
                        self.liberties[name] = f"{cite(name)} as {values[0].name}"
                else:
                    left.append((name, house))
        for category in categories:
            own = self.grid.categories[category].values
            missing = [value for value in own if value not in self.houses]
            free = {*range(1, self.grid.size + 1)} - {self.houses.get(value) for value in own}
            if len(missing) == len(free) == 1:
                # The last value of a category need not be named. Any other name stays `left`.
                self.houses[last := missing[0]] = free.pop()
                for name, house in left:
                    if house == self.houses[last] and (note := self.speller.as_last(name, last)):
                        self.liberties[name] = f"{cite(name)} as {note}"
                        left = [pair for pair in left if pair != (name, house)]
                        break
            elif free:
                self._blame(category, missing, [name for name, _ in left], entries)
        if left and not self.faults:
            self._blame(categories[0] if len(categories) == 1 else None, [], [left[0][0]], entries)

    def _blame(
        self,
        category: str | None,
        missing: list[Value],
        names: list[str],
        entries: Sequence[Placement],
    ) -> None:
        if category and len(entries) <= self.grid.size:
            given = cite(", ".join(entry.name or "_" for entry in entries))
            opening = f"a solution has {given} for {self._described(category)}."
        else:
            opening = "a solution does not give each value one house."
        uses = Counter(entry.name for entry in entries)
        twice = [name for name in names if uses[name] > 1]
        if twice:
            cause = f"It has {cite(twice[0])} twice."
        elif names:
            cause = f"It is not clear what {_listed(names, 'or')} stands for."
        elif missing:
            cause = f"It leaves {_listed([value.name for value in missing], 'and')} with no house."
        else:
            cause = f"It puts two values of {category} in one house."
        kind = UnmatchedError if names and not twice else WrongAnswerError
        self.faults.append(kind(f"{opening} {cause}"))

    def _described(self, category: str) -> str:
        return f"{category}, whose values are {', '.join(self.grid.names[category])}"


def _listed(names: list[str], word: str) -> str:
    *others, last = map(cite, names[:8])
    return f"{', '.join(others)} {word} {last}" if others else last
