"""Stores the outlines of rooms on an image, and finds the exits between them."""

import math
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import (
    CELL_SIZE,
    Outline,
    compute_bounds,
    compute_centre,
    compute_polygon_area,
    contains_point,
    find_interior_point,
    find_wall_point,
    iterate_edges,
)
from campaigns.engine.dungeon.state import Exit, Point, Polygon, Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.images.lookup import get_anchors, is_near_outline, list_traced_rooms
from campaigns.engine.images.state import MapBox, MapImage, RoomAnchor, Stroke
from campaigns.maps.dungeon import move_towards, scale_point
from campaigns.maps.tracing import TracedRoom
from campaigns.services.prep.dungeons import get_next_key, list_room_exits

# In cells.
MAX_CONTACT_GAP = 1.4
MAX_DOOR_DISTANCE = 0.6
MAX_SECRET_DOOR_DISTANCE = 2
DOORWAY_RADIUS = 0.9
SAMPLE_SPACING = 0.5

type Route = tuple[Point, Point]


class ExitSuggestion(NamedTuple):
    from_room: Room
    to_room: Room
    route: Route


def to_cells(point: Point) -> Point:
    return round(point[0] / CELL_SIZE, 2), round(point[1] / CELL_SIZE, 2)


def scale_outline(outline: Outline) -> Outline:
    return tuple(tuple(map(scale_point, polygon)) for polygon in outline)


def measure_wall_distance(room: Room, point: Point) -> float:
    return math.dist(find_wall_point(room.outline, point), point)


def find_room_at(context: GameContext, image: MapImage, point: Point) -> Room | None:
    rooms = list_traced_rooms(context, image)
    return next((room for room in rooms if contains_point(room.outline, to_cells(point))), None)


def add_room(context: GameContext, image: MapImage, *, is_passage: bool = False) -> Room:
    site_id, key = image.site_id, "" if is_passage else get_next_key(context, image.site_id)
    is_first = not context.find(Room, site_id=site_id)
    room = Room(site_id=site_id, level_id=image.level_id or "", key=key, is_passage=is_passage, is_entrance=is_first)
    return context.add(room)


def create_label_stroke(box: MapBox) -> Stroke:
    """Return a stroke that covers `box`, and the blurred pixels round its characters."""
    left, top, right, bottom = box
    radius, y, inset = (bottom - top) * 0.62 + 0.6, round((top + bottom) / 2, 2), min(bottom - top, right - left) / 4
    return Stroke("erase", round(radius, 2), ((round(left + inset, 2), y), (round(right - inset, 2), y)))


def set_outline(
    context: GameContext, image: MapImage, room: Room, traced: TracedRoom, point: Point | None = None
) -> Room:
    """Store `traced`, which is in map units. Without the clicked `point`, a room keeps its erased key number."""
    if not traced.outline:
        raise RuleViolation("No floor was found there. Click an open part of the room, or draw its outline.")
    outline = tuple(tuple(map(to_cells, polygon)) for polygon in traced.outline)
    anchor = get_anchors(context, image).get(room.id)
    room = context.update(room, level_id=image.level_id, outline=outline, shape="polygon", decorations=())
    if point or not anchor or not is_near_outline(outline, anchor.point):
        for old_anchor in context.find(RoomAnchor, site_id=room.site_id):
            if old_anchor.room_id == room.id:
                context.update(old_anchor, is_archived=True)
        label = create_label_stroke(traced.label_box) if traced.label_box and not room.is_passage else None
        if not point or not is_near_outline(outline, point):
            point = find_interior_point(traced.outline)
        context.add(RoomAnchor(site_id=room.site_id, level_id=room.level_id, room_id=room.id, point=point, label=label))
    for exit_ in list_room_exits(context, room):
        context.update(exit_, route=compute_route(context, exit_, room))
    add_door_exits(context, image, room)
    return room


def compute_route(context: GameContext, exit_: Exit, moved_room: Room) -> Route:
    """An exit that is still on the wall of `moved_room` stays where it is."""
    from_room, to_room = context.get(Room, exit_.from_room_id), context.get_or_none(Room, exit_.to_room_id)
    start, end = (exit_.route[0], exit_.route[-1]) if exit_.route else (compute_centre(moved_room),) * 2
    is_start = from_room.id == moved_room.id
    if exit_.route and measure_wall_distance(moved_room, start if is_start else end) <= MAX_DOOR_DISTANCE:
        return start, end
    if not to_room or to_room.level_id != from_room.level_id or not (from_room.outline and to_room.outline):
        point = find_wall_point(moved_room.outline, start if is_start else end)
        return (point, end if to_room else point) if is_start else (start, point)
    end = find_wall_point(to_room.outline, compute_centre(from_room))
    return find_contact(from_room.outline, to_room.outline) or (find_wall_point(from_room.outline, end), end)


