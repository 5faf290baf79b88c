"""Dates and times, from the year 1 to 9999. A time zone is given in seconds west of Greenwich."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta, timezone

from relational.kernel import Machine, deref
from relational.prolog.builtins.streams import Capture, sink_of
from relational.prolog.errors import error, type_error
from relational.prolog.runtime import arguments
from relational.prolog.runtime.database import Database
from relational.prolog.runtime.libraries import core
from relational.prolog.terms import NUMBERS, match, struct


@contextmanager
def _in_range() -> Iterator[None]:
    try:
        yield
    except (OverflowError, ValueError, OSError):
        message = "a date must be in the years 1 to 9999 (representation_error)."
        raise error(struct("representation_error", "date"), message=message) from None


def _seconds(term: object) -> float:
    if not isinstance(term := deref(term), NUMBERS):
        raise type_error("float", term)
    return float(term)


def _zone(west: object) -> timezone:
    return timezone(timedelta(seconds=-arguments.integer(west)))


def _moment(term: object) -> datetime:
    """The time of a term `date/9` or `date/3`. A field past its range carries into the next."""
    fields = match(term, "date", 9) or match(term, "date", 3)
    if fields is None:
        raise type_error("date", term)
    year, month, day, hour, minute, second, west, name, _ = [*fields, 0, 0, 0, 0, "-", "-"][:9]
    month, day = (1 if arguments.is_unbound(n) else arguments.integer(n) for n in (month, day))
    hour, minute, second = (
        0 if arguments.is_unbound(n) else _seconds(n) for n in (hour, minute, second)
    )
    years, month = divmod(month - 1, 12)
    start = datetime(arguments.integer(year) + years, month + 1, 1)
    moment = start + timedelta(day - 1, hours=hour, minutes=minute, seconds=second)
    if arguments.is_unbound(west):
        return moment.replace(tzinfo=UTC) if name == "UTC" else moment.astimezone()
    return moment.replace(tzinfo=_zone(west))


@core.test("date_time_stamp/2")
def date_time_stamp(machine: Machine, date: object, stamp: object) -> bool:
    with _in_range():
        return machine.unify(stamp, _moment(date).timestamp())


@core.test("stamp_date_time/3")
def stamp_date_time(machine: Machine, stamp: object, date: object, zone: object) -> bool:
    seconds, zone = _seconds(stamp), deref(zone)
    if arguments.is_unbound(zone):
        machine.unify(zone, zone := "local")
    with _in_range():
        moment = datetime.fromtimestamp(seconds // 1, UTC)
        if zone == "local":
            moment, is_summer = moment.astimezone(), time.localtime(seconds).tm_isdst > 0
            names = [moment.tzname(), "true" if is_summer else "false"]
        else:
            moment = moment if zone == "UTC" else moment.astimezone(_zone(zone))
            names = ["UTC" if zone == "UTC" else "-", "-"]
    west = -int((moment.utcoffset() or timedelta()).total_seconds())
    fields = *moment.timetuple()[:5], moment.second + seconds % 1, west, *names
    return machine.unify(date, struct("date", *fields))


@core.test("format_time/3,4", stateful=True)
def format_time(database: Database, machine: Machine, sink: object, *rest: object) -> bool:
    output, when = sink_of(database, machine, sink), deref(rest[1])
    with _in_range():
        is_stamp = isinstance(when, NUMBERS)
        moment = datetime.fromtimestamp(_seconds(when)).astimezone() if is_stamp else _moment(when)

    def field(found: re.Match[str]) -> str:
        if found[2] == "f":
            return f"{moment:%f}".ljust(9, "0")[: int(found[1] or 6)]
        if found[0] == "%:z":
            return moment.isoformat()[-6:]
        return str(int(moment.timestamp())) if found[2] == "s" else moment.strftime(found[0])

    output.write(re.sub(r"%[:EO]?(\d?)(.)", field, arguments.text(rest[0])))
    return not isinstance(output, Capture) or output.deliver(machine)


@core.test("parse_time/2")
def parse_time(machine: Machine, text: object, stamp: object) -> bool:
    """It reads ISO 8601, and the dates of mail and HTTP."""
    from email.utils import parsedate_to_datetime

    for read in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError):
            return machine.unify(stamp, read(arguments.text(text)).timestamp())
    return False
