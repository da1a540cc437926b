"""Converts the geometry of dungeons. Version 1 stored rectangles and door cells, and no corridors."""

from collections import defaultdict
from statistics import median_low

from msgspec.structs import replace

from campaigns.archive.version1 import schema
from campaigns.archive.version1.state import Conversion
from campaigns.engine.dungeon.geometry import (
    Outline,
    compute_bounds,
    contains_point,
    create_rectangle,
    translate_outline,
)
from campaigns.engine.dungeon.layout import lay_out_dungeon
from campaigns.engine.dungeon.occupancy import DIRECTIONS
from campaigns.engine.dungeon.state import Exit, Point, Room
from campaigns.engine.limits import MAX_COORDINATE

MAX_ROOM_SIZE = 1000  # in cells; layout enumerates the cells of every room


def create_outline(area: schema.Area) -> Outline:
    # The largest rectangle comes first, because an ellipse fills the first polygon.
    rectangles = sorted(area.shape, key=lambda rectangle: -rectangle[2] * rectangle[3])
    return tuple(
        polygon
        for x, y, width, height in rectangles[: 1 if area.round else None]
        for polygon in create_rectangle((area.col or 0) + x, (area.row or 0) + y, width, height)
    )


def _group_rooms_by_site(conversion: Conversion) -> dict[str, list[Room]]:
    rooms_by_site = defaultdict(list)
    for room in conversion.list_rows(Room):
        rooms_by_site[room.site_id].append(room)
    return rooms_by_site


def _is_in_range(outline: Outline) -> bool:
    bounds = compute_bounds(outline)
    return max(map(abs, bounds)) <= MAX_COORDINATE and 0 < bounds.width * bounds.height <= MAX_ROOM_SIZE**2


def move_rooms_into_range(conversion: Conversion) -> None:
    """Shift a dungeon that lies beyond `MAX_COORDINATE`, and clear the outline of each room that still does."""
    for rooms in _group_rooms_by_site(conversion).values():
        placed_rooms = [room for room in rooms if room.outline]
        if all(_is_in_range(room.outline) for room in placed_rooms):
            continue
        dx, dy = (-median_low(room.outline[0][0][axis] for room in placed_rooms) for axis in (0, 1))
        if max(abs(dx), abs(dy)) <= MAX_COORDINATE / 2:
            dx = dy = 0
        for room in placed_rooms:
            outline = translate_outline(room.outline, dx, dy)
            if not _is_in_range(outline):
                conversion.repairs.append(f"“{room.name}” lay beyond the edge of the map, and is drawn in a new place.")
                outline = ()
            conversion.add_row(replace(room, outline=outline))


def _create_door_route(door: tuple[int, int], from_room: Room, to_room: Room) -> tuple[Point, ...]:
    """Return the route straight through the cell `door`, or none if that cell is not between the two rooms."""
    x, y = door[0] + 0.5, door[1] + 0.5
    for dx, dy in DIRECTIONS:
        if contains_point(from_room.outline, (x - dx, y - dy)) and contains_point(to_room.outline, (x + dx, y + dy)):
            return (x - dx / 2, y - dy / 2), (x + dx / 2, y + dy / 2)
    return ()


def convert_exits(conversion: Conversion) -> None:
    exits_by_site = defaultdict(list)
    for old_exit in conversion.source.exit:
        from_room, to_room = conversion.get_row(Room, old_exit.a), conversion.get_row(Room, old_exit.b)
        if not from_room or not to_room or from_room.site_id != to_room.site_id:
            names = "".join(f" at “{room.name}”" for room in (from_room, to_room) if room)
            conversion.repairs.append(
                f"The exit “{old_exit.name}”{names} led to no room of its dungeon. It is removed."
            )
            continue
        exit_ = Exit(
            name=old_exit.name,
            is_archived=old_exit.archived,
            site_id=from_room.site_id,
            from_room_id=from_room.id,
            to_room_id=to_room.id,
            kind="open" if not old_exit.door and (from_room.is_passage or to_room.is_passage) else "door",
            is_secret=old_exit.secret,
            route=_create_door_route(old_exit.door, from_room, to_room) if old_exit.door else (),
            is_found=old_exit.revealed,
        )
        exits_by_site[exit_.site_id].append(conversion.add_row(exit_, old_exit.key))
    for site_id, rooms in _group_rooms_by_site(conversion).items():
        # Layout skips archived rooms, and their exits need routes for when they are restored.
        laid_out_rooms, routed_exits = lay_out_dungeon(
            [replace(room, is_archived=False) for room in rooms], exits_by_site[site_id]
        )
        for room in laid_out_rooms:
            conversion.add_row(replace(room, is_archived=conversion.rows[room.id].is_archived))
        for exit_ in routed_exits:
            conversion.add_row(exit_)
