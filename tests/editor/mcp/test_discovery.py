import json
from pathlib import Path

import jsonschema_rs
import pytest
from django.db import transaction
from mcp import MCPError

from editor.authoring.guide import TOPICS, guide
from editor.workflows.services import add_workflow
from runtime.nodes import NODE_TYPES
from tests.editor.mcp.documents import GREET, deployed, echo
from tests.support.mcp import Agent
from tests.support.playbooks import retrying


def test_the_overview_has_names_and_descriptions_by_category(agent, api):
    agent.call("workflow", action="create", source=GREET)
    deployed(api, echo("echo", title="Say it back"))

    assert agent.call("overview") == {
        "total": 2,
        "categories": {
            "(none)": {"workflows": {"echo": "Say it back"}},
            "Manners": {"workflows": {"greet": "Greets **someone** by name."}},
        },
        "deployments": {"echo": "Say it back"},
    }


def test_the_overview_stays_small_with_a_thousand_workflows(agent, workspace):
    with transaction.atomic():
        for number in range(1000):
            category = "Large" if number % 2 else f"Small {number % 100}"
            add_workflow(workspace.pk, echo(f"flow-{number}", description="Long. " * 50, categories=[category]))

    overview = agent.call("overview")

    assert len(json.dumps(overview)) < 12_000
    assert (overview["total"], overview["moreCategories"]) == (1000, 21)
    assert overview["categories"]["Large"]["more"] == 498
    assert list(overview["categories"]["Large"]["workflows"]) == ["flow-999", "flow-997"]


def test_node_types_come_as_lines_or_with_their_schemas(agent):
    lines = agent.call("node_types")["text"]
    assert all(f"- `{name}`: " in lines for name in NODE_TYPES)

    [approval] = agent.call("node_types", types=["approval"])["items"]
    assert (approval["routes"]["main"], "quorum" in approval["schema"]["properties"]) == (
        ["approved", "declined"],
        True,
    )
    assert 'Did you mean "approval"?' in agent.call("node_types", types=["aproval"])["detail"]


def test_a_container_is_described_by_its_own_fields(agent):
    assert "Fields: body, items, concurrency?, onItemError?." in agent.call("guide")["text"]

    described = agent.call("node_types", types=["map", "loop", "on-trigger"])

    assert len(json.dumps(described)) < 10_000
    for each in described["items"]:
        node = {"id": "a", "type": each["type"], "body": {}, "retry": {"attempts": "two"}}
        assert ["retry"] in [error.instance_path for error in jsonschema_rs.iter_errors(each["schema"], node)]


def test_tools_are_found_by_words_and_then_read_whole(agent):
    assert agent.call("find_tools")["toolsets"].keys() == {"std"}
    assert "std/memory_get" in [tool["name"] for tool in agent.call("find_tools", toolset="std")["items"]]
    assert agent.call("find_tools", query="send mail")["items"][0]["name"] == "std/send_mail"

    [tool] = agent.call("find_tools", names=["std/send_mail"])["items"]
    assert (tool["policy"], "subject" in tool["inputSchema"]["properties"]) == ("ask", True)
    assert '"std/send_mail"' in agent.call("find_tools", names=["std/sendmail"])["detail"]


def test_the_guide_is_a_resource_and_a_tool(agent):
    uris = [resource.uri for resource in agent.ask(lambda client: client.list_resources()).resources]

    assert uris == [f"flowyard://guide/{topic}" for topic in TOPICS]
    text = agent.ask(lambda client: client.read_resource(uris[0])).contents[0].text
    assert text == agent.call("guide")["text"]
    assert "## Routes and scopes" in text
    assert not any("<!--" in guide(topic) or ".md)" in guide(topic) for topic in TOPICS)
    with pytest.raises(MCPError, match="no such resource"):
        agent.ask(lambda client: client.read_resource("flowyard://guide/operating"))


def test_every_page_of_the_guide_is_bundled_in_the_wheel():
    hook = (Path(__file__).parents[3] / "scripts/hatch_build.py").read_text()

    assert all(f'"{topic}"' in hook for topic in TOPICS)


def test_playbooks_are_listed_apart_and_offered_as_prompts(agent, outsider, workspace):
    add_workflow(workspace.pk, retrying("ship") | {"description": "Until it works."})
    add_workflow(workspace.pk, echo("echo"))

    assert agent.call("overview")["categories"]["(none)"]["playbooks"] == {"ship": "Until it works."}
    assert [prompt.name for prompt in agent.ask(lambda client: client.list_prompts()).prompts] == ["ship"]
    [message] = agent.ask(lambda client: client.get_prompt("ship", {"task": "Release 2"})).messages
    assert message.content.text.endswith('{"action":"walk","name":"ship"}\n\nThe task: Release 2')
    with pytest.raises(MCPError, match="no such playbook"):
        Agent(outsider.token).ask(lambda client: client.get_prompt("ship"))


def test_the_tools_are_few_words_and_have_schemas_that_any_model_provider_takes(agent):
    tools = agent.tools().values()

    assert sum(len(tool.model_dump_json(exclude_none=True)) for tool in tools) < 15_000
    assert all(len(tool.description) <= 2048 for tool in tools)
    assert all(tool.input_schema.keys() <= {"type", "properties", "required", "$defs"} for tool in tools)
    # Some clients send an argument that has no type as text, so a run's input would arrive as a string.
    assert all(field.keys() & {"type", "anyOf"} for tool in tools for field in tool.input_schema["properties"].values())
    with pytest.raises(MCPError, match='Did you mean "workflow"'):
        agent.call("workflows")
