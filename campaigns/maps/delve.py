"""Draws a delve from the side: each layer is a stratum with a row of chambers along one winding tunnel."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from campaigns.engine.dungeon.geometry import CELL_SIZE, Bounds
from campaigns.engine.dungeon.state import Point
from campaigns.maps.dungeon import Fragments, draw_excavation, draw_floor, format_outline, move_towards
from campaigns.maps.paths import compute_noise, draw_symbol, draw_text, format_point, format_polyline, wrap_label
from campaigns.maps.scenes import DelveScene, LayerView, LocationView

COLUMN_COUNT = 3
COLUMN_WIDTH, ROW_HEIGHT, HEADER_HEIGHT, SKY_HEIGHT = 78, 58, 22, 30
WIDTH = COLUMN_COUNT * COLUMN_WIDTH
BLEED = 600  # how far strata extend beyond the bounds, so that they fill a wide frame
CHAMBER = ((-3.1, 1.7), (-3.2, -0.2), (-2.2, -1.6), (0, -2.1), (2.2, -1.6), (3.2, -0.2), (3.1, 1.7))
ROLE_ORDER = {"way_in": 0, "way_up": 0, "way_down": 2}


class LayerLayout(NamedTuple):
    top: float
    bottom: float
    chambers: list[tuple[LocationView, Point]]
    tunnel: list[Point]


def lay_out_layers(scene: DelveScene) -> list[LayerLayout]:
    """Rows alternate in direction, so each starts under the end of the one above it."""
    layouts: list[LayerLayout] = []
    top, row_number = 0, 0
    for layer in scene.layers:
        locations = sorted(layer.locations, key=lambda location: ROLE_ORDER.get(location.role, 1))
        row_count = max(1, -(-len(locations) // COLUMN_COUNT))
        slots = []
        for row in range(row_count):
            for column in range(COLUMN_COUNT)[:: -1 if (row_number + row) % 2 else 1]:
                x, y = (column + 0.5) * COLUMN_WIDTH, top + HEADER_HEIGHT + (row + 0.45) * ROW_HEIGHT
                slots.append((x, y + round(5 * compute_noise(x, y))))
        indexes = list(range(len(locations)))
        if locations and locations[-1].role == "way_down":
            indexes[-1] = len(slots) - 1
        bottom = top + HEADER_HEIGHT + row_count * ROW_HEIGHT
        chambers = [(location, slots[index]) for location, index in zip(locations, indexes, strict=True)]
        layouts.append(LayerLayout(top, bottom, chambers, slots))
        top, row_number = bottom, row_number + row_count
    return layouts


def compute_delve_bounds(scene: DelveScene) -> Bounds:
    return Bounds(0, -SKY_HEIGHT, WIDTH, max((layout.bottom for layout in lay_out_layers(scene)), default=0))


def find_party_point(scene: DelveScene) -> Point | None:
    """Return a point in the current chamber, or in the tunnel of the current layer if the party is in none."""
    for layer, layout in zip(scene.layers, lay_out_layers(scene), strict=True):
        if layer.is_current:
            points = ((x - 14, y - 8) for location, (x, y) in layout.chambers if location.is_current)
            (x1, y1), (x2, y2) = layout.tunnel[1:3]
            return next(points, ((x1 + x2) / 2, (y1 + y2) / 2))
    return None


def draw_chamber(location: LocationView, centre: Point) -> Fragments:
    x, y = centre
    path = format_outline((tuple((x / CELL_SIZE + dx, y / CELL_SIZE + dy) for dx, dy in CHAMBER),), "cave")
    attributes = f'data-area="{location.reference}"' + (f' data-location-id="{location.id}"' if location.id else "")
    flags = {"is-unvisited": not location.is_known, "is-current": location.is_current}
    lines = wrap_label(location.name, 17, 2)
    selection = f'<path class="map-selection" d="{path}"/>' if location.is_selected else ""
    return Fragments(
        f'<path d="{path}"/>',
        draw_floor(path, attributes, flags),
        # The floor is repeated above the tunnel, which runs through every chamber.
        f'<path class="map-chamber{" is-unvisited" * (not location.is_known)}" d="{path}"/>'
        + draw_symbol(f"role-{location.role}", x, y - 8),
        selection + draw_text(lines, x, y + 13 - 3.5 * len(lines), "map-name"),
    )


def format_tunnel(points: list[Point]) -> str:
    """Return a curve through `points` that bends once in each direction between two of them."""
    parts = [f"M{format_point(points[0])}"]
    for start, end in pairwise(points):
        (x1, y1), (x2, y2) = move_towards(start, end, 30), move_towards(end, start, 30)
        bend = 16 * compute_noise(*start) + 4
        dx, dy = (bend, 0) if start[0] == end[0] else (0, bend)
        parts.append(f"C{format_point((x1 + dx, y1 + dy))} {format_point((x2 - dx, y2 - dy))} {format_point(end)}")
    return "".join(parts)


def draw_stratum(layer: LayerView, layout: LayerLayout, depth: int) -> str:
    edge = [(x, layout.top + 2.5 * compute_noise(x, layout.top)) for x in range(-BLEED, WIDTH + BLEED + 1, 24)]
    attributes = f' data-layer-id="{layer.id}"' if layer.id else ""
    return (
        f'<path class="map-stratum is-depth-{depth % 3}"{attributes}'
        f' d="{format_polyline(edge)}V{layout.bottom + BLEED}H{-BLEED}z"/>'
    )


@lru_cache(maxsize=32)
def draw_delve(scene: DelveScene) -> str:
    layouts = lay_out_layers(scene)
    if not layouts:
        return ""
    scenery = "".join(
        draw_symbol("pine" if compute_noise(x, 1) > 0 else "tree", x + 4 * compute_noise(x, 2), -2)
        for x in range(-120, WIDTH + 120, 9)
        if compute_noise(x // 40, 3) > -0.2 and abs(x - COLUMN_WIDTH / 2) > 16
    )
    strata, titles = [], []
    for depth, (layer, layout) in enumerate(zip(scene.layers, layouts, strict=True)):
        strata.append(draw_stratum(layer, layout, depth))
        title = wrap_label(" · ".join(filter(None, (layer.name, layer.caption))), 34, 1)
        titles.append(draw_text(title, WIDTH / 2, layout.top + 14, "map-title" + " is-current" * layer.is_current))
    path = format_tunnel([(COLUMN_WIDTH / 2, -2), *(point for layout in layouts for point in layout.tunnel)])
    tunnel = Fragments(f'<path d="{path}"/>', f'<path class="map-corridor" d="{path}"/>', "", "")
    chambers = [draw_chamber(location, centre) for layout in layouts for location, centre in layout.chambers]
    entrance = draw_symbol("cave", COLUMN_WIDTH / 2, -6)
    return f"{scenery}{''.join(strata)}{draw_excavation(chambers, [tunnel])}{entrance}{''.join(titles)}"
