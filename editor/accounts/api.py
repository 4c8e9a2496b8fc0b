from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.accounts.models import Membership
from editor.accounts.roles import Role
from editor.connections.services import model_roles
from editor.shapes import Out

router = Router(tags=["accounts"], by_alias=True)


class MeOut(Out):
    username: str
    role: Role
    workspace: str
    is_operator: bool
    has_model: bool


@router.get("/me", response=MeOut)
def get_me(request: ApiRequest) -> MeOut:
    actor = request.actor
    membership = Membership.objects.visible_to(actor).select_related("user", "workspace").get(user_id=actor.user_id)
    return MeOut(
        username=actor.username,
        role=actor.role,
        workspace=membership.workspace.name,
        is_operator=membership.user.is_superuser,
        has_model=bool(model_roles(actor.workspace_id)),
    )
