"""Accounts for the words of a sentence that its symbols leave out.

Such a word is known to be harmless, or it is a word of logic, which stops the reading, or it is
`Unknown`. The sentence is read as if its unknown words were not there, and `doubts` then finds
out by solving whether that is safe.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from relational.puzzle.errors import cite
from relational.reading.english.lexicon import vocabulary
from relational.reading.english.lexicon.vocabulary import (
    AGENTS,
    CLOSED,
    COMMON,
    COPULAS,
    DETERMINERS,
    KIN,
    NOUNS,
    PLACES,
    PREPOSITIONS,
    stem,
)
from relational.reading.english.lexicon.words import Unreadable, Word, keys, value_key
from relational.reading.english.semantics.discourse import Discourse, Risk, Unknown
from relational.reading.english.tagging.symbols import ONE_SUBJECT, Symbol, Tagged
from relational.reading.english.tagging.topics import Topic
from relational.reading.extent import is_foreign

_LOGICAL = vocabulary.LOGICAL.union(vocabulary.COMPARATIVES, vocabulary.SUPERLATIVES) - {"over"}
_ORDERS = frozenset(map(stem, vocabulary.words("place", "street") | {"order", "rank"}))
_PRONOUNS = frozenset({"he", "she", "him", "his", "her", "it", "its", "them", "their", "they"})
_MODALS, _LOCATING = vocabulary.words("modal"), vocabulary.words("locating")
_GENDERED, _SOMEBODY = vocabulary.words("male", "female"), vocabulary.words("person", "agent")
_DWELLING, _BELONGING = vocabulary.words("dwelling"), vocabulary.words("belonging")
_BEING = vocabulary.words("copula", "naming", "relative") | NOUNS | {"'s", "does", "did"}
_BEING_THERE = vocabulary.words("holding") | _DWELLING | {"in", "at", "on", "into"}
_ADVERBS = vocabulary.words("adverb", "title", "exactly") | {"only", "both", "he", "she"}
_IMPLICATIVE = frozenset(map(stem, vocabulary.words("implicative")))
_THINGS = vocabulary.words("thing")
_VERBS = vocabulary.VERBS.union(vocabulary.ACTIONS, vocabulary.DEALINGS, vocabulary.kinds_cued())
_PEOPLE = frozenset({"name", "nationality", "job"})
_ADJECTIVES = frozenset({"color", "nationality"})
_ARTICLES = (["the"], ["a"], ["an"])
_JOINTS = ("AND", "OR", "NOR", "COMMA", "THEN", "IF", "OTHER")
_OUTDOING = re.compile(r"out(?!ing|fit|door|l[ei]|post|put|field|back)\w{3}")
_AGENT = re.compile(r"\w{3,}(?:[eo]r|ist|man)")

NOT_UNDERSTOOD = "has {}, which is not understood here"
_NOT_KNOWN = "has {}, which is not known, and the solution depends on what it means"
_RELATES = "relates two people or places by {}, which is not understood"


def unknowns(context: Discourse, sentence: Tagged, allowed: Collection[str] = ()) -> list[Unknown]:
    """The words of `sentence` that may change what its symbols say. Unreadable if one must."""
    for symbol in sentence.symbols:
        if symbol.kind == "DOUBT":
            raise Unreadable(NOT_UNDERSTOOD, symbol.words)
    # "Second in age" and "next to Ann in height" speak of no street.
    if any(s.is_positional or s.is_ordinal or s.kind == "BETWEEN" for s in sentence.symbols):
        tail = sentence.symbols[-1].after[-2:]
        if keys(tail[:-1]) in (["in"], ["by"]) and stem(tail[1].key) in context.measured - _ORDERS:
            raise Unreadable(NOT_UNDERSTOOD, tail)
    found = list(_relations(context, sentence))
    for symbol in sentence.symbols:  # "On a day before Ben".
        *article, last = ["", *keys(symbol.before[-2:])]
        if symbol.kind == "MORE" and "a" in article and vocabulary.unit(last):
            fault = Unreadable("has {}, which may be an amount", symbol.before[-2:])
            found.append(Unknown(fault, Risk.ADDS))
    for word in sentence.plain:
        if word.key in allowed or _is_label(context, sentence, word):
            continue
        if _is_logical(context, sentence, word):
            raise Unreadable(NOT_UNDERSTOOD, [word])
        if doubt := _doubt(context, sentence, word):
            found.append(_unknown(sentence, [word], *doubt))
    return sorted(found, key=lambda u: (-u.risk, u.fault.cause == _RELATES, u.fault.words[0].start))


def _unknown(sentence: Tagged, words: Sequence[Word], risk: Risk, cause: str) -> Unknown:
    """The words bear on the value that they lead up to, or else on the last one before them."""
    earlier = [symbol for symbol in sentence.mentions if symbol.words[0].start < words[0].start]
    later = sentence.mentions[len(earlier) :]
    following = next((s for s in sentence.symbols if words[0] in s.before), None)
    is_trailing = not following or following.kind in _JOINTS
    run = earlier[-1:] if earlier and (is_trailing or not later) else later[:1]
    for symbol in later[1:] if run == later[:1] else ():  # "Shuns tea and milk".
        if symbol.before or not symbol.previous or symbol.previous.previous is not run[-1]:
            break
        run.append(symbol)
    values = frozenset(value for symbol in run for value in symbol.values)
    return Unknown(Unreadable(cause, words), risk, values, _describes(sentence, words[0]))


def _describes(sentence: Tagged, word: Word) -> bool:
    """True within "the ship that sank in 1713" or "the $5 model", which picks out one row."""
    for symbol in sentence.symbols:
        if word in symbol.before:
            lead = keys(symbol.before[: symbol.before.index(word)])
            opens = not symbol.previous or not symbol.previous.is_name or "the" in lead
            # Nobody writes "does not shun", or "one shuns tea and the other milk".
            last = symbol.previous
            is_one = last and (
                last.kind in ("ONE", "OTHER")
                or (last.kind == "NOT" and keys(last.before[-1:]) in (["does"], ["did"]))
            )
            if is_one or (opens and "the" in lead) or not vocabulary.RELATIVES.isdisjoint(lead):
                return True
        if word in symbol.after[:2] and keys(symbol.before[-1:]) == ["the"]:
            return True
    return False


def _is_label(context: Discourse, sentence: Tagged, word: Word) -> bool:
    """True for a category's own word. "Last" or "mother" must stand by one of its values."""
    if word.key in _LOGICAL or word.key in KIN:
        return any(
            word in (*symbol.lead[-5:], *symbol.after[:3])
            and (word.key in topic.label or stem(word.key) in _kin(topic) | topic.spoken)
            for symbol in sentence.mentions
            for topic in map(context.topic, symbol.values)
        )
    if word.key in NOUNS:
        return word.key not in _GENDERED and any(stem(word.key) in t.naming for t in context.topics)
    return stem(word.key) in context.labels


