"""`std`'s memory, on the database."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from django.db import transaction

from editor.db.calls import in_database
from editor.db.writer import write
from editor.runs.models import MemoryEntry
from editor.runs.storage.codec import as_json
from runtime.language.data import Json


@dataclass(frozen=True, slots=True)
class DatabaseMemory:
    workspace_id: int
    scope: str
    """A deployment, or a draft's test runs."""

    async def get(self, owner: str, key: str) -> Json:
        entry = MemoryEntry.objects.filter(address=self._address(owner, key))
        return await in_database(entry.values_list("value", flat=True).first)

    async def update(self, owner: str, key: str, change: Callable[[Json], Json], idempotency_key: str) -> None:
        await write(self._update, self._address(owner, key), change, idempotency_key)

    @transaction.atomic
    def _update(self, address: str, change: Callable[[Json], Json], idempotency_key: str) -> None:
        entry, _ = MemoryEntry.objects.select_for_update().get_or_create(
            workspace_id=self.workspace_id, address=address
        )
        _, is_new = entry.writes.get_or_create(key=idempotency_key)
        if is_new:
            entry.value = change(entry.value)
            entry.save(update_fields=["value"])

    def _address(self, owner: str, key: str) -> str:
        return hashlib.sha256(as_json([self.workspace_id, self.scope, owner, key]).encode()).hexdigest()
