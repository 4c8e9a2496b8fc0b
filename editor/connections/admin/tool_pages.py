"""A toolset's other pages: its tools and their rules, a call by hand, and its resources and prompts."""

import json
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.template.response import TemplateResponse

from editor.admin.site import site
from editor.audit.log import record
from editor.connections.calling import call_by_hand
from editor.connections.catalogue import catalogue_of, matching
from editor.connections.forms.calls import CallForm, arguments_of, starting_arguments
from editor.connections.forms.rules import EFFECTS, POLICIES, bulk_rules, edited_rules
from editor.connections.listing import refresh_stale_lists
from editor.connections.models import ToolList, Toolset
from editor.connections.rules import Changes, change_rules
from editor.rest.problems import Refusal
from providers.config.toolsets import STD

TOOLS_PER_PAGE = 50


def tools(request: Any, name: str) -> HttpResponse:
    row, search = _toolset(request, name), request.GET.get("q", "")
    refresh_stale_lists(row.workspace_id)
    every = catalogue_of(row, with_unlisted=True)
    found = {tool.name.partition("/")[2]: tool for tool in matching(every.values(), search)}
    if request.method == "POST":
        bulk = request.POST.get("all")
        _save(request, row, bulk_rules(bulk, found) if bulk else edited_rules(request.POST, every))
        return redirect(request.get_full_path())
    page = Paginator(sorted(found), TOOLS_PER_PAGE).get_page(request.GET.get("page"))
    entry = row.sealed_entry
    rows = [
        {
            "name": short,
            "tool": found[short],
            "approvers": ", ".join(entry.tool_approvers.get(short, ())),
            "suggested": EFFECTS.get(found[short].suggested_effect or ""),
        }
        for short in page
    ]
    return _page(
        request,
        row,
        "tools",
        rows=rows,
        page=page,
        search=search,
        policies=POLICIES,
        effects=EFFECTS,
        has_suggestions=any(tool.suggested_effect not in (None, tool.effect) for tool in found.values()),
        default_approvers=", ".join(entry.approvers) or "Anyone",
    )


def call(request: Any, name: str) -> HttpResponse:
    row = _toolset(request, name)
    if (tool := catalogue_of(row).get(request.GET.get("tool", ""))) is None:
        raise Http404
    form = CallForm(request.POST if request.method == "POST" else None, initial={"arguments": starting_arguments(tool)})
    outcome: dict[str, Any] = {}
    if form.is_valid():
        given = form.cleaned_data
        try:
            result = call_by_hand(
                request.actor, tool.name, given["arguments"], given["context"], confirmed=given["confirm"]
            )
        except Refusal as refusal:
            outcome = {"failure": refusal.detail}
        else:
            is_text = isinstance(result.output, str)
            outcome = {
                "result": result,
                "output": result.output if is_text else json.dumps(result.output, indent=2, ensure_ascii=False),
            }
    return _page(request, row, "call", tool=tool, form=form, arguments=arguments_of(tool), **outcome)


def extras(request: Any, name: str) -> HttpResponse:
    row = _toolset(request, name)
    listed = ToolList.objects.filter(pk=row.pk).only("resources", "prompts").first() or ToolList()
    return _page(request, row, "extras", resources=listed.resources, prompts=listed.prompts)


def tabs(row: Toolset, current: str) -> dict[str, Any]:
    provider = row.sealed_entry.provider
    is_mcp = bool(provider and provider.type.startswith("mcp"))
    return {
        "toolset": row,
        "tab": current,
        "tool_count": len(catalogue_of(row)),
        "is_mcp": is_mcp,
        "is_built_in": not provider,
    }


def _toolset(request: Any, name: str) -> Toolset:
    rows = Toolset.objects.visible_to(request.actor)
    if name == STD:
        return rows.filter(name=STD).first() or Toolset(workspace_id=request.actor.workspace_id, name=STD)
    return get_object_or_404(rows, name=name)


def _save(request: Any, row: Toolset, changes: Changes) -> None:
    if not changes:
        messages.info(request, "Nothing had changed.")
        return
    said = f"Changed the rules of {len(changes)} tool{pluralize(len(changes))}."
    with transaction.atomic():
        site.get_model_admin(Toolset).log_change(request, change_rules(row.workspace_id, row.name, changes), said)
        record(request.actor, "toolset.rules-changed", row.name, tools=dict(changes))
    messages.success(request, f"{said} They apply at once, also to runs under way.")


def _page(request: Any, row: Toolset, page_name: str, **context: Any) -> HttpResponse:
    frame = site.each_context(request) | {"opts": Toolset._meta, "title": row.name, "original": row}
    return TemplateResponse(request, f"connections/{page_name}.html", frame | tabs(row, page_name) | context)
