"""What the worker returns to the server process, which must not import the raster modules."""

from typing import NamedTuple

from campaigns.engine.dungeon.geometry import Outline
from campaigns.engine.dungeon.state import Point
from campaigns.engine.images.state import ImageSource, MapBox


class TracedRoom(NamedTuple):
    outline: Outline  # empty if there is no floor at the point
    is_passage: bool = False
    label_box: MapBox | None = None  # the printed key number


class MapUpload(NamedTuple):
    """A checked file. The last four fields come from a Universal VTT file; its points are fractions of the image."""

    source: ImageSource
    content: bytes
    size: Point | None = None  # in map units
    walls: Outline = ()  # open lines, which include the doors
    doors: tuple[Point, ...] = ()
    floors: Outline = ()  # what the walls enclose
