"""Categories for a puzzle that declares none, from how its clues speak of the values."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from relational.puzzle.errors import PuzzleError, cite
from relational.puzzle.limits import MAX_CATEGORIES, MAX_HOUSES
from relational.puzzle.model.grid import Grid
from relational.reading.account import Unread
from relational.reading.english.document import story
from relational.reading.english.document.enumerations import Enumeration, enumerations
from relational.reading.english.document.questions import ASKING, parts
from relational.reading.english.document.story import Sentence
from relational.reading.english.lexicon import Word, keys, split, stem, value_key, vocabulary
from relational.reading.english.lexicon.vocabulary import CLOSED, COMMON, COPULAS, NOUNS
from relational.reading.english.tagging import EntityLinker, Topic, tag
from relational.reading.english.tagging.linking import one_edit
from relational.reading.lines import Line
from relational.reading.lists import Listing, exact_label

UNKNOWN = "unknown"

_ADVICE = 'List the categories above the clues, as in "color: red, green, white".'
# "Three friends (one is Ann)" names a value that no clue may.
_EXAMPLE = re.compile(
    r"\b(?:one (?:of (?:them|whom|which) )?(?:is|was)|including) ([\w' -]{1,40})[,.;)]"
)
_PASTIMES = ("hobby", "sport", "instrument")
_HAVING = frozenset({"has", "have", "with", "owns", "own", "from"})
_INSTRUCTION = vocabulary.words("instruction")


class Mention(NamedTuple):
    """A value in a clue, with its verb and the kinds that the words around it allow."""

    text: str
    key: str
    verb: str
    kinds: list[str]
    is_proper: bool
    line: int | None

    @property
    def known(self) -> str | None:
        return vocabulary.members().get(self.key)

    def fault(self, cause: str) -> Unread:
        line = Line(f"category: {self.text}", self.line)
        return Unread(line, f"{cite(self.text)} {cause}.", _ADVICE)


class Found(NamedTuple):
    """All the categories, and the sentences without the lists that were in them."""

    listings: list[Listing]
    sentences: list[Sentence]
    notes: list[str]
    faults: list[Unread]


def discover(
    passage: list[Sentence], declared: list[Listing], formal: Collection[Line], size: int | None
) -> Found:
    size = len(declared[0].values) if declared else size
    listed = [
        item for item in enumerations(passage, size) if passage[item.place].line not in formal
    ]
    # A story may repeat a declared list. That is no clue, and no new category.
    own = [{value.casefold() for value in listing.values} for listing in declared]
    repeated = [item for item in listed if {value.casefold() for value in item.values} in own]
    repeated = [item for item in repeated if not passage[item.place].line.listed]
    new = [item for item in listed if not declared or _is_missing(item, declared, passage)]
    listed = [item for item in listed if item in new or item in repeated]
    passage = list(passage)
    for item in reversed(listed):
        text, line, original = passage[item.place]
        opening = re.sub(r"\b(?:an?|the) $", "", text[: item.start], flags=re.I)
        passage[item.place] = Sentence(
            f"{opening}{'all' if opening else 'All'}{text[item.end :]}", line, original or text
        )
    found = {item.name: item.values for item in new}
    wordings = {item.name: item.wording for item in new}
    if declared:
        return Found(declared + _filled(found, size or 0, [], wordings), passage, [], [])
    topics = [Topic(c, c.name) for c in Grid(found).categories.values()] if found else []
    prose = [sentence for sentence in passage if sentence.line not in formal]
    faults: list[Unread] = []
    inferred = _grouped(list(_in_clues(prose, EntityLinker(topics))), [] if found else faults)
    size = size or max(map(len, (found or inferred).values()), default=0)
    _merge_pastimes(inferred, size)
    if found:
        # Beside lists, only a category that is all but complete is more than stray words.
        taken = {kind for topic in topics for kind in (topic.name, *topic.kinds)}
        inferred = {
            kind: values
            for kind, values in inferred.items()
            if kind not in taken and len(values) >= max(size - 1, 2)
        }
    notes = [f"The categories {', '.join(inferred)} are inferred from the clues."]
    if len(inferred) == 1:
        notes = [f"The category {min(inferred)} is inferred from the clues."]
    listings = _filled(found | inferred, size, faults, wordings)
    if not listings and not faults:
        cause = f"there are no categories here, and no clues that show them. {_ADVICE}"
        faults.append(Unread(Line("category: first value, second value", None), cause))
    return Found(listings, passage, notes if inferred else [], faults)


def _is_missing(item: Enumeration, declared: list[Listing], passage: Sequence[Sentence]) -> bool:
    """True if a list in the story is of values that no category has, and that clues use."""
    known = " ".join(value for listing in declared for value in (listing.name, *listing.values))
    spoken = {stem(word.key) for word in split(known)}
    values = [{stem(word.key) for word in split(value)} for value in item.values]
    if passage[item.place].line.listed or any(value & spoken for value in values):
        return False
    later = {stem(word.key) for text, *_ in passage[item.place + 1 :] for word in split(text)}
    is_numeric = all(value.lstrip("$€£")[0].isdigit() for value in item.values)
    return is_numeric or 2 * sum(value <= later for value in values) >= len(values)


def _grouped(mentions: list[Mention], faults: list[Unread]) -> dict[str, list[str]]:
    """The values of each kind. Those that have none are added to `faults`."""
    kinds = _kinds(mentions, faults)
    strays = {s.key: s for s in reversed(mentions) if s.key not in kinds}
    faults += (s.fault("is of a kind that the clues do not show") for s in strays.values())
    found: dict[str, dict[str, str]] = {}
    for mention in mentions:
        if mention.key in kinds:
            values = found.setdefault(kinds[mention.key], {})
            for key, text in values.items() if len(values) <= MAX_HOUSES else ():
                if len(key) > 5 and mention.key not in values and one_edit(key, mention.key):
                    faults.append(mention.fault(f"may be a slip for {cite(text)}"))
            values.setdefault(mention.key, mention.text)
    return {kind: list(values.values()) for kind, values in found.items()}


def _in_clues(passage: Sequence[Sentence], linker: EntityLinker) -> Iterator[Mention]:
    """The mentions in those sentences that look like clues or questions."""
    has_list = sum(sentence.line.listed for sentence in passage) > 1
    for sentence in sorted(passage, key=lambda sentence: sentence.is_question):
        found, anchors = _mentions(sentence, linker)
        spoken = keys(split(sentence.text))
        is_scene = story.sets_the_scene(spoken)
        has_value = anchors or any(s.known or s.is_proper for s in found)
        is_sure = all(s.kinds or s.known or s.is_proper for s in found)
        if sentence.is_question:
            is_clue = (
                len(found) == len(parts(sentence.text, linker)) and not is_scene and not anchors
            )
        elif is_scene and not (has_value and is_sure and len(found) + anchors > 1):
            is_clue = False
        elif has_list:
            is_clue = sentence.line.listed
        else:
            is_clue = 2 <= len(found) + anchors <= 4 and _INSTRUCTION.isdisjoint(spoken)
            is_clue &= not COMMON.isdisjoint(set(spoken) - {","}) or any(s.verb for s in found)
            is_clue &= is_sure or (bool(has_value) and len(spoken) < 16)
        if is_clue:
            yield from found
        for example in () if is_clue else _EXAMPLE.finditer(sentence.text):
            yield from _mentions(Sentence(f"One is {example[1]}", sentence.line), linker)[0]


def _mentions(sentence: Sentence, linker: EntityLinker) -> tuple[list[Mention], int]:
    """The new values in a sentence, and how many known values and places it names."""
    asking = ASKING.search(sentence.text) if sentence.is_question else None
    marked = tag(sentence.text, linker, asking.start() if asking else 0)
    words, plain = marked.words, set(marked.plain)
    candidates = {
        word for place, word in enumerate(words) if word in plain and _may_be_value(words, place)
    }
    found = []
    for is_value, group in groupby(words, candidates.__contains__):
        for run in _values_in(list(group)) if is_value else ():
            start, end = words.index(run[0]), words.index(run[-1]) + 1
            verb, kinds = _frame(words[:start], keys(words[end : end + 2]), plain)
            text = sentence.text[run[0].start : run[-1].end]
            line = sentence.line.line
            found.append(Mention(text, value_key(run), verb, kinds, run[0].is_capital, line))
    return found, sum(s.is_name or s.kind == "REGION" for s in marked.symbols)


def _may_be_value(words: list[Word], place: int) -> bool:
    word = words[place]
    if word.key in COMMON or not word.key[0].isalpha() or keys(words[:place]) == ["which"]:
        return False
    if stem(word.key) in vocabulary.kinds_cued() or stem(word.key) in vocabulary.LIKING:
        return word.key.endswith(("ing", "er")) and value_key([word]) in vocabulary.members()
    if word.is_capital or not place or value_key([word]) in vocabulary.members():
        return True
    if word.key in vocabulary.words("thing") and words[place - 1].key in ("a", "the"):
        return False  # "In a race".
    # An unknown word straight after a subject is its verb, if something follows.
    before = words[place - 1]
    is_subject = before.is_capital or value_key([before]) in vocabulary.members()
    is_subject = (is_subject and before.key not in CLOSED) or before.key in {*NOUNS, "who"}
    is_verb = is_subject and word.key.endswith(("s", "ed")) and place + 1 < len(words)
    return not (
        is_verb or keys(words[max(place - 2, 0) : place]) in (["does", "not"], ["did", "not"])
    )


def _values_in(run: list[Word]) -> list[list[Word]]:
    """ "Orange juice" is one value, but "Danish tea", in "the Danish tea drinker", is two."""
    known = vocabulary.members()
    if value_key(run) not in known:
        for cut in range(1, len(run)):
            if known.get(value_key(run[:cut])) == "nationality" and value_key(run[cut:]) in known:
                return [run[:cut], run[cut:]]
    return [run]


def _frame(before: list[Word], after: list[str], plain: set[Word]) -> tuple[str, list[str]]:
    """The verb that governs a value, and the kinds that it or a noun beside the value implies."""
    cued = vocabulary.kinds_cued()
    noun, passive = [*after, "", ""][:2]
    if noun in ("house", "home"):
        return "house", ["color"]
    if stem(noun) in cued and not noun.endswith(("s", "ed")) and "name" not in cued[stem(noun)]:
        return noun, cued[stem(noun)]
    if noun in COPULAS and stem(passive) in cued and not passive.endswith("ing"):
        return passive, cued[stem(passive)]
    for word in reversed(before):
        if word.key in NOUNS or word.key in ("who", "that") or word not in plain:
            break
        if word.key in _HAVING or word.key not in CLOSED:
            is_value = _may_be_value(before, before.index(word))
            return ("", []) if is_value else (word.key, cued.get(stem(word.key), []))
    return "", []


def _kinds(mentions: list[Mention], faults: list[Unread]) -> dict[str, str]:
    """The kind of each value: by its frame, by the vocabulary, or by the company it keeps."""
    kinds: dict[str, str] = {}
    for mention in mentions:
        if mention.kinds and mention.known != "nationality":
            kind = mention.known if mention.known in mention.kinds else mention.kinds[0]
            if kind and kinds.setdefault(mention.key, kind) != kind:
                faults.append(mention.fault(f"is both a {kinds[mention.key]} and a {kind}"))
    kinds = {s.key: s.known for s in mentions if s.known} | kinds
    verbs = {stem(mention.verb): mention.verb for mention in reversed(mentions)}
    company: dict[str, set[str]] = {}
    for mention in mentions:
        if mention.key in kinds:
            company.setdefault(stem(mention.verb), set()).add(kinds[mention.key])
    for mention in mentions:
        others = company.get(stem(mention.verb), set())
        if mention.is_proper and mention.verb in COMMON - _HAVING | {""}:
            kinds.setdefault(mention.key, "name")
        elif mention.verb and len(others) < 2:
            kinds.setdefault(mention.key, min(others, default=verbs[stem(mention.verb)]))
    return kinds


def _merge_pastimes(found: dict[str, list[str]], size: int) -> None:
    """Chess, dancing and reading are one category if it takes them all to fill the street."""
    for name, kinds in (("hobby", _PASTIMES), ("job", (*_PASTIMES, "job"))):
        few = [kind for kind in kinds if kind in found]
        if len(few) > 1 and size - 1 <= sum(len(found[kind]) for kind in few) <= size:
            found[name] = [value for kind in few for value in found.pop(kind)]


def _filled(
    found: dict[str, list[str]], size: int, faults: list[Unread], wordings: dict[str, str]
) -> list[Listing]:
    """The categories, with a stand-in for each value that nobody names."""
    if size > MAX_HOUSES or len(found) > MAX_CATEGORIES:
        raise PuzzleError(f"the limits are {MAX_HOUSES} houses and {MAX_CATEGORIES} categories.")
    listings = []
    for name, values in found.items():
        if (missing := size - len(values)) < 0:
            cause = f"the clues seem to name {len(values)} values of {cite(name)} for {size} houses"
            line = Line(f"{name}: {', '.join(values)}", None)
            faults.append(Unread(line, f"{cause}: {', '.join(values[:12])}.", _ADVICE))
            continue
        unnamed = [f"{UNKNOWN} {n}" for n in range(1, missing + 1)] if missing != 1 else [UNKNOWN]
        listings.append(
            Listing(exact_label(name), (*values, *unnamed), None, wordings.get(name, ""))
        )
    return listings
