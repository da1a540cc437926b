"""Editing a region's map: terrain, rivers and roads."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from campaigns.engine.context import GameContext
from campaigns.engine.events.base import KnowledgeChanged
from campaigns.engine.hexcrawl.grid import HexCoordinate
from campaigns.engine.hexcrawl.lookup import get_adjacent_hexes, get_hexes
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.knowledge import Attribute, Fact
from campaigns.engine.state import Site
from campaigns.services.prep.archiving import archive_rows
from campaigns.services.prep.edits import update_prep_fields

PathField = Literal["rivers", "roads"]
PATH_FIELDS: tuple[PathField, ...] = ("rivers", "roads")


def set_terrain(context: GameContext, region_hex: Hex, terrain: str) -> Hex:
    """A new terrain decides again whether the hex is impassable."""
    if terrain == region_hex.terrain:
        return region_hex
    return update_prep_fields(context, region_hex, {"terrain": terrain, "impassable_override": None})


def paint_terrain(context: GameContext, site: Site, coordinates: Sequence[HexCoordinate], terrain: str) -> list[Hex]:
    """Create the hexes that are missing. An erased hex returns with its text."""
    hexes = get_hexes(context, site.id, coordinates, include_archived=True)
    return [
        context.update(set_terrain(context, hexes[coordinate], terrain), is_archived=False)
        if coordinate in hexes
        else context.add(Hex(site_id=site.id, column=coordinate.column, row=coordinate.row, terrain=terrain))
        for coordinate in dict.fromkeys(coordinates)
    ]


def erase_hexes(context: GameContext, site: Site, coordinates: Sequence[HexCoordinate]) -> None:
    archive_rows(context, *get_hexes(context, site.id, coordinates).values())


def set_path_segment(
    context: GameContext, site: Site, ends: tuple[Hex, Hex], field_name: PathField, *, is_present: bool
) -> None:
    """Add or remove a river or road between two hexes. Nothing changes unless they are adjacent."""
    for region_hex, other in (ends, ends[::-1]):
        neighbours = region_hex.coordinate.get_neighbours(site.is_pointy)
        directions = getattr(context.get(Hex, region_hex.id), field_name)
        new_directions = tuple(
            direction
            for direction, coordinate in neighbours.items()
            if (is_present if coordinate == other.coordinate else direction in directions)
        )
        update_prep_fields(context, region_hex, {field_name: new_directions})


def remove_detours(coordinates: Sequence[HexCoordinate], is_pointy: bool) -> list[HexCoordinate]:
    """Drop each hex whose predecessor and successor are adjacent, as when a stroke clips its corner."""
    path: list[HexCoordinate] = []
    for coordinate in coordinates:
        if len(path) > 1 and coordinate in path[-2].get_neighbours(is_pointy).values():
            path.pop()
        path.append(coordinate)
    return path


def draw_path(context: GameContext, site: Site, coordinates: Sequence[HexCoordinate], field_name: PathField) -> None:
    hexes = get_hexes(context, site.id, coordinates)
    for start, end in pairwise(remove_detours(coordinates, site.is_pointy)):
        if start in hexes and end in hexes:
            set_path_segment(context, site, (hexes[start], hexes[end]), field_name, is_present=True)


def erase_paths(context: GameContext, site: Site, coordinates: Sequence[HexCoordinate]) -> None:
    for coordinate, region_hex in get_hexes(context, site.id, coordinates).items():
        update_prep_fields(context, region_hex, {"rivers": (), "roads": ()})
        for neighbour in get_adjacent_hexes(context, site, coordinate).values():
            for field_name in PATH_FIELDS:
                set_path_segment(context, site, (region_hex, neighbour), field_name, is_present=False)


def retract_knowledge(context: GameContext, region_hex: Hex, attribute: Attribute) -> None:
    """Remove from the players' map a feature that prep no longer has."""
    if context.get_knowledge(region_hex.site_id).has(attribute, region_hex.id):
        context.log_public_event(KnowledgeChanged(facts=(Fact(region_hex.site_id, region_hex.id, attribute, None),)))


def set_shelter(context: GameContext, region_hex: Hex, *, has_shelter: bool) -> None:
    # A shelter that the party made is play state, and outlasts the prepared one.
    if not update_prep_fields(context, region_hex, {"has_shelter": has_shelter}).protects_rest:
        retract_knowledge(context, region_hex, "shelter")


def set_entrance(context: GameContext, region_hex: Hex, site_id: str | None, room_id: str | None) -> None:
    """Set where the hex leads. This also replaces an entrance that was improvised in play."""
    values = {"entrance_site_id": site_id, "entrance_room_id": room_id, "improvised_site_id": None}
    update_prep_fields(context, region_hex, values)
    if site_id is None:
        retract_knowledge(context, region_hex, "entrance")
