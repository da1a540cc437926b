"""WebSocket clients of the real ASGI application, for synchronous tests."""

import asyncio
from contextlib import contextmanager
from unittest.mock import patch

from asgiref.sync import sync_to_async
from channels.layers import channel_layers
from django.db import connections

from campaigns.realtime.subscriber import HEARTBEAT_FRAME
from crawl.asgi import application

TIMEOUT_SECONDS = 10
IDLE_ITERATION_COUNT = 40


class SocketClient:
    def __init__(self, loop, url, headers, address):
        path, _, query = url.partition("?")
        scope = {
            "type": "websocket",
            "path": path,
            "query_string": query.encode(),
            "headers": [(name.encode(), value.encode()) for name, value in headers.items() if value is not None],
            "client": (address, 50000) if address else None,
        }
        self.loop, self.input_queue, self.output_event = loop, asyncio.Queue(), asyncio.Event()
        self.is_accepted, self.close_code, self.heartbeat_count, self.unread_frames = False, None, 0, []
        self.input_queue.put_nowait({"type": "websocket.connect"})
        self.task = loop.create_task(application(scope, self.input_queue.get, self._record_output))
        self.wait_for_output()

    async def _record_output(self, message):
        if message["type"] == "websocket.accept":
            self.is_accepted = True
            return
        if message["type"] == "websocket.close":
            self.close_code = message.get("code", 1000)
        elif message["text"] == HEARTBEAT_FRAME:
            self.heartbeat_count += 1
        else:
            self.unread_frames.append(message["text"])
        self.output_event.set()

    def wait_for_output(self):
        """Wait for the next frame, heartbeat or close."""
        self.output_event.clear()
        self.loop.run_until_complete(asyncio.wait_for(self.output_event.wait(), TIMEOUT_SECONDS))
        self.run_until_idle()

    def run_until_idle(self):
        """The loop runs only on request, so a frame that has not arrived when it is idle never will."""

        async def yield_repeatedly():
            for _ in range(IDLE_ITERATION_COUNT):
                await asyncio.sleep(0)

        self.loop.run_until_complete(yield_repeatedly())

    def read_frames(self):
        """Return the frames received since the previous call, without heartbeats."""
        self.run_until_idle()
        frames, self.unread_frames = self.unread_frames, []
        return frames

    def send_frame(self, **frame):
        self.input_queue.put_nowait({"type": "websocket.receive", **frame})
        self.run_until_idle()

    def disconnect(self):
        self.input_queue.put_nowait({"type": "websocket.disconnect", "code": 1000})
        self.loop.run_until_complete(asyncio.wait_for(self.task, TIMEOUT_SECONDS))


@contextmanager
def create_socket_factory():
    """Yield `connect_socket(url, client=None, address=None, **headers)`, on a channel layer of its own."""
    loop, sockets, database = asyncio.new_event_loop(), [], connections["default"]

    def connect_socket(url, client=None, address=None, **headers):
        cookie = client and "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
        default_headers = {"host": "localhost:8420", "origin": "http://localhost:8420", "cookie": cookie}
        sockets.append(SocketClient(loop, url, default_headers | headers, address))
        return sockets[-1]

    # Consumers query from another thread, which must see the test's uncommitted rows.
    database.inc_thread_sharing()
    loop.run_until_complete(sync_to_async(connections.__setitem__)("default", database))
    channel_layers.backends.clear()
    # Channels would close the connection, which is inside the test's transaction.
    with patch("channels.db.close_old_connections"):
        try:
            yield connect_socket
        finally:
            for socket in sockets:
                socket.disconnect()
            loop.run_until_complete(sync_to_async(connections.__delitem__)("default"))
            database.dec_thread_sharing()
            loop.close()
