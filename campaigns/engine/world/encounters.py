"""An Encounter complication is somebody who lives nearby, and who moves if the GM takes the suggestion."""

from typing import NamedTuple

from campaigns.engine.context import GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.world import AreaMarked
from campaigns.engine.registry import action
from campaigns.engine.world.marks import add_trace
from campaigns.engine.world.state import Creature, SiteHistory
from campaigns.engine.world.topology import Route, Topology, create_topology, is_roaming
from campaigns.engine.world.wording import capitalise_first, format_creature, format_desire, join_sentences

MAX_DISTANCES = {"dungeon": 3, "region": 2, "delve": 0}


class Visitor(NamedTuple):
    creature: Creature
    route: Route
    text: str
    trace_text: str

    def is_mentioned_in(self, text: str) -> bool:
        return format_creature(self.creature).casefold() in text.casefold()


def _build_visitor(topology: Topology, creature: Creature, route: Route) -> Visitor:
    subject = capitalise_first(format_creature(creature))
    sentence = f"{subject} {'comes' if creature.effective_count == 1 else 'come'} {topology.format_arrival(route)}."
    trace_text = f"{subject} left {topology.format_departure(route)}, drawn by a noise."
    return Visitor(creature, route, join_sentences(sentence, format_desire(creature)), trace_text)


def find_visitors(context: GameContext, area_id: str | None) -> list[Visitor]:
    """Return the creatures that can reach the party in `area_id`, nearest first. A prize's guardian never comes."""
    site = context.site
    if not site or not area_id or area_id != context.party.area_id or context.ruleset.world_pace == "off":
        return []
    topology = create_topology(context, site)
    occupants = topology.facts.occupants
    if not occupants or area_id not in topology.areas or topology.areas[area_id].is_safe:
        return []
    prize_area_ids = {history.prize_area_id for history in context.find(SiteHistory, site_id=site.id)}
    routes = topology.iterate_routes(area_id, MAX_DISTANCES[site.kind], lambda other_id: not occupants[other_id])
    return [
        _build_visitor(topology, creature, route)
        for route in routes
        for creature in occupants[route[0]]
        if is_roaming(creature)
        and route[0] not in prize_area_ids
        and not (creature.kind == "quoted" and creature.area_id)
    ]


def choose_visitor(context: GameContext, visitors: list[Visitor]) -> Visitor:
    """Return one of the nearest. It rolls no die, so that it is the same with real dice."""
    nearest = [visitor for visitor in visitors if len(visitor.route) == len(visitors[0].route)]
    return nearest[context.entry_count % len(nearest)]


def get_suggested_visitor(context: GameContext, applied_id: str) -> Visitor | None:
    """Return the visitor in a complication's box, unless it has come or a table's result has replaced it."""
    text = context.party.suggestions.get(applied_id)
    visitors = find_visitors(context, context.party.area_id) if text else []
    return next((visitor for visitor in visitors if visitor.text == text), None)


def admit_visitor(context: GameContext, visitor: Visitor) -> None:
    _, area = context.require_position()
    context.update(visitor.creature, current_area_id=area.id)
    origin = context.get(type(area), visitor.route[0])
    add_trace(context, origin, visitor.trace_text, context.party.game_time_minutes, visitor.creature.id)
    text = f"{capitalise_first(format_creature(visitor.creature))}, from {context.get_area_label(origin)}."
    context.log_gm_event(AreaMarked(label="Came in", text=text))


@action("encounter.admit")
def admit_suggested_visitor(context: GameContext, applied_id: str) -> str:
    """For an encounter that the GM narrates aloud. Describing it on the screen moves the visitor too."""
    visitor = get_suggested_visitor(context, applied_id)
    if not visitor:
        raise RuleViolation("Nobody nearby is waiting to come in.")
    admit_visitor(context, visitor)
    return "bringing them in"
