from uuid import UUID

from editor.accounts.actors import Actor
from editor.db.calls import in_database
from editor.news import live
from editor.news.sockets import WatchingConsumer
from editor.workflows.models import Workflow
from runtime.language.data import JsonObject


class DraftConsumer(WatchingConsumer):
    """Sends `{name, revision, archived, deleted}` on connecting and whenever one of them has changed.

    Of a playbook also `walk`: the `{id, status}` of its latest walk, or null.
    """

    _sent: JsonObject | None = None

    async def group_to_watch(self) -> str | None:
        self._uid = self.scope["url_route"]["kwargs"]["uid"]
        return live.draft_group(self._uid.hex) if await in_database(_standing, self.actor, self._uid) else None

    async def send_news(self) -> None:
        standing = await in_database(_standing, self.actor, self._uid)
        if standing and standing != self._sent:
            self._sent = standing
            await self.send_json(standing)


def _standing(actor: Actor, uid: UUID) -> JsonObject | None:
    rows = Workflow.objects.visible_to(actor).only("name", "kind", "revision", "archived", "deleted_at")
    row = rows.filter(uid=uid).first()
    if row is None:
        return None
    standing = {"name": row.name, "revision": row.revision, "archived": row.archived, "deleted": bool(row.deleted_at)}
    return standing | {"walk": _latest_walk(row)} if row.is_playbook else standing


def _latest_walk(playbook: Workflow) -> JsonObject | None:
    walk = playbook.runs.order_by("-created_at", "-id").only("status", "workflow").first()
    return {"id": str(walk.id), "status": walk.status} if walk else None
