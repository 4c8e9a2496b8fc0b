import asyncio
import json
from pathlib import Path

import pytest

from runtime.engine.pins import pinned
from runtime.engine.state import ENDINGS
from runtime.files import Family, read_source
from runtime.language.yaml_text import parse_yaml
from runtime.replay.recording import Recording
from runtime.replay.to_case import case_of
from runtime.testing.cases import Case, CaseFile
from runtime.testing.judging import judge
from tests.runtime.replay.flows import APPROVE
from tests.support.engine import Run, World, says

EXAMPLES = Path(__file__).parents[3] / "examples"
AGENTS = """
permissions: {tools: [{id: look, tool: shop/look}]}
nodes:
  - id: each
    type: map
    items: [slow, quick]
    body:
      start: think
      nodes:
        - {id: think, type: agent-request, input: {expr: item}}
        - {id: said, type: end, input: {expr: nodes.think.output.messages | map(attribute='content') | list}}
      connections: [{from: think, to: said}]
  - {id: z, type: end, input: {expr: nodes.each.output}}
connections: [{from: each, to: z}]
"""
NAGGING = """
nodes: [{id: review, type: approval, timeout: 1d}, {id: z, type: end}]
connections: [{from: review, route: timeout, to: review}, {from: review, route: approved, to: z}]
"""


async def failures_as_a_test(plan, events):
    case = await case_of(Recording.of(plan, events), "made", None)
    failures, _ = await judge(plan, Case.model_validate(json.loads(json.dumps(case))), None)
    return failures


async def test_agents_that_ran_side_by_side_each_get_their_own_replies():
    async def complete(request, on_text):
        item = request.messages[0]["content"]
        await asyncio.sleep(0.01 if item == "slow" else 0)
        return says(f"{item} is done") if len(request.messages) > 1 else says("", ("look", {"item": item}))

    world = World().tool("shop/look", lambda given: f"saw {given['item']}", effect="read")
    world.complete = complete
    run = await Run(AGENTS, world).until_rest()

    assert run.output[1] == ["quick", "", "saw quick", "quick is done"]
    assert await failures_as_a_test(run.plan, run.events) == []


async def test_a_request_that_timed_out_does_not_take_the_next_ones_answer():
    run = Run(NAGGING)
    await run.drive()
    run.clock.move_to(run.wake_at)
    await run.drive()
    assert await failures_as_a_test(run.plan, run.events) == []

    await run.until_rest(review=APPROVE)

    assert (run.visits("review"), await failures_as_a_test(run.plan, run.events)) == (2, [])


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.test.yaml")), ids=lambda path: path.name)
async def test_a_run_of_each_recipe_becomes_a_passing_test_wherever_it_rests(path):
    file = CaseFile.model_validate(parse_yaml(path.read_text()).data)
    plan = Family.of(read_source(EXAMPLES / file.workflow)).plan()
    for case in file.cases:
        _, run = await judge(plan, case, None)
        for rest in (event for event in run.events if event["type"] in ("run.waiting", *ENDINGS)):
            assert await failures_as_a_test(plan, run.events[: rest["seq"]]) == [], case.name


async def test_a_run_on_pins_becomes_a_passing_test():
    plan = Family.of(read_source(EXAMPLES / "schedule-meeting.yaml")).plan()
    day = {"date": "2027-01-04", "opens": "09:00", "closes": "17:00", "busy": []}
    world = World().tool("calendar/get_availability", lambda given: {"days": [day]}, effect="read")
    world.tool("calendar/create_event", lambda given: given, policy="ask")
    run = Run(plan, world, {"request": "Review"}, stand_in=pinned(["extract", "propose"]))

    await run.until_rest(ask=[{"decision": "submit", "value": "Ada"}], review=APPROVE)

    assert (run.output["event"]["attendees"], await failures_as_a_test(plan, run.events)) == (["Ada"], [])
