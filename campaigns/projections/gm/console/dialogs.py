"""The dialogs that the console loads on demand. Each name is a template under templates/gm/console/dialogs/."""

from collections.abc import Callable
from typing import Any

from campaigns.engine.context import GameContext
from campaigns.engine.delve.layers import ROLE_NAMES, get_locations, require_layer
from campaigns.engine.delve.state import DelveLayer, DelveLocation
from campaigns.engine.dungeon.movement import find_route_out, get_entrances
from campaigns.engine.dungeon.state import Room
from campaigns.engine.errors import RuleViolation
from campaigns.engine.exploration.explore import get_no_roll_reason
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.state import Character, Party
from campaigns.engine.rows import Row
from campaigns.engine.state import Area, RandomTable, Site
from campaigns.projections.gm.console.key import build_area_key
from campaigns.projections.gm.console.lines import build_log_lines
from campaigns.projections.gm.console.location import ROLE_ICONS, build_exit_offers, build_site_offer, format_area_label
from campaigns.projections.gm.console.party import FIELD_LABELS, build_members

DEFAULT_DOWNTIME_DAYS = 7
MAX_TABLE_ROW_COUNT = 20
# The `kind` of prep's `edit_row` view.
ROW_KINDS: dict[type[Row], str] = {
    Room: "room",
    Hex: "hex",
    DelveLocation: "location",
    DelveLayer: "layer",
    Site: "site",
    Character: "character",
}

type DialogContext = dict[str, Any]


def _find_row(context: GameContext, row_id: str) -> Any:
    for row_type in ROW_KINDS:
        if row := context.get_or_none(row_type, row_id):
            return row
    raise RuleViolation("This campaign has no such row.")


def _build_editor(context: GameContext, row_id: str) -> DialogContext:
    row = _find_row(context, row_id)
    name = context.get_area_label(row) if isinstance(row, Area) else row.name
    return {"name": name, "kind": ROW_KINDS[type(row)], "row_id": row.id}


def _build_area(context: GameContext, row_id: str) -> DialogContext:
    area = _find_row(context, row_id)
    if not isinstance(area, Area):
        raise RuleViolation("This campaign has no such area.")
    knowledge = context.get_knowledge(area.site_id)
    return {
        "area": area,
        "kind": ROW_KINDS[type(area)],
        "key": build_area_key(context, area),
        "is_reachable": area.site_id == context.party.site_id and area.id != context.party.area_id,
        "can_peek": any(offer.can_peek and offer.room_id == area.id for offer in build_exit_offers(context)),
        "is_on_player_map": knowledge.has("terrain", area.id),
        "has_unpublished_name": area.name not in ("", knowledge.get("name", area.id)),
    }


def can_enter_site(context: GameContext, site: Site) -> bool:
    return not context.site or (context.is_in_region and site.kind != "region")


def _build_site(context: GameContext, row_id: str) -> DialogContext:
    site = context.get(Site, row_id)
    return {"site": site, "site_offer": build_site_offer(context, site) if can_enter_site(context, site) else None}


def _build_entrances(context: GameContext, row_id: str) -> DialogContext:
    labels = {room.id: format_area_label(context, room) for room in get_entrances(context, row_id)}
    return {"site": context.get(Site, row_id), "entrance_labels": labels}


def _build_character(context: GameContext, row_id: str) -> DialogContext:
    character, characters = context.get(Character, row_id), context.characters
    marching_number = characters.index(character) + 1 if character in characters else 0
    return {"character": character, "marching_number": marching_number, "field_labels": FIELD_LABELS}


def _build_table(context: GameContext, row_id: str) -> DialogContext:
    table = context.get(RandomTable, row_id)
    return {"table": table, "rows": table.rows[:MAX_TABLE_ROW_COUNT]}


def _build_leave(context: GameContext, _: str) -> DialogContext:
    route = find_route_out(context)
    labels = None if route is None else [context.get_area_label(room) for room in route if not get_no_roll_reason(room)]
    return {"site": context.site, "room_labels": labels}


def _build_locations(context: GameContext, _: str) -> DialogContext:
    locations = [location for location in get_locations(context, require_layer(context)) if not location.is_known]
    return {"unknown_locations": locations, "role_names": ROLE_NAMES, "role_icons": ROLE_ICONS}


def _build_downtime(context: GameContext, _: str) -> DialogContext:
    party, new_party = context.party, Party()
    return {
        "party": party,
        "supplies": {
            "days": DEFAULT_DOWNTIME_DAYS,
            "light": max(party.light, new_party.light),
            "food": max(party.food, new_party.food),
        },
        "characters": [character for character in context.characters if character.status != "fallen"],
        "field_labels": FIELD_LABELS,
        "default_rations": Character(party_id=party.id).rations,
    }


def _build_sanity(context: GameContext, _: str) -> DialogContext:
    names = [character.name for character in context.active_characters]
    return {"character_names": names, "horror_ids": list(context.ruleset.sanity)}


# Each builder takes the `id` query parameter, and raises `RuleViolation` if the dialog does not apply.
DIALOG_BUILDERS: dict[str, Callable[[GameContext, str], DialogContext]] = {
    "area": _build_area,
    "character": _build_character,
    "downtime": _build_downtime,
    "editor": _build_editor,
    "entrances": _build_entrances,
    "leave": _build_leave,
    "locations": _build_locations,
    "log": lambda context, _: {"lines": build_log_lines(context.get_recent_entries())[::-1]},
    "party": lambda context, _: {"members": build_members(context)},
    "sanity": _build_sanity,
    "shortcuts": lambda context, _: {},
    "site": _build_site,
    "table": _build_table,
}
