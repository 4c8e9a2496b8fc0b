from itertools import pairwise

import pytest

from runtime.ports import ToolInfo
from tests.support.checking import closed, codes, document, graph, problems

INPUT = closed(
    n="number",
    text="string",
    either={"type": ["string", "number"]},
    size={"enum": ["small", "large"]},
    rows={"type": "array", "items": {"$ref": "#/$defs/row"}},
    open={"properties": {"title": {}}},
    free={},
) | {"$defs": {"row": closed(price="number", parent={"anyOf": [{"$ref": "#/$defs/row"}, {"type": "null"}]})}}
PAY = {"tools": [{"id": "pay", "tool": "shop/pay"}]}
PAY_TOOL = ToolInfo(
    "shop/pay", input_schema=closed(amount={"type": "integer", "minimum": 1}), output_schema=closed(id={})
)


def reads(source):
    return {"input": {"expr": source}}


@pytest.mark.parametrize(
    "source",
    [
        *(
            "input.free.any.thing + 1",
            "input.either + 1",
            "input.either ~ input.rows",
            "input.open.other",
            "context.a.b",
        ),
        *("input.rows[0].parent.price", "input.rows | map(attribute='price') | sum > 1", "input[input.text]"),
        *("input.n | trim", "input | join", "input.rows | selectattr('gift', 'defined')", "input.text * 2", "run.id"),
        *("(input.text | int) + 1", "input.size == 'small'", "input.n == null", "input.text | fromjson | first"),
    ],
)
def test_what_can_work_is_no_problem(source):
    assert codes({"a": reads(source)}, inputSchema=INPUT) == []


@pytest.mark.parametrize(
    ("source", "code", "fix"),
    [
        ("input.txet", "unknown-path", '"text"'),
        ("input['rows'][0].prize", "unknown-path", '"price"'),
        ("(input.rows | sort(attribute='price') | first).prize", "unknown-path", '"price"'),
        ("input.rows | map(attribute='prize')", "unknown-path", '"price"'),
        ("input.rows.price", "unknown-path", "[0]"),
        ("input.rows.length", "unknown-path", "| length"),
        ("{'a': 1}.b", "unknown-path", '"a"'),
        ("run.started", "unknown-path", "startedAt"),
        ("input.text > 1", "type-mismatch", "| int"),
        ("input.text + input.n", "type-mismatch", "~"),
        ("input.n | length", "type-mismatch", "list"),
        ("(input.rows | length) + (input.text | upper)", "type-mismatch", "~"),
        ("input.text | split(',') | sum", "type-mismatch", "float"),
        ("1 in input.n", "type-mismatch", "Convert"),
        ("inptu.n", "bad-expression", '"input"'),
        ("text", "bad-expression", '"input.text"'),
        ("item", "bad-expression", "map"),
        ("output", "bad-expression", "write"),
        ("input.text is matching('(')", "bad-expression", "RE2"),
        ("now() | timezone('Asia/Tokio')", "bad-expression", "Asia/Tokyo"),
        ("input.rows | select('defind')", "bad-expression", '"defined"'),
        ("state.n", "unknown-state-key", "stateSchema"),
        ("nodes.zebra.output", "unknown-node", '"a"'),
        ("nodes.a.output", "not-upstream", '"output"'),
    ],
)
def test_what_cannot_work_is_an_error_with_a_fix(source, code, fix):
    (problem,) = problems({"a": reads(source)}, inputSchema=INPUT)
    assert (problem.code, problem.severity, problem.path) == (code, "error", ("nodes", 0, "input", "expr"))
    assert fix in problem.fix


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("input.txet | default('')", "unknown-path?"),
        ("input.n + 'a' if input.n is string else ''", "type-mismatch?"),
        ("input.n == '5'", "type-mismatch?"),
        ("input.size == 'smal'", "type-mismatch?"),
        ("input.open.titel", "maybe-undefined?"),
    ],
)
def test_what_runs_but_looks_wrong_is_a_warning(source, code):
    assert codes({"a": reads(source)}, inputSchema=INPUT) == [code]


def test_a_failure_that_is_handled_is_only_a_warning():
    assert codes({"a": reads("1 + 'a'"), "b": {}}, "a:error>b") == ["type-mismatch?"]


def test_template_variables_have_types():
    source = "{% for row in input.rows %}{% set p = row.price %}{{ loop.index + p }}{{ row.prize }}{% endfor %}{{ p }}"
    assert codes({"a": {"input": {"template": source}}}, inputSchema=INPUT) == ["bad-expression", "unknown-path"]


def test_a_misspelt_field_three_nodes_upstream_is_found():
    nodes = {
        "think": {"type": "agent-request", "replySchema": closed(title="string")},
        "a": {"input": {"meeting": {"expr": "nodes.think.output.reply"}}},
        "both": {"type": "join"},
        "b": reads("nodes.both.output.a.meeting.titel"),
    }
    (problem,) = problems(nodes, "think>a a>both both>b")
    assert (problem.node, problem.fix) == ("b", 'Did you mean "title"?')


