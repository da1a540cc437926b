"""The socket of a GM's console. It carries the revision and the screen count, and no campaign data."""

import json
import time
from typing import NamedTuple

from channels.db import database_sync_to_async

from campaigns.projections.player.links import find_owned_revision
from campaigns.realtime.broadcast import Message, get_console_group, get_screen_group, get_user_group
from campaigns.realtime.subscriber import HEARTBEAT_INTERVAL_SECONDS, HEARTBEATS_PER_RENEWAL, CloseCode, Subscriber

PRESENCE_TIMEOUT_SECONDS = 2 * HEARTBEATS_PER_RENEWAL * HEARTBEAT_INTERVAL_SECONDS


class Presence(NamedTuple):
    channel_name: str
    expiry_time: float


class ConsoleConsumer(Subscriber):
    sent_screen_count = -1

    async def connect(self) -> None:
        await self.accept()
        self.presence_by_page_id: dict[str, Presence] = {}
        self.campaign_id = int(self.get_path_argument("campaign_id"))
        self.client_id = self.get_query_parameter("client_id")
        if not (user_id := await self.get_user_id()):
            await self.close_once(CloseCode.SIGNED_OUT)
            return
        self.user_id = user_id
        # No group message is handled before this method returns, by which time another GM's socket is closed.
        await self.subscribe(get_console_group(self.campaign_id), get_user_group(user_id))
        if not self.is_closed:
            await self.send_screen_count()
            await self.channel_layer.group_send(get_screen_group(self.campaign_id), {"type": "renew_presence"})

    async def send_stored_state(self) -> None:
        revision = await database_sync_to_async(find_owned_revision)(self.campaign_id, self.user_id)
        if revision is None:
            await self.close_once(CloseCode.GONE)
        else:
            await self.notify_revision({"revision": revision, "exclude_client_id": ""})

    async def notify_revision(self, message: Message) -> None:
        if self.is_closed or message["revision"] <= self.revision:
            return
        self.revision = message["revision"]
        if not self.client_id or message["exclude_client_id"] != self.client_id:
            await self.send(json.dumps({"revision": self.revision}))

    async def verify_session(self, message: Message) -> None:
        if await self.get_user_id() != self.user_id:
            await self.close_once(CloseCode.SIGNED_OUT)

    async def update_presence(self, message: Message) -> None:
        page_id, channel_name = message["page_id"], message["channel_name"]
        if message["is_connected"]:
            self.presence_by_page_id[page_id] = Presence(channel_name, time.monotonic() + PRESENCE_TIMEOUT_SECONDS)
        elif (presence := self.presence_by_page_id.get(page_id)) and presence.channel_name == channel_name:
            del self.presence_by_page_id[page_id]
        await self.send_screen_count()

    async def renew_presence(self, message: Message) -> None:
        self.presence_by_page_id = {
            page_id: presence
            for page_id, presence in self.presence_by_page_id.items()
            if presence.expiry_time > time.monotonic()
        }
        await self.send_screen_count()
        await self.verify_session(message)

    async def send_screen_count(self) -> None:
        if len(self.presence_by_page_id) != self.sent_screen_count:
            self.sent_screen_count = len(self.presence_by_page_id)
            await self.send(json.dumps({"screen_count": self.sent_screen_count}))
