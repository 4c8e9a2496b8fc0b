from dataclasses import dataclass

from editor.accounts.roles import RANKS, Role
from editor.accounts.scopes import RUN, SCOPE_OF_ROLE
from editor.rest.problems import Refusal


@dataclass(frozen=True, slots=True)
class Actor:
    """Who is asking, and in which workspace. Services take one in place of a request."""

    workspace_id: int
    user_id: int
    username: str
    role: str
    """The highest of their own and their groups'."""
    is_agent: bool = False
    groups: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()
    is_narrowed: bool = False
    """The token has scopes or an expiry."""
    token_id: int | None = None
    workspace: str = ""
    """Its name. Tokens do without it."""

    @property
    def is_server(self) -> bool:
        return not self.user_id

    @property
    def names(self) -> tuple[str, ...]:
        """What `assignees`, `approvers` and a deployment's lists of people are matched against."""
        passes_for_higher_role = self.username in RANKS and not self.has_role(self.username)
        return (self.role, *self.groups) if passes_for_higher_role else (self.username, self.role, *self.groups)

    @property
    def only_runs(self) -> bool:
        """Such a token is for an outside caller, and reads nothing but its user's runs."""
        return bool(self.scopes) and all(scope.partition(":")[0] == RUN for scope in self.scopes)

    def has_role(self, role: str) -> bool:
        return RANKS[self.role] >= RANKS[role]

    def require(self, role: str) -> None:
        """The role, and the scope that goes with it."""
        self.require_role(role)
        if role != Role.VIEWER:
            self.require_scope(SCOPE_OF_ROLE[Role(role)])

    def require_role(self, role: str) -> None:
        if not self.has_role(role):
            detail = f'This needs the role "{role}" or above, and {self.username} has "{self.role}". Ask an admin.'
            raise Refusal(403, "forbidden", detail)

    def require_scope(self, *any_of: str) -> None:
        if self.scopes and not set(any_of).intersection(self.scopes):
            detail = f'This needs a token with the scope "{any_of[0]}", and this one has: {", ".join(self.scopes)}.'
            raise Refusal(403, "out-of-scope", detail)

    def require_person(self, action: str) -> None:
        """`action` finishes the sentence "An agent token cannot …"."""
        if self.is_agent:
            raise Refusal(403, "agent-token", f"An agent token cannot {action}. A person has to do that.")


def server_actor(workspace_id: int) -> Actor:
    """Nobody in particular: a command run on the server, or the server's own chores."""
    return Actor(workspace_id, 0, "", Role.ADMIN)
