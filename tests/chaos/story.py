"""One run's caller, approvers and watcher. They repeat themselves and race each other, as real ones do."""

import asyncio
import time
from datetime import datetime

from tests.chaos.record import Answer
from tests.chaos.workflows import ITEMS

CANCELLED_SHARE = 0.12
BIG_INPUT_SHARE = 0.01
CALLBACK_SHARE = 0.05
WATCHED_SHARE = 0.25
RACING_TIMEOUT_SECONDS = 0.6


class Story:
    def __init__(self, record, client, ledger, random):
        self.record, self._client, self._ledger, self._random = record, client, ledger, random
        self._seen = set()

    async def play(self, patience, desk=None):
        """`desk` names an inbox webhook, which must hear of the run's request before anyone answers."""
        try:
            async with patience.lasting(), asyncio.TaskGroup() as self._beside:
                self.record.run_id = self.record.run_id or await self._start(desk)
                if desk:
                    await self._message_to(desk)
                elif self.record.workflow != "scheduled" and self._random.random() < CANCELLED_SHARE:
                    self._beside.create_task(self._cancel())
                if self._random.random() < WATCHED_SHARE:
                    self.record.trace = []
                    self._beside.create_task(self._client.watch(self.record.run_id, self.record.trace))
                if self.record.workflow == "signals":
                    self._beside.create_task(self._signal())
                await self._see_through()
        except TimeoutError:
            awaited = "its websocket or callback" if self.record.status else "its notification or its end"
            self.record.trouble = f"stuck: waited in vain for {awaited}"
        except ExceptionGroup as group:
            self.record.trouble = f"unexpected answer: {group.exceptions[0]!r}"

    async def _start(self, desk):
        ticket, random = self.record.ticket, self._random
        timeout = "1d" if desk or random.random() < 0.3 else f"{RACING_TIMEOUT_SECONDS}s"
        body = {"input": {"ticket": ticket, "timeout": timeout, "assignees": ["admin", desk or "admin"]}}
        if random.random() < BIG_INPUT_SHARE:
            body["input"]["ballast"] = random.randbytes(random.randrange(20_000, 400_000)).hex()
        if random.random() < CALLBACK_SHARE:
            body["callbackUrl"] = f"http://{self._ledger.host}/messages/{ticket}"
            self._beside.create_task(self._message_to(ticket))
        path, key = f"/deployments/{self.record.workflow}/runs", {"Idempotency-Key": ticket}
        starts = [self._client.call("POST", path, body, headers=key) for _ in range(random.choice((1, 1, 1, 2)))]
        replies = await asyncio.gather(*starts)
        assert len({reply.body.get("id") for reply in replies}) == 1 and replies[0].status < 300, replies  # noqa: PT018
        return replies[0].body["id"]

    async def _message_to(self, path):
        while path not in self._ledger.messages:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    async def _see_through(self):
        run_id = self.record.run_id
        while not (run := await self._client.get(f"/runs/{run_id}", wait=10))["endedAt"]:
            if run["status"] == "waiting":
                requests = (await self._client.get("/inbox", run=run_id))["items"]
                new = [request for request in requests if request["id"] not in self._seen]
                self._seen |= {request["id"] for request in new}
                await (asyncio.gather(*map(self._attend_to, new)) if new else asyncio.sleep(0.5))
        self.record.status = run["status"]

    async def _attend_to(self, request):
        if request["due"] and (left := datetime.fromisoformat(request["due"]).timestamp() - time.time()) < 1:
            await asyncio.sleep(left + self._random.uniform(-0.1, 0.05))
        people = self._random.choice((1, 1, 2))
        await asyncio.gather(*(self._answer(request) for _ in range(people)))

    async def _answer(self, request):
        number, path = len(self.record.answers), f"/inbox/{request['id']}"
        self.record.answers.append(answer := Answer(request, {"comment": f"answer {number}"}))
        answer.body |= self._decide(answer, amount=number + 2)
        reply = await self._client.call("POST", f"{path}/answer", answer.body)
        assert reply.status in (200, 409), reply
        answer.is_accepted = reply.status == 200
        if reply.was_repeated and not answer.is_accepted:
            winner = (await self._client.get(path))["answer"]
            answer.is_accepted = bool(winner) and winner["comment"] == answer.body["comment"]

    def _decide(self, answer, amount):
        """Each approver edits the amount, so that a payment shows whose approval it had."""
        if answer.request["kind"] == "in-doubt":
            checked = "done" if self._ledger.has(answer.note) else "retry"
            decision = self._random.choices((checked, "retry", "fail"), (85, 10, 5))[0]
            return {"decision": decision} | ({"value": answer.note} if decision == "done" else {})
        if self._random.random() < 0.25:
            return {"decision": "decline"}
        return {"decision": "approve", "arguments": answer.request["arguments"] | {"amount": amount}}

    async def _signal(self):
        for number in range(ITEMS):
            await asyncio.sleep(self._random.uniform(0, 0.2))
            if self.record.is_cancelled:
                self.record.signals_after_cancel.append(number)
            body = {"name": "next", "payload": number, "signalId": str(number)}
            for _ in range(self._random.choice((1, 1, 2))):
                reply = await self._client.call("POST", f"/runs/{self.record.run_id}/signals", body)
                assert reply.status in (202, 409), reply
                if reply.status == 202 and number not in self.record.signals:
                    self.record.signals.append(number)

    async def _cancel(self):
        await asyncio.sleep(self._random.choice((0.05, 0.3, RACING_TIMEOUT_SECONDS + 0.1)) * self._random.random())
        reply = await self._client.call("POST", f"/runs/{self.record.run_id}/cancel")
        assert reply.status in (202, 409), reply
        self.record.is_cancelled = reply.status == 202 or (None if reply.was_repeated else False)
