"""LangGraph on PostgreSQL, called in process, with a pool and each step's checkpoint written before the next."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain, pairwise
from typing import Annotated, TypedDict
from uuid import uuid4

from langgraph.channels.delta import DeltaChannel
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send
from psycopg.rows import dict_row
from psycopg_pool import AsyncConnectionPool

from benchmarks.workloads import OneRun, Workload, random_line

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


def graph_of(shape: str, size: int) -> StateGraph:
    graph = StateGraph(State)

    async def go_on(state: State) -> str:
        return "pass" if state["total"] < size else END

    async def fan_out(state: State) -> list[Send]:
        return [Send("item", item) for item in range(size)]

    if shape == "loop":
        return graph.add_node("pass", add_line).add_edge(START, "pass").add_conditional_edges("pass", go_on)
    if shape == "map":
        graph.add_node("item", one_item).add_node("last", take_last).add_edge("item", "last")
        return graph.add_conditional_edges(START, fan_out)
    for before, name in pairwise([START, *map(str, range(size))]):
        graph.add_node(name, add_one).add_edge(before, name)
    return graph


@dataclass
class LangGraph:
    database_url: str
    saver: AsyncPostgresSaver
    name: str = f"LangGraph {version('langgraph')}"

    def prepare(self, workload: Workload) -> OneRun:
        compiled = graph_of(workload.shape, workload.size).compile(self.saver)

        async def one_run() -> int:
            config = {"configurable": {"thread_id": uuid4().hex}, "recursion_limit": workload.size + 10}
            return (await compiled.ainvoke({"total": 0}, config, durability="sync"))["total"]

        return one_run


@asynccontextmanager
async def langgraph_on(database_url: str) -> AsyncIterator[LangGraph]:
    settings = {"autocommit": True, "prepare_threshold": 0, "row_factory": dict_row}
    async with AsyncConnectionPool(database_url, max_size=20, kwargs=settings, open=False) as pool:
        await (saver := AsyncPostgresSaver(pool)).setup()
        yield LangGraph(database_url, saver)
