"""Times GET /search over 1,000 workflows and 2,000 tools: python -m benchmarks.search [--meaning]"""

import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

WORKFLOWS, TOOLS, REPEATS = 1000, 2000, 20
VERBS = ["create", "list", "refund", "review", "send", "archive", "import", "score", "cancel", "summarize"]
NOUNS = ["order", "invoice", "ticket", "meeting", "lead", "report", "parcel", "contract", "payment", "defect"]
QUERIES = ["refund", "re", "send invoice 17", "how do I cancel an order and tell the customer", "bug triage"]


def fill(workspace: int) -> None:
    from editor.connections.catalogue import store_tools
    from editor.connections.services import apply_config
    from editor.workflows.services import add_workflow
    from providers.config.entries import Config
    from providers.tools.source import ListedTool
    from tests.support.documents import document

    chance = random.Random(1)

    def phrase() -> str:
        return f"{chance.choice(VERBS)} {chance.choice(NOUNS)}"

    def about() -> str:
        return f"Use this to {phrase()} for a customer, then {phrase()} and {phrase()} unless a person objects."

    for n in range(WORKFLOWS):
        nodes = [{"id": f"step{step}", "type": "set", "label": phrase()} for step in range(10)]
        add_workflow(workspace, document(f"flow-{n}", *nodes, title=f"{phrase()} {n}", description=about()))
    toolset = {"provider": {"type": "python", "module": "unused", "reload": False}}
    apply_config(workspace, Config.model_validate({"toolsets": {"shop": toolset}}))
    tools = [ListedTool(f"shop/{phrase()} {n}".replace(" ", "_"), about()) for n in range(TOOLS)]
    store_tools(workspace, "shop", tools)


def report(what: str, search: Callable[[], Any], repeats: int) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    times, cpu = [], time.thread_time()
    with CaptureQueriesContext(connection) as queries:
        for _ in range(repeats):
            started = time.perf_counter()
            found = search()
            times.append(time.perf_counter() - started)
    figures = f"{statistics.median(times) * 1000:6.1f} ms, {(time.thread_time() - cpu) / repeats * 1000:6.1f} ms of CPU"
    print(f"{what:50} {figures}, {len(queries) // repeats} queries, {found['total']} found")


def measure() -> None:
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0, skip_checks=True)
    from editor.accounts.services import default_workspace
    from tests.support.api import Api

    fill(default_workspace().pk)
    api = Api.for_new_user(default_workspace(), "reader", "viewer")
    api.get("/me")

    def search(query: str) -> Any:
        return api.get(f"/search?q={query}").json()

    started = time.perf_counter()
    report("The first search of a process", lambda: search("refund"), 1)
    while (meaning := search("refund")["meaning"]) == "preparing":
        time.sleep(1)
    print(f"Meaning is {meaning} after {time.perf_counter() - started:.0f} s")
    for query in QUERIES:
        report(query, lambda query=query: search(query), REPEATS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"FLOWYARD_DATA": scratch, "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ |= {"DJANGO_SETTINGS_MODULE": "editor.settings", "FLOWYARD_ALLOWED_HOSTS": "testserver"}
        os.environ["FLOWYARD_EMBEDDINGS"] = "" if "--meaning" in sys.argv else "off"
        measure()
