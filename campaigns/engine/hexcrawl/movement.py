"""Travel in a region, and getting lost."""

from random import Random

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.travel import DriftRolled, MoveBlocked
from campaigns.engine.exploration.explore import start_explore_turn
from campaigns.engine.exploration.threads import get_open_threads
from campaigns.engine.exploration.turn_end import end_turn
from campaigns.engine.hexcrawl.grid import COORDINATE_RANGE, HexCoordinate
from campaigns.engine.hexcrawl.lookup import get_adjacent_hexes, get_hexes, require_current_hex, require_hex
from campaigns.engine.hexcrawl.mapping import arrive_in_hex, find_bearings, get_position
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.offers import Offer, require_offer
from campaigns.engine.party.state import DriftState
from campaigns.engine.registry import action
from campaigns.engine.state import Site, Thread
from campaigns.engine.turns import ExploreTurn

# An empty region starts here, so that its hex numbers stay positive for a long way in every direction.
FIRST_COORDINATE = HexCoordinate(50, 50)
OUT_OF_RANGE_MESSAGE = (
    f"A map's columns and rows run from {COORDINATE_RANGE[0]} to {COORDINATE_RANGE[-1]}, and no further."
)


class DirectionOffer(Offer, frozen=True, kw_only=True):
    coordinate: HexCoordinate
    hex: Hex | None  # None where moving would create one


def get_direction_offers(context: GameContext) -> list[DirectionOffer]:
    """Return the six true neighbours of the party's hex."""
    site, current_hex = require_current_hex(context)
    adjacent_hexes = get_adjacent_hexes(context, site, current_hex.coordinate)
    offers = []
    for direction, coordinate in current_hex.coordinate.get_neighbours(site.is_pointy).items():
        neighbour, reason = adjacent_hexes.get(coordinate), ""
        label = context.get_area_label(neighbour) if neighbour else f"New hex {coordinate.label}"
        if not coordinate.is_in_range:
            reason = OUT_OF_RANGE_MESSAGE
        elif neighbour and neighbour.is_impassable(context.ruleset):
            reason = f"{label} is impassable."
        offers.append(DirectionOffer(direction, label, reason, coordinate=coordinate, hex=neighbour))
    return offers


def get_waiting_lost_threads(context: GameContext) -> list[Thread]:
    """Return the Lost complications that act on the next move in this region."""
    site_id = context.party.site_id
    return [thread for thread in get_open_threads(context) if thread.effect == "lost" and thread.site_id == site_id]


def _get_or_create_hex(
    context: GameContext, site: Site, coordinate: HexCoordinate, *, is_drift_only: bool = False
) -> Hex:
    # An undone move leaves its hex in the archive, with whatever the GM wrote in it.
    if stored_hex := get_hexes(context, site.id, [coordinate], include_archived=True).get(coordinate):
        return context.update(stored_hex, is_archived=False)
    terrains = [
        neighbour.terrain
        for neighbour in get_adjacent_hexes(context, site, coordinate).values()
        if not neighbour.is_impassable(context.ruleset) and not neighbour.is_drift_only
    ]
    # Seeded by position, so that the secret dice of a drift cannot affect a terrain that the players see.
    terrain = Random(coordinate.label).choice(terrains or list(context.ruleset.terrains)[:1])
    column, row = coordinate
    return context.add(Hex(site_id=site.id, column=column, row=row, terrain=terrain, is_drift_only=is_drift_only))


def _roll_drift(context: GameContext, intended: DirectionOffer, offers: list[DirectionOffer]) -> DriftRolled | None:
    """Make the secret roll if a Lost is waiting. It uses up every one."""
    threads = get_waiting_lost_threads(context)
    if not threads:
        return None
    for thread in threads:
        context.update(thread, is_resolved=True)
    face = context.dice.roll("lost", 1).total
    alternatives = [offer for offer in offers if offer is not intended and not offer.disabled_reason]
    taken = context.dice.choose(alternatives) if face <= context.ruleset.lost_chance and alternatives else intended
    return DriftRolled(face=face, intended_direction=intended.id, direction=taken.id)


@action("hex.move")
def move_party(context: GameContext, direction: str) -> str:
    """Walking toward an impassable hex costs the time and moves nothing, unless the GM overrides that."""
    (site, current_hex), offers, party = require_current_hex(context), get_direction_offers(context), context.party
    intended = require_offer(offers, direction, "direction")
    believed_hex = context.get(Hex, party.believed_hex_id or current_hex.id)
    believed_coordinate = believed_hex.coordinate.get_neighbours(site.is_pointy)[direction]
    if not believed_coordinate.is_in_range:
        raise RuleViolation(OUT_OF_RANGE_MESSAGE)
    turn = party.turn
    is_retry = isinstance(turn, ExploreTurn) and turn.blocked_direction == direction
    end_turn(context)
    if intended.disabled_reason and not (is_retry and context.override and intended.coordinate.is_in_range):
        return _turn_back(context, intended)
    context.require_override(intended.disabled_reason, "Cross it anyway")

    drift_roll = _roll_drift(context, intended, offers)
    taken = require_offer(offers, drift_roll.direction, "direction") if drift_roll else intended
    if taken is not intended and not party.drift:
        party.drift = DriftState(first_entry_number=context.entry_count + 1)
    if party.drift:
        party.believed_hex_id = _get_or_create_hex(context, site, believed_coordinate).id
    true_hex = _get_or_create_hex(context, site, taken.coordinate, is_drift_only=bool(party.drift))
    start_explore_turn(context, true_hex, arrive_in_hex(context, true_hex))
    if drift_roll:
        context.log_gm_event(drift_roll)
    return f"the move {direction}"


def _turn_back(context: GameContext, offer: DirectionOffer) -> str:
    minutes = context.procedure.minutes
    context.party.game_time_minutes += minutes
    context.party.turn = ExploreTurn(procedure_id="hex", no_roll_reason="blocked", blocked_direction=offer.id)
    context.log_public_event(MoveBlocked(minutes=minutes, reason=offer.disabled_reason))
    return f"the move {offer.id}"


def enter_region(context: GameContext, site: Site) -> None:
    """Start where the party left off, or else at the region's start, or else in the first passable hex."""
    position = get_position(context, site.id)
    preferred_ids = position.area_id if position else None, site.start_area_id
    preferred_hexes = (context.get_or_none(Hex, hex_id) for hex_id in preferred_ids)
    start_hex = next((candidate for candidate in preferred_hexes if candidate and not candidate.is_archived), None)
    if not start_hex:
        hexes = context.find(Hex, site_id=site.id)
        start_hex = next((candidate for candidate in hexes if not candidate.is_impassable(context.ruleset)), None)
    start_hex = start_hex or _get_or_create_hex(context, site, FIRST_COORDINATE)
    start_explore_turn(context, start_hex, arrive_in_hex(context, start_hex), is_at_entrance=True)


@action("hex.place_party")
def place_party(context: GameContext, hex_id: str) -> str:
    """Put the party in a hex with no roll and no time. It then knows where it is."""
    target_hex = require_hex(context, hex_id)
    require_current_hex(context)
    end_turn(context)
    find_bearings(context)
    context.party.turn_start_number = context.entry_count
    context.log_public_event(arrive_in_hex(context, target_hex, manner="placed"))
    return f"putting the party in {context.location_name}"
