import sys
from uuid import uuid4

import pytest

from tests.providers.helpers import failure, output_of, outside

MODULE = """
from pydantic import BaseModel
from providers import tool
from {helper} import WORD

class Nothing(BaseModel): ...

@tool
def {name}(_: Nothing) -> str:
    return WORD

registry = [{name}]
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    helper = f"helper_{uuid4().hex}"
    monkeypatch.setattr(sys, "dont_write_bytecode", False)

    def write(word, name="say"):
        (tmp_path / f"{helper}.py").write_text(f"WORD = {word}")
        (tmp_path / "ops.py").write_text(MODULE.format(helper=helper, name=name))

    write("'one'")
    return write


@pytest.fixture
def runner(connect, tmp_path):
    def make(**fields):
        provider = {"type": "python", "path": str(tmp_path), "module": "ops"} | fields
        tools = outside(connect(toolsets={"ops": {"provider": provider}})).tools

        async def run(name):
            return await tools.describe(name) and await output_of(tools, name)

        return run

    return make


async def test_edits_to_a_module_and_to_what_it_imports_are_followed(write, runner):
    run = runner(reload=True)
    assert await run("ops/say") == "one"

    write("'two'")
    assert await run("ops/say") == "two"

    write("(")
    assert "SyntaxError" in (await failure(run("ops/say"))).message

    write("'three'", name="shout")
    assert (await run("ops/say"), await run("ops/shout")) == (None, "three")


async def test_without_reloading_only_a_new_toolset_sees_an_edit(write, runner):
    run = runner()
    assert await run("ops/say") == "one"

    write("'two'")

    assert (await runner()("ops/say"), await run("ops/say")) == ("two", "one")
