"""Toolsets as the server remembers them, for tests that call no tool."""

from dataclasses import asdict

from django.db.models import F

from editor.accounts.models import Workspace
from editor.connections.models import ToolList, Toolset
from editor.connections.services import apply_config
from providers.config.entries import Config
from runtime.ports import ToolInfo

REFUNDING = {"type": "object", "properties": {"order": {"type": "string"}}}


def offer(workspace, toolset, *, entry=None, **input_schemas):
    """Its module does not exist, so asking it afresh leaves this list as it is."""
    provider = {"type": "python", "module": "no_such_tools"}
    apply_config(workspace.pk, Config.model_validate({"toolsets": {toolset: {"provider": provider, **(entry or {})}}}))
    tools = [asdict(ToolInfo(f"{toolset}/{name}", input_schema=schema)) for name, schema in input_schemas.items()]
    ToolList.objects.update_or_create({"tools": tools}, toolset=Toolset.objects.get(workspace=workspace, name=toolset))
    Workspace.objects.filter(pk=workspace.pk).update(config_revision=F("config_revision") + 1)
