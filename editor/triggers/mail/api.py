from typing import Annotated
from uuid import UUID

from ninja import Query, Router
from pydantic import Field

from editor import environment
from editor.accounts.authentication import ApiRequest
from editor.accounts.roles import Role
from editor.db.calls import in_database
from editor.rest.problems import Refusal
from editor.rest.shapes import Out
from editor.runs.lookups import find_run
from editor.triggers.deliveries import Status
from editor.triggers.mail.receiving import receive_mail
from editor.triggers.mail.threads import run_address
from editor.triggers.webhooks.bodies import read_limited

router = Router(tags=["triggers"], by_alias=True)

MAIL_IS_OFF = "This server takes no mail. Set FLOWYARD_MAIL_DOMAIN."
_RAW = {"required": True, "content": {"message/rfc822": {"schema": {"type": "string", "format": "binary"}}}}


class MailOutcomeOut(Out):
    deployment: str
    trigger: str
    status: Status
    run: UUID | None
    reason: str | None


class MailOut(Out):
    deliveries: list[MailOutcomeOut]


class MailAddressOut(Out):
    address: str | None = Field(description="Null unless the run's deployment has an enabled mail trigger.")


@router.post("/mail", response=MailOut, openapi_extra={"requestBody": _RAW})
async def post_mail(
    request: ApiRequest,
    to: Annotated[list[str], Query([], max_length=100, description="By default those in the To and Cc headers.")],
) -> MailOut:
    """Takes a raw message from a mail gateway. It is a refusal if every recipient refuses, or one is unavailable."""
    request.actor.require(Role.DEPLOYER)  # It can claim to be any sender, to any deployment.
    if not environment.mail_domain():
        raise Refusal(409, "mail-off", MAIL_IS_OFF)
    outcomes = await receive_mail(read_limited(request, has_files=True), to, workspace_id=request.actor.workspace_id)
    refusals = [outcome.refusal for _, outcome in outcomes if outcome.refusal]
    if refusals and (len(refusals) == len(outcomes) or any(each.status in (429, 503) for each in refusals)):
        raise max(refusals, key=lambda refusal: refusal.status)
    shown = [
        MailOutcomeOut(
            deployment=trigger.deployment.name,
            trigger=trigger.name,
            run=each.run_id,
            status=each.status,
            reason=each.reason,
        )
        for trigger, each in outcomes
    ]
    return MailOut(deliveries=shown)


@router.get("/runs/{run_id}/mail-address", response=MailAddressOut)
async def get_run_mail_address(request: ApiRequest, run_id: UUID) -> MailAddressOut:
    """Mail to this address signals the run."""
    request.actor.require(Role.DEPLOYER)
    await in_database(find_run, request.actor, run_id)
    return MailAddressOut(address=await in_database(run_address, run_id))
