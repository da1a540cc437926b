"""Finding a route through a dungeon by the exits that the party can use."""

from collections import defaultdict
from collections.abc import Callable, Container
from heapq import heappop, heappush
from typing import NamedTuple

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Exit, Room
from campaigns.engine.exploration.explore import get_no_roll_reason


class Connection(NamedTuple):
    exit: Exit
    room: Room | None  # on the far side; None is outside


def get_rooms(context: GameContext, site_id: str) -> dict[str, Room]:
    return {room.id: room for room in context.find(Room, site_id=site_id)}


def get_connections(context: GameContext, room: Room) -> list[Connection]:
    """Return the exits of `room`, except those that lead to an archived room."""
    rooms = get_rooms(context, room.site_id)
    return [
        Connection(room_exit, rooms[other_id] if other_id else None)
        for room_exit in context.find(Exit, site_id=room.site_id)
        if room.id in (room_exit.from_room_id, room_exit.to_room_id)
        and ((other_id := room_exit.get_other_room_id(room.id)) is None or other_id in rooms)
    ]


def find_route(
    context: GameContext, start: Room, is_goal: Callable[[Room], bool], allowed_ids: Container[str] | None = None
) -> list[Room] | None:
    """Return the rooms after `start` on the route with the fewest rolls, then the fewest rooms; None if none exists."""
    rooms = get_rooms(context, start.site_id)
    neighbours: dict[str, list[Room]] = defaultdict(list)
    for room_exit in context.find(Exit, site_id=start.site_id):
        if room_exit.is_usable and room_exit.from_room_id in rooms and room_exit.to_room_id in rooms:
            neighbours[room_exit.from_room_id].append(rooms[room_exit.to_room_id])
            neighbours[room_exit.to_room_id].append(rooms[room_exit.from_room_id])
    # The third element breaks ties by discovery order.
    queue: list[tuple[int, int, int, Room, list[Room]]] = [(0, 0, 0, start, [])]
    reached_ids = {start.id}
    while queue:
        roll_count, length, _, room, route = heappop(queue)
        if is_goal(room):
            return route
        for neighbour in neighbours[room.id]:
            # A room costs the same from any side, so the first route to reach it is the best.
            if neighbour.id not in reached_ids and (allowed_ids is None or neighbour.id in allowed_ids):
                reached_ids.add(neighbour.id)
                cost = roll_count + (not get_no_roll_reason(neighbour))
                heappush(queue, (cost, length + 1, len(reached_ids), neighbour, [*route, neighbour]))
    return None
