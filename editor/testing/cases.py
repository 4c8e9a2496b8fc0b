"""Keeping a workflow's test cases."""

from collections import Counter

from django.db import IntegrityError, transaction
from pydantic import ValidationError

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.rest.problems import Refusal, not_found
from editor.testing.models import StoredCase
from editor.workflows.checking import invalid_workflow
from editor.workflows.lookups import find_workflow, require_workflow
from editor.workflows.models import Workflow
from editor.workflows.patching import within_limits
from runtime.language.data import Json, JsonObject
from runtime.language.problems import InvalidWorkflow, Path
from runtime.language.wording import dotted
from runtime.language.yaml_text import Parsed, dump_yaml, parse_yaml
from runtime.testing.cases import Case, cause_of

MOST_CASES = 200


@transaction.atomic
def import_cases(actor: Actor, name: str, source: str) -> list[StoredCase]:
    """Each replaces the case of its name."""
    actor.require(Role.EDITOR)
    workflow, cases = require_workflow(find_workflow(actor, name, lock=True), "tested"), _read(source)
    if twice := [name for name, count in Counter(case["name"] for case in cases).items() if count > 1]:
        raise Refusal(422, "invalid-test", f'Two cases are named "{twice[0]}". Give each a name of its own.')
    record(actor, "test.saved", workflow.name, tests=[case["name"] for case in cases])
    return [store_case(workflow, case) for case in cases]


def store_case(workflow: Workflow, case: JsonObject) -> StoredCase:
    rest = {"case": within_limits({key: part for key, part in case.items() if key != "name"})}
    stored, _ = workflow.cases.update_or_create(defaults=rest, workspace_id=workflow.workspace_id, name=case["name"])
    if workflow.cases.count() > MOST_CASES:
        raise Refusal(422, "too-many-tests", f"A workflow has at most {MOST_CASES} test cases. Delete some first.")
    return stored


def rewrite_case(actor: Actor, name: str, case_id: int, source: str) -> StoredCase:
    stored, cases = _find(actor, name, case_id), _read(source)
    if len(cases) != 1:
        raise Refusal(422, "invalid-test", "This takes one case. Import a whole file instead.")
    stored.name = cases[0].pop("name")
    stored.case = within_limits(cases[0])
    try:
        with transaction.atomic():
            stored.save()
            record(actor, "test.saved", name, tests=[stored.name])
    except IntegrityError as error:
        raise Refusal(409, "name-taken", f'There is already a case "{stored.name}". Choose another name.') from error
    return stored


@transaction.atomic
def delete_case(actor: Actor, name: str, case_id: int) -> None:
    stored = _find(actor, name, case_id)
    stored.delete()
    record(actor, "test.deleted", name, tests=[stored.name])


def as_written(stored: StoredCase) -> JsonObject:
    return {"name": stored.name, **stored.case}


def as_file(workflow: Workflow) -> str:
    return dump_yaml(
        {"workflow": f"{workflow.name}.yaml", "cases": [as_written(each) for each in workflow.cases.order_by("id")]}
    )


def _find(actor: Actor, name: str, case_id: int) -> StoredCase:
    actor.require(Role.EDITOR)
    if (stored := find_workflow(actor, name).cases.filter(id=case_id).first()) is None:
        raise not_found("test case", case_id)
    return stored


def _read(source: str) -> list[JsonObject]:
    try:
        parsed = parse_yaml(source)
    except InvalidWorkflow as error:
        raise invalid_workflow(error.problems) from error
    listed = parsed.data.get("cases") if isinstance(parsed.data, dict) else None
    if isinstance(listed, list):
        return [_checked(parsed, case, ("cases", index)) for index, case in enumerate(listed)]
    return [_checked(parsed, parsed.data, ())]


def _checked(parsed: Parsed, case: Json, place: Path) -> JsonObject:
    try:
        name = Case.model_validate(case).name
    except ValidationError as error:
        first = error.errors()[0]
        at, cause = (*place, *first["loc"]), cause_of(first, Case)
    else:
        if name.isprintable() and 0 < len(name) <= 200:
            return {**case, "name": name}
        at, cause = (*place, "name"), "Use one line of up to 200 characters."
    line = parsed.line_of(at) or 1
    raise Refusal(422, "invalid-test", f"Line {line}: {dotted(at) or 'the case'}: {cause}", line=line)
