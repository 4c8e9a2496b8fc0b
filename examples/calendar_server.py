"""A small MCP server that keeps a calendar in an .ics file.

    python calendar_server.py              # over stdio
    python calendar_server.py --http 8765  # at http://127.0.0.1:8765/mcp

The file is CALENDAR_FILE, or calendar.ics in the working folder. Times are local, with no time zone.
"""

import argparse
import datetime as dt
import os
from pathlib import Path
from typing import Annotated
from uuid import NAMESPACE_URL, uuid4, uuid5

import recurring_ical_events
from filelock import FileLock
from icalendar import Calendar, Event, vCalAddress
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, ConfigDict, Field

FILE = Path(os.environ.get("CALENDAR_FILE") or "calendar.ics").expanduser().resolve()
OPENS, CLOSES = "09:00", "17:00"
ONE_DAY = dt.timedelta(days=1)

server = MCPServer("calendar", log_level="WARNING")


class Closed(BaseModel):
    """A schema that lists all of its keys lets Flowyard's checker catch a misspelt one."""

    model_config = ConfigDict(extra="forbid")


class Busy(Closed):
    start: str = Field(description="HH:MM")
    end: str = Field(description="HH:MM, or 24:00 if it goes on past this day")


class Day(Closed):
    date: str
    opens: str
    closes: str
    busy: list[Busy]


class Availability(Closed):
    days: list[Day]


class Created(Closed):
    uid: str
    title: str
    start: str
    end: str
    file: str


@server.tool()
def get_availability(
    date: Annotated[dt.date, Field(description="The first day, as YYYY-MM-DD.")],
    days: Annotated[int, Field(ge=1, le=62, description="How many days to cover.")] = 1,
) -> Availability:
    """Give the working hours and the busy times of one or more days."""
    events = recurring_ical_events.of(read_calendar())
    return Availability(days=[describe_day(events, date + offset * ONE_DAY) for offset in range(days)])


@server.tool()
def create_event(
    title: Annotated[str, Field(min_length=1)],
    start: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d$", description="As YYYY-MM-DDTHH:MM.")],
    minutes: Annotated[int, Field(ge=1, le=24 * 60)],
    attendees: Annotated[list[str], Field(description="Mail addresses or names.")],
    context: Context,
    description: str = "",
) -> Created:
    """Add an event to the calendar."""
    begins = parse_start(start)
    ends = begins + dt.timedelta(minutes=minutes)
    uid = uid_for(context)
    event = Event.new(uid=uid, summary=title, start=begins, end=ends, description=description or None)
    for attendee in attendees:
        event.add("attendee", as_attendee(attendee))
    save(event)
    return Created(uid=uid, title=title, start=start, end=ends.isoformat(timespec="minutes"), file=str(FILE))


def describe_day(events: recurring_ical_events.CalendarQuery, date: dt.date) -> Day:
    midnight = local(date)
    nearby = events.between(midnight - ONE_DAY, midnight + 2 * ONE_DAY)  # Other time zones' days overlap ours.
    spans = sorted((local(event.start), local(event.end)) for event in nearby if takes_time(event))
    busy = [
        Busy(start=f"{max(start, midnight):%H:%M}", end=f"{end:%H:%M}" if end.date() == date else "24:00")
        for start, end in spans
        if start < midnight + ONE_DAY and end > midnight
    ]
    return Day(date=date.isoformat(), opens=OPENS, closes=CLOSES, busy=busy)


def takes_time(event: Event) -> bool:
    return str(event.get("status")).upper() != "CANCELLED" and str(event.get("transp")).upper() != "TRANSPARENT"


def local(moment: dt.date) -> dt.datetime:
    if not isinstance(moment, dt.datetime):
        return dt.datetime.combine(moment, dt.time())
    return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment


def parse_start(start: str) -> dt.datetime:
    try:
        return dt.datetime.fromisoformat(start)
    except ValueError as error:
        raise ToolError(f"{start} is not a time that exists: {error}.") from None


def uid_for(context: Context) -> str:
    """A repeated call carries the same idempotency key, and so names the same event."""
    key = (context.request_context.meta or {}).get("flowyard/idempotencyKey")
    return str(uuid5(NAMESPACE_URL, str(key)) if key else uuid4())


def as_attendee(text: str) -> vCalAddress:
    text = " ".join(text.split())
    if "@" in text and " " not in text:
        return vCalAddress(f"mailto:{text}")
    return vCalAddress("invalid:nomail", params={"CN": text})  # What calendar programs write for a bare name.


def read_calendar() -> Calendar:
    if not FILE.exists() or not (content := FILE.read_bytes().strip()):
        return Calendar.new(prodid="-//Flowyard//Example calendar//EN")
    try:
        return Calendar.from_ical(content)
    except ValueError as error:
        raise ToolError(f"{FILE} is not a calendar that can be read: {error}") from None


def save(event: Event) -> None:
    """The lock keeps servers from losing each other's events, and the rename keeps readers from seeing half a file."""
    FILE.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{FILE}.lock"):
        calendar = read_calendar()
        calendar.subcomponents = [part for part in calendar.subcomponents if part.get("uid") != event.uid] + [event]
        draft = FILE.with_name(f"{FILE.name}.new")
        with draft.open("wb") as out:
            out.write(calendar.to_ical())
            out.flush()
            os.fsync(out.fileno())
        draft.replace(FILE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="An MCP server for a calendar in an .ics file.")
    parser.add_argument("--http", type=int, metavar="PORT", help="serve Streamable HTTP on 127.0.0.1, not stdio")
    if port := parser.parse_args().http:
        server.run("streamable-http", host="127.0.0.1", port=port)
    else:
        server.run()
