"""What the API gives, as lines for a person."""

import json
from collections.abc import Iterable

from runtime.language.data import Json, JsonObject


def listed(lines: Iterable[str]) -> str:
    return "".join(f"\n  {line}" for line in lines)


def facts(**given: Json) -> str:
    """One on a line, leaving out the empty ones."""
    shown = {name: value for name, value in given.items() if value not in (None, "", [], {})}
    width = max(map(len, shown), default=0)
    texts = {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in shown.items()
    }
    return "\n".join(f"{name.ljust(width)}  {text}" for name, text in texts.items())


def describe_grant(grant: JsonObject) -> str:
    terms = ", ".join(filter(None, [grant["effect"], grant["policy"] if grant["effect"] else None]))
    ways = (f"\n    unguarded: {way['source']} data on {' → '.join(way['path'])}" for way in grant["unguarded"])
    return f"{grant['grant']}{f' ({terms})' if terms else ''}{''.join(ways)}"


def describe_problem(problem: JsonObject) -> str:
    return f"{problem['severity']}: {problem['message']} {problem['fix']}"


def describe_replay(found: JsonObject) -> str:
    diverged = (run for run in found["runs"] if run["divergences"])
    lines = [f"Run {run['run']}:{listed(each['message'] for each in run['divergences'])}" for run in diverged]
    return "\n".join(
        [
            *lines,
            f"{found['diverged']} of {len(found['runs'])} runs would go differently on version {found['version']}.",
        ]
    )


def describe_run(run: JsonObject) -> str:
    usage = run["usage"]
    spent = f"{usage['inputTokens']} tokens in, {usage['outputTokens']} out, ${usage['usd']:.4f}"
    return facts(
        run=run["id"],
        status=run["status"],
        outcome=run["outcome"],
        error=run["error"] and f"{run['error']['code']}: {run['error']['message']}",
        output=run["output"],
        usage=spent if usage["inputTokens"] else None,
    )
