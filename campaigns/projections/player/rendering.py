"""Renders the players' screen once per revision, for every socket and page request."""

from typing import Any
from weakref import WeakKeyDictionary

from django.template.loader import get_template
from markupsafe import escape

from campaigns.engine.context import GameContext
from campaigns.log.recap import build_recap
from campaigns.models import Campaign
from campaigns.models.repository import get_snapshot, load_context
from campaigns.models.snapshot import CampaignSnapshot
from campaigns.projections.player.log import PlayerAudience
from campaigns.projections.player.screen import build_screen_view

PART_NAMES = ("map", "handout", "lighting", "location", "party", "roll", "story")
RECAP_PART_NAMES = ("map", "location", "party", "story")

type ScreenParts = dict[str, str]

# A snapshot belongs to one revision of one campaign, so the parts are evicted with it.
_parts_by_snapshot: WeakKeyDictionary[CampaignSnapshot, ScreenParts] = WeakKeyDictionary()


def render_screen_parts(campaign: Campaign, context: GameContext | None = None) -> ScreenParts:
    """Return the inner HTML of each part of `player/screen/page.html`, by name."""
    snapshot = get_snapshot(campaign)
    if snapshot not in _parts_by_snapshot:
        _parts_by_snapshot[snapshot] = _render_parts(campaign, context or load_context(campaign, snapshot=snapshot))
    return _parts_by_snapshot[snapshot]


def _render_parts(campaign: Campaign, context: GameContext) -> ScreenParts:
    template: Any = get_template("player/screen/parts.html")
    macros = template.template.module
    parts = dict.fromkeys(("curtain", *PART_NAMES), "")
    if campaign.is_blanked:
        return parts | {"curtain": str(macros.render_curtain()).strip()}
    if campaign.recap_session:
        recap = build_recap(PlayerAudience(campaign), campaign.recap_session.number, map_count=1)
        recap_template: Any = get_template("player/screen/recap.html")
        macros = recap_template.template.make_module({"recap": recap, "highlight": escape})
        return parts | {name: str(getattr(macros, f"render_{name}_part")()).strip() for name in RECAP_PART_NAMES}
    screen = build_screen_view(campaign, context)
    return parts | {name: str(getattr(macros, f"render_{name}_part")(screen)).strip() for name in PART_NAMES}
