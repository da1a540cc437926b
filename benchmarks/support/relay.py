"""The lower bound for a push: a bare ASGI app on daphne that forwards the body of each POST to every socket."""

import argparse
import sys
from typing import Any

from tests.support.server import ServerProcess

socket_senders: list[Any] = []


async def handle_connection(scope: Any, receive: Any, send: Any) -> None:
    if scope["type"] == "websocket":
        await receive()
        await send({"type": "websocket.accept"})
        socket_senders.append(send)
        await send({"type": "websocket.send", "text": "connected"})
        while (await receive())["type"] != "websocket.disconnect":
            pass
        socket_senders.remove(send)
        return
    if scope["method"] == "GET":
        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"text/html")]})
        await send({"type": "http.response.body", "body": b"<!DOCTYPE html><body>"})
        return
    body, has_more = b"", True
    while has_more:
        message = await receive()
        body, has_more = body + message["body"], message["more_body"]
    frame = {"type": "websocket.send", "text": body.decode()}
    for send_to_socket in socket_senders:
        await send_to_socket(frame)
    await send({"type": "http.response.start", "status": 204, "headers": []})
    await send({"type": "http.response.body"})


def create_relay() -> ServerProcess:
    return ServerProcess(sys.executable, "-m", "benchmarks.support.relay")


def serve_relay(port: int) -> None:
    # Importing daphne installs its reactor, which only the relay's own process should have.
    from daphne.server import Server

    def print_address() -> None:
        print(f"The relay is at\n  http://127.0.0.1:{server.listening_addresses[0][1]}", flush=True)

    server = Server(handle_connection, endpoints=[f"tcp:port={port}:interface=127.0.0.1"], ready_callable=print_address)
    server.run()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, default=0)
    serve_relay(parser.parse_args().port)
