"""Editing a dungeon's floor plan: levels, rooms and exits."""

import math
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import (
    Bounds,
    Outline,
    compute_bounds,
    create_rectangle,
    rooms_overlap,
    translate_outline,
)
from campaigns.engine.dungeon.layout import place_room, route_exit
from campaigns.engine.dungeon.state import Exit, Level, Point, Room, RoomShape
from campaigns.engine.errors import RuleViolation
from campaigns.engine.limits import MAX_COORDINATE
from campaigns.engine.rows import create_id

CORRIDOR_HALF_WIDTH = 0.4  # cells; less than 0.5, so that a room may touch a corridor


def list_levels(context: GameContext, site_id: str) -> list[Level]:
    return sorted(context.find(Level, site_id=site_id), key=lambda level: level.index)


def get_level_labels(context: GameContext, site_id: str) -> dict[str, str]:
    levels = list_levels(context, site_id)
    return {level.id: level.name or f"Level {number}" for number, level in enumerate(levels, start=1)}


def add_level(context: GameContext, site_id: str) -> Level:
    """Add a level below the others."""
    index = max((level.index for level in context.find_including_archived(Level, site_id=site_id)), default=-1) + 1
    return context.add(Level(site_id=site_id, index=index))


def list_room_exits(context: GameContext, room: Room) -> list[Exit]:
    """Return the exits of `room`, including archived ones, except those that lead to an archived room."""
    return [
        exit_
        for exit_ in context.find_including_archived(Exit, site_id=room.site_id)
        if room.id in (exit_.from_room_id, exit_.to_room_id)
        and not ((other_id := exit_.get_other_room_id(room.id)) and context.get(Room, other_id).is_archived)
    ]


def find_overlapping_room(context: GameContext, room: Room) -> Room | None:
    rooms = context.find(Room, site_id=room.site_id)
    return next((other for other in rooms if other.id != room.id and rooms_overlap(room, other)), None)


def iterate_corridor_segments(context: GameContext, room: Room) -> Iterator[tuple[Exit, Outline]]:
    """Yield the outline of each corridor segment on the level of `room`, except those of its own exits."""
    level_room_ids = {other.id for other in context.find(Room, site_id=room.site_id) if other.level_id == room.level_id}
    other_room_ids = level_room_ids - {room.id}
    for exit_ in context.find(Exit, site_id=room.site_id):
        if not {exit_.from_room_id, exit_.to_room_id or exit_.from_room_id} <= other_room_ids:
            continue
        for (x1, y1), (x2, y2) in pairwise(exit_.route):
            scale = CORRIDOR_HALF_WIDTH / (math.hypot(x2 - x1, y2 - y1) or 1)
            dx, dy = (y1 - y2) * scale, (x2 - x1) * scale
            yield exit_, (((x1 + dx, y1 + dy), (x2 + dx, y2 + dy), (x2 - dx, y2 - dy), (x1 - dx, y1 - dy)),)


def find_covered_exit(context: GameContext, room: Room) -> Exit | None:
    """Return an exit whose corridor `room` covers, unless the stored room covers it too, as an imported one may."""

    def list_covered_exits(candidate: Room) -> list[Exit]:
        return [
            exit_
            for exit_, outline in iterate_corridor_segments(context, candidate)
            if rooms_overlap(candidate, replace(candidate, outline=outline, shape="polygon"))
        ]

    stored_room = context.get_or_none(Room, room.id)
    allowed_exits = list_covered_exits(stored_room) if stored_room else []
    return next((exit_ for exit_ in list_covered_exits(room) if exit_ not in allowed_exits), None)


def validate_placement(context: GameContext, room: Room) -> None:
    coordinate = max(compute_bounds(room.outline), key=abs)
    if abs(coordinate) > MAX_COORDINATE:
        raise RuleViolation(f"A room must lie within {MAX_COORDINATE:,} cells of the origin, got {coordinate:,.0f}.")
    if other := find_overlapping_room(context, room):
        raise RuleViolation(f"There is no space: that would cover part of {context.get_area_label(other)}.")
    if exit_ := find_covered_exit(context, room):
        room_ids = filter(None, (exit_.from_room_id, exit_.to_room_id))
        labels = " to ".join(context.get_area_label(context.get(Room, room_id)) for room_id in room_ids)
        raise RuleViolation(f"There is no space: that would cover part of the corridor from {labels}.")


def find_free_placement(context: GameContext, room: Room, neighbour: Room | None) -> Room:
    rooms, exits = context.find(Room, site_id=room.site_id), context.find(Exit, site_id=room.site_id)
    return place_room(room, neighbour, rooms, exits)


def get_next_key(context: GameContext, site_id: str) -> str:
    keys = [room.key for room in context.find(Room, site_id=site_id)]
    return str(max((int(key) for key in keys if key.isdecimal() and len(key) < 10), default=0) + 1)


def add_room(
    context: GameContext,
    level: Level,
    *,
    outline: Outline = (),
    shape: RoomShape = "polygon",
    neighbour: Room | None = None,
    name: str = "",
) -> Room:
    """Add a room with `outline`, or without one in free space beside `neighbour`. A site's first is its entrance."""
    site_id = level.site_id
    room = Room(site_id=site_id, level_id=level.id, key=get_next_key(context, site_id), name=name)
    room = replace(room, outline=outline, shape=shape) if outline else find_free_placement(context, room, neighbour)
    validate_placement(context, room)
    return context.add(replace(room, is_entrance=not context.find(Room, site_id=site_id)))


