"""Accounts for the words of a sentence that its symbols leave out.

Such a word is known to be harmless, or it is a word of logic, which stops the reading, or it is
an `Omission`. The sentence is read as if its unknown words were not there, and `doubts` then finds
out by solving whether that is safe.
"""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from relational.puzzle.errors import cite
from relational.reading.english.lexicon import Unreadable, Word, keys, stem, value_key, vocabulary
from relational.reading.english.lexicon.vocabulary import (
    CLOSED,
    COPULAS,
    DETERMINERS,
    FINITE,
    KIN,
    NOUNS,
    SOMEBODY,
)
from relational.reading.english.semantics import identity
from relational.reading.english.semantics.discourse import Discourse, Omission, Risk
from relational.reading.english.semantics.identity import JOINTS, is_person
from relational.reading.english.tagging import Symbol, Tagged
from relational.reading.extent import is_foreign

_LOGICAL = vocabulary.LOGICAL.union(vocabulary.COMPARATIVES, vocabulary.SUPERLATIVES) - {"over"}
_PRONOUNS = frozenset({"he", "she", "him", "his", "her", "it", "its", "them", "their", "they"})
_ADVERBIAL = vocabulary.words("adverbial")
_MODALS, _LOCATING, _THINGS = map(vocabulary.words, ("modal", "locating", "thing"))
_GENDERED = vocabulary.words("male", "female")
_IMPLICATIVE = vocabulary.stems("implicative")
_BOOKING = vocabulary.stems("booking")
_SIGHTING = vocabulary.stems("sighting")
_HAVING = vocabulary.stems("holding", "using")
_PEOPLE = frozenset({"name", "job", "nationality"})
_DEPENDANTS = vocabulary.words("dependant")
_PERIODS = vocabulary.words("period")
_NAMING = vocabulary.stems("naming")
_LIKING = vocabulary.LIKING - {stem("go")}
_DEGREES = frozenset({"more", "less", "most", "least", "better", "worse", "best", "worst"})
_VERBS = vocabulary.VERBS.union(vocabulary.ACTIONS, vocabulary.DEALINGS, vocabulary.kinds_cued())
_OUTDOING = re.compile(r"out(?!ing|fit|door|l[ei]|post|put|field|back)\w{3}")
_UNDONE = re.compile(r"\b(?:(?:was|were)(?: going)?|had|about|(?<!is )(?<!was )used)$")

NOT_UNDERSTOOD = "has {}, which is not understood here"
_NOT_KNOWN = "has {}, which is not known, and the solution depends on what it means"
GENDER = "has {}, but no list tells women from men"
RELATES = "relates two people or places by {}, which is not understood"


def unknowns(context: Discourse, sentence: Tagged, allowed: Collection[str] = ()) -> list[Omission]:
    """The words that may change what the symbols say, gravest first. Unreadable if one must."""
    found = []
    tail = sentence.symbols[-1].after[-2:] if sentence.symbols else []
    is_by = keys(tail[:-1]) in (["in"], ["by"]) and stem(tail[1].key) not in identity.ORDERS
    for symbol in sentence.symbols:
        if symbol.kind == "DOUBT":
            raise Unreadable(NOT_UNDERSTOOD, symbol.words)
        is_placed = symbol.is_positional or symbol.is_ordinal or symbol.kind == "BETWEEN"
        if is_placed and is_by and stem(tail[1].key) in context.measured:
            raise Unreadable(NOT_UNDERSTOOD, tail)  # "Next to Ann in height" is of no street.
        if _is_degree(symbol):
            raise Unreadable(NOT_UNDERSTOOD, symbol.words)
        *article, last = ["", *keys(symbol.before[-2:])]
        if symbol.kind == "MORE" and "a" in article and vocabulary.unit(last):
            fault = Unreadable("has {}, which may be an amount", symbol.before[-2:])
            found.append(Omission(fault, Risk.ADDS))
        if symbol.kind == "PRONOUN" and (doubt := _Use(context, sentence, symbol.words[0]).doubt()):
            found.append(Omission(Unreadable(doubt[1], symbol.words), Risk.ADDS))
    for word in sentence.plain:
        use = _Use(context, sentence, word)
        if word.key not in allowed and not use.is_label():
            if use.is_logical():
                raise Unreadable(NOT_UNDERSTOOD, [word])
            if doubt := use.doubt():
                found.append(use.unknown([word], *doubt))
    for word, period in pairwise(sentence.words):
        # "Was 9 last year" is no age, unless the whole puzzle tells of last year.
        is_past = word.key == "last" and period.key in _PERIODS and "last" not in context.story
        if is_past and not any(word in symbol.words for symbol in sentence.symbols):
            found.append(Omission(Unreadable(NOT_UNDERSTOOD, [word, period]), Risk.DENIES))
    for words, risk in identity.relations(context, sentence):
        found.append(_Use(context, sentence, words[0]).unknown(words, risk, RELATES))
    return sorted(found, key=lambda unknown: -unknown.risk)


