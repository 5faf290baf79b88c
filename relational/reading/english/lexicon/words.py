"""A sentence as words, with numbers, times and contractions each spelled one way."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from relational.puzzle.errors import cite
from relational.puzzle.model.scales import CARDINALS, FEET_AND_INCHES, MONTHS, ORDINALS
from relational.reading.english.lexicon.vocabulary import IDIOMS, noun_stem, unit


class Word(NamedTuple):
    """`key` is the word in its one spelling; `text` is as it was written in `sentence`."""

    key: str
    text: str
    start: int
    sentence: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_number(self) -> bool:
        return self.key.lstrip("-")[:1].isdigit()

    @property
    def is_capital(self) -> bool:
        return self.text[:1].isupper()


class Unreadable(Exception):
    """Why a sentence cannot be read. `cause` holds {} where the words at fault belong."""

    def __init__(self, cause: str, words: Sequence[Word] = ()) -> None:
        super().__init__(cause)
        self.cause, self.words = cause, words

    @property
    def fault(self) -> str:
        first, last = self.words[0], self.words[-1]
        verb = (
            re.search(r"\w*$", first.sentence[: first.start])
            if "'" in first.key or first.key == "not"
            else None
        )
        return first.sentence[verb.start() if verb else first.start : last.end]

    def explain(self) -> str:
        stop = "" if self.cause.endswith(("?", '?"')) else "."
        return (self.cause.replace("{}", cite(self.fault), 1) if self.words else self.cause) + stop


_WORD = re.compile(
    f"(?ix) {FEET_AND_INCHES} | (?:{'|'.join(map(re.escape, IDIOMS))})\\b |"
    r"""
      \d\d?(?:[:.]\d\d)?\ ?[ap]\.?m\b | \d\d?:\d\d | (?:12\ )?noon\b | \d\d?\ o'clock
    | (?<![^\s($€£])\.\d+
    | (?:(?<![^\s(])-)? (?:\d{1,3}(?:,\d{3})+(?!\d) | \d+) (?:\.\d+|/[1-9]\d*|(?:st|nd|rd|th)\b)?
    | (?:twen|thir|for|fif|six|seven|eigh|nine)ty[-\ ]
      (?:one|two|three|four|five|six|seven|eight|nine)\b
    | (?<!half\ )a\ dozen\b | can(?=not\b) | n?'t\b | [a-z]+?(?=n?'t\b) | 's\b | (?<=s)'(?!\w)
    | [a-z]{1,2}(?:[+\#]+|-)(?![\w-]) | [a-z]{1,3}-\d+\b
    | [^\W\d_][^\W_]* (?:'(?!s\b)[^\W_]+)*
    | [=!]?= | (?<!\w)_{2,}(?!\w) | (?<=\ )-+(?=\ ) | [^\s"'`*_.!?-]
    """
)
_TYPOGRAPHY = str.maketrans("‘’´“”„−‐‑–—…", "'''\"\"\"----,.")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SPELLINGS = {
    **{word: str(number) for number, word in enumerate(CARDINALS) if word != "one"},
    **{word: str(10 * number) for number, word in enumerate(_TENS, 2)},
    **{word: f"{number}th" for number, word in enumerate(ORDINALS, 1)},
    **dict.fromkeys(("n't", "'t", "!=", "≠"), "not"),
    **dict.fromkeys(("=", "=="), "is"),
    **dict.fromkeys(("(", ")", "[", "]", ":", "-", "--"), ","),
    **dict.fromkeys(("noon", "12 noon"), "12:00pm"),
    **IDIOMS,
    "a dozen": "12",
    "'": "'s",
    "&": "and",
    "%": "percent",
    "¢": "cents",
    "wo": "will",
    "ca": "can",
    "@": "at",
    **dict.fromkeys(("isnt", "doesnt", "didnt", "wasnt", "dont", "hasnt", "arent"), "not"),
    **dict.fromkeys(("wont", "cant", "non"), "not"),
}


@lru_cache(maxsize=4096)
def split(text: str) -> list[Word]:
    """The words of `text`, in a list that is shared and must not be changed.

    >>> [word.key for word in split("Ann's pet isn't third; it cost $1,200.50 at 9 a.m.")]
    ['ann', "'s", 'pet', 'is', 'not', '3th', ';', 'it', 'cost', '$', '1200.5', 'at', '9:00am']
    """
    plain = text if text.isascii() else text.translate(_TYPOGRAPHY)
    return [Word(_key(m[0]), m[0], m.start(), text) for m in _WORD.finditer(plain)]


def keys(words: Iterable[Word]) -> list[str]:
    return [word.key for word in words]


def value_key(words: Iterable[Word]) -> str:
    """What the spellings of one value have in common, as "Blue Masters" and "bluemaster" do."""
    return noun_stem("".join(keys(words)))


@lru_cache(maxsize=20_000)
def _key(text: str) -> str:
    key = text.casefold()
    if key in _SPELLINGS:
        return _SPELLINGS[key]
    if clock := re.fullmatch(r"(\d+)(?:[:.](\d\d))? ?([ap])\.?m|(\d+)(?::(\d\d)| o'clock)", key):
        hour, minutes = clock[1] or clock[4], clock[2] or clock[5] or "00"
        return f"{int(hour)}:{minutes}" + (f"{clock[3]}m" if clock[3] else "")
    if key[0] == ".":
        return _key(f"0{key}")
    if key.lstrip("-")[:1].isdigit():
        if height := re.fullmatch(FEET_AND_INCHES, key):
            return str(12 * int(height[1]) + int(height[2]))
        key = re.sub(r"(?:st|nd|rd)$", "th", key.replace(",", ""))
        return key.rstrip("0").rstrip(".") if "." in key else key
    tens, *ones = re.split("[- ]", key)
    if ones and tens in _TENS:
        return str(int(_SPELLINGS[tens]) + CARDINALS.index(ones[0]))
    return re.sub(r"-(?=\d)", "", key)


_STOP = re.compile(r"(?<!\S)(\S+?)[.!?。]+[\"”')_*]*\s+(?=\S)")
_ABBREVIATION = re.compile(
    r"\W*(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|No|vs|etc|sq|(?:\w\.)+\w)", re.I
)
_OPENING = re.compile(r"(?:The|Who|What|Which|There|Neither|Either|If)\b|[A-Z] [a-z]")


def sentences(text: str, values: Collection[str] = ()) -> list[str]:
    """`text` cut at the full stops that end no abbreviation and lie within none of `values`.

    >>> sentences("Dr. Who is 6 ft. tall. Is he? yes.")
    ['Dr. Who is 6 ft. tall.', 'Is he?', 'yes.']
    """
    found, start = [], 0
    for stop in _STOP.finditer(text):
        word, goes_on = stop[1].lstrip('"“('), not text[stop.end()].isupper()
        endings = [f"{word}{mark}{'' if goes_on else ' '}" for mark in ".!"]
        is_within = any(ending in value for value in values for ending in endings)
        # A single letter is an initial in "J. Smith", but a value in "... is B. The ...".
        is_last = word in values or (not word[1:] and _OPENING.match(text, stop.end()))
        is_short = _ABBREVIATION.fullmatch(word) and not is_last
        is_date = text[stop.end()].isdigit() and word[:3].lower() in {m[:3] for m in MONTHS}
        if not (
            is_within
            or is_short
            or is_date
            or (
                goes_on
                and (
                    unit(word)
                    or (word.istitle() and text[stop.end()].islower() and text[0].isupper())
                )
            )
        ):
            found.append(text[start : stop.end()].strip())
            start = stop.end()
    return [*found, text[start:]]
