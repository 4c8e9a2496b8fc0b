import pytest

from tests.support.checking import codes, graph

STATE = {"properties": {"k": {}, "log": {"reducer": "append"}}}
NODES = {
    "f": {},
    "a": {"write": {"k": 1, "log": 1}},
    "b": {"write": {"k": 2, "log": 2}},
    "c": {"type": "condition", "when": True},
    "j": {"type": "join"},
    "x": {},
    "y": {},
    "e1": {"type": "end"},
    "e2": {"type": "end"},
    "stop": {"type": "end", "stop": True},
}


def found(links, **others):
    used = {name.partition(":")[0] for link in links.split() for name in link.split(">")}
    return codes({name: node for name, node in (NODES | others).items() if name in used}, links, stateSchema=STATE)


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ("f>a f>b", ["state-conflict"]),
        ("f>x x>a f>b a>j b>j", ["state-conflict"]),
        ("f>a f>b a>j b>j j>c c:true>f c:false>x", ["state-conflict"]),
        ("f>x f>y x>a y>a", ["state-conflict"]),
        ("f>a f>c c:true>b c:false>x", ["state-conflict?"]),
        ("f>a f>b a>stop b>stop", ["state-conflict?"]),
        ("f>a a>b", []),
        ("f>c c:true>a c:false>b", []),
        ("f>a f>x a>j x>j j>b", []),
        ("f>x f>y x>j y>j j>c c:true>a c:false>b", []),
        ("f>a a>c c:true>f c:false>b", []),
    ],
)
def test_two_writes_conflict_when_neither_leads_to_the_other(links, expected):
    assert found(links) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (graph("{w: {write: {k: 1}}}"), ["state-conflict"]),
        (graph("{w: {write: {log: 1}}}"), []),
        (
            graph("{t: {type: condition, when: true}, w: {write: {k: 1}}, v}", "t:true>w t:false>v"),
            ["state-conflict?"],
        ),
    ],
)
def test_a_maps_items_conflict_with_each_other(body, expected):
    assert found("f>m", m={"type": "map", "items": {"expr": "input.rows"}, "body": body}) == expected


def test_a_loop_may_replace_a_key_unless_a_parallel_branch_does():
    loop = {"type": "loop", "while": False, "body": graph("{w: {write: {k: 1}}}")}
    assert found("f>m m>a", m=loop) == []
    assert found("f>m f>a", m=loop) == ["state-conflict"]


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ("f>e1 f>x x>e2", ["multiple-ends"]),
        ("f>x f>y x>e1 y>e1", ["multiple-ends"]),
        ("f>x f>y x>j y>j j>e1", []),
        ("f>c c:true>e1 c:false>e2", []),
        ("f>e1 f>c c:true>e2 c:false>x", []),
        ("f>e1 f>stop", []),
        ("f>e1 f>x x>e2 x:error>y", []),
    ],
)
def test_two_ends_are_reported_only_where_certain(links, expected):
    assert found(links) == expected
