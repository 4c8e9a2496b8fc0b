"""`serve`, and its three parts apart."""

import gc
import signal
import threading
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from editor.cli.output import CommandError
from editor.startup import setup_django

if TYPE_CHECKING:
    import socket

Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]
Host = Annotated[str, typer.Option(help="The IPv4 address to listen on.")]


def register(app: typer.Typer) -> None:
    for command in (serve, web, worker, scheduler):
        app.command(rich_help_panel="Servers")(command)


def serve(port: Port = 8000, host: Host = "127.0.0.1") -> None:
    """Run everything in one process. Migrates first, and prints a one-time link that creates the first admin."""
    setup_django()
    from django.conf import settings
    from filelock import FileLock, Timeout

    from editor.operations.watched_worker import watched_worker
    from editor.runs.recovery import recover_at_start
    from editor.server.bootstrap import prepare
    from editor.server.scheduler import scheduling
    from editor.server.web import serve_web

    only_server = FileLock(settings.DATA_DIR / "serve.lock")
    try:
        if settings.EMBEDDED:
            only_server.acquire(blocking=False)
    except Timeout:
        detail = (
            f"Flowyard is already serving from {settings.DATA_DIR}. Stop it, or set FLOWYARD_DATA to another folder."
        )
        raise CommandError("already-serving", detail) from None
    listener, first_admin_path = _listen(host, port), prepare()
    if settings.EMBEDDED:
        recover_at_start()
    _take_mail()
    with watched_worker(), scheduling():
        serve_web(listener, partial(_announce, listener.getsockname(), first_admin_path))


def web(port: Port = 8000, host: Host = "127.0.0.1") -> None:
    """Serve the UI, the API and websockets, on PostgreSQL and Redis."""
    first_admin_path = _prepare_part("web")
    from editor.server.web import serve_web

    listener = _listen(host, port)
    _take_mail()
    serve_web(listener, partial(_announce, listener.getsockname(), first_admin_path))


def worker() -> None:
    """Drive runs, on PostgreSQL and Redis. SIGTERM lets writes under way finish and hands the runs back."""
    _prepare_part("worker")
    from editor.news import live
    from editor.operations.watched_worker import watched_worker

    with watched_worker() as runner:
        live.publish_on(runner.loop)
        _until_stopped("worker")


def scheduler() -> None:
    """Fire schedules, and queue runs whose timer is due or whose worker died, on PostgreSQL and Redis."""
    _prepare_part("scheduler")
    from editor.server.scheduler import scheduling

    with scheduling():
        _until_stopped("scheduler")


def _prepare_part(part: str) -> str | None:
    setup_django()
    from django.conf import settings

    from editor.server.bootstrap import prepare

    if settings.EMBEDDED:
        detail = f"`flowyard {part}` needs DATABASE_URL and REDIS_URL. Without them, use `flowyard serve`."
        raise CommandError("settings", detail)
    return prepare()


def _take_mail() -> None:
    """On the web server's loop, once that runs."""
    from daphne.server import twisted_loop

    from editor import environment

    if address := environment.mail_listener():
        from editor.triggers.mail.listener import serve_mail

        twisted_loop.run_until_complete(serve_mail(_listen(*address, option="FLOWYARD_MAIL_LISTEN")))


def _listen(host: str, port: int, option: str = "--port") -> "socket.socket":
    from editor.server.web import listen

    try:
        return listen(host, port)
    except OSError as error:
        raise CommandError(
            "port", f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with {option}."
        ) from None


def _announce(address: tuple[str, int], first_admin_path: str | None) -> None:
    from django.conf import settings

    host, port = address
    url = settings.PUBLIC_URL or f"http://{'127.0.0.1' if host == '0.0.0.0' else host}:{port}"
    link = f"\nOpen this link to create the first admin. It works once:\n\n  {url}{first_admin_path}\n"
    _ready(f"Flowyard is ready at {url}{link if first_admin_path else ''}")


def _until_stopped(part: str) -> None:
    stopped = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopped.set())
    _ready(f"The {part} is ready.")
    stopped.wait()


def _ready(message: str) -> None:
    gc.freeze()  # What start-up loaded stays for good, so the collector need not walk it again.
    print(message, flush=True)
