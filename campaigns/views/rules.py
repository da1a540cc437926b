"""The GM's copy of the rules page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.models import Campaign
from campaigns.views.access import require_campaign


@require_campaign
@require_safe
def show_rules(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return render(request, "gm/rules.html", {"campaign": campaign, "rules": campaign.ruleset})
