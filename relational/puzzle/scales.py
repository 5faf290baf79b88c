"""The numbers that a category's values stand for: prices, weights, times, months, ranks."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from fractions import Fraction

from relational.puzzle.limits import MAX_DIGITS

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"),
    *("tenth", "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth"),
    *("seventeenth", "eighteenth", "nineteenth", "twentieth"),
)
CARDINALS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen", "twenty"),
)
MAGNITUDES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
CURRENCIES = "$€£"
ABBREVIATED = {"k": 10**3, "m": 10**6, "bn": 10**9}
_DAYS_IN_MONTH = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

_AMOUNT = re.compile(
    r"(?P<before>\D*?)"
    r"(?:(?:(?P<whole>\d+)[ -])?(?P<ratio>\d+/0*[1-9]\d*)"
    r"|(?P<decimal>(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|(?<![^\W\d])\.\d+))"
    r"(?:st\b|nd\b|rd\b|th\b)?(?P<after>\D*)"
)
_PLURAL = re.compile(r"(?<=\w\w)(?:ies|es|[esy])?\.?$")
_CLOCK = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))? ?(?:([ap])\.? ?m\.?)?")
FEET_AND_INCHES = (
    r"(\d)\ ?(?:['′’]|ft\.?|feet|foot)\ ?(1[01]|\d)(?![\d.]\d|\d)"
    r"""(?:["″”]|''|\ ?inch(?:es)?\b|\ ?in\.?$|\ ?in\b(?!\ the))?"""
)
_YEAR = re.compile(r"(.+?),?(?: of)? (\d{4})")
_DATE = re.compile(r"([a-z]+\.?) (\d\d?)(?:st|nd|rd|th)?|(\d\d?)(?:st|nd|rd|th)? (?:of )?([a-z]+)")


def scale(values: Sequence[str]) -> tuple[Fraction, ...]:
    """The number of each value: what it says if all are numeric, or else its rank from 1.

    >>> [str(number) for number in scale(["$7,500", "$2.50"])]
    ['7500', '5/2']
    >>> [str(number) for number in scale(["small", "medium", "large"])]
    ['1', '2', '3']
    """
    return numbers(values) or tuple(Fraction(rank) for rank in range(1, len(values) + 1))


def numbers(values: Sequence[str]) -> tuple[Fraction, ...] | None:
    """The numbers that `values` spell, or None unless all are of one kind and in one unit."""
    found = _read(values)
    return found[1] if found else None


def kind(values: Sequence[str]) -> str | None:
    """How `numbers` reads `values`: as a "time", "month", "weekday", "date" or "amount"."""
    found = _read(values)
    return found[0] if found else None


def number(text: str) -> Fraction | None:
    """The number that one value spells, if any.

    >>> [str(number(text)) for text in ("2.5 lbs", "8:30am", "Sept", "third", "red")]
    ['5/2', '510', '9', '3', 'None']
    """
    found = numbers([text])
    return found[0] if found else None


def _read(values: Sequence[str]) -> tuple[str, tuple[Fraction, ...]] | None:
    texts = [" ".join(value.casefold().replace("−", "-").split()) for value in values]
    for name, read in _KINDS:
        if texts and read(texts[0]) is None:
            continue
        found = [n for text in texts if (n := read(text)) is not None]
        if len(found) == len(texts):
            if read is _day_of_year and len({_month_and_day(text)[0] for text in texts}) == 1:
                found = [_month_and_day(text)[1] for text in texts]
            return name, tuple(map(Fraction, found))
    amounts = [amount for text in texts if (amount := _amount(text))]
    # "90 minutes" and "2 hours" are not on one scale. A bare number fits any unit.
    if len(amounts) == len(texts) and len({unit for _, unit in amounts if unit}) <= 1:
        return "amount", tuple(size for size, _ in amounts)
    return None


def _minutes(text: str) -> int | None:
    if text in ("midnight", "noon", "12 noon"):
        return 0 if text == "midnight" else 12 * 60
    match = _CLOCK.fullmatch(text)
    if not match or not (match[3] or ":" in text):
        return None
    hour = int(match[1])
    if match[3]:
        hour = hour % 12 + 12 * (match[3] == "p")
    return hour * 60 + int(match[2] or 0)


def _place_in(names: Sequence[str], text: str) -> int | None:
    """Which of `names`, from 1, `text` spells or abbreviates."""
    stem = text.removesuffix(".")
    places = (place for place, name in enumerate(names, 1) if name.startswith(stem))
    return next(places, None) if len(stem) >= 3 else None


def _month_and_day(text: str) -> tuple[int | None, int]:
    match = _DATE.fullmatch(text)
    if not match:
        return None, 0
    return _place_in(MONTHS, match[1] or match[4]), int(match[2] or match[3])


def _month_in_year(text: str) -> int | None:
    match = _YEAR.fullmatch(text)
    month = match and _place_in(MONTHS, match[1])
    return 12 * int(match[2]) + month if match and month else None


def _day_in_year(text: str) -> int | None:
    """The days from the start of the calendar to "5 May 2011" or "2011-05-05"."""
    match = _YEAR.fullmatch(text)
    month, day = _month_and_day(match[1]) if match else (None, 0)
    try:
        if match and month:
            return date(int(match[2]), month, day).toordinal()
        return date.fromisoformat(text).toordinal() if text[4:5] == "-" else None
    except ValueError:
        return None


def _day_of_year(text: str) -> int | None:
    month, day = _month_and_day(text)
    return sum(_DAYS_IN_MONTH[: month - 1]) + day if month else None


def _amount(text: str) -> tuple[Fraction, str] | None:
    """A number, and the words or signs around it."""
    if height := re.fullmatch(FEET_AND_INCHES, text):
        return Fraction(12 * int(height[1]) + int(height[2])), "inch"
    first, _, rest = text.partition(" ")
    for words, start in ((CARDINALS, 0), (ORDINALS, 1)):
        if first in words:
            text = f"{words.index(first) + start} {rest}"
    match = _AMOUNT.fullmatch(text)
    if not match or sum(map(str.isdigit, text)) > MAX_DIGITS:
        return None
    size = int(match["whole"] or 0) + Fraction(match["ratio"] or match["decimal"].replace(",", ""))
    before, after = match["before"], match["after"].split()
    if "-" in before and not any(map(str.isalpha, before)):
        size, before = -size, before.replace("-", "")
    if after and after[0] in MAGNITUDES:
        size *= MAGNITUDES[after.pop(0)]
    elif after and after[0] in ABBREVIATED and before.endswith(tuple(CURRENCIES)):
        size *= ABBREVIATED[after.pop(0)]
    unit = [_PLURAL.sub("", word).replace("feet", "foot") for word in after]
    return size, before.strip(" +") + " ".join(unit)


_KINDS: tuple[tuple[str, Callable[[str], int | None]], ...] = (
    ("time", _minutes),
    ("month", lambda text: _place_in(MONTHS, text)),
    ("month", _month_in_year),
    ("weekday", lambda text: _place_in(WEEKDAYS, text)),
    ("date", _day_of_year),
    ("date", _day_in_year),
)
