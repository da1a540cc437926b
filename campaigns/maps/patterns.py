"""Generates the repeating patterns that every map refers to: rock hatching, floors, terrain and the hex grid."""

import math
from itertools import product

from campaigns.engine.dungeon.state import Point
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.maps.hex_geometry import compute_hex_centre, compute_hex_corners, get_spacing
from campaigns.maps.paths import compute_noise, draw_symbol, format_point, format_polyline

HATCH_SPACING, HATCH_CLUSTER_COUNT, HATCH_LINE_GAP = 6.5, 8, 1.55
FLOOR_TILE_SIZE = 110

# By terrain icon, two arrangements of "symbol x y" within one hex, listed from back to front.
TERRAIN_ARRANGEMENTS = {
    "forest": (
        "tree -5 -3; tree 4 -4; tree -10 5; pine 10 4; tree 0 5; tree -5 12; tree 5 12",
        "pine -4 -3; pine 5 -2; pine -10 5; tree 9 6; pine -1 6; pine -6 13; tree 4 13",
    ),
    "mountains": ("crag 5 2; peak -2 9", "crag -6 3; peak 2 7; crag -2 13"),
    "hills": ("hill -3 -3; hill 6 4; hill -4 10", "hill 2 -4; hill -6 4; hill 3 11"),
    "marsh": ("reeds -5 -4; reeds 7 3; reeds -4 11", "reeds 3 -5; reeds -7 4; reeds 4 11"),
    "plains": ("grass -6 -4; grass 8 2; grass -2 10", "grass 3 -6; grass -8 5; grass 6 9"),
    "farmland": ("field -4 -4; furrows 4 6", "furrows 3 -5; field -3 6"),
    "desert": ("dune -3 -4; dune 3 7", "dune 3 -5; dune -4 6"),
    "water": ("wave -4 -5; wave 4 5", "wave 3 -3; wave -4 7"),
    "snow": ("drift -3 8; flake 5 -5; flake -7 -3", "drift 2 -2; flake -5 7; flake 6 9"),
    "wastes": ("snag -5 2; cracks 4 7", "cracks -3 -4; snag 5 10"),
}


def draw_pattern(name: str, width: float, height: float, content: str, origin: Point = (0, 0)) -> str:
    return (
        f'<pattern id="map-{name}" patternUnits="userSpaceOnUse" x="{origin[0]}" y="{origin[1]}"'
        f' width="{width}" height="{height}">{content}</pattern>'
    )


def compute_cluster_centre(column: int, row: int) -> Point:
    x, y = column % HATCH_CLUSTER_COUNT, row % HATCH_CLUSTER_COUNT
    return (
        (column + row % 2 / 2 + 0.25 * compute_noise(x, y)) * HATCH_SPACING,
        (row + 0.25 * compute_noise(x, y, 1)) * HATCH_SPACING,
    )


