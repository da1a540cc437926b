"""The players' maps, built from what they know plus the stored geometry of the areas that they know.

Everything is ordered by position, because the order of rows and of knowledge can depend on secrets.
"""

from collections.abc import Sequence
from itertools import takewhile
from typing import cast
from zlib import crc32

from msgspec.structs import replace

from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer, DelveLocation, LocationRole
from campaigns.engine.dungeon.state import Exit, Level, Point, Room
from campaigns.engine.formatting import format_count, format_list
from campaigns.engine.hexcrawl.lookup import get_hexes
from campaigns.engine.hexcrawl.mapping import get_position
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.images.lookup import find_map_image, get_anchors
from campaigns.engine.state import Site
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
from campaigns.projections.player.names import get_player_area_name, get_player_site_name
from campaigns.projections.player.pictures import add_level_pictures, add_region_pictures


def build_player_map(
    context: GameContext,
    site_id: str | None = None,
    *,
    level_index: int | None = None,
    window: WindowRequest = "focus",
    route: Sequence[str] = (),
    pointer: Point | None = None,
    has_party: bool = True,
) -> MapView | None:
    """Return the map of a site, by default the party's, or None if the players know no part of it.

    `level_index` counts known levels only. `route` is area ids, and is drawn as the trail. Do not call this
    while the screen is blanked: knowledge is frozen then, but the geometry and exits of known rooms are not.
    """
    site = context.get_or_none(Site, site_id or context.party.site_id)
    if site is None:
        return None
    is_party_here = has_party and not route and context.party.site_id == site.id
    if site.kind == "dungeon":
        return _build_dungeon(context, site, level_index, window, route, pointer, is_party_here)
    if site.kind == "region":
        return _build_region(context, site, window, route, pointer, is_party_here)
    return _build_delve(context, site, window, pointer, is_party_here)


def get_area_references(context: GameContext, site_id: str) -> dict[str, str]:
    """Return, by area id, the public reference of each area on the players' maps of a site."""
    site, knowledge = context.get(Site, site_id), context.get_knowledge(site_id)
    if site.kind == "dungeon":
        levels = _get_known_levels(context, site)
        return {room.id: _format_room_reference(room, index) for index, rooms in enumerate(levels) for room in rooms}
    if site.kind == "region":
        hexes = assembly.load_hexes(context, site, None)
        return {hex_.id: f"{hex_.column}_{hex_.row}" for hex_ in hexes if knowledge.has("terrain", hex_.id)}
    return {
        location.id: f"{layer_index}_{index}"
        for layer_index, (_, locations) in enumerate(_get_known_layers(context, site))
        for index, location in enumerate(locations)
    }


def find_area_id(context: GameContext, site_id: str, reference: str) -> str | None:
    references = get_area_references(context, site_id)
    return next((area_id for area_id, candidate in references.items() if candidate == reference), None)


def _format_query(title: str, level_index: int = 0) -> str:
    # The checksum tells the browser when the party has moved to another site.
    return f"level={level_index}&map={crc32(title.encode()):x}"


def _get_known_levels(context: GameContext, site: Site) -> list[list[Room]]:
    """Return the known rooms of each level that has any, from the top."""
    knowledge = context.get_knowledge(site.id)
    known_ids = knowledge.get_all("visited").keys() | knowledge.get_all("peeked").keys()
    rooms = [room for room in context.find(Room, site_id=site.id) if room.id in known_ids and room.outline]
    rooms.sort(key=lambda room: room.outline)
    levels = sorted(context.find(Level, site_id=site.id), key=lambda level: level.index)
    return [group for level in levels if (group := [room for room in rooms if room.level_id == level.id])]


def _format_room_reference(room: Room, level_index: int) -> str:
    x, y = compute_room_centre(room.outline)
    return f"{level_index}_{round(x)}_{round(y)}"


