"""What the party can do to its area, the changes that await the GM, and the GM's threads."""

from typing import Any

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.exploration.threads import get_gm_threads, is_thread_due
from campaigns.engine.state import Area, Thread
from campaigns.engine.turns import ComplicationTurn
from campaigns.engine.world.changes import get_proposals
from campaigns.engine.world.descriptions import render_inhabitants
from campaigns.engine.world.encounters import get_suggested_visitor
from campaigns.engine.world.facts import load_area_facts
from campaigns.engine.world.marks import format_public_name, list_closed_exits, list_loot
from campaigns.engine.world.quoting import list_inhabitants
from campaigns.engine.world.state import Feature, Proposal
from campaigns.engine.world.wording import capitalise_first, format_age, format_creature

MAX_THREAD_COUNT = 30


class AreaContents(Struct, frozen=True, kw_only=True):
    creatures: list[tuple[str, str]]  # the GM's label, and the name that "Met" publishes
    loot_label: str
    has_hazard: bool
    closed_exits: dict[str, str]  # phrases by id
    delve_inhabitants: str  # a layer's key has no section for them


class WorldPanel(Struct, frozen=True, kw_only=True):
    contents: AreaContents | None
    proposals: list[tuple[Proposal, str]]  # each with its age
    visitors: dict[str, str]  # phrases by the id of the applied complication
    threads: list[Thread]
    due_threads: list[Thread]


def _build_contents(context: GameContext, area: Area) -> AreaContents:
    facts = load_area_facts(context, area)
    # A delve's key is its layer's and reads no features or hazards, so reading them here would add queries.
    is_in_delve = bool(context.party.layer_id)
    loot = [] if is_in_delve else list_loot(facts)
    if any(isinstance(row, Feature) for row in loot):
        loot_label = "the treasure in sight"
    else:
        loot_label = "what is hidden" if loot or facts.keys else ""
    return AreaContents(
        creatures=[
            (row.name if row.kind == "person" else capitalise_first(format_creature(row)), format_public_name(row))
            for row in list_inhabitants(facts)
        ],
        loot_label=loot_label,
        has_hazard=not is_in_delve and (bool(facts.hazards) or facts.has_written_hazard),
        closed_exits={room_exit.id: facts.format_exit(room_exit) for room_exit in list_closed_exits(facts)},
        delve_inhabitants=render_inhabitants(facts) if is_in_delve else "",
    )


def build_world_context(context: GameContext) -> dict[str, Any]:
    area, turn, threads = context.area, context.party.turn, get_gm_threads(context)
    complications = turn.complications if isinstance(turn, ComplicationTurn) else []
    panel = WorldPanel(
        contents=_build_contents(context, area) if area else None,
        proposals=[
            (proposal, format_age(context.party.game_time_minutes - proposal.game_time_minutes))
            for proposal in get_proposals(context, context.site)
        ],
        visitors={
            applied.id: format_creature(visitor.creature)
            for applied in complications
            if applied.effect == "encounter" and (visitor := get_suggested_visitor(context, applied.id))
        },
        threads=threads[:MAX_THREAD_COUNT],
        due_threads=[thread for thread in threads[:MAX_THREAD_COUNT] if is_thread_due(context, thread)],
    )
    return {"world": panel}
