"""What a sentence is read against: the puzzle's categories, its street, and the choices made."""

from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile, takewhile
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.model.formula import Number, Value
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation.names import qualified
from relational.reading.english.lexicon.vocabulary import (
    AGENTS,
    CLOSED,
    COMMON,
    COPULAS,
    KIN,
    NOUNS,
    RELATIVES,
    stem,
)
from relational.reading.english.lexicon.words import Unreadable, Word, keys
from relational.reading.english.tagging.linking import Linker
from relational.reading.english.tagging.symbols import Symbol, Tagged
from relational.reading.english.tagging.topics import Topic
from relational.reading.lists import Listing

House = Value | Number


class Doubt(NamedTuple):
    """A wording with several readings. The `lean` is taken if solving does not tell.

    An author mostly keeps to a `habit`, so doubts that share one are first settled together.
    `start` tells two mentions in one sentence apart.
    """

    wording: str
    options: tuple[str, ...]
    lean: str | None = None
    habit: str | None = None
    start: int = 0

    @property
    def is_verb(self) -> bool:
        return self.options == (AFFIRMS, DENIES)


AFFIRMS, DENIES = "goes with", "does not go with"
LEFT_OF = Doubt('"left of" or "right of"', ("anywhere", "adjacent"), habit="side")
NOT_LEFT_OF = LEFT_OF._replace(wording='"not left of" or "not right of"')
EITHER_OR = Doubt("either ... or", ("inclusive", "exclusive"), "inclusive")
BETWEEN = Doubt('sense of a bare "between"', ("anywhere", "adjacent"), "anywhere")
FIRST_FLOOR = Doubt(
    "first floor", ("the ground floor", "above the ground floor"), "the ground floor"
)


