"""Draws one level of a dungeon.

No union of shapes is computed. Rock is hatched by stroking every floor with a pattern, walls are strokes under the
fills, and each corridor's floor is painted last, which opens the walls that it passes through.
"""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from campaigns.engine.dungeon.geometry import (
    CELL_SIZE,
    Bounds,
    Outline,
    compute_bounds,
    contains_point,
    create_rectangle,
    find_interior_point,
    get_floor_polygons,
    iterate_edges,
)
from campaigns.engine.dungeon.state import Point, Polygon, RoomShape
from campaigns.maps.paths import (
    compute_noise,
    create_element_id,
    draw_symbol,
    draw_text,
    find_boundary_edges,
    format_point,
    format_polyline,
    format_smooth_loop,
    trace_loops,
    wrap_label,
)
from campaigns.maps.scenes import DungeonScene, ExitView, RoomView

CACHE_SIZE = 2048
LETTER_WIDTH, LINE_HEIGHT = 3.5, 7
WALL_OVERLAP = 4  # how far a corridor's floor reaches into a room
MAX_CAVE_EDGE_POINT_COUNT = 200


class Fragments(NamedTuple):
    """The markup of one room or exit, for each layer of the drawing."""

    rock: str
    floor: str
    symbols: str
    labels: str


def scale_point(point: Point) -> Point:
    return point[0] * CELL_SIZE, point[1] * CELL_SIZE


def move_towards(start: Point, end: Point, distance: float) -> Point:
    fraction = distance / (math.dist(start, end) or 1)
    return start[0] + (end[0] - start[0]) * fraction, start[1] + (end[1] - start[1]) * fraction


def compute_angle(start: Point, end: Point) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def orient_clockwise(polygon: Polygon) -> Polygon:
    """Overlapping polygons of one path fill as their union only if they wind the same way."""
    is_clockwise = sum(x1 * y2 - x2 * y1 for (x1, y1), (x2, y2) in iterate_edges(polygon)) >= 0
    return polygon if is_clockwise else polygon[::-1]


def roughen_polygon(polygon: Polygon) -> list[Point]:
    """Return points along the clockwise `polygon`, displaced mostly outwards so that corridors still meet them."""
    points = []
    for start, end in iterate_edges(polygon):
        length = math.dist(start, end) or 1
        point_count = min(MAX_CAVE_EDGE_POINT_COUNT, max(1, round(length / 6)))
        for index in range(point_count):
            x, y = move_towards(start, end, length * index / point_count)
            offset = (1 + 3.2 * compute_noise(x, y)) / length
            points.append((x + (end[1] - start[1]) * offset, y - (end[0] - start[0]) * offset))
    return points


def format_outline(outline: Outline, shape: RoomShape) -> str:
    polygons = [orient_clockwise(tuple(map(scale_point, polygon))) for polygon in outline]
    if shape == "cave":
        return "".join(format_smooth_loop(roughen_polygon(polygon)) for polygon in polygons)
    parts = [format_polyline(polygon) + "z" for polygon in polygons]
    if shape == "ellipse":
        bounds = compute_bounds(polygons[:1])
        left, right = (format_point((x, bounds.centre[1])) for x in (bounds.left, bounds.right))
        arc = f"A{format_point((bounds.width / 2, bounds.height / 2))} 0 0 1 "
        parts[0] = f"M{left}{arc}{right}{arc}{left}z"
    return "".join(parts)


@lru_cache(maxsize=CACHE_SIZE * 4)
def compute_map_bounds(outline: Outline) -> Bounds:
    return Bounds(*(value * CELL_SIZE for value in compute_bounds(outline)))


@lru_cache(maxsize=CACHE_SIZE)
def compute_room_centre(outline: Outline) -> Point:
    """Return the centre of the largest polygon, in map units."""
    largest = max(outline, key=lambda polygon: (bounds := compute_bounds([polygon])).width * bounds.height)
    return scale_point(find_interior_point((largest,)))


