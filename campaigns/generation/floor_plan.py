"""Lays out one level: grows a tree of rooms on a grid, then adds corridors that close loops."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from campaigns.engine.dungeon.state import Point
from campaigns.generation.randomness import RandomSource
from campaigns.generation.shapes import Footprint

type Cell = tuple[int, int]

DIRECTIONS: tuple[Cell, ...] = ((1, 0), (0, 1), (-1, 0), (0, -1))
CORRIDOR_LENGTHS = (1, 1, 2, 2, 3, 4)
CANDIDATE_COUNT = 4  # positions compared for each room; more makes a level more compact
MAX_NEAR_ATTEMPTS = 30
MAX_LOOP_LENGTH = 14
OUTSIDE_CLEARANCE = 9
CORRIDOR = -1  # the owner of a cell that is not in a room


class RoomRequest(NamedTuple):
    footprint: Footprint
    near_index: int | None = None  # an earlier room to attach it to, if there is space
    is_dead_end: bool = False  # it is attached far from the first room and has one exit


class Corridor(NamedTuple):
    from_index: int
    to_index: int | None  # None leads outside
    route: tuple[Point, ...]
    is_loop: bool = False


def generate_floor_plan(random: RandomSource, requests: Sequence[RoomRequest], entrance_count: int) -> FloorPlan:
    """Return a plan with the required loops and entrances. A room's parent in the tree has a lower index."""
    min_loop_count = min(3, len(requests) // 6)
    while True:
        plan = FloorPlan(random, requests)
        if entrance_count:
            plan.add_outside_exit(0)
        for request in requests[1:]:
            plan.add_room(request)
        loop_count = plan.add_loops(len(requests) // 5 + 1)
        indexes = sorted(range(1, len(requests)), key=lambda index: -plan.depths[index])
        has_entrances = entrance_count < 2 or any(plan.add_outside_exit(index) for index in indexes)
        if loop_count >= min_loop_count and has_entrances:
            return plan


def _list_ports(footprint: Footprint, direction: Cell) -> list[Cell]:
    """Return the cells just outside one side at which a corridor may start, the middle one first."""
    is_horizontal = direction[1] == 0
    length = footprint.height if is_horizontal else footprint.width
    lanes = [length // 2]
    if footprint.shape == "rectangle":
        lanes += [lane for lane in range(1, length - 1) if lane != length // 2]
    if is_horizontal:
        x = footprint.left + footprint.width if direction[0] > 0 else footprint.left - 1
        return [(x, footprint.top + lane) for lane in lanes]
    y = footprint.top + footprint.height if direction[1] > 0 else footprint.top - 1
    return [(footprint.left + lane, y) for lane in lanes]


def _list_cells(start: Cell, direction: Cell, length: int) -> list[Cell]:
    return [(start[0] + direction[0] * step, start[1] + direction[1] * step) for step in range(length)]


def _iterate_cells(footprint: Footprint, margin: int) -> Iterator[Cell]:
    for x in range(footprint.left - margin, footprint.left + footprint.width + margin):
        for y in range(footprint.top - margin, footprint.top + footprint.height + margin):
            yield x, y


def _get_wall_point(port: Cell, direction: Cell) -> Point:
    return port[0] + 0.5 - direction[0] / 2, port[1] + 0.5 - direction[1] / 2


def _reverse_direction(direction: Cell) -> Cell:
    return -direction[0], -direction[1]


class Connection(NamedTuple):
    cells: list[Cell]
    from_direction: Cell
    to_direction: Cell  # the side of the second room
    corner: Cell | None = None


class FloorPlan:
    """Each side of a room has at most one exit, so that "the north door" is unambiguous."""

    def __init__(self, random: RandomSource, requests: Sequence[RoomRequest]) -> None:
        self.random = random
        self.requests = requests
        self.footprints: list[Footprint] = []
        self.depths: list[int] = []
        self.free_sides: list[list[Cell]] = []
        self.corridors: list[Corridor] = []
        self.owners: dict[Cell, int] = {}
        self._store_room(requests[0].footprint, depth=0)

    def add_room(self, request: RoomRequest) -> None:
        candidates: list[tuple[int, Footprint, Connection]] = []
        attempt_count = 0
        while len(candidates) < CANDIDATE_COUNT:
            attempt_count += 1
            parent_index = self.random.draw_integer(0, len(self.footprints) - 1)
            if attempt_count <= MAX_NEAR_ATTEMPTS and request.near_index is not None:
                parent_index = request.near_index
            elif attempt_count <= MAX_NEAR_ATTEMPTS and request.is_dead_end:
                parent_index = self.depths.index(max(self.depths))
            elif attempt_count > MAX_NEAR_ATTEMPTS and candidates:
                break
            if candidate := self._propose_position(request.footprint, parent_index):
                candidates.append((parent_index, *candidate))
        # The level grows around a point east of the first room, and wider than tall, to suit a screen.
        parent_index, footprint, connection = min(
            candidates, key=lambda candidate: abs(candidate[1].centre[0] - 16) + 1.7 * abs(candidate[1].centre[1])
        )
        self._store_room(footprint, self.depths[parent_index] + 1)
        self._store_corridor(parent_index, len(self.footprints) - 1, connection, is_loop=False)

    def add_loops(self, max_count: int) -> int:
        """Join up to `max_count` pairs of rooms, and return how many were joined."""
        joined_pairs = [(corridor.from_index, corridor.to_index) for corridor in self.corridors]
        indexes = [index for index, request in enumerate(self.requests) if not request.is_dead_end]
        pairs = [pair for pair in combinations(indexes, 2) if pair not in joined_pairs]
        loop_count = 0
        for first, second in sorted(pairs, key=self._measure_distance)[: 4 * len(indexes)]:
            connections = self._iterate_connections(first, second)
            if connection := next((item for item in connections if self._is_clear(item.cells, first, second)), None):
                self._store_corridor(first, second, connection, is_loop=True)
                loop_count += 1
                if loop_count == max_count:
                    break
        return loop_count

    def add_outside_exit(self, index: int) -> bool:
        """Give room `index` a way out, if one of its sides faces open ground."""
        if self.requests[index].is_dead_end:
            return False
        for direction in sorted(self.free_sides[index]):
            cells = _list_cells(_list_ports(self.footprints[index], direction)[0], direction, OUTSIDE_CLEARANCE)
            if self._is_clear(cells, index):
                self.owners |= dict.fromkeys(cells, CORRIDOR)
                self.free_sides[index].remove(direction)
                route = (_get_wall_point(cells[0], direction), _get_wall_point(cells[2], direction))
                self.corridors.append(Corridor(index, None, route))
                return True
        return False

    def _measure_distance(self, pair: tuple[int, int]) -> float:
        (x, y), (other_x, other_y) = (self.footprints[index].centre for index in pair)
        return abs(x - other_x) + abs(y - other_y)

    def _propose_position(self, footprint: Footprint, parent_index: int) -> tuple[Footprint, Connection] | None:
        if not self.free_sides[parent_index]:
            return None
        direction = self.random.choose_item(self.free_sides[parent_index])
        opposite = _reverse_direction(direction)
        start = self.random.choose_item(_list_ports(self.footprints[parent_index], direction))
        cells = _list_cells(start, direction, self.random.choose_item(CORRIDOR_LENGTHS))
        port = self.random.choose_item(_list_ports(footprint, opposite))
        footprint = footprint._replace(left=cells[-1][0] - port[0], top=cells[-1][1] - port[1])
        if not self._is_clear(cells, parent_index) or any(cell in self.owners for cell in _iterate_cells(footprint, 1)):
            return None
        return footprint, Connection(cells, direction, opposite)

    def _iterate_connections(self, first: int, second: int) -> Iterator[Connection]:
        """Yield the straight corridors between free sides of two rooms, then those with one corner."""
        side_pairs = [(side, other) for side in self.free_sides[first] for other in self.free_sides[second]]
        for side, other_side in sorted(side_pairs, key=lambda pair: pair[0] != _reverse_direction(pair[1])):
            for start in _list_ports(self.footprints[first], side):
                for end in _list_ports(self.footprints[second], other_side):
                    delta_x, delta_y = end[0] - start[0], end[1] - start[1]
                    length = delta_x * side[0] + delta_y * side[1] + 1
                    other_length = 1 - delta_x * other_side[0] - delta_y * other_side[1]
                    if length < 1 or abs(delta_x) + abs(delta_y) > MAX_LOOP_LENGTH or side == other_side:
                        continue
                    cells = _list_cells(start, side, length)
                    if side == _reverse_direction(other_side):
                        if cells[-1] == end:
                            yield Connection(cells, side, other_side)
                    elif min(length, other_length) >= 2:
                        second_leg = _list_cells(end, other_side, other_length - 1)[::-1]
                        yield Connection(cells + second_leg, side, other_side, corner=cells[-1])

    def _is_clear(self, cells: list[Cell], *room_indexes: int) -> bool:
        """Return whether `cells` are free, and adjacent to nothing except the rooms `room_indexes`."""
        return not any(cell in self.owners for cell in cells) and all(
            self.owners.get((x + delta_x, y + delta_y), room_indexes[0]) in room_indexes
            for x, y in cells
            for delta_x in (-1, 0, 1)
            for delta_y in (-1, 0, 1)
        )

    def _store_room(self, footprint: Footprint, depth: int) -> None:
        self.owners |= dict.fromkeys(_iterate_cells(footprint, 0), len(self.footprints))
        self.footprints.append(footprint)
        self.depths.append(depth)
        self.free_sides.append(list(DIRECTIONS))

    def _store_corridor(self, from_index: int, to_index: int, connection: Connection, is_loop: bool) -> None:
        cells, from_direction, to_direction, corner = connection
        self.owners |= dict.fromkeys(cells, CORRIDOR)
        self.free_sides[from_index].remove(from_direction)
        self.free_sides[to_index].remove(to_direction)
        corners = [(corner[0] + 0.5, corner[1] + 0.5)] if corner else []
        route = (_get_wall_point(cells[0], from_direction), *corners, _get_wall_point(cells[-1], to_direction))
        self.corridors.append(Corridor(from_index, to_index, route, is_loop))
