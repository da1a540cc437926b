"""The rows that every kind of site shares. Rooms, hexes and delve layers are in their own packages."""

from typing import Literal, NamedTuple

from campaigns.engine.rows import FrozenRow, PrepRow
from campaigns.engine.ruleset.schema import Effect

SiteKind = Literal["dungeon", "region", "delve"]
ThreadKind = Literal["complication", "custom", "plan", "rumour"]
DEFAULT_SITE_NAMES = {"dungeon": "The Nameless Dungeon", "region": "The Wilds", "delve": "The Nameless Deep"}


class Site(PrepRow, frozen=True, kw_only=True):
    kind: SiteKind = "dungeon"
    notes: str = ""
    is_private: bool = False  # entering does not publish its name
    is_pointy: bool = False
    start_area_id: str | None = None
    quest: str = ""

    is_quest_done: bool = False
    visited_room_count: int = 0


class Area(PrepRow, frozen=True, kw_only=True):
    """The base of `Room`, `Hex` and `DelveLocation`. `name` and `key` are plain text; other text is Markdown."""

    site_id: str
    key: str = ""  # as printed in the adventure, such as "2a"; never shown to the players
    description: str = ""
    notes: str = ""
    answers: dict[str, str] = {}  # by question id
    hazard: str = ""
    inhabitants: str = ""
    is_lit: bool = False
    is_private: bool = False  # arriving does not publish its name or description

    is_safe: bool = False
    safety_note: str = ""


class Visit(FrozenRow, frozen=True, kw_only=True):
    """One party has been in one area."""

    party_id: str
    site_id: str
    area_id: str
    game_time_minutes: int = 0  # of the latest arrival


class Thread(PrepRow, frozen=True, kw_only=True):
    """Something that the GM has yet to resolve. One that a complication opens has that complication's id."""

    kind: ThreadKind = "custom"
    text: str = ""
    notes: str = ""  # what was rolled or prepared for it
    effect: Effect | Literal[""] = ""
    party_id: str | None = None
    site_id: str | None = None
    area_id: str | None = None
    location_name: str = ""
    due_time_minutes: int | None = None

    is_held: bool = False
    is_resolved: bool = False


class TableRow(NamedTuple):
    low: int
    high: int
    text: str


class RandomTable(PrepRow, frozen=True, kw_only=True):
    die: str = "1d6"
    rows: tuple[TableRow, ...] = ()
    is_drawn_once: bool = False
    notes: str = ""
    # What it offers a result for, and where. An empty `purpose` means that the GM rolls it by hand.
    purpose: str = ""
    site_id: str | None = None
    layer_id: str | None = None
    terrain: str = ""

    drawn_rows: tuple[int, ...] = ()  # the `low` of each row that has come up
