"""A sentence as symbols: values, and the phrases that carry its logic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, count, groupby, pairwise

from relational.puzzle.model.formula import Value
from relational.reading.english.lexicon import Word, keys, split, vocabulary
from relational.reading.english.tagging.linking import EntityLinker

_POSITIONAL = {
    "PLACE",
    "REGION",
    "SIDE",
    "THEIR",
    "FLANK",
    "GAP",
    "DISTANCE",
    "PARITY",
    "ENDS",
    "OTHERS",
}
_OPENERS = {"AND", "OR", "COMMA", "THEN", "SIDE", "DISTANCE", "MORE"}
# These bring in no second person, for whom a pronoun might stand.
ONE_SUBJECT = {"VALUE", "PLACE", "NOT", "AND", "OF", "ONE", "OTHER", "EITHER", "OR", "NOR"}


@dataclass(eq=False)
class Symbol:
    """Words that the grammar takes as one. `before` and `after` are the plain words beside them.

    A VALUE names one of `values`. Any other symbol has the `details` that its pattern caught.
    """

    kind: str
    words: list[Word]
    values: tuple[Value, ...] = ()
    details: dict[str, str] = field(default_factory=dict)
    before: list[Word] = field(default_factory=list)
    after: list[Word] = field(default_factory=list)
    exact: bool = True
    previous: "Symbol | None" = None
    following: "Symbol | None" = None

    @property
    def earlier(self) -> list["Symbol"]:
        """The symbols before this one in its sentence."""
        return [*self.previous.earlier, self.previous] if self.previous else []

    @property
    def lead(self) -> list[Word]:
        """The plain words since the last value or relation, straight through "not" and "either"."""
        if not self.previous or self.previous.kind not in ("NOT", "EITHER", "NEITHER"):
            return self.before
        verb = self.previous.words if "dislike" in self.previous.details else []
        return [*self.previous.lead, *verb, *self.before]

    @property
    def is_ordinal(self) -> bool:
        """True for the "second" of "came second", which counts along any order."""
        return self.kind == "PLACE" and len(self.words) == 1 and self.words[0].key.endswith("th")

    @property
    def is_positional(self) -> bool:
        """True if the symbol speaks of nothing but places in a street."""
        return self.kind in _POSITIONAL and not self.is_ordinal

    @property
    def is_name(self) -> bool:
        """True if the symbol stands for one house."""
        return self.kind in ("VALUE", "PLACE", "MOST")


@dataclass
class Tagged:
    """A sentence's `words`, its `symbols`, and the `plain` words that no phrase accounts for."""

    text: str
    words: list[Word]
    symbols: list[Symbol]
    plain: list[Word]

    @property
    def mentions(self) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.kind == "VALUE"]


def tag(text: str, linker: EntityLinker, start: int = 0) -> Tagged:
    """Link the named values, then find the phrases, then link the numbers that are left."""
    words = [word for word in split(text) if word.start >= start]
    items: list[Word | Symbol] = list(words)
    for link in reversed(linker.links(words)):
        named = Symbol("VALUE", words[link.start : link.end], link.values, exact=link.exact)
        items[link.start : link.end] = [named]
    items = list(_with_phrases(_with_titles(items, linker), linker))
    turns = [item for item in items if isinstance(item, Symbol) and item.kind == "TURNED"]
    symbols: list[Symbol] = []
    plain: list[Word] = []
    gap: list[Word] = []
    for item in (item for item in items if item not in turns):
        if isinstance(item, Word) and (item.is_number or item.key == "one"):
            item = _number(item, words, symbols, linker)
        if isinstance(item, Symbol) and item.kind == "PRONOUN":
            # It is a noun where it opens a clause, or completes a relation.
            opens = symbols and not gap and symbols[-1].kind in _OPENERS
            item = item if opens else item.words[0]
        if isinstance(item, Word):
            plain.append(item)
            gap.append(item)
        elif item.kind == "PLAIN":
            gap += [] if "aside" in item.details else item.words
        else:
            item.before, gap = gap, item.after
            item.previous = symbols[-1] if symbols else None
            symbols.append(item)
    while symbols and symbols[-1].kind in ("COMMA", "AND") and not symbols[-1].after:
        symbols.pop()
    for turn in turns:  # "Counting from the right" is clear only of numbered places.
        places = [s for s in symbols if s.kind == "PLACE" and s.details.keys() <= {"n", "noun"}]
        for place in places:
            place.details["back"] = "right"
        if not places or any(not (s.values or s in places or s.kind == "NOT") for s in symbols):
            symbols.append(Symbol("DOUBT", turn.words))
    for symbol, following in pairwise(symbols):
        symbol.following = following
    return Tagged(text, words, symbols, plain)


