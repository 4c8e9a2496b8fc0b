import asyncio
import shutil
from pathlib import Path

import pytest
from icalendar import Calendar

from providers.config.files import load_config
from tests.providers.helpers import caller, failure, http_process, output_of, outside
from tests.support.web_server import free_port

EXAMPLES = Path(__file__).parents[2] / "examples"
MEETING = {"title": "Plan; Q1", "start": "2027-01-04T10:00", "minutes": 30, "attendees": ["sales@example.com", "Legal"]}
EXPORTED = """\ufeffBEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:weekly
DTSTART:20261228T090000
DURATION:PT15M
RRULE:FREQ=WEEKLY
END:VEVENT
BEGIN:VEVENT
UID:overnight
DTSTART:20270104T220000
DTEND:20270105T013000
END:VEVENT
BEGIN:VEVENT
UID:birthday
DTSTART;VALUE=DATE:20270104
TRANSP:TRANSPARENT
END:VEVENT
BEGIN:VEVENT
UID:holiday
DTSTART;VALUE=DATE:20270106
END:VEVENT
END:VCALENDAR
"""


@pytest.fixture
def tools(connect, tmp_path):
    for name in ("calendar_server.py", "toolsets.yaml"):
        shutil.copy(EXAMPLES / name, tmp_path)
    return outside(connect(toolsets=load_config(tmp_path).toolsets)).tools


def events_in(folder):
    return Calendar.from_ical((folder / "calendar.ics").read_bytes()).events


async def test_an_event_lands_in_the_file_once_and_makes_its_time_busy(tools, tmp_path):
    read, write = await tools.describe("calendar/get_availability"), await tools.describe("calendar/create_event")
    assert (read.policy, read.effect, write.policy, write.effect) == ("allow", "read", "ask", "write")
    assert list(write.output_schema["properties"]) == ["uid", "title", "start", "end", "file"]

    for _ in range(2):
        created = (await tools.call("calendar/create_event", MEETING, caller("key-1"))).output

    (event,) = events_in(tmp_path)
    assert (created["uid"], created["end"], created["file"]) == (
        event.uid,
        "2027-01-04T10:30",
        str(tmp_path / "calendar.ics"),
    )
    assert (event.summary, event.start.tzinfo, len(event.attendees)) == ("Plan; Q1", None, 2)
    assert await output_of(tools, "calendar/get_availability", date="2027-01-04") == {
        "days": [
            {"date": "2027-01-04", "opens": "09:00", "closes": "17:00", "busy": [{"start": "10:00", "end": "10:30"}]}
        ]
    }


async def test_an_exported_calendar_is_understood_and_a_broken_one_left_alone(tools, tmp_path):
    file = tmp_path / "calendar.ics"
    file.write_text(EXPORTED, encoding="utf-8")
    days = (await output_of(tools, "calendar/get_availability", date="2027-01-04", days=4))["days"]
    busy = [[f"{span['start']}-{span['end']}" for span in day["busy"]] for day in days]
    assert busy == [["09:00-09:15", "22:00-24:00"], ["00:00-01:30"], ["00:00-24:00"], []]

    impossible = output_of(tools, "calendar/create_event", **MEETING | {"start": "2027-02-30T10:00"})
    assert "not a time that exists" in (await failure(impossible)).message

    file.write_text("My notes")
    assert "not a calendar" in (await failure(output_of(tools, "calendar/create_event", **MEETING))).message
    assert file.read_text() == "My notes"


async def test_a_stdio_and_an_http_server_share_a_file_without_losing_events(tools, connect, tmp_path):
    port = free_port()
    provider = {"type": "mcp-streamable-http", "endpointUrl": f"http://127.0.0.1:{port}/mcp"}
    over_http = outside(connect(toolsets={"calendar": {"provider": provider}})).tools

    async with http_process("calendar_server.py", port, cwd=tmp_path):
        await tools.describe("calendar/create_event")
        await asyncio.gather(*(output_of(way, "calendar/create_event", **MEETING) for way in [tools, over_http] * 8))

    assert len(events_in(tmp_path)) == 16
