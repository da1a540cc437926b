"""Finding hexes by coordinate. They load in square chunks, so that neighbouring lookups share one cached query."""

from collections.abc import Iterable, Sequence

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Site

CHUNK_SIZE = 16


def _load_chunk(context: GameContext, site_id: str, column_index: int, row_index: int) -> Sequence[Hex]:
    columns = range(column_index * CHUNK_SIZE, (column_index + 1) * CHUNK_SIZE)
    rows = range(row_index * CHUNK_SIZE, (row_index + 1) * CHUNK_SIZE)
    return context.find_including_archived(Hex, site_id=site_id, column=columns, row=rows)


def get_hexes(
    context: GameContext, site_id: str, coordinates: Iterable[HexCoordinate], *, include_archived: bool = False
) -> dict[HexCoordinate, Hex]:
    """Return the hexes that exist at `coordinates`, in coordinate order."""
    requested = set(coordinates)
    hexes = {
        region_hex.coordinate: region_hex
        for chunk in {(column // CHUNK_SIZE, row // CHUNK_SIZE) for column, row in requested}
        for region_hex in _load_chunk(context, site_id, *chunk)
        if (region_hex.column, region_hex.row) in requested and (include_archived or not region_hex.is_archived)
    }
    return dict(sorted(hexes.items()))


def get_adjacent_hexes(context: GameContext, site: Site, coordinate: HexCoordinate) -> dict[HexCoordinate, Hex]:
    return get_hexes(context, site.id, coordinate.get_neighbours(site.is_pointy).values())


def require_current_hex(context: GameContext) -> tuple[Site, Hex]:
    site, area = context.require_position()
    if not isinstance(area, Hex):
        raise RuleViolation("The party is not on a hex map.")
    return site, area


def require_hex(context: GameContext, hex_id: str) -> Hex:
    region_hex = context.get_or_none(Hex, hex_id)
    if not region_hex or region_hex.is_archived:
        raise RuleViolation("There is no such hex.")
    return region_hex
