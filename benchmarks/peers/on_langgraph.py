"""LangGraph on PostgreSQL, called in process, with a pool and each step's checkpoint written before the next."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from itertools import chain, pairwise
from typing import Annotated, TypedDict
from uuid import uuid4

from aiohttp import ClientSession
from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send, interrupt
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from benchmarks.client import call, new_client
from benchmarks.workloads import Bench, Contender, OneRun, Workload, random_line

os.environ["LANGSMITH_TRACING"] = "false"


class State(TypedDict):
    total: int
    # Stores what each step adds, where the default stores the whole list each time.
    gathered: Annotated[list, DeltaChannel(lambda held, added: list(chain(held, *added)))]


async def add_one(state: State) -> dict:
    return {"total": state["total"] + 1}


async def add_line(state: State) -> dict:
    return {"total": state["total"] + 1, "gathered": [random_line()]}


async def one_item(item: int) -> dict:
    return {"gathered": [item + 1]}


async def take_last(state: State) -> dict:
    return {"total": max(state["gathered"])}


async def ask(state: State) -> dict:
    return {"total": interrupt("Go?")}


def graph_of(shape: str, size: int, slow_server: ClientSession) -> StateGraph:
    graph = StateGraph(State)

    async def go_on(state: State) -> str:
        return "pass" if state["total"] < size else END

    async def fan_out(state: State) -> list[Send]:
        return [Send("item", item) for item in range(size)]

    async def add_one_slowly(state: State) -> dict:
        return {"total": (await call(slow_server, f"/?n={state['total']}"))["n"]}

    if shape == "decision":
        return graph.add_sequence([ask, add_one]).add_edge(START, "ask")
    if shape == "loop":
        return graph.add_node("pass", add_line).add_edge(START, "pass").add_conditional_edges("pass", go_on)
    if shape == "map":
        graph.add_node("item", one_item).add_node("last", take_last).add_edge("item", "last")
        return graph.add_conditional_edges(START, fan_out)
    for before, name in pairwise([START, *map(str, range(size))]):
        graph.add_node(name, add_one_slowly if shape == "calls" else add_one).add_edge(before, name)
    return graph


async def prepare(saver: AsyncPostgresSaver, slow_server: ClientSession, workload: Workload) -> dict[str, OneRun]:
    compiled = graph_of(workload.shape, workload.size, slow_server).compile(saver)

    async def invoke(given: object, thread: str) -> int | OneRun:
        config = {"configurable": {"thread_id": thread}, "recursion_limit": workload.size + 10}
        state = await compiled.ainvoke(given, config, durability="sync")
        return partial(invoke, Command(resume=0), thread) if "__interrupt__" in state else state["total"]

    return {"": lambda: invoke({"total": 0}, uuid4().hex)}


@asynccontextmanager
async def started(bench: Bench) -> AsyncIterator[Contender]:
    settings = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    pool = AsyncConnectionPool(bench.database_url, max_size=20, kwargs=settings, open=False)
    async with pool, new_client(base_url=bench.slow_url) as http:
        await (saver := AsyncPostgresSaver(pool)).setup()
        yield Contender(f"LangGraph {version('langgraph')}", partial(prepare, saver, http), bench.database_url)
