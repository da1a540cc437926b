"""Log entries as rules write them and as the live screens read them."""

from msgspec import Struct

from campaigns.engine.events.base import Category, LogEvent


class NewEntry(Struct, frozen=True, kw_only=True):
    """An event with the party's situation at the time. Each field is the `LogEntry` attribute of the same name."""

    event: LogEvent
    is_hidden: bool
    party_id: str
    site_id: str | None
    area_id: str | None
    believed_area_id: str | None
    layer_id: str | None
    character_id: str | None
    # The GM's names at the time.
    site_name: str
    location_name: str
    game_time_minutes: int
    light: int
    food: int
    exhaustion: int


class StoredEntry(Struct, frozen=True):
    """An entry that is not undone. Each field is the `LogEntry` attribute of the same name."""

    number: int
    category: Category
    event: LogEvent
    public_event: LogEvent | None
    is_hidden: bool
    party_id: str | None
    site_id: str | None
    area_id: str | None
    player_area_id: str | None
    layer_id: str | None
    site_name: str
    location_name: str
    game_time_minutes: int
