"""The map of the image page: the image alone, or what the players would get if they knew all of it."""

from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Level
from campaigns.engine.images.lookup import list_traced_rooms
from campaigns.engine.images.state import MapImage
from campaigns.maps.dungeon import scale_point
from campaigns.maps.scenes import DungeonScene, MapView, Markers, PictureLayer
from campaigns.projections.gm.maps import build_gm_map
from campaigns.projections.gm.pictures import create_gm_picture
from campaigns.projections.player.pictures import create_pictures, list_pieces

EMPTY_SCENE = DungeonScene((), ())


def build_editor_map(context: GameContext, image: MapImage, *, is_preview: bool) -> MapView:
    level = context.get_or_none(Level, image.level_id)
    view = build_gm_map(context, image.site_id, level_index=level.index if level else None, window="whole")
    assert view
    picture, scene = create_gm_picture(image), view.scene
    pictures = tuple(create_pictures(list_pieces(context, image, is_preview=True))) if is_preview else (picture,)
    room_ids = {room.id for room in list_traced_rooms(context, image)}
    if is_preview or not image.is_aligned:
        scene = EMPTY_SCENE
    elif isinstance(scene, DungeonScene):
        scene = DungeonScene(
            tuple(replace(room, is_visited=True, is_current=False) for room in scene.rooms if room.id in room_ids),
            tuple(
                item for item in scene.exits if all(picture.box.contains_point(scale_point(xy)) for xy in item.route)
            ),
        )
    layer = PictureLayer(pictures, view.layer.traced_outlines if view.layer else frozenset(), picture.box)
    # The query identifies the map to the browser, which frames it anew when the image moves.
    query = f"image={','.join(map(str, image.box))}"
    return replace(view, scene=scene, layer=layer, markers=Markers(), bounds=picture.box, query=query)
