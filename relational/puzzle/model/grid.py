"""A puzzle's categories, and how names find their values."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite, did_you_mean
from relational.puzzle.limits import MAX_CATEGORIES, MAX_HOUSES, MAX_NAME_LENGTH
from relational.puzzle.model.formula import Value

_PLAIN = str.maketrans("_‘’“”−–‐", " ''\"\"---")


def fold(name: str) -> str:
    """`name` without the differences that do not count: case, spacing and typography."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(_PLAIN).split())


class Category(NamedTuple):
    name: str
    values: tuple[Value, ...]


class Grid:
    """Checked categories. `values` lists every value, category by category.

    With `order_by` there is no street: the houses are rows, and that category's values are
    `pinned` to them in rising order.
    """

    def __init__(
        self, categories: Mapping[str, Sequence[str]], order_by: str | None = None
    ) -> None:
        self.names = _checked(categories)
        self.size = len(next(iter(self.names.values())))
        self.categories: dict[str, Category] = {}
        self.values: list[Value] = []
        for category, names in self.names.items():
            values = [Value(category, name, i) for i, name in enumerate(names, len(self.values))]
            self.categories[category] = Category(category, tuple(values))
            self.values += values
        self.order_by = None if order_by is None else self.category(order_by).name
        self._scales: dict[str, tuple[Fraction, ...]] = {}

    def __repr__(self) -> str:
        places = "house" if self.order_by is None else "row"
        return f"<Grid of {self.size} {places}{'s' if self.size > 1 else ''}: {[*self.names]}>"

    def scale(self, category: str) -> tuple[Fraction, ...]:
        """The number that each value of `category` stands for."""
        if category not in self._scales:
            from relational.puzzle.model.scales import scale

            self._scales[category] = scale(self.names[category])
        return self._scales[category]

    @property
    def pinned(self) -> tuple[Value, ...]:
        """The `order_by` value of each row, from the first; nothing if there is a street."""
        if self.order_by is None:
            return ()
        ranked = zip(self.scale(self.order_by), self.categories[self.order_by].values, strict=True)
        return tuple(value for _, value in sorted(ranked))

    def find_category(self, name: str) -> Category | None:
        return self.categories.get(name) or self._folded_categories.get(fold(name))

    def category(self, name: str) -> Category:
        if found := self.find_category(name):
            return found
        hint = did_you_mean(name, self.names, f"The categories are {', '.join(self.names)}.")
        raise PuzzleError(f"there is no category {cite(name)}. {hint}")

    def find(self, name: str, category: str | None = None) -> list[Value]:
        """The values that `name` may mean. An exact spelling hides the others."""
        found = self._folded.get(fold(name), [])
        if category is not None:
            within = self.find_category(category)
            found = [value for value in found if within and value.category == within.name]
        return [value for value in found if value.name == name] or found

    @cached_property
    def _folded(self) -> dict[str, list[Value]]:
        index: dict[str, list[Value]] = {}
        for value in self.values:
            index.setdefault(fold(value.name), []).append(value)
        return index

    @cached_property
    def _folded_categories(self) -> dict[str, Category]:
        return {fold(name): category for name, category in self.categories.items()}


def _checked(categories: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    if not isinstance(categories, Mapping) or not categories:
        raise PuzzleError('a puzzle needs categories, such as "color: red, green, white".')
    if len(categories) > MAX_CATEGORIES:
        raise PuzzleError(f"there are {len(categories)} categories; the limit is {MAX_CATEGORIES}.")
    names = _distinct_names(categories, "the list of categories")
    checked = dict(zip(names, map(checked_values, names, categories.values()), strict=True))
    sizes = [len(values) for values in checked.values()]
    usual = max(sizes, key=sizes.count)
    for name, size in zip(names, sizes, strict=True):
        if size != usual:
            raise PuzzleError(
                f"category {cite(name)} has {size} value{'s' if size > 1 else ''}, but "
                f"{cite(names[sizes.index(usual)])} has {usual}. "
                "Give every category one value for each house."
            )
    return checked


def checked_values(category: str, values: Iterable[str]) -> tuple[str, ...]:
    """One category's values, or a PuzzleError that says what is wrong with them."""
    owner = f"category {cite(category)}"
    if isinstance(values, (str, bytes, dict)) or not hasattr(values, "__iter__"):
        raise PuzzleError(f'{owner} must be a list of values, such as ["red", "green"].')
    values = tuple(values)
    if not values:
        raise PuzzleError(f"{owner} has no values. Give it one for each house.")
    if len(values) > MAX_HOUSES:
        raise PuzzleError(f"{owner} has {len(values)} values; the limit is {MAX_HOUSES} houses.")
    return _distinct_names(values, owner)


def _distinct_names(items: Iterable[object], owner: str) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for item in items:
        name = str(item) if type(item) in (int, float) else item
        if not isinstance(name, str):
            raise PuzzleError(f"{owner} holds a {type(item).__name__}. Give names as text.")
        if len(name) > MAX_NAME_LENGTH:
            raise PuzzleError(
                f"{owner} holds {cite(name)}; the limit for a name is {MAX_NAME_LENGTH} characters."
            )
        key = name.lower() if name.isascii() and name.isalnum() else fold(name)
        if not name.strip():
            raise PuzzleError(f"{owner} holds a blank name. Fill it in or remove it.")
        if key in names:
            raise PuzzleError(f"{owner} lists {cite(name)} twice. Rename or remove one.")
        names[key] = name
    return tuple(names.values())
