"""Wraps a drawn scene for a live page, a static page or a standalone file."""

import math
import re
from base64 import b64encode
from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from django.contrib.staticfiles import finders
from markupsafe import Markup, escape
from msgspec.structs import replace

from campaigns.engine.dungeon.geometry import Bounds
from campaigns.engine.dungeon.state import Point
from campaigns.maps.delve import draw_delve
from campaigns.maps.dungeon import draw_dungeon, move_towards
from campaigns.maps.paths import draw_symbol, format_number, format_point, format_polyline, format_position
from campaigns.maps.patterns import draw_patterns
from campaigns.maps.pictures import draw_pictured_scene
from campaigns.maps.region import draw_region, format_hex
from campaigns.maps.scenes import DelveScene, DungeonScene, MapView, RegionScene

MARGIN = 16
LABEL_RADIUS = 15
TITLE_HEIGHT = 30
FONT_PATH = "vendor/fonts/alegreya-latin-700-normal.woff2"
CONTROLS = (
    '<div class="map-controls">'
    '<button type="button" data-map-control="zoom-in" aria-label="Zoom in">+</button>'
    '<button type="button" data-map-control="zoom-out" aria-label="Zoom out">−</button>'
    '<button type="button" data-map-control="recentre" aria-label="Centre the map">◎</button></div>'
)


def format_box(bounds: Bounds) -> str:
    return " ".join(map(format_number, (bounds.left, bounds.top, bounds.width, bounds.height)))


def get_map_kind(view: MapView) -> str:
    return {DungeonScene: "dungeon", RegionScene: "region", DelveScene: "delve"}[type(view.scene)]


def render_window(view: MapView, root_url: str | None = None) -> Markup:
    """Return the part of a map that depends on the window, which the browser replaces when it is panned."""
    match view.scene:
        case DungeonScene() | RegionScene() if view.layer:
            content = draw_pictured_scene(view.scene, view.layer, root_url)
        case DungeonScene():
            content = draw_dungeon(view.scene)
        case RegionScene():
            content = draw_region(view.scene)
        case DelveScene():
            content = draw_delve(view.scene)
    window = f' data-window="{format_box(view.window)}"' if view.window else ""
    return Markup(f'<g class="map-scene"{window}>{content}</g>')


def format_trail_segment(start: Point, end: Point) -> str:
    """Stop short of both ends, where the names of the rooms are."""
    gap = min(LABEL_RADIUS, math.dist(start, end) * 0.35)
    return format_polyline([move_towards(start, end, gap), move_towards(end, start, gap)])


def draw_markers(view: MapView) -> str:
    markers, parts = view.markers, []
    if len(markers.trail) > 1:
        path = format_polyline(markers.trail)
        if isinstance(view.scene, DungeonScene):
            path = "".join(format_trail_segment(*ends) for ends in pairwise(markers.trail))
        parts.append(f'<path class="map-trail-edge" d="{path}"/><path class="map-trail" d="{path}"/>')
    if isinstance(view.scene, RegionScene):
        outlined = {"map-selection": markers.selection, "map-believed": markers.believed, "map-here": markers.party}
        parts += [
            f'<path class="{class_name}" d="{format_hex(centre, view.scene.is_pointy)}"/>'
            for class_name, centre in outlined.items()
            if centre
        ]
    parts += [
        f'<circle class="map-proposal" cx="{format_number(x + 11)}" cy="{format_number(y - 9)}" r="2.6">'
        "<title>Proposed change</title></circle>"
        for x, y in markers.proposals
    ]
    if markers.believed:
        parts.append(draw_symbol("believed", *markers.believed))
    if markers.party:
        x, y = map(format_number, markers.party)
        parts.append(f'<circle class="map-glow" cx="{x}" cy="{y}" r="26"/>')
        parts.append(f'<use href="#map-party" data-party="{x} {y}" {format_position(*markers.party)}/>')
    if markers.pointer:
        x, y = map(format_number, markers.pointer)
        parts.append(f'<circle class="map-pointer" cx="{x}" cy="{y}" r="9"/>')
    return f'<g class="map-markers">{"".join(parts)}</g>'


