import re
import time
from functools import partial
from typing import Any

from channels.middleware import BaseMiddleware
from django.db import Error, close_old_connections

from campaigns.accounts.rate_limit import FAILURE_LIFETIME, CodeStatus, check_player_code, normalize_address
from crawl.server.responses import reject_request
from crawl.server.scheduler import QueueFullError, scheduler

PLAYER_PATH_PATTERN = re.compile(r"/p/([-\w]+)")
CACHE_LIFETIME_SECONDS = 3600
MAX_CACHE_SIZE = 10_000


class PlayerCodeMiddleware(BaseMiddleware):
    """Limits guesses at player codes over HTTP and WebSocket, and sets `scope["player_code"]` for a valid code."""

    inner: Any

    def __init__(self, inner: Any) -> None:
        super().__init__(inner)
        self.expiry_times: dict[tuple[str, str], float] = {}

    async def __call__(self, scope: Any, receive: Any, send: Any) -> Any:
        match = PLAYER_PATH_PATTERN.match(scope["path"])
        if not (match and scope.get("client")):
            return await self.inner(scope, receive, send)
        code = match[1].lower()
        try:
            status = await self.get_code_status(scope["client"][0], code)
        except QueueFullError:
            return await reject_request(scope, receive, send, 503, retry_after_seconds=5)
        if status is CodeStatus.BLOCKED:
            return await reject_request(scope, receive, send, 429, FAILURE_LIFETIME.seconds)
        return await self.inner(scope | {"player_code": code} if status is CodeStatus.VALID else scope, receive, send)

    async def get_code_status(self, address: str, code: str) -> CodeStatus:
        if self.expiry_times.get((address, code), 0) > time.monotonic():
            return CodeStatus.VALID
        query = partial(query_code_status, address, code)
        async with scheduler.run_with_quota(normalize_address(address), address, query) as status:
            if status is CodeStatus.VALID:
                if len(self.expiry_times) >= MAX_CACHE_SIZE:
                    self.expiry_times.clear()
                self.expiry_times[address, code] = time.monotonic() + CACHE_LIFETIME_SECONDS
            return status


def query_code_status(address: str, code: str) -> CodeStatus:
    close_old_connections()
    try:
        return check_player_code(address, code)
    except Error:
        # A full disk must not lock out the table's screens. If reads fail too, the view reports it.
        return CodeStatus.UNKNOWN
