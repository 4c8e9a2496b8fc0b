"""A playbook document."""

from typing import Annotated, Literal

from pydantic import Field

from runtime.language.document import Format, Slug
from runtime.nodes.fields import Name, Part
from runtime.playbooks.outline import END

MAX_STEPS = 1000
_OR_END = f'A step\'s id, or "{END}" to finish.'


class BaseStep(Part):
    id: Name = Field(description="Unique in the playbook.")
    type: str
    label: str | None = Field(None, description="A short title. By default the id.")


class TextStep(BaseStep):
    """Instructions to follow."""

    type: Literal["text"]
    content: str = Field(description="What to do, in Markdown.")
    next: str | None = Field(None, description=f"{_OR_END} By default the following step.")


class CodeStep(BaseStep):
    """Code for the agent to run on its own side. The server never executes it."""

    type: Literal["code"]
    language: str | None = Field(None, max_length=40, description="Such as bash, python or sql.")
    content: str = Field(description="The code.")
    next: str | None = Field(None, description=f"{_OR_END} By default the following step.")


class ConditionalStep(BaseStep):
    """A question that the agent answers with true or false."""

    type: Literal["conditional"]
    condition: str = Field(description="What to decide, in words. The server never evaluates it.")
    on_true: str | None = Field(None, description=f"{_OR_END} By default the following step.")
    on_false: str | None = Field(None, description=f"{_OR_END} By default the step after the following one.")


Step = Annotated[TextStep | CodeStep | ConditionalStep, Field(discriminator="type")]
STEP_TYPES: dict[str, type[BaseStep]] = {"text": TextStep, "code": CodeStep, "conditional": ConditionalStep}


class Playbook(Part):
    format: Format = 1
    kind: Literal["playbook"]
    name: Slug
    title: str | None = None
    description: str | None = Field(None, description="Markdown: what it is for, and when to use it.")
    categories: list[str] = []
    steps: list[Step] = Field(description="In order. A walk begins at the first.", max_length=MAX_STEPS)
