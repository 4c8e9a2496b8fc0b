"""What the outside knows of one run: what it asked for, and what it was told."""

from dataclasses import dataclass, field


@dataclass
class Answer:
    request: dict
    body: dict
    """Its comment is unique."""
    is_accepted: bool = False

    @property
    def note(self):
        """Of the write that it is about."""
        arguments = self.request["arguments"]
        return arguments.get("note") or arguments["url"].partition("/writes/")[2]


@dataclass
class Record:
    ticket: str
    workflow: str
    run_id: str | None = None
    answers: list[Answer] = field(default_factory=list)
    signals: list[int] = field(default_factory=list)
    """Those that were accepted."""
    signals_after_cancel: list[int] = field(default_factory=list)
    is_cancelled: bool | None = False
    """None if the run ended while the answer to a cancel was lost."""
    status: str | None = None
    trace: list[dict] | None = None
    """What a websocket was sent, if one watched."""
    journal: list[dict] = field(default_factory=list)
    trouble: str | None = None
    """Why the caller could not see it through."""

    def accepted(self, *decisions):
        return [answer for answer in self.answers if answer.is_accepted and answer.body["decision"] in decisions]

    def events(self, *types):
        return [event for event in self.journal if event["type"] in types]
