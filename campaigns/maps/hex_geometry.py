"""Positions of hexes in map units. static/js/map/hexes.js repeats these for hit testing."""

import math
from collections.abc import Iterable

from campaigns.engine.dungeon.geometry import Bounds
from campaigns.engine.dungeon.state import Point
from campaigns.engine.hexcrawl.grid import COORDINATE_RANGE, HexCoordinate

# Whole numbers close to a regular hexagon's: between interlocking columns, and between hexes that share a side.
INTERLOCK_SPACING, SIDE_SPACING = 30, 34
FLAT_CORNERS = ((-20, 0), (-10, -17), (10, -17), (20, 0), (10, 17), (-10, 17))
POINTY_CORNERS = tuple((y, x) for x, y in reversed(FLAT_CORNERS))


def get_spacing(is_pointy: bool) -> tuple[int, int]:
    return (SIDE_SPACING, INTERLOCK_SPACING) if is_pointy else (INTERLOCK_SPACING, SIDE_SPACING)


def compute_hex_centre(coordinate: HexCoordinate, is_pointy: bool) -> tuple[int, int]:
    column, row = coordinate
    if is_pointy:
        return SIDE_SPACING * column + SIDE_SPACING // 2 * (row % 2 == 0), INTERLOCK_SPACING * row
    return INTERLOCK_SPACING * column, SIDE_SPACING * row + SIDE_SPACING // 2 * (column % 2 == 0)


def compute_hex_corners(centre: Point, is_pointy: bool) -> list[Point]:
    x, y = centre
    return [(x + dx, y + dy) for dx, dy in (POINTY_CORNERS if is_pointy else FLAT_CORNERS)]


def compute_region_bounds(coordinates: Iterable[HexCoordinate], is_pointy: bool) -> Bounds:
    """Return a box in map units that holds every hex of `coordinates`, which must not be empty."""
    columns, rows = zip(*coordinates, strict=True)
    width, height = get_spacing(is_pointy)
    return Bounds(
        min(columns) * width - 20,
        min(rows) * height - 20,
        max(columns) * width + 20 + SIDE_SPACING // 2 * is_pointy,
        max(rows) * height + 20 + SIDE_SPACING // 2 * (not is_pointy),
    )


def find_hexes_in_window(window: Bounds, is_pointy: bool) -> list[HexCoordinate]:
    """Return the coordinates of every hex that `window` touches, in sorted order."""

    def find_range(start: float, end: float, spacing: int) -> range:
        return range(
            max(math.floor(start / spacing) - 1, COORDINATE_RANGE.start),
            min(math.ceil(end / spacing) + 1, COORDINATE_RANGE.stop),
        )

    width, height = get_spacing(is_pointy)
    rows = find_range(window.top, window.bottom, height)
    return [HexCoordinate(column, row) for column in find_range(window.left, window.right, width) for row in rows]
