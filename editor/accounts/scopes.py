"""What a token may be narrowed to. A token with no scopes may do whatever its user may."""

import re
from collections.abc import Iterable

from editor.accounts.roles import Role
from editor.rest.problems import Refusal

RUN = "run"
SCOPE_OF_ROLE = {
    Role.VIEWER: "read",
    Role.APPROVER: "answer",
    Role.EDITOR: "edit",
    Role.DEPLOYER: "deploy",
    Role.ADMIN: "admin",
}
SCOPES = (*SCOPE_OF_ROLE.values(), RUN)

_ONE_DEPLOYMENT = re.compile(r"run:[A-Za-z0-9][A-Za-z0-9_-]{0,99}")
_CALLS_OF_A_CALLER = re.compile(
    r"POST /api/v1/(files|deployments/[^/]+/runs|runs/[^/]+/(signals|cancel))"
    r"|GET /api/v1/(me|deployments/[^/]+/openapi\.json|runs/[^/]+(/events|/callback)?)"
    r"|POST /mcp"
)


def checked_scopes(scopes: Iterable[str]) -> list[str]:
    for scope in (scopes := sorted(set(scopes))):
        if scope not in SCOPES and not _ONE_DEPLOYMENT.fullmatch(scope):
            detail = f'There is no scope "{scope}". Choose from {", ".join(SCOPES)} and run:DEPLOYMENT.'
            raise Refusal(422, "unknown-scope", detail)
    return scopes


def is_open_to_callers(method: str | None, path: str) -> bool:
    return bool(_CALLS_OF_A_CALLER.fullmatch(f"{method} {path}"))
