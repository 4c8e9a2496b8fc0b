import pytest

from editor.assets import EXAMPLES_DIR
from editor.connections.listing import refresh_tool_lists
from editor.connections.models import Toolset
from tests.support.documents import create, document

CALENDAR = {"type": "mcp-stdio", "command": "python", "args": [str(EXAMPLES_DIR / "calendar_server.py")]}
BROKEN = {"type": "mcp-stdio", "command": "no-such-program"}


def tools(api):
    return {tool["name"]: tool for tool in api.get("/tools").json()["items"]}


@pytest.fixture
def calendar(configure, workspace, tmp_path):
    configure(toolsets={"calendar": {"provider": {**CALENDAR, "cwd": str(tmp_path)}, "reads": ["get_availability"]}})
    assert refresh_tool_lists(workspace.pk, ["calendar"]) == {}


def test_std_is_there_without_configuration_and_can_be_governed(api, configure):
    assert (tools(api)["std/memory_get"]["policy"], tools(api)["std/send_mail"]["policy"]) == ("allow", "ask")

    configure(toolsets={"std": {"policies": {"send_mail": "deny"}}})

    assert tools(api)["std/send_mail"]["policy"] == "deny"


def test_a_list_outlasts_its_server_and_follows_the_policies_of_today(api, outsider, calendar, configure, workspace):
    assert tools(api)["calendar/get_availability"]["effect"] == "read"
    assert "calendar/get_availability" not in tools(outsider)

    configure(toolsets={"calendar": {"provider": BROKEN, "policies": {"get_availability": "deny"}}})

    assert "no-such-program" in refresh_tool_lists(workspace.pk, ["calendar"])["calendar"]
    found = tools(api)["calendar/get_availability"]
    assert (found["policy"], found["effect"]) == ("deny", "write")

    configure(toolsets={"calendar": {"provider": BROKEN, "enabled": False}})
    assert "calendar/get_availability" not in tools(api)


def test_the_checker_knows_stored_schemas(api, calendar):
    read = {
        "id": "read",
        "type": "tool-call",
        "input": {"tool": "calendar/get_availability", "arguments": {"expr": "input"}},
    }
    use = {"id": "use", "type": "set", "input": {"expr": "nodes.read.output.no_such_key"}}

    draft = create(api, document("one", read, use, permissions={"tools": [{"tool": "calendar/get_availability"}]}))

    assert "unknown-path" in [problem["code"] for problem in draft["problems"]]


def test_saving_in_the_admin_lists_the_tools_or_says_why_not(transactional_db, operator, tmp_path):
    form = {"enabled": "on", "type": "mcp-stdio", "cwd": tmp_path, "args": CALENDAR["args"][0]}

    broken = operator.post(
        "/admin/connections/toolset/add/", {**form, "name": "calendar", "command": "nope"}, follow=True
    )
    assert "there is no such program" in broken.text

    page = f"/admin/connections/toolset/{Toolset.objects.get().pk}/change/"
    operator.post(page, {**form, "command": "python"})
    assert 'name="policy:create_event"' in operator.get("/admin/connections/toolset/tools/calendar/").text
