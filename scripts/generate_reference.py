"""Writes the JSON Schemas, and the parts of the reference pages between `generated` comments."""

import json
import re
from collections.abc import Iterable, Iterator
from inspect import cleandoc
from pathlib import Path

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from runtime.checker import check
from runtime.checker.codes import CODES
from runtime.language.document import Workflow
from runtime.language.field_errors import fields_of
from runtime.language.filters import FAMILIES, FILTERS, FUNCTIONS, TESTS
from runtime.language.problems import InvalidWorkflow, Problem
from runtime.language.yaml_text import parse_yaml
from runtime.nodes import NODE_TYPES
from runtime.nodes.base import Node
from runtime.playbooks.document import Playbook

DOCS = Path(__file__).parent.parent / "docs"
REGION = re.compile(r"(<!-- generated: (\w+) ?([\w-]*) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(heading: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [[" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in (heading, *rows)]
    lines.insert(1, ["---"] * len(lines[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def ticked(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def field_row(key: str, field: FieldInfo) -> list[str]:
    default = "required" if field.is_required() else f"`{json.dumps(to_jsonable_python(field.default))}`"
    is_value = isinstance(field.json_schema_extra, dict) and field.json_schema_extra.get("x-value")
    return [f"`{key}`", default.replace("`null`", ""), "yes" if is_value else "", field.description or ""]


def fields(model: type[BaseModel], leaving_out: Iterable[str] = ("type",)) -> str:
    rows = [field_row(key, field) for key, (_, field) in fields_of(model).items() if key not in leaving_out]
    return table(["Field", "Default", "Computed", "Meaning"], rows) if rows else ""


def node(name: str) -> Iterator[str]:
    declared = NODE_TYPES[name]
    yield f"## {name}"
    yield cleandoc(declared.__doc__ or "")
    facts = {
        "Routes": declared.routes.main,
        "Optional routes": declared.routes.optional,
        "Keys of `input`": (declared.input_shape or {}).get("properties"),
    }
    yield " ".join(f"{label}: {ticked(names)}." for label, names in facts.items() if names)
    yield fields(declared, fields_of(Node))


def problems_in(source: str) -> list[Problem]:
    try:
        parsed = parse_yaml(source)
    except InvalidWorkflow as refusal:
        return refusal.problems
    return check(parsed.data, line_of=parsed.line_of)


def problems(_: str) -> Iterator[str]:
    for name, code in CODES.items():
        yield f"### {name}\n\n{code.severity.capitalize()}. {code.meaning}\n\n```yaml\n{code.example}```"
        yield from (f"> Line {each.line}: {each.message} {each.fix}" for each in problems_in(code.example))


def filters(_: str) -> Iterator[str]:
    declared = dict.fromkeys(function for registry in (FUNCTIONS, FILTERS, TESTS) for function in registry.values())
    for family in FAMILIES:
        yield f"### {cleandoc(family.__doc__ or '')}"
        rows = []
        for function in (each for each in declared if each.body.__module__ == family.__name__):
            meaning, expression, result = re.split(r"`([^`]+)` → ", function.body.__doc__ or "")
            name, *aliases = function.names
            subject, _, rest = function.usage[1:-1].partition(", ")
            joint = "is" if TESTS.get(name) is function else "|"
            call = f"{subject} {joint} {name}" + (f"({rest})" if rest else "")
            usage = f"`{name}{function.usage}`" if FUNCTIONS.get(name) is function else f"`{call}`"
            rows.append(
                [usage, meaning + (f"Also {ticked(aliases)}." if aliases else ""), f"`{expression}` → {result}"]
            )
        yield table(["Use", "Gives", "Example"], rows)


SECTIONS = {"node": node, "problems": problems, "filters": filters, "common": lambda _: iter([fields(Node)])}


def filled(region: re.Match[str]) -> str:
    return region[1] + "\n\n".join(filter(None, SECTIONS[region[2]](region[3]))) + "\n" + region[4]


def schema(model: type[BaseModel]) -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | model.model_json_schema(), indent=1) + "\n"


def generated() -> dict[Path, str]:
    pages = (DOCS / f"{name}.md" for name in ("nodes", "problems", "expressions"))
    texts = {page: REGION.sub(filled, page.read_text("utf-8")) for page in pages}
    return texts | {DOCS / f"{model.__name__.lower()}.schema.json": schema(model) for model in (Workflow, Playbook)}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8")
