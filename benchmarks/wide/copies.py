"""Run inside an installation, since starting 100,000 runs would take longer than all the rest."""

import random
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from editor.startup import setup_django

MONTH = timedelta(days=29)


def multiply(count: int) -> None:
    """Copies the one run's row over the last month. One in 1,000 has failed."""
    setup_django()
    from editor.runs.models import Run

    first, now, draw = Run.objects.values().get(), datetime.now(UTC), random.Random(1)

    def copy(number: int) -> Run:
        began = now - MONTH * (1 - number / count)
        ended = began + timedelta(seconds=draw.lognormvariate(0, 1))
        own = {"id": uuid4(), "created_at": began, "ended_at": ended, "spent_usd": draw.random() / 100}
        ending = {} if number % 1000 else {"status": "failed", "outcome": None}
        return Run(**first | own | ending | {"search_text": f"order-{number}- {first['search_text']}"})

    Run.objects.bulk_create(map(copy, range(1, count)), batch_size=2000)
