"""The numbers that a category's values stand for: prices, weights, times, months, ranks."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import NamedTuple
from unicodedata import normalize

from relational.puzzle.errors import cite
from relational.puzzle.limits import MAX_DIGITS
from relational.puzzle.model.units import UNITS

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
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SPELLED = {
    **dict(zip(CARDINALS, count())),
    **dict(zip(ORDINALS, count(1))),
    **dict(zip(_TENS, count(20, 10))),
}
_ROMAN_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_ROMAN = {"X" * (number // 10) + _ROMAN_UNITS[number % 10]: number for number in range(1, 40)}
MAGNITUDES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
CURRENCIES = "$€£"
ABBREVIATED = {"k": 10**3, "m": 10**6, "bn": 10**9}
_DAYS_IN_MONTH = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)

_AMOUNT = re.compile(
    r"(?P<before>\D*?)"
    r"(?:(?:(?P<whole>\d+)[ -])?(?P<ratio>\d+/0*[1-9]\d*)"
    r"|(?P<digits>(?:(?<![^\W\d])\.)?\d+(?:[.,]\d+|[ '’]\d{3})*))"
    r"(?:st\b|nd\b|rd\b|th\b)?(?P<after>\D*)"
)
# A number with each decimal mark. The other mark, a space or an apostrophe groups thousands.
_WRITTEN = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:[, '’]\d{3})+|\d*)(?:\.\d+)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:[. '’]\d{3})+|\d+)(?:,\d+)?"),
}
_VULGAR = re.compile("[¼-¾⅐-⅞]")
_HAS_NUMERAL = re.compile(r"(?<!\w)(?<!\w-)[\d¼-¾⅐-⅞]").search
_ERAS = {"bc": -1, "bce": -1, "ad": 1, "ce": 1}
# These are units only right after a number.
_SHORT_UNITS = {
    "s": "second",
    "h": "hour",
    "in": "inch",
    '"': "inch",
    "″": "inch",
    "'": "foot",
    "′": "foot",
    "l": "litre",
    "¢": "cent",
    "c": "cent",
    "p": "cent",
    "pence": "cent",
}
# These may multiply a number, so "2k" and "500" are not in one unit.
_MULTIPLIERS = {*ABBREVIATED, "b", "mn", "mil", "dozen", "hundred", "lakh", "crore", "万", "千"}
_PLURAL = re.compile(r"(?<=\w\w)(?:ies|es|[esy])?\b\.?")
_CLOCK = re.compile(r"(\d\d?)(?:[:.]([0-5]\d))? ?(?:([ap])\.? ?m\.?)?")
FEET_AND_INCHES = (
    r"(\d)\ ?(?:['′’]|ft\.?|feet|foot)\ ?(1[01]|\d)(?![\d.]\d|\d)"
    r"""(?:["″”]|''|\ ?inch(?:es)?\b|\ ?in\.?$|\ ?in\b(?!\ the))?"""
)
_YEAR = re.compile(r"(.+?),?(?: of)? (\d{4})")
_DATE = re.compile(r"([a-z]+\.?) (\d\d?)(?:st|nd|rd|th)?|(\d\d?)(?:st|nd|rd|th)? (?:of )?([a-z]+)")


class Scale(NamedTuple):
    """The number that each value stands for. With no `kind`, that is its rank or its numeral.

    A list that `is_mixed` has several units, and is counted in the smallest. One with a `fault`
    has amounts that cannot be compared, so its ranks mean nothing.
    """

    numbers: tuple[Fraction, ...]
    kind: str | None = None
    is_mixed: bool = False
    fault: str = ""


class _Amount(NamedTuple):
    size: Fraction
    unit: str


class _IncomparableError(Exception):
    """Says which value has no place on the scale, and what to do."""


def scale(values: Sequence[str]) -> tuple[Fraction, ...]:
    """The number of each value: what it says if all are numeric, or else its rank from 1.

    >>> [str(number) for number in scale(["$7,500", "$2.50"])]
    ['7500', '5/2']
    >>> [str(number) for number in scale(["small", "medium", "large"])]
    ['1', '2', '3']
    """
    return read(tuple(values)).numbers


def numbers(values: Sequence[str]) -> tuple[Fraction, ...] | None:
    """The numbers that `values` spell, or None unless all are on one scale."""
    return scale(values) if kind(values) else None


def kind(values: Sequence[str]) -> str | None:
    """How `numbers` reads `values`: as a "time", "month", "weekday", "date" or "amount"."""
    return read(tuple(values)).kind


@lru_cache(maxsize=256)
def read(values: tuple[str, ...]) -> Scale:
    """The scale of a category's values.

    >>> read(("2 m", "90 cm")).numbers
    (Fraction(200, 1), Fraction(90, 1))
    >>> read(("2 m", "tall")).fault
    '"tall" is no amount. Write each value as one number and its unit.'
    """
    texts = {value: " ".join(value.casefold().replace("−", "-").split()) for value in values}
    ranks = tuple(map(Fraction, range(1, len(values) + 1)))
    fault = ""
    for name, number_of in _CALENDARS:
        found = {value: n for value, text in texts.items() if (n := number_of(text)) is not None}
        if len(found) == len(texts):
            days = [_month_and_day(text) for text in texts.values()]
            if number_of is _day_of_year and len({month for month, _ in days}) == 1:
                return Scale(tuple(Fraction(day) for _, day in days), name)
            if number_of is _day_of_year and (2, 29) in days:
                for value, (month, _) in zip(texts, days, strict=True):
                    found[value] += (month or 0) > 2
            return Scale(tuple(Fraction(found[value]) for value in values), name)
        if 2 * len(found) > len(texts):
            odd = next(value for value in values if value not in found)
            fault = f"{cite(odd)} is not a {name} like {cite(next(iter(found)))}. Make them alike."
    try:
        return _in_one_unit(_amounts(texts), values)
    except _IncomparableError as error:
        # One name such as "Seven Up" makes no list of amounts.
        spelled = sum(_in_digits(text) != text for text in texts.values())
        if any(map(_HAS_NUMERAL, values)) or 2 * spelled > len(values):
            fault = fault or str(error)
    if all(value in _ROMAN for value in values):
        return Scale(tuple(Fraction(_ROMAN[value]) for value in values))
    return Scale(ranks, fault=fault)


def _amounts(texts: dict[str, str]) -> dict[str, _Amount]:
    """Each value's amount. A whole list has one decimal mark: the point, if that fits."""
    point, comma = (
        {value: amount for value, text in texts.items() if (amount := _amount(text, mark))}
        for mark in ".,"
    )
    if len(point) == len(comma) == len(texts) and (odd := _may_be_thousands(texts)):
        raise _IncomparableError(
            f"the point in {cite(odd)} may mark decimals or thousands. Leave it out of thousands, "
            "or write another decimal."
        )
    best = max(point, comma, key=len)
    for value in texts:
        if value not in best:
            raise _IncomparableError(
                f"{cite(value)} is no amount. Write each value as one number and its unit."
            )
    return best


def _may_be_thousands(values: Iterable[str]) -> str | None:
    """A value such as "1.500", unless the list is plainly measured to three decimals."""
    thirds = {value: re.search(r"\d\.(\d{3})", value) for value in values}
    is_measured = all(thirds.values()) and not any(set(CURRENCIES) & set(v) for v in thirds)
    if is_measured and any(match and match[1][-1] != "0" for match in thirds.values()):
        return None
    return next((value for value, match in thirds.items() if match), None)


def _in_one_unit(amounts: dict[str, _Amount], values: Sequence[str]) -> Scale:
    """A bare number fits any one unit. Several must be of one dimension, and one currency."""
    units = {amount.unit for amount in amounts.values()}
    named = {_PLURAL.sub("", unit).replace("feet", "foot") for unit in units if unit}
    if len(named) <= 1 and not ("" in units and units & _MULTIPLIERS):
        return Scale(tuple(amounts[value].size for value in values), "amount")
    known = {value: UNITS.get(_SHORT_UNITS.get(u, u)) for value, (_, u) in amounts.items()}
    first = next(value for value in values if amounts[value].unit)
    sizes, currencies = {}, set()
    for value in (first, *values):
        (size, spelling), unit, usual = amounts[value], known[value], known[first]
        if unit and unit.dimension == "money" and unit.size > 1:
            currencies.add(spelling)
        if unit and usual and unit.dimension == usual.dimension and len(currencies) <= 1:
            sizes[value] = size * unit.size
        elif size == 0 and not spelling:
            sizes[value] = size
        else:
            other = next(v for v in values if amounts[v].unit != spelling)
            raise _IncomparableError(
                f"{cite(value)} and {cite(other)} are in different units. Write all in one unit."
            )
    steps = {unit.size for unit in known.values() if unit}
    return Scale(tuple(sizes[value] / min(steps) for value in values), "amount", len(steps) > 1)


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


def _in_digits(text: str) -> str:
    """The text, with any number that begins it in digits.

    >>> _in_digits("twenty-one years")
    '21 years'
    """
    first, _, rest = re.sub(rf"^({'|'.join(_TENS)})-", r"\1 ", text).partition(" ")
    if first not in _SPELLED:
        return text
    second, _, after = rest.partition(" ")
    if first in _TENS and 0 < _SPELLED.get(second, 0) < 10:
        return f"{_SPELLED[first] + _SPELLED[second]} {after}"
    return f"{_SPELLED[first]} {rest}"


def _amount(text: str, decimal_mark: str) -> _Amount | None:
    """A number, and the words or signs around it."""
    if height := re.fullmatch(FEET_AND_INCHES, text):
        return _Amount(Fraction(12 * int(height[1]) + int(height[2])), "inch")
    text = "0" if text == "free" else _in_digits(text)
    text = _VULGAR.sub(lambda sign: " " + normalize("NFKC", sign[0]).replace("⁄", "/"), text)
    match = _AMOUNT.fullmatch(" ".join(text.split()))
    if not match or sum(map(str.isdigit, text)) > MAX_DIGITS:
        return None
    if match["ratio"]:
        size = int(match["whole"] or 0) + Fraction(match["ratio"])
    elif _WRITTEN[decimal_mark].fullmatch(match["digits"]):
        size = Fraction(re.sub(rf"[^\d{decimal_mark}]", "", match["digits"]).replace(",", "."))
    else:
        return None
    before, after = match["before"], match["after"].split()
    if "-" in before and not any(map(str.isalpha, before)):
        size, before = -size, before.replace("-", "")
    if after and after[0] in MAGNITUDES:
        size *= MAGNITUDES[after.pop(0)]
    elif after and after[0] in ABBREVIATED and before.endswith(tuple(CURRENCIES)):
        size *= ABBREVIATED[after.pop(0)]
    unit = " ".join([before.strip(" +"), *after]).strip().removesuffix(".")
    if era := _ERAS.get(unit.replace(".", "")):
        return _Amount(era * size, "")
    return _Amount(size, unit)


_CALENDARS: tuple[tuple[str, Callable[[str], int | None]], ...] = (
    ("time", _minutes),
    ("month", lambda text: _place_in(MONTHS, text)),
    ("month", _month_in_year),
    ("weekday", lambda text: _place_in(WEEKDAYS, text)),
    ("date", _day_of_year),
    ("date", _day_in_year),
)
