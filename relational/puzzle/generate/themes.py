"""What a puzzle is about: its categories, and the words for them."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from typing import NamedTuple

from relational.puzzle.limits import MAX_HOUSES
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation import names

_CODED = (
    *("album", "badge", "card", "disc", "envelope", "folder", "gadget", "helmet", "invoice"),
    *("jacket", "key", "label", "map", "notebook", "ornament", "passport", "quilt", "ribbon"),
    *("stamp", "ticket", "umbrella", "voucher", "wallet", "xylophone", "yacht", "zipper"),
)
_ORDINARY = re.compile(r"[\w$£€¥]+(?:[ .'-]\w+){0,2}").fullmatch


class Words(NamedTuple):
    """How to name the person with a value, and to say that somebody has it, or has not."""

    who: str
    does: str
    does_not: str


class ThemeCategory(NamedTuple):
    """A category. Its `words` have "{}" where a value goes."""

    name: str
    values: tuple[str, ...]
    words: Words


class Theme(NamedTuple):
    """A row of `place`s in which people `live`."""

    topics: tuple[ThemeCategory, ...]
    place: str = "house"
    live: str = "live"

    @property
    def size(self) -> tuple[int, int]:
        """The most houses, and the most categories."""
        return min(len(topic.values) for topic in self.topics), len(self.topics)

    def sample(self, houses: int, categories: int, random: Random) -> "Theme":
        """The first topic and some others, with some of their values, all in their own order."""

        def some(count: int, among: range) -> list[int]:
            return sorted(random.sample(among, count))

        topics = []
        for index in (0, *some(categories - 1, range(1, len(self.topics)))):
            name, values, words = self.topics[index]
            topics.append(
                ThemeCategory(
                    name, (*(values[i] for i in some(houses, range(len(values)))),), words
                )
            )
        return self._replace(topics=tuple(topics))


@cache
def built_in() -> dict[str, Theme]:
    data = tomllib.loads((files(__package__) / "themes.toml").read_text(encoding="utf-8"))
    topics = {
        name: ThemeCategory(
            name,
            tuple(value.strip() for value in fields["values"].split(",")),
            Words(
                fields.get("who", f"the person who {fields['does']}"),
                fields["does"],
                fields["does_not"],
            ),
        )
        for name, fields in data["categories"].items()
    }
    themes = {
        name: Theme(
            tuple(topics[topic] for topic in fields["categories"].split()),
            fields["place"],
            fields["live"],
        )
        for name, fields in data["themes"].items()
    }
    return themes | {"codes": Theme(tuple(map(_coded, _CODED)))}


def _coded(thing: str) -> ThemeCategory:
    """For sizes at which words run out: badges B1, B2 and so on."""
    values = tuple(f"{thing[0].upper()}{number}" for number in range(1, MAX_HOUSES + 1))
    held = f"{thing} {{}}"
    return ThemeCategory(
        thing, values, Words(f"the person with {held}", f"has {held}", f"does not have {held}")
    )


def of_categories(categories: Mapping[str, Sequence[str]]) -> Theme:
    """The user's own. We know no verbs for them, so each mention names its category."""
    topics = []
    for name, values in Grid(categories).names.items():
        label = written(name).replace("{", "{{").replace("}", "}}")
        who = f"the person whose {label} is {{}}"
        topics.append(ThemeCategory(name, values, Words(who, f"is {who}", f"is not {who}")))
    return Theme(tuple(topics))


def written(name: str) -> str:
    """A name as it stands in the text: in quotes, if it could be taken for more than a name."""
    return name if _ORDINARY(name) else names.quote(name)
