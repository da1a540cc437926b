"""Which grid cells of one level hold rooms and corridors, and corridor routing between them."""

import heapq
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from campaigns.engine.dungeon.geometry import (
    Bounds,
    Outline,
    compute_bounds,
    compute_centre,
    find_row_spans,
    find_wall_point,
    get_floor_polygons,
)
from campaigns.engine.dungeon.state import Point, Room

type Cell = tuple[int, int]

DIRECTIONS: tuple[Cell, ...] = ((1, 0), (0, 1), (-1, 0), (0, -1))
MAX_RASTER_SIZE = 150  # a longer room or corridor segment is stored as its bounds, not cell by cell
MAX_SEARCH_NODE_COUNT = 4000
# Every obstacle is a finite cost, so a route exists even in a graph that is not planar.
FLOOR_COST, WALL_COST, CORRIDOR_COST, CORRIDOR_WALL_COST, TURN_COST = 300, 40, 16, 10, 3


class Port(NamedTuple):
    """A cell just outside a room, in which a corridor can start."""

    cell: Cell
    direction: Cell  # away from the room
    cost: float


def get_cell_centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


def rasterize_polygons(polygons: Outline) -> set[Cell]:
    """Return the cells whose centres are inside `polygons`."""
    cells: set[Cell] = set()
    for polygon in polygons:
        bounds = compute_bounds([polygon])
        for y in range(math.floor(bounds.top), math.ceil(bounds.bottom)):
            for start, end in find_row_spans(polygon, y + 0.5):
                cells.update((x, y) for x in range(math.ceil(start - 0.5), math.floor(end + 0.5)))
    return cells


def dilate_cells(cells: Iterable[Cell]) -> set[Cell]:
    widened = {(x + dx, y) for x, y in cells for dx in (-1, 0, 1)}
    return {(x, y + dy) for x, y in widened for dy in (-1, 0, 1)}


def is_oversized(bounds: Bounds) -> bool:
    return max(bounds.width, bounds.height) > MAX_RASTER_SIZE


def simplify_route(points: list[Point]) -> tuple[Point, ...]:
    """Drop each point that is on an axis-parallel line with both of its neighbours."""
    route = points[:1]
    for point, following in pairwise(points[1:]):
        if not (route[-1][0] == point[0] == following[0] or route[-1][1] == point[1] == following[1]):
            route.append(point)
    return (*route, points[-1])


