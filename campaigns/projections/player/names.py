"""What the players call sites and areas. Only their knowledge supplies a name, so retracting it works everywhere."""

from campaigns.engine.context import GameContext
from campaigns.engine.dungeon.state import Room
from campaigns.engine.entries import StoredEntry
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import DEFAULT_SITE_NAMES, Area, Site
from campaigns.log.messages import LocationNames, LogMessage, render_event


def get_player_site_name(context: GameContext, site: Site) -> str:
    return context.get_knowledge(site.id).get("name", site.id) or DEFAULT_SITE_NAMES[site.kind]


def get_player_area_name(context: GameContext, area: Area) -> str:
    knowledge = context.get_knowledge(area.site_id)
    name = knowledge.get("name", area.id)
    if isinstance(area, Hex):
        terrain_name = context.ruleset.get_terrain_name(knowledge.get("terrain", area.id) or "")
        return f"{name or terrain_name} {area.coordinate.label}"
    if name or not isinstance(area, Room):
        return name or "A place"
    if visit_number := knowledge.get("visited", area.id):
        return f"Room {visit_number}"
    return "A passage" if knowledge.has("visited", area.id) else "A room"


def get_player_location_names(
    context: GameContext, site_id: str | None, area_id: str | None, layer_id: str | None
) -> LocationNames:
    site = context.get_or_none(Site, site_id)
    if not site:
        return LocationNames()
    if area := context.get_or_none(Area, area_id):
        area_name = get_player_area_name(context, area)
    else:
        area_name = context.get_knowledge(site.id).get("name", layer_id) or "a layer" if layer_id else ""
    return LocationNames(get_player_site_name(context, site), area_name)


def render_public_entry(context: GameContext, entry: StoredEntry) -> LogMessage | None:
    """Return the players' message for `entry`, or None if they get no line for it."""
    if entry.public_event is None or entry.public_event.get_category() == "knowledge":
        return None
    names = get_player_location_names(context, entry.site_id, entry.player_area_id, entry.layer_id)
    return render_event(entry.public_event, names)
