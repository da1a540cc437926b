"""Gives rooms their outlines and exits their routes. Stored geometry is never changed, and no result depends on ids."""

import math
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from random import Random

from msgspec.structs import replace

from campaigns.engine.dungeon.geometry import (
    Bounds,
    Outline,
    compute_bounds,
    compute_centre,
    contains_point,
    create_rectangle,
    get_floor_polygons,
    translate_outline,
)
from campaigns.engine.dungeon.occupancy import DIRECTIONS, Cell, Occupancy, get_cell_centre
from campaigns.engine.dungeon.state import Exit, Point, Room, RoomShape

# Sizes are odd, so that a corridor can leave from the exact middle of a wall.
ROOM_SIZES = ((5, 5), (7, 5), (5, 7), (5, 3), (3, 5), (7, 5), (9, 5), (7, 7))
LARGE_ROOM_SIZES = ((9, 7), (7, 7), (11, 7), (9, 9))
SMALL_ROOM_SIZES = ((3, 3), (5, 3), (3, 5))
FORMS = ("rectangle",) * 7 + ("circle", "octagon", "cross")
CAVE_PATTERN = re.compile(r"\b(cave|cavern|grotto|chasm|lair|den|burrow|mine)s?\b", re.IGNORECASE)
CIRCLE_PATTERN = re.compile(r"\b(round|circular|rotunda|tower|well|dome|pit)\b", re.IGNORECASE)
LARGE_PATTERN = re.compile(r"\b(hall|great|grand|throne|temple|cavern|court|arena)\b", re.IGNORECASE)
SMALL_PATTERN = re.compile(r"\b(closet|cell|alcove|niche|privy|pantry|cupboard|small)\b", re.IGNORECASE)
MAX_SEARCH_RADIUS = 60


def choose_index(random: Random, count: int) -> int:
    # Of Random's methods, only `random` is guaranteed to give the same sequence in every Python version.
    return int(random.random() * count)


def create_outline(random: Random, name: str, exit_count: int, is_passage: bool) -> tuple[Outline, RoomShape]:
    """Return an outline at the origin. `name` may suggest its size and form, and `exit_count` its size."""
    if is_passage:
        return create_rectangle(0, 0, *((5, 1), (1, 5))[choose_index(random, 2)]), "polygon"
    sizes: tuple[Cell, ...] = ROOM_SIZES
    if exit_count > 3 or LARGE_PATTERN.search(name):
        sizes = LARGE_ROOM_SIZES
    elif SMALL_PATTERN.search(name):
        sizes = SMALL_ROOM_SIZES
    width, height = sizes[choose_index(random, len(sizes))]
    form = "circle" if CIRCLE_PATTERN.search(name) else FORMS[choose_index(random, len(FORMS))]
    is_cave = CAVE_PATTERN.search(name) is not None
    if form == "circle" and not is_cave:
        diameter = max(5, min(width, height))
        return create_rectangle(0, 0, diameter, diameter), "ellipse"
    if not is_cave and (form == "rectangle" or min(width, height) < 5):
        return create_rectangle(0, 0, width, height), "polygon"
    if form == "cross" and not is_cave:
        quadrant = [(0, 1), (1, 1), (1, 0)]
    else:
        inset = 2 if min(width, height) >= 7 else 1
        quadrant = [(0, inset), (inset, 0)]
    upper_half = [*quadrant, *((width - x, y) for x, y in reversed(quadrant))]
    polygon = (*upper_half, *((x, height - y) for x, y in reversed(upper_half)))
    return (polygon,), "cave" if is_cave else "polygon"


