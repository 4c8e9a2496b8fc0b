"""Events as stored: compressed JSON text, which unlike `jsonb` gives every value back exactly.

A big value is moved out to a blob. The event then lists where it was under `blobs`, apart from the data, so that
nothing a user stores can pass for a reference.
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterable

from runtime.engine.state import Event
from runtime.language.data import Json, JsonObject

BIG_VALUE_BYTES = 32 * 1024
DEEPEST_BLOB = 6

as_json = json.JSONEncoder(separators=(",", ":"), allow_nan=False, check_circular=False).encode
Blobs = dict[str, str]


def pack(text: str) -> bytes:
    data = text.encode()
    # Setting up the default window takes ten times as long as packing a small commit.
    window_bits = min(max(len(data).bit_length(), 9), zlib.MAX_WBITS)
    packer = zlib.compressobj(1, wbits=window_bits, memLevel=window_bits - 7)
    return packer.compress(data) + packer.flush()


def unpack(stored: bytes | memoryview) -> str:
    return zlib.decompress(stored).decode()


def encode_small_events(events: list[Event]) -> bytes | None:
    """None if there may be a big value among them."""
    return pack(text) if len(text := as_json(events)) <= BIG_VALUE_BYTES else None


def encode_events(events: list[Event]) -> tuple[bytes, Blobs]:
    blobs: Blobs = {}
    return encode_small_events(events) or pack(f"[{','.join(_encode_event(event, blobs) for event in events)}]"), blobs


def _encode_event(event: Event, blobs: Blobs) -> str:
    if len(text := as_json(event)) <= BIG_VALUE_BYTES:
        return text
    places: list[Json] = []
    return as_json(_without_big_values(event, [], places, blobs) | {"blobs": places})


def _without_big_values(holder: JsonObject, path: list[str], places: list[Json], blobs: Blobs) -> JsonObject:
    """Goes down through maps, so that one big field is shared among the different values that carry it."""
    slim = dict(holder)
    for key, value in holder.items():
        if len(text := as_json(value)) <= BIG_VALUE_BYTES:
            continue
        if isinstance(value, dict) and len(value) < 100 and len(path) < DEEPEST_BLOB:
            slim[key] = _without_big_values(value, [*path, key], places, blobs)
        else:
            digest = hashlib.sha256(text.encode()).hexdigest()
            blobs[digest], slim[key] = text, None
            places.append([[*path, key], digest])
    return slim


def decode_events(stored: bytes | memoryview) -> list[Event]:
    """Their big values are still out: see `restore_blobs`."""
    events: list[Event] = json.loads(unpack(stored))
    return events


def restore_blobs(events: list[Event], fetch: Callable[[set[str]], Iterable[tuple[str, bytes | memoryview]]]) -> None:
    places = [(event, path, digest) for event in events for path, digest in event.pop("blobs", ())]
    if not places:
        return
    values = {digest: json.loads(unpack(stored)) for digest, stored in fetch({digest for *_, digest in places})}
    for holder, path, digest in places:
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = values[digest]
