"""What an MCP server answers, as plain data."""

import mcp_types as types

from providers.tools.source import ListedTool, Resource, ToolError
from runtime.errors import CallError
from runtime.language.values import as_text
from runtime.ports import Effect, ToolInfo, ToolResult


def to_info(tool: types.Tool) -> ToolInfo:
    hints = tool.annotations or types.ToolAnnotations()
    effect: Effect | None = "read" if hints.read_only_hint else "idempotent" if hints.idempotent_hint else None
    return ListedTool(tool.name, tool.description or "", tool.input_schema, tool.output_schema, suggested_effect=effect)


def to_result(tool: str, result: types.CallToolResult) -> ToolResult:
    structured = result.structured_content
    if structured is not None and not result.is_error:
        return ToolResult(structured)
    text = "\n".join(map(_text_of, result.content))
    if result.is_error:
        raise ToolError(text or as_text(structured or f"{tool} failed, and did not say why."))
    return ToolResult(text)


def to_resource(uri: str, result: types.ReadResourceResult) -> Resource:
    parts = [part for part in result.contents if isinstance(part, types.TextResourceContents)]
    if not parts:
        raise CallError("tool", f"{uri} is not text, and only text can be read.")
    return Resource("\n".join(part.text for part in parts), parts[0].mime_type)


def _text_of(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink(uri=uri):
            return uri
    return f"[{block.type} left out]"
