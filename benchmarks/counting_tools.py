"""The tools that "write" steps call. Nothing marks them as reads, so each is committed before it is sent."""

import os

from pydantic import BaseModel

from providers import tool


class Number(BaseModel):
    n: int


class Line(BaseModel):
    text: str


@tool
async def add_one(number: Number) -> Number:
    return Number(n=number.n + 1)


@tool
async def line(number: Number) -> Line:
    return Line(text=os.urandom(100).hex())


registry = [add_one, line]
