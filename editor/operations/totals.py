"""Workers add their counts to shared rows, so that any web process gives the same figures and none resets."""

from django.db import connection, transaction

from editor.operations.counting import Series, counts
from editor.operations.models import Total

_ADD = """
    INSERT INTO operations_total (series, value) VALUES (%s, %s)
    ON CONFLICT (series) DO UPDATE SET value = operations_total.value + excluded.value
"""
_stored: dict[Series, float] = {}


def store_counts() -> None:
    now = counts.copy()
    # In one order, so that two workers cannot deadlock.
    gains = [(" ".join(series), gain) for series in sorted(now) if (gain := now[series] - _stored.get(series, 0))]
    if gains:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(_ADD, gains)
        _stored.update(now)


def read_totals() -> dict[Series, float]:
    return {tuple(total.series.split()): total.value for total in Total.objects.all()}
