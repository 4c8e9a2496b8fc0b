"""Putting a person before a write."""

from collections.abc import Iterator

from runtime.checker.exposure import Exposure
from runtime.checker.outline import Site
from runtime.checker.parallel import alongside
from runtime.checker.probe import Probe
from runtime.checker.repairs.case import Case
from runtime.checker.repairs.declarations import blank_of
from runtime.language.data import Json, JsonObject
from runtime.language.problems import Repair
from runtime.language.schema_shapes import shape_of
from runtime.language.shapes import Shape
from runtime.language.values import form_of
from runtime.nodes.agent_request import AgentRequest
from runtime.nodes.end import End
from runtime.nodes.tool_call import ToolCall

DECLINED = "declined"


def ask_consent(case: Case) -> Iterator[Repair]:
    assert case.site
    exposure, permitted = Exposure(case.flow), case.outline.workflow.permissions.tools
    writes = [each for each in case.flow.probes[case.site].tools if exposure.unasked_write(each)]
    paths = [("permissions", "tools", index, "consent") for index, each in enumerate(permitted) if each in writes]
    if paths:
        yield Repair("Ask before each call", [case.put(path, "ask") for path in paths])


def insert_approval(case: Case) -> Iterator[Repair]:
    write = case.site
    assert write
    # No node can stand between an agent and the calls that it runs itself.
    if isinstance(write.node, AgentRequest) or not write.is_placed:
        return
    name, area = case.outline.free_id(f"approve_{write.id}"), write.area
    approval, approved = approval_of(case.flow.probes[write], write.node.input, name)
    patch = [] if approved is write.node.input else [case.put((*write.path, "input"), approved)]
    refused, added, declared = _when_declined(case, write, name)
    patch += [case.put((*link.path, "to"), name) for link in area.links if link.target is write]
    patch += [case.put((*area.path, "start"), name)] if area.start is write else []
    patch += case.append((*area.path, "nodes"), approval, *added)
    patch += case.append(
        (*area.path, "connections"),
        {"from": name, "route": "approved", "to": write.id},
        {"from": name, "route": DECLINED, "to": refused},
    )
    yield Repair("Insert an approval", patch + declared)


def approval_of(write: Probe, given: Json, name: str) -> tuple[JsonObject, Json]:
    """An approval for a node with this input, and the input by which the node then sends just what was approved."""
    label = write.site.node.label or write.site.id
    node = {"id": name, "type": "approval", "label": f"Approve {label}"}
    if not isinstance(write.site.node, ToolCall) or not isinstance(given, dict):
        return node | {"input": {"title": f"Allow {label}?", "details": given}}, given
    call = _parts_of(given, write.input)
    asked = {"title": f"Allow {label}?", "tool": call.get("tool"), "arguments": call.get("arguments") or {}}
    return node | {"input": asked}, call | {"arguments": {"expr": f"nodes.{name}.output.arguments"}}


def _parts_of(call: JsonObject, known: Shape) -> JsonObject:
    """The tool, arguments and call id, even where one expression gives them all."""
    if form_of(call) == "literal" and isinstance(call["literal"], dict):
        return {key: {"literal": part} for key, part in call["literal"].items()}
    if form_of(call) != "expr":
        return call
    guards = {"tool": "", "arguments": " | default({}, true)", "callId": " | default(null)"}
    return {key: {"expr": f"({call['expr']}).{key}{guard}"} for key, guard in guards.items() if not known.lacks(key)}


def _when_declined(case: Case, write: Site, approval: str) -> tuple[str, list[JsonObject], list[JsonObject]]:
    """Where the route leads, the node to add for that, and the edits that declare its outcome."""
    if agent := _agent_served_by(write):
        return agent.id, [], []
    workflow, is_top = case.outline.workflow, write.area.container is None
    node: JsonObject = {"id": case.outline.free_id(DECLINED), "type": "end", "label": "Declined"}
    node["input"] = {"expr": f"nodes.{approval}.output"}
    must_end = is_top and workflow.outcomes is not None
    beside = write.area.members(alongside(write.area)[write])
    if any(isinstance(site.node, End) for site in beside) or (is_top and workflow.output_schema and not must_end):
        return node["id"], [node | {"type": "set"}], []  # The branch stops, and gives no result.
    if not must_end:
        return node["id"], [node], []
    if workflow.output_schema:
        node["input"] = blank_of(shape_of(workflow.output_schema))
    declared = [] if DECLINED in workflow.outcome_names else case.append(("outcomes",), DECLINED)
    return node["id"], [node | {"outcome": DECLINED}], declared


def _agent_served_by(write: Site) -> Site | None:
    """The agent that handed this call out, and waits to hear what became of it."""
    reach = write.area.reach
    for site in write.area.members(reach.upstream[write]):
        leads_back = isinstance(site.node, AgentRequest) and reach.upstream[site] & write.bit
        if leads_back and reach.routes_between(site, write) == ["tool"]:
            return site
    return None
