"""The socket of a players' screen."""

from collections import Counter
from typing import ClassVar

from channels.db import database_sync_to_async

from campaigns.projections.player.links import find_campaign
from campaigns.realtime.broadcast import Message, build_screen_message, get_console_group, get_screen_group
from campaigns.realtime.subscriber import CloseCode, Subscriber

# Each socket adds about 0.1 ms to an action. Both limits are per link and per process.
MAX_SOCKETS_PER_LINK = 50
# One device must not occupy every slot, or a TV could not reconnect. A table behind one NAT still fits.
MAX_SOCKETS_PER_ADDRESS = 20
LOOPBACK_ADDRESSES = {"127.0.0.1", "::1"}


class ScreenConsumer(Subscriber):
    """The first frame has every part of the view, and a later frame has the parts that changed.

    No frame has the revision, which counts the GM's secret actions. Such an action sends no frame.
    """

    address_counts_by_code: ClassVar[dict[str, Counter[str]]] = {}
    has_slot = False

    async def connect(self) -> None:
        await self.accept()
        self.sent_parts: dict[str, str] = {}
        self.code = self.get_path_argument("code").lower()
        self.address = (self.scope.get("client") or ["127.0.0.1"])[0]
        self.is_preview = bool(self.get_query_parameter("preview"))
        # The slot is taken before the campaign is read, so a refused socket costs no query.
        self.has_slot = self.acquire_slot()
        exempt_user_id = await self.get_user_id() if self.is_preview and not self.has_slot else None
        if not self.has_slot and not exempt_user_id:
            await self.close_once(CloseCode.FULL)
        elif not (campaign := await database_sync_to_async(find_campaign)(self.code)):
            await self.close_once(CloseCode.GONE)
        elif not self.has_slot and campaign.owner_id != exempt_user_id:
            await self.close_once(CloseCode.FULL)
        else:
            self.campaign_id = campaign.pk
            await self.subscribe(get_screen_group(campaign.pk))
            await self.report_presence(is_connected=True)

    def acquire_slot(self) -> bool:
        counts = self.address_counts_by_code.setdefault(self.code, Counter())
        is_address_full = self.address not in LOOPBACK_ADDRESSES and counts[self.address] >= MAX_SOCKETS_PER_ADDRESS
        if is_address_full or counts.total() >= MAX_SOCKETS_PER_LINK:
            return False
        counts[self.address] += 1
        return True

    def release_slot(self) -> None:
        self.address_counts_by_code[self.code] -= Counter([self.address])
        if not self.address_counts_by_code[self.code]:
            del self.address_counts_by_code[self.code]

    def load_screen_message(self) -> Message | None:
        campaign = find_campaign(self.code)
        return build_screen_message(campaign) if campaign else None

    async def send_stored_state(self) -> None:
        if message := await database_sync_to_async(self.load_screen_message)():
            await self.show_screen(message)
        else:
            await self.close_once(CloseCode.GONE)

    async def show_screen(self, message: Message) -> None:
        if self.is_closed or message["revision"] <= self.revision:
            return
        self.revision = message["revision"]
        if message["code"] != self.code:
            await self.close_once(CloseCode.GONE)
            return
        frame = "".join(
            f'<template data-part="{name}">{html}</template>'
            for name, html in message["parts"].items()
            if html != self.sent_parts.get(name)
        )
        self.sent_parts = message["parts"]
        if frame:
            await self.send(frame)

    async def renew_presence(self, message: Message) -> None:
        await self.report_presence(is_connected=True)

    async def unsubscribe(self) -> None:
        if self.has_slot:
            self.release_slot()
        await super().unsubscribe()
        if self.campaign_id:
            await self.report_presence(is_connected=False)

    async def report_presence(self, *, is_connected: bool) -> None:
        if self.is_preview:
            return
        message = {
            "type": "update_presence",
            "channel_name": self.channel_name,
            "page_id": self.get_query_parameter("page_id") or self.channel_name,
            "is_connected": is_connected,
        }
        await self.channel_layer.group_send(get_console_group(self.campaign_id), message)
