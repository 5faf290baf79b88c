"""Which words of a sentence name which values."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from relational.puzzle.model.formula import Value
from relational.reading.english.lexicon import Word, keys, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COMMON, DETERMINERS, NOUNS, PLACES
from relational.reading.english.tagging.topics import Topic

_VERBS = vocabulary.words("copula", "auxiliary", "dwelling")
_WHERE = frozenset({"in", "at", "on", "to", "from"})
_SPATIAL = vocabulary.LOADED | vocabulary.words("street") | {"house", "position"}
_GLUE = vocabulary.words("determiner", "preposition")


class Anchor(NamedTuple):
    """The words from `start` to `end` name one of `values`, to the letter if `exact`."""

    start: int
    end: int
    values: tuple[Value, ...]
    exact: bool = True


class EntityLinker:
    """Finds values by their spelling, then by their stems, then by a telling part."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self.topics = {topic.name: topic for topic in topics}
        self.spellings: dict[str, list[Value]] = defaultdict(list)
        self.stems: dict[str, list[Value]] = defaultdict(list)
        self.parts: dict[str, list[Value]] = defaultdict(list)
        self.numbers: dict[str, list[Value]] = defaultdict(list)
        self.length: dict[Value, int] = {}
        for topic in topics:
            for value, words in zip(topic.values, topic.words, strict=True):
                self._index(topic, value, words)
        self._openings = {
            key[:size] for key in (*self.spellings, *self.stems) for size in range(1, len(key) + 1)
        }
        self._labels = {key for topic in topics for key in topic.title}
        self._longest = max(self.length.values(), default=0) + 2

    def _index(self, topic: Topic, value: Value, words: list[Word]) -> None:
        self.length[value] = len(words)
        numbers = [word.key for word in words if word.is_number or word.key == "one"]
        if topic.calendar and numbers:
            number = "1" if numbers[0] == "one" else numbers[0]
            for alias in {number, number.removesuffix("am").removesuffix("pm")}:
                self.numbers[alias].append(value)
            if words[0].key in (numbers[0], *"$€£") and topic.calendar != "date":
                return
        self.spellings[_joined(keys(words))].append(value)
        forms = [*_forms(keys(words), topic), *([a] for a in _agents(_joined(keys(words)), topic))]
        for form in {_stemmed(*form) for form in forms if form}:
            self.stems[form].append(value)
        if topic.calendar == "date":  # "In May", if only one date is.
            months = [key for key in keys(words) if key.isalpha()][:1]
            if months and sum(months[0] in keys(other) for other in topic.words) == 1:
                self.spellings[months[0]].append(value)
        for word in words if words[1:] and not topic.calendar else ():
            if len(word.key) > 1 and word.key not in COMMON:
                self.parts[word.key].append(value)

    def links(self, words: Sequence[Word]) -> list[Anchor]:
        """The values named in `words`, but for those that are plain numbers."""
        found = list(self._scan(words))
        return [
            link
            for link, following in zip(found, [*found[1:], None], strict=False)
            if not (following and self._is_verb(link, following, words))
        ]

    def _scan(self, words: Sequence[Word]) -> Iterator[Anchor]:
        start, spoken = 0, keys(words)
        has_colon = any(word.text == ":" for word in words)
        while start < len(words):
            qualified = self._qualified_at(start, words, spoken) if has_colon else None
            link = self._longest_at(start, words, spoken) or self._part_at(start, words)
            if link := qualified or (link if link and self._is_meant(link, words) else None):
                yield link
                start = link.end
            else:
                start += 1

    def _qualified_at(self, start: int, words: Sequence[Word], spoken: list[str]) -> Anchor | None:
        """A value after its category and a colon: "Drink:milk"."""
        found = []
        for topic in self.topics.values():
            first = start + len(topic.title) + 1
            if spoken[start:first] == [*topic.title, ","] and words[first - 1].text == ":":
                for value, own in zip(topic.values, topic.words, strict=True):
                    if own and spoken[first : first + len(own)] == keys(own):
                        found.append(Anchor(start, first + len(own), (value,)))
        return max(found, key=lambda link: link.end, default=None)

    def _longest_at(self, start: int, words: Sequence[Word], spoken: list[str]) -> Anchor | None:
        best = None
        for end in range(start + 1, min(start + self._longest, len(words)) + 1):
            spelling, stems = _joined(spoken[start:end]), _stemmed(*spoken[start:end])
            if spelling not in self._openings and stems not in self._openings:
                break
            exact = self.spellings.get(spelling)
            values = exact or self.stems.get(stems, [])
            if end - start > 1 and not CLOSED.isdisjoint(spoken[start:end]):
                values = [value for value in values if self.length[value] > 1]  # Not "a corn".
            if values:
                best = Anchor(start, end, tuple(values), bool(exact))
        return best

    def _part_at(self, start: int, words: Sequence[Word]) -> Anchor | None:
        """A surname alone, or "the laser" for "laser light", if just one value has the word."""
        word, beside = words[start], keys(words[max(start - 1, 0) : start + 2])
        values = self.parts.get(word.key, [])
        if len(values) != 1:
            return None
        is_alone = beside[0] in DETERMINERS and (CLOSED | NOUNS).issuperset(beside[2:])
        if not (word.is_capital if word.key not in values[0].name.split() else is_alone):
            return None
        if any(stem(word.key) in topic.naming for topic in self.topics.values()):
            return None
        return Anchor(start, start + 1, tuple(values), exact=False)

    def _is_meant(self, link: Anchor, words: Sequence[Word]) -> bool:
        """False if the words are ordinary ones here, as "a", "may" and "next door" mostly are."""
        named = keys(words[link.start : link.end])
        if len(named) == 1 and self._is_common_noun(link, words[link.start]):
            return False
        is_label = len(named) == 1 and named[0] in self._labels
        if not is_label and not all(key in COMMON or key[0].isdigit() for key in named):
            return True
        before, after = keys(words[: link.start]), "".join(keys(words[link.end : link.end + 1]))
        topics = [self.topics[value.category] for value in link.values]
        is_article = named[-1] in DETERMINERS and after not in COMMON | {""}
        if not link.exact or (is_label and "whose" in before[-2:]):
            return False
        if any(before[-len(topic.title) - 1 :] == [*topic.title, "is"] for topic in topics):
            return not is_article
        is_phrase = named[1:] and not named[0][0].isdigit() and named[0] not in CLOSED
        if (words[link.start].is_capital and before) or (
            is_phrase and after not in _WHERE | {"of"}
        ):
            return True
        if all(value.name[:1].isupper() for value in link.values):
            return words[link.start].is_capital and (not is_article or after.endswith("s"))
        # A sentence that names its categories with "whose" would have named this one.
        if not before or "whose" in before:
            return not before and named[0][0].isdigit() and after not in PLACES
        if named[0][0].isdigit():
            return PLACES.isdisjoint((after, before[-1]))
        if before[-1] == "the" and not is_label:  # "The center is tall", not "in the center".
            is_noun = after in _VERBS | {"", "'s", "and", "or", "nor", ","} or after.endswith("ed")
            if is_noun and (_WHERE.isdisjoint(before[-2:]) or named[0] not in _SPATIAL):
                return True
        is_cued = any(stem(key) in topic.cues for key in before[-2:] for topic in topics)
        is_cued |= any(stem(after) in topic.naming for topic in topics)  # "The road bike".
        ends_phrase = is_label or after in _VERBS | {"", "and", "or", ","}
        return is_cued or (ends_phrase and before[-1] not in PLACES | {"the"})

    def _is_common_noun(self, link: Anchor, word: Word) -> bool:
        """Beside the Long Bridge and Mrs. Cook, "5 ft long" and "cooks" name neither."""
        if not word.text.islower() or not all(v.name[:1].isupper() for v in link.values):
            return False
        own = [self.topics[value.category] for value in link.values]
        is_cue = any(stem(word.key) in t.cues for t in self.topics.values() if t not in own)
        is_name = all("name" in topic.kinds for topic in own) and not link.exact
        return (is_cue or is_name) and word.sentence[0].isupper()

    def _is_verb(self, link: Anchor, following: Anchor, words: Sequence[Word]) -> bool:
        """In "travels by bus", the verb is no mention of the hobby "traveling"."""
        word, between = words[link.start], keys(words[link.end : following.start])
        if link.exact or link.end - link.start > 1 or not _GLUE.issuperset(between):
            return False
        if not any(value.name.endswith("ing") for value in link.values):
            return word.key.endswith("ed")
        cues = self.topics[following.values[0].category].cues
        return not between or stem(word.key) in cues

    def numbered(self, words: Sequence[Word], place: int) -> tuple[Value, ...]:
        """The values that the number at `place` may be, given the units beside it."""
        key = "1" if words[place].key == "one" else words[place].key
        before = keys(words[max(place - 1, 0) : place])
        after = keys(words[place + 1 : place + 2])
        beside = {stem(key) for key in before + after}
        other = key.removesuffix("th") if key.endswith("th") else f"{key}th"
        # "3rd floor" is floor 3, and "period 3" is the third period.
        values = self.numbers.get(key, []) + [
            value
            for value in self.numbers.get(other, [])
            if (naming := self.topics[value.category].naming) & beside
            or (before == ["the"] and key.endswith("th") and naming & {"day", "date"} and not after)
        ]
        unit = vocabulary.unit(before[0] if before and before[0] in "$€£" else "".join(after))
        if words[place].key == "one" and not unit:
            values = [
                value
                for value in values
                if value.name.lower() == "one" or beside & self.topics[value.category].naming
            ]
            return () if before == ["the"] else tuple(values)
        fitting = [value for value in values if self.topics[value.category].unit == unit]
        unitless = [value for value in values if not self.topics[value.category].unit]
        return tuple(fitting or unitless if unit else values)

    def misspelled(self, word: Word) -> Value | None:
        """A value that is one slip of the finger away from `word`."""
        if len(word.key) < 3:
            return None
        for spelling, values in self.spellings.items():
            # Names are spelled by ear: "Lora" for "Laura".
            is_name = word.is_capital and values[0].name[0].isupper()
            is_slip = len(spelling) > 3 and one_edit(word.key, spelling)
            if spelling[:1] == word.key[0] and (
                is_slip or (is_name and SequenceMatcher(None, word.key, spelling).ratio() > 0.65)
            ):
                return values[0]
        return None


