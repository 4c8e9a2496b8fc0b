import asyncio
import socket
from collections.abc import Callable

from daphne.server import Server, twisted_loop

from editor import live
from editor.asgi import application
from editor.runs.waiting import relay_resting_runs
from editor.server.bodies import bound_bodies


def listen(host: str, port: int) -> socket.socket:
    """Bound here, before anything starts, so that a port in use is a plain error."""
    listener = socket.create_server((host, port), family=socket.AF_INET, backlog=2048)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener


def serve_web(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Until SIGINT or SIGTERM."""
    bound_bodies()
    live.publish_on(twisted_loop)
    relay: asyncio.Task[None] = twisted_loop.create_task(relay_resting_runs())
    twisted_loop.call_soon(on_ready)
    # daphne applies its message limit to what is sent too, and one event may hold values of 16 MB.
    limits = {"request_buffer_size": 2**20, "websocket_max_message_size": 2**28}
    Server(application, endpoints=[f"fd:fileno={listener.detach()}"], verbosity=0, **limits).run()
    relay.cancel()
