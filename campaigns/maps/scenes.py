"""What the renderer draws, as plain hashable data. Ids are empty in every view that is built for the players."""

from typing import Literal

from msgspec import Struct

from campaigns.engine.delve.state import LocationRole
from campaigns.engine.dungeon.geometry import Bounds, Outline
from campaigns.engine.dungeon.state import Decoration, ExitKind, Point, RoomShape
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.state import Landmark

# "focus" is a small window round the party or the selection, "whole" is everything, and Bounds are in map units.
type WindowRequest = Literal["focus", "whole"] | Bounds
# A stub leads to a room that is not drawn. "up" and "down" lead to another level.
type ExitForm = Literal["corridor", "stub", "outside", "up", "down"]


class RoomView(Struct, frozen=True, kw_only=True):
    outline: Outline
    shape: RoomShape
    decorations: tuple[Decoration, ...]
    reference: str
    name: str
    is_passage: bool
    is_safe: bool
    is_visited: bool
    is_current: bool
    is_selected: bool = False
    is_entrance: bool = False
    key: str = ""
    id: str = ""


class ExitView(Struct, frozen=True, kw_only=True):
    form: ExitForm
    route: tuple[Point, ...]  # in cells; one point for "up" and "down"
    kind: ExitKind
    is_secret: bool
    is_hidden: bool = False  # secret, and not found yet
    is_visited: bool = True
    is_traced: bool = False  # it joins a room that is outlined on an image
    label: str = ""
    id: str = ""


class DungeonScene(Struct, frozen=True):
    rooms: tuple[RoomView, ...]
    exits: tuple[ExitView, ...]


class TerrainView(Struct, frozen=True):
    colour: str
    icon: str


class HexView(Struct, frozen=True, kw_only=True):
    coordinate: HexCoordinate
    terrain: TerrainView
    visibility: Literal["visited", "seen", "unknown"]
    name: str = ""
    landmark: Landmark = ""
    rivers: tuple[str, ...] = ()
    roads: tuple[str, ...] = ()
    is_impassable: bool = False  # where its terrain does not already say so
    is_safe: bool = False
    has_shelter: bool = False
    has_entrance: bool = False


class RegionScene(Struct, frozen=True):
    is_pointy: bool
    hexes: tuple[HexView, ...]
    has_numbers: bool = False


class LocationView(Struct, frozen=True, kw_only=True):
    reference: str
    name: str
    role: LocationRole
    is_known: bool
    is_current: bool
    is_selected: bool = False
    id: str = ""


class LayerView(Struct, frozen=True, kw_only=True):
    name: str
    caption: str
    locations: tuple[LocationView, ...]
    is_current: bool
    id: str = ""


class DelveScene(Struct, frozen=True):
    layers: tuple[LayerView, ...]


class Picture(Struct, frozen=True):
    path: str  # relative to /c/ID/ for the GM, and to /p/CODE/ for the players
    box: Bounds


class PictureLayer(Struct, frozen=True):
    pictures: tuple[Picture, ...]
    traced_outlines: frozenset[Outline]  # of the rooms that the pictures show
    image_box: Bounds  # hexes outside it are drawn


class Markers(Struct, frozen=True, kw_only=True):
    """What is drawn over the scene, in map units, whatever the window."""

    party: Point | None = None
    believed: Point | None = None  # where a party that is astray thinks it is
    selection: Point | None = None  # of a hex
    pointer: Point | None = None
    trail: tuple[Point, ...] = ()
    proposals: tuple[Point, ...] = ()  # areas where a change awaits the GM's decision


class MapView(Struct, frozen=True, kw_only=True):
    scene: DungeonScene | RegionScene | DelveScene
    markers: Markers
    title: str
    description: str  # the text alternative
    bounds: Bounds  # of the whole map, in map units
    focus: Point
    window: Bounds | None  # the part that `scene` covers, or None if that is all of it
    is_overview: bool  # whether to open on all of `bounds`, however small that makes the labels
    query: str = ""  # selects this site and level in a request for another window
    levels: tuple[tuple[int, str], ...] = ()  # index and name
    level_index: int = 0
    layer: PictureLayer | None = None
