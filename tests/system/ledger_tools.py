"""A Python toolset that keeps its own record of what reached it."""

import json
import time
from pathlib import Path

from pydantic import BaseModel

from providers import tool


class Entry(BaseModel):
    ledger: str
    note: str
    hold: bool = False
    """Hang, after writing, until the file `LEDGER.release` appears."""


class Written(BaseModel):
    note: str


@tool
def write(entry: Entry, caller) -> Written:
    with Path(entry.ledger).open("a") as ledger:
        ledger.write(json.dumps({"note": entry.note, "key": caller.idempotency_key}) + "\n")
    while entry.hold and not Path(f"{entry.ledger}.release").exists():
        time.sleep(0.01)
    return Written(note=entry.note)


@tool
def risky(entry: Entry, caller) -> Written:
    return write(entry, caller)


registry = [write, risky]
