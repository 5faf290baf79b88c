"""Categories for a puzzle with no lists: from values listed in prose, and from the clues' verbs."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.limits import MAX_HOUSES
from relational.reading.english import story, vocabulary
from relational.reading.english.linking import Linker
from relational.reading.english.questions import ASKING
from relational.reading.english.story import Sentence
from relational.reading.english.symbols import mark
from relational.reading.english.topics import Topic, kinds_named
from relational.reading.english.vocabulary import CLOSED, COMMON, KINDS, NOUNS, stem
from relational.reading.english.words import Word, keys, split
from relational.reading.layout import Line
from relational.reading.lists import Listing, exact_label
from relational.puzzle.grid import Grid

_ADVICE = 'List the categories above the clues, as in "color: red, green, white".'
_PASTIMES = ("hobby", "sport", "instrument")
_COPULAS = vocabulary.words("copula")
_LIKING = frozenset(map(stem, ("likes", "loves", "enjoys", "prefers", "favorite", "go", "goes")))
_INSTRUCTION = vocabulary.words("instruction")


class Sighting(NamedTuple):
    """A value in a clue, with the kinds that the words around it allow, and its verb."""

    text: str
    key: str
    kinds: list[str]
    verb: str
    is_proper: bool
    line: int | None


@cache
def known_values() -> dict[str, str]:
    """The kind of each value that the vocabulary knows."""
    return {key_of(split(value)): name for name, kind in KINDS.items() for value in kind.values}


@cache
def kinds_cued() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, kind in KINDS.items():
        if kind.values or name in ("name", "book", "movie", "clothing", "language"):
            for word in dict.fromkeys(map(stem, kind.names + kind.cues)):
                found.setdefault(word, []).append(name)
    found[stem("keeps")] = found["kept"] = ["pet"]
    return found


def key_of(words: Sequence[Word]) -> str:
    """What the spellings of one value have in common: "Blue Masters", "bluemaster"."""
    return stem("".join(keys(words)))


def discover(
    told: list[Sentence], formal: Collection[Line], size: int | None
) -> tuple[list[Listing], list[Sentence], list[str]]:
    """The categories, the sentences without the lists that were in them, and notes."""
    listed = enumerations([sentence for sentence in told if sentence.line not in formal], size)
    for item in reversed(listed):
        place = next(
            i
            for i, s in enumerate(told)
            if s.line is item.sentence.line and s.text[: item.end] == item.sentence.text[: item.end]
        )
        text = told[place].text
        told[place] = told[place]._replace(text=f"{text[: item.start]}each{text[item.end :]}")
    found = {item.name: item.values for item in listed}
    size = size or (len(listed[0].values) if listed else None)
    grid = Grid(found) if found else None
    linker = Linker(
        [Topic(category, name) for name, category in grid.categories.items()] if grid else []
    )
    inferred, notes = infer(
        [sentence for sentence in told if sentence.line not in formal], linker, size, bool(listed)
    )
    taken = {kind for topic in linker.topics.values() for kind in (topic.name, *topic.kinds)}
    if listed:
        inferred = {
            kind: values
            for kind, values in inferred.items()
            if kind not in taken and len(values) + 1 >= (size or 0)
        }
    notes = [
        f"The text has no list for {kind}; the clues give {', '.join(values)}."
        for kind, values in inferred.items()
    ]
    complete = filled(found | inferred, size)
    return (
        [Listing(exact_label(name), tuple(values)) for name, values in complete.items()],
        told,
        notes,
    )


def infer(
    told: Sequence[Sentence], linker: Linker, size: int | None, lenient: bool
) -> tuple[dict[str, list[str]], list[str]]:
    """The values that the clues name and `linker` does not know, by category, and notes."""
    has_list = sum(line.listed for _, line in told) > 1
    sightings: list[Sighting] = []
    for sentence in told:
        found, anchors = _sightings(sentence, linker)
        spoken = keys(split(sentence.text))
        is_sure = all(s.kinds or s.key in known_values() or s.is_proper for s in found)
        if sentence.is_question:
            is_clue = len(found) == 1 and not story.sets_the_scene(spoken) and not anchors
        elif story.sets_the_scene(spoken) and len(found) + anchors < 2:
            is_clue = False
        elif has_list:
            is_clue = sentence.line.listed and (is_sure or not story.sets_the_scene(spoken))
        else:
            is_clue = 2 <= len(found) + anchors <= 4 and _INSTRUCTION.isdisjoint(spoken)
            is_clue &= is_sure or (len(spoken) < 16 and not story.sets_the_scene(spoken))
        if is_clue:
            sightings += found
    return _merged(_sorted(sightings, lenient), size)


def _sightings(sentence: Sentence, linker: Linker) -> tuple[list[Sighting], int]:
    """The new values in a sentence, and how many known values and places it names."""
    asking = ASKING.search(sentence.text) if sentence.is_question else None
    start = asking.start() if asking else 0
    marked = mark(" " * start + sentence.text[start:], linker)
    words, plain = marked.words, set(marked.plain)
    found = []
    for is_value, group in groupby(words, lambda word: word in plain and _may_be_value(word)):
        for run in _runs(list(group), words) if is_value else ():
            start, end = words.index(run[0]), words.index(run[-1]) + 1
            verb, kinds = _frame(words[:start], words[end:], plain)
            text = sentence.text[run[0].start : run[-1].end]
            is_proper = run[0].is_capital
            found.append(Sighting(text, key_of(run), kinds, verb, is_proper, sentence.line.line))
    return found, sum(s.kind in ("VALUE", "PLACE", "REGION") for s in marked.symbols)


def _may_be_value(word: Word) -> bool:
    if word.key in COMMON or not word.key[0].isalpha():
        return False
    is_cue = stem(word.key) in kinds_cued() or stem(word.key) in _LIKING
    return not is_cue or word.key in ("reading", "painting", "cooking", "painter")


def _runs(run: list[Word], words: list[Word]) -> Iterator[list[Word]]:
    """The values in a run of unknown words: "Ann grows red roses" has a verb in the middle."""
    value: list[Word] = []
    for word in run:
        place = words.index(word)
        before = words[place - 1] if place else None
        follows_subject = before and (before.is_capital or before.key in {*NOUNS, "who", "not"})
        is_verb = not word.is_capital and word.key.endswith(("s", "ed")) and follows_subject
        is_verb = is_verb and word is not words[-1] and key_of([word]) not in known_values()
        is_apart = value and key_of(value) in known_values() and key_of([word]) in known_values()
        if value and (is_verb or (is_apart and key_of([*value, word]) not in known_values())):
            yield value
            value = []
        if not (
            is_verb
            and before
            and before.key != "the"
            and before.start > 0
            or is_verb
            and before
            and before.key not in CLOSED
        ):
            value.append(word)
    if value:
        yield value


def _frame(before: list[Word], after: list[Word], plain: set[Word]) -> tuple[str, list[str]]:
    """The verb that governs a value, and the kinds that it or a noun beside the value implies."""
    following = keys(after[:2])
    if following and following[0] in ("house", "home"):
        return "house", ["color"]
    if following and following[0] in COMMON | {"shirt"} and not following[0].endswith("s"):
        if kinds := kinds_cued().get(stem(following[0])):
            return following[0], [kind for kind in kinds if kind != "name"]
    if following[1:] and following[0] in _COPULAS and following[1].endswith(("ed", "k", "pt", "n")):
        if kinds := kinds_cued().get(stem(following[1])):
            return following[1], kinds
    for word in reversed(before):
        if word.key in NOUNS or word.key in ("who", "that") or word not in plain:
            break
        if word.key in ("has", "have", "with", "owns", "from") or word.key not in CLOSED:
            return word.key, kinds_cued().get(stem(word.key), [])
    return "", []


def _sorted(sightings: list[Sighting], lenient: bool) -> dict[str, list[str]]:
    """Each value under its kind: by its frame, by the vocabulary, or by the company it keeps."""
    first: dict[str, Sighting] = {}
    kinds: dict[str, str] = {}
    for sighting in sightings:
        first.setdefault(sighting.key, sighting)
        known = known_values().get(sighting.key)
        if sighting.kinds and not (known == "nationality" and sighting.verb == "house"):
            kind = known if known in sighting.kinds else sighting.kinds[0]
            if kinds.setdefault(sighting.key, kind) != kind:
                raise PuzzleError(
                    f"{cite(sighting.text)} is spoken of as a {kinds[sighting.key]} and as a "
                    f"{kind}. {_ADVICE}",
                    sighting.line,
                )
    for key in first.keys() & known_values().keys():
        kinds.setdefault(key, known_values()[key])
    for sighting in sightings:
        if sighting.key in kinds:
            continue
        verb = stem(sighting.verb)
        company = {kinds[s.key] for s in sightings if stem(s.verb) == verb and s.key in kinds}
        if sighting.is_proper and (not verb or sighting.verb in COMMON - {"has", "owns", "from"}):
            is_nation = "nationality" in company and "name" not in company
            kinds[sighting.key] = (
                "nationality"
                if is_nation and len(company) == 1 and Counter(kinds.values())["nationality"] > 2
                else "name"
            )
        elif verb and len(company) < 2:
            kinds[sighting.key] = company.pop() if company else sighting.verb
    found: dict[str, list[str]] = {}
    for key, sighting in first.items():
        if key not in kinds and lenient:
            continue
        if key not in kinds:
            raise PuzzleError(
                f"the clues do not show what kind of thing {cite(sighting.text)} is. {_ADVICE}",
                sighting.line,
            )
        found.setdefault(kinds[key], []).append(sighting.text)
    return found


def _merged(
    found: dict[str, list[str]], size: int | None
) -> tuple[dict[str, list[str]], list[str]]:
    """Chess, dancing and reading are one category if only together they fill the street."""
    size = size or max(map(len, found.values()), default=0)
    few = [kind for kind in _PASTIMES if kind in found]
    if len(few) > 1 and size - 1 <= sum(len(found[kind]) for kind in few) <= size:
        pastimes = [value for kind in few for value in found.pop(kind)]
        found["hobby"] = pastimes
    return found, [
        f"The text has no list for {kind}; the clues give {', '.join(values)}."
        for kind, values in found.items()
    ]


def filled(found: dict[str, list[str]], size: int | None) -> dict[str, list[str]]:
    """The categories, with a stand-in for each value that nobody names."""
    if not found:
        raise PuzzleError(f"there are no categories here, and no clues that show them. {_ADVICE}")
    size = size or max(map(len, found.values()))
    if size > MAX_HOUSES:
        raise PuzzleError(f"there are {size} houses; the limit is {MAX_HOUSES}.")
    complete = {}
    for name, values in found.items():
        if (missing := size - len(values)) < 0:
            raise PuzzleError(
                f"the clues seem to name {len(values)} values of {cite(name)} "
                f"({', '.join(values)}) for {size} houses. {_ADVICE}"
            )
        unnamed = [f"unknown {number}" for number in range(1, missing + 1)]
        complete[name] = values + (["unknown"] if missing == 1 else unnamed)
    return complete


# Lists in prose

_ITEM = r"(?:(?:an?|the) )?[^\s,;:()]+(?: [^\s,;:()]+){0,2}"
_ORDERED = re.compile(
    r"in (?:that|this) order|respectively|^from left to right(?!.*numbered)", re.I
)


class Enumeration(NamedTuple):
    name: str
    values: list[str]
    sentence: Sentence
    start: int
    end: int


def enumerations(told: Sequence[Sentence], size: int | None) -> list[Enumeration]:
    """The lists in sentences such as "The pets are a cat, a dog and a fish"."""
    found = [item for sentence in told if not sentence.is_question for item in _lists(sentence)]
    sizes = [len(item.values) for item in found if len(item.values) > 2]
    size = size or max(sizes, key=sizes.count, default=None)
    kept: list[Enumeration] = []
    seen: set[str] = set()
    for item in found:
        values = {value.casefold() for value in item.values}
        if len(item.values) == len(values) == size and len(values & seen) < min(2, len(values)):
            if _ORDERED.search(item.sentence.text):
                raise PuzzleError(
                    f"the list in {cite(item.sentence.text)} may also be a clue. {_ADVICE}",
                    item.sentence.line.line,
                )
            taken = [other.name for other in kept]
            name = (
                item.name if item.name and item.name not in taken else f"category {len(kept) + 1}"
            )
            kept.append(item._replace(name=name))
            seen |= values
    return kept


def _lists(sentence: Sentence) -> Iterator[Enumeration]:
    text, words = sentence.text, split(sentence.text)
    chunks: list[list[Word]] = [[]]
    joints: list[str] = []
    for word in words:
        if word.key in (",", "and", "or", ";"):
            joint = word.key if word.text in ",&" or word.key != "," else "("
            if chunks[-1] or not joints or joints[-1] != ",":
                chunks.append([])
                joints.append(joint)
            else:
                joints[-1] = joint
        else:
            chunks[-1].append(word)
    joints.append(";")
    start = 0
    while start < len(joints) - 1:
        end = start
        while (
            joints[end] == ","
            and _item(chunks[end + 1])
            and joints[end + 1] in (",", "and", "or")
            and not _item_ends(chunks, joints, end + 1)
        ):
            end += 1
        if joints[end] in (",", "and", "or"):
            end += 1
        inner = [_item(chunk) for chunk in chunks[start + 1 : end]]
        width = max(map(len, inner), default=2)
        first, last = (
            _edge(chunks[start][::-1], width, inner)[::-1],
            _edge(chunks[end], width, inner),
        )
        items = [item for item in (first, *inner, last) if item]
        is_list = len(items) > 1 and not all(stem(item[-1].key) in kinds_named() for item in items)
        if is_list and [" ".join(keys(item)) for item in items] != list(
            map(str, range(1, len(items) + 1))
        ):
            begin, stop = items[0][0].start, items[-1][-1].end
            values = [text[item[0].start : item[-1].end] for item in items]
            values = [text[item[0].start : item[-1].end] for item in items]
            earlier = [word for word in words if word.start < begin]
            later = [word for word in words if word.start >= stop]
            yield Enumeration(_name(items, earlier, later), values, sentence, begin, stop)
        start = max(end, start + 1)


def _item_ends(chunks: list[list[Word]], joints: list[str], place: int) -> bool:
    return False


def _item(chunk: list[Word]) -> list[Word]:
    """The chunk without its article, if it is nothing but a short name."""
    words = chunk[1:] if chunk[1:] and chunk[0].key in ("a", "an", "the") else chunk
    is_name = len(words) <= 3 and all(
        w.key not in CLOSED and w.key not in NOUNS - {"mr", "mrs", "ms", "dr"} for w in words
    )
    return words if is_name else []


def _edge(chunk: list[Word], width: int, inner: list[list[Word]]) -> list[Word]:
    """The item with which `chunk` begins, shaped like the items inside the list."""
    words = chunk[1:] if chunk[1:] and chunk[0].key in ("a", "an", "the") else chunk
    item: list[Word] = []
    for word in words[:3]:
        is_other = (
            word.key in COMMON or stem(word.key) in kinds_cued() or stem(word.key) in kinds_named()
        )
        if (
            word.key in CLOSED
            or word.key in NOUNS
            or (item and is_other and not vocabulary.unit(word.key))
        ):
            break
        if item and word.key not in "$€£":
            is_verb = word.key.endswith("ed") or stem(word.key) in _LIKING
            is_unlike = word.is_capital != item[0].is_capital or word.is_number != item[0].is_number
            if is_verb or (is_unlike and len(item) >= width) or (is_unlike and not inner):
                break
            if len(item) >= width and len(words) > 3 and words[len(item) + 1].key not in CLOSED:
                break
        item.append(word)
    return item


def _name(items: list[list[Word]], earlier: list[Word], later: list[Word]) -> str:
    known = Counter(known_values().get(key_of(item)) for item in items)
    kind, count = known.most_common(1)[0]
    is_proper = all(item[0].is_capital for item in items)
    for word in reversed(earlier[-8:]):
        if word.key in ("and", ";") and word is not earlier[-1]:
            break
        kinds = kinds_named().get(stem(word.key), [])
        if "name" in kinds and is_proper and not (kind and 2 * count > len(items)):
            return "name"
        if kinds and kinds[0] not in ("name", "place"):
            return word.key
        if (cued := kinds_cued().get(stem(word.key))) and cued != ["name"]:
            return kind if kind in cued else cued[0]
    if kind and 2 * count >= len(items):
        return kind
    if all(item[0].is_number for item in items) and "old" in keys(later[:3] + items[-1]):
        return "age"
    nouns = [word.key for word in earlier if word.key not in COMMON and not word.is_number]
    return "name" if is_proper and not nouns[1:] else nouns[-1] if nouns else ""
