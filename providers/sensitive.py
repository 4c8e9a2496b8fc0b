"""Which configured texts must never reach a journal.

Redacting ordinary text corrupts results, so placeholder keys and settings such as file paths are left out.
"""

import json
import os
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from urllib.parse import quote, unquote

from providers.config.entries import Config
from providers.config.environment import REFERENCE
from providers.config.secrets import AUTH_SCHEME, secrets_of
from providers.config.toolsets import OpenApi
from providers.mail.settings import SMTP_URL

SHORTEST_SECRET = 8
SECRET_NAME = re.compile(r"key|token|secret|passw|auth(?!or(?!iz))|cookie|credential|(?<![a-z])(pat|pass|pwd)$", re.I)
PLACEHOLDER = re.compile(
    r"(sk-)?(ollama|lm-?studio|llama.?cpp|local(host|ai)?|anything|placeholder|password|changeme|unused|x+"
    r"|(dummy|fake|test|no|any|api)[-_ ]?(api[-_ ]?)?key([-_ ]required)?|not[-_ ]?(needed|used|required|set))",
    re.I,
)
URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")


def sensitive_texts(config: Config) -> set[str]:
    return written_forms(_candidates(config))


def written_forms(candidates: Iterable[str]) -> set[str]:
    secrets = {text for text in candidates if len(text) >= SHORTEST_SECRET and not PLACEHOLDER.fullmatch(text)}
    return {form for text in secrets for form in (text, quote(text, safe=""), json.dumps(text)[1:-1])}


def basic_token(username: str, password: str) -> str:
    return b64encode(f"{username}:{password}".encode()).decode()


def _candidates(config: Config) -> Iterator[str]:
    for path, written in secrets_of(config).items():
        if path[0] == "credentials" or (path[0] == "providers" and len(path) == 4) or SECRET_NAME.search(path[-1]):
            yield AUTH_SCHEME.sub("", _filled(written))
    everything = config.model_dump_json()
    yield from (_filled(found[0]) for found in REFERENCE.finditer(everything) if SECRET_NAME.search(found[1]))
    for password in URL_PASSWORD.findall(_filled(f"{everything} ${{{SMTP_URL}}}")):
        yield from (password, unquote(password))
    apis = [toolset.provider for toolset in config.toolsets.values() if isinstance(toolset.provider, OpenApi)]
    logins = [(each.username, each.password) for each in config.credentials.values()]
    for username, password in logins + [(api.username, api.password) for api in apis]:
        if username:
            yield basic_token(_filled(username), _filled(password or ""))


def _filled(text: str) -> str:
    return REFERENCE.sub(lambda found: os.environ.get(found[1], "").strip(), text)
