"""Values listed in prose: "The pets are a cat, a dog and a fish"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.model import scales
from relational.reading import lists
from relational.reading.english.document.story import Sentence
from relational.reading.english.lexicon import Word, keys, split, stem, value_key, vocabulary
from relational.reading.english.lexicon.vocabulary import AGENTS, CLOSED, COMMON, KINDS, NOUNS

Item = list[Word]

_ORDERED = re.compile(
    r"(?<!necessarily )(?:in (that|this) order|respectively)|^from left to right(?!.*numbered)",
    re.I,
)
_ABOUT_ANSWERS = re.compile(r"\b(?:answers?|format|output)\b", re.I)
_NO_VALUE = CLOSED | vocabulary.words("place", "person", "dwelling", "scene") | {"order", "namely"}
_RANGE = re.compile(
    r"(?<=between )\S+ and [$€£]?\w+"
    r"|[$€£]?\b\w+(?: [ap]m)?(?: to | through |[-–])[$€£]?\w+(?: [ap]m)?"
)
_VERBS = vocabulary.words("dwelling", "holding", "using")
_LABELLING = frozenset({"numbered", "labeled", "labelled", "lettered", "marked"})
_ROWS = frozenset(map(stem, [*KINDS["place"].names, *KINDS["sequence"].names, "floor"]))
_CALENDARS = {"weekday": "day", "month": "month", "time": "time", "date": "date"}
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
    found = sorted((item for item in found if _is_used(item, passage)), key=lambda item: item[2:4])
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


def _is_used(item: Enumeration, passage: Sequence[Sentence]) -> bool:
    """A run of numbers is a category only if what follows speaks of it, as "box 3" does."""
    if not item.values[0].isdecimal() or item.name == "age":
        return True
    later = " ".join(stem(w.key) for text, *_ in passage[item.place + 1 :] for w in split(text))
    name, numbers = re.escape(stem(item.name)), "|".join(map(re.escape, item.values))
    if item.values[0] == "1":
        return bool(re.search(rf"\b{name} (?:number |# )?\d" if item.wording else name, later))
    is_range = "," not in passage[item.place].text[item.start : item.end]
    return not is_range or bool(re.search(rf"\b(?:{numbers}|{name})\b", later))


def _may_list(sentence: Sentence, size: int | None) -> bool:
    is_story = not sentence.line.listed and re.search(
        r"\(\w+ and \w+\)|(?:are|were) \w+ and ", sentence.text
    )
    return bool(is_story) or sentence.text.count(",") >= (size or 3) - 2


def _ranges(sentence: Sentence, place: int) -> Iterator[Enumeration]:
    """Lists such as "aged 7 to 10"."""
    for match in _RANGE.finditer(sentence.text) if not sentence.line.listed else ():
        if values := lists.expanded(match[0].replace(" and ", " to ")):
            yield from _named(list(values), sentence.text, place, *match.span())


def _lists(text: str, place: int) -> Iterator[Enumeration]:
    if said := lists.of_predicates("", text):
        name = _name(list(map(split, said)), split(text), [])
        yield Enumeration(name, list(said), place, 0, len(text))
        return
    chunks, joints = _chunks(split(text))
    first = 0
    while first < len(chunks) - 1:
        last = first + 1
        while joints[last - 1] == "," and joints[last] in _JOINTS and _whole(chunks[last]):
            last += 1
        inner = [_whole(chunk) for chunk in chunks[first + 1 : last]]
        edges = _edge(chunks[first][::-1], inner)[::-1], _edge(_bare(chunks[last]), inner)
        items = [item for item in (edges[0], *inner, edges[1]) if item]
        if joints[first] in _JOINTS and _are_values(items):
            # The last may bring a noun for them all: "red, blue and green bikes".
            is_alike = {len(item) for item in items[:-1]} == {1} and items[-1][1:]
            kinds = {vocabulary.members().get(value_key(item[:1])) for item in items}
            if is_alike and (kinds == {"color"} or items[-1][0].is_number):
                items[-1] = items[-1][:1]
            values = [text[item[0].start : item[-1].end] for item in items]
            yield from _named(values, text, place, items[0][0].start, items[-1][-1].end)
            first = last
        else:
            first += 1


def _named(values: list[str], text: str, place: int, start: int, end: int) -> Iterator[Enumeration]:
    """The list from `start` to `end`, unless it only numbers the street: "houses 1, 2 and 3"."""
    items = list(map(split, values))
    before = [word for word in split(text) if word.start < start]
    after = [word for word in split(text) if word.start >= end]
    if not (items[-1][0].is_number or len(values[0]) == 1):
        yield Enumeration(_name(items, before, after), values, place, start, end)
        return
    unit = "".join(key for key in keys(after[:1]) if _is_plural(key))
    noun = next((key for key in keys(before[::-1][:6]) if _is_plural(key)), "")
    is_label = keys(before[-1:]) == [noun] or not _LABELLING.isdisjoint(keys(before[-3:]))
    name = noun if is_label and noun else _name(items, before, after)
    if unit and (vocabulary.unit(unit) and name != "age"):
        values = [f"{value} {unit}" for value in values]
    name = unit if unit and not vocabulary.unit(unit) else name
    counts = [item[0].key.removesuffix("th").replace("one", "1") for item in items]
    is_street = not (noun or unit or name == "age") or (is_label and noun in NOUNS) or name in NOUNS
    if counts != [str(n + 1) for n in range(len(items))] or not is_street:
        # "Four boxes numbered 1 to 4" are the row. Jerseys that people wear need not be.
        is_row = is_label and (stem(noun) in _ROWS or noun in (*NOUNS, *keys(before[:4])))
        yield Enumeration(name, values, place, start, end, "numbered" if is_row else "")


def _is_plural(key: str) -> bool:
    return (key.endswith("s") or key in ("children", "feet")) and key not in CLOSED | _VERBS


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
    """The chunk without its article, or its "a bag of"."""
    if chunk[3:] and chunk[0].key == "a" and chunk[2].key == "of":
        return chunk[3:]
    return chunk[1:] if chunk[1:] and chunk[0].key in ("a", "an", "the") else chunk


def _may_be_value(word: Word) -> bool:
    """ "Will" and "Lane" are names in the middle of a sentence."""
    return word.key not in _NO_VALUE or bool(word.start and word.text[1:] and word.text.istitle())


def _whole(chunk: Item) -> Item:
    """The chunk without its article, if it is nothing but a short name: not "painted red"."""
    words = _bare(chunk)
    is_told = words[1:] and words[0].key.endswith("ed") and stem(words[0].key) in _verbs()
    return words if len(words) <= 3 and all(map(_may_be_value, words)) and not is_told else []


def _edge(words: Item, inner: list[Item]) -> Item:
    """The item that `words` begin with, where a list meets the rest of its sentence."""
    if words and len(words[0].key) == 1 and (len(words) == 1 or words[0].is_capital):
        return words[:1]
    item = list(takewhile(_may_be_value, words[:3]))
    if not item or (item[0].key.endswith("s") and stem(item[0].key) in vocabulary.kinds_named()):
        return []
    if inner and all(other[-1].is_capital for other in inner) and not item[0].is_capital:
        return []
    # An article or an "are" shows where the item begins. Otherwise it is no longer than the others.
    has_article = not vocabulary.COPULAS.union(["a", "an"]).isdisjoint(keys(words[len(item) :][:1]))
    width = max(map(len, inner), default=1)
    for size, word in enumerate(item[1:], 1):
        is_title = word.key in vocabulary.words("title")
        is_verb = word.key in COMMON or word.key.endswith("ed") or stem(word.key) in _verbs()
        is_known = (
            value_key(sorted(item[: size + 1], key=lambda w: w.start)) in vocabulary.members()
        )
        is_alike = word.is_capital == item[0].is_capital or size < width
        goes_on = word.is_capital or size < width or has_article or len(words) == len(item)
        if not (is_known or is_title or word.key in AGENTS) and (
            is_verb or not is_alike or not goes_on
        ):
            return item[:size]
    return item


def _verbs() -> set[str]:
    return {*vocabulary.kinds_cued(), *vocabulary.kinds_named(), *vocabulary.LIKING}


def _are_values(items: list[Item]) -> bool:
    """False for "a color, a drink and a pet"."""
    firsts = [item[0] for item in items]
    if len({word.is_number or word.key == "one" for word in firsts}) != 1 or len(items) < 2:
        return False
    are_labels = 2 * sum(stem(item[-1].key) in _verbs() for item in items) > len(items)
    are_labels &= not (firsts[0].key.endswith("ing") or firsts[-1].is_number)
    return not are_labels and {"left", "right"}.isdisjoint(keys(firsts))


def _name(items: list[Item], earlier: list[Word], later: list[Word]) -> str:
    """What the sentence calls the list, or else the kind of most of its values."""
    if items[-1][0].is_number and not {"old", "aged", "ages"}.isdisjoint(
        keys([*earlier[-4:], *later[:2]])
    ):
        return "age"
    earlier = [word for word in earlier if word.key not in ("no", "particular", "order")]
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
            return kind if known["color"] == len(items) and kind else word.key
        elif cued[0]:
            return kind if kind in cued else cued[0]
    if kind or items[0][0].key in "$€£":
        return kind or "price"
    if (calendar := scales.kind([item[0].sentence for item in items])) in _CALENDARS:
        return _CALENDARS[calendar]
    nouns = [word.key for word in earlier if word.key not in COMMON and not word.is_number]
    plurals = [noun for noun in nouns[-1:] if noun.endswith("s") or not is_proper]
    return "".join(plurals) or "name" * is_proper