@lru_cache(maxsize=4096)
def find_contact(first: Outline, second: Outline) -> Route | None:
    """Return the middle of the stretch where two outlines are closest, if they are within `MAX_CONTACT_GAP`."""
    reach = compute_bounds(second).add_margin(MAX_CONTACT_GAP)
    samples = (
        move_towards(start, end, index * SAMPLE_SPACING)
        for polygon in first
        for start, end in iterate_edges(polygon)
        for index in range(min(2000, math.ceil(math.dist(start, end) / SAMPLE_SPACING)))
    )
    routes = [(point, find_wall_point(second, point)) for point in samples if reach.contains_point(point)]
    gap = min((math.dist(*route) for route in routes), default=math.inf)
    if gap > MAX_CONTACT_GAP:
        return None
    closest = sorted(route for route in routes if math.dist(*route) <= gap + 0.1)
    end = closest[len(closest) // 2][1]
    return find_wall_point(first, end), end


def get_joined_pairs(context: GameContext, site_id: str) -> set[frozenset[str | None]]:
    """A deleted exit counts, which is how a rejected suggestion stays away."""
    exits = context.find_including_archived(Exit, site_id=site_id)
    return {frozenset((exit_.from_room_id, exit_.to_room_id)) for exit_ in exits}


def suggest_exits(context: GameContext, image: MapImage) -> list[ExitSuggestion]:
    rooms = [(room, compute_bounds(room.outline)) for room in list_traced_rooms(context, image)]
    joined_pairs = get_joined_pairs(context, image.site_id)
    return [
        ExitSuggestion(first, second, route)
        for (first, first_bounds), (second, second_bounds) in combinations(rooms, 2)
        if first_bounds.add_margin(MAX_CONTACT_GAP).intersects(second_bounds)
        and frozenset((first.id, second.id)) not in joined_pairs
        and (route := find_contact(first.outline, second.outline))
    ]


def create_exit(suggestion: ExitSuggestion) -> Exit:
    from_room, to_room, route = suggestion
    return Exit(site_id=from_room.site_id, from_room_id=from_room.id, to_room_id=to_room.id, route=route)


def list_rooms_near(context: GameContext, image: MapImage, point: Point, max_distance: float) -> list[Room]:
    """Return the rooms with a wall within `max_distance` cells of `point`, nearest first."""
    distances = [
        (measure_wall_distance(room, point), room)
        for room in list_traced_rooms(context, image)
        if compute_bounds(room.outline).add_margin(max_distance).contains_point(point)
    ]
    return [room for distance, room in sorted(distances, key=lambda item: item[0]) if distance <= max_distance]


def create_door(first: Room, second: Room, point: Point) -> ExitSuggestion:
    route = find_wall_point(first.outline, point), find_wall_point(second.outline, point)
    return ExitSuggestion(first, second, route)


def add_door_exits(context: GameContext, image: MapImage, room: Room) -> None:
    """Join `room` to its neighbours through the doors that came with a Universal VTT file."""
    for door in map(to_cells, image.doors):
        if measure_wall_distance(room, door) <= MAX_DOOR_DISTANCE:
            rooms = list_rooms_near(context, image, door, MAX_DOOR_DISTANCE)[:2]
            if len(rooms) == 2 and {item.id for item in rooms} not in get_joined_pairs(context, room.site_id):
                context.add(create_exit(create_door(rooms[0], rooms[1], door)))


def flatten_wall(polygon: Polygon, centre: Point) -> Polygon:
    """Replace the part of `polygon` near `centre` by a straight line, because a doorway would give a secret away."""
    points = []
    for start, end in iterate_edges(polygon):
        if math.dist(start, centre) > DOORWAY_RADIUS:
            points.append(start)
        if not (length := math.dist(start, end)):
            continue
        along = sum((centre[axis] - start[axis]) * (end[axis] - start[axis]) for axis in (0, 1)) / length
        if (squared_half_chord := DOORWAY_RADIUS**2 - math.dist(start, centre) ** 2 + along**2) > 0:
            crossings = (along + sign * math.sqrt(squared_half_chord) for sign in (-1, 1))
            points += [move_towards(start, end, distance) for distance in crossings if 0 <= distance <= length]
    flattened = tuple((round(x, 2), round(y, 2)) for x, y in points)
    is_small = len(flattened) < 3 or compute_polygon_area(flattened) < compute_polygon_area(polygon) / 2
    return polygon if is_small else flattened


def mark_secret_door(context: GameContext, image: MapImage, point: Point) -> None:
    """Put the exit between the two rooms nearest to `point` there, and make it secret."""
    rooms = list_rooms_near(context, image, to_cells(point), MAX_SECRET_DOOR_DISTANCE)[:2]
    if len(rooms) < 2:
        raise RuleViolation("A secret door needs a room or passage on each side. Outline both, then click the door.")
    rooms = [
        context.update(room, outline=tuple(flatten_wall(polygon, to_cells(point)) for polygon in room.outline))
        for room in rooms
    ]
    exits = list_room_exits(context, rooms[0])
    door = create_door(rooms[0], rooms[1], to_cells(point))
    matches = [exit_ for exit_ in exits if exit_.get_other_room_id(rooms[0].id) == rooms[1].id]
    exit_ = max(matches, key=lambda exit_: exit_.is_secret) if matches else context.add(create_exit(door))
    route = door.route if exit_.from_room_id == rooms[0].id else door.route[::-1]
    context.update(exit_, route=route, is_secret=True, is_archived=False)
