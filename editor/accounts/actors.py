from dataclasses import dataclass

from editor.accounts.roles import RANKS
from editor.problems import Refusal


@dataclass(frozen=True, slots=True)
class Actor:
    """Who is asking, and in which workspace. Services take one in place of a request."""

    workspace_id: int
    user_id: int
    username: str
    role: str
    is_agent: bool = False

    @property
    def names(self) -> tuple[str, str]:
        """What `assignees` and `approvers` are matched against."""
        return (self.username, self.role)

    def has_role(self, role: str) -> bool:
        return RANKS[self.role] >= RANKS[role]

    def require(self, role: str) -> None:
        if not self.has_role(role):
            detail = f'This needs the role "{role}" or above, and {self.username} has "{self.role}". Ask an admin.'
            raise Refusal(403, "forbidden", detail)

    def require_person(self, action: str) -> None:
        """`action` finishes the sentence "An agent token cannot …"."""
        if self.is_agent:
            raise Refusal(403, "agent-token", f"An agent token cannot {action}. A person has to do that.")
