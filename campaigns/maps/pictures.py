"""Draws a map that lies on an image."""

from collections.abc import Sequence
from functools import lru_cache

from markupsafe import escape
from msgspec.structs import replace

from campaigns.engine.dungeon.geometry import Bounds
from campaigns.engine.dungeon.state import Room
from campaigns.engine.images.state import MapImage
from campaigns.maps.assembly import merge_bounds
from campaigns.maps.dungeon import (
    CACHE_SIZE,
    compute_room_centre,
    draw_dungeon,
    draw_room,
    format_outline,
    scale_point,
)
from campaigns.maps.hex_geometry import compute_hex_centre
from campaigns.maps.paths import draw_symbol, format_polyline
from campaigns.maps.region import draw_features, draw_names, draw_region, format_hex
from campaigns.maps.scenes import DungeonScene, ExitView, MapView, Picture, PictureLayer, RegionScene, RoomView

STATIC_SCALE = 4  # pixels per map unit, on a page without a script to measure it


def add_pictures(
    view: MapView, image: MapImage, pictures: Sequence[Picture], traced_rooms: Sequence[Room] = ()
) -> MapView:
    window = view.window
    layer = PictureLayer(
        tuple(picture for picture in pictures if not window or window.intersects(picture.box)),
        frozenset(room.outline for room in traced_rooms),
        Bounds(*image.box),
    )
    boxes = [picture.box for picture in pictures]
    is_empty = view.scene == DungeonScene((), ()) and not window
    bounds = merge_bounds(boxes if is_empty else [view.bounds, *boxes])
    return replace(view, layer=layer, bounds=bounds, focus=bounds.centre if is_empty else view.focus)


def draw_picture(picture: Picture, root_url: str | None) -> str:
    """Without `root_url`, static/js/map/pictures.js sets the URL, with the scale of the screen."""
    box = picture.box
    source = f'data-picture="{picture.path}"'
    if root_url:
        source = f'href="{escape(root_url)}{picture.path}?scale={STATIC_SCALE}"'
    return (
        f'<image {source} x="{box.left:.2f}" y="{box.top:.2f}" width="{box.width:.2f}" height="{box.height:.2f}"'
        ' preserveAspectRatio="none"/>'
    )


@lru_cache(maxsize=CACHE_SIZE)
def draw_traced_room(room: RoomView) -> str:
    flags = {"is-gm": bool(room.id), "is-unvisited": not room.is_visited, "is-current": room.is_current}
    class_names = " ".join(["map-traced", *(name for name, is_set in flags.items() if is_set)])
    attributes = f'data-area="{room.reference}"' + (f' data-room-id="{room.id}"' if room.id else "")
    return f'<path class="{class_names}" {attributes} d="{format_outline(room.outline, room.shape)}"/>'


def draw_exit_link(exit_: ExitView) -> str:
    """The image shows the door itself, so the GM gets a mark to click and the players get nothing."""
    if not exit_.id:
        return ""
    points = [scale_point(point) for point in exit_.route]
    mark = draw_symbol("secret-mark", *compute_room_centre((exit_.route,))) if exit_.is_secret else ""
    return f'<path class="map-link" data-exit-id="{exit_.id}" d="{format_polyline([points[0], *points])}"/>{mark}'


def draw_dungeon_overlay(scene: DungeonScene, layer: PictureLayer) -> str:
    """Rooms that are not outlined on the image are drawn as usual."""
    traced = [room for room in scene.rooms if room.outline in layer.traced_outlines]
    drawn = DungeonScene(
        tuple(room for room in scene.rooms if room.outline not in layer.traced_outlines),
        tuple(exit_ for exit_ in scene.exits if not exit_.is_traced),
    )
    links = "".join(draw_exit_link(exit_) for exit_ in scene.exits if exit_.is_traced)
    labels = "".join(draw_room(room).labels for room in traced)
    return f'{"".join(map(draw_traced_room, traced))}{links}{draw_dungeon(drawn)}<g class="map-labels">{labels}</g>'


def draw_region_overlay(scene: RegionScene, layer: PictureLayer) -> str:
    hexes = [(hex_, compute_hex_centre(hex_.coordinate, scene.is_pointy)) for hex_ in scene.hexes]
    drawn_hexes = tuple(hex_ for hex_, centre in hexes if not layer.image_box.contains_point(centre))
    hexes = [(hex_, centre) for hex_, centre in hexes if layer.image_box.contains_point(centre)]
    parts = [draw_region(replace(scene, hexes=drawn_hexes))]
    for visibility in ("visited", "seen", "unknown"):
        if path := "".join(format_hex(xy, scene.is_pointy) for hex_, xy in hexes if hex_.visibility == visibility):
            parts.append(f'<path class="map-traced-hexes is-{visibility}" d="{path}"/>')
    # The image has its own symbols for landmarks.
    parts += [draw_features(replace(hex_, landmark=""), *centre) for hex_, centre in hexes]
    return "".join(parts) + draw_names(hexes)


def draw_pictured_scene(scene: DungeonScene | RegionScene, layer: PictureLayer, root_url: str | None) -> str:
    pictures = "".join(draw_picture(picture, root_url) for picture in layer.pictures)
    if isinstance(scene, RegionScene):
        overlay = draw_region_overlay(scene, layer)
    else:
        overlay = draw_dungeon_overlay(scene, layer)
    return f'<g class="map-pictures">{pictures}</g>{overlay}'
