"""Describes the pieces of a map image that the worker renders: one for each room, hex or revealing stroke.

A piece keeps its URL while the party explores elsewhere, so a move loads only the new room.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, floor

import msgspec
from django.utils.crypto import salted_hmac
from msgspec import Struct

from campaigns.engine.dungeon.geometry import Bounds, Outline, compute_bounds, compute_polygon_area
from campaigns.engine.dungeon.state import Point
from campaigns.engine.images.state import CropBox, ImageSource, MapImage, Stroke
from campaigns.maps.hex_geometry import compute_hex_corners

# In map units.
WALL_MARGIN = 4
HEX_MARGIN = 1.2
SECRET_DOOR_RADIUS = 9
CACHE_SIZE = 4096


class Placement(Struct, frozen=True):
    source: ImageSource
    quarter_turn_count: int
    crop: CropBox
    box: Bounds


class Mask(Struct, frozen=True, kw_only=True):
    """What the players may see of a piece, in map units."""

    floor: Outline = ()
    margin: float = 0
    inner_floors: Outline = ()  # smaller rooms, which stay covered even where they overlap `floor`
    outer_floors: Outline = ()  # larger rooms, which `margin` does not enter
    strokes: tuple[Stroke, ...] = ()
    secret_doors: tuple[Point, ...] = ()


class Piece(Struct, frozen=True):
    placement: Placement
    box: Bounds
    mask: Mask | None = None  # None only for the GM
    token: str = ""  # names it in the players' URL


def get_placement(image: MapImage, *, is_for_players: bool = False) -> Placement:
    source = image.player_source if is_for_players and image.player_source else image.source
    return Placement(source, image.quarter_turn_count, image.crop, Bounds(*image.box))


@lru_cache(maxsize=CACHE_SIZE)
def compute_stroke_bounds(stroke: Stroke) -> Bounds:
    return compute_bounds([stroke.points]).add_margin(stroke.radius)


def select_strokes(strokes: Sequence[Stroke], box: Bounds) -> tuple[Stroke, ...]:
    return tuple(item for item in strokes if item.kind != "reveal" and compute_stroke_bounds(item).intersects(box))


def create_piece(image: MapImage, salt: str, bounds: Bounds, mask: Mask) -> Piece:
    """The token depends on no pixel. It is keyed, so a player cannot test guesses about the mask against it."""
    box = Bounds(floor(bounds.left), floor(bounds.top), ceil(bounds.right), ceil(bounds.bottom))
    content = msgspec.json.encode((salt, image.version, image.quarter_turn_count, image.crop, image.box, mask))
    token = salted_hmac(__name__, content, algorithm="sha256").hexdigest()[:20]
    return Piece(get_placement(image, is_for_players=True), box, mask, token)


@lru_cache(maxsize=64)
def create_room_pieces(
    image: MapImage, salt: str, floors: tuple[Outline, ...], labels: tuple[Stroke, ...], doors: tuple[Point, ...]
) -> list[Piece]:
    """Return a piece for each of `floors`, which are all the rooms on the image. `doors` are secret and unfound."""
    boxes = [compute_bounds(outline).add_margin(WALL_MARGIN) for outline in floors]
    areas = [sum(map(compute_polygon_area, outline)) for outline in floors]
    pieces = []
    for index, box in enumerate(boxes):
        others = [other for other in range(len(floors)) if other != index and boxes[other].intersects(box)]
        mask = Mask(
            floor=floors[index],
            margin=WALL_MARGIN,
            inner_floors=tuple(part for other in others if areas[other] < areas[index] for part in floors[other]),
            outer_floors=tuple(part for other in others if areas[other] >= areas[index] for part in floors[other]),
            strokes=select_strokes((*labels, *image.strokes), box),
            secret_doors=tuple(door for door in doors if box.add_margin(SECRET_DOOR_RADIUS).contains_point(door)),
        )
        pieces.append(create_piece(image, salt, box, mask))
    return pieces


@lru_cache(maxsize=CACHE_SIZE)
def create_hex_piece(image: MapImage, salt: str, centre: Point, is_pointy: bool) -> Piece:
    outline = (tuple(compute_hex_corners(centre, is_pointy)),)
    box = compute_bounds(outline).add_margin(HEX_MARGIN)
    mask = Mask(floor=outline, margin=HEX_MARGIN, strokes=select_strokes(image.strokes, box))
    return create_piece(image, salt, box, mask)


@lru_cache(maxsize=64)
def create_stroke_pieces(image: MapImage, salt: str, erasures: tuple[Stroke, ...] = ()) -> list[Piece]:
    """Return a piece for each revealing stroke. Only a later stroke covers it, but every erasing one applies."""
    pieces = []
    for index, stroke in enumerate(image.strokes):
        if stroke.kind == "reveal":
            earlier = (item for item in image.strokes[:index] if item.kind == "erase")
            box = compute_stroke_bounds(stroke)
            strokes = select_strokes((*erasures, *earlier, *image.strokes[index:]), box)
            pieces.append(create_piece(image, salt, box, Mask(strokes=(stroke, *strokes))))
    return pieces