def _kin(topic: Topic) -> frozenset[str]:
    """Whoever has a child is its mother or father."""
    return topic.cues if "child" in topic.kinds else topic.naming


def _beside(sentence: Tagged, word: Word) -> tuple[str, str]:
    spoken = ["", *keys(sentence.words), ""]
    place = sentence.words.index(word)
    return spoken[place], spoken[place + 2]


def _is_logical(context: Discourse, sentence: Tagged, word: Word) -> bool:
    """True if the word does what no "has" or "has not" could, as "unless" and "than" do."""
    key = word.key
    if key in _PRONOUNS:
        # With one subject before it, a pronoun means that subject. With none or two, who knows?
        earlier = [symbol for symbol in sentence.symbols if symbol.words[0].start < word.start]
        if not earlier:
            lead = keys(sentence.words[: sentence.words.index(word)])
            return key != "they" and NOUNS.isdisjoint(lead) and len(lead) < 3
        opens = earlier[-1].after[0] == word and not earlier[-1].is_name
        opens &= key != "they" or earlier[-1].kind == "AND"
        return opens and not ONE_SUBJECT.issuperset(symbol.kind for symbol in earlier)
    if key in CLOSED or key in "$€£#" or key in ("only", "alone"):
        return False
    if key == "left":
        before, after = _beside(sentence, word)
        return context.has_street or before in ("the", "is") or after == "of"
    is_alien = not word.is_capital and is_foreign(key)
    return key in _LOGICAL or bool(_OUTDOING.match(key)) or is_alien or not key[0].isalpha()


