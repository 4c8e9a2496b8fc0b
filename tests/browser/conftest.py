from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.pages import sign_in
from tests.support.cluster import Cluster
from tests.support.services import chromium

PATIENCE_MS = 30_000


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running on this thread, so it must be gone before another module's async tests."""
    assert (Path(__file__).parents[2] / "static/dist/app.js").exists(), "Build the UI first: npm ci && npm run build"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def expected_errors():
    """A test adds the text of each console error that it provokes on purpose. Any other fails it."""
    return []


@pytest.fixture
def open_page(browser, expected_errors):
    contexts, errors = [], []

    def open_page(cluster, **options):
        defaults = {"viewport": {"width": 1440, "height": 900}, "reduced_motion": "reduce"}
        context = browser.new_context(base_url=cluster.url, **defaults | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("request", lambda sent: cluster.url in sent.url or errors.append(f"Fetched {sent.url}"))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert [error for error in errors if not any(text in error for text in expected_errors)] == []


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Shared, so each test works on workflows of its own."""
    environment = {"FLOWYARD_ALLOWED_NETWORKS": "127.0.0.0/8"}
    with Cluster("embedded", tmp_path_factory.mktemp("cluster"), environment) as cluster:
        cluster.api()
        yield cluster


@pytest.fixture(scope="session")
def sessions():
    return {}


@pytest.fixture(scope="module")
def session(browser, cluster, sessions):
    """One sign-in for each server, so a test that signs out must first sign in by itself."""
    if cluster not in sessions:
        with browser.new_context(base_url=cluster.url) as context:
            sign_in(context.new_page())
            sessions[cluster] = context.storage_state()
    return sessions[cluster]


@pytest.fixture
def page(cluster, open_page, session):
    return open_page(cluster, storage_state=session)
