"""Durations and moments. A moment is UTC ISO text of fixed width, so moments compare as text."""

import re
from datetime import UTC, datetime

from runtime.language.data import Json

UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
LONGEST_SECONDS = 100 * 365 * 86_400
LAST_MOMENT = datetime(9999, 1, 1, tzinfo=UTC).timestamp()
_AMOUNT = r"(\d{1,20}(?:\.\d{1,20})?) ?(ms|[smhdw]) ?"


def parse_duration(duration: Json) -> float:
    """Seconds, from a number of seconds or text such as `0.5s` or `1h30m`."""
    if isinstance(duration, str) and re.fullmatch(f"(?:{_AMOUNT}){{1,6}}", duration):
        seconds = sum(float(amount) * UNIT_SECONDS[unit] for amount, unit in re.findall(_AMOUNT, duration))
    elif type(duration) in (int, float):
        seconds = duration
    else:
        raise ValueError(f"{duration!r:.60} is not a duration. Write a number and a unit, such as 30s, 5m, 2h or 1d.")
    if not 0 <= seconds <= LONGEST_SECONDS:
        raise ValueError(f"The duration {duration!r:.60} is out of range. Keep it between 0s and 100 years.")
    return float(seconds)


def parse_moment(text: Json) -> str:
    try:
        parsed = datetime.fromisoformat(text)
        return _iso(parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC))
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{text!r:.60} is not a date and time. Write it as 2027-01-04T09:00:00+01:00.") from None


def moment(epoch_seconds: float) -> str:
    return _iso(datetime.fromtimestamp(round(epoch_seconds, 3), UTC))


def epoch(at: str) -> float:
    return datetime.fromisoformat(at).timestamp()


def later(at: str, seconds: float) -> str:
    return moment(min(epoch(at) + seconds, LAST_MOMENT))


def _iso(utc: datetime) -> str:
    return utc.isoformat(timespec="milliseconds")[:-6] + "Z"