def _doubt(context: Discourse, sentence: Tagged, word: Word) -> tuple[Risk, str] | None:
    """What `word` may do to the sentence, and the complaint if it must. None if it is harmless."""
    key, (before, after) = word.key, _beside(sentence, word)
    leads = next((s for s in sentence.mentions if word in s.lead), None)
    trails = next((s for s in sentence.mentions if word in s.after), None)
    if sentence.mentions and word in sentence.symbols[-1].after:
        trails = sentence.mentions[-1]
    topic = context.topic(leads.values[0]) if leads else None
    is_dated = bool(topic and topic.calendar and topic.calendar != "amount")
    if key in ("only", "alone"):
        is_simple = all(symbol.is_name for symbol in sentence.symbols)
        return None if is_simple else (Risk.ADDS, NOT_UNDERSTOOD)
    if key in _GENDERED and key not in context.everybody:
        is_named = key in _PRONOUNS and _is_person(context, next(iter(sentence.mentions), None))
        return None if is_named else (Risk.ADDS, "has {}, but no list says who is one")
    if key in KIN and (before in ("'s", "whose", "a", *_PRONOUNS) or after == "of"):
        if leads and word in leads.before[-1:]:
            return None  # "Her friend Ann".
        is_row = before == "whose" and context.is_table
        return Risk.DENIES if is_row else Risk.SHIFTS, NOT_UNDERSTOOD
    if key in _LOCATING:
        is_place = bool(
            leads and leads.words[0].is_capital and not (is_dated or _is_person(context, leads))
        )
        # "5 miles away" and "the Rome side" have named their value already.
        reach = 3 if trails and trails.words[-1].is_number else 1
        if context.is_table and trails and word in trails.after[:reach]:
            return None
        if is_place and not context.has_street:
            return Risk.DENIES, _NOT_KNOWN
        return Risk.SHIFTS, NOT_UNDERSTOOD
    is_idiom = ((key, after) == ("used", "to") and before not in COPULAS) or (
        key == "home" and before in _DWELLING | {"at"} and is_dated
    )
    is_bound = is_dated and key in ("by", "from") and leads and word in leads.before[-1:]
    # One who cannot does not, and one who can play the flute does.
    is_skill = key == "can" and topic and not topic.calendar and stem(after) in topic.cues
    if (key in _MODALS and after != "not" and not is_skill) or is_idiom or is_bound:
        return Risk.DENIES, _NOT_KNOWN
    if key in _SOMEBODY and before == "'s" and _is_possessor(context, sentence, word):
        return Risk.DENIES if context.is_table else Risk.SHIFTS, NOT_UNDERSTOOD  # "Ann's guest".
    if key in CLOSED or key in "$€£#" or stem(key) in context.story or key in NOUNS | KIN:
        return None
    if _governs(sentence, word) or (key in _THINGS and after == "of" and topic and topic.has_verbs):
        return Risk.DENIES, _NOT_KNOWN
    if not vocabulary.is_harmless(key) and (complaint := unlisted(context, sentence, word)):
        return Risk.ADDS, complaint
    if _is_harmless(context, word, leads, trails) or _is_compared(context, sentence, word):
        return None
    # "The eve of Wednesday" is some other day.
    return Risk.SHIFTS if is_dated and after == "of" else Risk.DENIES, _NOT_KNOWN


def _is_possessor(context: Discourse, sentence: Tagged, word: Word) -> bool:
    """True if the "'s" before `word` follows a person."""
    owner = sentence.words[max(sentence.words.index(word) - 2, 0)]
    named = (s for s in sentence.mentions if s.words[-1] == owner)
    return owner.key in _SOMEBODY or any("name" in context.topic(s.values[0]).kinds for s in named)


def _governs(sentence: Tagged, word: Word) -> bool:
    """True for the first verb of "tried to come" and "stopped coming": the second may not hold."""
    first, second = [*keys(sentence.words[sentence.words.index(word) + 1 :]), "", ""][:2]
    verb = second if first == "to" else first if first.endswith("ing") else ""
    is_verb = stem(verb) in _VERBS and verb not in NOUNS
    is_plain = any(other.key == verb for other in sentence.plain)
    is_open = stem(word.key) not in _IMPLICATIVE and word.key not in vocabulary.HARMLESS
    return is_verb and is_plain and is_open and (first == "to" or word.key.endswith(("ed", "s")))


def _is_compared(context: Discourse, sentence: Tagged, word: Word) -> bool:
    """True for the one verb of "Ann knitted more than Ben", which says what is compared."""
    for symbol in sentence.symbols:
        if symbol.kind in ("MORE", "SIDE", "DISTANCE", "TIMES") and word in symbol.before:
            if symbol.details.get("word") in ("more", "less", "fewer") and not context.is_large:
                return False  # Whoever "conceded more" may have scored less.
            gap = keys(symbol.before)
            verbs = [key for key in gap if key not in CLOSED | NOUNS or key == "to"]
            return verbs == [word.key] and (word.key.endswith("ed") or COPULAS.isdisjoint(gap))
    return False


