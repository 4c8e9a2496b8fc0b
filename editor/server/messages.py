"""daphne has one size limit for a websocket's messages, in both directions."""

from typing import Any

from daphne import ws_protocol

MOST_MESSAGE_BYTES = 4 * 1024
"""Of what a client sends. Flowyard's sockets only tell."""


class TellingProtocol(ws_protocol.WebSocketProtocol):  # type: ignore[misc]
    def sendMessage(self, *args: Any, **options: Any) -> None:
        """One event may hold values of 16 MB."""
        self.maxMessagePayloadSize = 0
        try:
            super().sendMessage(*args, **options)
        finally:
            self.maxMessagePayloadSize = self.factory.maxMessagePayloadSize


def send_any_size() -> None:
    ws_protocol.WebSocketFactory.protocol = TellingProtocol
