"""Events about handouts."""

from msgspec.structs import replace

from campaigns.engine.events.base import LogEvent
from campaigns.engine.images.state import ImageSource


class HandoutShown(LogEvent, frozen=True, kw_only=True):
    category = "note"
    source: ImageSource
    name: str = ""  # often a file name such as "the traitor", so the players do not get it

    def to_player_event(self) -> LogEvent:
        return replace(self, name="")


class HandoutClosed(LogEvent, frozen=True, kw_only=True):
    """Takes the handout off the players' screen. It stays in their atlas."""

    category = "knowledge"
