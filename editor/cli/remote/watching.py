"""Following a run from the terminal, through restarts of the server."""

import time

from editor.cli.client import Client, path_of
from editor.cli.local.progress import show_progress
from editor.cli.local.terminal import errors, line
from editor.cli.output import CommandError
from runtime.engine.state import ENDINGS
from runtime.language.data import JsonObject

PATIENCE_SECONDS = 60
RETRY_SECONDS = 0.5


def watch_run(client: Client, run_id: str) -> JsonObject:
    """Steps and a model's text go to standard error. Gives the run once it has ended."""
    path, progress = path_of("runs", run_id), Progress()
    client.send("GET", path)
    give_up_at = None
    while True:
        try:
            client.send("GET", path)
            give_up_at = None
            for name, data in client.events(f"{path}/events", after=progress.seq):
                progress.show(name, data)
            if progress.has_seen_the_end:
                return dict(client.send("GET", path))
        except CommandError as failure:
            give_up_at = give_up_at or time.monotonic() + PATIENCE_SECONDS
            if failure.document["code"] not in ("unreachable", "bad-answer") or time.monotonic() > give_up_at:
                raise
            time.sleep(RETRY_SECONDS)


class Progress:
    def __init__(self) -> None:
        self.seq = 0
        self.has_seen_the_end = False
        self._is_mid_line = False

    def show(self, name: str, data: JsonObject) -> None:
        if name == "tokens":
            errors.print(line((data["text"], "dim italic")), end="")
        else:
            if self._is_mid_line:
                errors.print()
            show_progress(data)
            self.seq, self.has_seen_the_end = data["seq"], data["type"] in ENDINGS
        self._is_mid_line = name == "tokens"
