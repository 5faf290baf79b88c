"""What a sentence is read against: the puzzle's categories, its street, and the choices made."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import dropwhile, takewhile
from typing import NamedTuple

from relational.puzzle.formula import Number, Value
from relational.puzzle.grid import Grid
from relational.puzzle.names import qualified
from relational.reading.english import vocabulary
from relational.reading.english.linking import Linker
from relational.reading.english.symbols import Marked, Symbol
from relational.reading.english.topics import Topic
from relational.reading.english.vocabulary import CLOSED, NOUNS, stem
from relational.reading.english.words import Unreadable, Word, keys

House = Value | Number

_AGENTS = vocabulary.words("agent")
_RELATIVES = vocabulary.words("relative")
_COPULAS = vocabulary.words("copula")


class Doubt(NamedTuple):
    """A wording with several readings, which a puzzle uses in one of them throughout."""

    wording: str
    options: tuple[str, ...]

    @property
    def is_verb(self) -> bool:
        return self.options == (AFFIRMS, DENIES)


AFFIRMS, DENIES = "goes with", "does not go with"
LEFT_OF = Doubt("left of", ("anywhere", "adjacent"))
EITHER_OR = Doubt("either ... or", ("inclusive", "exclusive"))


class Setting:
    """`has_street` is what the story says; `uses_street` turns true when a clue needs one."""

    def __init__(self, grid: Grid, labels: Iterable[str], has_street: bool) -> None:
        self.grid, self.size = grid, grid.size
        self.topics = list(map(Topic, grid.categories.values(), labels))
        self.linker = Linker(self.topics)
        self.has_street = has_street
        self.uses_street = False
        self.story: set[str] = set()
        # Stems that some clue shows to mean "has", as "the man who pampers the cat" does.
        self.affirming: set[str] = set()
        self.choices: Mapping[Doubt, str] = {}
        self.doubts: set[Doubt] = set()
        # How well the words around a shared value speak for each of its categories.
        self.leanings: Counter[tuple[Doubt, str]] = Counter()

    @property
    def subject(self) -> set[str]:
        """The stems that tell what the puzzle is about: its story's, and its categories' names."""
        return self.story.union(*(topic.naming for topic in self.topics))

    def topic(self, value: Value) -> Topic:
        return self.linker.topics[value.category]

    def choose(self, doubt: Doubt) -> str:
        self.doubts.add(doubt)
        return self.choices.get(doubt, doubt.options[0])

    def learn(self, sentence: Marked) -> None:
        """Note how a clue speaks of its values, which helps to read the other clues."""
        for symbol in sentence.mentions:
            lead = keys(symbol.before)
            # Nobody writes "does not shun", or "one shuns tea and the other milk".
            if not symbol.previous or symbol.previous.kind not in ("NOT", "ONE", "OTHER"):
                lead = list(dropwhile(lambda key: key not in ("the", "whoever"), lead))
            self.affirming.update(map(stem, lead))
            if len(symbol.values) == 1 and (topic := self.topic(symbol.values[0])).calendar:
                spoken = keys(symbol.before)[::-1]
                spoken = list(takewhile(lambda key: key not in _COPULAS | _RELATIVES, spoken))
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
        for words in (after[:1], before, after):
            for belongs in (_names, _cues):
                for word in words:
                    owners = [topic for topic in topics if belongs(topic, word)]
                    if len(owners) == 1 and (word != "name" or before == [word]):
                        return symbol.values[topics.index(owners[0])]
        # "Color" needs no further word, where "hair color" does. Nor does a person's name.
        plain = [
            topic
            for topic in topics
            if all(topic.naming < other.naming for other in topics if other is not topic)
        ] or [topic for topic in topics if "name" in topic.kinds]
        if len(plain) == 1:
            return symbol.values[topics.index(plain[0])]
        return self._in_doubt(symbol, topics, before)

    def _lead(self, symbol: Symbol) -> list[Word]:
        """The words before a value, back to where its own description begins."""
        words = symbol.before
        start = max((i for i, word in enumerate(words) if word.key in _RELATIVES), default=None)
        if start is None and symbol.previous and symbol.previous.values:
            cues = self.topic(symbol.previous.values[0]).cues
            cues = cues.union(*(self.topic(value).naming for value in symbol.previous.values))
            start = len(list(takewhile(lambda word: stem(word.key) in cues, words)))
        return [word for word in words[start:] if _is_open(word) or word.key in ("has", "with")]

    def _in_doubt(self, symbol: Symbol, topics: list[Topic], before: list[str]) -> Value:
        """An author words the values of one category alike, so each wording is one doubt."""
        is_agent = not _AGENTS.isdisjoint(keys(symbol.after[:1]))
        wording = (
            f'category of a shared value {"with" if is_agent else "without"} a word such as "owner"'
        )
        doubt = Doubt(wording, tuple(topic.name for topic in topics))
        for topic in topics:
            self.leanings[doubt, topic.name] += not is_agent and not topic.usual.isdisjoint(before)
        return symbol.values[doubt.options.index(self.choose(doubt))]

    def place(self, symbol: Symbol) -> House:
        """The house that a PLACE names, or the value that an ordinal does."""
        details = symbol.details
        if "bare" in details and self.size > 3:
            raise Unreadable('has {}, which may mean several houses. Say "far left"', symbol.words)
        if "middle" in details and self.size % 2 == 0:
            raise Unreadable(f"has {{}}, but {self.size} houses have no middle one", symbol.words)
        digits = details.get("n", "1").removesuffix("th").replace("one", "1")
        number = int(digits) if digits.isdecimal() and len(digits) < 9 else 0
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
        self.uses_street = True
        return Number(number)


def _is_open(word: Word) -> bool:
    return word.key not in CLOSED


def _names(topic: Topic, word: str) -> bool:
    return word in topic.naming or word in topic.shared


def _cues(topic: Topic, word: str) -> bool:
    return word in topic.cues or word in topic.verbs
