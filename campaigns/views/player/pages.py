"""The players' screen and rules page."""

from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse

from campaigns.projections.player.rendering import render_screen_parts
from campaigns.views.player.access import render_player_page, require_player_link

if TYPE_CHECKING:
    from campaigns.models import Campaign


@require_player_link
def show_screen(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render_player_page(request, campaign, "player/screen/page.html", parts=render_screen_parts(campaign))


@require_player_link
def show_rules(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render_player_page(request, campaign, "player/rules.html", rules=campaign.ruleset)
