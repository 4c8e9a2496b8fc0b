"""Rate limits that all processes share."""

import time

from editor.db.calls import sql
from editor.triggers.models import Tally, digest

_COUNT = """
    INSERT INTO triggers_tally (key, count, ends_at) VALUES (%s, %s, %s)
    ON CONFLICT (key) DO UPDATE SET count = triggers_tally.count + excluded.count
    WHERE triggers_tally.count + excluded.count <= %s RETURNING count
"""


def is_over(most: int, seconds: int, *what: object, amount: int = 1) -> bool:
    """Counts `amount` more in the present window of that length, if it fits."""
    ends_at = (time.time() // seconds + 1) * seconds
    return amount > most or not sql(_COUNT, digest(*what, seconds, ends_at), amount, ends_at, most).fetchall()


def forget_old_tallies() -> None:
    if (old := Tally.objects.filter(ends_at__lt=time.time())).exists():
        old.delete()