def _is_harmless(
    context: Discourse, word: Word, leads: Symbol | None, trails: Symbol | None
) -> bool:
    """True if `word` only ties somebody to the value that it leads up to, or names the thing."""
    key = stem(word.key)
    if vocabulary.is_harmless(word.key) or (word.start and word.text.istitle()):
        return True
    ahead, behind = ([context.topic(v) for v in s.values] if s else [] for s in (leads, trails))
    if any(key in topic.usual or key in context.own_words(topic) for topic in (*ahead, *behind)):
        return True
    if not word.key[1:]:
        return False  # The "s" of "in her 30s".
    if vocabulary.unit(word.key):
        return any(topic.calendar for topic in (*ahead, *behind))
    if trails and word in trails.after[:1] and not word.key.endswith("ed"):
        # The noun of "5 laps", "the red kite" and "the laser light", but not of "a cat allergy".
        is_last = not trails.following or trails.following.kind in _JOINTS
        is_noun = bool(trails.after[1:]) or is_last
        is_definite = keys(trails.before[-1:]) in (["the"], ["'s"], ["his"], ["her"])
        if is_noun and any(
            (topic.calendar == "amount" and trails.words[-1].is_number)
            or (topic.kinds & _ADJECTIVES and (is_definite or "nationality" not in topic.kinds))
            or (is_definite and not (topic.has_verbs or _AGENT.fullmatch(word.key)))
            for topic in behind
        ):
            return True
    # One may see a cat without having it. A category with no verbs of its own takes any action.
    is_passive = bool(leads and keys(leads.before[-1:]) == ["by"])
    rest = keys(leads.before[leads.before.index(word) :]) if leads and word in leads.before else []
    is_late = not COPULAS.isdisjoint(rest) or not (
        leads or (trails and word in trails.after and trails.following)
    )
    objects = behind if is_passive or is_late else ahead
    if any(topic.has_verbs for topic in objects):
        return False
    if key in vocabulary.DEALINGS:
        is_seen = bool(leads and not is_passive and not COPULAS.isdisjoint(keys(leads.before)))
        is_own = all(t.calendar or all(key in w for w in context.wordings[t]) for t in objects)
        return context.is_large or is_seen or is_own
    is_dated = any("date" in topic.kinds for topic in objects)
    return key in vocabulary.ACTIONS or (key in vocabulary.kinds_cued() and not is_dated)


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
    if set(kinds) - {"VALUE", "NOT"} or kinds.count("VALUE") > 1:
        return False
    stems = {stem(word.key) for word in sentence.plain if word.key not in AGENTS}
    has_verb = bool(stems & (_VERBS))
    is_called = not stems.isdisjoint({"call", "name"})
    # "Ann drinks rooibos" and "Zoe is tall" name something that is missing from the lists.
    is_missing = any(
        stems & topic.cues - topic.naming for topic in context.topics if topic.has_verbs
    ) or any(
        _is_logical(context, sentence, word)
        or (word.key not in COMMON and not is_called and unlisted(context, sentence, word))
        for word in sentence.plain
    )
    return has_verb and not is_missing and not is_foreign(sentence.text)


def _relations(context: Discourse, sentence: Tagged) -> Iterator[Unknown]:
    """Any verb may give somebody a thing, but only "is" and its like make them somebody else.

    So "Ann adores cats" says what she has, and "Ann adores the man who keeps cats" does not.
    """
    flanking = [symbol.previous for symbol in sentence.symbols if symbol.kind == "FLANK"]
    for symbol in sentence.symbols:
        if not symbol.is_name or symbol in flanking:
            continue
        lead = [word for word in symbol.lead if word.key not in _ADVERBS]
        for place, word in enumerate(lead[:-1]):
            following = lead[place + 1].key
            is_plain = following in (CLOSED | NOUNS | _DWELLING) - {"by", "from"}
            if word.key in _DWELLING and context.has_street and not is_plain:
                yield _unknown(sentence, lead[place : place + 2], Risk.SHIFTS, _RELATES)
        for joint, head in _noun_phrases(context, symbol, lead):
            is_two = head == "person" and (
                joint[-1].key == "with" or _is_person(context, _subject(symbol))
            )
            is_there = head == "place" and (joint[-1].key in _BEING_THERE or not context.has_street)
            if not (is_there or _identifies(context, joint, is_two)):
                # In a table of things, "the boat carried Ann" likely puts Ann in the boat's row.
                risk = Risk.SHIFTS if is_two or not context.is_table else Risk.DENIES
                words = joint[-2:] if joint[-1].key in CLOSED else joint[-1:]
                yield _unknown(sentence, words, risk, _RELATES)


