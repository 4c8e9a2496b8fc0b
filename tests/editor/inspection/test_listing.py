from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from editor.accounts.authentication import actor_for_token
from editor.inspection.listing import list_runs
from editor.inspection.shapes import RunFilterIn
from editor.runs.storage.words import MOST_CHARACTERS, words_of
from tests.support.documents import refusal

pytestmark = pytest.mark.django_db(transaction=True)


def listed(api, **wanted):
    return [run["id"] for run in api.get(f"/runs?{urlencode(wanted)}").json()["items"]]


def test_filters_narrow_the_list_together(api, stored_run):
    old, refunded, declined = (
        str(stored_run(ago=timedelta(days=days), outcome=outcome).id)
        for days, outcome in ((3, "refunded"), (1, "refunded"), (0, "declined"))
    )
    two_days_ago = (timezone.now() - timedelta(days=2)).isoformat()

    assert listed(api, deployment="shop", workflow="shop", status="completed") == [declined, refunded, old]
    assert listed(api, outcome="refunded") == [refunded, old]
    assert listed(api, outcome="refunded", since=two_days_ago) == [refunded]
    assert listed(api, until=two_days_ago) == [old]
    assert listed(api, since="0001-01-01T00:00:00+14:00", until="9999-12-31T23:59:59-12:00") == listed(api)


def test_a_run_is_found_by_its_id_or_the_start_of_it(api, stored_run):
    run, _ = str(stored_run().id), stored_run()

    assert listed(api, q=run) == listed(api, q=run[:8].upper()) == [run]


def test_wildcards_in_a_search_are_only_text(api, stored_run):
    run, _ = stored_run(search_text="50% off"), stored_run(search_text="500 off")

    assert listed(api, q="50%") == [str(run.id)]
    assert listed(api, q="5_0") == []


@pytest.mark.parametrize("query", ["status=lost", "since=yesterday", "since=2027-01-04T09:00:00", "outcome=%00"])
def test_a_bad_filter_is_refused(api, query):
    assert refusal(api.get(f"/runs?{query}")) == (422, "invalid-request")


def test_another_workspace_sees_neither_the_runs_nor_what_is_in_them(outsider, stored_run):
    run = stored_run().id
    paths = [f"/runs/{run}/{part}?at=1" for part in ("state", "changes", "prompt", "children")]

    assert listed(outsider) == []
    assert {outsider.get(path).status_code for path in [*paths, "/deployments/shop/dashboard"]} == {404}


@pytest.mark.parametrize(
    ("status", "index"),
    [(None, "runs_by_time"), ("failed", "unusual_runs"), ("waiting", "unusual_runs"), ("running", "runs_with_owner")],
)
def test_a_page_is_one_query_that_goes_by_an_index(api, stored_run, status, index):
    for _ in range(60):
        stored_run(status or "completed", owner="a worker")
    actor = actor_for_token(api.token)

    with CaptureQueriesContext(connection) as queries:
        page = list_runs(actor, RunFilterIn(status=status), None)

    (query,) = queries
    assert (len(page.items), len(list_runs(actor, RunFilterIn(status=status), page.next).items)) == (50, 10)
    assert index in str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {query['sql']}").fetchall())


def test_a_runs_words_are_bounded_and_fit_any_database():
    given = {"note": "Zo\N{LATIN SMALL LETTER E WITH DIAERESIS}\0 \ud800", "rows": [{"n": n} for n in range(10**5)]}
    started = {"type": "run.started", "input": given, "context": {"key": "hidden"}}

    words = words_of([started, {"type": "run.failed", "error": {"code": "tool", "message": "x" * 10**6}}])

    assert words.startswith("zoe 0 1 2")
    assert "tool xxx" in words
    assert "hidden" not in words
    assert len(words) <= 2 * MOST_CHARACTERS + 2
