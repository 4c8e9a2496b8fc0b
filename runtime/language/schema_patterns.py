"""The memory that a schema's regular expressions compile to. A dozen characters, `\\p{L}{100}`, take 5 MB."""

import re
from collections.abc import Iterator
from functools import lru_cache

import jsonschema_rs

from runtime.language.data import Json, items_in

MAX_PATTERN_BYTES = 256 * 2**20
TOO_MANY = f"patterns would compile to more than {MAX_PATTERN_BYTES >> 20} MiB"
_SIZES = (2**13, 2**15, 2**17, 2**19, 2**21, 10 * 2**20)
"""The engine does not tell a size, but gives up early past a limit. The last is its own."""
_LOOK_AROUND = re.compile(r"\(\?<?[=!]")


def pattern_bytes(schema: Json) -> int:
    total = 0
    for pattern in _patterns(schema):
        if (total := total + _size(pattern)) > MAX_PATTERN_BYTES:
            raise ValueError(f"its {TOO_MANY}")
    return total


def _patterns(part: Json) -> Iterator[str]:
    if isinstance(part, dict):
        if isinstance(part.get("pattern"), str):
            yield part["pattern"]
        if isinstance(part.get("patternProperties"), dict):
            yield from part["patternProperties"]
    for inner in items_in(part):
        yield from _patterns(inner)


@lru_cache(maxsize=4096)
def _size(pattern: str) -> int:
    # Each look-around, and what lies between them, is compiled by itself.
    pieces = 1 + 2 * len(_LOOK_AROUND.findall(pattern))
    fitting = (size for size in _SIZES if size * pieces > MAX_PATTERN_BYTES or _fits(pattern, size))
    return pieces * next(fitting, _SIZES[-1])


def _fits(pattern: str, size: int) -> bool:
    try:
        jsonschema_rs.validator_for(
            {"pattern": pattern}, pattern_options=jsonschema_rs.FancyRegexOptions(size_limit=size)
        )
    except jsonschema_rs.ValidationError:
        return False
    return True
