"""What a file holds, before any of it becomes rows."""

from typing import Any, Literal

from msgspec import Struct

from campaigns.engine.dungeon.state import Decoration, ExitKind, Point, Polygon, RoomShape
from campaigns.engine.formatting import format_count, format_list
from campaigns.engine.hexcrawl.state import Landmark
from campaigns.engine.state import TableRow

ImportKind = Literal["dungeon", "region", "tables", "party"]
IMPORT_KINDS: tuple[ImportKind, ...] = ("dungeon", "region", "tables", "party")
type Cell = tuple[int, int]


class ImportedArea(Struct, kw_only=True):
    """Fields have the names and meanings of `engine.state.Area`."""

    key: str = ""
    name: str = ""
    description: str = ""
    notes: str = ""
    hazard: str = ""
    inhabitants: str = ""
    answers: dict[str, str] = {}
    is_lit: bool = False


class ImportedRoom(ImportedArea, kw_only=True):
    level_name: str = ""
    is_passage: bool = False
    is_entrance: bool = False
    shape: RoomShape = "polygon"
    outline: tuple[Polygon, ...] = ()
    decorations: tuple[Decoration, ...] = ()
    block_indexes: list[int] = []  # its blocks in the `Document`, starting with the one that holds its key


class ImportedHex(ImportedArea, kw_only=True):
    column: int = 0
    row: int = 0
    terrain: str = ""
    impassable_override: bool | None = None
    has_shelter: bool = False
    landmark: Landmark = ""
    rivers: tuple[str, ...] = ()
    roads: tuple[str, ...] = ()
    entrance_site_name: str = ""
    entrance_room_name: str = ""


class ImportedExit(Struct):
    """Connects two rooms by their indexes. Players see `name`, so it says only how the exit looks."""

    from_index: int
    to_index: int | None  # None leads outside
    name: str = ""
    kind: ExitKind = "door"
    is_secret: bool = False
    route: tuple[Point, ...] = ()
    source_text: str = ""  # the sentence that it was inferred from
    is_doubtful: bool = False


class ImportedTable(Struct):
    name: str
    die: str
    rows: list[TableRow]
    is_drawn_once: bool = False
    notes: str = ""
    purpose: str = ""
    terrain: str = ""
    block_indexes: list[int] = []


class ImportedCharacter(Struct):
    """None means that the file gives no value."""

    name: str
    player: str = ""
    character_class: str = ""
    level: int | None = None
    fort: int | None = None
    ref: int | None = None
    will: int | None = None
    skills: list[str] = []
    sees_in_dark: bool = False
    rations: int | None = None


class ImportResult(Struct):
    kind: ImportKind
    format_name: str = ""
    name: str = ""
    notes: str = ""
    warnings: list[str] = []
    level_names: list[str] = []  # from the top; a level that only rooms name comes after these
    rooms: list[ImportedRoom] = []
    exits: list[ImportedExit] = []
    hexes: list[ImportedHex] = []
    start_index: int | None = None  # into `rooms` or `hexes`
    is_pointy: bool = False
    tables: list[ImportedTable] = []
    characters: list[ImportedCharacter] = []


def build_summary(result: ImportResult) -> dict[str, Any]:
    """Return what `crawl import --check` prints."""
    summary: dict[str, Any] = {"kind": result.kind, "name": result.name, "warnings": result.warnings}
    if result.kind == "dungeon":
        passage_count = sum(room.is_passage for room in result.rooms)
        summary["rooms"] = len(result.rooms) - passage_count
        summary["passages"] = passage_count
        summary["secret_doors"] = sum(exit_.is_secret for exit_ in result.exits)
    if result.kind == "region":
        summary["hexes"] = len(result.hexes)
    if result.kind == "party":
        summary["characters"] = len(result.characters)
    if result.tables:
        summary["tables"] = [{"name": table.name, "rows": len(table.rows), "die": table.die} for table in result.tables]
    return summary


def format_counts(result: ImportResult) -> str:
    """Return a phrase such as "2 rooms and 1 secret door"."""
    counts = build_summary(result) | {"tables": len(result.tables)}
    singulars = {
        "rooms": "room",
        "passages": "passage",
        "secret_doors": "secret door",
        "hexes": "hex",
        "characters": "character",
        "tables": "table",
    }
    phrases = [
        format_count(counts[key], noun, key.replace("_", " ")) for key, noun in singulars.items() if counts.get(key)
    ]
    return format_list(phrases) or "an empty site"