def _is_degree(symbol: Symbol) -> bool:
    """True in "feeds the cat least" and "is liked best", which measure nothing that is listed."""
    if symbol.details.get("word") not in _DEGREES or symbol.details.keys() & {"what", "amount"}:
        return False
    if symbol.previous and symbol.previous.values and keys(symbol.before) in ([], ["the"]):
        return True
    return any(stem(word.key) in _LIKING for word in (*symbol.before[-3:], *symbol.after[:1]))


class _Use:
    """A word where it stands: the words beside it, and the values that it `leads` or `trails`."""

    def __init__(self, context: Discourse, sentence: Tagged, word: Word) -> None:
        self.context, self.sentence, self.word, self.key = context, sentence, word, word.key
        self.place = sentence.words.index(word)
        self.before = sentence.words[self.place - 1].key if self.place else ""
        self.after, self.beyond, *_ = *keys(sentence.words[self.place + 1 :][:2]), "", ""
        self.earlier = [symbol for symbol in sentence.symbols if symbol.words[0].start < word.start]
        self.next = next((s for s in sentence.symbols if word in s.before), None)
        self.leads = next((s for s in sentence.mentions if word in s.lead), None)
        passed = self.earlier[-1:] if self.next else self.earlier
        self.trails = next((symbol for symbol in reversed(passed) if symbol.values), None)
        self.ahead, self.behind = (
            [context.topic(value) for value in symbol.values] if symbol else []
            for symbol in (self.leads, self.trails)
        )
        self.is_last = bool(self.leads and word in self.leads.before[-1:])
        self.is_dated = any(topic.calendar not in (None, "amount") for topic in self.ahead)

    def unknown(self, words: Sequence[Word], risk: Risk, cause: str) -> Omission:
        """The words bear on the values that they lead up to, or else on the one before them."""
        earlier = [symbol for symbol in self.earlier if symbol.values]
        later = self.sentence.mentions[len(earlier) :]
        run = later[:1] if self.next and self.next.kind not in JOINTS else []
        for symbol in later[1:] if run else ():  # "Shuns tea and milk".
            if not symbol.before and symbol.previous and symbol.previous.previous is run[-1]:
                run.append(symbol)
        values = frozenset(value for symbol in run or earlier[-1:] for value in symbol.values)
        # With no story to say what the rows are, a description may be of anybody.
        is_told = bool(self.context.premise)
        roles = is_told and self._describes(), is_told and self._is_row()
        return Omission(Unreadable(cause, words), risk, values, *roles)

    def _so_far(self) -> list[str]:
        return keys(self.sentence.words[: self.place])

    def _is_row(self) -> bool:
        """True for the noun of "the temple in Nakai" or "the $5 print", in a table of things."""
        value = self.trails
        is_head = self.before == "the" or bool(
            value and self.word in value.after[:1] and keys(value.before[-1:]) == ["the"]
        )
        # Beside a thing that one has, it is no row: "the toy cat", "the cat hater".
        beside = self.behind if self.before != "the" else self.ahead if self.is_last else []
        is_head &= self.after != "of" and not any(topic.has_verbs for topic in beside)
        return is_head and self.context.is_table

    def _describes(self) -> bool:
        """True within "the ship that sank in 1713" or "the $5 model", which picks out one row."""
        last = self.earlier[-1] if self.earlier else None
        lead = keys(self.next.before[: self.next.before.index(self.word)]) if self.next else []
        before = "".join(keys(last.before[-1:])) if last else ""
        if last and self.word in last.after[:2] and self.before not in CLOSED and not self.is_last:
            lead += keys(last.before)  # "Who began a rowing regimen".
        if {"the", *vocabulary.RELATIVES}.intersection(lead) or self.before == "'s":
            return True
        # Nor does anybody write "one shuns tea and the other milk". "Did not polish the lamp" can
        # only deny what ties people to lamps, where "did not skip Monday" may mean to affirm it.
        is_plain = not any(topic.calendar or topic.has_verbs for topic in self.ahead)
        return last is not None and (
            last.kind in ("ONE", "OTHER")
            or (last.kind == "NOT" and before in ("does", "did") and is_plain)
            or (before == "the" and self.word in last.after[:2])
        )

    def is_label(self) -> bool:
        """True for a category's own word. "Last" or "mother" must stand by one of its values."""
        key, context = stem(self.key), self.context
        if self.key in NOUNS:
            return self.key not in _GENDERED and any(key in t.naming for t in context.topics)
        if self.key not in _LOGICAL and self.key not in KIN:
            return key in context.labels
        # Whoever has a child is its mother or father.
        return any(
            self.word in (*symbol.lead[-5:], *symbol.after[:3])
            and (
                self.key in topic.label
                or key in (topic.cues if "child" in topic.kinds else topic.naming) | topic.spoken
            )
            for symbol in self.sentence.mentions
            for topic in map(context.topic, symbol.values)
        )

    def is_logical(self) -> bool:
        """True if the word does what no "has" or "has not" could, as "unless" and "than" do."""
        key = self.key
        if key in _PRONOUNS and not self.earlier:  # There is nobody for it to mean.
            return key != "they" and NOUNS.isdisjoint(self._so_far()) and self.place < 3
        if key in CLOSED or key in "$€£#" or key in ("only", "alone"):
            return False
        if key == "left":
            return self.context.has_street or self.before in ("the", "is") or self.after == "of"
        return key in _LOGICAL or bool(_OUTDOING.match(key)) or not key[0].isalpha()

    def doubt(self) -> tuple[Risk, str] | None:
        """What the word may do to the sentence, and the complaint. None if it is harmless."""
        key, context, sentence = self.key, self.context, self.sentence
        if key in ("only", "alone"):
            is_simple = all(symbol.is_name for symbol in sentence.symbols)
            return None if is_simple else (Risk.ADDS, NOT_UNDERSTOOD)
        if key in _GENDERED and key not in context.everybody:
            subjects = (context.topic(symbol.values[0]) for symbol in sentence.mentions[:1])
            is_named = key in _PRONOUNS and any("name" in topic.kinds for topic in subjects)
            return None if is_named else (Risk.ADDS, GENDER)
        if self._is_somebody_else():
            is_row = context.is_table and (self.before == "whose" or key not in KIN)
            return Risk.DENIES if is_row else Risk.SHIFTS, NOT_UNDERSTOOD
        if key in _LOCATING:
            return self._located()
        if self._is_at_odds():
            return Risk.SHIFTS, NOT_UNDERSTOOD
        if self._is_hedge():
            return Risk.DENIES, _NOT_KNOWN
        # "The list was lost" does not tell what "Ann lost the cat" means.
        told = context.story if context.is_large or self._describes() else context.premise
        if key in CLOSED | NOUNS | KIN or key in "$€£#" or stem(key) in told:
            return None
        if self._governs():
            return Risk.DENIES, _NOT_KNOWN
        if vocabulary.is_harmless(key):
            return None
        if complaint := unlisted(context, sentence, self.word):
            return Risk.ADDS, complaint
        if self._is_own() or self._is_head() or self._is_action() or self._is_compared():
            return None
        # "The eve of Wednesday" is some other day.
        return Risk.SHIFTS if self.is_dated and self.after == "of" else Risk.DENIES, _NOT_KNOWN

    def _is_somebody_else(self) -> bool:
        """True for "Ann's guest" and "a friend of Ann", but not for "her friend Ann"."""
        if self.key in KIN:
            is_owned = self.before in ("'s", "whose", "a", *_PRONOUNS) or self.after == "of"
            is_owned |= bool(self.trails and keys(self.trails.before[-2:]) == ["has", "a"])
            return is_owned and not self.is_last
        owner = self.sentence.words[max(self.place - 2, 0)]
        is_named = self.trails and owner in self.trails.words and self.behind[0].kinds & _PEOPLE
        is_owned = self.before == "'s" and (owner.key in SOMEBODY or bool(is_named))
        is_owned |= self._so_far()[-2:] == ["for", "its"]  # "Minds the cat for its owner".
        return self.key in SOMEBODY | _DEPENDANTS and is_owned

    def _located(self) -> tuple[Risk, str] | None:
        """In "5 miles away" the value is named already, and "near Rome" may be all of "Rome"."""
        leads, trails, context = self.leads, self.trails, self.context
        reach = 3 if trails and trails.words[-1].is_number else 1
        if context.is_table and trails and self.word in trails.after[:reach]:
            return None
        is_town = leads and leads.words[0].is_capital and not is_person(context, leads)
        if is_town and not (self.is_dated or context.has_street):
            return Risk.DENIES, _NOT_KNOWN
        return Risk.SHIFTS, NOT_UNDERSTOOD

    def _is_hedge(self) -> bool:
        """True for an everyday word that here may take the statement back."""
        if self.key in _MODALS:  # One who cannot does not, and one who can play the flute does.
            is_skill = any(not t.calendar and stem(self.after) in t.cues for t in self.ahead)
            return self.after not in ("not", "never") and not (self.key == "can" and is_skill)
        if self.is_dated and self.key in ("by", "from", "home"):
            return self.is_last or self.before in vocabulary.DWELLING | {"at"}
        if self.is_dated and self.key == "for":  # To pack for Monday is not to pack on it.
            return self.before not in CLOSED | NOUNS | _THINGS and stem(self.before) not in _BOOKING
        if self.key == "to" and stem(self.after) in _VERBS:
            # "Was to come", "is to have come" and "used to own" do not tell what is so.
            is_perfect = self.after == "have" and stem(self.beyond) in _VERBS
            return is_perfect or bool(_UNDONE.search(" ".join(self._so_far())))
        if self.key == "to":  # To prefer one's pet to the cat is not to have the cat.
            return "prefer" in map(stem, self._so_far())
        if self.key == "like":
            return self.before in COPULAS
        # "Takes after" takes nothing.
        is_active = self.after == "after" and COPULAS.isdisjoint(self._so_far()[-2:])
        return is_active and stem(self.key) in _HAVING - self.context.story

    def _is_at_odds(self) -> bool:
        """True for a word that ties a row to a value in another way than the puzzle does.

        So "flew from Rome" beside "flew to Oslo", and "started first" beside "finished second".
        """
        key, context = stem(self.key), self.context
        if self.next and self.next.is_ordinal and self.word in self.next.before[-1:]:
            return key in context.orderings and len(context.orderings) > 1
        if self.key in FINITE | DETERMINERS | NOUNS or not self.leads or self.is_dated:
            return False
        topic, gap = self.ahead[0], [w.key for w in self.leads.before if w.key not in DETERMINERS]
        if gap[-1:] == [self.key] and self.key in ("to", "from"):
            is_move = self.key == "from" and stem(self.before) in vocabulary.ACTIONS
            return bool(topic.headings - {self.key, "" if is_move else "in"})
        if self.key in CLOSED or topic.calendar:
            return False
        is_owned = self._so_far()[-2:-1] == ["'s"] and stem(self.before) in topic.naming
        if is_owned:  # "Ann's pet likes the cat".
            return key not in _NAMING and key in _VERBS
        is_bare = gap[-1:] == [self.key] and key in topic.with_preposition
        return is_bare or (topic.is_deed and key in _VERBS - {"get"} - topic.spoken_of)

    def _governs(self) -> bool:
        """True for "tried to come", "stopped coming" and "a model of a cat"."""
        if self.key in _THINGS and self.after == "of":
            return any(topic.has_verbs for topic in self.ahead)
        is_gerund = self.after.endswith("ing") and self.key.endswith(("ed", "s"))
        verb = self.beyond if self.after == "to" else self.after if is_gerund else ""
        is_verb = stem(verb) in _VERBS and verb not in NOUNS and verb in keys(self.sentence.plain)
        return (
            is_verb and stem(self.key) not in _IMPLICATIVE and self.key not in vocabulary.HARMLESS
        )

    def _is_own(self) -> bool:
        """True for part of a name ("the tabby cat"), or a verb or unit of a category beside it."""
        key, topics = stem(self.key), (*self.ahead, *self.behind)
        is_thing = not any(t.calendar or t.kinds & _PEOPLE for t in self.ahead)
        return (
            bool(self.word.start and self.word.text.istitle() and not self.sentence.text.istitle())
            or (self.is_last and self.before == "the" and is_thing)
            or any(key in topic.usual for topic in topics)
            or bool(self.key[1:] and vocabulary.unit(self.key) and any(t.calendar for t in topics))
        )

    def _is_head(self) -> bool:
        """True for the noun of "5 laps" or "the laser light"; not "a cat allergy"."""
        value = self.trails
        if not value or self.word not in value.after[:1] or re.fullmatch(r".|.*ed", self.key):
            return False
        is_noun = bool(value.after[1:]) or not self.next or self.next.kind in (*JOINTS, "ONE")
        is_definite = keys(value.before[-1:]) in (["the"], ["'s"], ["his"], ["her"])
        return is_noun and any(
            "color" in topic.kinds
            or (topic.calendar == "amount" and value.words[-1].is_number and not topic.unit)
            or (is_definite and "nationality" in topic.kinds)
            or (is_definite and not (topic.has_verbs or identity.AGENT.fullmatch(self.key)))
            for topic in self.behind
        )

    def _is_action(self) -> bool:
        """A category with no verbs of its own takes any action. To see a cat is not to have it."""
        key, context = stem(self.key), self.context
        gap = keys(self.next.before) if self.next else []
        rest = gap[gap.index(self.key) :] if gap else []
        is_passive = bool(self.leads) and rest[-1:] == ["by"]
        objects = self.behind if is_passive or not rest or COPULAS & {*rest} else self.ahead
        if any(topic.has_verbs for topic in objects):
            return False
        if key in vocabulary.DEALINGS:
            is_own = all(key in w for t in objects for w in context.wordings[t])
            if objects and all(t.calendar for t in objects):  # "Sold for $5", but not "needed $5".
                is_own &= all(context.wordings[t][1:] for t in objects)
                if context.is_large or not self.is_dated:
                    is_own |= key in _SIGHTING or not vocabulary.PREPOSITIONS.isdisjoint(rest)
                is_own &= self.before not in vocabulary.PREPOSITIONS - {"to"}  # "On leave".
            return is_own or (self.before in COPULAS and not is_passive)
        return key in vocabulary.ACTIONS or (key in _VERBS and not self.is_dated)

    def _is_compared(self) -> bool:
        """True for the one verb of "Ann knitted longer than Ben", which says what is compared."""
        relation = self.next
        if not relation or relation.kind not in ("MORE", "SIDE", "DISTANCE", "TIMES"):
            return False
        word = relation.details.get("word", "before").split()[0]
        if word not in _ADVERBIAL and not self.context.is_large:
            return False  # Whoever "conceded more" may score less, and "looks older" be younger.
        gap = keys(relation.before)
        verbs = [key for key in gap if key not in CLOSED | NOUNS or key == "to"]
        return verbs == [self.key] and (self.key.endswith("ed") or COPULAS.isdisjoint(gap))


