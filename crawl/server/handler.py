"""Runs each request in one call on a persistent thread, which keeps its database connection.

Django's own handler starts a thread and opens a connection for every request, and switches between that thread and the
event loop twice for each middleware.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import connection
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.http.cookie import parse_cookie

from campaigns.accounts.rate_limit import normalize_address
from campaigns.realtime.broadcast import set_server_loop
from crawl.server.responses import reject_request
from crawl.server.scheduler import QueueFullError, scheduler
from crawl.server.sessions import gm_session_keys, record_session

MAX_BUFFERED_BYTES = 256 * 1024


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        set_server_loop(asyncio.get_running_loop())
        try:
            # LimitedRequest passes the body as the file that it was received into.
            body = scope.get("body") or await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            if get_session_key(scope) in gm_session_keys:
                await self.send_response(await scheduler.run_for_gm(partial(self.build_response, scope, body)), send)
                return
            address = (scope.get("client") or ["127.0.0.1"])[0]
            quota_key = scope.get("player_code") or normalize_address(address)
            build_response = partial(self.build_anonymous_response, scope, body)
            try:
                async with scheduler.run_with_quota(quota_key, address, build_response) as response:
                    await self.send_response(response, send)
            except QueueFullError:
                await reject_request(scope, receive, send, 503, retry_after_seconds=5)

    def build_anonymous_response(self, scope: dict[str, Any], body: IO[bytes]) -> HttpResponseBase:
        with connection.execute_wrapper(yield_before_query):
            return self.build_response(scope, body, scheduler.yield_to_gm)

    def build_response(
        self, scope: dict[str, Any], body: IO[bytes], after_chunk: Callable[[], None] = lambda: None
    ) -> HttpResponseBase:
        request_started.send(sender=type(self), scope=scope)
        request, error_response = self.create_request(scope, body)
        response = self.get_response(request) if request else error_response
        assert response is not None
        try:
            if request:
                record_session(request)
            if isinstance(response, HttpResponse) and len(response.content) <= MAX_BUFFERED_BYTES:
                return response
            return spool_response(response, after_chunk)
        finally:
            response.close()


def get_session_key(scope: dict[str, Any]) -> str | None:
    cookie_header = b"; ".join(value for name, value in scope["headers"] if name == b"cookie")
    return parse_cookie(cookie_header.decode("latin-1")).get(settings.SESSION_COOKIE_NAME)


def yield_before_query(execute: Callable[..., Any], *arguments: Any) -> Any:
    # Inside a transaction this thread may hold the lock that the GM's request is waiting for.
    if not connection.in_atomic_block:
        scheduler.yield_to_gm()
    return execute(*arguments)


def spool_response(response: Any, after_chunk: Callable[[], None]) -> StreamingHttpResponse:
    """Copy a large or streaming body to a temporary file, so that a slow client holds no thread and little memory."""
    file = SpooledTemporaryFile(MAX_BUFFERED_BYTES)  # noqa: SIM115 (read_chunks closes it)
    response.block_size = ASGIHandler.chunk_size
    for chunk in response:
        file.write(chunk)
        after_chunk()
    spooled_response = StreamingHttpResponse(read_chunks(file), status=response.status_code, headers=response.headers)
    spooled_response["Content-Length"] = file.tell()
    spooled_response.cookies = response.cookies
    return spooled_response


async def read_chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(ASGIHandler.chunk_size):
            yield chunk
