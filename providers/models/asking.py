"""How tools and a reply schema are put to a model."""

import json

from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition

from runtime.ports import ModelRequest, OfferedTool


def instructions(request: ModelRequest) -> str | None:
    """States the schema even where it is enforced, because most servers do not show the model what they enforce."""
    if request.reply_schema is None:
        return request.prompt
    lead = "Call a tool when you need one. When you are done, reply" if request.tools else "Reply"
    schema = json.dumps(request.reply_schema, ensure_ascii=False)
    rule = f"{lead} with JSON that matches this JSON Schema, and nothing else:\n{schema}"
    return f"{request.prompt}\n\n{rule}" if request.prompt else rule


def parameters(request: ModelRequest, enforce_schema: bool) -> ModelRequestParameters:
    tools = [_definition(tool) for tool in request.tools]
    schema = request.reply_schema
    # The API takes only an object at the top.
    if not (enforce_schema and schema and schema.get("type") == "object"):
        return ModelRequestParameters(function_tools=tools)
    # Strict mode would rewrite the schema: every property required, and no others allowed.
    reply = OutputObjectDefinition(schema, name="reply", strict=False)
    return ModelRequestParameters(function_tools=tools, output_mode="native", output_object=reply)


def _definition(tool: OfferedTool) -> ToolDefinition:
    schema = {"type": "object", "properties": {}} | tool.input_schema
    return ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=schema, strict=False)
