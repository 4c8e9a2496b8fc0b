"""The language as models are taught it: the manual's own pages, so that the two cannot differ."""

import re
from functools import cache
from typing import Literal

from editor.assets import DOCS_DIR
from editor.workflows.node_types import NodeTypeOut, node_types
from runtime.language.data import JsonObject
from runtime.nodes.base import Node

Topic = Literal["language", "nodes", "expressions", "testing"]
TOPICS: dict[Topic, str] = {
    "language": "How a workflow is written and how it runs, with a table of the node types. Read this first.",
    "nodes": "Every node type's fields, with an example.",
    "expressions": "The syntax, filters and tests of `expr` and `template`.",
    "testing": "Test cases, with mocks, answers and expectations.",
}

_BODY = {"type": "object", "description": "A graph of its own: `start`, `nodes` and `connections`, as in a workflow."}
_COMMENT = re.compile(r"<!--.*?-->\n?")
_LINK_TO_A_FILE = re.compile(r"\[([^\]\n]+)\]\([\w./#-]+\)")


@cache
def guide(topic: Topic = "language") -> str:
    page = (DOCS_DIR / f"{topic}.md").read_text(encoding="utf-8")
    page = _LINK_TO_A_FILE.sub(r"\1", _COMMENT.sub("", page))
    return f"{page}\n## Node types\n\n{node_table()}" if topic == "language" else page


def node_table() -> str:
    common = ", ".join(_common_fields())
    heading = f"Every node may have {common}, and the optional route `error`. `?` marks what is optional.\n\n"
    return heading + "".join(f"- {_line(each)}\n" for each in node_types())


def own_schema(declared: NodeTypeOut) -> JsonObject:
    """A container's whole schema holds that of every other type, for its body."""
    schema = declared.node_schema
    if "$ref" not in schema:
        return schema
    own: JsonObject = schema["$defs"][schema["$ref"].rpartition("/")[2]]
    own = own | {"properties": own["properties"] | {"body": _BODY}}
    return own | {"$defs": {name: part for name, part in schema["$defs"].items() if f"#/$defs/{name}'" in repr(own)}}


def _common_fields() -> list[str]:
    return [field.alias or name for name, field in Node.model_fields.items()]


def _line(declared: NodeTypeOut) -> str:
    routes = [*declared.routes.main, *(f"{route}?" for route in declared.routes.optional if route != "error")]
    parts = {
        "Fields": _keys(own_schema(declared), but=("type", *_common_fields())),
        "Input": _keys(declared.input_shape or {}),
        "Routes": routes,
    }
    summary = " ".join(declared.description.partition("\n\n")[0].split())
    return " ".join([f"`{declared.type}`: {summary}", *(f"{k}: {', '.join(v)}." for k, v in parts.items() if v)])


def _keys(schema: dict[str, list[str]], but: tuple[str, ...] = ()) -> list[str]:
    required = schema.get("required", ())
    return [key if key in required else f"{key}?" for key in schema.get("properties", ()) if key not in but]
