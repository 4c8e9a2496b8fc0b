"""The table in docs/limits.md against the code."""

import re
from pathlib import Path

from django.conf import settings

from editor.files import services as files
from editor.runs.waiting import LONGEST_WAIT_SECONDS
from editor.server import bodies
from editor.server.messages import MOST_MESSAGE_BYTES
from editor.server.rates import REQUESTS_A_MINUTE
from editor.testing.cases import MOST_CASES
from editor.triggers.hosted import turns, views, visitors
from editor.triggers.mail import guards
from editor.triggers.services import MOST_TRIGGERS
from editor.triggers.shapes import Form
from editor.workflows.shapes import MAX_OPERATIONS
from providers import redaction
from providers.http.client import MOST_RESPONSE_BYTES
from providers.http.exchange import MOST_REDIRECTS
from providers.mail.reading import MOST_ATTACHMENTS
from providers.models import attachments
from providers.models.chat import chunks
from providers.tools.mcp.listing import MOST_PAGES
from providers.tools.mcp.transports import MOST_EVENT_BYTES
from providers.tools.openapi import document as openapi
from providers.tools.std.functions import MOST_MEMORY_BYTES, MOST_RESOURCE_BYTES
from runtime import sandbox
from runtime.checker import allowance
from runtime.checker.declarations import MOST_CODE_READ
from runtime.engine.context import DEEPEST_CHILD
from runtime.engine.jobs import CodeJob, ModelJob, ToolJob
from runtime.language import plain, schemas
from runtime.language.document import Budget
from runtime.language.expressions import budget, extent, syntax
from runtime.language.filters.patterns import MAX_WORK
from runtime.language.loader import MAX_NODES
from runtime.language.problems import MAX_PROBLEMS
from runtime.language.schema_patterns import MAX_PATTERN_BYTES
from runtime.language.yaml_builder import MAX_VALUES
from runtime.language.yaml_text import MAX_TEXT
from runtime.nodes.map import MAX_ITEMS
from runtime.playbooks.document import MAX_STEPS

PAGE = (Path(__file__).parents[1] / "docs/limits.md").read_text()
UNITS = {" KiB": 2**10, " MiB": 2**20, " MB": 10**6, "": 1}
FIGURES = {
    "A body": [settings.DATA_UPLOAD_MAX_MEMORY_SIZE],
    "A body that may hold files: an upload, a webhook or a mail": [bodies.MOST_UPLOAD_BYTES],
    "A file, a multipart webhook or an incoming mail": [files.MOST_FILE_BYTES],
    "A message that a client sends on a websocket": [MOST_MESSAGE_BYTES],
    "[Requests of one token, session or webhook](#request-rate)": [REQUESTS_A_MINUTE],
    "`wait`, on a request": [LONGEST_WAIT_SECONDS],
    "A filled-in form; a chat message": [views.MOST_TURN_BYTES, turns.LONGEST_MESSAGE],
    "Forms, messages and uploads from one address or person": [visitors.MOST_A_MINUTE],
    "Those of all visitors who are not signed in": [Form.model_fields["hourly_limit"].default],
    "Uploaded by visitors from one address": [visitors.MOST_MIB_AN_HOUR * 2**20],
    "Uploaded by all visitors of a page": [visitors.MOST_MIB_AN_HOUR],
    "Mail from one sender to one trigger": [guards.MOST_A_MINUTE],
    "Attachments of an incoming mail": [MOST_ATTACHMENTS],
    "A file of YAML or JSON": [MAX_TEXT, MAX_VALUES, plain.MAX_DEPTH],
    "A patch to a draft": [MAX_OPERATIONS, MAX_TEXT],
    "A workflow": [MAX_NODES],
    "A playbook": [MAX_STEPS],
    "An expression; a template": list(syntax.MAX_LENGTH.values()),
    "The structure of either": [syntax.MAX_NESTING, syntax.MAX_PARTS, syntax.MAX_NESTED_LOOPS],
    "All expressions and template tags of a workflow": [extent.MAX_TOKENS],
    "Schemas that a JSON Schema's references apply to one value": [schemas.MAX_APPLIED],
    "What the patterns of a JSON Schema, or of all in a workflow, compile to": [MAX_PATTERN_BYTES],
    "[Checking a workflow](#checking)": [allowance.MAX_SECONDS],
    "Reviewing a workflow for a deployment": [allowance.REVIEW_SECONDS],
    "Problems reported by each family of checks": [MAX_PROBLEMS],
    "Code that the checker reads in one workflow": [MOST_CODE_READ],
    "Test cases of a workflow; triggers of a deployment": [MOST_CASES, MOST_TRIGGERS],
    "A value: an input, signal, answer, step output or state key": [
        plain.MAX_SIZE,
        plain.MAX_DEPTH,
        plain.MAX_INTEGER_BITS,
    ],
    "A map's items": [MAX_ITEMS],
    "What a map's items give and write, together": [plain.MAX_SIZE],
    "Steps of a run": [Budget().steps],
    "Children within children": [DEEPEST_CHILD],
    "Computing one value": [budget.MAX_SECONDS, budget.MAX_BUILT],
    "A regular expression's compiled size times its text's length": [MAX_WORK],
    "Text that a schema's `pattern` with look-around checks": [schemas.MAX_BACKTRACKED_TEXT],
    "A code node": [sandbox.MAX_SOURCE, sandbox.MAX_MEMORY, sandbox.MAX_HOST_CALLS],
    "A step's time, if it has no `timeout`": [job.default_seconds for job in (CodeJob, ToolJob, ModelJob)],
    "An HTTP response, decompressed": [MOST_RESPONSE_BYTES, MOST_REDIRECTS],
    "Attachments of one model call, history included": [attachments.MOST_BYTES, attachments.MOST_FILES],
    "A reply from a compatible model server": [chunks.MOST_BYTES],
    "One MCP event over HTTP; pages of an MCP tool list": [MOST_EVENT_BYTES, MOST_PAGES],
    "An OpenAPI document": [openapi.MOST_BYTES],
    "A memory value; a resource": [MOST_MEMORY_BYTES, MOST_RESOURCE_BYTES],
    "A provider's error message": [redaction.LONGEST_MESSAGE],
}


def figures_in(text):
    found = re.findall(r"(\d+(?:,\d{3})*)( KiB| MiB| MB|)", text)
    return [int(number.replace(",", "")) * UNITS[unit] for number, unit in found]


def test_every_figure_in_the_table_is_the_one_in_force():
    rows = re.findall(r"^\| (.+?) \| (.*\d.*?) \| .+ \|$", PAGE.partition("\n## ")[0], re.MULTILINE)

    assert {what: figures_in(most) for what, most in rows} == FIGURES


def test_so_are_the_figures_in_the_text():
    text = " ".join(PAGE.split())

    assert f"plus {plain.ENTRY_SIZE} for each list item" in text
    assert f"closes within {bodies.LINGER_SECONDS} s" in text
    assert f"after {files.UNUSED_DAYS} days, and one from a hosted page after {visitors.UNUSED_DAYS} day," in text
