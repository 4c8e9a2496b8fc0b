import asyncio

from editor.connections import health


async def test_a_worker_writes_news_and_not_every_call(monkeypatch):
    writes, written = [], asyncio.Queue()

    async def in_database(_, workspace_id, news):
        writes.append(news["toolsets", "shop"])
        written.put_nowait(None)

    monkeypatch.setattr(health, "in_database", in_database)
    monkeypatch.setattr(health, "PAUSE_SECONDS", 0.01)
    writer = health.HealthWriter(1)

    for errors in ([None] * 1000, [None, "Down"] * 500):
        for error in errors:
            writer.hear("toolsets", "shop", error)
        await written.get()

    assert [write.get("error") for write in writes] == [None, "Down"]
    assert writes[1]["failed_at"] >= writes[1]["succeeded_at"]
