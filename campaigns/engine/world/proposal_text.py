"""The words of a proposal: a sentence for the GM, and traces for the players, which name no area and no faction."""

from typing import NamedTuple

from msgspec.structs import replace

from campaigns.engine.formatting import escape_markdown
from campaigns.engine.rows import create_id
from campaigns.engine.world.state import Creature, Hazard, Proposal, ProposalKind
from campaigns.engine.world.topology import Route, Topology
from campaigns.engine.world.wording import capitalise_first, format_creature

ERRAND_KINDS: tuple[ProposalKind, ...] = ("scavenge", "reset")  # after which the creature is back where it was
MAX_ERRAND_COUNT = 3  # of the members of a group that go
DEPARTURE_TEXT = "{who} left {departure}, and did not come back."
# By kind: the GM's sentence, the trace at the end of the route, and the trace at its start.
TEMPLATES: dict[ProposalKind, tuple[str, str, str]] = {
    "move": ("{subject} left {origin} for {area}, {arrival}.", "{who} came {arrival}, and stayed.", DEPARTURE_TEXT),
    "spread": (
        "{subject} split from those in {origin} and took {area}, {arrival}.",
        "{who} came {arrival}, from a larger group, and stayed.",
        "{who} left the rest here, and went {departure}.",
    ),
    "conquer": (
        "{subject} came from {origin}, {arrival}, and drove {target} out of {area}.",
        "{who} came {arrival}, and drove out {victim} after a fight.",
        "{who} went {departure}, ready for a fight.",
    ),
    "arrive": (
        "{subject} came in{entrance} and settled in {area}.",
        "{who} came {arrival}, new to the place, and stayed.",
        "{who} came from outside, and went on {departure}.",
    ),
    "return": (
        "{subject} came back{entrance} to {area}, once it was quiet.",
        "{who} crept back {arrival}, once it was quiet.",
        "{who} came from outside, and went on {departure}.",
    ),
    "recover": (
        "{subject} joined the rest in their lair, {area}.",
        "{who} joined those who live here.",
        "",
    ),
    "scavenge": (
        "{subject} came from {origin}, {arrival}, and carried off the dead from {area}.",
        "{who} came {arrival}, and dragged the dead back the same way.",
        "{who} went out {departure}, and came back dragging something heavy.",
    ),
    "reset": (
        "{subject} came from {origin}, {arrival}, and restored {hazard} in {area}.",
        "{who} came {arrival}, and restored the hazard that the party had disarmed.",
        "",
    ),
}


class Cause(NamedTuple):
    kind: ProposalKind
    creature: Creature  # with the number that take part as its count
    route: Route
    target: Creature | Hazard | None = None


def _format_with_faction(topology: Topology, creature: Creature) -> str:
    faction = topology.facts.factions.get(creature.faction_id or "")
    phrase = format_creature(creature)
    # "Five stagehands of the Stagehands" says nothing more.
    return f"{phrase} of {faction.name}" if faction and phrase.split()[-1] not in faction.name.lower() else phrase


def build_proposal(topology: Topology, cause: Cause, game_time_minutes: int) -> Proposal:
    kind, creature, route, target = cause
    if kind == "recover":
        creature = replace(creature, current_count=creature.count - creature.effective_count)
    elif kind in ERRAND_KINDS:
        creature = replace(creature, current_count=min(creature.effective_count, MAX_ERRAND_COUNT))
    origin, area = (topology.context.get_area_label(topology.areas[area_id]) for area_id in (route[0], route[-1]))
    has_origin = len(route) > 1
    values = {
        "subject": _format_with_faction(topology, creature),
        "who": format_creature(creature),
        "origin": escape_markdown(origin),
        "area": escape_markdown(area),
        "entrance": f" through {escape_markdown(origin)}" if has_origin else "",
        "arrival": topology.format_arrival(route),
        "departure": topology.format_departure(route) if has_origin else "",
    }
    if isinstance(target, Hazard):
        values["hazard"] = f"the hazard “{target.name}”" if target.name else "the hazard"
    if isinstance(target, Creature):
        values |= {"target": _format_with_faction(topology, target), "victim": format_creature(target)}
    text, trace_text, origin_text = (capitalise_first(template.format_map(values)) for template in TEMPLATES[kind])
    is_newcomer = kind == "arrive"
    return Proposal(
        id=create_id(),
        kind=kind,
        text=text,
        game_time_minutes=game_time_minutes,
        route=route,
        trace_text=trace_text,
        origin_trace_text=origin_text if has_origin else "",
        creature_id=None if is_newcomer else creature.id,
        count=creature.effective_count,
        target_id=target.id if target else None,
        newcomer_name=creature.name if is_newcomer else "",
        newcomer_text=creature.notes if is_newcomer else "",
        is_breach=topology.areas[route[-1]].is_safe,
    )
