"""The ways to declare a category: `color: red, green`, a sentence and a list, or `Alldiff`."""

import re
from functools import lru_cache
from itertools import takewhile
from string import ascii_lowercase
from typing import NamedTuple

from relational.puzzle.limits import MAX_HOUSES
from relational.puzzle.model.scales import MONTHS, ORDINALS, WEEKDAYS
from relational.puzzle.notation import names


class Listing(NamedTuple):
    """A category as it is declared. `label` is all that stands before the colon.

    `wording` holds any words that it gives its values, as in "one is a dog owner".
    """

    label: str
    values: tuple[str, ...]
    line: int | None = None
    wording: str = ""

    @property
    def name(self) -> str:
        """The label, or what it names if it is a sentence.

        >>> Listing("Each person lives in a unique style of house", ()).name
        'style of house'
        """
        return self.parts[-1]

    @property
    def parts(self) -> list[str]:
        """All that the label names: "mother" and "name" in "Each mother has a unique name"."""
        name = names.unquote(self.label)
        if name != self.label or not _SENTENCE.search(name) or " " not in name:
            return [name]
        parts = [part.strip(" ,.()") for part in _NOT_A_NAME.split(name.rpartition(". ")[2])]
        return [part for part in parts if part] or [name]


_SENTENCE = re.compile(
    r"^(?:the|each|every\w*|their)\b|\b(?:is|are|were|has|have|unique|each)\b"
    r"|\w (?:two|three|four|five|six|seven|eight) [a-z]+s\b",
    re.I,
)
_NOT_A_NAME = re.compile(
    r"\b(?:in different \w+|(?:are|is) of|as follows|(?:in|of) (?:no|some|any) .*|one of|one|the"
    r"|an?|each|every\w*|their|is|are|were|has|have|for|unique|different|distinct|favou?rite"
    r"|possible|following|available|these|includes?|namely|two|three|four|five|six|seven|eight"
    r"|\d+)\b",
    re.I,
)
_QUOTED = r'"(?:[^"\\]|\\.)*+"|“[^”]*+”|`[^`]*+`'
_LABELLED = re.compile(
    rf"({_QUOTED}|[^:：=\t|]{{1,200}}?)\s*(?:[:：](?!\d\d)|\t|=(?=\s*[\[{{]))\s*(\S.*)"
)
_DASHED = re.compile(
    r"(\w+(?: \w+)?) [-–—] ((?:[^\s,]+(?: [^\s,]+)?, ){2,}[^\s,]+(?: [^\s,]+){0,2})"
)
_RESERVED = re.compile(
    r"(?:final |the )?(?:clues?|hints?|notes?|questions?|answers?|solutions?|examples?|rules?|goal"
    r"|remember|instructions?|task|puzzle|story)(?: ?\d+)?",
    re.I,
)
_INSTRUCTION = re.compile(r"\b(?:your answers?|(?:this|following|the) format|^edit$)\b", re.I)
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|does|lives|owns|who)\b")
_AROUND_A_VALUE = re.compile(
    r"^(?:(?:only|always) )?(?:is \w+ing|\w+) (?:(?:in|on|at|to|from) )?"
    r"(?:an? \w+ of |(?:an?|the) )?"
    r"| (?:owner|lover|drinker|eater|player|reader|keeper|enthusiast|fan|fanatic|buff)$"
)
_RANGE = re.compile(
    r"(?:from )?([$€£]?)(\w{1,9}?)(?: ?[ap]m)?"
    r"(?: to | through | ?[-–] ?|\.\.)\1(\w{1,9}?)( ?[ap]m)?"
)
_SERIES = [*(tuple(map(str.title, run)) for run in (WEEKDAYS, MONTHS, ascii_lowercase)), ORDINALS]
ALLDIFF = re.compile(r"alldiff\s*\((.+)\)[.;,]?", re.I)
ANOTHER = r"(?:one(?: of them)?|(?:another|(?:the|a) (?:other|second|third|fourth|last))(?: one)?)"
_FORMULA = re.compile(r"[=<>≠≤≥]")


@lru_cache(maxsize=4096)
def listing(text: str, line: int | None) -> Listing | None:
    """The category that a line seems to declare. Its list may hold just one value."""
    match = _LABELLED.fullmatch(text) or _DASHED.fullmatch(text)
    if not match:
        return None
    label, rest = match[1].strip("*_ "), match[2].removeprefix("**").strip()
    bare = re.sub(_QUOTED, "", rest)
    if values := of_predicates(label, rest):
        return Listing(label, values, line, rest)
    values = split(rest)
    values = values if values[1:] else expanded(values[0]) or values
    is_prose = (
        bare.endswith("?")
        or _FORMULA.search(bare)
        or (values[0].count("(") > values[0].count(")") and values[0].count(" ") > 3)
        or any(value in bare and is_clause(value) for value in values)
    )
    if (
        is_prose
        or not label
        or _INSTRUCTION.search(label)
        or (_RESERVED.fullmatch(label) and not is_short(values))
    ):
        return None
    return Listing(label, values, line)


def of_predicates(label: str, text: str) -> tuple[str, ...]:
    """The values in a list that says what each person does.

    >>> of_predicates("pets", "one has a pet cat, one is a dog owner and one keeps a tank of fish")
    ('cat', 'dog', 'fish')
    """
    first, *predicates = re.split(rf"(?:^|[,;] (?:and |while )?| and )(?i:{ANOTHER}) ", text)
    if first or len(predicates) < 2 or not all(" " in predicate for predicate in predicates):
        return ()
    named = {word.removesuffix("s") for word in label.lower().split()}
    values = []
    for predicate in predicates:
        words = _AROUND_A_VALUE.sub("", predicate.removesuffix(".")).split()
        values.append(" ".join([w for w in words if w.removesuffix("s") not in named] or words))
    return tuple(values)


