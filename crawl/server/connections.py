"""Limits on HTTP connections: their number, and the output buffered for each."""

import asyncio
import sys
from contextlib import suppress
from typing import Any

from twisted.web.http import HTTPChannel

from crawl.server.requests import LimitedRequest

MAX_CONNECTION_COUNT = 512
PREFERRED_DESCRIPTOR_LIMIT = 8192
WINDOWS_SELECT_LIMIT = 512
IDLE_TIMEOUT_SECONDS = 120
WRITE_TIMEOUT_SECONDS = 30


def raise_descriptor_limit() -> int:
    """Raise the soft limit on file descriptors, which is 256 on macOS, and return the limit in force."""
    if sys.platform == "win32":
        return WINDOWS_SELECT_LIMIT
    import resource

    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft_limit < PREFERRED_DESCRIPTOR_LIMIT:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(PREFERRED_DESCRIPTOR_LIMIT, hard_limit), hard_limit))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]


class ConnectionPool:
    """Evicts an old connection to admit a new one, so that idle connections cannot exhaust the file descriptors."""

    def __init__(self, max_count: int) -> None:
        self.max_count = max_count
        self.channels: dict[LimitedChannel, None] = {}

    def add_channel(self, new_channel: LimitedChannel) -> None:
        if len(self.channels) >= self.max_count:
            # The oldest idle anonymous connection, or else the oldest busy one.
            evicted_channel = min(self.channels, key=lambda channel: (channel.is_gm, channel.is_busy))
            evicted_channel.abort_connection()
        self.channels[new_channel] = None


class LimitedChannel(HTTPChannel):
    transport: Any
    requestFactory: Any
    is_gm = False

    def __init__(self, factory: Any, pool: ConnectionPool) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.factory, self.pool = factory, pool
        self.requestFactory, self.timeOut = LimitedRequest, IDLE_TIMEOUT_SECONDS
        self.writable = asyncio.Event()
        self.writable.set()

    @property
    def is_busy(self) -> bool:
        return any(hasattr(request, "body") for request in self.requests)

    def connectionMade(self) -> None:
        super().connectionMade()  # type: ignore[no-untyped-call]
        self.pool.add_channel(self)

    def connectionLost(self, reason: Any = None) -> None:
        self.unregister_connection()
        super().connectionLost(reason)  # type: ignore[no-untyped-call]
        self.writable.set()

    def pauseProducing(self) -> None:
        super().pauseProducing()  # type: ignore[no-untyped-call]
        self.writable.clear()

    def resumeProducing(self) -> None:
        super().resumeProducing()  # type: ignore[no-untyped-call]
        self.writable.set()

    def unregister_connection(self) -> None:
        self.pool.channels.pop(self, None)

    def abort_connection(self) -> None:
        self.unregister_connection()
        self.transport.abortConnection()

    async def wait_until_writable(self) -> None:
        try:
            await asyncio.wait_for(self.writable.wait(), WRITE_TIMEOUT_SECONDS)
        except TimeoutError:
            self.abort_connection()
            await self.writable.wait()
