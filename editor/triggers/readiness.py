"""Why a trigger cannot work as it is, said before a delivery finds out."""

from django.utils.timezone import now

from editor import environment
from editor.accounts.actors import Actor
from editor.deployments.access import require_caller
from editor.rest.problems import Refusal
from editor.runs.plans import plan_for
from editor.runs.starting import require_holders
from editor.triggers.firing import input_for, require_deployer
from editor.triggers.hosted.conversing import listener_of
from editor.triggers.keys import key_of, signing_secret_of
from editor.triggers.mail.api import MAIL_IS_OFF
from editor.triggers.models import Trigger
from editor.triggers.schedules.chore import schedule_event
from editor.triggers.shapes import Chat, Hosted, Mail, Schedule, Webhook
from editor.workflows.models import Version
from runtime.engine.plan import Plan
from runtime.errors import StepError


def problem_of(trigger: Trigger, setter: Actor | None, version: Version) -> str | None:
    try:
        plan = plan_for(version.pk, version.hash, {})
        _require_rights(trigger, require_deployer(setter), plan, version.author)
        _try_out(trigger, plan)
    except Refusal as refusal:
        return refusal.detail
    except StepError as error:
        return f"{error.message}. Set the trigger's input, or change the workflow."
    return MAIL_IS_OFF if isinstance(trigger.settings, Mail) and not environment.mail_domain() else None


def _require_rights(trigger: Trigger, setter: Actor, plan: Plan, author: str) -> None:
    if isinstance(trigger.settings, Hosted) and not trigger.settings.public:
        return  # Each person is checked as they come.
    require_caller(setter, trigger.deployment.name, trigger.deployment.callers)
    needs = (need for program in (plan.root, *plan.programs.values()) for need in program.workflow.permissions.grants)
    if isinstance(trigger.settings, Hosted) and any(need.source == "invoker" for need in needs):
        detail = "The workflow needs its invoker to hold a grant, so visitors who are not signed in are refused."
        raise Refusal(403, "grant-not-held", f"{detail} Make the page private.")
    require_holders(plan, trigger.workspace_id, setter.username, author)


def _try_out(trigger: Trigger, plan: Plan) -> None:
    match settings := trigger.settings:
        case Schedule():
            plan.root.accept_input(input_for(trigger, schedule_event(settings, now()), {}))
            return
        case Webhook() if settings.signature:
            signing_secret_of(trigger)
        case Chat():
            default = {} if listener_of(plan) else {"message": "Hello, how are you?"}
            event = {"text": "Hello, how are you?", "attachments": []}
            plan.root.accept_input(input_for(trigger, event, default))
    key_of(trigger)