def expanded(text: str) -> tuple[str, ...]:
    """The values of a range, or none.

    >>> expanded("$7 to $9"), expanded("Monday-Wednesday"), expanded("9 to 5")
    (('$7', '$8', '$9'), ('Monday', 'Tuesday', 'Wednesday'), ())
    """
    match = _RANGE.fullmatch(text)
    sign, first, last, unit = match.groups("") if match else ("", "", "", "")
    if first.isdecimal() and last.isdecimal():
        numbers = range(int(first), int(last) + 1)
        return tuple(f"{sign}{n}{unit}" for n in numbers) if 1 < len(numbers) <= MAX_HOUSES else ()
    for series in _SERIES:
        if first in series and last in series:
            return series[series.index(first) : series.index(last) + 1]
    return ()


def is_clause(value: str) -> bool:
    return value.count(" ") > 2 and bool(_VERB.search(value))


def is_short(values: tuple[str, ...]) -> bool:
    return len(values) > 1 and all(value.count(" ") < 2 for value in values)


def split(text: str) -> tuple[str, ...]:
    """The values of a list, unquoted.

    >>> split("$7,500, $10,000, and $12,500.")
    ('$7,500', '$10,000', '$12,500')
    >>> split('salt, pepper; "oil; vinegar"')
    ('salt, pepper', 'oil; vinegar')
    """
    text = text.strip().removesuffix("。")
    # A last full stop ends the sentence, unless every value is abbreviated like "2 lbs.".
    if not re.search(r"\b(\w+)\., [^,]*\b\1\.$|^(?:[^,]*\., ){2,}[^,]*[^.]\.$", text):
        text = text.removesuffix(".")
    if text[:1] + text[-1:] in ("[]", "{}", "()") and text.count(text[0]) == 1:
        text = text[1:-1]
    text = text.strip(" \t,;")
    # A comma within a number parts values only if no other does, as in "100,200,300".
    within = r"\d" if ", " in text else r"\d{3}(?!\d)"
    for separator in (r"\t+", "[;；]", rf"[，、]|,(?!(?<=\d,){within})", ",", r"\||\s/\s"):
        if len(items := _cut(text, separator)) > 1:
            break
    items[-1] = re.sub(r"^(?:and|or|&) ", "", items[-1])
    return tuple(_unquoted(item.rstrip(",")) for item in items)


def _cut(text: str, separator: str) -> list[str]:
    items, start = [], 0
    for match in re.finditer(rf"(?<![^\s,;|，、])(?:{_QUOTED})|({separator})", text):
        if match[1]:
            items.append(text[start : match.start()].strip())
            start = match.end()
    return [*items, text[start:].strip()]


def _unquoted(value: str) -> str:
    if marked := re.fullmatch(r"(`|\*\*)(.+)\1", value):
        return marked[2]
    if (plain := names.unquote(value)) != value:
        return plain
    return " ".join(value.split())


def evened(listings: list[Listing]) -> list[Listing]:
    """With "tea and milk" at the end of a list cut in two, unless the list is long enough."""
    cuts = [(*item.values[:-1], *_halves(item.values[-1])) for item in listings]
    sure = [len(c) for item, c in zip(listings, cuts, strict=True) if c == item.values and c[1:]]
    size = max(sure, key=sure.count, default=None)
    return [
        _without_articles(item if len(item.values) == size else item._replace(values=cut))
        for item, cut in zip(listings, cuts, strict=True)
    ]


def _halves(value: str) -> list[str]:
    halves = re.split(r" (?:and|or) ", value, maxsplit=1)
    return [*map(_unquoted, halves)] if halves[1:] else halves


def _without_articles(item: Listing) -> Listing:
    """In "The pets are: a cat, a dog", the articles belong to the sentence."""
    if item.label.startswith('"') or item.name == item.label:
        return item
    return item._replace(values=tuple(re.sub(r"^(?:an?|the) (?=.)", "", v) for v in item.values))


def alldiff(text: str, line: int | None, number: int) -> Listing | None:
    """The category that an `Alldiff` line declares, if it is the puzzle's `number`th.

    >>> alldiff("Alldiff(Pet_cat, Pet_cow)", None, 1)[:2]
    ('"Pet"', ('cat', 'cow'))
    """
    match = ALLDIFF.fullmatch(text)
    if not match:
        return None
    items = [item for item in arguments(match[1]) if item]
    heads = [re.match(rf'({_QUOTED})\.|[^"]*[._](?=.)', item) for item in items]
    columns = zip(*(head[0] if head else "" for head in heads), strict=False)
    shared = "".join(column[0] for column in takewhile(lambda c: len(set(c)) == 1, columns))
    cut = max(shared.rfind("."), shared.rfind("_"))
    if "." in shared and not shared.startswith('"'):
        cut = shared.index(".")
    name = names.unquote(shared[:cut]) if cut > 0 else f"category {number}"
    values = tuple(names.unquote(item[cut + 1 :] if cut > 0 else item) for item in items)
    return Listing(exact_label(name), values, line) if values else None


def arguments(text: str) -> list[str]:
    return [item.strip() for item in re.findall(rf"(?:{_QUOTED}|[^,;\t])+", text)]


def exact_label(name: str) -> str:
    """The label of a category that is called just `name`."""
    quoted = names.quote(name)
    return quoted if quoted != name else f'"{name}"'
