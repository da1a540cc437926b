"""Entering and leaving sites."""

from campaigns.engine.context import GameContext
from campaigns.engine.delve.movement import enter_delve, leave_delve
from campaigns.engine.dungeon.movement import enter_dungeon, leave_dungeon
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.travel import Departure, EntranceUsed
from campaigns.engine.exploration.turn_end import end_turn
from campaigns.engine.hexcrawl.mapping import arrive_in_hex, find_bearings
from campaigns.engine.hexcrawl.movement import enter_region
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.limits import Name, Text
from campaigns.engine.registry import action
from campaigns.engine.state import DEFAULT_SITE_NAMES, Site, SiteKind
from campaigns.engine.world.changes import advance_site, catch_up_party


def get_entrance_site(context: GameContext) -> Site | None:
    """Return the site that can be entered from the party's hex."""
    area = context.area
    site = (
        context.get_or_none(Site, area.entrance_site_id or area.improvised_site_id) if isinstance(area, Hex) else None
    )
    return site if site and not site.is_archived else None


@action("site.enter")
def enter_site(context: GameContext, site_id: str, room_id: str = "") -> str:
    """Enter from between sites, or from a hex, to which the party returns. `room_id` chooses a dungeon's entrance."""
    site, current_site, area = context.get(Site, site_id), context.site, context.area
    if site.is_archived:
        raise RuleViolation(f"{site.name} is archived. Restore it first.")
    if current_site and (current_site.kind != "region" or site.kind == "region"):
        raise RuleViolation(f"The party is in {current_site.name}. Leave it first.")
    end_turn(context)
    if isinstance(area, Hex):
        context.party.entrance_hex_id = area.id
        context.log_public_event(EntranceUsed())
        if area.entrance_site_id == site.id:
            room_id = room_id or area.entrance_room_id or ""
        else:
            context.update(area, improvised_site_id=site.id)
    catch_up_party(context, site)
    # A region is simulated around the party. Any other site is simulated while the party is still outside.
    match site.kind:
        case "dungeon":
            advance_site(context, site)
            enter_dungeon(context, site, room_id)
        case "region":
            enter_region(context, site)
            advance_site(context, site)
        case "delve":
            advance_site(context, site)
            enter_delve(context, site)
    return f"entering {site.name}"


@action("site.create")
def create_site(context: GameContext, kind: SiteKind, name: Name = "") -> str:
    return enter_site(context, context.add(Site(kind=kind, name=name or DEFAULT_SITE_NAMES[kind])).id)


@action("site.leave")
def leave_site(context: GameContext, roll: bool = False, flee: bool = False, price: Text = "") -> str:
    """`roll` makes the Explore rolls on the way out of a dungeon. `flee` leaves a delve from anywhere, at `price`."""
    site = context.site
    if not site:
        raise RuleViolation("The party is not in any place.")
    match site.kind:
        case "dungeon":
            leave_dungeon(context, roll)
        case "region":
            end_turn(context)
            find_bearings(context)
            context.party.turn_start_number = context.entry_count
            context.log_public_event(Departure())
        case "delve":
            leave_delve(context, flee, price)
    _move_outside(context, site)
    return f"leaving {site.name}"


def _move_outside(context: GameContext, site: Site) -> None:
    """Put the party in the hex outside `site`, if there is one. Coming out takes no roll there."""
    party = context.party
    entered_from_hex = context.get_or_none(Hex, party.entrance_hex_id)
    outside_hex = _find_outside_hex(context, site, entered_from_hex)
    party.site_id = party.area_id = party.entrance_hex_id = None
    if not outside_hex:
        return
    party.site_id, party.area_id = outside_hex.site_id, outside_hex.id
    if outside_hex is not entered_from_hex:
        context.log_public_event(arrive_in_hex(context, outside_hex, manner="emerged"))
        context.log_public_event(EntranceUsed())


def _find_outside_hex(context: GameContext, site: Site, entered_from_hex: Hex | None) -> Hex | None:
    """Prefer the hex of the entrance that the party leaves by, then the hex that it came from, then any entrance."""
    if context.party.drift or site.kind == "region":
        return entered_from_hex
    hexes = [
        entrance_hex
        for entrance_hex in context.find(Hex, entrance_site_id=site.id)
        if not context.get(Site, entrance_hex.site_id).is_archived
    ]
    room_id = context.party.area_id
    room_hexes = [entrance_hex for entrance_hex in hexes if room_id and entrance_hex.entrance_room_id == room_id]
    if entered_from_hex and (not room_hexes or entered_from_hex in room_hexes):
        return entered_from_hex
    return next(iter(room_hexes or hexes), None)
