"""The Generate page, and the first-run button. A preview stores nothing: its options generate the same site again."""

from typing import Any, cast

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.generation.sites import SIZE_LIMITS, generate_site
from campaigns.models import Campaign, User
from campaigns.models.repository import load_context
from campaigns.projections.gm.maps import build_preview_map
from campaigns.realtime.broadcast import broadcast_state
from campaigns.services import generation
from campaigns.services.jobs import start_job
from campaigns.views.access import require_campaign, require_gm
from campaigns.views.generation.forms import GenerationForm
from campaigns.views.submissions import create_once

MAX_INLINE_REGION_SIZE = 40  # a larger region takes seconds to store, so a worker does it


def _can_enter(campaign: Campaign, form: GenerationForm) -> bool:
    site = load_context(campaign).site
    return not _needs_worker(form) and (site is None or (site.kind == "region" and form.site_kind != "region"))


def _needs_worker(form: GenerationForm) -> bool:
    return form.site_kind == "region" and form.options.size > MAX_INLINE_REGION_SIZE


def _render_generator(request: HttpRequest, campaign: Campaign, form: GenerationForm) -> HttpResponse:
    template_context: dict[str, Any] = {"campaign": campaign, "form": form, "kinds": SIZE_LIMITS, "site": None}
    if form.is_valid():
        generated = generate_site(form.options, form.library, campaign.ruleset)
        template_context |= {
            "site": generated.site,
            "theme": form.library.themes.get(generated.history.theme),
            "view": build_preview_map(generated.rows, campaign.ruleset),
            "can_enter": _can_enter(campaign, form),
        }
    return render(request, "gm/generation/page.html", template_context, status=200 if form.is_valid() else 422)


@require_safe
@require_campaign
def show_generator(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return _render_generator(request, campaign, GenerationForm(request.GET, generation.load_theme_library()))


@require_POST
@require_campaign
@create_once
def store_site(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = GenerationForm(request.POST, generation.load_theme_library())
    if not form.is_valid():
        return _render_generator(request, campaign, form)
    if _needs_worker(form):
        prep_url = reverse("prep", args=[campaign.pk])
        job = start_job(
            request.user,
            generation.run_generation_job,
            campaign.pk,
            form.options,
            title="Generating a region",
            result_url=prep_url,
            return_url=prep_url,
            on_success=lambda _: broadcast_state(Campaign.objects.get(pk=campaign.pk)),
        )
        return redirect("job", job.pk)
    with transaction.atomic():
        site = generation.store_generated_site(campaign, form.options)
        if "enter" in request.POST and _can_enter(campaign, form):
            generation.enter_site(campaign, site)
            return redirect("console", campaign.pk)
    return redirect("site", campaign.pk, site.id)


@require_POST
@require_gm
@create_once
def start_generated_campaign(request: HttpRequest) -> HttpResponse:
    campaign = generation.create_generated_campaign(cast(User, request.user), generation.create_seed())
    return redirect("console", campaign.pk)
