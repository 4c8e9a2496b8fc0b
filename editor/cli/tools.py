"""`flowyard tools`: what the toolsets offer, through the API."""

import json
import sys
from collections.abc import Iterable
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated

import typer

from editor.cli.output import CommandError, JsonFlag, harmless, show, table
from runtime.language.data import Json, JsonObject

if TYPE_CHECKING:
    from editor.cli.client import Client

ToolName = Annotated[str, typer.Argument(metavar="TOOLSET/TOOL")]
ToolsetName = Annotated[str | None, typer.Argument(metavar="[TOOLSET]", help="Default: all of them.")]
Refresh = Annotated[bool, typer.Option("--refresh", help="Ask the toolset first, instead of using its stored list.")]


def register(app: typer.Typer) -> None:
    family = typer.Typer(no_args_is_help=True, help="List, inspect and call tools.")
    family.command("list")(list_tools)
    for command in (inspect, call, resources, prompts):
        family.command()(command)
    app.add_typer(family, name="tools")


def list_tools(
    toolset: ToolsetName = None,
    search: Annotated[str, typer.Option(help="Words to find in names and descriptions.")] = "",
    refresh: Refresh = False,
    as_json: JsonFlag = False,
) -> None:
    """One line for each tool."""
    client = _client(toolset, refresh)
    found = client.pages("/tools", toolset=toolset, q=search, schemas=False, limit=1000)
    tools = [{key: value for key, value in tool.items() if not key.endswith("Schema")} for tool in found]
    rows = [(tool["name"], tool["policy"], tool["effect"], _brief(tool["description"])) for tool in tools]
    show({"items": tools}, table(("tool", "policy", "effect", "description"), rows), as_json=as_json)


def inspect(name: ToolName, as_json: JsonFlag = False) -> None:
    """A tool's rules, arguments and output. With --json, its whole schemas."""
    from editor.cli.client import path_of

    tool = _client().send("GET", path_of("tools", *name.split("/")))
    lines = [f"{tool['name']}  policy: {tool['policy']}  effect: {tool['effect']}", tool["description"]]
    lines += [f"{key.capitalize()}: {', '.join(tool[key])}" for key in ("approvers", "outcomes") if tool[key]]
    lines += [
        f"\n{_fields('argument', tool['inputSchema'])}".rstrip(),
        f"\n{_fields('output', tool['outputSchema'])}".rstrip(),
    ]
    show(tool, "\n".join(filter(None, lines)), as_json=as_json)


def call(
    name: ToolName,
    arguments: Annotated[str, typer.Option("--input", "--arguments", metavar="JSON", help="Its arguments.")] = "{}",
    context: Annotated[str, typer.Option(metavar="JSON", help="What a run's context would hold.")] = "{}",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Confirm a call that may change something.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Call a tool now, outside any run, and print its output."""
    body = {"tool": name, "arguments": _object("--input", arguments), "context": _object("--context", context)}
    client = _client()
    try:
        result = client.send("POST", "/tool-calls", body | {"confirm": yes})
    except CommandError as error:
        if error.document["code"] != "unconfirmed":
            raise
        if not (sys.stdin.isatty() and typer.confirm(f"{name} may change something. Call it?", err=True)):
            raise CommandError("unconfirmed", f"{name} may change something. Add --yes to call it.") from None
        result = client.send("POST", "/tool-calls", body | {"confirm": True})
    output = (
        result["output"]
        if isinstance(result["output"], str)
        else json.dumps(result["output"], indent=2, ensure_ascii=False)
    )
    show(result, f"Outcome: {result['outcome']}\n{output}" if result["outcome"] else output, as_json=as_json)


def resources(toolset: ToolsetName = None, refresh: Refresh = False, as_json: JsonFlag = False) -> None:
    """The resources that MCP toolsets offer. None is fetched."""
    found = _extras("resources", toolset, refresh)
    rows = [
        (each["toolset"], each["uri"], each["mimeType"], _brief(each["description"] or each["name"])) for each in found
    ]
    show({"items": found}, table(("toolset", "uri", "type", "description"), rows), as_json=as_json)


def prompts(toolset: ToolsetName = None, refresh: Refresh = False, as_json: JsonFlag = False) -> None:
    """The prompts that MCP toolsets offer. None is fetched."""
    found = _extras("prompts", toolset, refresh)
    rows = [
        (each["toolset"], each["name"], _signature(each["arguments"]), _brief(each["description"])) for each in found
    ]
    show({"items": found}, table(("toolset", "prompt", "arguments", "description"), rows), as_json=as_json)


def _client(toolset: str | None = None, refresh: bool = False) -> "Client":
    from editor.cli.client import Client, path_of

    client = Client()
    for name in _names(client, toolset) if refresh else ():
        tested = client.send("POST", path_of("toolsets", name, "test"))
        if tested["state"] == "failing":
            print(f"Warning: {harmless(tested['error'])}", file=sys.stderr)
    return client


def _names(client: "Client", toolset: str | None) -> list[str]:
    if toolset:
        return [toolset]
    return [each["name"] for each in client.send("GET", "/status")["toolsets"] if each["state"] != "disabled"]


def _extras(kind: str, toolset: str | None, refresh: bool) -> list[JsonObject]:
    from editor.cli.client import path_of

    client = _client(toolset, refresh)
    return [
        {"toolset": name, **each}
        for name in _names(client, toolset)
        for each in client.pages(path_of("toolsets", name, kind))
    ]


def _object(option: str, text: str) -> Json:
    from pydantic_core import from_json

    try:
        value = from_json(text, allow_inf_nan=False)
    except (ValueError, TypeError) as error:
        raise CommandError("invalid-input", f"{option} is not JSON: {error}.") from None
    if not isinstance(value, dict):
        raise CommandError("invalid-input", f'{option} must be an object, such as {{"name": "value"}}.')
    return value


def _fields(heading: str, schema: JsonObject | None) -> str:
    declared = {
        name: each if isinstance(each, dict) else {} for name, each in (schema or {}).get("properties", {}).items()
    }
    required = (schema or {}).get("required", ())
    rows = [
        (name if name in required else f"{name}?", _type(each), _brief(each.get("description", "")))
        for name, each in declared.items()
    ]
    return table((heading, "type", "description"), rows, empty="")


def _type(schema: JsonObject) -> str:
    kinds = (
        schema.get("enum")
        or schema.get("type")
        or [_type(each) for each in schema.get("anyOf", ()) if isinstance(each, dict)]
    )
    text = " | ".join(map(str, kinds)) if isinstance(kinds, list) else kinds
    return shorten(text, 40, placeholder=" …") or str(schema.get("$ref", "any")).rpartition("/")[2]


def _signature(arguments: Iterable[JsonObject]) -> str:
    return ", ".join(each["name"] + ("" if each["required"] else "?") for each in arguments)


def _brief(text: str) -> str:
    return shorten(str(text).partition("\n\n")[0], 70, placeholder=" …")