def lay_out_label(room: RoomView) -> tuple[list[str], float]:
    """Return the lines of the name of `room`, and the y of the top of its label."""
    bounds = compute_map_bounds(room.outline)
    is_named = not room.is_passage and room.name != f"Room {room.key}"
    lines = wrap_label(room.name, max(8, int((bounds.width - 6) / LETTER_WIDTH)), 3) if is_named else []
    height = len(lines) * LINE_HEIGHT + (9 if room.key else 0)
    # The label of the current room moves down to make space for the party marker.
    return lines, compute_room_centre(room.outline)[1] - height / 2 + (6 if room.is_current and height else 0)


@lru_cache(maxsize=CACHE_SIZE)
def compute_party_point(room: RoomView) -> Point:
    lines, top = lay_out_label(room)
    return compute_room_centre(room.outline)[0], top - (6 if lines or room.key else 0)


def draw_decorations(room: RoomView) -> str:
    floor = get_floor_polygons(room.outline, room.shape)
    water_cells = [
        tuple(map(scale_point, create_rectangle(math.floor(item.x), math.floor(item.y), 1, 1)[0]))
        for item in dict.fromkeys(room.decorations)
        if item.kind == "water" and contains_point(floor, (item.x, item.y))
    ]
    parts = []
    if water_cells:
        loops = trace_loops(find_boundary_edges(dict.fromkeys(water_cells)))
        shores = ([(x + compute_noise(x, y), y + compute_noise(x, y, 1)) for x, y in loop] for loop in loops)
        parts.append(f'<path class="map-pool" d="{"".join(map(format_smooth_loop, shores))}"/>')
    parts += [
        draw_symbol(item.kind, *scale_point((item.x, item.y))) for item in room.decorations if item.kind != "water"
    ]
    return "".join(parts)


def draw_floor(path: str, attributes: str, flags: dict[str, bool], content: str = "") -> str:
    """Return a walled floor. Its second path is offset by CSS, which uncovers a shadow along two walls."""
    class_names = " ".join(["map-room", *(name for name, is_set in flags.items() if is_set)])
    return (
        f'<g class="{class_names}" {attributes}><path class="map-wall" d="{path}"/>'
        f'<path class="map-floor" d="{path}"/>{content}</g>'
    )


def draw_badge(room: RoomView, name: str, side: int) -> str:
    """Return a symbol in the top right (`side` 1) or top left (-1) of the floor."""
    bounds = compute_map_bounds(room.outline)
    x, y = bounds.centre[0] + side * (bounds.width / 2 - 5), bounds.top + 5
    floor = get_floor_polygons(room.outline, room.shape)
    if not contains_point(floor, ((x + side * 3) / CELL_SIZE, (y - 3) / CELL_SIZE)):
        x, y = move_towards((x, y), bounds.centre, 13)
    return draw_symbol(name, x, y)


@lru_cache(maxsize=CACHE_SIZE)
def draw_room(room: RoomView) -> Fragments:
    path = format_outline(room.outline, room.shape)
    attributes = f'data-area="{room.reference}"' + (f' data-room-id="{room.id}"' if room.id else "")
    flags = {"is-unvisited": not room.is_visited, "is-current": room.is_current, "is-selected": room.is_selected}
    x, _ = compute_room_centre(room.outline)
    lines, top = lay_out_label(room)
    key_offset, key_class = (6, "map-note") if room.is_passage else (7.5, "map-key")
    labels = draw_text([room.key], x, top + key_offset, key_class) if room.key else ""
    labels += draw_text(lines, x, top + (14.5 if room.key else 5.5), "map-name", LINE_HEIGHT)
    if not room.is_passage:
        labels += draw_badge(room, "safe", 1) if room.is_safe else ""
        labels += draw_badge(room, "entrance", -1) if room.is_entrance else ""
    selection = f'<path class="map-selection" d="{path}"/>' if room.is_selected else ""
    return Fragments(
        f'<path d="{path}"/>', draw_floor(path, attributes, flags), draw_decorations(room), selection + labels
    )


