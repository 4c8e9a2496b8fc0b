"""What a mail or a webhook's message says. Its links only show a request, and no message holds a call's arguments."""

import json
from dataclasses import dataclass
from html import escape

from django.conf import settings

from editor.inbox.lookups import origin_of
from editor.inbox.models import Request
from runtime.language.data import JsonObject

LONGEST_TITLE = 200
LONGEST_DETAILS = 10_000
_KINDS = {
    "approval": "Approval needed",
    "consent": "Consent needed",
    "input": "Question",
    "in-doubt": "Result unknown",
    "budget": "Budget used up",
    "notice": "Notice",
}
_REASONS = {"new": "", "reminder": "Reminder: ", "reassigned": "Reassigned: "}


@dataclass(frozen=True, slots=True)
class Digest:
    count: int
    listed: list[Request]
    """The first few."""
    reasons: dict[object, str]
    """By request id."""

    @property
    def heading(self) -> str:
        return f"{self.count:,} requests are waiting in Flowyard"

    @property
    def rest(self) -> str:
        return f"And {self.count - len(self.listed):,} more." if self.count > len(self.listed) else ""

    def lead(self, request: Request) -> str:
        return f"{_REASONS[self.reasons[request.id]]}{_KINDS[request.kind]}"


def as_mail(digest: Digest) -> tuple[str, str]:
    """The subject and the body."""
    first = digest.listed[0]
    subject = f"[{_workflow(first)}] {digest.lead(first)}: {_title(first)}" if digest.count == 1 else digest.heading
    parts = [_mail_part(digest, request) for request in digest.listed]
    closing = f"Your inbox: {_link()}" if _link() else "Open the inbox in Flowyard to answer."
    return subject, "\n\n".join(filter(None, [*parts, digest.rest, closing])) + "\n"


def _mail_part(digest: Digest, request: Request) -> str:
    details = request.asked.get("details") if request.kind == "notice" else None
    text = details if details is None or isinstance(details, str) else json.dumps(details, indent=2, ensure_ascii=False)
    lines = [f"{digest.lead(request)}: {_title(request)}", _terms(request), (text or "")[:LONGEST_DETAILS]]
    return "\n".join(filter(None, [*lines, _link(request)]))


def as_slack(digest: Digest) -> JsonObject:
    lines = [
        f"{digest.lead(request)}: {_slack_link(_title(request), _link(request))} ({_for_slack(_terms(request))})"
        for request in digest.listed
    ]
    if digest.count > 1:
        lines = [_slack_link(digest.heading, _link()), *(f"• {line}" for line in lines), digest.rest]
    return {"text": "\n".join(filter(None, lines)), "unfurl_links": False}


def as_data(digest: Digest) -> JsonObject:
    requests = [
        {"id": str(each.id), "run": str(each.run_id), "workflow": origin_of(each).workflow, "kind": each.kind}
        | {"title": _title(each), "assignees": each.assignees, "due": each.asked.get("due")}
        | {"reason": digest.reasons[each.id], "url": _link(each) or None}
        for each in digest.listed
    ]
    return as_slack(digest) | {"count": digest.count, "requests": requests}


def _slack_link(text: str, url: str) -> str:
    return f"<{url}|{_for_slack(text)}>" if url else _for_slack(text)


def _for_slack(text: str) -> str:
    """Slack reads `<…>` as a link or a mention, and decodes only `&amp;`, `&lt;` and `&gt;`."""
    return escape(text, quote=False)


def _terms(request: Request) -> str:
    assignees = request.assignees and f"for {_one_line(', '.join(request.assignees))}"
    due = f"times out {request.due_at:%Y-%m-%d %H:%M} UTC" if request.due_at else ""
    return ", ".join(filter(None, [_workflow(request), assignees, due]))


def _workflow(request: Request) -> str:
    origin = origin_of(request)
    return _one_line(origin.title) + (", test run" if origin.is_test else "")


def _title(request: Request) -> str:
    return _one_line(request.asked["title"])


def _one_line(text: str) -> str:
    line = " ".join(text.replace("\0", " ").split())
    return line if len(line) <= LONGEST_TITLE else f"{line[:LONGEST_TITLE]}…"


def _link(request: Request | None = None) -> str:
    return settings.PUBLIC_URL and f"{settings.PUBLIC_URL}/inbox{f'/{request.id}' if request else ''}"
