"""The rows of a delve. Layers are ordered from the top by id."""

from typing import Literal

from campaigns.engine.rows import PrepRow
from campaigns.engine.state import Area

LocationRole = Literal["way_in", "way_up", "exit", "respite", "way_down", "location"]


class DelveLayer(PrepRow, frozen=True, kw_only=True):
    site_id: str
    description: str = ""
    notes: str = ""
    difficulty: str = "medium"
    danger: int = 1
    dc: int | None = None
    guardian: str = ""
    guardian_after: int | None = None
    reward: str = ""
    success_table: tuple[str, ...] = ()
    failure_table: tuple[str, ...] = ()
    prepared_entries: dict[str, tuple[str, ...]] = {}  # by outcome id

    stage_count: int = 0
    is_guardian_overcome: bool = False
    is_reward_taken: bool = False
    used_entry_checksums: tuple[int, ...] = ()  # checksums, so that reordering `prepared_entries` changes nothing


class DelveLocation(Area, frozen=True, kw_only=True):
    layer_id: str
    role: LocationRole = "location"
    is_known: bool = False
