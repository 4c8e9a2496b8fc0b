"""A line on the terminal for each step, as it happens."""

import json

from editor.cli.local.terminal import errors, line
from runtime.engine.state import Event
from runtime.language.wording import excerpt


def show_progress(event: Event) -> None:
    match event["type"]:
        case "step.finished":
            route = f" → {event['route']}" if event["route"] not in (None, "next") else ""
            pinned = " (pinned)" if event.get("pinned") else ""
            mark, note = ("✓", "green"), f"{route}{pinned}  {excerpt(json.dumps(event['output'], ensure_ascii=False))}"
        case "step.failed":
            mark, note = ("✗", "red"), f"  {event['error']['code']}: {event['error']['message']}"
        case "step.retrying":
            mark, note = ("↻", "yellow"), f"  {event['error']['message']} Trying again at {event['due']}."
        case "call.started" if event["kind"] != "code":
            mark, note = ("…", "blue"), f"  calling {event.get('tool') or event.get('url') or 'the model'}"
        case "request.opened":
            mark, note = ("?", "yellow"), f"  {event['request']['title']}"
        case "timer.set":
            mark, note = ("…", "blue"), f"  waiting until {event['due']}"
        case "signal.awaited":
            mark, note = ("…", "blue"), f'  waiting for the signal "{event["name"]}"'
        case _:
            return
    errors.print(line(mark, f" {event['node']}", (note, "dim")))
