"""The players' screen as plain data. Every field is listed by name, so a new column stays private."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from campaigns.engine.clock import is_night
from campaigns.engine.context import GameContext
from campaigns.engine.events.base import ImportedMessage
from campaigns.engine.events.delve import FindingRolled
from campaigns.engine.events.exploration import AnswerGiven, FollowUpGiven
from campaigns.engine.exploration.explore import is_dark
from campaigns.engine.images.handouts import find_open_handout
from campaigns.engine.images.state import ImageSource
from campaigns.engine.ruleset.schema import FindingKind
from campaigns.engine.state import Site
from campaigns.engine.turns import ExploreTurn
from campaigns.maps.query import MapQuery
from campaigns.maps.scenes import MapView
from campaigns.models import Campaign, LogEntry
from campaigns.models.repository import load_context
from campaigns.projections.player.maps import build_player_map
from campaigns.projections.player.names import get_player_location_names
from campaigns.projections.player.party import PlayerPartyView, build_party_view
from campaigns.projections.player.story import PlayerBlockView, build_block
from campaigns.projections.player.turn import PlayerTurnView, build_turn_view

type Lighting = Literal["torch", "dark", "daylight"]

MAX_LIGHT_LEVEL = 6
EARLIER_BLOCK_COUNT = 3
STAGE_FINDING_COUNT = 12


class PlayerLocationView(Struct, frozen=True, kw_only=True):
    site_name: str
    name: str
    description: str
    is_safe: bool
    safety_note: str
    has_shelter: bool
    quest: str
    is_quest_done: bool
    earlier_blocks: list[PlayerBlockView]
    stage_findings: list[tuple[FindingKind, str]]  # the kind and title of each, oldest first


class PlayerScreenView(Struct, frozen=True, kw_only=True):
    campaign_name: str
    code: str
    party: PlayerPartyView
    game_time_minutes: int
    is_night: bool
    lighting: Lighting
    light_level: int
    location: PlayerLocationView | None
    map: MapView | None
    handout: ImageSource | None
    turn: PlayerTurnView


def _load_earlier_blocks(context: GameContext) -> list[PlayerBlockView]:
    """On a return, load what they were told before in the area that they believe this to be."""
    turn, area = context.party.turn, context.believed_area
    if not area or not isinstance(turn, ExploreTurn) or not turn.is_return:
        return []
    location_names = get_player_location_names(context, area.site_id, area.id, None)
    blocks = [
        replace(build_block(event, location_names), game_time_minutes=entry.game_time_minutes)
        for entry in context.get_earlier_answers(area.id, is_public=True)
        if isinstance(event := entry.public_event, AnswerGiven | FollowUpGiven | ImportedMessage)
    ]
    return blocks[::-1][:EARLIER_BLOCK_COUNT]


def _load_stage_findings(layer_id: str) -> list[tuple[FindingKind, str]]:
    entries = LogEntry.objects.filter(layer_id=layer_id, category="finding", public_event__isnull=False)
    events = entries.order_by("-number").values_list("public_event", flat=True)[:STAGE_FINDING_COUNT]
    findings = [event for event in events if isinstance(event, FindingRolled)]
    return [(event.kind, event.corrected_title or event.title) for event in reversed(findings)]


def _build_location_view(context: GameContext, site: Site) -> PlayerLocationView:
    knowledge, area, layer_id = context.get_knowledge(site.id), context.believed_area, context.party.layer_id
    area_id = area.id if area else None
    names = get_player_location_names(context, site.id, area_id, layer_id)
    return PlayerLocationView(
        site_name=names.site,
        name=names.area,
        description=knowledge.get("description", area_id) or knowledge.get("description", layer_id) or "",
        is_safe=knowledge.has("safe", area_id),
        safety_note=knowledge.get("safe", area_id) or "",
        has_shelter=knowledge.has("shelter", area_id),
        quest=knowledge.get("quest", site.id) or "",
        is_quest_done=knowledge.has("quest_done", site.id),
        earlier_blocks=_load_earlier_blocks(context),
        stage_findings=_load_stage_findings(layer_id) if layer_id else [],
    )


def _get_lighting(context: GameContext) -> Lighting:
    # The true hex would give a drift away.
    area = context.believed_area
    if is_dark(context, area):
        return "dark"
    is_day = context.procedure.has_daylight and not is_night(context.party.game_time_minutes, context.ruleset.time)
    return "daylight" if is_day or (area and area.is_lit) or context.party.layer_id else "torch"


def build_screen_view(campaign: Campaign, context: GameContext) -> PlayerScreenView:
    party, site = context.party, context.site
    return PlayerScreenView(
        campaign_name=campaign.name,
        code=campaign.player_code,
        party=build_party_view(context),
        game_time_minutes=party.game_time_minutes,
        is_night=is_night(party.game_time_minutes, context.ruleset.time),
        lighting=_get_lighting(context),
        light_level=min(party.light, MAX_LIGHT_LEVEL),
        location=_build_location_view(context, site) if site else None,
        map=build_player_map(context, pointer=campaign.pointer),
        handout=shown.source if (shown := find_open_handout(context, is_public=True)) else None,
        turn=build_turn_view(context),
    )


def build_screen_window(campaign: Campaign, query: MapQuery) -> MapView | None:
    """Return the part of the screen's map that a player has panned to."""
    if campaign.is_blanked:
        return None
    return build_player_map(load_context(campaign), level_index=query.level_index, window=query.window)
