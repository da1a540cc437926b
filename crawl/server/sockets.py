from daphne.ws_protocol import WebSocketProtocol

MAX_BACKLOG_BYTES = 1024 * 1024


class LimitedWebSocket(WebSocketProtocol):  # type: ignore[misc]
    """Disconnects a client that has stopped reading, for which daphne would buffer messages without limit."""

    backlog_bytes: int | None = None  # None while the transport accepts writes.

    def onOpen(self) -> None:
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, True)

    def pauseProducing(self) -> None:
        self.backlog_bytes = self.backlog_bytes or 0

    def resumeProducing(self) -> None:
        self.backlog_bytes = None

    stopProducing = resumeProducing

    def serverSend(self, content: str, binary: bool = False) -> None:
        # Autobahn raises if a closed socket is written to.
        if self.state in (self.STATE_CLOSING, self.STATE_CLOSED):
            return
        if self.backlog_bytes is not None:
            self.backlog_bytes += len(content)
            if self.backlog_bytes > MAX_BACKLOG_BYTES:
                self.dropConnection(abort=True)
                return
        super().serverSend(content, binary)

    def onMessageFrameData(self, payload: bytes) -> None:
        """Discard incoming data: pages send no messages."""

    def onMessage(self, payload: bytes, binary: bool) -> None:
        """Ignore the message, so that it does not count as a reply to a ping."""
