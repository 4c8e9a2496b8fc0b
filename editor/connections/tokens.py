"""A toolset's OAuth tokens, encrypted in the database, where every process shares them."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from editor.connections.models import OAuthValue, Toolset
from editor.connections.sealing import UnreadableSecret
from editor.db.calls import in_database


@dataclass(frozen=True, slots=True)
class TokenStore:
    """The MCP SDK's `OAuthStore`."""

    workspace_id: int
    toolset: str

    async def get(self, key: object, /) -> str | None:
        return await in_database(self._get, str(key))

    async def compare_and_set(self, key: object, expected: str | None, value: str | None, ttl: int | None, /) -> bool:
        return await in_database(self._compare_and_set, str(key), expected, value, ttl)

    def _values(self) -> QuerySet[OAuthValue]:
        return OAuthValue.objects.filter(toolset__workspace_id=self.workspace_id, toolset__name=self.toolset)

    def _get(self, key: str) -> str | None:
        live = self._values().filter(key=key).exclude(expires_at__lte=timezone.now())
        with suppress(UnreadableSecret):  # As good as signed out.
            return live.values_list("value", flat=True).first()
        return None

    @transaction.atomic
    def _compare_and_set(self, key: str, expected: str | None, value: str | None, ttl: int | None) -> bool:
        # The toolset's row is the lock, since a value that is absent has none.
        toolset = Toolset.objects.in_workspace(self.workspace_id).select_for_update().get(name=self.toolset)
        if self._get(key) != expected:
            return False
        now = timezone.now()
        (self._values().filter(key=key) | self._values().filter(expires_at__lte=now)).only("pk").delete()
        if value is not None:
            expires_at = None if ttl is None else now + timedelta(seconds=ttl)
            OAuthValue.objects.create(toolset=toolset, key=key, value=value, expires_at=expires_at)
        return True
