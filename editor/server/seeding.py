"""What a new server starts with: the meeting example and its calendar."""

import shutil
from pathlib import Path

from django.conf import settings
from django.db import transaction

from editor.accounts.models import Workspace
from editor.assets import EXAMPLES_DIR
from editor.connections.services import apply_config
from providers.config.entries import Config
from providers.config.files import load_config
from runtime.language.yaml_text import parse_yaml

WORKFLOW = "schedule-meeting.yaml"
TOOLSET = "calendar"
TOOL_SERVER = "calendar_server.py"


def seed(workspace: Workspace) -> None:
    """Adds the rows only once, so that what a user deletes stays deleted."""
    folder = _install_tool_server()
    if workspace.is_seeded:
        return
    from editor.workflows.services import add_workflow

    with transaction.atomic():
        apply_config(workspace.pk, _calendar_in(folder))
        add_workflow(workspace.pk, parse_yaml((EXAMPLES_DIR / WORKFLOW).read_bytes()).data)
        Workspace.objects.filter(pk=workspace.pk).update(is_seeded=True)


def _install_tool_server() -> Path:
    """A copy in the data folder outlives the installation. Each machine of a cluster needs its own."""
    folder: Path = settings.DATA_DIR / "examples"
    folder.mkdir(mode=0o700, exist_ok=True)
    if not (folder / TOOL_SERVER).exists():
        shutil.copyfile(EXAMPLES_DIR / TOOL_SERVER, folder / TOOL_SERVER)
    return folder


def _calendar_in(folder: Path) -> Config:
    toolset = load_config(EXAMPLES_DIR).toolsets[TOOLSET]
    assert toolset.provider
    provider = toolset.provider.model_copy(update={"cwd": str(folder)})
    return Config(toolsets={TOOLSET: toolset.model_copy(update={"provider": provider})})
