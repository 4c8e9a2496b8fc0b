"""A saved draft as the checker reads it, which it can whatever problems the draft has."""

from functools import cached_property

from editor.accounts.actors import Actor
from editor.connections.catalogue import known_tools
from editor.workflows.checking import invalid_workflow
from editor.workflows.children import Children
from editor.workflows.lookups import find_workflow, require_workflow
from editor.workflows.services import active_pins
from runtime.checker import Catalogue, outline_of
from runtime.checker.flow import Flow
from runtime.checker.outline import Site
from runtime.language.calls import nodes_of
from runtime.language.data import JsonObject
from runtime.language.loader import readable
from runtime.language.problems import InvalidWorkflow


class Reading:
    def __init__(self, actor: Actor, name: str) -> None:
        self.actor = actor
        self.workflow = require_workflow(find_workflow(actor, name), "run or tested")
        try:
            self.document = readable(self.workflow.document)
        except InvalidWorkflow as refusal:
            raise invalid_workflow(refusal.problems) from refusal
        self.children = Children(actor.workspace_id, self.document, or_drafts=True)
        catalogue = Catalogue(known_tools(actor.workspace_id), self.children.parsed())
        self.outline, _ = outline_of(self.document, catalogue)
        self._written = dict(nodes_of(self.document))

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.outline)

    @cached_property
    def pins(self) -> JsonObject:
        return active_pins(self.workflow)

    def written(self, site: Site) -> JsonObject:
        return self._written.get(site.path, {})
