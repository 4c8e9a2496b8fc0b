import asyncio
import getpass
import json
import sys
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from editor.cli.arguments import read_json
from editor.cli.local.attaching import Attached
from editor.cli.local.checking import Found, error_count, print_problems, problems_as_json, problems_in
from editor.cli.local.outside import connected, read_config
from editor.cli.local.progress import show_progress
from editor.cli.local.prompts import ask_on_terminal
from editor.cli.local.terminal import errors, line
from providers.config.entries import Config
from providers.tools.std import InProcessMemory
from runtime.engine.conversation import no_usage
from runtime.engine.engine import RunSetup
from runtime.engine.sending import Courier
from runtime.errors import StepError
from runtime.files import Family, read_source
from runtime.language.data import Json, JsonObject
from runtime.testing.memory import MemoryJournal, MemoryRun
from runtime.times import epoch

EXIT_CODES = {"completed": 0, "waiting": 3}


def run_file(file: Path, given: str, config: Path | None, *, attach: list[str], wait: float, as_json: bool) -> int:
    family, loaded = Family.of(read_source(file).require_workflow("run")), read_config(config)
    # Not `asyncio.run`: it puts off Ctrl-C until the next await, and a prompt has none.
    run = asyncio.new_event_loop().run_until_complete(
        _run(family, read_json("--input", given), Attached(attach), loaded, wait, as_json)
    )
    if run["error"]:
        errors.print(line((f"Failed with {run['error']['code']}: ", "bold red"), run["error"]["message"]))
    print(json.dumps(run, indent=2))
    return EXIT_CODES.get(run["status"], 1)


async def _run(family: Family, given: Json, files: Attached, config: Config, wait: float, is_quiet: bool) -> JsonObject:
    async with connected(config, files.read) as connections:
        found = await problems_in(family, config, connections)
        if error_count(found):
            print_problems(errors, found)
            return _refused("invalid-workflow", "The workflow has errors, so nothing ran.", found)
        plan = family.plan()
        try:
            given = plan.root.accept_input(files.added_to(given, plan.root.workflow.input_schema))
        except StepError as error:
            return _refused(error.code, error.message, [])
        setup = RunSetup(str(uuid4()), given, {"user": getpass.getuser()}, "cli")
        journal = MemoryJournal() if is_quiet else MemoryJournal(show_progress)
        run = MemoryRun(plan, setup, Courier(connections.outside(InProcessMemory())), journal=journal)
        with suppress(EOFError):
            await _see_through(run, wait)
        return run.as_json()


async def _see_through(run: MemoryRun, wait: float) -> None:
    await run.drive()
    while run.status == "waiting":
        if run.requests and sys.stdin.isatty():
            ask_on_terminal(run, run.requests[0])
        elif run.wake_at and (seconds := epoch(run.wake_at) - time.time()) <= wait:
            await asyncio.sleep(seconds)
        else:
            return
        await run.drive()


def _refused(code: str, message: str, found: Found) -> JsonObject:
    run = {"id": None, "status": "failed", "outcome": None, "output": None, "error": {"code": code, "message": message}}
    return run | {"usage": no_usage()} | ({"problems": problems_as_json(found)} if found else {})
