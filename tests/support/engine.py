"""Runs workflows on the engine alone, without the checker, so that tests also reach run-time errors."""

import asyncio
import inspect
from collections import deque

from runtime.engine.conversation import no_usage
from runtime.engine.engine import RunSetup
from runtime.engine.fold import fold
from runtime.engine.plan import Plan
from runtime.engine.sending import Courier
from runtime.errors import CallError
from runtime.language.document import Workflow
from runtime.language.yaml_text import parse_yaml
from runtime.ports import ModelReply, Outside, ToolInfo, ToolResult
from runtime.testing.cases import Answer, Case
from runtime.testing.clock import VirtualClock
from runtime.testing.memory import MemoryJournal, MemoryRun
from runtime.testing.playing import Played, play, play_on


def workflow_of(source):
    document = parse_yaml(source).data if isinstance(source, str) else source
    return Workflow.model_validate({"name": "test", "start": document["nodes"][0]["id"], **document})


def plan_of(source, **children):
    return Plan(workflow_of(source), {name: workflow_of(child) for name, child in children.items()})


async def played(source, children=None, **case):
    return await play(plan_of(source, **children or {}), Case.model_validate(case))


def says(text="", *calls, tokens=0):
    message = {"role": "assistant", "content": text}
    if calls:
        message["toolCalls"] = [
            {"id": f"c{at}", "name": name, "arguments": given} for at, (name, given) in enumerate(calls)
        ]
    return ModelReply(message, no_usage() | {"inputTokens": tokens}, "scripted")


class World:
    """Ports that keep a ledger of what was sent. A tool is a function of its arguments."""

    def __init__(self, replies=()):
        self.ledger = []
        self.keys = []
        self.asked = []
        self.replies = deque(replies)
        self._tools = {}

    def tool(self, name, function=lambda arguments: "done", **info):
        self._tools[name] = (ToolInfo(name, **{"policy": "allow", **info}), function)
        return self

    async def describe(self, name):
        return self._tools[name][0] if name in self._tools else None

    async def call(self, name, arguments, caller):
        self.ledger.append((name, arguments))
        self.keys.append(caller.idempotency_key)
        result = self._tools[name][1](arguments)
        result = await result if inspect.isawaitable(result) else result
        return result if isinstance(result, ToolResult) else ToolResult(result)

    async def complete(self, request, on_text):
        self.asked.append(request)
        if isinstance(reply := self.replies.popleft(), CallError):
            raise reply
        return reply

    async def send(self, request):
        self.ledger.append((request.method, request.url))
        return {"status": 200, "headers": {}, "body": None}


class Run(MemoryRun):
    def __init__(self, plan, world=None, given=None, *, events=(), state=None, clock=None, **setup):
        self.world, self.clock = world or World(), clock or VirtualClock()
        self.plan = plan if isinstance(plan, Plan) else plan_of(plan)
        journal = MemoryJournal()
        for event in events:
            journal.append(event)
        courier = Courier(Outside(self.world, self.world, self.world))
        state = state or fold(self.plan, events)
        super().__init__(
            self.plan, RunSetup("run", given, **setup), courier, clock=self.clock, journal=journal, state=state
        )

    async def until_rest(self, **answers):
        await play_on(
            self, self.clock, {node: deque(map(Answer.model_validate, each)) for node, each in answers.items()}
        )
        return self

    async def reply(self, decision, at=0, by="someone", **fields):
        self.answer(self.requests[at], {"decision": decision, **fields}, by)
        await self.drive()

    def after_crash(self):
        """Another owner, with only what was committed."""
        return Run(self.plan, self.world, events=self.events, clock=self.clock)

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def visits(self, node):
        return Played(self.status, events=self.events).visits(node)

    @property
    def kinds(self):
        return [request.asked["kind"] for request in self.requests]

    @property
    def output(self):
        assert self.status == "completed", self.as_json()
        return self.as_json()["output"]

    @property
    def error(self):
        return self.as_json()["error"]["code"]


class Gate:
    """A tool that hangs until it is let through."""

    def __init__(self):
        self.reached, self.open = asyncio.Event(), asyncio.Event()

    async def __call__(self, arguments):
        self.reached.set()
        await self.open.wait()
        return "through"
