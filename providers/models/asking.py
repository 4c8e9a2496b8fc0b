"""How settings, tools and a reply schema are put to a model."""

import json
from typing import cast

from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from providers.config.models import ModelOptions
from runtime.ports import ModelRequest, OfferedTool


def instructions(request: ModelRequest) -> str | None:
    """States the schema even where it is enforced, because most servers do not show the model what they enforce."""
    if request.reply_schema is None:
        return request.prompt
    lead = "Call a tool when you need one. When you are done, reply" if request.tools else "Reply"
    schema = json.dumps(request.reply_schema, ensure_ascii=False)
    rule = f"{lead} with JSON that matches this JSON Schema, and nothing else:\n{schema}"
    return f"{request.prompt}\n\n{rule}" if request.prompt else rule


def settings(options: ModelOptions, model: Model) -> ModelSettings:
    effort = options.reasoning_effort
    chosen = {
        "temperature": options.temperature,
        "max_tokens": options.max_tokens,
        "thinking": False if effort == "none" else effort,
        "extra_body": dict(options.extra_body) or None,
    }
    sent = {key: value for key, value in chosen.items() if value is not None and key not in model.unsupported_settings}
    return cast(ModelSettings, sent)


def parameters(request: ModelRequest, model: Model, *, enforce_schema: bool) -> ModelRequestParameters:
    tools = [_definition(tool) for tool in request.tools]
    schema = request.reply_schema
    if not (enforce_schema and schema):
        return ModelRequestParameters(function_tools=tools)
    # OpenAI's strict mode would make every property required. Anthropic has no other mode, and leaves them optional.
    reply = OutputObjectDefinition(schema, name="reply", strict=model.system == "anthropic")
    return ModelRequestParameters(function_tools=tools, output_mode="native", output_object=reply)


def _definition(tool: OfferedTool) -> ToolDefinition:
    schema = {"type": "object", "properties": {}} | tool.input_schema
    return ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=schema, strict=False)
