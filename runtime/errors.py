"""Failures that a workflow can see and route on, and one that keeps it from running at all."""

from typing import TypedDict


class Error(TypedDict):
    code: str
    message: str


class StepError(Exception):
    """Fails the current attempt of a step."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message

    def as_json(self) -> Error:
        return {"code": self.code, "message": self.message}


class CallError(StepError):
    """An outside call failed. `in_doubt` says that it may have taken effect all the same."""

    def __init__(self, code: str, message: str, *, in_doubt: bool = False) -> None:
        super().__init__(code, message)
        self.in_doubt = in_doubt


class NewerJournal(Exception):
    """A later release wrote it, so this one would misread it."""

    def __init__(self, found: int, known: int) -> None:
        super().__init__(
            f"This run's journal is in format {found}, and this release of Flowyard reads up to {known}. Upgrade it."
        )
