import pytest

from providers.config.entries import Config
from providers.tools.std import std_tools
from providers.tools.std.prefixes import is_covered
from tests.providers.helpers import caller, failure, output_of, outside
from tests.support.web_server import Page, redirect


@pytest.fixture
def tools(connect):
    return outside(connect()).tools


def test_only_mail_asks_by_default_and_the_operator_can_change_that():
    assert {name: (tool.policy, tool.effect) for name, tool in std_tools().items()} == {
        "std/memory_get": ("allow", "read"),
        "std/memory_set": ("allow", "idempotent"),
        "std/memory_append": ("allow", "idempotent"),
        "std/send_mail": ("ask", "write"),
        "std/read_resource": ("allow", "read"),
    }
    config = Config.model_validate({"toolsets": {"std": {"policies": {"send_mail": "allow"}}}})
    assert std_tools(config)["std/send_mail"].policy == "allow"


async def test_a_denied_built_in_tool_is_refused(connect):
    tools = outside(connect(toolsets={"std": {"policies": {"memory_set": "deny"}}})).tools

    assert (await tools.describe("std/memory_set")).policy == "deny"
    assert "deny" in (await failure(output_of(tools, "std/memory_set", key="a", value=1))).message


async def test_memory_is_kept_for_each_user_unless_shared(tools):
    async def recall(who, **fields):
        return (await tools.call("std/memory_get", {"key": "tone", "default": "none"} | fields, who)).output

    await tools.call("std/memory_set", {"key": "tone", "value": "dry"}, caller(user="shared"))
    await tools.call("std/memory_set", {"key": "tone", "value": "warm", "shared": True}, caller(user="clerk"))

    assert await recall(caller(user="shared")) == {"value": "dry", "found": True}
    assert await recall(caller(user="clerk")) == await recall(caller()) == {"value": "none", "found": False}
    assert (await recall(caller(), shared=True))["value"] == "warm"


async def test_a_repeated_write_changes_nothing_even_after_later_ones(tools):
    writes = [
        ("std/memory_set", {"value": ["a"]}, "k1"),
        ("std/memory_append", {"value": "b"}, "k2"),
        ("std/memory_append", {"values": ["c", "d"], "keep": 3}, "k3"),
    ]

    for name, arguments, key in writes + writes[:2]:
        await tools.call(name, {"key": "log"} | arguments, caller(key))

    assert (await output_of(tools, "std/memory_get", key="log"))["value"] == ["b", "c", "d"]


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("append", {"value": 1}, "does not hold a list"),
        ("append", {}, "either value or values"),
        ("set", {"value": "x" * 1_000_001}, "over 1,000,000 bytes"),
    ],
)
async def test_a_refused_write_leaves_the_value(tools, name, arguments, expected):
    await output_of(tools, "std/memory_set", key="a", value="kept")

    assert expected in (await failure(output_of(tools, f"std/memory_{name}", key="a", **arguments))).message
    assert (await output_of(tools, "std/memory_get", key="a"))["value"] == "kept"


PREFIXES = ["file:///srv/docs", "https://example.com", "notes:"]


@pytest.mark.parametrize(
    "uri", ["file:///srv/docs", "file:///srv/docs/a..b/c%20d.md", "https://example.com?a=1", "notes:today"]
)
def test_a_prefix_covers_what_lies_under_it(uri):
    assert is_covered(uri, PREFIXES)


@pytest.mark.parametrize(
    "uri",
    [
        *(f"file:///srv/docs{rest}" for rest in ["-private/a", "/../a", "/..", "/%2e%2E/a", "/%252e%252e%252fa"]),
        *(f"file:///srv/docs{rest}" for rest in ["/..\\a", "/..;/a", "/.\t./a", "/a%00", "/%2525252e%2525252e/a"]),
        *(f"https://example.com{rest}" for rest in [".example.org/", "@example.org/", ":8443/"]),
        "notes:../a",
    ],
)
def test_a_prefix_cannot_be_escaped(uri):
    assert not is_covered(uri, [*PREFIXES, ""])


async def test_a_web_resource_stays_under_its_prefix_and_behind_the_guard(connect, tools, serve):
    pages = {"/docs/a": Page(b"Be kind."), "/docs/out": redirect("/private"), "/docs/big": Page(b"x" * 1_000_001)}
    pages["/docs/logo"] = Page(b"\x89PNG\0")
    site = serve(lambda request: pages[request.path])

    def read(path, tools=tools):
        reference = {"source": "http", "uri": site.url + path, "name": "A guide"}
        return tools.call("std/read_resource", reference, caller(resources=[f"{site.url}/docs"]))

    assert (await read("/docs/a")).output["text"] == "Be kind."
    assert "permissions.resources" in (await failure(read("/docs/out"))).message
    assert "over 1,000,000 bytes" in (await failure(read("/docs/big"))).message
    assert "not text" in (await failure(read("/docs/logo"))).message
    assert "not a public" in (await failure(read("/docs/a", outside(connect(allowed=[])).tools))).message
    assert "/private" not in [request.path for request in site.requests]
