from runtime.times import epoch


class VirtualClock:
    """Time that stands still until it is moved, so that a test waits three days in no time."""

    def __init__(self, start: str = "2027-01-04T09:00:00Z") -> None:
        self._seconds = epoch(start)

    def __call__(self) -> float:
        return self._seconds

    def move_to(self, moment: str) -> None:
        self._seconds = max(self._seconds, epoch(moment))
