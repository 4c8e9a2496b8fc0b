"""Runs a stdio server, and ends it with all that it started once Flowyard has gone, even by `kill -9`.

A server should exit when its input closes, but a busy or careless one does not. This script leads the server's
process group, shares its pipes without reading them, and imports only the standard library.
"""

import os
import select
import signal
import subprocess
import sys
import threading
import time

GRACE_SECONDS = 1


def end_group_when_input_closes() -> None:
    watch = select.poll()
    watch.register(sys.stdin, select.POLLHUP)
    watch.poll()
    for number in (signal.SIGTERM, signal.SIGKILL):
        time.sleep(GRACE_SECONDS)
        os.killpg(os.getpid(), number)


def main() -> None:
    # A handler, unlike SIG_IGN, is not inherited by the server.
    signal.signal(signal.SIGTERM, lambda *_: None)
    server = subprocess.Popen(sys.argv[1:])
    os.close(sys.stdout.fileno())  # So that Flowyard sees the pipe end the moment that the server does.
    threading.Thread(target=end_group_when_input_closes, daemon=True).start()
    server.wait()
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
