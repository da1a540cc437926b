"""Advancing a site's clock, and accepting or dropping the changes that are proposed for it."""

from msgspec.structs import replace

from campaigns.engine.clock import format_game_time
from campaigns.engine.context import AREA_TYPES, GameContext
from campaigns.engine.errors import RuleViolation
from campaigns.engine.events.world import PartyCaughtUp, WorldChanged
from campaigns.engine.formatting import format_count
from campaigns.engine.limits import Text
from campaigns.engine.party.state import Party
from campaigns.engine.registry import action
from campaigns.engine.rows import create_id
from campaigns.engine.state import Area, Site, Visit
from campaigns.engine.world.facts import AreaFacts, SiteFacts
from campaigns.engine.world.marks import add_trace
from campaigns.engine.world.newcomers import create_newcomer
from campaigns.engine.world.quoting import list_inhabitants
from campaigns.engine.world.simulation import Simulation
from campaigns.engine.world.state import Creature, Hazard, Proposal, SiteClock
from campaigns.engine.world.topology import create_topology

DETACHMENT_ACTIVITIES = {"band": "standing guard", "monster": "settling in"}


def get_site_clock(context: GameContext, site_id: str) -> SiteClock | None:
    return next(iter(context.find(SiteClock, site_id=site_id)), None)


def _get_visit_times(context: GameContext, site_id: str) -> dict[str, int]:
    """Return the latest arrival of any party, by area id."""
    visits = sorted(context.find(Visit, site_id=site_id), key=lambda visit: visit.game_time_minutes)
    return {visit.area_id: visit.game_time_minutes for visit in visits}


def catch_up_party(context: GameContext, site: Site) -> None:
    """Move the party's clock forward to the time at which another party was last in `site`."""
    party = context.party
    if context.ruleset.world_pace == "off" or len(context.find_including_archived(Party)) == 1:
        return
    clock = get_site_clock(context, site.id)
    site_minutes = max([clock.game_time_minutes if clock else 0, *_get_visit_times(context, site.id).values()])
    if site_minutes > party.game_time_minutes:
        event = PartyCaughtUp(before_minutes=party.game_time_minutes, after_minutes=site_minutes)
        party.game_time_minutes = site_minutes
        context.log_gm_event(event)


def advance_site(context: GameContext, site: Site | None) -> None:
    """Propose what has happened in `site` up to the party's time. A site's clock never runs backwards."""
    if not site or context.ruleset.world_pace == "off":
        return
    end_minutes, clock = context.party.game_time_minutes, get_site_clock(context, site.id)
    visit_times = _get_visit_times(context, site.id)
    start_minutes = clock.game_time_minutes if clock else max(visit_times.values(), default=end_minutes)
    clock = clock or context.add(SiteClock(site_id=site.id, game_time_minutes=start_minutes))
    if start_minutes < end_minutes:
        pending = get_proposals(context, site)
        proposals = Simulation(create_topology(context, site), visit_times, start_minutes, pending).propose_changes()
        context.update(clock, game_time_minutes=end_minutes, proposals=proposals)


def get_proposals(context: GameContext, site: Site | None) -> list[Proposal]:
    """Return the proposals that can still be accepted."""
    clock = get_site_clock(context, site.id) if site and context.ruleset.world_pace != "off" else None
    if not site or not clock or not clock.proposals:
        return []
    # A party has seen these areas without the change. The GM can still decide about the area that it stands in.
    visit_times = _get_visit_times(context, site.id)
    seen_ids = {area_id for area_id, minutes in visit_times.items() if minutes >= clock.game_time_minutes}
    seen_ids.discard(context.party.area_id or "")
    facts = SiteFacts(context, site.id)
    return [row for row in clock.proposals if row.area_id not in seen_ids and _is_applicable(context, facts, row)]


def _get_area(context: GameContext, site_id: str, area_id: str) -> Area:
    return context.get(AREA_TYPES[context.get(Site, site_id).kind], area_id)


