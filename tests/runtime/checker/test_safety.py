import pytest

from runtime.ports import ToolInfo
from tests.support.checking import codes, document, graph, problems

PERMISSIONS = {"hosts": ["example.com"], "tools": [{"id": "pay", "tool": "shop/pay"}]}
MODEL = {"type": "agent-request", "tools": []}
REPLY = "nodes.think.output.reply"


def post(source, method="POST"):
    return {"type": "http", "input": {"method": method, "url": "https://example.com", "body": {"expr": source}}}


def ways(nodes, links="", **options):
    found = problems(nodes, links, **{"permissions": PERMISSIONS} | options)
    assert {problem.code for problem in found} <= {"unguarded-write"}, found
    return [" ".join(problem.nodes) for problem in found]


@pytest.mark.parametrize(
    ("url", "is_permitted"),
    [
        ("https://example.com/a", True),
        ({"expr": "input.url"}, True),
        ({"template": "https://example.{{ input.ending }}/"}, True),
        ("https://example.com:8443/", False),
        ("https://example.com@example.org/", False),
        ("example.com/a", False),
        ({"template": "https://example.org/{{ input.id }}"}, False),
        ({"expr": "'https://example.org/?id=' ~ input.id"}, False),
    ],
)
def test_a_host_is_judged_as_far_as_the_address_is_known(url, is_permitted):
    found = codes({"a": {"type": "http", "input": {"url": url}}}, permissions=PERMISSIONS)
    assert found == ([] if is_permitted else ["host-not-permitted"])


@pytest.mark.parametrize(
    "node",
    [
        "{type: tool-call, input: {tool: pya}}",
        "{type: agent-request, tools: [pya]}",
        "{type: approval, input: {tool: pya}}",
    ],
)
def test_every_place_that_names_a_tool_needs_its_permission(node):
    assert "tool-not-permitted" in codes(f"a: {node}", permissions=PERMISSIONS)
    assert "tool-not-permitted" not in codes(f"a: {node.replace('pya', 'shop/pay')}", permissions=PERMISSIONS)


def test_the_path_from_a_model_to_a_write_is_named():
    nodes = {"think": MODEL, "tidy": {"input": {"expr": REPLY}}, "send": post("nodes.tidy.output")}
    assert ways(nodes, "think>tidy tidy>send") == ["think tidy send"]


@pytest.mark.parametrize("send", [post(REPLY, "GET"), post("input.text")])
def test_reads_and_writes_of_other_data_are_fine(send):
    assert ways({"think": MODEL, "send": send}, "think>send") == []


def test_a_person_guards_only_the_paths_through_their_answer():
    nodes = {"think": MODEL, "review": {"type": "approval"}, "send": post(REPLY), "no": {}}
    links = "think>review review:approved>send review:declined>no"
    assert ways(nodes, links) == []
    assert ways(nodes, f"{links} review:timeout>send") == ["think review send"]


def test_data_is_followed_through_state_and_into_bodies():
    think = MODEL | {"write": {"plan": {"expr": "output.reply"}}}
    each = {"type": "map", "items": {"expr": "[state.plan]"}, "body": graph({"send": post("item")})}
    assert ways({"think": think, "each": each}, "think>each", stateSchema={"properties": {"plan": {}}}) == [
        "think each send"
    ]


def test_signals_are_not_trusted():
    assert ways({"on": {"type": "on-trigger", "signal": "s", "body": graph({"send": post("event")})}}) == ["on send"]
    assert ways({"wait": {"type": "await-signal", "signal": "s"}, "send": post("nodes.wait.output")}, "wait>send")


@pytest.mark.parametrize(
    ("tool", "consent", "is_exposed"),
    [
        ({"policy": "allow"}, "inherit", True),
        (None, "inherit", True),
        ({"policy": "allow"}, "ask", False),
        ({"policy": "ask"}, "inherit", False),
        ({"policy": "allow", "effect": "read"}, "inherit", False),
    ],
)
def test_an_agents_tool_is_a_write_unless_it_is_a_read_or_asks(tool, consent, is_exposed):
    options = {
        "permissions": {"tools": [{"tool": "shop/pay", "consent": consent}]},
        "tools": [ToolInfo("shop/pay", **tool)] if tool else [],
    }
    think, call = {"type": "agent-request"}, {"type": "tool-call", "input": {"expr": "nodes.think.output"}}
    assert ways({"think": think}, **options) == ["think"] * is_exposed
    assert ways({"think": think, "call": call}, "think:tool>call call>think", **options) == ["think call"] * is_exposed


def test_a_child_counts_as_a_write_if_it_sends_its_input_unasked():
    nodes = {"think": MODEL, "call": {"type": "child-workflow", "workflow": "child", "input": {"expr": REPLY}}}
    direct = document({"send": post("input")}, name="child", permissions=PERMISSIONS)
    asking = document({"ask": {"type": "user-input"}, "send": post("input")}, "ask>send", name="child")
    assert ways(nodes, "think>call", children=[direct]) == ["think call"]
    assert ways(nodes, "think>call", children=[asking]) == []
