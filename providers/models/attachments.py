"""The content of a conversation's files, read afresh for each call so that the journal holds only references."""

import re

from providers.files import ReadFile
from runtime.errors import CallError
from runtime.ports import FileReference, Message

MOST_BYTES = 20 * 2**20
MOST_FILES = 100
TEXT = re.compile(
    r"text/.+|.+[/+](json|xml|yaml)|application/(x-yaml|x-ndjson|toml|javascript|sql|x-sh)|message/rfc822"
)

Contents = dict[tuple[str, str], str | bytes]
"""By file id and media type. Text is decoded, since every model can read it in the message."""


async def read_attachments(messages: list[Message], read_file: ReadFile) -> Contents:
    files = [file for message in messages if message["role"] == "user" for file in message.get("attachments", ())]
    if len(files) > MOST_FILES:
        raise _unfit(f"A model call takes at most {MOST_FILES} attachments, and this has {len(files)}. Send fewer.")
    contents: Contents = {}
    size = 0
    for file in files:
        if (content := await read_file(file["fileId"])) is None:
            raise _unfit(f'The attachment "{file["name"]}" is not stored here. Upload it, and pass on its reference.')
        if (size := size + len(content)) > MOST_BYTES:
            limit = f"{MOST_BYTES // 2**20} MiB, those in its history included"
            raise _unfit(f'With "{file["name"]}", the attachments of this call pass {limit}. Send smaller files.')
        contents[file["fileId"], file["mediaType"]] = _decoded(file, content)
    return contents


def _decoded(file: FileReference, content: bytes) -> str | bytes:
    if not TEXT.fullmatch(file["mediaType"]):
        return content
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise _unfit(f'The attachment "{file["name"]}" is not UTF-8 text. Save it as UTF-8.') from None


def _unfit(message: str) -> CallError:
    return CallError("invalid-input", message)
