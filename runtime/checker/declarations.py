"""Schemas, state keys, permissions and code: what can be judged without the graph."""

import ast
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache

from pydantic import BaseModel

from runtime.checker.outline import Outline
from runtime.engine.store import REDUCERS
from runtime.language.data import Json, JsonObject
from runtime.language.field_errors import fields_of
from runtime.language.plain import as_text
from runtime.language.problems import Path, Problem
from runtime.language.schema_patterns import MAX_PATTERN_BYTES, TOO_MANY
from runtime.language.schemas import BadSchema, schema_for
from runtime.language.shapes import of_data
from runtime.language.wording import KIND_PHRASES, choose_from, excerpt, kind_phrase
from runtime.sandbox import MAX_SOURCE

REDUCED_KINDS = {
    "append": {"array"},
    "extend": {"array"},
    "set_union": {"array"},
    "add": {"number"},
    "max": {"number", "string"},
    "merge_object": {"object"},
}
MOST_CODE_READ = 400_000
_PATTERN_FIX = 'Use "maxLength" in place of counted repeats such as {1,100}.'
_CODE_FILE = "<code node>"
warnings.filterwarnings("ignore", module=_CODE_FILE)


@cache
def marked_fields(model: type[BaseModel], mark: str, value: Json) -> list[tuple[str, str]]:
    """The fields whose JSON Schema carries this mark, by their names on paper and in Python."""
    extras = ((key, name, field.json_schema_extra) for key, (name, field) in fields_of(model).items())
    return [(key, name) for key, name, extra in extras if isinstance(extra, dict) and extra.get(mark) == value]


def check_declarations(outline: Outline) -> Iterator[Problem]:
    yield from _check_schemas(outline)
    yield from _check_permissions(outline)
    for key, schema in (outline.state_keys or {}).items():
        yield from _check_state_key(key, schema)
    yield from _check_code(outline)


def _schemas(outline: Outline) -> Iterator[tuple[Json, Path, str, str | None]]:
    parts = [(outline.workflow, (), None), *((site.node, site.path, site.id) for site in outline.sites)]
    for part, path, node in parts:
        for key, name in marked_fields(type(part), "x-editor", "schema"):
            if (schema := getattr(part, name)) is not None:
                yield schema, path, key, node


def _check_schemas(outline: Outline) -> Iterator[Problem]:
    seen, room = set(), MAX_PATTERN_BYTES
    for schema, path, key, node in outline.allowance.within(_schemas(outline)):
        try:
            if (compiled := schema_for(schema)) not in seen:
                seen.add(compiled)
                room -= compiled.pattern_bytes
        except BadSchema as error:
            owner = f' of "{node}"' if node else ""
            message = f'"{key}"{owner} is not a valid JSON Schema: {error}.'
            fix = _PATTERN_FIX if TOO_MANY in message else _schema_fix(schema, error.path)
            yield Problem(code="invalid-field", message=message, fix=fix, node=node, path=(*path, key, *error.path))
        if room < 0:
            message = f"Together, the schemas' {TOO_MANY}."
            yield Problem(code="invalid-field", message=message, fix=_PATTERN_FIX, node=node, path=(*path, key))
            return


def _schema_fix(schema: Json, path: Path) -> str:
    if path[-1:] == ("type",):
        for step in path:
            schema = schema[int(step)] if isinstance(schema, list) else schema.get(step, {})
        return choose_from(as_text(schema), KIND_PHRASES)
    if path[-1:] == ("required",):
        return 'List the required keys beside "properties", as in "required: [name]".'
    return "Mend it as JSON Schema 2020-12 has it, with references only to its own parts."


def _check_permissions(outline: Outline) -> Iterator[Problem]:
    named: dict[str, str] = {}
    for index, permission in enumerate(outline.workflow.permissions.tools):
        if named.setdefault(permission.name, permission.tool) != permission.tool:
            message = f'More than one tool has the id "{permission.name}".'
            yield Problem(code="duplicate-id", message=message, fix="Rename one.", path=("permissions", "tools", index))


def _check_state_key(key: str, schema: JsonObject) -> Iterator[Problem]:
    path, reducer, default = (
        ("stateSchema", "properties", key),
        as_text(schema.get("reducer", "replace")),
        schema.get("default"),
    )
    if reducer not in REDUCERS:
        message = f'The state key "{key}" has the reducer "{excerpt(reducer)}", which does not exist.'
        yield Problem(
            code="invalid-field", message=message, fix=choose_from(reducer, REDUCERS), path=(*path, "reducer")
        )
    elif default is not None and reducer in REDUCED_KINDS and of_data(default).kinds.isdisjoint(REDUCED_KINDS[reducer]):
        message = f'The state key "{key}" starts as {kind_phrase(default)}, which "{reducer}" cannot merge into.'
        fix = "Change the default or the reducer."
        yield Problem(code="type-mismatch", message=message, fix=fix, path=(*path, "default"))


def _check_code(outline: Outline) -> Iterator[Problem]:
    """Only warnings: the sandbox knows a newer Python than the one that may be reading this."""
    read = 0
    for site in outline.sites:
        for key, name in marked_fields(type(site.node), "x-editor", "python"):
            if (source := getattr(site.node, name)) is not None and read < MOST_CODE_READ:
                read += len(source)
                if mistake := _mistake_in(source):
                    message = f'The code of "{site.id}" {mistake[0]}.'
                    yield site.problem("invalid-field", message, mistake[1], (key,), "warning")


@lru_cache(maxsize=2048)
def _mistake_in(source: str) -> tuple[str, str] | None:
    if len(source) > MAX_SOURCE:
        return f"is longer than {MAX_SOURCE:,} characters", "Move it into a Python toolset."
    try:
        ast.parse(source, _CODE_FILE)
    except SyntaxError as error:
        return f"has a mistake on its line {error.lineno}: {error.msg}", "Mend that line."
    except (ValueError, RecursionError, MemoryError):
        return "cannot be read as Python", "Remove stray characters and very deep nesting."
    return None if "main" in source else ("has no main", 'Define "def main(input):" and return the output.')
