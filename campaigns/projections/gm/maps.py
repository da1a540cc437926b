"""The GM's maps, which hold everything in a site and mark what the players do not know yet."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, Literal
from urllib.parse import urlencode

from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dice import Dice
from campaigns.engine.dungeon.state import Exit, Level, Point, Room
from campaigns.engine.entries import StoredEntry
from campaigns.engine.exploration.visits import get_visited_area_ids
from campaigns.engine.formatting import format_count
from campaigns.engine.hexcrawl.mapping import get_position
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.images.lookup import find_map_image, get_anchors
from campaigns.engine.knowledge import SiteKnowledge
from campaigns.engine.party.state import Party
from campaigns.engine.rows import Row
from campaigns.engine.ruleset.schema import Ruleset
from campaigns.engine.state import Site
from campaigns.engine.unit_of_work import Filters, merge_rows
from campaigns.engine.world.changes import get_proposals
from campaigns.maps import assembly
from campaigns.maps.dungeon import compute_room_centre
from campaigns.maps.hex_geometry import compute_hex_centre, compute_region_bounds
from campaigns.maps.scenes import (
    DelveScene,
    ExitView,
    HexView,
    LayerView,
    LocationView,
    MapView,
    Markers,
    RegionScene,
    RoomView,
    WindowRequest,
)
from campaigns.projections.gm.pictures import add_gm_picture


def build_gm_map(
    context: GameContext,
    site_id: str | None = None,
    *,
    level_index: int | None = None,
    window: WindowRequest = "focus",
    selected_area_id: str | None = None,
    route: Sequence[str] = (),
    pointer: Point | None = None,
) -> MapView | None:
    """Return the map of a site, by default the party's. `route` is area ids, and is drawn as the trail."""
    site = context.get_or_none(Site, site_id or context.party.site_id)
    if site is None:
        return None
    if site.kind == "dungeon":
        return _build_dungeon(context, site, level_index, window, selected_area_id, route, pointer)
    if site.kind == "region":
        return _build_region(context, site, window, selected_area_id, route, pointer)
    return _build_delve(context, site, window, selected_area_id, pointer)


def _format_query(**parameters: object) -> str:
    return urlencode({name: value for name, value in parameters.items() if value is not None})


def _get_proposal_area_ids(context: GameContext, site: Site) -> list[str]:
    return sorted({proposal.area_id for proposal in get_proposals(context, site) if proposal.area_id})


def _get_level_name(level: Level) -> str:
    return level.name or f"Level {level.index + 1}"


