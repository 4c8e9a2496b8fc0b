"""Dates and time zones

Dates and times are ISO 8601 text. A time with no offset is in UTC, unless a filter is given a zone for it.
Compare times in different zones through `timestamp` or `date_diff`, since `<` on text goes by its characters.
"""

import calendar
import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from runtime.language.filters.registry import FILTERS, FUNCTIONS
from runtime.language.plain import ValueFault
from runtime.language.wording import choose_from, excerpt, suggest

UNIT_SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
MAX_FORMAT = 1000


def zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        fix = suggest(name, available_timezones(), 'Use a name such as "Europe/Paris".')
        raise ValueFault(f'there is no time zone "{excerpt(name)}"', fix) from None


def in_zone(moment: datetime, zone: str | None) -> datetime:
    """The same instant in `zone`. A time with no offset is read as local to that zone."""
    if zone is None:
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    local = zone_named(zone)
    # By way of UTC, so that a time which the clocks skip becomes a real one.
    return moment.replace(tzinfo=moment.tzinfo or local).astimezone(UTC).astimezone(local)


def _read(text: str, zone: str | None = None) -> datetime:
    try:
        return in_zone(datetime.fromisoformat(text.strip()), zone)
    except ValueError:
        fix = 'Write it like 2027-01-04T09:30:00Z, or read it with "parse_date(format)".'
        raise ValueFault(f'"{excerpt(text)}" is not an ISO date or time', fix) from None


def _short(format: str) -> str:
    if len(format) > MAX_FORMAT:
        raise ValueFault(f"a date format is longer than {MAX_FORMAT} characters", "Format only the date.")
    return format


def _whole_if_possible(number: float) -> float:
    return int(number) if number.is_integer() else number


@FUNCTIONS.declare()
def now() -> str:
    """The time on the run's clock. `now() > '2020'` → `true`"""
    # Only where the caller has no clock of its own to put under the name "@now".
    return datetime.now(UTC).isoformat()


@FILTERS.declare()
def timezone(time: str, zone: str) -> str:
    """The same instant in another zone.

    `'2027-01-04T09:00Z' | timezone('Asia/Tokyo')` → `"2027-01-04T18:00:00+09:00"`
    """
    return _read(time, zone).isoformat()


@FILTERS.declare()
def date(time: str) -> str:
    """The day alone. `'2027-01-04T09:00Z' | date` → `"2027-01-04"`"""
    return _read(time).date().isoformat()


@FILTERS.declare("format_date", "strftime")
def format_date(time: str, format: str) -> str:
    """Writes a time by a `strftime` format. `'2027-01-04' | format_date('%a %d %b')` → `"Mon 04 Jan"`"""
    moment = _read(time)
    # The C library would work out %s in this machine's zone.
    seconds = str(calendar.timegm(moment.utctimetuple()))
    return moment.strftime(re.sub("%[%s]", lambda code: seconds if code[0] == "%s" else "%%", _short(format)))


@FILTERS.declare()
def parse_date(text: str, format: str, zone: str | None = None) -> str:
    """Reads a time by a `strftime` format. `'4/1/2027' | parse_date('%d/%m/%Y')` → `"2027-01-04T00:00:00+00:00"`"""
    try:
        return in_zone(datetime.strptime(text, _short(format)), zone).isoformat()  # noqa: DTZ007
    except re.error:
        raise ValueFault(
            f'the format "{excerpt(format)}" has a code twice', "%m is the month and %M the minute."
        ) from None


@FILTERS.declare()
def date_add(
    time: str,
    days: float = 0,
    hours: float = 0,
    minutes: float = 0,
    seconds: float = 0,
    weeks: float = 0,
    months: int = 0,
    years: int = 0,
    zone: str | None = None,
) -> str:
    """A later time, or with negative amounts an earlier one. Whole days added to a day give a day.

    With `zone`, days and longer keep the local time when the clocks change.
    `'2027-01-31' | date_add(months=1)` → `"2027-02-28"`
    """
    start = _read(time, zone)
    year, month = divmod((start.year + years) * 12 + start.month - 1 + months, 12)
    day = min(start.day, calendar.monthrange(year, month + 1)[1])
    on_calendar = start.replace(year=year, month=month + 1, day=day) + timedelta(days=days, weeks=weeks)
    elapsed = timedelta(hours=hours, minutes=minutes, seconds=seconds)
    end = (on_calendar.astimezone(UTC) + elapsed).astimezone(start.tzinfo)
    stays_a_day = len(time.strip()) <= len("2027-01-31") and not elapsed and end.time() == start.time()
    return (end.date() if stays_a_day else end).isoformat()


@FILTERS.declare()
def date_diff(time: str, since: str, unit: str = "seconds") -> float:
    """How long after `since`, in seconds, minutes, hours, days or weeks.

    `'2027-01-04' | date_diff('2027-01-01', 'days')` → `3`
    """
    if unit not in UNIT_SECONDS:
        raise ValueFault(f'"date_diff" has no unit "{excerpt(unit)}"', choose_from(unit, UNIT_SECONDS))
    return _whole_if_possible((_read(time) - _read(since)).total_seconds() / UNIT_SECONDS[unit])


@FILTERS.declare()
def weekday(time: str) -> int:
    """From 1 for Monday to 7 for Sunday. `'2027-01-04' | weekday` → `1`"""
    return _read(time).isoweekday()


@FILTERS.declare()
def timestamp(time: str) -> float:
    """Seconds since 1970. `'1970-01-02' | timestamp` → `86400`"""
    return _whole_if_possible(_read(time).timestamp())


@FILTERS.declare()
def from_timestamp(seconds: float) -> str:
    """The time that many seconds after 1970. `86400 | from_timestamp` → `"1970-01-02T00:00:00+00:00"`"""
    try:
        return datetime.fromtimestamp(seconds, UTC).isoformat()
    except (ValueError, OverflowError, OSError):
        raise ValueFault("the time is outside the years 1 to 9999", "Divide milliseconds by 1000 first.") from None
