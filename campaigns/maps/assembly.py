"""The steps of building a `MapView` that are the same for the GM and the players.

Callers pass only what their audience may see, and windows are applied afterwards, so no window reveals more.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import Bounds, Outline, compute_bounds, contains_point, get_floor_polygons
from campaigns.engine.dungeon.occupancy import DIRECTIONS
from campaigns.engine.dungeon.state import Exit, Point, Room, RoomShape
from campaigns.engine.hexcrawl.lookup import get_hexes
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Site
from campaigns.maps.delve import compute_delve_bounds, find_party_point
from campaigns.maps.dungeon import CACHE_SIZE, compute_map_bounds, compute_party_point, compute_room_centre, scale_point
from campaigns.maps.hex_geometry import compute_hex_centre, find_hexes_in_window
from campaigns.maps.scenes import (
    DelveScene,
    DungeonScene,
    ExitForm,
    ExitView,
    MapView,
    Markers,
    RoomView,
    TerrainView,
    WindowRequest,
)

DUNGEON_WINDOW_SIZE = (440, 340)
REGION_WINDOW_SIZE = (380, 310)
MAX_UNWINDOWED_ROOM_COUNT = 24
MAX_CHUNKED_WINDOW_AREA = 2_500_000  # a larger window loads the whole region in one query
HATCH_MARGIN = 15
STUB_LENGTH = 1.3
EMPTY_BOUNDS = Bounds(0, 0, 200, 140)
UNKNOWN_TERRAIN = TerrainView("#b8ad98", "terrain")
COMPASS_POINTS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")


def create_window(centre: Point, size: tuple[int, int]) -> Bounds:
    return Bounds(centre[0] - size[0] / 2, centre[1] - size[1] / 2, centre[0] + size[0] / 2, centre[1] + size[1] / 2)


def merge_bounds(boxes: Iterable[Bounds]) -> Bounds:
    columns = list(zip(*boxes, strict=True))
    return Bounds(min(columns[0]), min(columns[1]), max(columns[2]), max(columns[3])) if columns else EMPTY_BOUNDS


@lru_cache(maxsize=CACHE_SIZE)
def create_stub(outline: Outline, shape: RoomShape, wall_point: Point, length: float) -> tuple[Point, Point]:
    """Return a route straight out of a room. It depends on nothing beyond `wall_point`."""
    floor, (x, y) = get_floor_polygons(outline, shape), wall_point
    centre_x, centre_y = compute_bounds(outline).centre

    def compute_score(direction: tuple[int, int]) -> tuple[int, float]:
        dx, dy = direction
        is_inside_behind = contains_point(floor, (x - dx * 0.3, y - dy * 0.3))
        is_inside_ahead = contains_point(floor, (x + dx * 0.3, y + dy * 0.3))
        return is_inside_behind - is_inside_ahead, dx * (x - centre_x) + dy * (y - centre_y)

    dx, dy = max(DIRECTIONS, key=compute_score)
    return wall_point, (x + dx * length, y + dy * length)


def get_exit_geometry(
    exit_: Exit, room: Room, other_room: Room | None, level_difference: int, is_other_room_drawn: bool
) -> tuple[ExitForm, tuple[Point, ...]]:
    """Return how `exit_` is drawn from `room`. `level_difference` is positive if `other_room` is deeper."""
    wall_point = exit_.route[0 if exit_.from_room_id == room.id else -1]
    if other_room and other_room.level_id != room.level_id:
        return "down" if level_difference > 0 else "up", (wall_point,)
    if other_room and not is_other_room_drawn:
        return "stub", create_stub(room.outline, room.shape, wall_point, STUB_LENGTH)
    route = tuple(point for point, _ in groupby(exit_.route))
    if len(route) == 1:
        # A door in a wall of no thickness still needs a direction.
        route = create_stub(room.outline, room.shape, wall_point, 0.02 if other_room else 1)
    return "corridor" if other_room and other_room.id != room.id else "outside", route


def get_compass_point(start: Point, end: Point) -> str:
    return COMPASS_POINTS[round(math.atan2(end[1] - start[1], end[0] - start[0]) / math.tau * 8) % 8]


def describe_exit_position(exit_: Exit, room: Room) -> str:
    wall_point = exit_.route[0 if exit_.from_room_id == room.id else -1]
    return get_compass_point(compute_room_centre(room.outline), scale_point(wall_point))


def assemble_dungeon(
    rooms: Sequence[RoomView],
    exits: Sequence[ExitView],
    window: WindowRequest,
    trail: Sequence[Point],
    pointer: Point | None,
    **fields: Any,
) -> MapView:
    """Return the view of one level. `fields` are the remaining fields of `MapView`."""
    room_boxes = [compute_map_bounds(room.outline) for room in rooms]
    exit_boxes = [compute_map_bounds((exit_.route,)) for exit_ in exits]
    bounds = merge_bounds([*room_boxes, *(box.add_margin(8) for box in exit_boxes)])
    party = next((compute_party_point(room) for room in rooms if room.is_current), None)
    focus = next((compute_room_centre(room.outline) for room in rooms if room.is_selected), party or bounds.centre)
    box = window if isinstance(window, Bounds) else None
    if window == "focus" and len(rooms) > MAX_UNWINDOWED_ROOM_COUNT:
        box = create_window(focus, DUNGEON_WINDOW_SIZE)
    if box:
        reach = box.add_margin(HATCH_MARGIN)
        rooms = [room for room, room_box in zip(rooms, room_boxes, strict=True) if reach.intersects(room_box)]
        exits = [exit_ for exit_, exit_box in zip(exits, exit_boxes, strict=True) if reach.intersects(exit_box)]
    return MapView(
        scene=DungeonScene(tuple(rooms), tuple(exits)),
        markers=Markers(party=party, pointer=pointer, trail=tuple(trail)),
        bounds=bounds,
        focus=focus,
        window=box if (len(rooms), len(exits)) != (len(room_boxes), len(exit_boxes)) else None,
        is_overview=window == "whole",
        **fields,
    )


def assemble_delve(scene: DelveScene, window: WindowRequest, pointer: Point | None, **fields: Any) -> MapView:
    bounds, party = compute_delve_bounds(scene), find_party_point(scene)
    return MapView(
        scene=scene,
        markers=Markers(party=party, pointer=pointer),
        bounds=bounds,
        focus=party or bounds.centre,
        window=None,
        is_overview=window == "whole",
        **fields,
    )


def get_terrain_views(ruleset: Ruleset) -> dict[str, TerrainView]:
    return {terrain_id: TerrainView(terrain.colour, terrain.icon) for terrain_id, terrain in ruleset.terrains.items()}


def choose_region_window(window: WindowRequest, focus: Point | None, route: Sequence[Point]) -> Bounds | None:
    """Return the box to draw, or None for the whole region."""
    if isinstance(window, Bounds):
        return window
    if route:
        return compute_bounds([route]).add_margin(60)
    return create_window(focus, REGION_WINDOW_SIZE) if focus and window == "focus" else None


def load_hexes(context: GameContext, site: Site, box: Bounds | None) -> list[Hex]:
    """Return the hexes that `box` touches, or all of them, in coordinate order."""
    if box and box.width * box.height <= MAX_CHUNKED_WINDOW_AREA:
        return list(get_hexes(context, site.id, find_hexes_in_window(box, site.is_pointy)).values())
    hexes = context.find(Hex, site_id=site.id)
    if box:
        reach = box.add_margin(40)
        hexes = [hex_ for hex_ in hexes if reach.contains_point(compute_hex_centre(hex_.coordinate, site.is_pointy))]
    return sorted(hexes, key=lambda hex_: (hex_.column, hex_.row))


def locate_hexes(context: GameContext, site: Site, hex_ids: Sequence[str]) -> list[Point]:
    """Return the centres of those of `hex_ids` that are in `site`, in order."""
    hexes = context.find(Hex, site_id=site.id, id=tuple(sorted(set(hex_ids)))) if hex_ids else []
    centres = {hex_.id: compute_hex_centre(hex_.coordinate, site.is_pointy) for hex_ in hexes}
    return [centres[hex_id] for hex_id in hex_ids if hex_id in centres]
