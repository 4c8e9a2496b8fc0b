"""The shipped examples, as starting points to copy."""

from functools import cache

from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.assets import EXAMPLES_DIR
from editor.audit.log import record
from editor.rest.problems import not_found
from editor.workflows.lookups import live_workflows
from editor.workflows.models import Workflow
from editor.workflows.outline import calls_of
from editor.workflows.services import add_workflow, free_name
from runtime.language.data import JsonObject
from runtime.language.yaml_text import parse_yaml


@cache
def recipes() -> dict[str, JsonObject]:
    files = (file for file in sorted(EXAMPLES_DIR.glob("*.yaml")) if not file.name.endswith(".test.yaml"))
    documents = (parse_yaml(file.read_bytes()).data for file in files)
    return {document["name"]: document for document in documents if "name" in document}


@transaction.atomic
def copy_recipe(actor: Actor, name: str) -> Workflow:
    actor.require(Role.EDITOR)
    if name not in recipes():
        raise not_found("recipe", name)
    taken = set(live_workflows(actor.workspace_id).values_list("name", flat=True))
    document = {**recipes()[name], "name": free_name(actor.workspace_id, name)}
    record(actor, "workflow.created", document["name"], recipe=name)
    return _add_with_children(actor.workspace_id, document, taken)


def _add_with_children(workspace_id: int, document: JsonObject, taken: set[str]) -> Workflow:
    taken.add(document["name"])
    for call in calls_of(document):
        if call.workflow in recipes() and call.workflow not in taken:
            _add_with_children(workspace_id, recipes()[call.workflow], taken)
    return add_workflow(workspace_id, document)