def _noun_phrases(
    context: Discourse, symbol: Symbol, lead: list[Word]
) -> Iterator[tuple[list[Word], str]]:
    """For each phrase that holds `symbol` and stands for a row, the words before it and its head.

    The head is a "person", a "place", or a "name" that may be either a person or a thing.
    """
    for place, word in enumerate(lead[:-1]):
        is_described = lead[place + 1].key in ("who", "whose", "in", "with", "from", "wearing")
        is_agent = is_described and _AGENT.fullmatch(word.key)
        is_agent = is_agent and stem(word.key) not in _ORDERS | context.labels | context.row_nouns
        joint = _before_group(lead[:place], reach=2)
        is_group = joint != lead[:place] and (word.key in _SOMEBODY or is_agent)
        if joint and (is_group or word.key in ("someone", "somebody", "whoever")):
            is_thing = word.key in ("one", "ones") and context.is_table and "who" not in keys(lead)
            yield joint, "name" if is_thing else "person"
    if (joint := _before_group(lead, reach=1)) and (head := _head(context, symbol, joint)):
        yield joint, head


def _head(context: Discourse, symbol: Symbol, joint: list[Word]) -> str | None:
    topic = context.topic(symbol.values[0]) if symbol.values else None
    after = keys(symbol.after[:2])
    is_whose = topic and topic.calendar and after[:1] == ["'s"]  # "Monday's visitor".
    noun = symbol.details.get("noun") or "".join(after[1:] if is_whose else after[:1])
    if noun in PLACES:
        return "place"
    if topic is None or (topic.calendar and noun not in AGENTS):
        return None
    own, last = symbol.words[-1].key, stem(joint[-1].key)
    is_agent = own.endswith(("er", "ist")) and own not in symbol.values[0].name.casefold()
    if (is_agent and not symbol.exact) or noun in _SOMEBODY - {"one", "ones"}:
        # "Loves the pizza eater" is said of the pizza, if it is said of a food at all.
        is_food = "food" in topic.kinds and last in topic.usual and "who" in keys(joint)
        return None if is_food else "person"
    is_origin = "nationality" in topic.kinds and last in ("from", "of", "in")
    if not _is_person(context, symbol) or is_origin or last in context.labels:  # "Her dog Rex".
        return None
    # Two lists of names are there to be paired, but "Ann" and "the doctor" are two people.
    is_two = "name" not in topic.kinds and _is_person(context, _subject(symbol))
    return "person" if is_two else "name"


def _subject(symbol: Symbol) -> Symbol | None:
    """The name that opens the clause."""
    clause = takewhile(lambda other: other.kind not in _JOINTS, reversed(symbol.earlier))
    return next((other for other in reversed([*clause]) if other.is_name), None)


def _is_person(context: Discourse, symbol: Symbol | None) -> bool:
    """True for "Ann" and "the Dane", but not for "Ann's cake" or "visited France"."""
    if not symbol or not symbol.values or keys(symbol.after[:1]) == ["'s"]:
        return False
    kinds = context.topic(symbol.values[0]).kinds
    is_noun = keys(symbol.before[-1:]) in _ARTICLES[: 3 if "job" in kinds else 1] and not (
        context.is_table and symbol.after and stem(symbol.after[0].key) in context.row_nouns
    )
    return "name" in kinds or bool(kinds & _PEOPLE and is_noun)


def _before_group(lead: list[Word], reach: int) -> list[Word]:
    """`lead` without its closing determiner, and the few adjectives that follow that."""
    for place in reversed(range(max(len(lead) - reach - 1, 0), len(lead))):
        if lead[place].key in DETERMINERS:
            return lead[:place]
        if lead[place].key in CLOSED:
            break
    return lead


def _identifies(context: Discourse, joint: Sequence[Word], are_people: bool) -> bool:
    """True if `joint` ends in words that make what follows one with what came before."""
    if not joint or joint[-1].key in _BEING:
        return True
    before, last = ["", *keys(joint)][-2:]
    if last in PREPOSITIONS and not context.has_street and not are_people:
        return True  # Off the street, rows are things: "the cake for Ann", "the trip with Ben".
    match last:
        case "by":
            return before.endswith(("ed", "en")) or before in vocabulary.words("participle")
        case "to":
            return before in _BELONGING
        case "of":
            is_own = before in NOUNS | {"that", "is", ""} or stem(before) in context.labels
            return is_own and not (are_people and before in _SOMEBODY)
        case "with" | "in" | "at" | "on":
            return before in _DWELLING or (before in _BEING | {""} and not are_people)
    return last in _DWELLING
