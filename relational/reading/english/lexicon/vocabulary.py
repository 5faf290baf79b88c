"""The reader's vocabulary, loaded from the files in `data/`."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import snowballstemmer  # type: ignore[import-untyped, unused-ignore]

from relational.puzzle.model.units import UNITS


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parents[1] / "data" / name).read_text("utf-8"))


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


_words, _phrases = _load("words.toml"), _load("phrases.toml")
_measures = _load("measures.toml")

_SYNONYMS = {
    word: line.split()[0] for line in _words.pop("synonyms").splitlines() for word in line.split()
}
LADDERS = [_items(line) for line in _words.pop("ladders").splitlines()]
IDIOMS = {idiom: key for key, text in _words.pop("idioms").items() for idiom in _items(text)}
_CLASSES = {name: frozenset(text.split()) for name, text in _words.items()}


def words(*classes: str) -> frozenset[str]:
    """The words of these classes."""
    return frozenset().union(*(_CLASSES[name] for name in classes))


COPULAS, FINITE = words("copula"), words("copula", "auxiliary")
DETERMINERS, PREPOSITIONS, RELATIVES = words("determiner"), words("preposition"), words("relative")
AGENTS, PLACES, KIN = words("agent"), words("place"), words("kin")
SOMEBODY, DWELLING = words("person", "agent"), words("dwelling")
CLOSED = words("determiner", "preposition", "relative", "copula", "auxiliary", "pronoun", "adverb")
CLOSED |= {"'s", "and", "or", ",", ";"}
NOUNS = words("place", "person", "agent", "street", "title")
LOGICAL = words("logical")
LOADED = LOGICAL | words("locating")
COMMON = CLOSED | NOUNS | LOADED | words("dwelling", "holding", "using", "naming", "belonging")


# snowballstemmer hands over to PyStemmer, its much faster twin in C, if that is installed.
@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """What the forms and synonyms of a word have in common.

    >>> stem("paints") == stem("painting"), stem("swedish") == stem("swedes")
    (True, True)
    """
    word = _SYNONYMS.get(word) or _SYNONYMS.get(word.removesuffix("s"), word)
    return str(snowballstemmer.stemmer("english").stemWord(word)) if word.isalpha() else word


def stems(*classes: str) -> frozenset[str]:
    """The stems of the words of these classes."""
    return frozenset(map(stem, words(*classes)))


def noun_stem(word: str) -> str:
    """`stem`, but with fish and fishing kept apart."""
    return word if word.endswith("ing") else stem(word)


class CategoryKind(NamedTuple):
    """A kind of category, as kinds.toml describes it."""

    names: list[str]
    cues: list[str]
    usual: list[str]
    verbs: list[str]
    values: list[str]
    of: str
    amid: list[str]


KINDS = {
    name: CategoryKind(
        names=kind["names"].split(),
        cues=kind.get("cues", "").split(),
        usual=kind.get("usual", "").split(),
        verbs=kind.get("verbs", "").split(),
        values=_items(kind.get("values", "")),
        of=kind.get("of", ""),
        amid=kind.get("amid", "").split(),
    )
    for name, kind in _load("kinds.toml").items()
}


LIKING = stems("liking")
VERBS = LIKING.union(map(stem, FINITE | words("dwelling", "holding", "using", "naming")))
HARMLESS = words("belonging", "exactly", "harmless", "dependant", "thing")
DEALINGS = stems("dealing", "sighting")
ACTIONS = stems("action")


@cache
def kinds_named() -> dict[str, list[str]]:
    """The kinds of category that each stem may name."""
    return _index((name, kind.names) for name, kind in KINDS.items())


@cache
def kinds_cued() -> dict[str, list[str]]:
    """The kinds of unordered category that each stem points to."""
    cues = {name: kind.names + kind.cues for name, kind in KINDS.items() if name in _UNORDERED}
    cues["pet"] += ["keeps", "kept"]
    return _index(cues.items())


@cache
def kinds_pointed_to(word: str) -> frozenset[str]:
    """The kinds of quantity that a stem names, or is a cue for."""
    return frozenset(
        name
        for name, kind in KINDS.items()
        if name not in _UNORDERED and word in map(stem, kind.names + kind.cues)
    )


def _index(kinds: Iterable[tuple[str, list[str]]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, spoken in kinds:
        for word in dict.fromkeys(map(stem, spoken)):
            found.setdefault(word, []).append(name)
    return found


@cache
def members() -> dict[str, str]:
    """The kind of each known value, by its `value_key`."""
    kinds = reversed(KINDS.items())  # The earlier kind wins: "blue" is no music.
    return {noun_stem(v.replace(" ", "")): name for name, kind in kinds for v in kind.values}


def is_harmless(word: str) -> bool:
    """True if `word` takes nothing back, wherever it stands."""
    return stem(word) in VERBS or word in HARMLESS or word.removesuffix("s") in HARMLESS


def is_known(word: str) -> bool:
    return word in COMMON or stem(word) in LIKING or stem(word) in kinds_cued() or bool(unit(word))


unit = UNITS.get


def is_measure(word: str) -> bool:
    """True of the stem of a unit, or of a word for some kind of quantity."""
    return bool(kinds_pointed_to(word)) or word in _unit_stems()


@cache
def _unit_stems() -> frozenset[str]:
    return frozenset(map(stem, UNITS))


def _directions(up: str, down: str) -> dict[str, dict[str, int]]:
    return {
        word: {kind: sign * way for kind, way in row["kinds"].items()}
        for row in _measures["comparisons"]
        for field, sign in ((up, 1), (down, -1))
        for word in _items(row[field])
    }


# For each word, the kinds of category it compares in, and whether it means more (1) or less (-1).
COMPARATIVES = _directions("up", "down")
SUPERLATIVES = _directions("top", "bottom")
_UNORDERED = KINDS.keys() - {kind for kinds in COMPARATIVES.values() for kind in kinds}
POSITIVES: dict[str, str] = _measures["positives"]


_OPTIONS: dict[str, Iterable[str]] = {
    **_CLASSES,
    "comparative": COMPARATIVES,
    "superlative": SUPERLATIVES,
    "positive": POSITIVES,
    "ordering": _items(_measures["orderings"]),
    "quantity": [n for name, kind in KINDS.items() if name not in _UNORDERED for n in kind.names],
    "known_unit": [name for name in UNITS if len(name) > 2 and name[-1] != "s"],
}


@cache
def _part(name: str) -> str:
    if name not in _OPTIONS:
        return expand(_phrases["parts"][name])
    longest_first = sorted(_OPTIONS[name], key=lambda option: (-len(option), option))
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def expand(pattern: str) -> str:
    """`pattern`, with each {name} spelled out."""
    return re.sub(r"\{([a-z_]+)\}", lambda match: _part(match[1]), pattern)


class Phrase(NamedTuple):
    """A sentence with none of the `signs` cannot hold the phrase, which then costs nothing."""

    kind: str
    signs: frozenset[str]
    pattern: str


def _signs(text: str) -> frozenset[str]:
    groups = (_OPTIONS[sign[1:-1]] if sign[0] == "{" else [sign] for sign in text.split())
    return frozenset(max(option.split(), key=len) for group in groups for option in group)


def _fixed(kind: str, text: str, opening: str) -> Phrase:
    wordings = sorted((wording.strip() for wording in text.split("|")), key=len, reverse=True)
    signs = frozenset(max(wording.split(), key=len) for wording in wordings)
    return Phrase(kind, signs, f"{opening}(?:{'|'.join(wordings)})")


PHRASES = [
    *(_fixed(kind, text, "") for kind, text in _phrases["fixed"].items()),
    *(_fixed(kind, text, "(?:[,;] )?") for kind, text in _phrases["joints"].items()),
    *(
        Phrase(kind, _signs(signs), pattern)
        for kind, patterns in _phrases["phrases"].items()
        for signs, pattern in patterns
    ),
]
STREET, HOUSES = map(re.compile, _phrases["text"].values())
RULES = {name: re.compile(expand("|".join(each))) for name, each in _phrases["rules"].items()}
