import pytest

from runtime.language.yaml_text import parse_yaml
from tests.support.documents import child, create, document, edit, publish, put, refusal, using
from tests.support.playbooks import EXAMPLE, playbook, retrying, text


def test_a_playbook_is_listed_beside_workflows_or_apart(api):
    create(api, retrying())
    create(api, document("flow"))

    def listed(query):
        return [(item["name"], item["kind"], item["nodeCount"]) for item in api.get(query).json()["items"]]

    assert listed("/workflows") == [("flow", "workflow", 1), ("guide", "playbook", 3)]
    assert listed("/workflows?kind=playbook") == [("guide", "playbook", 3)]


def test_an_export_is_in_one_order_and_reads_back_the_same(api):
    example = parse_yaml(EXAMPLE.read_bytes()).data
    create(api, dict(reversed(example.items())) | {"steps": [dict(reversed(s.items())) for s in example["steps"]]})

    source = api.get("/workflows/fix-reported-defect/source").text

    assert parse_yaml(source).data == example
    assert source.startswith("kind: playbook\nname: fix-reported-defect\n")
    assert "  - id: run-tests\n    type: code\n    label: Run the tests\n    language: bash\n    content: |\n" in source


def test_a_draft_with_an_error_saves_but_is_not_published(api):
    draft = create(api, playbook(text("a", next="b")))

    assert [problem["code"] for problem in draft["problems"]] == ["unknown-node"]
    assert refusal(api.post("/workflows/guide/versions")) == (422, "invalid-workflow")


def test_versions_are_compared_by_step_and_can_be_restored(api):
    publish(api, playbook(text("a"), text("c")))
    edit(api, "guide", put("/steps/1", text("b")), put("/steps/0/content", "Other."))

    found = api.get("/workflows/guide/diff?before=1").json()

    assert [(each["id"], each["change"]) for each in found["nodes"]] == [("a", "changed"), ("b", "added")]
    assert {"from": "a", "route": "next", "to": "c", "change": "removed"} in found["connections"]
    assert found["fields"] == []
    api.post("/workflows/guide/versions/1/restore")
    assert api.get("/workflows/guide/draft").json()["document"] == playbook(text("a"), text("c"))


def test_a_forgotten_kind_can_be_added_but_a_published_one_stays(api):
    create(api, {"name": "guide", "steps": [text("a")]})
    assert edit(api, "guide", put("/kind", "playbook")).json()["problems"] == []
    api.post("/workflows/guide/versions")

    assert refusal(edit(api, "guide", put("", document("guide")))) == (422, "kind-fixed")


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PUT", "/deployments/guide", {"workflow": "guide", "version": 1}),
        ("POST", "/workflows/guide/tests", {"source": "cases: [{name: one}]"}),
        ("POST", "/workflows/guide/tests/results", None),
    ],
)
def test_a_playbook_is_neither_deployed_nor_tested(api, method, path, body):
    publish(api, retrying())
    assert refusal(api.send(method, path, body)) == (409, "is-playbook")


@pytest.mark.parametrize("parent", [document("parent", child("guide")), using("parent", "workflow/guide")])
def test_a_workflow_cannot_call_a_playbook(api, parent):
    publish(api, retrying())

    assert [(each["severity"], each["code"]) for each in create(api, parent)["problems"]] == [("error", "is-playbook")]
    assert refusal(api.post("/workflows/parent/versions")) == (422, "invalid-workflow")
