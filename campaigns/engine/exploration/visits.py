"""Each party's own visits."""

from campaigns.engine.context import GameContext
from campaigns.engine.state import Area, Visit


def get_visited_area_ids(context: GameContext, site_id: str) -> set[str]:
    return {visit.area_id for visit in context.find(Visit, party_id=context.party.id, site_id=site_id)}


def record_visit(context: GameContext, area: Area) -> bool:
    """Record that the party is in `area` now, and return whether it has been there before."""
    party = context.party
    # An undone visit is in the archive, and is reused because a party has one row for each area.
    for visit in context.find_including_archived(Visit, party_id=party.id, site_id=area.site_id):
        if visit.area_id == area.id:
            context.update(visit, is_archived=False, game_time_minutes=party.game_time_minutes)
            return not visit.is_archived
    context.add(
        Visit(party_id=party.id, site_id=area.site_id, area_id=area.id, game_time_minutes=party.game_time_minutes)
    )
    return False
