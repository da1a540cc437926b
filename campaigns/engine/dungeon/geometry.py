"""Plane geometry of room outlines, in grid cells."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from campaigns.engine.dungeon.state import Point, Polygon, Room, RoomShape

type Outline = tuple[Polygon, ...]

ELLIPSE_VERTEX_COUNT = 32


CELL_SIZE = 10  # map units


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def add_margin(self, margin: float) -> Bounds:
        return Bounds(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def intersects(self, other: Bounds) -> bool:
        """Return whether the interiors intersect; a shared edge does not count."""
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def contains_point(self, point: Point) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom


def compute_bounds(polygons: Iterable[Iterable[Point]]) -> Bounds:
    """Return the bounding box of `polygons`, which must hold at least one point."""
    xs, ys = zip(*(point for polygon in polygons for point in polygon), strict=True)
    return Bounds(min(xs), min(ys), max(xs), max(ys))


def create_rectangle(left: float, top: float, width: float, height: float) -> Outline:
    return (((left, top), (left + width, top), (left + width, top + height), (left, top + height)),)


def translate_outline(outline: Outline, dx: float, dy: float) -> Outline:
    return tuple(tuple((x + dx, y + dy) for x, y in polygon) for polygon in outline)


def get_floor_polygons(outline: Outline, shape: RoomShape) -> Outline:
    """Return `outline` with an ellipse replaced by its polygonal approximation."""
    if shape != "ellipse":
        return outline
    bounds = compute_bounds(outline[:1])
    x, y = bounds.centre
    angles = (math.tau * index / ELLIPSE_VERTEX_COUNT for index in range(ELLIPSE_VERTEX_COUNT))
    ellipse = tuple(
        (round(x + math.cos(angle) * bounds.width / 2, 3), round(y + math.sin(angle) * bounds.height / 2, 3))
        for angle in angles
    )
    return (ellipse, *outline[1:])


def iterate_edges(polygon: Polygon) -> Iterator[tuple[Point, Point]]:
    return pairwise((*polygon, polygon[0]))


def compute_polygon_area(polygon: Polygon) -> float:
    return abs(sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in iterate_edges(polygon))) / 2


def find_row_spans(polygon: Polygon, y: float) -> Iterator[tuple[float, float]]:
    """Yield the x intervals in which the horizontal line at `y` is inside `polygon`."""
    crossings = sorted(
        x1 + (y - y1) * (x2 - x1) / (y2 - y1) for (x1, y1), (x2, y2) in iterate_edges(polygon) if (y1 > y) != (y2 > y)
    )
    return zip(crossings[::2], crossings[1::2], strict=True)


def contains_point(polygons: Outline, point: Point) -> bool:
    return any(start <= point[0] <= end for polygon in polygons for start, end in find_row_spans(polygon, point[1]))


def find_interior_point(polygons: Outline) -> Point:
    """Return the centre of the bounds if it is on the floor, else the middle of the widest span of floor."""
    centre = compute_bounds(polygons).centre
    if contains_point(polygons, centre):
        return centre
    spans = [
        (end - start, ((start + end) / 2, y))
        for polygon in polygons
        for y in [compute_bounds([polygon]).centre[1]]
        for start, end in find_row_spans(polygon, y)
    ]
    return max(spans)[1] if spans else centre


def compute_centre(room: Room) -> Point:
    """Return a central point on the floor of `room`, which must have an outline."""
    return find_interior_point(room.outline)


def project_onto_segment(point: Point, start: Point, end: Point) -> Point:
    """Return the point of the segment that is nearest to `point`."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    squared_length = dx * dx + dy * dy
    if not squared_length:
        return start
    fraction = min(1, max(0, ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / squared_length))
    return start[0] + fraction * dx, start[1] + fraction * dy


def find_wall_point(polygons: Outline, point: Point) -> Point:
    """Return the point on an edge of `polygons` that is nearest to `point`."""
    candidates = (project_onto_segment(point, *edge) for polygon in polygons for edge in iterate_edges(polygon))
    x, y = min(candidates, key=lambda candidate: math.dist(candidate, point))
    return round(x, 2), round(y, 2)


def rooms_overlap(first: Room, second: Room) -> bool:
    """Return whether two rooms share floor. Rooms that only touch, or are on different levels, do not."""
    if first.level_id != second.level_id or not first.outline or not second.outline:
        return False
    first_bounds, second_bounds = compute_bounds(first.outline), compute_bounds(second.outline)
    if not first_bounds.intersects(second_bounds):
        return False
    first_floor, second_floor = (get_floor_polygons(room.outline, room.shape) for room in (first, second))
    vertex_ys = sorted({y for polygon in (*first_floor, *second_floor) for _, y in polygon})
    # One scan line between each pair of vertex rows is exact for rectilinear outlines, and close for others.
    return any(
        min(first_end, second_end) - max(first_start, second_start) > 0.01
        for y in ((upper + lower) / 2 for upper, lower in pairwise(vertex_ys))
        for first_polygon in first_floor
        for first_start, first_end in find_row_spans(first_polygon, y)
        for second_polygon in second_floor
        for second_start, second_end in find_row_spans(second_polygon, y)
    )
