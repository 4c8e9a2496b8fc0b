import httpx2
import pytest

from editor.server.rates import RateLimited


class Site:
    def __init__(self):
        self.now = 100.0
        self.client = httpx2.AsyncClient(transport=httpx2.ASGITransport(RateLimited(self.answer, 2, lambda: self.now)))

    async def answer(self, scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body"})

    async def get(self, path="/api/v1/runs", **headers):
        return await self.client.get(f"http://localhost{path}", headers=headers)

    async def statuses(self, times, *path, **headers):
        return [(await self.get(*path, **headers)).status_code for _ in range(times)]


@pytest.fixture
def site():
    return Site()


async def test_a_token_past_its_rate_is_told_when_to_come_back(site):
    assert await site.statuses(2, Authorization="Bearer one") == [200, 200]
    site.now += 20.5

    refusal = await site.get(Authorization="bearer  one")

    assert (refusal.status_code, refusal.json()["code"], refusal.headers["Retry-After"]) == (429, "rate-limited", "40")
    site.now += 40
    assert await site.statuses(3, Authorization="Bearer one") == [200, 200, 429]


async def test_a_runaway_script_holds_up_no_other_token_and_not_its_owners_browser(site):
    await site.statuses(3, Authorization="Bearer one")

    assert await site.statuses(2, Authorization="Bearer two") == [200, 200]
    assert await site.statuses(3, Cookie="theme=dark; sessionid=abc") == [200, 200, 429]
    assert await site.statuses(1, Cookie="sessionid=abc; theme=light") == [429]


async def test_each_webhook_has_a_rate_of_its_own(site):
    assert await site.statuses(3, "/webhook/one") == [200, 200, 429]
    assert await site.statuses(1, "/webhook/two") == [200]


async def test_static_files_and_health_checks_are_not_counted(site):
    assert await site.statuses(3, "/static/app.js", Cookie="sessionid=abc") == [200] * 3
    assert await site.statuses(3, "/healthz") == [200] * 3
