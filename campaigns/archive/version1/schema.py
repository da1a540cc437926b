"""The rows of format version 1. Field names are those of its columns and its file, so they must not be changed."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaigns.archive.version1.turn_schema import Chosen, Turn
from campaigns.engine.delve.state import LocationRole
from campaigns.engine.events.base import Category
from campaigns.engine.party.state import CharacterStatus
from campaigns.engine.ruleset.schema import Ruleset

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Name = Annotated[str, Meta(max_length=120)]
Timestamp = Annotated[datetime, Meta(tz=True)]


class Record(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Campaign(Record, kw_only=True):
    name: Name
    ruleset: Ruleset
    real_dice: bool = False
    blanked: bool = False
    log_length: Count = 0
    shown_length: Count = 0
    corrected_up_to: Count = 0
    session: Count = 0
    session_ends: Timestamp | None = None
    recap: Count = 0


class Row(Record, kw_only=True):
    key: str
    name: Name = ""
    archived: bool = False


class Place(Row, kw_only=True):
    kind: Literal["dungeon", "hex", "delve"] = "dungeon"
    notes: str = ""
    pointy: bool = False
    quest: str = ""
    quest_done: bool = False
    private: bool = False
    named: bool = False
    areas_visited: Count = 0


class DelveLayer(Row, kw_only=True):
    place: str = ""
    description: str = ""
    notes: str = ""
    difficulty: Name = "medium"
    danger: Annotated[int, Meta(ge=1, le=9)] = 1
    dc: Count | None = None
    guardian: str = ""
    guardian_after: Count | None = None
    reward: str = ""
    success_table: tuple[str, ...] = ()
    failure_table: tuple[str, ...] = ()
    prepared: dict[str, list[str]] = {}
    entered: bool = False
    stages: Count = 0
    overcome: bool = False
    reward_taken: bool = False
    used: list[int] = []


class Area(Row, kw_only=True):
    """A room, a hex or a delve location."""

    place: str = ""
    description: str = ""
    notes: str = ""
    answers: dict[str, str] = {}
    hazard: str = ""
    inhabitants: str = ""
    lit: bool = False
    passage: bool = False
    way_out: bool = False  # in a region, this marks the start hex
    private: bool = False
    named: bool = False
    described: bool = False
    visited: bool = False
    safe: bool = False
    safe_how: str = ""
    layer: str = ""
    role: LocationRole = "location"
    col: int | None = None
    row: int | None = None
    right: int = 0
    bottom: int = 0
    shape: list[tuple[int, int, int, int]] = []  # x, y, width and height, relative to `col` and `row`
    round: bool = False
    visit_number: Count = 0
    terrain: Name = ""
    impassable: bool = False
    shelter: bool = False
    entrance: str = ""
    seen: bool = False
    sheltered: bool = False
    entrance_known: str = ""


class Exit(Row, kw_only=True):
    place: str = ""
    a: str = ""
    b: str = ""
    secret: bool = False
    door: tuple[int, int] | None = None
    revealed: bool = False


class RandomTable(Row, kw_only=True):
    die: Name = "1d6"
    rows: list[tuple[int, int, str]] = []
    once: bool = False
    notes: str = ""
    purpose: Annotated[str, Meta(max_length=160)] = ""
    place: str = ""
    layer: str = ""
    terrain: Name = ""
    drawn: tuple[int, ...] = ()


class Sighting(Struct, array_like=True):
    key: str
    visited: bool = False


class Marks(Struct, array_like=True):
    safe: bool
    sheltered: bool
    entrance_known: str
    named: bool


class Astray(Struct, kw_only=True):
    believed: str
    log_length: Count
    overlay: dict[str, Sighting] = {}  # by believed hex, the true hex that the party found there
    walked: dict[str, Marks] = {}  # each true hex that it crossed, as it was marked before


class Party(Row, kw_only=True):
    in_play: bool = False
    light: Count = 6
    food: Count = 6
    exhaustion: Count = 0
    minutes: Count = 480
    order: list[str] = []
    explorer: str = ""
    place: str = ""
    area: str = ""
    outside: str = ""
    trail: list[tuple[str, str]] = []
    astray: Astray | None = None
    layer: str = ""
    layers_entered: list[str] = []
    stages: list[tuple[str, str]] = []
    steadied: bool = False
    last_pools: dict[str, tuple[str, dict[str, Count]]] = {}
    sanity: list[tuple[str, str, int, int, int]] = []
    ideas: dict[str, str] = {}
    turn: Turn | None = None
    threads: list[Chosen] = []
    turn_began: Count = 0
    notice: str = ""


class Character(Row, kw_only=True):
    party: str = ""
    player: Name = ""
    calling: Name = ""
    tags: list[str] = []
    sees_in_dark: bool = False
    bonus: Annotated[int, Meta(ge=-9999, le=9999)] = 0
    level: Count = 1
    skills: list[str] = []
    fort: Count = 4
    ref: Count = 4
    will: Count = 4
    fort_spent: Count = 0
    ref_spent: Count = 0
    will_spent: Count = 0
    rations: Count = 6
    valor: Count = 0
    madness: Count = 0
    sanity_damage: Count = 0
    status: CharacterStatus = "active"


class GameSession(Record, kw_only=True):
    number: Count
    name: Name = ""
    summary: str = ""
    inherited: list[Chosen] = []


class Line(Struct, frozen=True):
    text: str
    detail: str = ""
    faces: tuple[Annotated[int, Meta(ge=1, le=6)], ...] = ()
    total: int | None = None
    where: str = ""


class Entry(Record, kw_only=True):
    number: Count
    kind: Category
    at: Timestamp
    session: Count = 1
    undone: bool = False
    starred: bool = False
    hidden: bool = False
    corrected: bool = False
    gm: Line
    shown: Line | None = None
    shown_number: Count | None = None
    first_shown: Line | None = None
    party: str = ""
    place: str = ""
    area: str = ""
    believed_area: str = ""
    layer: str = ""
    character: str = ""
    minutes: Count
    light: Count
    food: Count
    exhaustion: Count


class Source(Struct, kw_only=True):
    """One campaign. Each list is in creation order, and its field name is that of its part of the file."""

    campaign: Campaign
    place: list[Place]
    delve_layer: list[DelveLayer]
    area: list[Area]
    exit: list[Exit]
    random_table: list[RandomTable]
    party: list[Party]
    character: list[Character]
    game_session: list[GameSession]
    iterate_entries: Callable[[], Iterable[Entry]]  # the log is streamed, and read twice


PART_TYPES: dict[str, type[Record]] = {
    "area": Area,
    "character": Character,
    "delve_layer": DelveLayer,
    "exit": Exit,
    "game_session": GameSession,
    "party": Party,
    "place": Place,
    "random_table": RandomTable,
}
