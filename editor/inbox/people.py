"""The members of a workspace, each as the rules would see them."""

from dataclasses import dataclass
from itertools import groupby

from editor.accounts.actors import Actor
from editor.accounts.models import Membership
from editor.accounts.roles import RANKS


@dataclass(frozen=True, slots=True)
class Person:
    member_id: int
    has_email: bool
    actor: Actor


def people_of(workspace_id: int) -> list[Person]:
    members = Membership.objects.in_workspace(workspace_id).filter(user__is_active=True).order_by("id")
    rows = members.values_list("id", "user_id", "user__username", "user__email", "role", "groups__name", "groups__role")
    people = []
    for (member_id, user_id, username, email, own_role), of_member in groupby(rows, key=lambda row: row[:5]):
        groups = {row[5]: row[6] for row in of_member if row[5]}
        role = max([own_role, *groups.values()], key=RANKS.__getitem__)
        people.append(Person(member_id, bool(email), Actor(workspace_id, user_id, username, role, groups=(*groups,))))
    return people
