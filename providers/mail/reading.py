"""From a raw message to plain data."""

import codecs
import re
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from html.parser import HTMLParser
from typing import Any

from providers.mail.threads import HOPS_HEADER

MOST_ATTACHMENTS = 100
MOST_REFERENCES = 20
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")


class UnreadableMail(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    media_type: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Letter:
    """Addresses are bare and in lower case."""

    sender: str
    sender_name: str
    reply_to: str
    to: list[str]
    cc: list[str]
    subject: str
    text: str
    html: str | None
    attachments: list[Attachment]
    message_id: str | None
    references: list[str]
    hops: int
    is_automatic_reply: bool


def read_letter(raw: bytes) -> Letter:
    try:
        return _letter(message_from_bytes(raw.removeprefix(codecs.BOM_UTF8).lstrip(), policy=policy.default))
    except UnreadableMail:
        raise
    except Exception as error:  # The parser fails on odd input with several kinds of error.
        raise UnreadableMail(f"The message cannot be read ({error}).") from error


def _letter(message: EmailMessage) -> Letter:
    if len(senders := _addresses(message, "From")) != 1:
        raise UnreadableMail("The message needs a From header with exactly one address.")
    plain, html = message.get_body(("plain",)), message.get_body(("html",))
    references = list(dict.fromkeys([*_ids(message, "References"), *_ids(message, "In-Reply-To")]))
    hops = int(found[0]) if (found := re.fullmatch(r"[0-9]{1,6}", str(message.get(HOPS_HEADER, "")).strip())) else 0
    return Letter(
        sender=senders[0],
        sender_name=_unescaped(message["From"].addresses[0].display_name),
        reply_to=[*_addresses(message, "Reply-To"), *senders][0],
        to=_addresses(message, "To"),
        cc=_addresses(message, "Cc"),
        subject=str(message.get("Subject", "")).strip(),
        text=_text(plain) if plain is not None else _visible_text(_text(html)) if html is not None else "",
        html=None if html is None else _text(html),
        attachments=_attachments(message, bodies=(plain, html)),
        message_id=next(iter(_ids(message, "Message-ID")), None),
        references=references[:1] + references[1:][1 - MOST_REFERENCES :],
        hops=hops,
        is_automatic_reply=_is_bounce(message) or (not hops and _is_from_responder(message, bool(references))),
    )


def _addresses(message: EmailMessage, name: str) -> list[str]:
    found = (address for header in message.get_all(name, []) for address in header.addresses)
    return [_unescaped(address.addr_spec).lower() for address in found if address.domain]


def _unescaped(text: str) -> str:
    """The parser leaves raw UTF-8 in an address header as surrogates."""
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _ids(message: EmailMessage, name: str) -> list[str]:
    """Read as free text, because ids are often malformed, and some programs write a long one as encoded words."""
    written = " ".join(str(value) for key, value in message.raw_items() if key.lower() == name.lower())
    return _MESSAGE_ID.findall(policy.default.header_fetch_parse("Comments", written))


def _text(part: "MIMEPart[Any, Any]") -> str:
    return _content(part).decode(part.get_content_charset("utf-8"), "replace").replace("\r\n", "\n").strip()


def _content(part: Any) -> bytes:
    return bytes(part.get_payload(0) if part.is_multipart() else part.get_payload(decode=True))


def _attachments(part: Any, bodies: tuple[object, ...]) -> list[Attachment]:
    if part.get_content_maintype() != "multipart":
        is_body = any(part is body for body in bodies)
        return [] if is_body else [Attachment(part.get_filename("attachment"), part.get_content_type(), _content(part))]
    found = [each for inner in part.iter_parts() for each in _attachments(inner, bodies)]
    if len(found) > MOST_ATTACHMENTS:
        raise UnreadableMail(f"The message has more than {MOST_ATTACHMENTS} attachments.")
    return found


def _is_bounce(message: EmailMessage) -> bool:
    return message.get_content_type() == "multipart/report" or str(message.get("Return-Path", "")).strip() == "<>"


def _is_from_responder(message: EmailMessage, is_reply: bool) -> bool:
    """RFC 3834. Generated mail that answers nothing, such as an alert, is worth a run."""
    submitted = str(message.get("Auto-Submitted", "no")).partition(";")[0].strip().lower()
    is_marked = "X-Autoreply" in message or str(message.get("Precedence", "")).strip().lower() == "auto_reply"
    return is_marked or submitted == "auto-replied" or (submitted != "no" and is_reply)


def _visible_text(html: str) -> str:
    reader = _TextReader()
    reader.feed(html)
    reader.close()
    return "\n".join(filter(None, (" ".join(line.split()) for line in "".join(reader.pieces).split("\n"))))


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._is_hidden = tag in ("style", "script", "title")

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        if re.fullmatch("p|br|div|li|tr|h[1-6]|blockquote|td|th", tag):
            self.pieces.append(" " if tag in ("td", "th") else "\n")

    def handle_data(self, data: str) -> None:
        if not self._is_hidden:
            self.pieces.append(data.replace("\n", " "))