def draw_exit_symbols(exit_: ExitView, points: list[Point]) -> str:
    """Return the door at the start of a short corridor, or one at each end of a long one."""
    name = "secret" if exit_.is_secret else exit_.kind
    if name == "open":
        return ""
    length = sum(math.dist(start, end) for start, end in pairwise(points))
    ends = [(points[0], points[1])]
    if length > 4.5 * CELL_SIZE and name != "stairs" and exit_.form == "corridor":
        ends.append((points[-1], points[-2]))
    parts = []
    for start, end in ends:
        x, y = move_towards(start, end, min(CELL_SIZE, length) / 2)
        parts.append(draw_symbol(name, x, y, compute_angle(start, end)))
        parts.append(draw_symbol("secret-mark", x, y) if exit_.is_secret else "")
    return "".join(parts)


@lru_cache(maxsize=CACHE_SIZE)
def draw_exit(exit_: ExitView) -> Fragments:
    points = [scale_point(point) for point in exit_.route]
    attributes = f' data-exit-id="{exit_.id}"' if exit_.id else ""
    if exit_.form in ("up", "down"):
        x, y = points[0]
        symbols = draw_symbol(f"stairs-{exit_.form}", x, y) + (
            draw_symbol("secret-mark", x + 5, y - 5) * exit_.is_secret
        )
        return Fragments(
            "", "", f'<g class="map-stairs"{attributes}>{symbols}</g>', draw_text([exit_.label], x, y + 10, "map-note")
        )
    start = move_towards(points[0], points[1], -WALL_OVERLAP)
    end = move_towards(points[-1], points[-2], -WALL_OVERLAP) if exit_.form == "corridor" else points[-1]
    class_names = "map-corridor" + " is-unvisited" * (not exit_.is_visited)
    symbols = draw_exit_symbols(exit_, points)
    if exit_.is_hidden:
        symbols = f'<path class="map-hidden-corridor" d="{format_polyline(points)}"/>{symbols}'
    if exit_.form != "corridor":
        symbols = draw_symbol(exit_.form, *end, compute_angle(points[-2], end)) + symbols
    return Fragments(
        f'<path d="{format_polyline(points)}"/>',
        f'<path class="{class_names}"{attributes} d="{format_polyline([start, *points[1:-1], end])}"/>',
        symbols,
        draw_symbol("unexplored", *move_towards(end, points[-2], -2)) if exit_.form == "stub" else "",
    )


def draw_excavation(rooms: list[Fragments], corridors: list[Fragments]) -> str:
    """Return `rooms` and `corridors` with the hatched rock round them."""
    room_shapes, corridor_shapes = ("".join(item.rock for item in items) for items in (rooms, corridors))
    prefix = create_element_id(room_shapes + corridor_shapes)
    rock = "".join(
        f'<g class="map-rock-{layer}"><use href="#{prefix}r"/><use class="is-corridor" href="#{prefix}c"/></g>'
        for layer in ("fringe", "shade", "hatch")
    )
    return (
        f'<defs><g id="{prefix}r">{room_shapes}</g><g id="{prefix}c">{corridor_shapes}</g></defs>{rock}'
        f'<use class="map-corridor-wall" href="#{prefix}c"/>{"".join(room.floor for room in rooms)}'
        f'<use class="map-corridor-shadow" href="#{prefix}c"/>{"".join(corridor.floor for corridor in corridors)}'
        f'<g class="map-symbols">{"".join(item.symbols for item in (*rooms, *corridors))}</g>'
        f'<g class="map-labels">{"".join(item.labels for item in (*rooms, *corridors))}</g>'
    )


def draw_dungeon(scene: DungeonScene) -> str:
    return draw_excavation([draw_room(room) for room in scene.rooms], [draw_exit(exit_) for exit_ in scene.exits])
