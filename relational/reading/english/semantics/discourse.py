"""What a sentence is read against: the puzzle's categories, its street, and the choices made."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import takewhile
from math import factorial
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.model.formula import Number, Value
from relational.puzzle.model.grid import Grid
from relational.puzzle.notation.names import qualified
from relational.reading.english.lexicon import Unreadable, Word, keys, stem, vocabulary
from relational.reading.english.lexicon.vocabulary import AGENTS, CLOSED, COPULAS, KIN, RELATIVES
from relational.reading.english.tagging import EntityLinker, Symbol, Tagged, Topic
from relational.reading.lists import Listing

House = Value | Number

# Clues that leave one solution show design, unless the grid has so few arrangements that they may
# by chance. These are those of three houses with three categories, and with two.
SMALL, TINY = 216, 36
_DEEDS = (vocabulary.ACTIONS | vocabulary.DEALINGS) - {"rank", "place"}


class Doubt(NamedTuple):
    """A wording with several readings. The `default` is taken if solving does not tell.

    For a value that categories share, `start` is its place in the sentence, or 0 in a title.
    """

    wording: str
    options: tuple[str, ...]
    default: str | None = None
    start: int | None = None


class Risk(IntEnum):
    """The most that a word may do to the sentence that is read without it."""

    ADDS = 0  # "The girl who", "only": the sentence holds, and says more.
    DENIES = 1  # "Sold the cat": it may mean "has not".
    SHIFTS = 2  # "The eve of Monday", "Ann's brother": somebody else has.


class Omission(NamedTuple):
    """Words that a reading leaves out, the `values` that they bear on, and the complaint."""

    fault: Unreadable
    risk: Risk
    values: frozenset[Value] = frozenset()
    is_description: bool = False
    is_noun: bool = False

    @property
    def stem(self) -> str:
        return " ".join(stem(word.key) for word in self.fault.words)


LEFT_OF = Doubt('"left of" or "right of"', ("anywhere", "adjacent"))
NOT_LEFT_OF = LEFT_OF._replace(wording='"not left of" or "not right of"')
EITHER_OR = Doubt("either ... or", ("inclusive", "exclusive"), "inclusive")
BETWEEN = Doubt('sense of a bare "between"', ("anywhere", "adjacent"), "anywhere")
EXACTLY_BETWEEN = Doubt('sense of "exactly between"', ("adjacent", "halfway"), "adjacent")
FIRST_FLOOR = Doubt(
    "first floor", ("the ground floor", "above the ground floor"), "the ground floor"
)


class Discourse:
    """`has_street` is what the story says. Reading a clue adds to `unknowns` and `guesses`."""

    def __init__(self, grid: Grid, listings: Iterable[Listing]) -> None:
        self.grid, self.size = grid, grid.size
        labels = (f"{listing.label} {listing.wording}" for listing in listings)
        self.topics = list(map(Topic, grid.categories.values(), labels))
        self.linker = EntityLinker(self.topics)
        # The stems that name a category of quantities.
        self.measured = {word for topic in self.topics if topic.calendar for word in topic.naming}
        self.labels = {word for t in self.topics for word in (*t.cues, *map(stem, t.label))}
        self.has_street = False
        # The stems of the story's words.
        self.story: set[str] = set()
        # Those of the sentences that tell what each person has, and so give the puzzle its verbs.
        self.premise: set[str] = set()
        # The words of gender that tell nobody apart, as "girl" does not among three girls.
        self.everybody: frozenset[str] = frozenset()
        # For each category, the stems of each wording that leads up to one of its values alone.
        self.wordings: dict[Topic, list[set[str]]] = {topic: [] for topic in self.topics}
        # The nouns that follow values, as "ship" does in "the Greek ship".
        self.row_nouns: set[str] = set()
        # The categories whose values somebody is in or at, or goes to.
        self.located: set[Topic] = set()
        # The verbs of which somebody is first or second.
        self.orderings: set[str] = set()
        # The names of the categories of whose order the story has something to say.
        self.reordered: set[str] = set()
        # The kinds of order that the positions may stand for, once some clue has used them.
        self.axis: frozenset[str] | None = None
        # For comparisons that are worded alike, the words of the first.
        self.compared: dict[object, str] = {}
        self.choices: dict[Doubt, str] = {}
        self.unknowns: dict[Word, Omission] = {}
        self.guesses: dict[str, None] = {}
        self.notes: list[str] = []

    @property
    def is_table(self) -> bool:
        """True if the rows are things with a measure, and not people in a street."""
        return not self.has_street and any(topic.calendar for topic in self.topics)

    @property
    def arrangements(self) -> int:
        return int(factorial(self.size) ** (len(self.topics) - (not self.has_street)))

    @property
    def is_large(self) -> bool:
        return self.arrangements > SMALL

    @property
    def subject(self) -> set[str]:
        """The stems that tell what the puzzle is about: its story's, and its categories' names."""
        return self.story.union(*(topic.naming for topic in self.topics))

    def topic(self, value: Value) -> Topic:
        return self.linker.topics[value.category]

    def choose(self, doubt: Doubt) -> str:
        return self.choices.setdefault(doubt, doubt.options[0])

    def learn(self, sentences: Sequence[Tagged]) -> None:
        """Note how the clues speak of the values, which helps to read each of them."""
        for sentence in sentences:
            self._learn(sentence)
        male, female = vocabulary.words("male"), vocabulary.words("female")
        spoken = self.story.union(stem(word.key) for s in sentences for word in s.plain)
        told = self.story.union(*(topic.naming for topic in self.topics))
        for gender, other in ((male, female), (female, male)):
            if spoken.isdisjoint(map(stem, other)):
                is_told = not told.isdisjoint(map(stem, gender - CLOSED))
                self.everybody |= gender if is_told else gender & male - {"boy", "boys"}

    def _learn(self, sentence: Tagged) -> None:
        if any(symbol.is_positional for symbol in sentence.symbols):
            self.axis = frozenset({"place"})
        # A clue that names a floor tells as much as a story would.
        placed = {key for s in sentence.symbols if s.kind == "PLACE" for key in keys(s.words)}
        self.story |= placed & {"floor", "ground"}
        ordering = (word for s in sentence.symbols if s.is_ordinal for word in s.before[-1:])
        self.orderings.update({stem(word.key) for word in ordering} & _DEEDS)
        self.orderings.update("finish" for s in sentence.symbols if "won" in s.details)
        for symbol in sentence.mentions:
            verb, last = ["", "", *(key for key in keys(symbol.before) if key != "the")][-2:]
            if last == "for" and verb not in CLOSED:
                self.topic(symbol.values[0]).with_preposition.add(stem(verb))
            elif (last in ("to", "from") and stem(verb) in _DEEDS) or (
                last == "in" and verb in vocabulary.DWELLING
            ):
                self.topic(symbol.values[0]).headings.add(last)
            if len(symbol.values) == 1 and (
                opened := [w for w in self._lead(symbol) if w.key != "with"]
            ):
                self.wordings[self.topic(symbol.values[0])].append({stem(w.key) for w in opened})
            if keys(symbol.before[-1:]) == ["the"]:
                self.row_nouns.update(map(stem, keys(symbol.after[:1])))
            lead = keys(symbol.before)
            if not {"in", "at", "to"}.isdisjoint(lead[-2:]):
                self.located.update(map(self.topic, symbol.values))
            if len(symbol.values) == 1 and (topic := self.topic(symbol.values[0])).calendar:
                spoken = keys(symbol.before)[::-1]
                spoken = list(takewhile(lambda key: key not in COPULAS | RELATIVES, spoken))
                verbs = [key for key in spoken if key not in CLOSED and key not in vocabulary.NOUNS]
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
            for belongs in (_names, self._is_cue):
                for word in words:
                    owners = [topic for topic in topics if belongs(topic, word)]
                    is_own = len(owners) == 1 and (word in owners[0].cues | owners[0].verbs)
                    if is_own and (word != "name" or before == [word]):
                        return symbol.values[topics.index(owners[0])]
        # "Color" names one category in full, and only half of "hair color".
        named = [topic for topic in topics if topic.naming and topic.naming <= {*before, *after}]
        if len(named) == 1 and "name" not in named[0].kinds:
            return symbol.values[topics.index(named[0])]
        # The baker is not Mr. Baker.
        first = symbol.words[0]
        cased = [value for value in symbol.values if value.name[:1].isupper() == first.is_capital]
        if len(cased) == 1 and first.start and first.sentence[0].isupper():
            self.guesses[f"{cite(first.text)} is taken to be of {cite(cased[0].category)}"] = None
            return cased[0]
        # A bare name is the person's, and not that of their child. "Ann's mother" may be either.
        people = [topic for topic in topics if "name" in topic.kinds]
        people = [
            t for t in people if all(t is other or t.naming < other.naming for other in people)
        ]
        if len(people) == 1 and KIN.isdisjoint(keys(symbol.after[1:2])):
            return symbol.values[topics.index(people[0])]
        names = tuple(topic.name for topic in topics)
        wording = f"category of {cite(first.text)} in {cite(first.sentence)}"
        doubt = Doubt(wording, names, None, first.start)
        if keys(symbol.before[-1:]) == ["the"] and not AGENTS.isdisjoint(keys(symbol.after[:1])):
            # "The fish lover" is a name: whoever bears it does so in every clue.
            title = cite("the " + " ".join(word.text for word in (*symbol.words, symbol.after[0])))
            doubt = Doubt(f"category of {cite(first.text)} in {title}", names, None, 0)
        return symbol.values[names.index(self.choose(doubt))]

    def _is_cue(self, topic: Topic, word: str) -> bool:
        """True if `word` is a verb of the category's kind, or one that a clue uses of it."""
        return (
            word in topic.cues
            or word in topic.verbs
            or any(word in w for w in self.wordings[topic])
        )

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


def _is_open(word: Word) -> bool:
    return word.key not in CLOSED


def _names(topic: Topic, word: str) -> bool:
    return word in topic.naming or word in topic.shared
