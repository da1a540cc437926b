"""Limits on request bodies, applied while they arrive."""

import asyncio
from functools import partial
from http import HTTPStatus
from io import BytesIO
from typing import Any

from daphne.http_protocol import WebRequest
from django.conf import settings
from django.db import Error

from campaigns.accounts.rate_limit import normalize_address
from crawl.server.responses import render_error_page
from crawl.server.scheduler import QueueFullError, scheduler
from crawl.server.sessions import gm_session_keys, verify_session

MEBIBYTE = 1024 * 1024
MAX_UPLOAD_BYTES = 256 * MEBIBYTE
MAX_ANONYMOUS_BYTES = 64 * 1024
LINGER_SECONDS = 2


class LimitedRequest(WebRequest):  # type: ignore[misc]
    """Rejects an oversized body before storing it, and passes an accepted body on as a file.

    Daphne would accept any length, have Twisted parse it, and copy it into memory, all before Django could reject it.
    """

    content: Any
    received_bytes = 0
    is_rejected = False
    verification: asyncio.Task[None] | None = None

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self.session_key = (self.getCookie(settings.SESSION_COOKIE_NAME.encode()) or b"").decode("latin-1")
        self.channel.is_gm = self.session_key in gm_session_keys
        is_upload = (self.getHeader(b"content-type") or b"").startswith(b"multipart/form-data")
        self.max_bytes = MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        self.check_length(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self.received_bytes += len(data)
        self.check_length(self.received_bytes)
        if not self.is_rejected:
            super().handleContentChunk(data)

    def process(self) -> None:
        if self.is_rejected:
            return
        if (self.getHeader(b"upgrade") or b"").lower() == b"websocket":
            self.channel.unregister_connection()
        self.body, self.content = self.content, BytesIO()
        self.body.seek(0)
        super().process()

    def check_length(self, length: int) -> None:
        if length <= MAX_ANONYMOUS_BYTES:
            return
        if not self.session_key:
            self.reject(HTTPStatus.CONTENT_TOO_LARGE, limit=f"{MAX_ANONYMOUS_BYTES // 1024} kB")
        elif length > self.max_bytes:
            self.reject(HTTPStatus.CONTENT_TOO_LARGE, limit=f"{self.max_bytes / MEBIBYTE:g} MB")
        elif not self.verification:
            self.channel.transport.pauseProducing()
            self.verification = asyncio.create_task(self.verify_sender(self.channel.transport))

    async def verify_sender(self, transport: Any) -> None:
        """Resume reading from `transport` after the session has been checked."""
        address, query = transport.getPeer().host, partial(verify_session, self.session_key)
        try:
            if self.session_key in gm_session_keys:
                is_signed_in = await scheduler.run_for_gm(query)
            else:
                async with scheduler.run_with_quota(normalize_address(address), address, query) as is_signed_in:
                    pass
        except Error, QueueFullError:
            self.reject(HTTPStatus.SERVICE_UNAVAILABLE, advice="The upload could not start. Try again in a moment.")
        else:
            if not is_signed_in:
                self.reject(HTTPStatus.FORBIDDEN)
        finally:
            transport.resumeProducing()

    def reject(self, status: HTTPStatus, **context: str) -> None:
        # A body that arrived in full during the verification has already gone to Django.
        if self.is_rejected or self.channel is None or hasattr(self, "body"):
            return
        self.is_rejected = True
        page = render_error_page(status.value, **context)
        head = (
            f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: text/html; charset=utf-8\r\n"
            f"Connection: close\r\nContent-Length: {len(page)}\r\n\r\n"
        )
        self.channel.transport.write(head.encode() + page)
        # A browser that is still sending would discard the response if the connection were reset at once.
        self.channel.callLater(LINGER_SECONDS, self.channel.transport.abortConnection)
