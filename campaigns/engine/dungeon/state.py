"""The rows of a dungeon. Coordinates are absolute grid cells within a level; y grows southwards."""

from typing import Literal

from msgspec import Struct

from campaigns.engine.rows import PrepRow
from campaigns.engine.state import Area

type Point = tuple[float, float]
type Polygon = tuple[Point, ...]
# An ellipse fills the bounds of its first polygon. A cave's polygons are drawn as rough walls.
RoomShape = Literal["polygon", "ellipse", "cave"]
ExitKind = Literal["open", "door", "arch", "portcullis", "locked", "barred", "stairs"]


class Decoration(Struct, frozen=True, array_like=True):
    kind: Literal["water", "column", "rubble", "statue", "altar", "well", "table", "tomb"]
    x: float  # the centre; water fills the cell around it
    y: float


class Level(PrepRow, frozen=True, kw_only=True):
    site_id: str
    index: int = 0  # from the top


class Room(Area, frozen=True, kw_only=True):
    level_id: str
    is_passage: bool = False
    is_entrance: bool = False
    shape: RoomShape = "polygon"
    outline: tuple[Polygon, ...] = ()  # the floor is their union; empty until the room is laid out
    decorations: tuple[Decoration, ...] = ()
    visit_number: int = 0  # the order of the first visit by any party, which labels a room with a secret name


class Exit(PrepRow, frozen=True, kw_only=True):
    """A two-way connection between rooms. `name` is how it looks from either side."""

    site_id: str
    from_room_id: str
    to_room_id: str | None  # None leads outside
    kind: ExitKind = "door"
    is_secret: bool = False
    # The centre line from the wall of `from_room` to the wall of `to_room`, stored when the exit is created.
    # Between levels it has two points, each the position of the stairs in its own room.
    route: tuple[Point, ...] = ()
    is_found: bool = False

    @property
    def is_usable(self) -> bool:
        return self.is_found or not self.is_secret

    def get_other_room_id(self, room_id: str) -> str | None:
        return self.to_room_id if room_id == self.from_room_id else self.from_room_id
