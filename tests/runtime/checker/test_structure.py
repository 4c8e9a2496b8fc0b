import pytest

from runtime.checker import check
from runtime.language.yaml_text import parse_yaml
from runtime.ports import ToolInfo
from tests.support.checking import codes, document, graph, problems

CHOICE = "{c: {type: condition, when: true}, a, b}"
PAY = {"tools": [{"id": "pay", "tool": "shop/pay"}]}


def test_every_problem_is_reported_at_once_with_its_line():
    parsed = parse_yaml("""name: many
inputSchema: {type: object, additionalProperties: false, properties: {amount: {type: number}}}
start: a
nodes:
  - {id: a, type: sett}
  - {id: b, type: set, lable: B, input: {expr: input.amuont}}
  - {id: c, type: condition, when: {expr: nodes.a.output.anything >}}
  - {id: d, type: end, input: {expr: nodes.a.output.anything}}
  - {id: e, type: set}
connections: [{from: a, route: any, to: b}, {from: b, to: c}, {from: c, route: true, to: d}]
""")
    assert [(each.line, each.node, each.code) for each in check(parsed.data, line_of=parsed.line_of)] == [
        (5, "a", "unknown-type"),
        (6, "b", "unknown-field"),
        (6, "b", "unknown-path"),
        (7, "c", "unconnected-route"),
        (7, "c", "bad-expression"),
        (9, "e", "unreachable"),
    ]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("connections:", "conections:"),
        ("stateSchema:", "stateSchem:"),
        ("permissions:", "permisions:"),
        ("outcomes:", "outcome:"),
        ("start: pick", "start: pikc"),
        ("cases:", "case:"),
        ("type: switch", "type: swich"),
        ("type: map", "type: mapp"),
        ("items:", "itmes:"),
        ("body:", "bdy:"),
        ("replySchema:", "replyschema:"),
        ("to: each", "to: eahc"),
        ("from: each", "form: each"),
        ("{id: think,", "{ID: think,"),
        ("{tool: a/b}]", "{tool: a/b, consent: maybe}]"),
    ],
)
def test_one_slip_is_one_problem(right, wrong):
    source = """
name: test
outcomes: [done]
stateSchema: {properties: {log: {reducer: append, default: []}}}
permissions: {tools: [{tool: a/b}]}
start: pick
nodes:
  - {id: pick, type: switch, cases: [{route: go, when: true}]}
  - {id: each, type: map, items: [1], body: {start: in, nodes: [{id: in, type: end, input: {expr: item}}]}}
  - {id: call, type: tool-call, input: {tool: a/b}, write: {log: {expr: nodes.each.output}}}
  - {id: think, type: agent-request, tools: [], replySchema: {properties: {n: {}}}}
  - {id: end, type: end, outcome: done, input: {expr: nodes.think.output.reply.n}}
connections:
  - {from: pick, route: go, to: each}
  - {from: pick, route: default, to: each}
  - {from: each, to: call}
  - {from: call, to: think}
  - {from: think, to: end}
"""
    assert check(parse_yaml(source).data) == []
    assert len(check(parse_yaml(source.replace(right, wrong, 1)).data)) == 1


@pytest.mark.parametrize(
    ("nodes", "links", "expected"),
    [
        (CHOICE, "c:true>a c:false>b", []),
        (CHOICE, "c>a c>b", ["unknown-route"] * 2),
        (CHOICE, "c:true>a c:error>b", ["unconnected-route"]),
        ("{a: {type: end}, b}", "a>b", ["unknown-route"]),
        ("{a: {type: agent-request}, b}", "a>b", []),
        ("{a: {type: switch, cases: [{route: x, when: true}]}, b}", "a:x>b", ["unconnected-route"]),
        ("{a: {type: child-workflow, workflow: unheard-of}, b}", "a:whatever>b", []),
        ("{a, b, c}", "b>c", ["unreachable?"] * 2),
    ],
)
def test_routes(nodes, links, expected):
    assert codes(nodes, links) == expected


def test_a_known_child_routes_on_its_outcomes():
    child = document("{a: {type: end}}", name="child", outcomes=["yes", "no"])
    nodes = "{a: {type: child-workflow, workflow: child}, b}"
    assert codes(nodes, "a:yes>b a:no>b", children=[child]) == []
    assert codes(nodes, "a:yes>b a:ok>b", children=[child]) == ["unconnected-route", "unknown-route"]


