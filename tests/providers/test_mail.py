import asyncio
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import SMTP, AuthResult

from providers.mail.sending import send_mail
from providers.mail.settings import mail_settings
from providers.mail.threads import Thread
from tests.providers.helpers import caller, failure, outside


class Mailbox:
    def __init__(self):
        self.received = []
        self.logins = []
        self.hangs_up = False

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(tuple(login))
        return AuthResult(success=True)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "550 No such user" if address.startswith("nobody") else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.received.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        if self.hangs_up:
            server.transport.abort()
        return "250 OK"


@pytest.fixture
async def mailbox(monkeypatch):
    mailbox = Mailbox()

    def protocol():
        return SMTP(mailbox, hostname="test", authenticator=mailbox.authenticate, auth_require_tls=False)

    async with await asyncio.get_running_loop().create_server(protocol, "127.0.0.1", 0) as mailbox.server:
        port = mailbox.server.sockets[0].getsockname()[1]
        monkeypatch.setenv("FLOWYARD_SMTP_URL", f"smtp://robot:p%40ss@127.0.0.1:{port}")
        monkeypatch.setenv("FLOWYARD_MAIL_FROM", "Flowyard <flowyard@example.com>")
        yield mailbox


@pytest.fixture
def send(connect):
    tools = outside(connect()).tools
    mail = {"to": "sales@example.com", "subject": "Hello", "body": "Hi"}
    return lambda **fields: tools.call("std/send_mail", mail | fields, caller("key-1"))


async def test_a_mail_arrives_as_written_with_an_id_that_follows_the_key(mailbox, send):
    first = await send(
        to=["Büro <office@example.com>"], cc=["audit@example.com"], subject="Grüße", body="Eins\n.\nzwei ü"
    )
    second = await send()

    recipients, message = mailbox.received[0]
    assert recipients == ["office@example.com", "audit@example.com"]
    assert (message["To"], message["Subject"]) == ("Büro <office@example.com>", "Grüße")
    assert message.get_content().splitlines() == ["Eins", ".", "zwei ü"]
    assert message["Message-ID"] == first.output["messageId"] == second.output["messageId"]
    assert mailbox.logins[0] == (b"robot", b"p@ss")


async def test_an_answer_follows_its_thread_with_long_ids_intact(mailbox):
    thread = Thread(f"run-{'a' * 40}@flows.example.com", ["<1@example.org>", f"<{'b' * 90}@example.org>"], hops=2)

    async def find_thread(run_id, recipients):
        return thread

    sent = await send_mail(to=["a@example.org"], subject="Re: Hi", body="", key="k", find_thread=find_thread)

    written = {name: value.split() for name, value in mailbox.received[0][1].raw_items()}
    assert (written["Message-ID"], sent.endswith(f".{thread.reply_to}>")) == ([sent], True)
    assert (written["References"], written["In-Reply-To"]) == (thread.references, thread.references[1:])
    assert (written["Reply-To"], written["X-Flowyard-Hops"]) == ([thread.reply_to], ["3"])
    assert written["Auto-Submitted"] == ["auto-replied"]


@pytest.mark.parametrize("subject", ["Hi\r\nBcc: spy@example.com", "=?utf-8?q?Hi=0D=0ABcc:_spy@example.com?="])
async def test_a_subject_cannot_add_a_header(mailbox, send, subject):
    await send(subject=subject)

    ((recipients, message),) = mailbox.received
    assert (recipients, message["Bcc"]) == (["sales@example.com"], None)


@pytest.mark.parametrize(
    "to", ["a@example.com\r\nBcc: b@example.com", "a@example.com, b@example.com", "sales", "", "a@"]
)
async def test_a_recipient_is_exactly_one_address(mailbox, send, to):
    assert "is not one mail address" in (await failure(send(to=to))).message
    assert mailbox.received == []


async def test_one_refused_recipient_stops_the_whole_mail(mailbox, send):
    error = await failure(send(cc=["nobody@example.com"]))

    assert "nobody@example.com" in error.message
    assert (error.in_doubt, mailbox.received) == (False, [])


async def test_only_a_failure_after_handing_over_is_in_doubt(mailbox, send):
    mailbox.hangs_up = True
    assert (await failure(send())).in_doubt

    mailbox.server.close()
    assert not (await failure(send())).in_doubt


async def test_mail_that_is_not_set_up_names_the_variables(send, monkeypatch):
    monkeypatch.delenv("FLOWYARD_SMTP_URL", raising=False)

    assert "Set FLOWYARD_SMTP_URL" in (await failure(send())).message


def test_a_password_crosses_a_network_only_under_tls(monkeypatch):
    monkeypatch.setenv("FLOWYARD_SMTP_URL", "smtp://robot:secret@mail.example.com")
    monkeypatch.setenv("FLOWYARD_MAIL_FROM", "flowyard@example.com")

    assert (mail_settings().start_tls, mail_settings().port) == (True, 587)
