"""The page "Before next session"."""

from itertools import takewhile

from msgspec import Struct

from campaigns.engine.context import GameContext
from campaigns.engine.delve.state import DelveLayer
from campaigns.engine.dungeon.state import Room
from campaigns.engine.exploration.threads import get_gm_threads, is_thread_due
from campaigns.engine.hexcrawl.lookup import get_adjacent_hexes
from campaigns.engine.hexcrawl.state import Hex
from campaigns.engine.party.state import Party
from campaigns.engine.state import Area, Site, Thread
from campaigns.engine.world.answers import render_answer
from campaigns.engine.world.changes import get_proposals
from campaigns.engine.world.facts import AreaFacts, SiteFacts
from campaigns.engine.world.state import Proposal, Trace
from campaigns.projections.gm.records import RecordLine, build_record_lines

MAX_MOVE_COUNT = 2
MAX_THREAD_COUNT = 40
MAX_TRACE_COUNT = 10  # for each site


class PartySummary(Struct, frozen=True, kw_only=True):
    name: str
    location: str
    game_time_minutes: int
    light: int
    food: int
    exhaustion: int
    unanswered_rooms: list[tuple[Room, str]]  # each with its label


class SiteChanges(Struct, frozen=True):
    name: str
    proposals: list[Proposal]
    traces: list[RecordLine]


class Briefing(Struct, frozen=True):
    parties: list[PartySummary]
    threads: list[tuple[Thread, bool]]  # each with whether it is due
    sites: list[SiteChanges]


def _find_unanswered_rooms(context: GameContext, room: Room, game_time_minutes: int) -> list[Room]:
    facts, question_ids = SiteFacts(context, room.site_id), context.ruleset.get_question_ids("dungeon")
    paths = takewhile(lambda path: path.distance <= MAX_MOVE_COUNT, facts.iterate_paths(room.id))
    return [
        candidate
        for candidate in (room, *(facts.rooms[path.room_id] for path in paths))
        if not candidate.is_passage
        and not any(render_answer(AreaFacts(facts, candidate), key, game_time_minutes) for key in question_ids)
    ]


def _summarize_party(context: GameContext, party: Party) -> PartySummary:
    area = context.get_or_none(Area, party.area_id)
    rows = [context.get_or_none(Site, party.site_id), context.get_or_none(DelveLayer, party.layer_id)]
    names = [*(row.name for row in rows if row), context.get_area_label(area) if area else ""]
    rooms = _find_unanswered_rooms(context, area, party.game_time_minutes) if isinstance(area, Room) else []
    return PartySummary(
        name=party.name,
        location=" · ".join(filter(None, names)),
        game_time_minutes=party.game_time_minutes,
        light=party.light,
        food=party.food,
        exhaustion=party.exhaustion,
        unanswered_rooms=[(room, context.get_area_label(room)) for room in rooms],
    )


def _find_nearby_site_ids(context: GameContext, party: Party) -> list[str | None]:
    """Return the party's site, the region outside it, and the sites with an entrance in or beside its hex."""
    region_hex = context.get_or_none(Hex, party.entrance_hex_id or party.area_id)
    if not region_hex:
        return [party.site_id]
    neighbours = get_adjacent_hexes(context, context.get(Site, region_hex.site_id), region_hex.coordinate)
    hexes = [region_hex, *neighbours.values()]
    return [party.site_id, region_hex.site_id, *(row.entrance_site_id or row.improvised_site_id for row in hexes)]


def _summarize_site(context: GameContext, site: Site) -> SiteChanges:
    traces = sorted(context.find(Trace, site_id=site.id, is_from_play=True), key=lambda row: -row.game_time_minutes)
    return SiteChanges(site.name, get_proposals(context, site), build_record_lines(context, traces[:MAX_TRACE_COUNT]))


def build_briefing(context: GameContext) -> Briefing:
    parties = context.find(Party)
    threads = [*get_gm_threads(context), *context.find(Thread, kind="complication", is_resolved=False)[::-1]]
    site_ids = dict.fromkeys(site_id for party in parties for site_id in _find_nearby_site_ids(context, party))
    sites = [_summarize_site(context, context.get(Site, site_id)) for site_id in site_ids if site_id]
    return Briefing(
        [_summarize_party(context, party) for party in parties],
        [(thread, is_thread_due(context, thread)) for thread in threads[:MAX_THREAD_COUNT]],
        [site for site in sites if site.proposals or site.traces],
    )
