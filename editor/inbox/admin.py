import asyncio
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet

from editor.admin.pages import RequestForm, WorkspaceAdmin
from editor.admin.site import site
from editor.connections.forms.fields import LinesField, SecretField
from editor.connections.sealing import UnreadableSecret
from editor.deployments.access import require_known
from editor.inbox.models import Webhook
from editor.inbox.notifying import channels
from editor.inbox.notifying.sending import UNREADABLE
from editor.rest.problems import Refusal

TEST_MESSAGE = {"text": "This is a test from Flowyard. New requests in its inbox will be posted here."}


class WebhookForm(RequestForm):
    address = SecretField("An incoming webhook of Slack, or any address that takes a POST of JSON.", label="URL")
    assignees = LinesField(
        label="Only requests for", help_text="Users, groups or roles, one on each line. Empty means every request."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["address"].widget.attrs["placeholder"] = "Leave empty to keep the stored one"

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        if (address or not self.instance.pk) and not _is_web_address(address):
            raise forms.ValidationError("Enter the whole address, starting with https:// or http://.")
        return address

    def clean_assignees(self) -> list[str]:
        names: list[str] = self.cleaned_data["assignees"]
        try:
            require_known(self.request.actor, "Only requests for", names)
        except Refusal as refusal:
            raise forms.ValidationError(refusal.detail) from None
        return names


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and len(text.split()) == 1


@admin.register(Webhook, site=site)
class WebhookAdmin(WorkspaceAdmin):
    form = WebhookForm
    fields = ("name", "address", "format", "assignees", "enabled")
    list_display = ("name", "requests_for", "enabled", "last_message")
    ordering = ("name",)
    actions = ("send_test",)

    def get_queryset(self, request: Any) -> QuerySet[Webhook]:
        return super().get_queryset(request).defer("url").select_related("outbox")

    def requests_for(self, hook: Webhook) -> str:
        return ", ".join(hook.assignees) or "Everyone"

    def last_message(self, hook: Webhook) -> str:
        outbox = getattr(hook, "outbox", None)
        if outbox and outbox.error:
            return f"Failed: {outbox.error}"
        return f"Delivered {outbox.sent_at:%Y-%m-%d %H:%M} UTC" if outbox and outbox.sent_at else "None yet"

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        obj.workspace_id = request.actor.workspace_id
        if address := form.cleaned_data["address"]:
            obj.url = address
        obj.save()
        if not settings.PUBLIC_URL:
            messages.warning(request, "Messages will have no links until FLOWYARD_PUBLIC_URL is set.")

    @admin.action(description="Send a test message")
    def send_test(self, request: Any, hooks: QuerySet[Webhook]) -> None:
        for hook in hooks:
            try:
                error = asyncio.run(channels.post(hook.url, TEST_MESSAGE, str(uuid4())))
            except UnreadableSecret:
                error = UNREADABLE
            level = messages.ERROR if error else messages.SUCCESS
            messages.add_message(request, level, f"{hook.name}: {error or 'The test message was delivered.'}")
