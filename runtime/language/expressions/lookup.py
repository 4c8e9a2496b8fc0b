"""Reading keys, and what becomes of those that are missing."""

from collections.abc import Mapping

from jinja2 import StrictUndefined, Undefined
from jinja2.runtime import LoopContext
from jinja2.utils import missing

from runtime.language.data import Json
from runtime.language.plain import ValueFault, key_text
from runtime.language.wording import KINDS, excerpt, kind_phrase, listing, suggest

LOOP_FIELDS = ("index", "index0", "revindex", "revindex0", "first", "last", "length", "previtem", "nextitem")
GUARD = 'If it may be absent, add "| default(…)" or test it with "is defined".'


def look_up(owner: Json, key: Json) -> Json:
    """Both `a.b` and `a['b']`. Only `defined` turns a miss into an error, so one guard covers a whole path."""
    if type(owner) is dict and type(key) is str:
        if key in owner:
            return owner[key]
    elif isinstance(owner, Undefined):
        return owner
    elif isinstance(key, Undefined):
        return key
    elif isinstance(owner, Mapping):
        if (found := owner.get(key_text(key), missing)) is not missing:
            return found
    elif isinstance(owner, list | str):
        if type(key) in (int, float) and key == int(key) and -len(owner) <= key < len(owner):
            return owner[int(key)]
    elif isinstance(owner, LoopContext) and key in LOOP_FIELDS:
        return getattr(owner, key)
    return StrictUndefined(obj=owner, name=key)


def follow(owner: Json, path: str | int) -> Json:
    """The `attribute` of a filter, such as `customer.emails.0`."""
    for part in str(path).split("."):
        owner = look_up(owner, int(part) if part.isdecimal() and isinstance(owner, list) else part)
    return owner


def nothing(cause: str) -> Undefined:
    """A filter's way to say that there is no answer, which `default` can guard."""
    return StrictUndefined(hint=cause)


def defined(value: Json, guard: str = GUARD) -> Json:
    if type(value) in KINDS:
        return value
    if isinstance(value, Undefined):
        raise _explain(value, guard)
    if isinstance(value, Mapping):
        return dict(value)
    raise ValueFault("a name is used that holds no data", 'Read one of its fields, such as "loop.index".')


def _explain(miss: Undefined, guard: str) -> ValueFault:
    owner, key = miss._undefined_obj, excerpt(str(miss._undefined_name))
    if miss._undefined_hint:
        return ValueFault(miss._undefined_hint, guard)
    if owner is missing:
        return ValueFault(f'there is nothing named "{key}" here', "Start from input, state, nodes, run or context.")
    if isinstance(owner, Mapping):
        present = f"its keys are {listing(owner)}" if owner else "the map is empty"
        return ValueFault(f'there is no key "{key}" ({present})', suggest(key, owner, guard))
    if isinstance(owner, list) and key.lstrip("-").isdecimal():
        return ValueFault(f"a list of {len(owner)} has no item {key}", guard)
    fix = f'Write "| {key}".' if key == "length" else guard
    return ValueFault(f'{kind_phrase(owner)} has no key "{key}"', fix)
