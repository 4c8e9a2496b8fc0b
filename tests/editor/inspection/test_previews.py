from django.db import connection
from django.test.utils import CaptureQueriesContext

from editor.accounts.authentication import actor_for_token
from editor.inspection.listing import list_runs
from editor.inspection.shapes import RunFilterIn


def test_a_list_of_runs_loads_neither_their_inputs_nor_their_outputs(api, stored_run):
    stored_run(output="x" * 1_000_000)
    actor = actor_for_token(api.token)

    with CaptureQueriesContext(connection) as queries:
        (listed,) = list_runs(actor, RunFilterIn(), None).items

    assert len(listed.model_dump_json()) < 1000
    assert [column for column in ('"setup"', '"output"') for query in queries if column in query["sql"]] == []
