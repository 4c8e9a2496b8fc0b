from uuid import uuid4

from editor.accounts.authentication import actor_for_token
from editor.authoring import trials
from editor.runs import recovery
from editor.runs.models import Run
from editor.runs.shapes import StartIn
from editor.runs.storage import leases
from tests.support.documents import create, document


def test_a_renewed_lease_keeps_its_run_and_only_the_owner_can_renew_it(api):
    create(api, document("one"))
    renewed, lapsed = (trials.start_test(actor_for_token(api.token), "one", uuid4(), StartIn()).id for _ in range(2))
    Run.objects.update(status="running", owner="one", lease_until=0, wake_at=None)

    assert (leases.renew("one", [renewed.hex]), leases.renew("two", [lapsed.hex])) == ({renewed.hex}, set())
    recovery.Sweeper(lambda: 0)()

    assert dict(Run.objects.values_list("id", "owner")) == {renewed: "one", lapsed: None}
