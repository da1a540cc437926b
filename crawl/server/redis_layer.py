"""A Redis channel layer that tolerates outages. Consumers poll the database, so a lost message only adds latency."""

import asyncio
import logging
import time
import uuid
from typing import Any

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import RedisError

TIMEOUT_SECONDS = 1
# After a failure, actions skip Redis for this long instead of each waiting for the timeout.
RETRY_DELAY_SECONDS = 2

logger = logging.getLogger(__name__)
# This logger would print a traceback for every second of an outage.
logging.getLogger("channels_redis.pubsub").disabled = True


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    is_unreachable = False
    retry_time = 0.0

    async def new_channel(self, prefix: str = "specific.") -> str:
        """Skip the subscription: only group messages are sent, and a socket must open during an outage."""
        name = prefix + uuid.uuid4().hex
        self._get_layer().channels[name] = asyncio.Queue()
        return name

    async def group_add(self, group: str, channel: str) -> None:
        await self.call_layer("group_add", group, channel)

    async def group_discard(self, group: str, channel: str) -> None:
        await self.call_layer("group_discard", group, channel)

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        if time.monotonic() >= self.retry_time and await self.call_layer("group_send", group, message):
            self.is_unreachable = False

    async def call_layer(self, method_name: str, *arguments: object) -> bool:
        """Return whether the call succeeded."""
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await getattr(self._get_layer(), method_name)(*arguments)
        except (RedisError, OSError) as error:
            if not self.is_unreachable:
                logger.error("Redis cannot be reached (%r). Play continues, with screens a few seconds behind.", error)
            self.is_unreachable, self.retry_time = True, time.monotonic() + RETRY_DELAY_SECONDS
            return False
        return True
