"""Flowyard's editor and n8n's, each signed in and able to make a chain of nodes."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext

from benchmarks.peers import n8n_workflows
from benchmarks.peers.n8n_server import n8n_server
from tests.browser.drawing import chain
from tests.browser.pages import create_workflow, sign_in
from tests.support.cluster import Cluster
from tests.support.services import shared_postgres

_FLOWYARD_SHOWN = """(count) => document.querySelectorAll(".react-flow__node").length === count
    && document.querySelectorAll(".link-line").length === count - 1
    && getComputedStyle(document.querySelector(".react-flow")).opacity === "1" """
_N8N_SHOWN = """(count) => document.querySelectorAll(".vue-flow__node:not([style*='hidden'])").length === count"""


@dataclass(frozen=True)
class Editor:
    name: str
    context: BrowserContext
    create_chain: Callable[[int, int], str]
    """From the numbers of nodes and of columns, to the address of its canvas."""
    all_shown: str
    cards: str
    pan_button: str


def _context(browser: Browser, url: str) -> BrowserContext:
    # Playwright polls with eval, which a content security policy refuses.
    return browser.new_context(base_url=url, viewport={"width": 1600, "height": 900}, bypass_csp=True)


def _flowyard_chain(cluster: Cluster, count: int, columns: int) -> str:
    ids = [f"n{number}" for number in range(count)]
    values = [0, *({"expr": f"nodes.{id}.output.n + 1"} for id in ids[:-1])]
    nodes = [{"id": id, "type": "set", "label": f"Add {n}", "input": {"n": values[n]}} for n, id in enumerate(ids)]
    layout = {id: [number % columns * 300, number // columns * 200] for number, id in enumerate(ids)}
    return create_workflow(cluster, f"chain-{count}", nodes, chain(*ids), layout=layout)


@contextmanager
def flowyard_editor(browser: Browser) -> Iterator[Editor]:
    with tempfile.TemporaryDirectory() as folder, Cluster("embedded", folder) as cluster:
        cluster.api()
        with _context(browser, cluster.url) as context:
            sign_in(context.new_page())
            create = partial(_flowyard_chain, cluster)
            yield Editor("Flowyard", context, create, _FLOWYARD_SHOWN, ".react-flow__node", "left")


@contextmanager
def n8n_editor(browser: Browser, program: Path) -> Iterator[Editor]:
    def create(count: int, columns: int) -> str:
        return f"/workflow/{n8n.post('workflows', n8n_workflows.chain(count - 1, columns).document())['id']}"

    with n8n_server(program, shared_postgres().new_database(), {}) as n8n, _context(browser, n8n.url) as context:
        assert context.request.post("/rest/login", data=n8n.login).ok
        yield Editor("n8n", context, create, _N8N_SHOWN, ".vue-flow__node", "middle")
