"""Error responses that are sent without entering Django's handler."""

import asyncio
from functools import cache
from typing import Any

from channels.security.websocket import WebsocketDenier
from django.template.loader import render_to_string

# Answering at once would let a client that retries in a loop saturate the event loop.
REJECTION_DELAY_SECONDS = 0.25
OVERLOAD_ADVICE = "Too many requests are waiting. Try again in a moment."


@cache
def render_error_page(status: int, **context: object) -> bytes:
    return render_to_string(f"{status}.html", context).encode()


async def reject_request(scope: Any, receive: Any, send: Any, status: int, retry_after_seconds: int) -> None:
    await asyncio.sleep(REJECTION_DELAY_SECONDS)
    if scope["type"] == "websocket":
        await WebsocketDenier()(scope, receive, send)
        return
    headers = [(b"content-type", b"text/html; charset=utf-8"), (b"retry-after", b"%d" % retry_after_seconds)]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": render_error_page(status, advice=OVERLOAD_ADVICE)})