def _forms(spoken: list[str], topic: Topic) -> list[list[str]]:
    """Other ways to say a value: "4 May" for "May 4", "spy" for "spy movies", no "The"."""
    if topic.calendar == "date":
        return [spoken, spoken[::-1], [spoken[-1], "of", spoken[0]]]
    if topic.calendar == "amount":
        return [spoken]
    own = [key for key in spoken if stem(key) not in topic.shared]
    return [spoken, own, list(dropwhile(DETERMINERS.__contains__, spoken))]


def _agents(spelling: str, topic: Topic) -> list[str]:
    """Who does it, or comes from it: the swimmer, the guitarist, the Kenyan."""
    roots, endings = {spelling.removesuffix("ing")}, ["er"]
    if topic.kinds & {"town", "nationality"}:
        roots, endings = {spelling, re.sub("[aeoy]$", "", spelling)}, ["an", "ian", "ese", "er"]
    elif "instrument" in topic.kinds:
        endings = ["er", "ist"]
    elif spelling in roots and not topic.kinds & {"sport", "hobby", "place"}:
        return []
    return [root + ending for root in roots for ending in endings if root + ending not in COMMON]


def _joined(spoken: Sequence[str]) -> str:
    """Words without their spaces, so that "hip hop", "hip-hop" and "HipHop" are one."""
    return "".join(spoken)


@lru_cache(maxsize=20_000)
def _stemmed(*spoken: str) -> str:
    text = "".join(key.removesuffix("th") if key[0].isdigit() else stem(key) for key in spoken)
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def one_edit(a: str, b: str) -> bool:
    """True if one letter is added, dropped or changed, or two are swapped."""
    if abs(len(a) - len(b)) > 1 or a == b:
        return False
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), None)
    if same is None:
        return True
    a, b = a[same:], b[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