def _with_titles(items: list[Word | Symbol], linker: EntityLinker) -> list[Word | Symbol]:
    """A category's name is plain words, even if it is "last name" or "2nd language"."""
    for topic in linker.topics.values():
        size = len(topic.title)
        if not _is_charged(*topic.title):
            continue
        for start in reversed(range(len(items))):
            run = [item for item in items[start : start + size] if isinstance(item, Word)]
            previous = items[start - 1]
            is_whose = isinstance(previous, Word) and previous.key == "whose"
            if keys(run) == topic.title and (size > 1 or is_whose):
                items[start : start + size] = [Symbol("PLAIN", run)]
    return items


@lru_cache
def _is_charged(*title: str) -> bool:
    charged = vocabulary.LOADED.union(vocabulary.PLACES, vocabulary.SUPERLATIVES, ["and", ","])
    return any(key in charged or key[0].isdigit() for key in title)


def _with_phrases(items: list[Word | Symbol], linker: EntityLinker) -> Iterator[Word | Symbol]:
    shown = [
        item.key if isinstance(item, Word) else "@" if item.values else "title" for item in items
    ]
    text = "".join(f" {word}" for word in shown)
    starts = [0, *accumulate(len(word) + 1 for word in shown)]
    matches = _matches(text, _phrases(shown))
    place = 0
    while place < len(items):
        for kind, match in matches.get(starts[place], ()):
            end = starts.index(match.end())
            words = [w for item in items[place:end] for w in getattr(item, "words", [item])]
            details = {
                name.rstrip("0123456789"): said for name, said in match.groupdict().items() if said
            }
            if "title" in details.get("what", ""):  # "3 more home runs than".
                titles = (s for s in items[place:end] if isinstance(s, Symbol))
                title = " ".join(key for symbol in titles for key in keys(symbol.words))
                details["what"] = details["what"].replace("title", title or "title")
            if symbol := _fitted(Symbol(kind, words, details=details), items[:place], linker):
                yield symbol
                place = end
                break
        else:
            yield items[place]
            place += 1


