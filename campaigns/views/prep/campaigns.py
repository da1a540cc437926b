"""The home page, and a campaign's Prep page."""

from typing import cast

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.engine.party.state import Character, Party
from campaigns.engine.state import Site
from campaigns.forms.base import get_posted_data
from campaigns.forms.sites import CampaignForm, NewCampaignForm
from campaigns.models import Campaign, User
from campaigns.models.repository import load_context
from campaigns.sample import create_sample_campaign
from campaigns.services.campaigns import create_campaign
from campaigns.services.prep.edits import edit_prep
from campaigns.views.access import get_owned_campaigns, require_campaign, require_gm
from campaigns.views.prep.rows import save_fields
from campaigns.views.submissions import create_once

PAGE_SIZE = 50


@require_safe
@require_gm
def show_home(request: HttpRequest) -> HttpResponse:
    campaigns = get_owned_campaigns(request.user).only("name", "is_archived", "updated_at")
    page = Paginator(campaigns.order_by("is_archived", "-updated_at"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "gm/home.html", {"page": page})


@require_gm
@create_once
def add_campaign(request: HttpRequest) -> HttpResponse:
    form = NewCampaignForm(get_posted_data(request))
    if not form.is_valid():
        return render(request, "gm/prep/new_campaign.html", {"form": form})
    campaign = create_campaign(cast(User, request.user), form.cleaned_data["name"])
    return redirect("party", campaign.pk, campaign.party_set.get().pk)


@require_POST
@require_gm
@create_once
def add_sample_campaign(request: HttpRequest) -> HttpResponse:
    return redirect("console", create_sample_campaign(cast(User, request.user)).pk)


@require_safe
@require_campaign
def show_prep(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    context = load_context(campaign)
    sites = sorted(
        context.find_including_archived(Site), key=lambda site: (not site.is_archived, site.id), reverse=True
    )
    template_context = {
        "campaign": campaign,
        "form": CampaignForm(campaign, context),
        "sites": Paginator(sites, PAGE_SIZE).get_page(request.GET.get("page")),
        "parties": sorted(context.find_including_archived(Party), key=lambda party: party.is_archived),
        "characters": sorted(context.find_including_archived(Character), key=lambda character: character.is_archived),
    }
    return render(request, "gm/prep/overview.html", template_context)


@require_POST
@require_campaign
def edit_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = CampaignForm(campaign, load_context(campaign))
    return save_fields(request, form, lambda context: CampaignForm(campaign, context, request.POST), has_undo=False)


@require_POST
@require_campaign
def archive_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    with edit_prep(campaign):
        campaign.is_archived = "restore" not in request.POST
    messages.success(request, f"{campaign.name} is {'archived' if campaign.is_archived else 'restored'}.")
    return redirect("home")
