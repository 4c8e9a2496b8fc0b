"""What a deployer approves, and a run is then held to."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from pydantic import Field

from editor.deployments.models import Rollout
from editor.rest.shapes import Out
from runtime.language.data import JsonObject
from runtime.language.loader import content_hash
from runtime.ports import Effect, Policy

STRICTNESS: dict[Policy, int] = {"allow": 0, "ask": 1, "deny": 2}


class Exposure(Out):
    source: Literal["model", "input"] = Field(description="Data from a model or a signal, or else the run's input.")
    workflow: str
    path: list[str] = Field(description="The nodes on the way, none of which is a person.")


class Grant(Out):
    grant: str
    kind: Literal["tool", "mail", "workflow", "host", "credential", "resource", "model"]
    name: str = Field(description="After binding.")
    policy: Policy | None = Field(None, description="The stricter of the toolset's policy and the workflow's consent.")
    toolset_policy: Policy | None = None
    effect: Effect | None = None
    required: bool = True
    contract: JsonObject | None = Field(None, description="The tool's schemas and outcomes, as the version expects.")
    unguarded: list[Exposure] = Field([], description="Ways in which data reaches this write with nobody asked.")

    def beyond(self, approved: "Grant | None") -> str | None:
        """In what way this asks for more than was approved."""
        if approved is None:
            return "It is new."
        if self.policy and approved.policy and STRICTNESS[self.policy] < STRICTNESS[approved.policy]:
            return f"Its policy was {approved.policy}, and is now {self.policy}."
        if sources := {way.source for way in self.unguarded} - {way.source for way in approved.unguarded}:
            return f"Data from {'a model or a signal' if 'model' in sources else 'the input'} now reaches it unguarded."
        return None


@dataclass(frozen=True, slots=True)
class Terms:
    bindings: Mapping[str, str]
    model_roles: Mapping[str, str]
    grants: Mapping[str, Grant]

    @property
    def digest(self) -> str:
        return content_hash({text: grant.model_dump() for text, grant in self.grants.items()})

    @classmethod
    def of(cls, rollout: Rollout) -> "Terms":
        grants = {text: Grant.model_validate(grant) for text, grant in rollout.grants.items()}
        return cls(rollout.bindings, rollout.model_roles, grants)


@lru_cache(maxsize=1024)
def terms_for(rollout_id: str) -> Terms:
    return Terms.of(Rollout.objects.get(id=rollout_id))


def stricter(one: Policy, other: Policy) -> Policy:
    return max(one, other, key=STRICTNESS.__getitem__)


def bound(tool: str, bindings: Mapping[str, str]) -> str:
    toolset, _, name = tool.partition("/")
    return f"{bindings.get(toolset, toolset)}/{name}"