def draw_svg(view: MapView, class_name: str, attributes: str = "", root_url: str | None = None) -> str:
    box = format_box(view.window or view.bounds.add_margin(MARGIN))
    return (
        f'<svg class="map {class_name} is-{get_map_kind(view)}" viewBox="{box}" role="img"'
        f' aria-label="{escape(view.description)}"{attributes}>'
        f"{render_window(view, root_url)}{draw_markers(view)}</svg>"
    )


def render_static_map(view: MapView | None, root_url: str = "") -> Markup:
    """Return a map that needs no script. The page must hold `render_map_definitions` and the map stylesheet.

    `root_url` is the audience's /c/ID/ or /p/CODE/. Without it a map on an image is drawn from its outlines.
    """
    if view is None:
        return Markup()
    return Markup(draw_svg(view if root_url else replace(view, layer=None), "map-static", root_url=root_url))


def render_map(view: MapView | None, frame_id: str, source_url: str = "", has_controls: bool = True) -> Markup:
    """Return a frame that static/js/map pans and zooms. It requests other windows from `source_url`."""
    if view is None:
        return Markup()
    attributes = (
        f' data-bounds="{format_box(view.bounds.add_margin(MARGIN))}" data-focus="{format_point(view.focus)}"'
        f' data-query="{escape(view.query)}"'
    )
    if isinstance(view.scene, RegionScene):
        attributes += f' data-grid="{"pointy" if view.scene.is_pointy else "flat"}"'
    if view.is_overview:
        attributes += " data-overview"
    return Markup(
        f'<div class="map-frame is-{get_map_kind(view)}" id="{escape(frame_id)}" data-source="{escape(source_url)}"'
        f' tabindex="0" role="group" aria-label="Map. Arrows pan, plus and minus zoom, Enter selects the middle.">'
        f"{draw_svg(view, 'map-live', attributes)}{CONTROLS if has_controls else ''}</div>"
    )


@cache
def draw_definitions() -> str:
    source = files(__package__).joinpath("symbols.svg").read_text(encoding="utf-8")
    symbols = re.sub(r"</?svg[^>]*>|<!--.*?-->|\n", "", source, flags=re.DOTALL)
    return f"<defs>{symbols}{draw_patterns()}</defs>"


def render_map_definitions() -> Markup:
    """Return the symbols and patterns that all maps on a page share."""
    return Markup(f'<svg class="map-definitions" aria-hidden="true">{draw_definitions()}</svg>')


@cache
def read_static_file(name: str) -> bytes:
    path = finders.find(name)
    if path is None:
        raise FileNotFoundError(f"Static file {name!r} is missing.")
    return Path(path).read_bytes()


def get_map_stylesheet() -> Markup:
    return Markup(read_static_file("css/map.css").decode())


def render_document(view: MapView) -> str:
    """Return a standalone SVG file in the print colours, with its title, styles and typeface embedded."""
    bounds = view.bounds.add_margin(MARGIN)
    bounds = bounds._replace(top=bounds.top - TITLE_HEIGHT)
    font = b64encode(read_static_file(FONT_PATH)).decode()
    font_face = f'@font-face{{font-family:Alegreya;font-weight:700;src:url("data:font/woff2;base64,{font}")}}'
    title_size = format_number(min(16, 2 * bounds.width / max(1, len(view.title))))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="map map-document is-{get_map_kind(view)}" data-theme="light"'
        f' viewBox="{format_box(bounds)}" role="img"><title>{escape(view.title)}</title>'
        f"<desc>{escape(view.description)}</desc><style>{font_face}{escape(str(get_map_stylesheet()))}</style>"
        f"{draw_definitions()}{render_window(replace(view, layer=None))}{draw_markers(view)}"
        f'<text class="map-heading" font-size="{title_size}" {format_position(bounds.centre[0], bounds.top + 24)}>'
        f"{escape(view.title)}</text></svg>"
    )
