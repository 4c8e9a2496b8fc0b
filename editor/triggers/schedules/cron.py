"""When a schedule fires. Every moment here is in UTC, since local ones repeat when the clocks go back."""

from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import takewhile
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError

_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)
_HOW = 'Write five fields (minute, hour, day, month, weekday), such as "0 9 * * MON-FRI"'


def checked_cron(text: str) -> str:
    cron = _NICKNAMES.get(text.strip().lower(), " ".join(text.split()))
    if len(cron.split()) != 5:
        raise ValueError(f'"{text}" has {len(cron.split())} fields. {_HOW}')
    try:
        next(CronSim(cron, _ANY_DAY))
    except (CronSimError, TypeError, AssertionError) as error:  # It trips over some mixtures of L, # and /.
        raise ValueError(f'{error if isinstance(error, CronSimError) else "Bad field"} in "{text}". {_HOW}') from None
    except StopIteration:
        raise ValueError(f'"{text}" never fires. Check its day, month and weekday') from None
    return cron


def checked_zone(text: str) -> str:
    if zone := _zones().get(text.strip().lower()):
        return zone
    raise ValueError(f'"{text}" is not a time zone. Use a name such as Europe/Berlin or UTC')


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() - {"localtime"}}


def in_words(cron: str) -> str:
    return CronSim(cron, _ANY_DAY).explain()


def firings(cron: str, zone: str, after: datetime) -> Iterator[datetime]:
    minute, hour, *days = cron.split()
    # cronsim fires in both passes of a repeated hour only if the field starts with a star, and `0-23` means the same.
    if len(CronSim(cron, _ANY_DAY).hours) == 24:
        hour = "*"
    moments = CronSim(" ".join([minute, hour, *days]), after.astimezone(ZoneInfo(zone)))
    # Started in the second pass of a repeated hour, it first gives times from the first.
    return (moment for local in moments if (moment := local.astimezone(UTC)) > after)


def latest_firing(cron: str, zone: str, since: datetime, now: datetime) -> datetime:
    """`since` is itself a firing. Looks at the recent past first, so that a long outage costs little."""
    for start in (now - timedelta(hours=1), now - timedelta(days=32), since):
        if found := deque(takewhile(lambda moment: moment <= now, firings(cron, zone, max(start, since))), maxlen=1):
            return found[0]
    return since