def _build_dungeon(
    context: GameContext,
    site: Site,
    level_index: int | None,
    window: WindowRequest,
    route: Sequence[str],
    pointer: Point | None,
    is_party_here: bool,
) -> MapView | None:
    knowledge, levels = context.get_knowledge(site.id), _get_known_levels(context, site)
    if not levels:
        return None
    level_indexes = {room.id: index for index, rooms in enumerate(levels) for room in rooms}
    current_id = context.party.area_id if is_party_here and knowledge.has("visited", context.party.area_id) else None
    if level_index is None or level_index not in range(len(levels)):
        level_index = level_indexes.get(route[-1] if route else current_id or "", 0)
    rooms = {room.id: room for room in levels[level_index]}
    room_views = [
        RoomView(
            outline=room.outline,
            shape=room.shape,
            decorations=room.decorations,
            reference=_format_room_reference(room, level_index),
            name=get_player_area_name(context, room),
            is_passage=room.is_passage,
            is_safe=knowledge.has("safe", room.id),
            is_visited=knowledge.has("visited", room.id),
            is_current=room.id == current_id,
        )
        for room in rooms.values()
    ]
    image = find_map_image(context, site.id, levels[level_index][0].level_id)
    anchors = get_anchors(context, image) if image else {}
    exit_views, exit_descriptions = [], []
    for exit_ in context.find(Exit, site_id=site.id):
        room = rooms.get(exit_.from_room_id) or rooms.get(exit_.to_room_id or "")
        if not room or not exit_.route or (exit_.is_secret and not knowledge.has("found", exit_.id)):
            continue
        other_room = context.get_or_none(Room, exit_.get_other_room_id(room.id))
        if other_room and other_room.is_archived:
            continue
        exit_view = _build_exit_view(context, exit_, room, other_room, (other_room or room).id in rooms)
        is_traced = room.id in anchors or (exit_view.form == "corridor" and (other_room or room).id in anchors)
        exit_views.append(replace(exit_view, is_traced=is_traced))
        if current_id in rooms and current_id in (exit_.from_room_id, exit_.to_room_id):
            far_id = exit_.get_other_room_id(current_id)
            target = "the unknown" if far_id else "the outside"
            if far_id in level_indexes:
                target = get_player_area_name(context, context.get(Room, far_id))
            exit_descriptions.append(f"{assembly.describe_exit_position(exit_, rooms[current_id])} to {target}")
    title = get_player_site_name(context, site) + (f": Level {level_index + 1}" if len(levels) > 1 else "")
    description = f"Map of {title}, with {format_count(len(rooms), 'known room')}."
    if current_id in rooms:
        description += f" The party is in {get_player_area_name(context, rooms[current_id])}."
        description += f" Exits lead {format_list(sorted(exit_descriptions))}." if exit_descriptions else ""
    view = assembly.assemble_dungeon(
        room_views,
        sorted(exit_views, key=lambda view: (view.route, view.form, view.kind, view.is_secret)),
        window,
        [compute_room_centre(rooms[room_id].outline) for room_id in route if room_id in rooms],
        pointer,
        title=title,
        description=description,
        query=_format_query(title, level_index),
        levels=tuple((index, f"Level {index + 1}") for index in range(len(levels))),
        level_index=level_index,
    )
    return add_level_pictures(context, view, image)


def _build_exit_view(
    context: GameContext, exit_: Exit, room: Room, other_room: Room | None, is_other_room_known: bool
) -> ExitView:
    level_difference = 0
    if other_room and other_room.level_id != room.level_id:
        level_difference = context.get(Level, other_room.level_id).index - context.get(Level, room.level_id).index
    form, route = assembly.get_exit_geometry(exit_, room, other_room, level_difference, is_other_room_known)
    # Whether a door is locked or barred cannot be seen from the room.
    kind = "door" if exit_.kind in ("locked", "barred") else exit_.kind
    return ExitView(form=form, route=route, kind=kind, is_secret=exit_.is_secret)


