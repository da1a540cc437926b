"""Times a request from its first byte to the last screen that receives its result."""

import time
from contextlib import ExitStack

from benchmarks.support.relay import create_relay
from tests.support.http_client import HttpClient, WebSocketClient

SCREEN_COUNT = 8
# Lets one server finish its clean-up before the next one is timed.
PAUSE_SECONDS = 0.003


def open_screens(stack: ExitStack, host: str, path: str, count: int = SCREEN_COUNT) -> list[WebSocketClient]:
    screens = [stack.enter_context(WebSocketClient(host, path)) for _ in range(count)]
    for screen in screens:
        screen.read_frame()
    return screens


def time_push(client: HttpClient, request: bytes, screens: list[WebSocketClient]) -> tuple[float, str]:
    """Return the milliseconds until the last screen has a frame, and that frame. The caller reads the response."""
    time.sleep(PAUSE_SECONDS)
    start_time = time.perf_counter()
    client.send_bytes(request)
    frames = [screen.read_frame() for screen in screens]
    elapsed_seconds = time.perf_counter() - start_time
    if len(set(frames)) != 1:
        raise RuntimeError("The screens got different frames.")
    return elapsed_seconds * 1000, frames[0]


class RelayTimer:
    def __init__(self, stack: ExitStack) -> None:
        self.server = stack.enter_context(create_relay())
        self.client = stack.enter_context(HttpClient(self.server.host))
        self.screens = open_screens(stack, self.server.host, "/")

    def time_frame(self, frame: str) -> float:
        milliseconds, _ = time_push(self.client, self.client.build_request("POST", "/", frame.encode()), self.screens)
        self.client.read_response()
        return milliseconds
