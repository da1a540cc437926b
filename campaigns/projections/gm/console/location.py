"""Where the party is, and where it can go."""

from typing import Any

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.delve.layers import ROLE_NAMES, compute_guardian_stage_count, get_locations
from campaigns.engine.delve.movement import get_exit_direction
from campaigns.engine.delve.stages import get_guardian_disabled_reason
from campaigns.engine.delve.state import DelveLayer, LocationRole
from campaigns.engine.dungeon.movement import get_entrances
from campaigns.engine.dungeon.routes import Connection, get_connections
from campaigns.engine.dungeon.state import Room
from campaigns.engine.exploration.disclosure import get_unpublished_texts
from campaigns.engine.exploration.travel import get_entrance_site
from campaigns.engine.exploration.visits import get_visited_area_ids
from campaigns.engine.hexcrawl.movement import get_direction_offers, get_waiting_lost_threads
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.state import Area, Site
from campaigns.engine.turns import ExploreTurn
from campaigns.projections.gm.console.lines import LogLine, build_log_lines

MAX_SITE_OFFER_COUNT = 6
MAX_EARLIER_LINE_COUNT = 8
ROLE_ICONS: dict[LocationRole, str] = {
    "way_in": "door-open",
    "way_up": "arrow-up-from-line",
    "exit": "log-out",
    "respite": "tent",
    "way_down": "arrow-down-to-line",
    "location": "map-pin",
}
EXIT_ICONS = {"locked": "lock", "barred": "lock", "portcullis": "fence", "stairs": "arrow-down-up"}


class SiteOffer(Struct, frozen=True):
    site: Site
    has_choice_of_entrance: bool


class ExitOffer(Struct, frozen=True, kw_only=True):
    id: str
    room_id: str | None  # None leads outside
    label: str
    detail: str
    icon_name: str
    is_hidden: bool
    can_peek: bool


def build_site_offer(context: GameContext, site: Site) -> SiteOffer:
    area = context.area
    is_entrance_set = isinstance(area, Hex) and area.entrance_site_id == site.id and area.entrance_room_id
    return SiteOffer(site, site.kind == "dungeon" and not is_entrance_set and len(get_entrances(context, site.id)) > 1)


def format_area_label(context: GameContext, area: Area) -> str:
    """Return the GM's name for `area`, after its printed key if it has one."""
    label = context.get_area_label(area)
    return f"{area.key}. {label}" if area.key and area.name and not isinstance(area, Hex) else label


def _build_exit_offer(context: GameContext, connection: Connection, visited_ids: set[str]) -> ExitOffer:
    room_exit, room = connection
    knowledge = context.get_knowledge(room_exit.site_id)
    is_hidden = room_exit.is_secret and not (room_exit.is_found and knowledge.has("found", room_exit.id))
    is_safe = room is not None and room.is_safe
    notes = ["Secret" if is_hidden else "", "Safe" if is_safe else "Visited" if room and room.id in visited_ids else ""]
    is_drawn = not room or knowledge.has("visited", room.id) or knowledge.has("peeked", room.id)
    return ExitOffer(
        id=room_exit.id,
        room_id=room.id if room else None,
        label=format_area_label(context, room) if room else "Outside",
        detail=" · ".join(filter(None, [*notes, room_exit.name or room_exit.kind.capitalize()])),
        icon_name="eye-off"
        if is_hidden
        else "shield-check"
        if is_safe
        else EXIT_ICONS.get(room_exit.kind, "door-open"),
        is_hidden=is_hidden,
        can_peek=room_exit.is_usable and not is_drawn,
    )


def build_exit_offers(context: GameContext) -> list[ExitOffer]:
    room = context.area
    if not isinstance(room, Room):
        return []
    visited_ids = get_visited_area_ids(context, room.site_id)
    return [_build_exit_offer(context, connection, visited_ids) for connection in get_connections(context, room)]


def _describe_drift(context: GameContext) -> str:
    """Say how the true hex differs from the one that the players expect."""
    true_hex, believed_hex = context.area, context.believed_area
    if not context.party.drift or not isinstance(true_hex, Hex) or not isinstance(believed_hex, Hex):
        return ""
    text = f"Truly in {true_hex.coordinate.label}; they believe {believed_hex.coordinate.label}."
    if true_hex.terrain != believed_hex.terrain:
        expected, actual = (context.ruleset.get_terrain_name(row.terrain).lower() for row in (believed_hex, true_hex))
        text += f" They expect {expected}, but this is {actual}."
    known_name = context.get_knowledge(true_hex.site_id).get("name", believed_hex.id)
    return f"{text} They expect to see {known_name}." if known_name and known_name != true_hex.name else text


def _load_earlier_lines(context: GameContext) -> list[LogLine]:
    """Return what was answered here in earlier turns, latest first. A first visit costs no query."""
    party, turn = context.party, context.party.turn
    if (
        not party.area_id
        or party.layer_id
        or (isinstance(turn, ExploreTurn) and not turn.is_return and not party.drift)
    ):
        return []
    entries = context.get_earlier_answers(party.area_id, is_public=False)
    return build_log_lines(entries[-MAX_EARLIER_LINE_COUNT:])[::-1]


def _build_region_context(context: GameContext) -> dict[str, Any]:
    entrance_site = get_entrance_site(context)
    return {
        "direction_offers": get_direction_offers(context),
        "is_lost_waiting": bool(get_waiting_lost_threads(context)),
        "entrance_offer": entrance_site and build_site_offer(context, entrance_site),
    }


def _build_delve_context(context: GameContext, layer: DelveLayer) -> dict[str, Any]:
    return {
        "known_locations": [location for location in get_locations(context, layer) if location.is_known],
        "role_names": ROLE_NAMES,
        "role_icons": ROLE_ICONS,
        "exit_direction": get_exit_direction(context),
        "guardian_stage_count": compute_guardian_stage_count(context.ruleset, layer),
        "guardian_disabled_reason": get_guardian_disabled_reason(context),
    }


def build_location_context(context: GameContext) -> dict[str, Any]:
    site, layer = context.site, context.layer
    values: dict[str, Any] = {
        "site": site,
        "area": context.area,
        "layer": layer,
        "exits": build_exit_offers(context),
        "unpublished_texts": get_unpublished_texts(context),
        "drift_text": _describe_drift(context),
        "earlier_lines": _load_earlier_lines(context),
    }
    if not site:
        latest_sites = context.find(Site)[::-1][:MAX_SITE_OFFER_COUNT]
        values["site_offers"] = [build_site_offer(context, latest_site) for latest_site in latest_sites]
    elif layer:
        values |= _build_delve_context(context, layer)
    elif site.kind == "region":
        values |= _build_region_context(context)
    return values