def _build_region(
    context: GameContext,
    site: Site,
    window: WindowRequest,
    route: Sequence[str],
    pointer: Point | None,
    is_party_here: bool,
) -> MapView | None:
    knowledge = context.get_knowledge(site.id)
    known_terrains, visited_ids = knowledge.get_all("terrain"), knowledge.get_all("visited")
    if not known_terrains:
        return None

    current_id = (context.party.believed_hex_id or context.party.area_id) if is_party_here else None
    current_hex = context.get(Hex, current_id) if current_id in visited_ids and current_id in known_terrains else None
    party = compute_hex_centre(current_hex.coordinate, site.is_pointy) if current_hex else None
    trail = route_points = assembly.locate_hexes(
        context, site, [hex_id for hex_id in route if hex_id in known_terrains]
    )
    box = assembly.choose_region_window(window, party, route_points)
    hexes = [hex_ for hex_ in assembly.load_hexes(context, site, box) if hex_.id in known_terrains]
    if not hexes and not box:
        return None
    if len(hexes) == len(known_terrains):
        box = None
    if party and (position := get_position(context, site.id)):
        # The trail ends at the latest step whose arrival has been hidden.
        coordinates = [believed for _, believed in reversed(position.trail)]
        trail_hexes = get_hexes(context, site.id, coordinates)
        steps = takewhile(lambda step: step in trail_hexes and trail_hexes[step].id in visited_ids, coordinates)
        trail = [compute_hex_centre(step, site.is_pointy) for step in steps]
    terrains = assembly.get_terrain_views(context.ruleset)
    hex_views = tuple(
        HexView(
            coordinate=hex_.coordinate,
            terrain=terrains.get(known_terrains[hex_.id], assembly.UNKNOWN_TERRAIN),
            visibility="visited" if hex_.id in visited_ids else "seen",
            name=knowledge.get("name", hex_.id) or "",
            # An arrival publishes terrain alone, so a landmark waits for the name of its hex.
            landmark=hex_.landmark if knowledge.has("name", hex_.id) else "",
            rivers=hex_.rivers,
            roads=hex_.roads,
            is_safe=knowledge.has("safe", hex_.id),
            has_shelter=knowledge.has("shelter", hex_.id),
            has_entrance=knowledge.has("entrance", hex_.id),
        )
        for hex_ in hexes
    )
    title = get_player_site_name(context, site)
    description = f"Hex map of {title}, with {format_count(len(known_terrains), 'known hex', 'known hexes')}."
    if current_hex:
        description += _describe_surroundings(context, site, current_hex)
    bounds = box or compute_region_bounds((hex_.coordinate for hex_ in hex_views), site.is_pointy)
    view = MapView(
        scene=RegionScene(site.is_pointy, hex_views),
        markers=Markers(party=party, pointer=pointer, trail=tuple(trail)),
        title=title,
        description=description,
        bounds=bounds,
        focus=party or bounds.centre,
        window=box,
        is_overview=window == "whole",
        query=_format_query(title),
    )
    return add_region_pictures(context, view, site.id)


def _describe_surroundings(context: GameContext, site: Site, centre: Hex) -> str:
    knowledge = context.get_knowledge(site.id)
    neighbours = centre.coordinate.get_neighbours(site.is_pointy)
    hexes = get_hexes(context, site.id, neighbours.values())
    sightings = [
        f"{get_player_area_name(context, hexes[coordinate])} to the {direction}"
        for direction, coordinate in neighbours.items()
        if coordinate in hexes and knowledge.has("terrain", hexes[coordinate].id)
    ]
    return f" The party is in {get_player_area_name(context, centre)}" + (
        f", with {format_list(sightings)}." if sightings else "."
    )


def _get_known_layers(context: GameContext, site: Site) -> list[tuple[DelveLayer, list[DelveLocation]]]:
    knowledge = context.get_knowledge(site.id)
    locations = [item for item in context.find(DelveLocation, site_id=site.id) if knowledge.has("role", item.id)]
    locations.sort(key=lambda item: (knowledge.get("role", item.id), knowledge.get("name", item.id) or ""))
    return [
        (layer, [location for location in locations if location.layer_id == layer.id])
        for layer in context.find(DelveLayer, site_id=site.id)
        if knowledge.has("visited", layer.id)
    ]


def _build_delve(
    context: GameContext, site: Site, window: WindowRequest, pointer: Point | None, is_party_here: bool
) -> MapView | None:
    knowledge, party = context.get_knowledge(site.id), context.party
    layers = tuple(
        LayerView(
            name=knowledge.get("name", layer.id) or "",
            caption=f"Danger {danger}" if (danger := knowledge.get("danger", layer.id)) else "",
            locations=tuple(
                LocationView(
                    reference=f"{layer_index}_{index}",
                    name=knowledge.get("name", location.id) or "",
                    role=cast(LocationRole, knowledge.get("role", location.id)),
                    is_known=True,
                    is_current=is_party_here and location.id == party.area_id,
                )
                for index, location in enumerate(locations)
            ),
            is_current=is_party_here and layer.id == party.layer_id,
        )
        for layer_index, (layer, locations) in enumerate(_get_known_layers(context, site))
    )
    if not layers:
        return None
    title = get_player_site_name(context, site)
    sentences = [
        f"{layer.name}{', where the party is' * layer.is_current}: "
        f"{format_list([location.name for location in layer.locations]) or 'no known places'}."
        for layer in layers
    ]
    description = " ".join([f"Side view of {title}.", *sentences])
    return assembly.assemble_delve(
        DelveScene(layers), window, pointer, title=title, description=description, query=_format_query(title)
    )
