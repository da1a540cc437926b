from asyncio import Queue
from typing import Any

from channels.layers import InMemoryChannelLayer


class MemoryLayer(InMemoryChannelLayer):
    """A single-process channel layer without expiry.

    The base class expires group membership after a day, which a suspended laptop exceeds. It also scans every channel
    for each message received, and creates a task for each recipient of a group message.
    """

    channels: Any
    groups: Any

    def _clean_expired(self) -> None:
        """Do nothing: a consumer leaves its groups when its socket closes."""

    async def group_send(self, group: str, message: dict[str, Any]) -> None:
        for channel in self.groups.get(group, ()):
            if channel not in self.channels:
                self.channels[channel] = Queue(self.capacity)
            if not self.channels[channel].full():
                self.channels[channel].put_nowait((0, message))
