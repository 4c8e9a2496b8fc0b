"""Stored lists of tools, the rules that the admin site sets on them, and where entries are used."""

import pytest

from editor.connections.catalogue import known_tools, store_tools
from editor.connections.models import Toolset
from providers.tools.source import ListedTool
from tests.support.documents import create, publish, using

PAGE = "/admin/connections/toolset/tools/big/"


def listed(count, **fields):
    return [ListedTool(f"big/tool{n}", f"Number {n}.", {"type": "object"}, **fields) for n in range(count)]


@pytest.fixture
def big(configure, workspace):
    configure(toolsets={"big": {"provider": {"type": "python", "module": "no_such_tools", "reload": False}}})
    return lambda tools: store_tools(workspace.pk, "big", tools)


def test_two_thousand_tools_are_read_with_one_query_and_can_be_searched(big, api, workspace, django_assert_num_queries):
    big(listed(2000))
    known_tools(workspace.pk)

    with django_assert_num_queries(1):
        assert "big/tool1999" in known_tools(workspace.pk)

    page = api.get("/tools?toolset=big&limit=1950&schemas=false").json()
    assert (len(page["items"]), page["items"][0]["inputSchema"]) == (1950, None)
    assert len(api.get(f"/tools?toolset=big&limit=1950&cursor={page['next']}").json()["items"]) == 50
    assert [tool["name"] for tool in api.get("/tools?q=NUMBER+1234").json()["items"]] == ["big/tool1234"]


def test_tools_are_listed_by_name_and_unknown_names_are_passed_over(big, api):
    big(listed(100))

    found = api.get("/tools?name=big/tool99&name=big/tool7&name=nowhere").json()["items"]

    assert [tool["name"] for tool in found] == ["big/tool7", "big/tool99"]
    assert api.get("/tools?" + "name=a&" * 51).status_code == 422


def test_only_a_changed_list_is_written_and_a_changed_schema_has_a_new_hash(big, api, workspace):
    def state():
        workspace.refresh_from_db()
        return workspace.config_revision, api.get("/tools/big/tool0").json()["schemaHash"]

    big(listed(1))
    first = state()
    big(listed(1))
    assert state() == first

    big(listed(1, output_schema={"type": "string"}))
    assert not set(state()) & set(first)


def test_the_table_saves_only_what_was_changed_on_it(big, plain_admin, workspace):
    big(listed(3))
    plain_admin.post(f"{PAGE}?q=tool0", {"all": "deny"})
    stale = {"policy:tool0": "ask", "was-policy:tool0": "ask"}

    plain_admin.post(PAGE, stale | {"policy:tool1": "allow", "effect:tool1": "read", "approvers:tool2": "ann, admin"})

    tools = [known_tools(workspace.pk)[f"big/tool{n}"] for n in range(3)]
    assert [(tool.policy, tool.effect, tool.approvers) for tool in tools] == [
        ("deny", "write", ()),
        ("allow", "read", ()),
        ("ask", "write", ("ann", "admin")),
    ]
    plain_admin.post(PAGE, {"all": "allow"})
    assert [known_tools(workspace.pk)[f"big/tool{n}"].policy for n in range(3)] == ["deny", "allow", "allow"]
    assert plain_admin.post(PAGE, {"policy:tool0": "always"}).status_code == 400


def test_a_servers_hints_count_only_once_an_admin_accepts_them(big, operator, workspace):
    big(listed(1, suggested_effect="read"))
    assert (known_tools(workspace.pk)["big/tool0"].effect, "Suggested: read-only" in operator.get(PAGE).text) == (
        "write",
        True,
    )

    operator.post(PAGE, {"all": "suggested"})

    assert known_tools(workspace.pk)["big/tool0"].effect == "read"


def test_std_is_governed_without_an_entry_of_its_own(operator, workspace):
    operator.post("/admin/connections/toolset/tools/std/", {"policy:send_mail": "deny"})

    assert known_tools(workspace.pk)["std/send_mail"].policy == "deny"
    assert operator.get(f"/admin/connections/toolset/{Toolset.objects.get().pk}/change/").status_code == 200


def test_a_page_names_the_drafts_and_the_bound_deployments_that_use_it(big, api, operator):
    big(listed(1))
    create(api, using("direct", "big/tool0"))
    create(api, using("lookalike", "bigger/tool0"))
    publish(api, using("logical", "other/tool0"))
    wanted = {"workflow": "logical", "version": 1, "bindings": {"other": "big"}, "approvedGrants": ["tool:big/tool0"]}
    assert api.put("/deployments/live", wanted).status_code < 300
    page = f"/admin/connections/toolset/{Toolset.objects.get().pk}"

    uses = operator.get(f"{page}/change/").context["uses"]

    assert [(use.kind, use.name) for use in uses] == [("Deployment", "live"), ("Draft", "direct")]
    assert "fail without it: live" in operator.get(f"{page}/delete/").text


def test_schemas_that_tools_share_come_back_whole_and_are_held_once(big, workspace):
    def schema():
        return {"properties": {"a": {"$ref": "#/$defs/A"}}, "$defs": {"A": {"type": "string"}}, "required": ["a"]}

    big([ListedTool(f"big/{name}", "", schema(), {"type": "null"}) for name in "ab"])

    one, other = (known_tools(workspace.pk)[f"big/{name}"] for name in "ab")
    assert (one.input_schema, other.output_schema) == (schema(), {"type": "null"})
    assert one.input_schema["$defs"]["A"] is other.input_schema["$defs"]["A"]


def test_the_checker_knows_the_rules_of_a_toolset_that_has_not_answered_yet(ops, workspace):
    ops(reads=["write"])

    assert known_tools(workspace.pk)["ops/write"].effect == "read"
