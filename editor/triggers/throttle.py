"""Rate limits that all processes share."""

import time

from editor.database import sql
from editor.triggers.models import Tally, digest

_COUNT = """
    INSERT INTO triggers_tally (key, count, ends_at) VALUES (%s, 1, %s)
    ON CONFLICT (key) DO UPDATE SET count = triggers_tally.count + 1 RETURNING count
"""


def is_over(most: int, seconds: int, *what: object) -> bool:
    """Counts one more in the present window of that length."""
    ends_at = (time.time() // seconds + 1) * seconds
    return bool(sql(_COUNT, digest(*what, seconds, ends_at), ends_at).fetchall()[0][0] > most)


def forget_old_tallies() -> None:
    if (old := Tally.objects.filter(ends_at__lt=time.time())).exists():
        old.delete()
