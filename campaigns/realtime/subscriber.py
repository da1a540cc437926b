"""The base of both consumers: group membership, the heartbeat, and recovery from a lost broadcast."""

import asyncio
import time
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qs

from asgiref.typing import WebSocketReceiveEvent
from channels.auth import get_user
from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import Error as DatabaseError
from django.http import parse_cookie

from campaigns.projections.player.links import get_revision
from campaigns.realtime.broadcast import Message

HEARTBEAT_FRAME = "."  # daphne drops an empty frame, and a script cannot observe ping frames
HEARTBEAT_INTERVAL_SECONDS = 2
# Presence is renewed at this interval, so the screen count recovers from a process that was killed.
HEARTBEATS_PER_RENEWAL = 15
BROADCAST_GRACE_SECONDS = 0.1
MAX_PARAMETER_LENGTH = 64


class CloseCode(IntEnum):
    """`static/js/socket.js` maps these to states."""

    UNEXPECTED_FRAME = 4400
    SIGNED_OUT = 4401
    GONE = 4404
    FULL = 4429
    RETRY = 4503


@database_sync_to_async
@lru_cache(maxsize=256)
def _get_stored_revision(campaign_id: int, time_slot: int) -> int:
    """The sockets of a campaign share one query per `time_slot`."""
    return get_revision(campaign_id)


class Subscriber(AsyncWebsocketConsumer):
    campaign_id = 0
    revision = -1
    is_closed = False
    group_names: tuple[str, ...] = ()
    heartbeat_task: asyncio.Task[None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            # Channels calls `disconnect` only when no exception was raised.
            await self.unsubscribe()

    async def dispatch(self, message: Message) -> None:
        # The base method switches threads to close old database connections, which costs 2 ms per message.
        if not self.is_closed or message["type"] == "websocket.disconnect":
            try:
                await getattr(self, get_handler_name(message))(message)
            except DatabaseError:
                await self.close_once(CloseCode.RETRY)

    async def websocket_receive(self, message: WebSocketReceiveEvent) -> None:
        await self.close_once(CloseCode.UNEXPECTED_FRAME)

    def get_path_argument(self, name: str) -> str:
        return str(self.scope["url_route"]["kwargs"][name])

    def get_query_parameter(self, name: str) -> str:
        return parse_qs(self.scope["query_string"].decode("latin-1")).get(name, [""])[0][:MAX_PARAMETER_LENGTH]

    async def get_user_id(self) -> int | None:
        """Read the session again on each call, because a socket can outlive it."""
        cookies = parse_cookie(dict(self.scope["headers"]).get(b"cookie", b"").decode("latin-1"))
        if not (session_key := cookies.get(settings.SESSION_COOKIE_NAME)):
            return None
        session_scope: Any = {"session": SessionStore(session_key)}
        user_id: int | None = (await get_user(session_scope)).pk
        return user_id

    async def subscribe(self, *group_names: str) -> None:
        self.group_names = group_names
        await self.synchronize_state()
        if not self.is_closed:
            # Not earlier: a page takes a heartbeat to mean that its view is current.
            self.heartbeat_task = asyncio.create_task(self.send_heartbeats())

    async def synchronize_state(self) -> None:
        """Join before reading, so that a concurrent action arrives by one path or the other."""
        await self.join_groups()
        await self.send_stored_state()

    async def join_groups(self) -> None:
        for group_name in self.group_names:
            await self.channel_layer.group_add(group_name, self.channel_name)

    async def send_heartbeats(self) -> None:
        with suppress(DatabaseError):
            while True:
                for _ in range(HEARTBEATS_PER_RENEWAL):
                    await asyncio.sleep(HEARTBEAT_INTERVAL_SECONDS)
                    await self.recover_lost_broadcast()
                    if self.is_closed:
                        return
                    await self.send(HEARTBEAT_FRAME)
                await self.join_groups()
                await self.renew_presence({})
        await self.close_once(CloseCode.RETRY)

    async def recover_lost_broadcast(self) -> None:
        """Redis drops messages while it is down, and a worker or a command commits without broadcasting."""
        stored_revision = await _get_stored_revision(self.campaign_id, int(time.monotonic() * 4))
        if stored_revision > self.revision:
            await asyncio.sleep(BROADCAST_GRACE_SECONDS)
        if stored_revision > self.revision:
            await self.synchronize_state()

    async def close_once(self, code: CloseCode) -> None:
        if not self.is_closed:
            self.is_closed = True
            await self.close(code.value)

    async def unsubscribe(self) -> None:
        if self.heartbeat_task:
            self.heartbeat_task.cancel()
        for group_name in self.group_names:
            await self.channel_layer.group_discard(group_name, self.channel_name)

    async def send_stored_state(self) -> None:
        raise NotImplementedError

    async def renew_presence(self, message: Message) -> None:
        raise NotImplementedError
