"""JSON, URLs and encodings"""

import base64
import hashlib
import json
from urllib import parse

from runtime.language.data import Json, JsonObject
from runtime.language.expressions.budget import reserve
from runtime.language.filters.registry import FILTERS
from runtime.language.plain import ValueFault, as_text, copy_items, copy_json

MAX_INDENT = 16


@FILTERS.declare("tojson", "to_json")
def tojson(value: Json, indent: int | None = None) -> str:
    """As JSON text. `{'a': 'é'} | tojson` → `"{\\"a\\": \\"é\\"}"`"""
    if indent is None:
        return json.dumps(value, ensure_ascii=False)
    pieces = []
    for piece in json.JSONEncoder(ensure_ascii=False, indent=min(indent, MAX_INDENT)).iterencode(value):
        reserve(len(piece))
        pieces.append(piece)
    return "".join(pieces)


@FILTERS.declare("fromjson", "from_json")
def fromjson(text: str) -> Json:
    """Reads JSON text. `'[1, null]' | fromjson` → `[1, null]`"""
    try:
        return copy_json(json.loads(text))
    except json.JSONDecodeError as error:
        raise ValueFault(f"the text is not JSON ({error})", 'Give "fromjson" nothing but the JSON.') from None


@FILTERS.declare()
def urlencode(value: str | JsonObject) -> str:
    """Text made safe for any one part of a URL, `/` included, or a map as a query.

    `{'q': 'a b', 'tag': [1, 2]} | urlencode` → `"q=a+b&tag=1&tag=2"`
    """
    if isinstance(value, str):
        return parse.quote(value, safe="")
    pairs = ((key, item) for key, entry in value.items() for item in (entry if isinstance(entry, list) else [entry]))
    return parse.urlencode([(key, as_text(item)) for key, item in copy_items(pairs)])


@FILTERS.declare()
def urldecode(text: str) -> str:
    """Undoes percent-encoding. `'a%20b' | urldecode` → `"a b"`"""
    return parse.unquote(text)


@FILTERS.declare()
def urlparse(url: str) -> JsonObject:
    """A URL's `scheme`, `host`, `port`, `path`, `query` and `fragment`.

    `('https://example.com/a?page=2' | urlparse).query` → `{"page": "2"}`
    """
    parts = parse.urlsplit(url)
    return {
        "scheme": parts.scheme,
        "host": parts.hostname,
        "port": parts.port,
        "path": parts.path,
        "query": dict(parse.parse_qsl(parts.query, keep_blank_values=True)),
        "fragment": parts.fragment,
    }


@FILTERS.declare()
def b64encode(text: str) -> str:
    """Text as Base64. `'hi' | b64encode` → `"aGk="`"""
    return base64.b64encode(text.encode()).decode()


@FILTERS.declare()
def b64decode(text: str) -> str:
    """Base64 in either alphabet as text. `'aGk=' | b64decode` → `"hi"`"""
    packed = "".join(text.split()).rstrip("=")
    return base64.b64decode(packed + "=" * (-len(packed) % 4), altchars=b"-_", validate=True).decode()


@FILTERS.declare()
def sha256(text: str) -> str:
    """The hash of text, in hexadecimal. `('hi' | sha256)[:8]` → `"8f434346"`"""
    return hashlib.sha256(text.encode()).hexdigest()