def compute_route(context: GameContext, exit_: Exit) -> tuple[Point, ...]:
    from_room, to_room = context.get(Room, exit_.from_room_id), context.get_or_none(Room, exit_.to_room_id)
    rooms, exits = context.find(Room, site_id=exit_.site_id), context.find(Exit, site_id=exit_.site_id)
    return route_exit(exit_, from_room, to_room, rooms, exits).route


def add_exit(context: GameContext, from_room: Room, to_room: Room) -> Exit:
    if from_room.id == to_room.id:
        raise RuleViolation("An exit must lead to another room.")
    exit_ = Exit(site_id=from_room.site_id, from_room_id=from_room.id, to_room_id=to_room.id)
    kind = "door" if from_room.level_id == to_room.level_id else "stairs"
    return context.add(replace(exit_, kind=kind, route=compute_route(context, exit_)))


def add_joined_room(context: GameContext, neighbour: Room, name: str = "") -> Room:
    room = add_room(context, context.get(Level, neighbour.level_id), neighbour=neighbour, name=name)
    add_exit(context, neighbour, room)
    return room


def add_room_below(context: GameContext, room: Room) -> Room:
    """Add a room on the next level down, creating that level if necessary, with stairs from `room`."""
    index = context.get(Level, room.level_id).index
    lower_levels = [level for level in list_levels(context, room.site_id) if level.index > index]
    lower_room = add_room(context, lower_levels[0] if lower_levels else add_level(context, room.site_id))
    add_exit(context, room, lower_room)
    return lower_room


def fit_room(room: Room, target: Bounds) -> Room:
    """Return `room` with its outline and decorations moved and scaled to fill `target`."""
    source = compute_bounds(room.outline)

    def transform_point(x: float, y: float) -> Point:
        return (
            round(target.left + (x - source.left) * target.width / (source.width or 1), 2),
            round(target.top + (y - source.top) * target.height / (source.height or 1), 2),
        )

    outline = tuple(tuple(transform_point(*point) for point in polygon) for polygon in room.outline)
    decorations = tuple(
        replace(decoration, x=x, y=y)
        for decoration in room.decorations
        for x, y in [transform_point(decoration.x, decoration.y)]
    )
    return replace(room, outline=outline, decorations=decorations)


def store_geometry(context: GameContext, room: Room) -> None:
    """Store the level, shape and outline of `room`. Only its own exits are routed again."""
    validate_placement(context, room)
    geometry = {name: getattr(room, name) for name in ("level_id", "shape", "outline", "decorations")}
    room = context.update(context.get(Room, room.id), **geometry)
    exits = [context.update(exit_, route=()) for exit_ in list_room_exits(context, room)]
    for exit_ in sorted(exits, key=lambda exit_: (exit_.is_archived, exit_.is_secret)):
        context.update(exit_, route=compute_route(context, exit_))


def change_shape(context: GameContext, room: Room, shape: RoomShape) -> None:
    # An ellipse is drawn from its first polygon alone, so it takes the bounds of the whole outline.
    bounds = compute_bounds(room.outline)
    rectangle = create_rectangle(bounds.left, bounds.top, bounds.width, bounds.height)
    store_geometry(context, replace(room, shape=shape, outline=rectangle if shape == "ellipse" else room.outline))


def move_to_free_space(context: GameContext, room: Room) -> Room:
    """Return `room` translated to the nearest position on its row or column at which it overlaps nothing."""
    bounds = compute_bounds(room.outline)
    others = [other for other in context.find(Room, site_id=room.site_id) if other.id != room.id and other.outline]
    boxes = [compute_bounds(other.outline).add_margin(1) for other in others if other.level_id == room.level_id]
    for _, outline in iterate_corridor_segments(context, room):
        left, top, right, bottom = compute_bounds(outline)
        boxes.append(Bounds(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)))
    offsets = [(0.0, 0.0)]
    for box in boxes:
        offsets += [(box.right - bounds.left, 0), (0, box.bottom - bounds.top)]
        offsets += [(box.left - bounds.right, 0), (0, box.top - bounds.bottom)]
    candidates = (
        compute_bounds(translate_outline(room.outline, *offset))
        for offset in sorted(offsets, key=lambda offset: abs(offset[0] + offset[1]))
    )
    # The offset past the rightmost box is always free.
    return fit_room(room, next(target for target in candidates if not any(map(target.intersects, boxes))))


def separate_room(context: GameContext, room: Room) -> None:
    """Store the geometry of `room`, moved aside if it overlaps another room or a corridor."""
    if find_overlapping_room(context, room) or find_covered_exit(context, room):
        room = move_to_free_space(context, room)
    if room != context.get(Room, room.id):
        store_geometry(context, room)


def duplicate_room(context: GameContext, room: Room) -> Room:
    """Copy the text and the outline of `room`, but not its exits or what play did to it."""
    copy = replace(room, id=create_id(), key=get_next_key(context, room.site_id), is_entrance=False)
    copy = move_to_free_space(context, replace(copy, is_safe=False, safety_note="", visit_number=0))
    validate_placement(context, copy)
    return context.add(copy)
