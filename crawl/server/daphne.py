"""Daphne, configured with Crawl's limits on connections, requests and sockets."""

import asyncio
from collections.abc import Callable
from typing import Any

# This import installs the asyncio reactor, so it must precede other uses of Twisted.
from daphne import server
from daphne.endpoints import build_endpoint_description_strings

from crawl.server.connections import MAX_CONNECTION_COUNT, ConnectionPool, LimitedChannel, raise_descriptor_limit
from crawl.server.requests import LimitedRequest
from crawl.server.sockets import LimitedWebSocket

MAX_INCOMING_FRAME_BYTES = 1024
LISTEN_BACKLOG = 1024


class Server(server.Server):  # type: ignore[misc]
    def __init__(self, application: Any, host: str, port: int, on_ready: Callable[[], None]) -> None:
        self.on_ready = on_ready
        [endpoint] = build_endpoint_description_strings(host=host, port=port)
        super().__init__(
            application,
            # With Twisted's backlog of 50, a burst of connections makes the next client retry a second later.
            endpoints=[f"{endpoint}:backlog={LISTEN_BACKLOG}"],
            ready_callable=self.install_limits,
            websocket_timeout=-1,
            ping_interval=10,
            ping_timeout=20,
            websocket_max_frame_size=MAX_INCOMING_FRAME_BYTES,
            websocket_max_message_size=0,  # This limit would apply to outgoing messages too.
        )

    def install_limits(self) -> None:
        """Run after daphne has created its factories and before it accepts a connection."""
        # The other half of the descriptors is for WebSockets, databases and temporary files.
        pool = ConnectionPool(min(MAX_CONNECTION_COUNT, raise_descriptor_limit() // 2))
        self.http_factory.buildProtocol = lambda address: LimitedChannel(self.http_factory, pool)
        self.ws_factory.protocol = LimitedWebSocket
        self.ws_factory.setProtocolOptions(autoPingRestartOnAnyTraffic=False)
        self.on_ready()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, LimitedRequest):
            scope["body"], protocol.body = protocol.body, None
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        """Apply backpressure between the chunks of a response, and stop producing them after a disconnect."""
        await super().handle_reply(protocol, message)
        if message.get("more_body"):
            if protocol.channel is None:
                raise asyncio.CancelledError
            await protocol.channel.wait_until_writable()