@pytest.mark.parametrize(
    ("links", "expected"),
    [("a:paid>b a:bounced>b", []), ("a>b", []), ("a:paid>b", ["unconnected-route"]), ("a>b a:x>b", ["unknown-route"])],
)
def test_a_known_tool_routes_on_its_outcomes_or_next(links, expected):
    tool = ToolInfo("shop/pay", outcomes=("paid", "bounced"))
    assert codes("{a: {type: tool-call, input: {tool: pay}}, b}", links, tools=[tool], permissions=PAY) == expected


def test_ids_are_unique_across_bodies_and_connections_stay_inside_them():
    nodes = {"a": {"type": "map", "items": [], "body": graph("{a, inner}", "a>inner")}}
    assert codes(nodes) == ["duplicate-id"]
    assert "same body" in problems(nodes, "a>inner")[0].message


@pytest.mark.parametrize(
    ("nodes", "links", "expected"),
    [
        ("{a}", "a>a", ["no-exit"]),
        ("{a, c: {type: condition, when: true}}", "a>c c:true>a c:false>a", ["no-exit"]),
        ("{a, b, side}", "a>b b>a b>side", ["no-exit"]),
        (CHOICE, "c:true>a a>c c:false>b", []),
        ("{a, out}", "a>a a:error>out", []),
        ("{a}", "a:error>a", []),
        ("{a: {type: agent-request}, b: {type: user-input}}", "a:ask>b b>a", []),
        ("{f, a, s: {type: await-signal, signal: s}, e: {type: end, stop: true}}", "f>a a>a f>s s>e", []),
        ("{c: {type: condition, when: true}, a, e: {type: end, stop: true}}", "c:true>a a>a c:false>e", ["no-exit"]),
    ],
)
def test_a_cycle_needs_a_way_out(nodes, links, expected):
    assert codes(nodes, links) == expected


@pytest.mark.parametrize(
    ("top", "code", "fix"),
    [
        ({"inputSchema": {"properties": {"a": {"type": "strng"}}}}, "invalid-field", '"string"'),
        ({"outputSchema": {"properties": {"a": {"required": True}}}}, "invalid-field", "beside"),
        ({"stateSchema": {"properties": {"a": {"reducer": "apend"}}}}, "invalid-field", '"append"'),
        ({"stateSchema": {"properties": {"a": {"reducer": "add", "default": "0"}}}}, "type-mismatch", "default"),
        (
            {"permissions": {"tools": [{"id": "a", "tool": "x/y"}, {"id": "a", "tool": "x/z"}]}},
            "duplicate-id",
            "Rename",
        ),
    ],
)
def test_declarations_are_checked(top, code, fix):
    (problem,) = problems("{a}", **top)
    assert problem.code == code
    assert fix in problem.fix


def test_code_is_read_but_never_run(tmp_path):
    marker = tmp_path / "ran"
    assert codes({"a": {"type": "code", "source": f"open({str(marker)!r}, 'w')\ndef main(input): pass"}}) == []
    assert not marker.exists()
    assert "line 2" in problems({"a": {"type": "code", "source": "def main(input):\n    return ("}})[0].message


def test_a_chain_of_thousands_is_followed_to_its_end():
    nodes = {"n0": {"input": {"a": 1}}} | {
        f"n{n}": {"input": {"expr": f"nodes.n{n - 1}.output"}} for n in range(1, 2000)
    }
    nodes["n2000"] = {"input": {"expr": "nodes.n1999.output.b"}}
    assert codes(nodes, " ".join(f"n{n}>n{n + 1}" for n in range(2000))) == ["unknown-path"]


def test_an_unfinished_case_hides_nothing_that_is_wrong_with_the_rest_of_its_switch():
    cases = [{"route": "one", "when": {"expr": "inpt"}}, {"route": "two"}]

    found = codes({"s": {"type": "switch", "cases": cases}, "a": {}}, "s:one>a s:two>a s:three>a")

    assert found == ["bad-expression", "invalid-field", "unconnected-route", "unknown-route"]
