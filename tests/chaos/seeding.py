"""A script that stores what the API cannot: inbox webhooks, and schedules that began in the past."""

import json
import sys
from datetime import datetime

from editor.cli.database import open_default_workspace


def seed(token, host, desks, schedules=(), first_firing=None):
    workspace = open_default_workspace()
    from django.db import transaction

    from editor.accounts.authentication import actor_for_token
    from editor.inbox.models import Webhook
    from editor.triggers.models import Trigger
    from editor.triggers.services import set_trigger
    from editor.triggers.shapes import Schedule

    for desk in desks:
        Webhook.objects.create(workspace=workspace, name=desk, url=f"http://{host}/messages/{desk}", assignees=[desk])
    with transaction.atomic():
        for name in schedules:
            given = {"ticket": {"template": f"{name} at {{{{ event.scheduledAt }}}}"}}
            schedule = Schedule(type="schedule", cron="* * * * *", input=given)
            set_trigger(actor_for_token(token), "scheduled", name, schedule)
            Trigger.objects.filter(name=name).update(next_at=datetime.fromisoformat(first_firing))


if __name__ == "__main__":
    seed(**json.load(sys.stdin))
