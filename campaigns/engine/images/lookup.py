"""Finds the image of a level or region, and the rooms that are outlined on it."""

from functools import lru_cache

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import CELL_SIZE, Outline, compute_bounds
from campaigns.engine.dungeon.state import Room
from campaigns.engine.images.state import MapImage, MapPoint, RoomAnchor


def find_map_image(context: GameContext, site_id: str, level_id: str | None) -> MapImage | None:
    return next((image for image in context.find(MapImage, site_id=site_id) if image.level_id == level_id), None)


@lru_cache(maxsize=4096)
def is_near_outline(outline: Outline, point: MapPoint) -> bool:
    cell = (point[0] / CELL_SIZE, point[1] / CELL_SIZE)
    return bool(outline) and compute_bounds(outline).add_margin(1).contains_point(cell)


def get_anchors(context: GameContext, image: MapImage) -> dict[str, RoomAnchor]:
    """Return the anchor of each room on `image`, by room id. A room that was moved elsewhere is no longer on it."""
    rooms = {room.id: room for room in context.find(Room, site_id=image.site_id) if room.level_id == image.level_id}
    return {
        anchor.room_id: anchor
        for anchor in context.find(RoomAnchor, site_id=image.site_id)
        if anchor.level_id == image.level_id
        and anchor.room_id in rooms
        and is_near_outline(rooms[anchor.room_id].outline, anchor.point)
    }


def list_traced_rooms(context: GameContext, image: MapImage) -> list[Room]:
    anchors = get_anchors(context, image)
    return [room for room in context.find(Room, site_id=image.site_id) if room.id in anchors]


def list_pending_rooms(context: GameContext, image: MapImage, after_room_id: str = "") -> list[Room]:
    """Return the level's rooms that are not on `image` yet: the key from `after_room_id` round, then passages."""
    anchors = get_anchors(context, image)
    rooms = [room for room in context.find(Room, site_id=image.site_id) if room.level_id == image.level_id]
    pending_rooms = (room for room in rooms if room.id not in anchors)
    return sorted(pending_rooms, key=lambda room: (room.is_passage, room.id <= after_room_id))
