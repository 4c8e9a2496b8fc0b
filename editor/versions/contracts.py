"""A tool's contract is its schemas and outcomes. Drift is a change to it that could break a workflow."""

from collections.abc import Iterator

from runtime.language.data import JsonObject
from runtime.language.schema_shapes import shape_of
from runtime.language.shapes import ANY, MAX_DEPTH, Shape
from runtime.language.wording import listing
from runtime.ports import ToolInfo

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength")


def contract_of(tool: ToolInfo) -> JsonObject:
    return {"input": tool.input_schema, "output": tool.output_schema, "outcomes": list(tool.outcomes)}


def breaking_changes(then: JsonObject, now: JsonObject) -> list[str]:
    """The tool must still take all that it took, and give nothing that it could not give."""
    if then == now:
        return []
    changes = [
        *_narrowing(shape_of(then["input"]), shape_of(now["input"]), "arguments", 0),
        *_widening(shape_of(then["output"]), shape_of(now["output"]), "output", 0),
    ]
    if added := [outcome for outcome in now["outcomes"] if outcome not in then["outcomes"]]:
        changes.append(f"it has the new outcome {listing(added)}")
    elif then["outcomes"] and not now["outcomes"]:
        changes.append("it no longer has outcomes")
    return changes


def _narrowing(then: Shape, now: Shape, place: str, depth: int) -> Iterator[str]:
    if now is ANY or depth > MAX_DEPTH:
        return
    if not then.kinds <= now.kinds:
        yield f"{place} must now be {now.phrase}"
    elif _leaves_out(now, then):
        yield f"{place} must now be one of {listing(map(str, now.values))}"
    else:
        yield from (f"{place} now has the rule {rule}" for rule in _tighter_rules(then, now))
    if "object" in then.kinds & now.kinds:
        yield from (f"{place}.{key} is now required" for key in sorted(now.required - then.required))
        for key, inner in then.keys.items():
            # Even if it is still accepted, an argument that is no longer declared would be ignored.
            if key not in now.keys:
                yield f"{place}.{key} is gone"
            else:
                yield from _narrowing(inner, now.keys[key], f"{place}.{key}", depth + 1)
    if "array" in then.kinds & now.kinds:
        yield from _narrowing(then.items, now.items, f"{place}[]", depth + 1)


def _widening(then: Shape, now: Shape, place: str, depth: int) -> Iterator[str]:
    if then is ANY or depth > MAX_DEPTH:
        return
    if not now.kinds <= then.kinds:
        yield f"{place} may now be {'anything' if now is ANY else now.phrase}"
        return
    if _leaves_out(then, now):
        yield f"{place} may now be other than {listing(map(str, then.values))}"
    for key, inner in then.keys.items():
        if key not in now.keys:
            yield f"{place}.{key} is gone"
        elif key in then.required and key not in now.required:
            yield f"{place}.{key} may now be absent"
        else:
            yield from _widening(inner, now.keys[key], f"{place}.{key}", depth + 1)
    if "array" in then.kinds & now.kinds:
        yield from _widening(then.items, now.items, f"{place}[]", depth + 1)


def _leaves_out(narrow: Shape, wide: Shape) -> bool:
    return bool(narrow.values) and not (wide.values and set(wide.values) <= set(narrow.values))


def _tighter_rules(then: Shape, now: Shape) -> Iterator[str]:
    before = then.rules or {}
    for keyword, rule in (now.rules or {}).items():
        if keyword in ("enum", "const") or before.get(keyword) == rule:
            continue
        is_looser = keyword in before and (
            (keyword in _LOWER_BOUNDS and rule < before[keyword])
            or (keyword in _UPPER_BOUNDS and rule > before[keyword])
        )
        if not is_looser:
            yield f"{keyword}: {rule}"