class Occupancy:
    def __init__(self) -> None:
        self.floor_cells: set[Cell] = set()
        self.wall_counts: dict[Cell, int] = {}  # how many rooms each cell is in or adjacent to
        self.corridor_cells: set[Cell] = set()
        self.corridor_wall_cells: set[Cell] = set()
        self.oversized_bounds: list[Bounds] = []
        self.bounds: Bounds | None = None

    def extend_bounds(self, bounds: Bounds) -> None:
        boxes = [bounds, self.bounds or bounds]
        self.bounds = compute_bounds([(box.left, box.top), (box.right, box.bottom)] for box in boxes)

    def add_room(self, room: Room) -> None:
        bounds = compute_bounds(room.outline)
        self.extend_bounds(bounds)
        if is_oversized(bounds):
            self.oversized_bounds.append(bounds)
            return
        x, y = compute_centre(room)
        cells = rasterize_polygons(get_floor_polygons(room.outline, room.shape)) | {(math.floor(x), math.floor(y))}
        self.floor_cells |= cells
        for cell in dilate_cells(cells):
            self.wall_counts[cell] = self.wall_counts.get(cell, 0) + 1

    def add_route(self, route: tuple[Point, ...]) -> None:
        self.extend_bounds(compute_bounds([route]))
        cells: set[Cell] = set()
        for start, end in pairwise(route):
            bounds = compute_bounds([(start, end)])
            if is_oversized(bounds):
                self.oversized_bounds.append(bounds.add_margin(0.5))
                continue
            sample_count = math.ceil(math.dist(start, end) * 2)
            for index in range(sample_count):
                fraction = (index + 0.5) / sample_count
                x, y = (first + (last - first) * fraction for first, last in zip(start, end, strict=True))
                cells.add((math.floor(x), math.floor(y)))
        self.corridor_cells |= cells
        self.corridor_wall_cells |= dilate_cells(cells)

    def is_rectangle_free(self, left: int, top: int, width: int, height: int) -> bool:
        """Return whether a room fits there with one cell of rock between it and everything else."""
        bounds = Bounds(left - 1, top - 1, left + width + 1, top + height + 1)
        return not any(bounds.intersects(other) for other in self.oversized_bounds) and not any(
            (x, y) in self.wall_counts or (x, y) in self.corridor_wall_cells
            for x in range(left, left + width)
            for y in range(top, top + height)
        )

    def compute_cell_cost(self, cell: Cell, allowed_wall_count: int = 0) -> int:
        if cell in self.floor_cells:
            return FLOOR_COST
        cost = WALL_COST if self.wall_counts.get(cell, 0) > allowed_wall_count else 0
        if cell in self.corridor_wall_cells:
            cost += CORRIDOR_COST if cell in self.corridor_cells else CORRIDOR_WALL_COST
        return cost

    def iterate_ports(self, room: Room) -> Iterator[Port]:
        """Yield the ports of `room`. Those in the middle of a straight wall cost least."""
        bounds = compute_bounds(room.outline)
        cells = set() if is_oversized(bounds) else rasterize_polygons(get_floor_polygons(room.outline, room.shape))
        centre_x, centre_y = bounds.centre
        for x, y in sorted(cells):
            for dx, dy in DIRECTIONS:
                if (cell := (x + dx, y + dy)) in cells:
                    continue
                offset = abs(y + 0.5 - centre_y) if dx else abs(x + 0.5 - centre_x)
                is_straight = all(
                    (x + side * dy, y + side * dx) in cells and (cell[0] + side * dy, cell[1] + side * dx) not in cells
                    for side in (-1, 1)
                )
                cost = offset * (3 if room.shape == "ellipse" else 0.3) + (0 if is_straight else 4)
                yield Port(cell, (dx, dy), cost + (CORRIDOR_COST * 3 if cell in self.corridor_cells else 0))

    def find_route(self, from_room: Room, to_room: Room) -> tuple[Point, ...]:
        """Return the cheapest orthogonal route by A*, or a direct one if the search exceeds its node limit."""
        goal_ports = {(port.cell, port.direction): port for port in self.iterate_ports(to_room)}
        goal = compute_bounds(to_room.outline)

        def estimate_cost(cell: Cell) -> float:
            x, y = cell
            # The weight trades the shortest route for fewer nodes.
            return 1.3 * (max(goal.left - 1 - x, x - goal.right, 0) + max(goal.top - 1 - y, y - goal.bottom, 0))

        # A node is (estimate, cost before its cell, cell, direction, index of its parent, whether it ends the route).
        queue = [
            (port.cost + estimate_cost(port.cell), port.cost, port.cell, port.direction, -1, False)
            for port in self.iterate_ports(from_room)
        ]
        heapq.heapify(queue)
        expanded: list[tuple[Cell, Cell, int]] = []
        visited: set[tuple[Cell, Cell]] = set()
        while queue and goal_ports and len(expanded) < MAX_SEARCH_NODE_COUNT:
            _, cost, cell, direction, parent_index, is_final = heapq.heappop(queue)
            if is_final:
                return trace_route(expanded, parent_index, from_room, to_room)
            if (cell, direction) in visited:
                continue
            visited.add((cell, direction))
            index = len(expanded)
            expanded.append((cell, direction, parent_index))
            own_wall_count = int(parent_index < 0)
            reverse = (-direction[0], -direction[1])
            if port := goal_ports.get((cell, reverse)):
                total = cost + port.cost + self.compute_cell_cost(cell, own_wall_count + 1)
                heapq.heappush(queue, (total, total, cell, direction, index, True))
            cost += 1 + self.compute_cell_cost(cell, own_wall_count)
            for step in DIRECTIONS if parent_index >= 0 else (direction,):
                following = (cell[0] + step[0], cell[1] + step[1])
                if step != reverse and (following, step) not in visited:
                    total = cost + (0 if step == direction else TURN_COST)
                    heapq.heappush(queue, (total + estimate_cost(following), total, following, step, index, False))
        return create_direct_route(from_room, to_room)

    def find_outward_route(self, room: Room) -> tuple[Point, ...]:
        """Return a short straight route from `room` towards open ground, away from the middle of the level."""
        centre = (self.bounds or compute_bounds(room.outline)).centre

        def compute_cost(port: Port) -> float:
            (x, y), (dx, dy) = port.cell, port.direction
            cost_ahead = sum(self.compute_cell_cost((x + dx * step, y + dy * step), step == 0) for step in range(4))
            return port.cost + cost_ahead - 0.05 * math.dist(port.cell, centre)

        port = min(self.iterate_ports(room), key=compute_cost, default=None)
        if port is None:
            bounds = compute_bounds(room.outline)
            x, y = find_wall_point(get_floor_polygons(room.outline, room.shape), (bounds.left, bounds.centre[1]))
            return (x, y), (x - 2, y)
        x, y = find_port_wall_point(room, port.cell, port.direction)
        return (x, y), (x + 2 * port.direction[0], y + 2 * port.direction[1])


def find_port_wall_point(room: Room, cell: Cell, direction: Cell) -> Point:
    """Return where the line through `cell` along `direction` meets the wall of `room`."""
    x, y = get_cell_centre(cell)
    polygons = get_floor_polygons(room.outline, room.shape)
    is_vertical = direction[0] == 0
    if is_vertical:
        polygons = tuple(tuple((point[1], point[0]) for point in polygon) for polygon in polygons)
        x, y = y, x
    expected = x - sum(direction) / 2
    crossings = (crossing for polygon in polygons for span in find_row_spans(polygon, y) for crossing in span)
    x = round(min(crossings, key=lambda crossing: abs(crossing - expected), default=expected), 2)
    return (y, x) if is_vertical else (x, y)


def trace_route(nodes: list[tuple[Cell, Cell, int]], index: int, from_room: Room, to_room: Room) -> tuple[Point, ...]:
    cell, direction, _ = nodes[index]
    points = [find_port_wall_point(to_room, cell, (-direction[0], -direction[1]))]
    while index >= 0:
        cell, direction, index = nodes[index]
        points.append(get_cell_centre(cell))
    points.append(find_port_wall_point(from_room, cell, direction))
    return simplify_route(points[::-1])


def create_direct_route(from_room: Room, to_room: Room) -> tuple[Point, ...]:
    """Return a route that ignores obstacles, with at most one corner."""
    start = find_wall_point(get_floor_polygons(from_room.outline, from_room.shape), compute_centre(to_room))
    end = find_wall_point(get_floor_polygons(to_room.outline, to_room.shape), start)
    return simplify_route([start, (end[0], start[1]), end])
