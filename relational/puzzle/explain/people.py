"""What a placement says of a person, in the clues' own words: "the Dane drinks tea"."""

import re
from collections.abc import Iterable, Sequence

from relational.puzzle.model.clues import ParsedClue
from relational.puzzle.model.grid import Category, Grid, fold

_NAMES = re.compile(r"\b(?:name|person|people)s?$|^(?:wo)?m[ae]n$")
_NATIONALITIES = re.compile(r"\bnationalit")
# A category's name, a word that the clues must use too, and what a person then does with a value.
_VERBS = (
    ("drink|beverage|smoothie", "drink", "drinks {}"),
    ("cigar|smoke|tobacco", "smok", "smokes {}"),
    ("pet|animal", "keep", "keeps the {}"),
    ("pet|animal", "own|has ", "has the {}"),
    ("food|lunch|snack|meal", "eat", "eats {}"),
    ("sport|game", "play", "plays {}"),
    ("instrument", "play", "plays the {}"),
    ("cars?$|car model", "driv", "drives the {}"),
    ("music", "listen", "listens to {}"),
    ("book", "read", "reads {}"),
    ("language", "speak", "speaks {}"),
    ("colou?r", "{} house", "lives in the {} house"),
)


class People:
    """`names` has what to call each person, and `phrases` what a value says: "drinks tea".

    Both are by `Value.variable`, and have only what the clues' words bear out.
    """

    def __init__(self, grid: Grid, clues: Sequence[ParsedClue], questions: Iterable[str]) -> None:
        worded = (clue.text for clue in clues if clue.notation.strip() not in clue.text)
        self._text = fold(" ".join([*worded, *questions]))
        self.names: dict[int, str] = {}
        self.phrases: dict[int, str] = {}
        for category in grid.categories.values():
            if _NAMES.search(fold(category.name)) and not self.names:
                self.names = {value.variable: value.name for value in category.values}
            self._add_phrases(category)
        for name, values in grid.categories.values():
            if _NATIONALITIES.search(fold(name)) and not self.names:
                self._add_nationalities(Category(name, values))

    def _add_phrases(self, category: Category) -> None:
        any_value = f"(?:{'|'.join(re.escape(fold(value.name)) for value in category.values)})"
        for title, word, phrase in _VERBS:
            is_used = re.search(rf"\b(?:{word.replace('{}', any_value)})", self._text)
            if is_used and re.search(rf"\b(?:{title})", fold(category.name)):
                self.phrases |= {v.variable: phrase.format(v.name) for v in category.values}
                return

    def _add_nationalities(self, category: Category) -> None:
        """As the clues say them: "the Dane", but "the British person"."""
        found = {
            value: re.search(rf"\bthe {re.escape(fold(value.name))}\b( person| man)?", self._text)
            for value in category.values
        }
        if any(found.values()):
            for value, match in found.items():
                self.names[value.variable] = f"the {value.name}{(match and match[1]) or ''}"
