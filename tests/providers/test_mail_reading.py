from email.message import EmailMessage

import pytest

from providers.mail.reading import UnreadableMail, read_letter

PLAIN = "From: Zoë <Zoe@Example.org>\nTo: a@b.example\nSubject: Grüße\nMessage-ID: <1@x>\n\nSchön\nso\n"


@pytest.mark.parametrize(
    "raw",
    [
        PLAIN.encode(),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        b"\n" + PLAIN.replace("From:", "FROM:").replace("Message-ID", "message-id").encode(),
        b"From zoe@example.org Mon Jan  4 12:00:00 2027\n" + PLAIN.encode(),
        b"From: =?iso-8859-1?q?Zo=EB?= <zoe@example.org>\nTo: a@b.example\nSubject: =?utf-8?b?R3LDvMOfZQ==?=\n"
        b"Message-ID:\n <1@x>\nContent-Type: text/plain; charset=windows-1252\n\nSch\xf6n\nso",
    ],
)
def test_a_mail_reads_the_same_however_it_was_saved(raw):
    letter = read_letter(raw)

    assert (letter.sender, letter.sender_name, letter.reply_to) == ("zoe@example.org", "Zoë", "zoe@example.org")
    assert (letter.subject, letter.text, letter.message_id, letter.attachments) == ("Grüße", "Schön\nso", "<1@x>", [])


def test_a_long_id_is_found_even_if_the_sender_encoded_it():
    long, message = f"<{'a' * 90}@example.org>", EmailMessage()
    message["From"], message["References"] = "a@b.example", f"<1@x> {long}"

    assert read_letter(message.as_bytes()).references == ["<1@x>", long]


def test_a_mail_with_only_html_has_text_too():
    html = "<head><style>p {}</style></head><p>One &amp;\n<b>two</b></p>three<br>four"

    assert (
        read_letter(f"From: a@b.example\nContent-Type: text/html\n\n{html}".encode()).text == "One & two\nthree\nfour"
    )


def test_inline_pictures_and_forwarded_mail_are_attachments():
    parts = [
        "Content-Type: multipart/related; boundary=B\n\n--B\nContent-Type: text/html\n\nSee\n"
        "--B\nContent-Type: image/png; name=a.png\nContent-Transfer-Encoding: base64\n\nUE5H\n--B--",
        "Content-Type: message/rfc822\n\nSubject: Earlier\n\nOld text",
    ]
    body = "".join(f"--A\n{part}\n" for part in parts)

    letter = read_letter(f"From: a@b.example\nContent-Type: multipart/mixed; boundary=A\n\n{body}--A--".encode())

    assert letter.text == "See"
    assert [(each.media_type, each.content) for each in letter.attachments] == [
        ("image/png", b"PNG"),
        ("message/rfc822", b"Subject: Earlier\n\nOld text"),
    ]


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b"From: a@b.example, c@d.example\n\n",
        b"From: a@b.example\nFrom: c@d.example\n\n",
        b"From: a@b.example\nContent-Type: text/plain; charset=klingon\n\nHi",
    ],
)
def test_a_mail_with_no_one_sender_or_an_unknown_charset_is_refused(raw):
    with pytest.raises(UnreadableMail):
        read_letter(raw)