def test_a_dash_in_an_id_gets_its_own_advice():
    (problem,) = problems({"my-step": {}, "b": reads("nodes.my-step.output")}, "my-step>b")
    assert problem.fix == "Write nodes['my-step']."


@pytest.mark.parametrize(
    ("on_ask", "on_final", "expected"),
    [("question", "reply", []), ("reply", "reply", ["unknown-path"]), ("question", "question", ["unknown-path"])],
)
def test_an_output_has_the_type_of_the_route_that_leads_to_the_reader(on_ask, on_final, expected):
    nodes = {"a": {"type": "agent-request"}, "q": reads(f"nodes.a.output.{on_ask}")}
    assert codes(nodes | {"f": reads(f"nodes.a.output.{on_final}")}, "a:ask>q q>a a:final>f") == expected


@pytest.mark.parametrize(("links", "expected"), [("a:error>b", []), ("a>b a:error>b", []), ("a>b", ["unknown-path"])])
def test_an_error_can_be_read_only_after_the_error_route(links, expected):
    assert codes({"a": {}, "b": reads("nodes.a.error.message")}, links) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("nodes.a.output", ["maybe-undefined?"]),
        ("nodes.a.output | default(0)", []),
        ("nodes.a is defined and nodes.a.output", []),
        ("nodes.a.output if 'a' in nodes else 0", []),
        ("nodes.a.output if nodes.c.output else 0", []),
        ("nodes.c.output", []),
    ],
)
def test_reading_a_node_that_a_path_skips_needs_a_guard(source, expected):
    nodes = {"c": {"type": "condition", "when": True}, "a": {}, "b": reads(source)}
    assert codes(nodes, "c:true>a a>b c:false>b") == expected


def test_after_a_join_the_branches_that_always_run_are_there():
    nodes = {"f": {}, "a": {}, "c": {"type": "condition", "when": True}, "b": {}, "j": {"type": "join"}}
    links = "f>a f>c c:true>b c:false>j b>j a>j j>r"
    assert codes(nodes | {"r": reads("[nodes.a.output, nodes.c.output]")}, links) == []
    assert codes(nodes | {"r": reads("nodes.b.output")}, links) == ["maybe-undefined?"]


def test_a_node_further_round_a_cycle_may_be_read_and_has_its_type():
    nodes = {
        "a": reads("nodes.b.output.tow"),
        "c": {"type": "condition", "when": True},
        "b": {"input": {"two": 2}},
        "e": {},
    }
    assert codes(nodes, "a>c c:true>b b>a c:false>e") == ["maybe-undefined?", "unknown-path"]


def test_types_flow_into_and_out_of_a_map():
    body = graph({"in": {"type": "end", "input": {"cost": {"expr": "item.prize + index + nodes.a.output"}}}})
    each = {"type": "map", "items": {"expr": "input.rows"}, "body": body}
    nodes = {"a": {"input": 1}, "m": each, "b": reads("[nodes.m.output[0].cots, nodes.in.output]")}
    assert codes(nodes, "a>m m>b", inputSchema=INPUT) == ["not-upstream", "unknown-path", "unknown-path"]


@pytest.mark.parametrize(("key", "expected"), [("first", []), ("later", []), ("never", ["unknown-path"])])
def test_a_loops_carry_is_its_input_or_what_the_body_returned(key, expected):
    body = graph({"in": {"type": "end", "input": {"later": {"expr": f"carry.{key}"}}}})
    loop = {"type": "loop", "input": {"first": 1}, "while": {"expr": "result.later < iteration"}, "body": body}
    assert codes({"a": loop}) == expected


@pytest.mark.parametrize(
    ("node", "code"),
    [
        ("{type: condition, when: {expr: input.n}}", "type-mismatch"),
        ("{type: condition, when: {template: 'true'}}", "type-mismatch"),
        ("{type: switch, cases: [{route: default, when: input.n > 1}]}", "type-mismatch"),
        ("{type: map, items: {expr: input.text}, body: {start: b, nodes: [{id: b, type: end}]}}", "type-mismatch"),
        ("{type: approval, input: {titel: x}}", "unknown-field"),
        ("{type: user-input, assignees: [1]}", "type-mismatch"),
        ("{type: tool-call}", "type-mismatch"),
        ("{type: sleep, until: tomorrow}", "invalid-field"),
        ("{timeout: 5 minutes}", "invalid-field"),
        ("{input: 1, outputSchema: {type: string}}", "type-mismatch"),
        ("{type: agent-request, prompt: {template: '{{ input.txet }}'}}", "unknown-path"),
    ],
)
def test_each_field_must_give_what_its_node_needs(node, code):
    assert [each for each in codes(f"a: {node}", inputSchema=INPUT) if each != "unconnected-route"] == [code]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"amount": {"expr": "input.n"}}, []),
        ({"expr": "input.free"}, []),
        ({"amount": {"expr": "input.text"}}, ["type-mismatch"]),
        ({"amount": 0}, ["type-mismatch"]),
        ({"amuont": 1}, ["unknown-path"]),
        ({}, ["type-mismatch"]),
    ],
)
def test_arguments_must_fit_a_known_tool(arguments, expected):
    nodes = {"a": {"type": "tool-call", "input": {"tool": "pay", "arguments": arguments}}}
    assert codes(nodes, inputSchema=INPUT, permissions=PAY, tools=[PAY_TOOL]) == expected
    assert codes(nodes, inputSchema=INPUT, permissions=PAY) == []