def format_hatch_cluster(column: int, row: int) -> str:
    """Return parallel strokes that fill the Voronoi cell of one cluster."""
    x, y = compute_cluster_centre(column, row)
    # Adjacent clusters differ by about 60 degrees, so that their strokes never line up.
    angle = (column - row // 2 - row) % 3 * math.pi / 3 + 0.45 * compute_noise(column, row, 2)
    dx, dy = math.cos(angle), math.sin(angle)
    neighbours = [compute_cluster_centre(column + i, row + j) for i, j in product((-1, 0, 1), repeat=2) if i or j]
    parts = []
    for line_index in range(-2, 3):
        offset_x, offset_y = -dy * line_index * HATCH_LINE_GAP, dx * line_index * HATCH_LINE_GAP
        low, high = -HATCH_SPACING, HATCH_SPACING
        for other_x, other_y in neighbours:
            normal_x, normal_y = other_x - x, other_y - y
            slack = (normal_x**2 + normal_y**2) / 2 - offset_x * normal_x - offset_y * normal_y
            slope = dx * normal_x + dy * normal_y or 1e-9
            low, high = (low, min(high, slack / slope)) if slope > 0 else (max(low, slack / slope), high)
        if high - low > 1.5:
            start = (x + offset_x + dx * low, y + offset_y + dy * low)
            parts.append(f"M{format_point(start)}l{format_point((dx * (high - low), dy * (high - low)))}")
    return "".join(parts)


def draw_hatch_patterns() -> str:
    size = HATCH_SPACING * HATCH_CLUSTER_COUNT
    strokes = "".join(format_hatch_cluster(*cluster) for cluster in product(range(HATCH_CLUSTER_COUNT), repeat=2))
    # Clusters on an edge of the tile continue on the opposite edge.
    copies = "".join(draw_symbol("strokes", x * size, y * size) for x, y in product((-1, 0, 1), (0, 1)))
    return f'<path id="map-strokes" class="map-hatch" d="{strokes}"/>' + draw_pattern("hatch", size, size, copies)


def draw_floor_patterns() -> str:
    """The grid is drawn one unit early, because floors are offset by one unit to uncover their shadow."""
    size, half, reach = FLOOR_TILE_SIZE, FLOOR_TILE_SIZE / 2, FLOOR_TILE_SIZE / 2 - 5
    grid = "".join(f"M{offset} 0v{size}M0 {offset}h{size}" for offset in range(9, size, 10))
    debris = "".join(
        draw_symbol(name, half + reach * compute_noise(index, 7), half + reach * compute_noise(index, 7, 1), index * 67)
        for index, name in enumerate(("pebble", "grit", "grit", "crack", "grit", "pebble") * 3)
    )
    marks = f'<g id="map-floor-marks"><path class="map-grid" d="{grid}"/>{debris}</g>'
    return marks + "".join(
        draw_pattern(name, size, size, f'<path class="map-{name}-fill" d="M0 0h{size}v{size}H0z"/>{content}')
        for name in ("floor", "dim-floor")
        for content in [draw_symbol("floor-marks", 0, 0)]
    )


def draw_terrain_patterns() -> str:
    """Each tile is four hexes by two, and mixes both arrangements with their mirror images."""
    parts = []
    for icon, arrangements in TERRAIN_ARRANGEMENTS.items():
        for index, arrangement in enumerate(arrangements):
            items = (item.split() for item in arrangement.split(";"))
            symbols = "".join(draw_symbol(name, int(x), int(y)) for name, x, y in items)
            parts.append(f'<g id="map-{icon}-{index}">{symbols}</g>')
        for orientation, is_pointy in (("flat", False), ("pointy", True)):
            width, height = get_spacing(is_pointy)
            # The shifted hexes cross an edge of the tile, so they are repeated at index -1.
            copies = []
            for across, along in product(range(4), range(-1, 2)):
                if along < 0 and across % 2:
                    continue
                coordinate = HexCoordinate(along, across) if is_pointy else HexCoordinate(across, along)
                x, y = compute_hex_centre(coordinate, is_pointy)
                variant = (0, 1, 3, 2, 2, 3, 0, 1)[across + along % 2 * 4]
                # Lit sides of peaks and hills must all face the same way.
                scale = "scale(-1 1)" if variant > 1 and icon not in ("mountains", "hills") else ""
                transform = f"translate({x + width // 2} {y + height // 2}){scale}"
                copies.append(f'<use href="#map-{icon}-{variant % 2}" transform="{transform}"/>')
            size = (2 * width, 4 * height) if is_pointy else (4 * width, 2 * height)
            parts.append(draw_pattern(f"{icon}-{orientation}", *size, "".join(copies), (-width // 2, -height // 2)))
    return "".join(parts)


def draw_grid_patterns() -> str:
    parts = []
    for orientation, is_pointy in (("flat", False), ("pointy", True)):
        centres = (compute_hex_centre(HexCoordinate(*cell), is_pointy) for cell in product(range(-1, 3), repeat=2))
        path = "".join(format_polyline(compute_hex_corners(centre, is_pointy)[:4]) for centre in centres)
        width, height = get_spacing(is_pointy)
        size = (width, 2 * height) if is_pointy else (2 * width, height)
        parts.append(draw_pattern(f"grid-{orientation}", *size, f'<path class="map-hex-grid" d="{path}"/>'))
    return "".join(parts)


def draw_patterns() -> str:
    return draw_hatch_patterns() + draw_floor_patterns() + draw_terrain_patterns() + draw_grid_patterns()
