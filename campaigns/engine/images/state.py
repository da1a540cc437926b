"""The rows of map images and handouts. Positions on a map image are in map units, of which a cell has ten."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaigns.engine.rows import FrozenRow, PrepRow

MAX_IMAGE_MEGABYTES = 50
MAX_IMAGE_MEGAPIXELS = 100
MAX_STROKE_POINT_COUNT = 2000

Digest = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
MapNumber = Annotated[float, Meta(ge=-1_000_000, le=1_000_000)]
Fraction = Annotated[float, Meta(ge=0, le=1)]
type MapPoint = tuple[MapNumber, MapNumber]
type MapBox = tuple[MapNumber, MapNumber, MapNumber, MapNumber]  # left, top, right, bottom
type CropBox = tuple[Fraction, Fraction, Fraction, Fraction]
StrokeKind = Literal["erase", "reveal", "cover"]

NO_CROP: CropBox = (0, 0, 1, 1)


class ImageSource(Struct, frozen=True):
    """A stored file, and its size in pixels after its EXIF orientation is applied."""

    digest: Digest
    width: Annotated[int, Meta(ge=1)]
    height: Annotated[int, Meta(ge=1)]


class Stroke(Struct, frozen=True, array_like=True):
    kind: StrokeKind
    radius: Annotated[float, Meta(gt=0, le=500)]
    points: Annotated[tuple[MapPoint, ...], Meta(min_length=1, max_length=MAX_STROKE_POINT_COUNT)]


class MapImage(FrozenRow, frozen=True, kw_only=True):
    """The picture of a dungeon level or a region. The file is turned, then cropped, then stretched over `box`."""

    site_id: str
    level_id: str | None = None  # None for a region
    source: ImageSource
    player_source: ImageSource | None = None
    quarter_turn_count: int = 0  # clockwise
    crop: CropBox = NO_CROP
    box: MapBox
    is_aligned: bool = True  # False until a region's grid is set; the players get no pixels before that
    strokes: tuple[Stroke, ...] = ()
    walls: tuple[tuple[MapPoint, ...], ...] = ()  # from a Universal VTT file, as are the doors
    doors: tuple[MapPoint, ...] = ()
    # Part of the players' URLs in place of the digest, which depends on pixels that they must not learn about.
    version: int = 0


class RoomAnchor(FrozenRow, frozen=True, kw_only=True):
    """Marks a room as outlined on its level's image. A room without one is drawn, and reveals no pixels."""

    site_id: str
    level_id: str
    room_id: str
    point: MapPoint  # where the GM clicked
    label: Stroke | None = None  # erases the printed key number


class Handout(PrepRow, frozen=True, kw_only=True):
    """A picture for the players. It belongs to an area, to a creature, or with neither to the campaign."""

    source: ImageSource
    area_id: str | None = None
    creature_id: str | None = None
