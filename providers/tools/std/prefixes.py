"""Which URIs `permissions.resources` covers."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

# Servers differ in what they take for a step upwards: `..`, `..;x`, and `.. ` have all worked somewhere.
UPWARDS = re.compile(r"(^|[/\\:=])\.\.[. ]*($|[/\\;?#&])")
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f]")
DECODINGS = 3


def is_covered(uri: str, prefixes: Iterable[str]) -> bool:
    return not _may_climb(uri) and any(_is_under(uri, prefix) for prefix in prefixes)


def _is_under(uri: str, prefix: str) -> bool:
    """A prefix ends at a boundary: `/docs` covers `/docs/a` but not `/docs-private`."""
    if not (prefix and uri.startswith(prefix)):
        return False
    return prefix.endswith(("/", ":")) or uri[len(prefix) :][:1] in ("", "/", "?", "#")


def _may_climb(uri: str) -> bool:
    for _ in range(DECODINGS):
        uri = unquote(uri)
    return unquote(uri) != uri or bool(UPWARDS.search(uri) or CONTROL_CHARACTER.search(uri))
