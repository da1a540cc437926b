"""Renders the console's panels. A response carries only those that differ from the client's."""

from hashlib import blake2b
from typing import Any

from django.template import engines
from markupsafe import Markup

from campaigns.engine.context import GameContext
from campaigns.engine.images.handouts import get_handout_offers
from campaigns.models import Campaign
from campaigns.projections.gm.console.key import build_current_key
from campaigns.projections.gm.console.location import build_location_context
from campaigns.projections.gm.console.party import build_party_context
from campaigns.projections.gm.console.turn import build_turn_context
from campaigns.projections.gm.console.world import build_world_context
from campaigns.projections.gm.maps import build_gm_map

# Each is the id of an element in page.html, and a template under templates/gm/console/panels/.
PANEL_IDS = (
    *("status", "history", "key", "exits", "turn", "tools", "map", "preview", "screen"),
    *("numbers", "party", "threads", "actions", "area-actions", "options", "world"),
)


def render_panels(campaign: Campaign, context: GameContext) -> dict[str, Markup]:
    key = build_current_key(context)
    values = {
        "campaign": campaign,
        "ruleset": context.ruleset,
        "procedure": context.procedure,
        "key": key,
        "handouts": get_handout_offers(context),
        "map_view": build_gm_map(context, pointer=campaign.pointer),
        **build_location_context(context),
        **build_party_context(context),
        **build_turn_context(context, key),
        **build_world_context(context),
    }
    engine = engines["jinja2"]
    return {
        panel_id: Markup(engine.get_template(f"gm/console/panels/{panel_id}.html").render(values))
        for panel_id in PANEL_IDS
    }


def build_panel_context(campaign: Campaign, context: GameContext, client_digests: str = "") -> dict[str, Any]:
    """`client_digests` is the `digests` value of the last response that the client applied."""
    panels = render_panels(campaign, context)
    digests = {
        panel_id: f"{panel_id}:{blake2b(html.encode(), digest_size=6).hexdigest()}" for panel_id, html in panels.items()
    }
    current_digests = set(client_digests.split())
    return {
        "campaign": campaign,
        "digests": " ".join(digests.values()),
        "panels": {panel_id: html for panel_id, html in panels.items() if digests[panel_id] not in current_digests},
    }
