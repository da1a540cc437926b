"""What the players learn of a region. Their map is their belief, so a drift changes nothing that they receive."""

from typing import Literal

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.travel import Arrival, BearingsFound, HexHidden, HexRevealed, HexSighting
from campaigns.engine.exploration.disclosure import get_site_name_to_publish
from campaigns.engine.exploration.visits import get_visited_area_ids, record_visit
from campaigns.engine.hexcrawl.lookup import get_adjacent_hexes, require_current_hex, require_hex
from campaigns.engine.hexcrawl.state import Hex, Position
from campaigns.engine.registry import action
from campaigns.engine.state import Site

MAX_TRAIL_LENGTH = 40


def get_position(context: GameContext, site_id: str) -> Position | None:
    return next(iter(context.find(Position, party_id=context.party.id, site_id=site_id)), None)


def _create_sighting(context: GameContext, region_hex: Hex) -> HexSighting:
    # A terrain that the ruleset lacks is a word from an imported file, and as secret as the file's other text.
    is_secret = region_hex.is_private and region_hex.terrain not in context.ruleset.terrains
    return HexSighting(region_hex.id, "" if is_secret else region_hex.terrain)


def _survey_hexes(context: GameContext, site: Site, centres: list[Hex]) -> tuple[HexSighting, ...]:
    """Return what the party sees from each of `centres`."""
    hexes = {centre.id: context.update(centre, is_drift_only=False) for centre in centres}
    for centre in centres if context.ruleset.see_neighbours else ():
        neighbours = get_adjacent_hexes(context, site, centre.coordinate).values()
        hexes |= {neighbour.id: neighbour for neighbour in neighbours if not neighbour.is_drift_only}
    return tuple(_create_sighting(context, region_hex) for region_hex in hexes.values())


def _record_position(context: GameContext, true_hex: Hex, believed_hex: Hex, *, is_continuous: bool) -> None:
    party_id, site_id = context.party.id, true_hex.site_id
    positions = context.find_including_archived(Position, party_id=party_id, site_id=site_id)
    position = (
        positions[0] if positions else context.add(Position(party_id=party_id, site_id=site_id, area_id=true_hex.id))
    )
    trail = position.trail[1 - MAX_TRAIL_LENGTH :] if is_continuous and not position.is_archived else ()
    step = true_hex.coordinate, believed_hex.coordinate
    context.update(position, is_archived=False, area_id=true_hex.id, trail=(*trail, step))


def arrive_in_hex(
    context: GameContext, true_hex: Hex, manner: Literal["move", "placed", "emerged"] = "move"
) -> Arrival:
    """Put the party in `true_hex`, and return the event for the caller to log. It publishes terrain only."""
    party, site = context.party, context.get(Site, true_hex.site_id)
    party.site_id, party.area_id = site.id, true_hex.id
    believed_hex = context.get(Hex, party.believed_hex_id or true_hex.id)
    _record_position(context, true_hex, believed_hex, is_continuous=manner == "move")
    if party.drift:
        is_return = believed_hex.id in {*party.drift.believed_area_ids, *get_visited_area_ids(context, site.id)}
        party.drift.true_area_ids.append(true_hex.id)
        party.drift.believed_area_ids.append(believed_hex.id)
    else:
        is_return = record_visit(context, true_hex)
    return Arrival(
        manner=manner,
        is_return=is_return,
        site_name=get_site_name_to_publish(context),
        sightings=_survey_hexes(context, site, [believed_hex]),
    )


def find_bearings(context: GameContext) -> None:
    """If the party is astray, make the believed hex the true one, and move what it found to where that is."""
    party, drift = context.party, context.party.drift
    if not drift or not context.is_in_region:
        return
    (site, true_hex), believed_hex = require_current_hex(context), context.get(Hex, party.believed_hex_id)
    crossed_hexes = [context.get(Hex, hex_id) for hex_id in dict.fromkeys(drift.true_area_ids)]
    for crossed_hex in crossed_hexes:
        record_visit(context, crossed_hex)
    if position := get_position(context, site.id):
        context.update(position, trail=tuple((coordinate, coordinate) for coordinate, _ in position.trail))
    party.drift = party.believed_hex_id = None
    context.log_public_event(
        BearingsFound(
            true_label=true_hex.coordinate.label,
            believed_label=believed_hex.coordinate.label,
            first_entry_number=drift.first_entry_number,
            sightings=_survey_hexes(context, site, crossed_hexes),
        )
    )


@action("hex.reveal_position")
def reveal_position(context: GameContext) -> str:
    require_current_hex(context)
    if not context.party.drift:
        raise RuleViolation("The party is where it believes that it is.")
    find_bearings(context)
    return "revealing where they are"


@action("hex.reveal")
def reveal_hex(context: GameContext, hex_id: str, with_name: bool = False) -> str:
    region_hex = require_hex(context, hex_id)
    knowledge, label = context.get_knowledge(region_hex.site_id), region_hex.coordinate.label
    name = region_hex.name if with_name else ""
    if knowledge.has("terrain", hex_id) and name in ("", knowledge.get("name", hex_id)):
        raise RuleViolation(f"The players already know {label}.")
    context.update(region_hex, is_drift_only=False)
    sighting = _create_sighting(context, region_hex)
    context.log_public_event(HexRevealed(site_id=region_hex.site_id, label=label, sighting=sighting, text=name))
    return f"revealing {label}"


@action("hex.hide")
def hide_hex(context: GameContext, hex_id: str) -> str:
    region_hex, believed_area = require_hex(context, hex_id), context.believed_area
    label = region_hex.coordinate.label
    if believed_area and believed_area.id == hex_id:
        raise RuleViolation("The players can see the hex that they stand in.")
    if not context.get_knowledge(region_hex.site_id).has("terrain", hex_id):
        raise RuleViolation(f"{label} is not on the players' map.")
    context.log_public_event(HexHidden(site_id=region_hex.site_id, area_id=hex_id, label=label))
    return f"hiding {label}"