def _fitted(
    symbol: Symbol, earlier: Sequence[Word | Symbol], linker: EntityLinker
) -> Symbol | None:
    """`symbol` as this puzzle's categories make it, or None if its words are not that phrase."""
    details = symbol.details
    if symbol.kind == "PLACE" and "noun" in details:
        noun = vocabulary.stem(details["noun"])
        number = details["n"].removesuffix("th")
        for value in (*linker.numbers.get(number, ()), *linker.numbers.get(f"{number}th", ())):
            topic = linker.topics[value.category]
            is_ranking = noun == "place" and "rank" in topic.kinds
            if is_ranking or noun in topic.shared or topic.naming - {"number"} == {noun}:
                return Symbol("VALUE", symbol.words, (value,))
        if details["n"] in linker.numbers and (
            "is" in keys(symbol.words) or noun in ("number", "no")
        ):
            return None
    if details.get("word", "").startswith(("beat", "defeat", "lost")):
        # In a table of matches, the team that somebody beat is a value of theirs.
        names = {key for topic in linker.topics.values() for key in topic.naming}
        if names & {vocabulary.stem(key) for key in ("opponent", "rival", *keys(symbol.words))}:
            return None
    if symbol.kind == "MORE" and "amount" in details:
        # In "the one who paid $5 arrived before Ann", the number is the subject.
        has_subject = any(isinstance(item, Symbol) or item.is_number for item in earlier)
        *others, last = details["amount"].split()
        has_subject |= bool(vocabulary.unit(last)) or others in (["$"], ["€"], ["£"])
        # So is the "one" of "the red one sells more than Ann", since one thing is no plural.
        is_noun = re.fullmatch(r"one \w*[^s]s\b.*", details["amount"])
        return symbol if has_subject and not is_noun else None
    if "own" in details:  # "Ann and her husband" are one row, if husbands are listed.
        is_listed = any(vocabulary.stem(details["own"]) in t.naming for t in linker.topics.values())
        return symbol if is_listed and sum(isinstance(s, Symbol) for s in earlier) == 1 else None
    if "won" in details:  # Not in "the cup is the prize that Ann won".
        details["word"] = "winner"
        is_plain = details["won"] == "win" or sum(isinstance(s, Symbol) for s in earlier) < 2
        return symbol if is_plain else None
    if symbol.kind == "ALL":
        sizes = {len(topic.values) for topic in linker.topics.values()}
        return symbol if details["n"] in map(str, sizes) else None
    if "dislike" in details:
        verb = vocabulary.stem(details["dislike"])
        if any(verb in map(vocabulary.stem, topic.label) for topic in linker.topics.values()):
            return Symbol("PLAIN", symbol.words)
    return symbol


def _number(
    word: Word, words: list[Word], earlier: list[Symbol], linker: EntityLinker
) -> Word | Symbol:
    kinds = [symbol.kind for symbol in earlier[-2:]]
    is_listed = kinds[:1] == ["PLACE"] and kinds[1:] in (["OR"], ["NOR"], ["COMMA"])
    is_listed |= kinds == ["PLACE", "AND"] and earlier[-2].details.get("noun", "")[-1:] == "s"
    if is_listed and not earlier[-1].after:  # "House 2 or 4".
        return Symbol("PLACE", [word], details={"n": word.key})
    if earlier and earlier[-1].details.get("word") in ("over", "under", "at least", "at most"):
        return Symbol("NUMBER", [word])
    if values := linker.numbered(words, words.index(word)):
        return Symbol("VALUE", [word], values)
    if word.key == "one":
        return word
    kind = "PLACE" if word.key.endswith("th") else "NUMBER"
    return Symbol(kind, [word], details={"n": word.key})


def _matches(
    text: str, phrases: Sequence[tuple[str, re.Pattern[str]]]
) -> dict[int, list[tuple[str, re.Match[str]]]]:
    """The phrases that begin at each place, longest first. A PLAIN one wins a tie."""
    found = []
    for kind, pattern in phrases:
        match = pattern.search(text)
        while match:
            found.append((kind, match))
            match = pattern.search(text, match.start() + 1)
    found.sort(key=lambda f: (f[1].start(), -f[1].end(), f[0] != "PLAIN", f[0], f[1].re.pattern))
    return {start: list(run) for start, run in groupby(found, lambda f: f[1].start())}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """For a text with a space before each word, and with the repeated names passage apart."""
    serial, pattern = count(), re.sub(r"(?<!\[)\^", "(?<=^ )", vocabulary.expand(pattern))
    pattern = re.sub(r"\(\?P<(\w+)>", lambda match: f"(?P<{match[1]}{next(serial)}>", pattern)
    return re.compile(rf" (?:{pattern})(?![^ ])")


def _phrases(shown: Sequence[str]) -> list[tuple[str, re.Pattern[str]]]:
    """The phrases that some word of a sentence calls for."""
    signs = {*shown, *("0th" if key.endswith("th") else "0" for key in shown if key[0].isdigit())}
    called = (phrase for phrase in vocabulary.PHRASES if not signs.isdisjoint(phrase.signs))
    return [(phrase.kind, _compiled(phrase.pattern)) for phrase in called]