def iterate_adjacent_positions(anchor: Bounds, width: int, height: int) -> Iterator[tuple[Cell, list[Cell]]]:
    """Yield top-left cells that face a wall of `anchor`, each with the cells of the straight corridor to it."""
    left, top = math.floor(anchor.left), math.floor(anchor.top)
    right, bottom = math.ceil(anchor.right), math.ceil(anchor.bottom)
    for dx, dy in DIRECTIONS:
        reach = max(0, int((anchor.height if dx else anchor.width) / 2) - 1)
        for shift in dict.fromkeys((0, -min(reach, 3), min(reach, 3))):
            x = (left + right) // 2 + shift if dy else right if dx > 0 else left - 1
            y = (top + bottom) // 2 + shift if dx else bottom if dy > 0 else top - 1
            for gap in (1, 3, 4, 6):
                near_x, near_y = x + dx * gap, y + dy * gap
                position = (
                    near_x - (width // 2 if dy else width - 1 if dx < 0 else 0),
                    near_y - (height // 2 if dx else height - 1 if dy < 0 else 0),
                )
                yield position, [(x + dx * step, y + dy * step) for step in range(gap)]


def find_position(occupancy: Occupancy, size: Cell, neighbours: list[Bounds], anchor: Bounds, random: Random) -> Cell:
    """Return a free top-left cell near `anchor` that keeps corridors to `neighbours` short and the level compact."""
    width, height = size
    level = occupancy.bounds or anchor
    # Rooms without a corridor yet leave space for one to pass between them.
    preferred_gap = (1, 1, 3, 3, 4)[choose_index(random, 5)] if neighbours else 3

    def compute_cost(position: Cell, gap: int) -> float:
        x, y = position[0] + width / 2, position[1] + height / 2
        loop_length = sum(abs(x - other.centre[0]) + abs(y - other.centre[1]) for other in neighbours[1:5])
        # Vertical spread costs more, because screens are wider than they are tall.
        spread = math.hypot(x - level.centre[0], 1.7 * (y - level.centre[1]))
        return loop_length + 0.3 * spread + 1.5 * abs(gap - preferred_gap) + 2 * random.random()

    candidates = sorted(
        iterate_adjacent_positions(anchor, width, height),
        key=lambda candidate: compute_cost(candidate[0], len(candidate[1])),
    )
    for position, corridor in candidates:
        is_corridor_free = not any(occupancy.compute_cell_cost(cell, cell == corridor[0]) for cell in corridor)
        if is_corridor_free and occupancy.is_rectangle_free(*position, width, height):
            return position
    origin_x, origin_y = int(anchor.centre[0] - width / 2), int(anchor.centre[1] - height / 2)
    for radius in range(6, MAX_SEARCH_RADIUS, 3):
        ring = [
            (origin_x + dx * radius + dy * offset, origin_y + dy * radius + dx * offset)
            for dx, dy in DIRECTIONS
            for offset in range(-radius, radius + 1, 3)
        ]
        if free := [(x, y) for x, y in ring if occupancy.is_rectangle_free(x - 1, y - 1, width + 2, height + 2)]:
            return min(free, key=lambda position: compute_cost(position, preferred_gap))
    if level.width <= level.height:
        return math.ceil(level.right) + 4, origin_y
    return origin_x, math.ceil(level.bottom) + 4


class FloorPlan:
    """The geometry of a dungeon, to which rooms and routes are added one at a time."""

    def __init__(self, rooms: Iterable[Room], exits: Iterable[Exit]) -> None:
        self.rooms: dict[str, Room] = {}
        self.levels: defaultdict[str, Occupancy] = defaultdict(Occupancy)
        self.latest_rooms: dict[str, Room] = {}  # by level id
        self.stair_points: defaultdict[str, set[Point]] = defaultdict(set)  # by room id
        for room in rooms:
            if room.outline and not room.is_archived:
                self.add_room(room)
        for exit_ in exits:
            if exit_.route and not exit_.is_archived:
                self.add_exit(exit_)

    def add_room(self, room: Room) -> None:
        self.rooms[room.id] = self.latest_rooms[room.level_id] = room
        self.levels[room.level_id].add_room(room)

    def add_exit(self, exit_: Exit) -> None:
        from_room, to_room = self.rooms.get(exit_.from_room_id), self.rooms.get(exit_.to_room_id or "")
        if from_room and to_room and from_room.level_id != to_room.level_id:
            self.stair_points[from_room.id].add(exit_.route[0])
            self.stair_points[to_room.id].add(exit_.route[-1])
        elif from_room and (to_room or exit_.to_room_id is None):
            self.levels[from_room.level_id].add_route(exit_.route)

    def place_room(self, room: Room, neighbours: list[Room], name: str = "", exit_count: int = 1) -> Room:
        """Return `room` with an outline beside the first of `neighbours` that is on its level."""
        boxes = [compute_bounds(other.outline) for other in neighbours if other.level_id == room.level_id]
        latest_room = self.latest_rooms.get(room.level_id)
        anchor = boxes[0] if boxes else compute_bounds(latest_room.outline) if latest_room else None
        occupancy = self.levels[room.level_id]
        random = Random(len(occupancy.floor_cells))
        outline, shape = create_outline(random, name, exit_count, room.is_passage)
        if anchor:
            bounds = compute_bounds(outline)
            position = find_position(occupancy, (int(bounds.width), int(bounds.height)), boxes, anchor, random)
            outline = translate_outline(outline, *position)
        return replace(room, outline=outline, shape=shape)

    def route_exit(self, exit_: Exit, from_room: Room, to_room: Room | None) -> Exit:
        occupancy = self.levels[from_room.level_id]
        if to_room is None or to_room.id == from_room.id:
            route = occupancy.find_outward_route(from_room)
        elif to_room.level_id != from_room.level_id:
            route = (self.find_stair_point(from_room), self.find_stair_point(to_room))
        else:
            route = occupancy.find_route(from_room, to_room)
        return replace(exit_, route=route)

    def find_stair_point(self, room: Room) -> Point:
        """Return a cell centre on the floor of `room`, clear of its label and of other stairs."""
        x, y = compute_centre(room)
        floor = get_floor_polygons(room.outline, room.shape)
        offsets = ((2, -1), (-2, 1), (-2, -1), (2, 1), (1, -1), (-1, 1), (-1, -1), (1, 1), (2, 0), (0, 2), (-2, 0))
        points = (get_cell_centre((math.floor(x) + dx, math.floor(y) + dy)) for dx, dy in offsets)
        return next(
            (
                point
                for point in points
                if point not in self.stair_points[room.id]
                and all(contains_point(floor, (point[0] + dx * 0.49, point[1] + dy * 0.49)) for dx, dy in DIRECTIONS)
            ),
            (x, y),
        )


def place_room(room: Room, neighbour: Room | None, rooms: Iterable[Room], exits: Iterable[Exit]) -> Room:
    """Return `room` with an outline beside `neighbour` that overlaps no room or corridor of its level."""
    plan = FloorPlan((other for other in rooms if other.id != room.id and other.level_id == room.level_id), exits)
    return plan.place_room(room, [neighbour] if neighbour and neighbour.outline else [])


def route_exit(
    exit_: Exit, from_room: Room, to_room: Room | None, rooms: Iterable[Room], exits: Iterable[Exit]
) -> Exit:
    """Return `exit_` with a route that avoids `rooms` and the other `exits`. Both of its rooms need an outline."""
    rooms_by_id = {room.id: room for room in (*rooms, from_room, to_room or from_room)}
    plan = FloorPlan(rooms_by_id.values(), (other for other in exits if other.id != exit_.id))
    return plan.route_exit(exit_, from_room, to_room)


def lay_out_dungeon(rooms: Iterable[Room], exits: Iterable[Exit]) -> tuple[list[Room], list[Exit]]:
    """Return `rooms` and `exits` in their order, with every missing outline and route filled in.

    All that can be reached without a secret exit is laid out first, so that no known corridor bends round a secret.
    """
    rooms_by_id, exits_by_id = {room.id: room for room in rooms}, {exit_.id: exit_ for exit_ in exits}
    plan = FloorPlan(rooms_by_id.values(), exits_by_id.values())
    exit_ids: defaultdict[str, list[str]] = defaultdict(list)  # by room id
    for exit_ in exits_by_id.values():
        for room_id in dict.fromkeys(filter(None, (exit_.from_room_id, exit_.to_room_id))):
            exit_ids[room_id].append(exit_.id)
    visited_ids: set[str] = set()

    def add_route(exit_: Exit) -> None:
        from_room, to_room = plan.rooms.get(exit_.from_room_id), plan.rooms.get(exit_.to_room_id or "")
        if not exit_.route and from_room and (to_room or exit_.to_room_id is None):
            exits_by_id[exit_.id] = plan.route_exit(exit_, from_room, to_room)
            plan.add_exit(exits_by_id[exit_.id])

    def visit_component(start_id: str, secret_exits: list[Exit]) -> None:
        """Lay out the rooms that `start_id` reaches, breadth first. `secret_exits` join it to the plan."""
        queue = deque([start_id])
        while queue:
            room = rooms_by_id[queue.popleft()]
            if room.id in visited_ids:
                continue
            visited_ids.add(room.id)
            room_exits = [exits_by_id[exit_id] for exit_id in exit_ids[room.id] if not exits_by_id[exit_id].is_secret]
            room_exits += secret_exits if room.id == start_id else []
            other_ids = [exit_.get_other_room_id(room.id) or "" for exit_ in room_exits]
            if not room.outline:
                neighbours = [plan.rooms[other_id] for other_id in other_ids if other_id in plan.rooms]
                rooms_by_id[room.id] = plan.place_room(room, neighbours, room.name, len(room_exits))
                plan.add_room(rooms_by_id[room.id])
            for exit_ in room_exits:
                add_route(exit_)
            queue.extend(other_id for other_id in other_ids if other_id in rooms_by_id)

    # Rooms behind a secret exit wait until every room that is not behind one has been laid out.
    deferred_ids: dict[str, None] = {}
    for room_id in [room.id for room in sorted(rooms_by_id.values(), key=lambda room: not room.is_entrance)]:
        if room_id in deferred_ids or room_id in visited_ids:
            continue
        visit_component(room_id, [])
        queue, reached_ids = deque([room_id]), {room_id}
        while queue:
            current_id = queue.popleft()
            for exit_id in exit_ids[current_id]:
                other_id = exits_by_id[exit_id].get_other_room_id(current_id) or ""
                if other_id in rooms_by_id and other_id not in reached_ids:
                    reached_ids.add(other_id)
                    queue.append(other_id)
                    if not rooms_by_id[other_id].is_entrance:
                        deferred_ids[other_id] = None
    for room_id in deferred_ids:
        room_exits = (exits_by_id[exit_id] for exit_id in exit_ids[room_id])
        visit_component(
            room_id,
            [exit_ for exit_ in room_exits if exit_.is_secret and exit_.get_other_room_id(room_id) in visited_ids],
        )
    for exit_ in list(exits_by_id.values()):
        add_route(exit_)
    return list(rooms_by_id.values()), list(exits_by_id.values())
