"""The toolset of every stored fixture. Their deployments approved these schemas, so the schemas cannot change."""

import os
import threading
from pathlib import Path

from pydantic import BaseModel

from providers import tool

LEDGER = "ledger"


class Note(BaseModel):
    note: str


@tool
def write(given: Note) -> Note:
    is_making = "MAKING_THE_FIXTURE" in os.environ
    if is_making and given.note == "flaky":
        raise RuntimeError("Not today.")
    with Path(LEDGER).open("a") as ledger:
        ledger.write(f"{given.note}\n")
    if is_making and given.note == "hangs":
        threading.Event().wait()
    return given


@tool
def risky(given: Note) -> Note:
    return write(given)


registry = [write, risky]