def unlisted(context: Discourse, sentence: Tagged, word: Word) -> str | None:
    """A complaint, if `word` looks like a value though no category has it."""
    complaint = "names {}, which is in no category"
    near = None if stem(word.key) in vocabulary.ACTIONS else context.linker.misspelled(word)
    if near and (word.is_capital or near.name[0].islower()) and not word.key.endswith("ed"):
        return f"{complaint}. Did you mean {cite(near.name)}?"
    for symbol in sentence.mentions:
        is_alike = symbol.words[0].is_capital == word.is_capital
        if is_alike and word in (*symbol.before[-1:], *symbol.after[:2]):
            return None  # "President Adams", "the tiger shark".
        if symbol.words[-1].is_number and word in symbol.after[:4]:
            return None  # "4 miles from Rome".
    is_name = word.text.istitle() and word is not sentence.words[0]
    kind = vocabulary.members().get(value_key([word]))
    is_member = not word.key.endswith("ing") and any(kind in t.kinds for t in context.topics)
    return complaint if is_name or is_member else None


def is_idle(context: Discourse, sentence: Tagged) -> bool:
    """True for "The dog owner wears glasses": plain English that relates no two values."""
    kinds = [symbol.kind for symbol in sentence.symbols if symbol.kind not in ("COMMA", "AND")]
    stems = {stem(word.key) for word in sentence.plain if word.key not in vocabulary.AGENTS}
    if set(kinds) - {"VALUE", "NOT"} or kinds.count("VALUE") > 1 or stems.isdisjoint(_VERBS):
        return False
    # "Ann drinks rooibos" and "Ann is with Zoe" name something that is missing from the lists.
    strays = [word for word in sentence.plain if word.key not in vocabulary.COMMON and word.start]
    strays = [word for word in strays if sentence.mentions or not word.is_capital]
    return not (
        any(topic.has_verbs and stems & topic.cues - topic.naming for topic in context.topics)
        or any(unlisted(context, sentence, word) for word in strays if not stems & {"call", "name"})
        or any(
            _Use(context, sentence, word).is_logical()
            for word in sentence.plain
            if word.key != "it"
        )
        or (sentence.words[0] in sentence.plain and context.linker.misspelled(sentence.words[0]))
        or is_foreign(sentence.text)
    )
