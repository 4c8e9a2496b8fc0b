from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field, StringConstraints

from editor.rest.shapes import In, Out
from editor.runs.shapes import UsageOut
from editor.versions.diffing import Difference
from editor.workflows.shapes import ProblemOut
from runtime.language.data import JsonObject

LONGEST_MESSAGE = 20_000
MOST_REMARKS = 20

Said = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_MESSAGE)]


class RemarkIn(In):
    role: Literal["user", "assistant"]
    text: Said


class PromptIn(In):
    message: Said = Field(description="A workflow or a change to make, or a question.")
    history: list[RemarkIn] = Field([], max_length=MOST_REMARKS, description="The conversation so far.")
    run: UUID | None = Field(None, description="A run of this workflow, which the model may then read.")
    start_from: JsonObject | None = Field(None, description="The `after` of a proposal to refine. Default: the draft.")


class ProposalOut(Out):
    revision: int = Field(description="Of the draft. To accept, send it with `patch` to `PATCH …/draft`.")
    patch: list[JsonObject]
    before: JsonObject
    after: JsonObject
    difference: Difference
    problems: list[ProblemOut] = Field(description="What the checker still finds in `after`.")
    permits: list[str] = Field(description="The tools, hosts and resources that `after` may reach and `before` not.")
    rounds: int = Field(description="How many patches the model made.")


class AdviceOut(Out):
    reply: str = Field(description="The model's words, as Markdown.")
    proposal: ProposalOut | None
    usage: UsageOut


class ToolDraftIn(In):
    tool: str = Field(max_length=1000, description="As toolset/tool.")