def _build_dungeon(
    context: GameContext,
    site: Site,
    level_index: int | None,
    window: WindowRequest,
    selected_id: str | None,
    route: Sequence[str],
    pointer: Point | None,
) -> MapView:
    knowledge = context.get_knowledge(site.id)
    levels = {level.id: level for level in sorted(context.find(Level, site_id=site.id), key=lambda level: level.index)}
    rooms = {room.id: room for room in context.find(Room, site_id=site.id) if room.outline and room.level_id in levels}
    current_id = None if route else context.party.area_id
    candidates = [
        *(level for level in levels.values() if level.index == level_index),
        *(levels[rooms[room_id].level_id] for room_id in (selected_id, *route[-1:], current_id) if room_id in rooms),
        *levels.values(),
    ]
    level = candidates[0] if candidates else Level(site_id=site.id)
    known_ids = knowledge.get_all("visited").keys() | knowledge.get_all("peeked").keys()
    room_views = [
        RoomView(
            outline=room.outline,
            shape=room.shape,
            decorations=room.decorations,
            reference=room.id,
            name=room.name,
            is_passage=room.is_passage,
            is_safe=room.is_safe,
            # Until play begins, dimming every room would only dull the map.
            is_visited=not known_ids or room.id in known_ids,
            is_current=room.id == current_id,
            is_selected=room.id == selected_id,
            is_entrance=room.is_entrance,
            key=room.key,
            id=room.id,
        )
        for room in rooms.values()
        if room.level_id == level.id
    ]
    image = find_map_image(context, site.id, level.id)
    anchors = get_anchors(context, image) if image else {}
    exit_views = []
    for exit_ in context.find(Exit, site_id=site.id):
        room, other_room = rooms.get(exit_.from_room_id), rooms.get(exit_.to_room_id or "")
        if not exit_.route or not room or (exit_.to_room_id and not other_room):
            continue
        if room.level_id != level.id:
            if not other_room or other_room.level_id != level.id:
                continue
            room, other_room = other_room, room
        other_level = levels[(other_room or room).level_id]
        form, points = assembly.get_exit_geometry(exit_, room, other_room, other_level.index - level.index, True)
        exit_views.append(
            ExitView(
                form=form,
                route=points,
                kind=exit_.kind,
                is_secret=exit_.is_secret,
                is_hidden=not exit_.is_usable,
                is_visited=not known_ids or (room.id in known_ids and (other_room or room).id in known_ids),
                is_traced=form not in ("up", "down") and (room.id in anchors or (other_room or room).id in anchors),
                label="" if other_level is level else _get_level_name(other_level),
                id=exit_.id,
            )
        )
    title = f"{site.name}: {_get_level_name(level)}" if len(levels) > 1 else site.name
    position = f" The party is in {context.location_name}." if current_id in rooms else ""
    trail_rooms = (rooms[room_id] for room_id in route if room_id in rooms and rooms[room_id].level_id == level.id)
    view = assembly.assemble_dungeon(
        room_views,
        exit_views,
        window,
        [compute_room_centre(room.outline) for room in trail_rooms],
        pointer,
        title=title,
        description=f"Map of {title}, with {format_count(len(room_views), 'room')}.{position}",
        query=_format_query(site=site.id, level=level.index, area=selected_id),
        levels=tuple((other.index, _get_level_name(other)) for other in levels.values()),
        level_index=level.index,
    )
    proposal_ids = _get_proposal_area_ids(context, site)
    proposals = tuple(compute_room_centre(room.outline) for room in room_views if room.id in proposal_ids)
    return add_gm_picture(context, replace(view, markers=replace(view.markers, proposals=proposals)), image)


def _build_region(
    context: GameContext,
    site: Site,
    window: WindowRequest,
    selected_id: str | None,
    route: Sequence[str],
    pointer: Point | None,
) -> MapView:
    def find_centre(hex_id: str | None) -> Point | None:
        hex_ = context.get_or_none(Hex, hex_id)
        return compute_hex_centre(hex_.coordinate, site.is_pointy) if hex_ and hex_.site_id == site.id else None

    party, ruleset = context.party, context.ruleset
    is_party_here = party.site_id == site.id and not route
    position = get_position(context, site.id) if is_party_here else None
    route_points = assembly.locate_hexes(context, site, route)
    markers = Markers(
        party=find_centre(party.area_id) if is_party_here else None,
        believed=find_centre(party.believed_hex_id)
        if is_party_here and party.believed_hex_id != party.area_id
        else None,
        selection=find_centre(selected_id),
        proposals=tuple(filter(None, map(find_centre, _get_proposal_area_ids(context, site)))),
        pointer=pointer,
        trail=tuple(
            [compute_hex_centre(coordinate, site.is_pointy) for coordinate, _ in position.trail]
            if position
            else route_points
        ),
    )
    focus = markers.selection or markers.party
    box = assembly.choose_region_window(window, focus, route_points)
    hexes = assembly.load_hexes(context, site, box)
    terrains, seen_ids = assembly.get_terrain_views(ruleset), context.get_knowledge(site.id).get_all("terrain")
    visited_ids = get_visited_area_ids(context, site.id) | set(party.drift.true_area_ids if party.drift else ())

    def get_visibility(hex_: Hex) -> Literal["visited", "seen", "unknown"]:
        return "visited" if hex_.id in visited_ids or not seen_ids else "seen" if hex_.id in seen_ids else "unknown"

    hex_views = tuple(
        HexView(
            coordinate=hex_.coordinate,
            terrain=terrains.get(hex_.terrain, assembly.UNKNOWN_TERRAIN),
            visibility=get_visibility(hex_),
            name=hex_.name,
            landmark=hex_.landmark,
            rivers=hex_.rivers,
            roads=hex_.roads,
            is_impassable=bool(hex_.impassable_override),
            is_safe=hex_.is_safe,
            has_shelter=hex_.protects_rest,
            has_entrance=bool(hex_.entrance_site_id or hex_.improvised_site_id),
        )
        for hex_ in hexes
    )
    coordinates = [hex_.coordinate for hex_ in hex_views]
    bounds = box or (compute_region_bounds(coordinates, site.is_pointy) if coordinates else assembly.EMPTY_BOUNDS)
    view = MapView(
        scene=RegionScene(site.is_pointy, hex_views, has_numbers=True),
        markers=markers,
        title=site.name,
        description=f"Hex map of {site.name}."
        + (f" The party is in {context.location_name}." if markers.party else ""),
        bounds=bounds,
        focus=focus or bounds.centre,
        window=box,
        is_overview=window == "whole",
        query=_format_query(site=site.id),
    )
    image = find_map_image(context, site.id, None)
    return add_gm_picture(context, view, image if image and image.is_aligned else None)


