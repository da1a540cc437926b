"""HTTP and WebSocket clients of a real server, on blocking sockets.

They use no threads and no event loop, and a request can be built before it is sent, so they add little to a timing.
"""

import socket
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from http.client import HTTPMessage, HTTPResponse
from http.cookies import Morsel, SimpleCookie
from typing import Self
from urllib.parse import urlencode, urlsplit

from websockets.client import ClientProtocol
from websockets.exceptions import InvalidHandshake
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

HEARTBEAT_FRAME = "."
TIMEOUT_SECONDS = 20
# The server closes a connection that has been idle for longer.
MAX_IDLE_SECONDS = 100


def open_connection(host: str) -> socket.socket:
    address = urlsplit(f"//{host}")
    connection = socket.create_connection((address.hostname, address.port or 80), TIMEOUT_SECONDS)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


@dataclass
class Response:
    status: int
    headers: HTTPMessage
    text: str


class SocketOwner:
    def __init__(self, host: str) -> None:
        self.host, self.socket = host, open_connection(host)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    def close(self) -> None:
        self.socket.close()


class HttpClient(SocketOwner):
    """One persistent connection with a cookie jar."""

    def __init__(self, host: str) -> None:
        super().__init__(host)
        self.cookies = SimpleCookie()
        self.last_request_time = time.monotonic()

    @property
    def cookie_header(self) -> str:
        return "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())

    def get_cookie(self, name_prefix: str) -> Morsel[str]:
        return next(cookie for name, cookie in self.cookies.items() if name.startswith(name_prefix))

    def build_request(
        self, method: str, path: str, body: bytes = b"", headers: Mapping[str, object] | None = None
    ) -> bytes:
        fields = {"Host": self.host, "Cookie": self.cookie_header, "Content-Length": len(body), **(headers or {})}
        lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
        return "\r\n".join(lines).encode() + body

    def build_post(self, path: str, values: Mapping[str, object], headers: Mapping[str, object] | None = None) -> bytes:
        form_headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Origin": f"http://{self.host}",
            "X-CSRFToken": self.get_cookie("crawl_csrf").value,
        }
        return self.build_request("POST", path, urlencode(values).encode(), {**form_headers, **(headers or {})})

    def send_bytes(self, data: bytes) -> None:
        if self.socket.fileno() < 0 or time.monotonic() - self.last_request_time > MAX_IDLE_SECONDS:
            self.close()
            self.socket = open_connection(self.host)
        self.last_request_time = time.monotonic()
        self.socket.sendall(data)

    def read_response(self) -> Response:
        with HTTPResponse(self.socket) as response:
            response.begin()
            for cookie in response.headers.get_all("Set-Cookie", []):
                self.cookies.load(cookie)
            return Response(response.status, response.headers, response.read().decode(errors="replace"))

    def send_request(self, request: bytes) -> Response:
        self.send_bytes(request)
        return self.read_response()

    def get(self, path: str, headers: Mapping[str, object] | None = None) -> Response:
        return self.send_request(self.build_request("GET", path, headers=headers))

    def post(self, path: str, **values: object) -> Response:
        return self.send_request(self.build_post(path, values))

    def sign_in(self, sign_in_url: str) -> Self:
        url = urlsplit(sign_in_url)
        if (status := self.get(f"{url.path}?{url.query}").status) != 302:
            raise PermissionError(f"{sign_in_url} responded with status {status}, expected 302.")
        return self


class WebSocketClient(SocketOwner):
    close_code: int | None = None

    def __init__(self, host: str, path: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(host)
        self.protocol = ClientProtocol(parse_uri(f"ws://{host}{path}"), max_size=None)
        self.frames: deque[str] = deque()
        request = self.protocol.connect()
        request.headers.update(headers or {})
        self.protocol.send_request(request)
        self.flush_output()

    def flush_output(self) -> None:
        self.socket.sendall(b"".join(self.protocol.data_to_send()))

    def send_frame(self, text: str) -> None:
        self.protocol.send_text(text.encode())
        self.flush_output()

    def read_frame(self) -> str:
        """Return the next frame that is not a heartbeat. Raise ConnectionError if the socket is closed or rejected."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not self.frames:
            if time.monotonic() > deadline:
                raise TimeoutError(f"Received only heartbeats for {TIMEOUT_SECONDS} seconds.")
            if self.close_code or not (data := self.socket.recv(1 << 16)):
                error_type = ConnectionRefusedError if self.protocol.state is State.CONNECTING else ConnectionError
                raise error_type(f"The server closed the socket with code {self.close_code}.")
            self.protocol.receive_data(data)
            if isinstance(self.protocol.handshake_exc, InvalidHandshake):
                raise ConnectionRefusedError(str(self.protocol.handshake_exc))
            for event in self.protocol.events_received():
                if isinstance(event, Frame) and event.opcode is Opcode.TEXT and event.data != HEARTBEAT_FRAME.encode():
                    self.frames.append(bytes(event.data).decode())
            self.close_code = self.protocol.close_rcvd.code if self.protocol.close_rcvd else None
            if not self.close_code:
                self.flush_output()
        return self.frames.popleft()

    def wait_for_text(self, text: str) -> None:
        while text not in self.read_frame():
            pass

    def wait_for_close(self) -> int | None:
        """Return the close code, or None if the connection was dropped without one."""
        try:
            while True:
                self.read_frame()
        except ConnectionError:
            return self.close_code
