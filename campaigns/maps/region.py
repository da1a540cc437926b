"""Draws a region as one contour for each terrain, filled with a colour wash and a pattern of symbols."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from markupsafe import escape

from campaigns.engine.dungeon.state import Point
from campaigns.maps.hex_geometry import compute_hex_centre, compute_hex_corners, compute_region_bounds
from campaigns.maps.paths import (
    Edge,
    compute_noise,
    create_element_id,
    draw_symbol,
    draw_text,
    find_boundary_edges,
    format_point,
    format_polyline,
    format_smooth_loop,
    trace_loops,
    wrap_label,
)
from campaigns.maps.scenes import HexView, RegionScene, TerrainView

MAX_NUMBERED_HEX_COUNT = 700  # with more in view, the numbers are too small to read
MAX_CACHED_HEX_COUNT = 300
GRID_MARGIN = 1200


@lru_cache(maxsize=8192)
def displace_corner(corner: Point) -> Point:
    x, y = corner
    return x + round(2.4 * compute_noise(x, y)), y + round(2.4 * compute_noise(x, y, 1))


def find_contour_edges(centres: Iterable[Point], is_pointy: bool) -> dict[Edge, None]:
    return find_boundary_edges(compute_hex_corners(centre, is_pointy) for centre in centres)


def format_contour(edges: Iterable[Edge]) -> str:
    return "".join(format_smooth_loop([displace_corner(corner) for corner in loop]) for loop in trace_loops(edges))


def format_coast(water_edges: dict[Edge, None], outer_edges: dict[Edge, None]) -> str:
    """Return the part of the water's contour that has land beyond it, as opposed to the edge of the known map."""
    parts = []
    for loop in trace_loops(water_edges):
        is_drawing = False
        for previous, corner, following in zip((loop[-1], *loop), loop, (*loop[1:], loop[0]), strict=False):
            if (previous, corner) in outer_edges and (corner, following) in outer_edges:
                is_drawing = False
                continue
            (x1, y1), (x2, y2), (x3, y3) = map(displace_corner, (previous, corner, following))
            parts.append("" if is_drawing else f"M{round((x1 + x2) / 2)} {round((y1 + y2) / 2)}")
            parts.append(f"Q{x2} {y2} {round((x2 + x3) / 2)} {round((y2 + y3) / 2)}")
            is_drawing = True
    return "".join(parts)


def format_branches(hex_: HexView, directions: tuple[str, ...], is_pointy: bool, channel: int) -> str:
    """Return a river or road from the sides of `hex_` in `directions`. Two sides are joined by one curve."""
    x, y = compute_hex_centre(hex_.coordinate, is_pointy)
    neighbours = hex_.coordinate.get_neighbours(is_pointy)
    others = [
        compute_hex_centre(neighbours[direction], is_pointy) for direction in directions if direction in neighbours
    ]
    junction = (x + 5 * compute_noise(x, y, channel), y + 5 * compute_noise(x, y, channel + 1))
    # Each branch meets its side at a right angle, so it continues smoothly into the next hex.
    sides = [format_point(((x + other_x) / 2, (y + other_y) / 2)) for other_x, other_y in others]
    controls = [format_point((x + (other_x - x) * 0.3, y + (other_y - y) * 0.3)) for other_x, other_y in others]
    if len(others) != 2:
        return "".join(
            f"M{side}Q{control} {format_point(junction)}" for side, control in zip(sides, controls, strict=True)
        )
    (x1, y1), (x2, y2) = others
    before, after = ((junction[0] + sign * (x2 - x1) / 12, junction[1] + sign * (y2 - y1) / 12) for sign in (-1, 1))
    return (
        f"M{sides[0]}C{controls[0]} {format_point(before)} {format_point(junction)}"
        f"C{format_point(after)} {controls[1]} {sides[1]}"
    )


def format_hex(centre: Point, is_pointy: bool) -> str:
    return format_polyline(compute_hex_corners(centre, is_pointy)) + "z"


def draw_features(hex_: HexView, x: int, y: int) -> str:
    badges = [
        ("safe" if hex_.is_safe else "shelter", hex_.is_safe or hex_.has_shelter, -12, -6),
        ("entrance", hex_.has_entrance, 12, -6),
        ("impassable", hex_.is_impassable, 0, 0),
    ]
    landmark = draw_symbol(hex_.landmark, x, y) if hex_.landmark else ""
    return landmark + "".join(draw_symbol(name, x + dx, y + dy) for name, is_drawn, dx, dy in badges if is_drawn)


