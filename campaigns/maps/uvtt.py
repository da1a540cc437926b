"""Parses Universal VTT files (.dd2vtt, .uvtt, .df2vtt), which are JSON with a base64 image."""

from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from campaigns.engine.dungeon.geometry import Outline
from campaigns.engine.dungeon.state import Point
from campaigns.engine.errors import RuleViolation

MAX_WALL_POINT_COUNT = 50_000

Coordinate = Annotated[float, Meta(ge=-10_000, le=10_000)]
Length = Annotated[float, Meta(ge=1, le=1000)]


class Vector(Struct):
    x: Coordinate
    y: Coordinate


class Size(Struct):
    x: Length
    y: Length


class Resolution(Struct):
    map_size: Size
    map_origin: Vector | None = None


class Portal(Struct):
    position: Vector
    bounds: list[Vector] = []


class UniversalMap(Struct):
    """Coordinates are in grid cells."""

    resolution: Resolution
    image: bytes
    line_of_sight: list[list[Vector]] = []
    portals: list[Portal] = []

    def to_fractions(self, point: Vector) -> Point:
        origin, size = self.resolution.map_origin or Vector(0, 0), self.resolution.map_size
        # Walls may run far outside the exported part of a map.
        x, y = (min(5, max(-5, value)) for value in ((point.x - origin.x) / size.x, (point.y - origin.y) / size.y))
        return x, y

    def get_walls(self) -> Outline:
        lines = (*self.line_of_sight, *(portal.bounds for portal in self.portals))
        return tuple(tuple(map(self.to_fractions, line)) for line in lines if len(line) > 1)

    def get_doors(self) -> tuple[Point, ...]:
        return tuple(self.to_fractions(portal.position) for portal in self.portals)


def is_universal_map(content: bytes) -> bool:
    return content[:64].lstrip().startswith(b"{")


def parse_universal_map(content: bytes) -> UniversalMap:
    try:
        result = msgspec.json.decode(content, type=UniversalMap)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RuleViolation(f"The file is not a Universal VTT map: {error}.") from None
    if (point_count := sum(map(len, result.line_of_sight)) + 2 * len(result.portals)) > MAX_WALL_POINT_COUNT:
        raise RuleViolation(f"A map’s walls can have at most {MAX_WALL_POINT_COUNT:,} points, got {point_count:,}.")
    return result
