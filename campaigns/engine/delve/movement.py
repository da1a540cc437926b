"""Moving in a delve: entering, changing layers and leaving, and the locations that become known."""

from typing import Literal

from campaigns.engine.context import GameContext
from campaigns.engine.delve.layers import ROLE_NAMES, create_layer, get_layers, get_locations, require_layer
from campaigns.engine.delve.state import DelveLayer, DelveLocation, LocationRole
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.base import NumberChange
from campaigns.engine.events.delve import LayerEntered, LocationDiscovered, QuestCompleted
from campaigns.engine.events.travel import Departure
from campaigns.engine.exploration.disclosure import get_site_name_to_publish
from campaigns.engine.exploration.turn_end import end_turn
from campaigns.engine.exploration.visits import get_visited_area_ids, record_visit
from campaigns.engine.limits import Name
from campaigns.engine.registry import action
from campaigns.engine.state import Site
from campaigns.engine.turns import NoticeTurn


def _get_or_create_location(context: GameContext, layer: DelveLayer, role: LocationRole) -> DelveLocation:
    if locations := [location for location in get_locations(context, layer) if location.role == role]:
        return max(locations, key=lambda location: location.is_known)
    return context.add(DelveLocation(site_id=layer.site_id, layer_id=layer.id, role=role, name=ROLE_NAMES[role]))


def _enter_layer(context: GameContext, layer: DelveLayer, role: LocationRole) -> None:
    party, site = context.party, context.get(Site, layer.site_id)
    location = context.update(_get_or_create_location(context, layer, role), is_known=True)
    party.site_id, party.layer_id, party.area_id, party.turn = site.id, layer.id, location.id, NoticeTurn()
    layer_area_ids = {area.id for area in context.find_including_archived(DelveLocation, layer_id=layer.id)}
    valor_changes = []
    if layer_area_ids.isdisjoint(get_visited_area_ids(context, site.id)):
        for character in context.active_characters:
            if character.valor:
                valor = max(0, character.valor - layer.danger)
                valor_changes.append(NumberChange(f"{character.name}’s Valor", character.valor, valor))
                character.valor = valor
    record_visit(context, location)
    context.log_public_event(
        LayerEntered(
            name=layer.name,
            text=layer.description,
            danger=layer.danger,
            valor_changes=tuple(valor_changes),
            location_name=location.name,
            location_description="" if location.is_private else location.description,
            role=location.role,
            site_name=get_site_name_to_publish(context),
            quest=site.quest,
        )
    )


def enter_delve(context: GameContext, site: Site) -> None:
    layers = get_layers(context, site.id)
    _enter_layer(context, layers[0] if layers else context.add(create_layer(context.ruleset, site.id, 1)), "way_in")


def _get_layer_above(context: GameContext) -> DelveLayer | None:
    current_layer = require_layer(context)
    layers = [layer for layer in get_layers(context, current_layer.site_id) if layer.id < current_layer.id]
    return layers[-1] if layers else None


def get_exit_direction(context: GameContext) -> Literal["down", "up", "out", ""]:
    """Return where the party's location leads."""
    area = context.area
    match area.role if isinstance(area, DelveLocation) else None:
        case "way_in" | "way_up":
            return "up" if _get_layer_above(context) else "out"
        case "way_down":
            return "down"
        case "exit":
            return "out"
    return ""


@action("delve.go_down")
def go_down_layer(context: GameContext) -> str:
    current_layer = require_layer(context)
    if get_exit_direction(context) != "down":
        raise RuleViolation("The party is not at a way down. Navigate to one, or reveal one here.")
    end_turn(context)
    layers = get_layers(context, current_layer.site_id)
    next_layer = next((layer for layer in layers if layer.id > current_layer.id), None)
    next_layer = next_layer or context.add(create_layer(context.ruleset, current_layer.site_id, len(layers) + 1))
    _enter_layer(context, next_layer, "way_in")
    return "going down"


@action("delve.go_up")
def go_up_layer(context: GameContext) -> str:
    layer = _get_layer_above(context)
    if not layer or get_exit_direction(context) != "up":
        raise RuleViolation("The party is not at a way up. Navigate to one first.")
    end_turn(context)
    _enter_layer(context, layer, "way_down")
    return "going up"


def leave_delve(context: GameContext, is_fleeing: bool, price: str) -> None:
    if not is_fleeing and get_exit_direction(context) != "out":
        raise RuleViolation("A retreat starts from an exit that leads outside. Navigate to one, or flee.")
    # Fleeing is always possible, even from an unsettled encounter.
    context.override |= is_fleeing
    end_turn(context)
    context.log_public_event(Departure(manner="flee" if is_fleeing else "retreat", text=price))
    context.party.turn, context.party.layer_id = NoticeTurn(), None


def discover_location(context: GameContext, location: DelveLocation, *, is_reached: bool) -> None:
    context.update(location, is_known=True)
    if is_reached:
        context.party.area_id = location.id
    text = location.description if is_reached and not location.is_private else ""
    context.log_public_event(
        LocationDiscovered(
            area_id=location.id, name=location.name, role=location.role, is_reached=is_reached, text=text
        )
    )


@action("location.reveal")
def reveal_location(context: GameContext, location_id: str, reached: bool = False) -> str:
    """Make a prepared location known. With `reached`, the party stands there."""
    location = context.get(DelveLocation, location_id)
    if location not in get_locations(context, require_layer(context)) or location.is_known:
        raise RuleViolation("This layer has no such unknown place.")
    discover_location(context, location, is_reached=reached)
    return f"revealing {location.name}"


@action("location.create")
def create_location(context: GameContext, role: LocationRole = "location", name: Name = "") -> str:
    """Make the party's position a known location."""
    layer = require_layer(context)
    same_role_count = sum(location.is_known and location.role == role for location in get_locations(context, layer))
    name = name or (f"{ROLE_NAMES[role]} {same_role_count + 1}" if same_role_count else ROLE_NAMES[role])
    location = context.add(DelveLocation(site_id=layer.site_id, layer_id=layer.id, role=role, name=name))
    discover_location(context, location, is_reached=True)
    return f"naming {name}"


@action("delve.complete_quest")
def complete_quest(context: GameContext) -> str:
    site = context.get(Site, require_layer(context).site_id)
    if not site.quest or site.is_quest_done:
        raise RuleViolation("This delve has no open quest.")
    context.update(site, is_quest_done=True)
    context.log_public_event(QuestCompleted(text=site.quest))
    return "finishing the quest"
