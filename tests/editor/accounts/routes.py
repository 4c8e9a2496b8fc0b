"""The doors that Flowyard has, and those that the table has, named alike."""

import re

from channels.routing import URLRouter
from django.urls import URLResolver, get_resolver, resolve

from editor.api import api as rest_api
from editor.asgi import application
from editor.mcp.registry import built_in
from tests.editor.accounts.doors import Mcp, Rest, Socket
from tests.editor.accounts.table import DOORS


def every_door():
    paths = rest_api.get_openapi_schema()["paths"]
    calls = {f"{method.upper()} {shape_of(path[1:])}" for path, methods in paths.items() for method in methods}
    tools = {f"MCP {name} {action or ''}".strip() for name, tool in built_in().items() for action in tool.actions}
    return {*calls, *tools, *map(shape_of, routes(get_resolver().url_patterns + socket_routes()))}


def doors_in_table(ids):
    known = set()
    for door in DOORS:
        method, _, path = door.filled(ids)[0].partition("?")[0].rpartition(" ")
        match door:
            case Mcp():
                known.add(f"MCP {door.call}")
            case Socket():
                known.add(shape_of(next(str(each.pattern) for each in socket_routes() if each.pattern.match(path[1:]))))
            case _:
                route = shape_of(resolve(f"/api/v1{path}" if isinstance(door, Rest) else path).route)
                known |= {route, f"{method} {route}"}
    return known


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def socket_routes():
    router = application.application_mapping["websocket"]
    while not isinstance(router, URLRouter):
        router = router.inner
    return router.routes


def shape_of(route):
    return re.sub(r"<[^>]+>|\{\w+\}", "*", route).replace("^", "")
