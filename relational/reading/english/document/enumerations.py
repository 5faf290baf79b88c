"""Values listed in prose: "The pets are a cat, a dog and a fish"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.model.scales import MONTHS, WEEKDAYS
from relational.reading import lists
from relational.reading.english.document.story import Sentence
from relational.reading.english.lexicon import vocabulary
from relational.reading.english.lexicon.vocabulary import AGENTS, CLOSED, COMMON, stem
from relational.reading.english.lexicon.words import Word, keys, split, value_key

Item = list[Word]

_ORDERED = re.compile(
    r"(?<!necessarily )(?:in (that|this) order|respectively)|^from left to right(?!.*numbered)",
    re.I,
)
_ABOUT_ANSWERS = re.compile(r"\b(?:answers?|format|output)\b", re.I)
_NO_VALUE = CLOSED | vocabulary.words("place", "person", "dwelling", "scene")
_RANGE = re.compile(
    r"(?:\b(?:from|numbered|aged|ages|labell?ed|lettered|are|were|on|in|at)\b:? |\()"
    r"(?P<range>[$€£]?\w+(?: to | through |[-–])[$€£]?\w+)"
)
_VERBS = vocabulary.words("dwelling", "holding", "using")
_SURNAME = re.compile(r"\b(?:last |family |sur)names?")
_JOINTS = (",", "and", "or")


class Enumeration(NamedTuple):
    """A list, which fills `start` to `end` of the sentence at `place`."""

    name: str
    values: list[str]
    place: int
    start: int
    end: int
    wording: str = ""


def enumerations(passage: Sequence[Sentence], size: int | None) -> list[Enumeration]:
    """The lists that give one new value for each house."""
    found = [
        item
        for place, sentence in enumerate(passage)
        if not (sentence.is_question or _ABOUT_ANSWERS.search(sentence.text))
        for item in (
            *_ranges(sentence, place),
            *(_lists(sentence.text, place) if _may_list(sentence, size) else ()),
        )
    ]
    found.sort(key=lambda item: (item.place, item.start))
    sizes = [len(item.values) for item in found if len(item.values) > 2]
    size = size or max(sizes, key=sizes.count, default=None)
    # "Two boys (Al and Bo) and two girls (Cy and Di)" are one list.
    parts = [item for item in found if len(item.values) != size and item.values[0].istitle()]
    if parts[1:] and sum(len(item.values) for item in parts) == size:
        values = [value for item in parts for value in item.values]
        found = [
            item._replace(name="name", values=values) if item in parts else item for item in found
        ]
    kept: list[Enumeration] = []
    seen: set[str] = set()
    for item in found:
        own = {value.casefold() for value in item.values}
        if item.name == "name" and any(other.values is item.values for other in kept):
            kept.append(item)
        elif len(item.values) == len(own) == size and 2 * len(own & seen) < size:
            text, line, _ = passage[item.place]
            if _ORDERED.search(text):
                raise PuzzleError(
                    f"the list in {cite(text)} may be a clue too. Declare the category, as in "
                    '"color: red, green", and give the clue its own line.',
                    line.line,
                )
            is_free = item.name and all(item.name != other.name for other in kept)
            kept.append(item if is_free else item._replace(name=f"category {len(kept) + 1}"))
            seen |= own
    return kept


def _may_list(sentence: Sentence, size: int | None) -> bool:
    is_story = not sentence.line.listed and re.search(
        r"\(\w+ and \w+\)|(?:are|were) \w+ and ", sentence.text
    )
    return bool(is_story) or sentence.text.count(",") >= (size or 3) - 2


def _ranges(sentence: Sentence, place: int) -> Iterator[Enumeration]:
    """Lists such as "aged 7 to 10". Houses or people "numbered 1 to 5" are only the street."""
    for match in _RANGE.finditer(sentence.text) if not sentence.line.listed else ():
        words, values = split(sentence.text), lists.expanded(match["range"])
        before = [word for word in words if word.start < match.start("range")]
        nouns = [w.key for w in before[-7:] if w.key.endswith("s") and w.key not in CLOSED | _VERBS]
        is_numbered = "numbered" in keys(before[-3:])
        noun = nouns[-1] if nouns and is_numbered else ""
        if not values[1:] or (
            values[0] == "1" and (not noun or noun in _NO_VALUE) and "aged" not in keys(before[-2:])
        ):
            continue
        items = [[word for word in words if word.start >= match.start("range")][:1]]
        name = noun or _name(items, words) or "number"
        yield Enumeration(
            name, list(values), place, *match.span("range"), "numbered" if noun else ""
        )


def _lists(text: str, place: int) -> Iterator[Enumeration]:
    words = split(text)
    if said := lists.of_predicates("", text):
        yield Enumeration(_name(list(map(split, said)), words), list(said), place, 0, len(text))
        return
    chunks, joints = _chunks(words)
    first = 0
    while first < len(chunks) - 1:
        last = first + 1
        while joints[last - 1] == "," and joints[last] in _JOINTS and _whole(chunks[last]):
            last += 1
        inner = [_whole(chunk) for chunk in chunks[first + 1 : last]]
        edges = _edge(chunks[first][::-1], inner)[::-1], _edge(_bare(chunks[last]), inner)
        items = [item for item in (edges[0], *inner, edges[1]) if item]
        if joints[first] in _JOINTS and _are_values(items, words):
            start, end = items[0][0].start, items[-1][-1].end
            values = [text[item[0].start : item[-1].end] for item in items]
            yield Enumeration(_name(items, words), values, place, start, end)
            first = last
        else:
            first += 1


def _chunks(words: list[Word]) -> tuple[list[Item], list[str]]:
    """The words between commas, "and" and brackets, and the joint that ends each run."""
    chunks: list[Item] = [[]]
    joints: list[str] = []
    for word in words:
        if word.key not in (*_JOINTS, ";"):
            chunks[-1].append(word)
            continue
        joint = word.text if word.key == "," else word.key
        if joints and not chunks[-1]:
            joints[-1] = joint if joints[-1] == "," else joints[-1]
        else:
            chunks.append([])
            joints.append(joint)
    return chunks, [*joints, ""]


def _bare(chunk: Item) -> Item:
    return chunk[1:] if chunk[1:] and chunk[0].key in ("a", "an", "the") else chunk


def _may_be_value(word: Word) -> bool:
    """ "Will" and "Lane" are names in the middle of a sentence."""
    return word.key not in _NO_VALUE or bool(word.start and word.text[1:] and word.text.istitle())


def _whole(chunk: Item) -> Item:
    """The chunk without its article, if it is nothing but a short name."""
    words = _bare(chunk)
    return words if len(words) <= 3 and all(map(_may_be_value, words)) else []


def _edge(words: Item, inner: list[Item]) -> Item:
    """The item that `words` begin with, where a list meets the rest of its sentence."""
    if words and len(words[0].key) == 1 and (len(words) == 1 or words[0].is_capital):
        return words[:1]
    item = list(takewhile(_may_be_value, words[:3]))
    if not item or (item[0].key.endswith("s") and stem(item[0].key) in vocabulary.kinds_named()):
        return []
    if inner and all(other[0].is_capital for other in inner) and not item[0].is_capital:
        return []
    # An article shows where the item begins. Otherwise it is no longer than the others.
    has_article = keys(words[len(item) : len(item) + 1]) in (["a"], ["an"])
    width = max(map(len, inner), default=1)
    for size, word in enumerate(item[1:], 1):
        is_verb = word.key in COMMON or word.key.endswith("ed") or stem(word.key) in _verbs()
        is_known = (
            value_key(sorted(item[: size + 1], key=lambda w: w.start)) in vocabulary.members()
        )
        is_alike = word.is_capital == item[0].is_capital or size < width
        goes_on = word.is_capital or size < width or has_article or len(words) == len(item)
        if not is_known and word.key not in AGENTS and (is_verb or not is_alike or not goes_on):
            return item[:size]
    return item


def _verbs() -> set[str]:
    return {*vocabulary.kinds_cued(), *vocabulary.kinds_named(), *vocabulary.LIKING}


def _are_values(items: list[Item], words: list[Word]) -> bool:
    """False for "a color, a drink and a pet", and for "houses 1, 2 and 3"."""
    if len(items) < 2:
        return False
    are_labels = 2 * sum(stem(item[-1].key) in _verbs() for item in items) > len(items)
    counted = [item[0].key.removesuffix("th") for item in items]
    before = " ".join(keys(words[: words.index(items[0][0])][-4:]))
    if len({item[0].is_number for item in items}) > 1 or {"left", "right"} & set(counted):
        return False
    is_street = counted == [str(n) for n in range(1, len(items) + 1)]
    is_street &= not re.search(r"\bage[ds]\b|\bnumber of", before)
    return not (are_labels and not items[0][0].key.endswith("ing")) and not is_street


def _name(items: list[Item], words: list[Word]) -> str:
    """What the sentence calls the list, or else the kind of most of its values."""
    earlier = list(takewhile(lambda word: word.key != items[0][0].key, words))
    known = Counter(vocabulary.members().get(value_key(item)) for item in items)
    kind = next((kind for kind, n in known.items() if kind and 2 * n >= len(items)), None)
    is_proper = all(item[0].is_capital for item in items) and not kind
    for word in takewhile(lambda word: word.text not in ");", reversed(earlier[-7:])):
        named = vocabulary.kinds_named().get(stem(word.key), [""])[0]
        cued = vocabulary.kinds_cued().get(stem(word.key), [""])
        if "name" in (named, *cued) or (is_proper and not named and cued == ["child"]):
            if is_proper:
                return "surname" if _SURNAME.search(" ".join(keys(earlier[-5:]))) else "name"
        elif kind and word.is_capital and word.start:
            continue  # Not the "Bill" of "Ann and Bill are a nurse and a pilot".
        elif is_proper and not word.key.endswith("s") and word is not earlier[-1]:
            continue  # Not the "flower" of "at the flower show, Ann, Ben and Cy".
        elif named and named != "place" and word.key != "number":
            return word.key
        elif cued[0]:
            return kind if kind in cued else cued[0]
    if kind:
        return kind
    if items[0][0].key in (*WEEKDAYS, *MONTHS):
        return "day" if items[0][0].key in WEEKDAYS else "month"
    if items[0][0].is_number and not {"old", "aged"}.isdisjoint(keys(words)):
        return "age"
    nouns = [word.key for word in earlier if word.key not in COMMON and not word.is_number]
    plurals = [noun for noun in nouns[-1:] if noun.endswith("s") or not is_proper]
    return "".join(plurals) or "name" * is_proper
