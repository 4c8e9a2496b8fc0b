import asyncio
import socket
from collections.abc import Callable

from daphne.server import Server, twisted_loop

from editor import environment
from editor.asgi import application
from editor.news import live
from editor.runs.waiting import relay_resting_runs
from editor.server.bodies import bound_bodies
from editor.server.messages import MOST_MESSAGE_BYTES, send_any_size
from editor.server.rates import REQUESTS_A_MINUTE, RateLimited


def listen(host: str, port: int) -> socket.socket:
    """Bound here, before anything starts, so that a port in use is a plain error."""
    listener = socket.create_server((host, port), family=socket.AF_INET, backlog=2048)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.setblocking(False)
    return listener


def serve_web(listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Until SIGINT or SIGTERM."""
    limited = RateLimited(
        application, environment.whole_number("FLOWYARD_REQUESTS_A_MINUTE", default=REQUESTS_A_MINUTE)
    )
    bound_bodies()
    send_any_size()
    live.publish_on(twisted_loop)
    relay: asyncio.Task[None] = twisted_loop.create_task(relay_resting_runs())
    twisted_loop.call_soon(on_ready)
    limits = {"request_buffer_size": 2**20, "websocket_max_message_size": MOST_MESSAGE_BYTES}
    Server(limited, endpoints=[f"fd:fileno={listener.detach()}"], verbosity=0, **limits).run()
    relay.cancel()