def draw_names(hexes: Iterable[tuple[HexView, Point]]) -> str:
    names = "".join(
        draw_text(wrap_label(hex_.name, 13, 2), x, y + 14, "map-place", 5.5) for hex_, (x, y) in hexes if hex_.name
    )
    return f'<g class="map-labels">{names}</g>'


def draw_terrain(centres_by_terrain: dict[TerrainView, list[Point]], cleared: list[Point], is_pointy: bool) -> str:
    """Return the land and water. No symbols are drawn in the hexes at `cleared`."""
    orientation = "pointy" if is_pointy else "flat"
    outer_edges = find_contour_edges((centre for group in centres_by_terrain.values() for centre in group), is_pointy)
    parts = [f'<path class="map-land" d="{format_contour(outer_edges)}"/>']
    symbols = []
    cleared_centres = set(cleared)
    for terrain, centres in centres_by_terrain.items():
        edges = find_contour_edges(centres, is_pointy)
        path = format_contour(edges)
        path_id = create_element_id(path)
        # The fallback applies to the blank terrain icon, which has no pattern.
        pattern = f'fill="url(#map-{escape(terrain.icon)}-{orientation}) none"'
        parts.append(f'<g class="map-wash" fill="{escape(terrain.colour)}"><path id="{path_id}" d="{path}"/></g>')
        if cleared_centres.isdisjoint(centres):
            symbols.append(f'<use href="#{path_id}" {pattern}/>')
        else:
            remaining = (centre for centre in centres if centre not in cleared_centres)
            symbols.append(f'<path {pattern} d="{format_contour(find_contour_edges(remaining, is_pointy))}"/>')
        if terrain.icon == "water":
            coast = format_coast(edges, outer_edges)
            symbols.append(f'<path class="map-shallows" d="{coast}"/><path class="map-coast" d="{coast}"/>')
    return "".join(parts + symbols)


def draw_scene(scene: RegionScene) -> str:
    if not scene.hexes:
        return ""
    is_pointy = scene.is_pointy
    hexes = [(hex_, compute_hex_centre(hex_.coordinate, is_pointy)) for hex_ in scene.hexes]
    centres_by_terrain: defaultdict[TerrainView, list[Point]] = defaultdict(list)
    for hex_, centre in hexes:
        centres_by_terrain[hex_.terrain].append(centre)
    parts = [draw_terrain(centres_by_terrain, [centre for hex_, centre in hexes if hex_.landmark], is_pointy)]
    river_hexes = (hex_ for hex_ in scene.hexes if hex_.rivers and hex_.terrain.icon != "water")
    if rivers := "".join(format_branches(hex_, hex_.rivers, is_pointy, 2) for hex_ in river_hexes):
        parts.append(f'<path class="map-river-bank" d="{rivers}"/><path class="map-river" d="{rivers}"/>')
    if roads := "".join(format_branches(hex_, hex_.roads, is_pointy, 4) for hex_ in scene.hexes if hex_.roads):
        parts.append(f'<path class="map-road-verge" d="{roads}"/><path class="map-road" d="{roads}"/>')
    for visibility in ("seen", "unknown"):
        if centres := [centre for hex_, centre in hexes if hex_.visibility == visibility]:
            path = format_contour(find_contour_edges(centres, is_pointy))
            parts.append(f'<path class="map-veil is-{visibility}" d="{path}"/>')
    grid = compute_region_bounds((hex_.coordinate for hex_ in scene.hexes), is_pointy).add_margin(GRID_MARGIN)
    parts.append(
        f'<path fill="url(#map-grid-{"pointy" if is_pointy else "flat"})"'
        f' d="M{grid.left} {grid.top}H{grid.right}V{grid.bottom}H{grid.left}z"/>'
    )
    if scene.has_numbers and len(hexes) <= MAX_NUMBERED_HEX_COUNT:
        numbers = "".join(f'<text x="{x}" y="{y - 12}">{hex_.coordinate.label}</text>' for hex_, (x, y) in hexes)
        parts.append(f'<g class="map-numbers">{numbers}</g>')
    parts += [
        draw_features(hex_, *centre)
        for hex_, centre in hexes
        if hex_.landmark or hex_.is_safe or hex_.has_shelter or hex_.has_entrance or hex_.is_impassable
    ]
    return "".join(parts) + draw_names(hexes)


draw_cached_scene = lru_cache(maxsize=64)(draw_scene)


def draw_region(scene: RegionScene) -> str:
    # Most actions leave the window of a push unchanged. Panned windows are large and seldom repeat.
    return (draw_cached_scene if len(scene.hexes) <= MAX_CACHED_HEX_COUNT else draw_scene)(scene)