def test_a_known_tool_and_child_give_their_output_types():
    child = document("{a}", name="child", inputSchema=closed(n={"default": 1}), outputSchema=closed(total={}))
    nodes = {
        "a": {"type": "tool-call", "input": {"tool": "pay", "arguments": {"amount": 1}}},
        "b": {"type": "child-workflow", "workflow": "child", "input": {}},
        "c": reads("[nodes.a.output.di, nodes.b.output.totl]"),
    }
    assert codes(nodes, "a>b b>c", permissions=PAY, tools=[PAY_TOOL], children=[child]) == ["unknown-path"] * 2


def test_an_end_must_fit_the_workflows_output():
    assert codes("{a: {type: end, input: {total: '5'}}}", outputSchema=closed(total="number")) == ["type-mismatch"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("{write: {count: 1, names: x}, input: {expr: state.count + state.names | length}}", []),
        ("{write: {count: one}}", ["type-mismatch"]),
        ("{write: {names: 1}}", ["type-mismatch"]),
        ("{input: {expr: state.later}}", ["maybe-undefined?"]),
        ("{input: {expr: state.maybe == null}}", []),
    ],
)
def test_state_has_the_types_of_its_keys_and_reducers(fields, expected):
    keys = {
        "count": {"default": 0, "reducer": "add"},
        "names": {"default": [], "items": {"type": "string"}, "reducer": "append"},
        "later": {},
        "maybe": {"type": "string", "default": None},
    }
    assert codes(f"a: {fields}", stateSchema={"properties": keys}) == expected


def test_a_default_says_nothing_of_what_is_written_later():
    nodes = {"a": {"write": {"best": {"name": "x"}, "all": {"n": 1}}}, "b": reads("[state.best.name, state.all.n]")}
    keys = {"best": {"default": None}, "all": {"default": {"m": 1}, "reducer": "merge_object"}}
    assert codes(nodes, "a>b", stateSchema={"properties": keys}) == []


def test_values_that_double_at_every_node_are_still_checked():
    nodes = {"a0": {"input": 1}, "b0": {"input": "one"}}
    for n in range(1, 40):
        for side in "ab":
            nodes[f"{side}{n}"] = {"input": {f"k{k}": {"expr": f"nodes.{side}{n - 1}.output"} for k in range(10)}}
    nodes["last"] = reads("[nodes.a39.output, nodes.b39.output][0].k1.other")
    assert codes(nodes, " ".join(map(">".join, pairwise(nodes)))) == ["unknown-path"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("nodes.a.output.limit.most if nodes.a.output.limit else 0", []),
        ("nodes.a.output.limit != null and nodes.a.output.limit > 3", []),
        ("nodes.a.error.message if nodes.a.error else 'fine'", []),
        ("nodes.a.output.limit > 3 if nodes.a.output.on else 0", ["type-mismatch"]),
    ],
)
def test_a_setting_left_null_may_be_used_behind_a_test_of_it(source, expected):
    assert codes({"a": {"input": {"limit": None, "on": True}}, "b": reads(source)}, "a>b") == expected


@pytest.mark.parametrize(("tested", "expected"), [("hook is not null", []), ("on", ["unknown-path"])])
def test_a_setting_left_null_may_be_used_after_a_condition_on_it(tested, expected):
    nodes = {
        "a": {"input": {"hook": None, "on": True}},
        "any": {"type": "condition", "when": {"expr": f"nodes.a.output.{tested}"}},
        "use": reads("nodes.a.output.hook.url"),
        "skip": None,
    }
    assert codes(nodes, "a>any any:true>use any:false>skip") == expected


def test_a_setting_left_out_is_only_a_warning_after_a_condition_on_it():
    test = {"type": "condition", "when": {"expr": "nodes.a.output.hook is defined"}}
    nodes = {"a": {"input": {"on": True}}, "any": test, "use": reads("nodes.a.output.hook.url"), "skip": None}
    assert codes(nodes, "a>any any:true>use any:false>skip") == ["unknown-path?", "unknown-path?"]
