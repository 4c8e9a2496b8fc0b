"""What a hosted page is told about itself."""

from editor.triggers.hosted.conversing import listener_of, takes_attachments
from editor.triggers.hosted.visitors import Visit
from editor.triggers.shapes import Form
from runtime.language.data import Json, JsonObject

TURNS_SHOWN = 100


def page_facts(visit: Visit) -> JsonObject:
    page, workflow = visit.page, visit.trigger.plan.root.workflow
    facts: JsonObject = {
        "type": page.type,
        "title": page.title or workflow.title or workflow.name,
        "description": page.description,
        "user": visit.user if visit.is_member else None,
    }
    if isinstance(page, Form):
        output_schema = (workflow.output_schema or {}) if page.show_output else None
        return facts | {"inputSchema": workflow.input_schema, "outputSchema": output_schema}
    return facts | {"takesFiles": takes_files(visit)} | _latest_conversation(visit)


def takes_files(visit: Visit) -> bool:
    plan = visit.trigger.plan
    if isinstance(visit.page, Form):
        return _has_file_field(plan.root.workflow.input_schema)
    return takes_attachments(plan) and listener_of(plan) is None


def _has_file_field(schema: Json) -> bool:
    if isinstance(schema, dict):
        return schema.get("format") == "file" or any(map(_has_file_field, schema.values()))
    return isinstance(schema, list) and any(map(_has_file_field, schema))


def _latest_conversation(visit: Visit) -> JsonObject:
    own = visit.trigger.turns.filter(visitor=visit.user).order_by("-id")
    thread = own.values_list("thread", flat=True).first()
    turns = reversed(own.filter(thread=thread)[:TURNS_SHOWN])
    shown = [{"key": turn.key, "state": "working"} | turn.said | (turn.ending or {}) for turn in turns]
    return {"thread": thread, "turns": shown}