def _is_applicable(context: GameContext, facts: SiteFacts, proposal: Proposal) -> bool:
    """Return whether play and prep have left the proposal's route, creature and target as they were."""
    *crossed_areas, area = (_get_area(context, facts.site_id, area_id) for area_id in proposal.route)
    if any(row.is_archived or row.is_safe for row in crossed_areas):
        return False
    if area.is_archived or area.is_safe != proposal.is_breach:
        return False
    inhabitant_ids = [creature.id for creature in list_inhabitants(AreaFacts(facts, area))]
    if proposal.kind != "recover" and inhabitant_ids != ([proposal.target_id] if proposal.kind == "conquer" else []):
        return False
    creature = facts.creatures.get(proposal.creature_id or "")
    if not creature:
        return proposal.kind == "arrive"
    if proposal.kind == "return":
        return creature.status == "driven_off"
    is_at_origin = creature.status == "active" and creature.effective_area_id == proposal.route[0]
    return is_at_origin and (proposal.kind != "spread" or creature.effective_count > proposal.count)


def move_creature(context: GameContext, creature: Creature, count: int, area_id: str) -> Creature:
    """Move `count` members of a group, which become a new record if others stay behind."""
    if count >= creature.effective_count:
        return context.update(creature, current_area_id=area_id)
    context.update(creature, current_count=creature.effective_count - count)
    return context.add(
        replace(
            creature,
            id=create_id(),
            origins={},  # so that it cannot be rerolled apart from its group
            area_id=None,
            count=count,
            activity=DETACHMENT_ACTIVITIES.get(creature.kind, ""),
            current_area_id=area_id,
            current_count=None,
        )
    )


def _apply_to_creature(context: GameContext, site: Site, proposal: Proposal) -> Creature:
    """Return the creature that leaves the traces."""
    if proposal.kind == "arrive":
        newcomer = create_newcomer(site.id, proposal.newcomer_name, proposal.newcomer_text)
        return context.add(replace(newcomer, current_area_id=proposal.area_id))
    creature = context.get(Creature, proposal.creature_id)
    match proposal.kind:
        case "move" | "spread" | "conquer":
            return move_creature(context, creature, proposal.count, proposal.area_id)
        case "return":
            return context.update(creature, status="active")
        case "recover":
            return context.update(creature, current_count=None)
    return creature


def _apply_proposal(context: GameContext, site: Site, proposal: Proposal) -> None:
    area, minutes = _get_area(context, site.id, proposal.area_id), proposal.game_time_minutes
    creature = _apply_to_creature(context, site, proposal)
    if proposal.kind == "conquer":
        context.update(context.get(Creature, proposal.target_id), status="driven_off")
    if proposal.kind == "reset":
        context.update(context.get(Hazard, proposal.target_id), is_disarmed=False)
    else:
        # Whoever moves in clears the bodies away too.
        for dead_creature in SiteFacts(context, site.id).remains[area.id]:
            context.update(dead_creature, has_remains=False)
    if proposal.is_breach:
        context.update(area, is_safe=False, safety_note="")
    add_trace(context, area, proposal.trace_text, minutes, creature.id)
    if proposal.origin_trace_text:
        origin = _get_area(context, site.id, proposal.route[0])
        add_trace(context, origin, proposal.origin_trace_text, minutes, creature.id)
    context.log_gm_event(WorldChanged(text=proposal.text, time_label=format_game_time(minutes)))


def _take_proposals(context: GameContext, proposal_id: str, *, include_breaches: bool) -> tuple[Site, list[Proposal]]:
    """Remove and return the proposal `proposal_id`, or all of them if it is empty."""
    site, proposals = context.site, get_proposals(context, context.site)
    selection = [
        row
        for row in proposals
        if row.id == proposal_id or (not proposal_id and (include_breaches or not row.is_breach))
    ]
    clock = get_site_clock(context, site.id) if site else None
    if not site or not clock or not selection:
        raise RuleViolation("No such change is waiting. A breach of a safe area must be accepted by itself.")
    context.update(clock, proposals=tuple(row for row in proposals if row not in selection))
    return site, selection


@action("proposal.accept")
def accept_proposals(context: GameContext, proposal_id: str = "", text: Text = "") -> str:
    """Without `proposal_id`, accept all but the breaches. An edited `text` replaces the sentence and its traces."""
    site, proposals = _take_proposals(context, proposal_id, include_breaches=False)
    if proposal_id and text not in ("", proposals[0].text):
        proposals = [replace(proposals[0], text=text, trace_text=text, origin_trace_text="")]
    for proposal in proposals:
        _apply_proposal(context, site, proposal)
    return f"accepting {format_count(len(proposals), 'change')}"


@action("proposal.drop")
def drop_proposals(context: GameContext, proposal_id: str = "") -> str:
    _, proposals = _take_proposals(context, proposal_id, include_breaches=True)
    return f"dropping {format_count(len(proposals), 'change')}"
