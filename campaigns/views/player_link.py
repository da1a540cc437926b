"""The GM's dialog for the player link: its address, its QR code, and replacing it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods
from django_htmx.middleware import HtmxDetails

from campaigns.accounts.sharing import build_shared_link
from campaigns.actions.editing import edit_campaign
from campaigns.models import Campaign
from campaigns.models.campaign import create_player_code
from campaigns.realtime.broadcast import broadcast_state
from campaigns.views.access import require_campaign


@require_campaign
@require_http_methods(["GET", "HEAD", "POST"])
def show_player_link(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    is_replaced = request.method == "POST"
    # A repeated request names a code that is already replaced, and changes nothing.
    if is_replaced and request.POST.get("current_code", campaign.player_code) == campaign.player_code:
        with edit_campaign(campaign):
            campaign.player_code = create_player_code()
        broadcast_state(campaign)
    path = reverse("player_screen", args=[campaign.player_code]).rstrip("/")
    link = build_shared_link(request, path, "QR code of the player link")
    template_name = "gm/player_link/dialog.html" if HtmxDetails(request) else "gm/player_link/page.html"
    return render(request, template_name, {"campaign": campaign, "link": link, "is_replaced": is_replaced})
