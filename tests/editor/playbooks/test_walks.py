import pytest

from editor.runs import recovery
from editor.runs.models import Run
from editor.runs.storage.reading import read_events
from tests.support.documents import create, document, edit, publish, put, refusal
from tests.support.playbooks import code, playbook, retrying, text


class Walk:
    def __init__(self, api, **body):
        self.api = api
        self.first = api.post("/playbooks/guide/walks", body).json()
        self.path = f"/walks/{self.first['id']}"

    def report(self, turn, **body):
        return self.api.post(f"{self.path}/reports", {"turn": turn, **body})

    @property
    def events(self):
        return read_events(self.first["id"].replace("-", ""))


@pytest.fixture
def walk(api):
    create(api, retrying())
    return Walk(api, input={"ticket": 7})


def test_a_walk_hands_out_each_step_and_records_each_result_and_branch(walk):
    reports = [{"result": "red"}, {"branch": False}, {"result": "green"}, {"branch": True}, {"result": {"pr": 12}}]

    *later, last = (walk.report(turn, **report).json() for turn, report in enumerate(reports, start=1))

    assert [each["step"]["id"] for each in [walk.first, *later]] == ["try", "works", "try", "works", "ship"]
    assert (last["status"], last["turn"], last["step"], last["output"]) == ("completed", 5, None, {"pr": 12})
    finished = [(each["route"], each["output"]) for each in walk.events if each["type"] == "step.finished"]
    assert finished == [("next", "red"), ("false", None), ("next", "green"), ("true", None), ("next", {"pr": 12})]
    assert [each["seq"] for each in walk.events] == list(range(1, 18))
    assert walk.events[0]["input"] == {"ticket": 7}


def test_code_is_handed_over_and_never_executed(api, tmp_path):
    source = f"open({str(tmp_path / 'ran')!r}, 'w')  # {{{{ 1 + 1 }}}}"
    create(api, playbook(code("a", source, language="python")))
    walk = Walk(api)

    assert walk.first["step"]["content"] == source
    assert walk.report(1).json()["status"] == "completed"
    assert list(tmp_path.iterdir()) == []


def test_a_repeated_report_changes_nothing_even_when_its_step_has_come_round_again(walk):
    walk.report(1, result={"a": 1, "b": 2})
    now = walk.report(2, branch=False).json()

    assert walk.report(1, result={"b": 2, "a": 1}).json() == now
    assert len(walk.events) == 9


@pytest.mark.parametrize(
    ("turn", "body", "expected"),
    [
        (1, {"result": "other"}, (409, "already-reported")),
        (1, {"result": "first", "error": "No."}, (409, "already-reported")),
        (3, {}, (409, "wrong-turn")),
        (2, {}, (422, "invalid-report")),
        (2, {"branch": True, "result": "x" * 200_001}, (413, "too-large")),
    ],
)
def test_a_report_that_does_not_fit_is_refused_and_changes_nothing(api, walk, turn, body, expected):
    now = walk.report(1, result="first").json()

    assert refusal(walk.report(turn, **body)) == expected
    assert api.get(walk.path).json() == now


def test_only_a_conditional_takes_a_branch(walk):
    assert refusal(walk.report(1, branch=True)) == (422, "invalid-report")


def test_giving_up_fails_the_walk(walk):
    failed = walk.report(1, error="No compiler \0 here.").json()

    assert (failed["status"], failed["error"]) == ("failed", {"code": "gave-up", "message": "No compiler \0 here."})
    assert walk.report(1, error="No compiler \0 here.").json() == failed
    assert refusal(walk.report(1)) == (409, "run-ended")


def test_a_walk_keeps_the_steps_that_it_began_with(api, walk):
    edit(api, "guide", put("/steps", [text("other")]))
    api.delete("/workflows/guide")

    assert walk.report(1).json()["step"]["id"] == "works"


def test_the_latest_version_is_walked_unless_another_is_named(api):
    publish(api, playbook(text("one")))
    edit(api, "guide", put("/steps/0/id", "two"))
    api.post("/workflows/guide/versions")
    edit(api, "guide", put("/steps/0/id", "draft"))

    firsts = [Walk(api, version=version).first for version in (None, 1, "draft")]

    assert [(first["version"], first["step"]["id"]) for first in firsts] == [(2, "two"), (1, "one"), (None, "draft")]


def test_a_repeated_key_gives_its_walkers_first_walk(api, api_as):
    create(api, retrying())

    first, again, other = (
        each.send("POST", "/playbooks/guide/walks", {}, **{"Idempotency-Key": "k"})
        for each in (api, api, api_as("editor"))
    )

    assert (first.status_code, again.status_code, other.status_code) == (201, 200, 201)
    assert first.json() == again.json() != other.json()


def test_what_cannot_be_walked_says_why(api):
    create(api, document("flow"))
    create(api, playbook(name="empty"))
    create(api, retrying())
    api.patch("/workflows/guide", {"archived": True})

    refusals = [refusal(api.post(f"/playbooks/{name}/walks", {})) for name in ("flow", "empty", "guide", "none")]

    assert refusals == [(409, "not-a-playbook"), (422, "invalid-workflow"), (409, "archived"), (404, "not-found")]


def test_others_may_watch_a_walk_but_only_its_walker_reports(walk, api_as, outsider):
    viewer, reports = api_as("viewer"), f"{walk.path}/reports"

    assert viewer.get(walk.path).json() == walk.first
    assert viewer.post("/playbooks/guide/walks", {}).status_code == 403
    assert api_as("editor").post(reports, {"turn": 1}).status_code == 403
    assert (outsider.get(walk.path).status_code, outsider.post(reports, {"turn": 1}).status_code) == (404, 404)


def test_recovery_and_the_scheduler_leave_a_walk_alone(walk):
    before = list(Run.objects.values())

    recovery.recover_at_start()
    recovery.sweep()

    assert list(Run.objects.values()) == before