class Discourse:
    """`has_street` is what the story says. Reading a clue adds to `provisos` and `guesses`."""

    def __init__(self, grid: Grid, listings: Iterable[Listing]) -> None:
        self.grid, self.size = grid, grid.size
        labels = (f"{listing.label} {listing.wording}" for listing in listings)
        self.topics = list(map(Topic, grid.categories.values(), labels))
        self.linker = Linker(self.topics)
        # The stems that name a category of quantities.
        self.measured = {word for topic in self.topics if topic.calendar for word in topic.naming}
        self.has_street = False
        self.story: set[str] = set()
        # Stems that some clue shows to mean "has", as "the man who pampers the cat" does.
        self.affirming: set[str] = set()
        # How often a category is spoken of with a word such as "owner" (True), or its usual verb.
        self.habits: Counter[tuple[Topic, bool]] = Counter()
        # The nouns that follow values, as "ship" does in "the Greek ship".
        self.row_nouns: set[str] = set()
        # The categories whose values somebody is in or at, or goes to.
        self.located: set[Topic] = set()
        # The kinds of order that the positions may stand for, once some clue has used them.
        self.axis: frozenset[str] | None = None
        # For comparisons that are worded alike, the words of the first.
        self.compared: dict[object, str] = {}
        self.choices: dict[Doubt, str] = {}
        self.provisos: dict[Word, Unreadable] = {}
        self.guesses: dict[str, None] = {}
        self.notes: list[str] = []

    @property
    def is_table(self) -> bool:
        """True if the rows are things with a measure, and not people in a street."""
        return not self.has_street and any(topic.calendar for topic in self.topics)

    @property
    def subject(self) -> set[str]:
        """The stems that tell what the puzzle is about: its story's, and its categories' names."""
        return self.story.union(*(topic.naming for topic in self.topics))

    def topic(self, value: Value) -> Topic:
        return self.linker.topics[value.category]

    def choose(self, doubt: Doubt) -> str:
        return self.choices.setdefault(doubt, doubt.options[0])

    def pass_over(self, fault: Unreadable) -> None:
        """Go on without the words at fault, provided that the puzzle then has one solution."""
        self.provisos.setdefault(fault.words[0], fault)

    def learn(self, sentence: Tagged) -> None:
        """Note how a clue speaks of its values, which helps to read the other clues."""
        if any(symbol.is_positional for symbol in sentence.symbols):
            self.axis = frozenset({"place"})
        # A clue that names a floor tells as much as a story would.
        placed = {key for s in sentence.symbols if s.kind == "PLACE" for key in keys(s.words)}
        self.story |= placed & {"floor", "ground"}
        for symbol in sentence.mentions:
            beside = {stem(word.key) for word in (*self._lead(symbol), *symbol.after[:1])}
            for topic in map(self.topic, symbol.values):
                is_plain = _is_agent(symbol) and len(symbol.values) == 1
                self.habits[topic, _is_agent(symbol)] += is_plain or bool(topic.usual & beside)
            if keys(symbol.before[-1:]) == ["the"]:
                self.row_nouns.update(map(stem, keys(symbol.after[:1])))
            lead = keys(symbol.before)
            if not {"in", "at", "to"}.isdisjoint(lead[-2:]):
                self.located.update(map(self.topic, symbol.values))
            # Nobody writes "does not shun", or "one shuns tea and the other milk".
            if not symbol.previous or symbol.previous.kind not in ("NOT", "ONE", "OTHER"):
                lead = list(dropwhile(lambda key: key not in ("the", "whoever"), lead))
            self.affirming.update(map(stem, lead))
            if len(symbol.values) == 1 and (topic := self.topic(symbol.values[0])).calendar:
                spoken = keys(symbol.before)[::-1]
                spoken = list(takewhile(lambda key: key not in COPULAS | RELATIVES, spoken))
                verbs = [key for key in spoken if key not in CLOSED and key not in NOUNS]
                nouns = [key for key in keys(symbol.after[:1]) if key.endswith("s")]
                if keys(symbol.before[-1:]) != ["the"]:
                    verbs[1:] = [key for key in nouns if key not in CLOSED]
                topic.verbs.update(map(stem, verbs[:2]))

    def value(self, symbol: Symbol) -> Value:
        """The value that `symbol` names. If several share the name, the words beside it tell."""
        if len(symbol.values) == 1:
            return symbol.values[0]
        topics = [self.topic(value) for value in symbol.values]
        if len(set(topics)) < len(topics):
            options = " or ".join(map(qualified, symbol.values))
            raise Unreadable(f"has {{}}, which may be {options}", symbol.words)
        said = keys(symbol.before)
        for topic in sorted(topics, key=lambda topic: -len(topic.title)):
            if said[-len(topic.title) - 2 :] == ["whose", *topic.title, "is"]:
                return symbol.values[topics.index(topic)]
        after = [stem(word.key) for word in takewhile(_is_open, symbol.after)][:3]
        before = [stem(word.key) for word in reversed(self._lead(symbol))]
        # The nearest word that belongs to just one of the categories decides.
        closing = [stem(w.key) for w in symbol.after if _is_open(w) and not symbol.following]
        for words in (after[:1], before, after, closing):
            for belongs in (_names, _cues):
                for word in words:
                    owners = [topic for topic in topics if belongs(topic, word)]
                    if len(owners) == 1 and (word != "name" or before == [word]):
                        return symbol.values[topics.index(owners[0])]
        # The baker is not Mr. Baker.
        first = symbol.words[0]
        cased = [value for value in symbol.values if value.name[:1].isupper() == first.is_capital]
        if len(cased) == 1 and first.start and first.sentence[0].isupper():
            self.guesses[f"{cite(first.text)} is taken to be of {cite(cased[0].category)}"] = None
            return cased[0]
        # "Color" needs no further word, where "hair color" does. Nor does a person's name.
        plain = [
            topic
            for topic in topics
            if all(topic.naming < other.naming for other in topics if other is not topic)
        ] or [topic for topic in topics if "name" in topic.kinds]
        if len(plain) == 1 and KIN.isdisjoint(keys(symbol.after[1:2])):  # Not "Ann's mother".
            self.guesses[
                f"{cite(symbol.words[0].text)} is taken to be of {cite(plain[0].name)}"
            ] = None
            return symbol.values[topics.index(plain[0])]
        return self._in_doubt(symbol, topics)

    def _lead(self, symbol: Symbol) -> list[Word]:
        """The words before a value, back to where its own description begins."""
        first = symbol
        while first.previous and first.previous.kind in ("OR", "NOR") and not first.before:
            first = first.previous.previous or first.previous  # "Ann's hat is red or green".
        is_owned = not {"'s", "whose"}.isdisjoint(keys(first.lead[:1]))
        words = first.lead if is_owned else symbol.before
        start = max((i for i, word in enumerate(words) if word.key in RELATIVES), default=None)
        if start is None and symbol.previous and symbol.previous.values:
            cues = self.topic(symbol.previous.values[0]).cues
            cues = cues.union(*(self.topic(value).naming for value in symbol.previous.values))
            start = len(list(takewhile(lambda word: stem(word.key) in cues, words)))
        return [word for word in words[start:] if _is_open(word) or word.key in ("has", "with")]

    def _in_doubt(self, symbol: Symbol, topics: list[Topic]) -> Value:
        """The doubt leans to the category whose other values are worded in the same way."""
        is_agent = _is_agent(symbol)
        scores = [self.habits[t, is_agent] - self.habits[t, not is_agent] for t in topics]
        names = tuple(topic.name for topic in topics)
        lean = names[scores.index(max(scores))] if scores.count(max(scores)) == 1 else None
        word = symbol.words[0]
        wording = f"category of {cite(word.text)} in {cite(word.sentence)}"
        doubt = Doubt(wording, names, lean, "agent" if is_agent else "object", word.start)
        return symbol.values[names.index(self.choose(doubt))]

    def place(self, symbol: Symbol) -> House:
        """The house that a PLACE names, or the value that an ordinal does."""
        details = symbol.details
        if "bare" in details and self.size > 3:
            raise Unreadable('has {}, which may mean several houses. Say "far left"', symbol.words)
        if "middle" in details and self.size % 2 == 0:
            raise Unreadable(f"has {{}}, but {self.size} houses have no middle one", symbol.words)
        digits = details.get("n", "1").removesuffix("th").replace("one", "1")
        number = int(digits) if digits.isdecimal() and len(digits) < 9 else 0
        if details.get("noun") == "floor" and "ground" in self.story:
            number += self.choose(FIRST_FLOOR) == "above the ground floor"
        if not 1 <= number <= self.size:
            raise Unreadable(
                f"has {{}}, but the houses are numbered 1 to {self.size}", symbol.words
            )
        if "middle" in details:
            number = (self.size + 1) // 2
        elif "penultimate" in details:
            number = self.size - 1
        elif "back" in details:
            number = self.size + 1 - number
        ordinals = [topic for topic in self.topics if topic.is_ordinal and topic.counts_houses]
        if len(ordinals) == 1 and not self.has_street:
            return ordinals[0].values[(ordinals[0].numbers or ()).index(number)]
        return Number(number)


def _is_agent(symbol: Symbol) -> bool:
    return not AGENTS.isdisjoint(keys(symbol.after[:1]))


def _is_open(word: Word) -> bool:
    return word.key not in CLOSED


def _names(topic: Topic, word: str) -> bool:
    return word in topic.naming or word in topic.shared


def _cues(topic: Topic, word: str) -> bool:
    return word in topic.cues or word in topic.verbs or word in map(stem, topic.label - COMMON)
