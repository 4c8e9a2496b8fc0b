import pytest

from editor.connections.services import apply_config
from providers.config.entries import Config

OPS = """
from pathlib import Path
from pydantic import BaseModel
from providers import CallError, ToolContext, tool

class Note(BaseModel):
    text: str

@tool
def write(note: Note, caller: ToolContext) -> str:
    Path(__file__).with_name("written").write_text(note.text)
    return caller.context["user"]

@tool
def lose(note: Note) -> str:
    raise CallError("tool", "The line went dead.", in_doubt=True)

registry = [write, lose]
"""


@pytest.fixture
def configure(workspace):
    return lambda **sections: apply_config(workspace.pk, Config.model_validate(sections))


@pytest.fixture
def ops(configure, tmp_path):
    """Configures a Python toolset with the given rules."""
    (tmp_path / "ops.py").write_text(OPS)
    provider = {"type": "python", "path": str(tmp_path), "module": "ops"}
    return lambda **rules: configure(toolsets={"ops": {"provider": provider, **rules}})
