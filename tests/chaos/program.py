"""The real `flowyard`, with the faults that cannot be caused from outside it. Files in its folder switch them on."""

import os
import resource
import signal
from contextlib import suppress
from pathlib import Path

from kombu.transport.virtual import Channel

from editor.cli import main


def tamper_with_nudges():
    """While the file `drop` or `duplicate` exists. Each nudge that is hit adds a byte to it."""
    publish = Channel.basic_publish

    def tampered(channel, message, *args, **kwargs):
        for _ in range(0 if _counted_in("drop") else 3 if _counted_in("duplicate") else 1):
            # Publishing encodes the message in place.
            publish(channel, message | {"properties": dict(message["properties"])}, *args, **kwargs)

    Channel.basic_publish = tampered


def _counted_in(name):
    with suppress(OSError), Path(name).open("r+b") as tally:
        tally.seek(0, os.SEEK_END)
        return tally.write(b".")
    return False


def limit_file_size(*_):
    """A full disk that needs no privileges: no file can be written beyond the size in the file `disk`."""
    _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
    size = Path("disk").read_text()
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(size) if size else most, most))


def break_fence():
    """An owner that has lost its run is never told so, and carries on."""
    from editor.startup import setup_django

    setup_django()
    from editor.runs.storage.journal import DatabaseJournal
    from runtime.engine.journal import Fenced

    def ignoring_the_fence(method):
        async def ignoring(journal, *args):
            try:
                return await method(journal, *args)
            except Fenced:
                return True

        return ignoring

    DatabaseJournal.commit = ignoring_the_fence(DatabaseJournal.commit)
    DatabaseJournal.confirm_lease = ignoring_the_fence(DatabaseJournal.confirm_lease)


if __name__ == "__main__":
    tamper_with_nudges()
    signal.signal(signal.SIGUSR1, limit_file_size)
    if os.environ.get("CHAOS_BREAK_FENCE"):
        break_fence()
    main()