def _build_delve(
    context: GameContext, site: Site, window: WindowRequest, selected_id: str | None, pointer: Point | None
) -> MapView:
    party, locations = context.party, context.find(DelveLocation, site_id=site.id)
    has_begun = any(location.is_known for location in locations)
    layers = tuple(
        LayerView(
            name=layer.name,
            caption=f"Danger {layer.danger}",
            locations=tuple(
                LocationView(
                    reference=location.id,
                    name=location.name,
                    role=location.role,
                    is_known=location.is_known or not has_begun,
                    is_current=location.id == party.area_id,
                    is_selected=location.id == selected_id,
                    id=location.id,
                )
                for location in locations
                if location.layer_id == layer.id
            ),
            is_current=party.site_id == site.id and layer.id == party.layer_id,
            id=layer.id,
        )
        for layer in context.find(DelveLayer, site_id=site.id)
    )
    position = f" The party is in {context.location_name}." if party.site_id == site.id else ""
    return assembly.assemble_delve(
        DelveScene(layers),
        window,
        pointer,
        title=site.name,
        description=f"Side view of {site.name}, with {format_count(len(layers), 'layer')}.{position}",
        query=_format_query(site=site.id, area=selected_id),
    )


class UnsavedRows:
    """A campaign that consists of rows in memory, of which the players know nothing."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows: dict[str, Any] = {row.id: row for row in (*rows, Party(is_in_play=True))}

    def find_rows[RowType: Row](self, row_type: type[RowType], filters: Filters) -> Sequence[RowType]:
        return merge_rows([], [row for row in self.rows.values() if isinstance(row, row_type)], filters)

    def get_row[RowType: Row](self, row_type: type[RowType], row_id: str) -> RowType | None:
        return self.rows.get(row_id)

    def get_knowledge(self, site_id: str) -> SiteKnowledge:
        return SiteKnowledge()

    def get_recent_entries(self) -> Sequence[StoredEntry]:
        return ()

    def get_party_entries(self, party_id: str, after_number: int) -> Sequence[StoredEntry]:
        return ()

    def get_area_answers(self, area_id: str, *, is_public: bool) -> Sequence[StoredEntry]:
        return ()


def create_unsaved_context(rows: Iterable[Row], ruleset: Ruleset) -> GameContext:
    return GameContext(ruleset, UnsavedRows(rows), Dice(Random()))


def build_preview_map(rows: Sequence[Row], ruleset: Ruleset) -> MapView | None:
    """Return the whole map of the first site in `rows`, which need not be stored."""
    site = next((row for row in rows if isinstance(row, Site)), None)
    return build_gm_map(create_unsaved_context(rows, ruleset), site.id, window="whole") if site else None
