"""Distance and compass direction between hexes."""

from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.world.wording import spell_count

ROW_SPACING = 0.866  # of adjacent lines of hexes, relative to the distance between centres
OCTANT_SLOPE = 0.414  # tan(22.5°)


def format_bearing(origin: HexCoordinate, target: HexCoordinate, is_pointy: bool = False) -> str:
    """Return a phrase such as "three hexes to the north-east"."""
    # A pointy grid is a flat grid with its axes exchanged.
    (line, offset), (target_line, target_offset) = (point[::-1] if is_pointy else point for point in (origin, target))
    line_delta = target_line - line
    offset_delta = target_offset - offset + (line % 2 - target_line % 2) / 2
    distance = abs(line_delta) + max(0, round(abs(offset_delta) - abs(line_delta) / 2))
    east, south = (offset_delta, line_delta * ROW_SPACING) if is_pointy else (line_delta * ROW_SPACING, offset_delta)
    points = []
    if abs(south) > abs(east) * OCTANT_SLOPE:
        points.append("south" if south > 0 else "north")
    if abs(east) > abs(south) * OCTANT_SLOPE:
        points.append("east" if east > 0 else "west")
    return f"{spell_count(distance, 'hex', 'hexes')} to the {'-'.join(points)}"
