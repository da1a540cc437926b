"""The pieces of map images that the players may load. Knowledge alone decides which."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.geometry import Bounds, Outline, get_floor_polygons
from campaigns.engine.dungeon.state import Exit, Level, Point, Room, RoomShape
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.images.lookup import find_map_image, get_anchors, list_traced_rooms
from campaigns.engine.images.state import MapImage, Stroke
from campaigns.engine.state import Site
from campaigns.maps import pieces
from campaigns.maps.dungeon import scale_point
from campaigns.maps.hex_geometry import compute_hex_centre
from campaigns.maps.pictures import add_pictures
from campaigns.maps.pieces import Piece
from campaigns.maps.scenes import MapView, Picture, RegionScene
from campaigns.models import Campaign
from campaigns.models.repository import load_context
from campaigns.projections.player.names import get_player_site_name


@lru_cache(maxsize=pieces.CACHE_SIZE)
def _scale_floor(outline: Outline, shape: RoomShape) -> Outline:
    return tuple(tuple(map(scale_point, polygon)) for polygon in get_floor_polygons(outline, shape))


def _get_salt(context: GameContext, image: MapImage) -> str:
    """Two floors of a tower may have the same outlines, and must not share URLs."""
    level = context.get_or_none(Level, image.level_id)
    return f"{get_player_site_name(context, context.get(Site, image.site_id))}:{level.index if level else ''}"


def _get_known_room_ids(context: GameContext, site_id: str) -> set[str]:
    knowledge = context.get_knowledge(site_id)
    return knowledge.get_all("visited").keys() | knowledge.get_all("peeked").keys()


def list_level_pieces(context: GameContext, image: MapImage, room_ids: Collection[str]) -> list[Piece]:
    """Return the pieces of the rooms `room_ids`, and those that the GM has revealed by hand."""
    knowledge, anchors = context.get_knowledge(image.site_id), get_anchors(context, image)
    rooms = sorted(list_traced_rooms(context, image), key=lambda room: room.outline)
    # A players' version has no key numbers.
    labels = () if image.player_source else tuple(label for room in rooms if (label := anchors[room.id].label))
    doors = tuple(
        scale_point(point)
        for exit_ in context.find(Exit, site_id=image.site_id)
        if exit_.is_secret and exit_.route and not knowledge.has("found", exit_.id)
        for room_id, point in ((exit_.from_room_id, exit_.route[0]), (exit_.to_room_id, exit_.route[-1]))
        if room_id in anchors
    )
    salt, floors = _get_salt(context, image), tuple(_scale_floor(room.outline, room.shape) for room in rooms)
    room_pieces = zip(rooms, pieces.create_room_pieces(image, salt, floors, labels, doors), strict=True)
    erasures = (*labels, *(Stroke("erase", pieces.SECRET_DOOR_RADIUS, (door,)) for door in doors))
    known_pieces = [piece for room, piece in room_pieces if room.id in room_ids]
    return [*pieces.create_stroke_pieces(image, salt, erasures), *known_pieces]


def list_region_pieces(context: GameContext, image: MapImage, centres: Iterable[Point]) -> list[Piece]:
    salt, is_pointy = _get_salt(context, image), context.get(Site, image.site_id).is_pointy
    hex_pieces = [
        pieces.create_hex_piece(image, salt, centre, is_pointy)
        for centre in filter(Bounds(*image.box).contains_point, centres)
    ]
    return [*pieces.create_stroke_pieces(image, salt), *hex_pieces]


def create_pictures(known_pieces: Iterable[Piece]) -> list[Picture]:
    return [Picture(f"map-pieces/{piece.token}.webp", piece.box) for piece in known_pieces]


def add_level_pictures(context: GameContext, view: MapView, image: MapImage | None) -> MapView:
    if not image:
        return view
    known_pieces = list_level_pieces(context, image, _get_known_room_ids(context, image.site_id))
    return add_pictures(view, image, create_pictures(known_pieces), list_traced_rooms(context, image))


def add_region_pictures(context: GameContext, view: MapView, site_id: str) -> MapView:
    """`view` holds the hexes that the players believe they know, so a drift changes no picture."""
    image, scene = find_map_image(context, site_id, None), view.scene
    if not image or not image.is_aligned or not isinstance(scene, RegionScene):
        return view
    centres = (compute_hex_centre(hex_.coordinate, scene.is_pointy) for hex_ in scene.hexes)
    return add_pictures(view, image, create_pictures(list_region_pieces(context, image, centres)))


def list_pieces(context: GameContext, image: MapImage, *, is_preview: bool = False) -> list[Piece]:
    """Return every piece that the players may load. The GM's preview takes all rooms and hexes as known."""
    site = context.get(Site, image.site_id)
    if image.level_id:
        room_ids = {room.id for room in context.find(Room, site_id=site.id) if room.level_id == image.level_id}
        known_ids = room_ids if is_preview else room_ids & _get_known_room_ids(context, site.id)
        return list_level_pieces(context, image, known_ids) if known_ids else []
    terrains = context.get_knowledge(site.id).get_all("terrain")
    hexes = [hex_ for hex_ in context.find(Hex, site_id=site.id) if is_preview or hex_.id in terrains]
    centres = [compute_hex_centre(hex_.coordinate, site.is_pointy) for hex_ in hexes]
    return list_region_pieces(context, image, centres) if centres and image.is_aligned else []


@lru_cache(maxsize=8)
def _index_pieces(campaign: Campaign, version: object, is_preview: bool) -> dict[str, Piece]:
    context = load_context(campaign)
    images = context.find(MapImage)
    return {piece.token: piece for image in images for piece in list_pieces(context, image, is_preview=is_preview)}


def find_piece(campaign: Campaign, token: str, *, is_preview: bool = False) -> Piece | None:
    return _index_pieces(campaign, (campaign.revision, campaign.updated_at), is_preview).get(token)
