"""What a worker counts in memory as it drives runs. Only its loop writes here. `totals` stores the counts."""

from bisect import bisect_left
from collections import defaultdict

Series = tuple[str, ...]
"""A metric's name, and then its labels' values."""

BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600, 3600, 86_400)
BOUNDS = (*(str(float(bucket)) for bucket in BUCKETS), "+Inf")
SUM = "sum"

counts: defaultdict[Series, float] = defaultdict(float)


def count_duration(name: str, label: str, seconds: float) -> None:
    counts[name, label, BOUNDS[bisect_left(BUCKETS, seconds)]] += 1
    counts[name, label, SUM] += max(seconds, 0)
