import heapq


class Alarms:
    """When each waiting step must next be looked at. Not stored: steps set them again when a run resumes."""

    def __init__(self) -> None:
        self._due: dict[int, str] = {}
        self._heap: list[tuple[str, int]] = []

    def set(self, step: int, due: str) -> None:
        if step not in self._due or due < self._due[step]:
            self._due[step] = due
            heapq.heappush(self._heap, (due, step))

    def clear(self, step: int) -> None:
        self._due.pop(step, None)

    def earliest(self) -> str | None:
        while self._heap and self._due.get(self._heap[0][1]) != self._heap[0][0]:
            heapq.heappop(self._heap)
        return self._heap[0][0] if self._heap else None

    def take_due(self, now: str) -> list[int]:
        steps = []
        while (due := self.earliest()) and due <= now:
            steps.append(heapq.heappop(self._heap)[1])
            self.clear(steps[-1])
        return steps
