"""Calling a tool by hand."""

import pytest

from editor.connections.models import Toolset
from tests.support.documents import refusal

WRITE = {"tool": "ops/write", "arguments": {"text": "hi"}, "confirm": True}
ALLOW = {"policies": {"write": "allow"}}


@pytest.mark.parametrize(
    ("rules", "role", "is_agent", "change", "expected"),
    [
        ({"policies": {"write": "deny"}}, "admin", False, {}, (403, "denied")),
        ({}, "admin", True, {}, (403, "agent-token")),
        ({"approvers": ["deployer"]}, "editor", False, {}, (403, "forbidden")),
        ({"approvers": ["editor"], "toolApprovers": {"write": ["ann"]}}, "editor", False, {}, (403, "forbidden")),
        (ALLOW, "approver", False, {}, (403, "forbidden")),
        (ALLOW, "editor", False, {"confirm": False}, (409, "unconfirmed")),
        (ALLOW, "editor", False, {"arguments": {"text": 1}}, (422, "invalid-input")),
        (ALLOW, "editor", False, {"context": {"user": "boss"}}, (422, "invalid-context")),
        (ALLOW | {"enabled": False}, "editor", False, {}, (404, "not-found")),
    ],
)
def test_a_call_that_a_run_could_not_make_is_refused(ops, api_as, tmp_path, rules, role, is_agent, change, expected):
    ops(**rules)

    assert refusal(api_as(role, is_agent=is_agent).post("/tool-calls", WRITE | change)) == expected
    assert not (tmp_path / "written").exists()


@pytest.mark.parametrize(
    ("rules", "is_agent", "confirm"), [({}, False, True), (ALLOW | {"reads": ["write"]}, True, False)]
)
def test_a_call_is_made_in_the_callers_name_and_recorded(ops, api_as, operator, outsider, rules, is_agent, confirm):
    ops(**rules)

    output = api_as("editor", is_agent=is_agent).post("/tool-calls", WRITE | {"confirm": confirm}).json()["output"]

    assert output == ("editor-agent" if is_agent else "editor-user")
    assert (
        "Called ops/write by hand"
        in operator.get(f"/admin/connections/toolset/{Toolset.objects.get().pk}/history/").text
    )
    assert outsider.post("/tool-calls", WRITE).status_code == 404


def test_a_lost_write_says_so_and_only_editors_see_the_last_error(ops, api, api_as):
    ops()

    failed = api.post("/tool-calls", WRITE | {"tool": "ops/lose"}).json()

    assert (failed["inDoubt"], "may have taken effect" in failed["detail"]) == (True, True)
    (seen,), (hidden,) = (each.get("/status").json()["toolsets"] for each in (api, api_as("viewer")))
    assert (seen["state"], seen["error"], hidden["error"]) == ("failing", "The line went dead.", None)


def test_the_admin_page_needs_a_confirmation_and_escapes_what_comes_back(ops, operator, tmp_path):
    ops()
    operator.get("/admin/connections/toolset/")
    page = "/admin/connections/toolset/tools/ops/call/?tool=write"

    assert "This is not JSON" in operator.post(page, {"arguments": "{"}).text
    assert "Confirm to call it" in operator.post(page, {"arguments": '{"text": "a"}'}).text
    assert not (tmp_path / "written").exists()
    assert "<script>a" not in operator.post(page, {"arguments": '{"text": "<script>a"}', "confirm": "on"}).text
    assert (tmp_path / "written").read_text() == "<script>a"
