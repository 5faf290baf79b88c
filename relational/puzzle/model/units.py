"""Units of measure that convert to one another."""

from typing import NamedTuple

# For each dimension, the size of each unit and its spellings.
_SPELLINGS = {
    "duration": {
        1: "second sec",
        60: "minute min",
        3600: "hour hr",
        86400: "day night",
        604800: "week wk",
        1209600: "fortnight",
    },
    "calendar": {1: "month", 12: "year yr", 120: "decade", 1200: "century"},
    "length": {
        10: "millimeter millimetre mm",
        100: "centimeter centimetre cm",
        254: "inch",
        3048: "foot ft",
        9144: "yard yd",
        10000: "meter metre m",
        10000000: "kilometer kilometre km",
        16093440: "mile mi",
    },
    "weight": {
        1000: "milligram mg",
        1000000: "gram g",
        1000000000: "kilogram kilo kg",
        28349523: "ounce oz",
        453592368: "pound lb",
    },
    "money": {1: "cent", 100: "dollar $ buck euro € £"},
    "size": {1: "megabyte mb", 1000: "gigabyte gb", 1000000: "terabyte tb"},
    "volume": {1: "milliliter millilitre ml", 1000: "liter litre"},
    "share": {1: "percent"},
    "score": {1: "point pt"},
}


class Unit(NamedTuple):
    dimension: str
    size: int


UNITS = {
    spelling: Unit(dimension, size)
    for dimension, units in _SPELLINGS.items()
    for size, spellings in units.items()
    for spelling in spellings.split()
}
UNITS |= {f"{name}s": unit for name, unit in UNITS.items() if len(name) > 1}
UNITS |= {"feet": UNITS["foot"], "inches": UNITS["inch"], "centuries": UNITS["century"]}
